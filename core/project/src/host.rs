//! The checker's window on the world, which notes everything that a check depends on.

use std::cell::RefCell;

use aowlsem_check::{CompileTime, Host, NativeProgram, NativeRun, Plugin, SourceFile};
use aowlsem_diag::{Code, Diagnostic, Location};

use crate::cache::CacheLayout;
use crate::comptime::CheckedPlugin;
use crate::disk::{self, Stamp};
use crate::fault::{Fallible, fault};
use crate::library::Usage;
use crate::workspace::Workspace;

/// What one check asked for.
#[derive(Default, Debug)]
pub struct Consulted {
    pub imports: Vec<SourceFile>,
    pub includes: Vec<SourceFile>,
    pub included_bytes: usize,
    /// The files that were read or looked for at compile time, as they were just before.
    pub data_files: Vec<(String, Stamp)>,
    /// Whether native code ran, which may have read any file.
    pub has_unseen_inputs: bool,
    /// The checked modules that were read from, imported or not.
    pub modules: Vec<(String, Usage)>,
    /// Imports that were not checked yet. If there are any, the check must be repeated once they are.
    pub unready: Vec<SourceFile>,
}

/// Whether the checked form of an import can be used, given whether the import is under `when`.
pub type Readiness<'r> = &'r dyn Fn(&SourceFile, bool) -> bool;

pub struct FileHost<'w> {
    pub workspace: &'w Workspace,
    pub is_ready: Readiness<'w>,
    pub consulted: RefCell<Consulted>,
    /// By the absolute path of the source.
    pub plugins: elsa::FrozenMap<String, Box<Result<CheckedPlugin, Vec<Diagnostic>>>>,
}

impl Host for FileHost<'_> {
    fn resolve(&self, importer: &str, path: &str) -> Option<SourceFile> {
        self.workspace.resolve(importer, path)
    }

    fn system(&self) -> Option<SourceFile> {
        self.workspace.system()
    }

    fn is_library(&self, path: &str) -> bool {
        let path = std::path::PathBuf::from(self.workspace.search.absolute(path));
        self.workspace.library_folders().iter().any(|folder| path.starts_with(folder))
    }

    fn library_modules(&self) -> Vec<String> {
        self.workspace.catalog().modules()
    }

    fn library_modules_exporting(&self, name: &str) -> Vec<String> {
        self.workspace.catalog().exporting(name)
    }

    fn line_to_explain(&self) -> Option<&Location> {
        self.workspace.inquiry.as_ref().map(|inquiry| &inquiry.place)
    }

    fn parsed_include(&self, file: &SourceFile) -> Fallible<Vec<u8>> {
        self.consulted.borrow_mut().includes.push(file.clone());
        // Includes lose their doc comments even in a documentation build.
        let layout = CacheLayout { keeps_docs: false, ..self.workspace.parsed.clone() };
        let text: Vec<u8> = match self.workspace.supplied.get(&file.absolute_path) {
            Some(text) => text.to_vec(),
            None => disk::read(&self.workspace.ensure_parsed(&layout, file)?.0)?,
        };
        self.consulted.borrow_mut().included_bytes += text.len();
        Ok(text)
    }

    fn prepare_import(&self, file: &SourceFile, conditional: bool) -> Result<(), Vec<Diagnostic>> {
        let mut consulted = self.consulted.borrow_mut();
        if self.workspace.store.is_named(&file.suffix) || (self.is_ready)(file, conditional) {
            consulted.imports.push(file.clone());
            return Ok(());
        }
        consulted.unready.push(file.clone());
        let message: String = format!("`{}` has not been checked", file.relative_path);
        Err(vec![*fault(Code::BadImport, &file.relative_path, message)])
    }

    fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.consulted.borrow_mut().data_files.push((path.to_owned(), disk::file_stamp(path)));
        // A device or a pipe might never end.
        std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file).and_then(|_| disk::read(path).ok())
    }

    fn file_exists(&self, path: &str) -> bool {
        self.consulted.borrow_mut().data_files.push((path.to_owned(), disk::file_stamp(path)));
        disk::status(path).is_some()
    }

    fn compile_time(&self) -> CompileTime {
        let options = &self.workspace.options;
        CompileTime {
            mode: options.macros.mode,
            is_verbose: options.macros.is_verbose,
            engine: options.engines.at_compile_time(),
        }
    }

    fn log(&self, text: &str) {
        std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes()).ok();
    }

    fn plugin(&self, source: &SourceFile) -> Result<Plugin<'_>, Vec<Diagnostic>> {
        let CheckedPlugin { project, library, main } = self.checked_plugin(source)?;
        Ok(Plugin { library, target: &project.options().target, main })
    }

    fn run_natively(
        &self,
        program: NativeProgram<'_>,
        inputs: &[Vec<u8>],
        folder: &str,
    ) -> Result<NativeRun, Vec<Diagnostic>> {
        self.build_and_run(program, inputs, folder)
    }

    fn working_dir(&self) -> &str {
        &self.workspace.search.working_dir
    }

    fn cache_dir(&self) -> &str {
        self.workspace.options.cache_dir()
    }

    fn base_dir(&self) -> &str {
        &self.workspace.options.base_dir
    }
}
