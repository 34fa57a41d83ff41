//! Each test gives a small checked module and the module that must come out.

use aowlsem_ir::{Extent, Interface, Library, LoadError, Program, Target};
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Sym};
use aowlsem_opt::{count_nodes, optimize};
use bumpalo::Bump;

struct NoImports;

impl Library for NoImports {
    fn interface(&self, _: &mut Pools, _: Name) -> Result<Interface, LoadError> {
        Ok(Interface::default())
    }

    fn exports(&self, _: &mut Pools, _: Name, _: Name) -> Result<&[Sym], LoadError> {
        Ok(&[])
    }

    fn export_sieve(&self, _: &mut Pools, _: Name) -> Result<aowlsem_nif::NameSieve<'_>, LoadError> {
        Ok(Default::default())
    }

    fn exported_names(&self, _: &mut Pools, _: Name) -> Result<Vec<Name>, LoadError> {
        Ok(Vec::new())
    }

    fn root(&self, _: &mut Pools, _: Name, _: Extent) -> Result<Node<'_>, LoadError> {
        Ok(Node::EMPTY)
    }

    fn declaration(&self, _: &mut Pools, _: Sym, _: Extent) -> Result<Option<Node<'_>>, LoadError> {
        Ok(None)
    }
}

const PRELUDE: &str = "
    (const :on.0. x . (bool) (true))
    (const :ten.0. x . (i 64) 10)
    (gvar :n.0. x . (i 64) 0)
    (gvar :flag.0. x . (bool) (false))
    (type :Handle.0. x . (pragmas (destroy =destroy.0.)) (object . (fld :id.0 . . (i 64) .)))
    (proc :show.0. x . . (params (param :v.0 . . (i 64) .)) . (pragmas (importc)) . .)
    (proc :open.0. x . . (params) Handle.0. (pragmas (importc)) . .)
    (proc :use.0. x . . (params (param :h.9 . . Handle.0. .)) . (pragmas (importc)) . .)";

#[track_caller]
fn becomes(before: &str, after: &str) {
    let (mut pools, bump, target) = (Pools::default(), Bump::new(), Target::default());
    let (module, arena) = (pools.names.intern("m"), Arena::new(&bump));
    let [before, after] = [before, after].map(|code| {
        Reader::new(format!("(stmts {PRELUDE} {code})").as_bytes(), module, &mut pools, arena).module().unwrap()
    });
    let mut program = Program::new(arena, &mut pools, &target, &NoImports);
    program.own_modules.push(module);
    let optimized = optimize(&mut program, before);
    assert_eq!(program.pools.show(optimized), program.pools.show(after));
    assert!(count_nodes(optimized) <= count_nodes(before));
}

#[track_caller]
fn stays(code: &str) {
    becomes(code, code);
}

fn shown(value: &str) -> String {
    format!("(call show.0. {value})")
}

fn routine(name: &str, export: &str, body: &str) -> String {
    format!("(proc :{name} {export} . . (params) . . . (stmts {body}))")
}

#[test]
fn constants_are_folded() {
    for (before, after) in [
        ("(add (i 64) 1 (mul (i 64) ten.0. 3))", "31"),
        ("(div (i 64) -7 2)", "-3"),
        ("(mod (i 64) -7 2)", "-1"),
        ("(shl (u 8) 1u 7u)", "(suf 128u \"u8\")"),
        ("(conv (i 16) ten.0.)", "(suf 10 \"i16\")"),
        ("(mul (f 64) 1.5 2.0)", "3.0"),
        ("(lt (c 8) 'a' 'b')", "(true)"),
        ("(if (elif (lt (i 64) ten.0. 3) (expr 1)) (else (expr 2)))", "2"),
        ("(and on.0. flag.0.)", "flag.0."),
        ("(or (not on.0.) (not (not flag.0.)))", "flag.0."),
    ] {
        becomes(&shown(before), &shown(after));
    }
}

