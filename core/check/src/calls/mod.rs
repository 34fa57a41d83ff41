//! Calls: callees, arguments, overload resolution and converters.

use aowlsem_nif::{Node, Sym};

use crate::checker::{Allow, Checker, Typed};

/// How the source wrote what is checked as a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CallForm {
    Plain,
    Field,
    FieldAssign,
    Subscript,
    SubscriptAssign,
    CurlySubscript,
    CurlySubscriptAssign,
}

#[derive(Default)]
pub struct CallTables<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Checker<'a> {
    pub fn call(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow, form: CallForm) -> Typed<'a> {
        todo!()
    }
    /// `value` as a value of type `expected`, with any implicit conversion or converter; itself for `AUTO`.
    pub fn coerce(&mut self, value: Typed<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Whether a converter takes `value` to `target`. Trying may instantiate types.
    pub fn has_converter(&mut self, value: Typed<'a>, target: Node<'a>) -> bool {
        todo!()
    }
    /// Makes a converter to the named type `target`, or to an unnamed one, visible. A second call does nothing.
    pub fn add_converter(&mut self, target: Option<Sym>, converter: Sym) {
        todo!()
    }
    /// `routines[args]` for a checked symbol or choice and unchecked arguments; none if no routine takes them.
    pub fn explicit_instance(
        &mut self,
        routines: Node<'a>,
        args: &[Node<'a>],
        expected: Node<'a>,
    ) -> Option<Typed<'a>> {
        todo!()
    }
    /// The checked type of a parameter as it is declared, which for `varargs` under `--compat` says more.
    pub fn param_type(&mut self, ty: Node<'a>) -> Node<'a> {
        todo!()
    }
}
