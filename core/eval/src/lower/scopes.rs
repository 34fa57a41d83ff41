//! Scopes, and what runs when control leaves them: destructors, `finally`, and the way to a handler.

use aowlsem_ir::{Hook, Local};
use aowlsem_nif::{Node, Sym, Tag};

use super::branches::Merge;
use super::{Lowerer, Note, Owner, Value, VarId};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, Callee, Expr, ExprId, Label, Piece, Width};
use crate::natives::Native;
use crate::types::Ty;

#[derive(Clone, Default)]
pub struct Scope<'a> {
    cleanups: Vec<Cleanup>,
    /// The `finally` of the `try` that this is a part of, and the expansion that it is written in.
    finally: Option<(Node<'a>, usize)>,
    /// For the body of a `try` with an `except`, where errors go.
    catcher: Option<Handler>,
}

#[derive(Clone, Copy)]
pub enum Cleanup {
    Destroy(Ty, ExprId, VarId),
    Call(Callee, ExprId),
    Free(ExprId),
}

/// A position among the cleanups of an open scope.
#[derive(Clone, Copy)]
pub struct CleanupSlot {
    scope: usize,
    index: usize,
}

#[derive(Clone, Copy)]
struct Handler {
    label: Label,
    code: ExprId,
}

/// A label, and how many scopes are open there.
#[derive(Clone, Copy)]
pub struct Landing {
    pub label: Label,
    pub depth: usize,
}

/// A block or loop that `break` can leave.
#[derive(Clone, Copy)]
pub struct Target {
    pub name: Option<Sym>,
    pub exit: Landing,
    pub next_turn: Option<Landing>,
}

