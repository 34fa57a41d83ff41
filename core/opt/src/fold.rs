//! Computing operations on constants. One that would overflow or trap is left for run time.

use aowlsem_ir::{Syntax, builtin};
use aowlsem_nif::{Node, Pos, Tag};

use crate::simplify::{Simplifier, is_foreign};

/// A built-in integer type.
#[derive(Clone, Copy)]
struct Integer {
    is_signed: bool,
    bits: u32,
}

impl Integer {
    /// None for a type imported from C, whose width is C's to say.
    fn of(ty: Node<'_>) -> Option<Self> {
        let [width] = ty.kids() else { return None };
        let bits: i64 = width.as_int().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
        matches!(ty.tag(), Tag::Int | Tag::UInt).then_some(Integer { is_signed: ty.is(Tag::Int), bits: bits as u32 })
    }

    fn holds(self, value: i128) -> bool {
        // C has no literal for the least value of a signed type.
        if self.is_signed { value.unsigned_abs() < 1 << (self.bits - 1) } else { (0..1 << self.bits).contains(&value) }
    }

    fn compute(self, operation: Tag, left: i128, right: i128) -> Option<i128> {
        let shift: Option<u32> = u32::try_from(right).ok().filter(|&shift| shift < self.bits && left >= 0);
        match operation {
            Tag::Add => left.checked_add(right),
            Tag::Sub => left.checked_sub(right),
            Tag::Mul => left.checked_mul(right),
            Tag::Div => left.checked_div(right),
            Tag::Mod => left.checked_rem(right),
            Tag::BitAnd => Some(left & right),
            Tag::BitOr => Some(left | right),
            Tag::BitXor => Some(left ^ right),
            Tag::Shl => left.checked_mul(1 << shift?),
            Tag::Shr => Some(left >> shift?),
            Tag::Ashr if self.is_signed => Some(left >> shift?),
            _ => None,
        }
    }
}

fn compare<T: PartialOrd>(operation: Tag, left: T, right: T) -> Option<bool> {
    match operation {
        Tag::Eq => Some(left == right),
        Tag::Neq => Some(left != right),
        Tag::Le => Some(left <= right),
        Tag::Lt => Some(left < right),
        _ => None,
    }
}

/// How many constants that name each other are followed.
const MAX_ALIASES: usize = 32;

impl<'a> Simplifier<'_, 'a> {
    /// The literal that `node` is or names, if it is constant.
    fn literal(&mut self, mut node: Node<'a>) -> Node<'a> {
        for _ in 0..MAX_ALIASES {
            node = match self.local(node).filter(|local| !is_foreign(local.pragmas)) {
                Some(constant) if constant.kind == Tag::Const => {
                    // A value that its own type cannot hold is cut down by the back end.
                    let value: Option<i128> = constant.value.peel(Tag::Suffixed).as_integer();
                    let bounds: Option<(i128, i128)> = self.program.bounds(constant.ty);
                    let is_exact: bool = match value {
                        Some(value) => bounds.is_some_and(|(first, last)| (first..=last).contains(&value)),
                        None => !constant.ty.is(Tag::Float) || constant.ty.same_as(builtin::FLOAT64),
                    };
                    if is_exact { constant.value } else { Node::EMPTY }
                }
                Some(member)
                    if member.kind == Tag::EnumField && !self.program.type_has_pragma(member.ty, Tag::ImportC) =>
                {
                    member.value.kid(0)
                }
                _ => break,
            };
        }
        node
    }

    /// The value of a constant integer, character, boolean or enum member.
    pub fn ordinal(&mut self, node: Node<'a>) -> Option<i128> {
        self.literal(node).peel(Tag::Suffixed).ordinal()
    }

    pub fn truth(&mut self, node: Node<'a>) -> Option<bool> {
        let literal: Node<'a> = self.literal(node);
        matches!(literal.tag(), Tag::True | Tag::False).then_some(literal.is(Tag::True))
    }

    /// The value of `(OPERATION TYPE OPERAND...)`.
    pub fn fold(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        let [ty, left, right] = node.parts();
        if ty.same_as(builtin::FLOAT64) {
            return self.fold_float(node);
        }
        let Some(integer) = Integer::of(ty) else {
            let shape: Node<'a> = self.program.structure(ty);
            let is_plain: bool = matches!(shape.tag(), Tag::Bool | Tag::Char | Tag::Enum | Tag::HoleyEnum);
            let answer: bool = compare(node.tag(), self.ordinal(left)?, self.ordinal(right)?).filter(|_| is_plain)?;
            return Some(Node::bool(answer, node.pos()));
        };
        let left: i128 = self.ordinal(left).filter(|&value| integer.holds(value))?;
        let value: i128 = match node.tag() {
            Tag::Conv | Tag::HiddenConv => left,
            Tag::Neg => -left,
            Tag::BitNot if integer.is_signed => !left,
            operation => {
                let right: i128 = self.ordinal(right).filter(|&value| integer.holds(value))?;
                if let Some(answer) = compare(operation, left, right) {
                    return Some(Node::bool(answer, node.pos()));
                }
                integer.compute(operation, left, right)?
            }
        };
        integer.holds(value).then(|| self.integer_literal(integer, value, node.pos()))
    }

    fn integer_literal(&mut self, ty: Integer, value: i128, pos: Pos) -> Node<'a> {
        let digits: Node<'a> = if ty.is_signed { Node::int(value as i64, pos) } else { Node::uint(value as u64, pos) };
        if ty.is_signed && ty.bits == self.program.target.bits && i32::try_from(value).is_ok() {
            return digits;
        }
        let suffix = self.program.intern(format!("{}{}", if ty.is_signed { 'i' } else { 'u' }, ty.bits));
        self.arena.tree(Tag::Suffixed, pos, &[digits, Node::string(suffix, pos)])
    }

    fn fold_float(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        let (left, right): (f64, Option<f64>) =
            (self.literal(node.kid(1)).as_float()?, self.literal(node.kid(2)).as_float());
        let value: f64 = match node.tag() {
            Tag::Conv | Tag::HiddenConv => left,
            Tag::Neg => -left,
            Tag::Add => left + right?,
            Tag::Sub => left - right?,
            Tag::Mul => left * right?,
            Tag::Div => left / right?,
            operation => return compare(operation, left, right?).map(|answer| Node::bool(answer, node.pos())),
        };
        (value.is_normal() || value.to_bits() == 0).then(|| Node::float(value, node.pos()))
    }

    /// The simpler form of `not`, `and`, `or` or `xor` with a constant operand.
    pub fn fold_logic(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        let [left, right] = node.parts();
        let answer = |value: bool| Some(Node::bool(value, node.pos()));
        // The value that settles an `and` or an `or` by itself.
        let decisive: bool = node.is(Tag::Or);
        match (node.tag(), self.truth(left), self.truth(right)) {
            (Tag::Not, Some(value), _) => answer(!value),
            (Tag::Not, None, _) => left.is(Tag::Not).then(|| left.kid(0)),
            (Tag::Xor, first, second) => answer(first? != second?),
            (_, Some(value), _) if value == decisive => answer(decisive).filter(|_| self.can_drop(right)),
            // A right operand has a scope of its own, in which its temporaries end.
            (_, Some(_), _) => self.leaves_nothing_to_destroy(right).then_some(right),
            (_, None, Some(value)) if value != decisive => Some(left),
            _ => None,
        }
    }
}
