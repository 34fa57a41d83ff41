//! Tags and atoms: from the recent words where they are among them, and otherwise byte by byte.

use super::suffix::Anchor;
use super::words::{self, Key, Meaning, Window, short_word};
use super::{Read, Reader};
use crate::escape::{self, BACKSLASH, DELIMITER, DOT, Unescaped, class};
use crate::scan::find;
use crate::{Name, Node, Pools, Pos, Sym};

impl<'t, 'a> Reader<'t, 'a> {
    /// Reads the `(` and the tag in the window at `at`, and its position.
    #[inline(always)]
    pub(super) fn opening(&mut self, window: &Window, at: &mut usize, parent: Anchor) -> Read<(Name, Anchor)> {
        let word: Option<(Key, usize)> = short_word(window, 1);
        if let Some((key, end)) = word
            && let Some(Meaning { index, reading: Meaning::NAME }) = self.pools.recent_words.get(key)
        {
            return Ok((Name::from_index(index), self.suffix(window, end, at, parent)?));
        }
        *at += 1;
        self.from(at, |reader| reader.new_opening(word.map(|word| word.0), parent))
    }

    #[inline(never)]
    fn new_opening(&mut self, key: Option<Key>, parent: Anchor) -> Read<(Name, Anchor)> {
        let (word, classes) = self.word();
        if word.is_empty() {
            return self.fail("a name is missing");
        }
        let name: Name = self.intern(word, classes & BACKSLASH != 0)?;
        // A word with a dot is a name only here, in a directive.
        if let Some(key) = key.filter(|_| classes & DOT == 0) {
            self.pools.recent_words.set(key, Meaning { index: name.index() as u32, reading: Meaning::NAME });
        }
        Ok((name, self.any_suffix(parent)?))
    }

    /// The atom that starts `window` and its end, if it is a small number or a recent word. Otherwise its key, if it has one.
    #[inline(always)]
    pub(super) fn familiar_atom(&self, window: &Window) -> Result<(Node<'a>, usize), Option<Key>> {
        if matches!(window[0], b'-' | b'0'..=b'9') {
            return words::small_number(window).map(|(value, end)| (Node::int(value, Pos::NONE), end)).ok_or(None);
        }
        let defines: bool = window[0] == b':';
        let (key, end) = short_word(window, defines.into()).ok_or(None)?;
        let Meaning { index, reading } = self.pools.recent_words.get(key).ok_or(Some(key))?;
        let sym: Sym = Sym::from_index(index);
        match reading {
            Meaning::NAME if !defines => Ok((Node::ident(Name::from_index(index), Pos::NONE), end)),
            _ if reading != Meaning::SYMBOL && reading as usize != self.module.index() => Err(Some(key)),
            _ => Ok((if defines { Node::sym_def(sym, Pos::NONE) } else { Node::sym(sym, Pos::NONE) }, end)),
        }
    }

    /// Reads any atom with its position, and makes a word with a `key` one of the recent ones.
    #[inline(never)]
    pub(super) fn new_atom(&mut self, key: Option<Key>, parent: Anchor) -> Read<Node<'a>> {
        let atom: Node<'a> = match self.peek() {
            b'"' => Node::string(self.quoted_name(b'"')?, Pos::NONE),
            b'\'' => {
                let text: &[u8] = self.quoted(b'\'')?;
                let [value] = self.unescape(text)?[..] else {
                    return self.fail("a character literal is not one byte long");
                };
                Node::char(value, Pos::NONE)
            }
            b'-' | b'0'..=b'9' => self.number()?,
            _ => self.new_word(key)?,
        };
        Ok(atom.at(self.any_suffix(parent)?.pos))
    }

    #[inline(always)]
    fn new_word(&mut self, key: Option<Key>) -> Read<Node<'a>> {
        let defines: bool = self.eat(b':');
        let (word, classes) = self.word();
        let Some(&last) = word.last() else { return self.fail("this character starts no token") };
        let (atom, reading): (Node<'a>, u32) = if !defines && classes & DOT == 0 {
            (Node::ident(self.intern(word, classes & BACKSLASH != 0)?, Pos::NONE), Meaning::NAME)
        } else {
            let unescaped: Option<Unescaped> = (classes & BACKSLASH != 0).then(|| self.unescape(word)).transpose()?;
            let Pools { names, symbols, .. } = self.pools;
            let sym: Sym = symbols.parse(names, unescaped.as_deref().unwrap_or(word), self.module);
            let atom: Node<'a> = if defines { Node::sym_def(sym, Pos::NONE) } else { Node::sym(sym, Pos::NONE) };
            match classes & (DOT | BACKSLASH) {
                _ if last == b'.' => (atom, self.module.index() as u32),
                DOT => (atom, Meaning::SYMBOL),
                _ => return Ok(atom),
            }
        };
        key.inspect(|&key| self.pools.recent_words.set(key, Meaning { index: atom.bits() as u32, reading }));
        Ok(atom)
    }

    /// The bytes up to the next delimiter, and the union of their classes.
    #[inline]
    pub(super) fn word(&mut self) -> (&'t [u8], u8) {
        let rest: &[u8] = self.rest();
        let (mut length, mut classes): (usize, u8) = (0, 0);
        while let Some(found) = rest.get(length).map(|&byte| class(byte)).filter(|found| found & DELIMITER == 0) {
            classes |= found;
            length += 1;
        }
        self.offset += length;
        (&rest[..length], classes)
    }

    #[inline]
    pub(super) fn intern(&mut self, text: &[u8], has_escapes: bool) -> Read<Name> {
        if !has_escapes {
            return Ok(self.pools.names.intern(text));
        }
        let bytes: Unescaped = self.unescape(text)?;
        Ok(self.pools.names.intern(bytes))
    }

    fn unescape(&self, text: &[u8]) -> Read<Unescaped> {
        escape::unescape(text).map_or_else(|| self.fail("an escape is malformed"), Ok)
    }

    /// The text between the quote at hand and the next like it.
    fn quoted(&mut self, quote: u8) -> Read<&'t [u8]> {
        self.offset += 1;
        let rest: &[u8] = self.rest();
        let Some(length) = find(rest, 0, [quote]) else { return self.fail("a quote is not closed") };
        self.offset += length + 1;
        Ok(&rest[..length])
    }

    pub(super) fn quoted_name(&mut self, quote: u8) -> Read<Name> {
        let text: &[u8] = self.quoted(quote)?;
        self.intern(text, find(text, 0, *b"\\").is_some())
    }

    fn number(&mut self) -> Read<Node<'a>> {
        let word: &[u8] = self.word().0;
        if word.len() <= 18 && word.iter().all(u8::is_ascii_digit) {
            return Ok(Node::int(word.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0')), Pos::NONE));
        }
        let text: &str = std::str::from_utf8(word).unwrap_or("");
        let number: Option<Node<'a>> = if let Ok(value) = text.parse::<i64>() {
            Some(Node::int(value, Pos::NONE))
        } else if let Some(digits) = text.strip_suffix('u') {
            digits.parse().ok().map(|value| Node::uint(value, Pos::NONE))
        } else {
            text.parse().ok().filter(|_| text.contains(['.', 'E'])).map(|value| Node::float(value, Pos::NONE))
        };
        number.map_or_else(|| self.fail("a number is malformed or out of range"), Ok)
    }
}
