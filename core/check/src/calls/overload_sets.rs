//! The overloads of a name, sorted once by their first parameter, so that a call meets only those that it may fit.

use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};
use smallvec::SmallVec;

use super::signature::heads_differ;
use crate::checker::Checker;
use crate::features::Features;
use crate::lookup::{Found, Search};

/// It changes whenever the top-level meaning of a name does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Version {
    declared: usize,
    last_declared: Option<Sym>,
    imported: usize,
}

#[derive(Debug)]
pub(super) struct OverloadSet<'a> {
    version: Version,
    /// In the order of lookup.
    pub all: &'a [Sym],
    /// The places in `all` of the routines whose first parameter has a named type, sorted by that.
    by_type: &'a [(Sym, u32)],
    /// The other places, each with the outermost tag of the first parameter's type.
    by_tag: &'a [(Tag, u32)],
}

/// The name in `T`, `T[...]`, a pointer to either, or the `typedesc` of any of these.
fn inner_name(ty: Node<'_>) -> Node<'_> {
    ty.unmodified().peel(Tag::TypeDesc).pointee().peel(Tag::At)
}

impl<'a> Checker<'a> {
    /// The symbols that `name` means as a callee, if they are several and none is local.
    #[inline]
    pub(super) fn overload_set(&mut self, name: Name) -> Option<&'a OverloadSet<'a>> {
        let is_local: bool = self.scopes.find(name).next().is_some_and(|scope| scope[0].depth() > 0);
        if is_local || self.has(Features::IGNORE_STYLE) {
            return None;
        }
        let declared = self.scopes.find_in_module(name);
        let (declared, last_declared) = (declared.len(), declared.last().map(|binding| binding.sym));
        let version = Version { declared, last_declared, imported: self.imported(name).len() };
        if version.declared + version.imported < 2 {
            return None;
        }
        let known: Option<&'a OverloadSet<'a>> = self.calls.overload_sets.get(&name).copied();
        let set = known.filter(|set| set.version == version).unwrap_or_else(|| self.sort_overloads(name, version));
        (set.all.len() > 1).then_some(set)
    }

    fn sort_overloads(&mut self, name: Name, version: Version) -> &'a OverloadSet<'a> {
        let all: Found = self.lookup(name, Search::Overloads);
        let mut by_type: Vec<(Sym, u32)> = Vec::new();
        let mut by_tag: Vec<(Tag, u32)> = Vec::new();
        for (place, &sym) in (0..).zip(&all) {
            let decl: Node<'a> = self.decl(sym);
            let formal: Node<'a> = if decl.is_routine() { Routine::of(decl).params.kid(0).kid(3) } else { Node::EMPTY };
            let named: Node<'a> = inner_name(formal);
            let is_nominal: bool =
                self.type_decl(named).is_some_and(|decl| decl.body.is_nominal() && !decl.body.is(Tag::Concept));
            match named.as_sym().filter(|_| is_nominal) {
                Some(ty) => by_type.push((self.family_of(ty), place)),
                None => by_tag.push((formal.unmodified().tag(), place)),
            }
        }
        by_type.sort_unstable();
        let bump = self.arena.bump();
        let (by_type, by_tag) = (bump.alloc_slice_copy(&by_type), bump.alloc_slice_copy(&by_tag));
        let set: &'a OverloadSet<'a> =
            bump.alloc(OverloadSet { version, all: bump.alloc_slice_copy(&all), by_type, by_tag });
        self.calls.overload_sets.insert(name, set);
        set
    }

    /// What is the same for all instances of a generic type.
    fn family_of(&mut self, ty: Sym) -> Sym {
        let origin: Sym = self.generic_origin(ty);
        self.symbols().identity(origin)
    }

    /// The places in `set.all` of the symbols that may take a first argument of type `actual` as it is, in order.
    pub(super) fn shortlist(&mut self, set: &OverloadSet<'a>, actual: Option<Node<'a>>) -> SmallVec<[u32; 32]> {
        let fits_named_types = |tag: Tag| matches!(tag, Tag::Auto | Tag::NilType | Tag::Varargs) || tag.is_modifier();
        let Some(actual) = actual.filter(|actual| !fits_named_types(actual.unmodified().tag())) else {
            return (0..set.all.len() as u32).collect();
        };
        let given: Tag = actual.unmodified().tag();
        let mut places: SmallVec<[u32; 32]> =
            set.by_tag.iter().filter(|entry| !heads_differ(entry.0, given)).map(|entry| entry.1).collect();
        if let Some(named) = inner_name(actual).as_sym().filter(|_| !set.by_type.is_empty()) {
            for ty in std::iter::once(named).chain(self.ancestors(named)) {
                let family: Sym = self.family_of(ty);
                let rest: &[(Sym, u32)] = &set.by_type[set.by_type.partition_point(|entry| entry.0 < family)..];
                places.extend(rest.iter().take_while(|entry| entry.0 == family).map(|entry| entry.1));
            }
            places.sort_unstable();
            places.dedup();
        }
        places
    }
}
