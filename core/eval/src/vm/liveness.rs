//! Drops the instructions whose values are never read, and computes values straight into their destinations.

use super::code::{Code, Home, Inst, Op, Operand, Reg};
use crate::ids::Table;
use crate::ir::Label;

/// How far back from a move the instruction that computes its value is looked for.
const MAX_LOOKBACK: usize = 24;

#[derive(Clone)]
struct Live(Vec<u64>);

impl Live {
    fn has(&self, reg: Reg) -> bool {
        self.0[reg.0 as usize / 64] >> (reg.0 % 64) & 1 != 0
    }

    fn set(&mut self, reg: Reg, is_live: bool) {
        let word: &mut u64 = &mut self.0[reg.0 as usize / 64];
        *word = *word & !(1 << (reg.0 % 64)) | u64::from(is_live) << (reg.0 % 64);
    }

    fn is_dead(&self, code: &Code, inst: &Inst) -> bool {
        inst.is_removable() && inst.to.is_some_and(|to| !self.has(to) && !code.is_pinned(to))
    }

    /// Goes from what is live after an instruction to what is live before it.
    fn step_back(&mut self, inst: &Inst, at_labels: &Table<Label, Option<Live>>) {
        if !inst.op.falls_through() {
            self.0.fill(0);
        }
        if let Some(there) = inst.op.target().and_then(|target| at_labels[target].as_ref()) {
            self.0.iter_mut().zip(&there.0).for_each(|(ours, theirs)| *ours |= theirs);
        }
        inst.to.into_iter().for_each(|to| self.set(to, false));
        inst.reads().for_each(|reg| self.set(reg, true));
    }
}

pub fn prune(code: &mut Code) {
    let mut live = Live(vec![0; code.registers.len().div_ceil(64)]);
    let mut at_labels: Table<Label, Option<Live>> = Table::filled(code.label_count as usize, None);
    let mut has_changed: bool = true;
    while std::mem::take(&mut has_changed) {
        for inst in code.insts.iter().rev() {
            match inst.op {
                Op::Label(label) if at_labels[label].as_ref().is_none_or(|known| known.0 != live.0) => {
                    (at_labels[label], has_changed) = (Some(live.clone()), true);
                }
                _ if live.is_dead(code, inst) => {}
                _ => live.step_back(inst, &at_labels),
            }
        }
    }
    for index in (0..code.insts.len()).rev() {
        if live.is_dead(code, &code.insts[index]) || forward_move(code, index, &live) {
            code.insts[index].erase();
        }
        live.step_back(&code.insts[index], &at_labels);
    }
    code.insts.retain(|inst| inst.op != Op::Nothing);
}

/// If the instruction moves a value that dies there, makes its maker write to the destination instead.
fn forward_move(code: &mut Code, index: usize, live: &Live) -> bool {
    let inst: &Inst = &code.insts[index];
    let (Op::Move, Some(to), &[Operand::Reg(from)]) = (inst.op, inst.to, &inst.args[..]) else { return false };
    if to == from || live.has(from) || code.registers[from] != Home::Anywhere {
        return to == from;
    }
    let is_pinned: bool = code.is_pinned(to);
    for earlier in code.insts[index.saturating_sub(MAX_LOOKBACK)..index].iter_mut().rev() {
        if earlier.to == Some(from) {
            earlier.to = Some(to);
            return true;
        }
        let interferes: bool = earlier.to == Some(to) || earlier.reads().any(|reg| reg == to || reg == from);
        if interferes || earlier.op.is_boundary() || (is_pinned && earlier.op.uses_memory()) {
            break;
        }
    }
    false
}
