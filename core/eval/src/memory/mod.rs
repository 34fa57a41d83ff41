//! One flat, byte-addressed memory: static data, then the stack, then the heap.

mod heap;

use std::borrow::Cow;
use std::rc::Rc;

use memmap2::{MmapOptions, MmapRaw};

use crate::failure::{Outcome, fault, invalid};
use crate::ir::Width;
use crate::{Cause, Foreign, Limit};
use heap::Heap;

/// The first address, unless C code shares the memory. Those below it are left for nil and for routines.
const PRIVATE_BASE: u64 = 0x1000_0000;
const STATIC_BYTES: usize = 768 << 20;
const STACK_BYTES: usize = 256 << 20;
const HEAP_START: usize = STATIC_BYTES + STACK_BYTES;
/// What is left of the address space of a 32-bit target.
const MAX_HEAP_32: u64 = 2 << 30;
const MAX_HEAP_64: u64 = 60 << 30;

pub struct Memory {
    /// Reserved at once, so that it never moves. The system backs only the pages that are touched.
    map: MmapRaw,
    base: u64,
    statics_end: usize,
    heap: Heap,
    /// Where the stack of the running thread ends, which is within the extent.
    pub stack_limit: u64,
    /// Set once the program has used C code, which may hand it pointers to memory of its own.
    foreign: Option<Rc<dyn Foreign>>,
}

impl Memory {
    /// With `is_shared`, addresses are those of the host process, so that pointers can cross to C as they are.
    pub fn new(heap_limit: u64, word: u32, is_shared: bool) -> Outcome<Memory> {
        let heap_limit: u64 = heap_limit.min(if word < 8 { MAX_HEAP_32 } else { MAX_HEAP_64 });
        let size: usize = HEAP_START + heap_limit as usize;
        let map: MmapRaw = match MmapOptions::new().len(size).no_reserve_swap().map_anon() {
            Ok(map) => map.into(),
            Err(error) => return invalid(format!("cannot reserve {size} bytes of address space: {error}")),
        };
        let base: u64 = if is_shared { map.as_ptr().expose_provenance() as u64 } else { PRIVATE_BASE };
        Ok(Memory {
            map,
            base,
            statics_end: 0,
            stack_limit: base + HEAP_START as u64,
            heap: Heap::new(heap_limit),
            foreign: None,
        })
    }

    pub fn admit_foreign(&mut self, foreign: Rc<dyn Foreign>) {
        self.foreign = Some(foreign);
    }

    pub fn base(&self) -> u64 {
        self.base
    }

