//! Writes a generated program to a folder, or shows how the executable's time and memory grow with its size.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use aowlsem_bench::shapes::{SIZES, Shape};
use aowlsem_bench::{Folder, Library, MAIN};

const USAGE: &str = "usage: scale write FOLDER SHAPE SIZE\n       scale measure AOWLSEM [SHAPE[:SIZE]...]";
const RUNS: usize = 3;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome: Option<()> = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["write", folder, shape, size] => write(folder, shape, size),
        ["measure", executable, shapes @ ..] => measure(executable, shapes),
        _ => None,
    };
    if outcome.is_none() {
        eprintln!("{USAGE}\nshapes: {}", Shape::all().map(|shape| shape.name).collect::<Vec<_>>().join(" "));
    }
    ExitCode::from(if outcome.is_some() { 0 } else { 2 })
}

fn write(path: &str, shape: &str, size: &str) -> Option<()> {
    let (shape, size): (Shape, usize) = (Shape::named(shape)?, size.parse().ok().filter(|&size| size > 0)?);
    if Path::new(path).read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        eprintln!("{path} is not empty");
        return None;
    }
    let folder: Folder = Folder::enter(Path::new(path), Library::find());
    folder.uncheck(&folder.write(&shape.generate(size)));
    println!("{}\nIn {path}, run: aowlsem check {} {MAIN}", folder.library.describe(), folder.library_option());
    Some(())
}

fn measure(executable: &str, requests: &[&str]) -> Option<()> {
    let executable: PathBuf =
        Path::new(executable).canonicalize().map_err(|cause| eprintln!("{executable}: {cause}")).ok()?;
    let parse = |request: &&str| match request.split_once(':') {
        Some((name, size)) => Some((Shape::named(name)?, size.parse().ok().filter(|&size| size >= 10)?)),
        None => Some((Shape::named(request)?, SIZES[1])),
    };
    let mut shapes: Vec<(Shape, usize)> = requests.iter().map(parse).collect::<Option<_>>()?;
    if shapes.is_empty() {
        shapes.extend(Shape::all().map(|shape| (shape, SIZES[1])));
    }
    println!("{}\n", Library::find().describe());
    println!("| Shape | Size | CPU ms at a tenth | CPU ms | Growth | Peak MiB at a tenth | Peak MiB | Growth |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (shape, size) in shapes {
        let [small, large]: [Cost; 2] = [size / 10, size].map(|size| cost(&executable, shape, size));
        let pair = |small: f64, large: f64| format!("{small:7.1} | {large:8.1} | {:5.1}x", large / small);
        let (time, memory) = (pair(small.milliseconds, large.milliseconds), pair(small.mebibytes, large.mebibytes));
        println!("| {:17} | {size:6} | {time} | {memory} |", shape.name);
    }
    Some(())
}

struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

/// That of the fastest of a few runs of `check`, with `std/system` already checked.
fn cost(executable: &Path, shape: Shape, size: usize) -> Cost {
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    // A child's peak memory starts at its parent's, so this process leaves the generating to another.
    let mut writer = Command::new(env::current_exe().expect("this program has a path"));
    writer.arg("write").arg(scratch.path()).args([shape.name, &size.to_string()]).stdout(Stdio::null());
    assert!(writer.status().is_ok_and(|status| status.success()), "cannot write {}", shape.name);
    let folder: Folder = Folder::with(Library::find());
    let cache: PathBuf = scratch.path().join(&folder.cache.folder);
    let check = |_| {
        for file in cache.read_dir().expect("the cache was written").flatten() {
            let name: String = file.file_name().to_string_lossy().into_owned();
            if name.contains(".s.") && !name.starts_with(aowlsem_project::SYSTEM_SUFFIX) {
                std::fs::remove_file(file.path()).expect("the cache is writable");
            }
        }
        let mut command = Command::new(executable);
        command.args(["check", &folder.library_option(), MAIN]).current_dir(&scratch);
        let (status, cost) = run(command.stdout(Stdio::null()).stderr(Stdio::null()));
        assert_eq!(status, Some(i32::from(!shape.is_valid())), "the exit status for {} at {size}", shape.name);
        cost
    };
    // The first run also checks `std/system` again, since another program checked it last.
    (0..=RUNS).map(check).min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds)).expect("there were runs")
}

#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
fn run(command: &mut Command) -> (Option<i32>, Cost) {
    let child = command.spawn().expect("the executable starts");
    let mut status: i32 = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers are to live locals.
    let usage: libc::rusage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert!(libc::wait4(child.id() as libc::pid_t, &raw mut status, 0, &raw mut usage) > 0);
        usage
    };
    let milliseconds = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    let units_per_mebibyte: f64 = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };
    let cost = Cost {
        milliseconds: milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
        mebibytes: usage.ru_maxrss as f64 / units_per_mebibyte,
    };
    (libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)), cost)
}
