//! Default values, and the fields that a constructor leaves to them.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use super::fields::ObjectType;
use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Phase, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::limits::MAX_ANCESTORS;

/// An object constructor on its way to listing every field.
pub struct Construction<'a> {
    pos: Pos,
    /// The entries that the source gave.
    pub given: FxHashMap<Sym, Node<'a>>,
    pub entries: NodeList<'a>,
    /// How many ancestors up the fields at hand are.
    depth: i64,
}

impl<'a> Construction<'a> {
    pub fn new(pos: Pos) -> Self {
        Construction { pos, given: FxHashMap::default(), entries: NodeList::new(), depth: 0 }
    }

    pub fn entry_of(&self, field: Sym) -> Option<Node<'a>> {
        self.given.get(&field).copied()
    }

    fn entry_for(&self, field_decl: Node<'a>) -> Option<Node<'a>> {
        self.entry_of(field_decl.declared_sym()?)
    }
}

/// Whether the phase that checked a type's body left a call in it as it was parsed.
fn is_unchecked(value: Node<'_>) -> bool {
    value.any(&mut |part| {
        (part.is_call() && !part.kid(0).is(Tag::Sym)) || (part.is(Tag::Dot) && part.kid(1).is(Tag::Ident))
    })
}

impl<'a> Checker<'a> {
    pub(super) fn default_value(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let (mut ty, pos) = (self.annotation(node.kid(0), TypePlace::Annotation).ty, node.pos());
        let value: Node<'a> = match node.tag() {
            Tag::DefaultObj => match self.object_type(ty) {
                Some(object) => self.complete_object(ty, &object, Construction::new(pos)),
                None => self.not_an_object(node, ty),
            },
            Tag::DefaultTuple => {
                let members: NodeList<'a> =
                    ty.kids().iter().map(|member| self.call_default(member.unnamed(), pos)).collect();
                self.arena.joined(Tag::TupleConstr, pos, &[ty], &members)
            }
            Tag::DefaultDistinct => {
                let base: Node<'a> = self.distinct_base(ty).0;
                self.arena.tree(Tag::DistinctConv, pos, &[ty, self.call_default(base, pos)])
            }
            _ => {
                ty = ty.peel(Tag::TypeDesc);
                self.arena.like(node, &[ty, self.call_default(ty.kid(0), pos)])
            }
        };
        self.typed_as(value, ty, expected)
    }

    fn call_default(&mut self, ty: Node<'a>, pos: Pos) -> Node<'a> {
        let with_choice =
            |checker: &mut Self| checker.arena.tree(Tag::Call, pos, &[checker.choice_of_all(Name::DEFAULT, pos), ty]);
        // Unless a local hides them, the bare name stands for the same overloads, at less cost.
        let call: Node<'a> = match self.overload_set(Name::DEFAULT) {
            Some(_) => self.arena.tree(Tag::Call, pos, &[Node::ident(Name::DEFAULT, pos), ty]),
            None => with_choice(self),
        };
        let value: Node<'a> = self.call(call, AUTO, Allow::NONE, CallForm::Plain).node;
        if value.is(Tag::Err) && ty.is(Tag::Array) && self.mentions_typevar(ty.kid(1)) {
            // The array has no length yet, so each instance settles its default.
            return with_choice(self);
        }
        if value.is(Tag::Err) && !ty.has_error() {
            let message: String = format!("`{}` has no default value", self.show_type(ty));
            let problem = Problem::error(Code::BadConstructor, pos, message)
                .help("set every field of this type in the constructor");
            return self.fail(problem.consequence_if(is_poisoned(ty)), Node::EMPTY);
        }
        value
    }

    /// The constructor with an entry for each field: those of the parent first, then of its parent, and last its own.
    pub(super) fn complete_object(
        &mut self,
        ty: Node<'a>,
        object: &ObjectType<'a>,
        mut construction: Construction<'a>,
    ) -> Node<'a> {
        if ty.is(Tag::Ptr) {
            return self.not_an_object(Node::empty(construction.pos), ty);
        }
        let mut ancestor: Option<ObjectType<'a>> = self.parent_type(object);
        while let Some(current) = ancestor.filter(|_| construction.depth < MAX_ANCESTORS) {
            construction.depth += 1;
            self.complete_members(current.body.kids_from(1), &current, &mut construction);
            ancestor = self.parent_type(&current);
        }
        construction.depth = 0;
        if object.decl.pragmas.has_pragma(Tag::Union) {
            let given: NodeList<'a> =
                object.body.fields().into_iter().filter_map(|field| construction.entry_for(field)).collect();
            construction.entries.extend(given);
        } else {
            self.complete_members(object.body.kids_from(1), object, &mut construction);
        }
        let tag: Tag = if ty.is(Tag::Ref) { Tag::NewObj } else { Tag::ObjectConstr };
        self.arena.joined(tag, construction.pos, &[ty], &construction.entries)
    }

    fn complete_members(&mut self, members: &[Node<'a>], object: &ObjectType<'a>, construction: &mut Construction<'a>) {
        for &member in members {
            match member.tag() {
                Tag::Field | Tag::GuardedField => {
                    let entry: Node<'a> = construction
                        .entry_for(member)
                        .unwrap_or_else(|| self.default_entry(member, object, construction));
                    construction.entries.push(entry);
                }
                Tag::Case => self.complete_variant(member, object, construction),
                Tag::Elif => self.complete_members(member.kids_from(1), object, construction),
                Tag::Err => {}
                _ => self.complete_members(member.kids(), object, construction),
            }
        }
    }

    fn default_entry(&mut self, field: Node<'a>, object: &ObjectType<'a>, construction: &Construction<'a>) -> Node<'a> {
        let (Local { name, ty, value, .. }, pos) = (Local::of(field), construction.pos);
        let value: Node<'a> = if value.is_empty() {
            let ty: Node<'a> = self.in_object(object, ty);
            self.call_default(ty, pos)
        } else if !object.bindings.is_empty() && self.mentions_typevar(value) {
            self.instantiate_expr(value, &object.bindings).node
        } else if is_unchecked(value) && self.generic_depth == 0 {
            self.scopes.enter_module();
            let checked: Node<'a> =
                self.in_phase(Phase::Bodies, |checker| checker.scoped(|checker| checker.expect(value, ty).node));
            self.scopes.leave();
            checked
        } else {
            self.reuse(value)
        };
        let key: Node<'a> = name.as_sym_def().map_or(name, |sym| Node::sym(sym, pos));
        let depth: Node<'a> = if construction.depth > 0 { Node::int(construction.depth, pos) } else { Node::NOTHING };
        self.arena.tree(Tag::Kv, pos, &[key, value, depth])
    }

    /// The selector, and the branch that has a given field; with neither given, the first branch.
    fn complete_variant(&mut self, variant: Node<'a>, object: &ObjectType<'a>, construction: &mut Construction<'a>) {
        let (selector, branches) = (variant.kid(0), variant.kids_from(1));
        self.complete_members(&[selector], object, construction);
        let chosen: Option<Node<'a>> = construction.entry_for(selector).map(|entry| entry.kid(1));
        let mut has_fields: bool = false;
        for place in self.places_of_any(branches, construction.given.keys().copied()) {
            let branch: Node<'a> = branches[place as usize];
            let Some(entry) = branch.find_field(&mut |field| construction.entry_for(field)) else { continue };
            let is_allowed: bool = chosen.is_some_and(|value| match branch.tag() {
                Tag::Of => self.selects(branch, value),
                _ => !branches.iter().any(|&other| other.is(Tag::Of) && self.selects(other, value)),
            });
            if !is_allowed || has_fields {
                let error: Node<'a> = self.wrong_branch(entry, selector, chosen, construction.pos);
                construction.entries.push(error);
            }
            has_fields = true;
            self.complete_members(&[branch.last_kid()], object, construction);
        }
        if let Some(first) = branches.first().filter(|first| first.is(Tag::Of) && chosen.is_none() && !has_fields) {
            self.complete_members(&[first.last_kid()], object, construction);
        }
    }

    /// Whether `value` is known to be among the labels of an `of` branch.
    fn selects(&mut self, branch: Node<'a>, value: Node<'a>) -> bool {
        let labels: &[Node<'a>] = branch.kid(0).kids();
        if labels.iter().any(|label| label.same_as(value)) {
            return true;
        }
        let mut ordinal =
            |node: Node<'a>| if node.any(&mut |part| part.is_call()) { None } else { self.fold(node).ordinal() };
        let Some(value) = ordinal(value) else { return false };
        labels.iter().any(|&label| {
            let [first, last] = label.ends();
            ordinal(first).zip(ordinal(last)).is_some_and(|(first, last)| (first..=last).contains(&value))
        })
    }

    fn wrong_branch(&mut self, entry: Node<'a>, selector: Node<'a>, chosen: Option<Node<'a>>, pos: Pos) -> Node<'a> {
        let (field, selector_name) = (self.show_type(entry.kid(0)), self.show_type(selector.kid(0)));
        let problem: Problem = match chosen {
            None => {
                Problem::error(Code::VariantConflict, pos, format!("`{field}` is set, but `{selector_name}` is not"))
                    .help(format!("set `{selector_name}` to a constant that selects the branch of `{field}`"))
            }
            Some(value) if self.name_of(selector.kid(0)) == Some(Name::SUM_KIND) => Problem::error(
                Code::VariantConflict,
                pos,
                format!("`{field}` is not a field of `{}`", self.show_type(value)),
            ),
            Some(value) => Problem::error(
                Code::VariantConflict,
                pos,
                format!("`{field}` is not in the branch that `{selector_name}` selects"),
            )
            .label(value.pos(), format!("this must be a constant that selects `{field}`"))
            .consequence_if(value.has_error()),
        };
        self.fail(problem, Node::EMPTY)
    }
}
