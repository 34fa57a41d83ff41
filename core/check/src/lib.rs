//! The Nimony semantic checker: parsed trees in, typed trees and diagnostics out. It touches no file or process.

mod calls;
mod checker;
mod comptime;
mod consts;
mod errors;
mod features;
mod flow;
mod generics;
mod host;
mod lints;
mod lookup;
mod lower;
mod magics;
mod matching;
mod module;
mod decls;
mod exprs;
mod limits;
mod stmts;
mod suggest;
mod types;
mod pragmas;
mod synth;
mod templates;

pub use host::{Host, SourceFile};
pub use module::{CheckOptions, CheckedModule, ParsedModule, check_group};
