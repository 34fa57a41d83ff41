//! Writes trees as NIF text.

mod atoms;
mod output;

use output::{Output, Short, TextCache};

use crate::escape::{CONTROL, SPACE, escape};
use crate::{Name, Node, Place, Pools, Pos, Sym, SymParts, Tag};

const HEADER: &[u8] = b"(.nif27)\n(.indexat                  )\n";
const INDEX_OFFSET_AT: usize = b"(.nif27)\n(.indexat ".len();

/// A module file: the header, the tree and the embedded index. Symbols of `module` drop their suffix.
pub fn write_module(pools: &Pools, root: Node<'_>, module: Name, size_hint: usize) -> Vec<u8> {
    write_module_within(pools, root, module, size_hint, usize::MAX).expect("there is no limit")
}

/// As `write_module`, but it stops and gives none if the file would have more than `limit` bytes.
pub fn write_module_within(
    pools: &Pools,
    root: Node<'_>,
    module: Name,
    size_hint: usize,
    limit: usize,
) -> Option<Vec<u8>> {
    let mut writer: Writer<true> = Writer { limit, ..Writer::new(pools, module, size_hint) };
    writer.out.bytes().extend_from_slice(HEADER);
    writer.members(&[root], Frame { pos: Pos::NONE, parent_pos: root.pos(), depth: 0 });
    writer.index(root.pos());
    (writer.out.len() <= limit).then(|| writer.out.into_bytes())
}

/// A tree, or each member of a splice, with positions and indentation and its symbols in full.
pub fn write_tree(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::<true>::new(pools, Name::EMPTY_TEXT, 0).finish(node)
}

/// The text that an instance's name is a hash of: no positions or indentation, and instances without their module.
pub fn write_canonical(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::<false> { drops_instance_modules: true, ..Writer::new(pools, Name::EMPTY_TEXT, 0) }.finish(node)
}

pub(crate) fn write_bare(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::<false>::new(pools, Name::EMPTY_TEXT, 0).finish(node)
}

/// `(` and the spelling of each tag; for a kind without one, `(` alone.
static OPENINGS: [Short<32>; Tag::Empty as usize] = {
    let mut openings = [Short::new(b"(").unwrap(); Tag::Empty as usize];
    let mut index: usize = 0;
    while index < Tag::TEXTS.len() {
        let (mut text, tag) = ([b'('; 32], Tag::TEXTS[index].as_bytes());
        let opening: &mut [u8] = text.split_at_mut(1 + tag.len()).0;
        opening.split_at_mut(1).1.copy_from_slice(tag);
        openings[index] = Short::new(opening).unwrap();
        index += 1;
    }
    openings
};

/// The tree whose children are being written.
#[derive(Clone, Copy)]
struct Frame {
    pos: Pos,
    parent_pos: Pos,
    depth: usize,
}

struct Definition {
    sym: Sym,
    exported: bool,
    offset: usize,
    parent_pos: Pos,
}

/// With `FULL`, it writes positions and indentation.
struct Writer<'p, const FULL: bool> {
    pools: &'p Pools,
    module: Name,
    drops_instance_modules: bool,
    has_comments: bool,
    out: Output,
    limit: usize,
    /// The last position that a node had, for those that have none.
    last_pos: Pos,
    last_tag_offset: usize,
    definitions: Vec<Definition>,
    symbols: TextCache<28>,
    /// Identifiers and strings.
    names: TextCache<28>,
    /// Positions with their file.
    absolute: TextCache<60>,
}

impl<'p, const FULL: bool> Writer<'p, FULL> {
    fn new(pools: &'p Pools, module: Name, size_hint: usize) -> Self {
        let slots = |bytes_per_slot: usize, most: usize| match size_hint / bytes_per_slot {
            0 => 0,
            slots => slots.next_power_of_two().min(most),
        };
        Writer {
            pools,
            module,
            drops_instance_modules: false,
            has_comments: pools.positions.has_comments(),
            limit: usize::MAX,
            last_pos: Pos::NONE,
            last_tag_offset: 0,
            definitions: Vec::with_capacity(size_hint / 2048),
            symbols: TextCache::new(slots(256, 1024)),
            names: TextCache::new(slots(1024, 128)),
            absolute: TextCache::new(slots(1024, 512)),
            out: Output::with_capacity(size_hint + 128),
        }
    }

    fn finish(mut self, node: Node<'_>) -> Vec<u8> {
        self.members(node.spliced(), Frame { pos: Pos::NONE, parent_pos: Pos::NONE, depth: 0 });
        self.out.into_bytes()
    }

