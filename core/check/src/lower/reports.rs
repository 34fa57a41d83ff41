//! The wording of this pass's errors.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::Lowering;
use super::routines::is_pure_kind;
use super::walk::Want;
use crate::errors::Problem;

/// The position of the first token of a path, since that of `a.b` is its dot's.
fn start_pos(expr: Node<'_>) -> Pos {
    match expr.tag() {
        tag if tag.is_selection() || tag == Tag::HiddenDeref => start_pos(expr.kid(0)).or(expr.pos()),
        Tag::HiddenCall | Tag::HiddenConv => start_pos(expr.kid(1)).or(expr.pos()),
        _ => expr.pos(),
    }
}

fn problem_at(code: Code, expr: Node<'_>, message: String) -> Problem {
    Problem::error(code, start_pos(expr), message)
}

impl<'a> Lowering<'_, 'a> {
    /// One expansion may break a rule several times, which is one mistake.
    fn report(&mut self, problem: Problem) {
        let problem: Problem = Problem {
            trace: self.traces.of(self.whereabouts.instance),
            ..self.whereabouts.blame(self.program, problem)
        };
        if self.problems.last().is_none_or(|last| (last.code, last.place) != (problem.code, problem.place)) {
            self.problems.push(problem);
        }
    }

    fn show_declared(&self, decl: Node<'a>) -> String {
        decl.declared_sym().map(|sym| self.program.show_sym(sym)).unwrap_or_default()
    }

    /// A location or a call, about as it was written.
    fn show(&mut self, expr: Node<'a>) -> String {
        let [first, second] = expr.parts();
        match expr.tag() {
            Tag::Dot | Tag::DerefDot => format!("{}.{}", self.show(first), self.show(second)),
            Tag::At | Tag::ArrayAt | Tag::TupleAt | Tag::PointerAt => {
                format!("{}[{}]", self.show(first), self.show(second))
            }
            Tag::Deref => format!("{}[]", self.show(first)),
            Tag::HiddenDeref | Tag::HiddenAddr | Tag::Par | Tag::Suffixed => self.show(first),
            Tag::HiddenCall | Tag::HiddenConv | Tag::BaseObj | Tag::Expr => self.show(expr.last_kid()),
            Tag::Conv | Tag::DistinctConv => format!("{}({})", self.program.show_type(first), self.show(second)),
            Tag::Cast => format!("cast[{}]({})", self.program.show_type(first), self.show(second)),
            Tag::ObjectConstr | Tag::NewObj => format!("{}(...)", self.program.show_type(first.pointee())),
            Tag::ArrayConstr => "[...]".to_owned(),
            Tag::TupleConstr => "(...)".to_owned(),
            _ if expr.is_call() && self.program.name_of(first) == Some(Name::SUBSCRIPT) => {
                format!("{}[{}]", self.show(second), self.show(expr.kid(2)))
            }
            _ if expr.is_call() => format!("{}({})", self.show(first), if second.is_empty() { "" } else { "..." }),
            _ if expr.is_tree() => "...".to_owned(),
            _ => self.program.show_type(expr),
        }
    }

    /// `problem` with why `root`, a declaration or a literal, is immutable, and what to do about it.
    fn explained(&mut self, problem: Problem, root: Node<'a>) -> Problem {
        if !root.is_local() {
            return problem.note("a literal cannot be changed").help("store it in a `var` first");
        }
        let (name, ty): (String, Node<'a>) = (self.show_declared(root), Local::of(root).ty);
        let (reason, help): (&str, String) = match root.tag() {
            _ if ty.is(Tag::Lent) => ("is a `lent` view", format!("change a copy: `var {name} = {name}`")),
            Tag::Const => ("is a constant", format!("declare it with `var {name}` to allow changes")),
            Tag::Param => {
                let ty: String = self.program.show_type(ty);
                let help = format!("declare it as `{name}: var {ty}`, or change a copy: `var {name} = {name}`");
                ("is a parameter without `var`", help)
            }
            _ => ("is declared immutable here", format!("declare it with `var {name}` to allow changes")),
        };
        problem.label(root.name_pos(), format!("`{name}` {reason}")).help(help)
    }

    #[cold]
    pub(super) fn report_immutable_target(&mut self, target: Node<'a>, root: Node<'a>) {
        let message: String = format!("cannot assign to `{}`, which is immutable", self.show(target));
        let problem: Problem = self.explained(problem_at(Code::AssignToImmutable, target, message), root);
        self.report(problem);
    }

    #[cold]
    pub(super) fn report_assigned_result(&mut self, call: Node<'a>) {
        let message: String = format!("cannot assign to `{}`, which is a temporary value", self.show(call));
        self.report(problem_at(Code::AssignToImmutable, call, message).note("only a `var` result can be assigned to"));
    }

    #[cold]
    pub(super) fn report_immutable_argument(&mut self, location: Node<'a>, root: Node<'a>, want: Want) {
        let role: &str = if want == Want::Borrowed { "returned as `var`" } else { "passed as `var`" };
        let message: String = format!("`{}` is immutable, so it cannot be {role}", self.show(location));
        let problem: Problem = self.explained(problem_at(Code::MutableArgumentNeeded, location, message), root);
        self.report(problem);
    }

    /// For a value that is stored nowhere, where an address is wanted.
    #[cold]
    pub(super) fn report_temporary(&mut self, value: Node<'a>, want: Want) {
        let shown: String = self.show(value);
        let problem: Problem = if want == Want::Borrowed {
            problem_at(Code::Borrow, value, format!("`{shown}` is a temporary value, so it cannot be borrowed"))
                .help("remove `var` or `lent` from the result type to hand out a copy")
        } else if value.is(Tag::HiddenConv) {
            let ty: String = self.program.show_type(value.kid(0));
            let message: String = format!("`{shown}` must be converted to `{ty}`, so it cannot be passed as `var`");
            problem_at(Code::MutableArgumentNeeded, value, message).help(format!("pass a variable of type `{ty}`"))
        } else {
            let message: String = format!("`{shown}` is a temporary value, so it cannot be passed as `var`");
            problem_at(Code::MutableArgumentNeeded, value, message).help("store it in a `var` first")
        };
        self.report(problem);
    }

    #[cold]
    pub(super) fn report_ownerless_result(&mut self, call: Node<'a>) {
        let message: String = format!("the result of `{}` cannot be passed as `var`", self.show(call));
        let problem: Problem = problem_at(Code::MutableArgumentNeeded, call, message);
        self.report(problem.note("a result is as mutable as the call's first argument, and this call has none"));
    }

    #[cold]
    pub(super) fn report_read_only_view(&mut self, location: Node<'a>, view: Sym, binding: Pos) {
        let (shown, name): (String, String) = (self.show(location), self.program.show_sym(view));
        let message: String = format!("cannot change `{shown}`, which belongs to something immutable");
        let problem: Problem = problem_at(Code::AssignToImmutable, location, message);
        let help: String = format!("make what `{name}` refers to a `var`, or change a copy: `var {name} = {name}`");
        self.report(problem.label(binding, format!("`{name}` refers into this")).help(help));
    }

    #[cold]
    pub(super) fn report_borrow(&mut self, location: Node<'a>, is_from_first_param: bool) {
        let message: String = format!("the result cannot borrow from `{}`", self.show(location));
        let problem: Problem = problem_at(Code::Borrow, location, message);
        let first: Node<'a> = self.frame.first_param;
        let name: String = self.show_declared(first);
        let problem: Problem = if is_from_first_param {
            let ty: String = self.program.show_type(Local::of(first).ty);
            problem
                .label(first.name_pos(), format!("`{name}` is passed by value, so it ends with the call"))
                .help(format!("declare it as `{name}: var {ty}`, or return a copy"))
        } else {
            problem
                .note("a `var` or `lent` result must be part of the routine's first parameter")
                .help("remove `var` or `lent` from the result type to return a copy")
        };
        self.report(problem);
    }

    #[cold]
    pub(super) fn report_capture(&mut self, name: Node<'a>, decl: Node<'a>) {
        let message: String = format!("`{}` belongs to an enclosing routine, and this is no closure", self.show(name));
        let problem: Problem = problem_at(Code::BadCapture, name, message).label(decl.name_pos(), "declared here");
        self.report(problem.help("mark the inner routine `{.closure.}`, or pass the value as a parameter"));
    }

    /// Reports `problem` with why the current routine may have no side effects.
    fn report_side_effect(&mut self, problem: Problem) {
        let routine: Node<'a> = self.frame.routine;
        let (name, kind): (String, &str) = (self.show_declared(routine), routine.tag().text());
        let (reason, help): (String, String) = match routine.tag() {
            Tag::Func => (format!("`{name}` is a `func`"), format!("declare `{name}` with `proc`")),
            tag if is_pure_kind(tag) => {
                (format!("every `{kind}` is pure by default"), format!("mark `{name}` with `{{.sideEffect.}}`"))
            }
            _ => (format!("`{name}` is marked `noSideEffect`"), "remove the `noSideEffect` pragma".to_owned()),
        };
        self.report(problem.label(routine.name_pos(), reason).help(help));
    }

    #[cold]
    pub(super) fn report_global_use(&mut self, name: Node<'a>, decl: Node<'a>) {
        let message: String =
            format!("cannot use the global variable `{}` where side effects are forbidden", self.show(name));
        self.report_side_effect(problem_at(Code::SideEffect, name, message).label(decl.name_pos(), "declared here"));
    }

    #[cold]
    pub(super) fn report_impure_call(&mut self, call: Node<'a>, callee: Node<'a>) {
        let shown: String = self.show(call.kid(0));
        let message: String = format!("cannot call `{shown}` where side effects are forbidden");
        let note: String = if is_pure_kind(callee.tag()) {
            format!("`{shown}` is marked `sideEffect`")
        } else {
            format!("`{shown}` may have side effects: it is neither a `func` nor marked `noSideEffect`")
        };
        self.report_side_effect(problem_at(Code::SideEffect, call.kid(0), message).note(note));
    }

    #[cold]
    pub(super) fn report_raising_call(&mut self, call: Node<'a>) {
        let message: String = format!("`{}` can raise, and nothing here handles that", self.show(call.kid(0)));
        let mut help: String = "call it in a `try` with an `except` branch".to_owned();
        if !self.frame.routine.is_empty() {
            help += &format!(", or mark `{}` with `{{.raises.}}`", self.show_declared(self.frame.routine));
        }
        self.report(problem_at(Code::UndeclaredRaise, call.kid(0), message).help(help));
    }
}