    /// Where the byte at `base` is. The `extent` bytes from there on may be read and written.
    pub fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr()
    }

    /// It only grows, until `free_all`.
    #[inline]
    pub fn extent(&self) -> usize {
        HEAP_START + self.heap.extent()
    }

    pub fn stack_start(&self) -> u64 {
        self.base + STATIC_BYTES as u64
    }

    fn heap_start(&self) -> u64 {
        self.base + HEAP_START as u64
    }

    /// Fails unless a frame of `size` bytes fits at `frame`.
    #[inline]
    pub fn check_frame(&self, frame: u64, size: u32) -> Outcome<()> {
        if frame + u64::from(size) > self.stack_limit {
            return Err(Cause::Limit(Limit::Stack).into());
        }
        Ok(())
    }

    #[inline]
    fn offset(&self, address: u64, size: usize) -> Option<usize> {
        let offset = address.wrapping_sub(self.base) as usize;
        (size <= self.extent().checked_sub(offset)?).then_some(offset)
    }

    #[inline]
    fn own(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let offset: usize = self.offset(address, size)?;
        // SAFETY: the range is within the extent, which is within the map, and `self` is borrowed for as long.
        Some(unsafe { std::slice::from_raw_parts_mut(self.start().add(offset), size) })
    }

    #[inline]
    pub fn bytes(&self, address: u64, size: usize) -> Outcome<Cow<'_, [u8]>> {
        match self.offset(address, size) {
            // SAFETY: as in `own`.
            Some(offset) => Ok(Cow::Borrowed(unsafe { std::slice::from_raw_parts(self.start().add(offset), size) })),
            None => self.foreign_bytes(address, size).map(Cow::Owned),
        }
    }

    #[cold]
    fn foreign_bytes(&self, address: u64, size: usize) -> Outcome<Vec<u8>> {
        if size == 0 {
            return Ok(Vec::new());
        }
        if let Some(foreign) = self.foreign.as_ref().filter(|_| size <= self.map.len()) {
            let mut bytes: Vec<u8> = vec![0; size];
            if foreign.read(address, &mut bytes) {
                return Ok(bytes);
            }
        }
        stray("read", address)
    }

    #[inline(always)]
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Outcome<()> {
        let Some(own) = self.own(address, bytes.len()) else { return self.write_foreign(address, bytes) };
        own.copy_from_slice(bytes);
        Ok(())
    }

    #[cold]
    fn write_foreign(&self, address: u64, bytes: &[u8]) -> Outcome<()> {
        let is_done: bool =
            bytes.is_empty() || self.foreign.as_ref().is_some_and(|foreign| foreign.write(address, bytes));
        if is_done { Ok(()) } else { stray("write", address) }
    }

    /// Lets `change` work on a range of bytes.
    pub fn modify<T>(&mut self, address: u64, size: usize, change: impl FnOnce(&mut [u8]) -> T) -> Outcome<T> {
        if let Some(own) = self.own(address, size) {
            return Ok(change(own));
        }
        let mut bytes: Vec<u8> = self.foreign_bytes(address, size).or_else(|_| stray("write", address))?;
        let result: T = change(&mut bytes);
        self.write(address, &bytes).map(|()| result)
    }

    #[inline]
    pub fn load(&self, width: Width, address: u64) -> Outcome<u64> {
        let bits: u64 = match width.bytes() {
            1 => u8::from_le_bytes(self.array(address)?).into(),
            2 => u16::from_le_bytes(self.array(address)?).into(),
            4 => u32::from_le_bytes(self.array(address)?).into(),
            _ => u64::from_le_bytes(self.array(address)?),
        };
        Ok(width.extend(bits))
    }

    #[inline(always)]
    pub fn load_word(&self, address: u64) -> Outcome<u64> {
        self.array(address).map(u64::from_le_bytes)
    }

    #[inline(always)]
    fn array<const N: usize>(&self, address: u64) -> Outcome<[u8; N]> {
        match self.offset(address, N) {
            // SAFETY: as in `own`.
            Some(offset) => Ok(unsafe { self.start().add(offset).cast::<[u8; N]>().read() }),
            None => self.foreign_bytes(address, N).map(|bytes| std::array::from_fn(|index| bytes[index])),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, width: Width, address: u64, value: u64) -> Outcome<()> {
        match width.bytes() {
            1 => self.write(address, &[value as u8]),
            2 => self.write(address, &(value as u16).to_le_bytes()),
            4 => self.write(address, &(value as u32).to_le_bytes()),
            _ => self.write(address, &value.to_le_bytes()),
        }
    }

    /// The ranges may overlap.
    #[inline]
    pub fn copy(&mut self, to: u64, from: u64, size: usize) -> Outcome<()> {
        let (Some(target), Some(source)) = (self.offset(to, size), self.offset(from, size)) else {
            let bytes: Vec<u8> = self.bytes(from, size)?.into_owned();
            return self.write(to, &bytes);
        };
        // SAFETY: both ranges are within the extent.
        unsafe { std::ptr::copy(self.start().add(source), self.start().add(target), size) };
        Ok(())
    }

    pub fn fill(&mut self, address: u64, byte: u8, size: usize) -> Outcome<()> {
        self.modify(address, size, |bytes| bytes.fill(byte))
    }

    /// The bytes from `address` up to the first zero.
    pub fn c_string(&self, address: u64) -> Outcome<Vec<u8>> {
        let mut text: Vec<u8> = Vec::new();
        loop {
            match self.load(Width::U8, address.wrapping_add(text.len() as u64))? {
                0 => return Ok(text),
                byte => text.push(byte as u8),
            }
        }
    }

    /// Zeroed bytes that are never freed.
    pub fn allocate_static(&mut self, size: usize, align: usize) -> Outcome<u64> {
        let start: usize = self.statics_end.next_multiple_of(align.max(8));
        if start + size > STATIC_BYTES {
            return Err(Cause::Limit(Limit::Memory(STATIC_BYTES as u64)).into());
        }
        self.statics_end = start + size;
        Ok(self.base + start as u64)
    }

    #[inline]
    pub fn allocate(&mut self, size: u64) -> Outcome<u64> {
        Ok(self.heap_start() + self.heap.allocate(size)? as u64)
    }

    pub fn allocate_zeroed(&mut self, size: u64) -> Outcome<u64> {
        let address: u64 = self.allocate(size)?;
        self.fill(address, 0, size as usize).map(|()| address)
    }

    #[inline]
    pub fn free(&mut self, address: u64) -> Outcome<()> {
        if address == 0 || self.heap.free(address.wrapping_sub(self.heap_start()) as usize) {
            return Ok(());
        }
        fault("memory is freed that is not allocated")
    }

    pub fn reallocate(&mut self, address: u64, size: u64) -> Outcome<u64> {
        if size == 0 {
            return self.free(address).map(|()| 0);
        }
        let old_size: u64 = self.allocated_size(address);
        if (old_size / 2..=old_size).contains(&size) {
            return Ok(address);
        }
        let moved: u64 = self.allocate(size)?;
        self.copy(moved, address, old_size.min(size) as usize)?;
        self.free(address).map(|()| moved)
    }

    /// The usable size of a block; zero for anything outside the heap.
    #[inline]
    pub fn allocated_size(&self, address: u64) -> u64 {
        self.heap.block_size(address.wrapping_sub(self.heap_start()) as usize) as u64
    }

    pub fn occupied(&self) -> u64 {
        self.heap.occupied() as u64
    }

    pub fn heap_size(&self) -> u64 {
        self.heap.extent() as u64
    }

    pub fn free_all(&mut self) {
        self.heap.clear();
    }
}

