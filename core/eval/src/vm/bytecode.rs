//! The instructions. An operand is the offset of a word in the frame, unless it is called `imm`, and a target is a
//! distance in bytes from the instruction itself.

use crate::ir::{Binary, Test, Unary, Width};
use crate::machine::FunctionId;
use crate::natives::Native;

#[derive(Clone, Copy, Debug)]
pub struct One {
    pub to: u32,
    pub a: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Two {
    pub to: u32,
    pub a: u32,
    pub b: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct WithImm {
    pub to: u32,
    pub a: u32,
    pub imm: u64,
}

/// The memory at `base + offset`, and the register that is loaded from it or stored to it.
#[derive(Clone, Copy, Debug)]
pub struct Near {
    pub value: u32,
    pub base: u32,
    pub offset: i32,
}

/// As `Near`, at `base + index * scale + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Indexed {
    pub value: u32,
    pub base: u32,
    pub index: u32,
    pub scale: u32,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub a: u32,
    pub b: u32,
    pub target: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct ForkImm {
    pub a: u32,
    pub target: i32,
    pub imm: u64,
}

/// The common operations have an instruction each, and the rest share one that names the operation.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Instr {
    Move(One),
    Const {
        to: u32,
        imm: u64,
    },
    /// The address of the frame's byte `a`.
    FrameAddress(One),
    /// Writes only as many bytes as the width has.
    Put(Width, One),

    NarrowU8(One),
    NarrowI32(One),
    NarrowU32(One),
    Sqrt(One),
    FloatFromSigned(One),
    Unary(Unary, One),

    Add(Two),
    Sub(Two),
    Mul(Two),
    Div(Two),
    Rem(Two),
    And(Two),
    Or(Two),
    Xor(Two),
    Shl(Two),
    Shr(Two),
    UnsignedShr(Two),
    FloatAdd(Two),
    FloatSub(Two),
    FloatMul(Two),
    FloatDiv(Two),
    Equal(Two),
    Less(Two),
    Binary(Binary, Two),

    AddImm(WithImm),
    MulImm(WithImm),
    AndImm(WithImm),
    OrImm(WithImm),
    XorImm(WithImm),
    ShlImm(WithImm),
    ShrImm(WithImm),
    UnsignedShrImm(WithImm),
    /// Signed division and remainder by two to the power of `imm`.
    DivPower(WithImm),
    RemPower(WithImm),
    /// Computes the address, and loads nothing.
    Index(Indexed),

    Load64(Near),
    LoadU8(Near),
    LoadI32(Near),
    LoadU32(Near),
    Load(Width, Near),
    Load64Indexed(Indexed),
    LoadU8Indexed(Indexed),
    LoadIndexed(Width, Indexed),
    Store64(Near),
    Store8(Near),
    Store32(Near),
    Store(Width, Near),
    Store64Indexed(Indexed),
    Store8Indexed(Indexed),
    StoreIndexed(Width, Indexed),
    /// Copies `b` bytes from the address in `a` to that in `to`.
    Copy(Two),
    /// As `Copy`, with the size in a register.
    CopyBytes(Two),
    Zero {
        to: u32,
        size: u32,
    },

    Jump(i32),
    IfEq(Fork),
    IfNe(Fork),
    IfLt(Fork),
    IfLe(Fork),
    IfUnsignedLt(Fork),
    IfUnsignedLe(Fork),
    IfFloatLt(Fork),
    IfFloatNotLt(Fork),
    If(Test, Fork),
    IfEqImm(ForkImm),
    IfNeImm(ForkImm),
    IfLtImm(ForkImm),
    IfLeImm(ForkImm),
    IfGtImm(ForkImm),
    IfGeImm(ForkImm),
    IfUnsignedLeImm(ForkImm),
    IfUnsignedGeImm(ForkImm),
    /// Takes the jump that is `a - first` after the next instruction, or goes on after `count` of them.
    Switch {
        a: u32,
        count: u32,
        first: i64,
    },

    /// The callee's frame starts at the offset `frame`.
    Call {
        function: FunctionId,
        frame: u32,
    },
    CallIndirect {
        address: u32,
        frame: u32,
    },
    Return,
    /// The arguments are the `count` words from the offset `frame` on.
    Native {
        native: Native,
        to: u32,
        frame: u32,
        count: u32,
    },
    Allocate(One),
    Free(u32),
    AllocatedSize(One),
    Steps(u32),
    /// Starts code that is not optimised, and replaces it once it has been called often.
    WarmUp(FunctionId),
    Pause,
    Unreachable,
}

const _: () = assert!(size_of::<Instr>() == 24);

/// A variant of `Instr` that takes a constant.
pub type ImmInstr = fn(WithImm) -> Instr;

impl Instr {
    pub fn unary(op: Unary, operands: One) -> Instr {
        match op {
            Unary::Narrow(Width::W64) => Instr::Move(operands),
            Unary::Narrow(Width::U8) => Instr::NarrowU8(operands),
            Unary::Narrow(Width::I32) => Instr::NarrowI32(operands),
            Unary::Narrow(Width::U32) => Instr::NarrowU32(operands),
            Unary::Sqrt => Instr::Sqrt(operands),
            Unary::FloatFromSigned => Instr::FloatFromSigned(operands),
            _ => Instr::Unary(op, operands),
        }
    }

