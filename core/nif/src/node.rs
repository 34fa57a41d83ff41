//! The immutable tree. A node is a 16-byte value, so trees share their parts and copying a subtree is free.

use std::fmt;
use std::marker::PhantomData;

use crate::{Name, Pos, Sym, Tag};

/// An atom, or a tag with children that live in an arena. It is two plain words, so it travels in registers.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// An atom's value, or the first child.
    payload: *const Node<'a>,
    /// From the lowest bits up: the tag, the flags, the number of children, and the position.
    header: u64,
    arena: PhantomData<&'a [Node<'a>]>,
}

const _: () = assert!(size_of::<usize>() == 8, "a node keeps 64 bits in a pointer");

const HAS_ERROR: u64 = 1 << 16;
const IS_SPLICE: u64 = 1 << 17;
const COUNT_SHIFT: u32 = 18;
const POS_SHIFT: u32 = 32;
/// Stands for a count that does not fit; the count is then an integer atom just before the first child.
pub(crate) const LONG: usize = (1 << (POS_SHIFT - COUNT_SHIFT)) - 1;

// SAFETY: a node is a shared reference to immutable nodes, or a plain number.
unsafe impl Send for Node<'_> {}
// SAFETY: as above.
unsafe impl Sync for Node<'_> {}

impl Default for Node<'_> {
    fn default() -> Self {
        Node::EMPTY
    }
}

impl<'a> Node<'a> {
    /// `.` with no position.
    pub const EMPTY: Node<'static> = Node::empty(Pos::NONE);
    /// No node at all: it vanishes from the tree that it is put in.
    pub const NOTHING: Node<'static> = Node::leaf(Tag::Splice, Pos::NONE);

    const fn atom(tag: Tag, pos: Pos, bits: u64) -> Self {
        let header: u64 = (pos.bits() as u64) << POS_SHIFT | tag as u64;
        Node { payload: std::ptr::without_provenance(bits as usize), header, arena: PhantomData }
    }

    const fn own_flags(tag: Tag) -> u64 {
        match tag {
            Tag::Err => HAS_ERROR,
            Tag::Splice => IS_SPLICE,
            _ => 0,
        }
    }

    /// A tree without children, such as `(true)`.
    pub const fn leaf(tag: Tag, pos: Pos) -> Self {
        let bare: Self = Self::atom(tag, pos, 0);
        Node { header: bare.header | Self::own_flags(tag), ..bare }
    }

