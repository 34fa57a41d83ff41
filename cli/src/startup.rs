//! The start of the process on Linux with glibc. A small module is checked in less time than the usual start takes.

use std::ffi::{c_int, c_void};

/// Takes the place of Rust's own start, which reads `/proc/self/maps` to guard a stack that we leave at once.
// SAFETY: with `no_main`, nothing else defines this symbol.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    use_huge_pages();
    secure_standard_streams();
    crate::main()
}

fn secure_standard_streams() {
    // SAFETY: these calls take no memory but a constant string, and install no handler.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A file that got the number of a closed stream would receive our messages.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
}

/// Puts the start of the C library's heap on huge pages, where one fault costs as much as forty small ones and serves
/// for five hundred. mimalloc does so too, but takes longer to start and spreads its blocks over more memory.
fn use_huge_pages() {
    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;
    /// Address space only: a page costs nothing until it is reached.
    const HEAP_BYTES: c_int = 64 << 20;
    // SAFETY: no other thread runs yet, and `malloc` allows others to move the break. The advice changes no content.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP_BYTES / 2);
        libc::mallopt(libc::M_TOP_PAD, HEAP_BYTES);
        // The heap's first page is written before the advice is given, so it lies just below the huge ones.
        libc::sbrk(libc::sbrk(0).wrapping_byte_add(PAGE).align_offset(HUGE_PAGE) as isize);
        let start: *mut c_void = libc::sbrk(0).wrapping_byte_add(PAGE);
        libc::free(std::hint::black_box(libc::malloc(1)));
        libc::madvise(start, HEAP_BYTES as usize - HUGE_PAGE, libc::MADV_HUGEPAGE);
    }
}
