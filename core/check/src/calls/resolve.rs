//! Overload resolution.

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};
use smallvec::SmallVec;

use super::Call;
use super::arguments::{Args, is_varargs};
use super::candidates::{Candidate, Origin, Round};
use super::precedents::Facts;
use super::ranking::Contest;
use super::signature::{Match, Mismatch};
use crate::checker::{Allow, Checker, Typed};
use crate::generics::Bindings;
use crate::matching::Fit;

impl<'a> Checker<'a> {
    pub(super) fn resolve(&mut self, call: &mut Call<'a>) -> Typed<'a> {
        let callee: Typed<'a> = call.callee;
        if !callee.node.is_choice() && !callee.node.is(Tag::Ident) && !callee.ty.unmodified().is_routine_type() {
            if let Some(made) = self.construct(call) {
                return made;
            }
            // What cannot be called does not hide the routines of its name.
            if let Some(name) = call.name.filter(|_| callee.node.is(Tag::Sym)) {
                call.callee = Typed::unknown(self.choice_of_all(name, callee.node.pos()));
            }
        }
        let mut facts: Facts = std::mem::take(&mut self.calls.spare_facts);
        let has_facts: bool = self.gather_facts(call, &mut facts).is_some();
        if has_facts
            && let Some(winner) = self.precedent(&facts)
            && let Ok(found) = &mut self.match_call(call, &winner)
        {
            debug_assert!(self.wins_anew(call, &winner), "`{}` has another winner", self.pools.show(call.node));
            self.calls.spare_facts = facts;
            return self.call_chosen(call, found);
        }
        self.resolve_anew(call, callee, facts, has_facts)
    }

    fn wins_anew(&mut self, call: &Call<'a>, precedent: &Candidate<'a>) -> bool {
        let (mut candidates, mut contest) = (Vec::new(), Contest::new(call.allow.contains(Allow::ITERATOR)));
        self.collect_candidates(call, Round::Direct, &mut candidates);
        self.hold_contest(call, &mut candidates, &mut contest) == Round::Direct
            && contest.leader.is_some_and(|(winner, ())| winner.candidate.sym == precedent.sym)
    }

    /// `callee` is that of `call` as it was checked.
    #[inline(never)]
    fn resolve_anew(&mut self, call: &mut Call<'a>, callee: Typed<'a>, facts: Facts, has_facts: bool) -> Typed<'a> {
        let mut candidates: Vec<Candidate<'a>> = std::mem::take(&mut self.calls.spare_candidates);
        candidates.clear();
        let searches: u32 = self.calls.concepts.searches;
        self.collect_candidates(call, Round::Direct, &mut candidates);
        let mut contest: Contest<'a> = Contest::new(call.allow.contains(Allow::ITERATOR));
        if self.hold_contest(call, &mut candidates, &mut contest) == Round::Direct
            && searches == self.calls.concepts.searches
            && let Some((winner, ())) = contest.leader.as_ref().filter(|_| has_facts)
        {
            self.set_precedent(&facts, winner);
        }
        self.calls.spare_facts = facts;
        if let Some(name) = call.name.filter(|_| contest.leader.is_none()) {
            self.spell_out_callee(call);
            let mut last_resorts: Vec<Candidate<'a>> = self.last_resorts(name);
            self.hold_contest(call, &mut last_resorts, &mut contest);
            candidates.clear();
            self.collect_candidates(call, Round::Converters, &mut candidates);
            candidates.extend(last_resorts);
        }
        if self.recorder.is_some() {
            self.record_contest(call, &contest);
        }
        if let Some((winner, ())) = contest.leader.as_mut().filter(|_| contest.rivals.is_empty()) {
            self.calls.spare_candidates = candidates;
            if winner.candidate.origin == Origin::Concept || winner.candidate.routine().is_none() {
                self.spell_out_callee(call);
            }
            return self.call_chosen(call, winner);
        }
        self.scopes.roll_back(call.scope_mark);
        let error: Node<'a> = self.explain_failure(call, callee, &candidates, &contest);
        call.failed(error)
    }

