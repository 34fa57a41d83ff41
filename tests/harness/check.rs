//! Checks a case against the prelude, and judges the result.

use serde_json::Value;

use crate::case::{Case, File, Mark, Role};
use crate::nimony::{Nimony, parsed_forms};
use crate::sandbox::{Checker, Run, Sandbox};
use crate::snapshot::{digest, expect_file, expect_same};
use crate::{Outcome, outline, prelude};

/// Puts the case in a new sandbox.
pub fn prepare(case: &Case) -> Outcome<Sandbox> {
    let forms: Vec<String> = parsed_forms(&case.files, &case.beside("p.nif"))?;
    let sandbox: Sandbox = prelude::sandbox()?;
    case.files.iter().zip(&forms).try_for_each(|(file, parsed)| sandbox.add(file, parsed))?;
    Ok(sandbox)
}

/// Checks the modules in order, up to the first that fails.
pub fn run(case: &Case, sandbox: &Sandbox, checker: Checker, extra: &[&str]) -> Outcome<Vec<Run>> {
    let with_role = |role: Role| case.files.iter().filter(move |file| file.role == role);
    let mut steps: Vec<Vec<&File>> = with_role(Role::Module).map(|file| vec![file]).collect();
    steps.push(with_role(Role::Main).chain(with_role(Role::Cyclic)).collect());
    let mut runs: Vec<Run> = Vec::new();
    for step in steps {
        let mut options: Vec<&str> = case.options.iter().map(String::as_str).chain(extra.iter().copied()).collect();
        options.extend((step[0].role == Role::Main).then_some("--isMain"));
        runs.push(sandbox.check(checker, &step, &options)?);
        if !accepted(&runs) {
            break;
        }
    }
    Ok(runs)
}

fn accepted(runs: &[Run]) -> bool {
    runs.iter().all(|run| run.status == Some(0))
}

fn modules(case: &Case) -> impl Iterator<Item = &File> {
    case.files.iter().filter(|file| file.role != Role::Include)
}

/// The diagnostics in the JSON that a run printed.
pub fn reported(run: &Run) -> Outcome<Vec<Mark>> {
    let diagnostics: Vec<Value> = serde_json::from_str(&run.stderr).map_err(|_| run.describe())?;
    let mark = |diagnostic: &Value| {
        let text = |key: &str| diagnostic[key].as_str().unwrap_or("").to_owned();
        let line: u64 = diagnostic["line"].as_u64().unwrap_or(0);
        Mark { file: text("file"), line, severity: text("severity"), code: text("code") }
    };
    Ok(diagnostics.iter().map(mark).collect())
}

/// Fails unless exactly the marked lines draw exactly the marked codes. `shown` is what a user would have seen.
pub fn expect_marks(case: &Case, mut actual: Vec<Mark>, shown: &str) -> Outcome {
    actual.sort();
    let list = |marks: &[Mark]| -> String {
        marks.iter().map(|mark| format!("{}:{} {} {}\n", mark.file, mark.line, mark.severity, mark.code)).collect()
    };
    expect_same(&list(&case.marks()), &list(&actual), &format!("{shown}the diagnostics are not those marked"))
}

pub fn against_expectations(case: &Case) -> Outcome {
    let sandbox: Sandbox = prepare(case)?;
    let runs: Vec<Run> = run(case, &sandbox, Checker::Ours, &[])?;
    let mut snapshot: String = runs.iter().map(|run| [run.stdout.as_str(), &run.stderr].concat()).collect();

    let mut marks: Vec<Mark> = Vec::new();
    if !snapshot.is_empty() {
        for run in run(case, &sandbox, Checker::Ours, &["--diagnostics:json"])? {
            marks.extend(reported(&run)?);
        }
    }
    expect_marks(case, marks, &snapshot)?;
    let last: &Run = runs.last().ok_or("nothing was checked")?;
    if last.status != Some(i32::from(case.is_invalid())) {
        return Err(last.describe().into());
    }
    if !case.has_snapshot {
        return Ok(());
    }
    if snapshot.is_empty() {
        for file in modules(case) {
            let typed: String = sandbox.output(file, "s.nif")?;
            snapshot += &format!("# {}, exact bytes {}\n", file.path, digest(typed.as_bytes()));
            snapshot += &outline::typed(&typed)?;
        }
    }
    expect_file(&case.beside("expected"), &snapshot)
}

pub fn against_nimsem(case: &Case, nimony: &Nimony) -> Outcome {
    let theirs: Sandbox = prepare(case)?;
    theirs.install(&nimony.nimsem, "nimsem")?;
    let runs: Vec<Run> = run(case, &theirs, Checker::Nimsem, &[])?;
    if accepted(&runs) == case.is_invalid() {
        let said: String = runs.iter().map(Run::describe).collect();
        return Err(
            format!("nimsem disagrees on whether this is valid; if it is wrong, add `# differs:`\n{said}").into()
        );
    }
    if case.is_invalid() {
        return Ok(());
    }
    let ours: Sandbox = prepare(case)?;
    run(case, &ours, Checker::Ours, &[])?.into_iter().try_for_each(|run| run.success().map(drop))?;
    for file in modules(case) {
        for extension in ["s.nif", "s.idx.nif", "s.deps.nif"] {
            let problem: String = format!("the {extension} of {} is not nimsem's", file.path);
            expect_same(&theirs.output(file, extension)?, &ours.output(file, extension)?, &problem)?;
        }
    }
    Ok(())
}
