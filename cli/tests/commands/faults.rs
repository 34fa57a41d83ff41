//! Wrong arguments, damaged files, and outputs that cannot be written.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::sandbox::{AOWLSEM, Run, Sandbox, bottom, layered, parsed};

const NOBODY: u32 = 65_534;

#[test]
fn wrong_arguments_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("cut.p.nif", "(stmts (let");
    sandbox.write("old.p.nif", "(.nif24)(stmts)");
    sandbox.write("two.p.nif", "(stmts)(stmts)");
    let cases: [(&[&str], &str); 11] = [
        (&[], "no command"),
        (&["frobnicate"], "`frobnicate`"),
        (&["m", "--colour", "cut.p.nif"], "`--colour`"),
        (&["m", "--os:plan9", "cut.p.nif"], "`plan9`"),
        (&["m", "gone.p.nif"], "`gone.p.nif`"),
        (&["m", "cut.p.nif"], "`cut.p.nif` is malformed"),
        (&["m", "old.p.nif"], "version"),
        (&["m", "two.p.nif"], "`two.p.nif` is malformed"),
        (&["m", "main.nim"], "aowlsem check main.nim"),
        (&["check", "gone.nim"], "`gone.nim`"),
        (&["e", "cut.p.nif"], "not supported"),
    ];
    for (arguments, cause) in cases {
        assert!(sandbox.run(arguments).fails_with(cause).stdout.is_empty());
    }
    assert_eq!(sandbox.names_in("").len(), 3);
}

#[test]
fn a_missing_or_damaged_import_is_named() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    sandbox.run(&["check", "main.nim"]).succeeds();
    let input = sandbox.cached("main", "p.nif");
    for file in [sandbox.cached("bottom", "s.nif"), sandbox.cached("middle", "s.idx.nif")] {
        let sound = sandbox.read(&file);
        for damaged in ["", &sound[..sound.len() / 2], &sound[..sound.len() - 3], &sound.replace("\n(", "\n (")[3..]] {
            sandbox.write(&file, damaged);
            sandbox.run(&["m", &input]).fails_with(&file);
        }
        fs::remove_file(sandbox.path(&file)).unwrap();
        sandbox.run(&["m", &input]).fails_with(&file);
        sandbox.write(&file, sound);
    }

    // The body of a generic is read only when an instance needs it.
    let file = sandbox.cached("bottom", "s.nif");
    let mut text = sandbox.read(&file);
    let body = text.find("(result").unwrap();
    text.replace_range(body..body + 2, "{{");
    sandbox.write(&file, text);
    sandbox.run(&["m", &input]).fails_with(&file);
}

#[test]
fn a_full_disk_leaves_the_old_files_and_no_litter() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    sandbox.run(&["check", "main.nim"]).succeeds();
    let (input, names) = (sandbox.cached("bottom", "p.nif"), sandbox.names_in("nimcache"));
    bottom(&sandbox, "y", "2");
    sandbox.write(&input, sandbox.read("bottom.nim"));
    let limited = ["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" m \"$1\"", AOWLSEM, &input];
    let renewed = sandbox.renewed_by(|| drop(Run::of(sandbox.command("sh").args(limited)).fails_with("cannot write")));
    assert!(renewed.is_empty());
    assert_eq!(sandbox.names_in("nimcache"), names);
}

#[test]
fn a_write_that_stops_halfway_leaves_the_module_without_an_index() {
    let sandbox = Sandbox::new();
    sandbox.write("one.p.nif", parsed("one", &["(let@L n x . . 1)"]));
    sandbox.run(&["m", "--noSystem", "one.p.nif"]).succeeds();
    sandbox.write("one.p.nif", parsed("one", &["(let@L other x . . 1)"]));
    fs::remove_file(sandbox.path("one.s.nif")).unwrap();
    sandbox.write("one.s.nif/in the way", "");
    sandbox.run(&["m", "--noSystem", "one.p.nif"]).fails_with("cannot write `one.s.nif`");
    assert_eq!(sandbox.names_in(""), ["one.p.nif", "one.s.deps.nif", "one.s.nif"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_named_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("kept/one.p.nif", parsed("one", &["(let@L n x . . 1)"]));
    let set_mode = |name, mode| fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
    Run::of(sandbox.command("cp").args([AOWLSEM, "aowlsem"])).succeeds();
    set_mode("", 0o755);
    set_mode("kept", 0o555);
    let mut command = sandbox.command("./aowlsem");
    // Permissions do not bind the superuser.
    if fs::metadata(sandbox.path("kept")).unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    Run::of(command.env_remove("NIMONY_HOME").args(["m", "--noSystem", "kept/one.p.nif"]))
        .fails_with("cannot write `kept/one.s.nif`");
    assert_eq!(sandbox.names_in("kept"), ["one.p.nif"]);
    set_mode("kept", 0o755);
}

#[test]
fn closed_standard_streams_leave_the_outputs_alone() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    Run::of(sandbox.command("sh").args(["-c", "exec \"$0\" check main.nim <&- >&- 2>&-", AOWLSEM])).succeeds();
    let typed = sandbox.typed("main");
    fs::remove_dir_all(sandbox.path("nimcache")).unwrap();
    sandbox.run(&["check", "main.nim"]).succeeds();
    assert_eq!(sandbox.typed("main"), typed);
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_one_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("one.p.nif", parsed("one", &["(let@L n x . . 1)"]));
    let into =
        |stdout: Stdio| Run::of(sandbox.command(AOWLSEM).args(["m", "--noSystem", "one.p.nif", "-"]).stdout(stdout));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(into(writer.into()).succeeds().stderr.is_empty());
    if cfg!(target_os = "linux") {
        into(fs::File::create("/dev/full").unwrap().into()).fails_with("cannot write");
    }
}

#[test]
fn odd_names_work_in_imports_and_in_the_commands_that_are_started() {
    let sandbox = Sandbox::new();
    sandbox.write("-l'été $(x)/ça va.nim", "(stmts@,1,-l\\27été $\\28x\\29/ça va.nim (let sides x . . 4))");
    sandbox.module("main", &["(import@L (infix as \"-l\\27été $\\28x\\29/ça va\" shapes))", "(let@L n . . . sides)"]);
    sandbox.run(&["check", "--nimcache:-a \"cache\"", "main.nim"]).succeeds();
    assert_eq!(sandbox.names_in("-a \"cache\"").iter().filter(|name| name.ends_with(".s.nif")).count(), 3);
}
