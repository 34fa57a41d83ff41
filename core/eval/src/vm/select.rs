//! Turns statements into three-address code, and gives registers to the locals that fit them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SpotId;
use super::code::{Access, Code, Home, Inst, OUTGOING, Op, Operand, Reg};
use super::inline::Inlined;
use super::usage::{self, MAX_SPLIT_SIZE, scalars};
use crate::failure::{Outcome, unsupported};
use crate::ids::Table;
use crate::ir::{Action, Arm, Body, Call, Callee, Expr, ExprId, Label, LocalId, Piece, Test, Unary, Width};
use crate::natives::Native;

/// Offsets in a frame must stay clear of the `OUTGOING` bit.
const MAX_FRAME: u32 = 1 << 28;
/// A switch with a greater span is first split by comparisons.
const MAX_TABLE: i128 = 512;

/// Where a value is.
#[derive(Clone, Copy)]
enum Place {
    /// A register for each word from this one on.
    Registers(Reg),
    Frame(u32),
    Memory(Operand),
}

struct Selector<'b> {
    body: &'b Body,
    code: Code,
    places: Table<LocalId, Place>,
    pinned: FxHashMap<u32, Reg>,
    spot: SpotId,
}

pub fn select(inlined: &Inlined) -> Outcome<Code> {
    let body: &Body = &inlined.body;
    if body.frame_layout().1 > MAX_FRAME {
        return unsupported(format!("the locals of one routine take more than {MAX_FRAME} bytes"));
    }
    let code = Code { label_count: body.label_count, ..Code::default() };
    let mut selector = Selector { body, code, places: Table::default(), pinned: FxHashMap::default(), spot: SpotId(0) };
    selector.place_locals();
    for (stmt, &spot) in body.stmts.iter().zip(&inlined.spot_of_stmt) {
        selector.spot = spot;
        selector.action(&stmt.action);
    }
    if selector.code.outgoing_size > MAX_FRAME {
        return unsupported(format!("the arguments of one call take more than {MAX_FRAME} bytes"));
    }
    Ok(selector.code)
}

