//! Folding operations on sets.

use std::collections::BTreeSet;

use aowlsem_nif::{Node, NodeList, Pos, Tag};

use super::folder::{Folded, Folder, not_constant};

/// No set type has more values.
const MAX_MEMBERS: i128 = 1 << 16;
/// This many consecutive members are written as a range.
const SHORTEST_RANGE: usize = 5;

impl<'a> Folder<'_, 'a> {
    pub fn set_operation(&mut self, node: Node<'a>) -> Folded<'a> {
        let [ty, left, right] = node.parts();
        let left: BTreeSet<i128> = self.set(left)?;
        let members: BTreeSet<i128> = match node.tag() {
            Tag::Card => return Ok(Node::int(left.len() as i64, node.pos())),
            Tag::InSet => return Ok(Node::bool(left.contains(&self.ordinal(right)?), Pos::NONE)),
            Tag::PlusSet => &left | &self.set(right)?,
            Tag::MinusSet => &left - &self.set(right)?,
            Tag::MulSet => &left & &self.set(right)?,
            _ => &left ^ &self.set(right)?,
        };
        Ok(self.set_constructor(&Vec::from_iter(members), ty.kid(0), node.pos()))
    }

    fn set(&mut self, node: Node<'a>) -> Folded<'a, BTreeSet<i128>> {
        let set: Node<'a> = self.value(node)?;
        if !set.is(Tag::SetConstr) {
            return not_constant(node);
        }
        let mut members: BTreeSet<i128> = BTreeSet::new();
        for &member in set.kids_from(1) {
            let [first, last] = if member.is(Tag::Range) { member.parts() } else { [member; 2] };
            let (first, last) = (self.ordinal(first)?, self.ordinal(last)?);
            if last - first >= MAX_MEMBERS {
                return not_constant(member);
            }
            self.checker.spend((last - first).max(0) as u64, member);
            members.extend(first..=last);
        }
        Ok(members)
    }

    fn set_constructor(&self, members: &[i128], element: Node<'a>, pos: Pos) -> Node<'a> {
        let arena = self.checker.arena;
        let literal = |&ordinal: &i128| match element.tag() {
            Tag::Char => Node::char(ordinal as u8, Pos::NONE),
            Tag::UInt => Node::uint(ordinal as u64, Pos::NONE),
            _ => Node::int(ordinal as i64, Pos::NONE),
        };
        let mut kids: NodeList<'a> = NodeList::from_slice(&[arena.tree(Tag::Set, Pos::NONE, &[element])]);
        for run in members.chunk_by(|earlier, later| earlier + 1 == *later) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_RANGE => {
                    kids.push(arena.tree(Tag::Range, Pos::NONE, &[literal(first), literal(last)]));
                }
                _ => kids.extend(run.iter().map(literal)),
            }
        }
        arena.tree(Tag::SetConstr, pos, &kids)
    }
}
