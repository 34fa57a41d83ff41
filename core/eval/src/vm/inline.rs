//! Copies small callees into their caller.

use std::rc::Rc;

use super::usage::{self, Usage};
use super::{Spot, SpotId};
use crate::ids::Table;
use crate::ir::{Action, Body, Call, Callee, Expr, ExprId, Label, LocalId, Piece, Stmt};
use crate::machine::{FunctionId, Machine};

const MAX_CALLEE_STMTS: usize = 48;
/// A loop outweighs the call around it, unless it is tiny.
const MAX_LOOPING_CALLEE_STMTS: usize = 12;
const MAX_CALLEE_FRAME: u32 = 512;
const MAX_DEPTH: usize = 8;
/// How many statements inlining may add for one of a function's own calls, and for all of them.
const MAX_GROWTH_PER_CALL: usize = 120;
const MAX_GROWTH: usize = 6000;

/// Which of a function's calls are worth replacing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Loops,
    Everywhere,
}

pub struct Inlined {
    pub body: Body,
    pub spot_of_stmt: Vec<SpotId>,
    pub spots: Table<SpotId, Spot>,
}

struct Inliner<'i, 'm, 'a> {
    machine: &'i mut Machine<'m, 'a>,
    out: Inlined,
    /// The functions being copied, outermost first.
    open: Vec<FunctionId>,
    /// Whether each statement of the function itself is worth inlining in.
    is_hot: Vec<bool>,
    growth_left: usize,
    growth_left_for_call: usize,
    /// What the inlined calls cost. It is charged with the next steps, or else with the first.
    steps_owed: u32,
}

/// One copy of a function.
struct Instance<'b> {
    body: &'b Body,
    first_local: u32,
    first_label: u32,
    /// The inputs that stand for a constant or for the address of a local.
    known_inputs: Vec<(LocalId, ExprId)>,
    exprs: Table<ExprId, Option<ExprId>>,
}

pub fn flatten(machine: &mut Machine<'_, '_>, function: FunctionId, body: &Body, reach: Reach) -> Inlined {
    let empty = Body { output_count: body.output_count, input_count: body.input_count, ..Body::default() };
    let out = Inlined { body: empty, spot_of_stmt: Vec::new(), spots: Table::default() };
    let is_hot: Vec<bool> = if reach == Reach::Loops { body.find_loops() } else { vec![true; body.stmts.len()] };
    let mut inliner = Inliner {
        machine,
        out,
        open: Vec::new(),
        is_hot,
        growth_left: MAX_GROWTH,
        growth_left_for_call: 0,
        steps_owed: 0,
    };
    let mut instance: Instance = inliner.instantiate(body);
    inliner.copy(function, &mut instance, None);
    if let Some(Stmt { action: Action::Steps(steps), .. }) = inliner.out.body.stmts.first_mut() {
        *steps += inliner.steps_owed;
    }
    inliner.out
}

