//! Builds a checked program with Nimony's back end and the C compiler. Nimony's driver and its checker take no part.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;

use aowlsem_diag::Code;
use aowlsem_ir::Target;
use aowlsem_nif::{Arena, Name, Node, Pools, Pos, Reader, Tag};
use bumpalo::Bump;

use super::confine::Access;
use crate::disk::{self, Bytes};
use crate::fault::{Fallible, fault, malformed, unwritable, with_help};
use crate::worker::load_fault;
use crate::workspace::Workspace;
use crate::{CacheLayout, parser};

const EMPTY_INDEX: &[u8] = b"(.nif27)\n(index\n)\n";
const C_FLAGS: [&str; 2] = ["-O1", "-w"];
const LIBRARIES: [&str; 2] = ["-lm", "-pthread"];

/// All that goes into one executable.
pub struct Recipe<'w> {
    workspace: &'w Workspace,
    main: String,
    /// The typed file and the index of each module.
    modules: BTreeMap<String, [Bytes; 2]>,
    /// What the modules' pragmas ask for.
    c_sources: Vec<String>,
    c_flags: Vec<String>,
    link_flags: Vec<String>,
}

impl<'w> Recipe<'w> {
    /// The program whose main module is `main`. Its typed text is `typed`, or else in the cache as its imports are.
    pub fn new(workspace: &'w Workspace, main: &str, typed: Option<&[u8]>) -> Fallible<Self> {
        let (target, machine): (&Target, Target) = (&workspace.options.target, Target::default());
        if (target.bits, &target.cpu, &target.os) != (machine.bits, &machine.cpu, &machine.os) {
            return Err(fault(Code::Unsupported, "", "code that is checked for another target cannot run natively"));
        }
        let (c_sources, c_flags, link_flags) = Default::default();
        let mut recipe =
            Recipe { workspace, main: main.to_owned(), modules: BTreeMap::new(), c_sources, c_flags, link_flags };
        match typed {
            Some(typed) => recipe.add(main, [typed.to_vec().into(), EMPTY_INDEX.to_vec().into()])?,
            None => recipe.add_checked(main)?,
        }
        Ok(recipe)
    }

    fn add_checked(&mut self, suffix: &str) -> Fallible<()> {
        if self.modules.contains_key(suffix) {
            return Ok(());
        }
        let store = &self.workspace.store;
        let [typed, index] =
            [store.typed(suffix), store.index(suffix)].map(|file| file.map_err(|error| load_fault(&error)));
        // A module that is only in memory has no such file, and asks for nothing.
        if let Ok(text) = std::fs::read(store.paths(suffix).dependencies) {
            self.add_directives(suffix, &text)?;
        }
        self.add(suffix, [typed?.1, index?.1])
    }

    fn add(&mut self, suffix: &str, files: [Bytes; 2]) -> Fallible<()> {
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let mut reader = Reader::new(&files[0], Name::SELF, &mut pools, Arena::new(&trees));
        let root = reader.header().and_then(|_| reader.tree_up_to(Pos::NONE, |_| 1));
        let header: Node<'_> = root.map_err(|cause| malformed(suffix, cause))?.kid(0);
        self.modules.insert(suffix.to_owned(), files);
        let imports =
            header.kids().iter().filter(|_| header.is(Tag::Import)).filter_map(|entry| entry.kid(0).as_ident());
        imports.into_iter().try_for_each(|import| self.add_checked(&pools.names.text(import)))
    }

