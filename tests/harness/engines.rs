//! Runs programs on both engines: those of `tests/engines` with the prelude, and others with Nimony's library.

use std::collections::BTreeSet;
use std::path::PathBuf;

use aowlsem_nif::{Arena, Node, Pools, Reader, Tag};
use bumpalo::Bump;
use libtest_mimic::Trial;

use crate::case::{Case, SEPARATOR};
use crate::nimony::Nimony;
use crate::sandbox::{Checker, Run, Sandbox, cached};
use crate::snapshot::{expect_file, expect_same, read};
use crate::{AOWLSEM, Outcome, check, repository, sources, with_nimony};

const ENGINES: [&str; 2] = ["--engine:tree", "--engine:vm"];
/// Where a case that passes `--emit-run` has its run written.
const RECORD: &str = "run.nif";

fn folder() -> PathBuf {
    repository().join("tests/engines")
}

pub fn trials() -> Vec<Trial> {
    let console: String = read(&folder().join("support/console.nim")).expect("the support module is there");
    let mut trials: Vec<Trial> = Vec::new();
    for path in sources(&folder()) {
        let text: String = read(&path).expect("it was just listed") + SEPARATOR + "console.nim\n" + &console;
        let case = Case::new(path.with_extension(""), &path.file_name().unwrap_or_default().to_string_lossy(), &text);
        let lacks_c: bool = setting(&case, "needs C").is_some() && !cfg!(feature = "foreign");
        trials.push(Trial::test(case.name.clone(), move || with_prelude(&case)).with_ignored_flag(lacks_c));
    }
    let program_folder: PathBuf = repository().join("tests/programs");
    trials.extend(
        sources(&program_folder).iter().filter_map(|path| with_real_library(&Case::read(path, &program_folder))),
    );
    let library_folder: PathBuf = folder().join("library");
    for case in sources(&library_folder).iter().map(|path| Case::read(path, &library_folder)) {
        trials.push(with_nimony(format!("engines::{}", case.name), move |nimony| crosscheck(&case, nimony)));
    }
    trials
}

fn setting<'c>(case: &'c Case, key: &str) -> Option<&'c str> {
    case.main().text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key))
}

/// Both engines must give what `NAME.expected` holds, for each `# run:` line of the case.
fn with_prelude(case: &Case) -> Outcome {
    let sandbox: Sandbox = check::prepare(case)?;
    check::run(case, &sandbox, Checker::Ours, &["--warnings:off"])?
        .into_iter()
        .try_for_each(|run| run.success().map(drop))?;
    sandbox.write("stdin", setting(case, "stdin: ").unwrap_or("").replace("\\n", "\n"))?;
    let lines: Vec<&str> = case.main().text.lines().filter_map(|line| line.strip_prefix("# run:")).collect();
    let mut snapshot = String::new();
    for line in if lines.is_empty() { vec![""] } else { lines } {
        let [tree, vm] = ENGINES.map(|engine| {
            let typed: String = cached(case.main(), "s.nif");
            let command = ["-c", "\"$@\" < stdin", "sh", AOWLSEM, "run", "--diagnostics:nim", engine, &typed];
            let run: Run = sandbox.run("sh", command.into_iter().chain(line.split_whitespace()))?;
            let record: String = if line.contains(RECORD) { checked_record(&sandbox)? } else { String::new() };
            Outcome::Ok(run.describe() + &record)
        });
        let tree: String = tree?;
        expect_same(&tree, &vm?, "the VM differs from the tree-walker")?;
        snapshot += &format!("# run{line}\n{tree}");
    }
    expect_file(&case.beside("expected"), &snapshot)
}

