//! Binary NIF to trees. No count, length or id in the file is trusted.

use super::{KIND_BITS, LONG_POSITION, MAGIC, PAYLOAD_BITS, SHORT_POSITION, TAG_BITS, kind, low_bits};
use crate::{Arena, MAX_DEPTH, Name, Node, Place, Pools, Pos, ReadError, Sym, Tag};

type Read<T> = Result<T, ReadError>;

struct Bytes<'t> {
    all: &'t [u8],
    offset: usize,
}

impl<'t> Bytes<'t> {
    fn fail<T>(&self, problem: &'static str) -> Read<T> {
        Err(ReadError { offset: self.offset, problem })
    }

    fn take(&mut self, count: usize) -> Read<&'t [u8]> {
        let Some(taken) = self.all[self.offset..].get(..count) else { return self.fail("the file ends too early") };
        self.offset += count;
        Ok(taken)
    }

    /// SQLite 4's variable-length integer.
    fn number(&mut self) -> Read<usize> {
        let first = usize::from(self.take(1)?[0]);
        let (base, length): (usize, usize) = match first {
            0..=240 => (first, 0),
            241..=248 => (240 + ((first - 241) << 8), 1),
            249 => (2288, 2),
            _ => (0, first - 247),
        };
        Ok(base + self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn table<T>(&mut self, count: usize, mut entry: impl FnMut(&[u8]) -> T) -> Read<Vec<T>> {
        (0..count).map(|_| self.number().and_then(|length| self.take(length)).map(&mut entry)).collect()
    }
}

struct Decoder<'t, 'a> {
    pools: &'t mut Pools,
    arena: Arena<'a>,
    words: &'t [[u8; 4]],
    /// Where the words start in the file.
    words_offset: usize,
    next: usize,
    tags: Vec<Name>,
    strings: Vec<Name>,
    symbols: Vec<Sym>,
    files: Vec<Name>,
}

/// A tree whose children are being read.
struct OpenTree {
    tag: Tag,
    pos: Pos,
    first_kid: usize,
    /// The word after its last.
    end: usize,
}

/// The trees in a file.
pub fn read_binary<'a>(file: &[u8], pools: &mut Pools, arena: Arena<'a>) -> Read<Vec<Node<'a>>> {
    let mut bytes = Bytes { all: file, offset: 0 };
    if bytes.take(MAGIC.len())? != MAGIC {
        return Err(ReadError { offset: 0, problem: "this is not version 5 of binary NIF" });
    }
    let index_offset: &[u8] = bytes.take(8)?;
    let [words, tags, strings, symbols, files] =
        [bytes.number()?, bytes.number()?, bytes.number()?, bytes.number()?, bytes.number()?];
    bytes.take(bytes.offset.next_multiple_of(4) - bytes.offset)?;
    let words_offset: usize = bytes.offset;
    let words: &[[u8; 4]] = bytes.take(words.saturating_mul(4))?.as_chunks().0;
    let tags: Vec<Name> = bytes.table(tags, |text| pools.names.intern(text))?;
    let strings: Vec<Name> = bytes.table(strings, |text| pools.names.intern(text))?;
    let symbols: Vec<Sym> = bytes.table(symbols, |text| pools.sym(text))?;
    let files: Vec<Name> = bytes.table(files, |text| pools.names.intern(text))?;
    if index_offset != (bytes.offset as u64).to_le_bytes() {
        return bytes.fail("the index is not where the header says");
    }
    for _ in 0..bytes.number()? {
        let (symbol, word, _is_exported) = (bytes.number()?, bytes.number()?, bytes.number()?);
        if symbol > symbols.len() || word >= words.len() {
            return bytes.fail("an entry of the index points outside the file");
        }
    }
    Decoder { pools, arena, words, words_offset, next: 0, tags, strings, symbols, files }.trees()
}

