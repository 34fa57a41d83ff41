//! mimalloc, with fewer size classes.
//!
//! It gives each class between 10 and 80 KiB half a megabyte of its own. A run uses a block or two of each, yet under
//! huge pages all that room is zeroed and held, which was most of the memory of a small module.

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

pub struct Allocator;

const KIB: usize = 1024;

#[inline]
fn rounded(size: usize) -> usize {
    match size {
        _ if size <= 8 * KIB || size > 128 * KIB => size,
        _ if size <= 32 * KIB => 32 * KIB,
        _ => 128 * KIB,
    }
}

#[inline]
fn padded(layout: Layout) -> Layout {
    // SAFETY: the alignment is unchanged, and a size that grows stays far below the limit.
    unsafe { Layout::from_size_align_unchecked(rounded(layout.size()), layout.align()) }
}

// SAFETY: each block is at least as large as was asked, and mimalloc is always told the same layout for it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe { MiMalloc.alloc(padded(layout)) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe { MiMalloc.alloc_zeroed(padded(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { MiMalloc.dealloc(block, padded(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: see above.
        unsafe { MiMalloc.realloc(block, padded(layout), rounded(new_size)) }
    }
}
