//! The handle through which everything is checked.

use std::cell::RefCell;

use aowlsem_check::SourceFile;
use aowlsem_diag::{Code, Diagnostic, Explained, Location};

use crate::build::{Build, Memory, Progress, Report, Trust};
use crate::cache::{CacheLayout, OutputPaths};
use crate::disk::{self, Bytes};
use crate::fault::{Fallible, bad_option, fault, unreadable, with_help};
use crate::inquiry::Inquiry;
use crate::library::FileLibrary;
use crate::save::{Origin, save, withdraw};
use crate::search::SYSTEM_SUFFIX;
use crate::supplied::SourceCallback;
use crate::worker::{Checked, Input, Worker, load_fault, on_large_stack};
use crate::workspace::Workspace;
use crate::{Options, driver, parser, paths};

/// Who sees to it that the imports of a parsed module are checked.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Imports {
    /// The caller, as Nimony's driver does. It cannot foresee all those under `when`, so they are checked on demand.
    Provided,
    /// Those that are missing from the cache or out of date are checked on demand.
    OnDemand,
}

/// Checks modules under one set of options, and keeps what it has read for the next call.
///
/// Relative paths start from the working directory, which must not change while the project is in use.
pub struct Project {
    workspace: Workspace,
    memory: Memory,
    /// Checks the modules that are given in parsed form, while the others see to their imports.
    worker: Option<Worker>,
}

impl Project {
    /// A project whose checked files are in the cache folder of `options`.
    pub fn new(options: Options) -> Fallible<Self> {
        let layout: CacheLayout = CacheLayout::new(options.cache_dir());
        Self::with_layout(options, layout)
    }

    /// A project for checking the parsed file `input` with `check_parsed`.
    ///
    /// With `Imports::Provided` it is set up as nimsem is: imports are beside the input. Otherwise it is set up as
    /// the driver is, with its defines and its cache, which by default is the one that the input is in, if any.
    pub fn for_parsed(mut options: Options, input: &str, imports: Imports) -> Fallible<Self> {
        let around: CacheLayout = CacheLayout::around(input);
        if imports == Imports::Provided {
            return Self::with_layout(options, around);
        }
        let signs = [around.configuration(), around.parsed(SYSTEM_SUFFIX), around.typed(SYSTEM_SUFFIX)];
        if options.cache_dir.is_none() && signs.iter().any(|sign| disk::status(sign).is_some()) {
            options.cache_dir = Some(if around.folder.is_empty() { "." } else { &around.folder }.to_owned());
        }
        let layout = CacheLayout { keeps_docs: around.keeps_docs, ..CacheLayout::new(options.cache_dir()) };
        Self::with_layout(options.with_driver_defines(), layout)
    }

