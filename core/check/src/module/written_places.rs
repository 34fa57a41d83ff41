//! Where the nodes of a parsed tree really stand. The parser measures two things from the wrong origin: a routine's
//! result type, and all of an anonymous routine. The typed output must keep those positions, but a caret must not.

use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, Place, Pos, Positions, Tag};
use rustc_hash::FxHashMap;

use crate::checker::Checker;

/// Parsed trees hold columns modulo this.
const COLUMN_PERIOD: u32 = 1024;
const PARAMS: usize = 4;
const RESULT: usize = 5;

/// What to add to a recorded place. Both parts wrap.
#[derive(Clone, Copy, Default)]
struct Shift {
    lines: u32,
    columns: u32,
}

impl Shift {
    fn further(self, positions: &Positions, from: Pos, to: Pos) -> Shift {
        let Some((from, to)) = positions.place(from).zip(positions.place(to)) else { return self };
        Shift {
            lines: self.lines.wrapping_add(to.line).wrapping_sub(from.line),
            columns: self.columns.wrapping_add(to.column).wrapping_sub(from.column),
        }
    }

    fn apply(self, place: Place) -> Place {
        let column: u32 = place.column.wrapping_add(self.columns) % COLUMN_PERIOD;
        Place { line: place.line.wrapping_add(self.lines), column, ..place }
    }
}

fn walk<'a>(positions: &Positions, node: Node<'a>, mut shift: Shift, visit: &mut impl FnMut(Node<'a>, Place)) {
    if let Some(place) = positions.place(node.pos()).filter(|_| !node.is_empty()) {
        visit(node, shift.apply(place));
    }
    if node.is_routine() && node.kid(0).is_empty() {
        shift = shift.further(positions, node.pos(), node.kid(0).pos());
    }
    for (index, &kid) in node.kids().iter().enumerate() {
        let is_result: bool = index == RESULT && node.is_routine() && node.kid(PARAMS).is(Tag::Params);
        let shift: Shift = if is_result { shift.further(positions, node.pos(), node.kid(PARAMS).pos()) } else { shift };
        walk(positions, kid, shift, visit);
    }
}

/// The parsed nodes that have certain positions, each with its real place, in the order of the source.
#[derive(Default)]
pub struct WrittenPlaces<'a>(FxHashMap<Pos, Vec<(Node<'a>, Place)>>);

impl<'a> WrittenPlaces<'a> {
    pub fn nodes_at(&self, pos: Pos) -> impl Iterator<Item = Node<'a>> {
        self.0.get(&pos).into_iter().flatten().map(|&(node, _)| node)
    }

    /// The real place of `pos`. A misplaced node may share it with another: then one that `is_meant` is preferred.
    pub fn place(&self, pos: Pos, is_meant: impl Fn(Name) -> bool) -> Option<Place> {
        let nodes: &[(Node<'a>, Place)] = self.0.get(&pos)?;
        let meant = nodes.iter().find(|(node, _)| node.as_ident().is_some_and(&is_meant));
        meant.or(nodes.first()).map(|&(_, place)| place)
    }
}

impl<'a> Checker<'a> {
    /// Calls `visit` on each node of this module's parsed files, with its real place.
    pub fn each_written_node(&self, mut visit: impl FnMut(Node<'a>, Place)) {
        self.sources.parsed.iter().for_each(|&tree| walk(self.positions(), tree, Shift::default(), &mut visit));
    }

    pub fn written_places(&self, wanted: impl IntoIterator<Item = Pos>) -> WrittenPlaces<'a> {
        let mut found = WrittenPlaces(wanted.into_iter().map(|pos| (pos, Vec::new())).collect());
        if !found.0.is_empty() {
            self.each_written_node(|node, place| {
                found.0.get_mut(&node.pos()).into_iter().for_each(|nodes| nodes.push((node, place)));
            });
        }
        found
    }
}
