//! The overloads of a name, sorted once by one of their parameters, so that a call meets only those that it may fit.

use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::arguments::{Arg, is_varargs};
use super::signature::heads_differ;
use crate::checker::Checker;
use crate::features::Features;
use crate::lookup::{Found, Search};

/// Up to this many overloads, the first parameter sorts them well enough.
const SMALL_SET: usize = 128;
/// How many parameters of a larger set are considered for sorting it.
const KEY_CHOICES: usize = 4;

/// Places in `OverloadSet::all`, in order.
pub(super) type Places = SmallVec<[u32; 32]>;

/// It changes whenever the top-level meaning of a name does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Version {
    declared: usize,
    last_declared: Option<Sym>,
    imported: usize,
}

#[derive(Debug)]
pub(crate) struct OverloadSet<'a> {
    version: Version,
    /// In the order of lookup.
    pub all: &'a [Sym],
    /// The parameter that sorts them.
    key: usize,
    /// The places in `all` of the routines where that parameter has a named type, sorted by the type's family
    /// and, in a large set, by which instance it is.
    by_type: &'a [(Sym, Option<Sym>, u32)],
    /// The other places, each with the outermost tag of that parameter's type.
    by_tag: &'a [(Tag, u32)],
    /// For each other parameter and each named type, the first routine that has the type there.
    samples: &'a [u32],
}

impl OverloadSet<'_> {
    fn with_type(&self, family: Sym) -> impl Iterator<Item = u32> {
        let rest = &self.by_type[self.by_type.partition_point(|entry| entry.0 < family)..];
        rest.iter().take_while(move |entry| entry.0 == family).map(|entry| entry.2)
    }

    fn with_instance(&self, family: Sym, instance: Option<Sym>) -> impl Iterator<Item = u32> {
        let rest = &self.by_type[self.by_type.partition_point(|entry| (entry.0, entry.1) < (family, instance))..];
        rest.iter().take_while(move |entry| (entry.0, entry.1) == (family, instance)).map(|entry| entry.2)
    }
}

