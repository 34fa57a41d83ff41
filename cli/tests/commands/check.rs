//! `check`.

use std::fs;

use crate::sandbox::{AOWLSEM, Run, Sandbox, bottom, generic, layered, parsed, routine};

fn check(sandbox: &Sandbox) {
    sandbox.run(&["check", "main.nim"]).succeeds();
}

/// Asserts that the cache holds what a check from nothing would leave.
#[track_caller]
fn assert_as_if_clean(sandbox: &Sandbox, options: &[&str]) {
    let _ = fs::remove_dir_all(sandbox.path("clean"));
    sandbox.run(&[&["check", "main.nim", "--nimcache:clean", "--threads:1"], options].concat()).succeeds();
    for name in sandbox.names_in("clean").iter().filter(|name| name.contains(".s.")) {
        assert_eq!(sandbox.read(&format!("nimcache/{name}")), sandbox.read(&format!("clean/{name}")), "{name}");
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads_and_stays_put() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    sandbox.run(&["check", "main", "--threads:4"]).succeeds();
    assert_as_if_clean(&sandbox, &[]);
    assert!(sandbox.renewed_by(|| check(&sandbox)).is_empty());
    assert!(
        sandbox.read("nimcache/cachedconfigfile.txt").starts_with("--base: -d:nimony -d:nimNativeAlloc -d:nimNativeIo")
    );
}

#[test]
fn an_edit_reaches_what_it_affects_and_nothing_else() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    check(&sandbox);
    bottom(&sandbox, "x", "2");
    assert_eq!(sandbox.renewed_by(|| check(&sandbox)), ["bot.s.nif"]);
    bottom(&sandbox, "y", "2");
    assert!(sandbox.renewed_by(|| check(&sandbox)).contains(&"mai.s.nif".into()));
    assert_as_if_clean(&sandbox, &[]);
    sandbox.module("bottom", &["(discard@L 0)", &generic("pick", "y"), &routine("plain", "2")]);
    check(&sandbox);
    assert_as_if_clean(&sandbox, &[]);
}

#[test]
fn a_source_that_is_swapped_for_an_older_one_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("backup", parsed("main", &["(let@L older . . . 1)"]));
    sandbox.module("main", &["(let@L newer . . . 1)"]);
    check(&sandbox);
    fs::rename(sandbox.path("backup"), sandbox.path("main.nim")).unwrap();
    check(&sandbox);
    assert!(sandbox.typed("main").contains(":older.0."));
}

#[test]
fn options_includes_and_new_or_deleted_files_are_noticed() {
    let sandbox = Sandbox::new();
    let choice = "(when@L (elif (call defined wide) (stmts (let wide . . . 1))))";
    sandbox.module("main", &["(import@L shapes)", "(include@L part)", choice, "(let@L n . . . sides)"]);
    sandbox.module("part", &["(let@L first . . . 1)"]);
    sandbox.module("far/shapes", &["(let@L sides x . . 4)"]);
    let options = ["--path:far", "-d:wide"];
    let recheck = || sandbox.run(&[&["check", "main.nim"], &options[..]].concat());
    sandbox.run(&["check", "main.nim", "--path:far"]).succeeds();
    recheck().succeeds();
    assert!(sandbox.typed("main").contains(":wide.0."));
    sandbox.module("part", &["(let@L second . . . 1)"]);
    recheck().succeeds();
    assert!(sandbox.typed("main").contains(":second.0."));
    sandbox.module("shapes", &["(let@L sides x . . yes)"]);
    recheck().succeeds();
    assert_as_if_clean(&sandbox, &options);
    fs::remove_file(sandbox.path("shapes.nim")).unwrap();
    fs::remove_file(sandbox.path("far/shapes.nim")).unwrap();
    recheck().fails_with("shapes");
}

#[test]
fn a_damaged_cache_is_repaired() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    check(&sandbox);
    sandbox.write(&sandbox.cached("bottom", "s.nif"), "(.nif27");
    fs::remove_file(sandbox.path(&sandbox.cached("middle", "s.deps.nif"))).unwrap();
    check(&sandbox);
    assert_as_if_clean(&sandbox, &[]);
    sandbox.write("nimcache/aowlsem.journal", "{\"cut");
    check(&sandbox);
}

