//! The POSIX file calls, on top of the host.

use std::io::{self, SeekFrom};

use super::take;
use crate::failure::Outcome;
use crate::ir::Width;
use crate::machine::Machine;
use crate::sandbox::BAD_ARGUMENT;

const IO_ERROR: i32 = 5;
const PROTECT_WRITE: u64 = 2;
const MAP_SHARED: u64 = 1;
const MAP_ANONYMOUS: u64 = 0x20;
const REGULAR_FILE: u64 = 0o100644;
/// Where `struct stat` has the mode and the size, on 64-bit and on 32-bit Linux.
const STAT_OFFSETS_64: (u64, u64) = (24, 48);
const STAT_OFFSETS_32: (u64, u64) = (16, 44);
const PAGE: u64 = 4096;
/// What a system call costs.
const STEPS_PER_CALL: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FileOp {
    Open,
    OpenAt,
    Close,
    Read,
    Write,
    Seek,
    Truncate,
    Stat,
    Map,
    Unmap,
}

/// A mapping is a copy on the heap.
pub struct Mapping {
    address: u64,
    length: u64,
    /// The file and offset that it is written back to.
    shared_with: Option<(i32, u64)>,
}

impl FileOp {
    pub fn named(name: &str, reaches_c: bool) -> Option<FileOp> {
        Some(match name {
            "open" => FileOp::Open,
            "close" => FileOp::Close,
            "read" => FileOp::Read,
            "write" => FileOp::Write,
            "lseek" | "lseek64" => FileOp::Seek,
            "ftruncate" | "ftruncate64" => FileOp::Truncate,
            "mmap" | "mmap64" if !reaches_c => FileOp::Map,
            "munmap" if !reaches_c => FileOp::Unmap,
            "openat" if !reaches_c => FileOp::OpenAt,
            "fstat" | "fstat64" if !reaches_c => FileOp::Stat,
            _ => return None,
        })
    }
}

impl Machine<'_, '_> {
    /// A failure gives -1 and sets `errno`.
    pub(super) fn file_operation(&mut self, op: FileOp, args: &[u64]) -> Outcome<u64> {
        self.state.spend(STEPS_PER_CALL)?;
        let file = take::<1>(args)?[0] as i32;
        let result: io::Result<u64> = match op {
            FileOp::Open | FileOp::OpenAt => {
                let args: &[u64] = &args[usize::from(op == FileOp::OpenAt)..];
                let ([path, flags], mode) = (take(args)?, args.get(2).copied().unwrap_or(0o666));
                self.host.open(&self.state.memory.c_string(path)?, flags as i32, mode as u32).map(|file| file as u64)
            }
            FileOp::Close => self
                .write_back(|mapping| mapping.shared_with.is_some_and(|(shared, _)| shared == file))?
                .and_then(|()| self.host.close(file))
                .map(|()| 0),
            FileOp::Read => {
                let [_, buffer, size] = take(args)?;
                let count = self.state.memory.modify(buffer, size as usize, |buffer| self.host.read(file, buffer))?;
                self.transferred(count)?
            }
            FileOp::Write => {
                let [_, buffer, size] = take(args)?;
                let count = self.host.write(file, &self.state.memory.bytes(buffer, size as usize)?);
                self.transferred(count)?
            }
            FileOp::Seek => match take(args)? {
                [_, offset, 0] => self.host.seek(file, SeekFrom::Start(offset)),
                [_, offset, 1] => self.host.seek(file, SeekFrom::Current(offset as i64)),
                [_, offset, 2] => self.host.seek(file, SeekFrom::End(offset as i64)),
                _ => Err(io::Error::from_raw_os_error(BAD_ARGUMENT)),
            },
            FileOp::Truncate => self.host.set_length(file, take::<2>(args)?[1]).map(|()| 0),
            FileOp::Stat => self.stat(file, take::<2>(args)?[1])?,
            FileOp::Map => self.map(take(args)?)?,
            FileOp::Unmap => self.unmap(args[0])?,
        };
        result.or_else(|error| {
            let code = error.raw_os_error().unwrap_or(IO_ERROR) as u64;
            self.state.memory.store(Width::I32, self.state.natives.errno(), code).map(|()| u64::MAX)
        })
    }

