//! Array and range types.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Pos, Tag};

use crate::checker::{Checker, Phase, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::exprs::range_operands;

impl<'a> Checker<'a> {
    /// `(array ELEMENT INDEX)`, whose index becomes a range unless it depends on a generic parameter.
    pub(super) fn array_type(&mut self, node: Node<'a>) -> Node<'a> {
        let element: Node<'a> = self.operand(node, 0);
        let element: Node<'a> = self.type_expr(element, TypePlace::Annotation);
        let indices: Node<'a> = self.range_from_operator(node.kid(1), node.pos()).unwrap_or_else(|| {
            let index: Node<'a> = self.type_expr(node.kid(1), TypePlace::Argument);
            self.index_range(index, node.pos())
        });
        self.arena.rebuilt(node, &[element, indices])
    }

    /// Whether `index` is an array's length that waits for a static parameter.
    pub fn is_open_length(&mut self, index: Node<'a>) -> bool {
        self.decl_of(index).is(Tag::StaticTypeVar)
            || (index.is_expr() && !index.is_type() && self.mentions_typevar(index))
    }

    fn index_range(&mut self, index: Node<'a>, array_pos: Pos) -> Node<'a> {
        if index.is(Tag::RangeType) || index.is(Tag::Err) {
            return index;
        }
        let range: Option<(Node<'a>, (i128, i128), Pos)> = if self.is_ordinal(index) {
            self.bounds(index).map(|bounds| (index, bounds, index.pos()))
        } else if self.mentions_typevar(index) {
            return index;
        } else if index.is_type() {
            None
        } else {
            let length: Node<'a> = self.fold(index);
            if length.is(Tag::Err) && self.type_decl(index).is_none() {
                return length;
            }
            let base: Node<'a> = if length.is(Tag::UIntLit) { self.uint_type() } else { self.int_type() };
            length.ordinal().filter(|&length| length >= 0).map(|length| (base, (0, length - 1), array_pos))
        };
        match range.and_then(|(base, (first, last), pos)| {
            Some((base, i64::try_from(first).ok()?, i64::try_from(last).ok()?, pos))
        }) {
            Some((base, first, last, pos)) => {
                self.arena.tree(Tag::RangeType, pos, &[base, Node::int(first, pos), Node::int(last, pos)])
            }
            None => {
                let problem = Problem::error(
                    Code::BadType,
                    index.pos().or(array_pos),
                    "an array's size must be a constant length, a range or an ordinal type",
                );
                self.fail(problem.consequence_if(is_poisoned(index)), index)
            }
        }
    }

    /// The range type that `a .. b` spells; none for any other node.
    pub fn range_from_operator(&mut self, node: Node<'a>, pos: Pos) -> Option<Node<'a>> {
        let (_, [first, last]) = range_operands(self.pools, node)?;
        let (first, last): (Typed<'a>, Typed<'a>) = self.in_phase(Phase::Bodies, |checker| {
            let first: Typed<'a> = checker.infer(first);
            (first, checker.expect(last, first.ty.unmodified()))
        });
        Some(self.arena.tree(
            Tag::RangeType,
            pos,
            &[last.ty, self.range_bound(first.node), self.range_bound(last.node)],
        ))
    }

    pub(super) fn range_type(&mut self, node: Node<'a>) -> Node<'a> {
        let base: Node<'a> = self.type_expr(node.kid(0), TypePlace::Annotation);
        let [first, last] = [1, 2].map(|index| match node.kid(index) {
            bound if bound.is(Tag::IntLit) => bound,
            bound => self.type_expr(bound, TypePlace::Argument),
        });
        self.arena.rebuilt(node, &[base, self.range_bound(first), self.range_bound(last)])
    }

    fn range_bound(&mut self, bound: Node<'a>) -> Node<'a> {
        if bound.is(Tag::IntLit) || bound.has_error() || self.mentions_typevar(bound) {
            return bound;
        }
        match self.fold(bound).ordinal().and_then(|value| i64::try_from(value).ok()) {
            Some(value) => Node::int(value, bound.pos()),
            None => self.error(Code::NotConstant, bound, "the bound of a range must be a constant ordinal value"),
        }
    }
}
