//! Seeded programs, written as typed NIF, must behave alike on both engines, before and after the optimizer.

use aowlsem_eval::{Cause, Engine, Limits, Options, Runner, Sandbox};
use aowlsem_ir::{Program, Target};
use aowlsem_nif::{Arena, Pools, Reader, write_module};
use aowlsem_project::{CacheLayout, FileLibrary, optimize_file};
use bumpalo::Bump;

const INTEGERS: [&str; 8] = ["(i 64)", "(i 64)", "(u 64)", "(i 32)", "(u 32)", "(i 16)", "(i 8)", "(u 8)"];
const FLOATS: [&str; 2] = ["(f 64)", "(f 32)"];
const INT: &str = "(i 64)";
const RECORD: &str = "Record.0.";
const ARRAY: &str = "(array (i 32) (rangetype (i 64) 0 3))";
const FIELDS: [(&str, &str); 4] = [("a.0", "(i 64)"), ("b.0", "(i 64)"), ("c.0", "(u 8)"), ("d.0", "(f 64)")];

/// `Record` prints when it is duplicated or destroyed, so the order of hooks is part of the output.
const PRELUDE: &str = r#"
(proc :write.0. . . . (params (param :f.0 . . (i 32) .) (param :p.0 . . (pointer) .) (param :n.0 . . (i 64) .)) (i 64)
  (pragmas (importc "write")) . .)
(proc :show.0. . . . (params (param :x.0 . . (i 64) .)) . . . (stmts (discard (call write.0. 1 (addr x.0) 8))))
(type :Record.0. . . (pragmas (destroy =destroy.0.) (dup =dup.0.) (wasmoved =wasMoved.0.))
  (object . (fld :a.0 . . (i 64) .) (fld :b.0 . . (i 64) .) (fld :c.0 . . (u 8) .) (fld :d.0 . . (f 64) .)))
(proc :=destroy.0. . . . (params (param :r.0 . . Record.0. .)) . . . (stmts (call show.0. (dot r.0 a.0 0))))
(proc :=wasMoved.0. . . . (params (param :r.1 . . (mut Record.0.) .)) . . . (stmts (asgn (dot (hderef r.1) a.0 0) -1)))
(proc :=dup.0. . . . (params (param :r.2 . . Record.0. .)) Record.0. (pragmas (nodestroy)) .
  (stmts (result :result.0 . . Record.0. .) (call show.0. -2) (asgn result.0 r.2) (ret result.0)))
"#;

#[derive(Clone)]
struct Routine {
    name: String,
    /// Each type, after `mut`, `sink` or nothing.
    params: Vec<(&'static str, &'static str)>,
    result: &'static str,
}

#[derive(Default)]
struct Generator {
    state: u64,
    count: usize,
    /// Each place in scope with its type, and whether it may be changed.
    places: Vec<(String, &'static str, bool)>,
    routines: Vec<Routine>,
    is_in_loop: bool,
    result: Option<&'static str>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("v.{}", self.count)
    }