#[test]
fn what_overflows_or_traps_is_left_to_run() {
    for value in [
        "(add (i 64) 9223372036854775807 1)",
        "(add (i 8) 100 100)",
        "(sub (u 8) 0u 1u)",
        "(div (i 64) 1 0)",
        "(shl (i 64) 1 64)",
        "(conv (i 8) 300)",
        "(div (f 64) 1.0 0.0)",
        "(add (f 32) 0.1 0.2)",
        "(add (i 32 (importc \"int\")) 1 2)",
        "(addr ten.0.)",
        "(and (call open.0.) (false))",
    ] {
        stays(&shown(value));
    }
    stays("(pragmax (pragmas (keepOverflowFlag)) (stmts (asgn n.0. (add (i 64) 1 2))))");
}

#[test]
fn needless_conversions_and_wrappers_go() {
    becomes(&shown("(expr (stmts) (hconv (i 64) (expr n.0.)))"), &shown("n.0."));
    becomes("(stmts (stmts (call show.0. 1)) (discard .)) . (comment show.0.)", "(call show.0. 1)");
    stays(&shown("(conv (i 32) n.0.)"));
    stays(&shown("(if (elif flag.0. (stmts (expr 1))) (else (stmts (expr 2))))"));
}

#[test]
fn dead_branches_go() {
    let [one, two, three] = ["1", "2", "3"].map(|value| format!("(stmts {})", shown(value)));
    becomes(&format!("(if (elif (not on.0.) {one}) (else {two}))"), &shown("2"));
    becomes(
        &format!("(if (elif flag.0. {one}) (elif on.0. {two}) (else {three}))"),
        &format!("(if (elif flag.0. {one}) (else {two}))"),
    );
    becomes(
        &format!("(case ten.0. (of (ranges 1) {one}) (of (ranges (range 5 12)) {two}) (else {three}))"),
        &shown("2"),
    );
    becomes(&format!("(while (false) {one})"), "");
    becomes(&routine("f.0.", "x", &format!("(ret .) {one}")), &routine("f.0.", "x", "(ret .)"));
}

#[test]
fn a_chosen_branch_keeps_its_scope() {
    for body in ["(let :h.0 . . Handle.0. (call open.0.))", "(call use.0. (call open.0.))"] {
        becomes(&format!("(if (elif on.0. (stmts {body})))"), &format!("(block . (stmts {body}))"));
    }
    // A block would catch the `break`.
    stays("(while flag.0. (stmts (if (elif (true) (stmts (let :k.0 . . (i 64) n.0.) (break .))))))");
}

#[test]
fn a_dead_use_that_prevents_a_move_stays() {
    let body = "(var :a.0 . . Handle.0. (call open.0.)) (var :b.0 . . Handle.0. a.0)";
    stays(&routine("f.0.", "x", &format!("{body} (if (elif (false) (stmts (call use.0. a.0))))")));
    stays(&routine("f.0.", "x", &format!("{body} (if (elif (true) (stmts (ret .)))) (call use.0. a.0)")));
}

#[test]
fn unreachable_routines_go() {
    let (helper, caller) = (routine("helper.0.", ".", &shown("1")), routine("caller.0.", ".", "(call helper.0.)"));
    becomes(&format!("{helper} {caller} {}", routine("loop.0.", ".", "(call loop.0.)")), "");
    becomes(&format!("{} (if (elif (false) (stmts (call id.0.Iabc.))))", routine("id.0.Iabc.", ".", "")), "");
    stays(&format!("{helper} {caller} (call caller.0.)"));
    stays(&format!("{} (call made.1)", routine("made.1", ".", "")));
    stays(&routine("=destroy.0.", ".", ""));
    stays("(proc :entry.0. . . . (params) . (pragmas (exportc)) . (stmts))");
    stays("(method :speak.0. . . . (params) . . . (stmts))");
}

#[test]
fn what_an_importer_may_expand_keeps_its_helpers() {
    let helper = routine("helper.0.", ".", "");
    for callee in ["helper.0.", "helper", "(ochoice helper.0.)"] {
        stays(&format!("{helper} (template :t.0. x . . (params) . . . (stmts (call {callee} (add (i 64) 1 2))))"));
    }
    becomes(&format!("{helper} (template :t.0. . . . (params) . . . (stmts (call helper)))"), "");
}

#[test]
fn malformed_trees_pass_through() {
    stays("(add) (case) (not) (expr) (conv) (while) (and) (for) (var)");
}
