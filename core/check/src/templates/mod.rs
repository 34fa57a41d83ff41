//! Templates, and the bodies that are only checked when they are used.

mod expand;
mod untyped;

pub use expand::TemplateCall;
pub use untyped::UntypedBody;
