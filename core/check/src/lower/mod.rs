//! Makes explicit what the typed tree leaves implicit: derefs and addresses, lifetime hooks and method tables.
//! The same walk rejects what breaks the rules of mutability, borrowing, effects and captures.

mod blame;
mod borrows;
mod calls;
mod exceptions;
mod hooks;
mod methods;
mod nils;
mod places;
mod reports;
mod routines;
mod statements;
mod storage;
mod walk;

use aowlsem_ir::{HookSet, Locals, Program};
use aowlsem_nif::{Arena, IdTable, Name, Node, NodeList, Pos, Sym};
use rustc_hash::FxHashMap;

use self::blame::Whereabouts;
use self::hooks::HookMaker;
pub use self::methods::{Method, listed_methods, method_key};
use self::routines::Frame;
use crate::errors::Problem;
use crate::generics::InstanceTraces;

/// The hooks and methods that this module has attached to types.
#[derive(Clone, Default)]
pub struct Attachments {
    pub hooks: FxHashMap<Sym, HookSet>,
    pub methods: FxHashMap<Sym, Vec<Method>>,
}

/// The state of one walk.
struct Lowering<'l, 'a> {
    program: &'l mut Program<'a>,
    arena: Arena<'a>,
    problems: &'l mut Vec<Problem>,
    frame: Frame<'a>,
    /// The declarations as they were before lowering.
    locals: Locals<'a>,
    /// By symbol, how many routines deep a local is declared.
    depths: IdTable<Sym, Option<u32>>,
    /// The `var` views of something immutable, which may only be read, each with where it was bound.
    read_only_views: FxHashMap<Sym, Pos>,
    /// By object type and field.
    field_types: FxHashMap<(Sym, Sym), Node<'a>>,
    /// Absent for a module with errors, whose types may be unsound.
    hooks: Option<HookMaker<'a>>,
    /// How many `try` statements have been given a variable for their exception.
    handler_count: u32,
    whereabouts: Whereabouts<'a>,
    traces: &'l InstanceTraces<'a>,
}

/// Lowers the typed `(stmts ...)` of `module`. Whatever has an error in it passes through unchanged, except that
/// the sound statements inside it are still checked.
pub fn lower_module<'a>(
    program: &mut Program<'a>,
    module: Name,
    tree: Node<'a>,
    attachments: Attachments,
    traces: &InstanceTraces<'a>,
    problems: &mut Vec<Problem>,
) -> Node<'a> {
    let arena: Arena<'a> = program.arena;
    let mut lowering = Lowering {
        program,
        arena,
        problems,
        traces,
        frame: Frame::top_level(),
        locals: Locals::default(),
        depths: IdTable::default(),
        read_only_views: FxHashMap::default(),
        field_types: FxHashMap::default(),
        hooks: (!tree.has_error()).then(|| HookMaker::new(module, attachments)),
        handler_count: 0,
        whereabouts: Whereabouts::in_module(tree),
    };
    let statements = tree.kids().iter().filter(|statement| !statement.is_empty());
    let mut statements: NodeList<'a> = statements.map(|&statement| lowering.statement(statement)).collect();
    if let Some(hooks) = lowering.hooks {
        statements.extend(hooks.into_routines(lowering.program));
    }
    arena.like(tree, &statements)
}
