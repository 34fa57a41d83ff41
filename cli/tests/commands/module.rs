//! Both forms of `m`.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::{AOWLSEM, Run, Sandbox, TOOLCHAIN, layered, parsed};

const GOOD: &str = "(let@L n x . . 1)";
const BAD: &str = "(let@L n . . . nothing@8)";

#[test]
fn three_files_appear_beside_the_input_and_are_left_alone_while_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write("nimcache/one.p.nif", parsed("one", &[GOOD]));
    let check = || drop(sandbox.run(&["--noSystem", "--flags", "m", "--isMain", "nimcache/one.p.nif"]).succeeds());
    assert_eq!(sandbox.renewed_by(check), ["one.s.deps.nif", "one.s.idx.nif", "one.s.nif"]);
    assert!(sandbox.renewed_by(check).is_empty());
}

#[test]
fn the_names_of_the_outputs_follow_that_of_the_input() {
    let sandbox = Sandbox::new();
    let text = parsed("one", &["(let@L#about# n x . . 1)"]);
    sandbox.write("doc/one.pc.nif", &text);
    sandbox
        .write("aif/one.p.aif", format!("\u{feff}(.aif27)\r\n(.vendor \"other\")\r\n{}", text.replace('\n', "\r\n")));
    sandbox.run(&["m", "--noSystem", "doc/one.pc.nif"]).succeeds();
    sandbox.run(&["m", "--noSystem", "aif/one.p.aif"]).succeeds();
    assert_eq!(sandbox.names_in("doc"), ["one.pc.nif", "one.s.deps.nif", "one.sc.idx.nif", "one.sc.nif"]);
    assert_eq!(sandbox.names_in("aif"), ["one.p.aif", "one.s.aif", "one.s.deps.aif", "one.s.idx.aif"]);
    assert_eq!(sandbox.read("aif/one.s.aif"), sandbox.read("doc/one.sc.nif"));
}

#[test]
fn the_form_of_diagnostics_follows_the_name_the_environment_and_the_option() {
    let sandbox = Sandbox::new();
    sandbox.write("one.p.nif", parsed("one", &[BAD]));
    symlink(AOWLSEM, sandbox.path("nimsem")).unwrap();
    let as_nimsem = |variable: &str, options: &[&str]| {
        let mut command = sandbox.command(sandbox.path("nimsem"));
        Run::of(command.env("AOWLSEM_DIAGNOSTICS", variable).args(["m", "--noSystem", "one.p.nif"]).args(options))
    };
    assert!(as_nimsem("", &[]).stdout.starts_with("one.nim(1, 9) Error: "));
    as_nimsem("json", &[]).fails_with("\"E0100\"");
    as_nimsem("json", &["--diagnostics:human"]).fails_with("error[E0100]");
    as_nimsem("xml", &[]).fails_with("AOWLSEM_DIAGNOSTICS");
    sandbox.run(&["m", "--noSystem", "one.p.nif"]).fails_with("error[E0100]");
    assert_eq!(sandbox.names_in(""), ["nimsem", "one.p.nif"]);
}

#[test]
fn a_named_output_gets_the_tree_even_with_errors_but_then_no_index() {
    let sandbox = Sandbox::new();
    sandbox.write("one.p.nif", parsed("one", &[GOOD]));
    assert_eq!(
        sandbox.run(&["m", "--noSystem", "--diagnostics:json", "one.p.nif", "out.s.nif"]).succeeds().stderr,
        "[]\n"
    );
    assert_eq!(sandbox.run(&["m", "--noSystem", "one.p.nif", "-"]).succeeds().stdout, sandbox.read("out.s.nif"));
    sandbox.write("one.p.nif", parsed("one", &[BAD]));
    sandbox.run(&["m", "--noSystem", "one.p.nif", "out.s.nif"]).fails_with("`nothing`");
    assert!(sandbox.read("out.s.nif").contains("(err") && !sandbox.path("out.s.idx.nif").exists());
    let piped = sandbox.run(&["m", "--noSystem", "--diagnostics:nim", "one.p.nif", "-"]).fails_with("Error:");
    assert_eq!(piped.stdout, sandbox.read("out.s.nif"));
}

