//! `low` and `high` of a type.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Pos, Tag};

use crate::checker::{Checker, TypePlace, Typed};

impl<'a> Checker<'a> {
    pub(super) fn bound(&mut self, node: Node<'a>) -> Typed<'a> {
        let written: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let values: Node<'a> = if written.ty.is(Tag::Array) { written.ty.kid(1) } else { written.ty };
        let ty: Node<'a> = values.peel(Tag::RangeType);
        if self.mentions_typevar(written.ty) {
            return Typed::new(self.arena.like(node, &[written.node]), ty);
        }
        let value: Node<'a> = self.extreme_value(values, node.is(Tag::High), node.pos()).unwrap_or_else(|| {
            self.unfit_operand(self.arena.like(node, &[written.node]), written.ty, "an ordinal, float or array type")
        });
        Typed::new(value, ty)
    }

    fn extreme_value(&mut self, ty: Node<'a>, is_last: bool, pos: Pos) -> Option<Node<'a>> {
        let ordinal: Option<i128> = self.bounds(ty).map(|(first, last)| if is_last { last } else { first });
        Some(match ty.tag() {
            Tag::Int => self.with_suffix_of(Node::int(ordinal? as i64, pos), ty),
            Tag::UInt => self.with_suffix_of(Node::uint(ordinal? as u64, pos), ty),
            Tag::Char => Node::char(ordinal? as u8, pos),
            Tag::Bool => Node::bool(is_last, pos),
            Tag::Float => Node::leaf(if is_last { Tag::Inf } else { Tag::NegInf }, pos),
            Tag::RangeType => self.arena.tree(Tag::Conv, pos, &[ty.kid(0), ty.kid(1 + usize::from(is_last))]),
            _ => {
                let body: Node<'a> = self.type_decl(ty).map(|decl| decl.body).filter(|body| body.is_enum())?;
                let mut members = body.enum_members().iter().filter_map(|member| member.declared_sym());
                Node::sym(if is_last { members.next_back()? } else { members.next()? }, pos)
            }
        })
    }
}
