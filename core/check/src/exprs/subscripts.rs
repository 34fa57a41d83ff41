//! `a[i]` and `a{i}`.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Tag};

use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Typed};
use crate::types::takes_arguments;

impl<'a> Checker<'a> {
    /// Checks what stands before the brackets.
    pub fn indexed(&mut self, node: Node<'a>) -> Typed<'a> {
        let lhs: Node<'a> = self.operand(node, 0);
        self.expr(lhs, AUTO, Allow::UNRESOLVED)
    }

    pub(super) fn index(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let lhs: Typed<'a> = self.indexed(node);
        if lhs.node.is(Tag::Err) {
            // In a definition it may yet come right where it is used.
            return Typed::new(if self.generic_depth > 0 { node } else { lhs.node }, expected);
        }
        self.subscript(lhs, node.kids_from(1), expected)
    }

    /// Checks `lhs[indices]` for a checked `lhs`: a type, an explicit instance, or a call of `[]`.
    pub fn subscript(&mut self, lhs: Typed<'a>, indices: &[Node<'a>], expected: Node<'a>) -> Typed<'a> {
        let pos: Pos = lhs.node.pos();
        let is_generic_type: bool = self.type_decl(lhs.node).is_some_and(|decl| decl.is_generic());
        if is_generic_type || (takes_arguments(lhs.node.tag()) && lhs.node.kids().is_empty()) {
            return self.type_as_value(self.arena.joined(Tag::At, pos, &[lhs.node], indices));
        }
        let first: Node<'a> = if lhs.node.is_choice() { lhs.node.kid(0) } else { lhs.node };
        if self.decl_of(first).is_routine()
            && let Some(instance) = self.explicit_instance(lhs.node, indices, expected)
        {
            return instance;
        }
        self.operator_call(Name::SUBSCRIPT, pos, lhs.node, indices, expected, CallForm::Subscript)
    }

    pub(super) fn curly_index(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let lhs: Node<'a> = self.indexed(node).node;
        self.operator_call(
            Name::CURLY_SUBSCRIPT,
            node.pos(),
            lhs,
            node.kids_from(1),
            expected,
            CallForm::CurlySubscript,
        )
    }

    pub fn operator_call(
        &mut self,
        name: Name,
        pos: Pos,
        first: Node<'a>,
        rest: &[Node<'a>],
        expected: Node<'a>,
        form: CallForm,
    ) -> Typed<'a> {
        let call: Node<'a> = self.arena.joined(Tag::Call, pos, &[Node::ident(name, pos), first], rest);
        Typed { kind: Tag::Empty, ..self.call(call, expected, Allow::NONE, form) }
    }

    /// The built-in indexing. That of an array carries its last index, and its first unless that is zero.
    pub(super) fn checked_index(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let (lhs, index) = (self.infer(node.kid(0)), self.infer(node.kid(1)));
        let container: Node<'a> = lhs.ty.unmodified().peel(Tag::Ptr);
        let mut parts: NodeList<'a> = NodeList::from_slice(&[lhs.node, index.node]);
        let element: Node<'a> = match container.tag() {
            Tag::Array | Tag::UncheckedArray => container.kid(0),
            Tag::CString => builtin::CHAR,
            Tag::Set => builtin::UINT8,
            _ => {
                let message: String = format!("`{}` cannot be indexed", self.show_type(container));
                return Typed::new(self.error(Code::BadOperand, self.arena.like(node, &parts), message), expected);
            }
        };
        if container.is(Tag::Array) && container.kid(1).is(Tag::RangeType) {
            let [_, first, last] = container.kid(1).parts();
            parts.push(last);
            parts.extend(first.as_integer().is_some_and(|first| first != 0).then_some(first));
        }
        self.typed_as(self.arena.like(node, &parts), element, expected)
    }
}
