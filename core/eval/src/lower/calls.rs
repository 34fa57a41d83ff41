//! Calls.

use aowlsem_ir::Classify;
use aowlsem_nif::{Node, Sym, Tag};

use super::{Lowerer, Role, Value};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, Call, Callee, ExprId, Piece, Pieces, Width};
use crate::machine::Origin;
use crate::natives::Native;
use crate::types::{Coroutine, Passing, Shape, Signature, Ty};

/// What is called, before the arguments have settled it.
#[derive(Clone, Copy)]
pub enum Target {
    Routine(Sym),
    Method(Sym),
    Value(Value),
}

/// What the result of a call is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    /// It initialises a variable.
    Variable,
    Operand,
}

/// A call whose operands are lowered, but may not have run yet.
pub struct Prepared<'a> {
    pub target: Target,
    pub signature: &'a Signature<'a>,
    pub args: Vec<Value>,
}

impl<'a> Lowerer<'_, 'a> {
    pub fn call(&mut self, node: Node<'a>, receiver: Receiver) -> Outcome<Value> {
        let first_move: usize = self.late_moves.len();
        let prepared: Prepared<'a> = self.prepare_call(node)?;
        let signature: &'a Signature<'a> = prepared.signature;
        self.locate(node);
        if let Target::Routine(sym) = prepared.target {
            let head: Node<'a> = self.routine_head(sym)?;
            if let Some(builtin) = self.builtin(sym, head) {
                return self.defer(|this| this.call_builtin(builtin, signature, &prepared.args));
            }
        }
        match signature.coroutine {
            Some(Coroutine::PassiveProc) if node.is(Tag::Delay) => return self.defer(|this| this.start_task(prepared)),
            Some(Coroutine::PassiveProc) => {}
            Some(_) => return invalid("an iterator is called outside a `for` loop"),
            None if signature.raises => {}
            None => return self.defer(|this| Ok(this.emit_prepared(prepared)?.0)),
        }
        let (result, error) = match signature.coroutine {
            Some(_) => self.call_passive(prepared)?,
            None => self.emit_prepared(prepared)?,
        };
        let Some(error) = error else { return Ok(result) };
        self.finish_moves_from(first_move)?;
        let result: Value = if receiver == Receiver::Operand { self.keep_as_variable(result)? } else { result };
        self.propagate(error, result).map(|()| result)
    }

    /// The routine that `node` names, unless it is a variable.
    pub fn named_routine(&mut self, node: Node<'a>) -> Outcome<Option<(Sym, Node<'a>)>> {
        let Some(sym) = node.as_sym().filter(|&sym| self.binding(sym).is_none()) else { return Ok(None) };
        Ok(Some((sym, self.outer_declaration(sym)?)).filter(|(_, decl)| decl.is_routine()))
    }

    pub fn prepare_call(&mut self, node: Node<'a>) -> Outcome<Prepared<'a>> {
        let (target, routine) = match self.named_routine(node.kid(0))? {
            Some((sym, decl)) if decl.is(Tag::Method) && !node.is(Tag::ProcCall) && !self.is_exact(node.kid(1)) => {
                (Target::Method(sym), decl)
            }
            Some((sym, decl)) if !decl.is(Tag::Iterator) => (Target::Routine(sym), decl),
            _ => {
                let value: Value = self.plain_value(node.kid(0))?;
                let (Shape::Routine(routine) | Shape::Closure(routine)) = self.info(value.ty).shape else {
                    return invalid(format!("a value of type `{}` is called", self.machine.show_type(value.ty)));
                };
                (Target::Value(value), routine)
            }
        };
        let signature: &'a Signature<'a> = self.machine.signature(routine)?;
        Ok(Prepared { target, signature, args: self.arguments(signature, node.kids_from(1))? })
    }

    /// Whether `node` is an object variable, whose dynamic type is its declared one.
    fn is_exact(&mut self, node: Node<'a>) -> bool {
        let binding = node.as_sym().and_then(|sym| self.binding(sym));
        binding.is_some_and(|binding| binding.role == Role::Variable && self.info(binding.ty).record().is_some())
    }

    fn arguments(&mut self, signature: &Signature<'a>, nodes: &[Node<'a>]) -> Outcome<Vec<Value>> {
        if nodes.len() < signature.params.len() || (nodes.len() > signature.params.len() && !signature.has_c_varargs) {
            return invalid(format!(
                "a routine with {} parameters gets {} arguments",
                signature.params.len(),
                nodes.len()
            ));
        }
        let argument = |(index, &node): (usize, &Node<'a>)| match signature.params.get(index) {
            None => self.borrowed(node),
            Some(param) if param.passing == Passing::Omitted => Ok(self.void()),
            Some(param) if param.passing == Passing::Sink => self.owned(node, param.ty),
            Some(param) => self.borrowed(node).and_then(|value| self.coerce(value, param.ty)),
        };
        nodes.iter().enumerate().map(argument).collect()
    }

    /// Runs the operands, and gives the callee and the environment to pass it.
    pub fn settle_call(&mut self, call: &mut Prepared<'a>) -> Outcome<(Callee, Option<ExprId>)> {
        if let Target::Value(value) = &mut call.target {
            value.expr = self.settle(value.expr);
        }
        call.args.iter_mut().for_each(|arg| arg.expr = self.settle(arg.expr));
        Ok(match call.target {
            Target::Method(sym) if !call.args.is_empty() => (self.dispatch(sym, call.signature, call.args[0])?, None),
            Target::Routine(sym) | Target::Method(sym) => {
                (self.direct(Origin::Routine(sym)), self.environment_for(sym)?)
            }
            Target::Value(value) if self.info(value.ty).width().is_some() => {
                (Callee::Indirect(self.scalar_of(value)?), None)
            }
            Target::Value(pair) => (Callee::Indirect(self.load_word(pair.expr, 0)), Some(self.load_word(pair.expr, 1))),
        })
    }

    fn emit_prepared(&mut self, mut call: Prepared<'a>) -> Outcome<(Value, Option<ExprId>)> {
        let (callee, environment) = self.settle_call(&mut call)?;
        match (call.target, callee) {
            (Target::Value(value), Callee::Indirect(address)) if self.may_be_c_routine(value.ty) => {
                Ok((self.call_either(address, call.signature, &call.args)?, None))
            }
            _ => self.emit_call(callee, call.signature, &call.args, environment),
        }
    }

    pub fn inputs(&mut self, signature: &Signature<'a>, args: &[Value]) -> Outcome<Pieces> {
        let passed = signature.params.iter().zip(args).filter(|(param, _)| param.passing != Passing::Omitted);
        let input = |(param, &arg): (&crate::types::Param<'a>, &Value)| match param.passing {
            Passing::Address => Ok((Piece::Scalar(self.word_width()), self.address_of(arg)?)),
            _ => self.piece_of(arg),
        };
        passed.map(input).collect()
    }

    /// Gives the result, and the address of the error code if the routine can raise.
    pub fn emit_call(
        &mut self,
        callee: Callee,
        signature: &Signature<'a>,
        args: &[Value],
        environment: Option<ExprId>,
    ) -> Outcome<(Value, Option<ExprId>)> {
        let mut inputs: Pieces = self.inputs(signature, args)?;
        inputs.extend(environment.map(|environment| (Piece::Scalar(self.word_width()), environment)));
        let has_result: bool = signature.result != Ty::VOID;
        let result: Value = if has_result { self.temporary(signature.result) } else { self.void() };
        let error: Option<ExprId> = signature.raises.then(|| self.new_local(Piece::Scalar(Width::W64)).1);
        let mut outputs: Pieces = has_result.then(|| (self.info(result.ty).piece(), result.expr)).into_iter().collect();
        outputs.extend(error.map(|error| (Piece::Scalar(Width::W64), error)));
        self.observe_call_site();
        self.emit(Action::Call(Box::new(Call { callee, outputs, inputs })));
        if signature.never_returns && !signature.raises {
            self.emit(Action::Unreachable);
        }
        Ok((result, error))
    }

    /// Calls a routine that does not raise.
    pub fn call_named(&mut self, sym: Sym, args: &[Value]) -> Outcome<Value> {
        let head: Node<'a> = self.routine_head(sym)?;
        let signature: &'a Signature<'a> = self.machine.signature(head)?;
        let args = args.iter().zip(signature.params).map(|(&arg, param)| self.coerce(arg, param.ty));
        let (args, callee) = (args.collect::<Outcome<Vec<Value>>>()?, self.direct(Origin::Routine(sym)));
        Ok(self.emit_call(callee, signature, &args, None)?.0)
    }

    /// Ends the program through the routine of `std/system` that reports a failed check, if there is one.
    pub fn fail_through(&mut self, reporter: &str, args: &[Value], problem: &str) -> Outcome<()> {
        let reporter: Sym = self.machine.program().system_sym(reporter);
        if self.machine.program().decl(reporter).is_routine() {
            self.call_named(reporter, args)?;
        } else {
            self.fail(crate::Cause::Fault(problem.to_owned()));
        }
        self.emit(Action::Unreachable);
        Ok(())
    }

    /// Emits a failure, which happens only if it is reached.
    pub fn fail(&mut self, cause: crate::Cause) {
        let failure = self.machine.state.natives.failures.push(cause);
        self.native_effect(Native::Fail(failure), &[]);
    }
}