    fn any_type(&mut self) -> &'static str {
        self.pick(&[&INTEGERS[..], &FLOATS, &[RECORD, RECORD, ARRAY]].concat())
    }

    fn place(&mut self, ty: &'static str, must_change: bool, depth: usize) -> Option<String> {
        let mut found: Vec<(String, bool)> = Vec::new();
        for (text, own, _) in self.places.iter().filter(|place| place.2 || !must_change) {
            found.extend((*own == ty).then(|| (text.clone(), false)));
            let fields = FIELDS.iter().filter(|field| *own == RECORD && field.1 == ty);
            found.extend(fields.map(|field| (format!("(dot {text} {} 0)", field.0), false)));
            found.extend((*own == ARRAY && ty == "(i 32)" && depth > 0).then(|| (text.clone(), true)));
        }
        let (text, is_array) = (!found.is_empty()).then(|| self.pick(&found))?;
        Some(if is_array { format!("(arrat {text} (bitand {INT} {} 3) 3)", self.expr(INT, depth - 1)) } else { text })
    }

    fn literal(&mut self, ty: &'static str) -> String {
        let number = self.pick(&[0, 1, 2, 3, 8, -1, -4, 100, 255, 70_000, 1 << 33, i64::MAX, i64::MIN + 1]);
        match ty {
            RECORD => format!("(oconstr {RECORD} (kv a.0 {number}) (kv b.0 {}) (kv d.0 0.5))", self.below(9)),
            ARRAY => format!("(aconstr {ARRAY} 1 2 3 {})", self.literal("(i 32)")),
            _ if FLOATS.contains(&ty) => format!("(conv {ty} {}.25)", self.below(40)),
            _ => format!("(cast {ty} {number})"),
        }
    }

    fn call(&mut self, routine: &Routine, depth: usize) -> Option<String> {
        let argument = |&(mode, ty): &(&str, &'static str)| match mode {
            "mut" => self.place(ty, true, depth).map(|place| format!("(haddr {place})")),
            _ => Some(self.expr(ty, depth)),
        };
        let args: Vec<String> = routine.params.iter().map(argument).collect::<Option<_>>()?;
        Some(format!("(call {} {})", routine.name, args.join(" ")))
    }

    fn expr(&mut self, ty: &'static str, depth: usize) -> String {
        let (is_integer, is_float, inner) = (INTEGERS.contains(&ty), FLOATS.contains(&ty), depth.saturating_sub(1));
        let made: Option<String> = match if depth == 0 { self.below(3) } else { self.below(12) } {
            0 => None,
            3 | 4 => {
                let fitting: Vec<Routine> =
                    self.routines.iter().filter(|routine| routine.result == ty).cloned().collect();
                (!fitting.is_empty()).then(|| self.pick(&fitting)).and_then(|routine| self.call(&routine, inner))
            }
            5 => Some(format!(
                "(if (elif {} {}) (else {}))",
                self.condition(inner),
                self.expr(ty, inner),
                self.expr(ty, inner)
            )),
            6 if is_integer || is_float => {
                let from = self.pick(&[&INTEGERS[..], &FLOATS].concat());
                Some(format!("(conv {ty} {})", self.expr(from, inner)))
            }
            7 if is_integer => {
                let (operator, a) =
                    (self.pick(&["shl", if ty.contains('u') { "shr" } else { "ashr" }]), self.expr(ty, inner));
                Some(format!("({operator} {ty} {a} (bitand {INT} {} 7))", self.expr(INT, inner)))
            }
            8 if is_integer => {
                let any: String = format!("(bitor {ty} {} 1)", self.expr(ty, inner));
                let divisor: String = self.pick(&[any, "4".into(), "7".into(), "64".into()]);
                Some(format!("({} {ty} {} {divisor})", self.pick(&["div", "mod"]), self.expr(ty, inner)))
            }
            9.. if is_integer || is_float => {
                let operator =
                    self.pick(&["add", "sub", "mul", "bitand", "bitor", "bitxor"][..if is_float { 3 } else { 6 }]);
                Some(format!("({operator} {ty} {} {})", self.expr(ty, inner), self.expr(ty, inner)))
            }
            9.. if ty == RECORD => {
                let fields = FIELDS.map(|(name, ty)| format!("(kv {name} {})", self.expr(ty, inner)));
                Some(format!("(oconstr {RECORD} {})", fields.join(" ")))
            }
            _ => self.place(ty, false, depth),
        };
        made.unwrap_or_else(|| self.literal(ty))
    }

    fn condition(&mut self, depth: usize) -> String {
        let ty = self.pick(&[&INTEGERS[..], &FLOATS].concat());
        match self.below(if depth == 0 { 3 } else { 5 }) {
            3 => format!("(not {})", self.condition(depth - 1)),
            4 => format!("({} {} {})", self.pick(&["and", "or"]), self.condition(depth - 1), self.condition(depth - 1)),
            test => format!("({} {ty} {} {})", ["eq", "lt", "le"][test], self.expr(ty, depth), self.expr(ty, depth)),
        }
    }

    fn block(&mut self, depth: usize) -> String {
        let outer: usize = self.places.len();
        let stmts: Vec<String> = (0..=self.below(2 + 2 * depth)).map(|_| self.stmt(depth)).collect();
        self.places.truncate(outer);
        format!("(stmts {})", stmts.join("\n"))
    }

    fn stmt(&mut self, depth: usize) -> String {
        let (ty, name) = (self.any_type(), self.name());
        match self.below(if depth == 0 { 8 } else { 13 }) {
            0 | 1 => {
                let text: String = format!("(var :{name} . . {ty} {})", self.expr(ty, 2));
                self.places.push((name, ty, true));
                text
            }
            2..=4 if let Some(place) = self.place(ty, true, 1) => format!("(asgn {place} {})", self.expr(ty, 2)),
            5 if self.is_in_loop => {
                format!("(if (elif {} (stmts ({} .))))", self.condition(1), self.pick(&["break", "continue"]))
            }
            6 if let Some(ty) = self.result => {
                format!("(if (elif {} (stmts (ret {}))))", self.condition(1), self.expr(ty, 1))
            }
            8 => {
                format!("(if (elif {} {}) (else {}))", self.condition(2), self.block(depth - 1), self.block(depth - 1))
            }
            9 | 10 => {
                let was_in_loop: bool = std::mem::replace(&mut self.is_in_loop, true);
                self.places.push((name.clone(), INT, false));
                let (turns, body) =
                    (self.pick(&[1, 3, 3, 45]).min(3 + 50 * usize::from(!was_in_loop)), self.block(depth - 1));
                (self.is_in_loop, _) = (was_in_loop, self.places.pop());
                format!(
                    "(var :{name} . . {INT} 0) (while (lt {INT} {name} {turns}) (stmts (asgn {name} (add {INT} {name} 1)) {body}))"
                )
            }
            11 => {
                let arms = ["0 5", "(range 1 2)", "-3", "900000"]
                    .map(|ranges| format!("(of (ranges {ranges}) {})", self.block(0)));
                format!("(case (mod {INT} {} 7) {} (else {}))", self.expr(INT, 2), arms.join(" "), self.block(0))
            }
            12 => format!("(try {} (fin (stmts (call show.0. {}))))", self.block(depth - 1), self.expr(INT, 1)),
            _ => format!("(call show.0. {})", self.expr(INT, 3)),
        }
    }

    fn routine(&mut self) -> String {
        let params = (0..self.below(4)).map(|_| (self.pick(&["", "", "mut", "sink"]), self.any_type())).collect();
        let routine = Routine { name: self.name() + ".", params, result: self.any_type() };
        let (outer, result, ty) = (self.places.len(), self.name(), routine.result);
        let mut params = String::new();
        for &(mode, ty) in &routine.params {
            let name: String = self.name();
            params += &format!(
                "(param :{name} . . {} .)",
                if mode.is_empty() { ty.into() } else { format!("({mode} {ty})") }
            );
            self.places.push((if mode == "mut" { format!("(hderef {name})") } else { name }, ty, mode == "mut"));
        }
        self.result = Some(ty);
        let depth: usize = self.below(2);
        let body: String = format!("(result :{result} . . {ty} .) {} (ret {})", self.block(depth), self.expr(ty, 2));
        self.result = None;
        self.places.truncate(outer);
        self.routines.push(routine.clone());
        format!("(proc :{} . . . (params {params}) {ty} . . (stmts {body}))", routine.name)
    }

    fn program(seed: u64) -> String {
        let mut generator = Generator { state: seed, ..Generator::default() };
        generator.places.push(("shared.0.".into(), INT, true));
        let routines: Vec<String> = (0..4).map(|_| generator.routine()).collect();
        let main: String =
            format!("(proc :main.0. . . . (params) . . . (stmts {} {}))", generator.block(3), generator.block(2));
        format!(
            "(stmts (import) {PRELUDE} (gvar :shared.0. . . {INT} 7) {} {main} (call main.0.))",
            routines.join("\n")
        )
    }
}

