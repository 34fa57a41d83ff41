//! Code that must be run while checking.

use aowlsem_diag::Code;
use aowlsem_nif::{Name, Node, Pos, Sym};

use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// The value of a checked expression of type `ty` that folding cannot compute, or an error.
    pub fn run_expression(&mut self, node: Node<'a>, ty: Node<'a>) -> Node<'a> {
        self.error(Code::Unsupported, node, "running code at compile time is not supported")
    }

    /// Expands and checks a resolved call of a macro. `args` are the arguments as they were written.
    pub fn expand_macro(
        &mut self,
        _macro_sym: Sym,
        call: Node<'a>,
        _args: &[Node<'a>],
        _expected: Node<'a>,
    ) -> Typed<'a> {
        Typed::unknown(self.error(Code::Unsupported, call, "macros are not supported"))
    }

    /// Notes a `{.plugin: path.}` statement, which asks for the whole module to be rewritten.
    pub fn add_module_plugin(&mut self, _path: Name, pos: Pos) -> Node<'a> {
        self.error(Code::Unsupported, Node::empty(pos), "plugins are not supported")
    }
}
