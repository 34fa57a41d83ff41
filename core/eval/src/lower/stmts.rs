//! Statements and declarations.

use aowlsem_ir::{Classify, Hook, Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::calls::Receiver;
use super::{Binding, Lowerer, Note, Owner, Role, Value, Want};
use crate::failure::{Outcome, invalid, unsupported};
use crate::ir::ExprId;
use crate::machine::with_stack;
use crate::types::Ty;

/// A `noinit` variable above this size is really left as it is.
const MAX_ALWAYS_ZEROED: u32 = 4096;
/// The body of a loop is lowered for each `yield`, and a `finally` for each way out, so nested ones multiply.
const MAX_STMTS: u32 = 500_000;

impl Role {
    pub fn of_local(decl: Node<'_>) -> Role {
        let is_cursor: bool =
            matches!(decl.tag(), Tag::Cursor | Tag::PatternVar) || Local::of(decl).pragmas.has_pragma(Tag::Cursor);
        if is_cursor { Role::Cursor } else { Role::Variable }
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub fn stmt(&mut self, node: Node<'a>) -> Outcome<()> {
        let outer = (self.pos, self.enclosing.take(), std::mem::take(&mut self.late_moves));
        self.locate(node);
        self.stmt_count += 1;
        if self.stmt_count > MAX_STMTS {
            return invalid(format!(
                "a routine has more than {MAX_STMTS} statements once its loops and exits are expanded"
            ));
        }
        with_stack(|| self.plain_stmt(node))?;
        (self.pos, self.enclosing, self.late_moves) = outer;
        Ok(())
    }

    fn plain_stmt(&mut self, node: Node<'a>) -> Outcome<()> {
        use Tag::*;
        match node.tag() {
            Stmts | UnpackDecl => node.kids().iter().try_for_each(|&kid| self.stmt(kid)),
            Scope => {
                self.open_scope();
                node.kids().iter().try_for_each(|&kid| self.stmt(kid))?;
                self.close_scope()
            }
            Var | Let | Cursor | PatternVar | Result => self.local_decl(node),
            GlobalVar | GlobalLet | ThreadVar | ThreadLet => self.global_decl(node),
            Assign => self.assign(node),
            If | Case | Try | Block => self.branching(node, false).map(drop),
            While => self.while_loop(node),
            For => self.for_loop(node),
            Yield => self.yield_stmt(node),
            Break => self.break_stmt(node.kid(0).as_sym()),
            Continue => self.continue_stmt(),
            Return => self.return_stmt(node.kid(0)),
            Raise => self.raise_stmt(node.kid(0)),
            Discard => self.evaluate(node.kid(0)),
            Incl | Excl => self.change_member(node),
            Emit => self.emit_stmt(node),
            Asm => unsupported("the engines cannot run `asm`"),
            _ if is_declarative(node) => Ok(()),
            Defer | When | Err | Lab | Jmp | CoroFor | StaticStmt => {
                invalid(format!("`{}` cannot occur in checked code", node.tag().text()))
            }
            _ => self.evaluate(node),
        }
    }

    /// Computes a value for its effects.
    fn evaluate(&mut self, node: Node<'a>) -> Outcome<()> {
        let value: Value = self.borrowed(node)?;
        let expr: ExprId = if self.info(value.ty).width().is_some() { self.scalar_of(value)? } else { value.expr };
        self.snapshot(expr);
        Ok(())
    }

    fn local_decl(&mut self, decl: Node<'a>) -> Outcome<()> {
        let Local { pragmas, ty, value: initial, .. } = Local::of(decl);
        if pragmas.has_pragma(Tag::ImportC) || pragmas.has_pragma(Tag::Global) {
            return self.global_decl(decl);
        }
        let ty: Ty = self.machine.resolve(ty)?;
        let value: Option<Value> = match Role::of_local(decl) {
            _ if initial.is_empty() => None,
            Role::Cursor => Some(self.value(initial, Want::Borrow)?),
            _ if initial.is_call() => Some(self.operation(initial, |this| this.call(initial, Receiver::Variable))?),
            _ => Some(self.value(initial, Want::Own)?),
        };
        self.locate(decl);
        self.define(decl, ty, value)
    }

    /// Declares a variable ahead of its place, so that it can be destroyed whether or not that is reached.
    pub fn predeclare(&mut self, decl: Node<'a>) -> Outcome<()> {
        let (ty, Some(sym)) = (self.machine.resolve(Local::of(decl).ty)?, decl.declared_sym()) else { return Ok(()) };
        if self.captured(sym).is_none() {
            self.define_unobserved(decl, sym, ty, None)?;
            self.expansion().predeclared.push(sym);
        }
        Ok(())
    }

    /// Brings the local that `decl` declares into being, with `value` or else its default.
    pub fn define(&mut self, decl: Node<'a>, ty: Ty, value: Option<Value>) -> Outcome<()> {
        let Some(sym) = decl.declared_sym() else { return invalid("a variable has no name") };
        let place: Value = self.define_unobserved(decl, sym, ty, value)?;
        if value.is_some() {
            self.observe_binding(decl, sym, place)?;
        }
        Ok(())
    }

    fn define_unobserved(&mut self, decl: Node<'a>, sym: Sym, ty: Ty, value: Option<Value>) -> Outcome<Value> {
        let value: Option<Value> = value.map(|value| self.coerce(value, ty)).transpose()?;
        let early: Option<usize> = self.expansion().predeclared.iter().position(|&early| early == sym);
        let existing: Option<Binding> = match early {
            Some(index) => {
                self.expansion().predeclared.swap_remove(index);
                self.expansion().bindings.get(&sym).copied()
            }
            None => self.captured(sym),
        };
        if let Some(binding) = existing {
            self.expansion().bindings.insert(sym, binding);
            let place = Value::place(ty, binding.address);
            match value {
                Some(value) if binding.role == Role::Cursor => self.store(place.expr, value)?,
                Some(value) => self.overwrite(place, value, false)?,
                None => self.clear(place)?,
            }
            return Ok(place);
        }
        let result: Option<Value> = if decl.is(Tag::Result) { self.result_place() } else { None };
        let place: Value = result.unwrap_or_else(|| self.temporary(ty)).owned_by(Owner::Other);
        let role: Role = Role::of_local(decl);
        match value {
            Some(value) if role == Role::Cursor => self.store(place.expr, value)?,
            Some(value) => self.transfer(place.expr, value)?,
            None if Local::of(decl).pragmas.has_pragma(Tag::NoInit) && self.info(ty).size > MAX_ALWAYS_ZEROED => {}
            None => self.clear(place)?,
        }
        let var = (role == Role::Variable && result.is_none() && self.manages(ty)).then(|| self.own_in_scope(place));
        self.expansion().bindings.insert(sym, Binding { ty, address: place.expr, var, role });
        Ok(place)
    }

    /// Gives a place the value of a variable without an initialiser.
    pub fn clear(&mut self, place: Value) -> Outcome<()> {
        self.zero(place.ty, place.expr);
        self.set_class(place.ty, place.expr)?;
        if !self.is_unmanaged {
            self.request_hook(Hook::WasMoved, place.ty, place.expr);
        }
        Ok(())
    }

    fn assign(&mut self, node: Node<'a>) -> Outcome<()> {
        let [left, right] = node.parts();
        if left.is(Tag::TupleConstr) {
            let tuple: Value = self.borrowed(right)?;
            let copy: Value = self.own(tuple.owned_by(Owner::Other))?;
            let copy: Value = self.keep_in_scope(copy)?;
            let copy: Value = Value { expr: self.settle(copy.expr), ..copy };
            return left.kids_from(1).iter().enumerate().try_for_each(|(index, &member)| {
                let (target, is_cursor) = self.target(member.unnamed())?;
                let value: Value = self.tuple_member(copy, index)?;
                self.assign_value(target, is_cursor, value, true)
            });
        }
        let (mut target, is_cursor) = self.target(left)?;
        // As in the native build, `x = f(x)` does not count as the end of the old value.
        if root_of(left).0.is_some_and(|root| right.any(&mut |node| node.as_sym() == Some(root))) {
            target.owner = Owner::Other;
        }
        let value: Value = self.value(right, if is_cursor { Want::Borrow } else { Want::Own })?;
        self.locate(node);
        self.assign_value(target, is_cursor, value, may_overlap(left, right))?;
        match left.as_sym() {
            Some(sym) => self.observe_binding(node, sym, target),
            None => Ok(()),
        }
    }

    fn assign_value(&mut self, target: Value, is_cursor: bool, value: Value, may_overlap: bool) -> Outcome<()> {
        let value: Value = self.coerce(value, target.ty)?;
        if is_cursor {
            self.store(target.expr, value)?;
        } else {
            self.overwrite(target, value, may_overlap)?;
        }
        if let Owner::Variable(path) = target.owner {
            self.note(Note::Kill(path.var, path.member));
        }
        Ok(())
    }

    /// The place that is assigned to, and whether it is a cursor. It has a path only if all of that is replaced.
    fn target(&mut self, node: Node<'a>) -> Outcome<(Value, bool)> {
        if let Some((sym, binding)) = node.as_sym().and_then(|sym| Some((sym, self.binding(sym)?))) {
            return Ok((binding.value(sym), binding.role == Role::Cursor));
        }
        let (value, is_cursor) = match node.tag() {
            Tag::Dot | Tag::DerefDot | Tag::TupleAt => {
                let (value, is_cursor) = self.member(node)?;
                if matches!(value.owner, Owner::Variable(path) if path.member.is_some()) {
                    return Ok((value, is_cursor));
                }
                (value, is_cursor)
            }
            _ => (self.borrowed(node)?, false),
        };
        if !value.is_place {
            return invalid("the left side of an assignment is not a place");
        }
        Ok((value.owned_by(Owner::Other), is_cursor))
    }
}

/// Whether `node` only declares something or instructs the compiler.
pub fn is_declarative(node: Node<'_>) -> bool {
    use Tag::*;
    node.is_routine()
        || matches!(node.tag(), Empty | Type | Const | Comment | Pragmas | Assume | Assert | Using | Bind | Mixin)
        || matches!(node.tag(), Import | ImportAs | FromImport | ImportExcept | Include)
        || matches!(node.tag(), Export | FromExport | ExportExcept)
}

/// The variable that a place is a part of, and whether that is reached through a `var` parameter or the like.
fn root_of(mut node: Node<'_>) -> (Option<Sym>, bool) {
    let mut is_indirect: bool = false;
    while matches!(node.tag(), Tag::Dot | Tag::TupleAt | Tag::ArrayAt | Tag::HiddenDeref) {
        is_indirect |= node.is(Tag::HiddenDeref);
        node = node.kid(0);
    }
    (node.as_sym(), is_indirect)
}

/// Whether the right side of an assignment may read the old value of the left.
fn may_overlap(left: Node<'_>, right: Node<'_>) -> bool {
    let (Some(root), is_indirect) = root_of(left) else { return true };
    (is_indirect && root_of(right).1) || right.any(&mut |node| node.as_sym() == Some(root))
}
