//! Numbers and characters: widening, and literals that take the type that is asked of them.

use aowlsem_ir::{Syntax, builtin};
use aowlsem_nif::{Node, Tag};

use super::values::final_expr;
use super::{Matcher, Reason, Step};
use crate::checker::Typed;
use crate::features::Features;

impl<'a> Matcher<'_, 'a> {
    pub(super) fn number(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        let actual: Node<'a> = value.ty.unmodified().peel(Tag::RangeType);
        let Some((wanted_bits, given_bits)) = formal.kid(0).as_int().zip(actual.kid(0).as_int()) else { return false };
        let is_same_kind: bool = formal.tag() == actual.tag();
        if is_same_kind && wanted_bits == given_bits {
            return true;
        }
        let literal: Node<'a> = final_expr(value.node);
        let is_literal: bool = match literal.tag() {
            Tag::IntLit => !formal.is(Tag::Char) && actual.same_as(self.checker.int_type()),
            Tag::FloatLit => formal.is(Tag::Float) && actual.same_as(builtin::FLOAT64),
            _ => false,
        };
        if !is_same_kind && !is_literal {
            return false;
        }
        let may_narrow: bool = is_same_kind && formal.is(Tag::Float) && self.checker.has(Features::LENIENT_FLOATS);
        if wanted_bits <= given_bits && !may_narrow && !(is_literal && self.holds_literal(formal, literal)) {
            return self.refuse(if is_literal { Reason::LiteralOutOfRange } else { Reason::Type });
        }
        if matches!(self.passing, Some(Tag::Mut | Tag::Out)) {
            return self.refuse(Reason::ConvertedForMutation);
        }
        let usual_bits: u32 = if formal.is(Tag::Float) { 64 } else { self.checker.target.bits };
        if is_literal {
            self.fit.costs.literals += 1;
        } else if wanted_bits == i64::from(usual_bits) && !formal.is(Tag::Char) {
            self.fit.costs.widenings += 1;
        } else {
            self.fit.costs.conversions += 1;
        }
        self.step(Step::Convert(formal));
        true
    }

    fn holds_literal(&mut self, ty: Node<'a>, literal: Node<'a>) -> bool {
        if let Some(value) = literal.as_float() {
            return ty.kid(0).as_int() != Some(32) || f64::from(value as f32) == value;
        }
        let bounded: Option<((i128, i128), i128)> = self.checker.bounds(ty).zip(literal.as_integer());
        ty.is(Tag::Float) || bounded.is_some_and(|((first, last), value)| (first..=last).contains(&value))
    }
}
