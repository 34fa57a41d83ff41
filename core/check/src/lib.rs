//! The Nimony semantic checker: parsed trees in, typed trees and diagnostics out. It touches no file or process.

mod advice;
mod budget;
mod calls;
mod checker;
mod comptime;
mod consts;
mod decls;
mod derivation;
mod errors;
mod exprs;
mod features;
mod flow;
mod generics;
mod host;
mod limits;
mod lints;
mod lookup;
mod lower;
mod magics;
mod matching;
mod module;
pub mod paths;
mod pragmas;
mod stmts;
mod suggest;
mod synth;
mod templates;
mod types;

pub use budget::Overrun;
pub use comptime::{CompileTime, MacroMode, NativeProgram, NativeRun, Plugin};
pub use host::{Host, SourceFile};
pub use module::{CheckOptions, CheckedModule, ModulePath, NoPaths, ParsedModule, check_group};
