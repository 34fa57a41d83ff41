//! Expressions: names, literals, and the parts of values.

use aowlsem_ir::{Classify, Local, Syntax, builtin};
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::calls::Receiver;
use super::stmts::is_declarative;
use super::{Binding, Lowerer, Note, Owner, Path, Value, Want};
use crate::failure::{Outcome, invalid, unsupported};
use crate::ir::{Binary, ExprId, Test};
use crate::machine::with_stack;
use crate::types::{Field, Shape, Ty};

impl Binding {
    pub fn value(self, sym: Sym) -> Value {
        let owner: Owner =
            self.var.map_or(Owner::Other, |var| Owner::Variable(Path { var, sym: Some(sym), member: None }));
        Value::place(self.ty, self.address).owned_by(owner)
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// The value of an expression. If it has no owner, the caller must find it one.
    pub fn value(&mut self, node: Node<'a>, want: Want) -> Outcome<Value> {
        use Tag::*;
        match node.tag() {
            Sym => self.symbol(aowlsem_nif::Sym::from_index(node.bits() as u32)),
            IntLit => Ok(self.literal(Ty::INT64, node.bits())),
            UIntLit => Ok(self.literal(Ty::UINT64, node.bits())),
            FloatLit => Ok(self.literal(Ty::FLOAT64, node.bits())),
            CharLit => Ok(self.literal(Ty::CHAR, node.bits())),
            StrLit => self.interned_string(Name::from_index(node.bits() as u32)),
            True | False => Ok(self.literal(Ty::BOOL, node.is(True).into())),
            Inf => Ok(self.literal(Ty::FLOAT64, f64::INFINITY.to_bits())),
            NegInf => Ok(self.literal(Ty::FLOAT64, f64::NEG_INFINITY.to_bits())),
            Nan => Ok(self.literal(Ty::FLOAT64, f64::NAN.to_bits())),
            Empty => Ok(self.void()),
            _ => with_stack(|| self.compound_value(node, want)),
        }
    }

    fn compound_value(&mut self, node: Node<'a>, want: Want) -> Outcome<Value> {
        use Tag::*;
        match node.tag() {
            Suffixed => self.suffixed(node),
            Nil => self.nil(node),
            Par => self.value(node.kid(0), want),
            Expr => {
                let Some((&last, stmts)) = node.kids().split_last() else { return Ok(self.void()) };
                stmts.iter().try_for_each(|&stmt| self.stmt(stmt))?;
                self.value(last, want)
            }
            PragmaExpr => {
                let tracks: bool = self.tracks_overflow || node.kid(0).has_pragma(KeepOverflowFlag);
                let outer: bool = std::mem::replace(&mut self.tracks_overflow, tracks);
                let value: Value = self.value(node.kid(1), want)?;
                self.tracks_overflow = outer;
                Ok(value)
            }
            If | Case | Try | Block => self.branching(node, true),
            And | Or => self.short_circuit(node),
            Dot | DerefDot | TupleAt => {
                let value: Value = self.member(node)?.0;
                if let Owner::Variable(path @ Path { member: Some(_), .. }) = value.owner {
                    self.note(Note::Use(path));
                }
                Ok(value)
            }
            ArrayAt | At => self.array_element(node),
            PointerAt => self.pointer_element(node),
            Deref | HiddenDeref => {
                let pointer: Value = self.borrowed(node.kid(0))?;
                match self.info(pointer.ty).shape {
                    Shape::Borrow(_) => self.dereference(pointer),
                    _ if node.is(Deref) => self.dereference(pointer),
                    _ => Ok(pointer),
                }
            }
            Addr if node.kid(0).is(ArrayConstr) && node.kid(0).kid(0).is(UncheckedArray) => {
                self.static_elements(node.kid(0))
            }
            Addr | HiddenAddr => {
                let place: Value = self.borrowed(node.kid(0))?;
                let pointer: Value = self.borrow(place)?;
                if node.is(HiddenAddr) { Ok(pointer) } else { self.as_plain_pointer(pointer) }
            }
            EnsureMove => {
                let value: Value = self.value(node.kid(0), want)?;
                if want == Want::Own { self.force_move(value) } else { Ok(value) }
            }
            Conv | HiddenConv | DistinctConv | Cast | BaseObj | ToClosure => self.conversion(node, want),
            ObjectConstr | NewObj | NewRef | ArrayConstr | TupleConstr => {
                self.operation(node, |this| this.constructor(node, want))
            }
            Add | Sub | Mul | Div | Mod | Shl | Shr | Ashr | BitAnd | BitOr | BitXor => self.arithmetic(node),
            Neg | BitNot | Not | Xor => self.simple_operator(node),
            Eq | Neq | Lt | Le => self.comparison(node),
            Overflow => Ok(self.overflow_place()),
            SetConstr => self.set_constructor(node),
            PlusSet | MinusSet | MulSet | XorSet | EqSet | LeSet | LtSet | InSet | Card => self.set_operation(node),
            Sizeof | Alignof | Offsetof => self.measure(node),
            InstanceOf => self.instance_test(node),
            Destroy | Dup | Copy | WasMoved | SinkHook | Trace => self.explicit_hook(node, want),
            Delay0 => self.own_continuation(),
            Suspend => self.suspend_stmt(),
            _ if node.is_call() => self.operation(node, |this| this.call(node, Receiver::Operand)),
            Stmts | Scope | Assign | While | For | Yield | Break | Continue | Return | Raise | Discard | Incl
            | Excl | Emit | Asm | Var | Let | Cursor | PatternVar | GlobalVar | GlobalLet => {
                self.stmt(node).map(|()| self.void())
            }
            _ if is_declarative(node) => Ok(self.void()),
            Err => invalid("the code has errors"),
            Ident => invalid("the code is not checked"),
            tag => unsupported(format!("the engines cannot run `{}`", tag.text())),
        }
    }

    /// A borrowed value, itself and not a `var` pointer to it.
    pub fn plain_value(&mut self, node: Node<'a>) -> Outcome<Value> {
        let value: Value = self.borrowed(node)?;
        self.through_borrow(value)
    }

    pub fn scalar(&mut self, node: Node<'a>) -> Outcome<ExprId> {
        let value: Value = self.plain_value(node)?;
        self.scalar_of(value)
    }

    pub fn binding(&mut self, sym: Sym) -> Option<Binding> {
        self.expansion().bindings.get(&sym).copied().or_else(|| self.captured(sym))
    }

    pub fn symbol(&mut self, sym: Sym) -> Outcome<Value> {
        if let Some(binding) = self.binding(sym) {
            let value: Value = binding.value(sym);
            if let Owner::Variable(path) = value.owner {
                self.note(Note::Use(path));
            }
            return Ok(value);
        }
        let decl: Node<'a> = self.outer_declaration(sym)?;
        match decl.tag() {
            Tag::EnumField => {
                let Local { ty, value, .. } = Local::of(decl);
                let ordinal: Value = self.value(value.peel(Tag::Tup), Want::Borrow)?;
                Ok(Value { ty: self.machine.resolve(ty)?, ..ordinal })
            }
            Tag::Const => self.named_constant(sym, decl),
            Tag::Type => Ok(self.void()),
            _ if decl.is_routine() => self.routine_value(sym, decl),
            _ => self.global(sym, decl),
        }
    }

    fn suffixed(&mut self, node: Node<'a>) -> Outcome<Value> {
        let program = self.machine.program();
        let suffix: &[u8] = node.kid(1).as_string().map_or(b"", |suffix| program.names().bytes(suffix));
        let Some(ty) = builtin::of_suffix(suffix, program.target.bits) else {
            return self.value(node.kid(0), Want::Borrow);
        };
        let (ty, value) = (self.machine.resolve(ty)?, self.value(node.kid(0), Want::Borrow)?);
        self.coerce(value, ty)
    }

    fn nil(&mut self, node: Node<'a>) -> Outcome<Value> {
        let nil: Value = self.literal(Ty::POINTER, 0);
        match self.machine.resolve(node.kid(0))? {
            Ty::VOID => Ok(nil),
            ty => self.coerce(nil, ty),
        }
    }

    fn measure(&mut self, node: Node<'a>) -> Outcome<Value> {
        let ty: Ty = self.machine.resolve(node.kid(0).peel(Tag::TypeDesc))?;
        let measure: u32 = match node.tag() {
            Tag::Sizeof => self.info(ty).size,
            Tag::Alignof => self.info(ty).align,
            _ => self.field(ty, node.kid(1))?.offset,
        };
        Ok(self.literal(self.machine.state.types.int(), measure.into()))
    }

    pub fn dereference(&mut self, pointer: Value) -> Outcome<Value> {
        let (ty, address) = (self.machine.pointee(pointer.ty)?, self.scalar_of(pointer)?);
        let is_ref: bool = matches!(self.info(pointer.ty).shape, Shape::Ref(_));
        let header: u32 = if is_ref { self.machine.state.types.ref_header(ty) } else { 0 };
        Ok(Value::place(ty, self.body.offset(address, header)))
    }

    pub fn through_borrow(&mut self, value: Value) -> Outcome<Value> {
        if let Shape::Borrow(_) = self.info(value.ty).shape { self.dereference(value) } else { Ok(value) }
    }

    pub fn borrow(&mut self, place: Value) -> Outcome<Value> {
        Ok(Value::scalar(self.machine.state.types.borrow_of(place.ty), self.address_of(place)?))
    }

    fn as_plain_pointer(&mut self, borrow: Value) -> Outcome<Value> {
        let pointee: Ty = self.machine.pointee(borrow.ty)?;
        Ok(Value { ty: self.machine.state.types.pointer_to(pointee), ..borrow })
    }

    pub fn field(&mut self, object: Ty, name: Node<'a>) -> Outcome<&'a Field<'a>> {
        match name.as_sym().and_then(|sym| self.machine.state.types.field(object, sym)) {
            Some(field) => Ok(field),
            None => {
                let name: String = self.machine.program().pools.show(name);
                invalid(format!("`{}` has no field `{name}`", self.machine.show_type(object)))
            }
        }
    }

    fn tuple_field(&mut self, tuple: Ty, index: usize) -> Outcome<&'a Field<'a>> {
        match self.info(tuple).record().and_then(|record| record.fields.get(index)) {
            Some(field) => Ok(field),
            None => invalid(format!("`{}` has no member {index}", self.machine.show_type(tuple))),
        }
    }

    pub fn tuple_member(&mut self, tuple: Value, index: usize) -> Outcome<Value> {
        let tuple: Value = self.through_borrow(tuple)?;
        let field: &Field<'a> = self.tuple_field(tuple.ty, index)?;
        let owner: Owner = match tuple.owner {
            Owner::Variable(path) if path.sym.is_none() => Owner::Variable(Path { member: Some(field.offset), ..path }),
            _ => Owner::Other,
        };
        Ok(Value::place(field.ty, self.body.offset(tuple.expr, field.offset)).owned_by(owner))
    }

    /// A field, and whether it is a cursor. The use of a variable's own field is left for the caller to note.
    pub fn member(&mut self, node: Node<'a>) -> Outcome<(Value, bool)> {
        let named = node.kid(0).as_sym().and_then(|sym| Some(self.binding(sym)?.value(sym)));
        let variable: Option<Value> = named.filter(|variable| self.info(variable.ty).record().is_some());
        let mut whole: Value = match variable {
            Some(variable) => variable,
            None => self.plain_value(node.kid(0))?,
        };
        if self.info(whole.ty).is_pointer() {
            whole = self.dereference(whole)?;
        }
        let field: &Field<'a> = if node.is(Tag::TupleAt) {
            let index: ExprId = self.scalar(node.kid(1))?;
            self.tuple_field(whole.ty, self.body.as_constant(index).unwrap_or(u64::MAX) as usize)?
        } else {
            self.field(whole.ty, node.kid(1))?
        };
        let owner: Owner = match whole.owner {
            Owner::Variable(path) => Owner::Variable(Path { member: variable.map(|_| field.offset), ..path }),
            _ => Owner::Other,
        };
        let value = Value::place(field.ty, self.body.offset(whole.expr, field.offset));
        if let (true, Owner::Variable(path)) = (field.is_cursor, owner) {
            self.note(Note::Use(path));
            return Ok((value, true));
        }
        Ok((value.owned_by(owner), field.is_cursor))
    }