/// The name in `T`, `T[...]`, a pointer to either, or the `typedesc` of any of these.
fn inner_name(ty: Node<'_>) -> Node<'_> {
    ty.unmodified().peel(Tag::TypeDesc).pointee().peel(Tag::At)
}

impl<'a> Checker<'a> {
    /// The symbols that `name` means as a callee, if they are several and none is local.
    #[inline]
    pub(crate) fn overload_set(&mut self, name: Name) -> Option<&'a OverloadSet<'a>> {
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
        let key: usize = if all.len() > SMALL_SET { self.most_telling_parameter(&all) } else { 0 };
        let mut by_type: Vec<(Sym, Option<Sym>, u32)> = Vec::new();
        let mut by_tag: Vec<(Tag, u32)> = Vec::new();
        for (place, &sym) in (0..).zip(&all) {
            let formal: Node<'a> = self.formal_at(sym, key);
            match self.family_in(formal) {
                Some(family) => {
                    let instance: Option<Sym> = if all.len() > SMALL_SET { self.instance_in(formal) } else { None };
                    by_type.push((family, instance, place));
                }
                None => by_tag.push((formal.unmodified().tag(), place)),
            }
        }
        by_type.sort_unstable();
        let samples: Vec<u32> = if all.len() > SMALL_SET { self.samples(&all, key) } else { Vec::new() };
        let bump = self.arena.bump();
        let set: &'a OverloadSet<'a> = bump.alloc(OverloadSet {
            version,
            all: bump.alloc_slice_copy(&all),
            key,
            by_type: bump.alloc_slice_copy(&by_type),
            by_tag: bump.alloc_slice_copy(&by_tag),
            samples: bump.alloc_slice_copy(&samples),
        });
        self.calls.overload_sets.insert(name, set);
        set
    }

    fn params_of(&mut self, sym: Sym) -> &'a [Node<'a>] {
        let decl: Node<'a> = self.decl(sym);
        if decl.is_routine() { Routine::of(decl).params.kids() } else { &[] }
    }

    /// The type of the parameter that takes the argument at `index`; `.` if that is not certain.
    fn formal_at(&mut self, sym: Sym, index: usize) -> Node<'a> {
        let params: &[Node<'a>] = self.params_of(sym);
        params
            .get(index)
            .filter(|_| !params.iter().any(|param| is_varargs(*param)))
            .map_or(Node::EMPTY, |param| param.kid(3))
    }

    /// The family of the named type that a value must have, or inherit from, to fit `formal`.
    fn family_in(&mut self, formal: Node<'a>) -> Option<Sym> {
        let named: Node<'a> = inner_name(formal);
        self.type_decl(named).filter(|decl| decl.body.is_nominal() && !decl.body.is(Tag::Concept))?;
        Some(self.family_of(named.as_sym()?))
    }

    /// The instance of a generic type that `ty` names, unless its arguments are still open.
    fn instance_in(&mut self, ty: Node<'a>) -> Option<Sym> {
        let named: Node<'a> = ty.unmodified().peel(Tag::TypeDesc).pointee();
        let sym: Sym = named.as_sym()?;
        let application: Node<'a> = self.type_decl(named)?.typevars;
        let is_settled: bool = application.is(Tag::At) && !application.any(&mut |part| part.is(Tag::Auto));
        is_settled.then(|| self.symbols().identity(sym))
    }

    fn most_telling_parameter(&mut self, all: &[Sym]) -> usize {
        let variety = |&index: &usize| {
            let families = all.iter().map(|&sym| {
                let formal: Node<'a> = self.formal_at(sym, index);
                self.family_in(formal)
            });
            families.collect::<FxHashSet<Option<Sym>>>().len()
        };
        (0..KEY_CHOICES).rev().max_by_key(variety).unwrap_or(0)
    }

    fn samples(&mut self, all: &[Sym], key: usize) -> Vec<u32> {
        let (mut samples, mut seen) = (Vec::new(), FxHashSet::default());
        for (place, &sym) in (0..).zip(all) {
            for (index, param) in self.params_of(sym).iter().enumerate().filter(|&(index, _)| index != key) {
                if seen.insert((index, self.nominal_root(param.kid(3)))) {
                    samples.push(place);
                }
            }
        }
        samples
    }

    /// What is the same for all instances of a generic type.
    fn family_of(&mut self, ty: Sym) -> Sym {
        let origin: Sym = self.generic_origin(ty);
        self.symbols().identity(origin)
    }

    /// The symbols that may take these unnamed arguments as they are.
    pub(super) fn shortlist(&mut self, set: &OverloadSet<'a>, args: &[Arg<'a>]) -> Places {
        let instance: Option<Sym> = match args.get(set.key) {
            Some(arg) if set.all.len() > SMALL_SET && !self.is_empty_container(arg.node) => self.instance_in(arg.ty),
            _ => None,
        };
        self.places_for(set, args, instance)
    }

    /// With an `instance` for the sorting argument, those that want another of its family are left out.
    fn places_for(&mut self, set: &OverloadSet<'a>, args: &[Arg<'a>], instance: Option<Sym>) -> Places {
        let fits_named_types = |tag: Tag| matches!(tag, Tag::Auto | Tag::NilType | Tag::Varargs) || tag.is_modifier();
        let Some(actual) =
            args.get(set.key).map(|arg| arg.ty).filter(|actual| !fits_named_types(actual.unmodified().tag()))
        else {
            return (0..set.all.len() as u32).collect();
        };
        let given: Tag = actual.unmodified().tag();
        let mut places: Places =
            set.by_tag.iter().filter(|entry| !heads_differ(entry.0, given)).map(|entry| entry.1).collect();
        if let Some(named) = inner_name(actual).as_sym().filter(|_| !set.by_type.is_empty()) {
            for ty in std::iter::once(named).chain(self.ancestors(named)) {
                let family: Sym = self.family_of(ty);
                if ty == named && instance.is_some() {
                    places.extend(set.with_instance(family, None).chain(set.with_instance(family, instance)));
                } else {
                    places.extend(set.with_type(family));
                }
            }
            places.sort_unstable();
            places.dedup();
        }
        places
    }

    /// The symbols that may take them through converters, and enough others that each converter is still tried on each
    /// argument.
    pub(super) fn longlist(&mut self, set: &OverloadSet<'a>, args: &[Arg<'a>]) -> Places {
        if set.all.len() <= SMALL_SET || self.has(Features::LENIENT_CONVERTERS) {
            return (0..set.all.len() as u32).collect();
        }
        let mut places: Places = self.places_for(set, args, None);
        places.extend(set.by_tag.iter().map(|entry| entry.1));
        places.extend_from_slice(set.samples);
        places.extend(self.calls.converters.keys().flatten().flat_map(|&target| set.with_type(target)));
        places.sort_unstable();
        places.dedup();
        places
    }
}
