//! The elements of constant seqs.
//!
//! The back end takes an object with a destructor under `addr` for a temporary, and then cannot make a static
//! initialiser of it. So such elements move to a constant array of their own, which the seq points to.

use aowlsem_ir::{Classify, Hook, Local, Stage, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, SymParts, Tag};

use super::Lowering;

impl<'a> Lowering<'_, 'a> {
    /// A lowered constant, after the arrays that it needs.
    pub(super) fn with_storage(&mut self, decl: Node<'a>) -> Node<'a> {
        let Some(owner) = decl.declared_sym() else { return decl };
        let (constant, mut decls): (Local<'a>, NodeList<'a>) = (Local::of(decl), NodeList::new());
        let value: Node<'a> = self.stored_apart(constant.value, owner, &mut decls);
        if decls.is_empty() {
            return decl;
        }
        decls.push(self.arena.like(decl, &Local { value, ..constant }.parts()));
        self.arena.splice(&decls)
    }

    fn stored_apart(&mut self, value: Node<'a>, owner: Sym, arrays: &mut NodeList<'a>) -> Node<'a> {
        let (arena, pos) = (self.arena, value.pos());
        let value: Node<'a> = arena.map(value, |part| self.stored_apart(part, owner, arrays));
        let (storage, ty): (Node<'a>, Node<'a>) = (value.kid(0), value.kid(0).kid(0));
        let is_storage: bool = value.is(Tag::Addr) && storage.is(Tag::ArrayConstr) && ty.is(Tag::UncheckedArray);
        if !is_storage || !self.has_owning_object(storage) {
            return value;
        }
        let last = Node::int(storage.kids().len() as i64 - 2, pos);
        let indices: Node<'a> = arena.tree(Tag::RangeType, pos, &[self.program.int_type(), Node::int(0, pos), last]);
        let array: Node<'a> = arena.tree(Tag::Array, pos, &[ty.kid(0), indices]);
        let sym: Sym = self.storage_sym(owner, arrays.len());
        let parts = [Node::sym_def(sym, pos), Node::EMPTY, Node::EMPTY, array, arena.with_kid(storage, 0, array)];
        let decl: Node<'a> = arena.tree(Tag::Const, pos, &parts);
        self.program.publish(sym, decl, Stage::Complete);
        arrays.push(decl);
        let pointer: Node<'a> = arena.tree(Tag::Ptr, pos, &[ty, Node::leaf(Tag::Unchecked, Pos::NONE)]);
        arena.tree(Tag::Cast, pos, &[pointer, arena.like(value, &[Node::sym(sym, pos)])])
    }

    /// Whether `value` constructs an object with a destructor, other than as the field of another object.
    fn has_owning_object(&mut self, value: Node<'a>) -> bool {
        if value.is(Tag::ObjectConstr) {
            return self
                .hooks
                .as_mut()
                .is_some_and(|hooks| hooks.needs_hook(self.program, Hook::Destroy, value.kid(0)));
        }
        !value.is_type() && value.kids().iter().any(|&part| self.has_owning_object(part))
    }

    /// It is named after its owner, so it takes no number that anything else could have had.
    fn storage_sym(&mut self, owner: Sym, index: usize) -> Sym {
        let parts: SymParts = self.program.symbols().parts(owner);
        let base: Name = self.program.pools.names.with_suffix(parts.base, format!("`storage{index}"));
        self.program.pools.symbols.intern(SymParts { base, ..parts })
    }
}
