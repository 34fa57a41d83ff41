//! Why a value does not fit, in words.

use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Reason;
use crate::checker::Checker;

impl<'a> Checker<'a> {
    pub(super) fn unmet_constraint(&mut self, constraint: Node<'a>, actual: Node<'a>) -> String {
        format!("`{}` does not satisfy `{}`", self.show_type(actual), self.show_type(constraint))
    }

    /// A note for each operation that a concept in `constraint` requires and `actual` lacks.
    pub(super) fn lacking_operations(&mut self, constraint: Node<'a>, actual: Node<'a>) -> Vec<String> {
        if matches!(constraint.tag(), Tag::And | Tag::Or) {
            return constraint.kids().iter().flat_map(|&part| self.lacking_operations(part, actual)).collect();
        }
        let Some(concept) = constraint.as_sym().filter(|&sym| self.concept_of(sym).is_some()) else {
            return Vec::new();
        };
        let lacking: Vec<Node<'a>> = self.unmet_requirements(concept, actual);
        lacking.into_iter().map(|requirement| self.lacking_operation(concept, requirement, actual)).collect()
    }

    pub(crate) fn lacking_operation(&mut self, concept: Sym, requirement: Node<'a>, actual: Node<'a>) -> String {
        let (operation, ty) = (self.show_routine(requirement), self.show_type(actual));
        format!("`{}` requires `{operation}`, which `{ty}` lacks", self.show_sym(concept))
    }

    /// The head of a routine's declaration.
    pub(crate) fn show_routine(&mut self, decl: Node<'a>) -> String {
        let name: String = decl.declared_sym().map(|sym| self.show_sym(sym)).unwrap_or_default();
        let typevars: &[Node<'a>] = if decl.kid(3).is(Tag::TypeVars) { decl.kid(3).kids() } else { &[] };
        let show_typevar = |typevar: &Node<'a>| match Local::of(*typevar) {
            Local { name, ty, .. } if ty.is_empty() => self.show_type(name),
            Local { name, ty, .. } => format!("{}: {}", self.show_type(name), self.show_type(ty)),
        };
        let typevars: String = typevars.iter().map(show_typevar).collect::<Vec<String>>().join(", ");
        let typevars: String = if typevars.is_empty() { typevars } else { format!("[{typevars}]") };
        let as_type: String = self.show_type(decl);
        let signature: &str = as_type.find('(').map_or("", |start| &as_type[start..]);
        format!("{} {name}{typevars}{signature}", decl.tag().text())
    }

    /// What there is to say about `reason` beyond the two types.
    pub(crate) fn reason_notes(&mut self, reason: Reason<'a>, formal: Node<'a>, actual: Node<'a>) -> Vec<String> {
        vec![match reason {
            Reason::Type => return self.lacking_operations(formal.unmodified(), actual.unmodified()),
            Reason::Constraint { param, actual } => {
                let constraint: Node<'a> = Local::of(self.decl(param)).ty;
                if constraint.is_empty() {
                    return Vec::new();
                }
                let unmet: String = self.unmet_constraint(constraint, actual);
                let mut notes: Vec<String> = vec![format!("{unmet}, the constraint of `{}`", self.show_sym(param))];
                notes.extend(self.lacking_operations(constraint, actual));
                return notes;
            }
            Reason::Rebound { param, earlier } => {
                format!("`{}` is already `{}` in this call", self.show_sym(param), self.show_type(earlier))
            }
            Reason::LiteralOutOfRange => format!("`{}` cannot hold this literal", self.show_type(formal.unmodified())),
            Reason::NotMutable => "the argument is changed by the call, so it must be a variable".to_owned(),
            Reason::ConvertedForMutation => "the argument is changed by the call, so it cannot be converted".to_owned(),
            Reason::Pragma(Tag::CallConv) => "the calling conventions differ".to_owned(),
            Reason::Pragma(pragma) => format!("only one of the two routine types is marked `{}`", pragma.text()),
        }]
    }
}
