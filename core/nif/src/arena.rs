//! Building trees.

use bumpalo::Bump;
use smallvec::SmallVec;

use crate::node::LONG;
use crate::{Node, Pos, Tag};

/// Children being gathered for a tree.
pub type NodeList<'a> = SmallVec<[Node<'a>; 8]>;

/// Where trees live. It is `Copy`, so it can be used while its owner is borrowed.
#[derive(Clone, Copy)]
pub struct Arena<'a>(&'a Bump);

/// The tag for a tree in the place of `model`. Only malformed input has an atom there, which can have no children.
#[inline]
fn tree_tag(model: Node<'_>) -> Tag {
    if model.is_tree() { model.tag() } else { Tag::Err }
}

impl<'a> Arena<'a> {
    pub fn new(bump: &'a Bump) -> Self {
        Arena(bump)
    }

    pub fn bump(self) -> &'a Bump {
        self.0
    }

    /// A tree with these children. Those that are splices give their members instead.
    #[inline]
    pub fn tree(self, tag: Tag, pos: Pos, kids: &[Node<'a>]) -> Node<'a> {
        let (has_error, has_splice) = Node::summary(kids);
        if has_splice || kids.len() >= LONG {
            return self.irregular_tree(tag, pos, kids, has_error);
        }
        Node::over(tag, pos, self.copy(kids), has_error)
    }

    /// Most lists are short and were written a moment ago, word by word. Wider moves would wait for those writes.
    #[inline(always)]
    fn copy(self, kids: &[Node<'a>]) -> &'a mut [Node<'a>] {
        match *kids {
            [] => &mut [],
            [a] => self.0.alloc([a]),
            [a, b] => self.0.alloc([a, b]),
            [a, b, c] => self.0.alloc([a, b, c]),
            _ => self.0.alloc_slice_copy(kids),
        }
    }

    #[cold]
    fn irregular_tree(self, tag: Tag, pos: Pos, kids: &[Node<'a>], has_error: bool) -> Node<'a> {
        let count: usize = kids.iter().map(|kid| kid.spliced().len()).sum();
        let mut slots = bumpalo::collections::Vec::with_capacity_in(count + usize::from(count >= LONG), self.0);
        if count >= LONG {
            slots.push(Node::int(count as i64, Pos::NONE));
        }
        kids.iter().for_each(|kid| slots.extend_from_slice_copy(kid.spliced()));
        (if count >= LONG { Node::over_many } else { Node::over })(tag, pos, slots.into_bump_slice(), has_error)
    }

    /// A tree with the tag and position of `model`.
    #[inline]
    pub fn like(self, model: Node<'_>, kids: &[Node<'a>]) -> Node<'a> {
        self.tree(tree_tag(model), model.pos(), kids)
    }

    /// As `like`, but `model` itself if it has these very children.
    #[inline]
    pub fn rebuilt(self, model: Node<'a>, kids: &[Node<'a>]) -> Node<'a> {
        let old: &[Node<'a>] = model.kids();
        let is_same: bool = old.len() == kids.len() && old.iter().zip(kids).all(|(old, new)| old.is_identical(*new));
        if is_same { model } else { self.like(model, kids) }
    }

    /// A tree whose children are `front` and then `back`.
    pub fn joined(self, tag: Tag, pos: Pos, front: &[Node<'a>], back: &[Node<'a>]) -> Node<'a> {
        let kid = |index: usize| if index < front.len() { front[index] } else { back[index - front.len()] };
        self.adopt(Node::leaf(tag, pos), self.0.alloc_slice_fill_with(front.len() + back.len(), kid))
    }

    /// Siblings that travel as one node until they are put in a tree.
    pub fn splice(self, nodes: &[Node<'a>]) -> Node<'a> {
        let splice: Node<'a> = match nodes {
            [only] => return *only,
            _ => self.tree(Tag::Splice, Pos::NONE, nodes),
        };
        if let [only] = splice.kids() { *only } else { splice }
    }

    /// `tree` with one child replaced, or added if it has no child at `index`.
    pub fn with_kid(self, tree: Node<'a>, index: usize, kid: Node<'a>) -> Node<'a> {
        if index >= tree.kids().len() {
            return self.joined(tree_tag(tree), tree.pos(), tree.kids(), &[kid]);
        }
        let kids: &'a mut [Node<'a>] = self.copy(tree.kids());
        kids[index] = kid;
        self.adopt(tree, kids)
    }

    /// `node` with each child passed through `change`, in order. Nothing is allocated if none changes.
    #[inline]
    pub fn map(self, node: Node<'a>, mut change: impl FnMut(Node<'a>) -> Node<'a>) -> Node<'a> {
        self.map_indexed(node, |_, kid| change(kid))
    }

    /// As `map`, where `change` is also told the index of the child.
    #[inline]
    pub fn map_indexed(self, node: Node<'a>, mut change: impl FnMut(usize, Node<'a>) -> Node<'a>) -> Node<'a> {
        let kids: &[Node<'a>] = node.kids();
        let mut changed: Option<&'a mut [Node<'a>]> = None;
        for (index, &kid) in kids.iter().enumerate() {
            let new: Node<'a> = change(index, kid);
            if !new.is_identical(kid) {
                changed.get_or_insert_with(|| self.copy(kids))[index] = new;
            }
        }
        changed.map_or(node, |kids| self.adopt(node, kids))
    }

    fn adopt(self, model: Node<'a>, kids: &'a [Node<'a>]) -> Node<'a> {
        let (has_error, has_splice) = Node::summary(kids);
        if has_splice || kids.len() >= LONG {
            return self.irregular_tree(model.tag(), model.pos(), kids, has_error);
        }
        Node::over(model.tag(), model.pos(), kids, has_error)
    }

    /// `node` with every position in it set to `pos`.
    pub fn moved_to(self, node: Node<'a>, pos: Pos) -> Node<'a> {
        self.map(node, |kid| self.moved_to(kid, pos)).at(pos)
    }

    /// A copy of `node` that lives wholly in this arena.
    pub fn deep_copy(self, node: Node<'_>) -> Node<'a> {
        if !node.is_tree() {
            return node.detached();
        }
        let kids: NodeList<'a> = node.kids().iter().map(|kid| self.deep_copy(*kid)).collect();
        self.like(node, &kids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_atom_that_is_given_children_is_an_error() {
        let bump = Bump::new();
        let (arena, atom) = (Arena::new(&bump), Node::int(7, Pos::NONE));
        for made in [arena.like(atom, &[atom]), arena.with_kid(atom, 0, atom)] {
            assert!(made.has_error() && made.kid(0).is_identical(atom));
        }
    }
}
