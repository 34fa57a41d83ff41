//! The loop that runs instructions.

use smallvec::SmallVec;

use super::bytecode::{Indexed, Instr, Near};
use super::{Entry, add_frames, compile, warm_up};
use crate::failure::{Outcome, fault};
use crate::ids::Id;
use crate::ir::{Binary, DIVISION_BY_ZERO, RETURNED_AFTER_ALL, Test, Unary, Width};
use crate::machine::{FunctionId, Machine};
use crate::natives::Native;
use crate::threads::Halt;

/// Where a call in progress is.
#[derive(Clone, Copy)]
struct Activation {
    pc: *const Instr,
    frame: *mut u8,
}

/// What the loop needs to know about the memory.
#[derive(Clone, Copy)]
struct Window {
    start: *mut u8,
    base: u64,
    /// The greatest offset at which a word may start. An access past it takes the slow way, which checks it exactly.
    last: u64,
}

impl Window {
    #[inline(always)]
    fn of(machine: &Machine<'_, '_>) -> Window {
        let memory = &machine.state.memory;
        Window { start: memory.start(), base: memory.base(), last: memory.extent() as u64 - 8 }
    }

    #[inline(always)]
    fn address_of(self, pointer: *mut u8) -> u64 {
        self.base + (pointer.addr() - self.start.addr()) as u64
    }

    /// A pointer at which eight bytes may be read and written.
    #[inline(always)]
    fn pointer_to(self, address: u64) -> Option<*mut u8> {
        let offset: u64 = address.wrapping_sub(self.base);
        (offset <= self.last).then(|| self.start.wrapping_add(offset as usize))
    }
}

/// # Safety
/// `pointer` must be valid for writing eight bytes.
#[inline(always)]
unsafe fn put(pointer: *mut u8, width: Width, value: u64) {
    // SAFETY: no width has more than eight bytes.
    unsafe {
        match width.bytes() {
            1 => pointer.write(value as u8),
            2 => pointer.cast::<u16>().write_unaligned((value as u16).to_le()),
            4 => pointer.cast::<u32>().write_unaligned((value as u32).to_le()),
            _ => pointer.cast::<u64>().write_unaligned(value.to_le()),
        }
    }
}

/// # Safety
/// `pointer` must be valid for reading eight bytes.
#[inline(always)]
unsafe fn get(pointer: *const u8, width: Width) -> u64 {
    // SAFETY: no width has more than eight bytes.
    width.extend(unsafe {
        match width.bytes() {
            1 => pointer.read().into(),
            2 => u16::from_le(pointer.cast::<u16>().read_unaligned()).into(),
            4 => u32::from_le(pointer.cast::<u32>().read_unaligned()).into(),
            _ => u64::from_le(pointer.cast::<u64>().read_unaligned()),
        }
    })
}

/// The calls in progress, innermost last. Each is at an instruction from `assemble`, with a frame that fits that code.
pub struct Stack(Vec<Activation>);

impl Stack {
    pub fn new(machine: &mut Machine<'_, '_>, function: FunctionId, frame: u64) -> Outcome<Stack> {
        let entry: Entry = entry_of(machine, function)?;
        machine.state.memory.check_frame(frame, entry.frame_size)?;
        let Some(frame) = Window::of(machine).pointer_to(frame) else { return fault("a frame is outside the memory") };
        Ok(Stack(vec![Activation { pc: entry.start, frame }]))
    }

    pub fn resume(&mut self, machine: &mut Machine<'_, '_>) -> Outcome<Halt> {
        let Some(innermost) = self.0.pop() else { return Ok(Halt::Returned) };
        // SAFETY: that is what a stack holds.
        unsafe { execute(machine, innermost, &mut self.0) }.map_err(|mut failure| {
            self.0.drain(..).rev().for_each(|activation| add_frames(machine.state, activation.pc, &mut failure));
            failure
        })
    }
}

#[inline(always)]
fn entry_of(machine: &mut Machine<'_, '_>, function: FunctionId) -> Outcome<Entry> {
    match machine.state.bytecode.entries.get(function.index()) {
        Some(&Some(entry)) => Ok(entry),
        _ => {
            std::hint::cold_path();
            compile(machine, function, false)
        }
    }
}

#[inline(never)]
fn call_native(machine: &mut Machine<'_, '_>, native: Native, args: u64, count: u32) -> Outcome<u64> {
    let bytes = machine.state.memory.bytes(args, 8 * count as usize)?;
    let words: SmallVec<[u64; 8]> = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
    machine.call_native(native, &words, args)
}

