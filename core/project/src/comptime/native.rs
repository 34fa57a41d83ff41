//! Builds a checked program into an executable.

use std::collections::BTreeMap;
use std::process::Command;

use aowlsem_diag::Code;
use aowlsem_ir::Target;
use aowlsem_nif::{Arena, Name, Node, Pools, Pos, Reader};
use bumpalo::Bump;

use super::confine::Access;
use crate::CacheLayout;
use crate::disk::{self, Bytes};
use crate::fault::{Fallible, fault, malformed, unwritable};
use crate::toolchain::{BackEnd, Directives, EMPTY_INDEX, Modules, STANDARD_LIBRARIES, c_compiler, imported_suffixes};
use crate::worker::load_fault;
use crate::workspace::Workspace;

const C_FLAGS: [&str; 2] = ["-O1", "-w"];

/// All that goes into one executable.
pub struct Recipe<'w> {
    workspace: &'w Workspace,
    main: String,
    /// The typed file and the index of each module.
    modules: BTreeMap<String, [Bytes; 2]>,
    directives: Directives,
}

impl<'w> Recipe<'w> {
    /// The program whose main module is `main`. Its typed text is `typed`, or else in the cache as its imports are.
    pub fn new(workspace: &'w Workspace, main: &str, typed: Option<&[u8]>) -> Fallible<Self> {
        let (target, machine): (&Target, Target) = (&workspace.options.target, Target::default());
        if (target.bits, &target.cpu, &target.os) != (machine.bits, &machine.cpu, &machine.os) {
            return Err(fault(Code::Unsupported, "", "code that is checked for another target cannot run natively"));
        }
        let mut recipe =
            Recipe { workspace, main: main.to_owned(), modules: BTreeMap::new(), directives: Directives::default() };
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
        self.directives.add_from(&store.paths(suffix).dependencies, |language, _| language == "C")?;
        self.add(suffix, [typed?.1, index?.1])
    }

    fn add(&mut self, suffix: &str, files: [Bytes; 2]) -> Fallible<()> {
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let mut reader = Reader::new(&files[0], Name::SELF, &mut pools, Arena::new(&trees));
        let root = reader.header().and_then(|_| reader.tree_up_to(Pos::NONE, |_| 1));
        let root: Node<'_> = root.map_err(|cause| malformed(suffix, cause))?;
        self.modules.insert(suffix.to_owned(), files);
        imported_suffixes(root, &pools).iter().try_for_each(|import| self.add_checked(import))
    }

    /// The absolute path of the executable, which is kept in the cache under a hash of what it is made from.
    pub fn build(&self, access: Access) -> Fallible<String> {
        let back_end = BackEnd::find(self.workspace.search.installation.as_ref())?;
        let folder = CacheLayout::new(&self.workspace.search.absolute(&self.workspace.parsed.file("comptime")));
        let typed: Vec<&[u8]> = self.modules.values().map(|files| &*files[0]).collect();
        let sources: Vec<_> = self.directives.sources.iter().map(|source| disk::file_stamp(source)).collect();
        let program: String =
            folder.file(&format!("{:016x}", disk::stamp((typed, sources, back_end.stamp(), &self.directives))));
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
        let (suffixes, threads) =
            (self.modules.keys().map(String::as_str).collect(), self.workspace.threads(self.modules.len()));
        let modules = Modules { work, suffixes, main: &self.main, threads };
        let draft: String = modules.work.file("program");
        access.within(scratch.path(), || {
            back_end.translate(&modules, true).and_then(|()| self.compile(&modules, &draft))
        })??;
        std::fs::rename(draft, &program).map_err(|cause| unwritable(&program, cause))?;
        Ok(program)
    }

    fn compile(&self, modules: &Modules<'_>, executable: &str) -> Fallible<()> {
        let Directives { sources, compile_flags, link_flags } = &self.directives;
        modules.for_each(|suffix| {
            let paths: [&str; 4] = ["-c", &modules.file(suffix, "c"), "-o", &modules.file(suffix, "o")];
            modules.run(c_compiler().args(C_FLAGS).arg("-I.").args(compile_flags).args(paths))
        })?;
        let mut link: Command = c_compiler();
        link.args(C_FLAGS).args(compile_flags).args(modules.files("o")).args(sources);
        modules.run(link.args(["-o", executable]).args(link_flags).args(STANDARD_LIBRARIES))
    }
}
