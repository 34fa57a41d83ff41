//! The events for traces and for the record of a run. With those off, none of this emits anything.

use aowlsem_ir::Routine;
use aowlsem_nif::{Name, Node, Sym};

use super::{Lowerer, Value};
use crate::declarations::is_renamed;
use crate::failure::Outcome;
use crate::ir::ExprId;
use crate::natives::Native;
use crate::observe::{At, Event, Owner};
use crate::types::Ty;

/// The declaration or module whose code an expansion is.
#[derive(Clone, Copy, Default)]
pub struct Site<'a> {
    owner: Option<(Owner, Node<'a>)>,
    is_library: bool,
}

impl<'a> Lowerer<'_, 'a> {
    fn is_observed(&self) -> bool {
        self.machine.state.options.is_observed()
    }

    fn observe(&mut self, event: Event, args: &[ExprId]) {
        let event = self.machine.state.observer.events.push(event);
        self.native_effect(Native::Observe(event), args);
    }

    fn set_site(&mut self, owner: Owner, tree: Node<'a>) {
        if self.is_observed() {
            // An instance is declared where it was first used, but its last part is where it was written.
            let written: Node<'a> = if let Owner::Routine(_) = owner { tree.last_kid() } else { tree };
            let file: Name = self.machine.program().positions().file(written.pos().or(tree.pos()));
            self.expansion().site =
                Site { owner: Some((owner, tree)), is_library: self.machine.source.is_library(file) };
        }
    }

    pub fn observe_routine(&mut self, sym: Sym, decl: Node<'a>) {
        self.set_site(Owner::Routine(sym), decl);
    }

    pub fn observe_module(&mut self, module: Name, root: Node<'a>) {
        self.set_site(Owner::Module(module), root);
    }

    /// Where `node` is in the checked file, if the run is recorded.
    fn at(&mut self, node: Node<'a>) -> Option<At> {
        let (owner, tree) = self.expansion().site.owner.filter(|_| self.machine.state.options.record)?;
        if matches!(owner, Owner::Routine(sym) if is_renamed(self.machine.program().symbols().parts(sym))) {
            return None;
        }
        Some(At { owner, index: self.machine.state.observer.index_within(tree, node)? })
    }

    /// As `at`, for the program's own code alone.
    fn own_at(&mut self, node: Node<'a>) -> Option<At> {
        if self.expansion().site.is_library { None } else { self.at(node) }
    }

    pub fn observe_call_site(&mut self) {
        if self.is_observed() && !self.is_derived {
            let Site { is_library, .. } = self.expansion().site;
            self.observe(Event::CallSite { pos: self.pos, is_library }, &[]);
        }
    }

    pub fn observe_entry(&mut self, sym: Sym, decl: Node<'a>, args: &[Value]) {
        if !self.is_observed() {
            return;
        }
        let mut params: Vec<(Name, Ty, Option<At>)> = Vec::new();
        let mut addresses: Vec<ExprId> = Vec::new();
        for (&param, arg) in Routine::of(decl).params.kids().iter().zip(args).filter(|(_, arg)| arg.ty != Ty::VOID) {
            let name: Name = self.machine.program().name_of(param.kid(0)).unwrap_or(Name::UNDERSCORE);
            params.push((name, arg.ty, self.at(param)));
            addresses.push(arg.expr);
        }
        let (at, is_library) = (self.at(decl), self.expansion().site.is_library);
        self.entry = Some((Event::Enter { routine: sym, is_library, at, params: params.into() }, addresses));
        self.observe_resumption();
    }

    /// A coroutine is entered anew each time that it is resumed.
    pub fn observe_resumption(&mut self) {
        if let Some((event, addresses)) = self.entry.clone() {
            self.observe(event, &addresses);
        }
    }

    pub fn observe_suspension(&mut self) {
        if self.entry.is_some() {
            self.observe(Event::Suspend, &[]);
        }
    }

    pub fn observe_exit(&mut self) {
        if self.entry.is_some() {
            let result: Value = self.result_place().unwrap_or_else(|| self.void());
            let error: ExprId = self.error.map_or(result.expr, |error| self.body.address(error));
            self.observe(Event::Leave { result: result.ty, raises: self.error.is_some() }, &[result.expr, error]);
        }
    }

    pub fn observe_binding(&mut self, node: Node<'a>, sym: Sym, value: Value) -> Outcome<()> {
        if let Some(at) = self.own_at(node) {
            let (name, address) = (self.machine.program().base_name(sym), self.address_of(value)?);
            self.observe(Event::Bind { name, ty: value.ty, at }, &[address]);
        }
        Ok(())
    }

    pub fn observe_turn(&mut self, node: Node<'a>) {
        if let Some(at) = self.own_at(node) {
            self.observe(Event::Turn { at }, &[]);
        }
    }

    /// The address of a freed cell may next be that of another.
    pub fn observe_release(&mut self, cell: ExprId) {
        if self.machine.state.options.record {
            self.observe(Event::Release, &[cell]);
        }
    }
}
