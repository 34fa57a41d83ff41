//! Turns each `defer` into a `try` around the rest of its scope.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Arena, Node, Pos, Sym, Tag};

use crate::checker::Checker;

impl<'a> Checker<'a> {
    /// A checked routine body with each `defer` turned into a `try` around what follows it.
    pub fn lower_defers(&mut self, body: Node<'a>) -> Node<'a> {
        Lowering { arena: self.arena, result: None, buried: Vec::new() }.scope(body)
    }
}

/// A part of a scope.
#[derive(Clone, Copy)]
enum Step<'a> {
    Run(Node<'a>),
    Defer(Node<'a>),
}

struct Lowering<'a> {
    arena: Arena<'a>,
    result: Option<Sym>,
    /// The bodies of the defers met inside the statement at hand, as in an expression. They guard all of it.
    buried: Vec<Node<'a>>,
}

impl<'a> Lowering<'a> {
    fn scope(&mut self, body: Node<'a>) -> Node<'a> {
        let (arena, pos): (_, Pos) = (self.arena, body.pos());
        let is_list: bool = matches!(body.tag(), Tag::Stmts | Tag::Scope);
        let alone: [Node<'a>; 1] = [body];
        let steps: Vec<Step<'a>> = self.steps(if is_list { body.kids() } else { &alone });
        // Nimony writes a scope that has a defer without its position.
        let own_pos: Pos = if steps.iter().any(|step| matches!(step, Step::Defer(_))) { Pos::NONE } else { pos };
        // Built from the end, so in reverse.
        let mut rest: Vec<Node<'a>> = Vec::new();
        for step in steps.into_iter().rev() {
            match step {
                Step::Run(stmt) => rest.push(stmt),
                Step::Defer(action) => {
                    rest.reverse();
                    let parts = [arena.tree(Tag::Stmts, pos, &rest), arena.tree(Tag::Finally, pos, &[action])];
                    rest = vec![arena.tree(Tag::Try, pos, &parts)];
                }
            }
        }
        rest.reverse();
        arena.tree(if is_list { body.tag() } else { Tag::Stmts }, own_pos, &rest)
    }

    fn steps(&mut self, stmts: &[Node<'a>]) -> Vec<Step<'a>> {
        let mut steps: Vec<Step<'a>> = Vec::new();
        for &stmt in stmts {
            match stmt.tag() {
                Tag::Defer => steps.push(Step::Defer(self.scope(stmt.kid(0)))),
                Tag::Stmts => self.split_list(stmt, None, &mut steps),
                Tag::PragmaExpr if stmt.kid(1).is(Tag::Stmts) => self.split_list(stmt.kid(1), Some(stmt), &mut steps),
                _ => {
                    let outer: usize = self.buried.len();
                    let lowered: Node<'a> = self.lower(stmt);
                    steps.extend(self.buried.drain(outer..).map(Step::Defer));
                    steps.push(Step::Run(lowered));
                }
            }
        }
        steps
    }

    /// A nested list, as a template leaves one, is no scope, nor is a pragma block. Both are cut at their defers.
    fn split_list(&mut self, list: Node<'a>, block: Option<Node<'a>>, steps: &mut Vec<Step<'a>>) {
        let arena: Arena<'a> = self.arena;
        let piece = |run: &[Node<'a>]| {
            let piece: Node<'a> = arena.like(list, run);
            Step::Run(block.map_or(piece, |block| arena.with_kid(block, 1, piece)))
        };
        let mut run: Vec<Node<'a>> = Vec::new();
        for step in self.steps(list.kids()) {
            match step {
                Step::Run(stmt) => run.push(stmt),
                Step::Defer(_) if run.is_empty() => steps.push(step),
                Step::Defer(_) => steps.extend([piece(&std::mem::take(&mut run)), step]),
            }
        }
        steps.push(piece(&run));
    }

    fn lower(&mut self, node: Node<'a>) -> Node<'a> {
        let arena: Arena<'a> = self.arena;
        match node.tag() {
            _ if node.is_routine() || matches!(node.tag(), Tag::Type | Tag::Err) => node,
            Tag::Defer => {
                let action: Node<'a> = self.scope(node.kid(0));
                self.buried.push(action);
                Node::NOTHING
            }
            Tag::If | Tag::Case => arena.map(node, |kid| match kid.tag() {
                Tag::Elif | Tag::Else | Tag::Of => self.with_body(kid),
                _ => self.lower(kid),
            }),
            Tag::Try => arena.map(node, |kid| match kid.tag() {
                Tag::Except | Tag::Finally => self.with_body(kid),
                _ => self.scope(kid),
            }),
            Tag::For | Tag::While | Tag::Block | Tag::CoroFor => self.with_body(node),
            Tag::Return => self.return_stmt(node),
            tag => {
                if tag == Tag::Result {
                    self.result = node.declared_sym();
                }
                arena.map(node, |kid| self.lower(kid))
            }
        }
    }

    /// Lowers a tree whose last child is a scope.
    fn with_body(&mut self, node: Node<'a>) -> Node<'a> {
        let mut left: usize = node.kids().len();
        self.arena.map(node, |kid| {
            left -= 1;
            if left == 0 { self.scope(kid) } else { self.lower(kid) }
        })
    }

    /// A returned value goes through `result`, where a deferred body can see and change it.
    fn return_stmt(&mut self, node: Node<'a>) -> Node<'a> {
        let (arena, value) = (self.arena, self.lower(node.kid(0)));
        let Some(result) = self.result.filter(|&result| value.as_sym() != Some(result) && !value.is_empty()) else {
            return arena.like(node, &[value]);
        };
        let result: Node<'a> = Node::sym(result, node.pos());
        arena.splice(&[arena.tree(Tag::Assign, node.pos(), &[result, value]), arena.like(node, &[result])])
    }
}
