//! `if`, `block` and `try`, and the type that their branches share.

use aowlsem_ir::Classify;
use aowlsem_ir::builtin::AUTO;
use aowlsem_nif::{Name, Node, Tag};

use crate::checker::{Checker, TypePlace, Typed};

impl<'a> Checker<'a> {
    /// Checks one branch in the current scope. `shared` is the type of all, which the first that returns settles.
    pub fn branch(&mut self, body: Node<'a>, shared: &mut Node<'a>) -> Node<'a> {
        if shared.is_void() {
            return self.stmt(body);
        }
        let value: Typed<'a> = self.expect(body, *shared);
        if !shared.is(Tag::Auto) {
            return if value.node.has_error() { value.node } else { self.coerce(value, *shared).node };
        }
        *shared = if value.ty.is_void() && self.never_returns(value.node) { AUTO } else { value.ty };
        value.node
    }

    pub fn scoped_branch(&mut self, body: Node<'a>, shared: &mut Node<'a>) -> Node<'a> {
        self.scoped(|checker| checker.branch(body, shared))
    }

    pub(super) fn if_chain(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mut shared: Node<'a> = expected;
        let checked: Node<'a> = self.arena.map(node, |branch| match branch.tag() {
            Tag::Elif => {
                let condition: Node<'a> = self.operand(branch, 0);
                let condition: Node<'a> = self.condition(condition);
                self.arena.like(branch, &[condition, self.scoped_branch(branch.kid(1), &mut shared)])
            }
            Tag::Else => self.arena.like(branch, &[self.scoped_branch(branch.kid(0), &mut shared)]),
            _ => self.malformed(branch, "`elif` or `else`"),
        });
        self.no_return(checked, shared)
    }

    pub(super) fn block(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mut shared: Node<'a> = expected;
        self.routine.block_depth += 1;
        let parts: [Node<'a>; 2] = self.scoped(|checker| {
            let mut label: Node<'a> = node.kid(0);
            if !label.is_empty() {
                let definition = checker.define(label, Tag::Block);
                label = checker.bind(definition, definition.node);
                checker.declare(definition.sym, checker.arena.like(node, &[definition.node]));
            }
            [label, checker.branch(node.kid(1), &mut shared)]
        });
        self.routine.block_depth -= 1;
        self.no_return(self.arena.like(node, &parts), shared)
    }

    pub(super) fn try_block(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mut shared: Node<'a> = expected;
        let checked: Node<'a> = self.arena.map(node, |part| {
            self.scoped(|checker| match part.tag() {
                Tag::Except => {
                    let caught: Node<'a> = checker.caught(part.kid(0), node);
                    checker.routine.except_depth += 1;
                    let handler: Node<'a> = checker.branch(part.kid(1), &mut shared);
                    checker.routine.except_depth -= 1;
                    checker.arena.like(part, &[caught, handler])
                }
                Tag::Finally => checker.arena.like(part, &[checker.stmt(part.kid(0))]),
                _ => checker.branch(part, &mut shared),
            })
        });
        self.no_return(checked, shared)
    }

    /// What stands after `except`: nothing, a type, or `Type as name`, which becomes a `let`.
    fn caught(&mut self, node: Node<'a>, try_block: Node<'a>) -> Node<'a> {
        if node.is_call() && node.kid(0).as_ident() == Some(Name::AS) {
            let ty: Node<'a> = self.annotation(node.kid(1), TypePlace::Annotation).ty;
            let parts = [node.kid(2), Node::EMPTY, Node::EMPTY, ty, Node::EMPTY];
            return self.local(self.arena.tree(Tag::Let, try_block.pos(), &parts), Tag::Let);
        }
        match node.tag() {
            Tag::Empty => node,
            Tag::Let => self.local(node, Tag::Let),
            _ => self.annotation(node, TypePlace::Annotation).node,
        }
    }
}
