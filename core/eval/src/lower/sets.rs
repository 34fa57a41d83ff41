//! Sets: a word of bits if they fit one, and otherwise an array of bytes.

use aowlsem_nif::{Node, Tag};

use super::{Lowerer, Owner, Value};
use crate::failure::Outcome;
use crate::ir::{Action, Binary, ExprId, Test, Unary, Width};
use crate::natives::{Native, SetOp};
use crate::types::Ty;

impl<'a> Lowerer<'_, 'a> {
    /// The number of a member's bit.
    fn bit_number(&mut self, member: Value) -> Outcome<ExprId> {
        let member: Value = self.through_borrow(member)?;
        let expr: ExprId = self.scalar_of(member)?;
        Ok(self.body.unary(Unary::Narrow(Width::of(self.info(member.ty).size, false)), expr))
    }

    pub fn set_constructor(&mut self, node: Node<'a>) -> Outcome<Value> {
        let ty: Ty = self.machine.resolve(node.kid(0))?;
        let size: u32 = self.info(ty).size;
        let mut known: Vec<u8> = vec![0; size as usize];
        let mut computed: Vec<(ExprId, Option<ExprId>)> = Vec::new();
        for &member in node.kids_from(1) {
            let mut bit = |node: Node<'a>| self.borrowed(node).and_then(|value| self.bit_number(value));
            let (first, last) = if member.is(Tag::Range) {
                (bit(member.kid(0))?, Some(bit(member.kid(1))?))
            } else {
                (bit(member)?, None)
            };
            match self.body.as_constant(first).zip(self.body.as_constant(last.unwrap_or(first))) {
                Some((first, last)) => SetOp::include(&mut known, first, last),
                None => computed.push((first, last)),
            }
        }
        let constant: Value = self.constant_from_bytes(ty, &known)?;
        if computed.is_empty() {
            return Ok(constant);
        }
        self.defer(|this| {
            let (set, size) = (this.temporary(ty), this.constant(size.into()));
            this.store(set.expr, constant)?;
            for (first, last) in computed {
                match last {
                    Some(last) => this.native_effect(Native::Set(SetOp::IncludeRange), &[size, set.expr, first, last]),
                    None => this.change_bit(set, first, true),
                }
            }
            Ok(set)
        })
    }

    /// The scalar of a set that holds a bit, how it is loaded, and the bit's number within it.
    fn locate_bit(&mut self, set: Value, bit: ExprId) -> (ExprId, Width, ExprId) {
        if let Some(width) = self.info(set.ty).width() {
            return (set.expr, width, bit);
        }
        let byte: ExprId = self.body.with_constant(Binary::UnsignedShr, bit, 3);
        (self.body.binary(Binary::Add, set.expr, byte), Width::U8, self.body.with_constant(Binary::And, bit, 7))
    }

    fn change_bit(&mut self, set: Value, bit: ExprId, is_included: bool) {
        let set = Value { expr: self.settle(set.expr), ..set };
        let bit: ExprId = self.snapshot(bit);
        let (to, width, shift) = self.locate_bit(set, bit);
        let (one, old) = (self.constant(1), self.body.load(width, to));
        let mask: ExprId = self.body.binary(Binary::Shl, one, shift);
        let value: ExprId = if is_included {
            self.body.binary(Binary::Or, old, mask)
        } else {
            let others: ExprId = self.body.with_constant(Binary::Xor, mask, u64::MAX);
            self.body.binary(Binary::And, old, others)
        };
        self.emit(Action::Store { width, to, value });
    }

    /// `incl` and `excl`.
    pub fn change_member(&mut self, node: Node<'a>) -> Outcome<()> {
        let (set, member) = (self.plain_value(node.kid(1))?, self.borrowed(node.kid(2))?);
        let bit: ExprId = self.bit_number(member)?;
        self.change_bit(set, bit, node.is(Tag::Incl));
        Ok(())
    }

    pub fn contains(&mut self, set: Value, member: Value) -> Outcome<ExprId> {
        let bit: ExprId = self.bit_number(member)?;
        let result: Value = self.defer(|this| {
            let set = Value { expr: this.settle(set.expr), ..set };
            let bit: ExprId = this.snapshot(bit);
            let (address, width, shift) = this.locate_bit(set, bit);
            let bits: ExprId = if set.is_place { this.body.load(width, address) } else { set.expr };
            let shifted: ExprId = this.body.binary(Binary::UnsignedShr, bits, shift);
            Ok(Value::scalar(Ty::BOOL, this.body.with_constant(Binary::And, shifted, 1)))
        })?;
        Ok(result.expr)
    }

    fn set_operand(&mut self, node: Node<'a>, ty: Ty) -> Outcome<Value> {
        let value: Value = self.plain_value(node)?;
        self.coerce(value, ty)
    }

    pub fn set_operation(&mut self, node: Node<'a>) -> Outcome<Value> {
        let ty: Ty = self.operand_type(node)?;
        let a: Value = self.set_operand(node.kid(1), ty)?;
        if node.is(Tag::InSet) {
            let member: Value = self.borrowed(node.kid(2))?;
            return Ok(Value::scalar(Ty::BOOL, self.contains(a, member)?));
        }
        let b: Value = if node.is(Tag::Card) { a } else { self.set_operand(node.kid(2), ty)? };
        let (op, result) = match node.tag() {
            Tag::PlusSet => (SetOp::Union, ty),
            Tag::MinusSet => (SetOp::Difference, ty),
            Tag::MulSet => (SetOp::Intersection, ty),
            Tag::XorSet => (SetOp::SymmetricDifference, ty),
            Tag::EqSet => (SetOp::Equal, Ty::BOOL),
            Tag::LeSet => (SetOp::Subset, Ty::BOOL),
            Tag::LtSet => (SetOp::ProperSubset, Ty::BOOL),
            _ => (SetOp::Count, self.machine.state.types.int()),
        };
        if self.info(ty).width().is_some() {
            let (a, b) = (self.scalar_of(a)?, self.scalar_of(b)?);
            return Ok(Value::scalar(result, self.word_set_operation(op, a, b)));
        }
        if let Some(folded) = self.fold_set_operation(op, a, b)? {
            return Ok(folded);
        }
        self.defer(|this| {
            let size: ExprId = this.constant(this.info(ty).size.into());
            if result != ty {
                return Ok(Value::scalar(result, this.native(Native::Set(op), &[size, a.expr, b.expr])));
            }
            let set: Value = this.temporary(ty);
            this.native_effect(Native::Set(op), &[size, a.expr, b.expr, set.expr]);
            Ok(set)
        })
    }

    fn fold_set_operation(&mut self, op: SetOp, a: Value, b: Value) -> Outcome<Option<Value>> {
        let address = |set: Value| self.body.as_constant(set.expr).filter(|_| set.owner == Owner::Literal);
        let Some((first, second)) = address(a).zip(address(b)) else { return Ok(None) };
        let (memory, size) = (&self.machine.state.memory, self.info(a.ty).size as usize);
        let combined: Option<Vec<u8>> = op.combine(&memory.bytes(first, size)?, &memory.bytes(second, size)?);
        combined.map(|bytes| self.constant_from_bytes(a.ty, &bytes)).transpose()
    }

    fn word_set_operation(&mut self, op: SetOp, a: ExprId, b: ExprId) -> ExprId {
        let (common, is_equal) = (self.body.binary(Binary::And, a, b), self.compare(Test::Eq, a, b));
        match op {
            SetOp::Union => self.body.binary(Binary::Or, a, b),
            SetOp::Difference => self.body.binary(Binary::Xor, a, common),
            SetOp::Intersection => common,
            SetOp::SymmetricDifference => self.body.binary(Binary::Xor, a, b),
            SetOp::Equal => is_equal,
            SetOp::Subset => self.compare(Test::Eq, common, a),
            SetOp::ProperSubset => {
                let is_subset: ExprId = self.compare(Test::Eq, common, a);
                self.compare(Test::UnsignedLt, is_equal, is_subset)
            }
            SetOp::Count | SetOp::IncludeRange => self.body.unary(Unary::CountOnes, a),
        }
    }
}
