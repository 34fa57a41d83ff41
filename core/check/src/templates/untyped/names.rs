//! What the use of a name becomes in an untyped body: a symbol, an open choice, or the name itself.

use aowlsem_nif::{Name, Node, NodeList, Pos, Tag};

use super::{Binder, UntypedBody};
use crate::lookup::{Found, Search};

impl<'a> Binder<'_, 'a> {
    pub(super) fn name(&mut self, ident: Node<'a>) -> Node<'a> {
        let Some(name) = ident.as_ident().filter(|name| !self.open.contains(name)) else { return ident };
        let pos: Pos = ident.pos();
        let mut found: Found = self.checker.lookup(name, Search::Overloads);
        let Some(&nearest) = found.first() else { return ident };
        if self.params.contains(&nearest) {
            return Node::sym(nearest, pos);
        }
        if self.kind == UntypedBody::GenericType {
            return ident;
        }
        if self.mixins.contains(&name) {
            let is_alone: bool = found.len() == 1;
            return if is_alone {
                self.checker.choice_of_all(name, pos)
            } else {
                self.checker.choice(name, &found, pos)
            };
        }
        let is_private: bool = self.private.contains(&nearest);
        match (found.len(), self.member_depth > 0) {
            (1, true) if is_private => ident,
            (1, _) => Node::sym(nearest, pos),
            (_, false) if is_private => Node::sym(nearest, pos),
            (_, is_member) => {
                found.retain(|sym| !(is_member && self.private.contains(sym)));
                self.checker.choice(name, &found, pos)
            }
        }
    }

    /// The name after a dot, which never means a template's own variable.
    pub(super) fn member_name(&mut self, name: Node<'a>) -> Node<'a> {
        self.member_depth += 1;
        let bound: Node<'a> = self.bind(name);
        self.member_depth -= 1;
        bound
    }

    /// Words in backquotes are one name if that is declared, and otherwise parts that a template may replace.
    pub(super) fn quoted_name(&mut self, quoted: Node<'a>) -> Node<'a> {
        let Some(name) = self.checker.name_of(quoted).filter(|&name| self.checker.is_declared(name)) else {
            return self.kids(quoted);
        };
        Some(self.name(Node::ident(name, quoted.pos()))).filter(|bound| !bound.is(Tag::Ident)).unwrap_or(quoted)
    }

    /// Lists every symbol that each name may mean.
    pub(super) fn bind_stmt(&mut self, stmt: Node<'a>) -> Node<'a> {
        self.each_listed_name(stmt, |binder, name, written| {
            let found: Found = binder.checker.lookup(name, Search::All);
            let syms: NodeList<'a> = found.iter().map(|&sym| Node::sym(sym, written.pos())).collect();
            if syms.is_empty() {
                binder.checker.unknown_name(name, written, false)
            } else {
                binder.checker.arena.splice(&syms)
            }
        })
    }

    pub(super) fn mixin_stmt(&mut self, stmt: Node<'a>) -> Node<'a> {
        self.each_listed_name(stmt, |binder, name, written| {
            binder.mixins.push(name);
            binder.checker.choice_of_all(name, written.pos())
        })
    }

    fn each_listed_name(&mut self, stmt: Node<'a>, change: impl Fn(&mut Self, Name, Node<'a>) -> Node<'a>) -> Node<'a> {
        self.each(stmt, |binder, _, written| match binder.checker.name_of(written) {
            Some(name) => change(binder, name, written),
            None => binder.checker.error(aowlsem_diag::Code::Misplaced, written, "expected a name"),
        })
    }
}
