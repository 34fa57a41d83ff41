//! Reads any NIF file in full, to show that it can be read.

use aowlsem_nif::{Arena, Header, Name, Pools, Pos, ReadError, Reader, is_binary, read_binary, read_embedded_index};
use bumpalo::Bump;

use crate::disk;
use crate::fault::{Fallible, malformed};

/// The content of the file, once its directives, its trees and its index have all been found well formed.
pub fn read_verified(path: &str) -> Fallible<Vec<u8>> {
    let text: Vec<u8> = disk::read(path)?;
    verify(&text).map_err(|cause| malformed(path, cause))?;
    Ok(text)
}

fn verify(text: &[u8]) -> Result<(), ReadError> {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    if is_binary(text) {
        return read_binary(text, &mut pools, Arena::new(&bump)).map(drop);
    }
    let mut reader: Reader = Reader::new(text, Name::SELF, &mut pools, Arena::new(&bump));
    let header: Header = reader.header()?;
    reader.tree(Pos::NONE)?;
    while !reader.at_end() {
        reader.tree(Pos::NONE)?;
    }
    if header.index_offset.is_some() {
        read_embedded_index(text, Name::SELF, &mut pools)?;
    }
    Ok(())
}
