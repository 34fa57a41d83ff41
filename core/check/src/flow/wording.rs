//! Expressions in messages, as the user wrote them.

use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, Tag};

use super::Flow;
use super::places::plain;

/// Stands for a part that is not spelled out.
const ELLIPSIS: &str = "...";
/// How many levels of an expression are spelled out.
const MAX_DEPTH: usize = 8;

impl<'a> Flow<'_, 'a> {
    /// What a message calls `node`.
    pub(super) fn subject(&self, node: Node<'a>) -> String {
        let text: String = self.source_text(node);
        if text == ELLIPSIS { "this value".to_owned() } else { format!("`{text}`") }
    }

    pub(super) fn source_text(&self, node: Node<'a>) -> String {
        self.spell(node, MAX_DEPTH)
    }

    fn spell(&self, node: Node<'a>, depth: usize) -> String {
        let node: Node<'a> = plain(node);
        let part = |index: usize| self.spell(node.kid(index), depth - 1);
        let callee: Option<Name> = node.kid(0).as_sym().map(|sym| self.program.base_name(sym));
        match node.tag() {
            _ if depth == 0 => ELLIPSIS.to_owned(),
            Tag::Sym => node.as_sym().map(|sym| self.program.show_sym(sym)).unwrap_or_default(),
            Tag::IntLit | Tag::UIntLit => node.as_integer().unwrap_or(0).to_string(),
            Tag::Dot | Tag::DerefDot => format!("{}.{}", part(0), part(1)),
            Tag::ArrayAt | Tag::TupleAt | Tag::PointerAt | Tag::At => format!("{}[{}]", part(0), part(1)),
            Tag::Deref => format!("{}[]", part(0)),
            Tag::Add => format!("{} + {}", part(1), part(2)),
            Tag::Sub => format!("{} - {}", part(1), part(2)),
            Tag::HiddenCall => part(1),
            tag if tag.is_call() && callee == Some(Name::SUBSCRIPT) => format!("{}[{}]", part(1), part(2)),
            tag if tag.is_call() => format!("{}({})", part(0), if node.kids().len() > 1 { ELLIPSIS } else { "" }),
            _ => ELLIPSIS.to_owned(),
        }
    }
}
