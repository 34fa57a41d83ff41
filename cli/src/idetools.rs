//! `idetools`: lists the definition or the uses of a name, for editors.

use aowlsem_diag::Location;
use aowlsem_project::{Fallible, Flag, Imports, Occurrence, Project, Role};

use crate::arguments::Arguments;
use crate::report::{self, Reporter, Status};

const FORM: &str = "--def:FILE,LINE,COLUMN|--usages:FILE,LINE,COLUMN MODULE.s.nif...";

pub fn run(mut arguments: Arguments<'_>, _: &Reporter) -> Fallible<Status> {
    let (flag, role, word): (Flag, Role, &str) = match (arguments.take(&["def"]), arguments.take(&["usages"])) {
        (Some(flag), None) => (flag, Role::Definition, "def"),
        (None, Some(flag)) => (flag, Role::Use, "use"),
        _ => return arguments.misuse(FORM),
    };
    let Some(first) = arguments.operands.first() else { return arguments.misuse(FORM) };
    let place: Location = Location::parse(flag.value, ',').map_or_else(|| flag.invalid("FILE,LINE,COLUMN"), Ok)?;
    let project: Project = Project::for_parsed(arguments.options()?, first, Imports::Provided)?;
    let line = |Occurrence { symbol, place }: &Occurrence| {
        format!("{word}\t\t{symbol}\t\t\t{}\t{}\t{}\n", place.file, place.line, place.column)
    };
    report::print(
        project.occurrences(&arguments.operands, &place, role)?.iter().map(line).collect::<String>().as_bytes(),
    )
}
