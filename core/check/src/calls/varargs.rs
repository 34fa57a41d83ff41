//! `varargs[T]`. A routine that is not expanded gets these arguments as one `openArray[T]`.

use std::ops::Range;

use aowlsem_ir::{Classify, Local, Syntax, builtin};
use aowlsem_nif::{Arena, Name, Node, NodeList, Pos, Sym, SymParts, Tag};

use super::CallForm;
use super::arguments::{Arg, is_varargs};
use super::signature::Match;
use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::matching::{Closeness, Fit};

/// How some arguments become one.
pub(super) struct Packing<'a> {
    args: Range<usize>,
    array_type: Node<'a>,
    /// The instance of the converter from that array type.
    converter: Node<'a>,
}

impl<'a> Packing<'a> {
    /// Packs its arguments in `parts`, where those of the call start at `first`.
    pub fn pack(self, arena: Arena<'a>, parts: &mut NodeList<'a>, first: usize) {
        let (places, pos): (Range<usize>, Pos) = (first + self.args.start..first + self.args.end, self.converter.pos());
        let array: Node<'a> = arena.joined(Tag::ArrayConstr, pos, &[self.array_type], &parts[places.clone()]);
        parts.drain(places.clone());
        parts.insert(places.start, arena.tree(Tag::HiddenCall, pos, &[self.converter, array]));
    }
}

impl<'a> Checker<'a> {
    /// The checked type of a parameter as it is declared. For `varargs[T]` that names the `openArray[T]` which the
    /// back end passes.
    pub fn param_type(&mut self, ty: Node<'a>) -> Node<'a> {
        if !ty.is(Tag::Varargs) || ty.kids().is_empty() {
            return ty;
        }
        let written: &[Node<'a>] = match ty.last_kid().as_string() {
            // The name stays empty in a generic routine, for each instance to fill in.
            Some(Name::EMPTY_TEXT) if !self.mentions_typevar(ty.kid(0)) => &ty.kids()[..ty.kids().len() - 1],
            Some(_) => return ty,
            None => ty.kids(),
        };
        let pos: Pos = ty.pos();
        let application: Node<'a> = self.arena.tree(Tag::At, pos, &[Node::sym(Sym::OPEN_ARRAY, pos), ty.kid(0)]);
        let instance: Option<Sym> = self.annotation(application, TypePlace::Annotation).ty.as_sym();
        let text: Vec<u8> = instance.map(|sym| self.pools.sym_bytes(sym)).unwrap_or_default();
        let name: Node<'a> = Node::string(self.intern(text), pos);
        self.arena.joined(Tag::Varargs, pos, written, &[name])
    }

    #[inline]
    pub(super) fn plan_packing(&mut self, found: &Match<'a>, args: &[Arg<'a>], pos: Pos) -> Option<Packing<'a>> {
        let taken: Range<usize> = found.varargs.clone().filter(|_| !found.candidate.is_expanded())?;
        let param: &Node<'a> = found.candidate.params().iter().find(|param| is_varargs(**param))?;
        let mut element: Node<'a> = *Local::of(*param).ty.kids().first()?;
        if !found.fit.bindings.is_empty() {
            element = self.closed_type(element, &found.fit.bindings);
        }
        if let Some([only]) = args.get(taken.clone())
            && self.is_packed(only, element)
        {
            return None;
        }
        let indices: Node<'a> = self.indices_below(taken.len(), pos);
        let (indices, element): (Node<'a>, Node<'a>) = (self.settled(indices), self.settled(element));
        let from_array: Sym = self.pools.symbols.intern(SymParts::global(Name::TO_OPEN_ARRAY, 0, Name::SYSTEM_MODULE));
        if !self.decl(from_array).is_routine() {
            return None;
        }
        let converter: Node<'a> = Node::sym(self.request_instance(from_array, &[indices, element], pos), pos);
        Some(Packing { args: taken, array_type: self.arena.tree(Tag::Array, pos, &[element, indices]), converter })
    }

    /// Whether `arg` is all the arguments for a `varargs[element]` rather than one of them.
    fn is_packed(&mut self, arg: &Arg<'a>, element: Node<'a>) -> bool {
        let converter: Option<Sym> = arg.node.kid(0).as_sym().filter(|_| arg.node.is(Tag::HiddenCall));
        let packed: Option<Node<'a>> = self.element_behind_aliases(arg.ty.unmodified(), Sym::OPEN_ARRAY);
        converter.is_some_and(|sym| self.base_name(sym) == Name::TO_OPEN_ARRAY)
            || packed.is_some_and(|packed| {
                !matches!(element.tag(), Tag::Typed | Tag::Untyped) && self.infer_exactly(element, packed).is_some()
            })
    }

    /// `value` passed through `convert`, if `formal` is `varargs[T, convert]` and that gives a `T`.
    pub(super) fn converted_vararg(&mut self, formal: Node<'a>, value: Node<'a>) -> Option<Typed<'a>> {
        let &[element, convert, ..] = formal.kids() else { return None };
        if !formal.is(Tag::Varargs) || convert.is(Tag::StrLit) {
            return None;
        }
        let call: Node<'a> = self.arena.tree(Tag::HiddenCall, value.pos(), &[convert, value]);
        let converted: Typed<'a> = self.call(call, builtin::AUTO, Allow::NONE, CallForm::Plain);
        let fit: Fit<'a> = self.try_fit(converted, element)?;
        match fit.closeness() {
            Closeness::Equal => Some(Typed::new(converted.node, element)),
            Closeness::Generic => Some(Typed::new(converted.node, self.instantiate_type(element, &fit.bindings))),
            Closeness::Subtype | Closeness::Converted => None,
        }
    }
}
