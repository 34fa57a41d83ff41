//! Arithmetic and comparison. Integers wrap around, and set the overflow flag where that is asked for.

use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Node, Tag};

use super::{Lowerer, Value};
use crate::failure::{Outcome, invalid};
use crate::ir::{Binary, ExprId, LocalId, Piece, Test, Unary, Width};
use crate::types::{Shape, Ty};

const MAX_FOLDED_DEPTH: u32 = 32;

fn float_operator(tag: Tag) -> Option<Binary> {
    match tag {
        Tag::Add => Some(Binary::FloatAdd),
        Tag::Sub => Some(Binary::FloatSub),
        Tag::Mul => Some(Binary::FloatMul),
        Tag::Div => Some(Binary::FloatDiv),
        _ => None,
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// The bits of a float expression over constants, which the language computes in 64 bits whatever its type.
    fn exact_float(&mut self, node: Node<'a>, depth: u32) -> Option<u64> {
        let depth: u32 = depth.checked_sub(1)?;
        match (node.tag(), node.kids()) {
            (Tag::FloatLit, _) => Some(node.bits()),
            (Tag::Suffixed, &[inner, _]) | (Tag::Expr | Tag::Par, &[inner]) => self.exact_float(inner, depth),
            (Tag::Conv | Tag::HiddenConv, &[ty, inner]) if ty.is(Tag::Float) => {
                let integer: Option<i128> = inner.peel(Tag::Suffixed).as_integer();
                integer.map(|integer| (integer as f64).to_bits()).or_else(|| self.exact_float(inner, depth))
            }
            (Tag::Neg, &[_, inner]) => self.exact_float(inner, depth).map(|bits| bits ^ 1 << 63),
            (Tag::Sym, _) => {
                let sym = node.as_sym().filter(|&sym| self.binding(sym).is_none())?;
                let decl: Node<'a> = self.outer_declaration(sym).ok().filter(|decl| decl.is(Tag::Const))?;
                self.exact_float(Local::of(decl).value, depth)
            }
            (tag, _) => {
                float_operator(tag).and_then(|op| self.exact_operands(node, depth).and_then(|[a, b]| op.apply(a, b)))
            }
        }
    }

    fn exact_operands(&mut self, node: Node<'a>, depth: u32) -> Option<[u64; 2]> {
        let [_, a, b] = node.kid(0).is(Tag::Float).then(|| node.parts())?;
        Some([self.exact_float(a, depth)?, self.exact_float(b, depth)?])
    }

    fn operand(&mut self, node: Node<'a>, ty: Ty) -> Outcome<ExprId> {
        let value: Value = self.borrowed(node)?;
        let value: Value = self.coerce(value, ty)?;
        self.scalar_of(value)
    }

    /// The type that an operator's first child spells, which may be that of a `var` parameter.
    pub fn operand_type(&mut self, node: Node<'a>) -> Outcome<Ty> {
        self.machine.resolve(node.kid(0).unmodified())
    }

    pub fn narrow(&mut self, ty: Ty, expr: ExprId) -> ExprId {
        self.body.unary(Unary::Narrow(self.info(ty).width().unwrap_or(Width::W64)), expr)
    }

    pub fn arithmetic(&mut self, node: Node<'a>) -> Outcome<Value> {
        let ty: Ty = self.operand_type(node)?;
        if let Some(exact) = self.exact_float(node, MAX_FOLDED_DEPTH) {
            let exact: Value = self.literal(Ty::FLOAT64, exact);
            return self.coerce(exact, ty);
        }
        let is_shift: bool = matches!(node.tag(), Tag::Shl | Tag::Shr | Tag::Ashr);
        let a: ExprId = self.operand(node.kid(1), ty)?;
        let b: ExprId = if is_shift { self.scalar(node.kid(2))? } else { self.operand(node.kid(2), ty)? };
        if let Shape::Float = self.info(ty).shape {
            return self.float_arithmetic(node.tag(), ty, a, b);
        }
        let is_signed: bool = self.info(ty).is_signed();
        let op: Binary = match node.tag() {
            Tag::Add => Binary::Add,
            Tag::Sub => Binary::Sub,
            Tag::Mul => Binary::Mul,
            Tag::Div if is_signed => Binary::Div,
            Tag::Div => Binary::UnsignedDiv,
            Tag::Mod if is_signed => Binary::Rem,
            Tag::Mod => Binary::UnsignedRem,
            Tag::Shl => Binary::Shl,
            Tag::Shr | Tag::Ashr if is_signed => Binary::Shr,
            Tag::Shr | Tag::Ashr => Binary::UnsignedShr,
            Tag::BitAnd => Binary::And,
            Tag::BitOr => Binary::Or,
            _ => Binary::Xor,
        };
        if self.tracks_overflow && (op.can_fail() || matches!(op, Binary::Add | Binary::Sub | Binary::Mul)) {
            return self.defer(|this| this.flagged_arithmetic(op, ty, a, b));
        }
        // The processor takes a count modulo the width, and C computes in 32 bits at least.
        let b: ExprId =
            if is_shift && self.info(ty).size < 8 { self.body.with_constant(Binary::And, b, 31) } else { b };
        let result: ExprId = self.body.binary(op, a, b);
        let can_grow: bool = matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::Shl);
        Ok(Value::scalar(ty, if can_grow { self.narrow(ty, result) } else { result }))
    }

    fn float_arithmetic(&mut self, tag: Tag, ty: Ty, a: ExprId, b: ExprId) -> Outcome<Value> {
        let Some(op) = float_operator(tag) else { return invalid(format!("`{}` is applied to floats", tag.text())) };
        let (a, b) = (self.widen_float(ty, a), self.widen_float(ty, b));
        let result: ExprId = self.body.binary(op, a, b);
        Ok(Value::scalar(ty, self.round_float(ty, result)))
    }

    pub fn overflow_place(&mut self) -> Value {
        let flag: LocalId = self.overflow_flag.unwrap_or_else(|| self.new_local(Piece::Scalar(Width::U8)).0);
        self.overflow_flag = Some(flag);
        Value::place(Ty::BOOL, self.body.address(flag))
    }

    fn flagged_arithmetic(&mut self, op: Binary, ty: Ty, a: ExprId, b: ExprId) -> Outcome<Value> {
        let (a, b) = (self.settle(a), self.settle(b));
        let (a, mut b) = (self.snapshot(a), self.snapshot(b));
        if op.can_fail() {
            // A division by zero sets the flag, and divides by one instead.
            let is_zero: ExprId = self.negation(b);
            self.set_overflow_if(is_zero)?;
            b = self.body.binary(Binary::Or, b, is_zero);
        }
        let exact: ExprId = self.body.binary(op, a, b);
        let exact: ExprId = self.snapshot(exact);
        let result: ExprId = self.narrow(ty, exact);
        let overflows: ExprId = match self.info(ty).size {
            8 => self.word_overflows(op, self.info(ty).is_signed(), [a, b], result),
            _ => self.compare(Test::Ne, exact, result),
        };
        self.set_overflow_if(overflows)?;
        Ok(Value::scalar(ty, result))
    }

    fn set_overflow_if(&mut self, condition: ExprId) -> Outcome<()> {
        let flag: Value = self.overflow_place();
        let old: ExprId = self.scalar_of(flag)?;
        let new: ExprId = self.body.binary(Binary::Or, old, condition);
        self.store(flag.expr, Value::scalar(Ty::BOOL, new))
    }

    fn word_overflows(&mut self, op: Binary, is_signed: bool, [a, b]: [ExprId; 2], result: ExprId) -> ExprId {
        let zero: ExprId = self.constant(0);
        // In each signed case the sign bit of an expression tells.
        let telling: ExprId = match (op, is_signed) {
            (Binary::Add, false) => return self.compare(Test::UnsignedLt, result, a),
            (Binary::Sub, false) => return self.compare(Test::UnsignedLt, a, b),
            (Binary::Mul, false) => {
                let high: ExprId = self.body.binary(Binary::UnsignedMulHigh, a, b);
                return self.compare(Test::Ne, high, zero);
            }
            (Binary::Mul, true) => {
                let (high, sign) =
                    (self.body.binary(Binary::MulHigh, a, b), self.body.with_constant(Binary::Shr, result, 63));
                return self.compare(Test::Ne, high, sign);
            }
            (Binary::Add | Binary::Sub, true) => {
                let other: ExprId = self.body.binary(Binary::Xor, b, if op == Binary::Add { result } else { a });
                let flipped: ExprId = self.body.binary(Binary::Xor, a, result);
                self.body.binary(Binary::And, flipped, other)
            }
            (Binary::Div, true) => {
                let both: ExprId = self.body.binary(Binary::And, a, b);
                self.body.binary(Binary::And, both, result)
            }
            _ => zero,
        };
        self.compare(Test::Lt, telling, zero)
    }

    /// `neg`, `bitnot`, `not` and the `xor` of booleans.
    pub fn simple_operator(&mut self, node: Node<'a>) -> Outcome<Value> {
        if matches!(node.tag(), Tag::Not | Tag::Xor) {
            let a: ExprId = self.scalar(node.kid(0))?;
            let b: ExprId = if node.is(Tag::Xor) { self.scalar(node.kid(1))? } else { self.constant(1) };
            return Ok(Value::scalar(Ty::BOOL, self.compare(Test::Ne, a, b)));
        }
        let ty: Ty = self.operand_type(node)?;
        let a: ExprId = self.operand(node.kid(1), ty)?;
        let result: ExprId = match (node.tag(), self.info(ty).shape) {
            (Tag::Neg, Shape::Float) => {
                let sign_bit: u64 = 1 << (self.info(ty).size * 8 - 1);
                return Ok(Value::scalar(ty, self.body.with_constant(Binary::Xor, a, sign_bit)));
            }
            (Tag::Neg, _) => self.body.with_constant(Binary::Mul, a, u64::MAX),
            _ => self.body.with_constant(Binary::Xor, a, u64::MAX),
        };
        Ok(Value::scalar(ty, self.narrow(ty, result)))
    }

    pub fn comparison(&mut self, node: Node<'a>) -> Outcome<Value> {
        let ty: Ty = self.operand_type(node)?;
        if let Some([a, b]) = self.exact_operands(node, MAX_FOLDED_DEPTH) {
            let (a, b) = (self.literal(Ty::FLOAT64, a), self.literal(Ty::FLOAT64, b));
            return Ok(Value::scalar(Ty::BOOL, self.relation(node.tag(), Ty::FLOAT64, a, b)?));
        }
        let (a, b) = (self.borrowed(node.kid(1))?, self.borrowed(node.kid(2))?);
        let ty: Ty = if ty == Ty::VOID { self.through_borrow(a)?.ty } else { ty };
        Ok(Value::scalar(Ty::BOOL, self.relation(node.tag(), ty, a, b)?))
    }

    pub fn relation(&mut self, tag: Tag, ty: Ty, a: Value, b: Value) -> Outcome<ExprId> {
        // Closures are told apart by their routines.
        let ty: Ty = if let Shape::Closure(_) = self.info(ty).shape { Ty::POINTER } else { ty };
        let (a, b) = (self.coerce(a, ty)?, self.coerce(b, ty)?);
        let (mut a, mut b) = (self.scalar_of(a)?, self.scalar_of(b)?);
        let tests: [Test; 4] = if let Shape::Float = self.info(ty).shape {
            (a, b) = (self.widen_float(ty, a), self.widen_float(ty, b));
            [Test::FloatEq, Test::FloatNe, Test::FloatLt, Test::FloatLe]
        } else if self.info(ty).is_signed() {
            [Test::Eq, Test::Ne, Test::Lt, Test::Le]
        } else {
            [Test::Eq, Test::Ne, Test::UnsignedLt, Test::UnsignedLe]
        };
        let index: usize = [Tag::Eq, Tag::Neq, Tag::Lt].iter().position(|&known| known == tag).unwrap_or(3);
        Ok(self.compare(tests[index], a, b))
    }
}
