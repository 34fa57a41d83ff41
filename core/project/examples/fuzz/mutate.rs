//! Seeded damage to bytes and to trees.

use aowlsem_nif::{Arena, Name, Node, Pos, Tag};
use fastrand::Rng;

const SPECIAL_BYTES: &[u8] = b"()\"'\\@~#:.,- \n0z9\0\xff";
const EDGE_INTEGERS: [i64; 14] = [0, 1, -1, 2, 7, 63, 64, 65, 256, 65_536, 1 << 31, 1 << 40, i64::MAX, i64::MIN];

/// `bytes` with a few changed, dropped, repeated or cut off, all from `start` on.
pub fn damaged_bytes(rng: &mut Rng, bytes: &[u8], start: usize) -> Vec<u8> {
    let mut bytes: Vec<u8> = bytes.to_vec();
    for _ in 0..rng.usize(1..5) {
        if start >= bytes.len() {
            break;
        }
        let at: usize = rng.usize(start..bytes.len());
        let span = at..bytes.len().min(at + rng.usize(1..24));
        match rng.usize(..12) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3 => bytes[span].fill(SPECIAL_BYTES[rng.usize(..SPECIAL_BYTES.len())]),
            4..=7 => bytes[at] = SPECIAL_BYTES[rng.usize(..SPECIAL_BYTES.len())],
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
    bytes
}

/// `tree` with a few of its nodes changed. New parts are taken from the tree itself, so that their names resolve.
pub fn damaged_tree<'a>(rng: &mut Rng, arena: Arena<'a>, mut tree: Node<'a>) -> Node<'a> {
    let mut parts: Vec<Node<'a>> = Vec::new();
    tree.walk(&mut |node| parts.push(node));
    let changes: usize = 1 + rng.usize(..=(parts.len() / 40).min(24));
    let mut mutator = Mutator { rng, arena, parts };
    for _ in 0..changes {
        let mut countdown: usize = mutator.rng.usize(..mutator.parts.len());
        tree = mutator.change_nth(tree, &mut countdown);
    }
    tree
}

struct Mutator<'r, 'a> {
    rng: &'r mut Rng,
    arena: Arena<'a>,
    parts: Vec<Node<'a>>,
}

impl<'a> Mutator<'_, 'a> {
    /// Changes the node below `tree` at which `countdown` runs out.
    fn change_nth(&mut self, tree: Node<'a>, countdown: &mut usize) -> Node<'a> {
        self.arena.map(tree, |kid| {
            *countdown = countdown.wrapping_sub(1);
            if *countdown == 0 { self.changed(kid) } else { self.change_nth(kid, countdown) }
        })
    }

    fn any_part(&mut self) -> Node<'a> {
        self.parts[self.rng.usize(..self.parts.len())]
    }

    fn part_like(&mut self, node: Node<'a>) -> Node<'a> {
        (0..50).map(|_| self.any_part()).find(|part| part.is(node.tag())).unwrap_or(node)
    }

    fn any_tag(&mut self) -> Tag {
        loop {
            let tag: Option<Tag> = if self.rng.bool() {
                Some(self.any_part().tag())
            } else {
                Name::from_index(self.rng.u32(..512)).as_tag()
            };
            if let Some(tag) = tag.filter(|tag| !tag.is_atom()) {
                return tag;
            }
        }
    }

    fn changed(&mut self, node: Node<'a>) -> Node<'a> {
        let pos: Pos = node.pos();
        match self.rng.usize(..16) {
            0 => Node::NOTHING,
            1 => Node::empty(pos),
            2 => self.arena.splice(&[node, node]),
            3 | 4 => self.any_part(),
            5 => self.arena.tree(self.any_tag(), pos, &[node]),
            6..=10 => self.part_like(node),
            _ if node.is_tree() => self.reshaped(node),
            _ => self.other_atom(node),
        }
    }

    fn reshaped(&mut self, tree: Node<'a>) -> Node<'a> {
        let mut kids: Vec<Node<'a>> = tree.kids().to_vec();
        let (first, second): (usize, usize) = (self.rng.usize(..=kids.len()), self.rng.usize(..=kids.len()));
        match self.rng.usize(..6) {
            0 => kids.truncate(first),
            1 => kids.insert(first, self.any_part()),
            2 => return tree.kid(first),
            3 if first.max(second) < kids.len() => kids.swap(first, second),
            // Deep nesting shows work that grows with the depth faster than it should.
            4 => return (0..self.rng.usize(1..50)).fold(tree, |inner, _| self.arena.with_kid(tree, first, inner)),
            _ => return tree.retagged(self.any_tag()),
        }
        self.arena.like(tree, &kids)
    }

    fn other_atom(&mut self, atom: Node<'a>) -> Node<'a> {
        let (pos, edge): (Pos, i64) = (atom.pos(), EDGE_INTEGERS[self.rng.usize(..EDGE_INTEGERS.len())]);
        match self.rng.usize(..8) {
            _ if atom.is(Tag::IntLit) => Node::int(edge, pos),
            0 => Node::int(edge, pos),
            1 => Node::uint(edge as u64, pos),
            2 => Node::float(edge as f64 * 1e280, pos),
            3 => Node::string(Name::EMPTY_TEXT, pos),
            4 => Node::leaf(self.any_tag(), pos),
            _ => self.part_like(atom),
        }
    }
}
