//! Folding operations on sets.

use std::ops::Range;

use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use super::folder::{Folded, Folder, not_constant};
use crate::limits::MAX_SET_SIZE;

/// This many consecutive members are written as a range.
const SHORTEST_RANGE: i128 = 5;

/// The members as ranges, in order and with gaps between them.
type Runs = Vec<Range<i128>>;

fn holds(runs: &Runs, member: i128) -> bool {
    runs.get(runs.partition_point(|run| run.end <= member)).is_some_and(|run| run.start <= member)
}

fn merged(mut ranges: Vec<Range<i128>>) -> Runs {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let touches: bool = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    ranges
}

/// The members that `keeps` admits, given whether each side has them.
fn combined(left: &Runs, right: &Runs, keeps: fn(bool, bool) -> bool) -> Runs {
    let mut edges: Vec<i128> = left.iter().chain(right).flat_map(|run| [run.start, run.end]).collect();
    edges.sort_unstable();
    let pieces = edges.array_windows().map(|&[start, end]| start..end);
    merged(pieces.filter(|piece| keeps(holds(left, piece.start), holds(right, piece.start))).collect())
}

impl<'a> Folder<'_, 'a> {
    pub fn set_operation(&mut self, node: Node<'a>) -> Folded<'a> {
        let [ty, left, right] = node.parts();
        let left: Runs = self.set(left)?;
        let keeps: fn(bool, bool) -> bool = match node.tag() {
            Tag::Card => return Ok(Node::int(left.iter().map(|run| (run.end - run.start) as i64).sum(), node.pos())),
            Tag::InSet => return Ok(Node::bool(holds(&left, self.ordinal(right)?), Pos::NONE)),
            Tag::PlusSet => |left, right| left | right,
            Tag::MinusSet => |left, right| left & !right,
            Tag::MulSet => |left, right| left & right,
            _ => |left, right| left ^ right,
        };
        let members: Runs = combined(&left, &self.set(right)?, keeps);
        Ok(self.set_constructor(members, ty.kid(0), node.pos()))
    }

    fn set(&mut self, node: Node<'a>) -> Folded<'a, Runs> {
        let set: Node<'a> = self.value(node)?;
        if !set.is(Tag::SetConstr) {
            return not_constant(node);
        }
        let mut members: Vec<Range<i128>> = Vec::new();
        for &member in set.kids_from(1) {
            let [first, last] = member.ends();
            let (first, last) = (self.ordinal(first)?, self.ordinal(last)?);
            if last - first >= MAX_SET_SIZE {
                return not_constant(member);
            }
            self.checker.step(member);
            members.push(first..last + 1);
        }
        Ok(merged(members))
    }

    fn set_constructor(&self, members: Runs, element: Node<'a>, pos: Pos) -> Node<'a> {
        let arena = self.checker.arena;
        let literal = |ordinal: i128| match element.tag() {
            Tag::Char => Node::char(ordinal as u8, Pos::NONE),
            Tag::UInt => Node::uint(ordinal as u64, Pos::NONE),
            _ => Node::int(ordinal as i64, Pos::NONE),
        };
        let mut kids: NodeList<'a> = NodeList::from_slice(&[arena.tree(Tag::Set, Pos::NONE, &[element])]);
        for run in members {
            if run.end - run.start >= SHORTEST_RANGE {
                kids.push(arena.tree(Tag::Range, Pos::NONE, &[literal(run.start), literal(run.end - 1)]));
            } else {
                kids.extend(run.map(literal));
            }
        }
        arena.tree(Tag::SetConstr, pos, &kids)
    }
}
