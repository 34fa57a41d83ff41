//! The executable as users and Nimony's driver run it. Only `with_nimony` and `compile_time` need Nimony: the others
//! write their sources in parsed NIF, for a stand-in toolchain whose parser copies them.
#![cfg(unix)]

mod builds;
mod check;
mod compile_time;
mod faults;
mod module;
mod sandbox;
mod tools;
mod with_nimony;
