//! The things that facts are about: variables, and the fields and members reached from them.

use aowlsem_nif::{Node, Sym, Tag};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct PlaceId(u32);

impl PlaceId {
    /// The constant 0, which is also `nil`.
    pub const ZERO: PlaceId = PlaceId(0);
}

/// How a place is reached from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Step {
    Variable(Sym),
    Field(Sym),
    Member(i64),
    Deref,
}

#[derive(Clone, Copy)]
struct Place {
    owner: PlaceId,
    step: Step,
    /// The number of the last statement with a proof about it.
    last_question: u32,
}

#[derive(Default)]
pub struct Places {
    /// By id, less one.
    places: Vec<Place>,
    ids: FxHashMap<(PlaceId, Step), PlaceId>,
}

/// `node` without the wrappers that leave its value as it is.
pub fn plain(mut node: Node<'_>) -> Node<'_> {
    loop {
        node = match node.tag() {
            Tag::HiddenDeref | Tag::HiddenAddr | Tag::Par => node.kid(0),
            Tag::Expr | Tag::Conv | Tag::HiddenConv | Tag::BaseObj => node.last_kid(),
            _ => return node,
        };
    }
}

impl Places {
    fn intern(&mut self, owner: PlaceId, step: Step) -> PlaceId {
        *self.ids.entry((owner, step)).or_insert_with(|| {
            self.places.push(Place { owner, step, last_question: 0 });
            PlaceId(self.places.len() as u32)
        })
    }

    fn get(&self, place: PlaceId) -> Option<Place> {
        self.places.get((place.0 as usize).checked_sub(1)?).copied()
    }

    pub fn of_variable(&mut self, sym: Sym) -> PlaceId {
        self.intern(PlaceId::ZERO, Step::Variable(sym))
    }

    /// The place that `node` reads, if it is always the same one.
    pub fn of(&mut self, node: Node<'_>) -> Option<PlaceId> {
        let node: Node<'_> = plain(node);
        let step: Step = match node.tag() {
            Tag::Sym => return node.as_sym().map(|sym| self.of_variable(sym)),
            Tag::Dot | Tag::DerefDot => Step::Field(node.kid(1).as_sym()?),
            Tag::TupleAt | Tag::ArrayAt => Step::Member(node.kid(1).as_int()?),
            Tag::Deref => Step::Deref,
            _ => return None,
        };
        let mut owner: PlaceId = self.of(node.kid(0))?;
        if node.is(Tag::DerefDot) {
            owner = self.intern(owner, Step::Deref);
        }
        Some(self.intern(owner, step))
    }

    /// The steps that lead to `place`, the last first.
    pub fn steps(&self, place: PlaceId) -> impl Iterator<Item = Step> {
        std::iter::successors(self.get(place), |place| self.get(place.owner)).map(|place| place.step)
    }

    /// Whether `place` is a part of something, not a whole variable.
    pub fn is_part(&self, place: PlaceId) -> bool {
        self.get(place).is_some_and(|place| place.owner != PlaceId::ZERO)
    }

    pub fn note_question(&mut self, place: PlaceId, statement: u32) {
        if let Some(index) = (place.0 as usize).checked_sub(1) {
            self.places[index].last_question = self.places[index].last_question.max(statement);
        }
    }

    pub fn last_question(&self, place: PlaceId) -> u32 {
        self.get(place).map_or(0, |place| place.last_question)
    }
}
