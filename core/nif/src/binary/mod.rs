//! Binary NIF, which plugins are given and answer in.
//!
//! After the magic come the offset of the index, five counts, the 32-bit words, four tables of texts (tags, strings,
//! symbols and files) and the index. A word has its kind in the low four bits. A tree has no closing word: its head
//! counts the words of its children. Wide values and positions follow the word that they belong to.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::read_binary;
pub use write::write_binary;

const MAGIC: &[u8] = b"NIFBIN\0\x05";

const KIND_BITS: u32 = 4;
const PAYLOAD_BITS: u32 = 32 - KIND_BITS;
/// The low bits of a head's payload; the rest is the length of its children.
const TAG_BITS: u32 = 9;
/// A text of up to this many bytes is in its word, after a set bit and two bits of length.
const MAX_INLINE_TEXT: usize = 3;

/// The bits of a position's column and file, in one word and in two. The line has the rest.
const SHORT_POSITION: (u32, u32) = (7, 7);
const LONG_POSITION: (u32, u32) = (10, 14);

mod kind {
    pub const EMPTY: u32 = 0;
    pub const CHAR: u32 = 1;
    pub const STRING: u32 = 2;
    pub const INT: u32 = 3;
    pub const UINT: u32 = 4;
    pub const FLOAT: u32 = 5;
    pub const SYM: u32 = 6;
    pub const SYM_DEF: u32 = 7;
    pub const IDENT: u32 = 8;
    pub const HEAD: u32 = 9;
    /// The next 28 bits of the word before it.
    pub const MORE: u32 = 10;
    pub const POSITION: u32 = 11;
}

/// Whether `bytes` claim to be binary NIF, of any version.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"NIFBIN")
}

const fn low_bits(value: u64, count: u32) -> u64 {
    value & ((1 << count) - 1)
}
