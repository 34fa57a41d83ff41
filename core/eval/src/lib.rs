//! Runs checked Nimony trees, on a tree-walker or on a bytecode VM.
//!
//! An [`Evaluator`] computes constants, and a [`Runner`] runs whole programs. Both take their declarations from a
//! [`Source`] and do their I/O through a [`Host`], so this crate touches no file or process. `docs/engines.md`
//! describes the design.

mod declarations;
mod evaluator;
mod failure;
mod foreign;
mod host;
mod ids;
mod ir;
mod literals;
mod lower;
mod machine;
mod memory;
mod natives;
mod observe;
mod options;
mod runner;
mod sandbox;
mod source;
mod threads;
mod types;
mod values;
mod vm;
mod walk;

pub use evaluator::Evaluator;
pub use failure::{CallFrame, Cause, Failure, Limit};
pub use foreign::{CLayout, CSignature, CType, Callback, Foreign, Import};
pub use host::Host;
pub use options::{Engine, Limits, Options, Trace};
pub use runner::Runner;
pub use sandbox::Sandbox;
pub use source::Source;
