//! Passive procs and closure iterators.
//!
//! Each becomes two functions. The entry allocates its state, stores the arguments there, and gives a continuation.
//! The other is that continuation's routine: the body, with its locals in the state, started by a jump to where it
//! last stopped.

use aowlsem_nif::{Node, Sym};

use super::calls::Prepared;
use super::closures::{ATTACHMENT, CELL_HEADER_WORDS};
use super::scopes::{Cleanup, Landing};
use super::{Lowerer, Note, Owner, Value};
use crate::failure::{Outcome, invalid, unsupported};
use crate::ids::Table;
use crate::ir::{Action, Arm, Binary, Call, Expr, ExprId, Label, LocalId, Piece, Pieces};
use crate::machine::{FunctionId, Origin};
use crate::natives::Native;
use crate::types::{Coroutine, Signature, Ty};

/// The words of the state. The first four are the library's `CoroutineBase`.
const CALLER: u32 = 1;
const SELF: u32 = 3;
const RESUME_POINT: u32 = 4;
const HAS_YIELDED: u32 = 5;
/// Where the outputs or each yielded value go, or nil.
const DESTINATION: u32 = 6;
const HEADER_WORDS: u32 = 8;

/// The word of a closure iterator's cell that points to the captured variables.
const ENVIRONMENT: u32 = CELL_HEADER_WORDS;

/// The continuation that it returns, and the address of its state, stay in the frame.
const FRAME_LOCALS: usize = 2;

pub struct Resumable {
    function: FunctionId,
    kind: Coroutine,
    yielded: Ty,
    next: ExprId,
    state: ExprId,
    /// Where it goes on after each suspension.
    resume_points: Vec<Label>,
    /// `delay()` has handed out its continuation, so the next `suspend()` parks it.
    is_handed_out: bool,
}

fn outputs_size(lowerer: &Lowerer<'_, '_>, signature: &Signature<'_>) -> u32 {
    let is_proc: bool = signature.coroutine == Some(Coroutine::PassiveProc);
    if is_proc { lowerer.info(signature.result).piece().slot_size() + 8 * u32::from(signature.raises) } else { 0 }
}

