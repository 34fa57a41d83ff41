//! Folding operations on numbers. Each has the type of its operands as its first child.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use aowlsem_nif::{Node, Pos, Tag};

use super::folder::{Folded, Folder, Reason, not_constant};

/// How a type holds integers. Characters and enums count as unsigned and as wide as can be.
#[derive(Clone, Copy)]
pub(super) struct Integers {
    is_signed: bool,
    bits: u32,
}

impl Integers {
    pub fn of(ty: Node<'_>) -> Integers {
        let bits: Option<i64> = ty.kid(0).as_int().filter(|_| matches!(ty.tag(), Tag::Int | Tag::UInt));
        let bits: i64 = bits.filter(|bits| (1..=64).contains(bits)).unwrap_or(64);
        Integers { is_signed: ty.is(Tag::Int), bits: bits as u32 }
    }

    pub fn range(self) -> RangeInclusive<i128> {
        if self.is_signed { -(1 << (self.bits - 1))..=(1 << (self.bits - 1)) - 1 } else { 0..=(1 << self.bits) - 1 }
    }

    /// The value with the same low bits as `value`.
    pub fn wrapped(self, value: i128) -> i128 {
        let spare: u32 = i128::BITS - self.bits;
        if self.is_signed { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
    }

    /// The literal of `value`, if 64 bits of this signedness hold it.
    pub fn literal(self, value: i128, pos: Pos) -> Option<Node<'static>> {
        if self.is_signed {
            i64::try_from(value).ok().map(|value| Node::int(value, pos))
        } else {
            u64::try_from(value).ok().map(|value| Node::uint(value, pos))
        }
    }
}

/// The number that a float literal, an infinity or `NaN` stands for.
pub(super) fn float_of(value: Node<'_>) -> Option<f64> {
    match value.tag() {
        Tag::Inf => Some(f64::INFINITY),
        Tag::NegInf => Some(f64::NEG_INFINITY),
        Tag::Nan => Some(f64::NAN),
        _ => value.as_float(),
    }
}

impl<'a> Folder<'_, 'a> {
    fn float(&mut self, node: Node<'a>) -> Folded<'a, f64> {
        float_of(self.value(node)?).ok_or((Reason::NotConstant, node))
    }

    pub fn comparison(&mut self, node: Node<'a>) -> Folded<'a> {
        let [ty, left, right] = node.parts();
        let order: Option<Ordering> = match ty.tag() {
            Tag::Float => self.float(left)?.partial_cmp(&self.float(right)?),
            _ => Some(self.ordinal(left)?.cmp(&self.ordinal(right)?)),
        };
        let holds: bool = order.is_some_and(|order| match node.tag() {
            Tag::Eq => order.is_eq(),
            Tag::Le => order.is_le(),
            _ => order.is_lt(),
        });
        Ok(Node::bool(holds, Pos::NONE))
    }

    pub fn arithmetic(&mut self, node: Node<'a>) -> Folded<'a> {
        let [ty, left, right] = node.parts();
        if ty.is(Tag::Float) {
            return self.float_arithmetic(node);
        }
        let left: i128 = self.ordinal(left)?;
        let right: i128 = if node.is(Tag::Neg) { 0 } else { self.ordinal(right)? };
        let exact: i128 = match node.tag() {
            Tag::Neg => -left,
            Tag::Add => left + right,
            Tag::Sub => left - right,
            Tag::Mul => left.saturating_mul(right),
            _ if right == 0 => return Err((Reason::DivisionByZero, node)),
            Tag::Div => left / right,
            _ => left % right,
        };
        // A literal may be wider than its type on a small target; what is computed from it is then as lenient.
        let integers = Integers::of(ty);
        let fits = |value: i128| integers.range().contains(&value);
        let overflows: bool = !fits(exact) && fits(left) && fits(right);
        integers.literal(exact, node.pos()).filter(|_| !overflows).ok_or((Reason::Overflow, node))
    }

    fn float_arithmetic(&mut self, node: Node<'a>) -> Folded<'a> {
        let left: f64 = self.float(node.kid(1))?;
        let value: f64 = match node.tag() {
            Tag::Neg => -left,
            Tag::Add => left + self.float(node.kid(2))?,
            Tag::Sub => left - self.float(node.kid(2))?,
            Tag::Mul => left * self.float(node.kid(2))?,
            Tag::Div => left / self.float(node.kid(2))?,
            _ => return not_constant(node),
        };
        Ok(Node::float(value, node.pos()))
    }

    /// Folds a bitwise operation. Bits that are shifted out are lost, as they are at run time.
    pub fn bits(&mut self, node: Node<'a>) -> Folded<'a> {
        let [ty, left, right] = node.parts();
        let integers = Integers::of(ty);
        let left: i128 = self.ordinal(left)?;
        let right: i128 = if node.is(Tag::BitNot) { 0 } else { self.ordinal(right)? };
        let value: i128 = match node.tag() {
            Tag::BitAnd => left & right,
            Tag::BitOr => left | right,
            Tag::BitXor => left ^ right,
            Tag::BitNot => integers.wrapped(!left),
            _ if right < 0 || (right >= 64 && node.is(Tag::Shl)) => return Err((Reason::Overflow, node)),
            Tag::Shl => integers.wrapped(left << right),
            _ => integers.wrapped(left >> right.min(64)),
        };
        integers.literal(value, node.pos()).ok_or((Reason::Overflow, node))
    }
}

#[cfg(test)]
mod tests {
    use aowlsem_ir::builtin;

    use super::Integers;

    #[test]
    fn wrapping_keeps_the_low_bits() {
        assert_eq!([127, 128, -129].map(|value| Integers::of(builtin::INT8).wrapped(value)), [127, -128, 127]);
        assert_eq!(Integers::of(builtin::UINT64).wrapped(-1), u64::MAX.into());
        assert_eq!(Integers::of(builtin::UINT16).range(), 0..=65535);
    }
}
