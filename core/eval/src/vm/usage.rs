//! How a function uses each of its locals.

use crate::ids::Table;
use crate::ir::{Action, Body, Callee, Expr, ExprId, LocalId, Piece, Width};

/// A value up to this size is copied word by word, so that it can live in registers.
pub const MAX_SPLIT_SIZE: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// It is written, or read other than as a scalar.
    pub needs_place: bool,
    /// Its address is used for more than reading and writing it in place.
    pub escapes: bool,
    /// It must lie in memory as it is, because it is large or because its words are not always accessed alike.
    is_irregular: bool,
    /// How each of its words is accessed.
    widths: [Option<Width>; MAX_SPLIT_SIZE as usize / 8],
}

impl Usage {
    pub fn fits_registers(&self) -> bool {
        !self.escapes && !self.is_irregular
    }
}

/// The offset and width of each scalar that covers a piece.
pub fn scalars(piece: Piece) -> impl Iterator<Item = (u32, Width)> {
    let width_at = move |offset: u32| match piece {
        Piece::Scalar(width) => width,
        Piece::Bytes(size) => Width::of(1 << (size - offset).min(8).ilog2(), false),
    };
    let from = move |offset: u32| (offset < piece.size()).then(|| (offset, width_at(offset)));
    std::iter::successors(from(0), move |&(offset, width)| from(offset + width.bytes()))
}

struct Survey<'b> {
    body: &'b Body,
    usages: Table<LocalId, Usage>,
}

pub fn survey(body: &Body) -> Table<LocalId, Usage> {
    let mut survey = Survey { body, usages: Table::filled(body.locals.len(), Usage::default()) };
    for local in body.locals.ids() {
        survey.usages[local].is_irregular = body.locals[local].size() > MAX_SPLIT_SIZE;
        if (local.0 as usize) < body.interface_count() {
            // Only a scalar arrives extended to a word.
            let piece: Piece = body.locals[local];
            let is_scalar: bool = matches!(piece, Piece::Scalar(_));
            survey.record(local, 0, if is_scalar { piece } else { Piece::Bytes(piece.slot_size()) });
        }
    }
    body.stmts.iter().for_each(|stmt| survey.action(&stmt.action));
    survey.usages
}

impl Survey<'_> {
    fn action(&mut self, action: &Action) {
        match *action {
            Action::Store { width, to, value } => {
                self.access(to, Piece::Scalar(width), true);
                self.value(value);
            }
            Action::Copy { to, from, size } => {
                self.access(to, Piece::Bytes(size), true);
                self.access(from, Piece::Bytes(size), false);
            }
            Action::Zero { to, size } => self.access(to, Piece::Bytes(size), true),
            Action::Branch { a, b, .. } => [a, b].into_iter().for_each(|operand| self.value(operand)),
            Action::Switch { value, .. } => self.value(value),
            Action::Call(ref call) => {
                if let Callee::Indirect(callee) = call.callee {
                    self.value(callee);
                }
                for &(piece, expr) in &call.inputs {
                    if let Piece::Scalar(_) = piece { self.value(expr) } else { self.access(expr, piece, false) }
                }
                call.outputs.iter().for_each(|&(piece, to)| self.access(to, piece, true));
            }
            Action::Native { ref args, result, .. } => {
                args.iter().for_each(|&arg| self.value(arg));
                result.into_iter().for_each(|to| self.access(to, Piece::Scalar(Width::W64), true));
            }
            _ => {}
        }
    }

    fn value(&mut self, expr: ExprId) {
        match self.body.exprs[expr] {
            Expr::Const(_) => {}
            Expr::Address(local, _) => self.usages[local].escapes = true,
            Expr::Load(width, address) => self.access(address, Piece::Scalar(width), false),
            Expr::Unary(_, a) | Expr::After(_, a) => self.value(a),
            Expr::Binary(_, a, b) => [a, b].into_iter().for_each(|operand| self.value(operand)),
        }
    }

    fn access(&mut self, address: ExprId, piece: Piece, is_write: bool) {
        let Expr::Address(local, offset) = self.body.exprs[address] else { return self.value(address) };
        self.usages[local].needs_place |= is_write || matches!(piece, Piece::Bytes(_));
        self.record(local, offset, piece);
    }

    fn record(&mut self, local: LocalId, start: u32, piece: Piece) {
        let usage: &mut Usage = &mut self.usages[local];
        usage.is_irregular |= start + piece.size() > self.body.locals[local].slot_size();
        if usage.is_irregular {
            return;
        }
        for (offset, width) in scalars(piece) {
            let known: &mut Option<Width> = &mut usage.widths[(start + offset) as usize / 8];
            usage.is_irregular |= !(start + offset).is_multiple_of(8) || *known.get_or_insert(width) != width;
        }
    }
}
