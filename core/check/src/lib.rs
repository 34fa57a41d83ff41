//! The Nimony semantic checker: parsed trees in, typed trees and diagnostics out. It touches no file or process.
#![allow(dead_code, unused_variables)]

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
mod pending;
mod pragmas;
mod synth;
mod templates;

pub use host::{Host, SourceFile};
pub use module::{CheckOptions, CheckedModule, ParsedModule, check_group};
