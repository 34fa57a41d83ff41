//! The frame of a function: its inputs and outputs, its entry and its exit.

use aowlsem_ir::{Routine, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::{Binding, Lowerer, Note, Role, Value};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, ExprId, Piece, Stmt, Width};
use crate::types::{Passing, Signature, Ty};

/// How many statements cost one step.
const STATEMENTS_PER_STEP: usize = 6;
/// Of a longer body, most is in branches that one run does not take.
const MAX_COUNTED_STATEMENTS: usize = 600;

impl<'a> Lowerer<'_, 'a> {
    pub fn routine(&mut self, sym: Sym) -> Outcome<()> {
        let head: Node<'a> = self.routine_head(sym)?;
        self.locate(head);
        let signature: &'a Signature<'a> = self.machine.signature(head)?;
        if let Some(builtin) = self.builtin(sym, head) {
            self.declare_outputs(signature.result, signature.raises);
            let args: Vec<Value> = self.declare_inputs(signature);
            let value: Value = self.call_builtin(builtin, signature, &args)?;
            return self.set_result(value);
        }
        if signature.coroutine.is_some() {
            return self.coroutine_entry(sym, signature);
        }
        self.routine_body(sym, signature)
    }

    /// Lowers the code of a routine, from the declaration of its outputs and inputs to its exit.
    pub fn routine_body(&mut self, sym: Sym, signature: &'a Signature<'a>) -> Outcome<()> {
        let decl: Node<'a> = self.whole_routine(sym)?;
        let Routine { pragmas, body, .. } = Routine::of(decl);
        if body.is_empty() {
            return invalid(format!("`{}` has no body", self.machine.program().show_sym(sym)));
        }
        self.is_unmanaged = pragmas.has_pragma(Tag::NoDestroy);
        if !decl.is(Tag::Iterator) {
            self.declare_outputs(signature.result, signature.raises);
        }
        let args: Vec<Value> = self.declare_inputs(signature);
        let environment: Option<ExprId> = self.takes_environment(sym).then(|| self.declare_pointer_input());
        self.observe_routine(sym, decl);
        self.observe_entry(sym, decl, &args);
        self.clear_outputs();
        self.open_scope();
        self.enter_root(Some(sym), decl, environment)?;
        for (param, &arg) in signature.params.iter().zip(&args) {
            self.bind_param(param.decl, arg, param.passing == Passing::Sink)?;
        }
        self.check_preconditions(pragmas)?;
        self.stmt(body)?;
        self.close_scope()?;
        self.reach_exit();
        self.observe_exit();
        Ok(())
    }

    pub fn root_expression(&mut self, expr: Node<'a>, ty: Ty) -> Outcome<()> {
        self.locate(expr);
        self.declare_outputs(ty, true);
        self.clear_outputs();
        self.open_scope();
        self.enter_root(None, expr, None)?;
        let value: Value = self.owned(expr, ty)?;
        self.set_result(value)?;
        self.close_scope()
    }

    pub fn module(&mut self, module: Name) -> Outcome<()> {
        let Some(root) = self.machine.module_root(module)? else { return Ok(()) };
        self.locate(root);
        self.is_module = true;
        let has_started: u64 = self.machine.start_flag(crate::machine::Origin::Module(module))?;
        self.run_once(has_started, |this| {
            this.observe_module(module, root);
            this.open_scope();
            this.enter_module_root(root)?;
            this.stmt(root)?;
            this.close_scope()
        })
    }

    /// Emits code that runs only while the flag at `has_started` is clear, and sets it.
    pub fn run_once(&mut self, has_started: u64, build: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let flag: ExprId = self.constant(has_started);
        let is_set: ExprId = self.body.load(Width::W64, flag);
        self.when(is_set, false, |this| {
            this.store_constant(Width::W64, flag, 1);
            build(this)
        })
    }

    pub fn declare_outputs(&mut self, result: Ty, raises: bool) {
        self.result = (result != Ty::VOID).then(|| (result, self.new_local(self.info(result).piece()).0));
        self.error = raises.then(|| self.new_local(Piece::Scalar(Width::W64)).0);
        self.body.output_count = self.body.locals.len();
    }

    /// The place of each parameter.
    pub fn declare_inputs(&mut self, signature: &Signature<'a>) -> Vec<Value> {
        let declare = |param: &crate::types::Param<'a>| match param.passing {
            Passing::Omitted => self.void(),
            Passing::Address => Value::place(param.ty, self.declare_pointer_input()),
            Passing::Copy | Passing::Sink => Value::place(param.ty, self.declare_input(self.info(param.ty).piece())),
        };
        signature.params.iter().map(declare).collect()
    }

    /// The address of a new input.
    pub fn declare_input(&mut self, piece: Piece) -> ExprId {
        self.body.input_count += 1;
        self.new_local(piece).1
    }

    /// The value of a new input.
    pub fn declare_pointer_input(&mut self) -> ExprId {
        let address: ExprId = self.declare_input(Piece::Scalar(self.word_width()));
        self.load_word(address, 0)
    }

    /// An error may leave the routine before it has declared its result, which the caller then destroys.
    fn clear_outputs(&mut self) {
        if let Some(error) = self.error {
            let address: ExprId = self.body.address(error);
            self.store_constant(Width::W64, address, 0);
            if let Some(result) = self.result_place() {
                self.zero(result.ty, result.expr);
            }
        }
    }

    pub fn result_place(&mut self) -> Option<Value> {
        self.result.map(|(ty, local)| Value::place(ty, self.body.address(local)))
    }

    pub fn set_result(&mut self, value: Value) -> Outcome<()> {
        let result: Value = self.result_place().unwrap_or(value);
        let value: Value = self.coerce(value, result.ty)?;
        self.store(result.expr, if self.result.is_some() { value } else { Value { ty: Ty::VOID, ..value } })
    }

    /// Names an argument that is already in a place of its own.
    pub fn bind_param(&mut self, decl: Node<'a>, arg: Value, is_owned: bool) -> Outcome<()> {
        let Some(sym) = decl.declared_sym().filter(|_| arg.ty != Ty::VOID) else { return Ok(()) };
        let var = (is_owned && self.manages(arg.ty)).then(|| self.own_in_scope(arg));
        self.expansion().bindings.insert(sym, Binding { ty: arg.ty, address: arg.expr, var, role: Role::Parameter });
        if let Some(captured) = self.captured(sym) {
            let value: Value = self.symbol(sym)?;
            self.expansion().bindings.insert(sym, captured);
            self.overwrite(Value::place(captured.ty, captured.address), value, false)?;
        }
        Ok(())
    }

    /// Places the label that every `return` jumps to.
    fn reach_exit(&mut self) {
        self.label(self.exit);
        self.exit = self.body.new_label();
    }

    /// The steps that running `count` statements costs, if steps are counted.
    pub fn steps_for(&self, count: usize) -> Option<Stmt> {
        let action = Action::Steps(1 + (count.min(MAX_COUNTED_STATEMENTS) / STATEMENTS_PER_STEP) as u32);
        self.machine.state.options.limits.steps.map(|_| Stmt { action, pos: self.pos })
    }

    pub fn finish(&mut self) -> Outcome<()> {
        self.reach_exit();
        self.leave_coroutine()?;
        self.emit(Action::Return);
        self.decide_moves();
        self.elide_hooks();
        let stmts: Vec<Stmt> = std::mem::take(&mut self.body.stmts);
        self.pos = stmts[0].pos;
        self.body.stmts.extend(self.steps_for(stmts.len()));
        self.dispatch_on_state()?;
        if let Some(flag) = self.overflow_flag {
            let address: ExprId = self.body.address(flag);
            self.zero(Ty::BOOL, address);
        }
        for stmt in stmts {
            self.pos = stmt.pos;
            match stmt.action {
                Action::Note(note) => self.expand_note(self.notes[note])?,
                _ => self.body.stmts.push(stmt),
            }
        }
        self.move_locals_to_state();
        self.body.tidy();
        Ok(())
    }

    fn expand_note(&mut self, note: Note) -> Outcome<()> {
        match note {
            Note::Hook { hook, ty, place } => return self.call_hook(hook, ty, &[place]),
            Note::Suspend => self.emit(Action::Return),
            _ => {}
        }
        Ok(())
    }
}
