//! A value where one of a known type is expected.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, builtin};
use aowlsem_nif::{Node, Pos, Tag};

use super::CallForm;
use super::converters::Converted;
use crate::checker::{Allow, Checker, Typed};
use crate::matching::{Matcher, Reason};

#[inline]
fn is_same_scalar(a: Node<'_>, b: Node<'_>) -> bool {
    a.tag() == b.tag()
        && match (a.kids(), b.kids()) {
            ([], []) => true,
            ([a], [b]) => a.bits() == b.bits(),
            _ => false,
        }
}

impl<'a> Checker<'a> {
    /// `value` as a value of type `expected`, with any implicit conversion or converter; itself for `AUTO`.
    #[inline]
    pub fn coerce(&mut self, value: Typed<'a>, expected: Node<'a>) -> Typed<'a> {
        match expected.tag() {
            Tag::Auto => value,
            // Most values are numbers or flags of just the type that is expected.
            Tag::Int | Tag::UInt | Tag::Float | Tag::Char | Tag::Bool if is_same_scalar(value.ty, expected) => {
                Typed { ty: expected, ..value }
            }
            _ => self.coerce_to_known(value, expected),
        }
    }

    fn coerce_to_known(&mut self, value: Typed<'a>, expected: Node<'a>) -> Typed<'a> {
        let done = |node: Node<'a>| Typed { node, ty: expected, kind: value.kind };
        if value.node.is(Tag::Err) || (value.ty.is(Tag::Auto) && !self.is_empty_container(value.node)) {
            return done(value.node);
        }
        if value.ty.is_void() && self.never_returns(value.node) {
            return value;
        }
        let mut matcher = Matcher::new(self);
        if matcher.argument(0, expected, value) {
            let node: Node<'a> = matcher.fit.apply(matcher.checker.arena, 0, value.node, value.node);
            let is_empty_seq: bool = matcher.fit.has_open_argument && node.is_call();
            return done(if is_empty_seq {
                self.call(node, builtin::AUTO, Allow::NONE, CallForm::Plain).node
            } else {
                node
            });
        }
        let reason = matcher.reason;
        if let Some(converted) = self.find_converter(value, expected) {
            return done(self.instantiated_converter(&converted));
        }
        let error: Node<'a> = self.mismatch(value, expected);
        let notes: Vec<String> = self.reason_notes(reason, expected, value.ty);
        if let Some(problem) = self.problem_of(error) {
            problem.notes.extend(notes);
            if matches!(reason, Reason::LiteralOutOfRange) {
                (problem.code, problem.helps) = (Code::LiteralOutOfRange, Vec::new());
            }
        }
        Typed { node: error, ..value }
    }

    fn instantiated_converter(&mut self, converted: &Converted<'a>) -> Node<'a> {
        let (call, pos): (Node<'a>, Pos) = (converted.call.node, converted.call.node.pos());
        let Some(converter) = converted.input.candidate.sym.filter(|_| converted.input.fit.has_generic_conversion)
        else {
            return call;
        };
        match self.inferred_args(&converted.input) {
            Ok(args) if args.is_empty() => call,
            Ok(args) => {
                let instance: Node<'a> = Node::sym(self.request_instance(converter, &args, pos), pos);
                self.arena.with_kid(call, 0, instance)
            }
            Err(typevar) => self.cannot_infer(&converted.input.candidate, typevar, call),
        }
    }
}
