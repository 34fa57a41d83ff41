//! Diagnostics as data, their codes, and their renderings.

mod code;
mod diagnostic;

pub use code::Code;
pub use diagnostic::{Diagnostic, Label, Location, Severity};
