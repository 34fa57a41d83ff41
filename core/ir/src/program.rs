//! The declarations of the modules being checked and, on demand, of those that they use.

use aowlsem_nif::{Arena, IdTable, Name, Names, Node, Pools, Positions, Sym, SymParts, Symbols, Tag};

use crate::members::MemberPlaces;
use crate::{Classify, Extent, Library, LoadError, Local, Routine, Target, TypeDecl, builtin};

/// How far a declaration has been checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Stage {
    /// Nothing has been asked or said about the symbol.
    #[default]
    Unknown,
    /// It has no declaration.
    Missing,
    /// A type's name and generic parameters.
    Named,
    /// A type's body, or a routine's signature.
    Declared,
    /// An imported routine whose body has not been read.
    Head,
    Complete,
}

pub struct Program<'a> {
    pub arena: Arena<'a>,
    pub pools: &'a mut Pools,
    pub target: &'a Target,
    pub library: &'a dyn Library,
    /// The modules being checked, whose old files are never read.
    pub own_modules: Vec<Name>,
    /// The first failure to read a module. Whatever was checked after it is unsound.
    pub load_error: Option<LoadError>,
    decls: IdTable<Sym, (Node<'a>, Stage)>,
    pub(crate) member_places: MemberPlaces<'a>,
}

impl<'a> Program<'a> {
    pub fn new(arena: Arena<'a>, pools: &'a mut Pools, target: &'a Target, library: &'a dyn Library) -> Self {
        let (decls, member_places) = Default::default();
        Program { arena, pools, target, library, own_modules: Vec::new(), load_error: None, decls, member_places }
    }

    /// A copy of the declarations. It is of use only while it is lent the pools.
    pub fn without_pools(&self) -> Self {
        let (own_modules, decls) = (self.own_modules.clone(), self.decls.clone());
        let pools: &'a mut Pools = self.arena.bump().alloc(Pools::vacant());
        Program { own_modules, decls, ..Program::new(self.arena, pools, self.target, self.library) }
    }

    #[inline]
    pub fn names(&self) -> &Names {
        &self.pools.names
    }

    #[inline]
    pub fn symbols(&self) -> &Symbols {
        &self.pools.symbols
    }

    #[inline]
    pub fn positions(&self) -> &Positions {
        &self.pools.positions
    }

    #[inline]
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        self.pools.names.intern(text)
    }

    /// The name that the source gave `sym`.
    #[inline]
    pub fn base_name(&self, sym: Sym) -> Name {
        self.pools.symbols.base(sym)
    }

    #[inline]
    pub fn name_of(&mut self, node: Node<'_>) -> Option<Name> {
        self.pools.name_of(node)
    }

    /// The first symbol of `std/system` that has this name.
    pub fn system_sym(&mut self, name: &str) -> Sym {
        let parts = SymParts::global(self.intern(name), 0, Name::SYSTEM_MODULE);
        self.pools.symbols.intern(parts)
    }

    pub fn int_type(&self) -> Node<'static> {
        builtin::int(self.target.bits)
    }

    pub fn uint_type(&self) -> Node<'static> {
        builtin::uint(self.target.bits)
    }

    /// Makes `decl` the declaration of `sym`.
    #[inline]
    pub fn publish(&mut self, sym: Sym, decl: Node<'a>, stage: Stage) {
        self.decls[sym] = (decl, stage);
    }

    #[inline]
    pub fn stage(&self, sym: Sym) -> Stage {
        self.decls[sym].1
    }

    /// The declaration of `sym`, or `.` if it has none. An imported routine may lack its body.
    #[inline]
    pub fn decl(&mut self, sym: Sym) -> Node<'a> {
        match self.decls[sym] {
            (_, Stage::Unknown) => self.load(sym, Extent::Head),
            (decl, _) => decl,
        }
    }

    /// As `decl`, with the body.
    pub fn whole_decl(&mut self, sym: Sym) -> Node<'a> {
        match self.decls[sym] {
            (_, Stage::Unknown | Stage::Head) => self.load(sym, Extent::Whole),
            (decl, _) => decl,
        }
    }

    #[inline(never)]
    fn load(&mut self, sym: Sym, extent: Extent) -> Node<'a> {
        let is_foreign: bool = self.symbols().module(sym).is_some_and(|module| !self.own_modules.contains(&module));
        let loaded = if is_foreign { self.library.declaration(self.pools, sym, extent) } else { Ok(None) };
        match self.loaded(loaded) {
            Some(decl) if decl.is_routine() && decl.kids().len() <= Routine::BODY && extent == Extent::Head => {
                self.publish(sym, decl, Stage::Head);
            }
            Some(decl) => self.publish(sym, decl, Stage::Complete),
            None => self.publish(sym, Node::EMPTY, Stage::Missing),
        }
        self.decls[sym].0
    }

    /// The value of a call to the library. A failure is remembered, and gives an empty answer.
    pub fn loaded<T: Default>(&mut self, result: Result<T, LoadError>) -> T {
        result.unwrap_or_else(|error| {
            self.load_error.get_or_insert(error);
            T::default()
        })
    }

    /// The symbols that a checked module exports under `name`.
    pub fn exports(&mut self, module: Name, name: Name) -> &'a [Sym] {
        let exports = self.library.exports(self.pools, module, name);
        self.loaded(exports)
    }

    /// The declaration of the symbol that `node` is; `.` for any other node.
    #[inline]
    pub fn decl_of(&mut self, node: Node<'_>) -> Node<'a> {
        node.as_sym().map_or(Node::EMPTY, |sym| self.decl(sym))
    }

    /// The declaration of the type that `ty` names, if it is a type's symbol.
    #[inline]
    pub fn type_decl(&mut self, ty: Node<'_>) -> Option<TypeDecl<'a>> {
        Some(self.decl_of(ty)).filter(|decl| decl.is(Tag::Type)).map(TypeDecl::of)
    }

    /// The declaration of the routine that `node` names, perhaps without its body.
    #[inline]
    pub fn routine_decl(&mut self, node: Node<'_>) -> Option<Routine<'a>> {
        Some(self.decl_of(node)).filter(|decl| decl.is_routine()).map(Routine::of)
    }

    /// The declaration of the variable, constant, parameter or enum member that `node` names.
    #[inline]
    pub fn local_decl(&mut self, node: Node<'_>) -> Option<Local<'a>> {
        Some(self.decl_of(node)).filter(|decl| decl.is_local()).map(Local::of)
    }

    /// The symbols with a declaration in `module`, which is being checked, in the order of their making.
    pub fn published_in(&self, module: Name) -> impl Iterator<Item = Sym> {
        let published = self.decls.written().filter(|(_, (_, stage))| *stage > Stage::Missing);
        published.map(|(sym, _)| sym).filter(move |&sym| self.symbols().module(sym) == Some(module))
    }
}
