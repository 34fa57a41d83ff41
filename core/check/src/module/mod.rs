//! Checking whole modules: the phases, the statements that name other modules, and the finished output.

use aowlsem_diag::Diagnostic;
use aowlsem_ir::{Interface, Program};
use aowlsem_nif::{Name, Node};

use crate::Host;

#[derive(Clone, Copy, Default, Debug)]
pub struct CheckOptions {
    pub is_main: bool,
    pub is_system: bool,
    /// Leaves out the implicit import of `std/system`.
    pub no_system: bool,
    /// Accepts what Nim 2 accepts, where it can.
    pub compat: bool,
}

pub struct ParsedModule<'a> {
    pub suffix: Name,
    pub tree: Node<'a>,
}

pub struct CheckedModule<'a> {
    pub suffix: Name,
    /// The content of `.s.nif`. After an error it holds `(err ORIGINAL "message")` nodes.
    pub tree: Node<'a>,
    /// The content of `.s.deps.nif`.
    pub dependencies: Node<'a>,
    pub interface: Interface,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Declarations<'a>(std::marker::PhantomData<&'a ()>);

/// Checks one module, or the members of a cycle of imports together. The program comes back, for its pools.
pub fn check_group<'a>(
    program: Program<'a>,
    host: &'a dyn Host,
    options: CheckOptions,
    modules: &[ParsedModule<'a>],
) -> (Program<'a>, Vec<CheckedModule<'a>>) {
    todo!()
}
