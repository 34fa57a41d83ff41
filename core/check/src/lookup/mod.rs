//! From names to symbols: scopes, imports, and the numbers that new symbols get.

mod imports;
mod numbering;
mod resolve;
mod scopes;
mod styles;

pub use imports::{ImportedModule, Imports};
pub use numbering::Numbering;
pub use resolve::{Found, Search};
pub use scopes::{Binding, Scopes};