/// The record of a run, once it has been read back and each `at` and `ref` in it has been followed.
fn checked_record(sandbox: &Sandbox) -> Outcome<String> {
    let (mut pools, bump): (Pools, Bump) = Default::default();
    let parse = |pools: &mut Pools, path: &str, module: &str| -> Outcome<Node<'_>> {
        let (text, module) = (read(&sandbox.path(path))?, pools.names.intern(module));
        Ok(Reader::new(text.as_bytes(), module, pools, Arena::new(&bump)).module()?)
    };
    let (mut cells, mut refs): (Vec<i64>, BTreeSet<i64>) = Default::default();
    for entry in parse(&mut pools, RECORD, "run")?.kids_from(1) {
        entry.walk(&mut |node| refs.extend(node.kid(0).as_int().filter(|_| node.is(Tag::Ref))));
        let kind: String =
            entry.kid(0).as_ident().map_or(entry.tag().text().into(), |tag| pools.names.text(tag).into());
        cells.extend(entry.kid(1).as_int().filter(|_| kind == "cell"));
        let Some(&at) = entry.kids().iter().find(|part| part.is(Tag::At)) else { continue };
        let module = at.kid(0).as_string().or_else(|| pools.symbols.module(at.kid(0).as_sym()?)).ok_or("no module")?;
        let module: String = pools.names.text(module).into_owned();
        let mut trees: Vec<Node<'_>> = Vec::new();
        parse(&mut pools, &format!("nimcache/{module}.s.nif"), &module)?
            .walk(&mut |node| trees.extend(node.is_tree().then_some(node)));
        let owner =
            at.kid(0).as_sym().and_then(|sym| trees.iter().position(|tree| tree.kid(0).as_sym_def() == Some(sym)));
        let target: Tag = trees[owner.unwrap_or(0) + at.kid(1).as_int().ok_or("no index")? as usize].tag();
        let expected: &[&str] = match kind.as_str() {
            "bind" => &["var", "let", "gvar", "glet", "param", "asgn", "cursor"],
            "turn" => &["for", "while"],
            _ => &["proc", "func", "method", "iterator"],
        };
        if !expected.contains(&target.text()) {
            return Err(format!("{} leads to a `{}`", pools.show(*entry), target.text()).into());
        }
    }
    cells.sort_unstable();
    if !cells.iter().eq(&refs) {
        return Err("not every cell that is referred to is written exactly once".into());
    }
    read(&sandbox.path(RECORD))
}

fn sandbox_with(case: &Case) -> Outcome<Sandbox> {
    let sandbox: Sandbox = Sandbox::new()?;
    case.files.iter().try_for_each(|file| sandbox.write(&file.path, &file.text))?;
    Ok(sandbox)
}

fn aowlsem(sandbox: &Sandbox, case: &Case, nimony: &Nimony, command: &[&str]) -> Outcome<Run> {
    let home: String = format!("--nimony:{}", nimony.root.display());
    let options = case.options.iter().map(String::as_str).chain([home.as_str(), &case.main().path]);
    sandbox.run(AOWLSEM, command.iter().copied().chain(options))?.success()
}

/// The trial that runs a valid program of `tests/programs` on both engines.
fn with_real_library(case: &Case) -> Option<Trial> {
    let case: Case = (!case.is_invalid() && cfg!(feature = "foreign")).then(|| case.clone())?;
    Some(with_nimony(format!("engines::{}", case.name), move |nimony| {
        let (sandbox, expected) = (sandbox_with(&case)?, read(&case.beside("output"))?);
        ENGINES.into_iter().try_for_each(|engine| {
            expect_same(&expected, &aowlsem(&sandbox, &case, nimony, &["run", engine])?.stdout, engine)
        })
    }))
}

/// Both engines must print what the native build prints, and end as it does.
fn crosscheck(case: &Case, nimony: &Nimony) -> Outcome {
    let sandbox: Sandbox = sandbox_with(case)?;
    let command: Vec<&str> =
        ["crosscheck"].into_iter().chain(setting(case, "run:").unwrap_or("").split_whitespace()).collect();
    let expected: String =
        format!("AGREE-PASS {}\n1 AGREE-PASS, 0 AGREE-FAIL, 0 DIVERGE, 0 REJECTED\n", case.main().path);
    expect_same(
        &expected,
        &aowlsem(&sandbox, case, nimony, &command)?.stdout,
        "the engines differ from the native build",
    )
}
