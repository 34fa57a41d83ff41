//! Questions about types that need their declarations.

use aowlsem_nif::{Node, Sym, Tag};
use smallvec::SmallVec;

use crate::{Classify, Local, Program, Syntax, TypeDecl, is_root_class};

/// How many names a walk from type to type follows, so that it ends on a damaged or circular declaration.
pub(crate) const MAX_STEPS: usize = 1_000;

impl<'a> Program<'a> {
    /// The body that `ty` has once all names are followed.
    pub fn structure(&mut self, mut ty: Node<'a>) -> Node<'a> {
        for _ in 0..MAX_STEPS {
            let Some(decl) = self.type_decl(ty) else { break };
            ty = decl.body;
        }
        ty
    }

    /// `ty` without modifiers and `distinct`, and whether it had the latter. An object keeps its name, and an enum
    /// gives its body.
    pub fn distinct_base(&mut self, mut ty: Node<'a>) -> (Node<'a>, bool) {
        let mut was_distinct: bool = false;
        for _ in 0..MAX_STEPS {
            ty = ty.unmodified();
            let Some(decl) = self.type_decl(ty).filter(|decl| !decl.body.is(Tag::Object)) else { break };
            was_distinct |= decl.body.is(Tag::Distinct);
            ty = decl.body.peel(Tag::Distinct);
        }
        (ty, was_distinct)
    }

    /// What gives `ty` its values, through names, `distinct` and generic applications.
    fn ordinal_structure(&mut self, mut ty: Node<'a>) -> Node<'a> {
        for _ in 0..MAX_STEPS {
            let Some(decl) = self.type_decl(ty.peel(Tag::At)) else { break };
            ty = decl.body.peel(Tag::Distinct);
        }
        ty
    }

    /// Whether the values of `ty` are consecutive integers.
    pub fn is_ordinal(&mut self, ty: Node<'a>) -> bool {
        self.is_discrete(ty) && !self.ordinal_structure(ty).is(Tag::HoleyEnum)
    }

    /// Whether `ty` is ordinal or an enum with holes.
    pub fn is_discrete(&mut self, ty: Node<'a>) -> bool {
        let structure: Node<'a> = self.ordinal_structure(ty);
        matches!(structure.tag(), Tag::Int | Tag::UInt | Tag::Char | Tag::Bool | Tag::RangeType)
            || (structure.is_enum() && !ty.is_enum())
    }

    /// The first and the last value of a discrete type.
    pub fn bounds(&mut self, ty: Node<'a>) -> Option<(i128, i128)> {
        let structure: Node<'a> = self.ordinal_structure(ty);
        let bits = || structure.kid(0).as_int().filter(|bits| matches!(bits, 8 | 16 | 32 | 64));
        let value = |member: &Node<'a>| Local::of(*member).value.kid(0).as_integer();
        match structure.tag() {
            Tag::Bool => Some((0, 1)),
            Tag::Int => bits().map(|bits| (-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            Tag::UInt | Tag::Char => bits().map(|bits| (0, (1 << bits) - 1)),
            Tag::RangeType => structure.kid(1).as_integer().zip(structure.kid(2).as_integer()),
            _ if structure.is_enum() => {
                value(structure.enum_members().first()?).zip(value(structure.enum_members().last()?))
            }
            _ => None,
        }
    }

    /// How many integers lie within the bounds of `ty`.
    pub fn value_count(&mut self, ty: Node<'a>) -> Option<i128> {
        self.bounds(ty).map(|(first, last)| last - first + 1)
    }

    /// Whether a generic parameter occurs in `node`.
    pub fn mentions_typevar(&mut self, node: Node<'_>) -> bool {
        match node.as_sym() {
            Some(sym) => self.decl(sym).is_typevar(),
            None => node.kids().iter().any(|kid| self.mentions_typevar(*kid)),
        }
    }

    /// The generic that a type is an instance of, or the type itself.
    pub fn generic_origin(&mut self, ty: Sym) -> Sym {
        let decl: Node<'a> = self.decl(ty);
        TypeDecl::of(decl).origin().filter(|_| decl.is(Tag::Type)).unwrap_or(ty)
    }

    /// The symbol at the head of `ty`, under modifiers, `typedesc` and generic arguments.
    pub fn head_sym(&self, mut ty: Node<'a>) -> Option<Sym> {
        while ty.is_modifier() || matches!(ty.tag(), Tag::TypeDesc | Tag::At) {
            ty = ty.kid(0);
        }
        ty.as_sym()
    }

    /// The named type that routines and converters for `ty` are attached to: for an instance, its generic.
    pub fn nominal_root(&mut self, ty: Node<'a>) -> Option<Sym> {
        let head: Sym = self.head_sym(ty).filter(|&head| self.decl(head).is(Tag::Type))?;
        Some(self.generic_origin(head))
    }

    /// The named type whose methods a parameter of type `ty` dispatches on.
    pub fn class_of(&mut self, ty: Node<'a>) -> Option<Sym> {
        self.head_sym(ty.unmodified().pointee()).filter(|&head| self.decl(head).is(Tag::Type))
    }

    /// Whether the declaration of `ty`, or of a type that it is another name for, has the pragma.
    pub fn type_has_pragma(&mut self, mut ty: Node<'a>, pragma: Tag) -> bool {
        for _ in 0..MAX_STEPS {
            match self.type_decl(ty) {
                Some(decl) if decl.pragmas.has_pragma(pragma) => return true,
                Some(decl) => ty = decl.body,
                None => break,
            }
        }
        false
    }

    /// The object type that `object` directly inherits from.
    pub fn parent_of(&mut self, object: Sym) -> Option<Sym> {
        let body: Node<'a> = TypeDecl::of(self.decl(object)).body.pointee();
        body.kid(0).pointee().peel(Tag::At).as_sym().filter(|_| body.is(Tag::Object))
    }

    /// The types that `object` inherits from, nearest first.
    pub fn ancestors(&mut self, object: Sym) -> SmallVec<[Sym; 4]> {
        std::iter::successors(self.parent_of(object), |&parent| self.parent_of(parent)).take(MAX_STEPS).collect()
    }

    /// Whether an object may inherit from `ty`, or from what it points to.
    pub fn is_inheritable(&mut self, ty: Node<'a>) -> bool {
        let Some((sym, decl)) = ty.pointee().as_sym().zip(self.type_decl(ty.pointee())) else { return false };
        let marked = |pragma: Tag| decl.body.is(Tag::Object) && decl.pragmas.has_pragma(pragma);
        !marked(Tag::Final) && (marked(Tag::Inheritable) || self.parent_of(sym).is_some())
    }

    /// Whether values of an object type carry their dynamic type.
    pub fn has_rtti(&mut self, object: Sym) -> bool {
        let root: Sym = self.ancestors(object).last().copied().unwrap_or(object);
        is_root_class(TypeDecl::of(self.decl(root)).pragmas)
    }

    /// The first argument of `ty`, if it is an instance or an application of `generic`.
    pub fn element_of(&mut self, ty: Node<'a>, generic: Sym) -> Option<Node<'a>> {
        let application: Node<'a> = self.type_decl(ty).map_or(ty, |decl| decl.typevars);
        (application.is(Tag::At) && application.kid(0).as_sym() == Some(generic)).then(|| application.kid(1))
    }

    /// Whether `sym` names a branch of a sum type.
    pub fn is_sum_branch(&mut self, sym: Sym) -> bool {
        let decl: Node<'a> = self.decl(sym);
        decl.is(Tag::EnumField) && self.structure(Local::of(decl).ty).is(Tag::SumEnum)
    }
}