impl Selector<'_> {
    fn place_locals(&mut self) {
        let usages = usage::survey(self.body);
        for local in self.body.locals.ids() {
            let (offset, size) = (self.code.fixed_size, self.body.locals[local].slot_size());
            let is_interface: bool = (local.0 as usize) < self.body.interface_count();
            let is_input: bool = is_interface && local.0 as usize >= self.body.output_count;
            if is_interface || !usages[local].fits_registers() {
                self.code.fixed_size += size;
            }
            if !usages[local].fits_registers() {
                self.places.push(Place::Frame(offset));
                continue;
            }
            self.places.push(Place::Registers(Reg(self.code.registers.len() as u32)));
            for word in (0..size).step_by(8) {
                self.code.registers.push(if is_input { Home::Input(offset + word) } else { Home::Anywhere });
            }
        }
    }

    fn push(&mut self, op: Op, to: Option<Reg>, args: &[Operand]) {
        self.code.insts.push(Inst { op, to, args: SmallVec::from_slice(args), spot: self.spot });
    }

    fn compute(&mut self, op: Op, args: &[Operand]) -> Operand {
        let to: Reg = self.code.registers.push(Home::Anywhere);
        self.push(op, Some(to), args);
        Operand::Reg(to)
    }

    fn pinned(&mut self, offset: u32) -> Reg {
        *self.pinned.entry(offset).or_insert_with(|| self.code.registers.push(Home::Pinned(offset)))
    }

    fn place(&mut self, address: ExprId) -> Place {
        let Expr::Address(local, offset) = self.body.exprs[address] else { return Place::Memory(self.value(address)) };
        match self.places[local] {
            Place::Registers(first) => Place::Registers(Reg(first.0 + offset / 8)),
            Place::Frame(start) => Place::Frame(start + offset),
            memory => memory,
        }
    }

    fn address(place: Place) -> Operand {
        match place {
            Place::Frame(offset) => Operand::Frame(offset),
            Place::Memory(address) => address,
            Place::Registers(_) => unreachable!("a local whose address is needed lies in the frame"),
        }
    }

    /// The register that a scalar is, if it is one.
    fn register_at(&mut self, place: Place, offset: u32, width: Width) -> Option<Reg> {
        match place {
            Place::Registers(first) => Some(Reg(first.0 + offset / 8)),
            Place::Frame(start) if width == Width::W64 && (start + offset).is_multiple_of(8) => {
                let is_inside: bool = start & OUTGOING != 0 || start + offset < self.code.fixed_size;
                is_inside.then(|| self.pinned(start + offset))
            }
            _ => None,
        }
    }

    fn read(&mut self, place: Place, offset: u32, width: Width, is_optional: bool) -> Operand {
        let access = Access { width, offset: offset as i32, scale: 0 };
        match self.register_at(place, offset, width) {
            Some(reg) => Operand::Reg(reg),
            None => self.compute(Op::Load { access, is_optional }, &[Self::address(place)]),
        }
    }

    fn write(&mut self, place: Place, offset: u32, width: Width, value: Operand) {
        let access = Access { width, offset: offset as i32, scale: 0 };
        match self.register_at(place, offset, width) {
            Some(reg) => self.push(Op::Move, Some(reg), &[value]),
            None => self.push(Op::Store(access), None, &[Self::address(place), value]),
        }
    }

    fn value(&mut self, expr: ExprId) -> Operand {
        match self.body.exprs[expr] {
            Expr::Const(value) => Operand::Imm(value),
            Expr::Address(..) => Self::address(self.place(expr)),
            Expr::Load(width, address) => {
                let place: Place = self.place(address);
                self.read(place, 0, width, false)
            }
            Expr::Unary(op, a) => {
                let a: Operand = self.value(a);
                self.compute(Op::Unary(op), &[a])
            }
            Expr::Binary(op, a, b) => {
                let args: [Operand; 2] = [self.value(a), self.value(b)];
                self.compute(Op::Binary(op), &args)
            }
            Expr::After(..) => unreachable!("the lowering settles every expression"),
        }
    }

    /// All is read before anything is written, since the two may overlap.
    fn copy(&mut self, to: Place, from: Place, piece: Piece) {
        if piece.size() > MAX_SPLIT_SIZE {
            return self.push(Op::Copy(piece.size()), None, &[Self::address(to), Self::address(from)]);
        }
        let mut values: SmallVec<[Operand; 8]> = SmallVec::new();
        for (offset, width) in scalars(piece) {
            let value: Operand = self.read(from, offset, width, true);
            let is_copy: bool = self.register_at(from, offset, width).is_none() || piece.size() <= 8;
            values.push(if is_copy { value } else { self.compute(Op::Move, &[value]) });
        }
        // The address may be in a register that is about to be written.
        let to: Place = match to {
            Place::Memory(address @ Operand::Reg(_)) => Place::Memory(self.compute(Op::Move, &[address])),
            _ => to,
        };
        scalars(piece).zip(values).for_each(|((offset, width), value)| self.write(to, offset, width, value));
    }

    fn action(&mut self, action: &Action) {
        match *action {
            Action::Store { width, to, value: expr } => {
                let (place, mut value) = (self.place(to), self.value(expr));
                if matches!(place, Place::Registers(_)) && !self.body.is_within(expr, width) {
                    value = self.compute(Op::Unary(Unary::Narrow(width)), &[value]);
                }
                self.write(place, 0, width, value);
            }
            Action::Copy { to, from, size } => {
                let (to, from) = (self.place(to), self.place(from));
                self.copy(to, from, Piece::Bytes(size));
            }
            Action::Zero { to, size } => match self.place(to) {
                place if size > MAX_SPLIT_SIZE => self.push(Op::Zero(size), None, &[Self::address(place)]),
                place => scalars(Piece::Bytes(size))
                    .for_each(|(offset, width)| self.write(place, offset, width, Operand::Imm(0))),
            },
            Action::Label(label) => self.push(Op::Label(label), None, &[]),
            Action::Jump(label) => self.push(Op::Jump(label), None, &[]),
            Action::Branch { test, a, b, target } => {
                let args: [Operand; 2] = [self.value(a), self.value(b)];
                self.push(Op::Branch(test, target), None, &args);
            }
            Action::Switch { value, ref arms, otherwise } => {
                let value: Operand = self.value(value);
                self.switch(value, arms, otherwise);
            }
            Action::Call(ref call) => self.call(call),
            Action::Native { native, ref args, result } => self.native(native, args, result),
            Action::Steps(steps) => self.push(Op::Steps(steps), None, &[]),
            Action::Pause => self.push(Op::Pause, None, &[]),
            Action::Return => self.give_outputs(),
            Action::Unreachable => self.push(Op::Unreachable, None, &[]),
            Action::Note(_) => {}
        }
    }

    fn give_outputs(&mut self) {
        let mut offset: u32 = 0;
        for local in self.body.locals.ids().take(self.body.output_count) {
            let size: u32 = self.body.locals[local].slot_size();
            if let place @ Place::Registers(_) = self.places[local] {
                self.copy(Place::Frame(offset), place, Piece::Bytes(size));
            }
            offset += size;
        }
        self.push(Op::Return, None, &[]);
    }

    fn switch(&mut self, value: Operand, arms: &[Arm], otherwise: Label) {
        let span: i128 =
            arms.first().zip(arms.last()).map_or(0, |(low, high)| i128::from(high.last) - i128::from(low.first) + 1);
        match arms {
            [] => {}
            [first, ..] if span <= MAX_TABLE => {
                self.push(Op::Switch { first: first.first, count: span as u32 }, None, &[value]);
                for case in (0..span as i64).map(|index| first.first + index) {
                    self.push(Op::Case(crate::ir::select_arm(arms, case).unwrap_or(otherwise)), None, &[]);
                }
            }
            [only] => {
                self.push(Op::Branch(Test::Lt, otherwise), None, &[value, Operand::Imm(only.first as u64)]);
                self.push(Op::Branch(Test::Le, only.target), None, &[value, Operand::Imm(only.last as u64)]);
            }
            _ => {
                let ((low, high), label) = (arms.split_at(arms.len() / 2), self.code.new_label());
                self.push(Op::Branch(Test::Le, label), None, &[Operand::Imm(high[0].first as u64), value]);
                self.switch(value, low, otherwise);
                self.push(Op::Label(label), None, &[]);
                return self.switch(value, high, otherwise);
            }
        }
        self.push(Op::Jump(otherwise), None, &[]);
    }

    /// The place of the next piece in the callee's frame.
    fn outgoing(&mut self, offset: &mut u32, piece: Piece) -> Place {
        let start: u32 = *offset;
        *offset = start.saturating_add(piece.slot_size()).min(MAX_FRAME + 8);
        self.code.outgoing_size = self.code.outgoing_size.max(*offset);
        Place::Frame(OUTGOING | start)
    }

    fn pass(&mut self, offset: &mut u32, piece: Piece, arg: ExprId) {
        let to: Place = self.outgoing(offset, piece);
        if let Piece::Scalar(_) = piece {
            let value: Operand = self.value(arg);
            return self.write(to, 0, Width::W64, value);
        }
        let from: Place = self.place(arg);
        self.copy(to, from, piece);
    }

    fn call(&mut self, call: &Call) {
        let mut offset: u32 = 0;
        let results: SmallVec<[Place; 2]> =
            call.outputs.iter().map(|&(piece, _)| self.outgoing(&mut offset, piece)).collect();
        call.inputs.iter().for_each(|&(piece, arg)| self.pass(&mut offset, piece, arg));
        match call.callee {
            Callee::Direct(function) => self.push(Op::Call(Some(function)), None, &[]),
            Callee::Indirect(address) => {
                let address: Operand = self.value(address);
                self.push(Op::Call(None), None, &[address]);
            }
        }
        for (&(piece, to), from) in call.outputs.iter().zip(results) {
            let to: Place = self.place(to);
            self.copy(to, from, piece);
        }
    }

    fn native(&mut self, native: Native, args: &[ExprId], result: Option<ExprId>) {
        let value: Operand = match (native, args.len(), result) {
            (Native::Free, 1, None) | (Native::CopyBytes, 3, None) => {
                let args: SmallVec<[Operand; 3]> = args.iter().map(|&arg| self.value(arg)).collect();
                return self.push(Op::Quick(native), None, &args);
            }
            (Native::Allocate | Native::AllocatedSize, 1, _) => {
                let arg: Operand = self.value(args[0]);
                self.compute(Op::Quick(native), &[arg])
            }
            _ => {
                let mut offset: u32 = 0;
                args.iter().for_each(|&arg| self.pass(&mut offset, Piece::Scalar(Width::W64), arg));
                self.compute(Op::Native(native, args.len() as u32), &[])
            }
        };
        if let Some(result) = result {
            let to: Place = self.place(result);
            self.write(to, 0, Width::W64, value);
        }
    }
}
