//! What both engines run: for each routine, a list of statements over trees of pure expressions.

mod flow;
mod ops;

use aowlsem_nif::Pos;
use smallvec::SmallVec;

use crate::ids::{Table, define_id};
use crate::machine::FunctionId;
use crate::natives::Native;
pub use ops::{Binary, DIVISION_BY_ZERO, Test, Unary, Width};

pub const RETURNED_AFTER_ALL: &str = "a `noreturn` routine has returned";

define_id! {
    ExprId;
    LocalId;
    Label;
    /// Statements that the lowering has put off until a value is needed.
    BlockId;
    /// A fact for the lowering's own later passes.
    NoteId;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Expr {
    Const(u64),
    /// The address of a local, plus an offset.
    Address(LocalId, u32),
    Load(Width, ExprId),
    Unary(Unary, ExprId),
    Binary(Binary, ExprId, ExprId),
    /// The value once the block has run. No statement holds one.
    After(BlockId, ExprId),
}

/// A value on its way to or from a routine.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Piece {
    Scalar(Width),
    Bytes(u32),
}

impl Piece {
    #[inline]
    pub fn size(self) -> u32 {
        match self {
            Piece::Scalar(width) => width.bytes(),
            Piece::Bytes(size) => size,
        }
    }

    /// How much of a frame it takes.
    #[inline]
    pub fn slot_size(self) -> u32 {
        self.size().next_multiple_of(8)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Direct(FunctionId),
    Indirect(ExprId),
}

pub type Pieces = SmallVec<[(Piece, ExprId); 3]>;

/// The callee's frame starts with a slot for each output and then one for each input.
#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    /// Where each result goes, computed after the call.
    pub outputs: Pieces,
    /// The value of each scalar, and the address of any other argument.
    pub inputs: Pieces,
}

/// The values from `first` to `last`, as signed numbers, lead to `target`.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub first: i64,
    pub last: i64,
    pub target: Label,
}

#[derive(Clone, Debug)]
pub enum Action {
    Store {
        width: Width,
        to: ExprId,
        value: ExprId,
    },
    Copy {
        to: ExprId,
        from: ExprId,
        size: u32,
    },
    Zero {
        to: ExprId,
        size: u32,
    },
    Label(Label),
    Jump(Label),
    Branch {
        test: Test,
        a: ExprId,
        b: ExprId,
        target: Label,
    },
    /// The arms are sorted and disjoint.
    Switch {
        value: ExprId,
        arms: Box<[Arm]>,
        otherwise: Label,
    },
    Call(Box<Call>),
    /// The result, a whole word, goes to the given address.
    Native {
        native: Native,
        args: Box<[ExprId]>,
        result: Option<ExprId>,
    },
    /// Counts against the limit on steps.
    Steps(u32),
    /// Lets the other threads run.
    Pause,
    Return,
    /// Follows a call that must not return.
    Unreachable,
    /// No finished routine holds one.
    Note(NoteId),
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub action: Action,
    pub pos: Pos,
}

#[derive(Clone, Default, Debug)]
pub struct Body {
    /// The outputs come first and then the inputs.
    pub locals: Table<LocalId, Piece>,
    pub output_count: usize,
    pub input_count: usize,
    pub exprs: Table<ExprId, Expr>,
    pub stmts: Vec<Stmt>,
    pub label_count: u32,
    pub has_loop: bool,
}

impl Action {
    /// Calls `visit` on each expression, in the order in which they are computed.
    pub fn each_expr(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        match self {
            Action::Store { to: a, value: b, .. }
            | Action::Copy { to: a, from: b, .. }
            | Action::Branch { a, b, .. } => {
                visit(a);
                visit(b);
            }
            Action::Zero { to: expr, .. } | Action::Switch { value: expr, .. } => visit(expr),
            Action::Call(call) => {
                if let Callee::Indirect(callee) = &mut call.callee {
                    visit(callee);
                }
                call.inputs.iter_mut().chain(&mut call.outputs).for_each(|(_, expr)| visit(expr));
            }
            Action::Native { args, result, .. } => args.iter_mut().chain(result).for_each(visit),
            _ => {}
        }
    }

    pub fn each_target(&mut self, mut visit: impl FnMut(&mut Label)) {
        match self {
            Action::Jump(target) | Action::Branch { target, .. } => visit(target),
            Action::Switch { arms, otherwise, .. } => {
                arms.iter_mut().for_each(|arm| visit(&mut arm.target));
                visit(otherwise);
            }
            _ => {}
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Action::Jump(_) | Action::Switch { .. } | Action::Return | Action::Unreachable)
    }
}

