//! Parsed modules that the caller supplies in place of the files on disk.

use rustc_hash::FxHashMap;

use crate::disk::Bytes;

/// Gives the parsed NIF of the source at an absolute path, or none to leave that file to the disk.
pub type SourceCallback = Box<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;

#[derive(Default)]
pub struct Supplied {
    /// By the absolute path of the source.
    pub modules: FxHashMap<String, Bytes>,
    pub callback: Option<SourceCallback>,
}

impl Supplied {
    pub fn get(&self, absolute_path: &str) -> Option<Bytes> {
        let asked = || self.callback.as_ref()?(absolute_path).map(Bytes::from);
        self.modules.get(absolute_path).cloned().or_else(asked)
    }
}
