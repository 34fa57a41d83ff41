//! Writes trees as NIF text.

use crate::escape::{CONTROL, DOT, NO_START, SPACE, escape};
use crate::{Name, Node, Place, Pools, Pos, Sym, SymParts, Tag, float_text};

const HEADER: &[u8] = b"(.nif27)\n(.indexat                  )\n";
const INDEX_OFFSET_AT: usize = b"(.nif27)\n(.indexat ".len();

/// A module file: the header, the tree and the embedded index. Symbols of `module` drop their suffix.
pub fn write_module(pools: &Pools, root: Node<'_>, module: Name, size_hint: usize) -> Vec<u8> {
    let mut writer: Writer = Writer::new(pools, Style::Full, module);
    writer.out.reserve(size_hint);
    writer.out.extend_from_slice(HEADER);
    writer.node(root, Frame { pos: Pos::NONE, parent_pos: root.pos(), depth: 0 }, false);
    writer.index(root.pos());
    writer.out
}

/// A tree, or each member of a splice, with positions and indentation and its symbols in full.
pub fn write_tree(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::new(pools, Style::Full, Name::EMPTY_TEXT).finish(node)
}

/// The text that an instance's name is a hash of: no positions or indentation, and instances without their module.
pub fn write_canonical(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::new(pools, Style::Canonical, Name::EMPTY_TEXT).finish(node)
}

pub(crate) fn write_bare(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    Writer::new(pools, Style::Bare, Name::EMPTY_TEXT).finish(node)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Full,
    Bare,
    Canonical,
}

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

struct Writer<'p> {
    pools: &'p Pools,
    style: Style,
    module: Name,
    out: Vec<u8>,
    /// The last position that a node had, for those that have none.
    last_pos: Pos,
    last_tag_offset: usize,
    definitions: Vec<Definition>,
    /// For each name, where its escaped form as a file name was first written.
    file_texts: rustc_hash::FxHashMap<Name, (usize, usize)>,
}

impl<'p> Writer<'p> {
    fn new(pools: &'p Pools, style: Style, module: Name) -> Self {
        let (out, definitions, file_texts) = (Vec::with_capacity(128), Vec::new(), Default::default());
        Writer { pools, style, module, out, last_pos: Pos::NONE, last_tag_offset: 0, definitions, file_texts }
    }

    fn finish(mut self, node: Node<'_>) -> Vec<u8> {
        for &member in node.spliced() {
            self.node(member, Frame { pos: Pos::NONE, parent_pos: Pos::NONE, depth: 0 }, false);
        }
        self.out
    }

    #[inline]
    fn node(&mut self, node: Node<'_>, parent: Frame, precedes_empty: bool) {
        if node.is_tree() {
            return self.tree(node, parent);
        }
        if !matches!(self.out.last(), None | Some(b')' | b'\n')) {
            self.out.push(b' ');
        }
        self.atom(node);
        self.position(node.pos(), parent.pos);
        if let Some(sym) = node.as_sym_def().filter(|&sym| self.is_indexed(sym)) {
            let (offset, parent_pos) = (self.last_tag_offset, parent.parent_pos);
            self.definitions.push(Definition { sym, exported: !precedes_empty, offset, parent_pos });
        }
    }

    fn is_indexed(&self, sym: Sym) -> bool {
        let parts: SymParts = self.pools.symbols.parts(sym);
        parts.module != Name::EMPTY_TEXT || self.pools.names.bytes(parts.base).iter().skip(1).any(|&byte| byte == b'.')
    }

