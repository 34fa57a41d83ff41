//! Decides which transfers are moves: those after which no path reads the value again.

use rustc_hash::FxHashSet;

use super::{Lowerer, Note, Path};
use crate::ids::Table;
use crate::ir::{Action, Label, NoteId, Stmt};

impl Lowerer<'_, '_> {
    fn note_at(&self, index: usize) -> Option<(NoteId, Note)> {
        if let Action::Note(id) = self.body.stmts[index].action { Some((id, self.notes[id])) } else { None }
    }

    /// Drops the code for the outcome that each transfer does not have.
    pub fn decide_moves(&mut self) {
        if !self.notes.rows().iter().any(|note| matches!(note, Note::Transfer(_))) {
            return;
        }
        let labels: Table<Label, usize> = self.body.label_indices();
        let mut is_move: Table<NoteId, bool> = Table::filled(self.notes.len(), false);
        for index in 0..self.body.stmts.len() {
            if let Some((id, Note::Transfer(path))) = self.note_at(index) {
                is_move[id] = !self.is_read_after(index, path, &labels);
            }
        }
        let mut to_skip: usize = 0;
        self.body.stmts.retain(|stmt: &Stmt| {
            if to_skip > 0 {
                to_skip -= 1;
                return false;
            }
            if let Action::Note(id) = stmt.action
                && let Note::Only { transfer, is_moved, count } = self.notes[id]
                && is_move[transfer] != is_moved
            {
                to_skip = count;
            }
            true
        });
    }

    fn is_read_after(&mut self, start: usize, moved: Path, labels: &Table<Label, usize>) -> bool {
        let mut pending: Vec<usize> = vec![start + 1];
        let mut visited: FxHashSet<Label> = FxHashSet::default();
        while let Some(first) = pending.pop() {
            for index in first..self.body.stmts.len() {
                match self.note_at(index).map(|(_, note)| note) {
                    Some(Note::Use(used)) if overlap(used, moved) => return true,
                    Some(Note::Kill(var, member))
                        if var == moved.var && (member.is_none() || member == moved.member) =>
                    {
                        break;
                    }
                    _ => {}
                }
                let action: &mut Action = &mut self.body.stmts[index].action;
                if matches!(*action, Action::Label(label) if !visited.insert(label)) {
                    break;
                }
                action.each_target(|target| pending.push(labels[*target]));
                if !action.falls_through() {
                    break;
                }
            }
        }
        false
    }
}

fn overlap(a: Path, b: Path) -> bool {
    a.var == b.var && a.member.zip(b.member).is_none_or(|(a, b)| a == b)
}
