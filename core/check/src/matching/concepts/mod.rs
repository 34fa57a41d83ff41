//! Concepts. A checked one is `(concept . . PARENTS SELF (stmts REQUIREMENTS...))`.

mod declare;
mod requirements;
mod satisfy;

pub use requirements::is_same_requirement;
pub use satisfy::ConceptCache;