    fn add_directives(&mut self, suffix: &str, dependencies: &[u8]) -> Fallible<()> {
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let root = Reader::new(dependencies, Name::SELF, &mut pools, Arena::new(&trees)).module();
        let text =
            |node: Node<'_>| node.as_string().map(|text| pools.names.text(text).into_owned()).unwrap_or_default();
        let words = |node: Node<'_>| text(node).split_whitespace().map(str::to_owned).collect::<Vec<String>>();
        for section in root.map_err(|cause| malformed(suffix, cause))?.kids() {
            for &entry in section.kids() {
                match section.tag() {
                    Tag::PassC => self.c_flags.extend(words(entry)),
                    Tag::PassL => self.link_flags.extend(words(entry)),
                    Tag::Build if text(entry.kid(0)) == "C" && !self.c_sources.contains(&text(entry.kid(1))) => {
                        self.c_sources.push(text(entry.kid(1)));
                        self.c_flags.extend(words(entry.kid(2)));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn tool(&self, name: &str) -> Fallible<PathBuf> {
        let found: Option<PathBuf> = self.workspace.search.installation.as_ref().and_then(|nimony| nimony.tool(name));
        let missing =
            || fault(Code::ToolFailed, "", format!("a native build needs Nimony's `{name}`, which was not found"));
        found.ok_or_else(|| with_help(missing(), parser::INSTALL_HELP))
    }

    /// The absolute path of the executable, which is kept in the cache under a hash of what it is made from.
    pub fn build(&self, access: Access) -> Fallible<String> {
        let (hexer, lengc) = (self.tool("hexer")?, self.tool("lengc")?);
        let folder = CacheLayout::new(&self.workspace.search.absolute(&self.workspace.parsed.file("comptime")));
        let typed: Vec<&[u8]> = self.modules.values().map(|files| &*files[0]).collect();
        let others: Vec<_> =
            self.c_sources.iter().map(String::as_str).chain(hexer.to_str()).map(disk::file_stamp).collect();
        let program: String =
            folder.file(&format!("{:016x}", disk::stamp((typed, others, &self.c_flags, &self.link_flags))));
        if disk::status(&program).is_some() {
            return Ok(program);
        }
        disk::create_folder(&folder.folder)?;
        let scratch = tempfile::tempdir_in(&folder.folder).map_err(|cause| unwritable(&folder.folder, cause))?;
        let work = CacheLayout::new(&scratch.path().display().to_string());
        for (suffix, [typed, index]) in &self.modules {
            disk::write_file(&work.typed(suffix), typed)?;
            disk::write_file(&work.index(suffix), index)?;
        }
        access.within(scratch.path(), || self.translate(&work, &hexer, &lengc))??;
        std::fs::rename(work.file("program"), &program).map_err(|cause| unwritable(&program, cause))?;
        Ok(program)
    }

    fn translate(&self, work: &CacheLayout, hexer: &Path, lengc: &Path) -> Fallible<()> {
        let bits: &str = &format!("--bits:{}", usize::BITS);
        let order: &str = if cfg!(target_endian = "little") { "--cpu:le" } else { "--cpu:be" };
        let compiler: String = std::env::var("CC").unwrap_or_else(|_| "cc".to_owned());
        let file = |module: &str, ending: &str| work.file(&format!("{module}.{ending}"));
        let files = |ending: &'static str| self.modules.keys().map(move |module| file(module, ending));
        let main_flag = |module: &str| (module == self.main).then_some("--isMain");
        let command = |program: &OsStr| {
            let mut command = Command::new(program);
            command.env("TMPDIR", &work.folder).stdin(Stdio::null());
            command
        };
        self.for_each_module(|module| {
            let options: [&str; 4] = ["c", bits, order, "--flags:br"];
            run(command(hexer.as_ref()).args(options).args(main_flag(module)).arg(file(module, "s.nif")))
        })?;
        run(command(hexer.as_ref()).args(["d", bits, order]).args(files("x.nif")))?;
        self.for_each_module(|module| {
            let options: [&str; 4] = ["c", "--compileOnly", bits, &format!("--nimcache:{}", work.folder)];
            run(command(lengc.as_ref()).args(options).args(main_flag(module)).arg(file(module, "c.nif")))?;
            let paths: [&str; 4] = ["-c", &file(module, "c"), "-o", &file(module, "o")];
            run(command(compiler.as_ref()).args(C_FLAGS).arg("-I.").args(&self.c_flags).args(paths))
        })?;
        let mut link: Command = command(compiler.as_ref());
        link.args(C_FLAGS).args(&self.c_flags).args(files("o")).args(&self.c_sources);
        run(link.args(["-o", &work.file("program")]).args(&self.link_flags).args(LIBRARIES))
    }

    fn for_each_module(&self, step: impl Fn(&str) -> Fallible<()> + Sync) -> Fallible<()> {
        let (threads, step) = (self.workspace.threads(self.modules.len()), &step);
        let share =
            |first: usize| move || self.modules.keys().skip(first).step_by(threads).try_for_each(|module| step(module));
        thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|first| scope.spawn(share(first))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

fn run(command: &mut Command) -> Fallible<()> {
    let name: String = command.get_program().display().to_string();
    let failed = |problem: &str| fault(Code::ToolFailed, "", format!("`{name}` failed: {}", problem.trim()));
    let Output { status, stdout, stderr } = command.output().map_err(|cause| failed(&cause.to_string()))?;
    if status.success() { Ok(()) } else { Err(failed(&String::from_utf8_lossy(&[stdout, stderr].concat()))) }
}
