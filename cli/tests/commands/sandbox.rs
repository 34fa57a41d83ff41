//! A folder to run the executable in, and the modules that the tests are made of.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const TOOLCHAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/toolchain");
pub const AOWLSEM: &str = env!("CARGO_BIN_EXE_aowlsem");

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, text: &str) -> Run {
        assert!(self.status == Some(1) && self.stderr.contains(text), "{self:#?}");
        self
    }
}

impl Sandbox {
    /// Its path has a space, a quote and an accent, as a user's may.
    pub fn new() -> Self {
        Sandbox(tempfile::Builder::new().prefix("zoë's work").tempdir().unwrap())
    }

    /// For tests in which Nimony's own tools run.
    pub fn plain() -> Self {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `NAME.nim` with these statements.
    pub fn module(&self, name: &str, statements: &[&str]) {
        self.write(&format!("{name}.nim"), parsed(name, statements));
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env("NIMONY_HOME", TOOLCHAIN)
            .env_remove("AOWLSEM_DIAGNOSTICS")
            .env_remove("AOWLSEM_MACROS");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(AOWLSEM).args(arguments))
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The path of the file in the cache that has this ending and belongs to the module `name`.
    #[track_caller]
    pub fn cached(&self, name: &str, ending: &str) -> String {
        let is_it = |file: &String| file.starts_with(&name[..3]) && file.split_once('.').unwrap().1 == ending;
        format!("nimcache/{}", self.names_in("nimcache").into_iter().find(is_it).expect(name))
    }

    pub fn typed(&self, name: &str) -> String {
        self.read(&self.cached(name, "s.nif"))
    }

    /// The checked files in the cache that `work` replaces, each as three letters of its module and its ending.
    pub fn renewed_by(&self, work: impl FnOnce()) -> Vec<String> {
        let state = || -> BTreeMap<_, _> {
            let version = |name: &String| {
                fs::metadata(self.path("nimcache").join(name)).map(|file| (file.ino(), file.modified().unwrap()))
            };
            let checked = self.names_in("nimcache").into_iter().filter(|name| name.contains(".s."));
            checked.map(|name| (name.clone(), version(&name).unwrap())).collect()
        };
        let before = state();
        work();
        let renewed = state().into_iter().filter(|(name, version)| before.get(name) != Some(version));
        renewed.map(|(name, _)| format!("{}.{}", &name[..3], name.split_once('.').unwrap().1)).collect()
    }
}

/// A module with one statement to a line. `@L` in a statement stands for its line.
pub fn parsed(name: &str, statements: &[&str]) -> String {
    let line = |(line, statement): (usize, &&str)| format!("\n {}", statement.replace("@L", &format!("@,{line}")));
    format!("(stmts@,1,{name}.nim{})", statements.iter().enumerate().map(line).collect::<String>())
}

/// `proc NAME*[T](x, y: T): T = BODY`
pub fn generic(name: &str, body: &str) -> String {
    format!(
        "(proc@L {name} x . (typevars (typevar T . . . .)) (params (param x . . T .) (param y . . T .)) T . . (stmts {body}))"
    )
}

/// `proc NAME*(): int = BODY`
pub fn routine(name: &str, body: &str) -> String {
    format!("(proc@L {name}@5 x . . (params) int . . (stmts {body}))")
}

/// `main` instantiates a generic of `middle`, which calls one of `bottom`; `aside` calls only its ordinary routine.
pub fn layered(sandbox: &Sandbox) {
    bottom(sandbox, "x", "1");
    sandbox.module("middle", &["(import@L bottom)", &generic("relay", "(call pick x y)")]);
    sandbox.module("aside", &["(import@L bottom)", &routine("side", "(call plain)")]);
    sandbox.module("main", &["(import@L middle aside)", "(let@L n . . . (call relay 1 2))"]);
}

pub fn bottom(sandbox: &Sandbox, generic_body: &str, plain_body: &str) {
    sandbox.module("bottom", &[&generic("pick", generic_body), &routine("plain", plain_body)]);
}
