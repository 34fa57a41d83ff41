//! The control flow of a body.

use super::{Action, Body, Label, Stmt};
use crate::ids::Table;

impl Body {
    /// Whether each statement lies between a backward jump and its target.
    pub fn find_loops(&self) -> Vec<bool> {
        let labels: Table<Label, usize> = self.label_indices();
        let mut in_loops: Vec<bool> = vec![false; self.stmts.len()];
        let mut start: usize = usize::MAX;
        for (index, stmt) in self.stmts.iter().enumerate().rev() {
            if let Action::Jump(target) = stmt.action {
                start = start.min(labels[target]);
            }
            in_loops[index] = start <= index;
        }
        in_loops
    }

    /// Drops the statements that never run and the labels that nothing jumps to.
    pub fn tidy(&mut self) {
        let indices: Table<Label, usize> = self.label_indices();
        let mut is_reached: Vec<bool> = vec![false; self.stmts.len()];
        let mut starts: Vec<usize> = vec![0];
        while let Some(mut index) = starts.pop() {
            while index < self.stmts.len() && !std::mem::replace(&mut is_reached[index], true) {
                self.stmts[index].action.each_target(|target| starts.push(indices[*target]));
                if !self.stmts[index].action.falls_through() {
                    break;
                }
                index += 1;
            }
        }
        let mut kept: Vec<Stmt> = Vec::with_capacity(self.stmts.len());
        for (stmt, _) in self.stmts.drain(..).zip(is_reached).filter(|(_, is_reached)| *is_reached) {
            if let Action::Label(label) = stmt.action {
                drop_jump_to(label, &mut kept);
            }
            kept.push(stmt);
        }
        let mut is_target: Table<Label, bool> = Table::filled(self.label_count as usize, false);
        kept.iter_mut().for_each(|stmt| stmt.action.each_target(|target| is_target[*target] = true));
        kept.retain(|stmt| !matches!(stmt.action, Action::Label(label) if !is_target[label]));
        self.stmts = kept;
    }
}

/// Removes a jump to `label` that only other labels follow.
fn drop_jump_to(label: Label, stmts: &mut Vec<Stmt>) {
    let last: Option<usize> = stmts.iter().rposition(|stmt| !matches!(stmt.action, Action::Label(_)));
    if let Some(index) = last.filter(|&index| matches!(stmts[index].action, Action::Jump(target) if target == label)) {
        stmts.remove(index);
    }
}
