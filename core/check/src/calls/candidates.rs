//! The routines that a call may mean: those that its callee names, and those that come with its arguments' types.

use aowlsem_ir::{Classify, Local, Routine, Signature, Syntax};
use aowlsem_nif::{IdTable, Name, Node, Sym, Tag};

use super::Call;
use super::arguments::Arg;
use super::overload_sets::Places;
use crate::checker::Checker;
use crate::lookup::Found;
use crate::matching::is_same_requirement;

/// Makes a name that no source can spell.
const LAST_RESORT_SUFFIX: &[u8] = b"`from an expansion";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Origin {
    Callee,
    /// It belongs to a type, as a routine of the type's module or as a converter.
    Attached,
    /// It is a concept's requirement. The instance resolves the call anew.
    Concept,
}

/// How the arguments are to reach the parameters.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Round {
    Direct,
    Converters,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate<'a> {
    /// The declaration of a routine, or the type of a value that can be called.
    pub ty: Node<'a>,
    pub sym: Option<Sym>,
    /// The tag of the declaration of `sym`.
    pub kind: Tag,
    pub origin: Origin,
}

impl<'a> Candidate<'a> {
    pub fn new(ty: Node<'a>, sym: Option<Sym>, kind: Tag, origin: Origin) -> Self {
        Candidate { ty, sym, kind, origin }
    }

    pub fn declared(sym: Sym, decl: Node<'a>, origin: Origin) -> Self {
        Candidate::new(decl, Some(sym), decl.tag(), origin)
    }

    #[inline]
    pub fn params(&self) -> &'a [Node<'a>] {
        Signature::of(self.ty).params.kids()
    }

    pub fn result(&self) -> Node<'a> {
        Signature::of(self.ty).result
    }

    /// Its symbol, unless it is a value.
    #[inline]
    pub fn routine(&self) -> Option<Sym> {
        self.sym.filter(|_| self.kind.is_routine())
    }

    pub fn is_expanded(&self) -> bool {
        matches!(self.kind, Tag::Template | Tag::Macro)
    }
}

/// A set of symbols that is emptied in constant time.
#[derive(Clone, Default)]
pub(crate) struct SymMarks {
    rounds: IdTable<Sym, u32>,
    round: u32,
}

impl SymMarks {
    pub fn clear(&mut self) {
        self.round += 1;
    }

    /// Adds `sym`, and tells whether it is new.
    pub fn insert(&mut self, sym: Sym) -> bool {
        std::mem::replace(&mut self.rounds[sym], self.round) != self.round
    }
}

impl<'a> Checker<'a> {
    /// The declarations of the generic parameters of `candidate`.
    #[inline]
    pub(super) fn typevars_of(&mut self, candidate: &Candidate<'a>) -> &'a [Node<'a>] {
        let Some(sym) = candidate.routine() else { return &[] };
        let typevars: Node<'a> = if candidate.ty.is_routine() { candidate.ty.kid(3) } else { self.decl(sym).kid(3) };
        if typevars.is(Tag::TypeVars) { typevars.kids() } else { &[] }
    }

    pub(super) fn collect_candidates(&mut self, call: &Call<'a>, round: Round, found: &mut Vec<Candidate<'a>>) {
        let callee: Node<'a> = call.callee.node;
        if let Some(set) = call.overloads {
            let args: &[Arg<'a>] = if call.has_named_args { &[] } else { &call.args };
            let places: Places = match round {
                Round::Direct => self.shortlist(set, args),
                Round::Converters => self.longlist(set, args),
            };
            found.extend(places.iter().filter_map(|&place| self.overload(set.all[place as usize])));
        } else if callee.is_choice() {
            found.extend(callee.kids().iter().filter_map(|member| self.overload(member.as_sym()?)));
        } else if call.callee.ty.unmodified().is_routine_type() {
            let kind: Tag = callee.as_sym().map_or(Tag::Empty, |sym| self.kind_of(sym));
            found.push(Candidate::new(call.callee.ty.unmodified(), callee.as_sym(), kind, Origin::Callee));
        }
        if let Some(name) = call.name {
            self.collect_from_argument_types(call, name, found);
        }
    }

    /// Lets the scope around the routine at hand call `routine`, which a template has declared without `inject`. Nim
    /// makes such a routine visible and nimsem does not, so it takes part only in calls that would otherwise fail.
    pub fn add_last_resort(&mut self, routine: Sym, kind: Tag) {
        let name: Name = self.base_name(routine);
        let hidden: Name = self.pools.names.with_suffix(name, LAST_RESORT_SUFFIX);
        self.scopes.add_to_parent(hidden, routine, kind);
    }

    #[cold]
    pub(super) fn last_resorts(&mut self, name: Name) -> Vec<Candidate<'a>> {
        let Some(hidden) = self.names().find([self.names().bytes(name), LAST_RESORT_SUFFIX].concat()) else {
            return Vec::new();
        };
        let routines: Found = self.scopes.find(hidden).flatten().map(|binding| binding.sym).collect();
        routines.into_iter().filter_map(|routine| self.overload(routine)).collect()
    }

    /// One symbol of a choice, if it can be called.
    #[inline]
    fn overload(&mut self, sym: Sym) -> Option<Candidate<'a>> {
        let decl: Node<'a> = self.decl(sym);
        let ty: Node<'a> = if decl.is_local() { Local::of(decl).ty.unmodified() } else { decl };
        ty.is_routine_type().then(|| Candidate::new(ty, Some(sym), decl.tag(), Origin::Callee))
    }

