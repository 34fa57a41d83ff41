//! Reading a word without looking at its bytes one by one. Most words are short, and were read a moment ago.

use wide::u8x16;

/// How many bytes of a word are compared. Longer words take the slow way.
const KEY_BYTES: usize = 24;
const SLOTS: usize = 1024;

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

#[inline(always)]
pub fn leading_spaces(chunk: &[u8; 16]) -> usize {
    u8x16::from_array(*chunk).simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones() as usize
}

/// The word at the start of `window` and its length, if it is short.
#[inline(always)]
pub fn short_word(window: &[u8; 32]) -> Option<(Key, usize)> {
    let (halves, words) = (window.as_chunks::<16>().0, window.as_chunks::<8>().0);
    let mut ends: u32 = possible_ends(&halves[0]);
    if ends == 0 {
        ends = possible_ends(&halves[1]) << 16;
    }
    let length = ends.trailing_zeros() as usize;
    if length == 0 || length > KEY_BYTES || crate::escape::class(window[length]) & crate::escape::DELIMITER == 0 {
        return None;
    }
    let mask: &[u64; 3] = &MASKS[length];
    Some((Key([0, 1, 2].map(|index| u64::from_le_bytes(words[index]) & mask[index])), length))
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
