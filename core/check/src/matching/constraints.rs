//! A type against the constraint of a generic parameter.

use aowlsem_ir::{Syntax, TypeDecl};
use aowlsem_nif::{Arena, Node, NodeList, Sym, Tag};
use smallvec::smallvec;

use super::Matcher;
use super::unify::Infer;

/// An `and` that would spread into this many alternatives is taken as it stands.
const MAX_ALTERNATIVES: usize = 256;

/// A type class, or with `is_negated` its complement, as alternatives that are each a list of simultaneous classes.
fn alternatives<'a>(arena: Arena<'a>, class: Node<'a>, is_negated: bool) -> Vec<NodeList<'a>> {
    let literal = |class: Node<'a>| if is_negated { arena.tree(Tag::Not, class.pos(), &[class]) } else { class };
    match (class.tag(), is_negated) {
        (Tag::Not, _) => alternatives(arena, class.kid(0), !is_negated),
        (Tag::Or, false) | (Tag::And, true) => {
            class.kids().iter().flat_map(|&part| alternatives(arena, part, is_negated)).collect()
        }
        (Tag::And, false) | (Tag::Or, true) => class.kids().iter().fold(vec![NodeList::new()], |so_far, &part| {
            let mut next: Vec<NodeList<'a>> = alternatives(arena, part, is_negated);
            if so_far.len() * next.len() >= MAX_ALTERNATIVES {
                next = vec![smallvec![literal(part)]];
            }
            let joined = |front: &NodeList<'a>, back: &NodeList<'a>| front.iter().chain(back).copied().collect();
            so_far.iter().flat_map(|front| next.iter().map(move |back| joined(front, back))).collect()
        }),
        _ => vec![smallvec![literal(class)]],
    }
}

impl<'a> Matcher<'_, 'a> {
    /// Whether `actual` meets `constraint`. A generic parameter does if all that its own constraint admits do.
    #[inline]
    pub(super) fn meets(&mut self, constraint: Node<'a>, actual: Node<'a>) -> bool {
        if constraint.is_empty() {
            return !actual.is(Tag::Auto);
        }
        self.nested(|matcher| match matcher.typevar(actual) {
            Some((_, decl)) => matcher.meets(constraint, decl.ty),
            None => matcher.class_meets(constraint, actual),
        })
    }

    fn class_meets(&mut self, constraint: Node<'a>, class: Node<'a>) -> bool {
        match class.tag() {
            Tag::Or => class.kids().iter().all(|&alternative| self.class_meets(constraint, alternative)),
            Tag::And | Tag::Not => {
                alternatives(self.checker.arena, class, false).iter().all(|facts| self.implies(facts, constraint))
            }
            _ => self.implies(&[class], constraint),
        }
    }

    /// Whether a type that belongs to all of `facts` meets `constraint`.
    fn implies(&mut self, facts: &[Node<'a>], constraint: Node<'a>) -> bool {
        match constraint.tag() {
            Tag::And => constraint.kids().iter().all(|&part| self.implies(facts, part)),
            Tag::Or => constraint.kids().iter().any(|&part| self.implies(facts, part)),
            Tag::Not => !self.implies(facts, constraint.kid(0)),
            _ => facts.iter().any(|&fact| self.belongs(fact, constraint)),
        }
    }

    fn belongs(&mut self, actual: Node<'a>, class: Node<'a>) -> bool {
        match class.tag() {
            Tag::Concept => self.satisfies(None, class, actual),
            Tag::TypeKind => {
                let head: Node<'a> = actual.peel(Tag::At);
                let body: Node<'a> = self.checker.type_decl(head).map_or(head, |decl| decl.body).peel(Tag::TypeKind);
                body.is_tree() && body.tag() == class.kid(0).tag()
            }
            Tag::Ordinal => match actual.tag() {
                Tag::Ordinal => true,
                Tag::TypeKind => {
                    matches!(
                        actual.kid(0).tag(),
                        Tag::Enum | Tag::Int | Tag::UInt | Tag::Char | Tag::Bool | Tag::RangeType
                    )
                }
                _ => self.checker.is_ordinal(actual) || self.checker.is_open_length(actual),
            },
            _ => match self.checker.type_decl(class) {
                Some(TypeDecl { body, .. }) if body.is(Tag::Concept) => self.satisfies(class.as_sym(), body, actual),
                // The bare name of a generic type stands for all its instances.
                Some(decl) if decl.is_generic() && self.origin_of(actual) == class.as_sym() => true,
                _ => self.unify(class, actual, Infer::Both),
            },
        }
    }

    fn origin_of(&mut self, ty: Node<'a>) -> Option<Sym> {
        ty.peel(Tag::At).as_sym().map(|sym| self.checker.generic_origin(sym))
    }
}
