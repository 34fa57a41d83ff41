//! Operations that change nothing, and those that cannot succeed.

use aowlsem_diag::Code;
use aowlsem_nif::{Node, Tag};

use super::Linter;
use super::operands::{bare, is_number, number, same, truth, written_alike};
use super::written::{start_of, unbracketed};
use crate::errors::Problem;

/// How many earlier operands of a chain of `and` or `or` are searched for a repetition.
const CHAIN_REACH: usize = 32;

fn spellings(operation: Tag) -> &'static [&'static str] {
    match operation {
        Tag::Add => &["+"],
        Tag::Sub => &["-"],
        Tag::Mul => &["*"],
        Tag::Div => &["div", "/"],
        Tag::Mod => &["mod"],
        Tag::Shl => &["shl"],
        Tag::Shr | Tag::Ashr => &["shr"],
        Tag::And | Tag::BitAnd => &["and"],
        Tag::Or | Tag::BitOr => &["or"],
        _ => &["xor"],
    }
}

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_logic(&mut self, node: Node<'a>) {
        let [left, right] = node.parts();
        let neutral: Option<bool> = Some(node.is(Tag::And));
        if truth(right) == neutral {
            self.lint_identity(node, left, right);
        } else if truth(left) == neutral {
            self.lint_identity(node, right, left);
        } else {
            self.lint_repeated_operand(node);
        }
    }

    pub(super) fn lint_arithmetic(&mut self, node: Node<'a>) {
        use Tag::*;
        let [ty, left, right] = node.parts();
        if matches!(node.tag(), BitAnd | BitOr | BitXor) {
            self.lint_repeated_operand(node);
        }
        if matches!(ty.tag(), Int | UInt) {
            match node.tag() {
                Div | Mod => self.lint_divisor(node),
                Shl | Shr | Ashr => self.lint_shift(node),
                _ => None,
            };
        }
        let (neutral, commutes): (u8, bool) = match node.tag() {
            // Adding zero turns `-0.0` into `0.0`.
            Add if ty.is(Float) => return,
            Add | BitOr | BitXor => (0, true),
            Sub | Shl | Shr | Ashr => (0, false),
            Mul => (1, true),
            Div => (1, false),
            _ => return,
        };
        if is_number(right, neutral) {
            self.lint_identity(node, left, right);
        } else if commutes && is_number(left, neutral) {
            self.lint_identity(node, right, left);
        }
    }

    fn lint_identity(&mut self, node: Node<'a>, kept: Node<'a>, neutral: Node<'a>) -> Option<()> {
        // `1 shl 0` and `1 * Kilobyte` line up with their neighbours, and `x + 0'i64` widens `x`.
        let is_constant: bool =
            self.is_written_literal(kept) || number(kept).is_some() || self.decl_of(kept).is(Tag::Const);
        if is_constant || kept.is(Tag::HiddenConv) || !self.is_written_literal(neutral) {
            return None;
        }
        let parsed: Node<'a> = self.written_operation(node, spellings(node.tag()))?;
        let message: String = format!("this `{}` leaves its other operand as it is", self.operator_of(parsed));
        let warning = Problem::warning(Code::IdentityOperation, parsed.pos(), message);
        self.report(warning.label(bare(neutral).pos(), "this has no effect").help("remove the operation"));
        Some(())
    }

    /// `x and x`, also with other operands between the two.
    fn lint_repeated_operand(&mut self, node: Node<'a>) -> Option<()> {
        let last: Node<'a> = node.last_kid();
        let left_of = |operation: Node<'a>| bare(operation.kid(operation.kids().len().saturating_sub(2)));
        let chain = || {
            let links = std::iter::successors(Some(left_of(node)), |&link| link.is(node.tag()).then(|| left_of(link)));
            links.map(|link| if link.is(node.tag()) { link.last_kid() } else { link }).take(CHAIN_REACH)
        };
        let distance: usize = chain().position(|operand| same(operand, last))?;
        if !chain().take(distance + 1).all(|operand| self.is_pure(operand)) || self.is_written_literal(last) {
            return None;
        }

        let operator: &[&str] = spellings(node.tag());
        let parsed: Node<'a> = self.written_operation(node, operator)?;
        let link: Node<'a> = (0..=distance).fold(parsed, |link, _| unbracketed(link.kid(1)));
        let earlier: Node<'a> =
            if link.is(Tag::Infix) && self.has_operator(link, operator) { link.kid(2) } else { link };
        if written_alike(earlier, parsed.kid(2)) {
            let message: String = format!("`{}` is given the same operand twice", operator[0]);
            let warning = Problem::warning(Code::RepeatedOperand, parsed.pos(), message);
            let warning = warning.label(start_of(earlier), "first here").label(start_of(parsed.kid(2)), "again here");
            self.report(warning.help("one of them was probably meant to be something else"));
        }
        Some(())
    }

    pub(super) fn lint_negation(&mut self, node: Node<'a>) {
        let inner: Node<'a> = bare(node.last_kid());
        if inner.is(node.tag())
            && let Some(parsed) = self.written().tree(node.pos(), Tag::Prefix)
            && self.has_operator(parsed, &["not"])
            && unbracketed(parsed.kid(1)).is(Tag::Prefix)
            && self.has_operator(unbracketed(parsed.kid(1)), &["not"])
        {
            let warning = Problem::warning(Code::DoubleNegation, node.pos(), "one `not` undoes the other");
            self.report(warning.help("remove both, or one if you meant to negate"));
        }
    }

    fn lint_divisor(&mut self, node: Node<'a>) -> Option<()> {
        let divisor: Node<'a> = node.kid(2);
        self.constant(divisor).filter(|&value| value == 0 && self.is_settled(divisor))?;
        let parsed: Node<'a> = self.written_operation(node, spellings(node.tag()))?;
        let message: String = format!("this `{}` divides by zero", self.operator_of(parsed));
        let warning = Problem::warning(Code::DivisionByZero, bare(divisor).pos(), message);
        self.report(warning.note("the program fails when it gets here"));
        Some(())
    }

    fn lint_shift(&mut self, node: Node<'a>) -> Option<()> {
        let [ty, _, amount] = node.parts();
        let bits = i128::from(ty.kid(0).as_int().filter(|&bits| bits > 0)?);
        let count: i128 =
            self.constant(amount).filter(|count| !(0..bits).contains(count) && self.is_settled(amount))?;
        self.written_operation(node, spellings(node.tag()))?;
        let message: String = format!("`{}` cannot be shifted by {count} bits", self.program.show_type(ty));
        let warning = Problem::warning(Code::ShiftTooWide, bare(amount).pos(), message);
        let warning = warning.note(format!("it has {bits} bits, so the amount must lie in `0..{}`", bits - 1));
        self.report(if (0..64).contains(&count) {
            warning.help("convert the value to a wider type first")
        } else {
            warning
        });
        Some(())
    }
}