#[test]
fn imports_that_are_missing_or_stale_are_checked_first() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    let before = sandbox.run(&["m", "main.p.nif", "-"]).fails_with("main.p.nif");
    assert!(before.stdout.is_empty());
    fs::copy(sandbox.path("main.nim"), sandbox.path("main.p.nif")).unwrap();
    let typed = || sandbox.run(&["m", "main.p.nif", "-"]).succeeds().stdout;
    let first = typed();
    assert!(first.contains(":pick.0.I") && sandbox.renewed_by(|| drop(typed())).is_empty());
    crate::sandbox::bottom(&sandbox, "y", "1");
    assert_ne!(typed(), first);
    sandbox.module("bottom", &["(let@L pick x . . nothing)"]);
    assert!(!sandbox.run(&["m", "main.p.nif", "-"]).fails_with("`nothing`").stderr.contains("relay"));
}

#[test]
fn an_import_under_when_is_checked_even_for_the_driver() {
    let sandbox = Sandbox::new();
    sandbox.module("hidden", &[GOOD]);
    sandbox.write(
        "nimcache/one.p.nif",
        parsed("one", &["(when@L (elif (true) (stmts (import hidden))))", "(let@L m . . . n)"]),
    );
    sandbox.run(&["m", "--noSystem", "nimcache/one.p.nif"]).succeeds();
    assert!(sandbox.typed("one").contains("n.0.hid"));
}

#[test]
fn checked_files_stand_in_for_system_and_imports_with_nothing_installed() {
    let sandbox = Sandbox::new();
    fs::copy(format!("{TOOLCHAIN}/lib/std/system.nim"), sandbox.path("system.p.nif")).unwrap();
    sandbox.write("shapes.p.nif", parsed("elsewhere/shapes", &["(let@L sides x . int 4)"]));
    sandbox.write("one.p.nif", parsed("one", &["(import@L shapes)", "(let@L n . . int sides)"]));
    let bare = |arguments: &[&str]| Run::of(sandbox.command(AOWLSEM).env_clear().args(arguments));
    bare(&["m", "one.p.nif", "-"]).fails_with("NIMONY_HOME");
    bare(&["m", "--isSystem", "system.p.nif", "system.s.nif"]).succeeds();
    bare(&["m", "--sys:system.s.nif", "shapes.p.nif", "shapes.s.nif"]).succeeds();
    let run = bare(&["m", "--sys:system.s.nif", "--imp:shapes.s.nif", "one.p.nif", "-"]).succeeds();
    assert!(run.stdout.contains("sides.0.shapes") && !sandbox.path("nimcache").exists());
}

#[test]
fn nimony_is_found_by_option_variable_own_folder_or_path() {
    let sandbox = Sandbox::new();
    sandbox.write("one.p.nif", parsed("one", &["(let@L n . . . yes)"]));
    Run::of(sandbox.command("cp").args(["-R", TOOLCHAIN, "home"])).succeeds();
    Run::of(sandbox.command("cp").args([AOWLSEM, "home/bin/nimsem"])).succeeds();
    sandbox.write("home/bin/nimony", "");
    let check = |program: &str, variable: (&str, String), options: &[&str]| {
        let mut command = sandbox.command(program);
        Run::of(
            command.env_remove("NIMONY_HOME").env(variable.0, variable.1).args(["m", "one.p.nif", "-"]).args(options),
        )
    };
    let (wrong_home, home_import) = (|| ("NIMONY_HOME", "nowhere".to_owned()), "\"home/lib/std/system.nim\"");
    check(AOWLSEM, wrong_home(), &[]).fails_with("NIMONY_HOME names `nowhere`");
    assert!(check(AOWLSEM, wrong_home(), &["--nimony:home"]).succeeds().stdout.contains(home_import));
    assert!(check("home/bin/nimsem", wrong_home(), &[]).succeeds().stdout.contains(home_import));
    let path = format!("{}:/usr/bin:/bin", sandbox.path("home/bin").display());
    assert!(check(AOWLSEM, ("PATH", path), &[]).succeeds().stdout.contains(home_import));
}
