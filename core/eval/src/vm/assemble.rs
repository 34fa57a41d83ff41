//! Lays out the frame and turns three-address code into instructions.
//!
//! `execute` relies on two things that hold here: eight bytes at each operand lie within `frame_size`, and control
//! stays among the instructions.

use rustc_hash::FxHashMap;

use super::SpotId;
use super::bytecode::{Fork, ForkImm, Indexed, Instr, Near, One, Two, WithImm};
use super::code::{Access, Code, Home, Inst, OUTGOING, Op, Operand, Reg};
use crate::failure::{Outcome, unsupported};
use crate::ids::Table;
use crate::ir::{Label, Unary, Width};
use crate::machine::FunctionId;
use crate::natives::Native;

/// Words for the operands of one instruction that must first be put in a register.
const SCRATCH_WORDS: u32 = 3;
/// How many of the constants in its loops a function keeps in registers, which it fills on entry.
const MAX_HOISTED: usize = 24;
const MAX_INSTRS: usize = 1 << 24;

pub struct Assembled {
    pub instrs: Vec<Instr>,
    pub spots: Vec<SpotId>,
    pub frame_size: u32,
}

struct Assembler<'c> {
    code: &'c Code,
    offsets: Table<Reg, u32>,
    first_scratch: u32,
    next_scratch: u32,
    hoisted: FxHashMap<Operand, u32>,
    hoisted_limit: usize,
    /// Where the frame of a callee starts.
    outgoing: u32,
    out: Assembled,
    spot: SpotId,
    is_in_loop: bool,
}

/// Code for a function that is `warming` counts its calls.
pub fn assemble(code: &Code, warming: Option<FunctionId>) -> Outcome<Assembled> {
    if code.insts.len() > MAX_INSTRS {
        return unsupported("a routine is too large to compile");
    }
    let in_loops: Vec<bool> = find_loops(code);
    let mut assembler: Assembler = Assembler::new(code, if in_loops.contains(&true) { MAX_HOISTED } else { 0 });
    let mut labels: Table<Label, usize> = Table::filled(code.label_count as usize, 0);
    for (inst, is_in_loop) in code.insts.iter().zip(in_loops) {
        (assembler.spot, assembler.is_in_loop, assembler.next_scratch) =
            (inst.spot, is_in_loop, assembler.first_scratch);
        match inst.op {
            Op::Label(label) => labels[label] = assembler.out.instrs.len(),
            _ => assembler.inst(inst),
        }
    }
    assembler.push(Instr::Unreachable);
    for (index, instr) in assembler.out.instrs.iter_mut().enumerate() {
        if let Some(target) = instr.target_mut() {
            *target = (labels[Label(*target as u32)] as i32 - index as i32) * size_of::<Instr>() as i32;
        }
    }
    let mut prologue: Vec<Instr> = warming.map(Instr::WarmUp).into_iter().collect();
    prologue.extend(assembler.hoisted.iter().map(|(&value, &to)| assembler.moved(to, value)));
    let Assembled { instrs, spots, frame_size } = assembler.out;
    let spots: Vec<SpotId> = [vec![spots[0]; prologue.len()], spots].concat();
    Ok(Assembled { instrs: [prologue, instrs].concat(), spots, frame_size })
}

/// Whether each instruction lies between a backward jump and its target.
fn find_loops(code: &Code) -> Vec<bool> {
    let labels: Table<Label, usize> = code.label_indices();
    let mut in_loops: Vec<bool> = vec![false; code.insts.len()];
    let mut start: usize = usize::MAX;
    for (index, inst) in code.insts.iter().enumerate().rev() {
        start = inst.op.target().map_or(start, |target| start.min(labels[target]));
        in_loops[index] = start <= index;
    }
    in_loops
}

impl<'c> Assembler<'c> {
    fn new(code: &'c Code, hoisted_limit: usize) -> Self {
        let mut is_used: Table<Reg, bool> = Table::filled(code.registers.len(), false);
        code.insts.iter().flat_map(|inst| inst.reads().chain(inst.to)).for_each(|reg| is_used[reg] = true);
        let mut end: u32 = code.fixed_size;
        let place = |reg: Reg| match code.registers[reg] {
            Home::Input(offset) | Home::Pinned(offset) => offset,
            Home::Anywhere => {
                end += 8 * u32::from(is_used[reg]);
                end.saturating_sub(8)
            }
        };
        let offsets: Table<Reg, u32> = code.registers.ids().map(place).collect();
        let outgoing: u32 = end + 8 * (SCRATCH_WORDS + hoisted_limit as u32);
        let out = Assembled { instrs: Vec::new(), spots: Vec::new(), frame_size: outgoing + code.outgoing_size + 8 };
        let (hoisted, spot) = (FxHashMap::default(), SpotId(0));
        Assembler {
            code,
            offsets,
            first_scratch: end,
            next_scratch: end,
            hoisted,
            hoisted_limit,
            outgoing,
            out,
            spot,
            is_in_loop: false,
        }
    }

    fn push(&mut self, instr: Instr) {
        self.out.instrs.push(instr);
        self.out.spots.push(self.spot);
    }

    fn resolve(&self, offset: u32) -> u32 {
        if offset & OUTGOING != 0 { self.outgoing + (offset & !OUTGOING) } else { offset }
    }

    fn moved(&self, to: u32, value: Operand) -> Instr {
        match value {
            Operand::Reg(reg) => Instr::Move(One { to, a: self.resolve(self.offsets[reg]) }),
            Operand::Imm(imm) => Instr::Const { to, imm },
            Operand::Frame(offset) => Instr::FrameAddress(One { to, a: self.resolve(offset) }),
        }
    }

