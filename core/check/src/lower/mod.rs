//! Makes explicit what the typed tree leaves implicit: derefs and addresses, lifetime hooks and method tables.

use aowlsem_ir::{HookSet, Program};
use aowlsem_nif::{Name, Node, Sym};
use rustc_hash::FxHashMap;

use crate::errors::Problem;

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub routine: Sym,
    /// What a method and those that override it have in common.
    pub key: Name,
}

/// The hooks and methods that this module has attached to types.
#[derive(Default)]
pub struct Attachments {
    pub hooks: FxHashMap<Sym, HookSet>,
    pub methods: FxHashMap<Sym, Vec<Method>>,
}

/// The key of a method with this name and checked signature.
pub fn method_key<'a>(program: &mut Program<'a>, name: Name, routine: Node<'a>) -> Name {
    todo!()
}

/// The methods that the finished declaration of an imported type lists.
pub fn listed_methods(program: &mut Program<'_>, class: Sym) -> Vec<Method> {
    todo!()
}

/// Lowers the typed `(stmts ...)` of `module`. Statements and routines with errors in them pass through unchanged.
pub fn lower_module<'a>(
    program: &mut Program<'a>,
    module: Name,
    tree: Node<'a>,
    attachments: Attachments,
    problems: &mut Vec<Problem>,
) -> Node<'a> {
    todo!()
}
