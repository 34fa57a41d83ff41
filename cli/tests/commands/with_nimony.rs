//! Beside a real Nimony, where one is installed.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Command;

use aowlsem_project::Installation;

use crate::sandbox::{AOWLSEM, Run, Sandbox};

/// The root of a built Nimony. Without one, `test` is reported as skipped.
pub fn installed_root(test: &str) -> Option<String> {
    let Some(nimony) = Installation::find(None, "/").unwrap().filter(|nimony| nimony.tool("nimony").is_some()) else {
        // Written directly, since the test harness hides what `eprintln!` prints.
        std::io::stderr().write_all(format!("skipped: {test}, for want of Nimony\n").as_bytes()).unwrap();
        return None;
    };
    Some(nimony.root)
}

/// The root of a built Nimony, and a program whose generic reaches the main module through another.
fn project(test: &str) -> Option<(String, Sandbox)> {
    let root = installed_root(test)?;
    let sandbox = Sandbox::plain();
    sandbox.write("bottom.nim", "proc pick*[T](x, y: T): T = x\n");
    sandbox.write("middle.nim", "import bottom\nproc relay*[T](x, y: T): T = pick(x, y)\n");
    sandbox.write("main.nim", "import std/syncio, middle\necho relay(1, 2)\n");
    Some((root, sandbox))
}

#[test]
fn the_driver_carries_on_from_check_and_would_have_left_the_same_bytes() {
    let Some((root, sandbox)) = project("`check` beside the driver") else { return };
    let driver = |options: &[&str]| {
        Run::of(sandbox.command(format!("{root}/bin/nimony")).args(options).args(["check", "main.nim"]))
    };
    sandbox.run(&["check", "main.nim", &format!("--nimony:{root}")]).succeeds();
    assert!(!driver(&["--report"]).succeeds().stdout.contains("nimsem"));
    driver(&["--nimcache:theirs"]).succeeds();
    for name in ["bottom", "middle", "main"] {
        assert_eq!(sandbox.typed(name), sandbox.read(&sandbox.cached(name, "s.nif").replace("nimcache", "theirs")));
    }
}

#[test]
fn as_nimsem_an_edit_to_a_generic_reaches_the_running_program() {
    let Some((root, sandbox)) = project("the drop-in under the driver") else { return };
    std::fs::create_dir(sandbox.path("home")).unwrap();
    Run::of(Command::new("cp").arg("-RL").arg(format!("{root}/bin")).arg(sandbox.path("home"))).succeeds();
    Run::of(sandbox.command("cp").args([AOWLSEM, "home/bin/nimsem"])).succeeds();
    symlink(format!("{root}/lib"), sandbox.path("home/lib")).unwrap();
    let build =
        || Run::of(sandbox.command("home/bin/nimony").args(["--report", "--out:program", "c", "main.nim"])).succeeds();
    let printed = || Run::of(&mut sandbox.command("./program")).succeeds().stdout;
    assert!(build().stdout.contains("nimsem"));
    assert_eq!(printed(), "1\n");
    sandbox.write("bottom.nim", "proc pick*[T](x, y: T): T = y\n");
    build();
    assert_eq!(printed(), "2\n");
    assert!(!build().stdout.contains("nimsem"));
}
