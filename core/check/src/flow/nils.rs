//! A pointer must be shown not to be nil where it is dereferenced, and where its new home may not hold nil.

use aowlsem_diag::{Code, Severity};
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Tag};

use super::Flow;
use super::expressions::{Role, Target};
use super::facts::{Bound, Lifetime};
use super::places::{PlaceId, Step, plain};
use crate::errors::Problem;

/// What a pointer type says about nil: `Tag::Nil`, `Tag::NotNil`, or anything else if it says nothing.
#[inline]
pub fn nil_mark(ty: Node<'_>) -> Tag {
    let ty: Node<'_> = ty.unmodified();
    match ty.tag() {
        Tag::Ref | Tag::Ptr => ty.kid(1).tag(),
        Tag::CString | Tag::Pointer | Tag::ProcType => ty.kid(0).tag(),
        _ => Tag::Empty,
    }
}

impl<'a> Flow<'_, 'a> {
    /// Whether the form or the type of `value` rules out nil.
    pub(super) fn is_never_nil(&mut self, value: Node<'a>) -> bool {
        match value.tag() {
            Tag::Nil => false,
            Tag::Expr => self.is_never_nil(value.last_kid()),
            // Where memory has run out, a routine that can raise does so.
            Tag::NewObj if self.frame.can_raise() => true,
            Tag::BaseObj if self.is_never_nil(value.last_kid()) => true,
            _ => self.is_address(value) || nil_mark(self.program.type_of(&mut self.locals, value)) == Tag::NotNil,
        }
    }

    /// Whether `value` is the address of a variable, a literal or a routine.
    fn is_address(&mut self, mut value: Node<'a>) -> bool {
        while value.is_conversion() || matches!(value.tag(), Tag::BaseObj | Tag::Expr) {
            value = value.last_kid();
        }
        matches!(value.tag(), Tag::Addr | Tag::HiddenAddr | Tag::Suffixed | Tag::StrLit)
            || value.as_sym().is_some_and(|sym| self.program.visible_decl(&self.locals, sym).is_routine())
    }

    /// The place that a guard on `pointer` would be about.
    fn guarded_place(&mut self, mut pointer: Node<'a>) -> Option<PlaceId> {
        while pointer.is_conversion() {
            pointer = pointer.last_kid();
        }
        self.places.of(pointer).filter(|_| !self.is_shared(pointer))
    }

    /// Another thread may change a global variable between a guard and a use.
    fn is_shared(&mut self, pointer: Node<'a>) -> bool {
        plain(pointer).as_sym().and_then(|sym| self.locals.get(sym)).is_some_and(|decl| decl.is(Tag::GlobalVar))
    }

    /// Reports the problem that `word` makes, unless a guard shows that `pointer` is not nil.
    fn require_guard(&mut self, pointer: Node<'a>, word: impl FnOnce(&mut Self, &str) -> Problem) {
        let place: Option<PlaceId> = self.guarded_place(pointer);
        if let Some(place) = place {
            let is_excused = |step: Step| matches!(step, Step::Variable(sym) if self.is_named_in_error(sym));
            if self.places.steps(place).any(is_excused) || !self.fails_to_prove(Bound::not_nil(place)) {
                return;
            }
        }
        let subject: String = self.subject(pointer);
        let problem: Problem = word(self, &subject);
        let Some(place) = place else {
            let note: &str = "another thread may change a global variable after it was tested";
            let problem: Problem = if self.is_shared(pointer) { problem.note(note) } else { problem };
            return self.report(problem.help("bind it with `let`, and test that name with `!= nil`"));
        };
        if problem.is_error() {
            // One guard would also mend the uses that follow.
            self.learn(Bound::not_nil(place), Lifetime::UntilAssigned);
        }
        let text: String = self.source_text(pointer);
        self.record(problem.help(format!("test it first: `if {text} != nil:`")));
    }

    pub(super) fn require_pointee(&mut self, pointer: Node<'a>) {
        if nil_mark(self.program.type_of(&mut self.locals, pointer)) == Tag::Nil && !self.is_never_nil(pointer) {
            let message = |subject: &str| format!("{subject} may be nil where it is dereferenced");
            self.require_guard(pointer, |_, subject| Problem::error(Code::MaybeNil, pointer.pos(), message(subject)));
        }
    }

    /// `value` goes to `target`, whose type excludes nil.
    pub(super) fn require_not_nil(&mut self, value: Node<'a>, target: Target<'a>) {
        if value.is(Tag::Nil) {
            return self.forbid_nil(value, target);
        }
        if target.role == Role::Part || self.is_never_nil(value) {
            return;
        }
        let own_type: Node<'a> = self.program.type_of(&mut self.locals, value);
        let is_marked: bool = nil_mark(own_type) == Tag::Nil;
        let is_returned: bool = target.role == Role::Returned;
        if !is_marked && (is_returned || own_type.is_routine_type() || own_type.is(Tag::Auto) || own_type.is_void()) {
            return;
        }
        self.require_guard(value, |flow, subject| {
            let ty: String = flow.program.show_type(target.ty.unmodified());
            let message: String = format!("{subject} may be nil, which `{ty}` does not allow");
            let severity: Severity = if is_returned { Severity::Warning } else { Severity::Error };
            Problem { severity, ..Problem::error(Code::MaybeNil, value.pos(), message) }
        });
    }

    /// A lifetime hook has to clear fields of any type.
    fn is_in_hook(&self) -> bool {
        self.frame.decl.declared_sym().is_some_and(|sym| self.program.show_sym(sym).starts_with('='))
    }

    /// nimsem overlooks a `nil` that is returned or put in a field, and Nimony's own code does both with raw pointers.
    fn forbid_nil(&mut self, nil: Node<'a>, target: Target<'a>) {
        let is_overlooked: bool = matches!(target.role, Role::Returned | Role::Part);
        let positions = self.program.positions();
        // `default(T)` is also a nil, but one that the library wrote.
        let is_written_here: bool = positions.file(nil.pos()) == positions.file(self.frame.decl.pos().or(nil.pos()));
        let is_fair_use: bool = target.role == Role::Part && (!target.ty.is(Tag::Ref) || self.is_in_hook());
        if is_overlooked && !is_written_here || is_fair_use {
            return;
        }
        let is_error: bool = !is_overlooked || target.role == Role::Returned && target.ty.is(Tag::Ref);
        let ty: String = self.program.show_type(target.ty.unmodified());
        let make = if is_error { Problem::error } else { Problem::warning };
        let pos = if is_written_here { nil.pos() } else { self.statement_pos };
        let problem: Problem = make(Code::MaybeNil, pos, format!("`{ty}` cannot be nil"));
        self.report(problem.help(format!("give it a value, or allow nil by writing the type as `nil {ty}`")));
    }
}
