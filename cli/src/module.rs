//! `m`: checks one module.

use std::process::ExitCode;

use aowlsem_project::{Fallible, check_in_place};

use crate::arguments::Arguments;
use crate::report::Reporter;

pub fn run(arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<ExitCode> {
    if arguments.operands.is_empty() {
        return arguments.misuse("IN.p.nif [OUT.s.nif]");
    }
    let files: Vec<String> = arguments.operands.iter().map(|&file| file.to_owned()).collect();
    Ok(reporter.report(&check_in_place(arguments.options()?, &files)?))
}
