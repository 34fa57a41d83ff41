//! Learning facts and proving things from them: ranges and `{.assert.}`.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Flow;
use super::conditions::is_given;
use super::facts::{Bound, Fact, Lifetime};
use super::places::{PlaceId, plain};
use crate::errors::Problem;

/// At this many facts, only those about places that a later proof asks about are kept, since each branch copies them.
const MAX_FACTS: usize = 256;

/// `place + offset`.
#[derive(Clone, Copy)]
pub struct Term {
    pub place: PlaceId,
    pub offset: i128,
}

impl Term {
    pub fn at_most(self, other: Term) -> Bound {
        Bound { lesser: self.place, greater: other.place, offset: other.offset - self.offset }
    }
}

impl<'a> Flow<'_, 'a> {
    pub(super) fn learn(&mut self, bound: Bound, lifetime: Lifetime) {
        let sides: [PlaceId; 2] = [bound.lesser, bound.greater];
        if self.state.facts.len() >= MAX_FACTS {
            let is_awaited = |place: PlaceId| self.places.last_question(place) >= self.frame.statement_count;
            self.state.facts.retain(|fact| is_awaited(fact.bound.lesser) || is_awaited(fact.bound.greater));
        }
        let has_part: bool = sides.iter().any(|&side| self.places.is_part(side));
        self.state.facts.add(Fact { bound, lifetime: if has_part { Lifetime::WhileUntouched } else { lifetime } });
    }

    /// Whether `goal` is known not to follow. The first walk only notes that a second one must answer.
    pub(super) fn fails_to_prove(&mut self, goal: Bound) -> bool {
        if self.frame.has_facts {
            return !self.state.facts.imply(goal);
        }
        self.frame.needs_facts = true;
        self.places.note_question(goal.lesser, self.frame.statement_count);
        self.places.note_question(goal.greater, self.frame.statement_count);
        false
    }

    /// The value of a literal or of a constant that stands for one.
    fn constant(&mut self, node: Node<'a>) -> Option<i128> {
        let node: Node<'a> = plain(node);
        let Some(sym) = node.as_sym() else { return node.peel(Tag::Suffixed).ordinal() };
        let Local { kind, value, .. } = Local::of(self.program.visible_decl(&self.locals, sym));
        match kind {
            Tag::Const => plain(value).peel(Tag::Suffixed).ordinal(),
            Tag::EnumField => value.kid(0).ordinal(),
            _ => None,
        }
    }

    pub(super) fn term(&mut self, node: Node<'a>) -> Option<Term> {
        let node: Node<'a> = plain(node);
        if let Some(offset) = self.constant(node).or(node.is(Tag::Nil).then_some(0)) {
            return Some(Term { place: PlaceId::ZERO, offset });
        }
        let (base, offset): (Node<'a>, i128) = match node.tag() {
            Tag::Add => (node.kid(1), self.constant(node.kid(2))?),
            Tag::Sub => (node.kid(1), -self.constant(node.kid(2))?),
            _ => (node, 0),
        };
        Some(Term { place: self.places.of(base)?, offset })
    }

    /// Updates the facts for `target = value`.
    pub(super) fn learn_from_assignment(&mut self, target: Node<'a>, ty: Node<'a>, value: Node<'a>) {
        let (place, source) = (self.places.of(target), self.term(value));
        let is_not_nil: bool = self.is_never_nil(value) || super::nils::nil_mark(ty) == Tag::NotNil;
        match (place, source) {
            (Some(place), Some(source)) if place == source.place && !self.places.is_part(place) => {
                self.state.facts.shift(place, source.offset);
            }
            (Some(place), Some(source)) if !self.places.is_part(source.place) => {
                self.forget(target);
                // The source may be the variable that owns the target, which is no longer what it was.
                if !self.places.is_part(place) || source.place == PlaceId::ZERO {
                    let bound: Bound = Term { place, offset: 0 }.at_most(source);
                    self.learn(bound, Lifetime::UntilAssigned);
                    self.learn(bound.reversed(), Lifetime::UntilAssigned);
                } else if self.state.facts.imply(Bound::not_nil(source.place)) && source.offset == 0 {
                    self.learn(Bound::not_nil(place), Lifetime::WhileUntouched);
                }
            }
            _ => {
                let guarded = source.filter(|it| it.offset == 0 && self.state.facts.imply(Bound::not_nil(it.place)));
                self.forget(target);
                if let Some((place, _)) = place.zip(guarded) {
                    self.learn(Bound::not_nil(place), Lifetime::WhileUntouched);
                }
            }
        }
        if let Some(place) = place.filter(|_| is_not_nil) {
            self.learn(Bound::not_nil(place), Lifetime::UntilAssigned);
        }
        if let Some(sym) = plain(target).as_sym() {
            self.learn_range(sym, ty);
        }
    }

    /// A variable of a range type is within that range.
    pub(super) fn learn_range(&mut self, sym: Sym, ty: Node<'a>) {
        if let Some((first, last)) = self.range_of(ty) {
            let place: PlaceId = self.places.of_variable(sym);
            self.learn(Bound::at_least(place, first), Lifetime::UntilAssigned);
            self.learn(Bound::at_most(place, last), Lifetime::UntilAssigned);
        }
    }

    #[inline]
    pub(super) fn range_of(&mut self, ty: Node<'a>) -> Option<(i128, i128)> {
        let range: Node<'a> = if ty.is(Tag::Sym) { self.program.structure(ty) } else { ty };
        if !range.is(Tag::RangeType) {
            return None;
        }
        range.kid(1).as_integer().zip(range.kid(2).as_integer()).filter(|(first, last)| first <= last)
    }

    /// Nothing checks a range at run time, so `value` must be shown to lie in that of `ty`.
    pub(super) fn require_in_range(&mut self, value: Node<'a>, ty: Node<'a>) {
        // A conversion is checked by itself, and a cast is the way out.
        let is_converted: bool = matches!(value.tag(), Tag::Conv | Tag::HiddenConv | Tag::Cast | Tag::BaseObj);
        let Some((first, last)) = self.range_of(ty).filter(|_| !is_converted) else { return };
        if let Some(constant) = self.constant(value) {
            if !(first..=last).contains(&constant) {
                let message: String = format!("{constant} is outside the range {first}..{last}");
                self.report(Problem::error(Code::LiteralOutOfRange, value.pos(), message));
            }
            return;
        }
        let own_type: Node<'a> = self.program.type_of(&mut self.locals, value);
        if self.range_of(own_type.unmodified()).is_some_and(|(low, high)| first <= low && high <= last) {
            return;
        }
        let variable: Option<PlaceId> = plain(value).as_sym().map(|sym| self.places.of_variable(sym));
        let goals = variable.map(|place| [Bound::at_least(place, first), Bound::at_most(place, last)]);
        if goals.is_some_and(|goals| !goals.into_iter().any(|goal| self.fails_to_prove(goal))) {
            return;
        }
        let text: String = self.subject(value);
        let message: String = format!("{text} may be outside the range {first}..{last}");
        let problem: Problem = Problem::error(Code::ContractViolated, value.pos(), message);
        match plain(value).as_sym().map(|sym| self.program.show_sym(sym)) {
            Some(name) => {
                self.record(problem.help(format!("test it first: `if {name} >= {first} and {name} <= {last}:`")))
            }
            None => self.report(problem.help("bind it with `let`, and test that name against both bounds")),
        }
    }

    /// `{.assert: condition.}`, which is proved and never run.
    pub(super) fn static_assertion(&mut self, statement: Node<'a>) {
        let condition: Node<'a> = statement.last_kid();
        self.frame.needs_facts = true;
        if !self.proves(condition, true) && self.frame.has_facts {
            let problem = Problem::error(Code::ContractViolated, statement.pos(), "this assertion cannot be proved");
            let note: &str = "proofs use comparisons of variables and constants, from conditions and assignments";
            self.record(problem.note(note).help("use `assert` from std/assertions to check it at run time"));
        }
    }

    /// Whether the facts show that `condition` has the value `truth`.
    fn proves(&mut self, condition: Node<'a>, truth: bool) -> bool {
        let condition: Node<'a> = plain(condition);
        let tag: Tag = condition.tag();
        match tag {
            Tag::True | Tag::False => truth == (tag == Tag::True),
            Tag::Not => self.proves(condition.kid(0), !truth),
            Tag::And | Tag::Or => {
                let (left, right) = (self.proves(condition.kid(0), truth), self.proves(condition.kid(1), truth));
                if truth == (tag == Tag::And) { left && right } else { left || right }
            }
            Tag::Le | Tag::Lt | Tag::Eq => {
                let Some(bound) = self.comparison(condition) else { return false };
                let mut holds = |goal: Bound| !self.fails_to_prove(goal);
                match (tag == Tag::Eq, truth) {
                    (true, true) => {
                        [bound, bound.reversed()].into_iter().all(|it| is_given(condition, it) || holds(it))
                    }
                    (true, false) => holds(bound.negated()) || holds(bound.strict()),
                    (false, _) => holds(if truth { bound } else { bound.negated() }),
                }
            }
            _ if condition.is_call() => false,
            _ => self.places.of(condition.peel(Tag::InstanceOf)).is_some_and(|place| {
                !self.fails_to_prove(if truth { Bound::not_nil(place) } else { Bound::at_most(place, 0) })
            }),
        }
    }

    /// What `a < b` or `a <= b` says; for `a == b`, its `<=` half.
    pub(super) fn comparison(&mut self, node: Node<'a>) -> Option<Bound> {
        let bound: Bound = self.term(node.kid(1))?.at_most(self.term(node.kid(2))?);
        Some(if node.is(Tag::Lt) { bound.strict() } else { bound })
    }
}
