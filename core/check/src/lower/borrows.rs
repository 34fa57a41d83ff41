//! Where a location comes from: whether it may be changed, and whether a routine may return its address.

use aowlsem_ir::{Classify, Local, Syntax, tuple_member_type};
use aowlsem_nif::{Node, Tag};

use super::Lowering;
use crate::errors::is_poisoned;

/// How many aliases are followed to what they view, so that a malformed one cannot loop.
const MAX_ALIASES: usize = 1_000;

/// What `location` is a part of, if no pointer lies between the two.
fn container(location: Node<'_>) -> Option<Node<'_>> {
    match location.tag() {
        Tag::Dot | Tag::At | Tag::ArrayAt | Tag::TupleAt | Tag::Par => Some(location.kid(0)),
        Tag::DistinctConv => Some(location.kid(1)),
        Tag::BaseObj => Some(location.kid(2)),
        _ => None,
    }
}

/// What decides whether `location` may be changed. The result of a call belongs to its first argument.
fn owner(mut location: Node<'_>) -> Node<'_> {
    loop {
        location = match container(location) {
            Some(whole) => whole,
            None if location.is_conversion() || location.is_call() => location.kid(1),
            None => return location,
        };
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The declaration or the literal that makes `location` immutable; none if it may be changed.
    pub(super) fn immutable_root(&mut self, mut location: Node<'a>) -> Option<Node<'a>> {
        use Tag::*;
        for _ in 0..MAX_ALIASES {
            let root: Node<'a> = owner(location);
            let Some(sym) = root.as_sym() else {
                let is_literal: bool = matches!(root.tag(), IntLit | UIntLit | FloatLit | CharLit | StrLit | Suffixed);
                return (is_literal || matches!(root.tag(), ObjectConstr | NewObj | ArrayConstr)).then_some(root);
            };
            let decl: Node<'a> = self.program.visible_decl(&self.locals, sym);
            let Local { ty, value, .. } = Local::of(decl);
            let is_immutable: bool = match decl.tag() {
                Const => true,
                Var | GlobalVar | ThreadVar => ty.is(Lent),
                Param => !ty.is_reference() && !ty.is(Sink),
                Let | GlobalLet | ThreadLet if !self.is_view(ty) => !ty.is_reference(),
                Let | GlobalLet | ThreadLet | PatternVar => {
                    location = value;
                    continue;
                }
                _ => false,
            };
            return (is_immutable && !is_poisoned(ty)).then_some(decl);
        }
        None
    }

    /// As `immutable_root`, but a `let` counts only if it is `lent`. That is the rule for assigning to a whole
    /// variable, where the flow checks allow a `let` its first value, and for what a loop runs over.
    pub(super) fn immutable_root_sparing_let(&mut self, location: Node<'a>) -> Option<Node<'a>> {
        let decl: Node<'a> =
            owner(location).as_sym().map_or(Node::EMPTY, |sym| self.program.visible_decl(&self.locals, sym));
        match decl.tag() {
            Tag::Let | Tag::GlobalLet | Tag::ThreadLet => Local::of(decl).ty.is(Tag::Lent).then_some(decl),
            _ => self.immutable_root(location),
        }
    }

    /// Whether `call` has a first argument, and one that may be changed.
    pub(super) fn has_mutable_subject(&mut self, call: Node<'a>) -> bool {
        call.kids().len() > 1 && self.immutable_root(call.kid(1)).is_none()
    }

    /// Rejects a change to `location` if it is part of a read-only view.
    #[inline]
    pub(super) fn check_not_read_only_view(&mut self, location: Node<'a>) {
        if self.read_only_views.is_empty() {
            return;
        }
        let root: Option<Node<'a>> = std::iter::successors(Some(location), |&part| container(part)).last();
        let Some(view) = root.and_then(Node::as_sym) else { return };
        if let Some(&binding) = self.read_only_views.get(&view) {
            self.report_read_only_view(location, view, binding);
        }
    }

    /// Checks the addresses in `value`, which the routine returns, and says whether they are sound.
    pub(super) fn check_returned(&mut self, value: Node<'a>) -> bool {
        if self.frame.result_type.is_reference() {
            return self.check_borrow(value);
        }
        let mut is_sound: bool = true;
        if value.is(Tag::TupleConstr) {
            for (&ty, &member) in value.kid(0).kids().iter().zip(value.kids_from(1)) {
                is_sound &= !tuple_member_type(ty).is_reference() || self.check_borrow(member.unnamed());
            }
        }
        is_sound
    }

    /// A returned address must come from the first parameter: from a `var` one, or from behind a pointer in any.
    fn check_borrow(&mut self, location: Node<'a>) -> bool {
        let mut is_indirect: bool = false;
        let mut root: Node<'a> = location;
        loop {
            root = match root.tag() {
                Tag::Deref | Tag::HiddenDeref | Tag::Addr | Tag::HiddenAddr | Tag::DerefDot | Tag::PointerAt => {
                    is_indirect = true;
                    root.kid(0)
                }
                Tag::Conv | Tag::Cast => root.kid(1),
                Tag::Expr => root.last_kid(),
                _ if root.is_call() => {
                    let signature = self.program.signature_of(&mut self.locals, root.kid(0));
                    is_indirect |= signature.is_some_and(|callee| !Local::of(callee.params.kid(0)).ty.is_reference());
                    root.kid(1)
                }
                _ => match container(root) {
                    Some(whole) => whole,
                    None => break,
                },
            };
        }
        let first: Local<'a> = Local::of(self.frame.first_param);
        let is_from_first: bool = root.as_sym().is_some() && root.as_sym() == first.name.as_sym_def();
        let is_sound: bool = is_from_first && (is_indirect || first.ty.is_reference());
        if !is_sound {
            self.report_borrow(location, is_from_first);
        }
        is_sound
    }
}
