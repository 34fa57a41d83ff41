//! Literals written as trees, and the operators in their checked form, which generics and templates hold.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax, builtin};
use aowlsem_nif::{Node, Tag};

use crate::checker::{Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};

impl<'a> Checker<'a> {
    /// `true`, `nil` and their like, which may carry a type.
    pub(super) fn word_literal(&mut self, node: Node<'a>, ty: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let Some(&given) = node.kids().first() else { return self.typed_as(node, ty, expected) };
        let given: Typed<'a> = self.annotation(given, TypePlace::Annotation);
        self.typed_as(self.arena.like(node, &[given.node]), given.ty, expected)
    }

    pub(super) fn suffixed_literal(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        use Tag::{CharLit, FloatLit, Inf, IntLit, Nan, NegInf, StrLit, UIntLit};
        if !matches!(node.kid(0).tag(), IntLit | UIntLit | FloatLit | CharLit | StrLit | Inf | NegInf | Nan) {
            return Typed::new(self.malformed(node, "a literal"), expected);
        }
        let suffix = node.kid(1).as_string().map(|suffix| self.names().bytes(suffix));
        match suffix.and_then(|suffix| builtin::of_suffix(suffix, self.target.bits)) {
            Some(ty) => self.typed_as(node, ty, expected),
            None => {
                let message: String = format!("unknown literal suffix {}", self.show_type(node.kid(1)));
                Typed::new(self.error(Code::BadOperand, node, message), expected)
            }
        }
    }

    /// Checks an expression that must be a `bool`.
    pub fn condition(&mut self, node: Node<'a>) -> Node<'a> {
        let value: Typed<'a> = self.infer(node);
        if value.ty.unmodified().is(Tag::Bool) || value.node.has_error() {
            return value.node;
        }
        let message: String = format!("a condition must be a `bool`, found `{}`", self.show_type(value.ty));
        let mut problem =
            Problem::error(Code::ConditionNotBool, node.pos(), message).consequence_if(is_poisoned(value.ty));
        match value.ty.unmodified().tag() {
            Tag::Int | Tag::UInt | Tag::Float => problem = problem.help("compare it explicitly, as in `x != 0`"),
            Tag::Ref | Tag::Ptr | Tag::Pointer => problem = problem.help("compare it explicitly, as in `x != nil`"),
            _ => {}
        }
        self.fail(problem, value.node)
    }

    pub(super) fn logic(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let checked: Node<'a> = self.arena.map(node, |operand| self.condition(operand));
        self.typed_as(checked, builtin::BOOL, expected)
    }

    pub(super) fn comparison(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let operand_type: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let left: Typed<'a> = self.expect(node.kid(1), operand_type.ty);
        let right: Typed<'a> = self.expect(node.kid(2), left.ty);
        self.own_type_wins(self.arena.like(node, &[operand_type.node, left.node, right.node]), builtin::BOOL, expected)
    }

    /// The operands take the expected type, and the result then goes to the operator's own.
    pub(super) fn arithmetic(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let own: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let left: Typed<'a> = self.expect(node.kid(1), expected);
        let Some(&right) = node.kids().get(2) else {
            return self.own_type_wins(self.arena.like(node, &[own.node, left.node]), own.ty, left.ty);
        };
        let right: Typed<'a> = self.expect(right, left.ty);
        self.own_type_wins(self.arena.like(node, &[own.node, left.node, right.node]), own.ty, right.ty)
    }

    pub(super) fn shift(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let own: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let value: Typed<'a> = self.expect(node.kid(1), expected);
        let mut count: Typed<'a> = self.infer(node.kid(2));
        if !count.node.is(Tag::Err) && !matches!(count.ty.unmodified().tag(), Tag::Int | Tag::UInt) {
            count.node = self.mismatch(count, self.int_type());
        }
        self.own_type_wins(self.arena.like(node, &[own.node, value.node, count.node]), own.ty, value.ty)
    }

    /// For a node that spells its own type. nimsem takes it to have the type `assumed` and converts it from there,
    /// which shows in the output as a conversion where the two differ.
    pub fn own_type_wins(&mut self, node: Node<'a>, own: Node<'a>, assumed: Node<'a>) -> Typed<'a> {
        if assumed.is(Tag::Auto) {
            return Typed::new(node, own);
        }
        let converted: Typed<'a> = self.coerce(Typed::new(node, assumed), own);
        if converted.node.is(Tag::Err) { self.typed_as(node, own, assumed) } else { converted }
    }

    /// `delay(call)`, `delay()` and `suspend()`.
    pub(super) fn continuation(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let checked: Node<'a> = match (node.tag(), node.kids()) {
            (Tag::Suspend, []) => node,
            (_, []) => node.retagged(Tag::Delay0),
            (Tag::Delay, [call]) if call.is_call() => call.retagged(Tag::Delay).at(node.pos()),
            (Tag::Suspend, _) => self.error(Code::BadOperand, node, "`suspend` takes no argument"),
            _ => self.error(Code::BadOperand, node, "`delay` takes a call, or nothing"),
        };
        self.typed_as(checked, builtin::CONTINUATION, expected)
    }
}
