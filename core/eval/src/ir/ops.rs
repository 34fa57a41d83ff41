//! Operations on 64-bit words. Both engines and the constant folder get their meaning from here.

/// How a scalar lies in memory. In a word it is extended to 64 bits; a float is its bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Width {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    W64,
}

impl Width {
    pub fn of(bytes: u32, signed: bool) -> Width {
        match (bytes, signed) {
            (1, true) => Width::I8,
            (1, false) => Width::U8,
            (2, true) => Width::I16,
            (2, false) => Width::U16,
            (4, true) => Width::I32,
            (4, false) => Width::U32,
            _ => Width::W64,
        }
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        match self {
            Width::I8 | Width::U8 => 1,
            Width::I16 | Width::U16 => 2,
            Width::I32 | Width::U32 => 4,
            Width::W64 => 8,
        }
    }

    /// The word that the low bits of `bits` stand for.
    #[inline]
    pub fn extend(self, bits: u64) -> u64 {
        match self {
            Width::I8 => bits as i8 as u64,
            Width::U8 => bits as u8 as u64,
            Width::I16 => bits as i16 as u64,
            Width::U16 => bits as u16 as u64,
            Width::I32 => bits as i32 as u64,
            Width::U32 => bits as u32 as u64,
            Width::W64 => bits,
        }
    }

    /// Whether every value of `other` is one of this width too.
    pub fn holds(self, other: Width) -> bool {
        let is_signed = |width: Width| matches!(width, Width::I8 | Width::I16 | Width::I32);
        self == other || self == Width::W64 || (self.bytes() > other.bytes() && (is_signed(self) || !is_signed(other)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Eq,
    Ne,
    Lt,
    Le,
    UnsignedLt,
    UnsignedLe,
    FloatEq,
    FloatNe,
    FloatLt,
    FloatLe,
    FloatNotLt,
    FloatNotLe,
}

impl Test {
    #[inline(always)]
    pub fn holds(self, a: u64, b: u64) -> bool {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        match self {
            Test::Eq => a == b,
            Test::Ne => a != b,
            Test::Lt => (a as i64) < b as i64,
            Test::Le => a as i64 <= b as i64,
            Test::UnsignedLt => a < b,
            Test::UnsignedLe => a <= b,
            Test::FloatEq => x == y,
            Test::FloatNe => x != y,
            Test::FloatLt => x < y,
            Test::FloatLe => x <= y,
            Test::FloatNotLt => !x.lt(&y),
            Test::FloatNotLe => !x.le(&y),
        }
    }

    /// The test and operands that hold exactly when these do not.
    pub fn negated<T>(self, a: T, b: T) -> (Test, T, T) {
        match self {
            Test::Eq => (Test::Ne, a, b),
            Test::Ne => (Test::Eq, a, b),
            Test::Lt => (Test::Le, b, a),
            Test::Le => (Test::Lt, b, a),
            Test::UnsignedLt => (Test::UnsignedLe, b, a),
            Test::UnsignedLe => (Test::UnsignedLt, b, a),
            Test::FloatEq => (Test::FloatNe, a, b),
            Test::FloatNe => (Test::FloatEq, a, b),
            Test::FloatLt => (Test::FloatNotLt, a, b),
            Test::FloatLe => (Test::FloatNotLe, a, b),
            Test::FloatNotLt => (Test::FloatLt, a, b),
            Test::FloatNotLe => (Test::FloatLe, a, b),
        }
    }
}

/// Floats are computed in 64 bits, which gives the exact 32-bit result once it is rounded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Unary {
    Narrow(Width),
    Sqrt,
    FloatFromSigned,
    FloatFromUnsigned,
    SignedFromFloat,
    UnsignedFromFloat,
    FloatFrom32,
    FloatTo32,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SwapBytes,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, a: u64) -> u64 {
        let x = f64::from_bits(a);
        match self {
            Unary::Narrow(width) => width.extend(a),
            Unary::Sqrt => x.sqrt().to_bits(),
            Unary::FloatFromSigned => (a as i64 as f64).to_bits(),
            Unary::FloatFromUnsigned => (a as f64).to_bits(),
            // What does not fit becomes the least integer, as on amd64.
            Unary::SignedFromFloat => (if x.abs() < -(i64::MIN as f64) { x as i64 } else { i64::MIN }) as u64,
            Unary::UnsignedFromFloat => x as i128 as u64,
            Unary::FloatFrom32 => f64::from(f32::from_bits(a as u32)).to_bits(),
            Unary::FloatTo32 => (x as f32).to_bits().into(),
            Unary::CountOnes => a.count_ones().into(),
            Unary::LeadingZeros => a.leading_zeros().into(),
            Unary::TrailingZeros => a.trailing_zeros().into(),
            Unary::SwapBytes => a.swap_bytes(),
        }
    }
}

/// Integers wrap around.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    UnsignedDiv,
    UnsignedRem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    UnsignedShr,
    /// The upper word of the whole product.
    MulHigh,
    UnsignedMulHigh,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    Compare(Test),
}

pub const DIVISION_BY_ZERO: &str = "division by zero";

impl Binary {
    /// None for a division by zero.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> Option<u64> {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        Some(match self {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::Div => (b != 0).then(|| (a as i64).wrapping_div(b as i64) as u64)?,
            Binary::Rem => (b != 0).then(|| (a as i64).wrapping_rem(b as i64) as u64)?,
            Binary::UnsignedDiv => a.checked_div(b)?,
            Binary::UnsignedRem => a.checked_rem(b)?,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a.wrapping_shl(b as u32),
            Binary::Shr => (a as i64).wrapping_shr(b as u32) as u64,
            Binary::UnsignedShr => a.wrapping_shr(b as u32),
            Binary::MulHigh => ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64,
            Binary::UnsignedMulHigh => ((u128::from(a) * u128::from(b)) >> 64) as u64,
            Binary::FloatAdd => (x + y).to_bits(),
            Binary::FloatSub => (x - y).to_bits(),
            Binary::FloatMul => (x * y).to_bits(),
            Binary::FloatDiv => (x / y).to_bits(),
            Binary::Compare(test) => test.holds(a, b).into(),
        })
    }

    pub fn is_commutative(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | And | Or | Xor | FloatAdd | FloatMul | Compare(Test::Eq | Test::Ne))
    }

    pub fn can_fail(self) -> bool {
        matches!(self, Binary::Div | Binary::Rem | Binary::UnsignedDiv | Binary::UnsignedRem)
    }

    /// Whether `b` as the right operand leaves the left one as it is.
    pub fn is_identity(self, b: u64) -> bool {
        use Binary::*;
        match self {
            Add | Sub | Or | Xor | Shl | Shr | UnsignedShr => b == 0,
            Mul | Div | UnsignedDiv => b == 1,
            And => b == u64::MAX,
            _ => false,
        }
    }
}
