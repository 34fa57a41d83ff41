//! Facts of the form `a <= b + n`. A pointer counts as 0 when it is nil and as more when it is not.

use rustc_hash::FxHashMap;

use super::places::PlaceId;

/// `lesser <= greater + offset`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bound {
    pub lesser: PlaceId,
    pub greater: PlaceId,
    pub offset: i128,
}

impl Bound {
    pub fn at_least(place: PlaceId, value: i128) -> Self {
        Bound { lesser: PlaceId::ZERO, greater: place, offset: -value }
    }

    pub fn at_most(place: PlaceId, value: i128) -> Self {
        Bound { lesser: place, greater: PlaceId::ZERO, offset: value }
    }

    pub fn not_nil(place: PlaceId) -> Self {
        Self::at_least(place, 1)
    }

    /// `>=` in place of `<=`.
    pub fn reversed(self) -> Self {
        Bound { lesser: self.greater, greater: self.lesser, offset: -self.offset }
    }

    /// `<` in place of `<=`.
    pub fn strict(self) -> Self {
        Bound { offset: self.offset - 1, ..self }
    }

    pub fn negated(self) -> Self {
        self.reversed().strict()
    }
}

/// What ends a fact.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Lifetime {
    /// A change to the variable that the walk passes. This is Nimony's rule, which overlooks later turns of a loop
    /// and what callees do.
    UntilAssigned,
    /// Anything that may change the place. Facts that nimsem does not draw have this, so that they never let
    /// through a wrong program that it rejects.
    WhileUntouched,
}

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub bound: Bound,
    pub lifetime: Lifetime,
}

impl Fact {
    fn key(&self) -> (PlaceId, PlaceId, Lifetime) {
        (self.bound.lesser, self.bound.greater, self.lifetime)
    }
}

/// The tightest fact for each key, in the order of the keys.
#[derive(Clone, Debug, Default)]
pub struct Facts(Vec<Fact>);

impl Facts {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, fact: Fact) {
        match self.0.binary_search_by_key(&fact.key(), Fact::key) {
            Ok(index) => self.0[index].bound.offset = self.0[index].bound.offset.min(fact.bound.offset),
            Err(index) => self.0.insert(index, fact),
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Fact) -> bool) {
        self.0.retain(keep);
    }

    /// Accounts for `place = place + step`.
    pub fn shift(&mut self, place: PlaceId, step: i128) {
        for Fact { bound, .. } in &mut self.0 {
            bound.offset += step * (i128::from(bound.lesser == place) - i128::from(bound.greater == place));
        }
    }

    /// Keeps the weaker form of each fact that both have.
    #[inline]
    pub fn join(&mut self, other: &Facts) {
        if self.is_empty() {
            return;
        }
        let mut theirs: &[Fact] = &other.0;
        let pair = |fact: &Fact| (fact.bound.lesser, fact.bound.greater);
        self.0.retain_mut(|ours| {
            theirs = &theirs[theirs.iter().take_while(|fact| pair(fact) < pair(ours)).count()..];
            let matches = theirs.iter().take_while(|fact| pair(fact) == pair(ours));
            let Some(best) = matches.min_by_key(|fact| fact.lifetime != ours.lifetime) else { return false };
            ours.bound.offset = ours.bound.offset.max(best.bound.offset);
            ours.lifetime = ours.lifetime.max(best.lifetime);
            true
        });
        self.0.dedup_by_key(|fact| fact.key());
    }

    /// Joins with a path that Nimony ignores, which therefore only ends the facts that Nimony does not have.
    pub fn join_unassumed(&mut self, ignored: &Facts) {
        self.retain(|fact| fact.lifetime == Lifetime::UntilAssigned || ignored.imply(fact.bound));
    }

    fn above(&self, lesser: PlaceId) -> impl Iterator<Item = Bound> {
        let start: usize = self.0.partition_point(|fact| fact.bound.lesser < lesser);
        self.0[start..].iter().map(|fact| fact.bound).take_while(move |bound| bound.lesser == lesser)
    }

    /// Whether a chain of facts leads from the goal's lesser side to its greater within its offset.
    pub fn imply(&self, goal: Bound) -> bool {
        let pair = (goal.lesser, goal.greater);
        let start: usize = self.0.partition_point(|fact| (fact.bound.lesser, fact.bound.greater) < pair);
        let mut direct = self.0[start..].iter().take_while(|fact| (fact.bound.lesser, fact.bound.greater) == pair);
        if direct.any(|fact| fact.bound.offset <= goal.offset) {
            return true;
        }
        let mut distances: FxHashMap<PlaceId, i128> = FxHashMap::from_iter([(goal.lesser, 0)]);
        let mut frontier: Vec<PlaceId> = vec![goal.lesser];
        // Only facts that contradict each other keep shortening a chain for longer than this.
        for _ in 0..=2 * self.len() {
            if frontier.is_empty() || distances.get(&goal.greater).is_some_and(|&distance| distance <= goal.offset) {
                break;
            }
            for bound in std::mem::take(&mut frontier).into_iter().flat_map(|place| self.above(place)) {
                let distance: i128 = distances[&bound.lesser].saturating_add(bound.offset);
                if distances.get(&bound.greater).is_none_or(|&known| distance < known) {
                    distances.insert(bound.greater, distance);
                    frontier.push(bound.greater);
                }
            }
            frontier.sort_unstable();
            frontier.dedup();
        }
        distances.get(&goal.greater).is_some_and(|&distance| distance <= goal.offset)
    }
}

#[cfg(test)]
mod tests {
    use aowlsem_nif::Sym;

    use super::super::places::Places;
    use super::*;

    fn facts(bounds: &[Bound]) -> Facts {
        let mut facts = Facts::default();
        bounds.iter().for_each(|&bound| facts.add(Fact { bound, lifetime: Lifetime::UntilAssigned }));
        facts
    }

    fn variables() -> [PlaceId; 2] {
        let mut places = Places::default();
        [1, 2].map(|index| places.of_variable(Sym::from_index(index)))
    }

    #[test]
    fn bounds_chain() {
        let [x, y] = variables();
        let known = facts(&[Bound { lesser: x, greater: y, offset: -1 }, Bound::at_most(y, 10)]);
        assert!(known.imply(Bound::at_most(x, 9)));
        assert!(!known.imply(Bound::at_most(x, 8)));
        assert!(!known.imply(Bound::at_least(x, 0)));
    }

    #[test]
    fn a_join_keeps_the_weaker_of_what_both_know() {
        let [x, y] = variables();
        let mut known = facts(&[Bound::at_most(x, 3), Bound::not_nil(y)]);
        known.join(&facts(&[Bound::at_most(x, 7)]));
        assert!(known.imply(Bound::at_most(x, 7)));
        assert!(!known.imply(Bound::at_most(x, 6)));
        assert!(!known.imply(Bound::not_nil(y)));
    }

    #[test]
    fn a_search_ends_on_a_contradiction() {
        let [x, y] = variables();
        assert!(!facts(&[Bound::at_most(x, 0), Bound::at_least(x, 1)]).imply(Bound::not_nil(y)));
    }
}