    fn collect_from_argument_types(&mut self, call: &Call<'a>, name: Name, found: &mut Vec<Candidate<'a>>) {
        let mut previous: Option<Sym> = None;
        for arg in &call.args {
            // What belongs to the types of the system module is in scope everywhere.
            let Some(head) = self.head_sym(arg.ty).filter(|&head| head != Sym::STRING) else { continue };
            let decl: Node<'a> = self.decl(head);
            let root: Sym = self.generic_origin(head);
            let home: Option<Name> = self.symbols().module(root).filter(|&home| home != Name::SYSTEM_MODULE);
            let is_constrained: bool = decl.is(Tag::TypeVar) && !Local::of(decl).ty.is_empty();
            // A set of overloads holds all that this module declares at its top level.
            let adds_routines: bool = home.is_some_and(|home| home != self.module || call.overloads.is_none());
            if previous == Some(root) || !(is_constrained || (decl.is(Tag::Type) && adds_routines)) {
                continue;
            }
            if previous.replace(root).is_none() {
                self.calls.listed.clear();
                found.iter().filter_map(|candidate| candidate.sym).for_each(|sym| _ = self.calls.listed.insert(sym));
            }
            match home {
                _ if is_constrained => self.collect_promised(Local::of(decl).ty, name, found),
                Some(home) if home != self.module => {
                    let attached: &[Sym] = self.attached_elsewhere(root, home, name);
                    self.collect_attached(attached, root, found);
                }
                _ => {
                    let declared: Found = self.lookup_top_level(name);
                    self.collect_attached(&declared, root, found);
                }
            }
        }
    }

    fn collect_promised(&mut self, constraint: Node<'a>, name: Name, found: &mut Vec<Candidate<'a>>) {
        for decl in self.promised_operations(constraint, name) {
            let mut promised = found.iter().filter(|candidate| candidate.origin == Origin::Concept);
            if let Some(sym) = decl.declared_sym()
                && !promised.any(|earlier| is_same_requirement(self.symbols(), decl, earlier.ty))
                && self.calls.listed.insert(sym)
            {
                found.push(Candidate::declared(sym, decl, Origin::Concept));
            }
        }
    }

    fn collect_attached(&mut self, syms: &[Sym], root: Sym, found: &mut Vec<Candidate<'a>>) {
        for &sym in syms {
            let is_listed: bool = self.calls.listed.rounds[sym] == self.calls.listed.round;
            if !is_listed && self.is_attached(sym, root) {
                self.calls.listed.insert(sym);
                found.push(Candidate::declared(sym, self.decl(sym), Origin::Attached));
            }
        }
    }

    /// Whether `sym` is a routine with a parameter of the named type `root`.
    fn is_attached(&mut self, sym: Sym, root: Sym) -> bool {
        let decl: Node<'a> = self.decl(sym);
        let mut params = Routine::of(decl).params.kids().iter();
        decl.is_routine() && params.any(|param| self.nominal_root(Local::of(*param).ty) == Some(root))
    }

    fn attached_elsewhere(&mut self, root: Sym, home: Name, name: Name) -> &'a [Sym] {
        if let Some(&known) = self.calls.attached.get(&(root, name)) {
            return known;
        }
        let mut syms: Found = self.public_symbols(home, name);
        syms.retain(|sym| self.is_attached(*sym, root));
        let attached: &'a [Sym] = self.arena.bump().alloc_slice_copy(&syms);
        // A member of this cycle group may declare more.
        if !self.own_modules.contains(&home) {
            self.calls.attached.insert((root, name), attached);
        }
        attached
    }

    /// What another module exports under `name`, whether or not this one imports it.
    pub(crate) fn public_symbols(&mut self, module: Name, name: Name) -> Found {
        if !self.own_modules.contains(&module) {
            return Found::from_slice(self.exports(module, name));
        }
        self.imports.with_suffix(module).into_iter().flat_map(|index| self.exported_by(index, name)).collect()
    }
}
