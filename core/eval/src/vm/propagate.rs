//! One forward pass that replaces copies and constants, folds addresses into accesses, and reuses equal values.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::code::{Access, Code, Home, Inst, Op, Operand, Reg};
use super::usage::MAX_SPLIT_SIZE;
use crate::ids::Table;
use crate::ir::{Binary, Label, Test, Unary, Width};
use crate::natives::Native;

/// Offsets up to this far are folded into an address.
const MAX_OFFSET: i64 = 1 << 20;

/// An operation on at most two operands.
type Computation = (Op, [Operand; 2]);

/// What a register was set to, and when. Times are instruction indices, from 1.
#[derive(Clone, Copy)]
struct Fact {
    computation: Computation,
    time: u32,
}

struct Propagator<'c> {
    registers: &'c Table<Reg, Home>,
    /// A register that is set in one place only keeps its fact past labels.
    is_stable: Table<Reg, bool>,
    facts: Table<Reg, Option<Fact>>,
    holders: FxHashMap<Computation, Reg>,
    /// When each branch was last not taken.
    failed_tests: FxHashMap<Computation, u32>,
    set_at: Table<Reg, u32>,
    label_at: u32,
    /// When memory was last written through a pointer, and when in any way.
    clobbered_at: u32,
    memory_set_at: u32,
}

pub fn propagate(code: &mut Code) {
    let count: usize = code.registers.len();
    let mut writes: Table<Reg, u32> =
        code.registers.rows().iter().map(|home| u32::from(*home != Home::Anywhere)).collect();
    code.insts.iter().filter_map(|inst| inst.to).for_each(|to| writes[to] += 1);
    let mut propagator = Propagator {
        registers: &code.registers,
        is_stable: code.registers.ids().map(|reg| writes[reg] == 1 && !code.is_pinned(reg)).collect(),
        facts: Table::filled(count, None),
        holders: FxHashMap::default(),
        failed_tests: FxHashMap::default(),
        set_at: Table::filled(count, 0),
        label_at: 0,
        clobbered_at: 0,
        memory_set_at: 0,
    };
    for (time, inst) in (1..).zip(&mut code.insts) {
        inst.args.iter_mut().for_each(|arg| *arg = propagator.original(*arg));
        propagator.simplify(inst);
        propagator.reuse(inst);
        propagator.learn(inst, time);
    }
}

fn computation(inst: &Inst) -> Option<Computation> {
    let op: Op = match inst.op {
        Op::Move | Op::Unary(_) | Op::Binary(_) | Op::Index(_) => inst.op,
        Op::Load { access, .. } => Op::Load { access, is_optional: true },
        Op::Branch(test, _) => Op::Branch(test, Label(0)),
        _ => return None,
    };
    Some((op, [inst.args[0], inst.args.get(1).copied().unwrap_or(Operand::Imm(0))]))
}

fn small(value: u64) -> Option<i32> {
    (-MAX_OFFSET..=MAX_OFFSET).contains(&(value as i64)).then_some(value as i32)
}

