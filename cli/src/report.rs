//! All that the executable prints, and its exit status.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use aowlsem_diag::{Code, Diagnostic, Format, render};
use aowlsem_project::{Fallible, bad_option, fault};

use crate::arguments::Arguments;

/// What the process ends with.
pub struct Status(pub u8);

impl Status {
    pub const SUCCESS: Status = Status(0);
    pub const FAILURE: Status = Status(1);
    /// After a bug in aowlsem itself.
    pub const INTERNAL_FAULT: Status = Status(70);
}

#[derive(Clone, Copy)]
pub struct Reporter {
    pub format: Format,
    /// Keeps stdout free for the command's own output.
    pub avoids_stdout: bool,
}

impl Reporter {
    pub fn for_program_name() -> Self {
        let program: PathBuf = env::args_os().next().unwrap_or_default().into();
        let is_nimsem: bool = Path::file_stem(&program).is_some_and(|name| name == "nimsem");
        Reporter { format: if is_nimsem { Format::Nim } else { Format::Human }, avoids_stdout: false }
    }

    pub fn choose_format(&mut self, arguments: &mut Arguments<'_>) -> Fallible<()> {
        if let Some(flag) = arguments.take(&["diagnostics"]) {
            self.format = flag.value.parse().map_err(bad_option)?;
        } else if let Some(name) = env::var("AOWLSEM_DIAGNOSTICS").ok().filter(|name| !name.is_empty()) {
            self.format = name.parse().map_err(|problem| bad_option(format!("AOWLSEM_DIAGNOSTICS: {problem}")))?;
        }
        Ok(())
    }

    /// Prints the diagnostics of a command, and gives the status that they call for.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Status {
        if !diagnostics.is_empty() || self.format == Format::Json {
            let colour: bool =
                io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            let text: String = render(self.format, diagnostics, |file| std::fs::read(file).ok(), colour);
            // There is nowhere left to report a failure to print, and the status still tells the outcome.
            let _ = match self.format {
                Format::Nim if !self.avoids_stdout => io::stdout().write_all(text.as_bytes()),
                _ => io::stderr().write_all(text.as_bytes()),
            };
        }
        if diagnostics.iter().any(|diagnostic| diagnostic.code == Code::Internal) {
            return Status::INTERNAL_FAULT;
        }
        if diagnostics.iter().any(Diagnostic::is_error) { Status::FAILURE } else { Status::SUCCESS }
    }

    /// Reports why a command could not do its work.
    pub fn fail(&self, failure: Diagnostic) -> Status {
        Reporter { avoids_stdout: true, ..*self }.report(&[failure])
    }
}

/// Writes a command's output to stdout. A reader that has gone away is no fault.
pub fn print(text: &[u8]) -> Fallible<Status> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(fault(Code::UnreadableFile, "", format!("cannot write to the standard output: {cause}")))
        }
        _ => Ok(Status::SUCCESS),
    }
}
