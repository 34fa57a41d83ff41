//! Forward declarations.

use std::hash::BuildHasher;

use aowlsem_ir::{Routine, Stage};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::FxBuildHasher;

use crate::checker::Checker;

fn compared_parts(routine: Node<'_>) -> [Node<'_>; 3] {
    let Routine { typevars, params, result, .. } = Routine::of(routine);
    [typevars, params, result]
}

impl<'a> Checker<'a> {
    /// Notes a routine without a body, or retires the one that a routine with a body fulfils.
    pub(super) fn match_forwards(&mut self, sym: Sym, signature: Node<'a>, has_body: bool) {
        let name: Name = self.base_name(sym);
        let is_foreign: bool = self.routine.pragmas.has(Tag::ImportC) || self.routine.pragmas.has(Tag::ImportCpp);
        if is_foreign && !has_body {
            return;
        }
        let mut hash: u64 = 0;
        for part in compared_parts(signature) {
            part.walk(&mut |node| hash = FxBuildHasher.hash_one((hash, self.symbols().outline(node))));
        }
        if !has_body {
            return self.declarations.forwards.entry((name, hash)).or_default().push(sym);
        }
        let mut candidates: Vec<Sym> = self.declarations.forwards.remove(&(name, hash)).unwrap_or_default();
        let mut is_fulfilled = |forward: &Sym| {
            let parts = compared_parts(self.decl(*forward));
            *forward != sym
                && parts.into_iter().zip(compared_parts(signature)).all(|(a, b)| self.symbols().read_alike(a, b))
        };
        if let Some(forward) = candidates.iter().position(&mut is_fulfilled).map(|index| candidates.remove(index)) {
            self.publish(forward, Node::EMPTY, Stage::Missing);
            self.scopes.remove(name, forward);
            self.declarations.fulfilled_forwards.insert(forward);
        }
        self.declarations.forwards.extend((!candidates.is_empty()).then_some(((name, hash), candidates)));
    }
}
