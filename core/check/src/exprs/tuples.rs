//! Tuple literals and indexing.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_nif::{Node, NodeList, Tag};

use crate::checker::{Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};

impl<'a> Checker<'a> {
    pub(super) fn tuple_literal(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mut parts: NodeList<'a> = NodeList::from_slice(&[builtin::EMPTY_TUPLE]);
        let mut types: NodeList<'a> = NodeList::new();
        for index in 0..node.kids().len() {
            let member: Node<'a> = self.operand(node, index);
            if member.is(Tag::Kv) != node.kid(0).is(Tag::Kv) {
                let error: Node<'a> =
                    self.error(Code::BadConstructor, member, "name all the fields of a tuple, or none");
                return Typed::new(error, expected);
            }
            let wanted: Option<Node<'a>> =
                expected.kids().get(index).filter(|_| expected.is(Tag::Tuple)).map(|ty| ty.unnamed());
            let value: Typed<'a> = self.expect(member.unnamed(), wanted.unwrap_or(AUTO));
            let ty: Node<'a> = match wanted {
                Some(wanted) if value.node.is(Tag::Err) => wanted,
                Some(_) => value.ty,
                None => value.ty.unmodified(),
            };
            let name: Option<Node<'a>> = member.is(Tag::Kv).then(|| self.tuple_field_name(member.kid(0)));
            parts.push(name.map_or(value.node, |name| self.arena.like(member, &[name, value.node])));
            types.push(name.map_or(ty, |name| self.arena.like(member, &[name, ty])));
        }
        if !types.is_empty() {
            parts[0] =
                self.annotation(self.arena.tree(Tag::Tuple, node.kid(0).pos(), &types), TypePlace::Annotation).ty;
        }
        self.typed_as(self.arena.tree(Tag::TupleConstr, node.pos(), &parts), parts[0], expected)
    }

    pub fn tuple_field_name(&mut self, node: Node<'a>) -> Node<'a> {
        match self.name_of(node) {
            Some(name) => Node::ident(name, node.pos()),
            None => self.error(Code::BadConstructor, node, "a tuple's field needs a plain name"),
        }
    }

    pub(super) fn checked_tuple(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        if node.kids().len() == 1 {
            return self.typed_as(node, node.kid(0), expected);
        }
        let ty: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let tuple: Node<'a> = ty.ty.unmodified();
        if !tuple.is(Tag::Tuple) || tuple.kids().len() != node.kids_from(1).len() {
            return Typed::new(self.malformed(node, "a tuple type with one field for each value"), expected);
        }
        let mut parts: NodeList<'a> = NodeList::from_slice(&[ty.node]);
        for (index, field) in tuple.kids().iter().enumerate() {
            let member: Node<'a> = self.operand(node, index + 1);
            let value: Node<'a> = self.expect(member.unnamed(), field.unnamed()).node;
            parts.push(if member.is(Tag::Kv) { self.arena.like(member, &[member.kid(0), value]) } else { value });
        }
        self.typed_as(self.arena.like(node, &parts), ty.ty, expected)
    }

    pub(super) fn tuple_index(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let tuple: Typed<'a> = self.infer(node.kid(0));
        let ty: Node<'a> = tuple.ty.unmodified();
        if self.decl_of(ty).is(Tag::TypeVar) {
            let index: Node<'a> = self.infer(node.kid(1)).node;
            return Typed::new(self.arena.like(node, &[tuple.node, index]), builtin::UNTYPED);
        }
        if !ty.is(Tag::Tuple) {
            return Typed::new(self.not_a_tuple(tuple), expected);
        }
        let index: Node<'a> = self.const_int(node.kid(1));
        let access: Node<'a> = self.arena.like(node, &[tuple.node, index]);
        let Some(number) = index.as_int() else { return Typed::new(access, expected) };
        match usize::try_from(number).ok().and_then(|number| ty.kids().get(number)) {
            Some(field) => self.typed_as(access, field.unnamed(), expected),
            None => {
                let message: String = format!("`{}` has no field {number}", self.show_type(ty));
                let note: String = format!("it has {} fields, counted from 0", ty.kids().len());
                Typed::new(
                    self.fail(Problem::error(Code::TupleIndex, node.kid(1).pos(), message).note(note), access),
                    expected,
                )
            }
        }
    }

    pub fn not_a_tuple(&mut self, value: Typed<'a>) -> Node<'a> {
        let message: String = format!("expected a tuple, found `{}`", self.show_type(value.ty));
        let problem = Problem::error(Code::ExpressionMismatch, value.node.pos(), message);
        self.fail(problem.consequence_if(is_poisoned(value.ty)), value.node)
    }
}
