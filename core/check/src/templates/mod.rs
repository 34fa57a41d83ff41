//! Templates, and the bodies that are only checked when they are used.

mod untyped;

pub use untyped::UntypedBody;
