//! What the benchmarks and the allocation counts are made of. `docs/performance.md` says how to run them.
//!
//! A measurement of a failed job would mislead, so everything here panics on a fault.

mod folder;
mod phases;
pub mod shapes;
mod source;

pub use folder::{Folder, Library, MAIN};
pub use phases::{Phase, Phases};
pub use source::Source;
