//! The executable as users and Nimony's driver run it. Only `with_nimony` needs Nimony: the other tests write their
//! sources in parsed NIF, for a stand-in toolchain whose parser copies them.
#![cfg(unix)]

mod builds;
mod check;
mod faults;
mod module;
mod sandbox;
mod tools;
mod with_nimony;
