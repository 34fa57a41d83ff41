//! The winners of earlier calls. Most calls repeat one in all that overload resolution looks at, so only its winner
//! need be matched again.
//!
//! That leaves the output as it is: what matching the losers adds to the module, it has added the first time.

use aowlsem_ir::{Classify, Local, Routine, Signature, Stage, Syntax, small_type_key};
use aowlsem_nif::{Node, Sym, Tag};
use rustc_hash::FxHashMap;

use super::Call;
use super::arguments::Arg;
use super::candidates::{Candidate, Origin};
use super::signature::Match;
use crate::checker::{Allow, Checker, Phase};
use crate::features::Features;
use crate::matching::telling_literal;

/// Equal for two calls that must have the same winner.
pub(super) type Facts = Vec<u64>;

pub(super) type Precedents<'a> = FxHashMap<&'a [u64], (Sym, Origin)>;

/// Equal only for equal types. One that is not small is known by its address, which its uses mostly share.
#[inline]
fn type_facts(ty: Node<'_>) -> [u64; 2] {
    let bare: Node<'_> = ty.unmodified();
    let tags: u64 = (ty.tag() as u64) << 48 | (bare.tag() as u64) << 32;
    small_type_key(bare).map_or([bare.bits(), tags | 1 << 31 | bare.kids().len() as u64], |key| [key, tags])
}

#[inline]
fn add_argument(facts: &mut Facts, arg: &Arg<'_>) -> Option<()> {
    let literal: Node<'_> = telling_literal(arg.value())?;
    let [ty, shape] = type_facts(arg.ty);
    // Only a number's value counts.
    facts.extend([ty, shape, literal.tag() as u64, if literal.is(Tag::StrLit) { 0 } else { literal.bits() }]);
    Some(())
}

impl<'a> Checker<'a> {
    /// Gathers the facts of `call`. It gives none if its outcome may depend on more than they tell.
    #[inline]
    pub(super) fn gather_facts(&self, call: &Call<'a>, facts: &mut Facts) -> Option<()> {
        let is_plain: bool = self.phase == Phase::Bodies
            && call.generic_args.is_none()
            && !call.has_named_args
            && self.recorder.is_none()
            && self.own_modules.len() == 1
            && !self.features.intersects(Features::VAR_T_OVERLOADS | Features::IGNORE_STYLE);
        let (name, callee) = (call.name.filter(|_| is_plain)?, call.callee.node);
        let manner: u64 = u64::from(self.features.bits()) << 1 | u64::from(call.allow.contains(Allow::ITERATOR));
        facts.clear();
        facts.push(manner << 32 | (call.args.len() as u64) << 16 | callee.tag() as u64);
        call.args.iter().try_for_each(|arg| add_argument(facts, arg))?;
        // A set is made anew whenever its name gets another meaning.
        if let Some(set) = call.overloads {
            facts.push(std::ptr::from_ref(set).addr() as u64);
            return Some(());
        }
        // Routines of this module may take part through the types of the arguments.
        let declared = self.scopes.find_in_module(name);
        facts.push((declared.len() as u64) << 32 | declared.last().map_or(0, |last| last.sym.index() as u64));
        // An instance is only ever called by its symbol. It gets new parameters when its body is checked.
        facts.push(Signature::of(call.callee.ty).params.bits());
        let members: &[Node<'a>] = if callee.is_choice() { callee.kids() } else { &[callee] };
        facts.extend(members.iter().map(|member| member.bits()));
        members.iter().all(|member| member.is(Tag::Sym)).then_some(())
    }

    /// The candidate that has won an earlier call with these facts.
    #[inline]
    pub(super) fn precedent(&mut self, facts: &[u64]) -> Option<Candidate<'a>> {
        let &(sym, origin) = self.calls.precedents.get(facts)?;
        Some(Candidate::declared(sym, self.decl(sym), origin))
    }

    /// How many have been set so far, forgotten ones included.
    pub(crate) fn precedent_count(&self) -> usize {
        self.calls.precedents_set
    }

    /// Called before `sym` is published with `signature`. If that changes it, any earlier call may now go otherwise.
    /// `known_before` is the `precedent_count` from before the signature was checked.
    pub(crate) fn review_precedents(&mut self, sym: Sym, signature: Node<'a>, known_before: usize) {
        if self.calls.precedents.is_empty() || self.symbols().is_instance(sym) {
            return;
        }
        if self.stage(sym) < Stage::Declared {
            // Its name has been in scope while its signature was checked, but it was no candidate for calls there.
            if self.precedent_count() != known_before {
                self.calls.precedents.clear();
            }
            return;
        }
        let (old, new) = (Routine::of(self.decl(sym)), Routine::of(signature));
        let types = |routine: Routine<'a>| routine.params.kids().iter().map(|&param| Local::of(param).ty);
        let is_same: bool =
            types(old).len() == types(new).len() && types(old).zip(types(new)).all(|(old, new)| old.same_as(new));
        if !is_same {
            self.calls.precedents.clear();
        }
    }

    pub(super) fn set_precedent(&mut self, facts: &[u64], winner: &Match<'a>) {
        let Candidate { origin, ty, .. } = winner.candidate;
        if let Some(sym) = winner.candidate.routine().filter(|_| origin != Origin::Concept && ty.is_routine()) {
            self.calls.precedents_set += 1;
            self.calls.precedents.insert(self.arena.bump().alloc_slice_copy(facts), (sym, origin));
        }
    }
}