    fn open(&mut self, depth: usize) {
        if self.style != Style::Full {
            self.out.push(b'\n');
        } else if depth > 0 {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + depth, b' ');
        }
        self.out.push(b'(');
    }

    fn tree(&mut self, tree: Node<'_>, parent: Frame) {
        self.last_tag_offset = self.out.len();
        self.open(parent.depth);
        let mut kids: &[Node] = tree.kids();
        match tree.kid(0).as_ident().filter(|_| tree.is(Tag::Unknown)) {
            Some(name) => {
                escape(&mut self.out, self.pools.names.bytes(name), 0, CONTROL | SPACE);
                kids = &kids[1..];
            }
            None => self.out.extend_from_slice(tree.tag().text().as_bytes()),
        }
        self.position(tree.pos(), parent.pos);
        let frame = Frame { pos: self.last_pos, parent_pos: parent.pos, depth: parent.depth + 1 };
        for (index, &kid) in kids.iter().enumerate() {
            self.node(kid, frame, kids.get(index + 1).is_some_and(|next| next.is_empty()));
        }
        self.out.push(b')');
    }

    #[inline]
    fn atom(&mut self, atom: Node<'_>) {
        let (names, out, bits) = (&self.pools.names, &mut self.out, atom.bits());
        match atom.tag() {
            Tag::Ident => escape(out, names.bytes(Name::from_index(bits as u32)), NO_START, CONTROL | DOT | SPACE),
            Tag::Sym if self.style == Style::Canonical => {
                self.symbol(self.pools.symbols.identity(Sym::from_index(bits as u32)));
            }
            Tag::Sym => self.symbol(Sym::from_index(bits as u32)),
            Tag::SymDef => {
                out.push(b':');
                self.symbol(Sym::from_index(bits as u32));
            }
            Tag::IntLit => out.extend_from_slice(itoa::Buffer::new().format(bits as i64).as_bytes()),
            Tag::UIntLit => {
                out.extend_from_slice(itoa::Buffer::new().format(bits).as_bytes());
                out.push(b'u');
            }
            Tag::FloatLit => match float_text(f64::from_bits(bits)).as_str() {
                "inf" => out.extend_from_slice(b"(inf)"),
                "-inf" => out.extend_from_slice(b"(neginf)"),
                "nan" => out.extend_from_slice(b"(nan)"),
                digits => out.extend_from_slice(digits.to_uppercase().as_bytes()),
            },
            Tag::StrLit => quote(out, b'"', names.bytes(Name::from_index(bits as u32))),
            Tag::CharLit => quote(out, b'\'', &[bits as u8]),
            _ => out.push(b'.'),
        }
    }

    fn symbol(&mut self, sym: Sym) {
        let (names, out) = (&self.pools.names, &mut self.out);
        let parts: SymParts = self.pools.symbols.parts(sym);
        escape(out, names.bytes(parts.base), NO_START, CONTROL | SPACE);
        if parts.number != SymParts::UNNUMBERED {
            out.push(b'.');
            out.extend_from_slice(itoa::Buffer::new().format(parts.number).as_bytes());
        }
        if parts.instance != Name::EMPTY_TEXT {
            out.push(b'.');
            escape(out, names.bytes(parts.instance), 0, CONTROL | SPACE);
        }
        if parts.module != Name::EMPTY_TEXT {
            out.push(b'.');
            if parts.module != self.module {
                escape(out, names.bytes(parts.module), 0, CONTROL | SPACE);
            }
        }
    }

    /// Writes the position of a node that has `own`, and its comment.
    #[inline]
    fn position(&mut self, own: Pos, parent: Pos) {
        if self.style != Style::Full {
            return;
        }
        self.last_pos = own.or(self.last_pos);
        if self.last_pos != parent {
            self.relative_position(self.last_pos, parent);
        }
        if let Some(comment) = self.pools.positions.comment(own) {
            quote(&mut self.out, b'#', self.pools.names.bytes(comment));
        }
    }

    fn relative_position(&mut self, pos: Pos, parent: Pos) {
        let Some(Place { file, line, column }) = self.pools.positions.place(pos) else { return };
        let parent: Option<Place> = self.pools.positions.place(parent).filter(|parent| parent.file == file);
        let line: i64 = i64::from(line) - parent.map_or(0, |parent| parent.line.into());
        let column: i64 = i64::from(column) - parent.map_or(0, |parent| parent.column.into());
        if line == 0 && column == 0 && parent.is_some() {
            return;
        }
        if column >= 0 {
            self.out.push(b'@');
        }
        base62(&mut self.out, column);
        if line != 0 || parent.is_none() {
            self.out.push(b',');
            base62(&mut self.out, line);
        }
        if parent.is_none() {
            self.out.push(b',');
            self.file_name(file);
        }
    }

    fn file_name(&mut self, file: Name) {
        if let Some(&(start, end)) = self.file_texts.get(&file) {
            return self.out.extend_from_within(start..end);
        }
        let start: usize = self.out.len();
        escape(&mut self.out, self.pools.names.bytes(file), 0, CONTROL | SPACE);
        self.file_texts.insert(file, (start, self.out.len()));
    }

    fn index(&mut self, root: Pos) {
        let offset: String = self.out.len().to_string();
        self.out[INDEX_OFFSET_AT..][..offset.len()].copy_from_slice(offset.as_bytes());
        self.out.extend_from_slice(b"(.index");
        self.last_pos = Pos::NONE;
        self.position(root, Pos::NONE);
        let mut previous: usize = 0;
        for definition in std::mem::take(&mut self.definitions) {
            self.out.extend_from_slice(if definition.exported { b"\n (x" } else { b"\n (h" });
            self.relative_position(definition.parent_pos, root);
            self.out.push(b' ');
            self.symbol(definition.sym);
            self.out.push(b' ');
            self.out.extend_from_slice(itoa::Buffer::new().format(definition.offset - previous).as_bytes());
            self.out.push(b')');
            previous = definition.offset;
        }
        self.out.push(b')');
    }
}

fn quote(out: &mut Vec<u8>, mark: u8, text: &[u8]) {
    out.push(mark);
    escape(out, text, 0, CONTROL);
    out.push(mark);
}

/// Zero is written as nothing.
#[inline]
fn base62(out: &mut Vec<u8>, value: i64) {
    const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    if value < 0 {
        out.push(b'~');
    }
    let magnitude: u64 = value.unsigned_abs();
    if magnitude >= 62 {
        base62(out, (magnitude / 62) as i64);
    }
    if magnitude > 0 {
        out.push(DIGITS[(magnitude % 62) as usize]);
    }
}