impl<'a> Lowerer<'_, 'a> {
    fn continuation_piece(&self) -> Piece {
        Piece::Bytes(2 * self.word())
    }

    /// The body of `Origin::Resume`.
    pub fn resumable_routine(&mut self, sym: Sym, function: FunctionId) -> Outcome<()> {
        let head: Node<'a> = self.routine_head(sym)?;
        let signature: &'a Signature<'a> = self.machine.signature(head)?;
        let kind: Coroutine = signature.coroutine.unwrap_or(Coroutine::PassiveProc);
        if signature.raises && kind != Coroutine::PassiveProc {
            return unsupported("the engines cannot run a closure iterator that raises");
        }
        let (next, state) = (self.new_local(self.continuation_piece()).1, self.declare_pointer_input());
        let (yielded, resume_points) = (signature.result, Vec::new());
        self.coroutine = Some(Resumable { function, kind, yielded, next, state, resume_points, is_handed_out: false });
        self.routine_body(sym, signature)
    }

    /// Its inputs are the arguments, the destination, the caller's continuation and the environment.
    pub fn coroutine_entry(&mut self, sym: Sym, signature: &'a Signature<'a>) -> Outcome<()> {
        let resume: FunctionId = self.machine.function(Origin::Resume(sym));
        self.machine.body(resume)?;
        let next: ExprId = self.new_local(self.continuation_piece()).1;
        self.body.output_count = 1;
        self.declare_inputs(signature);
        let params: Vec<LocalId> = self.body.locals.ids().skip(1).collect();
        let (destination, caller) = (self.declare_pointer_input(), self.declare_input(self.continuation_piece()));
        let has_cell: bool = signature.coroutine == Some(Coroutine::ClosureIterator);
        let context: Option<ExprId> = (has_cell || self.takes_environment(sym)).then(|| self.declare_pointer_input());
        let cell: Option<ExprId> = context.filter(|_| has_cell);
        let state: ExprId = self.state_for(resume, cell)?;
        let mut offset: u32 = HEADER_WORDS * self.word() + outputs_size(self, signature);
        for param in params {
            let (piece, from, to) =
                (self.body.locals[param], self.body.address(param), self.body.offset(state, offset));
            self.emit(Action::Copy { to, from, size: piece.slot_size() });
            offset += piece.slot_size();
        }
        if let Some(context) = context.filter(|_| self.takes_environment(sym)) {
            let environment: ExprId = if has_cell { self.load_word(context, ENVIRONMENT) } else { context };
            let slot: ExprId = self.body.offset(state, offset);
            self.store_word(slot, 0, environment);
        }
        let to: ExprId = self.body.offset(state, CALLER * self.word());
        self.emit(Action::Copy { to, from: caller, size: 2 * self.word() });
        self.store_word(state, DESTINATION, destination);
        let routine: ExprId = self.constant(resume.address());
        self.set_continuation(next, routine, state);
        Ok(())
    }

    /// A new state, or the one that a closure iterator's cell already has.
    fn state_for(&mut self, resume: FunctionId, cell: Option<ExprId>) -> Outcome<ExprId> {
        let allocate = |this: &mut Self| -> Outcome<ExprId> {
            let size: ExprId = this.constant(this.machine.state.functions[resume].state_size.into());
            let (state, base) =
                (this.native(Native::AllocateZeroed, &[size]), this.machine.program().system_sym("CoroutineBase"));
            let base: Ty = this.machine.resolve_named(base)?;
            this.set_class(base, state)?;
            this.store_word(state, SELF, state);
            Ok(state)
        };
        let Some(cell) = cell else { return allocate(self) };
        let state: ExprId = self.load_word(cell, ATTACHMENT);
        self.when(state, false, |this| allocate(this).map(|state| this.store_word(cell, ATTACHMENT, state)))?;
        Ok(state)
    }

    /// The cell of a new value of a closure iterator. It keeps the captured variables alive.
    pub fn new_iterator_cell(&mut self, environment: Option<ExprId>) -> Outcome<ExprId> {
        let size: ExprId = self.constant(((ENVIRONMENT + 1) * self.word()).into());
        let cell: ExprId = self.native(Native::AllocateZeroed, &[size]);
        if let Some(environment) = environment {
            self.add_to_count(environment, 1);
            self.store_word(cell, ENVIRONMENT, environment);
        }
        Ok(cell)
    }

    fn set_continuation(&mut self, continuation: ExprId, routine: ExprId, state: ExprId) {
        self.store_word(continuation, 0, routine);
        self.store_word(continuation, 1, state);
    }

    fn continuation(&mut self, routine: ExprId, state: ExprId) -> Outcome<Value> {
        let ty: Ty = self.machine.resolve_named(Sym::CONTINUATION)?;
        let continuation: Value = self.temporary(ty);
        self.set_continuation(continuation.expr, routine, state);
        Ok(continuation)
    }

    fn stop_continuation(&mut self) -> Outcome<Value> {
        let nil: ExprId = self.constant(0);
        self.continuation(nil, nil)
    }

    fn resumable(&mut self) -> Outcome<&mut Resumable> {
        self.coroutine.as_mut().map_or_else(|| invalid("only a passive routine or a closure iterator can suspend"), Ok)
    }

    /// What makes this coroutine go on from its next suspension.
    fn resumption(&mut self) -> Outcome<Value> {
        let Resumable { function, state, .. } = *self.resumable()?;
        let routine: ExprId = self.constant(function.address());
        self.continuation(routine, state)
    }

    /// `delay()`.
    pub fn own_continuation(&mut self) -> Outcome<Value> {
        self.resumable()?.is_handed_out = true;
        self.resumption()
    }

    /// `suspend()`.
    pub fn suspend_stmt(&mut self) -> Outcome<Value> {
        let Resumable { is_handed_out, state, .. } = *self.resumable()?;
        let nil: ExprId = self.constant(0);
        let next: Value = if is_handed_out { self.continuation(nil, state)? } else { self.resumption()? };
        self.resumable()?.is_handed_out = false;
        self.suspend(next)?;
        Ok(self.void())
    }

    /// Returns `continuation`, and goes on from here when it is next resumed.
    fn suspend(&mut self, continuation: Value) -> Outcome<()> {
        let label: Label = self.body.new_label();
        let resumable: &mut Resumable = self.resumable()?;
        resumable.resume_points.push(label);
        let (number, next, state) = (resumable.resume_points.len() as u64, resumable.next, resumable.state);
        let number: ExprId = self.constant(number);
        self.store_word(state, RESUME_POINT, number);
        self.store(next, continuation)?;
        self.observe_suspension();
        self.note(Note::Suspend);
        self.label(label);
        self.observe_resumption();
        Ok(())
    }

    pub fn yield_to_resumer(&mut self, node: Node<'a>) -> Outcome<()> {
        let Resumable { yielded, state, .. } = *self.resumable()?;
        if !node.is_empty() {
            let (value, destination) = (self.owned(node, yielded)?, self.load_word(state, DESTINATION));
            self.overwrite(Value::place(yielded, destination), value, true)?;
        }
        let one: ExprId = self.constant(1);
        self.store_word(state, HAS_YIELDED, one);
        let next: Value = self.resumption()?;
        self.suspend(next)
    }

    /// Calls the entry of a coroutine.
    fn enter(&mut self, mut call: Prepared<'a>, destination: ExprId, caller: Value) -> Outcome<Value> {
        let (callee, environment) = self.settle_call(&mut call)?;
        let pointer = Piece::Scalar(self.word_width());
        let mut inputs: Pieces = self.inputs(call.signature, &call.args)?;
        inputs.extend([(pointer, destination), (self.continuation_piece(), caller.expr)]);
        inputs.extend(environment.map(|environment| (pointer, environment)));
        let next: Value = self.temporary(caller.ty);
        let outputs: Pieces = [(self.continuation_piece(), next.expr)].into_iter().collect();
        self.emit(Action::Call(Box::new(Call { callee, outputs, inputs })));
        Ok(next)
    }

    /// `delay f(args)`.
    pub fn start_task(&mut self, call: Prepared<'a>) -> Outcome<Value> {
        let (nowhere, nobody) = (self.constant(0), self.stop_continuation()?);
        self.enter(call, nowhere, nobody)
    }

    /// A coroutine suspends until the callee is done; any other routine drives the callee to its end.
    pub fn call_passive(&mut self, call: Prepared<'a>) -> Outcome<(Value, Option<ExprId>)> {
        let (signature, size) = (call.signature, outputs_size(self, call.signature));
        let outputs: ExprId = if size == 0 { self.constant(0) } else { self.new_local(Piece::Bytes(size)).1 };
        if size > 0 {
            self.emit(Action::Zero { to: outputs, size });
        }
        let caller: Value = if self.coroutine.is_some() { self.resumption()? } else { self.stop_continuation()? };
        let next: Value = self.enter(call, outputs, caller)?;
        if self.coroutine.is_some() {
            self.suspend(next)?;
        } else {
            let complete: Sym = self.machine.program().system_sym("complete");
            self.call_named(complete, &[next])?;
        }
        let error: Option<ExprId> = signature.raises.then(|| self.body.offset(outputs, size - 8));
        Ok((Value::place(signature.result, outputs).owned_by(Owner::Nobody), error))
    }

    /// A `for` loop over a closure or passive iterator, whose steps go through the scheduler.
    pub fn resuming_loop(&mut self, node: Node<'a>, call: Node<'a>, exit: Landing) -> Outcome<()> {
        let call: Prepared<'a> = self.prepare_call(call)?;
        let (kind, item) = (call.signature.coroutine, self.temporary(call.signature.result));
        if matches!(kind, None | Some(Coroutine::PassiveProc)) {
            return invalid("a `for` loop is over something that is not an iterator");
        }
        let item: Value = item.owned_by(Owner::Other);
        self.clear(item)?;
        if self.manages(item.ty) {
            self.own_in_scope(item);
        }
        let nobody: Value = self.stop_continuation()?;
        let next: Value = self.enter(call, item.expr, nobody)?;
        let state: ExprId = self.load_word(next.expr, 1);
        let state: ExprId = self.snapshot(state);
        if kind == Some(Coroutine::PassiveIterator) {
            self.add_cleanup(Cleanup::Free(state));
        }
        let (done, advance) = (self.body.new_label(), self.machine.program().system_sym("advance"));
        self.repeat(|this| {
            let after: Value = this.call_named(advance, &[next])?;
            this.store(next.expr, after)?;
            let (routine, has_yielded) = (this.load_word(next.expr, 0), this.load_word(state, HAS_YIELDED));
            this.branch_if(routine, false, done);
            this.when(has_yielded, true, |this| {
                let no: ExprId = this.constant(0);
                this.store_word(state, HAS_YIELDED, no);
                this.turn(node, exit, |this| this.bind_pattern(node.kid(1), item))
            })
        })?;
        self.label(done);
        Ok(())
    }

    /// The end of a coroutine's body. A proc hands over its outputs and frees its state; an iterator stays finished.
    pub fn leave_coroutine(&mut self) -> Outcome<()> {
        let Some(&Resumable { kind, next, state, .. }) = self.coroutine.as_ref() else { return Ok(()) };
        if kind != Coroutine::PassiveProc {
            let (stop, end) = (self.stop_continuation()?, self.body.new_label());
            let resumable: &mut Resumable = self.resumable()?;
            resumable.resume_points.push(end);
            let number = resumable.resume_points.len() as u64;
            let number: ExprId = self.constant(number);
            self.store_word(state, RESUME_POINT, number);
            self.label(end);
            return self.store(next, stop);
        }
        let outputs = self.body.locals.rows()[FRAME_LOCALS..self.body.output_count].iter();
        let (size, to) = (outputs.map(|output| output.slot_size()).sum(), self.load_word(state, DESTINATION));
        let from: ExprId = self.body.offset(state, HEADER_WORDS * self.word());
        self.when(to, true, |this| {
            this.emit(Action::Copy { to, from, size });
            Ok(())
        })?;
        let caller: ExprId = self.body.offset(state, CALLER * self.word());
        self.emit(Action::Copy { to: next, from: caller, size: 2 * self.word() });
        self.native_effect(Native::Free, &[state]);
        Ok(())
    }

    /// The first statement of a coroutine's body.
    pub fn dispatch_on_state(&mut self) -> Outcome<()> {
        let Some(resumable) = &self.coroutine else { return Ok(()) };
        let arm = |(&target, number): (&Label, i64)| Arm { first: number, last: number, target };
        let (arms, state) = (resumable.resume_points.iter().zip(1..).map(arm).collect(), resumable.state);
        let (value, otherwise) = (self.load_word(state, RESUME_POINT), self.body.new_label());
        self.emit(Action::Switch { value, arms, otherwise });
        self.label(otherwise);
        Ok(())
    }

    /// Puts the locals of a coroutine in its state, in their order, where they outlast each return.
    pub fn move_locals_to_state(&mut self) {
        let Some(&Resumable { function, state, .. }) = self.coroutine.as_ref() else { return };
        let (offsets, size): (Table<LocalId, u32>, u32) = self.body.frame_layout();
        let kept: u32 = self.body.locals.rows()[..FRAME_LOCALS].iter().map(|local| local.slot_size()).sum();
        let header: u32 = HEADER_WORDS * self.word();
        for id in self.body.exprs.ids() {
            if let Expr::Address(local, offset) = self.body.exprs[id]
                && local.0 as usize >= FRAME_LOCALS
            {
                let offset: ExprId = self.constant((offsets[local] - kept + header + offset).into());
                self.body.exprs[id] = Expr::Binary(Binary::Add, state, offset);
            }
        }
        self.body.locals = self.body.locals.rows()[..FRAME_LOCALS].iter().copied().collect();
        (self.body.output_count, self.body.input_count) = (1, 1);
        self.machine.state.functions[function].state_size = size - kept + header;
    }
}
