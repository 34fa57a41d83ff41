//! The tree-walker. It runs each statement as it was lowered, with every local in memory, and optimises nothing.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::failure::{Outcome, fault};
use crate::ids::{Id, Table};
use crate::ir::{Action, Body, Call, Callee, DIVISION_BY_ZERO, Expr, ExprId, Label, LocalId, Piece, Width, select_arm};
use crate::machine::{FunctionId, Machine};
use crate::memory::Memory;
use crate::threads::Halt;

#[derive(Default)]
pub struct Cache {
    routines: Vec<Option<Rc<Routine>>>,
}

struct Routine {
    function: FunctionId,
    body: Rc<Body>,
    offsets: Table<LocalId, u32>,
    frame_size: u32,
    labels: Table<Label, usize>,
}

/// A call in progress.
struct Activation {
    routine: Rc<Routine>,
    frame: u64,
    /// The statement that is running.
    index: usize,
}

enum Flow {
    Next,
    Jump(Label),
    Transfer(Transfer),
}

/// How control leaves a call, for now or for good.
enum Transfer {
    Call(FunctionId),
    Return,
    Pause,
}

/// The calls in progress, innermost last.
pub struct Stack(Vec<Activation>);

impl Stack {
    pub fn new(machine: &mut Machine<'_, '_>, function: FunctionId, frame: u64) -> Outcome<Stack> {
        Ok(Stack(vec![activate(machine, function, frame)?]))
    }

    pub fn resume(&mut self, machine: &mut Machine<'_, '_>) -> Outcome<Halt> {
        self.walk(machine).map_err(|mut failure| {
            for Activation { routine, index, .. } in self.0.iter().rev() {
                failure.add_frame(machine.state.functions[routine.function].routine(), routine.body.stmts[*index].pos);
            }
            failure
        })
    }

    fn walk(&mut self, machine: &mut Machine<'_, '_>) -> Outcome<Halt> {
        while let Some(top) = self.0.last_mut() {
            match top.run_until_transfer(machine)? {
                Transfer::Call(callee) => {
                    let frame: u64 = top.end_of_frame();
                    if self.0.len() >= machine.state.depth_left() {
                        return machine.state.too_deep();
                    }
                    self.0.push(activate(machine, callee, frame)?);
                }
                Transfer::Return => {
                    self.0.pop();
                    if let Some(caller) = self.0.last_mut() {
                        caller.take_outputs(&mut machine.state.memory)?;
                        caller.index += 1;
                    }
                }
                Transfer::Pause => {
                    top.index += 1;
                    return Ok(Halt::Paused);
                }
            }
        }
        Ok(Halt::Returned)
    }
}

fn activate(machine: &mut Machine<'_, '_>, function: FunctionId, frame: u64) -> Outcome<Activation> {
    let routine: Rc<Routine> = match machine.state.walkable.routines.get(function.index()) {
        Some(Some(routine)) => Rc::clone(routine),
        _ => {
            let body: Rc<Body> = machine.body(function)?;
            let (offsets, frame_size) = body.frame_layout();
            let routine = Rc::new(Routine { function, offsets, frame_size, labels: body.label_indices(), body });
            let routines: &mut Vec<Option<Rc<Routine>>> = &mut machine.state.walkable.routines;
            routines.resize(routines.len().max(function.index() + 1), None);
            Rc::clone(routines[function.index()].insert(routine))
        }
    };
    machine.state.memory.check_frame(frame, routine.frame_size)?;
    Ok(Activation { routine, frame, index: 0 })
}

impl Activation {
    fn end_of_frame(&self) -> u64 {
        self.frame + u64::from(self.routine.frame_size)
    }

    fn run_until_transfer(&mut self, machine: &mut Machine<'_, '_>) -> Outcome<Transfer> {
        let (routine, mut index) = (&*self.routine, self.index);
        let outcome: Outcome<Transfer> = loop {
            match self.perform(machine, &routine.body.stmts[index].action) {
                Ok(Flow::Next) => index += 1,
                Ok(Flow::Jump(label)) => index = routine.labels[label] + 1,
                Ok(Flow::Transfer(transfer)) => break Ok(transfer),
                Err(failure) => break Err(failure),
            }
        };
        self.index = index;
        outcome
    }

    #[inline(always)]
    fn address(&self, local: LocalId, offset: u32) -> u64 {
        self.frame + u64::from(self.routine.offsets[local] + offset)
    }

    /// Most expressions are constants and locals, which this reads without a further call.
    #[inline(always)]
    fn value(&self, memory: &Memory, expr: ExprId) -> Outcome<u64> {
        let exprs: &Table<ExprId, Expr> = &self.routine.body.exprs;
        match exprs[expr] {
            Expr::Const(value) => Ok(value),
            Expr::Address(local, offset) => Ok(self.address(local, offset)),
            Expr::Load(Width::W64, address) if let Expr::Address(local, offset) = exprs[address] => {
                memory.load_word(self.address(local, offset))
            }
            _ => self.computed_value(memory, expr),
        }
    }

