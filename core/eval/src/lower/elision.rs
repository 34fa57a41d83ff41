//! Drops each `=destroy` of a local that was surely just reset, together with that `=wasMoved`.
//!
//! Hooks can print, so this finds the pairs that the native build finds and no more: a reset counts within its own
//! block, and after a branching statement all of whose branches made it.

use aowlsem_ir::Hook;

use super::{Lowerer, Note};
use crate::ir::{Action, Expr, ExprId, LocalId};
use crate::types::Ty;

#[derive(Clone, Copy)]
struct Reset {
    local: LocalId,
    offset: u32,
    ty: Ty,
    stmt: usize,
}

impl Reset {
    fn same_place(&self, other: &Reset) -> bool {
        (self.local, self.offset, self.ty) == (other.local, other.offset, other.ty)
    }
}

/// A branching statement that is being walked.
#[derive(Default)]
struct Fork {
    before: Vec<Reset>,
    /// What all of its finished branches have reset.
    common: Option<Vec<Reset>>,
    has_open_arm: bool,
}

#[derive(Default)]
struct Resets {
    current: Vec<Reset>,
    forks: Vec<Fork>,
}

impl Resets {
    fn retain(&mut self, keep: impl Fn(&Reset) -> bool) {
        self.current.retain(&keep);
        self.forks.iter_mut().for_each(|fork| fork.before.retain(&keep));
    }

    fn close_arm(&mut self) {
        let mut arm: Vec<Reset> = std::mem::take(&mut self.current);
        let Some(fork) = self.forks.last_mut() else { return };
        if !std::mem::replace(&mut fork.has_open_arm, true) {
            return;
        }
        if let Some(mut common) = fork.common.take() {
            common.retain(|reset| arm.iter().any(|other| other.same_place(reset)));
            arm.retain(|reset| common.iter().any(|other| other.same_place(reset)));
            arm.append(&mut common);
        }
        fork.common = Some(arm);
    }

    fn join(&mut self, is_exhaustive: bool) {
        self.close_arm();
        let fork: Fork = self.forks.pop().unwrap_or_default();
        self.current = fork.before;
        self.current.extend(fork.common.into_iter().flatten().filter(|_| is_exhaustive));
    }
}

impl Lowerer<'_, '_> {
    pub fn elide_hooks(&mut self) {
        if !self.notes.rows().iter().any(|note| matches!(note, Note::Hook { hook: Hook::WasMoved, .. })) {
            return;
        }
        let mut resets = Resets::default();
        let mut is_dropped: Vec<bool> = vec![false; self.body.stmts.len()];
        let mut exprs: Vec<ExprId> = Vec::new();
        for stmt in 0..self.body.stmts.len() {
            let Action::Note(note) = self.body.stmts[stmt].action else {
                self.body.stmts[stmt].action.each_expr(|expr| exprs.push(*expr));
                exprs.drain(..).for_each(|expr| self.forget_mentioned(expr, &mut resets));
                continue;
            };
            match self.notes[note] {
                Note::Fork => {
                    resets.forks.push(Fork { before: std::mem::take(&mut resets.current), ..Fork::default() })
                }
                Note::Arm => resets.close_arm(),
                Note::Join { is_exhaustive } => resets.join(is_exhaustive),
                Note::Exit | Note::Suspend => resets.retain(|_| false),
                Note::Hook { hook, ty, place } => {
                    let Expr::Address(local, offset) = self.body.exprs[place] else {
                        self.forget_mentioned(place, &mut resets);
                        continue;
                    };
                    let this = Reset { local, offset, ty, stmt };
                    if hook == Hook::WasMoved {
                        resets.current.push(this);
                        continue;
                    }
                    for reset in resets.current.iter().filter(|reset| reset.same_place(&this)) {
                        (is_dropped[reset.stmt], is_dropped[stmt]) = (true, true);
                    }
                    resets.retain(|reset| reset.local != local);
                }
                _ => {}
            }
        }
        let mut flags = is_dropped.into_iter();
        self.body.stmts.retain(|_| flags.next() == Some(false));
    }

    fn forget_mentioned(&self, expr: ExprId, resets: &mut Resets) {
        let is_mentioned =
            |local: LocalId| self.body.any(expr, &mut |part| matches!(part, Expr::Address(used, _) if used == local));
        resets.retain(|reset| !is_mentioned(reset.local));
    }
}
