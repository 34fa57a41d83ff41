//! `x`: writes the index of a typed module.

use aowlsem_project::{Fallible, write_index};

use crate::arguments::Arguments;
use crate::report::{Reporter, Status};

pub fn run(arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    arguments.options()?;
    let [file] = arguments.operands[..] else { return arguments.misuse("FILE.s.nif") };
    write_index(file)?;
    Ok(reporter.report(&[]))
}
