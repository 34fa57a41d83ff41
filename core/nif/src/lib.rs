//! NIF, the tree format of the Nimony toolchain: nodes in arenas, interned names, and the text, binary and index formats.

mod arena;
mod binary;
mod checksum;
mod escape;
mod float;
mod hash;
mod id_table;
mod index;
mod names;
mod node;
mod pools;
mod positions;
mod reader;
mod scan;
mod symbols;
mod tag;
mod writer;

pub use arena::{Arena, NodeList};
pub use binary::{is_binary, read_binary, write_binary};
pub use checksum::interface_checksum;
pub use float::float_text;
pub use hash::short_hash;
pub use id_table::{Id, IdTable};
pub use index::{IndexEntry, IndexTable, NameKey, NameSieve, TableEntry, read_embedded_index};
pub use names::{Name, Names};
pub use node::Node;
pub use pools::Pools;
pub use positions::{Place, Pos, Positions};
pub use reader::{Header, MAX_DEPTH, ReadError, Reader};
pub use symbols::{Sym, SymParts, Symbols};
pub use tag::Tag;
pub use writer::{write_canonical, write_module, write_module_within, write_tree};
