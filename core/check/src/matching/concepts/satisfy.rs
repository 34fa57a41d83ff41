//! Whether a type satisfies a concept.

use aowlsem_ir::{Local, Routine, Syntax, TypeId};
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::requirements::{have_one_signature, parents_of, requirements_of, serves_as};
use crate::checker::Checker;
use crate::generics::Bindings;
use crate::lookup::Found;
use crate::matching::Matcher;
use crate::matching::unify::Infer;

#[derive(Clone, Default)]
pub struct ConceptCache<'a> {
    /// Whether a type has an operation, by concept, requirement and type.
    operations: FxHashMap<(Sym, Sym, TypeId), bool>,
    /// The types that were let through unexamined, each with a number that tells the order.
    trusted: FxHashMap<(Sym, TypeId), (usize, Node<'a>)>,
    /// Counts the searches for operations, whose outcome depends on what is in scope.
    pub searches: u32,
}

impl ConceptCache<'_> {
    pub fn forget_operations(&mut self) {
        self.operations.clear();
    }

    pub(super) fn forget(&mut self, concept: Sym) {
        self.operations.retain(|key, _| key.0 != concept);
    }
}

impl<'a> Matcher<'_, 'a> {
    /// Whether `actual` satisfies the concept with this body.
    pub(in crate::matching) fn satisfies(&mut self, concept: Option<Sym>, body: Node<'a>, actual: Node<'a>) -> bool {
        let decl: Node<'a> = self.checker.decl_of(actual);
        let structure: Node<'a> = self.checker.type_decl(actual).map_or(actual, |decl| decl.body);
        if decl.is(Tag::TypeVar)
            || actual.as_sym().zip(concept).is_some_and(|(a, b)| self.checker.concept_extends(a, b))
        {
            return true;
        }
        // A concept without parents takes a type on trust, and the instance shows whether that was right. A distinct
        // type is examined, since it must not get by on the operations of its base.
        if parents_of(body).next().is_none() && !matches!(structure.tag(), Tag::Concept | Tag::Distinct) {
            concept.into_iter().for_each(|concept| self.checker.trust(concept, actual));
            return !actual.is_empty();
        }
        self.lacking(concept, body, actual).is_empty()
    }

    fn lacking(&mut self, concept: Option<Sym>, body: Node<'a>, actual: Node<'a>) -> NodeList<'a> {
        self.checker.calls.concepts.searches += 1;
        let mut lacking = NodeList::new();
        let promised = actual.as_sym().and_then(|sym| self.checker.concept_of(sym));
        let promised: Option<NodeList<'a>> = promised.map(|body| self.checker.concept_lineage(body));
        for owner in self.checker.concept_lineage(body) {
            lacking.extend(requirements_of(owner).filter(|&requirement| match &promised {
                Some(lineage) => !lineage.iter().copied().flat_map(requirements_of).map(Routine::of).any(|offered| {
                    serves_as(requirement.tag(), offered)
                        && have_one_signature(self.checker.symbols(), Routine::of(requirement), offered)
                }),
                None => !self.has_operation(concept, owner, requirement, actual),
            }));
        }
        lacking
    }

    fn has_operation(
        &mut self,
        concept: Option<Sym>,
        owner: Node<'a>,
        requirement: Node<'a>,
        actual: Node<'a>,
    ) -> bool {
        let Some(sym) = requirement.declared_sym() else { return false };
        let concrete: Option<Sym> = concept.filter(|_| !self.checker.mentions_typevar(actual));
        let key: Option<(Sym, Sym, TypeId)> = concrete.map(|concept| (concept, sym, self.checker.type_id(actual)));
        if let Some(&known) = key.and_then(|key| self.checker.calls.concepts.operations.get(&key)) {
            return known;
        }
        let required: Routine<'a> = Routine::of(requirement);
        let selves: SmallVec<[Sym; 2]> = self.checker.stand_ins(owner, required);
        let before: Bindings<'a> = self.fit.bindings.clone();
        let name: Name = self.checker.base_name(sym);
        let is_found: bool = self.checker.possible_operations(concept, name).into_iter().any(|candidate| {
            let decl: Node<'a> = self.checker.decl(candidate);
            self.fit.bindings.clone_from(&before);
            selves.iter().for_each(|&stand_in| self.fit.bindings.set(stand_in, actual));
            serves_as(required.kind, Routine::of(decl))
                && self.nested(|matcher| matcher.implements(required, Routine::of(decl)))
        });
        // What was inferred for a generic implementation stays, and counts when overloads are ranked.
        for &stand_in in &selves {
            match before.get(stand_in) {
                Some(earlier) => self.fit.bindings.set(stand_in, earlier),
                None => self.fit.bindings.remove(stand_in),
            }
        }
        if !is_found {
            self.fit.bindings = before;
        }
        self.checker.calls.concepts.operations.extend(key.map(|key| (key, is_found)));
        is_found
    }

    fn implements(&mut self, required: Routine<'a>, routine: Routine<'a>) -> bool {
        let (wanted, given): (&[Node<'a>], &[Node<'a>]) = (required.params.kids(), routine.params.kids());
        let Some(extra) = given.get(wanted.len()..) else { return false };
        wanted.iter().zip(given).all(|(a, b)| self.unify_either_way(Local::of(*a).ty, Local::of(*b).ty))
            && extra.iter().all(|param| !Local::of(*param).value.is_empty())
            && (self.unify_either_way(required.result, routine.result)
                // Unless the pragmas set the two apart as well, another result is left for the instance to judge.
                || required.pragmas.is_empty()
                || required.pragmas.same_as(routine.pragmas)
                || self.meets(routine.result, required.result)
                || self.checker.symbols().read_alike(required.result, routine.result))
    }

    fn unify_either_way(&mut self, a: Node<'a>, b: Node<'a>) -> bool {
        self.unify(a, b, Infer::Both) || self.unify(b, a, Infer::Both)
    }
}

