//! Builds both libraries, and programs in C and Nimony against them.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use aowlsem_project::Installation;
use tempfile::{TempDir, tempdir};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const SYSTEM_LIBRARIES: [&str; 3] = ["-lpthread", "-ldl", "-lm"];

/// The folder of both libraries, which `cargo test` does not build by itself.
static LIBRARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let profile = folder.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
    output_of(Command::new(env!("CARGO")).args(["build", "-p", "aowlsem-capi", "--profile", &profile]));
    folder
});

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Writes directly, since the test harness hides what `eprintln!` prints.
fn skip(what: &str) {
    std::io::stderr().write_all(format!("skipped: {what}\n").as_bytes()).unwrap();
}

fn static_link() -> Vec<String> {
    [LIBRARIES.join("libaowlsem.a").display().to_string()]
        .into_iter()
        .chain(SYSTEM_LIBRARIES.map(String::from))
        .collect()
}

fn shared_link() -> Vec<String> {
    let folder = LIBRARIES.display();
    vec![format!("-L{folder}"), format!("-Wl,-rpath,{folder}"), "-laowlsem".into(), "-lpthread".into()]
}

/// A folder that holds `source` built as `program`.
fn compile(source: &str, link: &[String]) -> TempDir {
    let folder = tempdir().unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-Iinclude", source]).args(link).current_dir(ROOT);
    output_of(cc.arg("-o").arg(folder.path().join("program")));
    folder
}

fn program_in(folder: &TempDir) -> Command {
    let mut program = Command::new(folder.path().join("program"));
    program.current_dir(folder);
    program
}

#[test]
fn the_committed_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{ROOT}/cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(format!("{ROOT}/capi/src/lib.rs")).generate();
    let (mut generated, path) = (Vec::new(), format!("{ROOT}/include/aowlsem.h"));
    bindings.unwrap().write(&mut generated);
    if env::var_os("AOWLSEM_BLESS").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read(path).unwrap() == generated, "run `AOWLSEM_BLESS=1 cargo test -p aowlsem-capi header`");
}

#[test]
fn the_header_is_also_cpp() {
    let arguments = ["-fsyntax-only", "-Wall", "-Werror", "-Iinclude", "-xc++", "capi/tests/interface.c"];
    if Command::new("c++").arg("--version").output().is_err() {
        return skip("the header as C++, for want of a C++ compiler");
    }
    output_of(Command::new("c++").args(arguments).current_dir(ROOT));
}

#[test]
fn the_shared_library_has_its_soname_and_exports_only_the_interface() {
    let library = LIBRARIES.join("libaowlsem.so");
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only"]).arg(&library));
    let mut names: Vec<_> = symbols.lines().filter_map(|line| line.split(' ').next_back()).collect();
    names.sort_unstable();
    assert_eq!(names, include_str!("exports.txt").lines().collect::<Vec<_>>());
    assert!(output_of(Command::new("readelf").arg("-d").arg(&library)).contains("[libaowlsem.so.1]"));
}

#[test]
fn the_c_example_runs_against_both_libraries() {
    for link in [static_link(), shared_link()] {
        let folder = compile("capi/examples/check.c", &link);
        fs::write(folder.path().join("good.p.nif"), "(stmts@,1,good.nim (let@4 n . . . 1@4))").unwrap();
        fs::write(folder.path().join("bad.p.nif"), "(stmts@,1,bad.nim (let@4 n . . . nothing@4))").unwrap();
        assert!(output_of(program_in(&folder).args(["good.p.nif", "--noSystem"])).contains("(glet@4 :n.0."));
        let rejected = program_in(&folder).args(["bad.p.nif", "--noSystem"]).output().unwrap();
        assert_eq!(rejected.status.code(), Some(1));
        assert!(rejected.stderr.starts_with(b"bad.nim:1: E0100"));
    }
}

#[test]
fn the_interface_holds_and_leaves_no_file_and_no_leak() {
    let folder = compile("capi/tests/interface.c", &shared_link());
    assert_eq!(output_of(&mut program_in(&folder)), "ok\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    if Command::new("valgrind").arg("--version").output().is_err() {
        return skip("the C tests under valgrind, which is not installed");
    }
    let checks = ["-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    output_of(Command::new("valgrind").args(checks).arg("./program").current_dir(&folder));
}

#[test]
fn the_nimony_example_links_statically_and_runs() {
    let Some(nimony) = Installation::find(None, ROOT).unwrap().and_then(|installation| installation.tool("nimony"))
    else {
        return skip("the Nimony example, for want of Nimony");
    };
    // With this define the program has its own copy of mimalloc, which the library must not clash with.
    let has_mimalloc = nimony.parent().unwrap().join("../vendor/mimalloc/src").exists();
    for defines in [None].into_iter().chain(has_mimalloc.then_some(Some("-d:useMimalloc"))) {
        let (folder, root) = (tempdir().unwrap(), Path::new(ROOT).canonicalize().unwrap());
        let options = [format!("--path:{}/include", root.display()), format!("--passL:-L{}", LIBRARIES.display())];
        let mut build = Command::new(&nimony);
        build.args(options).args(defines).args(["--out:program", "c"]).arg(root.join("capi/examples/recheck.nim"));
        output_of(build.current_dir(&folder));
        let printed = output_of(&mut program_in(&folder));
        assert!(printed.starts_with("answr: Rejected\n  line 2, code 100"), "{printed}");
        assert!(printed.contains("answer: Accepted") && printed.contains(":copy.0."), "{printed}");
    }
}
