//! Reads NIF text into trees.

use std::fmt;

use crate::escape::{self, BACKSLASH, DELIMITER, DOT, class};
use crate::{Arena, Name, Node, Place, Pools, Pos, Tag};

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

/// A position as the text gives it, before it is clamped. Children are relative to this.
#[derive(Clone, Copy)]
struct Anchor {
    pos: Pos,
    line: i32,
    column: i32,
    has_comment: bool,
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
        let mut anchor: Anchor = self.anchor_at(parent);
        let mut open: Vec<OpenTree> = Vec::with_capacity(16);
        let mut kids: Vec<Node<'a>> = Vec::with_capacity(48);
        let mut limit: usize = usize::MAX;
        loop {
            let node: Node<'a> = match self.skip_space() {
                b'(' => {
                    if open.len() == MAX_DEPTH {
                        return self.fail("trees nest more than 5,000 deep");
                    }
                    self.offset += 1;
                    let name: Name = self.name()?;
                    let tag: Tag = name.as_tag().unwrap_or(Tag::Unknown);
                    if open.is_empty() {
                        limit = kid_limit(tag);
                    }
                    open.push(OpenTree { tag, first_kid: kids.len(), parent: anchor });
                    anchor = self.suffix(anchor)?;
                    if tag == Tag::Unknown {
                        kids.push(Node::ident(name, Pos::NONE));
                    }
                    continue;
                }
                b')' => {
                    let Some(tree) = open.pop() else { return self.fail("`)` closes nothing") };
                    self.offset += 1;
                    let node: Node<'a> = self.arena.tree(tree.tag, anchor.pos, &kids[tree.first_kid..]);
                    kids.truncate(tree.first_kid);
                    anchor = tree.parent;
                    node
                }
                first => self.atom(first)?.at(self.suffix(anchor)?.pos),
            };
            kids.push(node);
            match open.as_slice() {
                [] => return Ok(node),
                [root] if kids.len() >= limit => return Ok(self.arena.tree(root.tag, anchor.pos, &kids)),
                _ => {}
            }
        }
    }

    fn anchor_at(&self, pos: Pos) -> Anchor {
        let (line, column) = self.pools.positions.place(pos).map_or((0, 0), |place| (place.line, place.column));
        Anchor {
            pos,
            line: line as i32,
            column: column as i32,
            has_comment: self.pools.positions.comment(pos).is_some(),
        }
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

    /// Moves to the next byte that is not white space, and returns it.
    #[inline]
    fn skip_space(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\t' | b'\r' => self.offset += 1,
                b'\n' => {
                    self.offset += 1;
                    // Indentation is a third of a file, so it is passed eight bytes at a time.
                    while let Some(chunk) = self.rest().first_chunk::<8>() {
                        let spaces: u32 =
                            (u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / 8;
                        self.offset += spaces as usize;
                        if spaces < 8 {
                            break;
                        }
                    }
                }
                byte => return byte,
            }
        }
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

    #[inline]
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
            b'.' => {
                self.offset += 1;
                Ok(Node::EMPTY)
            }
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
        let text: &str = std::str::from_utf8(self.word().0).unwrap_or("");
        let number: Option<Node<'a>> = if let Ok(value) = text.parse::<i64>() {
            Some(Node::int(value, Pos::NONE))
        } else if let Some(digits) = text.strip_suffix('u') {
            digits.parse().ok().map(|value| Node::uint(value, Pos::NONE))
        } else {
            text.parse().ok().filter(|_| text.contains(['.', 'E'])).map(|value| Node::float(value, Pos::NONE))
        };
        number.map_or_else(|| self.fail("a number is malformed or out of range"), Ok)
    }

    /// A signed number in base 62, which may be empty.
    #[inline]
    fn difference(&mut self) -> i32 {
        let negative: bool = self.eat(b'~');
        let mut value: i32 = 0;
        loop {
            let digit: u8 = match self.peek() {
                byte @ b'0'..=b'9' => byte - b'0',
                byte @ b'A'..=b'Z' => byte - b'A' + 10,
                byte @ b'a'..=b'z' => byte - b'a' + 36,
                _ => return if negative { value.wrapping_neg() } else { value },
            };
            value = value.wrapping_mul(62).wrapping_add(digit.into());
            self.offset += 1;
        }
    }

    /// Reads the position and comment that may follow a tag or an atom.
    #[inline]
    fn suffix(&mut self, parent: Anchor) -> Read<Anchor> {
        if !matches!(self.peek(), b'@' | b'~' | b'#') && !parent.has_comment {
            return Ok(parent);
        }
        let (mut line, mut column): (i32, i32) = (0, 0);
        let mut file: Option<Name> = None;
        if self.eat(b'@') || self.peek() == b'~' {
            column = self.difference();
            if self.eat(b',') {
                line = self.difference();
                if self.eat(b',') {
                    file = Some(self.file_name()?);
                }
            }
        }
        let comment: Option<Name> = if self.peek() == b'#' { Some(self.quoted_name(b'#')?) } else { None };
        let clamp = |value: i32| value.max(0) as u32;
        if file.is_none() {
            if !parent.pos.is_known() {
                return Ok(parent);
            }
            (line, column) = (line.wrapping_add(parent.line), column.wrapping_add(parent.column));
            let nearby: Option<Pos> = parent.pos.nearby(clamp(parent.line), clamp(line), clamp(column));
            if let Some(pos) = nearby.filter(|_| comment.is_none() && !parent.has_comment) {
                return Ok(Anchor { pos, line, column, has_comment: false });
            }
        }
        let file: Name = file.unwrap_or_else(|| self.pools.positions.file(parent.pos));
        match self.pools.positions.intern(Place { file, line: clamp(line), column: clamp(column) }, comment) {
            Some(pos) => Ok(Anchor { pos, line, column, has_comment: comment.is_some() }),
            None => self.fail("the sources span more than four million lines"),
        }
    }

    /// Writers leave the spaces in a file name unescaped, so it cannot be told from the atoms after it by itself.
    /// A name that does not yet end like a source file takes in the words up to one that does.
    fn file_name(&mut self) -> Read<Name> {
        let start: usize = self.offset;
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
        self.intern(&self.text[start..self.offset], classes & BACKSLASH != 0)
    }
}
