//! The Rust API of aowlsem: options, finding and loading modules, and all I/O.

mod library;

pub use library::FileLibrary;