    fn members(&mut self, members: &[Node<'_>], parent: Frame) {
        // Only an atom after a tag's name or another atom needs a space.
        let mut needs_space: bool = parent.depth > 0;
        for (index, &member) in members.iter().enumerate() {
            if member.is_tree() {
                self.tree(member, parent);
                needs_space = false;
                continue;
            }
            self.out.padded(b" ", needs_space.into());
            needs_space = true;
            match member.tag() {
                Tag::Empty => self.out.byte(b'.'),
                Tag::Sym => self.symbol(Sym::from_index(member.bits() as u32), !FULL && self.drops_instance_modules),
                Tag::SymDef => {
                    let is_exported: bool = members.get(index + 1).is_none_or(|next| !next.is_empty());
                    self.definition(Sym::from_index(member.bits() as u32), is_exported, parent.parent_pos);
                }
                _ => needs_space = self.literal(member),
            }
            let length: usize = self.out.len();
            self.position(member.pos(), parent.pos);
            needs_space |= self.out.len() != length;
        }
    }

    #[inline(always)]
    fn tree(&mut self, tree: Node<'_>, parent: Frame) {
        self.last_tag_offset = self.out.len();
        if !FULL {
            self.out.byte(b'\n');
        } else if parent.depth > 0 {
            self.out.new_line(parent.depth);
        }
        self.out.short(&OPENINGS[tree.tag() as usize]);
        let mut kids: &[Node] = tree.kids();
        if tree.is(Tag::Unknown)
            && let Some(name) = tree.kid(0).as_ident()
        {
            escape(self.out.bytes(), self.pools.names.bytes(name), 0, CONTROL | SPACE);
            kids = &kids[1..];
        }
        self.position(tree.pos(), parent.pos);
        if !kids.is_empty() && self.out.len() <= self.limit {
            self.members(kids, Frame { pos: self.last_pos, parent_pos: parent.pos, depth: parent.depth + 1 });
        }
        self.out.byte(b')');
    }

    #[inline(always)]
    fn symbol(&mut self, mut sym: Sym, drops_instance_module: bool) {
        if drops_instance_module {
            sym = self.pools.symbols.identity(sym);
        }
        self.symbols.append(&mut self.out, sym.index() as u32, |out| atoms::symbol(out, self.pools, sym, self.module));
    }

    fn definition(&mut self, sym: Sym, exported: bool, parent_pos: Pos) {
        self.out.byte(b':');
        self.symbol(sym, false);
        let parts: SymParts = self.pools.symbols.parts(sym);
        let has_inner_dot = || self.pools.names.bytes(parts.base).iter().skip(1).any(|&byte| byte == b'.');
        if FULL && (parts.module != Name::EMPTY_TEXT || has_inner_dot()) {
            self.definitions.push(Definition { sym, exported, offset: self.last_tag_offset, parent_pos });
        }
    }

    /// Writes an identifier or a literal, and tells whether it ends in something other than `)`.
    fn literal(&mut self, atom: Node<'_>) -> bool {
        let write = |out: &mut Vec<u8>| atoms::other(out, self.pools, atom);
        match (atom.tag(), atom.bits()) {
            (Tag::IntLit, value @ 0..10) => self.out.byte(b'0' + value as u8),
            (Tag::IntLit, value @ 10..100) => self.out.packed(0x3030 + value / 10 + ((value % 10) << 8), 2),
            (Tag::Ident, name) => self.names.append(&mut self.out, 2 * name as u32 + 1, write),
            (Tag::StrLit, name) => self.names.append(&mut self.out, 2 * name as u32 + 2, write),
            _ => write(self.out.bytes()),
        }
        atom.as_float().is_none_or(f64::is_finite)
    }

    /// Writes the position of a node that has `own`, and its comment.
    #[inline(always)]
    fn position(&mut self, own: Pos, parent: Pos) {
        if !FULL {
            return;
        }
        self.last_pos = own.or(self.last_pos);
        if self.last_pos != parent {
            self.relative_position(self.last_pos, parent);
        }
        if self.has_comments
            && let Some(comment) = self.pools.positions.comment(own)
        {
            atoms::quote(self.out.bytes(), b'#', self.pools.names.bytes(comment));
        }
    }

    #[inline(always)]
    fn relative_position(&mut self, pos: Pos, parent: Pos) {
        if pos.page() != parent.page() {
            return self.far_position(pos, parent);
        }
        let (column, line) =
            (pos.column() as i32 - parent.column() as i32, pos.line_in_page() as i32 - parent.line_in_page() as i32);
        let (word, length) = atoms::packed_position(column, line, false);
        self.out.packed(word, length);
    }

    #[inline(never)]
    fn far_position(&mut self, pos: Pos, parent: Pos) {
        let Pools { names, positions, .. } = self.pools;
        let Some(Place { file, line, column }) = positions.place(pos) else { return };
        match positions.place(parent).filter(|parent| parent.file == file) {
            Some(parent) if (parent.line, parent.column) == (line, column) => {}
            Some(parent) => {
                atoms::position(
                    self.out.bytes(),
                    column as i32 - parent.column as i32,
                    i64::from(line) - i64::from(parent.line),
                    false,
                );
            }
            None => self.absolute.append(&mut self.out, pos.bits(), |out| {
                atoms::position(out, column as i32, line.into(), true);
                out.push(b',');
                escape(out, names.bytes(file), 0, CONTROL | SPACE);
            }),
        }
    }

    fn index(&mut self, root: Pos) {
        let offset: String = self.out.len().to_string();
        self.out.bytes()[INDEX_OFFSET_AT..][..offset.len()].copy_from_slice(offset.as_bytes());
        self.out.bytes().extend_from_slice(b"(.index");
        self.last_pos = Pos::NONE;
        self.position(root, Pos::NONE);
        let mut previous: usize = 0;
        for definition in std::mem::take(&mut self.definitions) {
            self.out.padded(if definition.exported { b"\n (x" } else { b"\n (h" }, 4);
            if definition.parent_pos != root {
                self.relative_position(definition.parent_pos, root);
            }
            self.out.byte(b' ');
            self.symbol(definition.sym, false);
            self.out.byte(b' ');
            self.out.bytes().extend_from_slice(itoa::Buffer::new().format(definition.offset - previous).as_bytes());
            self.out.byte(b')');
            previous = definition.offset;
        }
        self.out.byte(b')');
    }
}
