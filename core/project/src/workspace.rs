//! What all checks under one set of options share: the search path, the checked modules and the supplied sources.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;

use aowlsem_check::{CheckOptions, SourceFile};
use aowlsem_nif::{Arena, Name, Pools, Reader};
use bumpalo::Bump;

use crate::cache::CacheLayout;
use crate::catalog::Catalog;
use crate::disk::{self, Stamp, Status};
use crate::fault::{Fallible, malformed, unreadable};
use crate::inquiry::Inquiry;
use crate::search::{SYSTEM_SUFFIX, SearchPath};
use crate::store::Store;
use crate::supplied::Supplied;
use crate::{Options, parser, paths};

pub struct Workspace {
    pub options: Options,
    pub search: SearchPath,
    pub store: Arc<Store>,
    pub supplied: Supplied,
    /// Where parsed files are kept.
    pub parsed: CacheLayout,
    /// The sources of the checked files that the options name. They need not exist.
    named: Vec<SourceFile>,
    /// The place that `Project::explain` is asked about.
    pub inquiry: Option<Inquiry>,
    catalog: OnceLock<Catalog>,
    library_folders: OnceLock<Vec<PathBuf>>,
    cores: OnceLock<usize>,
    settings_stamp: OnceLock<Stamp>,
}

impl Workspace {
    /// `checked` is where imports are read from.
    pub fn new(options: Options, checked: CacheLayout) -> Fallible<Self> {
        let search: SearchPath = SearchPath::new(&options)?;
        let parsed = CacheLayout { folder: options.cache_dir().to_owned(), ..checked.clone() };
        let mut store: Store = Store::new(checked);
        let mut named: Vec<SourceFile> = Vec::new();
        let system = options.system_file.iter().map(|file| (SYSTEM_SUFFIX, file));
        for (suffix, file) in system.chain(options.import_files.iter().map(|file| (paths::module_name(file), file))) {
            let source: String = source_named_in(file, &disk::map(file).map_err(|cause| unreadable(file, cause))?)?;
            store.name(suffix, file);
            named.push(SourceFile { suffix: suffix.to_owned(), ..search.source_file(search.absolute(&source)) });
        }
        Ok(Workspace {
            options,
            search,
            store: Arc::new(store),
            supplied: Supplied::default(),
            parsed,
            named,
            inquiry: None,
            catalog: OnceLock::new(),
            library_folders: OnceLock::new(),
            cores: OnceLock::new(),
            settings_stamp: OnceLock::new(),
        })
    }

    /// The module whose source is at this absolute path.
    pub fn source_file(&self, absolute_path: String) -> SourceFile {
        let named = self.named.iter().find(|file| file.absolute_path == absolute_path);
        named.cloned().unwrap_or_else(|| self.search.source_file(absolute_path))
    }

    /// The file that `path` means in the file `importer`.
    pub fn resolve(&self, importer: &str, path: &str) -> Option<SourceFile> {
        let found: Option<String> = self.search.candidates(importer, path).find(|path| self.source_exists(path));
        found.map(|path| self.source_file(path)).or_else(|| self.named_like(path))
    }

    /// The module that the options name whose source's path ends as `path` does.
    pub fn named_like(&self, path: &str) -> Option<SourceFile> {
        let ending: String = format!("/{}", paths::with_source_extension(path));
        self.named.iter().find(|file| file.absolute_path.ends_with(&ending)).cloned()
    }

    /// Whether a parsed or checked form of this source has been given.
    pub fn has_stand_in(&self, absolute_path: &str) -> bool {
        self.named.iter().any(|file| file.absolute_path == absolute_path) || self.supplied.get(absolute_path).is_some()
    }

    pub fn source_exists(&self, absolute_path: &str) -> bool {
        disk::status(absolute_path).is_some() || self.has_stand_in(absolute_path)
    }

