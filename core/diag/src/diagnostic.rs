//! A diagnostic, generic over how its places are held: packed inside the checker, spelled out for callers.

use std::num::NonZeroU32;

use crate::Code;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a source file. A line of zero means the file as a whole.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Location {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 0, in bytes.
    pub column: u32,
}

impl Location {
    /// Reads a file, a line and a column with `separator` between them. Both numbers count from 1, as in editors.
    pub fn parse(text: &str, separator: char) -> Option<Self> {
        let (rest, column) = text.rsplit_once(separator)?;
        let (file, line) = rest.rsplit_once(separator)?;
        let [line, column] = [line, column].map(|number| number.parse::<NonZeroU32>().ok());
        Some(Location { file: file.to_owned(), line: line?.get(), column: column?.get() - 1 })
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Label<P = Location> {
    pub place: P,
    pub text: String,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic<P = Location> {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub place: P,
    /// Other places that bear on it, such as a declaration.
    pub labels: Vec<Label<P>>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub helps: Vec<String>,
    /// The uses of generics and templates that led here, outermost first.
    pub trace: Vec<P>,
    /// It may only follow from another error, so it is shown only when there is no other.
    pub is_consequence: bool,
}

impl<P> Diagnostic<P> {
    pub fn error(code: Code, place: P, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            code,
            message: message.into(),
            place,
            labels: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
            trace: Vec::new(),
            is_consequence: false,
        }
    }

    pub fn warning(code: Code, place: P, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(code, place, message) }
    }

    #[must_use]
    pub fn label(mut self, place: P, text: impl Into<String>) -> Self {
        self.labels.push(Label { place, text: text.into() });
        self
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.helps.push(text.into());
        self
    }

    #[must_use]
    pub fn consequence_if(mut self, is_consequence: bool) -> Self {
        self.is_consequence |= is_consequence;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Its own place, then those of its labels and its trace.
    pub fn places(&self) -> impl Iterator<Item = &P> {
        std::iter::once(&self.place).chain(self.labels.iter().map(|label| &label.place)).chain(&self.trace)
    }

    pub fn map_places<Q>(self, mut convert: impl FnMut(P) -> Q) -> Diagnostic<Q> {
        let Diagnostic { severity, code, message, place, labels, notes, helps, trace, is_consequence } = self;
        let place: Q = convert(place);
        let labels = labels.into_iter().map(|label| Label { place: convert(label.place), text: label.text }).collect();
        let trace: Vec<Q> = trace.into_iter().map(convert).collect();
        Diagnostic { severity, code, message, place, labels, notes, helps, trace, is_consequence }
    }
}
