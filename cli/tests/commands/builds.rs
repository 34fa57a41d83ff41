//! `m` under a driver that goes by the dates of files, as Nimony's does.

use std::fs;
use std::time::SystemTime;

use crate::sandbox::{Sandbox, bottom, generic, layered, routine};

const STEPS: [(&str, &[&str]); 4] =
    [("bottom", &[]), ("middle", &["bottom"]), ("aside", &["bottom"]), ("main", &["middle", "aside"])];

/// File dates move in ticks of some milliseconds, and a driver cannot see an edit made in the tick of its last output.
fn await_next_date(sandbox: &Sandbox) {
    let now = || {
        sandbox.write("clock", "tick");
        fs::metadata(sandbox.path("clock")).unwrap().modified().unwrap()
    };
    let start = now();
    while now() == start {
        std::thread::yield_now();
    }
}

/// Runs each step that has a missing output or an input newer than its outputs, and tells which those were.
fn build(sandbox: &Sandbox) -> Vec<&'static str> {
    let date = |path: &String| fs::metadata(sandbox.path(path)).and_then(|file| file.modified()).ok();
    let mut ran = Vec::new();
    await_next_date(sandbox);
    for (name, imports) in STEPS {
        let (input, source) = (sandbox.cached(name, "p.nif"), sandbox.read(&format!("{name}.nim")));
        if sandbox.read(&input) != source {
            sandbox.write(&input, source);
        }
        let outputs = [".s.nif", ".s.idx.nif"].map(|ending| date(&input.replace(".p.nif", ending)));
        let indexes = imports.iter().map(|import| sandbox.cached(import, "s.idx.nif"));
        let newest_input: Option<SystemTime> = indexes.chain([input.clone()]).filter_map(|path| date(&path)).max();
        if outputs.contains(&None) || newest_input > outputs[0].max(outputs[1]) {
            sandbox.run(&["m", &input]).succeeds();
            ran.push(name);
        }
    }
    ran
}

fn built() -> Sandbox {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    sandbox.run(&["check", "main.nim"]).succeeds();
    assert!(build(&sandbox).is_empty());
    sandbox
}

#[test]
fn an_edit_to_a_generic_reaches_its_instances_through_other_modules() {
    let sandbox = built();
    let (before, index) = (sandbox.typed("main"), sandbox.read(&sandbox.cached("bottom", "s.idx.nif")));
    bottom(&sandbox, "y", "1");
    assert_eq!(build(&sandbox), ["bottom", "middle", "aside", "main"]);
    assert_ne!(sandbox.typed("main"), before);
    assert_eq!(sandbox.read(&sandbox.cached("bottom", "s.idx.nif")), index);
    assert!(build(&sandbox).is_empty());
}

#[test]
fn an_edit_stops_at_a_module_that_shows_nothing_of_it() {
    let sandbox = built();
    sandbox.module("middle", &["(import@L bottom)", &generic("relay", "x")]);
    build(&sandbox);
    bottom(&sandbox, "y", "1");
    assert_eq!(build(&sandbox), ["bottom", "middle", "aside"]);
    assert!(build(&sandbox).is_empty());
}

#[test]
fn an_edit_to_an_ordinary_body_or_to_positions_stays_in_its_module() {
    let sandbox = built();
    sandbox.module("bottom", &["(discard@L 0)", &generic("pick", "x"), &routine("plain", "2")]);
    assert_eq!(build(&sandbox), ["bottom"]);
    assert!(build(&sandbox).is_empty());
}

#[test]
fn a_step_that_failed_runs_again() {
    let sandbox = built();
    let input = sandbox.cached("bottom", "p.nif");
    sandbox.write(&input, sandbox.read(&input).replace("(stmts 1)", "(stmts unknown)"));
    assert!(sandbox.renewed_by(|| drop(sandbox.run(&["m", &input]).fails_with("unknown"))).is_empty());
    assert_eq!(build(&sandbox), ["bottom"]);
    assert!(build(&sandbox).is_empty());
}
