//! Entering and leaving routines.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Routine, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};
use rustc_hash::FxHashSet;

use super::Flow;
use super::borrows::Borrow;
use super::control::Exit;
use super::expressions::{Role, Target};
use super::state::{Reach, State};
use crate::errors::Problem;

/// What belongs to the routine being walked, or to the module's own statements.
pub struct Frame<'a> {
    /// `.` outside any routine.
    pub decl: Node<'a>,
    pub result: Option<Sym>,
    pub exits: Vec<Exit>,
    pub borrows: Vec<Borrow>,
    /// Every variable that has held or been the owner in a borrow, to spare the others a search.
    pub borrow_parties: FxHashSet<Sym>,
    pub statement_count: u32,
    /// The join of the states at its `return`s.
    pub returns: State,
    /// Whether a proof is waiting for the second walk.
    pub needs_facts: bool,
    /// Whether this is the second walk.
    pub has_facts: bool,
    pub has_errors: bool,
    /// The names in the broken statements passed so far, about which nothing more is reported.
    pub names_in_errors: FxHashSet<Name>,
}

impl<'a> Frame<'a> {
    pub fn new(decl: Node<'a>) -> Self {
        Frame {
            decl,
            result: None,
            exits: Vec::new(),
            borrows: Vec::new(),
            borrow_parties: FxHashSet::default(),
            statement_count: 0,
            returns: State::unreachable(),
            needs_facts: false,
            has_facts: false,
            has_errors: false,
            names_in_errors: FxHashSet::default(),
        }
    }

    pub fn can_raise(&self) -> bool {
        Routine::of(self.decl).pragmas.has_pragma(Tag::Raises)
    }
}

impl<'a> Flow<'_, 'a> {
    pub(super) fn routine(&mut self, decl: Node<'a>) {
        let routine: Routine<'a> = Routine::of(decl);
        self.locals.declare(decl);
        let is_foreign = |pragma: &Node<'a>| matches!(pragma.tag(), Tag::ImportC | Tag::ImportCpp | Tag::Assembler);
        // A nested routine takes no facts from its surroundings, so their second walk has nothing to add to it.
        if self.frame.has_facts
            || routine.is_generic()
            || routine.body.is_empty()
            || routine.pragmas.kids().iter().any(is_foreign)
            || decl.has_error() && routine.parts()[..Routine::BODY].iter().any(|part| part.has_error())
        {
            return;
        }
        let entry: State = self.state.for_nested_routine();
        let outer_state: State = std::mem::replace(&mut self.state, entry);
        let outer_frame: Frame<'a> = std::mem::replace(&mut self.frame, Frame::new(decl));
        self.frame.names_in_errors.clone_from(&outer_frame.names_in_errors);
        self.body(routine.body);
        self.state = outer_state;
        self.frame = outer_frame;
    }

    /// Checks the body of the current frame.
    pub(super) fn body(&mut self, body: Node<'a>) {
        let entry: State = self.state.clone();
        self.walk_body(body);
        if self.frame.needs_facts {
            self.state = entry;
            self.frame = Frame { has_facts: true, ..Frame::new(self.frame.decl) };
            self.walk_body(body);
        }
    }

    fn walk_body(&mut self, body: Node<'a>) {
        let params: &[Node<'a>] = Routine::of(self.frame.decl).params.kids();
        let must_be_set = |param: Local<'a>| param.ty.is(Tag::Out) && !param.pragmas.has_pragma(Tag::NoInit);
        let first_slot = self.variables.next_slot();
        for &decl in params {
            let param: Local<'a> = Local::of(decl);
            if must_be_set(param) {
                self.declare_without_value(decl);
            } else {
                self.declare_with_value(decl);
            }
            if let Some(sym) = decl.declared_sym().filter(|_| self.frame.has_facts) {
                self.learn_range(sym, param.ty);
            }
        }
        self.scope(body, Target::NONE);
        self.state.join(&self.frame.returns);
        if self.state.reach == Reach::Normally {
            let outputs = params.iter().filter(|decl| must_be_set(Local::of(**decl)));
            for sym in outputs.filter_map(|decl| decl.declared_sym()).chain(self.frame.result) {
                self.require_output(sym, Pos::NONE);
            }
        }
        self.variables.release_slots(first_slot);
    }

    pub(super) fn return_from_routine(&mut self, node: Node<'a>) {
        let value: Node<'a> = node.kid(0);
        match self.frame.result {
            Some(result) if value.as_sym() == Some(result) => {
                let is_last: bool = Routine::of(self.frame.decl).body.last_kid().is_identical(node);
                self.require_output(result, if is_last { Pos::NONE } else { node.pos() });
            }
            Some(result) if !value.is_empty() => {
                self.value(value, Target { ty: Routine::of(self.frame.decl).result, role: Role::Returned });
                self.forbid_escape(value);
                self.mark_assigned(result);
            }
            _ => self.value(value, Target::NONE),
        }
        self.frame.returns.join(&self.state);
        self.state.reach = Reach::Never;
    }

    /// `result` or an `out` parameter must have a value at the `return` at `pos`, or with no `pos` at the end.
    fn require_output(&mut self, sym: Sym, pos: Pos) {
        let is_result: bool = self.frame.result == Some(sym);
        // A broken statement may have been the routine's value.
        if self.frame.has_facts || is_result && self.frame.has_errors || !self.is_first_use_without_value(sym) {
            return;
        }
        let name: String = self.program.show_sym(sym);
        let routine: String = self.frame.decl.declared_sym().map(|sym| self.program.show_sym(sym)).unwrap_or_default();
        let (message, help): (String, String) = if is_result {
            let help: &str = "assign `result` at the start, or give every path a value";
            (format!("`{routine}` may return without setting `result`"), help.to_owned())
        } else {
            let help: String = format!("assign `{name}` on every path, or make it a `var` parameter");
            (format!("`{routine}` may return without setting its `out` parameter `{name}`"), help)
        };
        self.report(Problem::error(Code::Uninitialized, pos.or(self.frame.decl.pos()), message).help(help));
    }
}
