//! Intrinsics. Threads take turns, so an atomic operation is a plain one.

use super::{Lowerer, Value};
use crate::Cause;
use crate::failure::Outcome;
use crate::ir::{Binary, ExprId, Test, Unary, Width};
use crate::types::Ty;

#[derive(Clone, Copy)]
enum Intrinsic {
    Load,
    /// Stores its second argument or a constant, and gives the old value.
    Exchange(Option<u64>),
    CompareExchange,
    Update {
        op: Binary,
        gives_old: bool,
    },
    Bits(Unary),
    Fence,
    /// Asks Valgrind, which is not there, and so gives its default.
    ClientRequest,
}

fn intrinsic_named(name: &str) -> Option<Intrinsic> {
    let fetch = |op: Binary| Intrinsic::Update { op, gives_old: true };
    Some(match name.strip_prefix("__builtin_").map_or(name, |name| name.trim_end_matches('l')) {
        "AtomicLoad" => Intrinsic::Load,
        "AtomicStore" | "AtomicExchange" => Intrinsic::Exchange(None),
        "AtomicTestAndSet" => Intrinsic::Exchange(Some(1)),
        "AtomicClear" => Intrinsic::Exchange(Some(0)),
        "AtomicCompareExchange" => Intrinsic::CompareExchange,
        "AtomicAddFetch" => Intrinsic::Update { op: Binary::Add, gives_old: false },
        "AtomicSubFetch" => Intrinsic::Update { op: Binary::Sub, gives_old: false },
        "AtomicFetchAdd" => fetch(Binary::Add),
        "AtomicFetchSub" => fetch(Binary::Sub),
        "AtomicFetchAnd" => fetch(Binary::And),
        "AtomicFetchOr" => fetch(Binary::Or),
        "AtomicFetchXor" => fetch(Binary::Xor),
        "AtomicThreadFence" | "AtomicSignalFence" => Intrinsic::Fence,
        "VgClientRequest" => Intrinsic::ClientRequest,
        "Popcount" | "popcount" => Intrinsic::Bits(Unary::CountOnes),
        "Clz" | "clz" => Intrinsic::Bits(Unary::LeadingZeros),
        "Ctz" | "ctz" | "bsf" => Intrinsic::Bits(Unary::TrailingZeros),
        "Bswap" | "bswap16" | "bswap32" | "bswap64" => Intrinsic::Bits(Unary::SwapBytes),
        _ => return None,
    })
}

pub fn is_known(name: &str) -> bool {
    intrinsic_named(name).is_some()
}

impl Lowerer<'_, '_> {
    pub fn intrinsic(&mut self, name: &str, result: Ty, args: &[Value]) -> Outcome<Value> {
        let word: ExprId = match (intrinsic_named(name), args) {
            (Some(Intrinsic::Fence | Intrinsic::ClientRequest), _) => self.constant(0),
            (Some(Intrinsic::Bits(op)), &[operand]) => self.bit_operation(op, operand)?,
            (Some(Intrinsic::Load), &[pointer, ..]) => self.atomic_place(pointer)?.1,
            (Some(Intrinsic::Exchange(constant)), &[pointer, second, ..]) => {
                let (place, old) = self.atomic_place(pointer)?;
                let new: Value = constant.map_or(second, |constant| self.literal(place.ty, constant));
                self.store(place.expr, new).map(|()| old)?
            }
            (Some(Intrinsic::Update { op, gives_old }), &[pointer, operand, ..]) => {
                let ((place, old), operand) = (self.atomic_place(pointer)?, self.scalar_of(operand)?);
                let new: ExprId = self.body.binary(op, old, operand);
                let new: ExprId = self.snapshot(new);
                self.store(place.expr, Value::scalar(place.ty, new))?;
                if gives_old { old } else { new }
            }
            (Some(Intrinsic::CompareExchange), &[pointer, expected, desired, ..]) => {
                let ((place, old), (expected, wanted)) = (self.atomic_place(pointer)?, self.atomic_place(expected)?);
                let is_equal: ExprId = self.compare(Test::Eq, old, wanted);
                self.when(is_equal, true, |this| this.store(place.expr, desired))?;
                self.store(expected.expr, Value::scalar(place.ty, old)).map(|()| is_equal)?
            }
            _ => {
                self.fail(Cause::Unsupported(format!("the engines do not have the intrinsic `{name}`")));
                self.constant(0)
            }
        };
        Ok(Value::scalar(result, self.narrow(result, word)))
    }

    /// What a pointer points to, which for an untyped one is a flag, and its present value.
    fn atomic_place(&mut self, pointer: Value) -> Outcome<(Value, ExprId)> {
        let mut place: Value = self.dereference(pointer)?;
        if place.ty == Ty::VOID {
            place.ty = Ty::BOOL;
        }
        let old: ExprId = self.scalar_of(place)?;
        Ok((place, self.snapshot(old)))
    }

    fn bit_operation(&mut self, op: Unary, operand: Value) -> Outcome<ExprId> {
        let (bytes, bits) = (self.info(operand.ty).size, self.scalar_of(operand)?);
        let bits: ExprId = self.body.unary(Unary::Narrow(Width::of(bytes, false)), bits);
        let (result, missing) = (self.body.unary(op, bits), u64::from(64 - 8 * bytes));
        Ok(match op {
            Unary::LeadingZeros => self.body.with_constant(Binary::Sub, result, missing),
            Unary::SwapBytes => self.body.with_constant(Binary::UnsignedShr, result, missing),
            _ => result,
        })
    }
}
