//! Reads NIF text into trees.

mod suffix;
mod words;

use std::fmt;

use smallvec::SmallVec;
use suffix::Anchor;
pub(crate) use words::RecentWords;
use words::{Key, Meaning, short_word};

use crate::escape::{self, BACKSLASH, DELIMITER, DOT, class};
use crate::{Arena, Name, Node, Pools, Pos, Sym, Tag};

/// How deeply trees may nest. Passes over them recurse, so this bounds their stacks.
pub const MAX_DEPTH: usize = 5_000;
const FORMAT_VERSION: &[u8] = b"27";

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ReadError {
    pub offset: usize,
    pub problem: &'static str,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {}", self.problem, self.offset)
    }
}

impl std::error::Error for ReadError {}

type Read<T> = Result<T, ReadError>;

/// What the directives at the start of a file say.
#[derive(Clone, Copy, Default, Debug)]
pub struct Header {
    /// Where the embedded index starts.
    pub index_offset: Option<usize>,
    /// Where the first tree after the directives starts.
    pub body_offset: usize,
}

struct OpenTree {
    tag: Tag,
    first_kid: usize,
    parent: Anchor,
}

pub struct Reader<'t, 'a> {
    text: &'t [u8],
    offset: usize,
    pools: &'t mut Pools,
    arena: Arena<'a>,
    /// The module that symbols ending in a dot belong to.
    module: Name,
}

impl<'t, 'a> Reader<'t, 'a> {
    pub fn new(text: &'t [u8], module: Name, pools: &'t mut Pools, arena: Arena<'a>) -> Self {
        Reader { text, offset: 0, pools, arena, module }
    }

