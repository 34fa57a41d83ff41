//! Our own small library, which every case is checked against.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::case::{File, Role};
use crate::nimony::{Nimony, parsed_forms};
use crate::sandbox::{Checker, Sandbox, cached};
use crate::snapshot::{expect_file, expect_same, read};
use crate::{Outcome, repository};

const MODULES: [&str; 3] = ["system", "syncio", "assertions"];
const KEPT_OUTPUTS: [&str; 2] = ["s.nif", "s.idx.nif"];

/// The sources and the checked files, by their paths.
type Contents = Vec<(String, String)>;

fn folder() -> PathBuf {
    repository().join("examples/prelude")
}

fn build(checker: Checker, sandbox: &Sandbox) -> Outcome<Contents> {
    let mut contents: Contents = Vec::new();
    for module in MODULES {
        let path: String = format!("lib/std/{module}.nim");
        let file = File { text: read(&folder().join(&path))?, path, role: Role::Module };
        let parsed: Vec<String> = parsed_forms(std::slice::from_ref(&file), &folder().join(cached(&file, "p.nif")))?;
        sandbox.add(&file, &parsed[0])?;
        sandbox.check(checker, &[&file], if module == "system" { &["--isSystem"] } else { &[] })?.success()?;
        for extension in KEPT_OUTPUTS {
            contents.push((cached(&file, extension), sandbox.output(&file, extension)?));
        }
        contents.insert(0, (file.path, file.text));
    }
    Ok(contents)
}

fn ours() -> Outcome<&'static Contents> {
    static BUILT: OnceLock<Outcome<Contents>> = OnceLock::new();
    BUILT.get_or_init(|| build(Checker::Ours, &Sandbox::new()?)).as_ref().map_err(Clone::clone)
}

/// A sandbox that holds the checked prelude.
pub fn sandbox() -> Outcome<Sandbox> {
    let sandbox: Sandbox = Sandbox::new()?;
    ours()?.iter().try_for_each(|(path, text)| sandbox.write(path, text))?;
    Ok(sandbox)
}

/// The checked prelude is committed, so that one command can check an example.
pub fn check() -> Outcome {
    ours()?.iter().try_for_each(|(path, text)| expect_file(&folder().join(path), text))
}

pub fn compare(nimony: &Nimony) -> Outcome {
    let sandbox: Sandbox = Sandbox::new()?;
    sandbox.install(&nimony.nimsem, "nimsem")?;
    let theirs: Contents = build(Checker::Nimsem, &sandbox)?;
    let mut pairs = theirs.iter().zip(ours()?);
    pairs.try_for_each(|((path, theirs), (_, ours))| expect_same(theirs, ours, &format!("{path} is not nimsem's")))
}
