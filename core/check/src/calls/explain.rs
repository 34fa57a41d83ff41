//! The error for a call that has failed.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Pos, Tag};

use super::arguments::Arg;
use super::candidates::Candidate;
use super::ranking::Contest;
use super::{Call, CallForm};
use crate::checker::{Checker, Typed};
use crate::errors::{Problem, is_poisoned};

/// How many candidates an error lists.
pub(super) const SHOWN_CANDIDATES: usize = 3;

impl<'a> Checker<'a> {
    /// `written` is the callee as it was checked, before other symbols of its name were looked for.
    #[cold]
    pub(super) fn explain_failure(
        &mut self,
        call: &Call<'a>,
        written: Typed<'a>,
        candidates: &[Candidate<'a>],
        contest: &Contest<'a>,
    ) -> Node<'a> {
        let original: Node<'a> = call.rebuilt(self, written.node);
        let follows: bool = call.args.iter().any(|arg| self.is_spoiled(arg))
            || call.generic_args.is_some_and(|args| args.iter().any(|arg| is_poisoned(*arg)));
        let name: Option<Name> = call.name.or_else(|| self.name_of(written.node));
        let problem: Problem = if let Some((leader, ())) = &contest.leader {
            self.ambiguity(call, name, &leader.candidate, &contest.rivals)
        } else if let Some(problem) = name.filter(|_| !follows).and_then(|name| self.broken_promise(call, name)) {
            problem
        } else if let Some(name) = name.filter(|_| matches!(call.form, CallForm::Field | CallForm::FieldAssign))
            && (call.form == CallForm::Field || candidates.is_empty())
        {
            return self.missing_field(call, name, original, candidates);
        } else if candidates.is_empty() {
            return self.without_candidates(call, written, original);
        } else if follows {
            Problem::error(Code::NoMatchingOverload, call.node.pos(), "an argument of this call has no known type")
        } else {
            self.rejection(call, name, candidates)
        };
        self.fail(problem.consequence_if(follows), original)
    }

    /// Whether an earlier error may be why `arg` fits nothing.
    fn is_spoiled(&self, arg: &Arg<'a>) -> bool {
        arg.node.is(Tag::Err) || (is_poisoned(arg.ty) && !arg.node.is_choice() && !self.is_empty_container(arg.node))
    }

    fn missing_field(
        &mut self,
        call: &Call<'a>,
        name: Name,
        original: Node<'a>,
        candidates: &[Candidate<'a>],
    ) -> Node<'a> {
        let field: Name = match self.names().bytes(name).strip_suffix(b"=").map(<[u8]>::to_vec) {
            Some(field) if call.form == CallForm::FieldAssign => self.intern(field),
            _ => name,
        };
        let receiver: Arg<'a> = call.args.first().copied().unwrap_or(Arg::OMITTED);
        let error: Node<'a> = self.unknown_field(receiver.ty, field, call.node.pos(), original);
        let follows: bool = self.is_spoiled(&receiver);
        let note: Option<String> = (!candidates.is_empty() && !follows).then(|| {
            format!(
                "no routine `{}` takes a `{}` alone either",
                self.show_name(name),
                self.show_type(receiver.ty.unmodified())
            )
        });
        if let Some(problem) = self.problem_of(error) {
            problem.is_consequence |= follows;
            problem.notes.extend(note);
        }
        error
    }

