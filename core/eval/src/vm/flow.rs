//! Tidies the jumps of three-address code.

use smallvec::SmallVec;

use super::code::{Code, Inst, Op, Operand};
use crate::ids::Table;
use crate::ir::Label;

/// How many instructions may precede the test of a loop that is repeated at its end.
const MAX_ROTATED: usize = 4;
const MAX_JUMP_CHAIN: usize = 8;

pub fn simplify(code: &mut Code) {
    code.insts.retain(|inst| inst.op != Op::Nothing);
    shorten_jumps(code);
    drop_unreached(code);
    straighten(code);
    drop_unused_labels(code);
}

fn bare(op: Op, model: &Inst) -> Inst {
    Inst { op, to: None, args: SmallVec::new(), spot: model.spot }
}

/// The branch that goes to `target` when this one does not branch.
fn inverted(branch: &Inst, target: Label) -> Option<Inst> {
    let (Op::Branch(test, _), &[a, b]) = (branch.op, &branch.args[..]) else { return None };
    let (test, a, b) = test.negated(a, b);
    Some(Inst { args: SmallVec::from_slice(&[a, b]), ..bare(Op::Branch(test, target), branch) })
}

/// The index of the first instruction from `start` on that is not a label.
fn first_real(code: &Code, start: usize) -> usize {
    start + code.insts[start..].iter().take_while(|inst| matches!(inst.op, Op::Label(_))).count()
}

fn shorten_jumps(code: &mut Code) {
    let labels: Table<Label, usize> = code.label_indices();
    for index in 0..code.insts.len() {
        let Some(mut end) = code.insts[index].op.target() else { continue };
        for _ in 0..MAX_JUMP_CHAIN {
            let Some(Op::Jump(next)) = code.insts.get(first_real(code, labels[end])).map(|inst| inst.op) else { break };
            end = next;
        }
        if let Op::Jump(target) | Op::Branch(_, target) | Op::Case(target) = &mut code.insts[index].op {
            *target = end;
        }
    }
}

fn drop_unreached(code: &mut Code) {
    let labels: Table<Label, usize> = code.label_indices();
    let mut is_reached: Vec<bool> = vec![false; code.insts.len()];
    let mut starts: Vec<usize> = vec![0];
    while let Some(start) = starts.pop() {
        for (inst, is_reached) in code.insts[start..].iter().zip(&mut is_reached[start..]) {
            if std::mem::replace(is_reached, true) {
                break;
            }
            starts.extend(inst.op.target().map(|target| labels[target]));
            if !inst.op.falls_through() {
                break;
            }
        }
    }
    let mut flags = is_reached.into_iter();
    code.insts.retain(|_| flags.next() == Some(true));
}

/// Drops jumps to the next instruction, and moves out of the way what a branch skips if that jumps or fails.
fn straighten(code: &mut Code) {
    let insts: Vec<Inst> = std::mem::take(&mut code.insts);
    let leads_to = |index: usize, target: Label| {
        insts[index..]
            .iter()
            .take_while(|inst| matches!(inst.op, Op::Label(_)))
            .any(|inst| inst.op == Op::Label(target))
    };
    let mut cold: Vec<Inst> = Vec::new();
    let mut index: usize = 0;
    while let Some(inst) = insts.get(index) {
        index += 1;
        let end: usize = match inst.op {
            Op::Jump(target) | Op::Branch(_, target) if leads_to(index, target) => continue,
            Op::Branch(..) => index + insts[index..].iter().take_while(|inst| !inst.op.is_boundary()).count(),
            _ => index,
        };
        match (inst.op, insts.get(end).map(|last| last.op)) {
            (Op::Branch(_, over), Some(Op::Jump(target))) if end == index && leads_to(end + 1, over) => {
                code.insts.extend(inverted(inst, target));
            }
            (Op::Branch(_, over), Some(Op::Unreachable)) if leads_to(end + 1, over) => {
                let label: Label = code.new_label();
                code.insts.extend(inverted(inst, label));
                cold.push(bare(Op::Label(label), inst));
                cold.extend_from_slice(&insts[index..=end]);
            }
            _ => {
                code.insts.push(inst.clone());
                continue;
            }
        }
        index = end + 1;
    }
    code.insts.append(&mut cold);
}

fn drop_unused_labels(code: &mut Code) {
    let mut is_target: Table<Label, bool> = Table::filled(code.label_count as usize, false);
    code.insts.iter().filter_map(|inst| inst.op.target()).for_each(|target| is_target[target] = true);
    code.insts.retain(|inst| !matches!(inst.op, Op::Label(label) if !is_target[label]));
}

/// Replaces a jump to a short test or to the return with a copy of that, which saves a loop one jump for each turn.
pub fn rotate_loops(code: &mut Code) {
    code.insts.retain(|inst| inst.op != Op::Nothing);
    let labels: Table<Label, usize> = code.label_indices();
    let mut label_after: Vec<Option<Label>> = vec![None; code.insts.len()];
    let mut replacements: Vec<Vec<Inst>> = Vec::with_capacity(code.insts.len());
    for index in 0..code.insts.len() {
        let mut replacement: Vec<Inst> = Vec::new();
        if let Op::Jump(target) = code.insts[index].op {
            let start: usize = first_real(code, labels[target]);
            let end: usize =
                start + code.insts[start..].iter().take(MAX_ROTATED).take_while(|inst| !inst.op.is_boundary()).count();
            match code.insts.get(end).map(|last| last.op) {
                Some(Op::Return) => replacement.extend_from_slice(&code.insts[start..=end]),
                Some(Op::Branch(_, exit)) => {
                    let body: Label = *label_after[end].get_or_insert_with(|| code.new_label());
                    replacement.extend_from_slice(&code.insts[start..end]);
                    replacement.extend(inverted(&code.insts[end], body));
                    replacement.push(bare(Op::Jump(exit), &code.insts[end]));
                }
                _ => {}
            }
        }
        replacements.push(replacement);
    }
    for ((inst, replacement), label) in std::mem::take(&mut code.insts).into_iter().zip(replacements).zip(label_after) {
        let label: Option<Inst> = label.map(|label| bare(Op::Label(label), &inst));
        if replacement.is_empty() {
            code.insts.push(inst)
        } else {
            code.insts.extend(replacement)
        }
        code.insts.extend(label);
    }
    decide_known_branches(code);
    simplify(code);
}

/// Settles a branch on a flag that the instruction before it has just set.
fn decide_known_branches(code: &mut Code) {
    for index in 1..code.insts.len() {
        let (before, inst) = (&code.insts[index - 1], &code.insts[index]);
        if let (Op::Move, Some(flag), &[Operand::Imm(value)]) = (before.op, before.to, &before.args[..])
            && let (Op::Branch(test, target), &[Operand::Reg(tested), Operand::Imm(other)]) = (inst.op, &inst.args[..])
            && tested == flag
        {
            code.insts[index] = bare(if test.holds(value, other) { Op::Jump(target) } else { Op::Nothing }, inst);
        }
    }
}
