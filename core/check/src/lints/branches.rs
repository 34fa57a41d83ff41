//! Code that never runs, and conditions that decide nothing.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Tag};

use super::Linter;
use super::operands::{bare, number, same, truth, written_alike};
use super::written::{start_of, unbracketed};
use crate::errors::Problem;

/// How many earlier branches are searched for a repeated condition.
const BRANCH_REACH: usize = 256;

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_statements(&mut self, list: Node<'a>) {
        let Some((_, leading)) = list.kids().split_last() else { return };
        let Some(index) = leading.iter().position(|&statement| self.never_ends(statement)) else { return };
        let (exit, next) = (leading[index], list.kid(index + 1));
        // Every routine with a result ends in a `return` of the checker's making.
        if next.is(Tag::Return) && self.decl_of(next.kid(0)).is(Tag::Result) && index + 1 == leading.len() {
            return;
        }
        if let Some(unreached) = self.written().successor(exit) {
            let cause: &str = match exit.tag() {
                Tag::If | Tag::Case => "every branch of this leaves the block",
                _ if exit.is_call() => "this call does not return",
                _ => "this leaves the block",
            };
            let warning = Problem::warning(Code::Unreachable, start_of(unreached), "this code is never reached");
            self.report(warning.label(exit.pos(), cause));
        }
    }

    /// Whether control cannot pass `statement`. A nested list comes from `when` or a template, which may give other
    /// code in another build, so it does not count.
    fn never_ends(&mut self, statement: Node<'a>) -> bool {
        let branches: &[Node<'a>] = match statement.tag() {
            Tag::Return | Tag::Raise | Tag::Break | Tag::Continue => return true,
            Tag::Call | Tag::Cmd => {
                let callee = self.program.routine_decl(statement.kid(0));
                return callee.is_some_and(|callee| callee.pragmas.has_pragma(Tag::NoReturn));
            }
            Tag::If if statement.last_kid().is(Tag::Else) => statement.kids(),
            Tag::Case if !statement.has_error() => statement.kids_from(1),
            _ => return false,
        };
        !branches.is_empty()
            && branches
                .iter()
                .all(|branch| branch.last_kid().is(Tag::Stmts) && self.never_ends(branch.last_kid().last_kid()))
    }

    pub(super) fn lint_while(&mut self, node: Node<'a>) {
        let condition: Node<'a> = node.kid(0);
        if truth(condition) == Some(false)
            && self.is_written_literal(condition)
            && self.written().tree(node.pos(), Tag::While).is_some()
        {
            let warning = Problem::warning(Code::WhileFalse, bare(condition).pos(), "this loop never runs");
            self.report(warning.help("remove it, or switch it off with `when false:`"));
        }
    }

    pub(super) fn lint_if(&mut self, node: Node<'a>) {
        let branches: &[Node<'a>] = node.kids();
        for (index, branch) in branches.iter().enumerate().filter(|(_, branch)| branch.is(Tag::Elif)) {
            let condition: Node<'a> = branch.kid(0);
            if condition.has_error() {
                continue;
            }
            if let Some(value) = self.literal_outcome(bare(condition)) {
                self.lint_constant_condition(node, index, value);
            } else if let Some(earlier) =
                (index.saturating_sub(BRANCH_REACH)..index).rfind(|&other| same(branches[other].kid(0), condition))
                && branches[earlier..index].iter().all(|between| self.is_pure(between.kid(0)))
            {
                self.lint_repeated_condition(node, earlier, index);
            }
        }
    }

    /// The value of a condition that consists of literals. A named constant is a setting, so it has none.
    fn literal_outcome(&mut self, condition: Node<'a>) -> Option<bool> {
        let [first, left, right] = condition.parts();
        let holds: bool = match condition.tag() {
            Tag::True | Tag::False => return truth(condition).filter(|_| self.is_written_literal(condition)),
            Tag::Not => return self.literal_outcome(bare(first)).map(|value| !value),
            Tag::Eq => number(left)? == number(right)?,
            Tag::Le => number(left)? <= number(right)?,
            Tag::Lt => number(left)? < number(right)?,
            _ => return None,
        };
        (self.is_written_literal(left) && self.is_written_literal(right)).then_some(holds)
    }

    fn written_condition(&mut self, node: Node<'a>, branch: usize) -> Option<Node<'a>> {
        let parsed: Node<'a> = self.written().tree(node.pos(), Tag::If)?;
        (parsed.kids().len() == node.kids().len()).then(|| unbracketed(parsed.kid(branch).kid(0)))
    }

    fn lint_constant_condition(&mut self, node: Node<'a>, branch: usize, value: bool) {
        // The literal may be the argument of a template that stands for the condition.
        let is_direct = |parsed: &Node<'a>| matches!(parsed.tag(), Tag::Ident | Tag::Prefix | Tag::Infix);
        if let Some(parsed) = self.written_condition(node, branch).filter(is_direct) {
            let message: String = format!("this condition is always {value}");
            let help: &str = match (value, branch) {
                (true, 0) => "write `block:` for a scope, or `when` to choose at compile time",
                (true, _) => "write `else:`",
                (false, _) => "remove the branch, or switch it off with `when false:`",
            };
            self.report(Problem::warning(Code::ConstantCondition, start_of(parsed), message).help(help));
        }
    }

    fn lint_repeated_condition(&mut self, node: Node<'a>, earlier: usize, later: usize) {
        if let (Some(first), Some(again)) = (self.written_condition(node, earlier), self.written_condition(node, later))
            && written_alike(first, again)
        {
            let message: &str = "this condition was already tested, so its branch never runs";
            let warning = Problem::warning(Code::RepeatedCondition, start_of(again), message);
            self.report(warning.label(start_of(first), "first tested here"));
        }
    }
}
