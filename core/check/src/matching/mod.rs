//! Whether a value fits a type, and a type a constraint or a concept.

use aowlsem_nif::{Node, Sym};

use crate::checker::{Checker, Typed};
use crate::errors::Problem;
use crate::generics::Bindings;

impl<'a> Checker<'a> {
    /// `value` with the implicit conversions that take it to `target`, if it fits. Converters are not tried.
    pub fn fit(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Node<'a>> {
        todo!()
    }
    /// As `fit`, from an object type to one that inherits from it.
    pub fn fit_downward(&mut self, value: Typed<'a>, target: Node<'a>) -> Option<Node<'a>> {
        todo!()
    }
    /// The generic parameters in `formal`, if `actual` fits it with no conversion.
    pub fn infer_exactly(&mut self, formal: Node<'a>, actual: Node<'a>) -> Option<Bindings<'a>> {
        todo!()
    }
    /// Whether a generic argument meets its constraint. `bindings` carries over from argument to argument.
    pub fn meet_constraint(
        &mut self,
        bindings: &mut Bindings<'a>,
        constraint: Node<'a>,
        arg: Node<'a>,
    ) -> Result<(), Box<Problem>> {
        todo!()
    }
    /// The answer to `value is formal`.
    pub fn is_of_type(&mut self, value: Typed<'a>, formal: Node<'a>) -> bool {
        todo!()
    }
    /// Whether `object` is `ancestor`, a copy of that instance from another module, or inherits from it.
    pub fn inherits_from(&mut self, object: Sym, ancestor: Sym) -> bool {
        todo!()
    }
    /// The one member of the enum type `ty` in a choice.
    pub fn choose_enum_member(&mut self, choice: Node<'a>, ty: Sym) -> Option<Sym> {
        todo!()
    }
    /// The one routine of the type `ty` in a choice.
    pub fn choose_routine(&mut self, choice: Node<'a>, ty: Node<'a>) -> Option<Sym> {
        todo!()
    }
    /// Checks the `(concept ...)` body of the type `owner`.
    pub fn concept_body(&mut self, node: Node<'a>, owner: Sym) -> Node<'a> {
        todo!()
    }
    /// Called after each import statement.
    pub fn imports_changed(&mut self) {
        todo!()
    }
}
