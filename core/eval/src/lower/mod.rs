//! Lowers checked trees to the IR, one routine at a time and only when it is called.
//!
//! Effects keep the order of the native build. There, whatever needs control flow or an owning temporary runs as
//! soon as it is met, and plain calls wait until their statement, left to right. Here the first kind is emitted at
//! once, and the second is put off with `defer` until a statement needs its value.

mod arithmetic;
mod branches;
mod calls;
mod classes;
mod closures;
mod constructors;
mod contracts;
mod conversions;
mod coroutines;
mod elision;
mod emit;
mod exprs;
mod hooks;
mod imports;
mod intrinsics;
mod last_use;
mod loops;
mod observation;
mod ownership;
mod routines;
mod scopes;
mod sets;
mod statics;
mod stmts;

use aowlsem_ir::Hook;
use aowlsem_nif::{Name, Node, Pos, Sym};
use rustc_hash::FxHashMap;

use crate::failure::Outcome;
use crate::ids::{Table, define_id};
use crate::ir::{BlockId, Body, ExprId, Label, LocalId, NoteId, Stmt};
use crate::machine::{FunctionId, Machine, Origin};
use crate::observe::Event;
use crate::types::Ty;
pub use closures::{RootId, Roots};
pub use imports::emitted_texts;
pub use statics::Statics;

define_id! {
    /// A local that owns its value, so that its last use may move it.
    VarId;
}

#[derive(Clone, Copy)]
struct Value {
    ty: Ty,
    /// The address if `is_place`, and otherwise the scalar itself.
    expr: ExprId,
    is_place: bool,
    owner: Owner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// It was just made, in a temporary of its own, and needs an owner.
    Nobody,
    /// It holds no resources.
    Literal,
    /// A local, which may give it up.
    Variable(Path),
    Other,
}

/// A variable, or a part of one that no pointer lies on the way to.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Path {
    var: VarId,
    /// A temporary has no name.
    sym: Option<Sym>,
    /// The offset of the field, if this is one of the variable's own.
    member: Option<u32>,
}

/// Whether the user of a value is going to keep it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Borrow,
    Own,
}

#[derive(Clone, Copy)]
struct Binding {
    ty: Ty,
    address: ExprId,
    var: Option<VarId>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Variable,
    Cursor,
    Parameter,
}

/// A routine's own code, or that of an iterator expanded in it. Their locals may have the same names.
#[derive(Default)]
struct Expansion<'a> {
    bindings: FxHashMap<Sym, Binding>,
    /// The variables that have been declared ahead of their place.
    predeclared: Vec<Sym>,
    root: Option<RootId>,
    /// The address of the captured variables.
    environment: Option<ExprId>,
    targets: Vec<scopes::Target>,
    /// For an iterator, the loop that it serves.
    consumer: Option<loops::Consumer<'a>>,
    site: observation::Site<'a>,
}

/// What the passes after the walk need to know.
#[derive(Clone, Copy)]
enum Note {
    Use(Path),
    /// The value there is replaced or dies without being read.
    Kill(VarId, Option<u32>),
    /// A value that is moved if it is never read again, and otherwise duplicated.
    Transfer(Path),
    /// The next `count` statements stay only if the transfer turns out that way.
    Only {
        transfer: NoteId,
        is_moved: bool,
        count: usize,
    },
    /// A call of `=destroy` or `=wasMoved` that may turn out needless.
    Hook {
        hook: Hook,
        ty: Ty,
        place: ExprId,
    },
    /// A statement with nested blocks starts.
    Fork,
    /// Its next block starts.
    Arm,
    /// It ends; it is exhaustive if one of the blocks must have run.
    Join {
        is_exhaustive: bool,
    },
    /// Control may leave the enclosing blocks here.
    Exit,
    /// A coroutine returns here, and later goes on.
    Suspend,
}

/// The state for one function.
struct Lowerer<'m, 'a> {
    machine: Machine<'m, 'a>,
    body: Body,
    blocks: Table<BlockId, Vec<Stmt>>,
    notes: Table<NoteId, Note>,
    pos: Pos,
    scopes: Vec<scopes::Scope<'a>>,
    expansions: Vec<Expansion<'a>>,
    /// The index of the expansion whose code is being lowered.
    current: usize,
    var_count: u32,
    stmt_count: u32,
    /// The routine is `nodestroy`, so no hooks are called for it.
    is_unmanaged: bool,
    result: Option<(Ty, LocalId)>,
    error: Option<LocalId>,
    exit: Label,
    overflow_flag: Option<LocalId>,
    tracks_overflow: bool,
    /// The outermost call or constructor around the node being lowered, and the moves that wait for its end.
    enclosing: Option<Node<'a>>,
    late_moves: Vec<ownership::LateMove>,
    coroutine: Option<coroutines::Resumable>,
    /// This is the top-level code of a module.
    is_module: bool,
    /// This is a routine of `std/system`.
    is_in_system: bool,
    /// This is a hook of the engines' own making.
    is_derived: bool,
    /// The event that the routine starts with, and its operands.
    entry: Option<(Event, Vec<ExprId>)>,
}

pub fn function(machine: Machine<'_, '_>, id: FunctionId) -> Outcome<Body> {
    let origin: Origin = machine.state.functions[id].origin;
    let routine: Option<Sym> = machine.state.functions[id].routine();
    Lowerer::build(machine, routine, |lowerer| match origin {
        Origin::Routine(sym) => lowerer.routine(sym),
        Origin::Resume(sym) => lowerer.resumable_routine(sym, id),
        Origin::Hook(hook, ty) => lowerer.derived_hook(hook, ty),
        Origin::ReleaseEnvironment(root) => lowerer.environment_release(root),
        Origin::Module(module) => lowerer.module(module),
        Origin::Global(sym) => lowerer.global_initializer(sym),
        Origin::Expression => unreachable!("an expression is lowered when it is added"),
    })
}

/// A function whose outputs are the value of `expr` and an error code.
pub fn expression<'a>(machine: Machine<'_, 'a>, expr: Node<'a>, ty: Ty) -> Outcome<Body> {
    Lowerer::build(machine, None, |lowerer| lowerer.root_expression(expr, ty))
}

impl<'m, 'a> Lowerer<'m, 'a> {
    fn build(
        mut machine: Machine<'m, 'a>,
        routine: Option<Sym>,
        lower: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<Body> {
        let mut body = Body::default();
        let mut lowerer = Lowerer {
            is_in_system: routine
                .is_some_and(|sym| machine.program().symbols().module(sym) == Some(Name::SYSTEM_MODULE)),
            machine,
            exit: body.new_label(),
            body,
            blocks: Table::default(),
            notes: Table::default(),
            pos: Pos::NONE,
            scopes: Vec::new(),
            expansions: vec![Expansion::default()],
            current: 0,
            var_count: 0,
            stmt_count: 0,
            is_unmanaged: false,
            result: None,
            error: None,
            overflow_flag: None,
            tracks_overflow: false,
            enclosing: None,
            late_moves: Vec::new(),
            coroutine: None,
            is_module: false,
            is_derived: false,
            entry: None,
        };
        match lower(&mut lowerer).and_then(|()| lowerer.finish()) {
            Ok(()) => Ok(lowerer.body),
            Err(mut failure) => {
                failure.add_frame(routine, lowerer.pos);
                Err(failure)
            }
        }
    }

    fn expansion(&mut self) -> &mut Expansion<'a> {
        &mut self.expansions[self.current]
    }
}
