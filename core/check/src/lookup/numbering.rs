//! New symbols. Their numbers count up by base name over the whole module, and are never given back.

use aowlsem_ir::Classify;
use aowlsem_nif::{IdTable, Name, Sym, SymParts, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::checker::Checker;

#[derive(Clone, Default)]
pub struct Numbering {
    /// For each name, the next number of a local and of a global.
    next: IdTable<Name, [u32; 2]>,
    /// The next number for each name in the object type at hand, which starts after those of inherited fields.
    pub fields: FxHashMap<Name, u32>,
    /// Symbols that an expansion has made, and whose declarations have not been checked since.
    pub unchecked: FxHashSet<Sym>,
}

impl Numbering {
    fn take(&mut self, base: Name, is_global: bool) -> u32 {
        let next: &mut u32 = &mut self.next[base][usize::from(is_global)];
        *next += 1;
        *next - 1
    }

    /// The number that the next local of this name gets.
    pub fn next_local(&self, base: Name) -> u32 {
        self.next[base][0]
    }

    /// Makes the next local of this name get at least `number`.
    pub fn skip_locals_to(&mut self, base: Name, number: u32) {
        let taken: u32 = self.take(base, false);
        self.next[base][0] = taken.max(number);
    }
}

impl Checker<'_> {
    pub fn new_local(&mut self, base: Name) -> Sym {
        let number: u32 = self.numbering.take(base, false);
        self.program.pools.symbols.intern(SymParts::local(base, number))
    }

    pub fn new_global(&mut self, base: Name) -> Sym {
        let number: u32 = self.numbering.take(base, true);
        self.program.pools.symbols.intern(SymParts::global(base, number, self.module))
    }

    /// The symbol for a declaration of `kind` in the current scope.
    pub fn new_sym(&mut self, base: Name, kind: Tag) -> Sym {
        if kind.is_field() {
            let next: &mut u32 = self.numbering.fields.entry(base).or_default();
            *next += 1;
            return self.program.pools.symbols.intern(SymParts::local(base, *next - 1));
        }
        let always_global: bool = kind.is_routine() || kind.is_typevar() || matches!(kind, Tag::Type | Tag::EnumField);
        if always_global || self.scopes.is_top_level() { self.new_global(base) } else { self.new_local(base) }
    }

    /// A new symbol of the same name as `model`, and local if that is.
    pub fn new_sym_like(&mut self, model: Sym) -> Sym {
        let base: Name = self.base_name(model);
        if self.symbols().module(model).is_some() { self.new_global(base) } else { self.new_local(base) }
    }
}
