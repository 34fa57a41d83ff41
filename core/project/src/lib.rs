//! The Rust API of aowlsem: options, finding and loading modules, and all I/O.
//!
//! ```no_run
//! use aowlsem_project::{Options, Project};
//!
//! let mut project = Project::new(Options::for_program("app/main.nim")?.with_driver_defines())?;
//! for diagnostic in project.check("app/main.nim").diagnostics {
//!     println!("{}:{}: {}", diagnostic.place.file, diagnostic.place.line, diagnostic.message);
//! }
//! # Ok::<(), Box<aowlsem_project::Diagnostic>>(())
//! ```

mod build;
mod cache;
mod catalog;
mod comptime;
mod disk;
mod driver;
mod fault;
mod host;
mod index_file;
mod inquiry;
mod installation;
mod library;
mod limits;
mod navigation;
mod optimize;
mod options;
mod parser;
mod passthrough;
mod project;
mod reindex;
pub mod run;
mod save;
mod search;
mod store;
mod supplied;
mod surface;
mod toolchain;
mod worker;
mod workspace;

use aowlsem_check::paths;

pub use aowlsem_check::{MacroMode, SourceFile};
pub use aowlsem_diag::Diagnostic;
pub use build::{Module, Progress, Report};
pub use cache::{CacheLayout, OutputPaths};
pub use comptime::MacroOptions;
pub use disk::{Bytes, write_file};
pub use fault::{Fallible, bad_option, fault};
pub use installation::Installation;
pub use library::FileLibrary;
pub use navigation::{Occurrence, Role};
pub use optimize::{NodeCounts, optimize_file};
pub use options::{Flag, Options};
pub use passthrough::read_verified;
pub use project::{Imports, Project};
pub use reindex::write_index;
pub use search::SYSTEM_SUFFIX;
pub use supplied::SourceCallback;
pub use worker::{Checked, Input, Output, on_large_stack};
