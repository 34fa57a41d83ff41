//! Gives `nil` the type of its place, so that the backend may move it elsewhere.

use aowlsem_ir::{Classify, Syntax, builtin};
use aowlsem_nif::{Node, Tag};

use super::Lowering;

impl<'a> Lowering<'_, 'a> {
    /// Only data pointers count: the backend rewrites routine types, and would leave a stale one here.
    pub(super) fn typed_nil(&mut self, nil: Node<'a>, slot: Node<'a>) -> Node<'a> {
        let ty: Node<'a> = slot.unmodified().peel(Tag::Varargs);
        let shape: Node<'a> = self.program.structure(ty.unmodified());
        let is_pointer: bool = shape.is_indirection() || matches!(shape.tag(), Tag::Pointer | Tag::CString);
        if is_pointer && nil.kids().is_empty() { self.arena.like(nil, &[ty]) } else { nil }
    }

    /// The type that a `nil` takes from `target` when `value` is assigned to it; `.` if `value` cannot be one.
    pub(super) fn assigned_slot(&mut self, target: Node<'a>, value: Node<'a>) -> Node<'a> {
        let may_be_nil: bool = matches!(value.tag(), Tag::Nil | Tag::Expr | Tag::Par | Tag::EnsureMove);
        if may_be_nil { self.slot_type(target) } else { Node::EMPTY }
    }

    /// The type of `target` as nimsem writes it, which is less exact than `type_of`: an index does not see
    /// through a modifier or a name, and a deref of a `var` pointer only removes the `var`.
    fn slot_type(&mut self, target: Node<'a>) -> Node<'a> {
        use Tag::*;
        if !matches!(target.tag(), Par | Dot | DerefDot | TupleAt | At | ArrayAt | PointerAt | Deref | HiddenDeref) {
            return self.program.type_of(&mut self.locals, target);
        }
        let whole: Node<'a> = self.slot_type(target.kid(0));
        match target.tag() {
            Par => whole,
            At | ArrayAt | PointerAt if whole.is_modifier() || whole.is(Sym) => builtin::AUTO,
            Deref if whole.is_reference() => whole.kid(0),
            _ => self.program.type_of_part(whole, target),
        }
    }
}
