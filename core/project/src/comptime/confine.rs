//! Keeps code that `--macros:auto` builds natively to what interpreted code can do: compute, and read files.

use std::fmt::Display;
use std::path::Path;
use std::process::Command;

use aowlsem_diag::{Code, Diagnostic};

use crate::fault::{Fallible, fault, with_help};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    /// That of the user, as under nimsem.
    Full,
}

impl Access {
    /// Runs `work`, which with the threads and processes that it starts may write only in `folder`.
    pub fn within<T: Send>(self, folder: &Path, work: impl FnOnce() -> T + Send) -> Fallible<T> {
        if self == Access::Full {
            return Ok(work());
        }
        // The restriction is for good, so it gets a thread of its own.
        let confined = || system::restrict_thread(folder).map(|()| work()).map_err(unavailable);
        std::thread::scope(|scope| scope.spawn(confined).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Leaves the process of `command` no environment, and only the system calls that computing and reading need.
    pub fn restrict(self, command: &mut Command) -> Fallible<()> {
        if self == Access::Full { Ok(()) } else { system::filter_calls(command.env_clear()).map_err(unavailable) }
    }
}

fn unavailable(cause: impl Display) -> Box<Diagnostic> {
    let failure = fault(Code::Unsupported, "", format!("native code cannot be confined on this system: {cause}"));
    with_help(failure, "`--macros:compiled` runs it with all your rights")
}

#[cfg(target_os = "linux")]
mod system {
    use std::error::Error;
    use std::os::unix::process::CommandExt;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
        path_beneath_rules,
    };
    use libc::*;
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::{Command, Path};

    /// The first version of Landlock that also stops a file from being truncated.
    const NEEDED: ABI = ABI::V3;

    #[rustfmt::skip]
    const ALLOWED_CALLS: &[c_long] = &[
        SYS_execve, SYS_exit, SYS_exit_group, SYS_getpid, SYS_gettid, SYS_set_tid_address, SYS_set_robust_list,
        SYS_rseq, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_futex, SYS_sched_yield,
        SYS_sched_getaffinity, SYS_clock_gettime, SYS_clock_nanosleep, SYS_getrandom,
        SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
        SYS_openat, SYS_close, SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_ftruncate,
        SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_getdents64, SYS_getcwd, SYS_readlinkat,
        #[cfg(target_arch = "x86_64")] SYS_arch_prctl,
        #[cfg(target_arch = "x86_64")] SYS_access,
        #[cfg(target_arch = "x86_64")] SYS_readlink,
    ];

    pub fn restrict_thread(folder: &Path) -> Result<(), Box<dyn Error>> {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_write(NEEDED))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessNet::from_all(ABI::V4))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .add_rules(path_beneath_rules([folder, Path::new("/dev/null")], AccessFs::from_write(NEEDED)))?
            .restrict_self()?;
        Ok(())
    }

    pub fn filter_calls(command: &mut Command) -> Result<(), Box<dyn Error>> {
        let rules = ALLOWED_CALLS.iter().map(|&call| (call, Vec::new())).collect();
        let (refusal, architecture) = (SeccompAction::Errno(EPERM as u32), std::env::consts::ARCH.try_into()?);
        let filter: BpfProgram = SeccompFilter::new(rules, refusal, SeccompAction::Allow, architecture)?.try_into()?;
        let apply = move || seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error());
        // SAFETY: `apply` only makes system calls, which is allowed between `fork` and `exec`.
        unsafe { command.pre_exec(apply) };
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Command, Path};

    const NEEDS_LINUX: Result<(), &str> = Err("that needs Linux");

    pub fn restrict_thread(_: &Path) -> Result<(), &'static str> {
        NEEDS_LINUX
    }

    pub fn filter_calls(_: &mut Command) -> Result<(), &'static str> {
        NEEDS_LINUX
    }
}
