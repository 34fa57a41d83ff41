//! Code that must be run while checking.

use aowlsem_diag::Code;
use aowlsem_nif::{Name, Node, Pos, Sym};

use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// The value of a checked expression of type `ty` that folding cannot compute, or an error.
    pub fn run_expression(&mut self, node: Node<'a>, _ty: Node<'a>) -> Node<'a> {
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

    /// The unchecked expansion of a `call` of a template with a plugin, or else the finished result.
    pub fn expand_template_plugin(&mut self, _path: Node<'a>, call: Node<'a>) -> Result<Node<'a>, Typed<'a>> {
        Err(Typed::unknown(self.error(Code::Unsupported, call, "plugins are not supported")))
    }

    /// The checked expansion of a checked `for` over an iterator with a plugin.
    pub fn expand_loop_plugin(&mut self, _path: Node<'a>, for_loop: Node<'a>) -> Node<'a> {
        self.error(Code::Unsupported, for_loop, "plugins are not supported")
    }

    /// Notes a use of the type `named`, whose plugin will rewrite the module, and gives that type.
    pub fn use_type_plugin(&mut self, named: Node<'a>, _path: Node<'a>) -> Node<'a> {
        self.error(Code::Unsupported, named, "plugins are not supported")
    }

    /// Notes a `{.plugin: path.}` statement, which asks for the whole module to be rewritten.
    pub fn add_module_plugin(&mut self, _path: Name, pos: Pos) -> Node<'a> {
        self.error(Code::Unsupported, Node::empty(pos), "plugins are not supported")
    }
}
