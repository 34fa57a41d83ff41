//! The position and the comment that may follow a tag or an atom.

use super::{Read, Reader, byte_at};
use crate::escape::BACKSLASH;
use crate::{Name, Place, Pos, Positions};

/// A position as the text gives it, before it is clamped. Children are relative to this.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub pos: Pos,
    line: i32,
    column: i32,
    /// Whether `pos` is known and has no comment, so that a child near it can share its page.
    is_plain: bool,
}

impl Anchor {
    pub fn at(positions: &Positions, pos: Pos) -> Self {
        let (line, column) = positions.place(pos).map_or((0, 0), |place| (place.line as i32, place.column as i32));
        Anchor { pos, line, column, is_plain: pos.is_known() && positions.comment(pos).is_none() }
    }
}

const NO_DIGIT: u8 = 0xFF;

static DIGITS: [u8; 256] = {
    let mut digits = [NO_DIGIT; 256];
    let mut value: usize = 0;
    while value < 62 {
        digits[crate::escape::BASE_62[value] as usize] = value as u8;
        value += 1;
    }
    digits
};

/// A signed number in base 62, which may be empty.
#[inline(always)]
fn difference(text: &[u8], at: &mut usize) -> i32 {
    let is_negative: bool = byte_at(text, *at) == b'~';
    *at += usize::from(is_negative);
    let mut value: i32 = 0;
    loop {
        let digit: u8 = DIGITS[usize::from(byte_at(text, *at))];
        if digit == NO_DIGIT {
            return if is_negative { value.wrapping_neg() } else { value };
        }
        value = value.wrapping_mul(62).wrapping_add(digit.into());
        *at += 1;
    }
}

fn clamp(value: i32) -> u32 {
    value.max(0) as u32
}

impl Reader<'_, '_> {
    #[inline(always)]
    pub(super) fn suffix(&mut self, at: &mut usize, parent: Anchor) -> Read<Anchor> {
        let (text, first) = (self.text, byte_at(self.text, *at));
        let (mut line, mut column): (i32, i32) = (0, 0);
        if matches!(first, b'@' | b'~') {
            *at += usize::from(first == b'@');
            column = difference(text, at);
            if byte_at(text, *at) == b',' {
                *at += 1;
                line = difference(text, at);
            }
        } else if first != b'#' && parent.is_plain {
            return Ok(parent);
        }
        if parent.is_plain && !matches!(byte_at(text, *at), b',' | b'#') {
            let (line, column) = (line.wrapping_add(parent.line), column.wrapping_add(parent.column));
            if let Some(pos) = parent.pos.nearby(clamp(parent.line), clamp(line), clamp(column)) {
                return Ok(Anchor { pos, line, column, is_plain: true });
            }
        }
        self.from(at, |reader| reader.far_suffix(parent, line, column))
    }

    /// The rest of a suffix that has a file or a comment, or that leads off the parent's page.
    #[inline(never)]
    fn far_suffix(&mut self, parent: Anchor, mut line: i32, mut column: i32) -> Read<Anchor> {
        let file: Option<Name> = if self.eat(b',') { Some(self.file_name()?) } else { None };
        let comment: Option<Name> = if self.peek() == b'#' { Some(self.quoted_name(b'#')?) } else { None };
        if file.is_none() {
            if !parent.pos.is_known() {
                return Ok(parent);
            }
            (line, column) = (line.wrapping_add(parent.line), column.wrapping_add(parent.column));
        }
        let file: Name = file.unwrap_or_else(|| self.pools.positions.file(parent.pos));
        match self.pools.positions.intern(Place { file, line: clamp(line), column: clamp(column) }, comment) {
            Some(pos) => Ok(Anchor { pos, line, column, is_plain: comment.is_none() }),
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