impl Inliner<'_, '_, '_> {
    fn instantiate<'b>(&mut self, body: &'b Body) -> Instance<'b> {
        let (first_local, first_label) = (self.out.body.locals.len() as u32, self.out.body.label_count);
        body.locals.rows().iter().for_each(|&local| _ = self.out.body.locals.push(local));
        self.out.body.label_count += body.label_count;
        Instance {
            body,
            first_local,
            first_label,
            known_inputs: Vec::new(),
            exprs: Table::filled(body.exprs.len(), None),
        }
    }

    fn push(&mut self, action: Action, spot: SpotId) {
        self.out.body.stmts.push(Stmt { action, pos: self.out.spots[spot].pos });
        self.out.spot_of_stmt.push(spot);
    }

    fn expr(&mut self, instance: &mut Instance<'_>, expr: ExprId) -> ExprId {
        if let Some(copy) = instance.exprs[expr] {
            return copy;
        }
        let copy: ExprId = match instance.body.exprs[expr] {
            Expr::Const(value) => self.out.body.constant(value),
            Expr::Address(local, offset) => {
                self.out.body.exprs.push(Expr::Address(LocalId(instance.first_local + local.0), offset))
            }
            Expr::Load(width, address) => {
                let is_it = |known: &&(LocalId, ExprId)| {
                    instance.body.exprs[address] == Expr::Address(known.0, 0)
                        && instance.body.locals[known.0] == Piece::Scalar(width)
                };
                match instance.known_inputs.iter().find(is_it) {
                    Some(&(_, value)) => value,
                    None => {
                        let address: ExprId = self.expr(instance, address);
                        self.out.body.load(width, address)
                    }
                }
            }
            Expr::Unary(op, a) => {
                let a: ExprId = self.expr(instance, a);
                self.out.body.unary(op, a)
            }
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expr(instance, a), self.expr(instance, b));
                self.out.body.binary(op, a, b)
            }
            Expr::After(..) => unreachable!("the lowering settles every expression"),
        };
        *instance.exprs[expr].insert(copy)
    }

    /// `caller` is the call that this copy replaces, and the label that it returns to.
    fn copy(&mut self, function: FunctionId, instance: &mut Instance<'_>, caller: Option<(SpotId, Label)>) {
        self.open.push(function);
        let stmts: &[Stmt] = &instance.body.stmts;
        for (index, stmt) in stmts.iter().enumerate() {
            let spot: SpotId =
                self.out.spots.push(Spot { function, pos: stmt.pos, caller: caller.map(|caller| caller.0) });
            let mut action: Action = stmt.action.clone();
            action.each_expr(|expr| *expr = self.expr(instance, *expr));
            action.each_target(|target| target.0 += instance.first_label);
            if caller.is_none() {
                self.growth_left_for_call =
                    if self.is_hot[index] { MAX_GROWTH_PER_CALL.min(self.growth_left) } else { 0 };
            }
            let is_cold: bool = matches!(stmts.get(index + 1), Some(Stmt { action: Action::Unreachable, .. }));
            match (action, caller) {
                (Action::Label(label), _) => self.push(Action::Label(Label(label.0 + instance.first_label)), spot),
                (Action::Return, Some((_, end))) => self.push(Action::Jump(end), spot),
                (Action::Steps(steps), Some(_)) if index == 0 => self.steps_owed += steps,
                (Action::Steps(steps), _) => {
                    let owed: u32 = std::mem::take(&mut self.steps_owed);
                    self.push(Action::Steps(steps + owed), spot);
                }
                (Action::Call(call), _) if !is_cold && self.try_inline(&call, spot) => {}
                (action, _) => self.push(action, spot),
            }
        }
        self.open.pop();
    }

    fn inlinable(&mut self, call: &Call) -> Option<(FunctionId, Rc<Body>)> {
        let callee: FunctionId = match call.callee {
            Callee::Direct(function) => function,
            Callee::Indirect(address) => self.machine.state.function_at(self.out.body.as_constant(address)?).ok()?,
        };
        if self.growth_left_for_call == 0 || self.open.len() > MAX_DEPTH || self.open.contains(&callee) {
            return None;
        }
        // If it cannot be lowered, the call reports that, should it ever be made.
        let body: Rc<Body> = self.machine.body(callee).ok()?;
        let passed = call.outputs.iter().chain(&call.inputs).map(|(piece, _)| piece);
        let fits: bool = body.output_count == call.outputs.len()
            && passed.take(body.interface_count()).eq(&body.locals.rows()[..body.interface_count()]);
        let limit: usize = if body.has_loop { MAX_LOOPING_CALLEE_STMTS } else { MAX_CALLEE_STMTS };
        let is_small: bool =
            body.stmts.len() <= limit.min(self.growth_left_for_call) && body.frame_layout().1 <= MAX_CALLEE_FRAME;
        (fits && is_small).then_some((callee, body))
    }

    fn try_inline(&mut self, call: &Call, spot: SpotId) -> bool {
        let Some((callee, body)) = self.inlinable(call) else { return false };
        self.growth_left -= body.stmts.len();
        self.growth_left_for_call -= body.stmts.len();
        let (mut instance, usages): (Instance, Table<LocalId, Usage>) = (self.instantiate(&body), usage::survey(&body));
        let inputs = body.locals.ids().take(body.interface_count()).skip(body.output_count);
        for (local, &(piece, arg)) in inputs.zip(&call.inputs) {
            let to: ExprId = self.out.body.address(LocalId(instance.first_local + local.0));
            let is_fixed: bool = matches!(self.out.body.exprs[arg], Expr::Const(_) | Expr::Address(..));
            match piece {
                Piece::Scalar(_) if is_fixed && usages[local].fits_registers() && !usages[local].needs_place => {
                    instance.known_inputs.push((local, arg));
                }
                Piece::Scalar(width) => self.push(Action::Store { width, to, value: arg }, spot),
                Piece::Bytes(size) => self.push(Action::Copy { to, from: arg, size }, spot),
            }
        }
        let end: Label = self.out.body.new_label();
        self.copy(callee, &mut instance, Some((spot, end)));
        self.push(Action::Label(end), spot);
        for (local, &(piece, to)) in (instance.first_local..).zip(&call.outputs) {
            let from: ExprId = self.out.body.address(LocalId(local));
            let action: Action = match piece {
                Piece::Scalar(width) => Action::Store { width, to, value: self.out.body.load(width, from) },
                Piece::Bytes(size) => Action::Copy { to, from, size },
            };
            self.push(action, spot);
        }
        true
    }
}
