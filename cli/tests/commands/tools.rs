//! `passthrough`, `x`, `idetools` and `--help`.

use std::fs;

use crate::sandbox::{Sandbox, layered, parsed, routine};

#[test]
fn passthrough_keeps_every_byte_and_refuses_a_damaged_file() {
    let sandbox = Sandbox::new();
    layered(&sandbox);
    sandbox.run(&["check", "main.nim"]).succeeds();
    sandbox.write("odd.p.aif", "(.aif27)\r\n(.vendor \"other\")\r\n(stmts  (strange 1.50 'a'))\r\n");
    for file in ["odd.p.aif".to_owned(), sandbox.cached("main", "s.nif"), sandbox.cached("main", "s.idx.nif")] {
        let text = sandbox.read(&file);
        assert_eq!(sandbox.run(&["passthrough", &file]).succeeds().stdout, text);
        sandbox.run(&["passthrough", &file, "copy.nif"]).succeeds();
        sandbox.write("cut.nif", &text[..text.len() - 3]);
        sandbox.run(&["passthrough", "cut.nif", "copy.nif"]).fails_with("`cut.nif` is malformed");
        assert_eq!(sandbox.read("copy.nif"), text);
    }
}

#[test]
fn x_writes_the_index_that_checking_does() {
    let sandbox = Sandbox::new();
    let converter = "(converter@L wrap x . . (params (param x . . int .)) Box . . (stmts (call Box)))";
    sandbox.module("shapes", &["(let@L sides x . . 4)"]);
    sandbox.module("main", &["(import@L shapes)", "(export@L sides)", "(type@L Box x . . (object .))", converter]);
    sandbox.run(&["check", "main.nim"]).succeeds();
    let index = sandbox.cached("main", "s.idx.nif");
    let expected = sandbox.read(&index);
    assert!(expected.contains("(kv Box.0.") && expected.contains("(fromexport"));
    fs::remove_file(sandbox.path(&index)).unwrap();
    // The tools that need `x` list each exported symbol.
    let (typed, shapes) = (sandbox.cached("main", "s.nif"), sandbox.cached("shapes", "s.nif"));
    let export = format!("(export sides.0.{})(type", &shapes["nimcache/".len()..shapes.len() - ".s.nif".len()]);
    sandbox.write(&typed, sandbox.read(&typed).replacen("(type", &export, 1));
    sandbox.run(&["x", &typed]).succeeds();
    assert_eq!(sandbox.read(&index), expected);
}

#[test]
fn idetools_follows_routines_and_fields_across_modules() {
    let sandbox = Sandbox::new();
    let record = |name: &str| format!("(type@L {name}@5 x . . (object . (fld@K size x . int .)))");
    sandbox.module("shapes", &[&record("Box"), &record("Bag"), &routine("count", "1")]);
    let size_of = |name: &str| {
        format!("(proc@L of{name}@5 . . . (params (param@A it . . {name}@4 .)) int@J . . (stmts (dot@U it~2 size@1)))")
    };
    sandbox.write(
        "main.nim",
        parsed("main", &["(import@L shapes)", &size_of("Box"), &size_of("Bag"), "(discard@L (call@8 count))"]),
    );
    sandbox.run(&["check", "main.nim"]).succeeds();
    let files = [sandbox.cached("main", "s.nif"), sandbox.cached("shapes", "s.nif")];
    let places = |query: &str| -> Vec<String> {
        let printed = sandbox.run(&[query, "idetools", &files[0], &files[1]]).succeeds().stdout;
        printed.lines().map(|line| line.split('\t').skip(5).collect::<Vec<_>>().join(":")).collect()
    };
    assert_eq!(places("--def:main.nim,4,10"), ["shapes.nim:3:5"]);
    assert_eq!(places("--def:main.nim,3,33"), ["shapes.nim:2:20"]);
    assert_eq!(places("--usages:shapes.nim,1,21"), ["main.nim:2:30"]);
    assert_eq!(places("--usages:main.nim,3,11"), ["main.nim:3:28"]);
    sandbox.run(&["--def:main.nim,9,1", "idetools", &files[0]]).fails_with("no symbol");
}

#[test]
fn the_help_and_the_manual_name_the_same_options() {
    let help = Sandbox::new().run(&["--help"]).succeeds().stdout;
    let manual = include_str!("../../../docs/command-line.md");
    let words = help.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    for option in words.filter(|word| word.starts_with("--")) {
        assert!(manual.contains(option), "{option}");
    }
}
