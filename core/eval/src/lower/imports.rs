//! Routines and variables that have no Nimony code: the engines' own natives, and C.

use aowlsem_ir::{Local, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::{Lowerer, Owner, Value};
use crate::failure::{Outcome, unsupported};
use crate::ir::{Action, Callee, ExprId, Label, Test, Unary};
use crate::machine::{FIRST_FUNCTION_ADDRESS, FUNCTION_ADDRESS_COUNT, Machine};
use crate::natives::{self, Native, Site};
use crate::threads::Wait;
use crate::types::{Passing, Shape, Signature, Ty};
use crate::{CLayout, CSignature, CType, Cause, Import};

/// A struct with more scalars than this does not cross to C by value.
const MAX_C_MEMBERS: usize = 4096;

/// The instructions that tell a processor that a loop is waiting for another thread.
const SPIN_HINTS: [&[u8]; 2] = [b"asm volatile(\"pause\");", b"asm volatile(\"yield\");"];

pub enum Builtin {
    Native(Native),
    Intrinsic(String),
    Foreign(Import),
}

impl<'a> Machine<'_, 'a> {
    /// What the pragmas of a declaration say about where C has it.
    fn import_of(&mut self, sym: Sym, pragmas: Node<'a>, pos: Pos) -> Import {
        let program = self.program();
        let text =
            |tag: Tag| pragmas.pragma(tag)?.kid(0).peel(Tag::Suffixed).as_string().map(|text| program.show_name(text));
        Import {
            name: text(Tag::ImportC).unwrap_or_else(|| program.show_sym(sym)),
            header: text(Tag::Header),
            library: text(Tag::Dynlib),
            module: program.show_name(program.symbols().parts(sym).module),
            file: program.show_name(program.positions().file(pos)),
            is_nimony: false,
        }
    }

    /// The layout that a header gives an imported object, which may declare only some of its fields.
    pub fn header_layout(&mut self, sym: Sym, decl: TypeDecl<'a>) -> Outcome<Option<CLayout>> {
        let is_in_header: bool = decl.pragmas.has_pragma(Tag::ImportC) && decl.pragmas.has_pragma(Tag::Header);
        let Some(foreign) = self.state.foreign.clone().filter(|_| is_in_header) else { return Ok(None) };
        let import: Import = self.import_of(sym, decl.pragmas, decl.name.pos());
        let name =
            |field: Node<'a>| Some(self.import_of(field.declared_sym()?, Local::of(field).pragmas, Pos::NONE).name);
        let fields: Vec<String> = decl.body.fields().into_iter().filter_map(name).collect();
        match foreign.layout(&import, &fields) {
            Ok(layout) => Ok(Some(layout)),
            // An incomplete type, such as one that is only pointed to, has no layout to ask for.
            Err(_) if fields.is_empty() => Ok(None),
            Err(problem) => unsupported(problem),
        }
    }

    /// Whether the module of `sym` runs as native code.
    pub(super) fn is_in_native_module(&mut self, sym: Sym) -> bool {
        let (Some(foreign), program) = (&self.state.foreign, self.source.program()) else { return false };
        let module: Option<Name> = program.symbols().module(sym).filter(|_| !program.symbols().is_instance(sym));
        module.is_some_and(|module| foreign.is_native(&program.names().text(module)))
    }

    /// Whether a routine of a native module can be called there. That has its own heap, and its own class tables.
    fn crosses_to_native(&mut self, routine: Node<'a>) -> Outcome<bool> {
        let signature: &Signature<'a> = self.signature(routine)?;
        let mut crosses: bool = matches!(routine.tag(), Tag::Proc | Tag::Func | Tag::Converter)
            && !signature.raises
            && signature.coroutine.is_none()
            && self.is_plain_data(signature.result);
        for param in signature.params {
            crosses &= match self.state.types[param.ty].shape {
                Shape::Borrow(_) => self.pointee(param.ty).is_ok_and(|pointee| self.is_plain_data(pointee)),
                Shape::Record(record) if param.passing != Passing::Sink => !record.has_class,
                Shape::Array { .. } if param.passing != Passing::Address => false,
                _ => self.is_plain_data(param.ty),
            };
        }
        Ok(crosses)
    }

    fn is_plain_data(&self, ty: Ty) -> bool {
        self.state.types[ty].active_hooks == 0
    }

    fn native_import(&mut self, sym: Sym, decl: Node<'a>) -> Import {
        let name: String = self.program().pools.sym_text(sym);
        Import { name, is_nimony: true, ..self.import_of(sym, Node::EMPTY, decl.pos()) }
    }

    fn c_type(&mut self, ty: Ty) -> Outcome<CType> {
        let info = self.state.types[ty];
        Ok(match (info.shape, info.width()) {
            (Shape::Void, _) => CType::Void,
            (Shape::Float, _) if info.size == 4 => CType::Float32,
            (Shape::Float, _) => CType::Float64,
            (Shape::Routine(routine), _) => {
                let signature: &Signature<'a> = self.signature(routine)?;
                CType::Routine(Box::new(self.c_signature(signature)?))
            }
            (Shape::Closure(_), _) => return unsupported("a closure cannot cross to C"),
            _ if info.is_pointer() => CType::Pointer,
            (_, Some(_)) => CType::Int { bytes: info.size, signed: info.is_signed() },
            (_, None) => {
                let mut members: Vec<CType> = Vec::new();
                self.add_c_members(ty, &mut members)?;
                let named = info.record().and_then(|record| record.name);
                let pragmas: Node<'a> = named.map_or(Node::EMPTY, |sym| TypeDecl::of(self.program().decl(sym)).pragmas);
                let imported: Option<Sym> = named.filter(|_| pragmas.has_pragma(Tag::ImportC));
                let name: Option<String> = imported.map(|sym| self.import_of(sym, pragmas, Pos::NONE).name);
                CType::Struct { name, size: info.size, members }
            }
        })
    }

    fn add_c_members(&mut self, ty: Ty, members: &mut Vec<CType>) -> Outcome<()> {
        let info = self.state.types[ty];
        match info.shape {
            _ if members.len() > MAX_C_MEMBERS => return unsupported("a value this large cannot cross to C by value"),
            Shape::Array { element, count, .. } => (0..count).try_for_each(|_| self.add_c_members(element, members))?,
            Shape::Set(_) if info.width().is_none() => {
                members.extend((0..info.size).map(|_| CType::Int { bytes: 1, signed: false }));
            }
            Shape::Record(record) => {
                members.extend((record.has_class && record.parent.is_none()).then_some(CType::Pointer));
                let parts = record.parent.into_iter().chain(record.fields.iter().map(|field| field.ty));
                for part in parts {
                    members.push(self.c_type(part)?);
                }
            }
            _ => members.push(self.c_type(ty)?),
        }
        Ok(())
    }

    fn c_signature(&mut self, signature: &Signature<'a>) -> Outcome<CSignature> {
        let passed = signature.params.iter().filter(|param| param.passing != Passing::Omitted);
        let c_param = |param: &crate::types::Param<'a>| match self.state.types[param.ty].shape {
            _ if param.passing == Passing::Address => Ok(CType::Pointer),
            Shape::Array { .. } => Ok(CType::Pointer),
            _ => self.c_type(param.ty),
        };
        let params: Vec<CType> = passed.map(c_param).collect::<Outcome<_>>()?;
        let fixed_params: Option<usize> = signature.has_c_varargs.then_some(params.len());
        Ok(CSignature { params, fixed_params, result: self.c_type(signature.result)? })
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// What stands for a routine that is not run from its own body.
    pub fn builtin(&mut self, sym: Sym, head: Node<'a>) -> Option<Builtin> {
        let Routine { pragmas, export, .. } = Routine::of(head);
        let program = self.machine.program();
        let is_in_system: bool = program.symbols().module(sym) == Some(Name::SYSTEM_MODULE);
        if let Some(intrinsic) = pragmas.pragma(Tag::Intrinsic).or(pragmas.pragma(Tag::Instruction)) {
            return Some(Builtin::Intrinsic(intrinsic.kid(0).as_string().map(|name| program.show_name(name))?));
        }
        if is_in_system
            && let Some(native) = natives::of_system(program.names().bytes(program.base_name(sym)), !export.is_empty())
        {
            return Some(Builtin::Native(native));
        }
        if !pragmas.is_imported() {
            let is_native: bool = self.machine.is_in_native_module(sym)
                && self.declared_in_root(sym).is_none()
                && self.machine.crosses_to_native(head).unwrap_or(false);
            return is_native.then(|| Builtin::Foreign(self.machine.native_import(sym, head)));
        }
        let import: Import = self.machine.import_of(sym, pragmas, head.pos());
        if import.name.starts_with("__builtin_") && super::intrinsics::is_known(&import.name) {
            return Some(Builtin::Intrinsic(import.name));
        }
        let is_standard: bool =
            import.library.is_none() && import.header.as_ref().is_none_or(|header| header.starts_with('<'));
        let native: Option<Native> =
            natives::of_c(&import.name, self.machine.state.foreign.is_some()).filter(|_| is_standard);
        Some(native.map_or(Builtin::Foreign(import), Builtin::Native))
    }

    pub fn call_builtin(&mut self, builtin: Builtin, signature: &Signature<'a>, args: &[Value]) -> Outcome<Value> {
        let args: Vec<Value> = args.iter().map(|&arg| Value { expr: self.settle(arg.expr), ..arg }).collect();
        let value: Value = match builtin {
            Builtin::Intrinsic(name) => {
                // The counts of strings and refs are atomic too, but no thread waits on those.
                if name.starts_with("Atomic") && !self.is_in_system {
                    self.give_way(Wait::Atomic, &[])?;
                }
                self.intrinsic(&name, signature.result, &args)?
            }
            Builtin::Native(Native::PollThread) => {
                let (words, ended) = (self.c_arguments(signature, &args)?.1, self.body.new_label());
                self.repeat(|this| {
                    let is_running: ExprId = this.native(Native::PollThread, &words);
                    this.branch_if(is_running, false, ended);
                    this.give_way(Wait::Join, &[])
                })?;
                self.label(ended);
                self.literal(signature.result, 0)
            }
            Builtin::Native(native) => {
                let (_, words) = self.c_arguments(signature, &args)?;
                self.call_native(native, signature.result, &words)
            }
            Builtin::Foreign(import) => {
                if import.is_nimony {
                    self.flush_output()?;
                } else if let Some(wait) = Wait::in_routine(&import.name) {
                    let words: Vec<ExprId> = self.c_arguments(signature, &args)?.1;
                    self.give_way(wait, &words)?;
                }
                self.call_c(Some(import), None, signature, &args)?
            }
        };
        if signature.never_returns {
            self.emit(Action::Unreachable);
        }
        Ok(value)
    }

    fn call_native(&mut self, native: Native, result: Ty, words: &[ExprId]) -> Value {
        let word: ExprId = match (native, words) {
            (Native::Math(natives::SQRT), &[x]) => self.body.unary(Unary::Sqrt, x),
            _ if result == Ty::VOID => {
                self.native_effect(native, words);
                return self.void();
            }
            _ => self.native(native, words),
        };
        Value::scalar(result, self.narrow(result, word)).owned_by(Owner::Nobody)
    }

    /// The words that C gets, and the types of those that are varargs, promoted as C promotes them.
    fn c_arguments(&mut self, signature: &Signature<'a>, args: &[Value]) -> Outcome<(Vec<CType>, Vec<ExprId>)> {
        let mut words: Vec<ExprId> = self.inputs(signature, args)?.into_iter().map(|(_, word)| word).collect();
        let mut types: Vec<CType> = Vec::new();
        for &arg in &args[signature.params.len()..] {
            let arg: Value = self.through_borrow(arg)?;
            let promoted: Ty = match self.info(arg.ty).shape {
                Shape::Float => Ty::FLOAT64,
                _ if self.machine.state.types.is_string(arg.ty) => Ty::CSTRING,
                _ if self.info(arg.ty).width().is_some_and(|width| width.bytes() < 4) => Ty::integer(4, true),
                _ => arg.ty,
            };
            let arg: Value = self.coerce(arg, promoted)?;
            types.push(self.machine.c_type(promoted)?);
            words.push(self.piece_of(arg)?.1);
        }
        Ok((types, words))
    }

    /// Calls an imported routine, or else the one at `address`.
    fn call_c(
        &mut self,
        import: Option<Import>,
        address: Option<ExprId>,
        signature: &Signature<'a>,
        args: &[Value],
    ) -> Outcome<Value> {
        let (more_types, mut words) = self.c_arguments(signature, args)?;
        let mut c_signature: CSignature = self.machine.c_signature(signature)?;
        c_signature.params.extend(more_types);
        let is_struct: bool = matches!(c_signature.result, CType::Struct { .. });
        let native = Native::Foreign(self.machine.state.natives.sites.push(Site::new(import, c_signature)));
        words.splice(0..0, address);
        if !is_struct {
            return Ok(self.call_native(native, signature.result, &words));
        }
        let result: Value = self.temporary(signature.result);
        words.push(result.expr);
        self.native_effect(native, &words);
        Ok(result)
    }

    /// Whether a value of a routine type may have come from C.
    pub fn may_be_c_routine(&self, ty: Ty) -> bool {
        let Shape::Routine(routine) = self.info(ty).shape else { return false };
        let pragmas: Node<'a> = aowlsem_ir::Signature::of(routine).pragmas;
        let has_c_convention: bool =
            [Tag::Cdecl, Tag::Noconv, Tag::Stdcall].into_iter().any(|tag| pragmas.has_pragma(tag));
        has_c_convention && !pragmas.has_pragma(Tag::Raises) && self.machine.state.foreign.is_some()
    }

    /// Calls through a pointer to a routine that is either interpreted or C's.
    pub fn call_either(&mut self, address: ExprId, signature: &Signature<'a>, args: &[Value]) -> Outcome<Value> {
        let (in_c, end): (Label, Label) = (self.body.new_label(), self.body.new_label());
        let limit: ExprId = self.constant(FIRST_FUNCTION_ADDRESS + FUNCTION_ADDRESS_COUNT);
        self.branch(Test::UnsignedLe, limit, address, in_c);
        let result: Value = self.emit_call(Callee::Indirect(address), signature, args, None)?.0;
        self.jump(end);
        self.label(in_c);
        let from_c: Value = self.call_c(None, Some(address), signature, args)?;
        self.store(result.expr, from_c)?;
        self.label(end);
        Ok(result)
    }

    pub fn imported_variable(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<Value> {
        let Local { pragmas, ty, .. } = Local::of(decl);
        let ty: Ty = self.machine.resolve(ty)?;
        let import: Import = match pragmas.has_pragma(Tag::ImportC) {
            true => self.machine.import_of(sym, pragmas, decl.pos()),
            false => self.machine.native_import(sym, decl),
        };
        if let Some(bits) = natives::c_constant(&import.name) {
            let from: Ty = if let Shape::Float = self.info(ty).shape { Ty::FLOAT64 } else { Ty::INT64 };
            let constant: Value = self.literal(from, bits);
            return self.coerce(constant, ty);
        }
        let found: Result<u64, String> =
            match (self.machine.state.natives.variable(&import.name), self.machine.state.foreign.clone()) {
                (Some(address), _) => Ok(address),
                _ if import.is_nimony && !self.machine.is_plain_data(ty) => {
                    let name: String = self.machine.program().show_sym(sym);
                    Err(format!("`{name}` holds heap memory of a native module, so only that module's code can use it"))
                }
                (None, Some(foreign)) => {
                    let is_scalar: bool = self.info(ty).width().is_some();
                    let c_type: CType = if is_scalar { self.machine.c_type(ty)? } else { CType::Void };
                    self.machine.state.memory.admit_foreign(foreign.clone());
                    foreign.variable(&import, &c_type)
                }
                (None, None) => Err(format!("the C variable `{}` cannot be reached from here", import.name)),
            };
        self.defer(|this| {
            let address: u64 = found.unwrap_or_else(|problem| {
                this.fail(Cause::Unsupported(problem));
                0
            });
            Ok(Value::place(ty, this.constant(address)))
        })
    }

    /// The C declarations that a module emits at its top level are compiled apart; no other `emit` can run here.
    pub fn emit_stmt(&mut self, node: Node<'a>) -> Outcome<()> {
        let (texts, names) = (emitted_texts(node), self.machine.program().names());
        if matches!(texts.as_deref(), Some(&[text]) if SPIN_HINTS.contains(&names.bytes(text))) {
            return self.give_way(Wait::Spin, &[]);
        }
        let is_top_level: bool = self.is_module && self.scopes.len() == 1;
        if !is_top_level || texts.is_none() || self.machine.state.foreign.is_none() {
            self.fail(Cause::Unsupported(
                "this `emit` needs a native build of its module, as `--native:` makes".into(),
            ));
        }
        Ok(())
    }

    fn give_way(&mut self, wait: Wait, args: &[ExprId]) -> Outcome<()> {
        let is_due: ExprId = self.native(Native::ShouldGiveWay(wait), args);
        self.when(is_due, true, |this| {
            this.emit(Action::Pause);
            Ok(())
        })
    }

    /// Native code has its own output buffer, so ours is emptied before that runs.
    pub fn flush_output(&mut self) -> Outcome<()> {
        let flush: Sym = self.machine.program().system_sym(crate::runner::FLUSH_ROUTINE);
        self.call_named(flush, &[]).map(drop)
    }
}

/// The parts of an `emit` that names no Nimony symbol.
pub fn emitted_texts(emit: Node<'_>) -> Option<Vec<Name>> {
    emit.kids().iter().map(|part| part.peel(Tag::Suffixed).as_string()).collect()
}
