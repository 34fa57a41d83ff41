//! The position and the comment that may follow a tag or an atom.

use super::words::Window;
use super::{Read, Reader};
use crate::escape::BACKSLASH;
use crate::{Name, Place, Pos};

/// A position as the text gives it. Children are relative to this.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub pos: Pos,
    /// `PLAIN`, or where `Reader::odd_places` has the line and column.
    odd_place: u32,
}

/// For a position that is known, was not clamped and has no comment, so that one near it is found by a sum.
const PLAIN: u32 = u32::MAX;

/// In `DIGITS`, for a byte that is no digit but may be part of a suffix.
const PUNCTUATION: u8 = 62;

static DIGITS: [u8; 256] = {
    let mut digits = [u8::MAX; 256];
    let mut value: usize = 0;
    while value < 62 {
        digits[crate::escape::BASE_62[value] as usize] = value as u8;
        value += 1;
    }
    (digits[b',' as usize], digits[b'#' as usize], digits[b'~' as usize]) = (PUNCTUATION, PUNCTUATION, PUNCTUATION);
    digits
};

#[inline(always)]
fn digit(byte: u8) -> u8 {
    DIGITS[usize::from(byte)]
}

/// The number of no more than two digits at `start`, with this sign, and its end.
#[inline(always)]
fn short_difference(window: &Window, start: usize, is_negative: bool) -> (i32, usize) {
    let (first, second): (u8, u8) = (digit(window[start]), digit(window[start + 1]));
    let (mut value, mut end) = std::hint::select_unpredictable(first < 62, (first.into(), start + 1), (0, start));
    if first.max(second) < 62 {
        (value, end) = (value * 62 + i32::from(second), start + 2);
    }
    (std::hint::select_unpredictable(is_negative, -value, value), end)
}

fn clamp(value: i32) -> u32 {
    value.max(0) as u32
}

impl Reader<'_, '_> {
    pub(super) fn anchor_at(&mut self, pos: Pos) -> Anchor {
        let place: Option<Place> = self.pools.positions.place(pos);
        let (line, column) = place.map_or((0, 0), |place| (place.line as i32, place.column as i32));
        self.anchor(pos, line, column, place.is_some() && self.pools.positions.comment(pos).is_none())
    }

    fn anchor(&mut self, pos: Pos, line: i32, column: i32, is_plain: bool) -> Anchor {
        if is_plain {
            return Anchor { pos, odd_place: PLAIN };
        }
        self.odd_places.push((line, column));
        Anchor { pos, odd_place: self.odd_places.len() as u32 - 1 }
    }

    /// Reads the suffix at `start` in the window at `at`, which moves past it.
    #[inline(always)]
    pub(super) fn suffix(&mut self, window: &Window, start: usize, at: &mut usize, parent: Anchor) -> Read<Anchor> {
        let first: u8 = window[start];
        if parent.odd_place == PLAIN {
            if !matches!(first, b'@' | b'~' | b'#') {
                *at += start;
                return Ok(parent);
            }
            let ((columns, mut end), mut lines) = (short_difference(window, start + 1, first == b'~'), 0);
            if window[end] == b',' {
                let is_negative: bool = window[end + 1] == b'~';
                (lines, end) = short_difference(window, end + 1 + usize::from(is_negative), is_negative);
            }
            if first != b'#'
                && digit(window[end]) > PUNCTUATION
                && let Some(pos) = parent.pos.nearby(lines, columns)
            {
                *at += end;
                return Ok(Anchor { pos, odd_place: PLAIN });
            }
        }
        *at += start;
        self.from(at, |reader| reader.any_suffix(parent))
    }

    /// A signed number in base 62, which may be empty.
    #[inline(always)]
    fn difference(&mut self) -> i32 {
        let (is_negative, mut value): (bool, i32) = (self.eat(b'~'), 0);
        while let digit @ ..62 = digit(self.peek()) {
            value = value.wrapping_mul(62).wrapping_add(digit.into());
            self.offset += 1;
        }
        if is_negative { value.wrapping_neg() } else { value }
    }

    /// As `suffix`, also for one that has a file or a comment, or that leads off the parent's page.
    #[inline(never)]
    pub(super) fn any_suffix(&mut self, parent: Anchor) -> Read<Anchor> {
        let (mut line, mut column, mut file): (i32, i32, Option<Name>) = (0, 0, None);
        if self.eat(b'@') || self.peek() == b'~' {
            column = self.difference();
            line = if self.eat(b',') { self.difference() } else { 0 };
            file = if self.eat(b',') { Some(self.file_name()?) } else { None };
        }
        let comment: Option<Name> = if self.peek() == b'#' { Some(self.quoted_name(b'#')?) } else { None };
        if file.is_none() {
            if parent.odd_place == PLAIN
                && comment.is_none()
                && let Some(pos) = parent.pos.nearby(line, column)
            {
                return Ok(Anchor { pos, odd_place: PLAIN });
            }
            let Some(place) = self.pools.positions.place(parent.pos) else { return Ok(parent) };
            let odd: Option<&(i32, i32)> = self.odd_places.get(parent.odd_place as usize);
            let (parent_line, parent_column) = odd.copied().unwrap_or((place.line as i32, place.column as i32));
            (line, column) = (line.wrapping_add(parent_line), column.wrapping_add(parent_column));
        }
        let file: Name = file.unwrap_or_else(|| self.pools.positions.file(parent.pos));
        match self.pools.positions.intern(Place { file, line: clamp(line), column: clamp(column) }, comment) {
            Some(pos) => {
                Ok(self.anchor(pos, line, column, comment.is_none() && line >= 0 && pos.column() as i32 == column))
            }
            None => self.fail("the sources span more than four million lines"),
        }
    }

    /// Writers leave the spaces in a file name unescaped, so it cannot be told from the atoms after it by itself.
    /// A name that does not yet end like a source file takes in the words up to one that does.
    fn file_name(&mut self) -> Read<Name> {
        let start: usize = self.offset;
        // A typed module names the same few files over and over.
        for file in self.pools.recent_files {
            let known: &[u8] = self.pools.names.bytes(file);
            let ends_there = |rest: &[u8]| matches!(rest.first(), Some(b' ' | b'\n' | b')' | b'#'));
            if !known.is_empty()
                && self.rest().get(known.len()..).is_some_and(ends_there)
                && self.rest().starts_with(known)
            {
                self.offset += known.len();
                return Ok(file);
            }
        }
        let is_whole = |word: &[u8]| word.ends_with(b".nim") || word.ends_with(b".nims") || word.ends_with(b".nif");
        let (mut word, mut classes) = self.word();
        let first_end: usize = self.offset;
        while !is_whole(word) && self.eat(b' ') {
            let (next, more) = self.word();
            (word, classes) = (next, classes | more);
        }
        if !is_whole(word) {
            self.offset = first_end;
        }
        let file: Name = self.intern(&self.text[start..self.offset], classes & BACKSLASH != 0)?;
        if is_whole(word) && classes & BACKSLASH == 0 {
            self.pools.recent_files.rotate_right(1);
            self.pools.recent_files[0] = file;
        }
        Ok(file)
    }
}
