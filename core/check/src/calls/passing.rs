//! The arguments of the overload that has won: conversions, defaults, and what could not be finished before.

use aowlsem_ir::{Classify, Local, builtin};
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use super::arguments::Arg;
use super::signature::Match;
use super::{Call, CallForm};
use crate::checker::{Allow, Checker, Typed};
use crate::generics::Bindings;
use crate::matching::{Fit, Matcher, is_empty_literal};

impl<'a> Checker<'a> {
    /// Appends the finished arguments to `parts`.
    pub(super) fn pass_arguments(&mut self, call: &Call<'a>, found: &mut Match<'a>, parts: &mut NodeList<'a>) {
        let args: &[Arg<'a>] = found.args.unwrap_or(&call.args);
        let (first, packing) = (parts.len(), self.plan_packing(found, args, call.node.pos()));
        for index in 0..found.count {
            let arg: &Arg<'a> = args.get(index).unwrap_or(&Arg::OMITTED);
            parts.push(match found.fit.defaulted_param(index) {
                Some(param) => self.default_argument(Local::of(param), &mut found.fit.bindings),
                None => {
                    let node: Node<'a> = found.fit.apply(self.arena, index, arg.node, arg.written_value());
                    self.finish_argument(node, arg, &found.fit)
                }
            });
        }
        if let Some(packing) = packing {
            packing.pack(self.arena, parts, first);
        }
    }

    /// The default of `param`, which may bind further generic parameters.
    fn default_argument(&mut self, param: Local<'a>, bindings: &mut Bindings<'a>) -> Node<'a> {
        let value: Typed<'a> = self.instantiate_expr(param.value, bindings);
        let mut matcher = Matcher::knowing(self, std::mem::take(bindings));
        let fits: bool = matcher.argument(0, param.ty, value);
        let node: Node<'a> = matcher.fit.apply(matcher.checker.arena, 0, value.node, value.node);
        *bindings = matcher.fit.bindings;
        if fits { node } else { self.mismatch(value, param.ty) }
    }

    #[inline]
    fn finish_argument(&mut self, node: Node<'a>, arg: &Arg<'a>, fit: &Fit<'a>) -> Node<'a> {
        if fit.has_open_argument && (self.is_empty_container(node) || self.is_empty_open_array(node)) {
            let typed: Node<'a> = self.with_literal_type(node, |checker, ty| checker.closed_type(ty, &fit.bindings));
            if typed.is_call() { self.call(typed, builtin::AUTO, Allow::NONE, CallForm::Plain).node } else { typed }
        } else if fit.has_open_argument
            && node.is(Tag::HiddenConv)
            && (!fit.has_generic_conversion || node.kid(1).is_choice())
        {
            self.infer(node).node
        } else if fit.has_generic_conversion {
            self.instantiate_conversions(node, arg.own_type, &fit.bindings)
        } else {
            node
        }
    }

    pub(super) fn closed_type(&mut self, ty: Node<'a>, bindings: &Bindings<'a>) -> Node<'a> {
        if self.mentions_typevar(ty) { self.instantiate_type(ty, bindings) } else { ty }
    }

    /// An empty container, perhaps inside calls that convert it, with the type of its literal changed.
    pub(super) fn with_literal_type(
        &mut self,
        node: Node<'a>,
        change: impl FnOnce(&mut Self, Node<'a>) -> Node<'a>,
    ) -> Node<'a> {
        let (index, part): (usize, Node<'a>) = match node.is_call() {
            true => (1, self.with_literal_type(node.kid(1), change)),
            false if is_empty_literal(node) => (0, change(self, node.kid(0))),
            false => return node,
        };
        self.arena.with_kid(node, index, part)
    }

    /// Instantiates the generic ancestors and the generic converter around a value whose type is `own_type`.
    fn instantiate_conversions(&mut self, node: Node<'a>, own_type: Node<'a>, bindings: &Bindings<'a>) -> Node<'a> {
        match (node.tag(), node.kids()) {
            (Tag::BaseObj, &[ancestor, depth, value]) => {
                let ancestor: Node<'a> = self.closed_type(ancestor, bindings);
                let value: Node<'a> = self.instantiate_conversions(value, own_type, bindings);
                self.arena.like(node, &[ancestor, depth, value])
            }
            (Tag::HiddenConv | Tag::HiddenDeref | Tag::HiddenAddr, [front @ .., value]) => {
                let value: Node<'a> = self.instantiate_conversions(*value, own_type, bindings);
                self.arena.with_kid(node, front.len(), value)
            }
            (Tag::HiddenCall, &[callee, value]) => self.converter_instance(node, callee, Typed::new(value, own_type)),
            _ => node,
        }
    }

    fn converter_instance(&mut self, call: Node<'a>, callee: Node<'a>, value: Typed<'a>) -> Node<'a> {
        let is_generic: bool =
            self.routine_decl(callee).is_some_and(|decl| decl.kind == Tag::Converter && decl.is_generic());
        let Some(converter) = callee.as_sym().filter(|_| is_generic) else { return call };
        let Some(input) = self.match_converter(converter, value, Bindings::default()) else { return call };
        let pos: Pos = call.pos();
        let instance: Node<'a> = match self.inferred_args(&input) {
            Ok(args) if self.generic_depth == 0 => {
                Node::sym(self.request_instance(converter, &args, pos), callee.pos())
            }
            Ok(args) => self.arena.joined(Tag::At, pos, &[Node::sym(converter, pos)], &args),
            Err(typevar) => return self.cannot_infer(&input.candidate, typevar, call),
        };
        self.arena.with_kid(call, 0, instance)
    }
}
