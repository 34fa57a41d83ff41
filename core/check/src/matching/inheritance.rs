//! An object where one of its ancestors is wanted.

use aowlsem_ir::{Syntax, TypeDecl};
use aowlsem_nif::{Node, Sym, Tag};

use super::unify::Infer;
use super::{Matcher, Reason, Step};
use crate::checker::Checker;
use crate::limits::MAX_ANCESTORS;

impl<'a> Checker<'a> {
    /// Whether `ty` is the name of an object type, perhaps with generic arguments.
    pub(super) fn names_object(&mut self, ty: Node<'a>) -> bool {
        self.type_decl(ty.peel(Tag::At)).is_some_and(|decl| decl.body.pointee().is(Tag::Object))
    }

    /// The ancestor of `object` that is `wanted` or comes from the same generic, as it is written after `of`, and
    /// how many steps away it is.
    pub(super) fn find_ancestor(&mut self, mut object: Sym, wanted: Sym) -> Option<(Node<'a>, i32)> {
        for depth in 1..MAX_ANCESTORS as i32 {
            let body: Node<'a> = TypeDecl::of(self.decl(object)).body.pointee();
            let parent: Node<'a> = body.kid(0).pointee();
            object = parent.peel(Tag::At).as_sym().filter(|_| body.is(Tag::Object))?;
            let (origin, wanted_origin): (Sym, Sym) = (self.generic_origin(object), self.generic_origin(wanted));
            if self.is_same_sym(origin, wanted_origin) {
                return Some((parent, depth));
            }
        }
        None
    }
}

impl<'a> Matcher<'_, 'a> {
    /// Matches `actual` with the object type `formal`. Both stand behind `indirection`, if there is one.
    pub(super) fn object(&mut self, formal: Node<'a>, actual: Node<'a>, indirection: Option<Tag>) -> bool {
        let Some((wanted, given)) = formal.peel(Tag::At).as_sym().zip(actual.peel(Tag::At).as_sym()) else {
            return false;
        };
        if formal.is(Tag::At) {
            let origin: Sym = self.checker.generic_origin(given);
            if self.checker.is_same_sym(wanted, origin) && (actual.is(Tag::At) || origin != given) {
                return self.unify(formal, actual, Infer::Formal);
            }
        } else if actual.is(Tag::At) {
            return false;
        } else if self.checker.is_same_sym(wanted, given) {
            return true;
        }
        let Some((ancestor, depth)) = self.checker.find_ancestor(given, wanted) else { return false };
        if formal.is(Tag::At) && !self.unify(formal, ancestor, Infer::Formal) {
            return false;
        }
        if self.is_downward {
            self.step(Step::ToRelative { object: actual, indirection, depth: -depth });
        } else {
            self.step(Step::ToRelative { object: formal, indirection, depth });
            self.fit.has_generic_conversion |= self.checker.mentions_typevar(formal);
        }
        self.fit.costs.ancestors += depth.unsigned_abs();
        self.passing != Some(Tag::Out) || self.refuse(Reason::ConvertedForMutation)
    }
}
