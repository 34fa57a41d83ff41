//! Code that the checker writes for the user.

mod borrow;
mod defer;
mod enum_names;
