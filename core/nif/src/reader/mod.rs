//! Reads NIF text into trees.

mod suffix;
mod words;

use std::fmt;

use suffix::Anchor;
pub(crate) use words::RecentWords;
use words::{Key, Meaning, Window, short_word};

use crate::escape::{self, BACKSLASH, DELIMITER, DOT, Unescaped, class};
use crate::scan::find;
use crate::{Arena, Name, Node, Pools, Pos, Sym, Tag};

/// How deeply trees may nest. Passes over them recurse, so this bounds their stacks.
pub const MAX_DEPTH: usize = 5_000;
/// Stands for the end of a token in its window, if the node has been read with its position.
const COMPLETE: usize = 0;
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

#[derive(Clone, Copy)]
struct OpenTree {
    tag: Tag,
    first_kid: u32,
    anchor: Anchor,
}

/// The children read so far, and the trees around the one at hand. Reads are many and short, so they share these.
#[derive(Default)]
pub(crate) struct Stacks<'a> {
    kids: Vec<Node<'a>>,
    outer: Vec<OpenTree>,
}

pub struct Reader<'t, 'a> {
    text: &'t [u8],
    offset: usize,
    pools: &'t mut Pools,
    arena: Arena<'a>,
    /// The module that symbols ending in a dot belong to.
    module: Name,
    /// The lines and columns of the anchors that are not plain.
    odd_places: Vec<(i32, i32)>,
}

impl<'t, 'a> Reader<'t, 'a> {
    pub fn new(text: &'t [u8], module: Name, pools: &'t mut Pools, arena: Arena<'a>) -> Self {
        Reader { text, offset: 0, pools, arena, module, odd_places: Vec::new() }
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
        // The text there is seldom in the processor's cache. Asked for at once, its lines arrive together.
        std::hint::black_box(self.rest().iter().step_by(64).take(8).fold(0, |all, byte| all | byte));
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
        let anchor: Anchor = self.anchor_at(parent);
        let Stacks { mut kids, mut outer } = std::mem::take(&mut self.pools.reader_stacks);
        let node: Read<Node<'a>> = self.nodes(anchor, &kid_limit, &mut kids, &mut outer);
        outer.clear();
        // Collecting keeps the allocation, and ends its tie to this arena.
        self.pools.reader_stacks = Stacks { kids: kids.into_iter().map_while(|_| None).collect(), outer };
        node
    }

    /// The loop of `tree_up_to`. The offset is kept in a local, and `self.offset` only set for the slow paths.
    fn nodes(
        &mut self,
        anchor: Anchor,
        kid_limit: &dyn Fn(Tag) -> usize,
        kids: &mut Vec<Node<'a>>,
        outer: &mut Vec<OpenTree>,
    ) -> Read<Node<'a>> {
        let (text, mut at): (&[u8], usize) = (self.text, self.offset);
        let mut tree = OpenTree { tag: Tag::Splice, first_kid: 0, anchor };
        // How many children the outermost tree may get.
        let mut limit: usize = usize::MAX;
        let mut padded_end: Window = [0; _];
        loop {
            let mut window: &Window = words::window_at(text, at, &mut padded_end);
            if window[0] == b'\n' {
                at += 1 + words::leading_spaces(window, 1);
                window = words::window_at(text, at, &mut padded_end);
            } else if window[0] == b' ' {
                at += 1;
                window = words::window_at(text, at, &mut padded_end);
            }
            let (atom, end): (Node<'a>, usize) = match window[0] {
                b'(' => {
                    let (name, anchor): (Name, Anchor) = self.opening(window, &mut at, tree.anchor)?;
                    let tag: Tag = name.as_tag().unwrap_or(Tag::Unknown);
                    if outer.is_empty() {
                        limit = kid_limit(tag);
                    } else if outer.len() == MAX_DEPTH {
                        self.offset = at;
                        return self.fail("trees nest more than 5,000 deep");
                    }
                    outer.push(std::mem::replace(&mut tree, OpenTree { tag, first_kid: kids.len() as u32, anchor }));
                    if tag == Tag::Unknown {
                        kids.push(Node::ident(name, Pos::NONE));
                    }
                    continue;
                }
                b')' => {
                    let Some(parent) = outer.pop() else {
                        self.offset = at;
                        return self.fail("`)` closes nothing");
                    };
                    let node: Node<'a> = self.arena.tree(tree.tag, tree.anchor.pos, &kids[tree.first_kid as usize..]);
                    kids.truncate(tree.first_kid as usize);
                    (at, tree) = (at + 1, parent);
                    (node, COMPLETE)
                }
                b'.' => (Node::EMPTY, 1),
                _ => match self.familiar_atom(window) {
                    Ok(found) => found,
                    Err(_) if matches!(window[0], b' ' | b'\n' | b'\t' | b'\r') => {
                        at += 1;
                        continue;
                    }
                    Err(key) => (self.from(&mut at, |reader| reader.new_atom(key, tree.anchor))?, COMPLETE),
                },
            };
            let node: Node<'a> =
                if end == COMPLETE { atom } else { atom.at(self.suffix(window, end, &mut at, tree.anchor)?.pos) };
            kids.push(node);
            if outer.len() <= 1 && (outer.is_empty() || kids.len() >= limit) {
                self.offset = at;
                return Ok(if outer.is_empty() { node } else { self.arena.tree(tree.tag, tree.anchor.pos, kids) });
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

    /// Reads the `(` and the tag in the window at `at`, and its position.
    #[inline(always)]
    fn opening(&mut self, window: &Window, at: &mut usize, parent: Anchor) -> Read<(Name, Anchor)> {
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
    fn familiar_atom(&self, window: &Window) -> Result<(Node<'a>, usize), Option<Key>> {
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
    fn new_atom(&mut self, key: Option<Key>, parent: Anchor) -> Read<Node<'a>> {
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
        self.offset += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r')).count();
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
    fn intern(&mut self, text: &[u8], has_escapes: bool) -> Read<Name> {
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

    fn quoted_name(&mut self, quote: u8) -> Read<Name> {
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
