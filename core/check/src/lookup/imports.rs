//! The imported modules, and which of them a name may come from.

use aowlsem_ir::{NameFilter, Program};
use aowlsem_nif::{IdTable, Name, NameKey, NameSieve, Sym};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Found;
use super::styles::Styles;
use crate::SourceFile;
use crate::checker::Checker;

/// Up to this many modules, asking each for a name costs less than listing all that they export.
const FEW_MODULES: usize = 128;

/// Indices into `Imports::modules`.
type Modules = SmallVec<[usize; 32]>;

#[derive(Clone)]
pub struct ImportedModule {
    /// What its name means in the importer.
    pub sym: Sym,
    pub suffix: Name,
    pub file: SourceFile,
    pub plugin: Option<Name>,
    /// The modules that it passes on, directly or not, as indices into `Imports::modules`.
    pub reexports: Vec<(usize, NameFilter)>,
    /// For a member of this cycle group, what it has declared so far. Such a module has no file yet.
    pub in_progress: Option<FxHashMap<Name, Vec<Sym>>>,
}

impl ImportedModule {
    #[inline]
    fn exports<'s, 'a: 's>(&'s self, program: &mut Program<'a>, name: Name) -> &'s [Sym] {
        match &self.in_progress {
            Some(declared) => declared.get(&name).map_or(&[], |syms| syms),
            None => program.exports(self.suffix, name),
        }
    }
}

#[derive(Clone, Default)]
pub struct Imports<'a> {
    /// The symbol of the importing module itself.
    pub own_sym: Option<Sym>,
    /// In the order of their first import.
    pub modules: Vec<ImportedModule>,
    /// Indices into `modules`.
    by_suffix: FxHashMap<Name, usize>,
    by_sym: FxHashMap<Sym, usize>,
    /// Each import, as an index into `modules` and the names that it lets in.
    admitted: Vec<(usize, NameFilter)>,
    /// For each module, its places in `admitted`.
    admissions: Vec<SmallVec<[u32; 2]>>,
    /// For each module while there are few, once a name has been looked up in it; none for a member of this cycle group.
    sieves: Vec<Option<NameSieve<'a>>>,
    /// Once there are many modules: which of the first `listed_count` export each name. Those of this cycle group,
    /// which may come to export anything, are under `None`.
    exporters: FxHashMap<Option<Name>, SmallVec<[u32; 2]>>,
    listed_count: usize,
    /// What `imported` has answered since the last import.
    known: IdTable<Name, Option<&'a [Sym]>>,
    /// The modules that this one passes on, as indices into `modules`.
    pub exports: Vec<(usize, NameFilter)>,
    pub styles: Styles,
    /// Whether the names of all imports are among the interned ones.
    pub names_are_interned: bool,
}

impl Imports<'_> {
    /// Gives its index. None of its names are let in yet.
    pub fn add(&mut self, module: ImportedModule) -> usize {
        let index: usize = self.modules.len();
        self.by_suffix.insert(module.suffix, index);
        self.by_sym.insert(module.sym, index);
        self.modules.push(module);
        self.admissions.push(SmallVec::new());
        index
    }

    pub fn admit(&mut self, module: usize, filter: NameFilter) {
        if !self.admissions[module].iter().any(|&place| self.admitted[place as usize].1 == NameFilter::All) {
            self.admissions[module].push(self.admitted.len() as u32);
            self.admitted.push((module, filter));
        }
        self.forget_answers();
    }

    /// Hides every imported name until its module is imported again.
    pub fn admit_nothing(&mut self) {
        self.admitted.clear();
        self.admissions.fill(SmallVec::new());
        self.forget_answers();
    }

    pub fn forget_answers(&mut self) {
        self.known = IdTable::default();
        self.names_are_interned = false;
    }

    pub fn admits(&self, module: usize, name: Name) -> bool {
        self.first_admission(module, name).is_some()
    }

    /// The place in `admitted` of the first import of `module` that lets `name` in.
    fn first_admission(&self, module: usize, name: Name) -> Option<u32> {
        self.admissions[module].iter().copied().find(|&place| self.admitted[place as usize].1.allows(name))
    }

    pub fn with_suffix(&self, suffix: Name) -> Option<usize> {
        self.by_suffix.get(&suffix).copied()
    }

    pub fn with_sym(&self, sym: Sym) -> Option<usize> {
        self.by_sym.get(&sym).copied()
    }
}

