//! Programs that use Nimony's real library, built by its driver with aowlsem in the place of nimsem.

use std::path::Path;

use crate::case::{Case, Mark};
use crate::nimony::Nimony;
use crate::sandbox::{Run, Sandbox, cached};
use crate::snapshot::{expect_same, read};
use crate::{AOWLSEM, Outcome, check, entries};

/// What the driver passes to the checker in a default build.
const DRIVER_OPTIONS: [&str; 2] = ["--define:nimNativeAlloc", "--define:nimNativeIo"];

pub fn check(case: &Case, nimony: &Nimony) -> Outcome {
    let sandbox: Sandbox = installation(nimony)?;
    case.files.iter().try_for_each(|file| sandbox.write(&file.path, &file.text))?;
    let drive = |command: &[&str]| {
        let options = case.options.iter().map(String::as_str);
        sandbox.run(sandbox.path("bin/nimony"), options.chain(command.iter().copied()).chain([&*case.main().path]))
    };
    if case.is_invalid() {
        let run: Run = drive(&["check"])?;
        return check::expect_marks(case, run.stdout.lines().filter_map(one_line_mark).collect(), &run.describe());
    }

    let build: Run = drive(&["c"])?.success()?;
    check::expect_marks(case, build.stdout.lines().filter_map(one_line_mark).collect(), &build.stdout)?;
    let name: &str = case.main().path.trim_end_matches(".nim");
    let program: String = format!("nimcache/{}/{name}", case.main().suffix());
    let printed: String = sandbox.run(sandbox.path(&program), [""; 0])?.success()?.stdout;
    expect_same(&read(&case.beside("output"))?, &printed, "the program's output is not that of its `.output` file")?;
    if case.differs {
        return Ok(());
    }

    let ours: String = sandbox.output(case.main(), "s.nif")?;
    let input: String = cached(case.main(), "p.nif");
    let options = DRIVER_OPTIONS.into_iter().chain(case.options.iter().map(String::as_str));
    sandbox.run(sandbox.path("bin/original"), options.chain(["m", "--isMain", &input]))?.success()?;
    expect_same(&sandbox.output(case.main(), "s.nif")?, &ours, "the typed module is not nimsem's")
}

/// Nimony with aowlsem as `bin/nimsem`, and its own checker as `bin/original`.
fn installation(nimony: &Nimony) -> Outcome<Sandbox> {
    let sandbox: Sandbox = Sandbox::new()?;
    for tool in entries(nimony.nimsem.parent().ok_or("nimsem has no folder")?, Path::is_file) {
        let name = if tool == nimony.nimsem { "original".as_ref() } else { tool.file_name().unwrap_or_default() };
        sandbox.install(&tool, name)?;
    }
    sandbox.install(Path::new(AOWLSEM), "nimsem")?;
    for folder in ["lib", "src", "vendor"] {
        link_folder(nimony.root.join(folder), sandbox.path(folder))?;
    }
    Ok(sandbox)
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link_folder;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as link_folder;

/// The diagnostic in `file(line, col) Error: text [E0300]`.
fn one_line_mark(line: &str) -> Option<Mark> {
    let (file, rest) = line.split_once('(')?;
    let (place, rest) = rest.split_once(") ")?;
    let severity: &str =
        rest.split_once(':').map(|parts| parts.0).filter(|word| matches!(*word, "Error" | "Warning"))?;
    let code: &str = rest.strip_suffix(']')?.rsplit_once('[')?.1;
    let line: u64 = place.split_once(',')?.0.parse().ok()?;
    Some(Mark { file: file.to_owned(), line, severity: severity.to_lowercase(), code: code.to_owned() })
}
