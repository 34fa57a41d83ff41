//! Binds the names in a body that cannot be typed yet.

use aowlsem_nif::Node;

use crate::checker::Checker;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UntypedBody {
    Template,
    DirtyTemplate,
    /// The body of a generic routine, or a branch of a `when` that depends on a generic parameter.
    Generic,
    /// The body of a generic type in the first phase, when most types are not declared yet.
    GenericType,
}

impl<'a> Checker<'a> {
    /// `formals` are the checked `typevars` and `params` lists that belong to the body, or `.`.
    pub fn untyped_body(&mut self, body: Node<'a>, kind: UntypedBody, formals: &[Node<'a>]) -> Node<'a> {
        todo!()
    }
}
