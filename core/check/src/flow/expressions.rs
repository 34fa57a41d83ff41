//! Expressions and calls.
//!
//! Nimony runs the calls and branches inside an expression before it reads the other operands. So an operand only
//! leaves a `Duty`, which the enclosing call or statement settles once all its operands have been walked.

use aowlsem_ir::{Classify, Local, Signature, Syntax, tuple_member_type};
use aowlsem_nif::{Node, Tag};

use super::Flow;
use super::control::is_branching;
use super::nils::nil_mark;
use super::state::Reach;
use super::variables::named_variable;

/// What kind of thing a value is put in. Nimony checks each kind for different things.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    None,
    Variable,
    /// A field or an element that is assigned to.
    Part,
    /// A parameter, or a member in a constructor.
    Argument,
    Returned,
    Converted,
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub ty: Node<'a>,
    pub role: Role,
}

impl Target<'_> {
    pub const NONE: Target<'static> = Target { ty: Node::EMPTY, role: Role::None };
}

/// Something that must be shown about an operand.
#[derive(Clone, Copy)]
pub enum Duty<'a> {
    HasValue(Node<'a>),
    Dereferenced(Node<'a>),
    NotNil(Node<'a>, Target<'a>),
    InRange(Node<'a>, Node<'a>),
}

impl<'a> Flow<'_, 'a> {
    /// An expression that stands by itself.
    #[inline]
    pub(super) fn value(&mut self, node: Node<'a>, target: Target<'a>) {
        let first_duty: usize = self.duties.len();
        self.operand(node, target);
        self.settle(first_duty);
    }

    /// An operand of which Nimony checks only the calls and branches inside.
    #[inline]
    pub(super) fn unchecked(&mut self, node: Node<'a>) {
        let first_duty: usize = self.duties.len();
        self.expression(node);
        self.duties.truncate(first_duty);
    }

    #[inline]
    pub(super) fn settle(&mut self, first_duty: usize) {
        if self.duties.len() > first_duty {
            self.settle_each(first_duty);
        }
    }

    fn settle_each(&mut self, first_duty: usize) {
        for index in first_duty..self.duties.len() {
            match self.duties[index] {
                Duty::HasValue(name) => self.require_value(name),
                Duty::Dereferenced(pointer) => self.require_pointee(pointer),
                Duty::NotNil(value, target) => self.require_not_nil(value, target),
                Duty::InRange(value, ty) => self.require_in_range(value, ty),
            }
        }
        self.duties.truncate(first_duty);
    }

    /// An expression whose value goes to `target`.
    pub(super) fn operand(&mut self, mut node: Node<'a>, target: Target<'a>) {
        while node.is(Tag::Expr) {
            node = self.leading_statements(node);
        }
        if is_branching(node) {
            return self.branching(node, target);
        }
        if node.is(Tag::Stmts) {
            return self.scope(node, target);
        }
        self.expression(node);
        // A branch that ends in a jump or in a call like `quit` has no value.
        if self.state.reach == Reach::Never && node.is_stmt() || node.has_error() || node.is_empty() {
            return;
        }
        if target.role != Role::Converted && nil_mark(target.ty) == Tag::NotNil {
            self.duties.push(Duty::NotNil(node, target));
        }
        if matches!(target.role, Role::Variable | Role::Part | Role::Converted) && self.range_of(target.ty).is_some() {
            self.duties.push(Duty::InRange(node, target.ty));
        }
    }

    #[inline]
    pub(super) fn expression(&mut self, node: Node<'a>) {
        if node.is_tree() {
            self.compound(node);
        } else if node.as_sym().is_some_and(|sym| self.may_lack_value(sym)) {
            self.duties.push(Duty::HasValue(node));
        }
    }

    fn compound(&mut self, node: Node<'a>) {
        use Tag::*;
        match node.tag() {
            _ if node.has_error() => self.broken_statement(node),
            Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall | Delay => self.call(node),
            Dot | HiddenDeref | HiddenAddr | Addr | TupleAt | InstanceOf => self.expression(node.kid(0)),
            DerefDot | Deref => {
                self.expression(node.kid(0));
                self.duties.push(Duty::Dereferenced(node.kid(0)));
            }
            Add | Sub | Mul | Div | Mod | Shl | Shr | Ashr | BitAnd | BitOr | BitXor | BitNot | Neg | Eq | Neq | Le
            | Lt | Cast | DistinctConv | BaseObj | SetConstr | PlusSet | MinusSet | MulSet | XorSet | EqSet | LeSet
            | LtSet | InSet | Card => node.kids_from(1).iter().for_each(|&operand| self.expression(operand)),
            Conv | HiddenConv => self.operand(node.kid(1), Target { ty: node.kid(0), role: Role::Converted }),
            And | Or => self.logical_value(node),
            ObjectConstr | NewObj | ArrayConstr | TupleConstr => self.constructor(node),
            Expr | If | Case | Try | Block | Stmts => self.operand(node, Target::NONE),
            Nil | Suffixed | True | False | Sizeof | Alignof | Offsetof | Typeof | NewRef | ProcType | IterType => {}
            Return | Raise | Break | Continue | Assign | Discard | Yield | While | For | Scope | PragmaExpr => {
                self.statement(node);
            }
            tag if tag.is_routine() || tag.is_local() => self.statement(node),
            _ => node.kids().iter().for_each(|&operand| self.expression(operand)),
        }
    }

    /// Of a constructor's members Nimony asks only that each is not nil where its type says so.
    fn constructor(&mut self, node: Node<'a>) {
        let ty: Node<'a> = node.kid(0);
        for (index, &member) in node.kids_from(1).iter().enumerate() {
            let value: Node<'a> = member.unnamed();
            if !value.is_tree() && !value.is(Tag::Sym) {
                continue;
            }
            let member_type: Node<'a> = match node.tag() {
                Tag::ArrayConstr => ty.kid(0),
                Tag::TupleConstr => tuple_member_type(ty.kid(index)),
                _ => {
                    let field = member.kid(0).as_sym().and_then(|field| self.program.field_decl(ty, field));
                    field.map_or(Node::EMPTY, |field| Local::of(field).ty)
                }
            };
            let first_duty: usize = self.duties.len();
            self.operand(value, Target { ty: member_type, role: Role::Argument });
            let is_own = |duty: &Duty<'a>| match duty {
                Duty::NotNil(_, target) => target.ty.is_identical(member_type),
                _ => false,
            };
            let own: Option<Duty<'a>> = self.duties[first_duty..].last().copied().filter(is_own);
            self.duties.truncate(first_duty);
            self.duties.extend(own);
        }
    }

    #[inline]
    pub(super) fn signature_of(&mut self, callee: Node<'a>) -> Option<Signature<'a>> {
        let decl: Node<'a> = callee.as_sym().map_or(Node::EMPTY, |sym| self.program.visible_decl(&self.locals, sym));
        if decl.is_routine() { Some(Signature::of(decl)) } else { self.program.signature_of(&mut self.locals, callee) }
    }

    fn call(&mut self, call: Node<'a>) {
        let first_duty: usize = self.duties.len();
        self.expression(call.kid(0));
        let signature: Option<Signature<'a>> = self.signature_of(call.kid(0));
        let mut params: &[Node<'a>] = signature.map_or(&[], |signature| signature.params.kids());
        let mut lends: bool = false;
        for &argument in call.kids_from(1) {
            let ty: Node<'a> = params.first().map_or(Node::EMPTY, |param| Local::of(*param).ty);
            if !ty.is(Tag::Varargs) {
                params = params.get(1..).unwrap_or_default();
            }
            if let Some(sym) = named_variable(argument).filter(|_| ty.is(Tag::Out)) {
                self.mark_assigned(sym);
            }
            lends |= argument.is(Tag::HiddenAddr);
            self.operand(argument, Target { ty, role: Role::Argument });
        }
        self.settle(first_duty);
        if lends {
            self.borrow_for_call(call);
        }
        if !self.state.facts.is_empty() {
            self.forget_changes_by(call);
        }
        if signature.is_some_and(|signature| signature.pragmas.has_pragma(Tag::NoReturn)) {
            self.state.reach = Reach::Never;
        }
    }
}
