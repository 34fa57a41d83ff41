//! A table over a checked file's embedded index. Building it interns nothing, since few entries are ever asked for.

use std::borrow::Cow;
use std::hash::Hasher;

use aowlsem_nif::unescape;
use rustc_hash::FxHasher;

/// One declaration in the index.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Where the entry's own text starts.
    pub start: u32,
    /// Where the declaration starts.
    pub declaration: u32,
    pub exported: bool,
}

/// Entries that may match a text, found by its hash. Each list is in the order of the file.
struct Buckets {
    first: Vec<u32>,
    /// For each entry, its hash and the next entry in its bucket.
    links: Vec<(u32, u32)>,
}

const END: u32 = u32::MAX;

impl Buckets {
    /// `links` has each entry's hash, and `END` after those to leave out.
    fn over(mut links: Vec<(u32, u32)>) -> Self {
        let mut first: Vec<u32> = vec![END; links.len().next_power_of_two()];
        let mask: usize = first.len() - 1;
        for (number, (hash, next)) in links.iter_mut().enumerate().rev().filter(|(_, link)| link.1 != END) {
            *next = std::mem::replace(&mut first[*hash as usize & mask], number as u32);
        }
        Buckets { first, links }
    }

    fn find(&self, hash: u32) -> impl Iterator<Item = usize> {
        let linked = |number: u32| (number != END).then_some(number as usize);
        let first: Option<usize> = linked(self.first[hash as usize & (self.first.len() - 1)]);
        std::iter::successors(first, move |&number| linked(self.links[number].1))
            .filter(move |&number| self.links[number].0 == hash)
    }
}

pub struct IndexTable {
    pub entries: Vec<Entry>,
    /// Where the index's opening tag ends.
    pub head_end: usize,
    by_symbol: Buckets,
    exported_by_stem: Buckets,
}

fn hash(text: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish() as u32
}

/// A symbol or its base name, up to the first dot after its first byte. That much is the same for both.
fn stem(text: &[u8]) -> &[u8] {
    text.iter().skip(1).position(|&byte| byte == b'.').map_or(text, |dot| &text[..=dot])
}

/// What the exports of this base name are found by, in any module.
pub fn name_key(name: &[u8]) -> u32 {
    hash(stem(name))
}

/// What precedes the last space, and what follows it.
fn split_last_word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    text.iter().rposition(|&byte| byte == b' ').map(|space| (&text[..space], &text[space + 1..]))
}

impl IndexTable {
    /// Reads the index that starts at `start`; none if it is malformed.
    pub fn scan(text: &[u8], start: usize) -> Option<Self> {
        u32::try_from(text.len()).ok()?;
        let index: &[u8] = text.get(start..).filter(|index| index.starts_with(b"(.index"))?;
        let capacity: usize = index.len() / 16;
        let mut entries: Vec<Entry> = Vec::with_capacity(capacity);
        let (mut symbols, mut stems) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let head_end: usize = start + 1 + memchr::memchr2(b'(', b')', &index[1..])?;
        let (mut cursor, mut declaration): (usize, u32) = (head_end, 0);
        // Names escape their parentheses, so each one ends an entry.
        for close in memchr::memchr_iter(b')', index).map(|close| start + close) {
            let entry: &[u8] = text[cursor..close].trim_ascii_start();
            let exported: bool = match entry {
                [] => {
                    let (by_symbol, exported_by_stem) = (Buckets::over(symbols), Buckets::over(stems));
                    return Some(IndexTable { entries, head_end, by_symbol, exported_by_stem });
                }
                [b'(', visibility, ..] => *visibility == b'x',
                _ => return None,
            };
            let (rest, distance) = split_last_word(entry)?;
            let distance: u32 = distance.iter().try_fold(0u32, |value, digit| {
                value.checked_mul(10)?.checked_add(digit.checked_sub(b'0').filter(|&digit| digit < 10)?.into())
            })?;
            declaration = declaration.checked_add(distance).filter(|&offset| (offset as usize) < start)?;
            let written: &[u8] = split_last_word(rest)?.1;
            let symbol: Cow<[u8]> = if written.contains(&b'\\') { unescape(written)?.into() } else { written.into() };
            symbols.push((hash(&symbol), 0));
            stems.push(if exported { (name_key(&symbol), 0) } else { (0, END) });
            entries.push(Entry { start: (close - entry.len()) as u32, declaration, exported });
            cursor = close + 1;
        }
        None
    }

    /// The entries that may be for `symbol`, which is spelled as in the file.
    pub fn candidates(&self, symbol: &[u8]) -> impl Iterator<Item = Entry> + use<'_> {
        self.by_symbol.find(hash(symbol)).map(|number| self.entries[number])
    }

    /// The exported entries that may have the base name with this `name_key`.
    pub fn exported_candidates(&self, key: u32) -> impl Iterator<Item = Entry> {
        self.exported_by_stem.find(key).map(|number| self.entries[number])
    }
}
