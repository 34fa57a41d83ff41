//! The types of procs and iterators.

use aowlsem_ir::{Classify, Signature};
use aowlsem_nif::{Node, Tag};

use crate::checker::{Checker, TypePlace};
use crate::pragmas::Pragmas;

impl<'a> Checker<'a> {
    /// The checked form is `(proctype NILMARK PARAMS RESULT PRAGMAS)`. The parsed form has the slots of a
    /// declaration, and so has the type of an anonymous routine, which is its declaration.
    pub(super) fn routine_type(&mut self, node: Node<'a>) -> Node<'a> {
        let first: Node<'a> = node.kid(0);
        let is_short: bool = !node.is_routine() && node.kids().len() <= 4;
        let source: Signature<'a> = Signature::of(if is_short { node } else { node.retagged(Tag::Proc) });
        let (params, result, pragmas): (Node<'a>, Node<'a>, Pragmas<'a>) = self.scoped(|checker| {
            let params: Node<'a> = checker.params(source.params);
            let result: Node<'a> = if is_short { source.result } else { checker.operand(node, 5) };
            let result: Node<'a> = checker.type_expr(result, TypePlace::Result);
            (params, result, checker.decl_pragmas(source.pragmas, Tag::Proc, None))
        });
        let params: Node<'a> = self.with_c_varargs(params, pragmas.varargs);
        if node.is_routine() {
            let name: Node<'a> = if first.is_empty() { first } else { Node::EMPTY };
            let blank = |index: usize| if node.kid(index).is_empty() { node.kid(index) } else { Node::EMPTY };
            let front = [name, blank(1), blank(2), blank(3), params, result, pragmas.node, blank(7)];
            // The body is dropped, and leaves no slot if it was there.
            return self.arena.joined(
                node.tag(),
                node.pos(),
                &front,
                if node.kids().len() > 8 { &[] } else { &[Node::EMPTY] },
            );
        }
        let mark: Node<'a> = match node.kid(9).tag() {
            _ if first.is_nil_mark() => first,
            Tag::Nil => Node::leaf(Tag::Nil, node.pos()),
            _ => self.default_nil_mark(node.pos()),
        };
        self.arena.rebuilt(node, &[mark, params, result, pragmas.node])
    }
}
