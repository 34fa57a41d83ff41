//! Programs that use Nimony's real library, built by its driver with aowlsem in the place of nimsem.

use std::path::{Path, PathBuf};

use crate::case::{Case, File, Mark, Role};
use crate::nimony::Nimony;
use crate::sandbox::{Run, Sandbox, cached, link_or_copy};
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
    if case.is_invalid() || !case.has_snapshot {
        let run: Run = drive(&["check"])?;
        if (run.status == Some(0)) == case.is_invalid() {
            return Err(run.describe().into());
        }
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

    // A plugin is a program of its own, so the build leaves no files for it.
    let is_plugin =
        |file: &File| case.main().text.contains(&format!("plugin: \"{}\"", file.path.trim_end_matches(".nim")));
    let mut modules =
        case.files.iter().filter(|file| matches!(file.role, Role::Module | Role::Main) && !is_plugin(file));
    modules.try_for_each(|file| compare_with_nimsem(&sandbox, case, file))
}

/// Has nimsem check `file` again, and expects it to write what the build left.
fn compare_with_nimsem(sandbox: &Sandbox, case: &Case, file: &File) -> Outcome {
    let written = || -> Outcome<String> {
        ["s.nif", "s.idx.nif", "s.deps.nif"].into_iter().map(|extension| sandbox.output(file, extension)).collect()
    };
    let (ours, input): (String, String) = (written()?, cached(file, "p.nif"));
    let options = DRIVER_OPTIONS.into_iter().chain(case.options.iter().map(String::as_str));
    let main_flag: Option<&str> = (file.role == Role::Main).then_some("--isMain");
    sandbox.run(sandbox.path("bin/original"), options.chain(main_flag).chain(["m", &input]))?.success()?;
    expect_same(&written()?, &ours, &format!("the files for {} are not nimsem's", file.path))
}

/// Nimony with aowlsem as `bin/nimsem`, and its own checker as `bin/original`.
fn installation(nimony: &Nimony) -> Outcome<Sandbox> {
    let sandbox: Sandbox = Sandbox::new()?;
    for tool in entries(nimony.nimsem.parent().ok_or("nimsem has no folder")?, Path::is_file) {
        let name = if tool == nimony.nimsem { "original".as_ref() } else { tool.file_name().unwrap_or_default() };
        sandbox.install(&tool, name)?;
    }
    sandbox.install(Path::new(AOWLSEM), "nimsem")?;
    for folder in ["doc", "lib", "src", "vendor"].into_iter().filter(|folder| nimony.root.join(folder).is_dir()) {
        copy_folder(&nimony.root.join(folder), &sandbox.path(folder))?;
    }
    Ok(sandbox)
}

/// A link to the folder would not do: module suffixes depend on real paths.
fn copy_folder(from: &Path, to: &Path) -> Outcome {
    std::fs::create_dir_all(to)?;
    for entry in entries(from, |path| !path.ends_with(".git")) {
        let target: PathBuf = to.join(entry.file_name().unwrap_or_default());
        if entry.is_dir() { copy_folder(&entry, &target)? } else { link_or_copy(&entry, &target)? }
    }
    Ok(())
}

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
