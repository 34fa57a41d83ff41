//! Constant expressions.

use aowlsem_nif::{Name, Node};

use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// The value of a checked expression, or an error node. Members of enums become their ordinals.
    pub fn fold(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// As `fold`, but members of enums stay symbols.
    pub fn fold_keeping_members(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// Checks and folds the value of a constant, and spells it as a value of its type.
    pub fn const_value(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Checks and folds a condition to `(true)`, `(false)` or an error. With `may_stay_open`, one that does not fold
    /// is returned as checked.
    pub fn const_condition(&mut self, node: Node<'a>, may_stay_open: bool) -> Node<'a> {
        todo!()
    }
    /// Checks an expression of a signed integer type and folds it to a literal or an error.
    pub fn const_int(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// Checks a `case` label or an enum's value: the node to write, folded unless it is a literal or a symbol, and
    /// its ordinal, which is missing if the node is an error.
    pub fn const_ordinal(&mut self, node: Node<'a>, expected: Node<'a>) -> (Node<'a>, Option<i128>) {
        todo!()
    }
    /// As `const_ordinal`, for a string.
    pub fn const_string(&mut self, node: Node<'a>, expected: Node<'a>) -> (Node<'a>, Option<Name>) {
        todo!()
    }
}
