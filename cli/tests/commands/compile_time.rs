//! Compile-time code and the machine: the modes, what the code can reach, and what makes it run again.

use crate::sandbox::{AOWLSEM, Run, Sandbox};
use crate::with_nimony::installed_root;

const READER: &str = r#"import std/syncio
proc load(): string =
  try: readFile("data.txt")
  except: "missing"
const Text = load()
echo Text
"#;

/// `toupper` is not among the C functions that the engines provide.
const WRITER: &str = r#"import std/syncio
proc toupper(letter: cint): cint {.importc, header: "<ctype.h>".}
proc scribble(): cint =
  try: writeFile("scribble.txt", "text")
  except: discard
  result = when defined(foreign): toupper(97) else: 65
const Letter = scribble()
echo Letter
"#;

const PLUGIN: &str = "import plugins\ninclude number\nproc answer(): NifBuilder =\n  result = createTree()\n  \
    result.addIntLit Number\nsaveTree answer()\n";

struct Folder {
    root: String,
    sandbox: Sandbox,
}

impl Folder {
    fn with_main(test: &str, text: &str) -> Option<Folder> {
        let folder = Folder { root: installed_root(test)?, sandbox: Sandbox::new() };
        folder.sandbox.write("src/main.nim", text);
        Some(folder)
    }

    fn run(&self, command: &str, options: &[&str]) -> Run {
        self.sandbox.run(&[&[command, "src/main.nim", &format!("--nimony:{}", self.root)], options].concat())
    }
}

#[test]
fn a_wrong_mode_is_refused_from_the_option_and_from_the_environment() {
    let sandbox = Sandbox::new();
    sandbox.module("main", &[]);
    sandbox.run(&["check", "main.nim", "--macros:interp,verbose"]).succeeds();
    sandbox.run(&["check", "main.nim", "--macros:verbose"]).fails_with("auto, interp, compiled or off");
    Run::of(sandbox.command(AOWLSEM).env("AOWLSEM_MACROS", "on").args(["check", "main.nim"]))
        .fails_with("AOWLSEM_MACROS");
}

#[test]
fn passthrough_accepts_binary_nif_and_refuses_it_cut_short() {
    let sandbox = Sandbox::new();
    let file = b"NIFBIN\0\x05\x22\0\0\0\0\0\0\0\x01\x01\0\0\0\0\0\0\x19\0\0\0\x05stmts\0";
    sandbox.write("whole.nif", file);
    assert_eq!(sandbox.run(&["passthrough", "whole.nif"]).succeeds().stdout.as_bytes(), file);
    sandbox.write("cut.nif", &file[..26]);
    sandbox.run(&["passthrough", "cut.nif"]).fails_with("`cut.nif` is malformed");
}

#[test]
fn a_constant_is_computed_again_when_the_file_that_it_read_changes() {
    let Some(folder) = Folder::with_main("rechecking a constant", READER) else { return };
    let run = || folder.run("run", &["--macros:auto,verbose"]).succeeds();
    assert_eq!(run().stdout, "missing\n");
    folder.sandbox.write("src/data.txt", "first");
    let changed = run();
    assert_eq!(changed.stdout, "first\n");
    assert!(changed.stderr.contains("src/main.nim:5: interpreting the compile-time call of `load`"));
    assert_eq!(run().stderr, "");
    assert!(folder.run("check", &["--trace"]).succeeds().stderr.contains("load("));
    assert_eq!(folder.run("run", &["--macros:compiled"]).succeeds().stdout, "first\n");
    folder.sandbox.write("src/data.txt", "second");
    assert_eq!(folder.run("run", &["--macros:compiled"]).succeeds().stdout, "second\n");
}

#[test]
fn only_compiled_code_can_write_a_file() {
    let Some(folder) = Folder::with_main("the reach of compile-time code", WRITER) else { return };
    let has_written = || folder.sandbox.path("src/scribble.txt").exists();
    assert_eq!(folder.run("run", &[]).succeeds().stdout, "65\n");
    folder.run("check", &["-d:foreign", "--macros:interp"]).fails_with("toupper");
    assert!(!folder.sandbox.path("nimcache/comptime").exists());
    let fallback = folder.run("run", &["-d:foreign"]);
    assert!(fallback.stdout == "65\n" || fallback.stderr.contains("cannot be confined"), "{fallback:#?}");
    assert!(!has_written());
    assert_eq!(folder.run("run", &["-d:foreign", "--macros:compiled"]).succeeds().stdout, "65\n");
    assert!(has_written());
}

#[test]
fn a_limit_stops_both_routes_and_draws_no_native_retry() {
    let text = "proc spin(): int =\n  result = 0\n  while true: result = 1 - result\nconst Never = spin()\n";
    let Some(folder) = Folder::with_main("limits at compile time", text) else { return };
    folder.run("check", &["--maxSteps:1000"]).fails_with("E1000");
    assert!(!folder.sandbox.path("nimcache/comptime").exists());
    folder.run("check", &["--maxSteps:1000", "--macros:compiled"]).fails_with("E1000");
}

#[test]
fn a_plugin_runs_again_when_a_file_that_it_includes_changes() {
    let text = "import std/syncio\ntemplate number(): int {.plugin: \"numberer\".}\necho number()\n";
    let Some(folder) = Folder::with_main("rechecking a plugin", text) else { return };
    folder.sandbox.write("src/numberer.nim", PLUGIN);
    for number in ["1", "22"] {
        folder.sandbox.write("src/number.nim", format!("const Number = {number}\n"));
        assert_eq!(folder.run("run", &[]).succeeds().stdout.trim(), number);
    }
    folder.sandbox.write("src/number.nim", "const Number = unknown\n");
    folder.run("check", &[]).fails_with("E1003").fails_with("src/number.nim:1");
}

#[test]
fn a_computed_string_may_be_long_but_not_endless() {
    let text = "proc doubled(times: int): string =\n  result = \"ab\"\n  for i in 0 ..< times: result = result & result\n\
        const Text = doubled(when defined(huge): 27 else: 16)\n";
    let Some(folder) = Folder::with_main("long strings at compile time", text) else { return };
    folder.run("check", &[]).succeeds();
    folder.run("check", &["-d:huge", "--macros:interp"]).fails_with("members");
}
