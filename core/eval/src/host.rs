//! The files that running code sees.

use std::io::{self, SeekFrom};

/// POSIX I/O on descriptors. The code sees an error as its `raw_os_error` in `errno`.
pub trait Host {
    /// `flags` and `mode` are those of Linux's `open`.
    fn open(&mut self, path: &[u8], flags: i32, mode: u32) -> io::Result<i32>;

    fn close(&mut self, file: i32) -> io::Result<()>;

    fn read(&mut self, file: i32, buffer: &mut [u8]) -> io::Result<usize>;

    fn write(&mut self, file: i32, bytes: &[u8]) -> io::Result<usize>;

    fn seek(&mut self, file: i32, to: SeekFrom) -> io::Result<u64>;

    fn set_length(&mut self, file: i32, length: u64) -> io::Result<()>;

    /// Takes a line of the call trace, without its line break.
    fn trace(&mut self, line: &str);

    /// Takes the next piece of the run as NIF text.
    fn record(&mut self, text: &[u8]) -> io::Result<()>;
}
