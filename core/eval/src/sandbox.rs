//! A host whose files are in memory, for code that runs at compile time.

use std::collections::BTreeMap;
use std::io::{self, SeekFrom};

use crate::Host;

const NO_SUCH_FILE: i32 = 2;
const BAD_DESCRIPTOR: i32 = 9;
pub(crate) const BAD_ARGUMENT: i32 = 22;
const NO_SPACE: i32 = 28;

const ACCESS_MODE: i32 = 3;
const CREATE: i32 = 0o100;
const TRUNCATE: i32 = 0o1000;
const APPEND: i32 = 0o2000;

const FIRST_DESCRIPTOR: usize = 3;
/// How much the files and the output may hold together.
const CAPACITY: usize = 256 << 20;

/// Gives the content of a file that the sandbox does not hold yet.
type Loader<'f> = Box<dyn FnMut(&[u8]) -> Option<Vec<u8>> + 'f>;

/// Nothing that is written to it leaves it.
#[derive(Default)]
pub struct Sandbox<'f> {
    /// By path, exactly as the code spells it.
    pub files: BTreeMap<Vec<u8>, Vec<u8>>,
    pub stdin: io::Cursor<Vec<u8>>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The lines of the call trace.
    pub trace: String,
    /// The run as NIF.
    pub record: Vec<u8>,
    loader: Option<Loader<'f>>,
    open_files: Vec<Option<OpenFile>>,
    bytes_added: usize,
}

struct OpenFile {
    path: Vec<u8>,
    offset: usize,
    flags: i32,
}

fn errno<T>(code: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(code))
}

impl<'f> Sandbox<'f> {
    /// A sandbox that asks `loader` for each file that is opened before it has been written.
    pub fn reading_from(loader: impl FnMut(&[u8]) -> Option<Vec<u8>> + 'f) -> Self {
        Sandbox { loader: Some(Box::new(loader)), ..Sandbox::default() }
    }

    fn slot(&mut self, file: i32) -> io::Result<&mut Option<OpenFile>> {
        let index: Option<usize> = usize::try_from(file).ok().and_then(|file| file.checked_sub(FIRST_DESCRIPTOR));
        index.and_then(|index| self.open_files.get_mut(index)).map_or_else(|| errno(BAD_DESCRIPTOR), Ok)
    }

    fn file(&mut self, file: i32) -> io::Result<(&mut OpenFile, &mut Vec<u8>)> {
        self.slot(file)?;
        let Some(open) = &mut self.open_files[file as usize - FIRST_DESCRIPTOR] else { return errno(BAD_DESCRIPTOR) };
        let Some(content) = self.files.get_mut(&open.path) else { return errno(BAD_DESCRIPTOR) };
        Ok((open, content))
    }

    fn reserve(&mut self, bytes: usize) -> io::Result<()> {
        if bytes > CAPACITY - self.bytes_added {
            return errno(NO_SPACE);
        }
        self.bytes_added += bytes;
        Ok(())
    }
}

impl Host for Sandbox<'_> {
    fn open(&mut self, path: &[u8], flags: i32, _mode: u32) -> io::Result<i32> {
        if flags & TRUNCATE != 0 {
            self.files.insert(path.to_vec(), Vec::new());
        } else if !self.files.contains_key(path) {
            let loaded: Option<Vec<u8>> = self.loader.as_mut().and_then(|load| load(path));
            let Some(content) = loaded.or((flags & CREATE != 0).then(Vec::new)) else { return errno(NO_SUCH_FILE) };
            self.files.insert(path.to_vec(), content);
        }
        self.reserve(path.len() + size_of::<OpenFile>())?;
        self.open_files.push(Some(OpenFile { path: path.to_vec(), offset: 0, flags }));
        Ok((self.open_files.len() - 1 + FIRST_DESCRIPTOR) as i32)
    }

    fn close(&mut self, file: i32) -> io::Result<()> {
        self.slot(file)?.take().map_or_else(|| errno(BAD_DESCRIPTOR), |_| Ok(()))
    }

    fn read(&mut self, file: i32, buffer: &mut [u8]) -> io::Result<usize> {
        if file == 0 {
            return io::Read::read(&mut self.stdin, buffer);
        }
        let (open, content) = self.file(file)?;
        let count: usize = io::Read::read(&mut content.get(open.offset..).unwrap_or(&[]), buffer)?;
        open.offset += count;
        Ok(count)
    }

    fn write(&mut self, file: i32, bytes: &[u8]) -> io::Result<usize> {
        if let 1 | 2 = file {
            self.reserve(bytes.len())?;
            return io::Write::write(if file == 1 { &mut self.stdout } else { &mut self.stderr }, bytes);
        }
        let (open, content) = self.file(file)?;
        if open.flags & ACCESS_MODE == 0 {
            return errno(BAD_DESCRIPTOR);
        }
        let start: usize = if open.flags & APPEND != 0 { content.len() } else { open.offset };
        let length: usize = content.len().max(start + bytes.len());
        self.set_length(file, length as u64)?;
        let (open, content) = self.file(file)?;
        open.offset = start + bytes.len();
        content[start..open.offset].copy_from_slice(bytes);
        Ok(bytes.len())
    }

    fn seek(&mut self, file: i32, to: SeekFrom) -> io::Result<u64> {
        let (open, content) = self.file(file)?;
        let offset: Option<usize> = match to {
            SeekFrom::Start(offset) => usize::try_from(offset).ok(),
            SeekFrom::Current(distance) => open.offset.checked_add_signed(distance as isize),
            SeekFrom::End(distance) => content.len().checked_add_signed(distance as isize),
        };
        let Some(offset) = offset.filter(|&offset| offset <= isize::MAX as usize) else { return errno(BAD_ARGUMENT) };
        open.offset = offset;
        Ok(offset as u64)
    }

    fn set_length(&mut self, file: i32, length: u64) -> io::Result<()> {
        let old_length: usize = self.file(file)?.1.len();
        self.reserve((length as usize).saturating_sub(old_length))?;
        self.file(file)?.1.resize(length as usize, 0);
        Ok(())
    }

    fn trace(&mut self, line: &str) {
        if self.reserve(line.len() + 1).is_ok() {
            self.trace.extend([line, "\n"]);
        }
    }

    fn record(&mut self, text: &[u8]) -> io::Result<()> {
        self.reserve(text.len())?;
        io::Write::write_all(&mut self.record, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_shadow_loaded_files() {
        let mut sandbox = Sandbox::reading_from(|path| (path == b"a").then(|| b"one".to_vec()));
        assert_eq!(sandbox.open(b"b", 0, 0).unwrap_err().raw_os_error(), Some(NO_SUCH_FILE));
        let file = sandbox.open(b"a", 2 | APPEND, 0).unwrap();
        sandbox.write(file, b" two").unwrap();
        sandbox.seek(file, SeekFrom::Start(2)).unwrap();
        let mut buffer = [0; 8];
        assert_eq!(sandbox.read(file, &mut buffer).unwrap(), 5);
        assert_eq!(&buffer[..5], b"e two");
        assert_eq!(sandbox.set_length(file, 1 << 40).unwrap_err().raw_os_error(), Some(NO_SPACE));
        sandbox.close(file).unwrap();
        assert!(sandbox.write(file, b"x").is_err());
    }
}
