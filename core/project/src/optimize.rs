//! Running the optimizer on a file.

use aowlsem_ir::{Program, Target};
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Tag, write_module};
use aowlsem_opt::{count_nodes, optimize};
use bumpalo::Bump;

use crate::cache::CacheLayout;
use crate::fault::{Fallible, malformed};
use crate::library::FileLibrary;
use crate::{disk, paths};

/// The size of a module on its way into and out of the optimizer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct NodeCounts {
    pub before: usize,
    pub after: usize,
}

/// Writes the optimized form of the checked module `input` to `output`, which may be the same file. The modules
/// that it uses are read from the folder of `input`; code that depends on one that is not there is kept.
pub fn optimize_file(target: &Target, input: &str, output: &str) -> Fallible<NodeCounts> {
    let text: Vec<u8> = disk::read(input)?;
    let (mut pools, trees): (Pools, Bump) = Default::default();
    let (module, arena): (Name, Arena) = (pools.names.intern(paths::module_name(input)), Arena::new(&trees));
    let mut reader: Reader = Reader::new(&text, module, &mut pools, arena);
    let is_indexed: bool = reader.header().map_err(|cause| malformed(input, cause))?.index_offset.is_some();
    reader.seek(0);
    let tree: Node = reader.module().map_err(|cause| malformed(input, cause))?;
    if !is_indexed || !tree.is(Tag::Stmts) || tree.has_error() {
        return Err(malformed(input, "`opt` needs a module that was checked without errors"));
    }
    let library: FileLibrary = FileLibrary::in_folder(CacheLayout::around(input));
    let mut program: Program = Program::new(arena, &mut pools, target, &library);
    program.own_modules.push(module);
    let optimized: Node = optimize(&mut program, tree);
    disk::write_file(output, &write_module(program.pools, optimized, module, text.len()))?;
    Ok(NodeCounts { before: count_nodes(tree), after: count_nodes(optimized) })
}