impl<'a> Checker<'a> {
    /// What one imported module exports under exactly this name, whether or not the import let it in.
    pub fn exported_by(&mut self, module: usize, name: Name) -> SmallVec<[Sym; 4]> {
        SmallVec::from_slice(self.imports.modules[module].exports(&mut self.program, name))
    }

    /// The imported symbols of exactly this name, by module in the order of the imports that let the name in.
    #[inline]
    pub fn imported(&mut self, name: Name) -> &'a [Sym] {
        self.imports.known[name].unwrap_or_else(|| self.find_imported(name))
    }

    #[inline(never)]
    fn find_imported(&mut self, name: Name) -> &'a [Sym] {
        let mut suppliers: SmallVec<[(u32, &[Sym]); 8]> = SmallVec::new();
        for module in self.possible_exporters(name) {
            let exported: &[Sym] = self.imports.modules[module].exports(&mut self.program, name);
            if !exported.is_empty() {
                suppliers.extend(self.imports.first_admission(module, name).map(|place| (place, exported)));
            }
        }
        suppliers.sort_unstable_by_key(|supplier| supplier.0);
        let syms: Found = suppliers.iter().flat_map(|supplier| supplier.1).copied().collect();
        let syms: &'a [Sym] = self.arena.bump().alloc_slice_copy(&syms);
        self.imports.known[name] = Some(syms);
        syms
    }

    fn possible_exporters(&mut self, name: Name) -> Modules {
        let (program, imports) = (&mut self.program, &mut self.imports);
        if imports.modules.len() <= FEW_MODULES {
            for module in &imports.modules[imports.sieves.len()..] {
                let sieve =
                    module.in_progress.is_none().then(|| program.library.export_sieve(program.pools, module.suffix));
                imports.sieves.push(sieve.map(|sieve| program.loaded(sieve)));
            }
            let key: NameKey = NameKey::of(program.names().bytes(name));
            let sieves = imports.sieves.iter().enumerate();
            return sieves
                .filter(|(_, sieve)| sieve.is_none_or(|sieve| sieve.may_hold(key)))
                .map(|(index, _)| index)
                .collect();
        }
        for (index, module) in imports.modules.iter().enumerate().skip(imports.listed_count) {
            let names: Vec<Option<Name>> = if module.in_progress.is_some() {
                vec![None]
            } else {
                let exported = program.library.exported_names(program.pools, module.suffix);
                program.loaded(exported).into_iter().map(Some).collect()
            };
            for name in names {
                let exporters = imports.exporters.entry(name).or_default();
                exporters.extend((exporters.last() != Some(&(index as u32))).then_some(index as u32));
            }
        }
        imports.listed_count = imports.modules.len();
        let listed = [None, Some(name)].into_iter().filter_map(|key| imports.exporters.get(&key));
        listed.flatten().map(|&index| index as usize).collect()
    }

    /// Every name that an imported module exports, whether or not the import let it in.
    pub fn names_of_imports(&mut self) -> Vec<Name> {
        let mut names: Vec<Name> = Vec::new();
        for module in &self.imports.modules {
            match &module.in_progress {
                Some(declared) => names.extend(declared.keys()),
                None => {
                    let exported = self.program.library.exported_names(self.program.pools, module.suffix);
                    names.extend(self.program.loaded(exported));
                }
            }
        }
        names
    }
}