    /// How many threads to put on this many jobs.
    pub fn threads(&self, jobs: usize) -> usize {
        if jobs <= 1 {
            return jobs;
        }
        let cores = || *self.cores.get_or_init(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        jobs.min(self.options.threads.map_or_else(cores, NonZeroUsize::get))
    }

    /// Changes with whatever bears on the results of all modules, this program included.
    pub fn settings_stamp(&self) -> Stamp {
        *self.settings_stamp.get_or_init(|| {
            let Options { target, base_dir, check, warnings, macros, engines, .. } = &self.options;
            let aowlsem_eval::Options { limits, trace, .. } = engines.at_compile_time();
            let program = std::env::current_exe().ok().and_then(|path| disk::status(path.to_str()?));
            let flags = CheckOptions { is_main: false, is_system: false, ..*check };
            let (folders, layouts) =
                ((&self.search.working_dir, &self.search.folders), (&self.parsed, &self.store.layout));
            let program = program.map(|status| (status.modified, status.size));
            disk::stamp((
                env!("CARGO_PKG_VERSION"),
                program,
                base_dir,
                folders,
                format!("{target:?}{flags:?}{warnings:?}{layouts:?}{macros:?}{limits:?}{trace:?}"),
            ))
        })
    }

    /// The source of `std/system`: that of `--sys`, of the installation, or else on the search path.
    pub fn system(&self) -> Option<SourceFile> {
        if let Some(named) = self.named.iter().find(|file| file.suffix == SYSTEM_SUFFIX) {
            return Some(named.clone());
        }
        let in_folder = |folder: &String| paths::join(folder, "std/system.nim");
        let installed: Option<String> =
            self.search.installation.as_ref().map(|nimony| in_folder(&nimony.library_dir()));
        let path =
            installed.or_else(|| self.search.folders.iter().map(in_folder).find(|path| self.source_exists(path)))?;
        Some(SourceFile { suffix: SYSTEM_SUFFIX.to_owned(), ..self.search.source_file(path) })
    }

    /// The folders whose files are the standard library's.
    pub fn library_folders(&self) -> &[PathBuf] {
        self.library_folders.get_or_init(|| {
            // A system module that is given in checked form brings its own `std` folder.
            let given_system = self.options.system_file.as_ref().and_then(|_| self.system());
            let given_system = given_system.filter(|system| system.absolute_path.ends_with("/std/system.nim"));
            let installed: Option<PathBuf> = self.search.installation.as_ref().map(|home| home.library_dir().into());
            // The parser names a file by its real path, and `lib` may be a link.
            let real: Option<PathBuf> =
                installed.as_ref().filter(|lib| lib.is_symlink()).and_then(|lib| lib.canonicalize().ok());
            let given: Option<PathBuf> = given_system.map(|system| paths::folder(&system.absolute_path).into());
            [given, installed, real].into_iter().flatten().collect()
        })
    }

    /// The modules beside `std/system`.
    pub fn catalog(&self) -> &Catalog {
        let beside = |system: SourceFile| Catalog::of(paths::folder(&system.absolute_path).as_ref());
        self.catalog.get_or_init(|| self.system().map(beside).unwrap_or_default())
    }

    /// The path and status of the parsed form of `file` in `layout`, if it is current.
    pub fn current_parse(&self, layout: &CacheLayout, file: &SourceFile, source: Status) -> Option<(String, Status)> {
        let current = |layout: &CacheLayout| {
            let path: String = layout.parsed(&file.suffix);
            disk::status(&path).filter(|&parsed| parser::is_current(source, parsed)).map(|parsed| (path, parsed))
        };
        current(layout).or_else(|| current(&layout.renamed()))
    }

    /// The path and status of the parsed form of `file`, which is made if need be.
    pub fn ensure_parsed(&self, layout: &CacheLayout, file: &SourceFile) -> Fallible<(String, Status)> {
        let missing = |path: &str| unreadable(path, "there is no such file");
        let source: Status = disk::status(&file.absolute_path).ok_or_else(|| missing(&file.relative_path))?;
        if let Some(current) = self.current_parse(layout, file, source) {
            return Ok(current);
        }
        parser::parse(&self.search, layout, file)?;
        let path: String = layout.parsed(&file.suffix);
        disk::status(&path).ok_or_else(|| missing(&path)).map(|status| (path, status))
    }
}

/// The source file that the root of a parsed or typed module names; empty if it names none.
pub fn source_named_in(path: &str, text: &[u8]) -> Fallible<String> {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let mut reader: Reader = Reader::new(text, Name::SELF, &mut pools, Arena::new(&bump));
    let root = reader.header().and_then(|_| reader.tree_up_to(aowlsem_nif::Pos::NONE, |_| 1));
    let file: Name = pools.positions.file(root.map_err(|cause| malformed(path, cause))?.pos());
    Ok(pools.names.text(file).into_owned())
}
