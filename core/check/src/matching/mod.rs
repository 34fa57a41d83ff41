//! Whether a value fits a type, and a type a constraint or a concept.

mod concepts;
mod constraints;
mod empty;
mod fit;
mod inheritance;
mod matcher;
mod numbers;
mod reasons;
mod routines;
mod statics;
mod unify;
mod values;

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Sym, Tag};

pub use concepts::{ConceptCache, is_same_requirement};
pub use empty::is_empty_literal;
pub use fit::{Closeness, Costs, Fit, Step};
pub use matcher::{Matcher, Reason};
pub use values::telling_literal;

use crate::checker::{Checker, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::generics::Bindings;

impl<'a> Checker<'a> {
    /// How `value` fits `target`, if it does.
    pub(crate) fn try_fit(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Fit<'a>> {
        let mut matcher = Matcher::new(self);
        matcher.argument(0, target, value).then_some(matcher.fit)
    }

    /// `value` with the implicit conversions that take it to `target`, if it fits. Converters are not tried.
    pub fn fit(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Node<'a>> {
        Some(self.try_fit(value, target)?.apply(self.arena, 0, value.node, value.node))
    }

    /// As `fit`, from an object type to one that inherits from it.
    pub fn fit_downward(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Node<'a>> {
        let mut matcher = Matcher::new(self);
        matcher.is_downward = true;
        let fits: bool = matcher.argument(0, value.ty.unmodified(), Typed::new(value.node, target));
        fits.then(|| matcher.fit.apply(matcher.checker.arena, 0, value.node, value.node))
    }

    /// The generic parameters in `formal`, if `actual` fits it with no conversion.
    pub fn infer_exactly(&mut self, formal: Node<'a>, actual: Node<'a>) -> Option<Bindings<'a>> {
        self.infer_further(Bindings::default(), formal, actual)
    }

    /// As `infer_exactly`, with some parameters already known.
    pub(crate) fn infer_further(
        &mut self,
        known: Bindings<'a>,
        formal: Node<'a>,
        actual: Node<'a>,
    ) -> Option<Bindings<'a>> {
        let mut matcher = Matcher::knowing(self, known);
        let fits: bool = matcher.argument(0, formal, Typed::new(Node::EMPTY, actual));
        (fits && matcher.fit.closeness() >= Closeness::Generic).then_some(matcher.fit.bindings)
    }

    /// Whether a generic argument meets its constraint. `bindings` carries over from argument to argument.
    pub fn meet_constraint(
        &mut self,
        bindings: &mut Bindings<'a>,
        constraint: Node<'a>,
        arg: Node<'a>,
    ) -> Result<(), Box<Problem>> {
        let mut matcher = Matcher::knowing(self, std::mem::take(bindings));
        let is_met: bool = matcher.meets(constraint, arg);
        *bindings = matcher.fit.bindings;
        if is_met {
            return Ok(());
        }
        let mut problem = Problem::error(Code::ConstraintNotMet, arg.pos(), self.unmet_constraint(constraint, arg));
        problem.notes = self.lacking_operations(constraint, arg);
        Err(Box::new(problem.consequence_if(is_poisoned(arg) || is_poisoned(constraint))))
    }

    /// The answer to `value is formal`.
    pub fn is_of_type(&mut self, value: Typed<'a>, formal: Node<'a>) -> bool {
        let body: Node<'a> = self.type_decl(formal).map_or(formal, |decl| decl.body);
        if matches!(body.tag(), Tag::Concept | Tag::TypeKind | Tag::Ordinal | Tag::Or | Tag::And | Tag::Not) {
            return Matcher::new(self).meets(formal, value.ty);
        }
        self.try_fit(value, formal).is_some_and(|fit| fit.closeness() >= Closeness::Subtype)
    }

    /// Whether `object` is `ancestor`, a copy of that instance from another module, or inherits from it.
    pub fn inherits_from(&mut self, object: Sym, ancestor: Sym) -> bool {
        self.is_same_sym(object, ancestor) || self.find_ancestor(object, ancestor).is_some()
    }

    /// Whether both are one symbol, or copies of one instance that different modules made.
    #[inline]
    pub(crate) fn is_same_sym(&self, a: Sym, b: Sym) -> bool {
        a == b || self.symbols().identity(a) == self.symbols().identity(b)
    }

    /// Called after each import statement.
    pub fn imports_changed(&mut self) {
        self.calls.forget_imported();
    }
}
