//! Reading, checking and writing one module in memory, apart from each other and from any file of its own.

use aowlsem_check::{
    CheckOptions, CompileTime, Host, MacroMode, NativeProgram, NativeRun, ParsedModule, Plugin, SourceFile,
    check_group, paths,
};
use aowlsem_diag::{Diagnostic, Location};
use aowlsem_ir::{Program, Target};
use aowlsem_nif::{Arena, Name, Pools, Reader, write_module};
use aowlsem_project::run::EngineOptions;
use aowlsem_project::{CacheLayout, FileLibrary, SYSTEM_SUFFIX};
use bumpalo::Bump;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Read,
    /// With the loading of declarations from `std/system`, and the reading of included files.
    Check,
    Write,
}

/// A module that imports only `std/system`, or is it.
pub struct Phases {
    pub suffix: String,
    pub parsed: Vec<u8>,
    /// The files that it may include, with their parsed forms.
    pub includes: Vec<(SourceFile, Vec<u8>)>,
    pub working_dir: String,
    pub system: SourceFile,
    /// Where the checked `std/system` is.
    pub cache: CacheLayout,
    pub target: Target,
}

impl Phases {
    /// Gives the typed text and the diagnostics. `ended` is called after each phase.
    pub fn run(&self, mut ended: impl FnMut(Phase)) -> (Vec<u8>, Vec<Diagnostic>) {
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let (arena, suffix): (Arena, Name) = (Arena::new(&trees), pools.names.intern(&self.suffix));
        let tree = Reader::new(&self.parsed, suffix, &mut pools, arena).module().expect("the module is well formed");
        ended(Phase::Read);

        let library: FileLibrary = FileLibrary::in_folder(self.cache.clone());
        let mut program = Program::new(arena, &mut pools, &self.target, &library);
        program.own_modules.push(suffix);
        let is_system: bool = self.suffix == SYSTEM_SUFFIX;
        let options = CheckOptions { is_system, is_main: !is_system, ..CheckOptions::default() };
        let (program, mut modules) = check_group(program, self, options, &[ParsedModule { suffix, tree }]);
        assert!(program.load_error.is_none(), "std/system cannot be loaded from {}", self.cache.folder);
        let module = modules.remove(0);
        ended(Phase::Check);

        let included_bytes: usize = self.includes.iter().map(|(_, parsed)| parsed.len()).sum();
        let typed: Vec<u8> = write_module(program.pools, module.tree, suffix, 3 * (self.parsed.len() + included_bytes));
        ended(Phase::Write);
        (typed, module.diagnostics)
    }

    fn include(&self, absolute_path: &str) -> Option<&(SourceFile, Vec<u8>)> {
        self.includes.iter().find(|(file, _)| file.absolute_path == absolute_path)
    }
}

impl Host for Phases {
    fn resolve(&self, importer: &str, path: &str) -> Option<SourceFile> {
        let folder: String = paths::join(&self.working_dir, paths::folder(importer));
        self.include(&paths::join(&folder, &paths::with_source_extension(path))).map(|(file, _)| file.clone())
    }

    fn system(&self) -> Option<SourceFile> {
        Some(self.system.clone())
    }

    fn is_library(&self, _path: &str) -> bool {
        self.suffix == SYSTEM_SUFFIX
    }

    fn library_modules(&self) -> Vec<String> {
        Vec::new()
    }

    fn library_modules_exporting(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    fn line_to_explain(&self) -> Option<&Location> {
        None
    }

    fn parsed_include(&self, file: &SourceFile) -> Result<Vec<u8>, Box<Diagnostic>> {
        Ok(self.include(&file.absolute_path).expect("it was resolved").1.clone())
    }

    fn prepare_import(&self, _file: &SourceFile, _conditional: bool) -> Result<(), Vec<Diagnostic>> {
        Ok(())
    }

    fn read_file(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    fn file_exists(&self, _path: &str) -> bool {
        false
    }

    fn compile_time(&self) -> CompileTime {
        CompileTime { mode: MacroMode::Interp, is_verbose: false, engine: EngineOptions::default().at_compile_time() }
    }

    fn log(&self, text: &str) {
        eprint!("{text}");
    }

    fn plugin(&self, _source: &SourceFile) -> Result<Plugin<'_>, Vec<Diagnostic>> {
        panic!("a measured module must not use plugins")
    }

    fn run_natively(&self, _: NativeProgram<'_>, _: &[Vec<u8>], _: &str) -> Result<NativeRun, Vec<Diagnostic>> {
        panic!("a measured module must not need a native build")
    }

    fn working_dir(&self) -> &str {
        &self.working_dir
    }

    fn cache_dir(&self) -> &str {
        "nimcache"
    }

    fn base_dir(&self) -> &str {
        ""
    }
}