#[cold]
fn stray<T>(access: &str, address: u64) -> Outcome<T> {
    // The address is left out, because it differs from run to run.
    let pointer: &str = if address < 0x1000 { "nil" } else { "a stray pointer" };
    fault(format!("an attempt to {access} through {pointer}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accesses_outside_the_memory_fail() {
        let mut memory = Memory::new(1 << 20, 8, false).unwrap();
        let block = memory.allocate(24).unwrap();
        memory.store(Width::I16, block, -2i64 as u64).unwrap();
        assert_eq!(memory.load(Width::I16, block), Ok(-2i64 as u64));
        assert_eq!(memory.load(Width::U16, block), Ok(0xFFFE));
        let end = memory.base() + memory.extent() as u64;
        for address in [0, 8, memory.base() - 1, end - 7, u64::MAX - 3] {
            assert!(memory.load(Width::W64, address).is_err() && memory.store(Width::W64, address, 1).is_err());
        }
        assert!(memory.copy(block, block, usize::MAX).is_err());
    }

    #[test]
    fn blocks_are_freed_once_and_reused() {
        let mut memory = Memory::new(1 << 20, 8, false).unwrap();
        for size in [1, 100, 3000, 200_000] {
            for _ in 0..100 {
                let block = memory.allocate(size).unwrap();
                assert!(memory.allocated_size(block) >= size && memory.free(block + 16).is_err());
                memory.free(block).unwrap();
                assert!(memory.free(block).is_err());
            }
        }
        assert_eq!(memory.occupied(), 0);
        assert_eq!(memory.allocate(2 << 20).unwrap_err().cause, Cause::Limit(Limit::Memory(1 << 20)));
    }
}
