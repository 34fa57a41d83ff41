//! Three-address code over any number of registers: the form that is optimised.

use smallvec::SmallVec;

use super::SpotId;
use crate::ids::{Table, define_id};
use crate::ir::{Binary, Label, Test, Unary, Width};
use crate::machine::FunctionId;
use crate::natives::Native;

define_id! {
    Reg;
}

/// An offset with this bit is from the end of the frame, where the frame of a callee starts.
pub const OUTGOING: u32 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// Wherever there is room. No pointer can reach it.
    Anywhere,
    /// At this offset, where the caller has put its first value. No pointer can reach it.
    Input(u32),
    /// At this offset, which a pointer, a callee or the caller may read and write.
    Pinned(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    Reg(Reg),
    Imm(u64),
    /// The address of an offset in the frame.
    Frame(u32),
}

/// The address `base + index * scale + offset`. It has an index operand only if `scale` is not zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    pub width: Width,
    pub offset: i32,
    pub scale: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    Nothing,
    Move,
    Unary(Unary),
    Binary(Binary),
    /// `base + index * scale`.
    Index(u32),
    /// Base and index. Unless it is part of a copy, it stays even if its value is unused, since it may fail.
    Load {
        access: Access,
        is_optional: bool,
    },
    /// Base, index and value.
    Store(Access),
    Copy(u32),
    Zero(u32),
    Label(Label),
    Jump(Label),
    Branch(Test, Label),
    /// It is followed by `count` cases, and goes on after them if the operand is none of those.
    Switch {
        first: i64,
        count: u32,
    },
    Case(Label),
    /// Without a function, the operand is its address.
    Call(Option<FunctionId>),
    /// A native that takes its arguments as operands.
    Quick(Native),
    /// A native, and how many arguments it has at the end of the frame.
    Native(Native, u32),
    Steps(u32),
    Pause,
    Return,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub to: Option<Reg>,
    pub args: SmallVec<[Operand; 3]>,
    pub spot: SpotId,
}

#[derive(Default)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub registers: Table<Reg, Home>,
    pub label_count: u32,
    /// The size of the part of the frame where locals have their fixed places.
    pub fixed_size: u32,
    pub outgoing_size: u32,
}

impl Op {
    pub fn target(self) -> Option<Label> {
        match self {
            Op::Jump(label) | Op::Branch(_, label) | Op::Case(label) => Some(label),
            _ => None,
        }
    }

    pub fn falls_through(self) -> bool {
        !matches!(self, Op::Jump(_) | Op::Return | Op::Unreachable)
    }

    /// Whether it starts or ends a stretch of straight code.
    pub fn is_boundary(self) -> bool {
        self.target().is_some() || matches!(self, Op::Label(_) | Op::Switch { .. } | Op::Return | Op::Unreachable)
    }

    pub fn writes_memory(self) -> bool {
        match self {
            Op::Quick(native) => native.writes_memory(),
            _ => matches!(self, Op::Store(_) | Op::Copy(_) | Op::Zero(_) | Op::Call(_) | Op::Native(..) | Op::Pause),
        }
    }

    pub fn uses_memory(self) -> bool {
        self.writes_memory() || matches!(self, Op::Load { .. } | Op::Quick(_))
    }
}

impl Inst {
    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        self.args.iter().filter_map(|arg| if let Operand::Reg(reg) = *arg { Some(reg) } else { None })
    }

    /// Whether all that it does is give its value.
    pub fn is_removable(&self) -> bool {
        match self.op {
            Op::Move | Op::Unary(_) | Op::Index(_) => true,
            Op::Binary(op) => !op.can_fail() || matches!(self.args[1], Operand::Imm(1..)),
            Op::Load { is_optional, .. } => is_optional || matches!(self.args[..], [Operand::Frame(_)]),
            _ => false,
        }
    }

    pub fn become_move(&mut self, value: Operand) {
        (self.op, self.args) = (Op::Move, SmallVec::from_slice(&[value]));
    }

    pub fn erase(&mut self) {
        (self.op, self.to, self.args) = (Op::Nothing, None, SmallVec::new());
    }
}

impl Code {
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn is_pinned(&self, reg: Reg) -> bool {
        matches!(self.registers[reg], Home::Pinned(_))
    }

    /// The index of each label's instruction.
    pub fn label_indices(&self) -> Table<Label, usize> {
        let mut indices: Table<Label, usize> = Table::filled(self.label_count as usize, 0);
        for (index, inst) in self.insts.iter().enumerate() {
            if let Op::Label(label) = inst.op {
                indices[label] = index;
            }
        }
        indices
    }
}
