//! Programs that have many of one thing. Each checks against our prelude and against Nimony's library.

use crate::{MAIN, Source};

/// The sizes that are compared.
pub const SIZES: [usize; 2] = [1_000, 10_000];

#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    generator: Generator,
}

#[derive(Clone, Copy)]
enum Generator {
    Valid(fn(usize) -> String),
    Invalid(fn(usize) -> String),
    Project(fn(usize) -> Vec<Source>),
}

use Generator::{Invalid, Project, Valid};

const fn shape(name: &'static str, generator: Generator) -> Shape {
    Shape { name, generator }
}

/// Those that `cargo bench` times.
pub const BASIC: [Shape; 7] = [
    shape("routines", Valid(routines)),
    shape("overloads", Valid(overloads)),
    shape("instances", Valid(instances)),
    shape("locals", Valid(locals)),
    shape("branches", Valid(branches)),
    shape("enum", Valid(enum_members)),
    shape("modules", Project(modules)),
];

const OTHERS: &[Shape] = &[
    shape("seqs", Valid(seqs)),
    shape("generic_overloads", Valid(generic_overloads)),
    shape("elifs", Valid(elifs)),
    shape("cases", Valid(cases)),
    shape("assigned", Valid(assigned)),
    shape("fields", Valid(fields)),
    shape("forwards", Valid(forwards)),
    shape("forward_overloads", Valid(forward_overloads)),
    shape("sum", Valid(sum_branches)),
    shape("constants", Valid(constants)),
    shape("templates", Valid(templates)),
    shape("methods", Valid(methods)),
    shape("hooks", Valid(hooks)),
    shape("misspellings", Invalid(misspellings)),
    shape("mismatches", Invalid(mismatches)),
    shape("imports", Project(imports)),
    shape("chain", Project(chain)),
];

impl Shape {
    pub fn all() -> impl Iterator<Item = Shape> {
        BASIC.iter().chain(OTHERS).copied()
    }

    pub fn named(name: &str) -> Option<Shape> {
        Shape::all().find(|shape| shape.name == name)
    }

    pub fn is_valid(self) -> bool {
        !matches!(self.generator, Invalid(_))
    }