    fn computed_value(&self, memory: &Memory, expr: ExprId) -> Outcome<u64> {
        match self.routine.body.exprs[expr] {
            Expr::Load(Width::W64, address) => memory.load_word(self.value(memory, address)?),
            Expr::Load(width, address) => memory.load(width, self.value(memory, address)?),
            Expr::Unary(op, a) => Ok(op.apply(self.value(memory, a)?)),
            Expr::Binary(op, a, b) => {
                op.apply(self.value(memory, a)?, self.value(memory, b)?).map_or_else(|| fault(DIVISION_BY_ZERO), Ok)
            }
            Expr::Const(_) | Expr::Address(..) | Expr::After(..) => unreachable!("this is no computation"),
        }
    }

    #[inline(always)]
    fn perform(&self, machine: &mut Machine<'_, '_>, action: &Action) -> Outcome<Flow> {
        let memory: &mut Memory = &mut machine.state.memory;
        match *action {
            Action::Store { width, to, value } => {
                memory.store(width, self.value(memory, to)?, self.value(memory, value)?)?
            }
            Action::Copy { to, from, size } => {
                memory.copy(self.value(memory, to)?, self.value(memory, from)?, size as usize)?;
                machine.state.spend_on_bytes(size.into())?;
            }
            Action::Zero { to, size } => {
                memory.fill(self.value(memory, to)?, 0, size as usize)?;
                machine.state.spend_on_bytes(size.into())?;
            }
            Action::Label(_) | Action::Note(_) => {}
            Action::Jump(target) => return Ok(Flow::Jump(target)),
            Action::Branch { test, a, b, target } => {
                let is_taken: bool = test.holds(self.value(memory, a)?, self.value(memory, b)?);
                return Ok(if is_taken { Flow::Jump(target) } else { Flow::Next });
            }
            Action::Switch { value, ref arms, otherwise } => {
                return Ok(Flow::Jump(select_arm(arms, self.value(memory, value)? as i64).unwrap_or(otherwise)));
            }
            Action::Call(ref call) => {
                return self.start_call(machine, call).map(|callee| Flow::Transfer(Transfer::Call(callee)));
            }
            Action::Native { native, ref args, result } => {
                let args: SmallVec<[u64; 6]> =
                    args.iter().map(|&arg| self.value(memory, arg)).collect::<Outcome<_>>()?;
                let word: u64 = machine.call_native(native, &args, self.end_of_frame())?;
                if let Some(result) = result {
                    let memory: &mut Memory = &mut machine.state.memory;
                    memory.store(Width::W64, self.value(memory, result)?, word)?;
                }
            }
            Action::Steps(count) => machine.state.spend(count.into())?,
            Action::Pause => return Ok(Flow::Transfer(Transfer::Pause)),
            Action::Return => return Ok(Flow::Transfer(Transfer::Return)),
            Action::Unreachable => return fault(crate::ir::RETURNED_AFTER_ALL),
        }
        Ok(Flow::Next)
    }

    /// Puts the inputs where the callee's frame will be.
    fn start_call(&self, machine: &mut Machine<'_, '_>, call: &Call) -> Outcome<FunctionId> {
        let callee: FunctionId = match call.callee {
            Callee::Direct(function) => function,
            Callee::Indirect(address) => machine.state.function_at(self.value(&machine.state.memory, address)?)?,
        };
        let memory: &mut Memory = &mut machine.state.memory;
        let mut slot: u64 = self.end_of_frame();
        slot += call.outputs.iter().map(|(piece, _)| u64::from(piece.slot_size())).sum::<u64>();
        for &(piece, expr) in &call.inputs {
            memory.check_frame(slot, piece.slot_size())?;
            match piece {
                Piece::Scalar(_) => memory.store(Width::W64, slot, self.value(memory, expr)?)?,
                Piece::Bytes(size) => memory.copy(slot, self.value(memory, expr)?, size as usize)?,
            }
            slot += u64::from(piece.slot_size());
        }
        Ok(callee)
    }

    fn take_outputs(&self, memory: &mut Memory) -> Outcome<()> {
        let Action::Call(call) = &self.routine.body.stmts[self.index].action else { return Ok(()) };
        let mut slot: u64 = self.end_of_frame();
        for &(piece, to) in &call.outputs {
            memory.copy(self.value(memory, to)?, slot, piece.size() as usize)?;
            slot += u64::from(piece.slot_size());
        }
        Ok(())
    }
}