    fn array_element(&mut self, node: Node<'a>) -> Outcome<Value> {
        let array: Value = self.plain_value(node.kid(0))?;
        let Shape::Array { element, first, count } = self.info(array.ty).shape else {
            return invalid(format!("`{}` is not an array", self.machine.show_type(array.ty)));
        };
        let index: Value = self.plain_value(node.kid(1))?;
        let is_checked: bool = self.machine.state.options.bound_checks && node.kids().len() > 2;
        self.locate(node);
        let position: Value = self.defer(|this| {
            let index: ExprId = this.scalar_of(index)?;
            let index: ExprId = this.settle(index);
            let mut position: ExprId = this.body.with_constant(Binary::Sub, index, first as u64);
            if is_checked {
                position = this.snapshot(position);
                let limit: ExprId = this.constant(count.into());
                let is_inside: ExprId = this.compare(Test::UnsignedLt, position, limit);
                this.when(is_inside, false, |this| this.index_error(index, first, first + i64::from(count) - 1))?;
            }
            Ok(Value::scalar(Ty::INT64, position))
        })?;
        let owner: Owner = match array.owner {
            Owner::Variable(path) => Owner::Variable(Path { member: None, ..path }),
            _ => Owner::Other,
        };
        Ok(self.element(element, array.expr, position.expr).owned_by(owner))
    }

    fn pointer_element(&mut self, node: Node<'a>) -> Outcome<Value> {
        let base: Value = self.plain_value(node.kid(0))?;
        let first: Value = if self.info(base.ty).is_pointer() { self.dereference(base)? } else { base };
        let element: Ty = if let Shape::Array { element, .. } = self.info(first.ty).shape { element } else { first.ty };
        let index: ExprId = self.scalar(node.kid(1))?;
        Ok(self.element(element, first.expr, index))
    }

    fn element(&mut self, ty: Ty, start: ExprId, position: ExprId) -> Value {
        let offset: ExprId = self.body.with_constant(Binary::Mul, position, self.info(ty).size.into());
        Value::place(ty, self.body.binary(Binary::Add, start, offset))
    }
}
