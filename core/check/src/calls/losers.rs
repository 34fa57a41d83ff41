//! Why no candidate takes the arguments. Each is matched once more, now to learn what stops it.

use std::cmp::Reverse;

use aowlsem_diag::{Code, Label};
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::arguments::{Arg, Args, is_varargs};
use super::candidates::Candidate;
use super::explain::SHOWN_CANDIDATES;
use super::signature::Mismatch;
use super::{Call, CallForm};
use crate::checker::{Checker, Typed};
use crate::errors::{Problem, counted};
use crate::generics::Bindings;
use crate::matching::{Closeness, Reason};

/// A candidate and why it lost.
struct Loser<'a> {
    candidate: Candidate<'a>,
    mismatch: Mismatch<'a>,
    /// In the candidate's order.
    args: Args<'a>,
    takes_as_many: bool,
    /// How many arguments fit their parameters, each taken alone.
    fitting: usize,
    /// How many of those need no conversion.
    exact: usize,
}

impl Loser<'_> {
    fn comes_far(&self) -> bool {
        !matches!(self.mismatch, Mismatch::Argument { index: 0, .. })
    }
}

impl<'a> Checker<'a> {
    /// The candidates that do not take the arguments, the closest first.
    fn losers(&mut self, call: &Call<'a>, candidates: &[Candidate<'a>]) -> Vec<Loser<'a>> {
        let mut losers: Vec<Loser<'a>> =
            candidates.iter().filter_map(|candidate| self.loser(call, candidate)).collect();
        let is_own =
            |loser: &Loser<'a>| loser.candidate.sym.and_then(|sym| self.symbols().module(sym)) == Some(self.module);
        losers.sort_by_key(|loser| {
            Reverse((loser.fitting, loser.takes_as_many, loser.exact, loser.comes_far(), is_own(loser)))
        });
        losers
    }

    /// Each of `losers` with what stops it.
    pub(super) fn rejections(&mut self, call: &Call<'a>, candidates: &[Candidate<'a>]) -> Vec<(Candidate<'a>, String)> {
        self.losers(call, candidates).iter().map(|loser| (loser.candidate, self.what_stops(call, loser))).collect()
    }

    fn what_stops(&mut self, call: &Call<'a>, loser: &Loser<'a>) -> String {
        let Problem { message, notes, .. } = self.mismatch_problem(call, loser);
        std::iter::once(message).chain(notes).collect::<Vec<String>>().join("; ")
    }

    pub(super) fn rejection(&mut self, call: &Call<'a>, name: Option<Name>, candidates: &[Candidate<'a>]) -> Problem {
        let losers: Vec<Loser<'a>> = self.losers(call, candidates);
        let follows: bool =
            losers.iter().any(|loser| loser.candidate.params().iter().any(|param| param.kid(3).has_error()));
        let is_count = |loser: &Loser<'a>| !matches!(loser.mismatch, Mismatch::Argument { .. }) && loser.fitting > 0;
        // One candidate is enough if it is the only one, or the only one that all the given arguments fit.
        let stands_out: bool = match &losers[..] {
            [best, second, ..] => is_count(best) && best.fitting > second.fitting,
            _ => call.form == CallForm::Plain,
        };
        if let Some(best) = losers.first().filter(|_| stands_out) {
            let problem: Problem = self.mismatch_problem(call, best);
            let signature: String = format!("the routine is `{}`", self.show_candidate(&best.candidate));
            return self
                .with_declaration(problem.note(signature), &best.candidate, "declared here")
                .consequence_if(follows);
        }
        let all_lack: bool = losers.iter().all(|loser| matches!(loser.mismatch, Mismatch::Missing(_)));
        let code: Code = if all_lack { Code::TooFewArguments } else { Code::NoMatchingOverload };
        let mut problem = Problem::error(code, call.node.pos(), self.headline(call, name));
        let mut listed: usize = 0;
        for loser in &losers {
            let note: String = format!("`{}`: {}", self.show_candidate(&loser.candidate), self.what_stops(call, loser));
            // Overloads for the several kinds of enum read alike.
            if !problem.notes.contains(&note) {
                problem.notes.push(note);
            }
            listed += 1;
            if problem.notes.len() == SHOWN_CANDIDATES {
                break;
            }
        }
        if losers.len() > listed {
            problem = problem.note(format!("and {}", counted(losers.len() - listed, "more overload")));
        }
        let operands: Vec<Typed<'a>> = call.args.iter().map(Arg::value).collect();
        problem.helps.extend(name.and_then(|name| self.operand_help(&self.show_name(name), &operands)));
        match losers.first().filter(|best| best.comes_far() && matches!(best.mismatch, Mismatch::Argument { .. })) {
            Some(best) => self.with_faulty_argument(problem, call, best).consequence_if(follows),
            None => problem.consequence_if(follows),
        }
    }

    /// Marks the argument that stops the closest candidate.
    fn with_faulty_argument(&mut self, mut problem: Problem, call: &Call<'a>, best: &Loser<'a>) -> Problem {
        let Problem { place, message, helps, .. } = self.mismatch_problem(call, best);
        let own_arguments: usize = call.args.iter().filter(|arg| self.is_own_code(arg.written.pos())).count();
        if self.is_own_code(call.node.pos()) || !self.is_own_code(place) {
            let is_telling: bool = place != problem.place && problem.helps.is_empty();
            problem.labels.extend(is_telling.then_some(Label { place, text: message }));
        } else if let Some(&used) = self.trace.last().filter(|_| own_arguments == 1) {
            // A template of the library passes one value on, as `echo` does.
            problem.place = place;
            let template: Option<String> = self.template_used_at(used).map(|template| self.show_sym(template));
            problem.labels.extend(
                template.map(|name| Label { place: call.node.pos(), text: format!("`{name}` makes this call") }),
            );
        }
        if problem.helps.is_empty() && best.takes_as_many {
            problem.helps = helps;
        }
        problem
    }

    fn loser(&mut self, call: &Call<'a>, candidate: &Candidate<'a>) -> Option<Loser<'a>> {
        let params: &[Node<'a>] = candidate.params();
        let as_given: Mismatch<'a> = self.match_call(call, candidate).err()?;
        // An argument that a converter takes is not the one at fault.
        let (mismatch, args): (Mismatch<'a>, Args<'a>) = match self.with_converters(call, candidate) {
            Some((args, _)) => {
                (self.match_signature(candidate, &args, call.generic_args, Bindings::default()).err()?, args)
            }
            None if call.has_named_args => {
                (as_given, self.in_parameter_order(params, &call.args).unwrap_or(call.args.clone()))
            }
            None => (as_given, call.args.clone()),
        };
        let closeness =
            |(param, arg): (&Node<'a>, &Arg<'a>)| Some(self.try_fit(arg.value(), Local::of(*param).ty)?.closeness());
        let fits: Vec<Closeness> = params.iter().zip(&args).filter_map(closeness).collect();
        let (fitting, exact): (usize, usize) =
            (fits.len(), fits.iter().filter(|fit| **fit >= Closeness::Generic).count());
        let required: usize = params.iter().filter(|param| Local::of(**param).value.is_empty()).count();
        let takes_as_many: bool =
            (required..=params.len()).contains(&call.args.len()) || params.iter().any(|param| is_varargs(*param));
        Some(Loser { candidate: *candidate, mismatch, args, takes_as_many, fitting, exact })
    }

    fn mismatch_problem(&mut self, call: &Call<'a>, loser: &Loser<'a>) -> Problem {
        let at = |node: Node<'a>| node.pos().or(call.node.pos());
        match loser.mismatch {
            Mismatch::Argument { index, param, reason } => {
                let arg: &Arg<'a> = loser.args.get(index).unwrap_or(&Arg::OMITTED);
                let value: Node<'a> = arg.written_value();
                // An anonymous routine keeps its position in the place of its name.
                self.argument_problem(
                    Local::of(param),
                    arg,
                    reason,
                    at(if value.is_routine() { value.kid(0) } else { value }),
                )
            }
            Mismatch::Missing(param) => {
                let message: String = format!("too few arguments: `{}` is missing", self.show_type(param));
                Problem::error(Code::TooFewArguments, call.node.pos(), message)
            }
            Mismatch::TooMany(arg) => {
                let (wanted, given): (usize, usize) = (loser.candidate.params().len(), call.args.len());
                let message: String = format!("too many arguments: expected {wanted}, found {given}");
                Problem::error(Code::TooManyArguments, at(arg), message)
            }
            Mismatch::UnknownName(name) => Problem::error(
                Code::BadNamedArgument,
                at(name),
                format!("no parameter is called `{}`", self.show_type(name)),
            ),
            Mismatch::GivenTwice { param, arg } => {
                let message: String = format!("`{}` already has an argument", self.show_type(param.kid(0)));
                Problem::error(Code::BadNamedArgument, at(arg), message)
            }
            Mismatch::GenericArgument { arg, reason } => {
                let message: String = format!("`{}` cannot be this generic argument", self.show_type(arg));
                let problem = Problem::error(Code::ConstraintNotMet, call.node.pos(), message);
                Problem { notes: self.reason_notes(reason, arg, arg), ..problem }
            }
            Mismatch::GenericCount { wanted, given } => {
                let message: String = format!("expected {}, found {given}", counted(wanted, "generic argument"));
                Problem::error(Code::BadGenericArguments, call.node.pos(), message)
            }
        }
    }

    fn argument_problem(&mut self, param: Local<'a>, arg: &Arg<'a>, reason: Reason<'a>, pos: Pos) -> Problem {
        let (name, given): (String, String) = (self.show_type(param.name), self.show_argument_type(arg));
        let is_parameter = |typevar: Sym| param.ty.unmodified().as_sym() == Some(typevar);
        let mut notes: Vec<String> = self.reason_notes(reason, param.ty, arg.ty);
        let (code, wanted): (Code, Node<'a>) = match reason {
            Reason::Constraint { .. } if arg.node.is_choice() => {
                let message: String = format!("`{}` is ambiguous here", self.show_type(arg.node));
                return Problem::error(Code::AmbiguousName, pos, message)
                    .help("put its module or enum type in front of it, or convert it to the type that is meant");
            }
            Reason::Constraint { .. } if !notes.is_empty() => {
                let unmet: String = notes.remove(0);
                return Problem { notes, ..Problem::error(Code::ConstraintNotMet, pos, unmet) };
            }
            Reason::Rebound { param: typevar, earlier } if is_parameter(typevar) => (Code::NoMatchingOverload, earlier),
            Reason::NotMutable => (Code::MutableArgumentNeeded, param.ty),
            Reason::LiteralOutOfRange => (Code::LiteralOutOfRange, param.ty),
            _ => (Code::NoMatchingOverload, param.ty),
        };
        let message: String =
            format!("expected `{}` for `{name}`, found `{given}`", self.show_type(wanted.peel(Tag::Sink)));
        let help: Option<String> =
            self.conversion_help(arg.value(), wanted).filter(|_| code == Code::NoMatchingOverload);
        Problem { notes, helps: help.into_iter().collect(), ..Problem::error(code, pos, message) }
    }
}
