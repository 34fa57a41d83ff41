//! The form that editors and Nimony's tools parse.

use super::{TRACE_TEXT, remarks};
use crate::{Diagnostic, Location, Sources};

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut text = String::new();
    for place in diagnostic.trace.iter().filter(|place| place.line > 0) {
        text += &format!("{}Trace: {TRACE_TEXT}\n", prefix(place, sources));
    }
    let severity: &str = if diagnostic.is_error() { "Error" } else { "Warning" };
    let (headline, rest) = diagnostic.message.split_once('\n').unwrap_or((&diagnostic.message, ""));
    text += &format!("{}{severity}: {headline} [{}]\n", prefix(&diagnostic.place, sources), diagnostic.code);
    for line in rest.lines().chain(remarks(diagnostic, sources).iter().flat_map(|remark| remark.lines())) {
        text += &format!("  {line}\n");
    }
    text
}

fn prefix(place: &Location, sources: &Sources) -> String {
    match place.file.as_str() {
        "" => String::new(),
        file => format!("{file}({}, {}) ", place.line.max(1), sources.columns(place).start + 1),
    }
}
