//! What a concept requires, by itself and through its parents.

use aowlsem_ir::{Classify, Local, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Sym, Symbols, Tag};
use smallvec::SmallVec;

use crate::checker::Checker;

pub(super) fn parents_of(body: Node<'_>) -> impl Iterator<Item = Sym> {
    let parents: Node<'_> = body.kid(2);
    let listed: &[Node<'_>] = if matches!(parents.tag(), Tag::And | Tag::Par) { parents.kids() } else { &[] };
    parents.as_sym().into_iter().chain(listed.iter().filter_map(|parent| parent.as_sym()))
}

pub(super) fn requirements_of(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    body.kid(4).kids().iter().copied().filter(|member| member.is_routine())
}

/// Whether a routine of `kind` may stand for a required one by its kind alone.
fn kind_serves(required: Tag, kind: Tag) -> bool {
    required == kind || (required == Tag::Proc && matches!(kind, Tag::Func | Tag::Template))
}

pub(super) fn serves_as(required: Tag, routine: Routine<'_>) -> bool {
    kind_serves(required, routine.kind)
        || (required == Tag::Func && routine.kind == Tag::Proc && routine.pragmas.has_pragma(Tag::NoSideEffect))
}

pub(super) fn have_one_signature(symbols: &Symbols, a: Routine<'_>, b: Routine<'_>) -> bool {
    let (ours, theirs): (&[Node<'_>], &[Node<'_>]) = (a.params.kids(), b.params.kids());
    symbols.read_alike(a.name, b.name)
        && ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(a, b)| symbols.read_alike(Local::of(*a).ty, Local::of(*b).ty))
        && symbols.read_alike(a.result, b.result)
}

/// Whether two requirements ask for one operation, perhaps once as a `proc` and once as a `func`.
pub fn is_same_requirement(symbols: &Symbols, a: Node<'_>, b: Node<'_>) -> bool {
    (kind_serves(a.tag(), b.tag()) || kind_serves(b.tag(), a.tag()))
        && have_one_signature(symbols, Routine::of(a), Routine::of(b))
}

impl<'a> Checker<'a> {
    /// The body of `sym`, if it is a concept.
    pub(in crate::matching) fn concept_of(&mut self, sym: Sym) -> Option<Node<'a>> {
        let decl: Node<'a> = self.decl(sym);
        Some(TypeDecl::of(decl).body).filter(|body| decl.is(Tag::Type) && body.is(Tag::Concept))
    }

    /// The concepts that `body` inherits from, each once, depth first.
    fn inherited_concepts(&mut self, body: Node<'a>, found: &mut SmallVec<[Sym; 8]>) {
        for parent in parents_of(body) {
            if !found.contains(&parent) {
                found.push(parent);
                self.concept_of(parent).into_iter().for_each(|body| self.inherited_concepts(body, found));
            }
        }
    }

    /// `body`, and then the bodies of the concepts that it inherits from.
    pub(super) fn concept_lineage(&mut self, body: Node<'a>) -> NodeList<'a> {
        let mut inherited: SmallVec<[Sym; 8]> = SmallVec::new();
        self.inherited_concepts(body, &mut inherited);
        std::iter::once(body).chain(inherited.into_iter().filter_map(|sym| self.concept_of(sym))).collect()
    }

    pub(super) fn concept_extends(&mut self, concept: Sym, ancestor: Sym) -> bool {
        let mut inherited: SmallVec<[Sym; 8]> = SmallVec::new();
        self.concept_of(concept).into_iter().for_each(|body| self.inherited_concepts(body, &mut inherited));
        concept == ancestor || inherited.contains(&ancestor)
    }

    /// The requirements called `name` that every type within `constraint` meets.
    pub(crate) fn promised_operations(&mut self, constraint: Node<'a>, name: Name) -> NodeList<'a> {
        let is_among = |checker: &Self, list: &[Node<'a>], operation: Node<'a>| {
            list.iter().any(|&listed| is_same_requirement(checker.symbols(), operation, listed))
        };
        let mut offered = NodeList::new();
        match constraint.tag() {
            Tag::And => constraint.kids().iter().for_each(|&part| offered.extend(self.promised_operations(part, name))),
            Tag::Or => {
                offered = self.promised_operations(constraint.kid(0), name);
                for &alternative in constraint.kids_from(1) {
                    let also: NodeList<'a> = self.promised_operations(alternative, name);
                    offered.retain(|operation| is_among(self, &also, *operation));
                }
            }
            _ => {
                let Some(body) = constraint.as_sym().and_then(|sym| self.concept_of(sym)) else { return offered };
                let requirements = self.concept_lineage(body).into_iter().flat_map(requirements_of);
                offered.extend(
                    requirements.filter(|decl| decl.declared_sym().is_some_and(|sym| self.base_name(sym) == name)),
                );
            }
        }
        let mut distinct = NodeList::new();
        for operation in offered {
            if !is_among(self, &distinct, operation) {
                distinct.push(operation);
            }
        }
        distinct
    }
}
