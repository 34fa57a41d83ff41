//! Running a checked program in this process, and comparing the engines with a native build.

mod crosscheck;
#[cfg(feature = "foreign")]
mod foreign;
mod options;
mod process;

use std::fs::File;
use std::os::unix::ffi::OsStringExt;
use std::rc::Rc;

use aowlsem_diag::{Code, Diagnostic, Location};
use aowlsem_eval::{CallFrame, Cause, Failure, Foreign, Runner};
use aowlsem_ir::{Library, Program};
use aowlsem_nif::{Arena, Name, Pools, Pos};
use bumpalo::Bump;

use crate::fault::{unreadable, unwritable};
use crate::{CacheLayout, Fallible, FileLibrary, Options, disk, paths};
pub use aowlsem_eval::Engine;
pub use crosscheck::{Comparison, Crosscheck, Verdict, programs_in};
pub use options::EngineOptions;
use process::ProcessHost;
pub use process::stop_at_broken_pipe;

/// The status that a shell reports for a process that aborted.
const ABORTED: u8 = 134;

/// A checked program, and what to run it with.
pub struct Launch<'l> {
    pub options: &'l Options,
    /// Where its checked files are.
    pub layout: CacheLayout,
    /// The suffix of its main module.
    pub main: String,
    /// The first is the program's name.
    pub args: Vec<String>,
    /// Where to write the run as NIF.
    pub record_path: Option<String>,
    /// The modules to build natively, each by its name or the end of its path.
    pub native_modules: Vec<String>,
}

impl<'l> Launch<'l> {
    /// The program whose main module has this suffix in the cache.
    pub fn in_cache(options: &'l Options, main: &str) -> Self {
        let (layout, main) = (CacheLayout::new(options.cache_dir()), main.to_owned());
        Launch { options, layout, args: vec![main.clone()], main, record_path: None, native_modules: Vec::new() }
    }

    /// The program whose main module is the checked file `path`, with its imports beside it.
    pub fn of_file(options: &'l Options, path: &str) -> Fallible<Self> {
        disk::status(path).ok_or_else(|| unreadable(path, "there is no such file"))?;
        Ok(Launch { layout: CacheLayout::around(path), ..Launch::in_cache(options, paths::module_name(path)) })
    }

    /// Runs the program with this process's standard streams and environment, and gives its exit status.
    pub fn run(&self) -> Fallible<u8> {
        self.run_from(&FileLibrary::in_folder(self.layout.clone()))
    }

    /// As `run`, with the modules of `library`.
    pub fn run_from(&self, library: &dyn Library) -> Fallible<u8> {
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let main: Name = pools.names.intern(&self.main);
        let mut program = Program::new(Arena::new(&trees), &mut pools, &self.options.target, library);
        let record_path: &str = self.record_path.as_deref().unwrap_or("");
        let record = self.record_path.as_ref().map(File::create).transpose();
        let record: Option<File> = record.map_err(|cause| unwritable(record_path, cause))?;
        let options =
            aowlsem_eval::Options { record: record.is_some(), ..self.options.engines.for_program(program.target) };
        let mut runner = Runner::new(options, self.foreign()?);
        let variable =
            |(name, value): (std::ffi::OsString, std::ffi::OsString)| [name.into_vec(), value.into_vec()].join(&b'=');
        runner.environment = std::env::vars_os().map(variable).collect();
        let args: Vec<Vec<u8>> = self.args.iter().map(|arg| arg.clone().into_bytes()).collect();
        let mut host = ProcessHost::new(record);
        let outcome: Result<(), Box<Failure>> = runner.run(&mut program, &mut host, main, &args);
        host.finish().map_err(|cause| unwritable(record_path, cause))?;
        // C may still call back or read the program's memory while the process ends.
        std::mem::forget(runner);
        match (outcome.map_err(|failure| *failure), &program.load_error) {
            (Ok(()), _) => Ok(0),
            (Err(Failure { cause: Cause::Exit(status), .. }), _) => Ok(status as u8),
            (Err(Failure { cause: Cause::Abort, .. }), _) => Ok(ABORTED),
            (Err(_), Some(error)) => Err(crate::worker::load_fault(error)),
            (Err(failure), None) => Err(Box::new(describe(&program, &failure))),
        }
    }

    #[cfg(feature = "foreign")]
    fn foreign(&self) -> Fallible<Option<Rc<dyn Foreign>>> {
        Ok(Some(Rc::new(foreign::CRuntime::new(self)?)))
    }

    #[cfg(not(feature = "foreign"))]
    fn foreign(&self) -> Fallible<Option<Rc<dyn Foreign>>> {
        if self.native_modules.is_empty() {
            return Ok(None);
        }
        Err(crate::fault(Code::Unsupported, "", "`--native` needs a build of aowlsem with the feature `foreign`"))
    }
}

/// The error for a program that the engines had to stop.
fn describe(program: &Program<'_>, failure: &Failure) -> Diagnostic {
    let locate = |pos: Pos| {
        let place = program.positions().place(pos)?;
        Some(Location { file: program.show_name(place.file), line: place.line, column: place.column })
    };
    let code: Code = match failure.cause {
        Cause::Limit(_) => Code::RunLimit,
        Cause::Unsupported(_) => Code::Unsupported,
        _ => Code::RunFailed,
    };
    let place: Location = failure.trace.iter().find_map(|frame| locate(frame.pos)).unwrap_or_default();
    let mut diagnostic = Diagnostic::error(code, place, failure.cause.to_string());
    diagnostic.notes = failure.notes(|CallFrame { routine, pos }| {
        let Location { file, line, .. } = locate(pos)?;
        let within: String = routine.map(|sym| format!(" in `{}`", program.show_sym(sym))).unwrap_or_default();
        Some(format!("{file}:{line}{within}"))
    });
    diagnostic.helps.extend(failure.help());
    diagnostic
}
