//! What is known at one point of a routine.

use smallvec::SmallVec;

use super::facts::Facts;

/// Whether control gets to a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Reach {
    Never,
    /// Only by running a `for` loop to its end. Nimony asks for no proof of initialisation on such a path, and
    /// ignores it where it meets another.
    Excused,
    #[default]
    Normally,
}

/// The number of a variable that was declared without a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot(pub u32);

#[derive(Debug, Default)]
pub struct State {
    pub reach: Reach,
    /// A bit for each slot that every path to here has assigned.
    assigned: SmallVec<[u64; 2]>,
    pub facts: Facts,
}

impl Clone for State {
    #[inline]
    fn clone(&self) -> Self {
        State { reach: self.reach, assigned: SmallVec::from_slice(&self.assigned), facts: self.facts.clone() }
    }
}

impl State {
    /// The state that any other absorbs in a join.
    pub fn unreachable() -> Self {
        State { reach: Reach::Never, ..State::default() }
    }

    /// The state in which a routine that is declared here starts.
    pub fn for_nested_routine(&self) -> Self {
        State { assigned: SmallVec::from_slice(&self.assigned), ..State::default() }
    }

    #[inline]
    pub fn is_assigned(&self, slot: Slot) -> bool {
        self.assigned.get(slot.0 as usize / 64).is_some_and(|word| word >> (slot.0 % 64) & 1 != 0)
    }

    #[inline]
    pub fn assign(&mut self, slot: Slot) {
        let word: usize = slot.0 as usize / 64;
        if word >= self.assigned.len() {
            self.assigned.resize(word + 1, 0);
        }
        self.assigned[word] |= 1 << (slot.0 % 64);
    }

    /// Keeps what also holds on another path to this point.
    pub fn join(&mut self, other: &State) {
        if self.reach == Reach::Never {
            *self = other.clone();
            return;
        }
        if other.reach == Reach::Never {
            return;
        }
        if self.reach == other.reach {
            self.facts.join(&other.facts);
            self.assigned.truncate(other.assigned.len());
            self.assigned.iter_mut().zip(&other.assigned).for_each(|(ours, theirs)| *ours &= theirs);
        } else if self.reach < other.reach {
            let excused: State = std::mem::replace(self, other.clone());
            self.facts.join_unassumed(&excused.facts);
        } else {
            self.facts.join_unassumed(&other.facts);
        }
    }
}
