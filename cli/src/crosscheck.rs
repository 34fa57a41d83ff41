//! `crosscheck`: compares the two engines with each other and with the native build.

use std::path::PathBuf;
use std::time::Duration;

use aowlsem_diag::Code;
use aowlsem_project::run::{Comparison, Crosscheck, Verdict, programs_in};
use aowlsem_project::{Fallible, bad_option, fault};

use crate::arguments::Arguments;
use crate::report::{self, Status};

const DEFAULT_TIMEOUT_SECONDS: u64 = 120;
const LABELS: [(Verdict, &str); 4] = [
    (Verdict::AgreePass, "AGREE-PASS"),
    (Verdict::AgreeFail, "AGREE-FAIL"),
    (Verdict::Diverge, "DIVERGE"),
    (Verdict::Rejected, "REJECTED"),
];

pub fn run(mut arguments: Arguments<'_>) -> Fallible<Status> {
    if arguments.operands.is_empty() {
        return arguments.misuse("FILE|DIR");
    }
    let seconds: u64 = match arguments.take(&["timeout"]) {
        Some(flag) => flag.value.parse().or_else(|_| flag.invalid("a number of seconds"))?,
        None => DEFAULT_TIMEOUT_SECONDS,
    };
    let native_modules = arguments.take_all("native");
    let run_flags: Vec<String> = native_modules.iter().map(|flag| format!("--native:{}", flag.value)).collect();
    let programs: Vec<String> =
        arguments.operands.iter().map(|path| programs_in(path)).collect::<Fallible<Vec<_>>>()?.concat();
    if programs.is_empty() {
        return Err(bad_option(format!("there is no program in `{}`", arguments.operands.join("`, `"))));
    }
    let lost = |cause: std::io::Error| fault(Code::ToolFailed, "", format!("cannot find this executable: {cause}"));
    let runner: PathBuf = std::env::current_exe().map_err(lost)?;
    let crosscheck = Crosscheck::new(
        runner,
        &arguments.options()?,
        arguments.remaining_flags(),
        run_flags,
        Duration::from_secs(seconds),
    )?;
    if !crosscheck.has_native_build() {
        report::print(b"Nimony was not found, so only the two engines are compared.\n")?;
    }
    let mut verdicts: Vec<Verdict> = Vec::new();
    for program in &programs {
        let Comparison { verdict, detail } = crosscheck.compare(program)?;
        let label: &str = LABELS.iter().find(|label| label.0 == verdict).map_or("", |label| label.1);
        let details: String = detail.lines().map(|line| format!("    {line}\n")).collect();
        report::print(format!("{label:<10} {program}\n{details}").as_bytes())?;
        verdicts.push(verdict);
    }
    let count = |wanted: Verdict| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let totals: [String; 4] = LABELS.map(|(verdict, label)| format!("{} {label}", count(verdict)));
    report::print(format!("{}\n", totals.join(", ")).as_bytes())?;
    Ok(if count(Verdict::AgreePass) == verdicts.len() { Status::SUCCESS } else { Status::FAILURE })
}
