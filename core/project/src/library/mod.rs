//! The checked modules, read one declaration at a time and remembered from one check to the next.

mod index;
mod module_file;

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use aowlsem_ir::{Extent, Interface, Library, LoadError};
use aowlsem_nif::{Name, Node, Pools, Sym};
use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::Stamp;
use crate::store::Store;
use crate::{CacheLayout, index_file, surface};
use module_file::{ModuleFile, damaged};

pub struct FileLibrary {
    store: Arc<Store>,
    /// Each open module and its version in the store. What they hold lives in `bump`, not for ever.
    modules: RefCell<FxHashMap<Name, (Stamp, ModuleFile<'static>)>>,
    /// The modules whose statements or ordinary routine bodies were read, which only running them calls for.
    evaluated: RefCell<FxHashSet<Name>>,
    bump: Box<Bump>,
}

impl FileLibrary {
    /// The modules in a cache folder.
    pub fn in_folder(layout: CacheLayout) -> Self {
        Self::new(Arc::new(Store::new(layout)))
    }

    pub(crate) fn new(store: Arc<Store>) -> Self {
        FileLibrary { store, modules: RefCell::default(), evaluated: RefCell::default(), bump: Box::default() }
    }

    /// Forgets the modules that have been replaced since they were opened.
    pub(crate) fn refresh(&mut self, pools: &Pools) {
        self.modules
            .get_mut()
            .retain(|&module, (version, _)| self.store.version(&pools.names.text(module)) == *version);
    }

    pub(crate) fn take_evaluated(&mut self) -> FxHashSet<Name> {
        std::mem::take(self.evaluated.get_mut())
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.bump.allocated_bytes()
    }

    fn bump(&self) -> &'static Bump {
        // SAFETY: the arena is boxed, never reset, and dropped after `modules`. Nothing that is allocated in it leaves
        // this type with a lifetime longer than that of `&self`.
        unsafe { &*std::ptr::from_ref::<Bump>(&self.bump) }
    }

    fn module(&self, pools: &mut Pools, module: Name) -> Result<RefMut<'_, ModuleFile<'static>>, LoadError> {
        let mut modules = match RefMut::filter_map(self.modules.borrow_mut(), |modules| modules.get_mut(&module)) {
            Ok(open) => return Ok(RefMut::map(open, |open| &mut open.1)),
            Err(modules) => modules,
        };
        let suffix: String = pools.names.text(module).into_owned();
        let version: Stamp = self.store.version(&suffix);
        let (path, text) = self.store.typed(&suffix)?;
        modules.insert(module, (version, ModuleFile::open(path, text, module, pools, &self.bump)?));
        drop(modules);
        self.module(pools, module)
    }
}

impl Library for FileLibrary {
    fn interface(&self, pools: &mut Pools, module: Name) -> Result<Interface, LoadError> {
        let mut file = self.module(pools, module)?;
        if let Some(interface) = &file.interface {
            return Ok(interface.clone());
        }
        let (path, text) = self.store.index(&pools.names.text(module))?;
        let interface: Interface = index_file::read(&text, module, pools, &self.bump).map_err(|e| damaged(&path, e))?;
        Ok(file.interface.insert(interface).clone())
    }

    fn exports(&self, pools: &mut Pools, module: Name, name: Name) -> Result<&[Sym], LoadError> {
        self.module(pools, module)?.exports(pools, self.bump(), name)
    }

    fn exported_names(&self, pools: &mut Pools, module: Name) -> Result<Vec<Name>, LoadError> {
        self.module(pools, module)?.exported_names(pools)
    }

    fn root(&self, pools: &mut Pools, module: Name, extent: Extent) -> Result<Node<'_>, LoadError> {
        self.evaluated.borrow_mut().insert(module);
        self.module(pools, module)?.root(pools, self.bump(), extent)
    }

    fn declaration(&self, pools: &mut Pools, sym: Sym, extent: Extent) -> Result<Option<Node<'_>>, LoadError> {
        let Some(module) = pools.symbols.module(sym) else { return Ok(None) };
        let decl: Option<Node> = self.module(pools, module)?.declaration(pools, self.bump(), sym, extent)?;
        if extent == Extent::Whole && decl.is_some_and(surface::has_private_body) {
            self.evaluated.borrow_mut().insert(module);
        }
        Ok(decl)
    }
}
