//! The form for programs.

use std::ops::Range;

use serde_json::{Value, json};

use super::{TRACE_TEXT, remarks, spell};
use crate::{Diagnostic, Sources};

pub fn render(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    format!("{}\n", diagnostics.iter().map(|diagnostic| object(diagnostic, sources)).collect::<Value>())
}

fn object(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let columns: Range<usize> = sources.columns(&diagnostic.place);
    let mut notes: Vec<String> = remarks(diagnostic, sources);
    let trace = diagnostic.trace.iter().rev().filter(|place| place.line > 0);
    notes.extend(trace.map(|place| format!("note: {}: {TRACE_TEXT}", spell(place, sources))));
    json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code.to_string(),
        "message": diagnostic.message,
        "file": diagnostic.place.file,
        "line": diagnostic.place.line.max(1),
        "col": columns.start,
        "endCol": columns.end,
        "notes": notes,
    })
}
