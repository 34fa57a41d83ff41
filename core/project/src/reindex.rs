//! Makes the index of a typed module that another tool wrote.

use aowlsem_ir::{Interface, NameFilter, Reexport, Routine, Syntax};
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Sym, Tag};
use bumpalo::Bump;

use crate::cache::OutputPaths;
use crate::fault::{Fallible, malformed};
use crate::search::working_dir;
use crate::workspace::source_named_in;
use crate::{disk, index_file, paths};

/// Writes the `.s.idx.nif` file beside the typed file `path`, if it would change.
pub fn write_index(path: &str) -> Fallible<()> {
    let (text, bump, mut pools) = (disk::read(path)?, Bump::new(), Pools::default());
    let (arena, module) = (Arena::new(&bump), pools.names.intern(paths::module_name(path)));
    let tree: Node = Reader::new(&text, module, &mut pools, arena).module().map_err(|cause| malformed(path, cause))?;
    if !tree.is(Tag::Stmts) {
        return Err(malformed(path, "a module is one `stmts` tree"));
    }
    let converters = tree.kids().iter().filter_map(|&statement| exported_converter(statement)).collect();
    let interface = Interface { converters, reexports: reexports(path, tree, &mut pools)? };
    let (index, index_path) = (index_file::write(&pools, arena, &interface, tree), OutputPaths::beside(path).index);
    if disk::holds(&index_path, &index) { Ok(()) } else { disk::write_file(&index_path, &index) }
}

fn exported_converter(statement: Node<'_>) -> Option<(Option<Sym>, Sym)> {
    let [name, export_mark, _, generics] = statement.parts();
    if !statement.is(Tag::Converter) || export_mark.is_empty() || generics.is(Tag::At) {
        return None;
    }
    Some((Routine::of(statement).result.unmodified().peel(Tag::At).as_sym(), name.as_sym_def()?))
}

/// The symbols of the `export` statements, by the source of their module, whose typed file is beside `path`.
fn reexports(path: &str, tree: Node<'_>, pools: &mut Pools) -> Fallible<Vec<Reexport>> {
    let mut by_module: Vec<(Name, NameFilter)> = Vec::new();
    let exports = tree.kids().iter().filter(|statement| statement.is(Tag::Export));
    for sym in exports.flat_map(|export| export.kids()).filter_map(|node| node.as_sym()) {
        let module: Name = pools.symbols.module(sym).ok_or_else(|| malformed(path, "it exports a local symbol"))?;
        let known: Option<usize> = by_module.iter().position(|entry| entry.0 == module);
        by_module.extend(known.is_none().then(|| (module, NameFilter::Only(Vec::new()))));
        let slot: usize = known.unwrap_or(by_module.len() - 1);
        by_module[slot].1.set(pools.symbols.base(sym), true);
    }
    let extension: &str = &paths::file_name(path)[paths::module_name(path).len()..];
    let reexport = |(module, filter): (Name, NameFilter)| {
        let file: String = paths::join(paths::folder(path), &format!("{}{extension}", pools.names.text(module)));
        let source: String = paths::join(&working_dir()?, &source_named_in(&file, &disk::read(&file)?)?);
        Ok(Reexport { path: pools.names.intern(source), filter })
    };
    by_module.into_iter().map(reexport).collect()
}