impl<'a> Checker<'a> {
    fn type_id(&mut self, ty: Node<'a>) -> TypeId {
        self.types.intern(&self.program.pools.symbols, ty)
    }

    fn trust(&mut self, concept: Sym, ty: Node<'a>) {
        let key: (Sym, TypeId) = (concept, self.type_id(ty));
        let order: usize = self.calls.concepts.trusted.len();
        self.calls.concepts.trusted.entry(key).or_insert((order, ty));
    }

    /// The first concept that `ty` was trusted to satisfy and that requires an operation called `name`, and that
    /// requirement.
    pub(crate) fn trusted_requirement(&mut self, ty: Node<'a>, name: Name) -> Option<(Sym, Node<'a>)> {
        let id: TypeId = self.type_id(ty);
        let trusted = self.calls.concepts.trusted.iter().filter(|(key, _)| key.1 == id);
        let mut concepts: Vec<(usize, Sym)> = trusted.map(|(key, entry)| (entry.0, key.0)).collect();
        concepts.sort_unstable();
        concepts.into_iter().find_map(|(_, concept)| {
            Some((concept, *self.promised_operations(Node::sym(concept, ty.pos()), name).first()?))
        })
    }

    /// The requirements of `concept` that `actual` does not meet. For a generic parameter its constraint answers.
    pub(in crate::matching) fn unmet_requirements(&mut self, concept: Sym, actual: Node<'a>) -> Vec<Node<'a>> {
        let Some(body) = self.concept_of(concept) else { return Vec::new() };
        let actual: Node<'a> = self.local_decl(actual).map_or(actual, |typevar| typevar.ty);
        let mut matcher = Matcher::new(self);
        if matcher.satisfies(Some(concept), body, actual) {
            return Vec::new();
        }
        matcher.lacking(Some(concept), body, actual).into_vec()
    }

    /// The generic parameters that stand for the examined type in a requirement of the concept `owner`.
    fn stand_ins(&mut self, owner: Node<'a>, required: Routine<'a>) -> SmallVec<[Sym; 2]> {
        let mut found: SmallVec<[Sym; 2]> = owner.kid(3).declared_sym().into_iter().collect();
        for ty in required.params.kids().iter().map(|param| Local::of(*param).ty).chain([required.result]) {
            ty.walk(&mut |part| found.extend(part.as_sym().filter(|&sym| self.decl(sym).is(Tag::TypeVar))));
        }
        found
    }

    /// The symbols called `name` in the concept's module, in any imported one, and at this one's top level.
    fn possible_operations(&mut self, concept: Option<Sym>, name: Name) -> Found {
        let home: Option<Name> = concept.and_then(|concept| self.symbols().module(concept));
        let mut found: Found = home.map(|home| self.public_symbols(home, name)).unwrap_or_default();
        for module in 0..self.imports.modules.len() {
            if Some(self.imports.modules[module].suffix) != home {
                found.extend(self.exported_by(module, name));
            }
        }
        found.extend(self.lookup_top_level(name));
        found
    }
}