    /// A tree over fewer than `LONG` children.
    #[inline]
    pub(crate) const fn over(tag: Tag, pos: Pos, kids: &'a [Node<'a>], has_error: bool) -> Self {
        assert!(kids.len() < LONG);
        debug_assert!(!tag.is_atom());
        let shape: u64 = (kids.len() as u64) << COUNT_SHIFT | (has_error as u64 * HAS_ERROR);
        Node { payload: kids.as_ptr(), header: Self::leaf(tag, pos).header | shape, arena: PhantomData }
    }

    /// A tree over `slots`, which are the number of its children and then those, of which there are `LONG` or more.
    pub(crate) fn over_many(tag: Tag, pos: Pos, slots: &'a [Node<'a>], has_error: bool) -> Self {
        assert!(slots.len() > LONG && slots[0].bits() as usize == slots.len() - 1);
        let header: u64 = Self::over(tag, pos, &[], has_error).header | (LONG as u64) << COUNT_SHIFT;
        Node { payload: slots.as_ptr().wrapping_add(1), header, arena: PhantomData }
    }

    /// A tree over a few constant children that hold no error.
    pub const fn constant(tag: Tag, kids: &'a [Node<'a>]) -> Self {
        Self::over(tag, Pos::NONE, kids, false)
    }

    pub const fn empty(pos: Pos) -> Self {
        Self::atom(Tag::Empty, pos, 0)
    }

    pub const fn ident(name: Name, pos: Pos) -> Self {
        Self::atom(Tag::Ident, pos, name.index() as u64)
    }

    pub const fn sym(sym: Sym, pos: Pos) -> Self {
        Self::atom(Tag::Sym, pos, sym.index() as u64)
    }

    pub const fn sym_def(sym: Sym, pos: Pos) -> Self {
        Self::atom(Tag::SymDef, pos, sym.index() as u64)
    }

    pub const fn int(value: i64, pos: Pos) -> Self {
        Self::atom(Tag::IntLit, pos, value as u64)
    }

    pub const fn uint(value: u64, pos: Pos) -> Self {
        Self::atom(Tag::UIntLit, pos, value)
    }

    /// A float of any value: those that have no digits are trees.
    pub fn any_float(value: f64, pos: Pos) -> Self {
        match value {
            f64::INFINITY => Node::leaf(Tag::Inf, pos),
            f64::NEG_INFINITY => Node::leaf(Tag::NegInf, pos),
            _ if value.is_nan() => Node::leaf(Tag::Nan, pos),
            _ => Node::float(value, pos),
        }
    }

    pub const fn float(value: f64, pos: Pos) -> Self {
        Self::atom(Tag::FloatLit, pos, value.to_bits())
    }

    pub const fn string(text: Name, pos: Pos) -> Self {
        Self::atom(Tag::StrLit, pos, text.index() as u64)
    }

    pub const fn char(value: u8, pos: Pos) -> Self {
        Self::atom(Tag::CharLit, pos, value as u64)
    }

    /// `(true)` or `(false)`.
    pub const fn bool(value: bool, pos: Pos) -> Self {
        Self::leaf(if value { Tag::True } else { Tag::False }, pos)
    }

    #[inline]
    pub const fn tag(self) -> Tag {
        // SAFETY: every constructor puts a tag in these bits.
        unsafe { std::mem::transmute::<u16, Tag>(self.header as u16) }
    }

    #[inline]
    pub const fn pos(self) -> Pos {
        Pos::from_bits((self.header >> POS_SHIFT) as u32)
    }

    /// The tag, the flags and the count.
    #[inline]
    fn shape(self) -> u32 {
        self.header as u32
    }

    /// The number of children, up to `LONG`.
    #[inline]
    fn short_count(self) -> usize {
        (self.shape() >> COUNT_SHIFT) as usize
    }

    #[inline]
    pub fn is(self, tag: Tag) -> bool {
        self.tag() == tag
    }

    /// Whether this is the placeholder `.`.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.tag() == Tag::Empty
    }

    #[inline]
    pub fn is_tree(self) -> bool {
        !self.tag().is_atom()
    }

    /// Whether an `err` node is in this tree, at any depth.
    #[inline]
    pub fn has_error(self) -> bool {
        self.header & HAS_ERROR != 0
    }

    /// Whether any of `nodes` has an error, and whether any is a splice.
    #[inline]
    pub(crate) fn summary(nodes: &[Node<'_>]) -> (bool, bool) {
        let flags: u64 = nodes.iter().fold(0, |flags, node| flags | node.header);
        (flags & HAS_ERROR != 0, flags & IS_SPLICE != 0)
    }

    /// The children; none for an atom.
    #[inline]
    pub fn kids(self) -> &'a [Node<'a>] {
        // SAFETY: only `over` and `over_many` make a count other than zero. They point to that many nodes that live for `'a`, or for
        // `LONG` to as many as the node before them says.
        unsafe {
            match self.short_count() {
                0 => &[],
                LONG => {
                    std::hint::cold_path();
                    std::slice::from_raw_parts(self.payload, (*self.payload.sub(1)).payload.addr())
                }
                count => std::slice::from_raw_parts(self.payload, count),
            }
        }
    }

    /// The child at `index`, or `.` where there is none, so that a tree of the wrong shape cannot cause a panic.
    #[inline]
    pub fn kid(self, index: usize) -> Node<'a> {
        if index < self.short_count() {
            // SAFETY: there are at least that many children; see `kids`.
            return unsafe { *self.payload.add(index) };
        }
        if index < LONG { Node::EMPTY } else { self.kids().get(index).copied().unwrap_or(Node::EMPTY) }
    }

    /// The children from `start` on.
    #[inline]
    pub fn kids_from(self, start: usize) -> &'a [Node<'a>] {
        self.kids().get(start..).unwrap_or(&[])
    }

    /// The last child, or `.`.
    #[inline]
    pub fn last_kid(self) -> Node<'a> {
        self.kids().last().copied().unwrap_or(Node::EMPTY)
    }

    /// The first `N` children, padded with `.`.
    #[inline]
    pub fn parts<const N: usize>(self) -> [Node<'a>; N] {
        let kids: &[Node<'a>] = self.kids();
        match kids.first_chunk::<N>() {
            Some(parts) => *parts,
            None => Self::padded(kids),
        }
    }

    #[cold]
    fn padded<const N: usize>(kids: &[Node<'a>]) -> [Node<'a>; N] {
        std::array::from_fn(|index| kids.get(index).copied().unwrap_or(Node::EMPTY))
    }

    /// The members of a splice; for any other node, that node alone.
    pub fn spliced(&self) -> &[Node<'a>] {
        if self.is(Tag::Splice) { self.kids() } else { std::slice::from_ref(self) }
    }

    /// The same node at another position. Its children keep theirs.
    #[inline]
    #[must_use]
    pub const fn at(self, pos: Pos) -> Self {
        Node { header: (pos.bits() as u64) << POS_SHIFT | self.header as u32 as u64, ..self }
    }

    /// The same children under another tag. Both must be tags of trees.
    #[inline]
    #[must_use]
    pub fn retagged(self, tag: Tag) -> Self {
        debug_assert!(self.is_tree() && !tag.is_atom());
        Node { header: self.header & !(IS_SPLICE | u16::MAX as u64) | tag as u64 | Self::own_flags(tag), ..self }
    }

    /// An atom, free of the lifetime that it does not need.
    pub(crate) fn detached(self) -> Node<'static> {
        Node::atom(self.tag(), self.pos(), self.bits())
    }

    /// The value of an atom, or the address of a tree's children.
    #[inline]
    pub fn bits(self) -> u64 {
        self.payload.addr() as u64
    }

    #[inline]
    fn bits_if(self, tag: Tag) -> Option<u64> {
        (self.tag() == tag).then(|| self.bits())
    }

    #[inline]
    pub fn as_ident(self) -> Option<Name> {
        self.bits_if(Tag::Ident).map(|bits| Name::from_index(bits as u32))
    }

    #[inline]
    pub fn as_string(self) -> Option<Name> {
        self.bits_if(Tag::StrLit).map(|bits| Name::from_index(bits as u32))
    }

    /// The symbol that this node uses.
    #[inline]
    pub fn as_sym(self) -> Option<Sym> {
        self.bits_if(Tag::Sym).map(|bits| Sym::from_index(bits as u32))
    }

    /// The symbol that this node defines.
    #[inline]
    pub fn as_sym_def(self) -> Option<Sym> {
        self.bits_if(Tag::SymDef).map(|bits| Sym::from_index(bits as u32))
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        self.bits_if(Tag::IntLit).map(|bits| bits as i64)
    }

    #[inline]
    pub fn as_uint(self) -> Option<u64> {
        self.bits_if(Tag::UIntLit)
    }

    /// The value of a signed or unsigned integer literal.
    #[inline]
    pub fn as_integer(self) -> Option<i128> {
        self.as_int().map(i128::from).or(self.as_uint().map(i128::from))
    }

    #[inline]
    pub fn as_float(self) -> Option<f64> {
        self.bits_if(Tag::FloatLit).map(f64::from_bits)
    }

    #[inline]
    pub fn as_char(self) -> Option<u8> {
        self.bits_if(Tag::CharLit).map(|bits| bits as u8)
    }

    /// Whether both are one and the same value, position included. It does not look into the children.
    #[inline]
    pub fn is_identical(self, other: Node<'_>) -> bool {
        self.bits() == other.bits() && self.header == other.header
    }

    /// Whether both are the same tree, positions aside.
    pub fn same_as(self, other: Node<'_>) -> bool {
        if self.shape() != other.shape() {
            return false;
        }
        if self.bits() == other.bits() {
            return true;
        }
        let (ours, theirs) = (self.kids(), other.kids());
        self.is_tree() && ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.same_as(*b))
    }

    /// Whether `test` holds for this node or any below it.
    pub fn any(self, test: &mut impl FnMut(Node<'a>) -> bool) -> bool {
        test(self) || self.kids().iter().any(|kid| kid.any(test))
    }

    /// Calls `visit` on this node and all below it, in document order.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.kids().iter().for_each(|kid| kid.walk(visit));
    }
}

/// Shows ids as numbers; `Pools::show` spells them out.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_tree() {
            return write!(f, "{:?}:{}", self.tag(), self.bits());
        }
        write!(f, "({:?}", self.tag())?;
        self.kids().iter().try_for_each(|kid| write!(f, " {kid:?}"))?;
        write!(f, ")")
    }
}