    /// The offset of a word that holds the operand.
    fn word(&mut self, operand: Operand) -> u32 {
        if let Operand::Reg(reg) = operand {
            return self.resolve(self.offsets[reg]);
        }
        if self.is_in_loop && self.hoisted.len() < self.hoisted_limit {
            let free: u32 = self.first_scratch + 8 * (SCRATCH_WORDS + self.hoisted.len() as u32);
            self.hoisted.entry(operand).or_insert(free);
        }
        if let Some(&offset) = self.hoisted.get(&operand) {
            return offset;
        }
        self.push(self.moved(self.next_scratch, operand));
        self.next_scratch += 8;
        self.next_scratch - 8
    }

    fn inst(&mut self, inst: &Inst) {
        let to: u32 = inst.to.map_or(self.first_scratch, |reg| self.resolve(self.offsets[reg]));
        let instr: Instr = match (inst.op, &inst.args[..]) {
            (Op::Move, &[value]) => self.moved(to, value),
            (Op::Unary(op), &[a]) => Instr::unary(op, One { to, a: self.word(a) }),
            (Op::Binary(op), &[a, Operand::Imm(imm)]) if let Some((make, imm)) = Instr::with_imm(op, imm) => {
                make(WithImm { to, a: self.word(a), imm })
            }
            (Op::Binary(op), &[a, b]) => Instr::binary(op, Two { to, a: self.word(a), b: self.word(b) }),
            (Op::Index(scale), &[base, index]) => {
                Instr::Index(Indexed { value: to, base: self.word(base), index: self.word(index), scale, offset: 0 })
            }
            (Op::Load { access, .. }, address) => self.load(access, address, to),
            (Op::Store(access), &[ref address @ .., value]) => self.store(access, address, value),
            (Op::Copy(size), &[to, from]) => Instr::Copy(Two { to: self.word(to), a: self.word(from), b: size }),
            (Op::Quick(Native::CopyBytes), &[to, from, size]) => {
                Instr::CopyBytes(Two { to: self.word(to), a: self.word(from), b: self.word(size) })
            }
            (Op::Zero(size), &[target]) => Instr::Zero { to: self.word(target), size },
            (Op::Jump(target) | Op::Case(target), _) => Instr::Jump(target.0 as i32),
            (Op::Branch(test, target), &[a, b]) => {
                let target = target.0 as i32;
                match (a, b, Instr::branch_with_imm(test, matches!(a, Operand::Imm(_)))) {
                    (Operand::Imm(imm), a, Some(make)) | (a, Operand::Imm(imm), Some(make)) => {
                        make(ForkImm { a: self.word(a), target, imm })
                    }
                    _ => Instr::branch(test, Fork { a: self.word(a), b: self.word(b), target }),
                }
            }
            (Op::Switch { first, count }, &[a]) => Instr::Switch { a: self.word(a), count, first },
            (Op::Call(Some(function)), _) => Instr::Call { function, frame: self.outgoing },
            (Op::Call(None), &[address]) => Instr::CallIndirect { address: self.word(address), frame: self.outgoing },
            (Op::Quick(Native::Allocate), &[size]) => Instr::Allocate(One { to, a: self.word(size) }),
            (Op::Quick(Native::Free), &[block]) => Instr::Free(self.word(block)),
            (Op::Quick(Native::AllocatedSize), &[block]) => Instr::AllocatedSize(One { to, a: self.word(block) }),
            (Op::Native(native, count), _) => Instr::Native { native, to, frame: self.outgoing, count },
            (Op::Steps(steps), _) => Instr::Steps(steps),
            (Op::Pause, _) => Instr::Pause,
            (Op::Return, _) => Instr::Return,
            (Op::Unreachable, _) => Instr::Unreachable,
            (Op::Nothing, _) => return,
            (op, args) => unreachable!("{op:?} has {} operands", args.len()),
        };
        self.push(instr);
    }

    /// The offset of an access to the frame that needs no check.
    fn in_frame(&self, access: Access, address: &[Operand]) -> Option<u32> {
        let &[Operand::Frame(start)] = address else { return None };
        let limit: u32 =
            if start & OUTGOING != 0 { self.outgoing + self.code.outgoing_size } else { self.code.fixed_size };
        self.resolve(start).checked_add_signed(access.offset).filter(|offset| offset + access.width.bytes() <= limit)
    }

    fn indexed(&mut self, access: Access, base: Operand, index: Operand, value: u32) -> Indexed {
        Indexed { value, base: self.word(base), index: self.word(index), scale: access.scale, offset: access.offset }
    }

    fn load(&mut self, access: Access, address: &[Operand], to: u32) -> Instr {
        match (self.in_frame(access, address), address) {
            (Some(a), _) => Instr::unary(Unary::Narrow(access.width), One { to, a }),
            (_, &[base, index]) => Instr::load_indexed(access.width, self.indexed(access, base, index, to)),
            _ => Instr::load(access.width, Near { value: to, base: self.word(address[0]), offset: access.offset }),
        }
    }

    fn store(&mut self, access: Access, address: &[Operand], value: Operand) -> Instr {
        match (self.in_frame(access, address), address) {
            (Some(to), _) if access.width == Width::W64 => self.moved(to, value),
            (Some(to), _) => Instr::Put(access.width, One { to, a: self.word(value) }),
            (_, &[base, index]) => {
                let value: u32 = self.word(value);
                Instr::store_indexed(access.width, self.indexed(access, base, index, value))
            }
            _ => Instr::store(
                access.width,
                Near { value: self.word(value), base: self.word(address[0]), offset: access.offset },
            ),
        }
    }
}
