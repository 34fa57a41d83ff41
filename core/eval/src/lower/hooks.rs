//! Calls of lifetime hooks, and the hooks of the types that do not define their own.

use aowlsem_ir::Hook;
use aowlsem_nif::{Node, Sym, Tag};

use super::{Lowerer, Owner, Value, Want};
use crate::failure::Outcome;
use crate::ir::{Action, Binary, ExprId, Label, Piece, Test, Width};
use crate::machine::Origin;
use crate::natives::Native;
use crate::types::{Field, Part, Record, Shape, Signature, Ty};

/// The operands of a hook are addresses: the target and then, for one that copies, the source.
fn copies(hook: Hook) -> bool {
    matches!(hook, Hook::Dup | Hook::Copy | Hook::Sink)
}

impl<'a> Lowerer<'_, 'a> {
    /// `(destroy x)` and the other magics that name a hook.
    pub fn explicit_hook(&mut self, node: Node<'a>, want: Want) -> Outcome<Value> {
        let hook: Hook = Hook::ALL.into_iter().find(|hook| node.is(hook.tag())).unwrap_or(Hook::Trace);
        let operand: Value = self.value(node.kid(0), Want::Borrow)?;
        let operand: Value = self.through_borrow(operand)?;
        let (ty, address) = (operand.ty, self.address_of(operand)?);
        match hook {
            Hook::Dup if !self.machine.state.types.needs(ty, hook) && want == Want::Borrow => return Ok(operand),
            Hook::Dup => {
                return self.defer(|this| {
                    let copy: Value = this.temporary(ty);
                    this.call_hook(hook, ty, &[copy.expr, address]).map(|()| copy)
                });
            }
            Hook::Copy | Hook::Sink => {
                let source: Value = self.value(node.kid(1), Want::Borrow)?;
                let source: Value = self.coerce(source, ty)?;
                let source: ExprId = self.address_of(source)?;
                self.call_hook(hook, ty, &[address, source])?;
            }
            Hook::Destroy if self.has_virtual_destructor(ty) => self.destroy_by_class(address),
            Hook::Destroy | Hook::WasMoved => self.request_hook(hook, ty, address),
            Hook::Trace => {
                let context: Value = self.borrowed(node.kid(1))?;
                if let Some(routine) = self.info(ty).own_hooks[hook] {
                    self.call_named(routine, &[operand, context])?;
                }
            }
        }
        self.settle(address);
        Ok(self.void())
    }

    pub fn call_hook(&mut self, hook: Hook, ty: Ty, operands: &[ExprId]) -> Outcome<()> {
        if !self.machine.state.types.needs(ty, hook) {
            return if copies(hook) { self.store(operands[0], Value::place(ty, operands[1])) } else { Ok(()) };
        }
        match (self.info(ty).own_hooks[hook], self.info(ty).based_on) {
            (Some(routine), _) => self.call_own_hook(hook, routine, ty, operands),
            (None, Some(base)) => self.call_hook(hook, base, operands),
            (None, None) => {
                let callee = self.direct(Origin::Hook(hook, ty));
                self.observe_call_site();
                self.call_with_pointers(callee, operands);
                Ok(())
            }
        }
    }

    fn call_own_hook(&mut self, hook: Hook, routine: Sym, ty: Ty, operands: &[ExprId]) -> Outcome<()> {
        let head: Node<'a> = self.routine_head(routine)?;
        let signature: &'a Signature<'a> = self.machine.signature(head)?;
        let mut args: Vec<Value> = Vec::new();
        for (&address, param) in operands[usize::from(hook == Hook::Dup)..].iter().zip(signature.params) {
            let is_borrow: bool = matches!(self.info(param.ty).shape, Shape::Borrow(_));
            args.push(if is_borrow { Value::scalar(param.ty, address) } else { Value::place(param.ty, address) });
        }
        let callee = self.direct(Origin::Routine(routine));
        let (result, _) = self.emit_call(callee, signature, &args, None)?;
        if hook == Hook::Dup { self.store(operands[0], Value { ty, ..result }.owned_by(Owner::Nobody)) } else { Ok(()) }
    }

    /// The body of `Origin::Hook`.
    pub fn derived_hook(&mut self, hook: Hook, ty: Ty) -> Outcome<()> {
        self.is_derived = true;
        let operands: Vec<ExprId> = (0..=u32::from(copies(hook))).map(|_| self.declare_pointer_input()).collect();
        if !self.machine.state.types.needs(ty, hook) || self.info(ty).own_hooks[hook].is_some() {
            return self.call_hook(hook, ty, &operands);
        }
        match self.info(ty).shape {
            Shape::Record(record) => self.record_hook(hook, ty, record, &operands),
            Shape::Array { element, count, .. } => self.array_hook(hook, element, count, &operands),
            _ => self.counted_hook(hook, ty, &operands),
        }
    }

    fn shifted(&mut self, operands: &[ExprId], offset: u32) -> Vec<ExprId> {
        operands.iter().map(|&operand| self.body.offset(operand, offset)).collect()
    }

    /// An object is destroyed from its last field to its parent, and a tuple from its first field on.
    fn record_hook(&mut self, hook: Hook, ty: Ty, record: &'a Record<'a>, operands: &[ExprId]) -> Outcome<()> {
        if hook == Hook::Destroy && record.name.is_some() {
            record.parts.iter().rev().try_for_each(|&part| self.part_hook(hook, record, part, operands))?;
            return record.parent.map_or(Ok(()), |parent| self.call_hook(hook, parent, operands));
        }
        let has_variants: bool = record.parts.iter().any(|part| matches!(part, Part::Variant { .. }));
        if matches!(hook, Hook::Copy | Hook::Sink) && has_variants {
            return self.overwrite(Value::place(ty, operands[0]), Value::place(ty, operands[1]), true);
        }
        if hook == Hook::Dup {
            self.store(operands[0], Value::place(ty, operands[1]))?;
        }
        record.parent.map_or(Ok(()), |parent| self.call_hook(hook, parent, operands))?;
        if hook != Hook::Dup {
            self.set_class(ty, operands[0])?;
        }
        record.parts.iter().try_for_each(|&part| self.part_hook(hook, record, part, operands))
    }

    fn part_hook(&mut self, hook: Hook, record: &'a Record<'a>, part: Part<'a>, operands: &[ExprId]) -> Outcome<()> {
        let (Part::Field(index) | Part::Variant { selector: index, .. }) = part;
        let field: Field<'a> = record.fields[index];
        let addresses: Vec<ExprId> = self.shifted(operands, field.offset);
        let is_active: bool = !field.is_cursor && self.machine.state.types.needs(field.ty, hook);
        let branches: &[(Node<'a>, &[Part<'a>])] = match part {
            Part::Variant { branches, .. } => branches,
            Part::Field(_) if is_active => return self.call_hook(hook, field.ty, &addresses),
            Part::Field(_) if matches!(hook, Hook::Copy | Hook::Sink) => {
                return self.store(addresses[0], Value::place(field.ty, addresses[1]));
            }
            Part::Field(_) => return Ok(()),
        };
        // The bytes may be anything here, so a reset object gets the first branch.
        if let (Hook::WasMoved, Some((ranges, _))) = (hook, branches.first()) {
            let first: Node<'a> = ranges.kid(0);
            let value: Value = self.plain_value(if first.is(Tag::Range) { first.kid(0) } else { first })?;
            self.store(addresses[0], Value { ty: field.ty, ..value })?;
        }
        let labels: Vec<Label> = branches.iter().map(|_| self.body.new_label()).collect();
        let end: Label = self.body.new_label();
        let choices: Vec<(Node<'a>, Label)> = branches.iter().map(|branch| branch.0).zip(labels.clone()).collect();
        let otherwise: Label = choices.last().filter(|(ranges, _)| ranges.is_empty()).map_or(end, |last| last.1);
        self.select(Value::place(field.ty, addresses[0]), &choices, otherwise)?;
        for (&(_, parts), label) in branches.iter().zip(labels) {
            self.label(label);
            parts.iter().try_for_each(|&part| self.part_hook(hook, record, part, operands))?;
            self.jump(end);
        }
        self.label(end);
        Ok(())
    }

    fn array_hook(&mut self, hook: Hook, element: Ty, count: u32, operands: &[ExprId]) -> Outcome<()> {
        let counter: ExprId = self.new_local(Piece::Scalar(Width::W64)).1;
        let (index, limit) = (self.body.load(Width::W64, counter), self.constant(count.into()));
        let (top, end) = (self.body.new_label(), self.body.new_label());
        self.store_constant(Width::W64, counter, 0);
        self.label(top);
        self.branch(Test::Le, limit, index, end);
        self.body.stmts.extend(self.steps_for(0));
        let offset: ExprId = self.body.with_constant(Binary::Mul, index, self.info(element).size.into());
        let addresses: Vec<ExprId> =
            operands.iter().map(|&array| self.body.binary(Binary::Add, array, offset)).collect();
        self.call_hook(hook, element, &addresses)?;
        let value: ExprId = self.body.offset(index, 1);
        self.emit(Action::Store { width: Width::W64, to: counter, value });
        self.jump(top);
        self.label(end);
        Ok(())
    }

    /// A hook of a `ref` or a closure, whose last word points to a count of its other owners.
    fn counted_hook(&mut self, hook: Hook, ty: Ty, operands: &[ExprId]) -> Outcome<()> {
        let last_word: u32 = self.info(ty).size / self.word() - 1;
        let cell: ExprId = self.load_word(operands[operands.len() - 1], last_word);
        match hook {
            Hook::WasMoved => self.zero(ty, operands[0]),
            Hook::Destroy => return self.release(cell, |this, cell| this.destroy_referent(ty, cell)),
            Hook::Dup => {
                let cell: ExprId = self.snapshot(cell);
                self.when(cell, true, |this| {
                    this.add_to_count(cell, 1);
                    Ok(())
                })?;
                return self.store(operands[0], Value::place(ty, operands[1]));
            }
            Hook::Copy | Hook::Sink => {
                return self.overwrite(Value::place(ty, operands[0]), Value::place(ty, operands[1]), true);
            }
            Hook::Trace => {}
        }
        Ok(())
    }

    /// Gives the new count.
    pub fn add_to_count(&mut self, cell: ExprId, change: i64) -> ExprId {
        let count: ExprId = self.body.load(Width::of(self.word(), true), cell);
        let count: ExprId = self.body.with_constant(Binary::Add, count, change as u64);
        let count: ExprId = self.snapshot(count);
        self.store_word(cell, 0, count);
        count
    }

    /// Drops one owner of a counted cell. After the last, `destroy` runs and the cell is freed.
    pub fn release(&mut self, cell: ExprId, destroy: impl FnOnce(&mut Self, ExprId) -> Outcome<()>) -> Outcome<()> {
        let (cell, zero, end) = (self.snapshot(cell), self.constant(0), self.body.new_label());
        self.branch(Test::Eq, cell, zero, end);
        let count: ExprId = self.add_to_count(cell, -1);
        self.branch(Test::Le, zero, count, end);
        destroy(self, cell)?;
        self.observe_release(cell);
        self.native_effect(Native::Free, &[cell]);
        self.label(end);
        Ok(())
    }

    fn destroy_referent(&mut self, ty: Ty, cell: ExprId) -> Outcome<()> {
        if let Shape::Closure(_) = self.info(ty).shape {
            // As in the native build, a closure does not know what its environment holds, and only frees it.
            self.free_attachment(cell);
            return Ok(());
        }
        let referent: Value = self.dereference(Value::scalar(ty, cell))?;
        if self.has_virtual_destructor(referent.ty) {
            self.destroy_by_class(referent.expr);
            return Ok(());
        }
        self.call_hook(Hook::Destroy, referent.ty, &[referent.expr])
    }
}
