//! What lives for the whole run: literals, constants and global variables.

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::FxHashMap;

use super::{Lowerer, Owner, Value, Want};
use crate::failure::{Outcome, invalid};
use crate::ir::{ExprId, Piece};
use crate::machine::{Machine, Origin, with_stack};
use crate::memory::Memory;
use crate::types::{Shape, Ty};

/// A declaration. Local names repeat from module to module, so such a one is known by where its tree is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Global(Sym),
    Local(u64),
    Started(Origin),
    LocalStarted(u64),
}

#[derive(Default)]
pub struct Statics {
    strings: FxHashMap<Name, u64>,
    /// The zero-terminated text of each string literal that has been used as a `cstring`.
    c_strings: FxHashMap<u64, u64>,
    constants: FxHashMap<Key, u64>,
    /// The address and size of each.
    variables: FxHashMap<Key, (u64, u32)>,
    pub thread_variables: Vec<(u64, u32)>,
    pub classes: FxHashMap<Ty, u64>,
}

impl Statics {
    pub fn clear_variables(&self, memory: &mut Memory) -> Outcome<()> {
        self.variables.values().try_for_each(|&(address, size)| memory.fill(address, 0, size as usize))
    }
}

impl Machine<'_, '_> {
    fn variable(&mut self, key: Key, size: u32, align: u32) -> Outcome<u64> {
        if let Some(&(address, _)) = self.state.statics.variables.get(&key) {
            return Ok(address);
        }
        let address: u64 = self.state.memory.allocate_static(size as usize, align as usize)?;
        self.state.statics.variables.insert(key, (address, size));
        Ok(address)
    }

    /// The address of the word that says whether an initialiser has begun to run.
    pub(super) fn start_flag(&mut self, initializer: Origin) -> Outcome<u64> {
        self.variable(Key::Started(initializer), 8, 8)
    }
}

