//! Checks one module or cycle group after another, keeping the names and declarations that it has read.

use std::panic::{AssertUnwindSafe, catch_unwind};

use aowlsem_check::{CheckOptions, CheckedModule, Host, Overrun, ParsedModule, check_group};
use aowlsem_diag::{Code, Diagnostic, Explained};
use aowlsem_ir::{LoadError, Program, with_stack_room};
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Tag, write_module, write_module_within};
use bumpalo::Bump;

use crate::cache::{CacheLayout, OutputPaths};
use crate::disk::{self, Bytes};
use crate::fault::{Fallible, fault, malformed, with_help};
use crate::host::{Consulted, FileHost, Readiness};
use crate::library::FileLibrary;
use crate::workspace::Workspace;
use crate::{index_file, limits, paths, surface};

/// Passes over trees recurse. Only the pages that are reached cost anything.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a stack that is deep enough for any tree that the reader accepts: the present one, if it is.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_room(STACK_BYTES / 2, STACK_BYTES, work)
}

/// Bytes of trees for a byte of parsed text and for one of typed text. Buffers that start large enough leave no smaller
/// ones behind, and pages that are never reached cost nothing.
const TREES_PER_INPUT: usize = 28;
const TREES_PER_OUTPUT: usize = 2;
/// From this size on, the pages of the imports make way for the output.
const LARGE_TREE_BYTES: usize = 4 << 20;
/// The size of `std/system` cannot be told from its input, since nearly all of it is in includes.
const SYSTEM_TREE_BYTES: usize = 3500 << 10;

/// A parsed module.
#[derive(Clone, Debug)]
pub struct Input {
    /// The module's suffix, which ends its symbols.
    pub suffix: String,
    /// What messages call it.
    pub path: String,
    pub text: Bytes,
}

impl Input {
    /// The parsed file at `path`, whose name starts with the module's suffix.
    pub fn read(path: &str) -> Fallible<Input> {
        Ok(Input::new(path, disk::read(path)?))
    }

    /// Parsed text that goes by the file name `path`.
    pub fn new(path: &str, text: Vec<u8>) -> Input {
        Input { suffix: paths::module_name(path).to_owned(), path: path.to_owned(), text: text.into() }
    }

    /// The files that nimsem would write for it.
    pub fn output_paths(&self) -> OutputPaths {
        CacheLayout::around(&self.path).outputs(&self.suffix)
    }
}

/// The content of a checked module's three files.
#[derive(Clone, Debug)]
pub struct Output {
    pub suffix: String,
    pub typed: Bytes,
    pub index: Bytes,
    pub dependencies: Bytes,
    /// The sources of the modules whose names it passes on.
    pub(crate) reexports: Vec<String>,
}

/// The result of checking a module or a cycle group.
#[derive(Default, Debug)]
pub struct Checked {
    /// One for each input, with errors or not; none if checking could not run.
    pub outputs: Vec<Output>,
    pub diagnostics: Vec<Diagnostic>,
    /// The derivations for the line that is asked about, if any is.
    pub(crate) derivations: Vec<Explained>,
    /// Whether importers can be checked against the outputs, even if there are errors.
    pub(crate) is_importable: bool,
    pub(crate) consulted: Consulted,
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub(crate) fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Checked { diagnostics, ..Checked::default() }
    }
}

pub struct Worker {
    pools: Pools,
    library: FileLibrary,
    /// The trees of the module at hand.
    trees: Bump,
    checks_done: u32,
}

impl Worker {
    fn new(workspace: &Workspace) -> Self {
        Worker {
            pools: Pools::default(),
            library: FileLibrary::new(workspace.store.clone()),
            trees: Bump::new(),
            checks_done: 0,
        }
    }

    /// Pools and replaced declarations only ever grow, so a worker makes way for a new one now and then.
    fn is_spent(&self) -> bool {
        self.checks_done >= 250
            || self.library.allocated_bytes() > 64 << 20
            || self.pools.positions.page_count() > 16_000
    }

    /// Checks with the worker in `slot`, which is made or replaced as need be.
    pub fn check_in(
        slot: &mut Option<Worker>,
        workspace: &Workspace,
        inputs: &[Input],
        options: CheckOptions,
        is_ready: Readiness,
    ) -> Checked {
        slot.take_if(|worker| worker.is_spent());
        slot.get_or_insert_with(|| Worker::new(workspace)).check(workspace, inputs, options, is_ready)
    }

