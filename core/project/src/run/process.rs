//! The files of this process, as a running program sees them. Descriptors are the real ones, so C code shares them.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Stderr, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;

use aowlsem_eval::Host;

pub struct ProcessHost {
    trace: BufWriter<Stderr>,
    record: Option<BufWriter<File>>,
}

/// Makes a write to a closed pipe end the process, as it ends a native program.
pub fn stop_at_broken_pipe() {
    // SAFETY: it restores the default action, and installs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

fn checked(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn borrow(file: i32) -> io::Result<ManuallyDrop<File>> {
    if file < 0 {
        return Err(io::Error::from_raw_os_error(libc::EBADF));
    }
    // SAFETY: it is never closed through this handle, and a descriptor that is not open only makes calls fail.
    Ok(ManuallyDrop::new(unsafe { File::from_raw_fd(file) }))
}

impl ProcessHost {
    pub fn new(record: Option<File>) -> Self {
        ProcessHost { trace: BufWriter::new(io::stderr()), record: record.map(BufWriter::new) }
    }

    /// Writes out the rest of the record.
    pub fn finish(mut self) -> io::Result<()> {
        self.record.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Host for ProcessHost {
    fn open(&mut self, path: &[u8], flags: i32, mode: u32) -> io::Result<i32> {
        let path = CString::new(path)?;
        // SAFETY: the path ends with a zero.
        checked(unsafe { libc::open(path.as_ptr(), flags, mode) })
    }

    fn close(&mut self, file: i32) -> io::Result<()> {
        // SAFETY: the program closes its own descriptors, as it does natively.
        checked(unsafe { libc::close(file) }).map(drop)
    }

    fn read(&mut self, file: i32, buffer: &mut [u8]) -> io::Result<usize> {
        self.trace.flush().ok();
        borrow(file)?.read(buffer)
    }

    fn write(&mut self, file: i32, bytes: &[u8]) -> io::Result<usize> {
        // A trace that cannot be printed must not change what the program does.
        self.trace.flush().ok();
        borrow(file)?.write(bytes)
    }

    fn seek(&mut self, file: i32, to: SeekFrom) -> io::Result<u64> {
        borrow(file)?.seek(to)
    }

    fn set_length(&mut self, file: i32, length: u64) -> io::Result<()> {
        borrow(file)?.set_len(length)
    }

    fn trace(&mut self, line: &str) {
        writeln!(self.trace, "{line}").ok();
    }

    fn record(&mut self, text: &[u8]) -> io::Result<()> {
        self.record.as_mut().map_or(Ok(()), |record| record.write_all(text))
    }
}
