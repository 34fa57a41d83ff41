//! Diagnostics as data, their codes, and their renderings.

mod code;
mod derivation;
mod diagnostic;
mod filter;
mod render;
mod source;
mod token;

pub use code::Code;
pub use derivation::{Derivation, DerivationFormat, Explained, Rule, render_derivations};
pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use filter::WarningFilter;
pub use render::{Format, render};
pub use source::Sources;
