//! Whether a variable has a value: it must when it is read, and a `let` must not when it is assigned.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{IdTable, Node, Pos, Sym, Tag};

use super::Flow;
use super::state::{Reach, Slot};
use crate::errors::Problem;

#[derive(Clone, Copy, Default)]
struct Variable {
    /// Counts declarations from 1 in the order of the walk; 0 for a symbol that it has not passed.
    rank: u32,
    /// How many statement lists enclose its declaration.
    depth: u32,
    /// None if it has had a value from the start.
    slot: Option<Slot>,
    is_loop_variable: bool,
    is_reported: bool,
}

#[derive(Default)]
pub struct Variables {
    /// By symbol.
    variables: IdTable<Sym, Variable>,
    count: u32,
    slot_count: u32,
    /// How many statement lists enclose the walk.
    pub depth: u32,
}

impl Variables {
    #[inline]
    fn get(&self, sym: Sym) -> Variable {
        self.variables[sym]
    }

    #[inline]
    fn add(&mut self, sym: Sym, variable: Variable) {
        self.count += 1;
        self.variables[sym] = Variable { rank: self.count, depth: self.depth, ..variable };
    }

    pub fn rank(&self, sym: Sym) -> u32 {
        self.get(sym).rank
    }

    /// Whether `sym` is declared as deep as the walk now is.
    pub fn is_at_this_depth(&self, sym: Sym) -> bool {
        self.get(sym).depth == self.depth
    }

    pub fn next_rank(&self) -> u32 {
        self.count + 1
    }

    pub fn next_slot(&self) -> Slot {
        Slot(self.slot_count)
    }

    /// Lets the next routine use the slots from `first` on.
    pub fn release_slots(&mut self, first: Slot) {
        self.slot_count = first.0;
    }
}

/// The variable that `node` stands for as a whole.
#[inline]
pub fn named_variable(node: Node<'_>) -> Option<Sym> {
    let node: Node<'_> = node.unwrapped();
    if matches!(node.tag(), Tag::HiddenAddr | Tag::HiddenDeref) { node.kid(0).unwrapped() } else { node }.as_sym()
}

impl<'a> Flow<'_, 'a> {
    #[inline]
    fn declare(&mut self, decl: Node<'a>, variable: Variable) {
        if let Some(sym) = decl.declared_sym() {
            self.locals.declare(decl);
            self.variables.add(sym, variable);
        }
    }

    pub(super) fn declare_with_value(&mut self, decl: Node<'a>) {
        self.declare(decl, Variable::default());
    }

    pub(super) fn declare_loop_variable(&mut self, decl: Node<'a>) {
        self.declare(decl, Variable { is_loop_variable: true, ..Variable::default() });
    }

    pub(super) fn declare_without_value(&mut self, decl: Node<'a>) {
        // A global variable starts as zero.
        if matches!(decl.tag(), Tag::GlobalVar | Tag::ThreadVar) {
            return self.declare_with_value(decl);
        }
        self.declare(decl, Variable { slot: Some(self.variables.next_slot()), ..Variable::default() });
        self.variables.slot_count += 1;
    }

    #[inline]
    pub(super) fn may_lack_value(&self, sym: Sym) -> bool {
        self.variables.get(sym).slot.is_some_and(|slot| !self.state.is_assigned(slot))
    }

    #[inline]
    pub(super) fn mark_assigned(&mut self, sym: Sym) {
        if let Some(slot) = self.variables.get(sym).slot {
            self.state.assign(slot);
        }
    }

    pub(super) fn is_named_in_error(&self, sym: Sym) -> bool {
        self.frame.names_in_errors.contains(&self.program.base_name(sym))
    }

    /// Whether to complain that `sym` has no value here, which happens once for each variable.
    pub(super) fn is_first_use_without_value(&mut self, sym: Sym) -> bool {
        self.state.reach == Reach::Normally
            && self.may_lack_value(sym)
            && !self.is_named_in_error(sym)
            && !std::mem::replace(&mut self.variables.variables[sym].is_reported, true)
    }

    pub(super) fn require_value(&mut self, name: Node<'a>) {
        let Some((sym, decl)) = name.as_sym().and_then(|sym| Some((sym, self.locals.get(sym)?))) else { return };
        let is_local: bool = matches!(decl.tag(), Tag::Var | Tag::Let | Tag::Cursor | Tag::PatternVar | Tag::Result);
        if !is_local || !self.is_first_use_without_value(sym) {
            return;
        }
        let (text, ty): (String, String) = (self.program.show_sym(sym), self.program.show_type(Local::of(decl).ty));
        let message: String = format!("`{text}` may be used before it has a value");
        let problem: Problem = Problem::error(Code::Uninitialized, name.pos(), message);
        self.report(if decl.is(Tag::Result) {
            problem.help(format!("`result` does not start as zero: begin with `result = default({ty})`"))
        } else {
            let help: String = format!("assign it on every path to here, or declare it with `= default({ty})`");
            problem.label(decl.name_pos(), "declared here without a value").help(help)
        });
    }

    /// A `let` that was declared without a value may be assigned once.
    #[inline]
    pub(super) fn forbid_reassignment(&mut self, sym: Sym, pos: Pos) {
        let decl: Node<'a> = self.program.visible_decl(&self.locals, sym);
        let has_value: bool = self
            .variables
            .get(sym)
            .slot
            .is_none_or(|slot| self.state.reach != Reach::Never && self.state.is_assigned(slot));
        if has_value && matches!(decl.tag(), Tag::Let | Tag::GlobalLet | Tag::ThreadLet) {
            self.report_reassignment(sym, decl, pos);
        }
    }

    #[cold]
    fn report_reassignment(&mut self, sym: Sym, decl: Node<'a>, pos: Pos) {
        let (variable, name): (Variable, String) = (self.variables.get(sym), self.program.show_sym(sym));
        let (message, help): (String, String) = if variable.is_loop_variable {
            (format!("cannot assign to the loop variable `{name}`"), format!("change a copy: `var {name} = {name}`"))
        } else {
            let message: String = format!("cannot assign to `{name}`: it is a `let` that already has a value");
            (message, format!("declare `{name}` with `var`"))
        };
        // Programs that nimsem lets through must still build.
        let is_tolerated: bool =
            variable.is_loop_variable || variable.rank == 0 || !decl.is(Tag::Let) && !self.frame.decl.is_empty();
        let make = if is_tolerated { Problem::warning } else { Problem::error };
        let problem: Problem = make(Code::AssignToImmutable, pos, message);
        self.report(problem.label(decl.name_pos(), "declared here").help(help));
    }
}