    fn without_candidates(&mut self, call: &Call<'a>, callee: Typed<'a>, original: Node<'a>) -> Node<'a> {
        if let Some(name) = callee.node.as_ident().filter(|_| call.form == CallForm::Plain) {
            let Some(ty) = call.shadowed_field else {
                let unknown: Node<'a> = self.unknown_name(name, callee.node, true);
                return call.rebuilt(self, unknown);
            };
            let message: String = format!(
                "the field `{}` has the type `{}`, so it cannot be called",
                self.show_name(name),
                self.show_type(ty)
            );
            return self.fail(
                Problem::error(Code::NotCallable, callee.node.pos(), message).consequence_if(is_poisoned(ty)),
                original,
            );
        }
        if callee.node.has_error() {
            return original;
        }
        let name: Option<Name> = self.name_of(callee.node);
        let what: String = name.map_or("this".to_owned(), |name| format!("`{}`", self.show_name(name)));
        let message: String = match callee.ty.tag() {
            _ if callee.node.is(Tag::Ident) => self.headline(call, name),
            Tag::TypeDesc => format!("a conversion to `{}` takes one value", self.show_type(callee.ty.kid(0))),
            Tag::Auto => format!("{what} is not a routine, so it cannot be called"),
            _ => format!("{what} has the type `{}`, so it cannot be called", self.show_type(callee.ty)),
        };
        let follows: bool = is_poisoned(callee.ty) && !callee.node.is_choice() && !callee.node.is(Tag::Ident);
        let mut problem = Problem::error(Code::NotCallable, callee.node.pos().or(call.node.pos()), message);
        problem.helps.extend(callee.ty.is(Tag::TypeDesc).then(|| self.construction_help(callee.ty.kid(0))).flatten());
        self.fail(problem.consequence_if(follows), original)
    }

    /// Inside an instance, the error for an operation that a concept promised and the type argument lacks.
    fn broken_promise(&mut self, call: &Call<'a>, name: Name) -> Option<Problem> {
        if self.trace.is_empty() {
            return None;
        }
        call.args.iter().find_map(|arg| {
            let ty: Node<'a> = arg.ty.unmodified().peel(Tag::TypeDesc);
            let (concept, requirement) = self.trusted_requirement(ty, name)?;
            let message: String = format!(
                "`{}` does not satisfy `{}`: it has no `{}`",
                self.show_type(ty),
                self.show_sym(concept),
                self.show_name(name)
            );
            let problem = Problem::error(Code::ConstraintNotMet, call.node.pos(), message);
            let params: &[Node<'a>] = requirement.kid(4).kids();
            let mut agrees = |(param, arg): (&Node<'a>, &Arg<'a>)| {
                self.name_of(param.kid(3).unmodified()) != Some(Name::SELF)
                    || arg.ty.unmodified().peel(Tag::TypeDesc).same_as(ty)
            };
            (params.len() == call.args.len() && params.iter().zip(&call.args).all(&mut agrees))
                .then(|| problem.note(self.lacking_operation(concept, requirement, ty)))
        })
    }

    fn ambiguity(
        &mut self,
        call: &Call<'a>,
        name: Option<Name>,
        leader: &Candidate<'a>,
        rivals: &[Candidate<'a>],
    ) -> Problem {
        let name: String = name.map(|name| self.show_name(name)).unwrap_or_default();
        let message: String = format!("this call of `{name}` fits {} overloads equally well", rivals.len() + 1);
        let mut problem = Problem::error(Code::AmbiguousCall, call.node.pos(), message);
        for candidate in std::iter::once(leader).chain(rivals).take(SHOWN_CANDIDATES) {
            problem = problem.note(format!("it may mean `{}`", self.show_candidate(candidate)));
            problem = self.with_declaration(problem, candidate, "one is declared here");
        }
        problem.help("add or convert an argument, or put the module's name in front, to tell them apart")
    }

    pub(super) fn headline(&mut self, call: &Call<'a>, name: Option<Name>) -> String {
        let types: Vec<String> = call.args.iter().map(|arg| self.show_argument_type(arg)).collect();
        let name: String = name.map(|name| self.show_name(name)).unwrap_or_default();
        match (call.form, &types[..]) {
            (CallForm::Subscript, [container, indices @ ..]) => {
                format!("`{container}` cannot be indexed with `[{}]`", indices.join(", "))
            }
            (CallForm::SubscriptAssign, [container, indices @ .., value]) => {
                format!("`{container}` cannot be assigned `{value}` at `[{}]`", indices.join(", "))
            }
            _ => format!("no `{name}` takes `({})`", types.join(", ")),
        }
    }

    pub(super) fn show_argument_type(&mut self, arg: &Arg<'a>) -> String {
        match arg.node.tag() {
            _ if !arg.ty.is(Tag::Auto) => self.show_type(arg.own_type.unmodified()),
            Tag::ArrayConstr => "[]".to_owned(),
            Tag::SetConstr => "{}".to_owned(),
            _ if arg.node.is_choice() => format!("overloaded {}", self.show_type(arg.node)),
            _ => "@[]".to_owned(),
        }
    }

    pub(super) fn show_candidate(&mut self, candidate: &Candidate<'a>) -> String {
        match candidate.routine().map(|sym| self.decl(sym)).filter(|decl| decl.is_routine()) {
            Some(decl) => self.show_routine(decl),
            None => self.show_type(candidate.ty),
        }
    }

    pub(super) fn with_declaration(&mut self, problem: Problem, candidate: &Candidate<'a>, text: &str) -> Problem {
        let place: Option<Pos> = candidate.sym.map(|sym| self.decl(sym).kid(0).pos()).filter(|pos| pos.is_known());
        place.into_iter().fold(problem, |problem, place| problem.label(place, text))
    }

    /// The error for `call`, which leaves the generic parameter that `typevar` declares without an argument.
    #[cold]
    pub(super) fn cannot_infer(&mut self, candidate: &Candidate<'a>, typevar: Node<'a>, call: Node<'a>) -> Node<'a> {
        let problem: Problem = match candidate.sym {
            Some(sym) if self.makes_empty_seq(sym) => {
                Problem::error(Code::CannotInfer, call.pos(), "the element type of this empty seq is unknown")
                    .help("declare the type, as in `var s: seq[int] = @[]`")
            }
            sym => {
                let (name, param) =
                    (sym.map(|sym| self.show_sym(sym)).unwrap_or_default(), self.show_type(typevar.kid(0)));
                Problem::error(
                    Code::CannotInfer,
                    call.pos(),
                    format!("nothing in this call of `{name}` tells what `{param}` is"),
                )
                .help(format!("give the generic arguments, as in `{name}[...](...)`"))
            }
        };
        self.fail(problem.consequence_if(call.has_error()), call)
    }
}