    /// Its modules, the main one first.
    pub fn generate(self, size: usize) -> Vec<Source> {
        match self.generator {
            Valid(statements) | Invalid(statements) => vec![Source::new(MAIN, &[], &statements(size))],
            Project(sources) => sources(size),
        }
    }
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// `proc NAME*(x: PARAMETER): int = BODY`, or a forward declaration if `body` is empty.
fn routine(name: &str, parameter: &str, body: &str) -> String {
    let body: String = if body.is_empty() { ".".to_owned() } else { format!("(stmts {body})") };
    format!("\n(proc {name} x . . (params (param x . . {parameter} .)) int . . {body})")
}

/// `Item0`, `Item1` and so on, each with a field `count`.
fn object_types(count: usize) -> String {
    each(count, |i| format!("\n(type Item{i} . . . (object .\n(fld count . . int .)))"))
}

/// A routine that loops, branches and calls `callee`.
fn typical_routine(name: &str, callee: &str) -> String {
    let body: String = format!(
        r"
(var total . . . 0)
(for (infix \2E\2E< 0 x) (unpackflat (let i . . . .)) (stmts
(if (elif (infix == (infix mod i 2) 0) (stmts
(asgn total (infix \2B total (call {callee} i))))))))
(asgn result total)"
    );
    routine(name, "int", &body)
}

fn routines(count: usize) -> String {
    each(count, |i| typical_routine(&format!("step{i}"), &format!("step{}", i / 2)))
}

fn overloads(count: usize) -> String {
    object_types(count) + &each(count, |i| routine("weigh", &format!("Item{i}"), "(dot x count)")) + &weigh_each(count)
}

fn weigh_each(count: usize) -> String {
    each(count, |i| format!("\n(discard (call weigh (oconstr Item{i} (kv count {i}))))"))
}

const BOX: &str = "
(type Box . (typevars (typevar T . . . .)) . (object .
(fld content . . T .)))
(proc unbox . . (typevars (typevar T . . . .)) (params (param x . . (at Box T) .)) T . . (stmts (dot x content)))";

fn instances(count: usize) -> String {
    let unbox = |i| format!("\n(discard (call unbox (oconstr (at Box Item{i}) (kv content (call Item{i})))))");
    object_types(count) + BOX + &each(count, unbox)
}

/// Overloads that differ only in the argument of one generic type.
fn generic_overloads(count: usize) -> String {
    let declare = |i| routine("weigh", &format!("(at Box Item{i})"), "(dot (dot x content) count)");
    let call = |i| format!("\n(discard (call weigh (oconstr (at Box Item{i}) (kv content (call Item{i})))))");
    object_types(count) + BOX + &each(count, declare) + &each(count, call)
}

fn seqs(count: usize) -> String {
    let fill = |i| {
        let body: String = format!(
            r"
(var items . . (at seq Item{i}) (prefix \40 (bracket)))
(call add items (oconstr Item{i} (kv count x)))
(asgn result (call len items))"
        );
        routine(&format!("fill{i}"), "int", &body)
    };
    object_types(count) + &each(count, fill)
}

fn locals(count: usize) -> String {
    let chain: String = each(count, |i| format!("\n(var v{} . . . (infix \\2B v{i} x))", i + 1));
    routine("sum", "int", &format!("\n(let v0 . . . x){chain}\n(asgn result v{count})"))
}

/// One `if` after another, each with a local of its own in front.
fn branches(count: usize) -> String {
    let branch = |i| {
        format!(
            "
(let v{i} . . . (infix \\2B x {i}))
(if (elif (infix < v{i} result) (stmts
(asgn result v{i})))
(else (stmts
(call inc result))))"
        )
    };
    routine("choose", "int", &format!("\n(asgn result 0){}", each(count, branch)))
}

/// Locals that are declared first and get their values in branches.
fn assigned(count: usize) -> String {
    let assign = |i| format!("\n(if (elif (infix < x {i}) (stmts (asgn v{i} 1)))\n(else (stmts (asgn v{i} 2))))");
    let (declarations, uses) =
        (each(count, |i| format!("\n(var v{i} . . int .)")), |i| format!("\n(call inc result v{i})"));
    routine("choose", "int", &format!("\n(asgn result 0){declarations}{}{}", each(count, assign), each(count, uses)))
}

fn elifs(count: usize) -> String {
    let arms: String = each(count, |i| format!("\n(elif (infix == x {i}) (stmts (asgn result {i})))"));
    routine("choose", "int", &format!("\n(if{arms}\n(else (stmts (asgn result 0))))"))
}

fn cases(count: usize) -> String {
    let arms: String = each(count, |i| format!("\n(of (ranges {}) (stmts (ret {i})))", count - i));
    routine("choose", "int", &format!("\n(case x{arms}\n(else (stmts (ret 0))))"))
}

/// An enum, and a `case` over all of it.
fn enum_members(count: usize) -> String {
    let members: String = each(count, |i| format!("\n(efld member{i} . . . .)"));
    let arms: String = each(count, |i| format!("\n(of (ranges member{i}) (stmts (asgn result {i})))"));
    format!("\n(type Kind . . . (enum .{members}))") + &routine("rank", "Kind", &format!("\n(case x{arms})"))
}

/// One object, its constructor, and a use of each field.
fn fields(count: usize) -> String {
    let declared: String = each(count, |i| format!("\n(fld field{i} . . {} .)", ["int", "string"][i % 2]));
    let given: String = each(count, |i| format!("\n(kv field{i} {})", ["1", "\"a\""][i % 2]));
    let read: String = each(count, |i| format!("\n(discard (dot wide field{i}))"));
    format!("\n(type Wide . . . (object .{declared}))\n(let wide . . . (oconstr Wide{given})){read}")
}

fn forwards(count: usize) -> String {
    each(count, |i| routine(&format!("step{i}"), "int", ""))
        + &each(count, |i| routine(&format!("step{i}"), "int", &format!("(call step{} x)", (i + 1) % count)))
}

fn forward_overloads(count: usize) -> String {
    let weigh = |body: &str| each(count, |i| routine("weigh", &format!("Item{i}"), body));
    object_types(count) + &weigh("") + &weigh("(dot x count)") + &weigh_each(count)
}

/// A sum type, a match over it, and a value of each branch.
fn sum_branches(count: usize) -> String {
    let declared: String = each(count, |i| format!("\n(of (ranges Form{i}) (stmts\n(fld part{i} . . int .)))"));
    let arms: String = each(count, |i| format!("\n(of (ranges (call Form{i} part)) (stmts (asgn result part)))"));
    format!("\n(type Sum . . . (object .\n(case (fld . . . . .){declared})))")
        + &routine("open", "Sum", &format!("\n(case x{arms})"))
        + &each(count, |i| format!("\n(discard (call open (oconstr Form{i} (kv part{i} {i}))))"))
}

/// Each is defined by the one before.
fn constants(count: usize) -> String {
    "\n(const c0 x . . 0)".to_owned() + &each(count, |i| format!("\n(const c{} x . . (infix \\2B c{i} 1))", i + 1))
}

/// Many expansions, in one routine, of a template with a local.
fn templates(count: usize) -> String {
    let template: &str = "
(template bump . . . (params (param by . . int .) (param total . . int .)) . . . (stmts
(let before . . . total)
(asgn total (infix \\2B before by))))";
    let expansions: String = each(count, |i| format!("\n(call bump {i} result)"));
    template.to_owned() + &routine("sum", "int", &format!("\n(asgn result x){expansions}"))
}

/// Subclasses of one base, each with an override.
fn methods(count: usize) -> String {
    let class = |name: &str, base: &str| {
        format!(
            "
(type {name} . . . (ref (object {base})))
(method weigh . . . (params (param x . . {name} .)) int . . (stmts 1))"
        )
    };
    class("Base", "RootObj")
        + &each(count, |i| class(&format!("Item{i}"), "Base"))
        + &each(count, |i| format!("\n(discard (call weigh (call Item{i})))"))
}

/// Types whose lifetime hooks must be made.
fn hooks(count: usize) -> String {
    let owner = |i| format!("\n(type Owner{i} . . . (ref (object .\n(fld name . . string .))))");
    each(count, owner) + &each(count, |i| format!("\n(let owner{i} . . . (oconstr Owner{i} (kv name \"a\")))"))
}

/// Each unknown name has many that are close to it.
fn misspellings(count: usize) -> String {
    each(count, |i| format!("\n(let counter{i} . . . {i})\n(discard cuonter{i})"))
}

fn mismatches(count: usize) -> String {
    each(count, |i| routine(&format!("step{i}"), "int", "\n(asgn result (call step0 \"a\"))"))
}

/// The module `index`, whose routine calls that of its first import.
fn part(index: usize, imports: impl Iterator<Item = usize>) -> Source {
    let imports: Vec<usize> = imports.collect();
    let callee: String = format!("step{}", imports.first().unwrap_or(&index));
    let path: String = if index == 0 { MAIN.to_owned() } else { format!("part{index}.nim") };
    let names: Vec<String> = imports.iter().map(|index| format!("part{index}")).collect();
    Source::new(&path, &names, &typical_routine(&format!("step{index}"), &callee))
}

/// A binary tree of imports.
fn modules(count: usize) -> Vec<Source> {
    (0..count).map(|i| part(i, 2 * i + 1..count.min(2 * i + 3))).collect()
}

/// Each module imports the next.
fn chain(count: usize) -> Vec<Source> {
    (0..count).map(|i| part(i, i + 1..count.min(i + 2))).collect()
}

/// One module imports all the others, and calls each.
fn imports(count: usize) -> Vec<Source> {
    let names: Vec<String> = (1..=count).map(|i| format!("part{i}")).collect();
    let main = Source::new(MAIN, &names, &each(count, |i| format!("\n(discard (call step{} 1))", i + 1)));
    [main].into_iter().chain((1..=count).map(|i| part(i, 0..0))).collect()
}
