//! Building statements and values.

use aowlsem_nif::Node;

use super::{Lowerer, Note, Owner, Value};
use crate::failure::{Outcome, invalid};
use crate::ir::{Action, Binary, Call, Callee, Expr, ExprId, Label, LocalId, NoteId, Piece, Stmt, Test, Width};
use crate::machine::{Origin, with_stack};
use crate::natives::Native;
use crate::types::{Ty, TypeInfo};

impl Value {
    pub fn scalar(ty: Ty, expr: ExprId) -> Value {
        Value { ty, expr, is_place: false, owner: Owner::Other }
    }

    pub fn place(ty: Ty, address: ExprId) -> Value {
        Value { ty, expr: address, is_place: true, owner: Owner::Other }
    }

    pub fn owned_by(self, owner: Owner) -> Value {
        Value { owner, ..self }
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub fn info(&self, ty: Ty) -> &TypeInfo<'a> {
        &self.machine.state.types[ty]
    }

    pub fn word(&self) -> u32 {
        self.machine.state.types.word
    }

    pub fn word_width(&self) -> Width {
        self.machine.state.types.word_width()
    }

    pub fn locate(&mut self, node: Node<'_>) {
        self.pos = node.pos().or(self.pos);
    }

    /// Appends a statement, after whatever its expressions were waiting for.
    pub fn emit(&mut self, mut action: Action) {
        action.each_expr(|expr| *expr = self.settle(*expr));
        self.body.stmts.push(Stmt { action, pos: self.pos });
    }

    pub fn note(&mut self, note: Note) -> NoteId {
        let id: NoteId = self.notes.push(note);
        self.emit(Action::Note(id));
        id
    }

    /// Emits what `expr` was waiting for, and gives the pure expression that is left.
    pub fn settle(&mut self, expr: ExprId) -> ExprId {
        match self.body.exprs[expr] {
            Expr::Const(_) | Expr::Address(..) => expr,
            Expr::After(block, value) => {
                self.body.stmts.append(&mut self.blocks[block]);
                value
            }
            Expr::Load(width, address) => {
                let settled: ExprId = self.settle(address);
                if settled == address { expr } else { self.body.load(width, settled) }
            }
            Expr::Unary(op, a) => {
                let settled: ExprId = self.settle(a);
                if settled == a { expr } else { self.body.unary(op, settled) }
            }
            Expr::Binary(op, a, b) => {
                let settled: (ExprId, ExprId) = with_stack(|| (self.settle(a), self.settle(b)));
                if settled == (a, b) { expr } else { self.body.binary(op, settled.0, settled.1) }
            }
        }
    }

    /// The value that `build` gives, whose statements run only once it is needed.
    pub fn defer(&mut self, build: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        let start: usize = self.body.stmts.len();
        let value: Value = build(self)?;
        let expr: ExprId = self.settle(value.expr);
        if self.body.stmts.len() == start {
            return Ok(Value { expr, ..value });
        }
        let block = self.blocks.push(self.body.stmts.split_off(start));
        Ok(Value { expr: self.body.exprs.push(Expr::After(block, expr)), ..value })
    }

    pub fn constant(&mut self, value: u64) -> ExprId {
        self.body.constant(value)
    }

    pub fn literal(&mut self, ty: Ty, value: u64) -> Value {
        Value::scalar(ty, self.constant(value)).owned_by(Owner::Literal)
    }

    pub fn void(&mut self) -> Value {
        self.literal(Ty::VOID, 0)
    }

    pub fn new_local(&mut self, piece: Piece) -> (LocalId, ExprId) {
        let local: LocalId = self.body.locals.push(piece);
        (local, self.body.address(local))
    }

    /// An uninitialised place for a value that is being made.
    pub fn temporary(&mut self, ty: Ty) -> Value {
        Value::place(ty, self.new_local(self.info(ty).piece()).1).owned_by(Owner::Nobody)
    }

    /// The present value of `expr`, however its operands change later.
    pub fn snapshot(&mut self, expr: ExprId) -> ExprId {
        let value: ExprId = self.settle(expr);
        if let Expr::Const(_) | Expr::Address(..) = self.body.exprs[value] {
            return value;
        }
        let to: ExprId = self.new_local(Piece::Scalar(Width::W64)).1;
        self.emit(Action::Store { width: Width::W64, to, value });
        self.body.load(Width::W64, to)
    }

    pub fn scalar_of(&mut self, value: Value) -> Outcome<ExprId> {
        match self.info(value.ty).width() {
            _ if !value.is_place => Ok(value.expr),
            Some(width) => Ok(self.body.load(width, value.expr)),
            None => invalid(format!("a value of type `{}` is used as a scalar", self.machine.show_type(value.ty))),
        }
    }