/// Where `value` leads.
pub fn select_arm(arms: &[Arm], value: i64) -> Option<Label> {
    arms.get(arms.partition_point(|arm| arm.last < value)).filter(|arm| arm.first <= value).map(|arm| arm.target)
}

impl Body {
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn interface_count(&self) -> usize {
        self.output_count + self.input_count
    }

    /// Where each local is if they all lie in order, and the size of that frame.
    pub fn frame_layout(&self) -> (Table<LocalId, u32>, u32) {
        let mut size: u32 = 0;
        let place = |local: &Piece| {
            let end: u32 = size.saturating_add(local.slot_size());
            std::mem::replace(&mut size, end)
        };
        (self.locals.rows().iter().map(place).collect(), size)
    }

    /// The index of each label's statement.
    pub fn label_indices(&self) -> Table<Label, usize> {
        let mut indices: Table<Label, usize> = Table::filled(self.label_count as usize, 0);
        for (index, stmt) in self.stmts.iter().enumerate() {
            if let Action::Label(label) = stmt.action {
                indices[label] = index;
            }
        }
        indices
    }

    pub fn constant(&mut self, value: u64) -> ExprId {
        self.exprs.push(Expr::Const(value))
    }

    pub fn as_constant(&self, expr: ExprId) -> Option<u64> {
        if let Expr::Const(value) = self.exprs[expr] { Some(value) } else { None }
    }

    pub fn address(&mut self, local: LocalId) -> ExprId {
        self.exprs.push(Expr::Address(local, 0))
    }

    pub fn load(&mut self, width: Width, address: ExprId) -> ExprId {
        self.exprs.push(Expr::Load(width, address))
    }

    /// Whether the value of `expr` is surely one of that width.
    pub fn is_within(&self, expr: ExprId, width: Width) -> bool {
        match self.exprs[expr] {
            _ if width == Width::W64 => true,
            Expr::Const(value) => width.extend(value) == value,
            Expr::Load(inner, _) | Expr::Unary(Unary::Narrow(inner), _) => width.holds(inner),
            Expr::Unary(Unary::FloatTo32, _) => width == Width::U32,
            Expr::Binary(Binary::Compare(_), ..) => true,
            Expr::Binary(Binary::And, _, mask) => {
                self.as_constant(mask).is_some_and(|mask| mask < 1 << 63 && width.extend(mask) == mask)
            }
            _ => false,
        }
    }

    pub fn unary(&mut self, op: Unary, a: ExprId) -> ExprId {
        match (op, self.exprs[a]) {
            (_, Expr::Const(value)) => self.constant(op.apply(value)),
            (Unary::Narrow(width), _) if self.is_within(a, width) => a,
            _ => self.exprs.push(Expr::Unary(op, a)),
        }
    }

    pub fn binary(&mut self, op: Binary, a: ExprId, b: ExprId) -> ExprId {
        let folded: Option<Expr> = match (self.exprs[a], self.exprs[b]) {
            (Expr::Const(a), Expr::Const(b)) => op.apply(a, b).map(Expr::Const),
            (_, Expr::Const(b)) if op.is_identity(b) => return a,
            (Expr::Address(local, offset), Expr::Const(more)) if op == Binary::Add => {
                let sum: u64 = u64::from(offset).wrapping_add(more);
                (sum <= self.locals[local].size().into()).then_some(Expr::Address(local, sum as u32))
            }
            (Expr::Binary(Binary::Add, base, first), Expr::Const(_))
                if op == Binary::Add && self.as_constant(first).is_some() =>
            {
                let sum: ExprId = self.binary(Binary::Add, first, b);
                return self.binary(Binary::Add, base, sum);
            }
            _ => None,
        };
        self.exprs.push(folded.unwrap_or(Expr::Binary(op, a, b)))
    }

    /// `op` with a constant on the right.
    pub fn with_constant(&mut self, op: Binary, a: ExprId, b: u64) -> ExprId {
        let b: ExprId = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn offset(&mut self, address: ExprId, offset: u32) -> ExprId {
        if offset == 0 { address } else { self.with_constant(Binary::Add, address, offset.into()) }
    }

    /// Whether `test` holds for the expression or any part of it.
    pub fn any(&self, expr: ExprId, test: &mut impl FnMut(Expr) -> bool) -> bool {
        test(self.exprs[expr])
            || match self.exprs[expr] {
                Expr::Const(_) | Expr::Address(..) => false,
                Expr::Load(_, a) | Expr::Unary(_, a) | Expr::After(_, a) => self.any(a, test),
                Expr::Binary(_, a, b) => self.any(a, test) || self.any(b, test),
            }
    }
}