    /// Gives the last round that it took.
    fn hold_contest(
        &mut self,
        call: &Call<'a>,
        candidates: &mut Vec<Candidate<'a>>,
        contest: &mut Contest<'a>,
    ) -> Round {
        let mut viable: SmallVec<[Option<Sym>; 8]> = SmallVec::new();
        for candidate in candidates.iter() {
            if (call.has_named_args || !self.is_hopeless(candidate, &call.args))
                && let Ok(found) = self.match_call(call, candidate)
            {
                viable.push(candidate.sym);
                contest.enter(self, found, ());
            }
        }
        if contest.is_decided() {
            return Round::Direct;
        }

        if call.overloads.is_some() {
            // A converter may make up for the argument that kept an overload off the shortlist.
            candidates.clear();
            self.collect_candidates(call, Round::Converters, candidates);
        }
        for candidate in candidates.iter().filter(|candidate| !viable.contains(&candidate.sym)) {
            if let Some(found) = self.match_with_converters(call, candidate) {
                contest.enter(self, found, ());
            }
        }
        Round::Converters
    }

    #[inline]
    pub(super) fn match_call(&mut self, call: &Call<'a>, candidate: &Candidate<'a>) -> Result<Match<'a>, Mismatch<'a>> {
        if call.has_named_args {
            return self.match_named(candidate, &call.args, call.generic_args);
        }
        self.match_signature(candidate, &call.args, call.generic_args, Bindings::default())
    }

    /// Converters are tried on every argument, whatever the candidate's chances: the types that they instantiate are
    /// part of the output.
    pub(super) fn match_with_converters(&mut self, call: &Call<'a>, candidate: &Candidate<'a>) -> Option<Match<'a>> {
        let (args, pending) = self.with_converters(call, candidate)?;
        let mut found: Match<'a> =
            self.match_signature(candidate, &args, call.generic_args, Bindings::default()).ok()?;
        found.args = Some(self.arena.bump().alloc_slice_copy(&args));
        found.fit.has_open_argument |= pending.has_open_argument;
        found.fit.has_generic_conversion |= pending.has_generic_conversion;
        Some(found)
    }

    /// The arguments in the candidate's order, if a converter applies to any, and what the converters leave to do.
    pub(super) fn with_converters(
        &mut self,
        call: &Call<'a>,
        candidate: &Candidate<'a>,
    ) -> Option<(Args<'a>, Fit<'a>)> {
        let params: &[Node<'a>] = candidate.params();
        if !params
            .iter()
            .take(if call.has_named_args { params.len() } else { call.args.len() })
            .any(|param| self.may_convert_to(param.kid(3)))
        {
            return None;
        }
        let mut args: Args<'a> =
            if call.has_named_args { self.in_parameter_order(params, &call.args).ok()? } else { call.args.clone() };
        let (mut pending, mut is_changed): (Fit<'a>, bool) = (Fit::default(), false);
        let last: usize = params.iter().position(|param| is_varargs(*param)).unwrap_or(usize::MAX);
        for (index, arg) in args.iter_mut().enumerate() {
            let Some(&param) = params.get(index.min(last)) else { break };
            let formal: Node<'a> = Local::of(param).ty;
            let converted: Option<Typed<'a>> = self.converted_vararg(formal, arg.node).or_else(|| {
                let found = self.find_converter(arg.value(), formal)?;
                pending.has_open_argument |= found.input.fit.has_open_argument;
                pending.has_generic_conversion |=
                    found.input.fit.has_generic_conversion && !found.input.fit.has_open_argument;
                Some(found.call)
            });
            if let Some(converted) = converted {
                (arg.node, arg.ty, is_changed) = (converted.node, converted.ty, true);
            }
        }
        is_changed.then_some((args, pending))
    }
}
