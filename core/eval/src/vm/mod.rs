//! The register VM. A register is a word of the frame, so a local and its fields are operands as they are.
//!
//! A routine is first compiled as it was lowered. One that has a loop, or has been called often, also goes through
//! `inline`, `propagate`, `liveness` and `flow`.

mod assemble;
mod bytecode;
mod code;
mod execute;
mod flow;
mod inline;
mod liveness;
mod propagate;
mod select;
mod usage;

use std::rc::Rc;

use aowlsem_nif::Pos;

use crate::failure::{Failure, Outcome};
use crate::ids::{Id, Table, define_id};
use crate::ir::Body;
use crate::machine::{FunctionId, Machine, State};
use bytecode::Instr;
use code::Code;
pub use execute::Stack;
use inline::Reach;

define_id! {
    SpotId;
}

/// After this many calls a routine is worth optimising.
const WARM_CALLS: u32 = 40;
/// Liveness takes a bit for each register at each label.
const MAX_LIVENESS_BITS: usize = 1 << 29;

/// A place in a function, and the call through which that was inlined.
#[derive(Clone, Copy)]
struct Spot {
    function: FunctionId,
    pos: Pos,
    caller: Option<SpotId>,
}

/// A compiled function. It is never dropped or moved, since calls in progress point into it.
struct Compiled {
    instrs: Vec<Instr>,
    spot_of_instr: Vec<SpotId>,
    spots: Table<SpotId, Spot>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: *const Instr,
    /// The frame, with the arguments of the calls that it makes.
    frame_size: u32,
    calls: u32,
}

#[derive(Default)]
pub struct Cache {
    entries: Vec<Option<Entry>>,
    compiled: Vec<Compiled>,
}

fn compile(machine: &mut Machine<'_, '_>, function: FunctionId, is_warm: bool) -> Outcome<Entry> {
    let body: Rc<Body> = machine.body(function)?;
    let optimizes: bool = is_warm || body.has_loop;
    let inlined: inline::Inlined =
        inline::flatten(machine, function, &body, if is_warm { Reach::Everywhere } else { Reach::Loops });
    let mut code: Code = select::select(&inlined)?;
    if optimizes && code.registers.len() * code.label_count as usize <= MAX_LIVENESS_BITS {
        optimize(&mut code);
    }
    let assembled: assemble::Assembled = assemble::assemble(&code, (!is_warm).then_some(function))?;
    let entry = Entry { start: assembled.instrs.as_ptr(), frame_size: assembled.frame_size, calls: 0 };
    let cache: &mut Cache = &mut machine.state.bytecode;
    cache.compiled.push(Compiled { instrs: assembled.instrs, spot_of_instr: assembled.spots, spots: inlined.spots });
    cache.entries.resize(cache.entries.len().max(function.index() + 1), None);
    cache.entries[function.index()] = Some(entry);
    Ok(entry)
}

fn optimize(code: &mut Code) {
    flow::simplify(code);
    liveness::prune(code);
    for _ in 0..2 {
        propagate::propagate(code);
        flow::simplify(code);
        liveness::prune(code);
    }
    flow::rotate_loops(code);
    liveness::prune(code);
    flow::simplify(code);
}

/// Counts a call of a function that is not fully optimised. Gives its better code once that is due.
fn warm_up(machine: &mut Machine<'_, '_>, function: FunctionId) -> Outcome<Option<Entry>> {
    let Some(entry) = &mut machine.state.bytecode.entries[function.index()] else { return Ok(None) };
    entry.calls += 1;
    if entry.calls < WARM_CALLS { Ok(None) } else { compile(machine, function, true).map(Some) }
}

/// Adds the calls that were in progress at an instruction to a trace.
fn add_frames(state: &State<'_>, instr: *const Instr, failure: &mut Failure) {
    let mut all = state.bytecode.compiled.iter().rev();
    let Some(compiled) = all.find(|compiled| compiled.instrs.as_ptr_range().contains(&instr)) else { return };
    let index: usize = (instr.addr() - compiled.instrs.as_ptr().addr()) / size_of::<Instr>();
    let innermost: Spot = compiled.spots[compiled.spot_of_instr[index]];
    for spot in std::iter::successors(Some(innermost), |spot| Some(compiled.spots[spot.caller?])) {
        failure.add_frame(state.functions[spot.function].routine(), spot.pos);
    }
}
