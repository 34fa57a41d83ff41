//! `check`: brings a program and all that it imports up to date.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use aowlsem_project::{Fallible, Options, Project, Report};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Arguments;
use crate::report::{Reporter, Status};

/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

pub fn run(arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    let [file] = arguments.operands[..] else { return arguments.misuse("FILE.nim") };
    let (_, report) = check_program(&arguments, file)?;
    Ok(reporter.report(&report.diagnostics))
}

/// Checks the program `file` as the driver would. The project is never freed, since the process ends with it.
pub fn check_program(arguments: &Arguments<'_>, file: &str) -> Fallible<(ManuallyDrop<Project>, Report)> {
    let mut options: Options = arguments.apply_to(Options::for_program(file)?)?.with_driver_defines();
    options.engines.traces_only_program = arguments.command == "run";
    let mut project = ManuallyDrop::new(Project::new(options)?);
    let (start, is_watched) = (Instant::now(), io::stderr().is_terminal());
    let bar: OnceLock<ProgressBar> = OnceLock::new();
    let report: Report = project.check_with_progress(file, &|done, total, next| {
        if is_watched && start.elapsed() > PATIENCE {
            let bar: &ProgressBar = bar.get_or_init(new_bar);
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(next.to_owned());
        }
    });
    bar.get().map(ProgressBar::finish_and_clear);
    Ok((project, report))
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}").expect("the template is valid");
    ProgressBar::new(0).with_style(style.progress_chars("=> "))
}
