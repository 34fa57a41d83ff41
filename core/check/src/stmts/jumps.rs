//! `break`, `continue`, `return`, `raise` and `yield`.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Tag};

use crate::checker::{Checker, Typed};
use crate::errors::Problem;
use crate::features::Features;

impl<'a> Checker<'a> {
    pub(super) fn jump(&mut self, node: Node<'a>) -> Node<'a> {
        let (routine, operand) = (&self.routine, node.kid(0));
        let misplaced: Option<&str> = match node.tag() {
            Tag::Break if routine.loop_depth + routine.block_depth == 0 => {
                Some("`break` must be inside a loop or a `block`")
            }
            Tag::Continue if routine.loop_depth == 0 => Some("`continue` must be inside a loop"),
            Tag::Return if routine.kind == Tag::Module => Some("`return` must be inside a routine"),
            Tag::Raise if routine.kind == Tag::Module => Some("`raise` must be inside a routine"),
            Tag::Raise if operand.is_empty() && routine.except_depth == 0 => {
                Some("`raise` without a value must be inside an `except` branch")
            }
            _ => None,
        };
        if let Some(message) = misplaced {
            return self.error(Code::Misplaced, node, message);
        }
        let is_bare_return: bool = node.is(Tag::Return) && operand.is_empty();
        if is_bare_return && routine.kind == Tag::Iterator && !routine.result_type.is_void() {
            // The backend inlines the iterator, so this would leave the routine that loops over it.
            let problem =
                Problem::error(Code::Unsupported, node.pos(), "Nimony does not support `return` in an iterator");
            return self.fail(problem.help("leave the loop with `break`, or put the rest under an `if`"), node);
        }
        let checked: Node<'a> = match node.tag() {
            Tag::Return if operand.is_empty() => {
                self.routine.result.map_or(operand, |result| Node::sym(result, node.pos()))
            }
            _ if operand.is_empty() => operand,
            Tag::Return if self.routine.kind == Tag::Template => self.infer(operand).node,
            Tag::Return => self.returned_value(operand),
            Tag::Raise => self.raised_value(node),
            _ => match self.infer(operand) {
                Typed { node: label, kind: Tag::Block, .. } => label,
                other => self.error(Code::Misplaced, other.node, "this is not the label of a `block`"),
            },
        };
        let jump: Node<'a> = self.arena.like(node, &[checked]);
        if node.is(Tag::Raise) && !self.routine.pragmas.has(Tag::Raises) && !self.has(Features::CAN_RAISE) {
            let problem = Problem::error(
                Code::UndeclaredRaise,
                node.pos(),
                "`raise` in a routine that is not marked `{.raises.}`",
            );
            return self.fail(problem.help("add `{.raises.}` to the routine"), jump);
        }
        jump
    }

    fn returned_value(&mut self, operand: Node<'a>) -> Node<'a> {
        let ty: Node<'a> = self.routine.result_type;
        let value: Node<'a> = self.expect(operand, ty).node;
        if let Some(problem) =
            self.problem_of(value).filter(|error| ty.is_void() && error.code == Code::ExpressionMismatch)
        {
            problem.helps.push("to return a value, declare its type after the parameters, as in `(): int`".to_owned());
        }
        value
    }

    fn raised_value(&mut self, raise: Node<'a>) -> Node<'a> {
        let value: Typed<'a> = self.infer(raise.kid(0));
        let Some(declared) = self.routine.pragmas.raises.filter(|declared| !declared.is(Tag::Auto)) else {
            return value.node;
        };
        let (mut raised, mut allowed) = (value.ty.unmodified(), declared.unmodified());
        if raised.is(Tag::Ref) && allowed.is(Tag::Ref) {
            (raised, allowed) = (raised.kid(0), allowed.kid(0));
        }
        if raised.same_as(allowed)
            || raised
                .as_sym()
                .zip(allowed.as_sym())
                .is_some_and(|(raised, allowed)| self.inherits_from(raised, allowed))
        {
            return value.node;
        }
        self.mismatch(Typed { node: value.node.at(raise.pos()), ..value }, declared)
    }

    pub(super) fn yield_stmt(&mut self, node: Node<'a>) -> Node<'a> {
        let is_passive: bool = self.routine.pragmas.has(Tag::Passive);
        if self.routine.kind != Tag::Iterator && !is_passive {
            return self.error(Code::Misplaced, node, "`yield` must be inside an iterator");
        }
        let expected: Node<'a> = if is_passive { AUTO } else { self.routine.result_type };
        self.arena.map(node, |value| if value.is_empty() { value } else { self.expect(value, expected).node })
    }
}
