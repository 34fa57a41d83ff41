//! `x`: writes the index of a typed module.

use std::process::ExitCode;

use aowlsem_project::{Fallible, write_index};

use crate::arguments::Arguments;
use crate::report::Reporter;

pub fn run(arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<ExitCode> {
    arguments.options()?;
    let [file] = arguments.operands[..] else { return arguments.misuse("FILE.s.nif") };
    write_index(file)?;
    Ok(reporter.report(&[]))
}
