//! The checked modules in a cache folder, read one declaration at a time.

use std::cell::{RefCell, RefMut};
use std::collections::hash_map::Entry;
use std::fs::File;
use std::path::{Path, PathBuf};

use aowlsem_ir::{Classify, Extent, Interface, Library, LoadError, NameFilter, Reexport, Routine};
use aowlsem_nif::{Arena, IndexEntry, Name, Node, Pools, Reader, Sym, Tag, read_embedded_index};
use bumpalo::Bump;
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct FileLibrary {
    folder: PathBuf,
    /// `s`, or `sc` for documentation builds.
    kind: &'static str,
    bump: Bump,
    modules: RefCell<FxHashMap<Name, ModuleFile>>,
}

struct ModuleFile {
    path: PathBuf,
    text: Mmap,
    entries: FxHashMap<Sym, IndexEntry>,
    exports: FxHashMap<Name, SmallVec<[Sym; 4]>>,
    exported_names: Vec<Name>,
}

fn failure(path: &Path, problem: impl ToString) -> LoadError {
    LoadError { file: path.display().to_string(), problem: problem.to_string() }
}

impl ModuleFile {
    fn open(path: PathBuf, module: Name, pools: &mut Pools) -> Result<Self, LoadError> {
        // SAFETY: checked files are replaced by renaming, never changed in place, so the mapped bytes stay as they are.
        let text: Mmap =
            File::open(&path).and_then(|file| unsafe { Mmap::map(&file) }).map_err(|e| failure(&path, e))?;
        let index: Vec<IndexEntry> = read_embedded_index(&text, module, pools).map_err(|e| failure(&path, e))?;
        let mut exports: FxHashMap<Name, SmallVec<[Sym; 4]>> = FxHashMap::default();
        let mut exported_names: Vec<Name> = Vec::new();
        for entry in index.iter().filter(|entry| entry.exported) {
            let name: Name = pools.symbols.base(entry.sym);
            let overloads = exports.entry(name).or_default();
            exported_names.extend(overloads.is_empty().then_some(name));
            if !overloads.contains(&entry.sym) {
                overloads.push(entry.sym);
            }
        }
        let entries = index.into_iter().map(|entry| (entry.sym, entry)).collect();
        Ok(ModuleFile { path, text, entries, exports, exported_names })
    }
}

impl FileLibrary {
    pub fn new(folder: PathBuf, kind: &'static str) -> Self {
        FileLibrary { folder, kind, bump: Bump::new(), modules: RefCell::default() }
    }

    fn path(&self, pools: &Pools, module: Name, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{}.{extension}", pools.names.text(module), self.kind))
    }

    fn module(&self, pools: &mut Pools, module: Name) -> Result<RefMut<'_, ModuleFile>, LoadError> {
        let mut modules = self.modules.borrow_mut();
        if let Entry::Vacant(slot) = modules.entry(module) {
            slot.insert(ModuleFile::open(self.path(pools, module, "nif"), module, pools)?);
        }
        Ok(RefMut::map(modules, |modules| modules.get_mut(&module).expect("it was just opened")))
    }
}

impl Library for FileLibrary {
    fn interface(&self, pools: &mut Pools, module: Name) -> Result<Interface, LoadError> {
        let path: PathBuf = self.path(pools, module, "idx.nif");
        let text: Vec<u8> = std::fs::read(&path).map_err(|e| failure(&path, e))?;
        let root: Node =
            Reader::new(&text, module, pools, Arena::new(&self.bump)).module().map_err(|e| failure(&path, e))?;
        let mut interface = Interface::default();
        for section in root.kids() {
            let names = || section.kids().iter().filter_map(|name| name.as_ident()).collect();
            let filter: NameFilter = match section.tag() {
                Tag::Export => NameFilter::All,
                Tag::FromExport => NameFilter::Only(names()),
                Tag::ExportExcept => NameFilter::Except(names()),
                Tag::Converter => {
                    let pairs =
                        section.kids().iter().filter_map(|pair| Some((pair.kid(0).as_sym(), pair.kid(1).as_sym()?)));
                    interface.converters.extend(pairs);
                    continue;
                }
                _ => continue,
            };
            interface.reexports.extend(section.kid(0).as_string().map(|path| Reexport { path, filter }));
        }
        Ok(interface)
    }

    fn exports(&self, pools: &mut Pools, module: Name, name: Name) -> Result<&[Sym], LoadError> {
        Ok(self.module(pools, module)?.exports.get(&name).map_or(&[], |syms| self.bump.alloc_slice_copy(syms)))
    }

    fn exported_names(&self, pools: &mut Pools, module: Name) -> Result<Vec<Name>, LoadError> {
        Ok(self.module(pools, module)?.exported_names.clone())
    }

    fn root(&self, pools: &mut Pools, module: Name, extent: Extent) -> Result<Node<'_>, LoadError> {
        let (file, arena) = (self.module(pools, module)?, Arena::new(&self.bump));
        let root = match extent {
            Extent::Head => aowlsem_ir::read_top_level(&file.text, module, pools, arena),
            Extent::Whole => Reader::new(&file.text, module, pools, arena).module(),
        };
        root.map_err(|e| failure(&file.path, e))
    }

    fn declaration(&self, pools: &mut Pools, sym: Sym, extent: Extent) -> Result<Option<Node<'_>>, LoadError> {
        let Some(module) = pools.symbols.module(sym) else { return Ok(None) };
        let file = self.module(pools, module)?;
        let Some(entry) = file.entries.get(&sym) else { return Ok(None) };
        let mut reader: Reader = Reader::new(&file.text, module, pools, Arena::new(&self.bump));
        reader.seek(entry.offset);
        let kid_limit = |tag: Tag| if tag.is_routine() && extent == Extent::Head { Routine::BODY } else { usize::MAX };
        reader.tree_up_to(entry.parent_pos, kid_limit).map(Some).map_err(|e| failure(&file.path, e))
    }
}
