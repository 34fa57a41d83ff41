//! `explain FILE.nim:LINE:COL`: prints how the expression there gets its type.

use std::mem::ManuallyDrop;

use aowlsem_diag::{DerivationFormat, Explained, Format, Location, render_derivations};
use aowlsem_project::{Fallible, Options, Project, bad_option};

use crate::arguments::Arguments;
use crate::report::{self, Reporter, Status};

/// Whether the operands name a place rather than a code.
pub fn is_asked(arguments: &Arguments<'_>) -> bool {
    arguments.operands.first().is_some_and(|operand| operand.contains([':', '.']))
}

pub fn run(mut arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    let format: DerivationFormat = match (arguments.take(&["json"]), arguments.take(&["all"])) {
        (json, _) if json.is_some() || reporter.format == Format::Json => DerivationFormat::Json,
        (_, Some(_)) => DerivationFormat::FullText,
        _ => DerivationFormat::Text,
    };
    let (place, main): (&str, Option<&str>) = match arguments.operands[..] {
        [place] => (place, None),
        [place, main] => (place, Some(main)),
        _ => return arguments.misuse("FILE.nim:LINE:COL [MODULE.nim]"),
    };
    let place: Location = Location::parse(place, ':')
        .ok_or_else(|| bad_option(format!("`{place}` is not FILE.nim:LINE:COL, with both numbers from 1")))?;
    let main: &str = main.unwrap_or(&place.file);
    let options: Options = arguments.apply_to(Options::for_program(main)?)?.with_driver_defines();
    let checks: Vec<Explained> = ManuallyDrop::new(Project::new(options)?).explain(main, &place)?;
    report::print(render_derivations(format, &checks, |file| std::fs::read(file).ok()).as_bytes())
}
