//! Writes `docs/lowering.md` from the cases in `tests/cases/lowering`.

use std::path::PathBuf;

use crate::case::Case;
use crate::sandbox::{Checker, Sandbox};
use crate::snapshot::expect_file;
use crate::{Outcome, check, outline, repository, sources};

const INTRODUCTION: &str = "\
# Lowering

What the checker makes of each major construct: the source, the parsed tree that it reads, and the typed tree that it
writes. This page is generated from `tests/cases/lowering`, and a test fails when it is out of date.

The trees are shown without positions, the list of imports, and instances of the library's generics. In them:

| Spelling | Meaning |
|---|---|
| `.` | An empty slot |
| `:x.0` | The definition of a symbol; `x.0` is a use of it |
| `f.0.` | A global symbol of this module |
| `string.0.sysvq0asl` | A symbol of another module, here `std/system` |
| `Box.0.Iabc123.` | An instance of a generic, with the hash of its arguments |
| `\\2B` | An escaped byte, here `+` |
";

pub fn check() -> Outcome {
    let folder: PathBuf = repository().join("tests/cases/lowering");
    let mut page: String = INTRODUCTION.to_owned();
    for path in sources(&folder) {
        page += &section(&Case::read(&path, &folder))?;
    }
    expect_file(&repository().join("docs/lowering.md"), &page)
}

/// A case starts with comment lines: its title, then its explanation.
fn section(case: &Case) -> Outcome<String> {
    let sandbox: Sandbox = check::prepare(case)?;
    check::run(case, &sandbox, Checker::Ours, &[])?.into_iter().try_for_each(|run| run.success().map(drop))?;
    let (comments, source) = case.main().text.split_once("\n\n").ok_or("a blank line must follow the explanation")?;
    let prose: Vec<&str> = comments.lines().filter_map(|line| line.strip_prefix("# ")).collect();
    let (title, explanation) = prose.split_first().ok_or("the case has no title")?;
    let parsed: String = outline::parsed(&sandbox.output(case.main(), "p.nif")?)?;
    let typed: String = outline::typed(&sandbox.output(case.main(), "s.nif")?)?;
    Ok(format!(
        "\n## {title}\n\n{}\n\n```nim\n{source}```\n\nParsed:\n\n```\n{parsed}```\n\nTyped:\n\n```\n{typed}```\n",
        explanation.join("\n")
    ))
}
