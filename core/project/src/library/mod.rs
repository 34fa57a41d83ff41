//! The checked modules, read one declaration at a time and remembered from one check to the next.

mod module_file;

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use aowlsem_ir::{Extent, Interface, Library, LoadError};
use aowlsem_nif::{Name, NameSieve, Node, Pools, Sym};
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::disk::Stamp;
use crate::store::Store;
use crate::{CacheLayout, index_file, surface};
use module_file::{ModuleFile, damaged};

/// A page of an import is seldom read twice, so a check that reads much gives them back as it goes.
const REQUESTS_PER_RELEASE: usize = 768;

/// How much a check has relied on a checked module.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Usage {
    /// Only on its surface.
    Read,
    /// On its statements or the bodies of its ordinary routines too, to run them or to see what they change.
    Run,
}

struct OpenModule {
    /// What it holds lives in the library's arena, not for ever.
    file: ModuleFile<'static>,
    version: Stamp,
    /// None until the present check has used it.
    usage: Option<Usage>,
}

pub struct FileLibrary {
    store: Arc<Store>,
    modules: RefCell<FxHashMap<Name, OpenModule>>,
    /// The modules that the present check has used.
    used: RefCell<Vec<Name>>,
    /// How many declarations it has asked for since the last release.
    requests: Cell<usize>,
    bump: Box<Bump>,
}

impl FileLibrary {
    /// The modules in a cache folder.
    pub fn in_folder(layout: CacheLayout) -> Self {
        Self::new(Arc::new(Store::new(layout)))
    }

    pub(crate) fn new(store: Arc<Store>) -> Self {
        FileLibrary {
            store,
            modules: RefCell::default(),
            used: RefCell::default(),
            requests: Cell::new(0),
            bump: Box::default(),
        }
    }

    /// Ends a check, and tells which modules it used. The next one sees those that have been replaced since.
    pub(crate) fn take_uses(&mut self, pools: &Pools) -> Vec<(String, Usage)> {
        self.requests.set(0);
        let modules = self.modules.get_mut();
        let end_use =
            |module: Name| Some((pools.names.text(module).into_owned(), modules.get_mut(&module)?.usage.take()?));
        self.used.get_mut().drain(..).filter_map(end_use).collect()
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.bump.allocated_bytes()
    }

    /// Frees the pages of the files that the present check has used.
    pub(crate) fn release_pages(&self) {
        let (modules, used) = (self.modules.borrow(), self.used.borrow());
        used.iter().filter_map(|module| modules.get(module)).for_each(|open| open.file.text.release_pages());
        self.requests.set(0);
    }

    fn bump(&self) -> &'static Bump {
        // SAFETY: the arena is boxed, never reset, and dropped after `modules`. Nothing that is allocated in it leaves
        // this type with a lifetime longer than that of `&self`.
        unsafe { &*std::ptr::from_ref::<Bump>(&self.bump) }
    }

    #[inline]
    fn module(&self, pools: &mut Pools, module: Name) -> Result<RefMut<'_, OpenModule>, LoadError> {
        let in_use = RefMut::filter_map(self.modules.borrow_mut(), |modules| {
            modules.get_mut(&module).filter(|open| open.usage.is_some())
        });
        in_use.or_else(|modules| self.begin_use(modules, pools, module))
    }

    #[cold]
    fn begin_use<'m>(
        &self,
        mut modules: RefMut<'m, FxHashMap<Name, OpenModule>>,
        pools: &mut Pools,
        module: Name,
    ) -> Result<RefMut<'m, OpenModule>, LoadError> {
        let suffix: String = pools.names.text(module).into_owned();
        let version: Stamp = self.store.versions(&suffix).files;
        if modules.get(&module).is_none_or(|open| open.version != version) {
            let (path, text) = self.store.map_typed(&suffix)?;
            let file: ModuleFile = ModuleFile::open(path, text, module, pools, self.bump())?;
            modules.insert(module, OpenModule { file, version, usage: None });
        }
        let mut open = RefMut::map(modules, |modules| modules.get_mut(&module).expect("it was just opened"));
        open.usage = Some(Usage::Read);
        self.used.borrow_mut().push(module);
        Ok(open)
    }
}

impl Library for FileLibrary {
    fn interface(&self, pools: &mut Pools, module: Name) -> Result<Interface, LoadError> {
        let file: &mut ModuleFile = &mut self.module(pools, module)?.file;
        if let Some(interface) = &file.interface {
            return Ok(interface.clone());
        }
        let (path, text) = self.store.index(&pools.names.text(module))?;
        let interface: Interface = index_file::read(&text, module, pools, &self.bump).map_err(|e| damaged(&path, e))?;
        Ok(file.interface.insert(interface).clone())
    }

    fn exports(&self, pools: &mut Pools, module: Name, name: Name) -> Result<&[Sym], LoadError> {
        self.module(pools, module)?.file.exports(pools, self.bump(), name)
    }

    fn export_sieve(&self, pools: &mut Pools, module: Name) -> Result<NameSieve<'_>, LoadError> {
        Ok(self.module(pools, module)?.file.sieve)
    }

    fn exported_names(&self, pools: &mut Pools, module: Name) -> Result<Vec<Name>, LoadError> {
        self.module(pools, module)?.file.exported_names(pools)
    }

    fn root(&self, pools: &mut Pools, module: Name, extent: Extent) -> Result<Node<'_>, LoadError> {
        let mut open = self.module(pools, module)?;
        open.usage = Some(Usage::Run);
        open.file.root(pools, self.bump(), extent)
    }

    fn declaration(&self, pools: &mut Pools, sym: Sym, extent: Extent) -> Result<Option<Node<'_>>, LoadError> {
        let Some(module) = pools.symbols.module(sym) else { return Ok(None) };
        self.requests.update(|count| count + 1);
        // A release visits every module, so with many it must be rarer.
        if self.requests.get() >= REQUESTS_PER_RELEASE.max(8 * self.used.borrow().len()) {
            self.release_pages();
        }
        let mut open = self.module(pools, module)?;
        let decl: Option<Node> = open.file.declaration(pools, self.bump(), sym, extent)?;
        if extent == Extent::Whole && decl.is_some_and(surface::has_private_body) {
            open.usage = Some(Usage::Run);
        }
        Ok(decl)
    }
}
