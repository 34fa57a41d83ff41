//! Routines as values.

use aowlsem_ir::{Classify, Local, Signature, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::unify::Infer;
use super::{Matcher, Reason, Step};
use crate::checker::Checker;

impl<'a> Matcher<'_, 'a> {
    /// Matches two routine types, of which either may be a whole declaration.
    pub(super) fn routine_type(&mut self, formal: Node<'a>, actual: Node<'a>) -> bool {
        let (wanted, given): (Signature<'a>, Signature<'a>) = (Signature::of(formal), Signature::of(actual));
        let mut params = wanted.params.kids().iter().zip(given.params.kids());
        params.all(|(a, b)| self.unify(Local::of(*a).ty, Local::of(*b).ty, Infer::Formal))
            && wanted.params.kids().len() == given.params.kids().len()
            && ((wanted.result.is_void() && given.result.is_void())
                || self.unify(wanted.result, given.result, Infer::Formal))
            && self.routine_pragmas(wanted.pragmas, given.pragmas)
    }

    fn routine_pragmas(&mut self, wanted: Node<'a>, given: Node<'a>) -> bool {
        let convention: Tag = given.calling_convention();
        if wanted.calling_convention() != convention {
            return self.refuse(Reason::Pragma(Tag::CallConv));
        }
        let differs = |pragma: &Tag| wanted.has_pragma(*pragma) != given.has_pragma(*pragma);
        if let Some(pragma) = [Tag::Raises, Tag::Passive].into_iter().find(differs) {
            return self.refuse(Reason::Pragma(pragma));
        }
        if differs(&Tag::Closure) {
            if given.has_pragma(Tag::Closure) || convention != Tag::Nimcall {
                return self.refuse(Reason::Pragma(Tag::Closure));
            }
            self.step(Step::ToClosure);
            self.fit.costs.conversions += 1;
        }
        true
    }
}

impl<'a> Checker<'a> {
    /// The one routine of the type `ty` in a choice.
    pub fn choose_routine(&mut self, choice: Node<'a>, ty: Node<'a>) -> Option<Sym> {
        let mut routines = choice.kids().iter().filter(|&&sym| {
            let decl: Node<'a> = self.decl_of(sym);
            decl.is_routine() && Matcher::new(self).routine_type(ty, decl)
        });
        routines.next().filter(|_| routines.next().is_none())?.as_sym()
    }
}
