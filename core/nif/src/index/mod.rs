//! The index embedded in a module file, through which single declarations are read.

mod table;

use bumpalo::Bump;
pub use table::{IndexTable, NameKey, NameSieve, TableEntry};

use crate::{Arena, Name, Pools, Pos, ReadError, Reader, Sym};

#[derive(Clone, Copy, Debug)]
pub struct IndexEntry {
    pub sym: Sym,
    pub exported: bool,
    /// Where the declaration starts.
    pub offset: usize,
    /// The position that the declaration's own is relative to.
    pub parent_pos: Pos,
}

/// The entries in the order of the file.
pub fn read_embedded_index(text: &[u8], module: Name, pools: &mut Pools) -> Result<Vec<IndexEntry>, ReadError> {
    let scratch = Bump::new();
    let mut reader: Reader = Reader::new(text, module, pools, Arena::new(&scratch));
    let start: usize = reader.header()?.index_offset.ok_or(ReadError { offset: 0, problem: "there is no index" })?;
    let malformed = || ReadError { offset: start, problem: "the index is malformed" };
    if !text.get(start..).is_some_and(|index| index.starts_with(b"(.index")) {
        return Err(malformed());
    }
    reader.seek(start);
    let mut offset: usize = 0;
    let entries = reader.tree(Pos::NONE)?.kids_from(1).iter().map(|entry| {
        let [visibility, sym, distance] = entry.parts();
        offset = offset.checked_add(distance.as_int()?.try_into().ok()?)?;
        let exported: bool = visibility.as_ident() == Some(Name::EXPORT_MARK);
        Some(IndexEntry { sym: sym.as_sym()?, exported, offset, parent_pos: entry.pos() })
    });
    entries.collect::<Option<_>>().ok_or_else(malformed)
}
