//! mimalloc, with fewer size classes.
//!
//! It gives each class between 10 and 80 KiB half a megabyte of its own. A run uses a block or two of each, yet under
//! huge pages all that room is zeroed and held, which was most of the memory of a small module.

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

pub struct Allocator;

const KIB: usize = 1024;

/// Has another core fault in the next `bytes` of the heap, which mimalloc hands out in rising order. Otherwise the
/// checker waits while the kernel zeroes each huge page, which is a sixth of its time on a large module.
#[cfg(target_os = "linux")]
pub fn prepare(bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let in_first_page: Box<u8> = std::hint::black_box(Box::new(0));
    let start: usize = (&raw const *in_first_page).addr().next_multiple_of(HUGE_PAGE);
    let populate = move || {
        for page in (start..start + bytes).step_by(HUGE_PAGE) {
            // SAFETY: this advice changes no content, and fails for a range that is not mapped and writable.
            unsafe { libc::madvise(page as *mut libc::c_void, HUGE_PAGE, libc::MADV_POPULATE_WRITE) };
        }
    };
    // Without the thread, the pages are faulted in as they are reached.
    let _ = std::thread::Builder::new().stack_size(64 * KIB).spawn(populate);
}

#[cfg(not(target_os = "linux"))]
pub fn prepare(_: usize) {}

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
