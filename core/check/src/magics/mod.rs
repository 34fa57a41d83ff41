//! Built-in operations with rules of their own.

use aowlsem_nif::Node;

use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// Checks `defined declared compiles astToStr bindSym bindSymName ismainmodule enumtostr low high sizeof addr
    /// deref failed incl excl inset card instanceof is internalTypeName`, and the calls of hooks: `destroy` and so on.
    pub fn magic(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Unrolls the `(for ...)` node `for_loop`, whose iterator has been checked to `call`: `fields` or its like.
    pub fn field_loop(&mut self, for_loop: Node<'a>, call: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
}
