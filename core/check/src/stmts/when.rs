//! `when`, among statements and among fields.

use aowlsem_ir::builtin;
use aowlsem_nif::{Node, NodeList, Tag};

use crate::checker::{Checker, Phase, Typed};
use crate::templates::UntypedBody;

pub enum Selection<'a> {
    /// The unchecked body of the branch that holds.
    Branch(Node<'a>),
    NoBranch,
    /// The whole `when`, which depends on a generic parameter, or the error in a condition.
    Open(Node<'a>),
}

impl<'a> Checker<'a> {
    pub(super) fn when(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        self.when_depth += 1;
        let result: Typed<'a> = match self.select_branch(node) {
            Selection::Branch(mut body) => {
                // The first phase skipped it.
                if self.phase == Phase::Signatures {
                    body = self.in_phase(Phase::Names, |checker| checker.expect(body, expected).node);
                }
                self.expect(body, expected)
            }
            Selection::NoBranch => self.no_value(Node::NOTHING, expected),
            Selection::Open(open) => Typed::new(open, builtin::UNTYPED),
        };
        self.when_depth -= 1;
        result
    }

    pub fn select_branch(&mut self, node: Node<'a>) -> Selection<'a> {
        let mut branches: NodeList<'a> = NodeList::new();
        let mut is_open: bool = false;
        for &branch in node.kids() {
            let condition: Node<'a> = match branch.tag() {
                Tag::Elif => self.in_phase(Phase::Bodies, |checker| {
                    checker.const_condition(branch.kid(0), checker.generic_depth > 0)
                }),
                Tag::Else => Node::NOTHING,
                _ => return Selection::Open(self.malformed(branch, "`elif` or `else`")),
            };
            let mut body: Node<'a> = branch.last_kid();
            if !is_open && matches!(condition.tag(), Tag::True | Tag::Splice) {
                return Selection::Branch(body);
            }
            if condition.has_error() && self.generic_depth == 0 {
                return Selection::Open(condition);
            }
            is_open |= !condition.is(Tag::False);
            if is_open {
                body = self.untyped_body(body, UntypedBody::Generic, &[]);
            }
            branches.push(self.arena.like(branch, &[condition, body]));
        }
        if is_open { Selection::Open(self.arena.like(node, &branches)) } else { Selection::NoBranch }
    }
}