    fn check(
        &mut self,
        workspace: &Workspace,
        inputs: &[Input],
        options: CheckOptions,
        is_ready: Readiness,
    ) -> Checked {
        let parsed_bytes: usize = inputs.iter().map(|input| input.text.len()).sum();
        let tree_bytes: usize =
            if options.is_system { SYSTEM_TREE_BYTES } else { parsed_bytes.min(1 << 20) * TREES_PER_INPUT };
        self.trees.reset();
        if self.trees.chunk_capacity() < tree_bytes / 2 {
            self.trees = Bump::with_capacity(tree_bytes);
        }
        self.checks_done += 1;
        let host = FileHost { workspace, is_ready, consulted: Default::default(), plugins: Default::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.check_with(&host, inputs, options)));
        let has_unwound: bool = outcome.is_err();
        let mut checked: Checked = match outcome {
            Ok(result) => result.unwrap_or_else(|failure| Checked::failed(vec![*failure])),
            Err(panic) => Checked::failed(vec![match panic.downcast::<Overrun>() {
                Ok(overrun) => overrun.0,
                Err(panic) => *internal_fault(inputs.first().map_or("", |input| &input.path), &*panic),
            }]),
        };
        checked.consulted = host.consulted.into_inner();
        checked.consulted.modules = self.library.take_uses(&self.pools);
        if has_unwound {
            *self = Worker::new(workspace);
        }
        checked
    }

    fn check_with(&mut self, host: &FileHost<'_>, inputs: &[Input], options: CheckOptions) -> Fallible<Checked> {
        let arena: Arena = Arena::new(&self.trees);
        let parsed = inputs.iter().map(|input| read_input(input, &mut self.pools, arena));
        let parsed: Vec<ParsedModule> = parsed.collect::<Fallible<_>>()?;
        let program = Program::new(arena, &mut self.pools, &host.workspace.options.target, &self.library);
        let (program, modules): (Program, Vec<CheckedModule>) = check_group(program, host, options, &parsed);
        if let Some(error) = &program.load_error {
            return Err(load_fault(error));
        }
        let tree_bytes: usize = self.trees.allocated_bytes() - self.trees.chunk_capacity();
        if tree_bytes > LARGE_TREE_BYTES {
            self.library.release_pages();
        }
        let mut checked = Checked { is_importable: true, ..Checked::default() };
        for (module, input) in modules.into_iter().zip(inputs) {
            let pools: &Pools = program.pools;
            let parsed_bytes: usize = input.text.len() + host.consulted.borrow().included_bytes;
            let limit: usize = limits::max_output_bytes(parsed_bytes);
            let size_hint: usize = tree_bytes / TREES_PER_OUTPUT / inputs.len();
            let typed: Option<Vec<u8>> = write_module_within(pools, module.tree, module.suffix, size_hint, limit);
            checked.outputs.push(Output {
                suffix: input.suffix.clone(),
                typed: typed.ok_or_else(|| limits::output_too_large(&input.path, limit))?.into(),
                index: index_file::write(pools, arena, &module.interface, module.tree).into(),
                dependencies: write_module(pools, module.dependencies, module.suffix, 0).into(),
                reexports: module
                    .interface
                    .reexports
                    .iter()
                    .map(|export| pools.names.text(export.path).into())
                    .collect(),
            });
            checked.is_importable &= !module.tree.has_error() || surface::is_sound(module.tree);
            let is_shown = |diagnostic: &Diagnostic| {
                host.workspace.options.warnings.shows(diagnostic)
                    && (diagnostic.is_error() || !host.is_library(&diagnostic.place.file))
            };
            checked.derivations.extend(module.derivations);
            checked.diagnostics.extend(module.diagnostics.into_iter().filter(is_shown));
        }
        Ok(checked)
    }
}

fn read_input<'a>(input: &Input, pools: &mut Pools, arena: Arena<'a>) -> Fallible<ParsedModule<'a>> {
    limits::admit_input(&input.path, input.text.len() as u64)?;
    let suffix: Name = pools.names.intern(&input.suffix);
    let mut reader: Reader = Reader::new(&input.text, suffix, pools, arena);
    let tree: Node<'a> = reader.module().map_err(|cause| malformed(&input.path, cause))?;
    if !tree.is(Tag::Stmts) {
        return Err(malformed(&input.path, "a module is one `stmts` tree"));
    }
    if !reader.at_end() && !input.text[reader.offset()..].starts_with(b"(.index") {
        return Err(malformed(&input.path, format_args!("text follows the module at byte {}", reader.offset())));
    }
    Ok(ParsedModule { suffix, tree })
}

/// The error for a checked module that is missing or damaged.
pub fn load_fault(error: &LoadError) -> Box<Diagnostic> {
    let message: String = format!("cannot load the checked module `{}`: {}", error.file, error.problem);
    with_help(
        fault(Code::UnreadableFile, &error.file, message),
        "delete it if it is there, and build the project again",
    )
}

fn internal_fault(file: &str, panic: &(dyn std::any::Any + Send)) -> Box<Diagnostic> {
    let cause: &str =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or("");
    let fault = fault(Code::Internal, file, format!("internal error while checking `{file}`: {cause}"));
    with_help(fault, "this is a bug in aowlsem; please report it with the input")
}
