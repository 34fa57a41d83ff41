//! Failures that concern a file or an option rather than the program being checked.

use std::fmt::Display;

use aowlsem_diag::{Code, Diagnostic, Location};

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

/// An error about `file` as a whole; about nothing in particular if that is empty.
pub fn fault(code: Code, file: &str, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(code, Location { file: file.to_owned(), line: 0, column: 0 }, message))
}

pub fn bad_option(message: impl Into<String>) -> Box<Diagnostic> {
    fault(Code::BadOption, "", message)
}

pub(crate) fn unreadable(file: &str, cause: impl Display) -> Box<Diagnostic> {
    fault(Code::UnreadableFile, file, format!("cannot read `{file}`: {cause}"))
}

pub(crate) fn unwritable(file: &str, cause: impl Display) -> Box<Diagnostic> {
    fault(Code::UnreadableFile, file, format!("cannot write `{file}`: {cause}"))
}

pub(crate) fn malformed(file: &str, cause: impl Display) -> Box<Diagnostic> {
    fault(Code::MalformedInput, file, format!("`{file}` is malformed: {cause}"))
}

pub(crate) fn with_help(mut diagnostic: Box<Diagnostic>, help: &str) -> Box<Diagnostic> {
    diagnostic.helps.push(help.to_owned());
    diagnostic
}
