//! Trees to binary NIF.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{KIND_BITS, LONG_POSITION, MAGIC, MAX_INLINE_TEXT, PAYLOAD_BITS, SHORT_POSITION, TAG_BITS, kind, low_bits};
use crate::{Name, Node, Pools, Pos, Sym, Tag};

/// Numbers its entries from one, in the order of their first use.
struct Table<T> {
    entries: Vec<T>,
    ids: FxHashMap<T, u64>,
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn new() -> Self {
        Table { entries: Vec::new(), ids: FxHashMap::default() }
    }

    fn id(&mut self, entry: T) -> u64 {
        *self.ids.entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() as u64
        })
    }
}

struct Encoder<'p> {
    pools: &'p Pools,
    words: Vec<u32>,
    tags: Table<Name>,
    strings: Table<Name>,
    symbols: Table<Sym>,
    files: Table<Name>,
    /// For each global definition: its symbol's id, where its declaration starts, and whether it is exported.
    index: Vec<[u64; 3]>,
}

/// A file that holds `trees`; none if they use more tags or source files than the format can number.
pub fn write_binary(pools: &Pools, trees: &[Node<'_>]) -> Option<Vec<u8>> {
    let (tags, strings, symbols, files) = (Table::new(), Table::new(), Table::new(), Table::new());
    let mut encoder = Encoder { pools, words: Vec::new(), tags, strings, symbols, files, index: Vec::new() };
    trees.iter().for_each(|&tree| encoder.node(tree));
    let fits: bool = encoder.tags.entries.len() >> TAG_BITS == 0 && encoder.files.entries.len() >> LONG_POSITION.1 == 0;
    fits.then(|| encoder.finish())
}

impl Encoder<'_> {
    fn word(&mut self, kind: u32, payload: u64) {
        self.words.push(kind | (low_bits(payload, PAYLOAD_BITS) as u32) << KIND_BITS);
    }

    /// A value in as many words as `bits` of it need.
    fn wide(&mut self, kind: u32, value: u64, bits: u32) {
        self.word(kind, value);
        (1..bits.div_ceil(PAYLOAD_BITS)).for_each(|word| self.word(kind::MORE, value >> (word * PAYLOAD_BITS)));
    }

    fn unsigned(&mut self, kind: u32, value: u64) {
        self.wide(kind, value, u64::BITS - value.leading_zeros());
    }

    fn node(&mut self, node: Node<'_>) {
        let bits: u64 = node.bits();
        match node.tag() {
            Tag::Empty => self.word(kind::EMPTY, 0),
            Tag::CharLit => self.word(kind::CHAR, bits),
            Tag::IntLit => self.wide(kind::INT, bits, 65 - (bits ^ (bits as i64 >> 63) as u64).leading_zeros()),
            Tag::UIntLit => self.unsigned(kind::UINT, bits),
            Tag::FloatLit => self.unsigned(kind::FLOAT, bits),
            Tag::StrLit => self.name(kind::STRING, Name::from_index(bits as u32)),
            Tag::Ident => self.name(kind::IDENT, Name::from_index(bits as u32)),
            Tag::Sym => self.symbol(kind::SYM, Sym::from_index(bits as u32)),
            Tag::SymDef => self.symbol(kind::SYM_DEF, Sym::from_index(bits as u32)),
            Tag::Splice => return node.kids().iter().for_each(|&kid| self.node(kid)),
            _ => return self.tree(node),
        }
        self.position(node.pos());
    }

    fn name(&mut self, kind: u32, name: Name) {
        let payload: u64 = inline(self.pools.names.bytes(name)).unwrap_or_else(|| self.strings.id(name) << 1);
        self.unsigned(kind, payload);
    }

    fn symbol(&mut self, kind: u32, sym: Sym) {
        let payload: u64 = inline(&self.pools.sym_bytes(sym)).unwrap_or_else(|| self.symbols.id(sym) << 1);
        self.unsigned(kind, payload);
    }

    fn tree(&mut self, tree: Node<'_>) {
        let (name, kids) = match tree.kid(0).as_ident().filter(|_| tree.is(Tag::Unknown)) {
            Some(name) => (name, tree.kids_from(1)),
            None => (Name::of(tree.tag()), tree.kids()),
        };
        let (tag, head): (u64, usize) = (self.tags.id(name), self.words.len());
        self.word(kind::HEAD, 0);
        self.position(tree.pos());
        let (first_kid, first_entry): (usize, usize) = (self.words.len(), self.index.len());
        if let Some(sym) = tree.kid(0).as_sym_def().filter(|&sym| self.pools.symbols.module(sym).is_some()) {
            self.index.push([self.symbols.id(sym), head as u64, u64::from(!tree.kid(1).is_empty())]);
        }
        kids.iter().for_each(|&kid| self.node(kid));
        let payload: u64 = tag | ((self.words.len() - first_kid) as u64) << TAG_BITS;
        self.words[head] |= (low_bits(payload, PAYLOAD_BITS) as u32) << KIND_BITS;
        if payload >> PAYLOAD_BITS != 0 {
            self.words.insert(head + 1, kind::MORE | ((payload >> PAYLOAD_BITS) as u32) << KIND_BITS);
            self.index[first_entry..].iter_mut().for_each(|entry| entry[1] += u64::from(entry[1] > head as u64));
        }
    }

    fn position(&mut self, pos: Pos) {
        let Some(place) = self.pools.positions.place(pos).filter(|place| place.file != Name::EMPTY_TEXT) else {
            return;
        };
        let (file, line, column) = (self.files.id(place.file), u64::from(place.line), u64::from(place.column));
        let packed = |(column_bits, file_bits): (u32, u32)| {
            low_bits(column, column_bits) | file << column_bits | line << (column_bits + file_bits)
        };
        let comment: Option<Name> = self.pools.positions.comment(pos);
        let is_short: bool = column >> SHORT_POSITION.0 == 0
            && file >> SHORT_POSITION.1 == 0
            && packed(SHORT_POSITION) >> PAYLOAD_BITS == 0;
        if is_short && comment.is_none() {
            return self.word(kind::POSITION, packed(SHORT_POSITION));
        }
        self.wide(kind::POSITION, packed(LONG_POSITION), 2 * PAYLOAD_BITS);
        if let Some(comment) = comment {
            let id: u64 = self.strings.id(comment);
            self.unsigned(kind::MORE, id);
        }
    }

    fn finish(self) -> Vec<u8> {
        let Encoder { pools, words, tags, strings, symbols, files, index } = self;
        let mut out: Vec<u8> = [MAGIC, &[0; 8]].concat();
        let counts =
            [words.len(), tags.entries.len(), strings.entries.len(), symbols.entries.len(), files.entries.len()];
        counts.into_iter().for_each(|count| push_number(&mut out, count as u64));
        out.resize(out.len().next_multiple_of(4), 0);
        out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        tags.entries.iter().chain(&strings.entries).for_each(|&name| push_text(&mut out, pools.names.bytes(name)));
        symbols.entries.iter().for_each(|&sym| push_text(&mut out, &pools.sym_bytes(sym)));
        files.entries.iter().for_each(|&name| push_text(&mut out, pools.names.bytes(name)));
        let index_offset: [u8; 8] = (out.len() as u64).to_le_bytes();
        out[MAGIC.len()..][..8].copy_from_slice(&index_offset);
        push_number(&mut out, index.len() as u64);
        index.into_iter().flatten().for_each(|number| push_number(&mut out, number));
        out
    }
}

fn inline(text: &[u8]) -> Option<u64> {
    let bytes = || text.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
    (text.len() <= MAX_INLINE_TEXT).then(|| 1 | (text.len() as u64) << 1 | bytes() << 3)
}

fn push_text(out: &mut Vec<u8>, text: &[u8]) {
    push_number(out, text.len() as u64);
    out.extend_from_slice(text);
}

/// SQLite 4's variable-length integer.
fn push_number(out: &mut Vec<u8>, number: u64) {
    match number {
        0..=240 => out.push(number as u8),
        241..=2287 => out.extend([241 + ((number - 240) >> 8) as u8, (number - 240) as u8]),
        2288..=67823 => out.extend([249, ((number - 2288) >> 8) as u8, (number - 2288) as u8]),
        _ => {
            let length: usize = (8 - number.leading_zeros() as usize / 8).max(3);
            out.push(247 + length as u8);
            out.extend_from_slice(&number.to_be_bytes()[8 - length..]);
        }
    }
}
