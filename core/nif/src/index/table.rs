//! A table over a file's embedded index. Building it interns nothing, since few entries are ever asked for.

use crate::escape::unescape;
use crate::names::text_hash;
use crate::scan::{find, find_last};

/// One declaration in the index.
#[derive(Clone, Copy)]
pub struct TableEntry {
    /// Where the entry starts in the index.
    pub start: u32,
    /// Where the declaration starts in the file.
    pub declaration: u32,
}

/// What the exports of a base name are found by, in any module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct NameKey(u32);

impl NameKey {
    /// For a base name or a whole symbol. Only the part up to the first dot after the first byte counts.
    pub fn of(text: &[u8]) -> Self {
        NameKey(text_hash(&text[..find(text, 1, *b".").unwrap_or(text.len())]))
    }
}

/// A bit for each name that a module exports. It rules out most others at less cost than a search.
#[derive(Clone, Copy, Default)]
pub struct NameSieve<'s>(&'s [u64]);

impl NameSieve<'_> {
    fn place(words: usize, key: NameKey) -> (usize, u64) {
        ((key.0 as usize / 64) & words.wrapping_sub(1), 1 << (key.0 % 64))
    }

    #[inline]
    pub fn may_hold(self, key: NameKey) -> bool {
        let (word, bit) = Self::place(self.0.len(), key);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }
}

struct Link {
    entry: TableEntry,
    hash: u32,
    /// The next one in its bucket.
    next: u32,
}

const END: u32 = u32::MAX;

/// Entries by a hash. Each bucket is in the order of the file.
struct Buckets {
    first: Vec<u32>,
    links: Vec<Link>,
}

impl Buckets {
    fn over(mut links: Vec<Link>) -> Self {
        links.shrink_to_fit();
        let mut first: Vec<u32> = vec![END; links.len().next_power_of_two()];
        let mask: usize = first.len() - 1;
        for (number, link) in links.iter_mut().enumerate().rev() {
            link.next = std::mem::replace(&mut first[link.hash as usize & mask], number as u32);
        }
        Buckets { first, links }
    }

    fn find(&self, hash: u32) -> impl Iterator<Item = TableEntry> + use<'_> {
        let first: Option<&Link> = self.links.get(self.first[hash as usize & (self.first.len() - 1)] as usize);
        let bucket = std::iter::successors(first, |link| self.links.get(link.next as usize));
        bucket.filter(move |link| link.hash == hash).map(|link| link.entry)
    }
}

pub struct IndexTable {
    /// Where the index's opening tag ends.
    pub head_end: usize,
    /// By `NameKey`.
    exported: Buckets,
    /// By the whole symbol.
    hidden: Buckets,
}

/// The number that `text` ends in, and the place of the space before it.
#[inline(always)]
fn last_number(text: &[u8]) -> Option<(u64, usize)> {
    let (mut value, mut weight): (u64, u64) = (0, 1);
    for (place, &byte) in text.iter().enumerate().rev().take(11) {
        if !byte.is_ascii_digit() {
            return (byte == b' ').then_some((value, place));
        }
        (value, weight) = (value + weight * u64::from(byte - b'0'), weight * 10);
    }
    None
}

/// The hash that the entry for the symbol written at `symbol` is kept under.
#[inline(always)]
fn entry_hash(text: &[u8], symbol: std::ops::Range<usize>, is_exported: bool) -> Option<u32> {
    let end: usize =
        if is_exported { find(text, symbol.start + 1, *b". \\") } else { find(text, symbol.start, *b" \\") }?;
    if text[symbol.start] != b'\\' && text[end] != b'\\' {
        return Some(text_hash(&text[symbol.start..end]));
    }
    let plain = unescape(&text[symbol])?;
    Some(if is_exported { NameKey::of(&plain).0 } else { text_hash(&plain) })
}

impl IndexTable {
    /// Reads `text`, the index of a file in which it starts at `start`; none if it is malformed.
    pub fn scan(text: &[u8], start: usize) -> Option<Self> {
        u32::try_from(start.checked_add(text.len())?).ok()?;
        let capacity: usize = text.strip_prefix(b"(.index")?.len() / 24;
        let (mut exported, mut hidden) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let head_end: usize = find(text, 1, *b"()")?;
        let (mut open, mut declaration): (usize, u64) = (head_end, 0);
        while *text.get(open)? == b'(' {
            // Names escape their parentheses, but a file name may hold spaces, so an entry is read from its end.
            let close: usize = find(text, open, *b")")?;
            let (distance, symbol_end) = last_number(&text[..close])?;
            let symbol_start: usize = 1 + find_last(&text[..symbol_end], b' ').filter(|&space| space > open)?;
            declaration = Some(declaration + distance).filter(|&offset| offset < start as u64)?;
            let is_exported: bool = text[open + 1] == b'x';
            let hash: u32 = entry_hash(text, symbol_start..symbol_end, is_exported)?;
            let entry = TableEntry { start: open as u32, declaration: declaration as u32 };
            if is_exported { &mut exported } else { &mut hidden }.push(Link { entry, hash, next: END });
            open = match text[close + 1..] {
                [b'\n', b' ', b'(', ..] => close + 3,
                ref rest => text.len() - rest.trim_ascii_start().len(),
            };
        }
        let (hidden, exported) = (Buckets::over(hidden), Buckets::over(exported));
        (text[open] == b')').then_some(IndexTable { head_end, exported, hidden })
    }

    /// The entries that are not exported and may be for `symbol`, which is spelled as in the file.
    pub fn hidden_candidates(&self, symbol: &[u8]) -> impl Iterator<Item = TableEntry> + use<'_> {
        self.hidden.find(text_hash(symbol))
    }

    /// The exported entries that may have the base name with this key.
    pub fn exported_candidates(&self, key: NameKey) -> impl Iterator<Item = TableEntry> {
        self.exported.find(key.0)
    }

    /// In the order of the file.
    pub fn exported(&self) -> impl Iterator<Item = TableEntry> {
        self.exported.links.iter().map(|link| link.entry)
    }

    pub fn sieve<'s>(&self, bump: &'s bumpalo::Bump) -> NameSieve<'s> {
        let words: &mut [u64] = bump.alloc_slice_fill_default((self.exported.links.len() / 3).next_power_of_two());
        for link in &self.exported.links {
            let (word, bit) = NameSieve::place(words.len(), NameKey(link.hash));
            words[word] |= bit;
        }
        NameSieve(words)
    }
}
