//! What the checker needs from the world outside it.

use aowlsem_diag::{Diagnostic, Location};

use crate::{CompileTime, NativeProgram, NativeRun, Plugin};

/// A source file that an import or an include names.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SourceFile {
    pub absolute_path: String,
    /// Relative to the working directory, with forward slashes.
    pub relative_path: String,
    /// The module suffix, which names its files in the cache and ends its symbols.
    pub suffix: String,
}

pub trait Host {
    /// The file that `path` means in an import or an include in the file `importer`, if it exists.
    fn resolve(&self, importer: &str, path: &str) -> Option<SourceFile>;

    /// The source of `std/system`.
    fn system(&self) -> Option<SourceFile>;

    /// Whether the source file at `path` belongs to the standard library, which draws no warnings.
    fn is_library(&self, path: &str) -> bool;

    /// The modules of the standard library, as an import spells them.
    fn library_modules(&self) -> Vec<String>;

    /// Those of them that export `name`, the likeliest to be meant first.
    fn library_modules_exporting(&self, name: &str) -> Vec<String>;

    /// A place in the main module, if the derivations of the expressions on its line are wanted.
    fn line_to_explain(&self) -> Option<&Location>;

    /// The parsed NIF of an included file, made afresh if it is stale.
    fn parsed_include(&self, file: &SourceFile) -> Result<Vec<u8>, Box<Diagnostic>>;

    /// Called before the first use of an imported module. The driver cannot foresee a `conditional` import, one
    /// under `when`, so that module may have to be checked now.
    fn prepare_import(&self, file: &SourceFile, conditional: bool) -> Result<(), Vec<Diagnostic>>;

    /// The content of a file that is read at compile time.
    fn read_file(&self, path: &str) -> Option<Vec<u8>>;

    fn file_exists(&self, path: &str) -> bool;

    fn compile_time(&self) -> CompileTime;

    /// Shows the user a trace of compile-time code, or what it has printed.
    fn log(&self, text: &str);

    /// Checks the plugin whose main module is `source`.
    fn plugin(&self, source: &SourceFile) -> Result<Plugin<'_>, Vec<Diagnostic>>;

    /// Builds `program` and runs it in `folder`. Its arguments name the first input, the answer and the second input.
    fn run_natively(
        &self,
        program: NativeProgram<'_>,
        inputs: &[Vec<u8>],
        folder: &str,
    ) -> Result<NativeRun, Vec<Diagnostic>>;

    /// The absolute path that relative ones start from.
    fn working_dir(&self) -> &str;

    /// The cache folder, as it was given.
    fn cache_dir(&self) -> &str;

    /// The folder of the project, as it was given; empty if none was.
    fn base_dir(&self) -> &str;
}
