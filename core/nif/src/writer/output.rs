//! A byte buffer that short texts are copied to in one fixed-size move.

/// Up to `N - 1` bytes, with their number in the last.
#[derive(Clone, Copy)]
pub struct Short<const N: usize>([u8; N]);

impl<const N: usize> Short<N> {
    pub const EMPTY: Self = Short([0; N]);

    pub const fn new(text: &[u8]) -> Option<Self> {
        if text.len() >= N {
            return None;
        }
        let mut bytes = [0; N];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text);
        bytes[N - 1] = text.len() as u8;
        Some(Short(bytes))
    }
}

pub struct Output(Vec<u8>);

impl Output {
    pub fn with_capacity(capacity: usize) -> Self {
        Output(Vec::with_capacity(capacity))
    }

    /// The bytes so far, to append to in the ordinary way.
    #[inline]
    pub fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Appends the first `length` bytes of `padded`.
    #[inline(always)]
    pub fn padded<const N: usize>(&mut self, padded: &[u8; N], length: usize) {
        let start: usize = self.0.len();
        self.0.extend_from_slice(padded);
        self.0.truncate(start + length);
    }

    #[inline(always)]
    pub fn short<const N: usize>(&mut self, text: &Short<N>) {
        self.padded(&text.0, text.0[N - 1].into());
    }

    /// Appends the first `length` bytes of a little-endian word.
    #[inline(always)]
    pub fn packed(&mut self, word: u64, length: u32) {
        self.padded(&word.to_le_bytes(), length as usize);
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// A line break and `depth` spaces.
    #[inline(always)]
    pub fn new_line(&mut self, depth: usize) {
        const LINE: [u8; 48] = {
            let mut line = [b' '; 48];
            line[0] = b'\n';
            line
        };
        self.padded(&LINE, (depth + 1).min(LINE.len()));
        if depth >= LINE.len() {
            self.0.resize(self.0.len() + depth + 1 - LINE.len(), b' ');
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// Texts by a number, each in the one slot that the number gives it.
pub struct TextCache<const N: usize>(Vec<(u32, Short<N>)>);

impl<const N: usize> TextCache<N> {
    /// `slots` is a power of two, or zero for a cache that keeps nothing.
    pub fn new(slots: usize) -> Self {
        TextCache(vec![(0, Short::EMPTY); slots])
    }

    /// Appends the text for `key`, which is not zero. `write` makes it if it is not at hand.
    #[inline(always)]
    pub fn append(&mut self, out: &mut Output, key: u32, write: impl FnOnce(&mut Vec<u8>)) {
        let slot: usize = (key.wrapping_mul(0x9E37_79B9) >> 16) as usize & self.0.len().wrapping_sub(1);
        match self.0.get_mut(slot) {
            Some((known, text)) if *known == key => out.short(text),
            entry => Self::fill(entry, out, key, write),
        }
    }

    #[inline(never)]
    fn fill(entry: Option<&mut (u32, Short<N>)>, out: &mut Output, key: u32, write: impl FnOnce(&mut Vec<u8>)) {
        let start: usize = out.len();
        write(out.bytes());
        if let Some((entry, text)) = entry.zip(Short::new(&out.0[start..])) {
            *entry = (key, text);
        }
    }
}
