//! Which of two matches is the better.

use std::cmp::Ordering;

use aowlsem_ir::{Classify, Local};
use aowlsem_nif::{Node, Tag};

use super::candidates::{Candidate, Origin};
use super::signature::Match;
use crate::checker::{Checker, Typed};
use crate::features::Features;
use crate::matching::{Closeness, Costs, Matcher};

/// The best of the matches entered so far. Each is compared only with the leader of the moment.
pub(super) struct Contest<'a, T = ()> {
    /// With whatever the caller keeps beside it.
    pub leader: Option<(Match<'a>, T)>,
    /// Those that are as good as the leader.
    pub rivals: Vec<Candidate<'a>>,
    prefers_iterators: bool,
}

impl<'a, T> Contest<'a, T> {
    pub fn new(prefers_iterators: bool) -> Self {
        Contest { leader: None, rivals: Vec::new(), prefers_iterators }
    }

    pub fn enter(&mut self, checker: &mut Checker<'a>, entrant: Match<'a>, extra: T) {
        let leader = self.leader.as_ref();
        match leader.map_or(Ordering::Less, |(leader, _)| checker.rank(&entrant, leader, self.prefers_iterators)) {
            Ordering::Less => {
                self.leader = Some((entrant, extra));
                self.rivals.clear();
            }
            Ordering::Equal => self.rivals.push(entrant.candidate),
            Ordering::Greater => {}
        }
    }

    pub fn is_decided(&self) -> bool {
        self.leader.is_some() && self.rivals.is_empty()
    }
}

impl<'a> Checker<'a> {
    /// `Less` if `a` is the better.
    fn rank(&mut self, a: &Match<'a>, b: &Match<'a>, prefers_iterators: bool) -> Ordering {
        let penalties = |found: &Match<'a>| self.penalties(found, prefers_iterators);
        penalties(a).cmp(&penalties(b)).then_with(|| self.rank_signatures(&a.candidate, &b.candidate))
    }

    /// Whether it is of the kind that is not preferred, its conversions, and how many parameters it infers.
    #[inline]
    pub(super) fn penalties(&self, found: &Match<'a>, prefers_iterators: bool) -> (bool, Costs, usize) {
        let Candidate { ty, sym, origin, .. } = found.candidate;
        let is_iterator: bool = ty.is(Tag::Iterator) && origin != Origin::Attached;
        let mut costs: Costs = found.fit.costs;
        // A routine of another module counts as one step of inheritance further away.
        costs.ancestors +=
            u32::from(sym.and_then(|sym| self.symbols().module(sym)).is_some_and(|home| home != self.module));
        (is_iterator != prefers_iterators, costs, found.fit.bindings.iter().count())
    }

    /// One signature is the better if some parameter of it is more specific, and none less.
    fn rank_signatures(&mut self, a: &Candidate<'a>, b: &Candidate<'a>) -> Ordering {
        let mut verdict = Ordering::Equal;
        if a.origin == Origin::Attached || b.origin == Origin::Attached {
            return verdict;
        }
        for (ours, theirs) in a.params().iter().zip(b.params()) {
            match self.rank_parameters(Local::of(*ours).ty, Local::of(*theirs).ty) {
                Ordering::Equal => {}
                order if order == verdict.reverse() => return Ordering::Equal,
                order => verdict = order,
            }
        }
        verdict
    }

    fn rank_parameters(&mut self, a: Node<'a>, b: Node<'a>) -> Ordering {
        let is_mutable = |ty: Node<'a>| ty.is_writable();
        match (self.covers(b, a), self.covers(a, b)) {
            (Some(Closeness::Generic), None) => Ordering::Less,
            (None, Some(Closeness::Generic)) => Ordering::Greater,
            _ if self.has(Features::VAR_T_OVERLOADS) => is_mutable(b).cmp(&is_mutable(a)),
            _ => Ordering::Equal,
        }
    }

    /// How a parameter of type `wide` takes a value of type `narrow`. Constraints count only between two generic
    /// parameters: any other type is more specific than one.
    fn covers(&mut self, wide: Node<'a>, narrow: Node<'a>) -> Option<Closeness> {
        let ignores_constraints: bool = !self.decl_of(narrow).is_typevar();
        let mut matcher = Matcher::new(self);
        matcher.ignores_constraints = ignores_constraints;
        matcher.argument(0, wide, Typed::new(Node::EMPTY, narrow)).then(|| matcher.fit.closeness())
    }
}
