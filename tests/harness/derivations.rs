//! Runs `aowlsem explain` on the places that a case marks.

use aowlsem_project::SYSTEM_SUFFIX;

use crate::case::Case;
use crate::check::prepare;
use crate::sandbox::{Run, Sandbox};
use crate::snapshot::expect_file;
use crate::{AOWLSEM, Outcome};

pub fn check(case: &Case) -> Outcome {
    let sandbox: Sandbox = prepare(case)?;
    let system: String = format!("--sys:nimcache/{SYSTEM_SUFFIX}.s.nif");
    let mut snapshot = String::new();
    for file in &case.files {
        for (line, text) in (1..).zip(file.text.lines()) {
            for request in text.split("# explain ").skip(1) {
                let mut words = request.split_whitespace();
                let place: String = format!("{}:{line}:{}", file.path, words.next().ok_or("a column is missing")?);
                let arguments = ["--nimony:.", &system, "explain", &place, &case.main().path].into_iter().chain(words);
                let Run { status, stdout, stderr } = sandbox.run(AOWLSEM, arguments)?;
                snapshot += &format!("# {place}, exit status {}\n{stdout}{stderr}\n", status.unwrap_or(-1));
            }
        }
    }
    expect_file(&case.beside("expected"), &snapshot)
}
