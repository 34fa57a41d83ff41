//! Reading files, and replacing them whole or not at all.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::time::SystemTime;

use memmap2::Mmap;
use rustc_hash::FxBuildHasher;
use tempfile::TempPath;

use crate::fault::{Fallible, unreadable, unwritable};
use crate::{limits, paths};

/// The content of a file, or what stands in for one.
#[derive(Clone, Debug)]
pub enum Bytes {
    Mapped(Arc<Mmap>),
    Held(Arc<Vec<u8>>),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Mapped(map) => map,
            Bytes::Held(bytes) => bytes,
        }
    }
}

impl Bytes {
    /// Gives the pages of a mapped file back to the system. They return when they are read again.
    pub fn release_pages(&self) {
        #[cfg(unix)]
        if let Bytes::Mapped(map) = self {
            // SAFETY: the mapping is shared and read-only, so its content stays as it is.
            unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) }.ok();
        }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes::Held(Arc::new(bytes))
    }
}

pub fn read(path: &str) -> Fallible<Vec<u8>> {
    let file: File = File::open(path).map_err(|cause| unreadable(path, cause))?;
    let size: u64 = file.metadata().map_or(0, |metadata| metadata.len());
    limits::admit_input(path, size)?;
    // A pipe or a device tells no size, and might never end.
    let mut bytes: Vec<u8> = Vec::with_capacity(size as usize);
    file.take(limits::MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(path, cause))?;
    limits::admit_input(path, bytes.len() as u64).map(|()| bytes)
}

/// Maps a checked file, of which only a few pages will be read.
pub fn map(path: &str) -> io::Result<Bytes> {
    Mapping::open(path).map(|mapping| mapping.bytes)
}

/// The content of a checked file, while parts of it can still be read without reaching its pages. The system maps
/// many pages around each that is reached, which takes longer and counts as memory in use.
pub struct Mapping {
    pub bytes: Bytes,
    file: Option<File>,
}

impl Mapping {
    pub fn open(path: &str) -> io::Result<Self> {
        let file: File = File::open(path)?;
        // SAFETY: checked files are replaced by renaming, never changed in place, so the mapped bytes stay as they are.
        Ok(Mapping { bytes: Bytes::Mapped(Arc::new(unsafe { Mmap::map(&file) }?)), file: Some(file) })
    }

    /// A copy of as much of `range` as there is.
    pub fn copy(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        let range: Range<usize> = range.start.min(self.bytes.len())..range.end.min(self.bytes.len());
        let Some(mut file) = self.file.as_ref() else { return Ok(self.bytes[range].to_vec()) };
        let mut part: Vec<u8> = vec![0; range.len()];
        file.seek(SeekFrom::Start(range.start as u64))?;
        file.read_exact(&mut part).map(|()| part)
    }
}

impl From<Bytes> for Mapping {
    fn from(bytes: Bytes) -> Self {
        Mapping { bytes, file: None }
    }
}

/// What the file system says of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Status {
    pub modified: SystemTime,
    /// When it was last written, moved or given another date, in seconds and nanoseconds.
    pub changed: (i64, i64),
    pub size: u64,
    inode: u64,
}

/// None unless `path` is a file.
pub fn status(path: &str) -> Option<Status> {
    let metadata: fs::Metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        ((metadata.ctime(), metadata.ctime_nsec()), metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, inode) = ((0, 0), 0);
    Some(Status { modified: metadata.modified().ok()?, changed, size: metadata.len(), inode })
}

pub fn modified(path: &str) -> Option<SystemTime> {
    status(path).map(|status| status.modified)
}

/// A number that changes whenever a file does, or whenever what stands in for it does.
pub type Stamp = u64;

pub fn stamp(state: impl std::hash::Hash) -> Stamp {
    FxBuildHasher.hash_one(state)
}

pub fn file_stamp(path: &str) -> Stamp {
    stamp(status(path))
}

/// A file that is written in full but does not yet have its name. Dropping it removes it.
pub struct Draft<'p> {
    temporary: TempPath,
    path: &'p str,
}

impl<'p> Draft<'p> {
    pub fn write(path: &'p str, content: &[u8]) -> Fallible<Self> {
        // Opened by hand, since a temporary file would otherwise be readable by its owner alone.
        let created = tempfile::Builder::new()
            .prefix(".aowlsem")
            .make_in(paths::folder(path), |temporary| File::create_new(temporary))
            .and_then(|mut file| file.as_file_mut().write_all(content).map(|()| file.into_temp_path()));
        created.map(|temporary| Draft { temporary, path }).map_err(|cause| unwritable(path, cause))
    }

    pub fn commit(self) -> Fallible<()> {
        self.temporary.persist(self.path).map_err(|failure| unwritable(self.path, failure.error))
    }
}

/// Whether something other than a plain file is at `path`.
pub fn is_special(path: &str) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Gives `path` this content, whole or not at all. A device, a pipe or the target of a link is written through.
pub fn write_file(path: &str, content: &[u8]) -> Fallible<()> {
    if is_special(path) {
        return fs::write(path, content).map_err(|cause| unwritable(path, cause));
    }
    Draft::write(path, content)?.commit()
}

pub fn create_folder(path: &str) -> Fallible<()> {
    fs::create_dir_all(path).map_err(|cause| unwritable(path, cause))
}

pub fn holds(path: &str, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == content)
}
