//! Overload resolution as premises of a derivation: the winner with its arguments, and why each other one lost.

use aowlsem_diag::Rule;
use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Node, Pos, Tag};

use super::Call;
use super::arguments::Arg;
use super::candidates::{Candidate, Origin, Round};
use super::ranking::Contest;
use super::signature::Match;
use crate::checker::{Allow, Checker};
use crate::derivation::Step;

impl<'a> Checker<'a> {
    #[cold]
    #[inline(never)]
    pub(super) fn record_contest(&mut self, call: &mut Call<'a>, contest: &Contest<'a>) {
        if !self.is_recording() {
            return;
        }
        // Matching again must not be recorded again.
        let recorder = self.recorder.take();
        let mut others: Vec<Candidate<'a>> = self.every_candidate(call);
        let mut steps: Vec<Step> = Vec::new();
        if let Some((leader, ())) = &contest.leader {
            let tied: Vec<Candidate<'a>> = [leader.candidate].into_iter().chain(contest.rivals.clone()).collect();
            others.retain(|other| tied.iter().all(|candidate| candidate.sym != other.sym));
            if contest.is_decided() {
                steps.push(self.chosen_step(call, leader.clone()));
            } else {
                steps.extend(tied.iter().map(|candidate| self.candidate_step(Rule::Tied, candidate)));
            }
            others.retain(|other| {
                let Some(found) = self.match_call(call, other).ok().or_else(|| self.match_with_converters(call, other))
                else {
                    return true;
                };
                let reason: String = self.why_outranked(call, &found, leader);
                steps.push(Step { reason: Some(reason), ..self.candidate_step(Rule::Outranked, other) });
                false
            });
        }
        for (candidate, reason) in self.rejections(call, &others) {
            steps.push(Step { reason: Some(reason), ..self.candidate_step(Rule::Rejected, &candidate) });
        }
        self.recorder = recorder;
        self.add_premises(steps);
    }

    /// The candidates with those that the shortlist has spared.
    fn every_candidate(&mut self, call: &mut Call<'a>) -> Vec<Candidate<'a>> {
        let (callee, overloads) = (call.callee, call.overloads);
        let mut candidates: Vec<Candidate<'a>> = Vec::new();
        self.spell_out_callee(call);
        self.collect_candidates(call, Round::Converters, &mut candidates);
        (call.callee, call.overloads) = (callee, overloads);
        candidates
    }

    fn candidate_step(&mut self, rule: Rule, candidate: &Candidate<'a>) -> Step {
        let place: Option<Pos> = candidate.sym.map(|sym| self.decl(sym).kid(0).pos()).filter(|pos| pos.is_known());
        Step::new(rule, self.show_candidate(candidate)).at(place)
    }

    fn chosen_step(&mut self, call: &Call<'a>, mut found: Match<'a>) -> Step {
        let candidate: Candidate<'a> = found.candidate;
        let mut premises: Vec<Step> = Vec::new();
        premises.extend(candidate.sym.map(|sym| {
            let reason: Option<&str> = match candidate.origin {
                Origin::Callee => None,
                Origin::Attached => Some("it comes with the type of an argument"),
                Origin::Concept => Some("a concept promises it, and each instance looks for it anew"),
            };
            Step { reason: reason.map(str::to_owned), place: None, ..self.lookup_step(sym) }
        }));
        let from_arguments = found.fit.bindings.clone();
        let _ = self.complete_inference(&mut found, call.expected);
        for typevar in self.typevars_of(&candidate) {
            let Some((sym, ty)) = typevar.declared_sym().and_then(|sym| Some((sym, found.fit.bindings.get(sym)?)))
            else {
                continue;
            };
            let source: &str = match (call.generic_args, from_arguments.get(sym)) {
                (Some(_), _) => "given in the call",
                (None, Some(_)) => "inferred from the arguments",
                (None, None) => "inferred from the type that is expected",
            };
            let constraint: Node<'a> = Local::of(*typevar).ty;
            let reason: String = match typevar.is(Tag::TypeVar) && !constraint.is_empty() {
                true => format!("{source}; it satisfies `{}`", self.show_type(constraint)),
                false => source.to_owned(),
            };
            let text: String = format!("{} = {}", self.show_sym(sym), self.show_type(ty));
            premises.push(Step { reason: Some(reason), ..Step::new(Rule::TypeArgument, text) });
        }
        premises.extend((0..found.count).map(|index| self.argument_step(call, &found, index)));
        Step { premises, ..self.candidate_step(Rule::Chosen, &candidate) }
    }

    fn argument_step(&mut self, call: &Call<'a>, found: &Match<'a>, index: usize) -> Step {
        let place: usize = match &found.varargs {
            Some(varargs) if index >= varargs.end => index + 1 - varargs.len(),
            Some(varargs) => index.min(varargs.start),
            None => index,
        };
        let param: String = self.show_type(found.candidate.params().get(place).copied().unwrap_or(Node::EMPTY));
        if let Some(defaulted) = found.fit.defaulted_param(index) {
            let default: String = self.excerpt(Local::of(defaulted).value);
            return Step::new(Rule::Argument, format!("`{param}` takes its default, `{default}`"));
        }
        let arg: Arg<'a> = found.args.unwrap_or(&call.args).get(index).copied().unwrap_or(Arg::OMITTED);
        let passed: Node<'a> = found.fit.apply(self.arena, index, arg.node, arg.node);
        let has_converter: bool = arg.node.is(Tag::HiddenCall) && !arg.written_value().is(Tag::HiddenCall);
        let core: Node<'a> = if has_converter { arg.node.last_kid() } else { arg.node };
        let text: String = format!("`{param}` takes `{}`", self.excerpt(arg.written_value()));
        Step { premises: self.conversion_steps(passed, core, arg.own_type), ..Step::new(Rule::Argument, text) }
    }

    /// The first of the criteria of `rank` by which `loser` is behind.
    fn why_outranked(&mut self, call: &Call<'a>, loser: &Match<'a>, winner: &Match<'a>) -> String {
        let prefers_iterators: bool = call.allow.contains(Allow::ITERATOR);
        let (is_misplaced, ours, inferred) = self.penalties(loser, prefers_iterators);
        let (is_winner_misplaced, theirs, winner_inferred) = self.penalties(winner, prefers_iterators);
        let reason: &str = if self.match_call(call, &loser.candidate).is_err() && winner.args.is_none() {
            "it needs a converter"
        } else if is_misplaced && !is_winner_misplaced {
            if prefers_iterators { "an iterator is preferred here" } else { "it is an iterator" }
        } else if ours.conversions > theirs.conversions {
            "it needs more conversions"
        } else if ours.widenings > theirs.widenings {
            "it widens more numbers"
        } else if ours.literals > theirs.literals {
            "it changes the type of more literals"
        } else if loser.fit.costs.ancestors > winner.fit.costs.ancestors {
            "it takes more steps of inheritance"
        } else if ours.ancestors > theirs.ancestors {
            "a routine of this module is preferred"
        } else if inferred > winner_inferred {
            "it has more generic parameters"
        } else {
            "its parameters are less specific"
        };
        format!("it fits too, but {reason}")
    }
}
