//! Comparisons whose outcome is known, or that say nothing.

use aowlsem_diag::Code;
use aowlsem_nif::{Node, Tag};

use super::Linter;
use super::operands::{bare, number, same, truth, written_alike};
use crate::errors::Problem;

/// `left == right`, `left <= right` or `left < right`. The other three operators are templates over these.
#[derive(Clone, Copy)]
struct Comparison<'a> {
    node: Node<'a>,
    relation: Tag,
    left: Node<'a>,
    right: Node<'a>,
}

impl Comparison<'_> {
    fn holds(self, left: i128, right: i128) -> bool {
        match self.relation {
            Tag::Eq => left == right,
            Tag::Le => left <= right,
            _ => left < right,
        }
    }

    /// The operator, and the one that a template turns into it.
    fn operators(self) -> [&'static str; 2] {
        match self.relation {
            Tag::Eq => ["==", "!="],
            Tag::Le => ["<=", ">="],
            _ => ["<", ">"],
        }
    }
}

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_comparison(&mut self, node: Node<'a>) {
        let [ty, left, right] = node.parts();
        let relation: Tag = match node.tag() {
            Tag::EqSet => Tag::Eq,
            Tag::LeSet => Tag::Le,
            Tag::LtSet => Tag::Lt,
            tag => tag,
        };
        let comparison = Comparison { node, relation, left, right };
        if same(left, right) {
            // On floats, `x == x` and `x != x` test for NaN.
            let structure: Node<'a> = self.program.distinct_base(ty).0;
            if !structure.is(Tag::Float) && !self.program.mentions_typevar(ty) {
                self.lint_self_comparison(comparison);
            }
        } else if relation == Tag::Eq && truth(left).is_some() != truth(right).is_some() {
            self.lint_bool_comparison(comparison);
        } else if number(left).is_some() != number(right).is_some() {
            self.lint_comparison_with_number(comparison);
        }
    }

    pub(super) fn lint_string_comparison(&mut self, call: Node<'a>) {
        let [_, left, right] = call.parts();
        if same(left, right) && self.compares_strings(call) {
            let relation: Tag = match self.system_routine(call) {
                Some(b"==") => Tag::Eq,
                Some(b"<=") => Tag::Le,
                _ => Tag::Lt,
            };
            self.lint_self_comparison(Comparison { node: call, relation, left, right });
        }
    }

    /// The comparison as the user wrote it.
    fn written_comparison(&mut self, comparison: Comparison<'a>) -> Option<Node<'a>> {
        let [direct, derived] = comparison.operators();
        self.written_operation(comparison.node, &[direct]).or_else(|| {
            let [left, right] = [comparison.left, comparison.right].map(|operand| bare(operand).pos());
            let parsed: Node<'a> = self.written().around(left, Tag::Infix)?;
            let has_both: bool = self.written().around(right, Tag::Infix)?.is_identical(parsed);
            (has_both && self.has_operator(parsed, &[derived])).then_some(parsed)
        })
    }

    /// What the user's comparison gives when the checked one gives `holds`.
    fn outcome(&self, parsed: Node<'a>, holds: bool) -> bool {
        holds != self.has_operator(parsed, &["!="])
    }

    fn lint_self_comparison(&mut self, comparison: Comparison<'a>) -> Option<()> {
        let parsed: Node<'a> = self.written_comparison(comparison)?;
        if written_alike(parsed.kid(1), parsed.kid(2))
            && self.is_pure(comparison.left)
            && !self.is_written_literal(comparison.left)
        {
            let (operator, outcome) = (self.operator_of(parsed), self.outcome(parsed, comparison.holds(0, 0)));
            let message: String = format!("both sides of `{operator}` are the same, so it is always {outcome}");
            let warning = Problem::warning(Code::SelfComparison, parsed.pos(), message);
            self.report(warning.help("one side was probably meant to be something else"));
        }
        Some(())
    }

    fn lint_bool_comparison(&mut self, comparison: Comparison<'a>) -> Option<()> {
        let literal: Node<'a> = [comparison.left, comparison.right].into_iter().find(|&side| truth(side).is_some())?;
        let value: bool = truth(literal).filter(|_| self.is_written_literal(literal))?;
        let parsed: Node<'a> = self.written_comparison(comparison)?;
        let help: &str = if self.outcome(parsed, value) { "use the value itself" } else { "use `not` on the value" };
        let message: String = format!("comparing with `{value}` is not needed");
        self.report(Problem::warning(Code::BoolComparison, parsed.pos(), message).help(help));
        Some(())
    }

    fn lint_comparison_with_number(&mut self, comparison: Comparison<'a>) -> Option<()> {
        let is_right: bool = number(comparison.right).is_some();
        let (subject, literal) =
            if is_right { (comparison.left, comparison.right) } else { (comparison.right, comparison.left) };
        let value: i128 = number(literal)?;
        let holds_for = |own: i128| if is_right { comparison.holds(own, value) } else { comparison.holds(value, own) };

        let (code, cause, holds) = match self.remainder_bounds(bare(subject)) {
            Some((first, last)) if !(first..=last).contains(&value) => {
                let cause: String = format!("the remainder lies in `{first}..{last}` and cannot be {value}");
                (Code::ImpossibleRemainder, cause, holds_for(first))
            }
            _ => {
                let ty: Node<'a> = self.own_type(subject);
                // The width and the sign of a C type differ between platforms.
                let is_plain: bool = matches!(ty.tag(), Tag::Int | Tag::UInt) && ty.kids().len() == 1;
                let (first, last) = self.program.bounds(ty).filter(|_| is_plain)?;
                let is_word: bool = ty.kid(0).same_as(self.program.int_type().kid(0));
                if first == 0 && value == 0 && comparison.relation != Tag::Eq && holds_for(0) == holds_for(1) {
                    (Code::UnsignedBelowZero, "an unsigned value is never below zero".to_owned(), holds_for(0))
                } else if !(first..=last).contains(&value) && !is_word {
                    let name: String = self.program.show_type(ty);
                    let cause: String = format!("{value} is outside the range of `{name}`, `{first}..{last}`");
                    (Code::ComparisonOutOfRange, cause, holds_for(first))
                } else {
                    return None;
                }
            }
        };
        let parsed: Node<'a> = self.written_comparison(comparison).filter(|_| self.is_written_literal(literal))?;
        let message: String = format!("this comparison is always {}: {cause}", self.outcome(parsed, holds));
        self.report(Problem::warning(code, parsed.pos(), message));
        Some(())
    }

    /// The values that `x mod N` can take, for a literal `N`.
    fn remainder_bounds(&mut self, node: Node<'a>) -> Option<(i128, i128)> {
        let [ty, _, divisor] = Some(node).filter(|node| node.is(Tag::Mod))?.parts();
        let last: i128 = number(divisor).filter(|&value| value != 0 && self.is_written_literal(divisor))?.abs() - 1;
        Some((if ty.is(Tag::UInt) { 0 } else { -last }, last))
    }
}
