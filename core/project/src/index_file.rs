//! The `.s.idx.nif` file: a module's converters, what it passes on, and the checksum of its interface.

use aowlsem_ir::{Interface, NameFilter, Reexport};
use aowlsem_nif::{Arena, Name, Node, NodeList, Pools, Pos, ReadError, Reader, Tag, interface_checksum, write_tree};
use bumpalo::Bump;

pub fn read(text: &[u8], module: Name, pools: &mut Pools, bump: &Bump) -> Result<Interface, ReadError> {
    let root: Node = Reader::new(text, module, pools, Arena::new(bump)).module()?;
    if !root.is(Tag::Index) {
        return Err(ReadError { offset: 0, problem: "this is no index file" });
    }
    let mut interface = Interface::default();
    for section in root.kids() {
        let names = || section.kids().iter().filter_map(|name| name.as_ident()).collect();
        let filter: NameFilter = match section.tag() {
            Tag::Export => NameFilter::All,
            Tag::FromExport => NameFilter::Only(names()),
            Tag::ExportExcept => NameFilter::Except(names()),
            Tag::Converter => {
                let pairs =
                    section.kids().iter().filter_map(|pair| Some((pair.kid(0).as_sym(), pair.kid(1).as_sym()?)));
                interface.converters.extend(pairs);
                continue;
            }
            _ => continue,
        };
        interface.reexports.extend(section.kid(0).as_string().map(|path| Reexport { path, filter }));
    }
    Ok(interface)
}

/// The index of the checked module `tree`.
pub fn write(pools: &Pools, arena: Arena<'_>, interface: &Interface, tree: Node<'_>) -> Vec<u8> {
    let mut text: Vec<u8> = b"(.nif27)\n(index\n".to_vec();
    if !interface.converters.is_empty() {
        let pairs = interface.converters.iter().map(|&(target, converter)| {
            let target: Node = target.map_or(Node::EMPTY, |target| Node::sym(target, Pos::NONE));
            arena.tree(Tag::Kv, Pos::NONE, &[target, Node::sym(converter, Pos::NONE)])
        });
        text.extend(write_tree(pools, arena.tree(Tag::Converter, Pos::NONE, &pairs.collect::<NodeList>())));
        text.push(b'\n');
    }
    let exports: NodeList = interface.reexports.iter().filter_map(|reexport| export_tree(arena, reexport)).collect();
    if !exports.is_empty() {
        text.extend(write_tree(pools, arena.splice(&exports)));
        text.push(b'\n');
    }
    text.extend(format!("(checksum \"{}\")\n)\n", interface_checksum(pools, tree)).bytes());
    text
}

fn export_tree<'a>(arena: Arena<'a>, reexport: &Reexport) -> Option<Node<'a>> {
    let (tag, names): (Tag, &[Name]) = match &reexport.filter {
        NameFilter::Only(names) if names.is_empty() => return None,
        NameFilter::Only(names) => (Tag::FromExport, names),
        NameFilter::Except(names) if !names.is_empty() => (Tag::ExportExcept, names),
        _ => (Tag::Export, &[]),
    };
    let names: NodeList = names.iter().map(|&name| Node::ident(name, Pos::NONE)).collect();
    Some(arena.joined(tag, Pos::NONE, &[Node::string(reexport.path, Pos::NONE)], &names))
}