impl<'a> Lowerer<'_, 'a> {
    fn key(&mut self, sym: Sym, decl: Node<'a>) -> Key {
        if self.machine.program().symbols().module(sym).is_some() { Key::Global(sym) } else { Key::Local(decl.bits()) }
    }

    /// The declaration of a name that is not a variable of this routine.
    pub fn outer_declaration(&mut self, sym: Sym) -> Outcome<Node<'a>> {
        if let Some(decl) = self.declared_in_root(sym) {
            return Ok(decl);
        }
        let decl: Node<'a> = self.machine.head(sym)?;
        match decl.tag() {
            Tag::EnumField | Tag::Type => Ok(decl),
            _ if decl.is_routine() => Ok(decl),
            Tag::Let | Tag::Var | Tag::Param | Tag::Result | Tag::Cursor | Tag::PatternVar => self.not_constant(sym),
            _ => self.machine.declaration(sym),
        }
    }

    fn not_constant<T>(&mut self, sym: Sym) -> Outcome<T> {
        invalid(format!("the variable `{}` has no value at compile time", self.machine.program().show_sym(sym)))
    }

    pub fn string_literal(&mut self, text: &[u8]) -> Outcome<Value> {
        let text: Name = self.machine.program().intern(text);
        self.interned_string(text)
    }

    pub fn interned_string(&mut self, text: Name) -> Outcome<Value> {
        let ty: Ty = self.machine.resolve_named(Sym::STRING)?;
        let address: u64 = match self.machine.state.statics.strings.get(&text) {
            Some(&address) => address,
            None => {
                let bytes: &[u8] = self.machine.source.program().names().bytes(text);
                let address: u64 = self.machine.state.static_string(bytes)?;
                self.machine.state.statics.strings.insert(text, address);
                address
            }
        };
        Ok(Value::place(ty, self.constant(address)).owned_by(Owner::Literal))
    }

    pub fn literal_as_c_string(&mut self, string: Value) -> Outcome<Value> {
        let Some(address) = self.body.as_constant(string.expr) else {
            return invalid("only a constant string converts to `cstring`");
        };
        let state = &mut *self.machine.state;
        if !state.statics.c_strings.contains_key(&address) {
            let text: Vec<u8> = state.string_at(address)?.into_owned();
            let copy: u64 = state.memory.allocate_static(text.len() + 1, 1)?;
            state.memory.write(copy, &text)?;
            state.statics.c_strings.insert(address, copy);
        }
        Ok(self.literal(Ty::CSTRING, self.machine.state.statics.c_strings[&address]))
    }

    pub fn constant_from_bytes(&mut self, ty: Ty, bytes: &[u8]) -> Outcome<Value> {
        if self.info(ty).width().is_some() {
            return Ok(self.literal(ty, bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))));
        }
        let address: u64 = self.machine.state.memory.allocate_static(bytes.len(), 8)?;
        self.machine.state.memory.write(address, bytes)?;
        Ok(Value::place(ty, self.constant(address)).owned_by(Owner::Literal))
    }

    pub fn named_constant(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<Value> {
        let Local { pragmas, ty, value, .. } = Local::of(decl);
        if value.is_empty() && pragmas.has_pragma(Tag::ImportC) {
            return self.global(sym, decl);
        }
        let ty: Ty = self.machine.resolve(ty)?;
        if self.info(ty).width().is_some() {
            let value: Value = self.value(value, Want::Borrow)?;
            return self.coerce(value, ty);
        }
        let key: Key = self.key(sym, decl);
        let address: u64 = match self.machine.state.statics.constants.get(&key) {
            Some(&address) => address,
            None => self.write_static(ty, value)?,
        };
        self.machine.state.statics.constants.insert(key, address);
        let owner: Owner = if let Shape::Set(_) = self.info(ty).shape { Owner::Literal } else { Owner::Other };
        Ok(Value::place(ty, self.constant(address)).owned_by(owner))
    }

    pub fn static_value(&mut self, ty: Ty, node: Node<'a>) -> Outcome<Value> {
        let address: u64 = self.write_static(ty, node)?;
        Ok(Value::place(ty, self.constant(address)))
    }

    /// The data of a constant seq, `(aconstr (uarray T) …)`.
    pub fn static_elements(&mut self, node: Node<'a>) -> Outcome<Value> {
        let (array, element) = (self.machine.resolve(node.kid(0))?, self.machine.resolve(node.kid(0).kid(0))?);
        let (size, align) = (self.info(element).size as usize, self.info(element).align as usize);
        let address: u64 = self.machine.state.memory.allocate_static(size * node.kids_from(1).len(), align)?;
        for (index, &member) in node.kids_from(1).iter().enumerate() {
            self.write_constant(address + (index * size) as u64, element, member)?;
        }
        let pointer: Ty = self.machine.state.types.pointer_to(array);
        Ok(self.literal(pointer, address))
    }

    fn write_static(&mut self, ty: Ty, node: Node<'a>) -> Outcome<u64> {
        let (size, align) = (self.info(ty).size as usize, self.info(ty).align as usize);
        let address: u64 = self.machine.state.memory.allocate_static(size, align)?;
        self.write_constant(address, ty, node).map(|()| address)
    }

    fn write_constant(&mut self, address: u64, ty: Ty, node: Node<'a>) -> Outcome<()> {
        let is_aggregate: bool = matches!(self.info(ty).shape, Shape::Array { .. } | Shape::Record(_));
        match node.tag() {
            Tag::ObjectConstr | Tag::TupleConstr | Tag::ArrayConstr => {
                for member in self.members(ty, node.kids_from(1))? {
                    with_stack(|| self.write_constant(address + u64::from(member.offset), member.ty, member.value))?;
                }
                if !self.machine.state.types.has_class(ty) {
                    return Ok(());
                }
                let (class, width) = (self.class_address(ty)?, self.word_width());
                self.machine.state.memory.store(width, address, class)
            }
            Tag::Expr | Tag::Par if node.kids().len() == 1 => self.write_constant(address, ty, node.kid(0)),
            Tag::Conv | Tag::HiddenConv | Tag::DistinctConv if is_aggregate => {
                self.write_constant(address, ty, node.kid(1))
            }
            _ => {
                let value: Value = self.value(node, Want::Borrow)?;
                let value: Value = self.coerce(value, ty)?;
                let (piece, expr) = self.piece_of(value)?;
                match (piece, self.body.as_constant(expr)) {
                    (Piece::Scalar(width), Some(bits)) => self.machine.state.memory.store(width, address, bits),
                    (Piece::Bytes(size), Some(from)) => self.machine.state.memory.copy(address, from, size as usize),
                    (_, None) => invalid("the value of a constant is not a literal"),
                }
            }
        }
    }

    fn global_place(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<Value> {
        let Local { pragmas, ty, .. } = Local::of(decl);
        let (ty, key) = (self.machine.resolve(ty)?, self.key(sym, decl));
        let align: u32 = self.info(ty).layout().aligned_by(pragmas).align as u32;
        let address: u64 = self.machine.variable(key, self.info(ty).size, align)?;
        let extent: (u64, u32) = (address, self.info(ty).size);
        let thread_variables: &mut Vec<(u64, u32)> = &mut self.machine.state.statics.thread_variables;
        if matches!(decl.tag(), Tag::ThreadVar | Tag::ThreadLet) && !thread_variables.contains(&extent) {
            thread_variables.push(extent);
        }
        Ok(Value::place(ty, self.constant(address)))
    }

    pub fn global(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<Value> {
        if !decl.is_local() {
            return invalid(format!("`{}` is not a value", self.machine.program().show_sym(sym)));
        }
        if Local::of(decl).pragmas.has_pragma(Tag::ImportC) || self.machine.is_in_native_module(sym) {
            return self.imported_variable(sym, decl);
        }
        let place: Value = self.global_place(sym, decl)?;
        let module: Option<Name> = self.machine.program().symbols().module(sym);
        let Some(module) = module.filter(|_| self.machine.state.starts_modules_lazily) else { return Ok(place) };
        let initializer: Origin = match decl.tag() {
            _ if !self.machine.program().own_modules.contains(&module) => Origin::Module(module),
            Tag::GlobalLet | Tag::ThreadLet => Origin::Global(sym),
            _ => return self.not_constant(sym),
        };
        self.defer(|this| {
            let flag: u64 = this.machine.start_flag(initializer)?;
            let (flag, callee) = (this.constant(flag), this.direct(initializer));
            let has_started: ExprId = this.body.load(crate::ir::Width::W64, flag);
            this.when(has_started, false, |this| {
                this.call_with_pointers(callee, &[]);
                Ok(())
            })?;
            Ok(place)
        })
    }

    /// A global variable is never destroyed. One in a routine is initialised when that is first reached.
    pub fn global_decl(&mut self, decl: Node<'a>) -> Outcome<()> {
        let Local { pragmas, value, .. } = Local::of(decl);
        let Some(sym) = decl.declared_sym().filter(|_| !pragmas.has_pragma(Tag::ImportC)) else { return Ok(()) };
        let place: Value = self.global_place(sym, decl)?;
        let initialize = |this: &mut Self| {
            if value.is_empty() {
                return this.set_class(place.ty, place.expr);
            }
            let value: Value = this.owned(value, place.ty)?;
            this.store(place.expr, value)?;
            this.observe_binding(decl, sym, place)
        };
        if !pragmas.has_pragma(Tag::Global) {
            return initialize(self);
        }
        let flag: u64 = self.machine.variable(Key::LocalStarted(decl.bits()), 8, 8)?;
        self.run_once(flag, |this| {
            this.open_scope();
            initialize(this)?;
            this.close_scope()
        })
    }

    /// The body of `Origin::Global`.
    pub fn global_initializer(&mut self, sym: Sym) -> Outcome<()> {
        let (decl, flag) = (self.machine.declaration(sym)?, self.machine.start_flag(Origin::Global(sym))?);
        self.locate(decl);
        self.run_once(flag, |this| {
            this.open_scope();
            this.enter_root(None, Local::of(decl).value, None)?;
            this.global_decl(decl)?;
            this.close_scope()
        })
    }
}
