//! Nimony's `hexer` and `lengc`, which turn typed modules into C.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Pools};

use super::run;
use crate::fault::with_help;
use crate::{CacheLayout, Fallible, Installation, disk, fault, parser};

/// The index of a module that exports nothing.
pub const EMPTY_INDEX: &[u8] = b"(.nif27)\n(index\n)\n";

pub fn imported_suffixes(typed: Node<'_>, pools: &Pools) -> Vec<String> {
    typed.imported_modules().map(|suffix| pools.names.text(suffix).into_owned()).collect()
}

/// The modules of a program, in a folder that holds the typed file and the index of each.
pub struct Modules<'m> {
    pub work: CacheLayout,
    pub suffixes: Vec<&'m str>,
    pub main: &'m str,
    pub threads: usize,
}

impl Modules<'_> {
    pub fn file(&self, suffix: &str, ending: &str) -> String {
        self.work.file(&format!("{suffix}.{ending}"))
    }

    pub fn files(&self, ending: &str) -> Vec<String> {
        self.suffixes.iter().map(|suffix| self.file(suffix, ending)).collect()
    }

    /// Runs a tool, which keeps its temporary files in the folder.
    pub fn run(&self, command: &mut Command) -> Fallible<()> {
        run(command.env("TMPDIR", &self.work.folder))
    }

    pub fn for_each(&self, step: impl Fn(&str) -> Fallible<()> + Sync) -> Fallible<()> {
        let share =
            |first: usize| self.suffixes.iter().skip(first).step_by(self.threads).try_for_each(|suffix| step(suffix));
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.threads).map(|first| scope.spawn(move || share(first))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

pub struct BackEnd {
    hexer: PathBuf,
    lengc: PathBuf,
}

impl BackEnd {
    pub fn find(nimony: Option<&Installation>) -> Fallible<Self> {
        let tool = |name: &str| {
            let missing =
                || fault(Code::ToolFailed, "", format!("a native build needs Nimony's `{name}`, which was not found"));
            nimony.and_then(|nimony| nimony.tool(name)).ok_or_else(|| with_help(missing(), parser::INSTALL_HELP))
        };
        Ok(BackEnd { hexer: tool("hexer")?, lengc: tool("lengc")? })
    }

    /// Changes when the tools do.
    pub fn stamp(&self) -> disk::Stamp {
        disk::stamp([&self.hexer, &self.lengc].map(|tool| disk::file_stamp(&tool.to_string_lossy())))
    }

    /// Writes `SUFFIX.c` for each module.
    pub fn translate(&self, modules: &Modules<'_>, checks_bounds: bool) -> Fallible<()> {
        let bits: &str = &format!("--bits:{}", usize::BITS);
        let order: &str = if cfg!(target_endian = "little") { "--cpu:le" } else { "--cpu:be" };
        let for_each = |tool: &Path, options: [&str; 4], ending: &str| {
            modules.for_each(|suffix| {
                let main_flag: Option<&str> = (suffix == modules.main).then_some("--isMain");
                modules.run(Command::new(tool).args(options).args(main_flag).arg(modules.file(suffix, ending)))
            })
        };
        for_each(&self.hexer, ["c", bits, order, if checks_bounds { "--flags:br" } else { "--flags:" }], "s.nif")?;
        modules.run(Command::new(&self.hexer).args(["d", bits, order]).args(modules.files("x.nif")))?;
        for_each(&self.lengc, ["c", "--compileOnly", bits, &format!("--nimcache:{}", modules.work.folder)], "c.nif")
    }
}
