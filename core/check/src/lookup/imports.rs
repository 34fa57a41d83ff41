//! The imported modules, and which of them a name may come from.

use aowlsem_ir::NameFilter;
use aowlsem_nif::{Name, Sym};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::SourceFile;
use crate::checker::Checker;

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

#[derive(Clone, Default)]
pub struct Imports {
    /// The symbol of the importing module itself.
    pub own_sym: Option<Sym>,
    /// In the order of their first import.
    pub modules: Vec<ImportedModule>,
    /// Each import, as an index into `modules` and the names that it lets in.
    admitted: Vec<(usize, NameFilter)>,
    /// What `imported` has answered since the last import.
    known: FxHashMap<Name, SmallVec<[Sym; 4]>>,
    /// The modules that this one passes on, as indices into `modules`.
    pub exports: Vec<(usize, NameFilter)>,
    /// For `ignoreStyle`: the first `styled_count` interned names, by their spelling without case and underscores.
    pub styles: FxHashMap<Name, SmallVec<[Name; 2]>>,
    pub styled_count: usize,
    /// Whether the names of all imports are among the interned ones.
    pub names_are_interned: bool,
}

impl Imports {
    pub fn admit(&mut self, module: usize, filter: NameFilter) {
        if !self.admitted.contains(&(module, NameFilter::All)) {
            self.admitted.push((module, filter));
        }
        self.forget_answers();
    }

    /// Hides every imported name until its module is imported again.
    pub fn admit_nothing(&mut self) {
        self.admitted.clear();
        self.forget_answers();
    }

    pub fn forget_answers(&mut self) {
        self.known.clear();
        self.names_are_interned = false;
    }

    pub fn admits(&self, module: usize, name: Name) -> bool {
        self.admitted.iter().any(|(admitted, filter)| *admitted == module && filter.allows(name))
    }

    pub fn with_suffix(&self, suffix: Name) -> Option<usize> {
        self.modules.iter().position(|module| module.suffix == suffix)
    }

    pub fn with_sym(&self, sym: Sym) -> Option<usize> {
        self.modules.iter().position(|module| module.sym == sym)
    }
}

impl Checker<'_> {
    /// What one imported module exports under exactly this name, whether or not the import let it in.
    pub fn exported_by(&mut self, module: usize, name: Name) -> SmallVec<[Sym; 4]> {
        let module: &ImportedModule = &self.imports.modules[module];
        match &module.in_progress {
            Some(declared) => SmallVec::from_slice(declared.get(&name).map_or(&[], |syms| syms)),
            None => SmallVec::from_slice(self.program.exports(module.suffix, name)),
        }
    }

    /// The imported symbols of exactly this name, by module in the order of the imports that let the name in.
    pub fn imported(&mut self, name: Name) -> &[Sym] {
        if !self.imports.known.contains_key(&name) {
            let mut modules: SmallVec<[usize; 16]> = SmallVec::new();
            for (module, filter) in &self.imports.admitted {
                if filter.allows(name) && !modules.contains(module) {
                    modules.push(*module);
                }
            }
            let syms = modules.into_iter().flat_map(|module| self.exported_by(module, name)).collect();
            self.imports.known.insert(name, syms);
        }
        &self.imports.known[&name]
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
