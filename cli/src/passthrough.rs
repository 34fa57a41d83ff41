//! `passthrough`: reads a NIF file and, if it is well formed, writes it back unchanged.

use aowlsem_project::{Fallible, read_verified, write_file};

use crate::arguments::Arguments;
use crate::report::{self, Reporter, Status};

pub fn run(arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    arguments.options()?;
    match arguments.operands[..] {
        [input] | [input, "-"] => return report::print(&read_verified(input)?),
        [input, output] => write_file(output, &read_verified(input)?)?,
        _ => return arguments.misuse("IN [OUT]"),
    }
    Ok(reporter.report(&[]))
}
