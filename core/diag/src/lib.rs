//! Diagnostics as data, their codes, and their renderings.

mod code;
mod diagnostic;
mod render;
mod source;
mod token;

pub use code::Code;
pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use render::{Format, render};
pub use source::Sources;