impl<'a> Lowerer<'_, 'a> {
    pub fn open_scope(&mut self) {
        self.scopes.push(Scope::default());
    }

    pub fn close_scope(&mut self) -> Outcome<()> {
        let scope: Scope<'a> = self.scopes.pop().unwrap_or_default();
        self.run_cleanups(&scope);
        Ok(())
    }

    pub fn add_cleanup(&mut self, cleanup: Cleanup) {
        self.scopes.last_mut().expect("code is lowered within a scope").cleanups.push(cleanup);
    }

    pub fn scope_has_cleanups(&self) -> bool {
        self.scopes.last().is_some_and(|scope| !scope.cleanups.is_empty())
    }

    /// Makes the innermost scope destroy what is at `place`.
    pub fn own_in_scope(&mut self, place: Value) -> VarId {
        self.own_in_slot(place, self.next_cleanup_slot())
    }

    pub fn next_cleanup_slot(&self) -> CleanupSlot {
        CleanupSlot {
            scope: self.scopes.len().saturating_sub(1),
            index: self.scopes.last().map_or(0, |scope| scope.cleanups.len()),
        }
    }

    pub fn own_in_slot(&mut self, place: Value, slot: CleanupSlot) -> VarId {
        self.var_count += 1;
        self.scopes[slot.scope]
            .cleanups
            .insert(slot.index, Cleanup::Destroy(place.ty, place.expr, VarId(self.var_count)));
        VarId(self.var_count)
    }

    fn run_cleanups(&mut self, scope: &Scope<'a>) {
        for &cleanup in scope.cleanups.iter().rev() {
            match cleanup {
                Cleanup::Destroy(ty, place, var) => {
                    self.note(Note::Kill(var, None));
                    self.request_hook(Hook::Destroy, ty, place);
                }
                Cleanup::Call(callee, pointer) => self.call_with_pointers(callee, &[pointer]),
                Cleanup::Free(pointer) => self.native_effect(Native::Free, &[pointer]),
            }
        }
    }

    /// A label at the present depth.
    pub fn landing(&mut self) -> Landing {
        Landing { label: self.body.new_label(), depth: self.scopes.len() }
    }

    /// Leaves the scopes above the landing, and jumps to it. A `finally` runs before the destructors of its body.
    pub fn leave_to(&mut self, landing: Landing) -> Outcome<()> {
        self.unwind(landing.depth)?;
        self.note(Note::Exit);
        self.jump(landing.label);
        Ok(())
    }

    fn unwind(&mut self, depth: usize) -> Outcome<()> {
        let left: Vec<Scope<'a>> = self.scopes[depth.min(self.scopes.len())..].to_vec();
        for scope in left.iter().rev() {
            self.scopes.pop();
            self.run_finally(scope.finally)?;
            self.run_cleanups(scope);
        }
        self.scopes.extend(left);
        Ok(())
    }

    fn run_finally(&mut self, finally: Option<(Node<'a>, usize)>) -> Outcome<()> {
        let Some((body, expansion)) = finally else { return Ok(()) };
        let (outer, pos) = (std::mem::replace(&mut self.current, expansion), self.pos);
        self.scoped_stmt(body)?;
        (self.current, self.pos) = (outer, pos);
        Ok(())
    }

    pub fn scoped_stmt(&mut self, node: Node<'a>) -> Outcome<()> {
        self.open_scope();
        self.stmt(node)?;
        self.close_scope()
    }

    pub fn break_stmt(&mut self, name: Option<Sym>) -> Outcome<()> {
        match self.expansion().targets.iter().rfind(|target| name.is_none() || target.name == name).copied() {
            Some(target) => self.leave_to(target.exit),
            None => invalid("`break` is outside any block"),
        }
    }

    pub fn continue_stmt(&mut self) -> Outcome<()> {
        match self.expansion().targets.iter().rev().find_map(|target| target.next_turn) {
            Some(landing) => self.leave_to(landing),
            None => invalid("`continue` is outside any loop"),
        }
    }

    pub fn return_stmt(&mut self, value: Node<'a>) -> Outcome<()> {
        if let Some(consumer) = self.expansion().consumer {
            return self.leave_to(consumer.exit);
        }
        let named: Option<ExprId> = value.as_sym().and_then(|sym| Some(self.expansion().bindings.get(&sym)?.address));
        match (self.result, named.map(|address| self.body.exprs[address])) {
            _ if value.is_empty() => {}
            (Some((_, result)), Some(Expr::Address(local, 0))) if local == result => {}
            (Some((ty, _)), _) => {
                let value: Value = self.owned(value, ty)?;
                self.set_result(value)?;
            }
            (None, _) => self.stmt(value)?,
        }
        self.leave_to(Landing { label: self.exit, depth: 0 })
    }

    /// A bare `raise` passes on the exception in `exc`, under the code that stands for one.
    pub fn raise_stmt(&mut self, value: Node<'a>) -> Outcome<()> {
        let value: Node<'a> =
            if value.is_empty() { Node::sym(self.machine.program().system_sym("Failure"), self.pos) } else { value };
        let code: ExprId = self.scalar(value)?;
        self.raise(code)
    }

    /// Sends an error to the innermost handler, or else to the caller.
    pub fn raise(&mut self, code: ExprId) -> Outcome<()> {
        let value: ExprId = self.snapshot(code);
        let found = self.scopes.iter().enumerate().rev().find_map(|(depth, scope)| Some((depth, scope.catcher?)));
        let Some((depth, handler)) = found else {
            self.unwind(0)?;
            if let Some(error) = self.error {
                let to: ExprId = self.body.address(error);
                self.emit(Action::Store { width: Width::W64, to, value });
            }
            return self.leave_to(Landing { label: self.exit, depth: self.scopes.len() });
        };
        self.unwind(depth + 1)?;
        self.run_cleanups(&self.scopes[depth].clone());
        self.emit(Action::Store { width: Width::W64, to: handler.code, value });
        self.leave_to(Landing { label: handler.label, depth: self.scopes.len() })
    }

    /// Raises the error at `error` if there is one. The call's result is then destroyed as it stands.
    pub fn propagate(&mut self, error: ExprId, result: Value) -> Outcome<()> {
        let code: ExprId = self.body.load(Width::W64, error);
        self.note(Note::Fork);
        self.note(Note::Arm);
        self.when(code, true, |this| {
            if result.owner == Owner::Nobody && this.manages(result.ty) {
                this.request_hook(Hook::Destroy, result.ty, result.expr);
            }
            this.raise(code)
        })?;
        self.note(Note::Join { is_exhaustive: false });
        Ok(())
    }

    /// The checker has already turned the tests for an error's type into code, so one `except` takes all errors.
    pub fn try_stmt(&mut self, node: Node<'a>, merge: &mut Merge) -> Outcome<()> {
        let clause = |tag: Tag| node.kids_from(1).iter().copied().find(|clause| clause.is(tag));
        let finally: Option<(Node<'a>, usize)> = clause(Tag::Finally).map(|clause| (clause.kid(0), self.current));
        let handler: Option<(Node<'a>, Handler)> = clause(Tag::Except).map(|clause| {
            (clause, Handler { label: self.body.new_label(), code: self.new_local(Piece::Scalar(Width::W64)).1 })
        });
        self.scopes.push(Scope { finally, catcher: handler.map(|(_, handler)| handler), ..Scope::default() });
        self.arm(node.kid(0), merge)?;
        self.close_scope()?;
        self.run_finally(finally)?;
        let Some((clause, handler)) = handler else { return Ok(()) };
        let end: Landing = self.landing();
        self.leave_to(end)?;
        self.label(handler.label);
        self.scopes.push(Scope { finally, ..Scope::default() });
        if clause.kid(0).is(Tag::Let) {
            let ty: Ty = self.machine.resolve(Local::of(clause.kid(0)).ty)?;
            let code: ExprId = self.body.load(Width::W64, handler.code);
            self.define(clause.kid(0), ty, Some(Value::scalar(ty, code)))?;
        }
        self.arm(clause.kid(1), merge)?;
        self.leave_to(end)?;
        self.scopes.pop();
        self.label(end.label);
        Ok(())
    }
}
