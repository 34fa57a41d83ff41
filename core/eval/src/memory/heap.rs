//! The allocator. Its books are outside the program's memory, where no stray pointer can damage them.

use std::collections::BTreeMap;

use crate::failure::Outcome;
use crate::{Cause, Limit};

const GRAIN: usize = 16;
const PAGE: usize = 16 << 10;
/// Up to here every multiple of the grain is a class, and above it there are four to each doubling.
const LINEAR_LIMIT: usize = 256;
const SMALL_LIMIT: usize = 4096;
const CLASS_COUNT: usize = class_of(SMALL_LIMIT).0 + 1;

/// The class for blocks of `size` bytes, and their real size.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    if size <= LINEAR_LIMIT {
        return (size.div_ceil(GRAIN), size.next_multiple_of(GRAIN));
    }
    let shift: u32 = (size - 1).ilog2() - 2;
    let quarters: usize = ((size - 1) >> shift) + 1;
    (LINEAR_LIMIT / GRAIN + (shift as usize - 6) * 4 + quarters - 4, quarters << shift)
}

/// Positions are offsets from the start of the heap.
pub struct Heap {
    limit: u64,
    /// For each page the size of its blocks; for a large block, that is in its first page alone.
    block_sizes: Vec<usize>,
    /// A bit for each grain, set where a live block starts.
    live: Vec<u64>,
    /// The free blocks of each class, in grains.
    free_blocks: [Vec<u32>; CLASS_COUNT],
    /// How many free pages follow each first one.
    free_runs: BTreeMap<usize, usize>,
    occupied: usize,
}

impl Heap {
    pub fn new(limit: u64) -> Heap {
        let free_blocks: [Vec<u32>; CLASS_COUNT] = std::array::from_fn(|_| Vec::new());
        Heap { limit, block_sizes: Vec::new(), live: Vec::new(), free_blocks, free_runs: BTreeMap::new(), occupied: 0 }
    }

    pub fn clear(&mut self) {
        *self = Heap::new(self.limit);
    }

    #[inline]
    pub fn extent(&self) -> usize {
        self.block_sizes.len() * PAGE
    }

    pub fn occupied(&self) -> usize {
        self.occupied
    }

    #[inline]
    pub fn block_size(&self, block: usize) -> usize {
        self.block_sizes.get(block / PAGE).copied().unwrap_or(0)
    }

    #[inline]
    pub fn allocate(&mut self, size: u64) -> Outcome<usize> {
        let block: usize = if size <= SMALL_LIMIT as u64 {
            let (class, size) = class_of((size as usize).max(1));
            match self.free_blocks[class].pop() {
                Some(grain) => grain as usize * GRAIN,
                None => self.split_page(class, size)?,
            }
        } else {
            self.allocate_large(size)?
        };
        self.live[block / GRAIN / 64] |= 1 << (block / GRAIN % 64);
        self.occupied += self.block_size(block);
        Ok(block)
    }

    /// Whether `block` was live.
    #[inline]
    pub fn free(&mut self, block: usize) -> bool {
        let bit: u64 = 1 << (block / GRAIN % 64);
        match self.live.get_mut(block / GRAIN / 64) {
            Some(bits) if *bits & bit != 0 && block.is_multiple_of(GRAIN) => *bits &= !bit,
            _ => return false,
        }
        let size: usize = self.block_size(block);
        self.occupied -= size;
        if size <= SMALL_LIMIT {
            self.free_blocks[class_of(size).0].push((block / GRAIN) as u32);
        } else {
            self.release_pages(block / PAGE, size / PAGE);
        }
        true
    }

    #[cold]
    fn split_page(&mut self, class: usize, size: usize) -> Outcome<usize> {
        let page: usize = self.take_pages(1)?;
        self.block_sizes[page] = size;
        let others = (1..PAGE / size).rev().map(|index| ((page * PAGE + index * size) / GRAIN) as u32);
        self.free_blocks[class].extend(others);
        Ok(page * PAGE)
    }

    #[cold]
    fn allocate_large(&mut self, size: u64) -> Outcome<usize> {
        let count = size.div_ceil(PAGE as u64) as usize;
        let page: usize = self.take_pages(count)?;
        self.block_sizes[page] = count * PAGE;
        Ok(page * PAGE)
    }

    fn take_pages(&mut self, count: usize) -> Outcome<usize> {
        let end: usize = self.block_sizes.len();
        let fits = |&(&first, &length): &(&usize, &usize)| length >= count || first + length == end;
        let (first, length) = self.free_runs.iter().find(fits).map_or((end, 0), |(&first, &length)| (first, length));
        if (first + count) as u64 > self.limit / PAGE as u64 {
            return Err(Cause::Limit(Limit::Memory(self.limit)).into());
        }
        self.free_runs.remove(&first);
        if length > count {
            self.free_runs.insert(first + count, length - count);
        }
        self.block_sizes.resize(end.max(first + count), 0);
        self.live.resize(self.extent() / GRAIN / 64, 0);
        Ok(first)
    }

    #[cold]
    fn release_pages(&mut self, first: usize, count: usize) {
        self.block_sizes[first] = 0;
        let count: usize = count + self.free_runs.remove(&(first + count)).unwrap_or(0);
        match self.free_runs.range_mut(..first).next_back() {
            Some((&before, length)) if before + *length == first => *length += count,
            _ => drop(self.free_runs.insert(first, count)),
        }
    }
}
