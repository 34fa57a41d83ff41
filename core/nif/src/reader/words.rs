//! Reading a word without looking at its bytes one by one. Most words are short, and were read a moment ago.

use wide::u8x16;

use crate::escape::{DELIMITER, class};
use crate::scan::matches_in;

/// The text at hand. It holds any short token with its position, so reading one needs no further check of bounds.
pub type Window = [u8; 48];

/// The window at `at`. Near the end of the text it is a copy in `padded`, filled up with zeros.
#[inline(always)]
pub fn window_at<'w>(text: &'w [u8], at: usize, padded: &'w mut Window) -> &'w Window {
    #[cold]
    fn pad<'w>(rest: &[u8], padded: &'w mut Window) -> &'w Window {
        padded.fill(0);
        padded[..rest.len()].copy_from_slice(rest);
        padded
    }
    match text.get(at..at.wrapping_add(size_of::<Window>())).and_then(<[u8]>::first_chunk) {
        Some(window) => window,
        None => pad(text.get(at..).unwrap_or_default(), padded),
    }
}

#[inline(always)]
fn part<const N: usize>(window: &Window, start: usize) -> &[u8; N] {
    window[start..].first_chunk().expect("a token starts in the first few bytes of its window")
}

/// How many bytes of a word are compared. Longer words take the slow way.
const KEY_BYTES: usize = 24;
const SLOTS: usize = 2048;

/// A word, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key([u64; 3]);

/// A bit for each byte that may end a word: all delimiters, and also `! $ % & |` and control characters.
#[inline(always)]
fn possible_ends(chunk: &[u8; 16]) -> u32 {
    let bytes = u8x16::from_array(*chunk);
    let is = |bytes: u8x16, byte: u8| bytes.simd_eq(u8x16::splat(byte));
    // Setting bit 5 takes `[` and `]` to `{` and `}`.
    let folded: u8x16 = bytes | u8x16::splat(0x20);
    let low: u8x16 = bytes.min(u8x16::splat(b')')).simd_eq(bytes);
    (low | is(bytes, b':') | is(bytes, b'@') | is(bytes, b'~') | is(folded, b'{') | is(folded, b'}')).to_bitmask()
}

/// How many spaces are at `start`, up to 32. Indentation is a third of a file.
#[inline(always)]
pub fn leading_spaces(window: &Window, start: usize) -> usize {
    (matches_in(part(window, start), *b" ") | matches_in(part(window, start + 16), *b" ") << 16).trailing_ones()
        as usize
}

/// The number of one or two digits that starts `window`, and its end.
#[inline(always)]
pub fn small_number(window: &Window) -> Option<(i64, usize)> {
    let (first, second): (u8, u8) = (window[0].wrapping_sub(b'0'), window[1].wrapping_sub(b'0'));
    let (value, end) = if second < 10 { (10 * i64::from(first) + i64::from(second), 2) } else { (first.into(), 1) };
    (first < 10 && class(window[end]) & DELIMITER != 0).then_some((value, end))
}

/// The word at `start` and its end, if it is short.
#[inline(always)]
pub fn short_word(window: &Window, start: usize) -> Option<(Key, usize)> {
    let mut ends: u32 = possible_ends(part(window, start));
    if ends == 0 {
        ends = possible_ends(part(window, start + 16)) << 16;
    }
    let length = ends.trailing_zeros() as usize;
    if length == 0 || length > KEY_BYTES || class(window[start + length]) & DELIMITER == 0 {
        return None;
    }
    let word = |index: usize| u64::from_le_bytes(*part(window, start + 8 * index)) & MASKS[length][index];
    Some((Key([word(0), word(1), word(2)]), start + length))
}

static MASKS: [[u64; 3]; KEY_BYTES + 1] = {
    let mut masks = [[0; 3]; KEY_BYTES + 1];
    let mut length: usize = 1;
    while length <= KEY_BYTES {
        masks[length] = masks[length - 1];
        masks[length][(length - 1) / 8] |= 0xFF << ((length - 1) % 8 * 8);
        length += 1;
    }
    masks
};

/// What a word was read as.
#[derive(Clone, Copy)]
pub struct Meaning {
    /// The index of a name or of a symbol.
    pub index: u32,
    /// `NAME`, `SYMBOL`, or the index of the module that a symbol's final dot stood for.
    pub reading: u32,
}

impl Meaning {
    pub const NAME: u32 = u32::MAX;
    pub const SYMBOL: u32 = u32::MAX - 1;
}

/// The words read last, each in the one slot that its hash gives it.
pub struct RecentWords(Vec<(Key, Meaning)>);

impl RecentWords {
    pub const VACANT: RecentWords = RecentWords(Vec::new());

    #[inline(always)]
    fn slot(key: Key) -> usize {
        let mixed: u64 = key.0[0] ^ key.0[1].rotate_left(21) ^ key.0[2].rotate_left(42);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Meaning> {
        let (Key(known), meaning) = self.0.get(Self::slot(key))?;
        ((known[0] ^ key.0[0]) | (known[1] ^ key.0[1]) | (known[2] ^ key.0[2]) == 0).then_some(*meaning)
    }

    pub fn set(&mut self, key: Key, meaning: Meaning) {
        self.0[Self::slot(key)] = (key, meaning);
    }
}

impl Default for RecentWords {
    fn default() -> Self {
        RecentWords(vec![(Key([0; 3]), Meaning { index: 0, reading: 0 }); SLOTS])
    }
}
