//! Code that the checker writes for the user.

use aowlsem_nif::{Name, Node};

use crate::checker::Checker;

impl<'a> Checker<'a> {
    /// The unchecked `$` routine of a checked enum type.
    pub fn enum_to_string_routine(&mut self, type_decl: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// The unchecked `(stmts ...)` body of a `borrow` routine with this checked signature, or an error.
    pub fn borrowed_body(&mut self, name: Name, params: Node<'a>, result: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// A checked routine body with each `defer` turned into a `try` around what follows it.
    pub fn lower_defers(&mut self, body: Node<'a>) -> Node<'a> {
        todo!()
    }
}
