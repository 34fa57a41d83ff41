//! Runs the examples in `docs/diagnostics.md`, which is also the text of `aowlsem explain`.

use aowlsem_diag::Code;
use libtest_mimic::Trial;

use crate::case::Case;
use crate::sandbox::{Run, Sandbox};
use crate::{AOWLSEM, Outcome, check, prelude, repository};

const PAGE: &str = include_str!("../../docs/diagnostics.md");

/// A fenced block. The first under a code draws it, and the second is a near miss that does not.
#[derive(Clone, Copy)]
struct Example {
    language: &'static str,
    text: &'static str,
}

fn examples(code: Code) -> Vec<Example> {
    let section: &str = PAGE.split("\n## ").find(|section| section.starts_with(&code.to_string())).unwrap_or("");
    let blocks = section.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(language, text)| Example { language, text }).collect()
}

fn case(code: Code, index: usize, example: Example) -> Case {
    let name: String = if index == 0 { code.to_string() } else { format!("{code}_near_miss") };
    let case: Case = Case::new(repository().join("tests/codes").join(name), "example.nim", example.text);
    Case { has_snapshot: false, differs: example.language.ends_with(" differs"), ..case }
}

/// The examples whose fence names one of `languages`.
pub fn cases(languages: &[&str]) -> Vec<Case> {
    let numbered =
        Code::ALL.iter().flat_map(|&code| (0..).zip(examples(code)).map(move |(index, it)| (code, index, it)));
    numbered
        .filter(|(.., example)| languages.contains(&example.language))
        .map(|(code, index, it)| case(code, index, it))
        .collect()
}

pub fn trials() -> impl Iterator<Item = Trial> {
    Code::ALL.iter().map(|&code| Trial::test(format!("explain::{code}"), move || check_entry(code)))
}

fn check_entry(code: Code) -> Outcome {
    let explanation: String = Sandbox::new()?.run(AOWLSEM, ["explain", &code.to_string()])?.success()?.stdout;
    let examples: Vec<Example> = examples(code);
    if code == Code::Internal {
        // Only a bug draws it, so its example is a report.
        return Ok(());
    }
    if examples.len() != 2 || !explanation.contains(examples[0].text.lines().last().unwrap_or("")) {
        return Err(format!("docs/diagnostics.md needs an example and a near miss for {code}").into());
    }
    for (index, example) in examples.into_iter().enumerate() {
        let marks = match example.language {
            "nim" | "nim differs" | "nim installed" => case(code, index, example).marks(),
            "console" => match run_session(example.text)? {
                run if run.status == Some(0) => Vec::new(),
                run => check::reported(&run)?,
            },
            other => return Err(format!("an example in `{other}` cannot be run").into()),
        };
        if marks.iter().any(|mark| mark.code == code.to_string()) != (index == 0) {
            return Err(format!("the first example must draw {code}, and the second must not: {marks:?}").into());
        }
    }
    Ok(())
}

/// Runs lines of the forms `$ echo 'TEXT' > FILE` and `$ aowlsem ARGUMENTS`, and gives the last run.
fn run_session(session: &str) -> Outcome<Run> {
    let sandbox: Sandbox = prelude::sandbox()?;
    let mut last: Option<Run> = None;
    for line in session.lines() {
        if let Some((text, file)) = line.strip_prefix("$ echo '").and_then(|rest| rest.rsplit_once("' > ")) {
            sandbox.write(file, text)?;
        } else if let Some(arguments) = line.strip_prefix("$ aowlsem ") {
            let options = ["--nimony:.", "--diagnostics:json"].into_iter();
            last = Some(sandbox.run(AOWLSEM, options.chain(arguments.split(' ')))?);
        }
    }
    Ok(last.ok_or("the example does not run aowlsem")?)
}
