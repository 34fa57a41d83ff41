//! Finding Nimony: its standard library and its parser.

use std::env;
use std::path::{Path, PathBuf};

use aowlsem_diag::Code;

use crate::fault::{Fallible, fault};
use crate::paths;

#[derive(Clone, Debug)]
pub struct Installation {
    /// The folder that holds `lib`.
    pub root: String,
    tools: String,
}

impl Installation {
    /// The installation at `chosen`; else that at `NIMONY_HOME`, around this executable, or of `nimony` on the PATH.
    pub fn find(chosen: Option<&str>, working_dir: &str) -> Fallible<Option<Self>> {
        let own: Option<PathBuf> = env::current_exe().ok();
        // One of Nimony's own tools must agree with the driver that started it, whatever the environment says.
        let is_tool: bool =
            own.as_deref().and_then(Path::file_stem).is_some_and(|name| name == "nimsem" || name == "nimony");
        let home = || env::var("NIMONY_HOME").ok().filter(|home| !home.is_empty());
        let beside_us = || own.as_deref().and_then(Self::around);
        let named = |origin: &str, folder: &str| {
            let root: String = paths::join(working_dir, folder);
            let root: String = Path::new(&root).canonicalize().map_or(root, |real| real.display().to_string());
            let message = || format!("{origin} names `{folder}`, which has no `lib/std/system.nim`");
            Self::at(&root, format!("{root}/bin")).map(Some).ok_or_else(|| fault(Code::BadOption, "", message()))
        };
        if let Some(folder) = chosen {
            return named("`--nimony`", folder);
        }
        if is_tool && let Some(installation) = beside_us() {
            return Ok(Some(installation));
        }
        if let Some(folder) = home() {
            return named("NIMONY_HOME", &folder);
        }
        Ok(beside_us().or_else(|| Self::around(&on_path("nimony")?.canonicalize().ok()?)))
    }

    fn at(root: &str, tools: String) -> Option<Self> {
        Path::new(root).join("lib/std/system.nim").is_file().then(|| Installation { root: root.to_owned(), tools })
    }

    fn around(executable: &Path) -> Option<Self> {
        let folder: &str = executable.parent()?.to_str()?;
        if paths::file_name(folder).starts_with("bin") {
            return Self::at(paths::folder(folder), folder.to_owned());
        }
        Self::at(folder, format!("{folder}/bin"))
    }

    pub fn library_dir(&self) -> String {
        paths::join(&self.root, "lib")
    }

    /// The path of one of Nimony's programs, if it is built.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        executable_in(Path::new(&self.tools), name)
    }
}

fn executable_in(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))).filter(|path| path.is_file())
}

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| executable_in(&folder, name))
}
