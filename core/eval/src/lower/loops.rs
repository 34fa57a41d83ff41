//! Loops. An inline iterator is expanded in place, with the body of the loop at each `yield`.

use aowlsem_ir::{Local, Routine, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::scopes::{Landing, Target};
use super::{Binding, Expansion, Lowerer, Note, Owner, Value, Want};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, ExprId, Label};
use crate::types::{Passing, Shape, Signature, Ty};

/// An iterator that uses itself would expand for ever.
const MAX_EXPANSION_DEPTH: usize = 200;

/// The `for` loop that an iterator is expanded for.
#[derive(Clone, Copy)]
pub struct Consumer<'a> {
    node: Node<'a>,
    expansion: usize,
    pub exit: Landing,
}

impl<'a> Lowerer<'_, 'a> {
    /// Emits an endless loop around what `turn` emits.
    pub fn repeat(&mut self, turn: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let (top, pos) = (self.body.new_label(), self.pos);
        self.body.has_loop = true;
        self.note(Note::Fork);
        self.note(Note::Arm);
        self.label(top);
        let start: usize = self.body.stmts.len();
        turn(self)?;
        self.pos = pos;
        let count: usize =
            self.body.stmts[start..].iter().filter(|stmt| !matches!(stmt.action, Action::Note(_))).count();
        self.body.stmts.extend(self.steps_for(count));
        self.jump(top);
        self.note(Note::Join { is_exhaustive: false });
        Ok(())
    }

    pub fn while_loop(&mut self, node: Node<'a>) -> Outcome<()> {
        let exit: Landing = self.landing();
        let mut is_done: Option<Label> = Some(self.body.new_label());
        self.repeat(|this| {
            this.open_scope();
            this.condition(node.kid(0), is_done.unwrap_or(exit.label))?;
            // The temporaries of the condition live through the turn, and must also die when it fails.
            if let Some(is_done) = is_done.take_if(|_| this.scope_has_cleanups()) {
                let go_on: Label = this.body.new_label();
                this.jump(go_on);
                this.label(is_done);
                this.leave_to(exit)?;
                this.label(go_on);
            }
            this.turn(node, exit, |_| Ok(()))?;
            this.close_scope()
        })?;
        is_done.into_iter().chain([exit.label]).for_each(|label| self.label(label));
        Ok(())
    }

    /// One run of a loop's body, after `bind` has declared the loop's variables.
    pub fn turn(&mut self, node: Node<'a>, exit: Landing, bind: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let next_turn: Landing = self.landing();
        self.open_scope();
        self.observe_turn(node);
        bind(self)?;
        self.expansion().targets.push(Target { name: None, exit, next_turn: Some(next_turn) });
        self.stmt(node.last_kid())?;
        self.expansion().targets.pop();
        self.close_scope()?;
        self.label(next_turn.label);
        Ok(())
    }

    pub fn for_loop(&mut self, node: Node<'a>) -> Outcome<()> {
        let call: Node<'a> = node.kid(0).peel(Tag::HiddenDeref);
        let exit: Landing = self.landing();
        self.open_scope();
        match self.named_routine(call.kid(0))? {
            Some((sym, head)) if self.machine.signature(head)?.coroutine.is_none() => {
                self.expand_iterator(sym, call, Consumer { node, expansion: self.current, exit })?;
            }
            _ => self.resuming_loop(node, call, exit)?,
        }
        self.close_scope()?;
        self.label(exit.label);
        Ok(())
    }

    fn expand_iterator(&mut self, sym: Sym, call: Node<'a>, consumer: Consumer<'a>) -> Outcome<()> {
        let decl: Node<'a> = self.whole_routine(sym)?;
        let signature: &'a Signature<'a> = self.machine.signature(decl)?;
        let depth: usize =
            std::iter::successors(Some(consumer), |inner| self.expansions[inner.expansion].consumer).count();
        if depth > MAX_EXPANSION_DEPTH || !decl.is(Tag::Iterator) || call.kids().len() != signature.params.len() + 1 {
            return invalid(format!("`{}` cannot be expanded as an iterator", self.machine.program().show_sym(sym)));
        }
        let mut args: Vec<(Value, bool)> = Vec::new();
        for (param, &node) in signature.params.iter().zip(call.kids_from(1)) {
            let value: Value = match param.passing {
                Passing::Omitted => self.void(),
                Passing::Sink => self.owned(node, param.ty)?,
                _ => self.value(node, Want::Borrow).and_then(|value| self.coerce(value, param.ty))?,
            };
            let copy: Value = self.temporary(param.ty);
            self.store(copy.expr, value)?;
            args.push((copy, value.owner == Owner::Nobody));
        }
        let environment: Option<ExprId> = self.environment_for(sym)?;
        self.expansions.push(Expansion { consumer: Some(consumer), ..Expansion::default() });
        self.current = self.expansions.len() - 1;
        self.observe_routine(sym, decl);
        self.enter_root(Some(sym), decl, environment)?;
        for (param, (arg, is_owned)) in signature.params.iter().zip(args) {
            self.bind_param(param.decl, arg, is_owned)?;
        }
        self.stmt(Routine::of(decl).body)?;
        self.expansions.pop();
        self.current = consumer.expansion;
        Ok(())
    }

    pub fn yield_stmt(&mut self, node: Node<'a>) -> Outcome<()> {
        let Some(consumer) = self.expansion().consumer else { return self.yield_to_resumer(node.kid(0)) };
        let (yielded, vars) = (node.kid(0), consumer.node.kid(1));
        self.open_scope();
        // A yielded variable is not copied: the loop's variable is another name for it.
        let alias: Option<Binding> = yielded.as_sym().and_then(|sym| self.binding(sym));
        let value: Value = self.value(yielded, Want::Own)?;
        let iterator: usize = std::mem::replace(&mut self.current, consumer.expansion);
        self.locate(consumer.node);
        self.turn(consumer.node, consumer.exit, |this| match (alias, vars.kids()) {
            (Some(alias), &[var]) if this.can_alias(var, alias)? => {
                let sym: Option<Sym> = var.declared_sym();
                this.expansion().bindings.extend(sym.map(|sym| (sym, alias)));
                sym.map_or(Ok(()), |sym| this.observe_binding(var, sym, value))
            }
            _ => this.bind_pattern(vars, value),
        })?;
        self.current = iterator;
        self.close_scope()
    }

    fn can_alias(&mut self, var: Node<'a>, yielded: Binding) -> Outcome<bool> {
        let is_free: bool = var.declared_sym().is_some_and(|sym| self.captured(sym).is_none());
        Ok(is_free && self.machine.resolve(Local::of(var).ty)? == yielded.ty)
    }

    /// Declares a loop's variable, or those that take a tuple apart.
    pub fn bind_pattern(&mut self, pattern: Node<'a>, value: Value) -> Outcome<()> {
        match (pattern.tag(), pattern.kids()) {
            (Tag::UnpackFlat | Tag::UnpackTuple, []) => Ok(()),
            (Tag::UnpackFlat, &[only]) => self.bind_pattern(only, value),
            (Tag::UnpackFlat | Tag::UnpackTuple, members) => {
                let tuple: Value = self.keep_as_variable(value)?;
                let tuple: Value = self.through_borrow(tuple)?;
                let tuple = Value { expr: self.snapshot(tuple.expr), ..tuple };
                members.iter().enumerate().try_for_each(|(index, &member)| {
                    self.tuple_member(tuple, index).and_then(|value| self.bind_pattern(member, value))
                })
            }
            _ => {
                let ty: Ty = self.machine.resolve(Local::of(pattern).ty)?;
                let is_lent: bool = matches!(self.info(ty).shape, Shape::Borrow(_));
                let value: Value = if is_lent { self.keep_in_scope(value)? } else { value };
                self.define(pattern, ty, Some(value))
            }
        }
    }
}
