//! Handing values from owner to owner: moves, duplicates, and temporaries that a scope destroys.

use aowlsem_ir::Hook;
use aowlsem_nif::{Node, Sym};

use super::{Lowerer, Note, Owner, Path, Value, VarId, Want};
use crate::failure::Outcome;
use crate::ir::{ExprId, NoteId};
use crate::types::{Shape, Ty};

/// The reset of a moved place that other operands of the same call may still read.
pub struct LateMove {
    transfer: NoteId,
    place: Value,
}

impl<'a> Lowerer<'_, 'a> {
    /// Whether values of `ty` have an owner here.
    pub fn manages(&self, ty: Ty) -> bool {
        !self.is_unmanaged && self.machine.state.types.needs(ty, Hook::Destroy)
    }

    pub fn request_hook(&mut self, hook: Hook, ty: Ty, place: ExprId) {
        if self.machine.state.types.needs(ty, hook) {
            let place: ExprId = self.settle(place);
            self.note(Note::Hook { hook, ty, place });
        }
    }

    /// The value of `node` for a user that does not keep it.
    pub fn borrowed(&mut self, node: Node<'a>) -> Outcome<Value> {
        let value: Value = self.value(node, Want::Borrow)?;
        self.keep_in_scope(value)
    }

    /// Gives a value that has no owner to the innermost scope.
    pub fn keep_in_scope(&mut self, value: Value) -> Outcome<Value> {
        if value.owner != Owner::Nobody || !self.manages(value.ty) {
            return Ok(value);
        }
        let address: ExprId = self.address_of(value)?;
        let place = Value::place(value.ty, self.settle(address));
        self.own_in_scope(place);
        Ok(place)
    }

    /// As `keep_in_scope`, for a temporary that the native build treats as a variable, which its user moves from.
    pub fn keep_as_variable(&mut self, value: Value) -> Outcome<Value> {
        let kept: Value = self.keep_in_scope(value)?;
        let path = Path { var: VarId(self.var_count), sym: None, member: None };
        Ok(if kept.owner == value.owner { kept } else { kept.owned_by(Owner::Variable(path)) })
    }

    /// The value of `node` as a `ty`, for a user that becomes its owner.
    pub fn owned(&mut self, node: Node<'a>, ty: Ty) -> Outcome<Value> {
        let value: Value = self.value(node, Want::Own)?;
        let value: Value = self.coerce(value, ty)?;
        self.own(value)
    }

    /// The value itself if it has no owner, and otherwise one moved or duplicated from it.
    pub fn own(&mut self, value: Value) -> Outcome<Value> {
        if !self.is_held(value) {
            return Ok(value);
        }
        let transfer: Option<NoteId> = self.note_transfer(value);
        let is_late: bool =
            matches!(value.owner, Owner::Variable(path) if path.sym.is_some_and(|sym| self.is_read_twice(sym)));
        self.defer(|this| {
            let (source, copy) = (this.settled_place(value)?, this.temporary(value.ty));
            this.move_or_duplicate(copy.expr, source, transfer, is_late)?;
            Ok(copy)
        })
    }

    /// Moves a value out of its place whatever reads that later.
    pub fn force_move(&mut self, value: Value) -> Outcome<Value> {
        if !self.is_held(value) {
            return Ok(value);
        }
        self.defer(|this| {
            let (source, copy) = (this.settled_place(value)?, this.temporary(value.ty));
            this.store(copy.expr, source)?;
            this.request_hook(Hook::WasMoved, value.ty, source.expr);
            Ok(copy)
        })
    }

    /// Makes an uninitialised place the owner of `value`.
    pub fn transfer(&mut self, to: ExprId, value: Value) -> Outcome<()> {
        if !self.is_held(value) {
            return self.store(to, value);
        }
        let transfer: Option<NoteId> = self.note_transfer(value);
        let (to, source) = (self.settle(to), self.settled_place(value)?);
        self.move_or_duplicate(to, source, transfer, false)
    }

    /// Assigns to a place that owns its old value.
    pub fn overwrite(&mut self, target: Value, value: Value, may_overlap: bool) -> Outcome<()> {
        let ty: Ty = target.ty;
        if !self.manages(ty) {
            return self.store(target.expr, value);
        }
        let to: ExprId = self.snapshot(target.expr);
        if !self.is_held(value) {
            let value = Value { expr: if may_overlap { self.settle(value.expr) } else { value.expr }, ..value };
            self.request_hook(Hook::Destroy, ty, to);
            return self.store(to, value);
        }
        let transfer: Option<NoteId> = self.note_transfer(value);
        let source: Value = self.settled_place(value)?;
        // The old value of a ref may be all that keeps the new one alive.
        if !may_overlap && !matches!(self.info(ty).shape, Shape::Ref(_)) {
            self.request_hook(Hook::Destroy, ty, to);
            return self.move_or_duplicate(to, source, transfer, false);
        }
        let saved: Value = self.temporary(ty);
        self.only(transfer, true, |this| {
            this.store(saved.expr, source)?;
            this.request_hook(Hook::WasMoved, ty, source.expr);
            this.request_hook(Hook::Destroy, ty, to);
            this.store(to, saved)
        })?;
        self.only(transfer, false, |this| {
            this.store(saved.expr, Value::place(ty, to))?;
            this.call_hook(Hook::Dup, ty, &[to, source.expr])?;
            this.request_hook(Hook::Destroy, ty, saved.expr);
            Ok(())
        })
    }

    fn is_held(&self, value: Value) -> bool {
        !matches!(value.owner, Owner::Nobody | Owner::Literal) && self.manages(value.ty)
    }

    fn settled_place(&mut self, value: Value) -> Outcome<Value> {
        let address: ExprId = self.address_of(value)?;
        Ok(Value::place(value.ty, self.settle(address)))
    }

    fn note_transfer(&mut self, value: Value) -> Option<NoteId> {
        match value.owner {
            Owner::Variable(path) if value.is_place => Some(self.note(Note::Transfer(path))),
            _ => None,
        }
    }

    fn move_or_duplicate(&mut self, to: ExprId, source: Value, transfer: Option<NoteId>, is_late: bool) -> Outcome<()> {
        self.only(transfer, true, |this| {
            this.store(to, source)?;
            match transfer.filter(|_| is_late) {
                Some(transfer) => this.late_moves.push(LateMove { transfer, place: source }),
                None => this.request_hook(Hook::WasMoved, source.ty, source.expr),
            }
            Ok(())
        })?;
        self.only(transfer, false, |this| this.call_hook(Hook::Dup, source.ty, &[to, source.expr]))
    }

    /// Emits code for one outcome of a transfer. Where there is no transfer, nothing is moved.
    fn only(
        &mut self,
        transfer: Option<NoteId>,
        is_moved: bool,
        build: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let Some(transfer) = transfer else { return if is_moved { Ok(()) } else { build(self) } };
        let note: NoteId = self.note(Note::Only { transfer, is_moved, count: 0 });
        let start: usize = self.body.stmts.len();
        build(self)?;
        self.notes[note] = Note::Only { transfer, is_moved, count: self.body.stmts.len() - start };
        Ok(())
    }

    fn is_read_twice(&self, sym: Sym) -> bool {
        let mut count: usize = 0;
        self.enclosing.is_some_and(|call| {
            call.any(&mut |node| {
                count += usize::from(node.as_sym() == Some(sym));
                count > 1
            })
        })
    }

    /// Lowers a call or a constructor. After the outermost one, the places that it moved from are reset.
    pub fn operation(&mut self, node: Node<'a>, lower: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if self.enclosing.is_some() {
            return lower(self);
        }
        self.enclosing = Some(node);
        let value: Value = lower(self)?;
        self.enclosing = None;
        if self.late_moves.is_empty() {
            return Ok(value);
        }
        self.defer(|this| {
            let expr: ExprId = this.settle(value.expr);
            this.finish_moves_from(0)?;
            Ok(Value { expr, ..value })
        })
    }

    /// Resets the places of the late moves from index `first` on.
    pub fn finish_moves_from(&mut self, first: usize) -> Outcome<()> {
        for LateMove { transfer, place } in self.late_moves.split_off(first) {
            self.only(Some(transfer), true, |this| {
                this.request_hook(Hook::WasMoved, place.ty, place.expr);
                Ok(())
            })?;
        }
        Ok(())
    }
}
