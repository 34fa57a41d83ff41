//! Two types that must be the same, once generic parameters are inferred.

use aowlsem_ir::{Classify, Local};
use aowlsem_nif::{Node, Sym, Tag};

use super::{Matcher, Reason};

/// Whose generic parameters are inferred.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Infer {
    Formal,
    /// For constraints, and for routines that are to meet a concept's requirement.
    Both,
}

/// A pointer type that is unchecked, or has no mark, goes with an unchecked one; other marks must be equal.
fn nil_marks_agree(formal: Node<'_>, actual: Node<'_>) -> bool {
    let mark = |node: Node<'_>| Some(node.tag()).filter(|tag| tag.is_nil_mark());
    mark(formal) == mark(actual) || formal.is(Tag::Unchecked) || actual.is(Tag::Unchecked)
}

impl<'a> Matcher<'_, 'a> {
    pub(super) fn unify(&mut self, formal: Node<'a>, actual: Node<'a>, infer: Infer) -> bool {
        if let Some((param, decl)) = self.typevar(formal) {
            return self.unify_formal_parameter(param, decl, actual, infer);
        }
        if infer == Infer::Both
            && let Some((param, decl)) = self.typevar(actual)
        {
            return match self.fit.bindings.get(param).filter(|_| !self.is_rigid) {
                Some(earlier) => self.rigidly(|matcher| matcher.unify(formal, earlier, infer)),
                None => self.bind(param, decl, formal),
            };
        }
        match formal.tag() {
            Tag::At if actual.is(Tag::Sym) => {
                let application = self.checker.type_decl(actual).map(|decl| decl.typevars).filter(|at| at.is(Tag::At));
                application.is_some_and(|actual| self.unify(formal, actual, infer))
            }
            _ if formal.is_routine_type() => actual.is_routine_type() && self.routine_type(formal, actual),
            tag if tag != actual.tag() => false,
            Tag::Sym => formal.as_sym().zip(actual.as_sym()).is_some_and(|(a, b)| self.checker.is_same_sym(a, b)),
            // What follows the width or the mark only names the type for C.
            Tag::Int | Tag::UInt | Tag::Float | Tag::Char => formal.kid(0).same_as(actual.kid(0)),
            Tag::CString | Tag::Pointer => nil_marks_agree(formal.kid(0), actual.kid(0)),
            Tag::Ptr | Tag::Ref => {
                self.unify(formal.kid(0), actual.kid(0), Infer::Formal) && nil_marks_agree(formal.kid(1), actual.kid(1))
            }
            _ if formal.is_tree() => {
                let (wanted, given): (&[Node<'a>], &[Node<'a>]) = (formal.kids(), actual.kids());
                wanted.iter().zip(given).all(|(a, b)| self.unify(*a, *b, infer)) && wanted.len() == given.len()
            }
            _ => formal.bits() == actual.bits(),
        }
    }

    fn unify_formal_parameter(&mut self, param: Sym, decl: Local<'a>, actual: Node<'a>, infer: Infer) -> bool {
        if decl.kind == Tag::StaticTypeVar {
            return self.bind_static(param, decl.ty, actual);
        }
        let Some(earlier) = self.fit.bindings.get(param).filter(|_| !self.is_rigid) else {
            return self.bind(param, decl, actual);
        };
        // An index type may be spelled as a length, or as arithmetic that gives one.
        match self.integer(earlier).and_then(|earlier| Some(earlier == self.integer(actual)?)) {
            Some(is_equal) => is_equal || self.refuse(Reason::Rebound { param, earlier }),
            None => self.agrees((param, earlier), actual, |matcher| matcher.unify(earlier, actual, infer)),
        }
    }

    /// Makes `param` stand for `ty`, if that meets its constraint.
    fn bind(&mut self, param: Sym, decl: Local<'a>, ty: Node<'a>) -> bool {
        let binds: bool = !self.is_rigid;
        let is_admitted: bool = match decl.kind {
            Tag::StaticTypeVar => self.static_value(decl.ty, ty).is_some(),
            _ => self.meets(decl.ty, ty),
        };
        if is_admitted && binds {
            self.fit.bindings.set(param, ty);
        }
        is_admitted || self.refuse(Reason::Constraint { param, actual: ty })
    }

    /// Takes `arg` as the explicit argument for the generic parameter that `typevar` declares.
    pub fn generic_argument(&mut self, typevar: Node<'a>, arg: Node<'a>) -> bool {
        let decl: Local<'a> = Local::of(typevar);
        decl.name.as_sym_def().is_some_and(|param| match decl.kind {
            Tag::StaticTypeVar => self.bind_static(param, decl.ty, arg),
            _ => self.bind(param, decl, arg),
        })
    }
}
