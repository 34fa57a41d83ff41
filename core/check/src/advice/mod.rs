//! Help for the mistakes that are made most: what to write instead. It runs only once something has failed.

mod habits;
mod operators;
mod values;

pub use habits::habit_help;
