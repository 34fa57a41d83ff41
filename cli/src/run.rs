//! `run`: checks a program if need be, and runs it.

use aowlsem_project::run::{Launch, stop_at_broken_pipe};
use aowlsem_project::{Fallible, Options};

use crate::arguments::Arguments;
use crate::check::check_program;
use crate::report::{Reporter, Status};

pub fn run(mut arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    let Some(&file) = arguments.operands.first() else { return arguments.misuse("FILE.nim|FILE.s.nif [-- ARGS]") };
    let given_path = arguments.take(&["emitrun"]).map(|flag| flag.required().map(str::to_owned)).transpose()?;
    let record_path: Option<String> =
        given_path.or(std::env::var("AIFI_EMIT_RUN").ok().filter(|path| !path.is_empty()));
    let native_flags = arguments.take_all("native");
    let native_modules: Vec<String> =
        native_flags.iter().map(|flag| flag.required().map(str::to_owned)).collect::<Fallible<_>>()?;
    let args: Vec<String> = arguments.operands.iter().map(|&arg| arg.to_owned()).collect();
    if file.ends_with(".nif") || file.ends_with(".aif") {
        let options: Options = arguments.options()?;
        stop_at_broken_pipe();
        return Launch { args, record_path, native_modules, ..Launch::of_file(&options, file)? }.run().map(Status);
    }
    let (project, report) = check_program(&arguments, file)?;
    // The standard output is the program's alone, and warnings are for `check`.
    if report.has_errors() {
        return Ok(Reporter { avoids_stdout: true, ..*reporter }.report(&report.diagnostics));
    }
    stop_at_broken_pipe();
    let launch: Launch = Launch::in_cache(project.options(), &project.source_file(file).suffix);
    Launch { args, record_path, native_modules, ..launch }.run_from(&project.library()).map(Status)
}
