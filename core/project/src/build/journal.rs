//! What each module was last checked against, so that it is checked again exactly when some of that has changed.

use aowlsem_diag::{Diagnostic, Label, Location};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::cache::CacheLayout;
use crate::disk::{self, Stamp};
use crate::fault::Fallible;
use crate::library::Usage;
use crate::store::Versions;

/// One check of a module or a cycle group.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// Covers the options, the parsed files, and what their imports and includes resolve to. None after an error.
    pub inputs: Option<Stamp>,
    pub data_files: Vec<(String, Stamp)>,
    /// Each checked module that was used, and the state of what was used of it.
    pub modules: Vec<(String, Usage, Stamp)>,
    /// The sources of the imports that the parsed files do not tell of.
    pub further_imports: Vec<String>,
    /// One for each member.
    pub results: Vec<Versions>,
    pub warnings: Vec<StoredWarning>,
}

type StoredPlace = (String, u32, u32);

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredWarning {
    code: String,
    message: String,
    place: StoredPlace,
    labels: Vec<(StoredPlace, String)>,
    notes: Vec<String>,
    helps: Vec<String>,
    trace: Vec<StoredPlace>,
}

impl StoredWarning {
    pub fn of(warning: &Diagnostic) -> Self {
        let Diagnostic { code, message, place, labels, notes, helps, trace, .. } =
            warning.clone().map_places(|place| (place.file, place.line, place.column));
        let labels = labels.into_iter().map(|label| (label.place, label.text)).collect();
        StoredWarning { code: code.to_string(), message, place, labels, notes, helps, trace }
    }

    pub fn restored(&self) -> Option<Diagnostic> {
        let StoredWarning { code, message, place, labels, notes, helps, trace } = self.clone();
        let labels = labels.into_iter().map(|(place, text)| Label { place, text }).collect();
        let warning =
            Diagnostic { labels, notes, helps, trace, ..Diagnostic::warning(code.parse().ok()?, place, message) };
        Some(warning.map_places(|(file, line, column)| Location { file, line, column }))
    }
}

/// Records by the suffix of their first member. A record names the files that it is true of, so losing one, or
/// reading one that another process wrote, costs at most a check.
#[derive(Default)]
pub struct Journal {
    saved: FxHashMap<String, Record>,
    /// For results that are only in memory.
    unsaved: FxHashMap<String, Record>,
    is_dirty: bool,
}

impl Journal {
    pub fn load(layout: &CacheLayout) -> Self {
        let text: String = std::fs::read_to_string(layout.journal()).unwrap_or_default();
        Journal { saved: serde_json::from_str(&text).unwrap_or_default(), ..Journal::default() }
    }

    pub fn store(&mut self, layout: &CacheLayout) -> Fallible<()> {
        if !std::mem::take(&mut self.is_dirty) {
            return Ok(());
        }
        disk::write_file(&layout.journal(), &serde_json::to_vec(&self.saved).expect("records are plain data"))
    }

    /// The latest record, and whether its results are in the cache.
    pub fn get(&self, suffix: &str) -> Option<(&Record, bool)> {
        self.unsaved.get(suffix).map(|record| (record, false)).or_else(|| Some((self.saved.get(suffix)?, true)))
    }

    pub fn insert(&mut self, suffix: &str, record: Record, is_saved: bool) {
        if is_saved {
            self.is_dirty = true;
            self.unsaved.remove(suffix);
            self.saved.insert(suffix.to_owned(), record);
        } else {
            self.unsaved.insert(suffix.to_owned(), record);
        }
    }
}