impl<'a> Decoder<'_, 'a> {
    fn fail<T>(&self, problem: &'static str) -> Read<T> {
        Err(ReadError { offset: self.words_offset + 4 * self.next, problem })
    }

    fn next_kind(&self) -> Option<u32> {
        self.words.get(self.next).map(|word| u32::from(word[0]) & ((1 << KIND_BITS) - 1))
    }

    fn payload(&mut self) -> u64 {
        self.next += 1;
        u64::from(u32::from_le_bytes(self.words[self.next - 1]) >> KIND_BITS)
    }

    /// The payload of the next word and of those that widen it, up to `limit` bits, and how many bits that is.
    fn wide(&mut self, limit: u32) -> (u64, u32) {
        let (mut value, mut bits): (u64, u32) = (self.payload(), PAYLOAD_BITS);
        while bits < limit && self.next_kind() == Some(kind::MORE) {
            value |= self.payload() << bits;
            bits += PAYLOAD_BITS;
        }
        (value, bits.min(limit))
    }

    fn entry<T: Copy>(&self, table: &[T], id: u64) -> Read<T> {
        let entry: Option<&T> = usize::try_from(id).ok().and_then(|id| table.get(id.checked_sub(1)?));
        entry.map_or_else(|| self.fail("an id is not in its table"), |&entry| Ok(entry))
    }

    fn position(&mut self) -> Read<Pos> {
        if self.next_kind() != Some(kind::POSITION) {
            return Ok(Pos::NONE);
        }
        let (packed, bits) = self.wide(2 * PAYLOAD_BITS);
        let (column_bits, file_bits) = if bits == PAYLOAD_BITS { SHORT_POSITION } else { LONG_POSITION };
        let comment: Option<u64> = (self.next_kind() == Some(kind::MORE)).then(|| self.wide(u64::BITS).0);
        let comment: Option<Name> = comment.map(|id| self.entry(&self.strings, id)).transpose()?;
        let place = Place {
            file: self.entry(&self.files, low_bits(packed >> column_bits, file_bits))?,
            line: (packed >> (column_bits + file_bits)) as u32,
            column: low_bits(packed, column_bits) as u32,
        };
        self.pools.positions.intern(place, comment).map_or_else(|| self.fail("there are too many positions"), Ok)
    }

    fn name(&mut self, payload: u64) -> Read<Name> {
        match inline(payload) {
            Some((text, length)) => Ok(self.pools.names.intern(&text[..length])),
            None => self.entry(&self.strings, payload >> 1),
        }
    }

    fn symbol(&mut self, payload: u64) -> Read<Sym> {
        match inline(payload) {
            Some((text, length)) => Ok(self.pools.sym(&text[..length])),
            None => self.entry(&self.symbols, payload >> 1),
        }
    }

    fn atom(&mut self, kind: u32, (value, bits): (u64, u32), pos: Pos) -> Read<Node<'a>> {
        Ok(match kind {
            kind::EMPTY => Node::empty(pos),
            kind::CHAR => Node::char(value as u8, pos),
            kind::INT => Node::int((value << (u64::BITS - bits)) as i64 >> (u64::BITS - bits), pos),
            kind::UINT => Node::uint(value, pos),
            kind::FLOAT => Node::float(f64::from_bits(value), pos),
            kind::STRING => Node::string(self.name(value)?, pos),
            kind::IDENT => Node::ident(self.name(value)?, pos),
            kind::SYM => Node::sym(self.symbol(value)?, pos),
            kind::SYM_DEF => Node::sym_def(self.symbol(value)?, pos),
            _ => return self.fail("a word is of no kind that starts a node"),
        })
    }

    fn trees(mut self) -> Read<Vec<Node<'a>>> {
        let (mut open, mut nodes): (Vec<OpenTree>, Vec<Node<'a>>) = (Vec::new(), Vec::new());
        while let Some(kind) = self.next_kind() {
            let (value, pos) = (self.wide(u64::BITS), self.position()?);
            let mut end: usize = self.next;
            let limit: usize = open.last().map_or(self.words.len(), |parent| parent.end);
            if kind == kind::HEAD {
                let name: Name = self.entry(&self.tags, low_bits(value.0, TAG_BITS))?;
                end = end.saturating_add((value.0 >> TAG_BITS) as usize);
                open.push(OpenTree { tag: name.as_tag().unwrap_or(Tag::Unknown), pos, first_kid: nodes.len(), end });
                nodes.extend(name.as_tag().is_none().then(|| Node::ident(name, pos)));
            } else {
                nodes.push(self.atom(kind, value, pos)?);
            }
            if end > limit {
                return self.fail("a node is longer than the tree that it is in");
            }
            if open.len() > MAX_DEPTH {
                return self.fail("trees nest more than 5,000 deep");
            }
            while let Some(tree) = open.pop_if(|tree| tree.end == self.next) {
                let closed: Node<'a> = self.arena.tree(tree.tag, tree.pos, &nodes[tree.first_kid..]);
                nodes.truncate(tree.first_kid);
                nodes.push(closed);
            }
        }
        Ok(nodes)
    }
}

/// The bytes and the length of a text that is in its word.
fn inline(payload: u64) -> Option<([u8; 8], usize)> {
    (payload & 1 != 0).then(|| ((payload >> 3).to_le_bytes(), (payload >> 1 & 3) as usize))
}
