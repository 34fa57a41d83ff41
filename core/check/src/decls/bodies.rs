//! The bodies of routines.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Routine, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use super::Pass;
use crate::checker::{Allow, Checker, Typed};
use crate::features::Features;
use crate::templates::UntypedBody;

impl<'a> Checker<'a> {
    /// The whole routine, from its checked signature and its unchecked body.
    pub(super) fn with_body(&mut self, signature: Node<'a>, body: Node<'a>, pass: Pass) -> Node<'a> {
        let routine: Routine<'a> = Routine::of(signature);
        let mut checked: Node<'a> = match pass {
            Pass::Signature => body,
            Pass::Requirement if body.is_empty() => body,
            Pass::Requirement => self.error(Code::BadConcept, body, "a routine in a concept cannot have a body"),
            _ if body.is_empty() => self.missing_body(routine, body),
            _ if !body.is(Tag::Stmts) => self.malformed(body, "`stmts`"),
            _ => self.scoped(|checker| checker.body(routine, body, pass)),
        };
        if self.routine.has_defer {
            checked = self.lower_defers(checked);
            self.limit_nesting(checked);
        }
        let decl: Node<'a> = self.arena.with_kid(signature, Routine::BODY, checked);
        let defines_hook: bool = !body.is_empty() || self.routine.pragmas.has(Tag::ErrorPragma);
        if defines_hook && matches!(pass, Pass::Body | Pass::Instance) { self.register_hook(decl, pass) } else { decl }
    }

    fn body(&mut self, routine: Routine<'a>, body: Node<'a>, pass: Pass) -> Node<'a> {
        let is_untyped: bool = self.routine.pragmas.has(Tag::Untyped) || self.has(Features::UNTYPED);
        if pass == Pass::Instance {
            return self.typed_body(body, is_untyped);
        }
        let takes_trees = |param: &Node<'a>| matches!(Local::of(*param).ty.tag(), Tag::Untyped | Tag::Typed);
        let kind: UntypedBody = match routine.kind {
            Tag::Macro if routine.params.kids().iter().any(takes_trees) => return body,
            _ if routine.kind == Tag::Macro || !is_untyped || !self.routine.is_generic => {
                return self.typed_body(body, true);
            }
            Tag::Template if self.routine.pragmas.has(Tag::Dirty) => UntypedBody::DirtyTemplate,
            Tag::Template => UntypedBody::Template,
            _ => UntypedBody::Generic,
        };
        self.untyped_body(body, kind, &[routine.typevars, routine.params])
    }

    /// With `may_add_result`, a body that does not declare `result` gains the declaration and a final `return`.
    pub fn typed_body(&mut self, body: Node<'a>, may_add_result: bool) -> Node<'a> {
        let first: Node<'a> = body.kid(0);
        let result: Option<Node<'a>> =
            (may_add_result && !first.is(Tag::Result)).then(|| self.declare_result(first.pos())).flatten();
        let mut stmts: NodeList<'a> = NodeList::with_capacity(body.kids().len() + 2);
        stmts.extend(result);
        if let Some((&last, rest)) = body.kids().split_last() {
            stmts.extend(rest.iter().map(|stmt| self.stmt(*stmt)));
            stmts.push(self.last_stmt(last));
        }
        let returned: Option<Node<'a>> =
            result.and_then(|result| result.declared_sym()).map(|sym| Node::sym(sym, Pos::NONE));
        stmts.extend(returned.map(|returned| self.arena.tree(Tag::Return, Pos::NONE, &[returned])));
        self.arena.like(body, &stmts)
    }

    /// The last statement of a body, whose value is the routine's.
    fn last_stmt(&mut self, source: Node<'a>) -> Node<'a> {
        let (mut value, wanted) = (self.expr(source, AUTO, Allow::EMPTY), self.routine.result_type);
        if self.routine.kind == Tag::Template {
            return self.template_result(value, wanted).node;
        }
        if value.node.is_choice() {
            value = self.expect(source, wanted);
        }
        if value.ty.is_void() || value.ty.is(Tag::Untyped) {
            return value.node;
        }
        if wanted.is_void() || self.routine.kind == Tag::Iterator && self.is_discardable(value.node) {
            return self.without_value(value, source);
        }
        let checked: Node<'a> = self.coerce(value, wanted).node;
        match self.routine.result {
            Some(result) => self.arena.tree(Tag::Assign, source.pos(), &[Node::sym(result, source.pos()), checked]),
            None => checked,
        }
    }

    /// The body or the expansion of a template, as a value of its result type.
    pub fn template_result(&mut self, value: Typed<'a>, result_type: Node<'a>) -> Typed<'a> {
        match result_type.tag() {
            Tag::Untyped => value,
            _ if !result_type.is_void() => Typed { kind: value.kind, ..self.coerce(value, result_type) },
            _ if value.ty.is_void() || value.ty.is(Tag::Untyped) => value,
            _ => Typed::new(self.without_value(value, value.node), result_type),
        }
    }

    /// A routine without a body has one only if it borrows it.
    fn missing_body(&mut self, routine: Routine<'a>, body: Node<'a>) -> Node<'a> {
        if !self.routine.pragmas.has(Tag::Borrow) || self.routine.pragmas.has(Tag::ErrorPragma) {
            return body;
        }
        match routine.kind {
            Tag::Iterator | Tag::Macro => self.error(Code::BadPragma, body, "an iterator or a macro cannot `borrow`"),
            kind if kind != Tag::Template && self.routine.is_generic => body,
            _ => {
                let name = self.name_of(routine.name).unwrap_or(aowlsem_nif::Name::EMPTY_TEXT);
                let borrowed: Node<'a> = self.borrowed_body(name, routine.params, routine.result);
                if borrowed.is(Tag::Stmts) { self.typed_body(borrowed, true) } else { borrowed }
            }
        }
    }
}
