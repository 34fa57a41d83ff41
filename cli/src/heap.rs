//! glibc's heap on huge pages, where one fault costs as much as forty small ones and serves for five hundred.
//!
//! mimalloc uses them too, but takes longer to start and spreads its blocks over more memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_int;

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// Address space only: a page costs nothing until it is reached.
const FIRST_HEAP_BYTES: c_int = 64 << 20;

/// Sets aside the start of the heap. It must be called before anything is allocated.
pub fn begin_on_huge_pages() {
    // SAFETY: no other thread runs yet, and `malloc` allows others to move the break.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, FIRST_HEAP_BYTES / 2);
        libc::mallopt(libc::M_TOP_PAD, FIRST_HEAP_BYTES);
        // The heap's first page is written before the advice is given, so it lies just below the huge ones.
        libc::sbrk(libc::sbrk(0).wrapping_byte_add(PAGE).align_offset(HUGE_PAGE) as isize);
        let start: *mut u8 = libc::sbrk(0).cast();
        libc::free(std::hint::black_box(libc::malloc(1)));
        on_huge_pages(start, FIRST_HEAP_BYTES as usize);
    }
}

/// Asks for huge pages within `block`, if it is large enough to hold one.
#[inline]
fn on_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= 2 * HUGE_PAGE && !block.is_null() {
        // Advice for only a part of a mapping would split it, and `realloc` could then no longer move it whole.
        let before: usize = block.addr() % PAGE;
        // SAFETY: the advice changes no content.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
    }
    block
}

/// Large blocks get huge pages also beyond the start of the heap, and on other threads.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: every call is passed on to `System` as it is.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        on_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        on_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: see above.
        on_huge_pages(unsafe { System.realloc(block, layout, new_size) }, new_size)
    }
}
