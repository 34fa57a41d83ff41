//! Generic parameters that stand for values. They are bound where they stand alone, and never solved for.

use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Sym, Tag};

use super::unify::Infer;
use super::{Matcher, Reason};
use crate::checker::Checker;

/// How deeply the arithmetic in a type is folded. It also ends the walk on a parameter that is bound to itself.
const MAX_FOLD_DEPTH: u32 = 10;

fn is_aggregate(node: Node<'_>) -> bool {
    matches!(node.tag(), Tag::ArrayConstr | Tag::SetConstr | Tag::TupleConstr | Tag::ObjectConstr)
}

impl<'a> Checker<'a> {
    /// Whether `node` is spelled as constants are. Keyed members come from folding, and are taken on trust.
    fn is_spelled_constant(&mut self, node: Node<'a>) -> bool {
        match node.tag() {
            Tag::IntLit | Tag::UIntLit | Tag::FloatLit | Tag::CharLit | Tag::StrLit | Tag::True | Tag::False => true,
            Tag::Sym => matches!(self.decl_of(node).tag(), Tag::Const | Tag::EnumField | Tag::StaticTypeVar),
            Tag::Suffixed => self.is_spelled_constant(node.kid(0)),
            _ if is_aggregate(node) && matches!(node.kid(1).tag(), Tag::Kv | Tag::Range) => {
                self.is_spelled_constant(node.kid(1).kid(1))
            }
            _ if is_aggregate(node) => {
                node.kids_from(1).iter().all(|&member| member.is(Tag::Range) || self.is_spelled_constant(member))
            }
            _ => false,
        }
    }

    /// Whether a constant of type `actual` may be the value of a parameter of type `wanted`.
    fn is_static_type(&mut self, wanted: Node<'a>, actual: Node<'a>) -> bool {
        if let Some((wanted, actual)) = wanted.as_sym().zip(actual.as_sym()) {
            return self.is_same_sym(wanted, actual);
        }
        let element: Option<Node<'a>> = match wanted.tag() {
            Tag::Varargs => Some(wanted.kids().first().copied().unwrap_or(actual.kid(0))),
            _ => self.element_behind_aliases(wanted, Sym::OPEN_ARRAY),
        };
        wanted.same_as(actual)
            || (actual.is(Tag::Array) && element.is_some_and(|element| element.same_as(actual.kid(0))))
    }
}

impl<'a> Matcher<'_, 'a> {
    /// The value of integer arithmetic in a type, or the length of a range.
    #[inline]
    pub(super) fn integer(&mut self, node: Node<'a>) -> Option<i128> {
        self.integer_within(node, MAX_FOLD_DEPTH)
    }

    fn integer_within(&mut self, node: Node<'a>, depth: u32) -> Option<i128> {
        let inner = |matcher: &mut Self, node: Node<'a>| matcher.integer_within(node, depth.checked_sub(1)?);
        match node.tag() {
            Tag::Sym => {
                let value: Node<'a> = self.fit.bindings.get(node.as_sym()?)?;
                self.checker.decl_of(node).is(Tag::StaticTypeVar).then(|| inner(self, value))?
            }
            Tag::Add | Tag::Sub | Tag::Mul if matches!(node.kid(0).tag(), Tag::Int | Tag::UInt) => {
                let (left, right): (i128, i128) = (inner(self, node.kid(1))?, inner(self, node.kid(2))?);
                match node.tag() {
                    Tag::Add => left.checked_add(right),
                    Tag::Sub => left.checked_sub(right),
                    _ => left.checked_mul(right),
                }
            }
            Tag::Suffixed => inner(self, node.kid(0)),
            Tag::RangeType => self.checker.value_count(node),
            _ => node.as_integer(),
        }
    }

    /// Makes `param`, whose values have the type `ty`, stand for `arg`; or checks that it already does.
    pub(super) fn bind_static(&mut self, param: Sym, ty: Node<'a>, arg: Node<'a>) -> bool {
        let Some(value) = self.static_value(ty, arg) else {
            return self.refuse(Reason::Constraint { param, actual: arg });
        };
        match self.fit.bindings.get(param) {
            _ if self.is_rigid => true,
            Some(earlier) => {
                earlier.same_as(value)
                    || self.integer(earlier).is_some_and(|earlier| self.integer(value) == Some(earlier))
                    || self.refuse(Reason::Rebound { param, earlier })
            }
            None => {
                self.fit.bindings.set(param, value);
                true
            }
        }
    }

    /// What a parameter whose values have the type `ty` is bound to for `arg`.
    pub(super) fn static_value(&mut self, ty: Node<'a>, arg: Node<'a>) -> Option<Node<'a>> {
        let is_integer: bool = matches!(ty.tag(), Tag::Int | Tag::UInt);
        let is_admitted: bool = match if arg.is(Tag::Suffixed) { arg.kid(0).tag() } else { arg.tag() } {
            Tag::IntLit | Tag::UIntLit => is_integer,
            Tag::FloatLit => ty.is(Tag::Float),
            _ if arg.is(Tag::Suffixed) => false,
            Tag::CharLit => ty.is(Tag::Char),
            Tag::StrLit => ty.is_string(),
            Tag::True | Tag::False => ty.is(Tag::Bool),
            Tag::Sym => return self.named_static_value(ty, arg),
            _ if self.checker.is_spelled_constant(arg) && self.checker.is_static_type(ty, arg.kid(0)) => true,
            // The type depends on other parameters, as `Shape[N]` does.
            _ if self.checker.is_spelled_constant(arg) && ty.is(Tag::At) => self.unify(ty, arg.kid(0), Infer::Formal),
            _ if self.checker.mentions_typevar(arg) => true,
            _ if is_integer => {
                let value = i64::try_from(self.integer(arg)?).ok()?;
                return Some(self.checker.settled(Node::int(value, arg.pos())));
            }
            _ => false,
        };
        is_admitted.then_some(arg)
    }

    fn named_static_value(&mut self, ty: Node<'a>, name: Node<'a>) -> Option<Node<'a>> {
        match self.checker.decl_of(name).tag() {
            Tag::StaticTypeVar => Some(name),
            Tag::EnumField if self.checker.is_discrete(ty) => Some(name),
            Tag::Const | Tag::EnumField => {
                let folded: Node<'a> = self.checker.fold_quietly(name)?;
                let value: Node<'a> = self.checker.spelled_as(folded, ty).ok()?;
                Some(self.checker.settled(value))
            }
            _ => None,
        }
    }
}
