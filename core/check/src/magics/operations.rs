//! Built-in operations that stay in the typed tree: addresses, sets, hooks and tests of the dynamic type.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};

impl<'a> Checker<'a> {
    pub(super) fn with_inferred_operands(&mut self, node: Node<'a>) -> Node<'a> {
        self.arena.map(node, |operand| self.infer(operand).node)
    }

    pub(super) fn duplicate(&mut self, node: Node<'a>) -> Typed<'a> {
        let original: Typed<'a> = self.infer(node.kid(0));
        Typed::new(self.arena.like(node, &[original.node]), original.ty.unmodified())
    }

    pub(super) fn size_query(&mut self, node: Node<'a>) -> Node<'a> {
        let ty: Node<'a> = self.type_expr(node.kid(0), TypePlace::Annotation);
        self.arena.like(node, &[ty])
    }

    /// The error for the checked operation `node`, which does not take a value of type `ty`.
    #[cold]
    pub(super) fn unfit_operand(&mut self, node: Node<'a>, ty: Node<'a>, wanted: &str) -> Node<'a> {
        let message: String = format!("expected {wanted}, found `{}`", self.show_type(ty));
        let problem = Problem::error(Code::BadOperand, node.pos(), message);
        self.fail(problem.consequence_if(node.has_error() || is_poisoned(ty)), node)
    }

    pub(super) fn dereference(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let pointer: Typed<'a> = self.infer(node.kid(0));
        let checked: Node<'a> = self.arena.like(node, &[pointer.node]);
        match pointer.ty.unmodified() {
            ty if ty.is_indirection() => Typed::new(checked, ty.kid(0)),
            ty => Typed::new(self.unfit_operand(checked, ty, "a `ref` or a `ptr`"), expected),
        }
    }

    pub(super) fn address_of(&mut self, node: Node<'a>) -> Typed<'a> {
        let Typed { node: mut place, ty, .. } = self.infer(node.kid(0));
        // The storage of a constant `seq` is a constructor of an unchecked array.
        let is_stored: bool = matches!(ty.tag(), Tag::Mut | Tag::Lent | Tag::UncheckedArray);
        if !is_stored && !place.has_error() && !self.has_address(place) {
            let problem = Problem::error(Code::NotAddressable, place.pos(), "this expression has no address");
            place = self.fail(problem.help("store its value in a variable first"), place);
        }
        let ty: Node<'a> = ty.unmodified();
        let pointer: Node<'a> =
            self.arena.tree(Tag::Ptr, ty.pos(), &[ty.unmodified(), self.default_nil_mark(ty.pos())]);
        Typed::new(self.arena.like(node, &[place]), self.settled(pointer))
    }

    fn has_address(&mut self, place: Node<'a>) -> bool {
        use Tag::*;
        match place.tag() {
            Dot | DerefDot | At | ArrayAt | TupleAt | PointerAt | Par => self.has_address(place.kid(0)),
            DistinctConv | BaseObj => self.has_address(place.last_kid()),
            Deref | HiddenDeref => true,
            _ if place.is_call() => {
                self.routine_decl(place.kid(0)).is_some_and(|routine| matches!(routine.result.tag(), Mut | Lent))
            }
            _ => place
                .as_sym()
                .map(|sym| self.kind_of(sym))
                .is_some_and(|kind| kind.is_local() && !kind.is_typevar() && !kind.is_field() && kind != EnumField),
        }
    }

    /// `(card TYPE SET)`
    pub(super) fn cardinality(&mut self, node: Node<'a>) -> Node<'a> {
        let written: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let set: Typed<'a> = self.expr(node.kid(1), written.ty, Allow::NONE);
        self.arena.like(node, &[written.node, set.node])
    }

    /// `(incl TYPE SET ELEMENT)`, and likewise `excl` and `inset`.
    pub(super) fn set_and_element(&mut self, node: Node<'a>) -> Node<'a> {
        let written: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let set: Typed<'a> = self.expr(node.kid(1), written.ty, Allow::NONE);
        if !set.ty.is(Tag::Set) {
            return self.unfit_operand(self.arena.like(node, &[written.node, set.node]), set.ty, "a set");
        }
        let element: Typed<'a> = self.expr(node.kid(2), set.ty.kid(0), Allow::NONE);
        self.arena.like(node, &[written.node, set.node, element.node])
    }

    pub(super) fn enum_to_string(&mut self, node: Node<'a>) -> Node<'a> {
        let member: Typed<'a> = self.infer(node.kid(0));
        if self.mentions_typevar(member.ty) {
            return self.arena.like(node, &[member.node]);
        }
        let Some(ty) = member.ty.unmodified().as_sym() else {
            return self.unfit_operand(self.arena.like(node, &[member.node]), member.ty, "a value of one enum type");
        };
        let routine: Node<'a> = Node::sym(self.enum_to_string_sym(ty), node.pos());
        self.arena.tree(Tag::Call, node.pos(), &[routine, member.node])
    }

    /// `value of T`
    pub(super) fn dynamic_type_test(&mut self, node: Node<'a>) -> Node<'a> {
        let value: Typed<'a> = self.infer(node.kid(0));
        let target: Node<'a> = self.type_expr(node.kid(1), TypePlace::Annotation);
        let checked: Node<'a> = self.arena.like(node, &[value.node, target]);
        let Some((known, asked)) = value.ty.as_sym().zip(target.as_sym()) else { return checked };
        if self.generic_depth > 0 || known == asked || self.has_ancestor_like(known, asked) {
            return checked;
        }
        let (known_name, asked_name) = (self.show_type(value.ty), self.show_type(target));
        let message: String = if !self.has_rtti(known) {
            format!("a `{known_name}` does not carry its dynamic type, so `of` cannot test it")
        } else if !self.has_ancestor_like(asked, known) {
            format!("a `{known_name}` is never a `{asked_name}`")
        } else {
            return checked;
        };
        self.error(Code::BadOperand, checked, message)
    }

    /// Whether `object` inherits from `ancestor` or from another instance of its generic.
    fn has_ancestor_like(&mut self, object: Sym, ancestor: Sym) -> bool {
        let origin: Sym = self.generic_origin(ancestor);
        self.ancestors(object).into_iter().any(|parent| self.generic_origin(parent) == origin)
    }
}
