//! Dynamic types: the table that each class has, method dispatch and `of`.

use aowlsem_ir::Hook;
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::{Lowerer, Value};
use crate::failure::{Outcome, invalid};
use crate::ir::{Callee, ExprId, Test, Width};
use crate::machine::{Machine, Origin};
use crate::types::{Shape, Signature, Ty};

/// The words of a class's table: how many ancestors it has, where their tables are listed, and its routines.
const DEPTH: u32 = 0;
const LINEAGE: u32 = 1;
const DESTRUCTOR: u32 = 2;
const FIRST_METHOD: u32 = 3;

impl Machine<'_, '_> {
    /// The methods of a class, in the order of its table. An override takes the place of what it overrides.
    fn method_table(&mut self, class: Ty) -> Vec<(Name, Sym)> {
        let mut table: Vec<(Name, Sym)> = Vec::new();
        for ancestor in self.state.types.lineage(class).into_iter().rev() {
            let Some(name) = self.state.types[ancestor].record().and_then(|record| record.name) else { continue };
            for (key, method) in self.source.methods(name) {
                match table.iter_mut().find(|entry| entry.0 == key) {
                    Some(entry) => entry.1 = method,
                    None => table.push((key, method)),
                }
            }
        }
        table
    }

    fn class_table(&mut self, ty: Ty) -> Outcome<u64> {
        let lineage: Vec<Ty> = self.state.types.lineage(ty);
        if let Some(&address) = self.state.statics.classes.get(&lineage[0]) {
            return Ok(address);
        }
        let mut words: Vec<u64> = vec![lineage.len() as u64 - 1, 0];
        words.push(self.function(Origin::Hook(Hook::Destroy, lineage[0])).address());
        for (_, method) in self.method_table(ty) {
            words.push(self.function(Origin::Routine(method)).address());
        }
        let word = self.state.types.word as usize;
        let address: u64 = self.state.memory.allocate_static((words.len() + lineage.len()) * word, word)?;
        self.state.statics.classes.insert(lineage[0], address);
        words[LINEAGE as usize] = address + (words.len() * word) as u64;
        for &ancestor in lineage.iter().rev() {
            words.push(self.class_table(ancestor)?);
        }
        let bytes: Vec<u8> = words.iter().flat_map(|value| value.to_le_bytes().into_iter().take(word)).collect();
        self.state.memory.write(address, &bytes).map(|()| address)
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub fn class_address(&mut self, ty: Ty) -> Outcome<u64> {
        self.machine.class_table(ty)
    }

    /// Records in an object what its type is, if it is of a kind that does.
    pub fn set_class(&mut self, ty: Ty, object: ExprId) -> Outcome<()> {
        if self.machine.state.types.has_class(ty) {
            let table: u64 = self.class_address(ty)?;
            self.store_constant(self.word_width(), object, table);
        }
        Ok(())
    }

    /// As in the native build, a class with nothing to destroy does not ask its subclasses either.
    pub fn has_virtual_destructor(&mut self, ty: Ty) -> bool {
        let own: Option<Sym> = self.info(ty).own_hooks[Hook::Destroy];
        self.machine.state.types.has_class(ty)
            && self.machine.state.types.needs(ty, Hook::Destroy)
            && own.is_none_or(|hook| self.machine.program().decl(hook).is(Tag::Method))
    }

    pub fn destroy_by_class(&mut self, object: ExprId) {
        let object: ExprId = self.snapshot(object);
        let table: ExprId = self.load_word(object, 0);
        let destructor: ExprId = self.load_word(table, DESTRUCTOR);
        self.call_with_pointers(Callee::Indirect(destructor), &[object]);
    }

    /// The object that a value is or points to, and the pointer if there is one.
    fn receiver(&mut self, value: Value) -> Outcome<(Value, Option<ExprId>)> {
        let value: Value = self.through_borrow(value)?;
        if !self.info(value.ty).is_pointer() {
            return Ok((value, None));
        }
        let pointer: ExprId = self.scalar_of(value)?;
        let pointer: ExprId = self.snapshot(pointer);
        Ok((self.dereference(Value::scalar(value.ty, pointer))?, Some(pointer)))
    }

    /// The override of `method` for the dynamic type of its first argument.
    pub fn dispatch(&mut self, method: Sym, signature: &Signature<'a>, first: Value) -> Outcome<Callee> {
        let (object, pointer) = self.receiver(Value { ty: signature.params[0].ty, ..first })?;
        if !self.machine.state.types.has_class(object.ty) {
            return Ok(self.direct(Origin::Routine(method)));
        }
        let table: Vec<(Name, Sym)> = self.machine.method_table(object.ty);
        let symbols = self.machine.program().symbols();
        let Some(index) = table.iter().position(|entry| symbols.identity(entry.1) == symbols.identity(method)) else {
            return invalid(format!("the method `{}` is not in its class", self.machine.program().show_sym(method)));
        };
        if let Some(pointer) = pointer {
            let nil: Value = self.literal(Ty::POINTER, 0);
            self.when(pointer, false, |this| this.fail_through("nimChckNilDisp", &[nil], "a method is called on nil"))?;
        }
        let table: ExprId = self.load_word(object.expr, 0);
        Ok(Callee::Indirect(self.load_word(table, FIRST_METHOD + index as u32)))
    }

    /// `(instanceof value type)`.
    pub fn instance_test(&mut self, node: Node<'a>) -> Outcome<Value> {
        let value: Value = self.borrowed(node.kid(0))?;
        let class: Ty = self.machine.resolve(node.kid(1))?;
        self.defer(|this| this.is_instance(value, class))
    }

    /// `nil` is of every class.
    fn is_instance(&mut self, value: Value, class: Ty) -> Outcome<Value> {
        let class: Ty = if self.info(class).is_pointer() { self.machine.pointee(class)? } else { class };
        let (object, pointer) = self.receiver(value)?;
        if !self.machine.state.types.has_class(object.ty) {
            return Ok(self.literal(Ty::BOOL, 1));
        }
        let (result, end) = (self.temporary(Ty::BOOL), self.body.new_label());
        if let Some(pointer) = pointer {
            self.store_constant(Width::U8, result.expr, 1);
            self.branch_if(pointer, false, end);
        }
        self.store_constant(Width::U8, result.expr, 0);
        let depth = self.machine.state.types.lineage(class).len() as u32 - 1;
        let table: ExprId = self.load_word(object.expr, 0);
        let (own_depth, least_depth) = (self.load_word(table, DEPTH), self.constant(depth.into()));
        self.branch(Test::Lt, own_depth, least_depth, end);
        let (lineage, wanted) = (self.load_word(table, LINEAGE), self.class_address(class)?);
        let (ancestor, wanted) = (self.load_word(lineage, depth), self.constant(wanted));
        let holds: ExprId = self.compare(Test::Eq, ancestor, wanted);
        self.store(result.expr, Value::scalar(Ty::BOOL, holds))?;
        self.label(end);
        Ok(result)
    }

    /// Converts along the line of inheritance; downwards, with a check.
    pub fn convert_object(&mut self, value: Value, ty: Ty, is_downward: bool) -> Outcome<Value> {
        let is_borrow = |this: &Self, ty: Ty| matches!(this.info(ty).shape, Shape::Borrow(_));
        let value: Value = if is_borrow(self, ty) { value } else { self.through_borrow(value)? };
        let value: Value = if is_borrow(self, ty) && !is_borrow(self, value.ty) { self.borrow(value)? } else { value };
        if !is_downward {
            return Ok(Value { ty, ..value });
        }
        self.defer(|this| {
            let value = Value { expr: this.settle(value.expr), ..value };
            let class: Ty = if is_borrow(this, ty) { this.machine.pointee(ty)? } else { ty };
            let holds: Value = this.is_instance(value, class)?;
            let holds: ExprId = this.scalar_of(holds)?;
            this.when(holds, false, |this| {
                let name: String = this.machine.show_type(ty);
                let name: Value = this.string_literal(name.as_bytes())?;
                this.fail_through("nimInvalidObjConv", &[name], "invalid object conversion")
            })?;
            Ok(Value { ty, ..value })
        })
    }
}
