//! Finding a member of a type by its name, at a cost that does not grow with the type.

use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Classify, Program, Syntax};

/// A list up to this long is searched from its start.
const SHORT_LIST: usize = 32;

static EVERY_PLACE: [u32; SHORT_LIST] = {
    let (mut places, mut place) = ([0; SHORT_LIST], 0);
    while place < SHORT_LIST {
        places[place] = place as u32;
        place += 1;
    }
    places
};

/// For each long list that has been searched, by its address and length: where in it each name occurs. Trees never
/// change or move, so an entry stays true.
pub(crate) type MemberPlaces<'a> = FxHashMap<(usize, usize), FxHashMap<Name, &'a [u32]>>;

impl<'a> Program<'a> {
    /// Places among `members`, in order, that include all where `name` is declared or is the label of a branch.
    #[inline]
    pub fn places_of(&mut self, members: &'a [Node<'a>], name: Name) -> &'a [u32] {
        EVERY_PLACE.get(..members.len()).unwrap_or_else(|| self.indexed_places(members, name))
    }

    /// As `places_of`, for the names of several symbols.
    pub fn places_of_any(&mut self, members: &'a [Node<'a>], syms: impl Iterator<Item = Sym>) -> SmallVec<[u32; 32]> {
        if let Some(all) = EVERY_PLACE.get(..members.len()) {
            return SmallVec::from_slice(all);
        }
        let mut places: SmallVec<[u32; 32]> =
            syms.flat_map(|sym| self.indexed_places(members, self.base_name(sym))).copied().collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The first field called `name` that `find_field` visits in `part`, and that passes `test`.
    pub fn field_named(&mut self, part: Node<'a>, name: Name, test: &impl Fn(Sym) -> bool) -> Option<Node<'a>> {
        let members: &'a [Node<'a>] = part.object_members();
        self.places_of(members, name).iter().map(|&place| members[place as usize]).find_map(|member| {
            if member.is_field() {
                member.declared_sym().filter(|&sym| self.base_name(sym) == name && test(sym)).map(|_| member)
            } else {
                self.field_named(member, name, test)
            }
        })
    }

    fn indexed_places(&mut self, members: &'a [Node<'a>], name: Name) -> &'a [u32] {
        let key: (usize, usize) = (members.as_ptr().addr(), members.len());
        if !self.member_places.contains_key(&key) {
            let index = self.index_of(members);
            self.member_places.insert(key, index);
        }
        self.member_places[&key].get(&name).copied().unwrap_or_default()
    }

    #[cold]
    fn index_of(&self, members: &[Node<'a>]) -> FxHashMap<Name, &'a [u32]> {
        let mut index: FxHashMap<Name, SmallVec<[u32; 2]>> = FxHashMap::default();
        for (place, &member) in (0..).zip(members) {
            let labels: &[Node<'a>] = if member.is(Tag::Of) { member.kid(0).kids() } else { &[] };
            let declared = member.fields().into_iter().chain([member]).filter_map(|decl| decl.declared_sym());
            for sym in declared.chain(labels.iter().filter_map(|label| label.as_sym())) {
                let places = index.entry(self.base_name(sym)).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        }
        index.into_iter().map(|(name, places)| (name, &*self.arena.bump().alloc_slice_copy(&places))).collect()
    }
}
