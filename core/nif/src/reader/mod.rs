//! Reads NIF text into trees.

mod atoms;
mod suffix;
mod words;

use std::fmt;

use suffix::Anchor;
pub(crate) use words::RecentWords;
use words::Window;

use crate::{Arena, Name, Node, Pools, Pos, Tag};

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
}
