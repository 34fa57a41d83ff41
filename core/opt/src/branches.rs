//! Removing the branches and loops that never run.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, NodeList, Tag};

use crate::simplify::{Simplifier, is_jump};

/// Whether `node` has a `break` that a block around it would catch.
fn has_loose_break(node: Node<'_>) -> bool {
    match node.tag() {
        Tag::Break => node.kid(0).is_empty(),
        Tag::While | Tag::For => false,
        _ => node.kids().iter().any(|&kid| has_loose_break(kid)),
    }
}

impl<'a> Simplifier<'_, 'a> {
    /// What is left of a statement whose parts are simplified: perhaps a splice, or nothing.
    pub fn without_dead_branches(&mut self, statement: Node<'a>) -> Option<Node<'a>> {
        let (kept, dead): (NodeList<'a>, NodeList<'a>) = match statement.tag() {
            Tag::If => self.sort_if_branches(statement),
            Tag::Case => self.sort_case_branches(statement)?,
            Tag::While if self.truth(statement.kid(0)) == Some(false) => (NodeList::new(), statement.kids().into()),
            _ => return None,
        };
        let is_decided: bool = kept.first().is_none_or(|first| !first.is(Tag::Elif));
        if dead.is_empty() && !is_decided
            || !dead.iter().all(|&part| self.can_drop(part))
            || self.has_watched_variables && statement.any(&mut is_jump)
            || !self.is_statement(statement)
        {
            return None;
        }
        match kept.first() {
            None => Some(Node::NOTHING),
            Some(_) if !is_decided => Some(self.arena.like(statement, &kept)),
            Some(only) => Some(self.unconditional(statement, only.last_kid())),
        }
    }

    /// The value of an `if` expression that a constant condition decides.
    pub fn chosen_value(&mut self, expression: Node<'a>) -> Option<Node<'a>> {
        let (kept, dead): (NodeList<'a>, NodeList<'a>) = self.sort_if_branches(expression);
        let value: Node<'a> = kept.first().filter(|only| only.is(Tag::Else))?.kid(0);
        let value: Node<'a> =
            if value.is(Tag::Stmts) && value.kids().len() == 1 { value.kid(0).peel(Tag::Expr) } else { value };
        // The `if` gives a copy, which a name alone would not, and has the type of its first branch.
        let is_fresh: bool = !value.is_tree() && !value.is(Tag::Sym)
            || matches!(value.tag(), Tag::Suffixed | Tag::True | Tag::False | Tag::ObjectConstr);
        let ty: Node<'a> = self.program.type_of(&mut self.locals, expression);
        let is_safe: bool = is_fresh
            && self.program.type_of(&mut self.locals, value).same_as(ty)
            && !ty.is_void()
            && !value.any(&mut |node| node.is_call())
            && self.leaves_nothing_to_destroy(value)
            && dead.iter().all(|&part| self.can_drop(part) && !part.any(&mut is_jump));
        is_safe.then_some(value)
    }

    /// Whether none of the branches gives a value.
    fn is_statement(&mut self, statement: Node<'a>) -> bool {
        let ty: Node<'a> = self.program.type_of(&mut self.locals, statement);
        let mut branches = statement.kids().iter().filter(|part| matches!(part.tag(), Tag::Elif | Tag::Of | Tag::Else));
        (ty.is_void() || ty.is(Tag::Auto))
            && branches.all(|branch| branch.last_kid().is(Tag::Stmts) && !branch.last_kid().last_kid().is(Tag::Expr))
    }

    /// The branches that may run, of which one that is sure to becomes an `else`, and those that cannot.
    fn sort_if_branches(&mut self, statement: Node<'a>) -> (NodeList<'a>, NodeList<'a>) {
        let (mut kept, mut dead): (NodeList<'a>, NodeList<'a>) = Default::default();
        for &branch in statement.kids() {
            match self.truth(branch.kid(0)) {
                _ if kept.last().is_some_and(|last| last.is(Tag::Else)) => dead.push(branch),
                Some(false) => dead.push(branch),
                Some(true) => kept.push(self.arena.tree(Tag::Else, branch.pos(), &[branch.kid(1)])),
                None => kept.push(branch),
            }
        }
        (kept, dead)
    }

    /// The one branch that a constant selector picks, and the others.
    fn sort_case_branches(&mut self, statement: Node<'a>) -> Option<(NodeList<'a>, NodeList<'a>)> {
        let selector: i128 = self.ordinal(statement.kid(0))?;
        let mut dead: NodeList<'a> = statement.kids_from(1).into();
        for (index, &branch) in statement.kids_from(1).iter().enumerate() {
            if branch.is(Tag::Else) || self.labels_contain(branch.kid(0), selector)? {
                return Some((NodeList::from_slice(&[dead.remove(index)]), dead));
            }
        }
        None
    }

    /// None if a label that is not a known constant comes first.
    fn labels_contain(&mut self, labels: Node<'a>, value: i128) -> Option<bool> {
        for &label in labels.kids() {
            let [first, last] = label.ends();
            if (self.ordinal(first)?..=self.ordinal(last)?).contains(&value) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// `body` in place of `statement`, still in a scope of its own if anything is destroyed at its end.
    fn unconditional(&mut self, statement: Node<'a>, body: Node<'a>) -> Node<'a> {
        let pos = statement.pos();
        if self.leaves_nothing_to_destroy(body) {
            self.arena.splice(body.kids())
        } else if has_loose_break(body) {
            self.arena.tree(Tag::If, pos, &[self.arena.tree(Tag::Elif, pos, &[Node::bool(true, pos), body])])
        } else {
            self.arena.tree(Tag::Block, pos, &[Node::EMPTY, body])
        }
    }
}
