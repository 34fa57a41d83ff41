//! User-defined implicit conversions.

use aowlsem_ir::{Routine, builtin};
use aowlsem_nif::{Node, Pos, Sym, Tag};
use smallvec::SmallVec;

use super::arguments::Arg;
use super::candidates::{Candidate, Origin};
use super::ranking::Contest;
use super::signature::Match;
use crate::checker::{Checker, Typed};
use crate::features::Features;
use crate::generics::Bindings;
use crate::matching::Closeness;

pub(super) struct Converted<'a> {
    /// How the value fits the converter's parameter.
    pub input: Match<'a>,
    /// The call of the converter, which if generic is not instantiated yet.
    pub call: Typed<'a>,
}

impl<'a> Checker<'a> {
    /// Makes a converter to the named type `target`, or to an unnamed one, visible. A second call does nothing.
    pub fn add_converter(&mut self, target: Option<Sym>, converter: Sym) {
        let converters: &mut Vec<Sym> = self.calls.converters.entry(target).or_default();
        if !converters.contains(&converter) {
            converters.push(converter);
        }
    }

    /// Whether a converter takes `value` to `target`. Trying may instantiate types.
    pub fn has_converter(&mut self, value: Typed<'a>, target: Node<'a>) -> bool {
        self.find_converter(value, target).is_some()
    }

    /// Whether any converter at all is known for a parameter of type `target`.
    pub(super) fn may_convert_to(&mut self, target: Node<'a>) -> bool {
        target.is(Tag::Varargs)
            || self.has(Features::LENIENT_CONVERTERS)
            || self.nominal_root(target).is_some_and(|root| self.calls.converters.contains_key(&Some(root)))
    }

    /// The one best converter from `value` to `target`.
    pub(super) fn find_converter(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Converted<'a>> {
        let named: Option<Option<Sym>> = self.nominal_root(target).map(Some);
        let unnamed: Option<Option<Sym>> = self.has(Features::LENIENT_CONVERTERS).then_some(None);
        let lists = named.iter().chain(&unnamed).filter_map(|key| self.calls.converters.get(key));
        let converters: SmallVec<[Sym; 8]> = lists.flatten().copied().collect();
        let mut contest: Contest<'a, Typed<'a>> = Contest::new(false);
        for converter in converters {
            if let Some(Converted { input, call }) = self.try_converter(converter, value, target) {
                contest.enter(self, input, call);
            }
        }
        let (input, call) = contest.leader.filter(|_| contest.rivals.is_empty())?;
        Some(Converted { input, call })
    }

    fn try_converter(&mut self, converter: Sym, value: Typed<'a>, target: Node<'a>) -> Option<Converted<'a>> {
        let decl: Node<'a> = Some(self.decl(converter)).filter(|decl| decl.is(Tag::Converter))?;
        let mut result: Node<'a> = Routine::of(decl).result;
        // An empty container can learn its element type only from the target.
        let is_empty: bool =
            value.ty.is(Tag::Auto) && self.is_empty_container(value.node) && self.makes_open_array(converter);
        let known: Bindings<'a> = if is_empty { self.infer_exactly(result, target)? } else { Bindings::default() };
        let mut input: Match<'a> = self.match_converter(converter, value, known)?;
        if input.fit.closeness() == Closeness::Converted {
            return None;
        }
        if !input.fit.bindings.is_empty() && self.mentions_typevar(result) {
            result = self.instantiate_type(result, &input.fit.bindings);
        }
        let mut operand: Node<'a> = input.fit.apply(self.arena, 0, value.node, value.node);
        if is_empty {
            operand = self.with_literal_type(operand, |checker, ty| checker.instantiate_type(ty, &input.fit.bindings));
        }
        let pos: Pos = value.node.pos();
        let mut call = Typed::new(self.arena.tree(Tag::HiddenCall, pos, &[Node::sym(converter, pos), operand]), result);
        if self.try_fit(call, target)?.closeness() < Closeness::Generic {
            return None;
        }
        if is_empty {
            // The target may mention generic parameters that later arguments bind.
            (input.fit.has_open_argument, call.ty) = (true, builtin::AUTO);
        } else {
            input.fit.has_generic_conversion |= Routine::of(decl).is_generic();
        }
        Some(Converted { input, call })
    }

    pub(super) fn match_converter(
        &mut self,
        converter: Sym,
        value: Typed<'a>,
        known: Bindings<'a>,
    ) -> Option<Match<'a>> {
        let candidate = Candidate::declared(converter, self.decl(converter), Origin::Attached);
        self.match_signature(&candidate, &[Arg::new(value, value.node)], None, known).ok()
    }
}
