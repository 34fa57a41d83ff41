//! What a pointer type says about `nil`: `nil ref T`, `unchecked ptr T`, `nil T` and `T not nil`.

use aowlsem_diag::Code;
use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, Pos, Tag};

use crate::checker::{Checker, TypePlace};
use crate::errors::{Problem, is_poisoned};

fn is_pointer(ty: Node<'_>) -> bool {
    matches!(ty.tag(), Tag::Ref | Tag::Ptr | Tag::Pointer | Tag::CString)
}

impl<'a> Checker<'a> {
    /// The type that `node` spells, if it has one of these forms.
    pub(super) fn nil_marked_type(&mut self, node: Node<'a>, place: TypePlace) -> Option<Node<'a>> {
        let [first, second, third] = node.parts();
        if matches!(node.tag(), Tag::Prefix | Tag::Cmd) {
            let mark: Tag = self.written_mark(first)?;
            return Some(self.with_mark(node, second, mark, place));
        }
        match node.is(Tag::Infix).then(|| self.name_of(first)).flatten().and_then(Name::as_tag)? {
            Tag::Not if third.is(Tag::Nil) => Some(self.with_mark(node, second, Tag::NotNil, place)),
            pointer @ (Tag::Ref | Tag::Ptr) => {
                let mark: Node<'a> = Node::leaf(self.written_mark(second)?, first.pos());
                Some(self.arena.tree(pointer, first.pos(), &[self.type_expr(third, place), mark]))
            }
            _ => None,
        }
    }

    fn written_mark(&mut self, node: Node<'a>) -> Option<Tag> {
        if node.is(Tag::Nil) {
            Some(Tag::Nil)
        } else {
            self.name_of(node).and_then(Name::as_tag).filter(|&tag| tag == Tag::Unchecked)
        }
    }

    fn with_mark(&mut self, node: Node<'a>, operand: Node<'a>, mark: Tag, place: TypePlace) -> Node<'a> {
        let ty: Node<'a> = self.type_expr(operand, place);
        if is_pointer(ty) {
            let kept: &[Node<'a>] = &ty.kids()[..ty.kids().len() - usize::from(ty.last_kid().is_nil_mark())];
            return self.arena.joined(ty.tag(), ty.pos(), kept, &[Node::leaf(mark, node.pos())]);
        }
        if ty.is(Tag::ProcType) {
            let pos: Pos = if ty.kid(0).is_empty() { Pos::NONE } else { ty.kid(0).pos() };
            return self.arena.with_kid(ty, 0, Node::leaf(mark, pos));
        }
        if self.mentions_typevar(ty) {
            // It is checked again once the parameter is known.
            return node;
        }
        if ty.is(Tag::TypeKind) && (is_pointer(ty.kid(0)) || ty.kid(0).is(Tag::ProcType)) {
            return ty;
        }
        let message: String = format!("`{}` is not a pointer type, so it can never be `nil`", self.show_type(ty));
        self.fail(Problem::error(Code::BadType, node.pos(), message).consequence_if(is_poisoned(ty)), ty)
    }
}
