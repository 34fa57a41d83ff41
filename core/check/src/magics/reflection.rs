//! Questions about the program itself, which are answered while it is checked.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Name, Node, Tag};

use crate::checker::{Checker, TypePlace, Typed};

impl<'a> Checker<'a> {
    /// The operand may have been checked as an argument already, and so be an error around the name.
    pub(super) fn defined(&mut self, operand: Node<'a>) -> Node<'a> {
        match self.dotted_name(operand) {
            Some(name) => Node::bool(self.target.is_defined(&name), operand.pos()),
            None => self.error(Code::BadOperand, operand, "`defined` takes a name"),
        }
    }

    fn dotted_name(&mut self, node: Node<'a>) -> Option<String> {
        let node: Node<'a> = node.peel(Tag::Err);
        if node.is(Tag::Dot) {
            return Some(format!("{}.{}", self.dotted_name(node.kid(0))?, self.dotted_name(node.kid(1))?));
        }
        self.name_of(node).map(|name| self.show_name(name))
    }

    pub(super) fn declared(&mut self, operand: Node<'a>) -> Node<'a> {
        match self.name_of(operand.peel(Tag::Err)) {
            Some(name) => Node::bool(self.is_declared(name), operand.pos()),
            None => self.error(Code::BadOperand, operand, "`declared` takes a plain name"),
        }
    }

    pub(super) fn compiles(&mut self, operand: Node<'a>) -> Node<'a> {
        let checked: Node<'a> = self.tentatively(|checker| checker.infer(operand).node);
        Node::bool(!checked.has_error(), operand.pos())
    }

    pub(super) fn source_literal(&mut self, operand: Node<'a>) -> Node<'a> {
        let text: Vec<u8> = self.source_text(operand);
        Node::string(self.intern(text), operand.pos())
    }

    /// `a is T`. While either side is generic it stays as it is written.
    pub(super) fn type_test(&mut self, node: Node<'a>) -> Node<'a> {
        let subject: Typed<'a> = self.infer(node.kid(0));
        let subject: Typed<'a> = Typed { ty: subject.ty.peel(Tag::TypeDesc), ..subject };
        let formal: Typed<'a> = self.annotation(node.kid(1).peel(Tag::TupleConstr), TypePlace::Annotation);
        if self.mentions_typevar(subject.ty) || self.mentions_typevar(formal.ty) {
            return node;
        }
        Node::bool(self.is_of_type(subject, formal.ty), node.pos())
    }

    /// The full text of a type's symbol.
    pub(super) fn internal_type_name(&mut self, node: Node<'a>) -> Node<'a> {
        let named: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        if named.node.has_error() || self.mentions_typevar(named.ty) {
            return self.arena.like(node, &[named.node]);
        }
        let Some(sym) = named.ty.as_sym() else {
            let message: String = format!("`{}` is not a named type", self.show_type(named.ty));
            return self.error(Code::BadOperand, node, message);
        };
        let text: Vec<u8> = self.pools.sym_bytes(sym);
        let text: Name = self.intern(text);
        Node::string(text, node.pos())
    }
}
