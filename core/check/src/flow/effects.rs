//! Forgetting facts about places that may have changed.

use aowlsem_ir::{Classify, Local, Routine};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Flow;
use super::facts::{Fact, Facts, Lifetime};
use super::places::{PlaceId, Step, plain};

/// The last step to the place that `target` names. Any two places with that step may be one and the same.
fn last_step(target: Node<'_>) -> Option<Step> {
    let target: Node<'_> = plain(target);
    match target.tag() {
        Tag::Sym => target.as_sym().map(Step::Variable),
        Tag::Dot | Tag::DerefDot => target.kid(1).as_sym().map(Step::Field),
        Tag::TupleAt | Tag::ArrayAt => last_step(target.kid(0)),
        Tag::Deref => Some(Step::Deref),
        _ => None,
    }
}

/// What `node` itself assigns to, or lets others assign to.
fn changed_by(node: Node<'_>) -> Option<Step> {
    let changes: bool =
        matches!(node.tag(), Tag::Assign | Tag::HiddenAddr | Tag::Addr | Tag::WasMoved | Tag::EnsureMove);
    last_step(node.kid(0)).filter(|_| changes)
}

impl<'a> Flow<'_, 'a> {
    /// Drops the facts about `target` and about all that is reached through it.
    pub(super) fn forget(&mut self, target: Node<'a>) {
        let Some(step) = last_step(target) else { return };
        let places = &self.places;
        let is_hit = |place: PlaceId| places.steps(place).any(|passed| passed == step);
        self.state.facts.retain(|fact| !is_hit(fact.bound.lesser) && !is_hit(fact.bound.greater));
    }

    /// Drops the facts that `call` may have made false.
    pub(super) fn forget_changes_by(&mut self, call: Node<'a>) {
        for &argument in call.kids_from(1).iter().filter(|argument| argument.is(Tag::HiddenAddr)) {
            self.forget(argument);
        }
        self.forget_touched(|flow, step| flow.call_may_change(call, step));
    }

    /// Drops the facts that running any part of `code`, any number of times, may make false.
    #[inline]
    pub(super) fn forget_changes_in(&mut self, code: Node<'a>) {
        if !self.state.facts.is_empty() {
            self.forget_touched(|flow, step| {
                code.any(&mut |node| {
                    changed_by(node) == Some(step) || node.is_call() && flow.call_may_change(node, step)
                })
            });
        }
    }

    fn forget_touched(&mut self, mut may_change: impl FnMut(&mut Self, Step) -> bool) {
        let mut facts: Facts = std::mem::take(&mut self.state.facts);
        let mut answers: FxHashMap<Step, bool> = FxHashMap::default();
        facts.retain(|&Fact { bound, lifetime }| {
            if lifetime == Lifetime::UntilAssigned {
                return true;
            }
            let steps: Vec<Step> = self.places.steps(bound.lesser).chain(self.places.steps(bound.greater)).collect();
            !steps.into_iter().any(|step| *answers.entry(step).or_insert_with(|| may_change(self, step)))
        });
        self.state.facts = facts;
    }

    fn call_may_change(&mut self, call: Node<'a>, step: Step) -> bool {
        // A `var` parameter is passed on as it is, with no hidden `addr`.
        let is_passed_on = |argument: &Node<'a>| {
            let decl: Option<Node<'a>> = argument.as_sym().and_then(|sym| self.locals.get(sym));
            last_step(*argument) == Some(step) && decl.is_some_and(|it| Local::of(it).ty.is_writable())
        };
        if call.kids_from(1).iter().any(is_passed_on) {
            return true;
        }
        let changed: Sym = match step {
            Step::Field(field) => field,
            Step::Variable(sym) if self.is_open_to_callees(sym, call.kid(0)) => sym,
            _ => return false,
        };
        let Some(callee) = call.kid(0).as_sym() else { return true };
        if let Some(&known) = self.writers.get(&(callee, changed)) {
            return known;
        }
        let answer: bool = self.routine_may_change(callee, step);
        self.writers.insert((callee, changed), answer);
        answer
    }

    /// Whether a variable can be assigned by name from inside `callee`: a global can, and a local by a closure.
    fn is_open_to_callees(&mut self, sym: Sym, callee: Node<'a>) -> bool {
        let decl: Node<'a> = self.program.visible_decl(&self.locals, sym);
        match decl.tag() {
            Tag::GlobalVar | Tag::ThreadVar => true,
            Tag::Var | Tag::Result | Tag::Cursor => {
                let is_own = |sym: Sym| self.program.symbols().module(sym).is_none_or(|module| module == self.module);
                let assigns = |node: Node<'a>| node.any(&mut |inner| changed_by(inner) == Some(Step::Variable(sym)));
                let body: Node<'a> = Routine::of(self.frame.decl).body;
                callee.as_sym().is_none_or(is_own) && body.any(&mut |node| node.is_routine() && assigns(node))
            }
            _ => false,
        }
    }

    /// Searches the bodies that a call of `callee` can reach. One that cannot be seen may change anything.
    fn routine_may_change(&mut self, callee: Sym, step: Step) -> bool {
        let mut seen: FxHashSet<Sym> = FxHashSet::from_iter([callee]);
        let mut waiting: Vec<Sym> = vec![callee];
        while let Some(sym) = waiting.pop() {
            // The runtime knows nothing of the program's variables and fields.
            if self.program.symbols().module(sym) == Some(Name::SYSTEM_MODULE) {
                continue;
            }
            let decl: Node<'a> = self.locals.get(sym).unwrap_or_else(|| self.program.whole_decl(sym));
            let mut changes = |node: Node<'a>| match node.kid(0).as_sym() {
                _ if !node.is_call() => changed_by(node) == Some(step),
                Some(next) => {
                    waiting.extend(seen.insert(next).then_some(next));
                    false
                }
                None => true,
            };
            if !decl.is_routine() || decl.is(Tag::Method) || Routine::of(decl).body.any(&mut changes) {
                return true;
            }
        }
        false
    }
}
