//! Assignments that leave their target as it was.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Name, Node, Tag};

use super::Linter;
use super::operands::{bare, is_number, same, written_alike};
use super::written::start_of;
use crate::errors::Problem;

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_assignment(&mut self, node: Node<'a>) {
        if same(node.kid(0), node.kid(1)) {
            self.lint_self_assignment(node.kid(1));
        }
    }

    /// `s[i] = s[i]`, which is a call of `[]=`.
    pub(super) fn lint_element_assignment(&mut self, call: Node<'a>) {
        let [_, container, index, value] = call.parts();
        let read: Node<'a> = bare(value);
        if same(container, read.kid(1)) && same(index, read.kid(2)) && self.system_routine(read) == Some(b"[]") {
            self.lint_self_assignment(value);
        }
    }

    fn lint_self_assignment(&mut self, value: Node<'a>) {
        if let Some(parsed) = self.written().around(bare(value).pos(), Tag::Assign)
            && written_alike(parsed.kid(0), parsed.kid(1))
            && self.is_pure(value)
        {
            let warning = Problem::warning(Code::SelfAssignment, start_of(parsed), "this assigns a value to itself");
            self.report(warning.help("one side was probably meant to be something else"));
        }
    }

    pub(super) fn lint_added_zero(&mut self, call: Node<'a>) {
        if is_number(call.kid(2), 0) {
            self.lint_idle_update(call, Code::AddZero, "adding or subtracting zero changes nothing");
        }
    }

    pub(super) fn lint_scaling_by_one(&mut self, call: Node<'a>) {
        if is_number(call.kid(2), 1) {
            self.lint_idle_update(call, Code::IdleCompoundAssignment, "multiplying or dividing by one changes nothing");
        }
    }

    pub(super) fn lint_appended_nothing(&mut self, call: Node<'a>) {
        if bare(call.kid(2)).peel(Tag::Suffixed).as_string() == Some(Name::EMPTY_TEXT)
            && self.own_type(call.kid(1)).same_as(aowlsem_ir::builtin::STRING)
        {
            self.lint_idle_update(call, Code::IdleCompoundAssignment, "appending an empty string changes nothing");
        }
    }

    fn lint_idle_update(&mut self, call: Node<'a>, code: Code, message: &str) {
        if self.written().call(call).is_some() && self.is_written_literal(call.kid(2)) {
            self.report(Problem::warning(code, call.pos(), message).help("remove the statement, or correct its value"));
        }
    }
}
