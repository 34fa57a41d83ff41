//! `explain CODE`: prints a code's section of the manual.

use aowlsem_diag::Code;
use aowlsem_project::{Fallible, bad_option};

use crate::arguments::Arguments;
use crate::report::{self, Status};

/// A link to `docs/diagnostics.md`, which puts a copy in the package.
const MANUAL: &str = include_str!("diagnostics.md");

pub fn run(arguments: Arguments<'_>) -> Fallible<Status> {
    arguments.options()?;
    let mut sections = MANUAL.split("\n## ").skip(1);
    let text: String = match arguments.operands[..] {
        [] => sections.filter_map(|section| section.split_inclusive('\n').next()).collect(),
        [code] => {
            let code: String = code.parse::<Code>().map_err(bad_option)?.to_string();
            let section: Option<&str> = sections.find(|section| section.starts_with(&code));
            for_terminal(section.ok_or_else(|| bad_option(format!("{code} has no explanation")))?)
        }
        _ => return arguments.misuse("[CODE]"),
    };
    report::print(text.as_bytes())
}

/// Indents the examples in place of fencing them.
fn for_terminal(markdown: &str) -> String {
    let mut text = String::new();
    let mut is_example: bool = false;
    for line in markdown.trim_end().lines() {
        if line.starts_with("```") {
            is_example = !is_example;
        } else {
            text.extend([if is_example && !line.is_empty() { "    " } else { "" }, line, "\n"]);
        }
    }
    text
}