impl Propagator<'_> {
    fn is_pinned(&self, reg: Reg) -> bool {
        matches!(self.registers[reg], Home::Pinned(_))
    }

    /// Whether a computation gives now what it gave at `time`, labels aside.
    fn is_unchanged(&self, (op, args): Computation, time: u32) -> bool {
        let is_same = |arg: &Operand| match *arg {
            Operand::Reg(reg) => self.set_at[reg] < time && (!self.is_pinned(reg) || self.clobbered_at < time),
            _ => true,
        };
        args.iter().all(is_same) && (!matches!(op, Op::Load { .. }) || self.memory_set_at < time)
    }

    /// The computation that an operand is known to equal.
    fn definition(&self, operand: Operand) -> Option<Computation> {
        let Operand::Reg(reg) = operand else { return None };
        let Fact { computation, time } = self.facts[reg]?;
        let is_stable = |arg: &Operand| !matches!(*arg, Operand::Reg(reg) if !self.is_stable[reg]);
        let is_lasting: bool =
            self.is_stable[reg] && computation.1.iter().all(is_stable) && !matches!(computation.0, Op::Load { .. });
        let is_kept: bool = !self.is_pinned(reg) || self.clobbered_at < time;
        ((self.label_at < time || is_lasting) && is_kept && self.is_unchanged(computation, time)).then_some(computation)
    }

    fn original(&self, operand: Operand) -> Operand {
        if let Some((Op::Move, [source, _])) = self.definition(operand) { source } else { operand }
    }

    fn simplify(&self, inst: &mut Inst) {
        match (inst.op, &inst.args[..]) {
            (Op::Unary(op), &[Operand::Imm(a)]) => inst.become_move(Operand::Imm(op.apply(a))),
            (Op::Unary(Unary::Narrow(width)), &[a]) if self.is_within(a, width) => inst.become_move(a),
            (Op::Binary(op), &[a, b]) => self.simplify_binary(inst, op, a, b),
            (Op::Load { access, is_optional }, _) => {
                inst.op = Op::Load { access: self.fold_address(access, &mut inst.args), is_optional };
            }
            (Op::Store(access), _) => inst.op = Op::Store(self.fold_address(access, &mut inst.args)),
            (Op::Branch(test, target), &[a, b]) => self.simplify_branch(inst, test, target, a, b),
            (Op::Quick(Native::CopyBytes), &[_, _, Operand::Imm(size)]) if size <= MAX_SPLIT_SIZE.into() => {
                inst.op = Op::Copy(size as u32);
                inst.args.pop();
            }
            _ => {}
        }
    }

    fn is_within(&self, operand: Operand, width: Width) -> bool {
        match self.definition(operand) {
            Some((Op::Load { access: Access { width: inner, .. }, .. } | Op::Unary(Unary::Narrow(inner)), _)) => {
                width.holds(inner)
            }
            known => matches!(known, Some((Op::Binary(Binary::Compare(_)), _))),
        }
    }

    fn simplify_binary(&self, inst: &mut Inst, op: Binary, a: Operand, b: Operand) {
        use Operand::{Frame, Imm};
        let (op, a, b) = match (op, a, b) {
            (_, Imm(x), Imm(y)) => return op.apply(x, y).into_iter().for_each(|value| inst.become_move(Imm(value))),
            (_, Imm(_), _) if op.is_commutative() => (op, b, a),
            (Binary::Sub, _, Imm(y)) => (Binary::Add, a, Imm(y.wrapping_neg())),
            (Binary::UnsignedDiv, _, Imm(y)) if y.is_power_of_two() => (Binary::UnsignedShr, a, Imm(y.ilog2().into())),
            (Binary::UnsignedRem, _, Imm(y)) if y.is_power_of_two() => (Binary::And, a, Imm(y - 1)),
            unchanged => unchanged,
        };
        (inst.op, inst.args) = (Op::Binary(op), smallvec![a, b]);
        match (op, a, b, self.definition(a), self.definition(b)) {
            (_, _, Imm(y), ..) if op.is_identity(y) => inst.become_move(a),
            (Binary::Add, Frame(offset), Imm(y @ 0..=0xFFFF), ..) => inst.become_move(Frame(offset + y as u32)),
            (Binary::Add, _, Imm(y), Some((Op::Binary(Binary::Add), [base, Imm(x)])), _) => {
                inst.args = smallvec![base, Imm(x.wrapping_add(y))];
            }
            (Binary::Add, base, _, _, Some((Op::Binary(Binary::Mul), [index, Imm(scale)])))
            | (Binary::Add, _, base, Some((Op::Binary(Binary::Mul), [index, Imm(scale)])), _)
                if small(scale).is_some_and(|scale| scale > 0) =>
            {
                (inst.op, inst.args) = (Op::Index(scale as u32), smallvec![base, index]);
            }
            _ => {}
        }
    }

    fn fold_address(&self, mut access: Access, args: &mut SmallVec<[Operand; 3]>) -> Access {
        while let Some((op, [base, other])) = self.definition(args[0]) {
            match (op, other) {
                (Op::Binary(Binary::Add), Operand::Imm(more)) => {
                    let Some(offset) = small(more.wrapping_add(access.offset as u64)) else { break };
                    access.offset = offset;
                }
                (Op::Binary(Binary::Add) | Op::Index(_), _) if access.scale == 0 => {
                    access.scale = if let Op::Index(scale) = op { scale } else { 1 };
                    args.insert(1, other);
                }
                _ => break,
            }
            args[0] = base;
        }
        access
    }

    fn simplify_branch(&self, inst: &mut Inst, test: Test, target: Label, a: Operand, b: Operand) {
        match (test, a, b, self.definition(a)) {
            (_, Operand::Imm(x), Operand::Imm(y), _) => {
                inst.erase();
                inst.op = if test.holds(x, y) { Op::Jump(target) } else { Op::Nothing };
            }
            (
                Test::Eq | Test::Ne,
                _,
                Operand::Imm(flag @ (0 | 1)),
                Some((Op::Binary(Binary::Compare(inner)), [x, y])),
            ) => {
                let (test, x, y) = if test.holds(1, flag) { (inner, x, y) } else { inner.negated(x, y) };
                (inst.op, inst.args) = (Op::Branch(test, target), smallvec![x, y]);
                self.simplify_branch(inst, test, target, x, y);
            }
            _ => {}
        }
    }

    fn reuse(&self, inst: &mut Inst) {
        let Some(computation) = computation(inst).filter(|_| inst.op != Op::Move) else { return };
        if let Op::Branch(..) = inst.op {
            let is_known = |&time: &u32| self.label_at < time && self.is_unchanged(computation, time);
            if self.failed_tests.get(&computation).is_some_and(is_known) {
                inst.erase();
            }
        } else if let Some(&holder) = self.holders.get(&computation)
            && self.facts[holder].is_some_and(|fact| self.label_at < fact.time)
            && self.definition(Operand::Reg(holder)) == Some(computation)
        {
            inst.become_move(Operand::Reg(holder));
        }
    }

    fn learn(&mut self, inst: &Inst, time: u32) {
        if inst.op.writes_memory() {
            (self.clobbered_at, self.memory_set_at) = (time, time);
        }
        let computation: Option<Computation> = computation(inst);
        match (inst.op, inst.to) {
            (Op::Label(_), _) => self.label_at = time,
            (Op::Branch(..), _) => self.failed_tests.extend(computation.map(|test| (test, time))),
            (_, Some(to)) => {
                (self.set_at[to], self.facts[to]) = (time, computation.map(|computation| Fact { computation, time }));
                if self.is_pinned(to) {
                    self.memory_set_at = time;
                } else if inst.op != Op::Move {
                    self.holders.extend(computation.map(|computation| (computation, to)));
                }
            }
            _ => {}
        }
    }
}