    /// Reads a whole file: its directives and its root.
    pub fn module(&mut self) -> Read<Node<'a>> {
        self.header()?;
        self.tree(Pos::NONE)
    }

    /// Reads the directives, of which there may be none.
    pub fn header(&mut self) -> Read<Header> {
        let mut header = Header::default();
        self.offset = if self.text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        loop {
            self.skip_space();
            header.body_offset = self.offset;
            if !self.rest().starts_with(b"(.") {
                return Ok(header);
            }
            let [name, value] = self.tree(Pos::NONE)?.parts();
            match name.as_ident().map_or(&[][..], |name| self.pools.names.bytes(name)) {
                b".indexat" => header.index_offset = value.as_int().and_then(|offset| offset.try_into().ok()),
                [b'.', b'n' | b'a', b'i', b'f', version @ ..] if version != FORMAT_VERSION => {
                    return Err(ReadError { offset: header.body_offset, problem: "the format version is not 27" });
                }
                _ => {}
            }
        }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn seek(&mut self, offset: usize) {
        self.offset = offset;
    }

    /// Whether only white space is left.
    pub fn at_end(&mut self) -> bool {
        self.skip_space();
        self.rest().is_empty()
    }

    /// Reads one node, whose position is relative to `parent`.
    pub fn tree(&mut self, parent: Pos) -> Read<Node<'a>> {
        self.tree_up_to(parent, |_| usize::MAX)
    }

    /// Reads one node, but stops once it has as many children as `kid_limit` allows for its tag.
    pub fn tree_up_to(&mut self, parent: Pos, kid_limit: impl Fn(Tag) -> usize) -> Read<Node<'a>> {
        self.nodes(Anchor::at(&self.pools.positions, parent), &kid_limit, &mut Vec::with_capacity(48))
    }

    /// The loop of `tree_up_to`. The offset is kept in a local, and `self.offset` only set for the slow paths.
    fn nodes(
        &mut self,
        mut anchor: Anchor,
        kid_limit: &dyn Fn(Tag) -> usize,
        kids: &mut Vec<Node<'a>>,
    ) -> Read<Node<'a>> {
        let (text, mut at): (&[u8], usize) = (self.text, self.offset);
        let mut open: SmallVec<[OpenTree; 32]> = SmallVec::new();
        // How many trees are open, and how many children the outermost may get.
        let (mut depth, mut limit): (usize, usize) = (0, usize::MAX);
        loop {
            let node: Node<'a> = match next_token(text, &mut at) {
                b'(' => {
                    at += 1;
                    let name: Name = self.tag_name(&mut at)?;
                    let tag: Tag = name.as_tag().unwrap_or(Tag::Unknown);
                    if depth == 0 {
                        limit = kid_limit(tag);
                    } else if depth == MAX_DEPTH {
                        self.offset = at;
                        return self.fail("trees nest more than 5,000 deep");
                    }
                    depth += 1;
                    open.push(OpenTree { tag, first_kid: kids.len(), parent: anchor });
                    anchor = self.suffix(&mut at, anchor)?;
                    if tag == Tag::Unknown {
                        kids.push(Node::ident(name, Pos::NONE));
                    }
                    continue;
                }
                b')' => {
                    let Some(tree) = open.pop() else {
                        self.offset = at;
                        return self.fail("`)` closes nothing");
                    };
                    (at, depth) = (at + 1, depth - 1);
                    let node: Node<'a> = self.arena.tree(tree.tag, anchor.pos, &kids[tree.first_kid..]);
                    kids.truncate(tree.first_kid);
                    anchor = tree.parent;
                    node
                }
                b'.' => {
                    at += 1;
                    Node::empty(self.suffix(&mut at, anchor)?.pos)
                }
                first => {
                    let atom: Node<'a> = self.atom_at(first, &mut at)?;
                    atom.at(self.suffix(&mut at, anchor)?.pos)
                }
            };
            kids.push(node);
            if depth <= 1 && (depth == 0 || kids.len() >= limit) {
                self.offset = at;
                return Ok(open.first().map_or(node, |root| self.arena.tree(root.tag, anchor.pos, kids)));
            }
        }
    }

    /// Runs a slow path, which works on `self.offset`, from `at`.
    #[inline(always)]
    fn from<T>(&mut self, at: &mut usize, read: impl FnOnce(&mut Self) -> T) -> T {
        self.offset = *at;
        let result: T = read(self);
        *at = self.offset;
        result
    }

    #[inline(always)]
    fn short_word_at(&self, at: usize) -> Option<(Key, usize)> {
        short_word(self.text.get(at..)?.first_chunk()?)
    }

    #[inline(always)]
    fn tag_name(&mut self, at: &mut usize) -> Read<Name> {
        let word: Option<(Key, usize)> = self.short_word_at(*at);
        if let Some((key, length)) = word
            && let Some(Meaning { index, reading: Meaning::NAME }) = self.pools.recent_words.get(key)
        {
            *at += length;
            return Ok(Name::from_index(index));
        }
        let name: Name = self.from(at, Self::name)?;
        // A word with a dot is a name only here, in a directive.
        if let Some((key, _)) = word.filter(|_| !self.pools.names.bytes(name).contains(&b'.')) {
            self.pools.recent_words.set(key, Meaning { index: name.index() as u32, reading: Meaning::NAME });
        }
        Ok(name)
    }

    #[inline(always)]
    fn atom_at(&mut self, first: u8, at: &mut usize) -> Read<Node<'a>> {
        let defines: bool = first == b':';
        let start: usize = *at + usize::from(defines);
        let word = if matches!(first, b'-' | b'0'..=b'9') { None } else { self.short_word_at(start) };
        if let Some((key, length)) = word
            && let Some(Meaning { index, reading }) = self.pools.recent_words.get(key)
        {
            if reading == Meaning::NAME && !defines {
                *at = start + length;
                return Ok(Node::ident(Name::from_index(index), Pos::NONE));
            }
            if reading == Meaning::SYMBOL || reading as usize == self.module.index() {
                *at = start + length;
                let sym: Sym = Sym::from_index(index);
                return Ok(if defines { Node::sym_def(sym, Pos::NONE) } else { Node::sym(sym, Pos::NONE) });
            }
        }
        self.from(at, |reader| reader.new_atom(first, word.map(|word| word.0)))
    }

    /// Reads an atom that is not among the recent words, and makes it one of them.
    #[inline(never)]
    fn new_atom(&mut self, first: u8, key: Option<Key>) -> Read<Node<'a>> {
        let start: usize = self.offset;
        let atom: Node<'a> = self.atom(first)?;
        let reading: u32 = match &self.text[start..self.offset] {
            _ if atom.is(Tag::Ident) => Meaning::NAME,
            [.., b'.'] => self.module.index() as u32,
            word if word.contains(&b'.') && !word.contains(&b'\\') => Meaning::SYMBOL,
            _ => return Ok(atom),
        };
        key.inspect(|&key| self.pools.recent_words.set(key, Meaning { index: atom.bits() as u32, reading }));
        Ok(atom)
    }

    #[cold]
    fn fail<T>(&self, problem: &'static str) -> Read<T> {
        let problem: &str = if self.offset >= self.text.len() { "the text ends too early" } else { problem };
        Err(ReadError { offset: self.offset.min(self.text.len()), problem })
    }

    fn rest(&self) -> &'t [u8] {
        self.text.get(self.offset..).unwrap_or(&[])
    }

    /// The next byte, or zero at the end.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.get(self.offset).copied().unwrap_or(0)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found: bool = self.peek() == byte;
        self.offset += usize::from(found);
        found
    }

    fn skip_space(&mut self) {
        next_token(self.text, &mut self.offset);
    }

    /// The bytes up to the next delimiter, and the union of their classes.
    #[inline]
    fn word(&mut self) -> (&'t [u8], u8) {
        let rest: &[u8] = self.rest();
        let (mut length, mut classes): (usize, u8) = (0, 0);
        while let Some(found) = rest.get(length).map(|&byte| class(byte)).filter(|found| found & DELIMITER == 0) {
            classes |= found;
            length += 1;
        }
        self.offset += length;
        (&rest[..length], classes)
    }

    #[inline(never)]
    fn name(&mut self) -> Read<Name> {
        match self.word() {
            ([], _) => self.fail("a name is missing"),
            (word, classes) => self.intern(word, classes & BACKSLASH != 0),
        }
    }

    #[inline]
    fn intern(&mut self, text: &[u8], has_escapes: bool) -> Read<Name> {
        if !has_escapes {
            return Ok(self.pools.names.intern(text));
        }
        let bytes: Vec<u8> = self.unescape(text)?;
        Ok(self.pools.names.intern(bytes))
    }

    fn unescape(&self, text: &[u8]) -> Read<Vec<u8>> {
        escape::unescape(text).map_or_else(|| self.fail("an escape is malformed"), Ok)
    }

    /// The text between the quote at hand and the next like it.
    fn quoted(&mut self, quote: u8) -> Read<&'t [u8]> {
        self.offset += 1;
        let rest: &[u8] = self.rest();
        let Some(length) = memchr::memchr(quote, rest) else { return self.fail("a quote is not closed") };
        self.offset += length + 1;
        Ok(&rest[..length])
    }

    fn quoted_name(&mut self, quote: u8) -> Read<Name> {
        let text: &[u8] = self.quoted(quote)?;
        self.intern(text, memchr::memchr(b'\\', text).is_some())
    }

    #[inline]
    fn atom(&mut self, first: u8) -> Read<Node<'a>> {
        match first {
            b'"' => Ok(Node::string(self.quoted_name(b'"')?, Pos::NONE)),
            b'\'' => {
                let text: &[u8] = self.quoted(b'\'')?;
                match self.unescape(text)?[..] {
                    [value] => Ok(Node::char(value, Pos::NONE)),
                    _ => self.fail("a character literal is not one byte long"),
                }
            }
            b'-' | b'0'..=b'9' => self.number(),
            _ => {
                let defines: bool = self.eat(b':');
                let (word, classes) = self.word();
                if word.is_empty() {
                    return self.fail("this character starts no token");
                }
                if !defines && classes & DOT == 0 {
                    return Ok(Node::ident(self.intern(word, classes & BACKSLASH != 0)?, Pos::NONE));
                }
                let unescaped: Option<Vec<u8>> = (classes & BACKSLASH != 0).then(|| self.unescape(word)).transpose()?;
                let Pools { names, symbols, .. } = self.pools;
                let sym = symbols.parse(names, unescaped.as_deref().unwrap_or(word), self.module);
                Ok(if defines { Node::sym_def(sym, Pos::NONE) } else { Node::sym(sym, Pos::NONE) })
            }
        }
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

/// The byte at `at`, or zero past the end.
#[inline(always)]
fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

/// Moves `at` to the next byte that is not white space, and returns that byte.
#[inline(always)]
fn next_token(text: &[u8], at: &mut usize) -> u8 {
    loop {
        let byte: u8 = byte_at(text, *at);
        if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\t' | b'\r') {
            return byte;
        }
        *at += 1;
        // Indentation is a third of a file, so it is passed sixteen bytes at a time.
        while let Some(chunk) = text.get(*at..).and_then(<[u8]>::first_chunk::<16>).filter(|_| byte == b'\n') {
            let spaces: usize = words::leading_spaces(chunk);
            *at += spaces;
            if spaces < 16 {
                break;
            }
        }
    }
}