    pub fn binary(op: Binary, operands: Two) -> Instr {
        let own: fn(Two) -> Instr = match op {
            Binary::Add => Instr::Add,
            Binary::Sub => Instr::Sub,
            Binary::Mul => Instr::Mul,
            Binary::Div => Instr::Div,
            Binary::Rem => Instr::Rem,
            Binary::And => Instr::And,
            Binary::Or => Instr::Or,
            Binary::Xor => Instr::Xor,
            Binary::Shl => Instr::Shl,
            Binary::Shr => Instr::Shr,
            Binary::UnsignedShr => Instr::UnsignedShr,
            Binary::FloatAdd => Instr::FloatAdd,
            Binary::FloatSub => Instr::FloatSub,
            Binary::FloatMul => Instr::FloatMul,
            Binary::FloatDiv => Instr::FloatDiv,
            Binary::Compare(Test::Eq) => Instr::Equal,
            Binary::Compare(Test::Lt) => Instr::Less,
            _ => return Instr::Binary(op, operands),
        };
        own(operands)
    }

    /// The instruction for `op` with a constant on the right, if there is one, and the constant as it takes it.
    pub fn with_imm(op: Binary, imm: u64) -> Option<(ImmInstr, u64)> {
        let is_power: bool = imm.is_power_of_two() && imm < 1 << 63;
        Some(match op {
            Binary::Add => (Instr::AddImm, imm),
            Binary::Sub => (Instr::AddImm, imm.wrapping_neg()),
            Binary::Mul => (Instr::MulImm, imm),
            Binary::And => (Instr::AndImm, imm),
            Binary::Or => (Instr::OrImm, imm),
            Binary::Xor => (Instr::XorImm, imm),
            Binary::Shl => (Instr::ShlImm, imm),
            Binary::Shr => (Instr::ShrImm, imm),
            Binary::UnsignedShr => (Instr::UnsignedShrImm, imm),
            Binary::Div if is_power => (Instr::DivPower, imm.ilog2().into()),
            Binary::Rem if is_power => (Instr::RemPower, imm.ilog2().into()),
            _ => return None,
        })
    }

    pub fn load(width: Width, at: Near) -> Instr {
        match width {
            Width::W64 => Instr::Load64(at),
            Width::U8 => Instr::LoadU8(at),
            Width::I32 => Instr::LoadI32(at),
            Width::U32 => Instr::LoadU32(at),
            _ => Instr::Load(width, at),
        }
    }

    pub fn load_indexed(width: Width, at: Indexed) -> Instr {
        match width {
            Width::W64 => Instr::Load64Indexed(at),
            Width::U8 => Instr::LoadU8Indexed(at),
            _ => Instr::LoadIndexed(width, at),
        }
    }

    pub fn store(width: Width, at: Near) -> Instr {
        match width.bytes() {
            8 => Instr::Store64(at),
            4 => Instr::Store32(at),
            1 => Instr::Store8(at),
            _ => Instr::Store(width, at),
        }
    }

    pub fn store_indexed(width: Width, at: Indexed) -> Instr {
        match width.bytes() {
            8 => Instr::Store64Indexed(at),
            1 => Instr::Store8Indexed(at),
            _ => Instr::StoreIndexed(width, at),
        }
    }

    pub fn branch(test: Test, fork: Fork) -> Instr {
        let own: fn(Fork) -> Instr = match test {
            Test::Eq => Instr::IfEq,
            Test::Ne => Instr::IfNe,
            Test::Lt => Instr::IfLt,
            Test::Le => Instr::IfLe,
            Test::UnsignedLt => Instr::IfUnsignedLt,
            Test::UnsignedLe => Instr::IfUnsignedLe,
            Test::FloatLt => Instr::IfFloatLt,
            Test::FloatNotLt => Instr::IfFloatNotLt,
            _ => return Instr::If(test, fork),
        };
        own(fork)
    }

    /// The branch on a test of a register and a constant, if there is one.
    pub fn branch_with_imm(test: Test, imm_is_left: bool) -> Option<fn(ForkImm) -> Instr> {
        Some(match (test, imm_is_left) {
            (Test::Eq, _) => Instr::IfEqImm,
            (Test::Ne, _) => Instr::IfNeImm,
            (Test::Lt, false) => Instr::IfLtImm,
            (Test::Le, false) => Instr::IfLeImm,
            (Test::Lt, true) => Instr::IfGtImm,
            (Test::Le, true) => Instr::IfGeImm,
            (Test::UnsignedLe, false) => Instr::IfUnsignedLeImm,
            (Test::UnsignedLe, true) => Instr::IfUnsignedGeImm,
            _ => return None,
        })
    }

    pub fn target_mut(&mut self) -> Option<&mut i32> {
        use Instr::*;
        match self {
            Jump(target) => Some(target),
            IfEq(fork) | IfNe(fork) | IfLt(fork) | IfLe(fork) | IfUnsignedLt(fork) | IfUnsignedLe(fork) => {
                Some(&mut fork.target)
            }
            IfFloatLt(fork) | IfFloatNotLt(fork) | If(_, fork) => Some(&mut fork.target),
            IfEqImm(fork) | IfNeImm(fork) | IfLtImm(fork) | IfLeImm(fork) | IfGtImm(fork) | IfGeImm(fork) => {
                Some(&mut fork.target)
            }
            IfUnsignedLeImm(fork) | IfUnsignedGeImm(fork) => Some(&mut fork.target),
            _ => None,
        }
    }
}