    fn transferred(&mut self, count: io::Result<usize>) -> Outcome<io::Result<u64>> {
        self.state.spend_on_bytes(*count.as_ref().unwrap_or(&0) as u64)?;
        Ok(count.map(|count| count as u64))
    }

    fn stat(&mut self, file: i32, record: u64) -> Outcome<io::Result<u64>> {
        let size: u64 = match at_offset(self.host, file, SeekFrom::End(0), |_, end| Ok(end)) {
            Ok(size) => size,
            Err(error) => return Ok(Err(error)),
        };
        let (mode_offset, size_offset) = if self.state.types.word == 8 { STAT_OFFSETS_64 } else { STAT_OFFSETS_32 };
        self.state.memory.store(Width::U32, record.wrapping_add(mode_offset), REGULAR_FILE)?;
        self.state.memory.store(Width::W64, record.wrapping_add(size_offset), size).map(|()| Ok(0))
    }

    fn map(&mut self, [_, length, protection, flags, file, offset]: [u64; 6]) -> Outcome<io::Result<u64>> {
        if length == 0 {
            return Ok(Err(io::Error::from_raw_os_error(BAD_ARGUMENT)));
        }
        // A block this large starts on a page, and a whole page past the end of a file reads as zeros.
        let address: u64 = self.state.memory.allocate_zeroed(length.saturating_add(PAGE))?;
        self.state.spend_on_bytes(length)?;
        let (file, is_anonymous) = (file as i32, flags & MAP_ANONYMOUS != 0);
        let fill = |mut buffer: &mut [u8]| {
            at_offset(self.host, file, SeekFrom::Start(offset), |host, _| {
                while let count @ 1.. = host.read(file, buffer)? {
                    buffer = &mut std::mem::take(&mut buffer)[count..];
                }
                Ok(())
            })
        };
        if !is_anonymous && let Err(error) = self.state.memory.modify(address, length as usize, fill)? {
            return self.state.memory.free(address).map(|()| Err(error));
        }
        let is_shared: bool = !is_anonymous && flags & MAP_SHARED != 0 && protection & PROTECT_WRITE != 0;
        self.state.natives.mappings.push(Mapping { address, length, shared_with: is_shared.then_some((file, offset)) });
        Ok(Ok(address))
    }

    fn unmap(&mut self, address: u64) -> Outcome<io::Result<u64>> {
        let written: io::Result<()> = self.write_back(|mapping| mapping.address == address)?;
        if let Some(index) = self.state.natives.mappings.iter().position(|mapping| mapping.address == address) {
            self.state.natives.mappings.swap_remove(index);
            self.state.memory.free(address)?;
        }
        Ok(written.map(|()| 0))
    }

    /// Writes the chosen shared mappings to their files, for the last time.
    fn write_back(&mut self, is_chosen: impl Fn(&Mapping) -> bool) -> Outcome<io::Result<()>> {
        let mut result: io::Result<()> = Ok(());
        for mapping in self.state.natives.mappings.iter_mut().filter(|mapping| is_chosen(mapping)) {
            let Some((file, offset)) = mapping.shared_with.take() else { continue };
            let bytes = self.state.memory.bytes(mapping.address, mapping.length as usize)?;
            let write = |host: &mut dyn crate::Host, _| host.write(file, &bytes).map(drop);
            result = result.and(at_offset(self.host, file, SeekFrom::Start(offset), write));
        }
        Ok(result)
    }
}

/// Runs `work` with the file at another offset, which it is given.
fn at_offset<T>(
    host: &mut dyn crate::Host,
    file: i32,
    offset: SeekFrom,
    work: impl FnOnce(&mut dyn crate::Host, u64) -> io::Result<T>,
) -> io::Result<T> {
    let original: u64 = host.seek(file, SeekFrom::Current(0))?;
    let result: io::Result<T> = host.seek(file, offset).and_then(|offset| work(host, offset));
    host.seek(file, SeekFrom::Start(original)).and(result)
}
