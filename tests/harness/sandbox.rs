//! A temporary folder to run a checker in. It is laid out as an installation, with the library under `lib`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::case::File;
use crate::{AOWLSEM, Outcome};

pub struct Sandbox(TempDir);

#[derive(Clone, Copy)]
pub enum Checker {
    Ours,
    /// Nimony's own, once `Sandbox::install` has put it in place.
    Nimsem,
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn success(self) -> Outcome<Run> {
        if self.status == Some(0) { Ok(self) } else { Err(self.describe().into()) }
    }

    pub fn describe(&self) -> String {
        format!("exit status {:?}\n{}{}", self.status, self.stdout, self.stderr)
    }
}

impl Sandbox {
    pub fn new() -> Outcome<Sandbox> {
        Ok(Sandbox(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?))
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> Outcome {
        let path: PathBuf = self.path(relative);
        fs::create_dir_all(path.parent().ok_or("the file has no folder")?)?;
        Ok(fs::write(path, content)?)
    }

    /// Adds a source file with its parsed form, as a build would have left them.
    pub fn add(&self, file: &File, parsed: &str) -> Outcome {
        self.write(&file.path, &file.text)?;
        let earlier: SystemTime = SystemTime::now() - Duration::from_secs(60);
        fs::File::options().write(true).open(self.path(&file.path))?.set_modified(earlier)?;
        self.write(&cached(file, "p.deps.nif"), "(.nif27)\n(stmts)")?;
        self.write(&cached(file, "p.nif"), parsed)
    }

    /// Makes `program` a tool of this installation. Tools find the library through their real path.
    pub fn install(&self, program: &Path, name: impl AsRef<Path>) -> Outcome {
        let target: PathBuf = self.path("bin").join(name);
        fs::create_dir_all(self.path("bin"))?;
        link_or_copy(program, &target)
    }

    pub fn run(&self, program: impl AsRef<OsStr>, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Outcome<Run> {
        let mut command: Command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        for variable in ["NIMONY_HOME", "AOWLSEM_DIAGNOSTICS", "AOWLSEM_MACROS", "AOWLSEM_WARNINGS_OFF"] {
            command.env_remove(variable);
        }
        let Output { status, stdout, stderr } = retry_while_busy(|| command.output())?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Run { status: status.code(), stdout: text(&stdout), stderr: text(&stderr) })
    }

    /// Checks `files` together, in place.
    pub fn check(&self, checker: Checker, files: &[&File], options: &[&str]) -> Outcome<Run> {
        let inputs: Vec<String> = files.iter().map(|file| cached(file, "p.nif")).collect();
        let arguments = ["m"].into_iter().chain(options.iter().copied()).chain(inputs.iter().map(String::as_str));
        match checker {
            Checker::Ours => self.run(AOWLSEM, ["--nimony:."].into_iter().chain(arguments)),
            Checker::Nimsem => self.run(self.path("bin/nimsem"), arguments),
        }
    }

    /// A file that the checker wrote for `file`, with this folder's path left out.
    pub fn output(&self, file: &File, extension: &str) -> Outcome<String> {
        let name: String = cached(file, extension);
        let bytes: Vec<u8> = fs::read(self.path(&name)).map_err(|cause| format!("{name}: {cause}"))?;
        Ok(String::from_utf8_lossy(&bytes).replace(&*self.0.path().canonicalize()?.to_string_lossy(), "."))
    }
}

pub fn link_or_copy(from: &Path, to: &Path) -> Outcome {
    Ok(fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))?)
}

pub fn cached(file: &File, extension: &str) -> String {
    format!("nimcache/{}.{extension}", file.suffix())
}

/// A program that was just copied cannot start while another thread's child still holds it open for writing.
fn retry_while_busy(mut start: impl FnMut() -> std::io::Result<Output>) -> std::io::Result<Output> {
    loop {
        match start() {
            Err(cause) if cause.kind() == std::io::ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
            result => return result,
        }
    }
}
