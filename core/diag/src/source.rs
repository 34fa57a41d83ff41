//! Source files as the renderings need them: read once, and split into lines as the parser splits them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Location, token};

pub(crate) struct SourceFile {
    /// Without the byte order mark, which columns do not count. Every other byte keeps its column.
    text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    fn new(bytes: &[u8]) -> Self {
        let bytes: &[u8] = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '_'));
        }
        // A carriage return ends a line even alone.
        let text: String = text.replace("\r\n", "\n").replace('\r', "\n");
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        SourceFile { line_starts: std::iter::once(0).chain(breaks).collect(), text }
    }

    /// The offsets of a line, counted from 1, without its line break.
    pub fn line(&self, number: u32) -> Option<Range<usize>> {
        let start: usize = *self.line_starts.get((number as usize).checked_sub(1)?)?;
        Some(start..self.line_starts.get(number as usize).map_or(self.text.len(), |next| next - 1))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn columns(&self, place: &Location) -> Option<Range<usize>> {
        Some(token::span(self.text[self.line(place.line)?].as_bytes(), place.column as usize))
    }

    /// The offsets of the token at `place`, unless the file has changed so much that there is none.
    pub fn token(&self, place: &Location) -> Option<Range<usize>> {
        let (line, columns) = (self.line(place.line)?, self.columns(place)?);
        let token: Range<usize> = line.start + columns.start..line.start + columns.end;
        (token.end <= line.end && self.text.get(token.clone()).is_some()).then_some(token)
    }
}

/// The source files that some places lie in.
pub struct Sources {
    files: BTreeMap<String, Option<SourceFile>>,
}

impl Sources {
    /// Calls `read` once for each file that `places` name.
    pub fn read<'p>(
        places: impl IntoIterator<Item = &'p Location>,
        mut read: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Self {
        let mut files: BTreeMap<String, Option<SourceFile>> = BTreeMap::new();
        for place in places {
            if place.line > 0 && !files.contains_key(&place.file) {
                files.insert(place.file.clone(), read(&place.file).map(|bytes| SourceFile::new(&bytes)));
            }
        }
        Sources { files }
    }

    pub(crate) fn file(&self, name: &str) -> Option<&SourceFile> {
        self.files.get(name)?.as_ref()
    }

    /// The columns of the token at `place`, from 0 and in bytes. Without the source the range is empty.
    pub fn columns(&self, place: &Location) -> Range<usize> {
        let column = place.column as usize;
        self.file(&place.file).and_then(|file| file.columns(place)).unwrap_or(column..column)
    }
}