/// What the program in `folder` prints, unless it runs for too long.
fn run(folder: &str, engine: Engine) -> Option<Vec<u8>> {
    let (mut pools, bump, target): (Pools, Bump, Target) = Default::default();
    let (library, main) = (FileLibrary::in_folder(CacheLayout::new(folder)), pools.names.intern("main"));
    let mut program = Program::new(Arena::new(&bump), &mut pools, &target, &library);
    let options = Options { engine, ..Options::new(Limits { steps: Some(200_000), ..Limits::COMPILE_TIME }) };
    let mut sandbox = Sandbox::default();
    match Runner::new(options, None).run(&mut program, &mut sandbox, main, &[]) {
        Err(failure) if matches!(failure.cause, Cause::Limit(_)) => None,
        outcome => outcome.map(|()| Some(sandbox.stdout)).unwrap(),
    }
}

#[test]
fn both_engines_agree_before_and_after_the_optimizer() {
    let count: u64 = std::env::var("AOWLSEM_PROGRAMS").map_or(150, |count| count.parse().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let (folder, mut compared) = (scratch.path().to_str().unwrap(), 0);
    let file: String = format!("{folder}/main.s.nif");
    for seed in 0..count {
        let (text, mut pools, bump) = (Generator::program(seed), Pools::default(), Bump::new());
        let main = pools.names.intern("main");
        let tree = Reader::new(text.as_bytes(), main, &mut pools, Arena::new(&bump)).module().unwrap();
        std::fs::write(&file, write_module(&pools, tree, main, 0)).unwrap();
        let Some(expected) = run(folder, Engine::Tree) else { continue };
        let agrees = |engine| run(folder, engine).is_none_or(|printed| printed == expected);
        assert!(agrees(Engine::Vm), "the VM differs for seed {seed}:\n{text}");
        optimize_file(&Target::default(), &file, &file).unwrap();
        assert!(agrees(Engine::Tree) && agrees(Engine::Vm), "the optimizer changes seed {seed}:\n{text}");
        compared += u64::from(!expected.is_empty());
    }
    assert!(compared > count / 2, "only {compared} programs ran to their end and printed something");
}
