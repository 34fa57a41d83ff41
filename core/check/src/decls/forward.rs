//! Forward declarations.

use std::hash::BuildHasher;

use aowlsem_ir::{Routine, Stage};
use aowlsem_nif::{Name, Node, Sym, Symbols, Tag};
use rustc_hash::FxBuildHasher;

use crate::checker::Checker;

/// What a node is compared by: a symbol counts only by its name, since each signature numbers its own.
fn outline(symbols: &Symbols, node: Node<'_>) -> (Tag, u64) {
    match node.as_sym().or(node.as_sym_def()) {
        Some(sym) => (Tag::Ident, symbols.base(sym).index() as u64),
        None if node.is_tree() => (node.tag(), node.kids().len() as u64),
        None => (node.tag(), node.bits()),
    }
}

fn alike(symbols: &Symbols, a: Node<'_>, b: Node<'_>) -> bool {
    outline(symbols, a) == outline(symbols, b) && a.kids().iter().zip(b.kids()).all(|(a, b)| alike(symbols, *a, *b))
}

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
            part.walk(&mut |node| hash = FxBuildHasher.hash_one((hash, outline(self.symbols(), node))));
        }
        if !has_body {
            return self.declarations.forwards.entry((name, hash)).or_default().push(sym);
        }
        let mut candidates: Vec<Sym> = self.declarations.forwards.remove(&(name, hash)).unwrap_or_default();
        let mut is_fulfilled = |forward: &Sym| {
            let parts = compared_parts(self.decl(*forward));
            *forward != sym
                && parts.into_iter().zip(compared_parts(signature)).all(|(a, b)| alike(self.symbols(), a, b))
        };
        if let Some(forward) = candidates.iter().position(&mut is_fulfilled).map(|index| candidates.remove(index)) {
            self.publish(forward, Node::EMPTY, Stage::Missing);
            self.scopes.remove(name, forward);
            self.declarations.fulfilled_forwards.insert(forward);
        }
        self.declarations.forwards.extend((!candidates.is_empty()).then_some(((name, hash), candidates)));
    }
}
