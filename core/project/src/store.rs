//! Where the checked form of each module is: in the cache, in a file that the user named, or only in memory.

use std::io::{self, ErrorKind};
use std::sync::{PoisonError, RwLock};

use aowlsem_ir::LoadError;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::cache::{CacheLayout, OutputPaths};
use crate::disk::{self, Bytes, Mapping, Stamp};

/// A checked module that must not reach the cache, since a build would take it for that of the saved source.
#[derive(Clone)]
pub struct Unsaved {
    pub typed: Bytes,
    pub index: Bytes,
}

/// The state of a module's checked form.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub struct Versions {
    /// Changes with any of its files.
    pub files: Stamp,
    /// Changes when importers could come out differently.
    pub surface: Stamp,
}

pub struct Store {
    pub layout: CacheLayout,
    named: FxHashMap<String, OutputPaths>,
    current: RwLock<FxHashMap<String, (Versions, Option<Unsaved>)>>,
}

impl Store {
    pub fn new(layout: CacheLayout) -> Self {
        Store { layout, named: FxHashMap::default(), current: RwLock::default() }
    }

    /// Takes the module `suffix` from the file `typed` instead of the cache.
    pub fn name(&mut self, suffix: &str, typed: &str) {
        self.named.insert(suffix.to_owned(), OutputPaths::beside(typed));
    }

    pub fn is_named(&self, suffix: &str) -> bool {
        self.named.contains_key(suffix)
    }

    pub fn paths(&self, suffix: &str) -> OutputPaths {
        self.named.get(suffix).cloned().unwrap_or_else(|| self.layout.outputs(suffix))
    }

    pub fn set(&self, suffix: &str, versions: Versions, unsaved: Option<Unsaved>) {
        self.current.write().unwrap_or_else(PoisonError::into_inner).insert(suffix.to_owned(), (versions, unsaved));
    }

    fn with_current<T>(&self, suffix: &str, look: impl FnOnce(&(Versions, Option<Unsaved>)) -> T) -> Option<T> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).get(suffix).map(look)
    }

    pub fn versions(&self, suffix: &str) -> Versions {
        self.with_current(suffix, |current| current.0).unwrap_or_default()
    }

    /// Whether the module's checked form is the one in the cache.
    pub fn is_cached(&self, suffix: &str) -> bool {
        !self.is_named(suffix) && self.with_current(suffix, |current| current.1.is_none()).unwrap_or(true)
    }

    /// The present state of the module's files on disk.
    pub fn files_stamp(&self, suffix: &str) -> Stamp {
        let OutputPaths { typed, index, dependencies } = self.paths(suffix);
        disk::stamp([typed, index, dependencies].map(|path| disk::status(&path)))
    }

    /// Takes the module's files on disk as they are.
    pub fn accept(&self, suffix: &str) {
        let files: Stamp = self.files_stamp(suffix);
        self.set(suffix, Versions { files, surface: files }, None);
    }

    pub fn accept_named(&self) {
        self.named.keys().for_each(|suffix| self.accept(suffix));
    }

    pub fn unsaved(&self, suffix: &str) -> Option<Unsaved> {
        self.with_current(suffix, |current| current.1.clone()).flatten()
    }

    /// The path and content of a module's typed file.
    pub fn typed(&self, suffix: &str) -> Result<(String, Bytes), LoadError> {
        self.map_typed(suffix).map(|(path, mapping)| (path, mapping.bytes))
    }

    pub fn map_typed(&self, suffix: &str) -> Result<(String, Mapping), LoadError> {
        match self.unsaved(suffix) {
            Some(unsaved) => Ok((self.layout.typed(suffix), unsaved.typed.into())),
            None => self.open(suffix, |paths| paths.typed, Mapping::open),
        }
    }

    pub fn index(&self, suffix: &str) -> Result<(String, Bytes), LoadError> {
        match self.unsaved(suffix) {
            Some(unsaved) => Ok((self.layout.index(suffix), unsaved.index)),
            None => self.open(suffix, |paths| paths.index, |path| std::fs::read(path).map(Bytes::from)),
        }
    }

    fn open<T>(
        &self,
        suffix: &str,
        pick: impl Fn(OutputPaths) -> String,
        load: impl Fn(&str) -> io::Result<T>,
    ) -> Result<(String, T), LoadError> {
        let path: String = pick(self.paths(suffix));
        let cause: io::Error = match load(&path) {
            Ok(bytes) => return Ok((path, bytes)),
            Err(cause) => cause,
        };
        if cause.kind() == ErrorKind::NotFound && !self.is_named(suffix) {
            let renamed: String = pick(self.layout.renamed().outputs(suffix));
            if let Ok(bytes) = load(&renamed) {
                return Ok((renamed, bytes));
            }
        }
        Err(LoadError { file: path, problem: cause.to_string() })
    }
}
