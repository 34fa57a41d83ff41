//! Interned types, and the first spelling of each.

use aowlsem_nif::{Node, Sym, Symbols, Tag};
use hashbrown::HashTable;

/// Equal for two types that differ at most in positions, in the names that they define, and in which module made
/// the instances in them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TypeId(u32);

const RECENT: usize = 64;

#[derive(Clone)]
pub struct TypePool<'a> {
    hashes: Vec<u64>,
    spellings: Vec<Node<'a>>,
    /// Whether the spelling is one that `first_spelling` was given, rather than just `intern`.
    is_settled: Vec<bool>,
    table: HashTable<TypeId>,
    /// First spellings by `small_type_key`, which spares most types the table.
    recent: Box<[(u64, Node<'a>); RECENT]>,
}

impl Default for TypePool<'_> {
    fn default() -> Self {
        let (hashes, spellings, is_settled, table) = Default::default();
        TypePool { hashes, spellings, is_settled, table, recent: Box::new([(0, Node::EMPTY); RECENT]) }
    }
}

/// A number other than zero that is equal only for equal types, for a symbol, a bare tag or a sized number type.
#[inline]
pub fn small_type_key(ty: Node<'_>) -> Option<u64> {
    let operand: u64 = match ty.kids() {
        [] if ty.is(Tag::Sym) => ty.bits(),
        [] if ty.is_tree() || ty.is_empty() => 0,
        [bits] => bits.as_int().filter(|bits| (1..=128).contains(bits))? as u64,
        _ => return None,
    };
    Some((ty.tag() as u64 + 1) << 32 | operand)
}

fn atom_key(symbols: &Symbols, atom: Node<'_>) -> u64 {
    match atom.tag() {
        Tag::Sym => symbols.identity(Sym::from_index(atom.bits() as u32)).index() as u64,
        Tag::SymDef => 0,
        _ => atom.bits(),
    }
}

fn hash(symbols: &Symbols, state: u64, node: Node<'_>) -> u64 {
    let mix = |state: u64, word: u64| (state.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let tag: u64 = (node.tag() as u64) << 48;
    if !node.is_tree() {
        return mix(state, tag ^ atom_key(symbols, node));
    }
    node.kids().iter().fold(mix(state, tag ^ node.kids().len() as u64), |state, kid| hash(symbols, state, *kid))
}

fn equal(symbols: &Symbols, a: Node<'_>, b: Node<'_>) -> bool {
    if a.tag() != b.tag() {
        return false;
    }
    if !a.is_tree() {
        return atom_key(symbols, a) == atom_key(symbols, b);
    }
    a.kids().len() == b.kids().len()
        && (a.bits() == b.bits() || a.kids().iter().zip(b.kids()).all(|(a, b)| equal(symbols, *a, *b)))
}

impl<'a> TypePool<'a> {
    pub fn count(&self) -> usize {
        self.hashes.len()
    }

    pub fn intern(&mut self, symbols: &Symbols, ty: Node<'a>) -> TypeId {
        let hash: u64 = hash(symbols, 0, ty).rotate_left(26);
        if let Some(&id) = self.table.find(hash, |id| equal(symbols, self.spellings[id.0 as usize], ty)) {
            return id;
        }
        let id = TypeId(self.hashes.len() as u32);
        self.hashes.push(hash);
        self.spellings.push(ty);
        self.is_settled.push(false);
        self.table.insert_unique(hash, id, |id| self.hashes[id.0 as usize]);
        id
    }

    /// The first of the equal types that this was called with. Its positions show in the output, so a call made or
    /// missed changes the bytes of the rest of the module.
    #[inline]
    pub fn first_spelling(&mut self, symbols: &Symbols, ty: Node<'a>) -> Node<'a> {
        let Some(key) = small_type_key(ty) else { return self.settle(symbols, ty) };
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT.ilog2())) as usize;
        if self.recent[slot].0 != key {
            self.recent[slot] = (key, self.settle(symbols, ty));
        }
        self.recent[slot].1
    }

    fn settle(&mut self, symbols: &Symbols, ty: Node<'a>) -> Node<'a> {
        let index = self.intern(symbols, ty).0 as usize;
        if !std::mem::replace(&mut self.is_settled[index], true) {
            self.spellings[index] = ty;
        }
        self.spellings[index]
    }
}
