//! Runs a program on both engines and as a native build, each in a process of its own, and compares the results.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use aowlsem_diag::Code;

use crate::fault::unreadable;
use crate::search::working_dir;
use crate::{Fallible, Installation, Options, fault, toolchain};

/// How much of a differing line is shown.
const MAX_SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// The engines agree with each other, and with the native build if there is one.
    AgreePass,
    /// The engines agree with each other, but not with the native build, or neither could run the program.
    AgreeFail,
    Diverge,
    /// Neither aowlsem nor Nimony accepts the program.
    Rejected,
}

pub struct Comparison {
    pub verdict: Verdict,
    /// The first difference, or why a run failed.
    pub detail: String,
}

pub struct Crosscheck {
    /// The `aowlsem` executable.
    runner: PathBuf,
    nimony: Option<PathBuf>,
    flags: Vec<String>,
    run_flags: Vec<String>,
    native_flags: Vec<String>,
    timeout: Duration,
    scratch: tempfile::TempDir,
}

/// What a process did.
struct Behaviour {
    stdout: Vec<u8>,
    stderr: String,
    /// As a shell would give it; none if it ran out of time.
    status: Option<i32>,
}

/// `path` itself, or the programs directly in that folder. One with a `.msgs` file beside it is not meant to run.
pub fn programs_in(path: &str) -> Fallible<Vec<String>> {
    if !Path::new(path).metadata().map_err(|cause| unreadable(path, cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| unreadable(path, cause))?;
    files.retain(|file| file.extension().is_some_and(|end| end == "nim") && !file.with_extension("msgs").exists());
    files.sort();
    Ok(files.iter().map(|file| file.display().to_string()).collect())
}

fn tool_failure(cause: io::Error) -> Box<aowlsem_diag::Diagnostic> {
    fault(Code::ToolFailed, "", format!("cannot run a program for comparison: {cause}"))
}

impl Crosscheck {
    /// `flags` spell `options` for every command of `runner`, and `run_flags` are for its `run` alone.
    pub fn new(
        runner: PathBuf,
        options: &Options,
        flags: Vec<String>,
        run_flags: Vec<String>,
        timeout: Duration,
    ) -> Fallible<Self> {
        let installation: Option<Installation> = Installation::find(options.nimony_dir.as_deref(), &working_dir()?)?;
        let nimony: Option<PathBuf> = installation.and_then(|installation| installation.tool("nimony"));
        let scratch: tempfile::TempDir = tempfile::tempdir().map_err(tool_failure)?;
        Ok(Crosscheck { runner, nimony, flags, run_flags, native_flags: driver_flags(options), timeout, scratch })
    }

    pub fn has_native_build(&self) -> bool {
        self.nimony.is_some()
    }

    pub fn compare(&self, program: &str) -> Fallible<Comparison> {
        let own = |words: &[&str]| {
            self.observe(Command::new(&self.runner).args(&self.flags).args(words).args(["--", program]))
        };
        let is_source: bool = program.ends_with(".nim");
        let checked: Option<Behaviour> = is_source.then(|| own(&["check", "--diagnostics:nim"])).transpose()?;
        let native: Option<Result<Behaviour, String>> =
            self.nimony.as_ref().filter(|_| is_source).map(|nimony| self.run_natively(nimony, program)).transpose()?;
        if let Some(checked) = checked.filter(|checked| checked.status != Some(0)) {
            let verdict: Verdict = if matches!(native, Some(Err(_))) { Verdict::Rejected } else { Verdict::AgreeFail };
            return Ok(Comparison { verdict, detail: format!("aowlsem rejects it: {}", checked.complaint()) });
        }
        let run_flags: Vec<&str> = self.run_flags.iter().map(String::as_str).collect();
        let run = |engine: &str| own(&[&["run", "--diagnostics:nim", engine], &run_flags[..]].concat());
        let (tree, vm) = (run("--engine:tree")?, run("--engine:vm")?);
        if let Some(detail) = difference(("tree", &tree), ("vm", &vm)) {
            return Ok(Comparison { verdict: Verdict::Diverge, detail });
        }
        let was_stopped: bool = vm.status != Some(0) && vm.stderr.contains(" Error: ");
        let problem: Option<String> = match native {
            Some(Ok(native)) => difference(("native", &native), ("engines", &vm)),
            Some(Err(complaint)) => Some(format!("the native build fails: {complaint}")),
            None => (was_stopped || vm.status.is_none()).then(|| format!("both engines end with {}", vm.ending())),
        };
        Ok(match problem {
            Some(problem) if was_stopped => {
                Comparison { verdict: Verdict::AgreeFail, detail: format!("{problem}\n{}", vm.complaint()) }
            }
            Some(detail) => Comparison { verdict: Verdict::AgreeFail, detail },
            None => Comparison { verdict: Verdict::AgreePass, detail: String::new() },
        })
    }

    fn run_natively(&self, nimony: &Path, program: &str) -> Fallible<Result<Behaviour, String>> {
        let (cache, executable) = (self.scratch.path().join("cache"), self.scratch.path().join("program"));
        let paths: [String; 2] = [format!("--nimcache:{}", cache.display()), format!("--out:{}", executable.display())];
        fs::remove_file(&executable).ok();
        let built: Behaviour =
            self.observe(Command::new(nimony).args(&self.native_flags).args(paths).args(["c", program]))?;
        if built.status != Some(0) {
            return Ok(Err(built.complaint()));
        }
        self.observe(&mut Command::new(executable)).map(Ok)
    }

    /// Output goes to files, so that no pipe fills up while the process is awaited.
    fn observe(&self, command: &mut Command) -> Fallible<Behaviour> {
        let (out, err) = (self.scratch.path().join("stdout"), self.scratch.path().join("stderr"));
        let mut run = || {
            let mut child: Child =
                command.stdin(Stdio::null()).stdout(File::create(&out)?).stderr(File::create(&err)?).spawn()?;
            let status: Option<ExitStatus> = toolchain::wait(&mut child, self.timeout)?;
            if status.is_none() {
                child.kill().and_then(|()| child.wait())?;
            }
            let status: Option<i32> =
                status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
            Ok(Behaviour {
                stdout: fs::read(&out)?,
                stderr: String::from_utf8_lossy(&fs::read(&err)?).into_owned(),
                status,
            })
        };
        run().map_err(tool_failure)
    }
}

/// The options that make Nimony's driver build the same program.
fn driver_flags(options: &Options) -> Vec<String> {
    let listed = [
        ("define", &options.target.defines),
        ("path", &options.paths),
        ("passC", &options.pass_c),
        ("passL", &options.pass_l),
    ];
    let mut flags: Vec<String> = vec!["--silentMake".to_owned()];
    flags.extend(listed.iter().flat_map(|(key, values)| values.iter().map(move |value| format!("--{key}:{value}"))));
    flags.extend(options.check.compat.then(|| "--compat".to_owned()));
    flags.extend(
        options.engines.bound_checks.map(|is_on| format!("--boundchecks:{}", if is_on { "on" } else { "off" })),
    );
    flags
}

impl Behaviour {
    fn ending(&self) -> String {
        self.status.map_or("a timeout".to_owned(), |status| format!("status {status}"))
    }

    fn complaint(&self) -> String {
        let printed: String = format!("{}\n{}", self.stderr, String::from_utf8_lossy(&self.stdout));
        let line: Option<&str> = printed.lines().find(|line| line.to_lowercase().contains("error"));
        line.map_or_else(|| self.ending(), str::to_owned)
    }
}

/// The first difference in output or in exit status.
fn difference((name, ours): (&str, &Behaviour), (other_name, theirs): (&str, &Behaviour)) -> Option<String> {
    let endings = || format!("{name} ends with {}, {other_name} with {}", ours.ending(), theirs.ending());
    if ours.status.is_none() || theirs.status.is_none() {
        return (ours.status != theirs.status).then(endings);
    }
    let [mut our_lines, mut their_lines] = [ours, theirs].map(|run| run.stdout.split_inclusive(|&byte| byte == b'\n'));
    let show = |line: Option<&[u8]>| {
        line.map_or("no line".to_owned(), |line| {
            format!("{:?}", String::from_utf8_lossy(&line[..line.len().min(MAX_SHOWN)]))
        })
    };
    for number in 1.. {
        match (our_lines.next(), their_lines.next()) {
            (None, None) => break,
            (a, b) if a != b => {
                return Some(format!("line {number}: {name} has {}, {other_name} has {}", show(a), show(b)));
            }
            _ => {}
        }
    }
    (ours.status != theirs.status).then(endings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_difference() {
        let run = |stdout: &str, status| Behaviour { stdout: stdout.into(), stderr: String::new(), status };
        let compare = |a, b| difference(("a", &a), ("b", &b));
        assert_eq!(compare(run("x\n", Some(3)), run("x\n", Some(3))), None);
        assert_eq!(
            compare(run("x\ny\n", Some(0)), run("x\n", Some(0))).unwrap(),
            r#"line 2: a has "y\n", b has no line"#
        );
        assert_eq!(compare(run("", Some(0)), run("", Some(1))).unwrap(), "a ends with status 0, b with status 1");
        assert_eq!(compare(run("x", None), run("", Some(0))).unwrap(), "a ends with a timeout, b with status 0");
    }
}