    pub fn address_of(&mut self, value: Value) -> Outcome<ExprId> {
        if value.is_place {
            return Ok(value.expr);
        }
        let spilled: Value = self.defer(|this| {
            let temporary: Value = this.temporary(value.ty);
            this.store(temporary.expr, value).map(|()| temporary)
        })?;
        Ok(spilled.expr)
    }

    /// The value as a call takes it.
    pub fn piece_of(&mut self, value: Value) -> Outcome<(Piece, ExprId)> {
        match self.info(value.ty).piece() {
            piece @ Piece::Scalar(_) => Ok((piece, self.scalar_of(value)?)),
            piece => Ok((piece, self.address_of(value)?)),
        }
    }

    /// Copies the bytes of a value, without any hook.
    pub fn store(&mut self, to: ExprId, value: Value) -> Outcome<()> {
        if value.ty == Ty::VOID {
            self.settle(value.expr);
            return Ok(());
        }
        match self.piece_of(value)? {
            (Piece::Scalar(width), value) => self.emit(Action::Store { width, to, value }),
            (Piece::Bytes(size), from) => self.emit(Action::Copy { to, from, size }),
        }
        Ok(())
    }

    pub fn zero(&mut self, ty: Ty, to: ExprId) {
        match self.info(ty).piece() {
            Piece::Scalar(width) => self.store_constant(width, to, 0),
            Piece::Bytes(size) => self.emit(Action::Zero { to, size }),
        }
    }

    pub fn store_constant(&mut self, width: Width, to: ExprId, value: u64) {
        let value: ExprId = self.constant(value);
        self.emit(Action::Store { width, to, value });
    }

    /// The pointer that is `index` words from `address`.
    pub fn load_word(&mut self, address: ExprId, index: u32) -> ExprId {
        let address: ExprId = self.body.offset(address, index * self.word());
        self.body.load(self.word_width(), address)
    }

    pub fn store_word(&mut self, address: ExprId, index: u32, value: ExprId) {
        let to: ExprId = self.body.offset(address, index * self.word());
        self.emit(Action::Store { width: self.word_width(), to, value });
    }

    pub fn label(&mut self, label: Label) {
        self.emit(Action::Label(label));
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Action::Jump(label));
    }

    pub fn branch(&mut self, test: Test, a: ExprId, b: ExprId, target: Label) {
        let (a, b) = (self.settle(a), self.settle(b));
        match self.body.as_constant(a).zip(self.body.as_constant(b)) {
            Some((a, b)) if test.holds(a, b) => self.jump(target),
            Some(_) => {}
            None => self.emit(Action::Branch { test, a, b, target }),
        }
    }

    /// Jumps to `target` if whether `condition` is non-zero equals `sense`.
    pub fn branch_if(&mut self, condition: ExprId, sense: bool, target: Label) {
        let condition: ExprId = self.settle(condition);
        let (test, a, b) = match self.body.exprs[condition] {
            Expr::Binary(Binary::Compare(test), a, b) => (test, a, b),
            _ => (Test::Ne, condition, self.constant(0)),
        };
        let (test, a, b) = if sense { (test, a, b) } else { test.negated(a, b) };
        self.branch(test, a, b, target);
    }

    /// Emits code that runs only if whether `condition` is non-zero equals `sense`.
    pub fn when(
        &mut self,
        condition: ExprId,
        sense: bool,
        build: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let end: Label = self.body.new_label();
        self.branch_if(condition, !sense, end);
        build(self)?;
        self.label(end);
        Ok(())
    }

    pub fn compare(&mut self, test: Test, a: ExprId, b: ExprId) -> ExprId {
        self.body.binary(Binary::Compare(test), a, b)
    }

    pub fn native(&mut self, native: Native, args: &[ExprId]) -> ExprId {
        let address: ExprId = self.new_local(Piece::Scalar(Width::W64)).1;
        self.emit(Action::Native { native, args: args.into(), result: Some(address) });
        self.body.load(Width::W64, address)
    }

    pub fn native_effect(&mut self, native: Native, args: &[ExprId]) {
        self.emit(Action::Native { native, args: args.into(), result: None });
    }

    /// Calls a function of the engines' own making, which takes pointers and gives nothing.
    pub fn call_with_pointers(&mut self, callee: Callee, pointers: &[ExprId]) {
        let inputs = pointers.iter().map(|&pointer| (Piece::Scalar(self.word_width()), pointer)).collect();
        self.emit(Action::Call(Box::new(Call { callee, outputs: Default::default(), inputs })));
    }

    pub fn direct(&mut self, origin: Origin) -> Callee {
        Callee::Direct(self.machine.function(origin))
    }

    pub fn function_address(&mut self, origin: Origin) -> ExprId {
        let address: u64 = self.machine.function(origin).address();
        self.constant(address)
    }
}
