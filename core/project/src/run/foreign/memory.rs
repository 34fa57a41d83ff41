//! Memory that C owns. Bytes pass through a pipe, so the system checks each address and a bad one is an error.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;

/// Every pipe holds this much without blocking.
const CHUNK: usize = 512;

pub struct Probe {
    reader: PipeReader,
    writer: PipeWriter,
}

impl Probe {
    pub fn new() -> io::Result<Probe> {
        io::pipe().map(|(reader, writer)| Probe { reader, writer })
    }

    pub fn read(&self, address: u64, buffer: &mut [u8]) -> bool {
        buffer.chunks_mut(CHUNK).enumerate().all(|(index, chunk)| {
            let source = std::ptr::with_exposed_provenance((address as usize).wrapping_add(index * CHUNK));
            // SAFETY: the system reads the memory, and reports an address that it cannot read.
            let count = unsafe { libc::write(self.writer.as_raw_fd(), source, chunk.len()) }.max(0) as usize;
            (&self.reader).read_exact(&mut chunk[..count]).is_ok() && count == chunk.len()
        })
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> bool {
        bytes.chunks(CHUNK).enumerate().all(|(index, chunk)| {
            let target = std::ptr::with_exposed_provenance_mut((address as usize).wrapping_add(index * CHUNK));
            if (&self.writer).write_all(chunk).is_err() {
                return false;
            }
            // SAFETY: the system refuses memory that cannot be written. The program has called C, which could write
            // to any of the rest as well.
            let count = unsafe { libc::read(self.reader.as_raw_fd(), target, chunk.len()) }.max(0) as usize;
            (&self.reader).read_exact(&mut [0; CHUNK][count..chunk.len()]).is_ok() && count == chunk.len()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_addresses_fail_and_leave_the_pipe_empty() {
        let (probe, mut own, mut copy) = (Probe::new().unwrap(), vec![7u8; 2000], vec![0u8; 2000]);
        let address = own.as_mut_ptr().expose_provenance() as u64;
        assert!(!probe.read(8, &mut copy) && !probe.write(8, &[1, 2, 3]));
        assert!(probe.write(address + 1, &[9; 1000]) && probe.read(address, &mut copy));
        assert_eq!((copy[0], copy[1], copy[1000], copy[1001]), (7, 9, 9, 7));
    }
}
