//! Constructors of objects, refs, tuples and arrays.

use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Tag};

use super::{Lowerer, Owner, Value, Want};
use crate::failure::{Outcome, invalid};
use crate::ir::ExprId;
use crate::natives::Native;
use crate::types::{Shape, Ty};

/// From this many members on, a constructor of literals is kept as static data.
const MIN_STATIC_MEMBERS: usize = 5;

/// A member that a constructor gives a value.
pub struct Member<'a> {
    pub offset: u32,
    pub ty: Ty,
    pub value: Node<'a>,
    is_cursor: bool,
}

fn is_literal(node: Node<'_>) -> bool {
    use Tag::*;
    match node.tag() {
        IntLit | UIntLit | FloatLit | CharLit | StrLit | True | False | Suffixed => true,
        ArrayConstr | TupleConstr => node.kids_from(1).iter().all(|member| is_literal(member.unnamed())),
        Conv | HiddenConv => is_literal(node.kid(1)) && !node.kid(0).is(Sym),
        _ => false,
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// What the children of a constructor, after its type, say about a value of `ty`.
    pub fn members(&mut self, ty: Ty, nodes: &[Node<'a>]) -> Outcome<Vec<Member<'a>>> {
        let shape: Shape<'a> = self.info(ty).shape;
        let member = |(index, &node): (usize, &Node<'a>)| match shape {
            Shape::Array { element, count, .. } if index < count as usize => Ok(Member {
                offset: index as u32 * self.info(element).size,
                ty: element,
                value: node,
                is_cursor: false,
            }),
            Shape::Record(record) if record.name.is_none() && index < record.fields.len() => {
                let field = &record.fields[index];
                Ok(Member { offset: field.offset, ty: field.ty, value: node.unnamed(), is_cursor: false })
            }
            Shape::Record(record) if record.name.is_some() => match record.parent {
                Some(parent) if !node.is(Tag::Kv) => {
                    Ok(Member { offset: 0, ty: parent, value: node, is_cursor: false })
                }
                _ => self.field(ty, node.kid(0)).map(|field| Member {
                    offset: field.offset,
                    ty: field.ty,
                    value: node.kid(1),
                    is_cursor: field.is_cursor,
                }),
            },
            _ => invalid(format!("a constructor does not fit its type `{}`", self.machine.show_type(ty))),
        };
        nodes.iter().enumerate().map(member).collect()
    }

    pub fn constructor(&mut self, node: Node<'a>, want: Want) -> Outcome<Value> {
        let outer: Ty = self.machine.resolve(node.kid(0))?;
        if node.kids().len() > MIN_STATIC_MEMBERS && is_literal(node) {
            return Ok(self.static_value(outer, node)?.owned_by(Owner::Literal));
        }
        let is_ref: bool = matches!(node.tag(), Tag::NewObj | Tag::NewRef);
        let ty: Ty = if is_ref { self.machine.pointee(outer)? } else { outer };
        let members: Vec<Member<'a>> = match node.tag() {
            Tag::NewRef => vec![Member { offset: 0, ty, value: node.kid(1), is_cursor: false }],
            _ => self.members(ty, node.kids_from(1))?,
        };
        // A borrowed tuple or array borrows its members too.
        let is_view: bool = want == Want::Borrow && matches!(node.tag(), Tag::ArrayConstr | Tag::TupleConstr);
        let mut values: Vec<(u32, Value)> = Vec::with_capacity(members.len());
        for Member { offset, ty, value, is_cursor } in members {
            let value: Value = if is_view || is_cursor { self.borrowed(value)? } else { self.owned(value, ty)? };
            values.push((offset, self.coerce(value, ty)?));
        }
        if is_ref {
            return self.new_ref(outer, ty, values);
        }
        let value: Value = self.defer(|this| {
            let place: Value = this.temporary(ty);
            this.fill(place, values).map(|()| place)
        })?;
        Ok(if is_view { value.owned_by(Owner::Other) } else { value })
    }

    fn new_ref(&mut self, ref_type: Ty, ty: Ty, mut values: Vec<(u32, Value)>) -> Outcome<Value> {
        values.iter_mut().for_each(|(_, value)| value.expr = self.settle(value.expr));
        let size: ExprId = self.constant((self.machine.state.types.ref_header(ty) + self.info(ty).size).into());
        let cell = Value::scalar(ref_type, self.native(Native::Allocate, &[size]));
        self.store_constant(self.word_width(), cell.expr, 0);
        let place: Value = self.dereference(cell)?;
        self.fill(place, values)?;
        Ok(cell.owned_by(Owner::Nobody))
    }

    fn fill(&mut self, place: Value, mut values: Vec<(u32, Value)>) -> Outcome<()> {
        values.iter_mut().for_each(|(_, value)| value.expr = self.settle(value.expr));
        let covered: u32 = values.iter().map(|(_, value)| self.info(value.ty).size).sum();
        let class: u32 = if self.machine.state.types.has_class(place.ty) { self.word() } else { 0 };
        if covered + class != self.info(place.ty).size {
            self.zero(place.ty, place.expr);
        }
        let is_whole: bool = matches!(values[..], [(_, value)] if value.ty == place.ty);
        for (offset, value) in values {
            let to: ExprId = self.body.offset(place.expr, offset);
            self.store(to, value)?;
        }
        if is_whole { Ok(()) } else { self.set_class(place.ty, place.expr) }
    }
}
