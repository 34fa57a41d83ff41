//! Conversions and casts, and the adjustments that the checked tree leaves implicit.

use aowlsem_nif::{Node, Tag};

use super::{Lowerer, Owner, Value, Want};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, ExprId, Piece, Unary, Width};
use crate::types::{Shape, Ty};

impl<'a> Lowerer<'_, 'a> {
    pub fn conversion(&mut self, node: Node<'a>, want: Want) -> Outcome<Value> {
        if node.is(Tag::ToClosure) {
            return self.value(node.kid(0), want).and_then(|routine| self.as_closure(routine));
        }
        let ty: Ty = self.machine.resolve(node.kid(0))?;
        let operand: Node<'a> = node.last_kid();
        let value: Value = if want == Want::Borrow { self.borrowed(operand)? } else { self.value(operand, want)? };
        match node.tag() {
            Tag::Cast => self.cast(value, ty),
            Tag::BaseObj => self.convert_object(value, ty, node.kid(1).as_int().is_some_and(|depth| depth < 0)),
            _ => self.coerce(value, ty),
        }
    }

    /// `value` as a `ty`. It stays the same place if its bytes stay the same.
    pub fn coerce(&mut self, value: Value, ty: Ty) -> Outcome<Value> {
        if value.ty == ty {
            return Ok(value);
        }
        let (from, to) = (*self.info(value.ty), *self.info(ty));
        match (from.shape, to.shape) {
            (_, Shape::Void) => Ok(Value { ty, ..value }),
            // Only an expression that never ends has no value where one is wanted.
            (Shape::Void, _) => self.defer(|this| {
                this.settle(value.expr);
                let place: Value = this.temporary(ty);
                this.zero(ty, place.expr);
                Ok(place)
            }),
            (Shape::Borrow(_), Shape::Borrow(_)) => Ok(Value { ty, ..value }),
            (Shape::Borrow(_), _) if !to.is_pointer() || self.points_to_pointer(value.ty)? => {
                self.dereference(value).and_then(|value| self.coerce(value, ty))
            }
            (_, Shape::Borrow(_)) if !from.is_pointer() || self.points_to_pointer(ty)? => {
                let pointee: Ty = self.machine.pointee(ty)?;
                let place: Value = self.coerce(value, pointee)?;
                Ok(Value::scalar(ty, self.address_of(place)?))
            }
            (Shape::Record(_), Shape::CString) => self.literal_as_c_string(value),
            (Shape::Closure(_), Shape::Closure(_)) => Ok(Value { ty, ..value }),
            (_, Shape::Closure(_)) => Ok(Value { ty, ..self.as_closure(value)? }),
            (Shape::Closure(_), _) => Ok(Value::place(ty, value.expr)),
            (Shape::Set(_), Shape::Set(_)) => self.cast(value, ty),
            _ if from.width().is_some() && to.width().is_some() => self.convert_scalar(value, ty),
            _ if value.is_place && to.size <= from.size && from.width().is_none() && to.width().is_none() => {
                Ok(Value { ty, ..value })
            }
            _ => {
                let (from, to) = (self.machine.show_type(value.ty), self.machine.show_type(ty));
                invalid(format!("a value of type `{from}` is used as a `{to}`"))
            }
        }
    }

    fn points_to_pointer(&mut self, borrow: Ty) -> Outcome<bool> {
        let pointee: Ty = self.machine.pointee(borrow)?;
        Ok(self.info(pointee).is_pointer())
    }

    fn convert_scalar(&mut self, value: Value, ty: Ty) -> Outcome<Value> {
        let (from, to) = (*self.info(value.ty), *self.info(ty));
        let width: Width = to.width().unwrap_or(Width::W64);
        let expr: ExprId = match (from.shape, to.shape) {
            (Shape::Float, Shape::Float) if from.size == to.size => return Ok(Value { ty, ..value }),
            (Shape::Float, _) | (_, Shape::Float) => return self.convert_float(value, ty),
            (Shape::Bool, Shape::Bool) => return Ok(Value { ty, ..value }),
            (_, Shape::Bool) => {
                let expr: ExprId = self.scalar_of(value)?;
                let is_zero: ExprId = self.negation(expr);
                self.negation(is_zero)
            }
            _ if from.width() == to.width() => return Ok(Value { ty, ..value }),
            _ if from.width().is_some_and(|inner| width.holds(inner)) => self.scalar_of(value)?,
            _ => {
                let expr: ExprId = self.scalar_of(value)?;
                self.body.unary(Unary::Narrow(width), expr)
            }
        };
        Ok(Value::scalar(ty, expr))
    }

    fn convert_float(&mut self, value: Value, ty: Ty) -> Outcome<Value> {
        let (from, to) = (*self.info(value.ty), *self.info(ty));
        let expr: ExprId = self.scalar_of(value)?;
        let wide: ExprId = match from.shape {
            Shape::Float => self.widen_float(value.ty, expr),
            _ if from.is_signed() => self.body.unary(Unary::FloatFromSigned, expr),
            _ => self.body.unary(Unary::FloatFromUnsigned, expr),
        };
        if let Shape::Float = to.shape {
            return Ok(Value::scalar(ty, self.round_float(ty, wide)));
        }
        let op: Unary = if to.is_signed() { Unary::SignedFromFloat } else { Unary::UnsignedFromFloat };
        let integer: ExprId = self.body.unary(op, wide);
        self.convert_scalar(Value::scalar(Ty::INT64, integer), ty)
    }

    pub fn widen_float(&mut self, ty: Ty, expr: ExprId) -> ExprId {
        if self.info(ty).size == 4 { self.body.unary(Unary::FloatFrom32, expr) } else { expr }
    }

    pub fn round_float(&mut self, ty: Ty, expr: ExprId) -> ExprId {
        if self.info(ty).size == 4 { self.body.unary(Unary::FloatTo32, expr) } else { expr }
    }

    /// The same bits under another type. Those that are missing are zero.
    pub fn cast(&mut self, value: Value, ty: Ty) -> Outcome<Value> {
        let (from, to) = (*self.info(value.ty), *self.info(ty));
        match (from.piece(), to.piece()) {
            _ if self.machine.state.types.is_string(value.ty) && matches!(to.shape, Shape::CString) => {
                self.literal_as_c_string(value)
            }
            (same, piece) if same == piece => Ok(Value { ty, ..value }),
            (Piece::Scalar(_), Piece::Scalar(width)) => {
                let expr: ExprId = self.scalar_of(value)?;
                Ok(Value::scalar(ty, self.body.unary(Unary::Narrow(width), expr)))
            }
            _ if to.size <= from.size => Ok(Value::place(ty, self.address_of(value)?)),
            _ => self.defer(|this| {
                let (source, place) = (this.address_of(value)?, this.temporary(ty));
                let source: ExprId = this.settle(source);
                this.zero(ty, place.expr);
                this.emit(Action::Copy { to: place.expr, from: source, size: from.size });
                Ok(place.owned_by(Owner::Other))
            }),
        }
    }
}
