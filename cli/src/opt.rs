//! `opt`: shrinks one checked module.

use aowlsem_project::{Fallible, NodeCounts, optimize_file};

use crate::arguments::Arguments;
use crate::report::{self, Status};

pub fn run(arguments: Arguments<'_>) -> Fallible<Status> {
    let [input, output] = arguments.operands[..] else { return arguments.misuse("IN.s.nif OUT.s.nif") };
    let NodeCounts { before, after } = optimize_file(&arguments.options()?.target, input, output)?;
    report::print(format!("{before} nodes in, {after} nodes out\n").as_bytes())
}
