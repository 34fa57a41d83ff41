//! Runs the command in `examples/README.md` on each example, as on a machine without Nimony.

use std::process::{Command, Output};

use crate::case::Case;
use crate::{AOWLSEM, Outcome, repository, sources};

const PAGE: &str = include_str!("../../examples/README.md");

pub fn check() -> Outcome {
    let command: Option<&str> = PAGE.lines().find_map(|line| line.strip_prefix("cargo run -q -p aowlsem -- "));
    let command: &str = command.ok_or("the page has no command")?;
    for path in sources(&repository().join("examples")) {
        let case: Case = Case::read(&path, repository());
        let arguments: String = command.replace("examples/hello", case.main().path.trim_end_matches(".nim"));
        let output: Output =
            Command::new(AOWLSEM).args(arguments.split(' ')).current_dir(repository()).env_clear().output()?;
        let (typed, said) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let shows_marks: bool = case.marks().iter().all(|mark| said.contains(&mark.code));
        if output.status.success() == case.is_invalid() || !typed.contains("(params") || !shows_marks {
            return Err(format!("aowlsem {arguments}\n{said}").into());
        }
    }
    Ok(())
}
