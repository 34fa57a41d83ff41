//! The start of the process on Linux with glibc. A small module is checked in less time than the usual start takes.

use std::ffi::c_int;

/// Takes the place of Rust's own start, which reads `/proc/self/maps` to guard a stack that we leave at once.
// SAFETY: with `no_main`, nothing else defines this symbol.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    crate::heap::begin_on_huge_pages();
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
