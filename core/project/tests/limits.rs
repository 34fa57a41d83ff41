//! Small modules that ask for unbounded time, stack or memory. Each is checked on a thread with a small stack.

use aowlsem_diag::{Code, Diagnostic};
use aowlsem_project::{Imports, Input, Options, Project};

const SYSTEM: &str = concat!("--sys:", env!("CARGO_MANIFEST_DIR"), "/../../examples/prelude/nimcache/sysvq0asl.s.nif");
const T: &str = "(typevars (typevar T . . . .))";

fn module(file: &str, statements: &str) -> Vec<u8> {
    format!("(stmts@,1,{file} {statements})").into_bytes()
}

fn errors_with(statements: &str, includes: &[(String, String)]) -> Vec<Diagnostic> {
    let check = || {
        let options = Options::parse([SYSTEM, "--macros:interp"]).unwrap();
        let mut project = Project::for_parsed(options, "main.p.nif", Imports::Provided).unwrap();
        includes.iter().for_each(|(file, text)| project.supply(file, Some(module(file, text))));
        project.check_parsed(&[Input::new("main.p.nif", module("main.nim", statements))], Imports::Provided).diagnostics
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let mut diagnostics = std::thread::scope(|scope| thread.spawn_scoped(scope, check).unwrap().join().unwrap());
    diagnostics.retain(Diagnostic::is_error);
    diagnostics
}

#[track_caller]
fn accepted(statements: &str) {
    assert_eq!(errors_with(statements, &[]), []);
}

#[track_caller]
fn expect(errors: &[Diagnostic], code: Code, words: &str) {
    let is_it = |error: &Diagnostic| error.code == code && error.message.contains(words) && error.place.line > 0;
    assert!(errors.iter().any(is_it), "{:?}", errors.iter().take(3).map(|e| (e.code, &e.message)).collect::<Vec<_>>());
}

#[track_caller]
fn refused(statements: &str, words: &str) {
    expect(&errors_with(statements, &[]), Code::LimitExceeded, words);
}

/// `pattern` within itself, at its `$`, around `core`.
fn nested(depth: usize, pattern: &str, core: &str) -> String {
    let (open, close) = pattern.split_once('$').unwrap();
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

/// `pattern` for each number from 1 to `last`, with `#` as the number and `$` as the one before.
fn series(last: usize, pattern: &str) -> String {
    (1..=last).map(|n| pattern.replace('#', &n.to_string()).replace('$', &(n - 1).to_string())).collect()
}

fn routine(kind: &str, name: &str, typevars: &str, param: &str, result: &str, body: &str) -> String {
    format!("({kind} {name} . . {typevars} (params (param x . . {param} .)) {result} . . (stmts {body}))")
}

#[test]
fn the_deepest_trees_that_can_be_read_are_checked() {
    let identity = routine("proc", "f", ".", "int", "int", "x");
    accepted(&format!("{identity} (discard {})", nested(4_990, "(call f $)", "1")));
    accepted(&nested(2_490, "(block . (stmts $))", "(discard 1)"));
    accepted(&routine("proc", "g", ".", "bool", ".", &nested(1_660, "(if (elif x (stmts $)))", "(discard 1)")));
    accepted(&routine("proc", "g", ".", "bool", ".", &nested(1_000, "(while x (stmts $))", "(discard 1)")));
}

#[test]
fn deeper_ones_are_not_read() {
    let errors = errors_with(&nested(1_000_000, "(par $)", "1"), &[]);
    assert!(errors[0].message.contains("`main.p.nif` is malformed: trees nest more than 5,000 deep"));
}

#[test]
fn long_chains_are_checked() {
    let identity = routine("proc", "f", ".", "int", "int", "x");
    accepted(&format!("{identity} (discard {})", nested(300, "(dot $ f)", "1")));
    accepted(&format!("{identity} (discard {})", nested(300, "(call (dot $ f))", "1")));
    accepted(&format!("(var n . . . 1) (discard {})", nested(300, "(infix \\2B $ n)", "n")));
}

#[test]
fn chains_of_errors_end() {
    for link in ["(dot $ f)", "(call (dot $ f))", "(at $ 1)", "(asgn (at $ 1) 2)", "(call (at $ int))", "(curlyat $ 1)"]
    {
        assert_ne!(errors_with(&format!("(discard {})", nested(60, link, "1")), &[]), []);
    }
}

#[test]
fn a_template_that_calls_itself() {
    let endless = "(template t . . . (params) . (pragmas untyped) . (stmts (call t) (call t))) (call t)";
    refused(endless, "keeps expanding");
}

#[test]
fn arguments_that_double() {
    let twice = routine("template", "twice", ".", "untyped", ".", "x x");
    refused(&format!("{twice} {}", nested(60, "(call twice $)", "(stmts (discard 1))")), "too large");
}

#[test]
fn loops_that_multiply_as_they_are_unrolled() {
    let loops =
        |over: &str| nested(40, &format!("(for {over} (unpackflat (let part . . . .)) $)"), "(stmts (discard part))");
    let template = format!("(template each . . . (params) . (pragmas varargs) . (stmts {}))", loops("(call unpack)"));
    refused(&format!("{template} (call each 1 2 3)"), "too large");
}

#[test]
fn errors_that_double() {
    let pair = routine("template", "pair", ".", "untyped", "bool", "(tup x x)");
    assert_ne!(errors_with(&format!("{pair} (discard {})", nested(60, "(call pair $)", "1")), &[]), []);
}

#[test]
fn errors_in_a_type_that_an_expansion_repeats() {
    let inner = "(proc read . . . (params) declare . . (stmts 1)) (discard (call read))";
    let template = format!("(template declare . . . (params) . (pragmas untyped) . (stmts {inner}))");
    refused(&format!("{template} (call declare)"), "too large");
    refused(&format!("{template} (call declare declare)"), "too large");
}

#[test]
fn types_that_double() {
    refused(&format!("(let a0 . . . 1) {}", series(60, "(let a# . . . (tup a$ a$))")), "type is too large");
    refused(&format!("(type A0 . . . int) {}", series(60, "(type A# . . . (tup A$ A$))")), "too large");
    let pair = routine("proc", "pair", T, "T", "(tup T T)", "(tup x x)");
    refused(&format!("{pair} (discard {})", nested(60, "(call pair $)", "1")), "");
}

#[test]
fn types_that_deepen() {
    refused(&format!("(let a0 . . . 1) {}", series(3_000, "(let a# . . . (bracket a$))")), "type is too large");
    refused(&format!("(var a . . {} .)", nested(4_000, "(ptr $)", "int")), "type is too large");
}

#[test]
fn constants_that_double() {
    refused(&format!("(const a0 . . . 1) {}", series(60, "(const a# . . . (bracket a$ a$))")), "too large");
}

#[test]
fn strings_that_double() {
    let join = "(proc join . . . (params (param a . . string .) (param b . . string .)) string
        (pragmas (kv semantics \"string.&\")) . (stmts a))";
    let constants = series(60, "(const s# . . . (call join s$ s$))");
    refused(&format!("{join} (const s0 . . . \"ab\") {constants}"), "too large");
}

#[test]
fn constants_that_deepen() {
    let next = "(type O# . . . (object . (fld a . . O$ .))) (const c# . . . (oconstr O# (kv a c$)))";
    refused(&format!("(type O0 . . . int) (const c0 . . . 1) {}", series(3_000, next)), "nests too deeply");
}

#[test]
fn routine_types_that_double() {
    let next = "(proc p# . . . (params (param a . . . p$) (param b . . . p$)) . . . (stmts))";
    refused(&format!("(proc p0 . . . (params) . . . (stmts)) {}", series(60, next)), "type is too large");
}

#[test]
fn aliases_of_later_aliases() {
    refused(&format!("{} (type A600 . . . int)", series(600, "(type A$ . . . A#)")), "nests too deeply");
}

#[test]
fn code_that_doubles_when_it_is_run() {
    let exits = nested(60, "(try (stmts (if (elif x (stmts (ret 1))))) (fin (stmts $)))", "(discard 1)");
    let run =
        format!("{} (const c . . . (call f true))", routine("proc", "f", ".", "bool", "int", &format!("{exits} 2")));
    expect(&errors_with(&run, &[]), Code::EvaluationFailed, "statements");
}

#[test]
fn constants_that_need_each_other_run() {
    let untyped = |name: &str, body: &str| {
        format!("(proc {name} . . {T} (params (param x . . T .)) int (pragmas untyped) . (stmts {body} 1))")
    };
    refused(&format!("{} (discard (call f 1))", untyped("f", "(const a . . . (call f 1))")), "keeps needing");
    let twice = series(40, &untyped("f#", "(const a . . . (call f$ 1)) (const b . . . (call f$ 1))"));
    let chain = |last: usize| format!("{} {twice} (discard (call f{last} 1))", untyped("f0", ""));
    accepted(&chain(4));
    refused(&chain(40), "keeps needing");
}

#[test]
fn a_suffix_hides_no_tree_from_the_checker() {
    let routine = "(proc f . . . (params) int8 . . (stmts (suf (and 3) \"i8\")))";
    expect(&errors_with(&format!("{routine} (const a . . . (call f))"), &[]), Code::MalformedTree, "a literal");
}

#[test]
fn an_atom_is_no_branch() {
    let open = routine("proc", "f", T, "T", ".", "(when (elif (infix is T int) (stmts)) 7)");
    for statements in [&open, "(when int)", "(type O . . . (object . (when 1.5)))"] {
        expect(&errors_with(statements, &[]), Code::MalformedTree, "`elif` or `else`");
    }
}

#[test]
fn pragmas_that_double() {
    let aliases = series(60, "(pragmas (kv pragma p#) p$ p$)");
    refused(
        &format!("(pragmas (kv pragma p0) inline) {aliases} (proc f . . . (params) . (pragmas p60) . (stmts))"),
        "too large",
    );
}

#[test]
fn defers_nest_what_follows_them() {
    let deferring = |count| routine("proc", "f", ".", "int", ".", &series(count, "(defer (stmts (discard #)))"));
    accepted(&deferring(1_000));
    refused(&deferring(50_000), "nests too deeply");
}

#[test]
fn objects_that_double_are_laid_out_once() {
    let objects = series(100, "(type O# . . . (object . (fld a . . O$ .) (fld b . . O$ .)))");
    for leaf in ["int", "string"] {
        let copy = routine("proc", "f", ".", "O100", "O100", "x");
        accepted(&format!("(type O0 . . . (object . (fld a . . {leaf} .))) {objects} {copy}"));
    }
    assert_ne!(errors_with(&format!("(type O0 . . . int) {objects} (const n . . . (call sizeof O100))"), &[]), []);
}

#[test]
fn default_values_that_double() {
    let objects = series(40, "(type O# . . . (object . (fld a . . O$ .) (fld b . . O$ .)))");
    refused(&format!("(type O0 . . . (object .)) {objects} (discard (call O40))"), "too large");
}

#[test]
fn default_arguments_that_double() {
    let first = "(proc f0 . . . (params) int . . (stmts 1))";
    let rest = "(proc f# . . . (params (param a . . int (call f$)) (param b . . int (call f$))) int . . (stmts a))";
    refused(&format!("{first} {}", series(60, rest)), "too large");
}

#[test]
fn a_default_value_that_needs_itself() {
    refused("(type R . . . (ref (object . (fld next . . R (call R))))) (discard (call R))", "nests too deeply");
}

#[test]
fn instances_that_ask_for_more() {
    let wrap = |name: &str| format!("(type {name} . {T} . (object . (fld a . . T .)))");
    let grow =
        |body: &str| format!("{} {} {} (call f 1)", wrap("L"), wrap("R"), routine("proc", "f", T, "T", ".", body));
    let step = |name: &str| format!("(call f (oconstr (at {name} T) (kv a x)))");
    refused(&grow(&step("L")), "new instances");
    refused(&grow(&(step("L") + &step("R"))), "new instances");
    refused(&format!("(type G . {T} . (object . (fld a . . (ptr (at G (at G T))) .))) (var g . . (at G int) .)"), "");
}

#[test]
fn types_that_name_themselves() {
    for types in [
        "(type A . . . B) (type B . . . A)",
        "(type A . . . (tup B B)) (type B . . . (tup A A))",
        "(type A . . . (distinct B)) (type B . . . (distinct A))",
        "(type A . . . (object B)) (type B . . . (object A))",
        "(type A . . . (infix | A A))",
        &format!("(type G . {T} . (at G T)) (type A . . . (at G int))"),
    ] {
        assert_ne!(errors_with(&format!("{types} (var a . . A .) (discard (infix == a a))"), &[]), [], "{types}");
    }
}

#[test]
fn huge_arrays_and_sets() {
    accepted("(var a . . (at array 1000000000000 int) .)");
    assert_ne!(errors_with("(const s . . . (curly (infix \\2E\\2E 0 1000000000000)))", &[]), []);
    let zeroed = "(proc f . . . (params) (at array 1000000000000 int) (pragmas noinit) . (stmts (discard 1)))";
    assert_ne!(errors_with(&format!("{zeroed} (const a . . . (call f))"), &[]), []);
}

#[test]
fn import_paths_that_double() {
    refused(&format!("(import {})", nested(40, "(infix / $ (bracket a b))", "std")), "too many modules");
    refused(&format!("(import {})", nested(40, "(infix / (bracket a b) $)", "std")), "too many modules");
}

#[test]
fn includes_that_nest_or_double() {
    let files = |last: usize, text: &str| -> Vec<(String, String)> {
        let text = |n: usize| if n == last { String::new() } else { text.replace('#', &(n + 1).to_string()) };
        (0..=last).map(|n| (format!("part{n}.nim"), text(n))).collect()
    };
    assert_eq!(errors_with("(include part0)", &files(150, "(include part#)")), []);
    for parts in [files(300, "(include part#)"), files(60, "(include part# part#)")] {
        expect(&errors_with("(include part0)", &parts), Code::LimitExceeded, "too many includes");
    }
}

#[test]
fn output_that_repeats_a_large_constant() {
    let text = format!("(const s . . . \"{}\")", "a".repeat(100_000));
    let errors = errors_with(&format!("{text} {}", series(10_000, "(const c# . . . s)")), &[]);
    assert_eq!((errors[0].code, errors[0].place.file.as_str()), (Code::LimitExceeded, "main.p.nif"));
}

#[test]
fn a_file_past_the_size_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let error = Input::read(file.path().to_str().unwrap()).unwrap_err();
    assert_eq!((error.code, error.place.file.as_str()), (Code::LimitExceeded, file.path().to_str().unwrap()));
}
