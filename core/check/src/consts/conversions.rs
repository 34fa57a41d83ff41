//! Folding conversions and casts.

use aowlsem_ir::Classify;
use aowlsem_nif::{Node, Pos, Tag};

use super::arithmetic::{Integers, float_of};
use super::folder::{Folded, Folder, Reason, not_constant};

impl<'a> Folder<'_, 'a> {
    pub fn conversion(&mut self, node: Node<'a>) -> Folded<'a> {
        let value: Node<'a> = self.value(node.kid(1))?;
        let (target, is_distinct) = self.checker.distinct_base(node.kid(0));
        match (target.tag(), self.ordinal_of(value)) {
            _ if is_distinct => Ok(value),
            (Tag::CString, _) if value.is(Tag::StrLit) => Ok(value),
            (Tag::Float, None) if float_of(value).is_some() => Ok(value),
            (Tag::Float, Some(ordinal)) => Ok(Node::float(ordinal as f64, node.pos())),
            (Tag::Int, Some(ordinal)) if self.loses_value(node, value, target, ordinal) => {
                Err((Reason::Overflow, node))
            }
            (Tag::Int | Tag::UInt | Tag::Char, Some(ordinal)) => scalar(node, target, ordinal),
            (Tag::RangeType, Some(ordinal)) => match self.checker.bounds(target) {
                Some((first, last)) if (first..=last).contains(&ordinal) => Ok(value),
                Some(_) => Err((Reason::Overflow, node)),
                None => not_constant(node),
            },
            (_, Some(_)) if target.is_enum() => Ok(value),
            _ => not_constant(node),
        }
    }

    /// Whether a written conversion to a signed type overflows. One to an unsigned type wraps instead, and an unsigned
    /// value may be wider than the `int` of a small target.
    fn loses_value(&self, conversion: Node<'a>, value: Node<'a>, target: Node<'a>, ordinal: i128) -> bool {
        let is_excused: bool = value.is(Tag::UIntLit) && target.same_as(self.checker.int_type());
        conversion.is(Tag::Conv) && !is_excused && !Integers::of(target).range().contains(&ordinal)
    }

    pub fn cast(&mut self, node: Node<'a>) -> Folded<'a> {
        let value: Node<'a> = self.value(node.kid(1))?;
        let target: Node<'a> = self.checker.structure(node.kid(0));
        let is_single: bool = target.kid(0).as_int() == Some(32);
        match (target.tag(), self.ordinal_of(value)) {
            (Tag::Float, None) if value.is(Tag::FloatLit) => Ok(value),
            (Tag::Float, Some(bits)) if is_single => Ok(Node::float(f32::from_bits(bits as u32).into(), node.pos())),
            (Tag::Float, Some(bits)) => Ok(Node::float(f64::from_bits(bits as u64), node.pos())),
            (Tag::Int | Tag::UInt, None) => {
                let float: f64 = value.as_float().ok_or((Reason::NotConstant, node))?;
                let bits: u64 = if is_single { (float as f32).to_bits().into() } else { float.to_bits() };
                scalar(node, target, Integers::of(target).wrapped(bits.into()))
            }
            (Tag::Int | Tag::UInt, Some(ordinal)) => {
                scalar(node, target, ordinal).or_else(|_| scalar(node, target, Integers::of(target).wrapped(ordinal)))
            }
            (Tag::Char, Some(ordinal)) => scalar(node, target, ordinal),
            (Tag::Bool, Some(ordinal)) => Ok(Node::bool(ordinal != 0, Pos::NONE)),
            (_, Some(_)) if target.is_enum() => Ok(value),
            (Tag::Pointer | Tag::Ptr | Tag::Ref | Tag::CString, _) => match value.tag() {
                Tag::Nil => Ok(value),
                // The back end needs the new type of the address.
                Tag::Addr => Ok(node),
                _ => not_constant(node),
            },
            _ => not_constant(node),
        }
    }
}

/// The literal that `conversion` makes of `ordinal`, for an integer or a character type.
fn scalar<'a>(conversion: Node<'a>, target: Node<'a>, ordinal: i128) -> Folded<'a> {
    let literal: Option<Node<'a>> = match target.tag() {
        Tag::Char => u8::try_from(ordinal).ok().map(|byte| Node::char(byte, conversion.pos())),
        _ => Integers::of(target).literal(ordinal, conversion.pos()),
    };
    literal.ok_or((Reason::Overflow, conversion))
}
