//! One round of the plugin protocol: trees go out as binary NIF, and come back as that or as text.

use aowlsem_diag::Code;
use aowlsem_eval::Runner;
use aowlsem_ir::Program;
use aowlsem_nif::{
    Name, Node, Pools, Pos, ReadError, Reader, Sym, SymParts, Tag, is_binary, read_binary, write_binary,
};

use super::task::{Attempt, Route, Task, arguments};
use super::{NativeProgram, Plugin};
use crate::checker::Checker;
use crate::{SourceFile, paths};

/// The tree, or the directive with a dot before it, that holds the next free generated name.
const UNUSED_NAME: &str = "unusedname";
const GENERATED_NAME: &str = "tmp";
/// How many names one run may say that it has generated.
const MAX_GENERATED: u32 = 1 << 24;

/// A plugin with the code that the engines have compiled for it.
pub struct LoadedPlugin<'a> {
    program: Program<'a>,
    runner: Runner<'a>,
    main: Name,
}

impl<'a> Checker<'a> {
    /// The task of running the plugin whose path is the string `path`, for the code at `pos`.
    pub(super) fn plugin_task(&self, path: Node<'a>, pos: Pos) -> Task {
        let name: String = path.as_string().map(|path| self.show_name(path)).unwrap_or_default();
        let pos: Pos = pos.or(self.trace.last().copied().unwrap_or(path.pos()));
        let folder: String = self.host.working_dir().to_owned();
        Task { code: Code::PluginFailed, subject: format!("the plugin `{name}`"), pos, folder }
    }

    /// The plugin's answer to one tree or two. It is a splice if there are several, or none.
    pub(super) fn ask_plugin(&mut self, task: &Task, path: Node<'a>, trees: &[Node<'a>]) -> Attempt<Node<'a>> {
        let importer: String = self.show_name(self.positions().file(path.pos()));
        let name: String = path.as_string().map(|name| self.show_name(name)).unwrap_or_default();
        let source: SourceFile = self.host.resolve(&importer, &name).ok_or_else(|| {
            Box::new(task.failed("its source was not found").label(path.pos(), "it is looked for as an import here is"))
        })?;
        let base: Name = self.intern(GENERATED_NAME);
        let first_free: u32 = self.numbering.next_local(base);
        let hint = [
            Node::ident(self.intern(UNUSED_NAME), Pos::NONE),
            Node::sym(self.program.pools.symbols.intern(SymParts::local(base, first_free)), Pos::NONE),
        ];
        let hint: Node<'a> = self.arena.tree(Tag::Unknown, Pos::NONE, &hint);
        let inputs: Option<Vec<Vec<u8>>> = trees.iter().map(|&tree| write_binary(self.pools, &[hint, tree])).collect();
        let inputs: Vec<Vec<u8>> = inputs.ok_or_else(|| task.failed("its input has too many tags or source files"))?;
        let answer = self.perform(task, |checker, route| checker.run_plugin(task, route, &source, &inputs))?;
        let answer: Vec<u8> = answer.ok_or_else(|| task.failed("it ended without writing an answer"))?;
        let is_beside: bool =
            source.absolute_path == paths::join(&self.folder_of(path.pos()), &paths::with_source_extension(&name));
        let is_relative: bool = is_beside && !paths::is_absolute(&importer) && !paths::is_absolute(&name);
        let source: Name = self.intern(if is_relative { &source.relative_path } else { &source.absolute_path });
        if !self.executions.plugin_sources.contains(&source) {
            self.executions.plugin_sources.push(source);
        }
        let mut trees: Vec<Node<'a>> = self
            .read_answer(&answer, path.pos())
            .map_err(|cause| task.failed(format_args!("its answer is not NIF: {cause}")))?;
        let hints: Vec<Node<'a>> =
            trees.extract_if(.., |tree| self.is_directive(*tree, |name| name == UNUSED_NAME)).collect();
        if let Some(hint) = hints.first() {
            self.reserve_generated(base, first_free, hint.kid(1))
                .ok_or_else(|| task.failed("its `unusedname` is wrong"))?;
        }
        trees.retain(|&tree| !self.is_directive(tree, |_| true));
        Ok(self.arena.splice(&trees))
    }

    fn is_directive(&self, tree: Node<'a>, is_wanted: impl Fn(&str) -> bool) -> bool {
        let Some(name) = tree.kid(0).as_ident().filter(|_| tree.is(Tag::Unknown)) else { return false };
        let name = self.names().text(name);
        name.strip_prefix('.').or((name == UNUSED_NAME).then_some(UNUSED_NAME)).is_some_and(is_wanted)
    }

    /// Positions in text are relative to `anchor`.
    fn read_answer(&mut self, answer: &[u8], anchor: Pos) -> Result<Vec<Node<'a>>, ReadError> {
        if is_binary(answer) {
            return read_binary(answer, self.program.pools, self.arena);
        }
        let mut reader = Reader::new(answer, self.module, self.program.pools, self.arena);
        std::iter::from_fn(|| (!reader.at_end()).then(|| reader.tree(anchor))).collect()
    }

    /// Takes the names up to `next_free` for the plugin's own; none if that is not a later generated name.
    fn reserve_generated(&mut self, base: Name, first_free: u32, next_free: Node<'a>) -> Option<()> {
        let SymParts { number, .. } =
            self.symbols().parts(next_free.as_sym().filter(|&sym| self.base_name(sym) == base)?);
        number.checked_sub(first_free).filter(|&count| count <= MAX_GENERATED)?;
        for number in first_free..number {
            let generated: Sym = self.program.pools.symbols.intern(SymParts::local(base, number));
            self.numbering.unchecked.insert(generated);
        }
        self.numbering.skip_locals_to(base, number);
        Some(())
    }

    fn run_plugin(
        &mut self,
        task: &Task,
        route: Route,
        source: &SourceFile,
        inputs: &[Vec<u8>],
    ) -> Attempt<Option<Vec<u8>>> {
        if route == Route::Native {
            let run = self.run_natively(task, NativeProgram::Plugin(source), inputs)?;
            self.pass_on_output(task, &run.stdout, &run.stderr);
            return Ok(run.answer);
        }
        let key: Name = self.intern(&source.absolute_path);
        let mut plugin: LoadedPlugin<'a> = match self.executions.plugins.remove(&key) {
            Some(plugin) => plugin,
            None => self.load_plugin(task, source)?,
        };
        let LoadedPlugin { program, runner, main } = &mut plugin;
        let outcome = self.interpret(task, inputs, |checker, sandbox| {
            checker.lend(program, |program| runner.run(program, sandbox, *main, &arguments(inputs.len())))
        });
        self.executions.plugins.insert(key, plugin);
        outcome.map(|((), answer)| answer)
    }

    fn load_plugin(&mut self, task: &Task, source: &SourceFile) -> Attempt<LoadedPlugin<'a>> {
        let Plugin { library, target, main } = self.host.plugin(source).map_err(|errors| task.blocked(&errors))?;
        Ok(LoadedPlugin {
            program: Program::new(self.arena, self.arena.bump().alloc(Pools::vacant()), target, library),
            runner: Runner::new(self.host.compile_time().engine, None),
            main: self.intern(main),
        })
    }

    /// The list of plugins for the dependency file.
    pub fn plugin_dependencies(&self) -> Node<'a> {
        let paths: Vec<Node<'a>> =
            self.executions.plugin_sources.iter().map(|&path| Node::string(path, Pos::NONE)).collect();
        if paths.is_empty() { Node::NOTHING } else { self.arena.tree(Tag::Plugin, Pos::NONE, &paths) }
    }
}