#[inline(never)]
fn copy(machine: &mut Machine<'_, '_>, to: u64, from: u64, size: u64) -> Outcome<()> {
    machine.state.memory.copy(to, from, size as usize)?;
    machine.state.spend_on_bytes(size)
}

#[cold]
#[inline(never)]
fn load_slowly(machine: &Machine<'_, '_>, width: Width, address: u64) -> Outcome<u64> {
    machine.state.memory.load(width, address)
}

#[cold]
#[inline(never)]
fn store_slowly(machine: &mut Machine<'_, '_>, width: Width, address: u64, value: u64) -> Outcome<()> {
    machine.state.memory.store(width, address, value)
}

/// After a failure or a pause, `callers` ends with the innermost call.
///
/// # Safety
/// `pc` must point into code from `assemble`, and a frame of that code's size must fit the stack at `frame`.
/// The same is checked here for every call. Operands then lie in the frame and jumps in the code, whatever the
/// program writes: return addresses are kept outside its memory, and each of its own accesses is checked.
#[allow(unsafe_op_in_unsafe_fn)]
#[inline(never)]
unsafe fn execute(machine: &mut Machine<'_, '_>, start: Activation, callers: &mut Vec<Activation>) -> Outcome<Halt> {
    let Activation { mut pc, mut frame } = start;
    let mut window: Window = Window::of(machine);
    let stack_end: usize = window.start.addr() + (machine.state.memory.stack_limit - window.base) as usize;
    let max_callers: usize = machine.state.depth_left().saturating_sub(1);

    let failure = 'failed: loop {
        macro_rules! attempt {
            ($outcome:expr) => {
                match $outcome {
                    Ok(value) => value,
                    Err(failure) => break 'failed failure,
                }
            };
        }
        macro_rules! reg {
            ($offset:expr) => {
                get(frame.add($offset as usize), Width::W64)
            };
        }
        macro_rules! set {
            ($offset:expr, $value:expr) => {{
                let value: u64 = $value;
                put(frame.add($offset as usize), Width::W64, value)
            }};
        }
        macro_rules! unary {
            ($o:ident, $op:expr) => {
                set!($o.to, $op.apply(reg!($o.a)))
            };
        }
        macro_rules! binary {
            ($o:ident, $op:expr) => {
                binary!($o, $op, reg!($o.b))
            };
            ($o:ident, $op:expr, $right:expr) => {
                set!($o.to, attempt!($op.apply(reg!($o.a), $right).map_or_else(|| fault(DIVISION_BY_ZERO), Ok)))
            };
        }
        macro_rules! near {
            ($at:ident) => {{
                let &Near { base, offset, .. } = $at;
                reg!(base).wrapping_add(offset as u64)
            }};
        }
        macro_rules! indexed {
            ($at:ident) => {{
                let &Indexed { base, index, scale, offset, .. } = $at;
                reg!(base).wrapping_add(reg!(index).wrapping_mul(scale.into())).wrapping_add(offset as u64)
            }};
        }
        macro_rules! load {
            ($width:expr, $at:ident, $address:ident) => {{
                let address: u64 = $address!($at);
                match window.pointer_to(address) {
                    Some(pointer) => set!($at.value, get(pointer, $width)),
                    None => set!($at.value, attempt!(load_slowly(machine, $width, address))),
                }
            }};
        }
        macro_rules! store {
            ($width:expr, $at:ident, $address:ident) => {{
                let address: u64 = $address!($at);
                match window.pointer_to(address) {
                    Some(pointer) => put(pointer, $width, reg!($at.value)),
                    None => attempt!(store_slowly(machine, $width, address, reg!($at.value))),
                }
            }};
        }
        macro_rules! branch {
            ($fork:ident, $test:expr) => {
                branch!($fork, $test, reg!($fork.a), reg!($fork.b))
            };
            ($fork:ident, $test:expr, $a:expr, $b:expr) => {
                if $test.holds($a, $b) {
                    // Keeps this a branch, which the processor predicts, and not a conditional move, which it awaits.
                    std::hint::black_box(());
                    pc = pc.byte_offset($fork.target as isize);
                    continue;
                }
            };
        }
        macro_rules! enter {
            ($entry:expr, $frame:expr) => {
                if $frame.addr() + $entry.frame_size as usize > stack_end {
                    attempt!(machine.state.memory.check_frame(window.address_of($frame), $entry.frame_size));
                }
            };
        }
        macro_rules! call {
            ($function:expr, $offset:expr) => {{
                let (entry, callee_frame) = (attempt!(entry_of(machine, $function)), frame.add($offset as usize));
                if callers.len() >= max_callers {
                    attempt!(machine.state.too_deep());
                }
                enter!(entry, callee_frame);
                callers.push(Activation { pc, frame });
                (pc, frame) = (entry.start, callee_frame);
                continue;
            }};
        }

        match &*pc {
            Instr::Move(o) => set!(o.to, reg!(o.a)),
            &Instr::Const { to, imm } => set!(to, imm),
            Instr::FrameAddress(o) => set!(o.to, window.address_of(frame) + u64::from(o.a)),
            Instr::Put(width, o) => put(frame.add(o.to as usize), *width, reg!(o.a)),

            Instr::NarrowU8(o) => set!(o.to, get(frame.add(o.a as usize), Width::U8)),
            Instr::NarrowI32(o) => set!(o.to, get(frame.add(o.a as usize), Width::I32)),
            Instr::NarrowU32(o) => set!(o.to, get(frame.add(o.a as usize), Width::U32)),
            Instr::Sqrt(o) => unary!(o, Unary::Sqrt),
            Instr::FloatFromSigned(o) => unary!(o, Unary::FloatFromSigned),
            Instr::Unary(op, o) => unary!(o, op),

            Instr::Add(o) => binary!(o, Binary::Add),
            Instr::Sub(o) => binary!(o, Binary::Sub),
            Instr::Mul(o) => binary!(o, Binary::Mul),
            Instr::Div(o) => binary!(o, Binary::Div),
            Instr::Rem(o) => binary!(o, Binary::Rem),
            Instr::And(o) => binary!(o, Binary::And),
            Instr::Or(o) => binary!(o, Binary::Or),
            Instr::Xor(o) => binary!(o, Binary::Xor),
            Instr::Shl(o) => binary!(o, Binary::Shl),
            Instr::Shr(o) => binary!(o, Binary::Shr),
            Instr::UnsignedShr(o) => binary!(o, Binary::UnsignedShr),
            Instr::FloatAdd(o) => binary!(o, Binary::FloatAdd),
            Instr::FloatSub(o) => binary!(o, Binary::FloatSub),
            Instr::FloatMul(o) => binary!(o, Binary::FloatMul),
            Instr::FloatDiv(o) => binary!(o, Binary::FloatDiv),
            Instr::Equal(o) => binary!(o, Binary::Compare(Test::Eq)),
            Instr::Less(o) => binary!(o, Binary::Compare(Test::Lt)),
            Instr::Binary(op, o) => binary!(o, op),

            Instr::AddImm(o) => binary!(o, Binary::Add, o.imm),
            Instr::MulImm(o) => binary!(o, Binary::Mul, o.imm),
            Instr::AndImm(o) => binary!(o, Binary::And, o.imm),
            Instr::OrImm(o) => binary!(o, Binary::Or, o.imm),
            Instr::XorImm(o) => binary!(o, Binary::Xor, o.imm),
            Instr::ShlImm(o) => binary!(o, Binary::Shl, o.imm),
            Instr::ShrImm(o) => binary!(o, Binary::Shr, o.imm),
            Instr::UnsignedShrImm(o) => binary!(o, Binary::UnsignedShr, o.imm),
            Instr::DivPower(o) => set!(o.to, (toward_zero(reg!(o.a), o.imm) >> o.imm) as u64),
            Instr::RemPower(o) => {
                set!(o.to, reg!(o.a).wrapping_sub((toward_zero(reg!(o.a), o.imm) >> o.imm << o.imm) as u64))
            }
            Instr::Index(at) => set!(at.value, indexed!(at)),

            Instr::Load64(at) => load!(Width::W64, at, near),
            Instr::LoadU8(at) => load!(Width::U8, at, near),
            Instr::LoadI32(at) => load!(Width::I32, at, near),
            Instr::LoadU32(at) => load!(Width::U32, at, near),
            Instr::Load(width, at) => load!(*width, at, near),
            Instr::Load64Indexed(at) => load!(Width::W64, at, indexed),
            Instr::LoadU8Indexed(at) => load!(Width::U8, at, indexed),
            Instr::LoadIndexed(width, at) => load!(*width, at, indexed),
            Instr::Store64(at) => store!(Width::W64, at, near),
            Instr::Store8(at) => store!(Width::U8, at, near),
            Instr::Store32(at) => store!(Width::U32, at, near),
            Instr::Store(width, at) => store!(*width, at, near),
            Instr::Store64Indexed(at) => store!(Width::W64, at, indexed),
            Instr::Store8Indexed(at) => store!(Width::U8, at, indexed),
            Instr::StoreIndexed(width, at) => store!(*width, at, indexed),
            Instr::Copy(o) => attempt!(copy(machine, reg!(o.to), reg!(o.a), o.b.into())),
            Instr::CopyBytes(o) => attempt!(copy(machine, reg!(o.to), reg!(o.a), reg!(o.b))),
            &Instr::Zero { to, size } => {
                attempt!(machine.state.memory.fill(reg!(to), 0, size as usize));
                attempt!(machine.state.spend_on_bytes(size.into()));
            }

            &Instr::Jump(target) => {
                pc = pc.byte_offset(target as isize);
                continue;
            }
            Instr::IfEq(fork) => branch!(fork, Test::Eq),
            Instr::IfNe(fork) => branch!(fork, Test::Ne),
            Instr::IfLt(fork) => branch!(fork, Test::Lt),
            Instr::IfLe(fork) => branch!(fork, Test::Le),
            Instr::IfUnsignedLt(fork) => branch!(fork, Test::UnsignedLt),
            Instr::IfUnsignedLe(fork) => branch!(fork, Test::UnsignedLe),
            Instr::IfFloatLt(fork) => branch!(fork, Test::FloatLt),
            Instr::IfFloatNotLt(fork) => branch!(fork, Test::FloatNotLt),
            Instr::If(test, fork) => branch!(fork, test),
            Instr::IfEqImm(fork) => branch!(fork, Test::Eq, reg!(fork.a), fork.imm),
            Instr::IfNeImm(fork) => branch!(fork, Test::Ne, reg!(fork.a), fork.imm),
            Instr::IfLtImm(fork) => branch!(fork, Test::Lt, reg!(fork.a), fork.imm),
            Instr::IfLeImm(fork) => branch!(fork, Test::Le, reg!(fork.a), fork.imm),
            Instr::IfGtImm(fork) => branch!(fork, Test::Lt, fork.imm, reg!(fork.a)),
            Instr::IfGeImm(fork) => branch!(fork, Test::Le, fork.imm, reg!(fork.a)),
            Instr::IfUnsignedLeImm(fork) => branch!(fork, Test::UnsignedLe, reg!(fork.a), fork.imm),
            Instr::IfUnsignedGeImm(fork) => branch!(fork, Test::UnsignedLe, fork.imm, reg!(fork.a)),
            &Instr::Switch { a, count, first } => {
                pc = pc.add(1 + reg!(a).wrapping_sub(first as u64).min(count.into()) as usize);
                if let Instr::Jump(target) = *pc {
                    pc = pc.byte_offset(target as isize);
                }
                continue;
            }

            &Instr::Call { function, frame: offset } => call!(function, offset),
            &Instr::CallIndirect { address, frame: offset } => {
                call!(attempt!(machine.state.function_at(reg!(address))), offset)
            }
            Instr::Return => match callers.pop() {
                Some(caller) => Activation { pc, frame } = caller,
                None => return Ok(Halt::Returned),
            },
            &Instr::Native { native, to, frame: offset, count } => {
                set!(to, attempt!(call_native(machine, native, window.address_of(frame) + u64::from(offset), count)));
                window = Window::of(machine);
            }
            Instr::Allocate(o) => {
                set!(o.to, attempt!(machine.state.memory.allocate(reg!(o.a))));
                window.last = Window::of(machine).last;
            }
            &Instr::Free(block) => attempt!(machine.state.memory.free(reg!(block))),
            Instr::AllocatedSize(o) => set!(o.to, machine.state.memory.allocated_size(reg!(o.a))),
            &Instr::Steps(steps) => attempt!(machine.state.spend(steps.into())),
            &Instr::WarmUp(function) => {
                if let Some(entry) = attempt!(warm_up(machine, function)) {
                    enter!(entry, frame);
                    pc = entry.start;
                    continue;
                }
            }
            Instr::Pause => {
                callers.push(Activation { pc: pc.add(1), frame });
                return Ok(Halt::Paused);
            }
            Instr::Unreachable => attempt!(fault(RETURNED_AFTER_ALL)),
        }
        pc = pc.add(1);
    };
    callers.push(Activation { pc, frame });
    Err(failure)
}

/// A signed number, raised if it is negative so that shifting it right by `bits` rounds toward zero.
#[inline(always)]
fn toward_zero(value: u64, bits: u64) -> i64 {
    value as i64 + ((value as i64 >> 63) & ((1 << bits) - 1))
}
