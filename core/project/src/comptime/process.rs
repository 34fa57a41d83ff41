//! Runs a native constant, macro or plugin within limits.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use aowlsem_check::NativeRun;
use aowlsem_diag::Code;
use aowlsem_eval::Limits;

use super::confine::Access;
use crate::fault::{Fallible, fault, unwritable, with_help};
use crate::toolchain;

/// Native code counts no steps, so it gets a second of processor time for this many.
const STEPS_PER_SECOND: u64 = 40_000_000;
/// Code that waits uses no processor time. It is stopped after this many times its allowance.
const WAITING_FACTOR: u64 = 6;
/// Address space for the code, its stacks and the C library.
const SPARE_MEMORY: u64 = 256 << 20;
const MAX_FILE_SIZE: u64 = 256 << 20;

/// Runs `program INPUT ANSWER [SECOND_INPUT]` in `folder`.
pub fn run(program: &str, inputs: &[Vec<u8>], folder: &str, limits: Limits, access: Access) -> Fallible<NativeRun> {
    let parent: &str = crate::paths::folder(program);
    let scratch = tempfile::tempdir_in(parent).map_err(|cause| unwritable(parent, cause))?;
    let [input, answer, types, stdout, stderr]: [PathBuf; 5] =
        ["input.nif", "answer.nif", "types.nif", "stdout", "stderr"].map(|name| scratch.path().join(name));
    let seconds: u64 = limits.steps.unwrap_or(u64::MAX).div_ceil(STEPS_PER_SECOND).max(1);
    let mut command = Command::new(program);
    command.args([&input, &answer, &types].into_iter().take(1 + inputs.len())).stdin(Stdio::null()).process_group(0);
    // The source of a module that is only in memory may be in no real folder.
    if Path::new(folder).is_dir() {
        command.current_dir(folder);
    }
    set_limits(&mut command, seconds, limits.memory.saturating_add(SPARE_MEMORY));
    access.restrict(&mut command)?;
    let status: io::Result<Option<ExitStatus>> = access.within(scratch.path(), || {
        [&input, &types].into_iter().zip(inputs).try_for_each(|(path, content)| fs::write(path, content))?;
        let child: Child = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn()?;
        wait(child, Duration::from_secs(seconds * WAITING_FACTOR))
    })?;
    let status = status.map_err(|cause| fault(Code::ToolFailed, "", format!("cannot run `{program}`: {cause}")))?;
    let Some(status) = status.filter(|status| status.signal() != Some(libc::SIGXCPU)) else {
        let limit = fault(Code::EvaluationLimit, "", format!("the native code ran for more than {seconds} s"));
        return Err(with_help(limit, &format!("`--maxSteps:N` sets this limit, at {STEPS_PER_SECOND} steps a second")));
    };
    Ok(NativeRun {
        failure: (!status.success()).then(|| format!("the native code ended with {status}")),
        stdout: fs::read(stdout).unwrap_or_default(),
        stderr: fs::read(stderr).unwrap_or_default(),
        answer: fs::read(answer).ok(),
    })
}

fn set_limits(command: &mut Command, seconds: u64, memory: u64) {
    let set = move || {
        let limits = [
            (libc::RLIMIT_CPU, seconds),
            (libc::RLIMIT_AS, memory),
            (libc::RLIMIT_FSIZE, MAX_FILE_SIZE),
            (libc::RLIMIT_CORE, 0),
        ];
        for (resource, limit) in limits {
            // SAFETY: the limit outlives the call. It fails only where a lower one is in force already.
            unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit.saturating_add(1) }) };
        }
        Ok(())
    };
    // SAFETY: `set` only makes system calls, which is allowed between `fork` and `exec`.
    unsafe { command.pre_exec(set) };
}

/// The child's status; none if it had to be stopped, with all that it started.
fn wait(mut child: Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
    if let Some(status) = toolchain::wait(&mut child, patience)? {
        return Ok(Some(status));
    }
    // SAFETY: the child leads this group and has not been waited for, so the id is still its own.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    child.wait().map(|_| None)
}