    fn with_layout(options: Options, layout: CacheLayout) -> Fallible<Self> {
        Ok(Project { workspace: Workspace::new(options, layout)?, memory: Memory::default(), worker: None })
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn options(&self) -> &Options {
        &self.workspace.options
    }

    /// The module whose source is `file`, which need not exist.
    pub fn source_file(&self, file: &str) -> SourceFile {
        self.workspace.source_file(self.workspace.search.absolute(&paths::with_source_extension(file)))
    }

    /// Uses this parsed NIF for the source `file`, which need not exist; none goes back to the disk. Whatever is
    /// checked from it, or against it, stays in memory.
    pub fn supply(&mut self, file: &str, parsed: Option<Vec<u8>>) {
        let path: String = self.source_file(file).absolute_path;
        match parsed {
            Some(text) => self.workspace.supplied.modules.insert(path, text.into()),
            None => self.workspace.supplied.modules.remove(&path),
        };
    }

    /// Has `callback` asked for each source that is not supplied, before the disk is.
    pub fn supply_through(&mut self, callback: Option<SourceCallback>) {
        self.workspace.supplied.callback = callback;
    }

    /// Brings the program `file` and all that it imports up to date.
    pub fn check(&mut self, file: &str) -> Report {
        self.check_with_progress(file, &|_, _, _| {})
    }

    pub fn check_with_progress(&mut self, file: &str, progress: Progress<'_>) -> Report {
        let main: SourceFile = self.source_file(file);
        if let Err(failure) = self.prepare_cache(file, &main) {
            return Report { diagnostics: vec![*failure], ..Report::default() };
        }
        self.workspace.store.accept_named();
        on_large_stack(|| {
            let mut build: Build = Build::new(&self.workspace, &mut self.memory, Trust::Journal, progress);
            build.update_main(&main);
            build.finish()
        })
    }

    /// How the expression at `place` gets its type when the module `file` is checked, once for each use of the
    /// generic or template that it is in. The module may have errors.
    pub fn explain(&mut self, file: &str, place: &Location) -> Fallible<Vec<Explained>> {
        let place = Location { file: self.source_file(&place.file).relative_path, ..place.clone() };
        self.workspace.inquiry = Some(Inquiry::new(place));
        let failures: Vec<Diagnostic> = self.check(file).diagnostics;
        self.workspace.inquiry.take().map_or(Ok(Vec::new()), |inquiry| inquiry.conclude(failures))
    }

    fn prepare_cache(&self, file: &str, main: &SourceFile) -> Fallible<()> {
        if !self.workspace.source_exists(&main.absolute_path) {
            return Err(unreadable(&main.relative_path, "there is no such file"));
        }
        self.require_system()?;
        let layout: &CacheLayout = &self.workspace.store.layout;
        let is_saved: bool = disk::status(&main.absolute_path).is_some();
        // A program that is only in memory gives no cause to make a cache, but an existing one must not mislead.
        if !is_saved && disk::status(&layout.configuration()).is_none() {
            return Ok(());
        }
        driver::record_configuration(layout, self.options(), &paths::with_source_extension(file))
    }

    fn require_system(&self) -> Fallible<()> {
        let flags = self.options().check;
        if flags.no_system || flags.is_system || self.workspace.system().is_some() {
            return Ok(());
        }
        let missing = fault(Code::ModuleNotFound, "", "Nimony was not found, so there is no `std/system` to import");
        Err(with_help(missing, parser::INSTALL_HELP))
    }

    /// Checks one parsed module, or the members of a cycle group. Nothing is written for them; see `save`.
    pub fn check_parsed(&mut self, inputs: &[Input], imports: Imports) -> Checked {
        let has_inputs = if inputs.is_empty() { Err(bad_option("no parsed module is given")) } else { Ok(()) };
        if let Err(failure) = has_inputs.and_then(|()| self.require_system()) {
            return Checked::failed(vec![*failure]);
        }
        let Project { workspace, memory, worker } = self;
        let workspace: &Workspace = workspace;
        workspace.store.accept_named();
        // Most calls under a driver never need a build.
        let state: RefCell<(Option<&mut Memory>, Option<Build>)> = RefCell::new((Some(memory), None));
        let is_ready = |import: &SourceFile, is_conditional: bool| {
            let is_current = || {
                disk::modified(&workspace.store.paths(&import.suffix).typed) >= disk::modified(&import.absolute_path)
            };
            if imports == Imports::Provided && (!is_conditional || is_current()) {
                return true;
            }
            let (memory, build) = &mut *state.borrow_mut();
            if let Some(memory) = memory.take() {
                *build = Some(Build::new(workspace, memory, Trust::Dates, &|_, _, _| {}));
            }
            build.as_mut().is_some_and(|build| build.update_import(import))
        };
        let mut checked: Checked =
            on_large_stack(|| Worker::check_in(worker, workspace, inputs, workspace.options.check, &is_ready));
        let mut failures: Vec<Diagnostic> = state.into_inner().1.map(Build::finish).unwrap_or_default().diagnostics;
        failures.retain(Diagnostic::is_error);
        // Without an import, the module's own errors say nothing.
        if checked.consulted.unready.is_empty() || failures.is_empty() {
            failures.append(&mut checked.diagnostics);
        }
        Checked { diagnostics: failures, ..checked }
    }

    /// Writes the three files of each module that `check_parsed` checked, those that changed. After an error it
    /// writes none, since a build would take them for current.
    pub fn save(&self, inputs: &[Input], checked: &Checked, paths: &[OutputPaths]) -> Fallible<()> {
        if checked.has_errors() {
            return Ok(());
        }
        let origin = Origin { workspace: &self.workspace, inputs, consulted: &checked.consulted };
        on_large_stack(|| save(&checked.outputs, paths, &origin))
    }

    /// As `save` for one module, but the typed tree is written even with errors, and then without an index.
    pub fn save_as(&self, inputs: &[Input], checked: &Checked, typed_path: &str) -> Fallible<()> {
        let [output] = &checked.outputs[..] else { return Ok(()) };
        let paths: OutputPaths = OutputPaths::beside(typed_path);
        let is_plain: bool = !disk::is_special(typed_path);
        if is_plain && !checked.has_errors() {
            return self.save(inputs, checked, &[paths]);
        }
        if is_plain {
            withdraw(&paths)?;
        }
        disk::write_file(typed_path, &output.typed)
    }

    /// The typed NIF of a module that the last call brought up to date.
    pub fn typed(&self, suffix: &str) -> Fallible<Bytes> {
        self.workspace.store.typed(suffix).map(|(_, text)| text).map_err(|error| load_fault(&error))
    }

    /// The declarations of the modules that the last call brought up to date.
    pub fn library(&self) -> FileLibrary {
        FileLibrary::new(self.workspace.store.clone())
    }
}
