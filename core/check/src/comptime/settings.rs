//! What the host says about compile-time code, and what it is asked to do for it.

use aowlsem_ir::{Library, Target};

use crate::SourceFile;

/// How constants, macros and plugins are run.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum MacroMode {
    /// By the engines, and natively if they cannot.
    #[default]
    Auto,
    /// By the engines alone.
    Interp,
    /// Natively.
    Compiled,
    /// Not at all.
    Off,
}

#[derive(Clone, Copy, Debug)]
pub struct CompileTime {
    pub mode: MacroMode,
    /// Whether each run is logged, with its output.
    pub is_verbose: bool,
    pub engine: aowlsem_eval::Options,
}

/// A plugin whose modules have been checked.
#[derive(Clone, Copy)]
pub struct Plugin<'h> {
    pub library: &'h dyn Library,
    pub target: &'h Target,
    /// The suffix of its main module.
    pub main: &'h str,
}

#[derive(Clone, Copy)]
pub enum NativeProgram<'p> {
    Plugin(&'p SourceFile),
    /// The typed NIF of a main module whose imports are checked.
    Module {
        suffix: &'p str,
        typed: &'p [u8],
    },
}

/// How a native program ended.
pub struct NativeRun {
    /// What was wrong with its end, if anything was.
    pub failure: Option<String>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The content of the file that it was to write.
    pub answer: Option<Vec<u8>>,
}
