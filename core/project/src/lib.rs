//! The Rust API of aowlsem: options, finding and loading modules, and all I/O.
#![allow(dead_code)]

mod cache;
mod disk;
mod fault;
mod host;
mod index_file;
mod installation;
mod library;
mod optimize;
mod options;
mod parser;
mod paths;
mod save;
mod search;
mod step;
mod store;
mod supplied;
mod surface;
mod worker;
mod workspace;

pub use cache::{CacheLayout, OutputPaths};
pub use fault::{Fallible, bad_option, fault};
pub use installation::Installation;
pub use library::FileLibrary;
pub use optimize::{NodeCounts, optimize_file};
pub use options::{Flag, Options};
pub use step::check_in_place;
pub use worker::on_large_stack;
