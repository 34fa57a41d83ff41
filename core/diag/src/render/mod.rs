//! Three renderings of the same data.

mod human;
mod json;
mod one_line;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use crate::{Diagnostic, Location, Sources};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    /// Source lines with carets. Belongs on stderr.
    Human,
    /// `file(line, col) Error: text`, which editors parse. Belongs on stdout.
    Nim,
    /// One array, `[]` when there is nothing to report. Belongs on stderr.
    Json,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "human" => Ok(Format::Human),
            "nim" => Ok(Format::Nim),
            "json" => Ok(Format::Json),
            _ => Err(format!("`{text}` is not a diagnostics format: use `human`, `nim` or `json`")),
        }
    }
}

/// The text of `diagnostics`, in the order given. `read_source` is asked once for each file that they name; a file
/// that it cannot supply costs only the source lines and the ends of tokens. `colour` affects only `Format::Human`.
pub fn render(
    format: Format,
    diagnostics: &[Diagnostic],
    read_source: impl FnMut(&str) -> Option<Vec<u8>>,
    colour: bool,
) -> String {
    let sources = Sources::read(diagnostics.iter().flat_map(Diagnostic::places), read_source);
    match format {
        Format::Human => diagnostics.iter().map(|diagnostic| human::render(diagnostic, &sources, colour)).collect(),
        Format::Nim => diagnostics.iter().map(|diagnostic| one_line::render(diagnostic, &sources)).collect(),
        Format::Json => json::render(diagnostics, &sources),
    }
}

const TRACE_TEXT: &str = "reached through this use of a generic or template";

/// `file:line:column`, which is how a place is spelled inside a text.
pub(crate) fn spell(place: &Location, sources: &Sources) -> String {
    match place.line {
        0 => place.file.clone(),
        line => format!("{}:{line}:{}", place.file, sources.columns(place).start + 1),
    }
}

/// The labels, notes and helps of `diagnostic` as lines of text.
fn remarks(diagnostic: &Diagnostic, sources: &Sources) -> Vec<String> {
    let labels = diagnostic.labels.iter().map(|label| match label.place.file.as_str() {
        "" => label.text.clone(),
        _ => format!("{}: {}", spell(&label.place, sources), label.text),
    });
    let notes = labels.chain(diagnostic.notes.iter().cloned()).map(|note| format!("note: {note}"));
    notes.chain(diagnostic.helps.iter().map(|help| format!("help: {help}"))).collect()
}