#[test]
fn the_errors_of_every_reachable_module_come_in_one_run_and_again_in_the_next() {
    let sandbox = Sandbox::new();
    sandbox.module("main", &["(import@L inside)", "(let@L n . . . (call sound))", "(let@L m . . . third@8)"]);
    sandbox.module("inside", &["(import@L deeper)", &routine("sound", "second")]);
    sandbox.module("deeper", &[&routine("other", "first")]);
    for _ in 0..2 {
        let printed = sandbox.run(&["check", "main.nim"]).fails_with("first").stderr;
        assert!(
            printed.find("`first`") < printed.find("`second`") && printed.find("`second`") < printed.find("`third`")
        );
        assert_eq!(printed.matches("error[").count(), 3, "{printed}");
    }
    assert_eq!(sandbox.names_in("nimcache").iter().filter(|name| name.ends_with(".s.nif")).count(), 1);
}

#[test]
fn a_module_that_cannot_be_imported_silences_only_its_importers() {
    let sandbox = Sandbox::new();
    sandbox.module("main", &["(import@L garbled sibling)", "(let@L n . . . something)"]);
    sandbox.write("garbled.nim", "UNPARSABLE");
    sandbox.module("sibling", &[&routine("other", "unknown")]);
    let run = sandbox.run(&["check", "main.nim", "--diagnostics:nim"]);
    assert!(run.stdout.starts_with("garbled.nim(2, 5) Error: syntax error: expression expected"), "{run:#?}");
    assert!(run.stdout.contains("`unknown`") && !run.stdout.contains("something"), "{run:#?}");
}

#[test]
fn an_import_under_when_is_checked_on_demand_and_watched() {
    let sandbox = Sandbox::new();
    sandbox.module("main", &["(when@L (elif yes (stmts (import hidden))))", "(let@L n . . . (call pick 1 2))"]);
    for body in ["x", "y"] {
        sandbox.module("hidden", &[&generic("pick", body)]);
        check(&sandbox);
        assert_as_if_clean(&sandbox, &[]);
        assert!(sandbox.renewed_by(|| check(&sandbox)).is_empty());
    }
}

#[test]
fn a_cycle_is_a_located_error_unless_it_is_marked() {
    let sandbox = Sandbox::new();
    sandbox.module("main", &["(import@L twin)", &routine("ping", "(call pong)")]);
    sandbox.module("twin", &[&routine("pong", "(call ping)"), "(import@L main)"]);
    sandbox.run(&["check", "main.nim"]).fails_with("main.nim -> twin.nim -> main.nim").fails_with("twin.nim:2:1");
    sandbox.module("main", &["(import@L (pragmax twin (pragmas cyclic)))", &routine("ping", "(call pong)")]);
    sandbox.module("twin", &["(import@L (pragmax main (pragmas cyclic)))", &routine("pong", "(call ping)")]);
    check(&sandbox);
    assert!(sandbox.typed("twin").contains("ping.0.mai"));
}

#[test]
fn the_settings_files_of_a_project_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("nimony.paths", "\u{feff}# libraries\r\nvendor\r\n");
    sandbox.write("app/nimony.args", "--passC:'-O2' \"-d:two words\"\r\n-d:wide\r\n");
    sandbox.module("vendor/shapes", &["(when@L (elif (call defined wide) (stmts (let sides x . . 4))))"]);
    sandbox.module("app/main", &["(import@L shapes)", "(let@L n . . . sides)"]);
    sandbox.run(&["check", "app/main.nim"]).succeeds();
    assert!(sandbox.read("nimcache/cachedconfigfile.txt").starts_with("--base:app -d:nimony -d:two words -d:wide"));
}

#[test]
fn checks_that_share_a_cache_at_once_leave_it_sound() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Run::of(sandbox.command(AOWLSEM).args(["check", "main.nim"])).succeeds());
        }
    });
    assert_as_if_clean(&sandbox, &[]);
    assert!(!sandbox.names_in("nimcache").iter().any(|name| name.starts_with('.')));
}

#[test]
fn a_check_that_is_killed_after_any_write_leaves_nothing_that_passes_for_current() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    check(&sandbox);
    for changes_to_await in 1..=16 {
        bottom(&sandbox, ["x", "y"][changes_to_await % 2], &changes_to_await.to_string());
        let mut child = sandbox.command(AOWLSEM).args(["check", "main.nim"]).spawn().unwrap();
        let (mut names, mut changes) = (sandbox.names_in("nimcache"), 0);
        while changes < changes_to_await && child.try_wait().unwrap().is_none() {
            changes += usize::from(std::mem::replace(&mut names, sandbox.names_in("nimcache")) != names);
        }
        child.kill().unwrap();
        child.wait().unwrap();
        check(&sandbox);
        assert_as_if_clean(&sandbox, &[]);
    }
}
