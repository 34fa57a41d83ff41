//! The programs that make native code: Nimony's back end and the C compiler. Its driver and its checker take no part.

mod back_end;
mod directives;

use std::io;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use aowlsem_diag::Code;

pub use back_end::{BackEnd, EMPTY_INDEX, Modules, imported_suffixes};
pub use directives::{Directives, words};

use crate::{Fallible, fault};

/// What every native program is linked with.
pub const STANDARD_LIBRARIES: [&str; 2] = ["-lm", "-pthread"];

/// The command that `CC` holds, which may come with options.
pub fn c_compiler() -> Command {
    let mut words = words(&std::env::var("CC").unwrap_or_default()).collect::<Vec<String>>().into_iter();
    let mut command = Command::new(words.next().unwrap_or_else(|| "cc".to_owned()));
    command.args(words);
    command
}

/// Runs a tool to its end. If it fails, the error holds all that it printed.
pub fn run(command: &mut Command) -> Fallible<()> {
    let name: String = command.get_program().display().to_string();
    let failed = |problem: &str| fault(Code::ToolFailed, "", format!("`{name}` failed: {}", problem.trim()));
    let Output { status, stdout, stderr } =
        command.stdin(Stdio::null()).output().map_err(|cause| failed(&cause.to_string()))?;
    if status.success() { Ok(()) } else { Err(failed(&String::from_utf8_lossy(&[stdout, stderr].concat()))) }
}

/// The child's status; none if it is still running after `patience`.
pub fn wait(child: &mut Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
    let start: Instant = Instant::now();
    while start.elapsed() < patience {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep((start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(50)));
    }
    Ok(None)
}
