//! The form for people: source lines with carets.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{TRACE_TEXT, spell};
use crate::source::SourceFile;
use crate::{Diagnostic, Location, Sources};

/// How many uses are shown at each end of a long trace.
const TRACE_ENDS: usize = 3;
/// The renderer goes through every line of a snippet, shown or not, so a mark more lines away than this gets its own.
const SNIPPET_REACH: u32 = 200;

/// A place to underline. The one without a text is the diagnostic's own.
#[derive(Clone, Copy)]
struct Mark<'d> {
    place: &'d Location,
    text: Option<&'d str>,
}

pub fn render(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let level: Level<'_> = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut marks: Vec<Mark<'_>> = vec![Mark { place: &diagnostic.place, text: None }];
    marks.extend(diagnostic.labels.iter().map(|label| Mark { place: &label.place, text: Some(&label.text) }));
    let skipped: Range<usize> = TRACE_ENDS..diagnostic.trace.len().saturating_sub(TRACE_ENDS);
    for (depth, place) in diagnostic.trace.iter().enumerate().rev() {
        if place.line > 0 && !skipped.contains(&depth) && marks.iter().all(|mark| mark.place != place) {
            marks.push(Mark { place, text: Some(TRACE_TEXT) });
        }
    }

    let mut notes = diagnostic.notes.clone();
    if !skipped.is_empty() {
        notes.push(format!("{} more uses lie between those shown", skipped.len()));
    }
    let group: Group<'_> = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.code.to_string())
        .elements(excerpts(marks, sources))
        .elements(notes.iter().map(|note| Level::NOTE.message(plain(note))))
        .elements(diagnostic.helps.iter().map(|help| Level::HELP.message(plain(help))));
    let renderer: Renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n\n"
}

/// The renderer passes notes through as they are, and they may quote the user's text.
fn plain(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

/// A snippet for each file, in the order of `marks`, and bare places where the source is missing.
fn excerpts<'d>(marks: Vec<Mark<'d>>, sources: &'d Sources) -> Vec<Element<'d>> {
    let (mut shown, missing): (Vec<Mark<'d>>, Vec<Mark<'d>>) = marks
        .into_iter()
        .partition(|mark| sources.file(&mark.place.file).is_some_and(|file| file.token(mark.place).is_some()));
    let mut elements: Vec<Element<'d>> = Vec::new();
    while let Some(Location { file: name, line, .. }) = shown.first().map(|mark| mark.place) {
        let is_near = |place: &Location| place.file == *name && place.line.abs_diff(*line) <= SNIPPET_REACH;
        let in_file: Vec<Mark<'d>> = shown.extract_if(.., |mark| is_near(mark.place)).collect();
        elements.extend(sources.file(name).and_then(|file| snippet(name, file, &in_file)).map(Element::from));
    }
    for Mark { place, text } in missing {
        match (text, place.file.is_empty()) {
            (None, true) => {}
            (None, false) => elements.insert(0, Origin::path(spell(place, sources)).into()),
            (Some(text), true) => elements.push(Level::NOTE.message(plain(text)).into()),
            (Some(text), false) => {
                elements.push(Level::NOTE.message(plain(&format!("{}: {text}", spell(place, sources)))).into());
            }
        }
    }
    elements
}

fn snippet<'d>(name: &'d str, file: &'d SourceFile, marks: &[Mark<'d>]) -> Option<Snippet<'d, Annotation<'d>>> {
    let lines = marks.iter().map(|mark| mark.place.line);
    let (first, last) = (lines.clone().min()?, lines.max()?);
    let (start, end) = (file.line(first)?.start, file.line(last)?.end);
    let mut snippet = Snippet::source(&file.text()[start..end]).path(name).line_start(first as usize);
    for mark in marks {
        let token: Range<usize> = file.token(mark.place)?;
        let kind = if mark.text.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        snippet = snippet.annotation(kind.span(token.start - start..token.end - start).label(mark.text));
    }
    Some(snippet)
}
