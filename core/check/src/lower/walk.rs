//! Sends each node to its rule, with what its place wants of it.

use aowlsem_ir::{Classify, Syntax, tuple_member_type};
use aowlsem_nif::{Node, Tag};

use super::Lowering;

/// What the place of an expression wants of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Want {
    Value,
    /// A value that is yielded, so that its `var` and `lent` members are borrowed as a result is.
    Yielded,
    /// The address of something that may be changed.
    Mutable,
    /// The address that a routine returns. What it may point to is a rule of borrowing, not of mutability.
    Borrowed,
}

impl Want {
    pub fn is_address(self) -> bool {
        matches!(self, Want::Mutable | Want::Borrowed)
    }

    /// What is wanted for a member of type `ty`, when `self` is wanted for its object or tuple.
    fn for_member(self, ty: Node<'_>) -> Want {
        match self {
            _ if !ty.is_reference() => Want::Value,
            Want::Yielded => Want::Borrowed,
            _ => Want::Mutable,
        }
    }
}

/// Whether parts of `node` are sound even if others have errors.
fn holds_statements(node: Node<'_>) -> bool {
    use Tag::*;
    node.is_routine()
        || node.is_local()
        || matches!(node.tag(), Stmts | Scope | Block | If | Case | While | For | Try | PragmaExpr | UnpackDecl)
        || matches!(node.tag(), Elif | Else | Of | Except | Finally | UnpackFlat | UnpackTuple)
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn statement(&mut self, statement: Node<'a>) -> Node<'a> {
        self.whereabouts.pass(self.program, statement);
        self.value(statement)
    }

    #[inline]
    pub(super) fn value(&mut self, node: Node<'a>) -> Node<'a> {
        self.lower(node, Want::Value, Node::EMPTY)
    }

    /// Lowers every child as a value.
    pub(super) fn values(&mut self, node: Node<'a>) -> Node<'a> {
        self.arena.map(node, |kid| self.value(kid))
    }

    /// `node` with `kid` at `index`. Nothing is allocated if it is there already.
    #[inline]
    pub(super) fn replaced(&self, node: Node<'a>, index: usize, kid: Node<'a>) -> Node<'a> {
        if node.kid(index).is_identical(kid) { node } else { self.arena.with_kid(node, index, kid) }
    }

    /// Lowers `node` for a place that is declared with the type `slot`, which is `.` if it is not known.
    #[inline]
    pub(super) fn lower(&mut self, node: Node<'a>, want: Want, slot: Node<'a>) -> Node<'a> {
        match node.tag() {
            Tag::Sym => self.name(node, want).0,
            Tag::IntLit | Tag::UIntLit | Tag::FloatLit | Tag::CharLit | Tag::StrLit if want.is_address() => {
                self.report_temporary(node, want);
                node
            }
            tag if tag.is_atom() => node,
            _ => self.tree(node, want, slot),
        }
    }

    fn tree(&mut self, node: Node<'a>, want: Want, slot: Node<'a>) -> Node<'a> {
        use Tag::*;
        if node.has_error() && !holds_statements(node) {
            return node;
        }
        match node.tag() {
            Int | UInt | Float | Char | Offsetof | Typeof | Pragmas | TypeVars | Template | Macro | Comment
            | Import | FromImport | ImportExcept | Export | Include => node,
            Stmts => self.arena.map(node, |statement| self.statement(statement)),
            Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall | Delay => self.call(node, want, None),
            Dot | DerefDot | At | ArrayAt | TupleAt | PointerAt => self.path(node, want).0,
            Deref | BaseObj => self.unnamed_location(node, want),
            HiddenDeref => self.written_deref(node),
            Nil => self.typed_nil(node, slot),
            ObjectConstr | NewObj | TupleConstr | HiddenConv | Conv | Cast | Kv if want.is_address() => {
                self.report_temporary(node, want);
                self.tree(node, Want::Value, slot)
            }
            ObjectConstr | NewObj => self.object_constructor(node, want),
            TupleConstr => self.tuple_constructor(node, want),
            HiddenConv | Conv | Cast | Eq | Neq | Le | Lt => self.operands(node, Want::Value, node.kid(0)),
            DistinctConv => self.operands(node, want, node.kid(0)),
            ArrayConstr => {
                let element: Node<'a> = if node.kid(0).is(Array) { node.kid(0).kid(0) } else { Node::EMPTY };
                self.operands(node, Want::Value, element)
            }
            Par | Kv => self.arena.map(node, |kid| self.lower(kid, want, slot)),
            EnsureMove => self.arena.map(node, |kid| self.lower(kid, Want::Value, slot)),
            Expr => self.arena.map_indexed(node, |index, kid| {
                if index + 1 == node.kids().len() { self.lower(kid, want, slot) } else { self.value(kid) }
            }),
            Copy | WasMoved | SinkHook | Trace => self.arena.map_indexed(node, |index, kid| {
                self.lower(kid, if index == 0 { Want::Mutable } else { Want::Value }, Node::EMPTY)
            }),
            Const => {
                let decl: Node<'a> = self.variable(node);
                self.with_storage(decl)
            }
            Var | Let | Result | Cursor | PatternVar | GlobalVar | GlobalLet | ThreadVar | ThreadLet => {
                self.variable(node)
            }
            Assign => self.assignment(node),
            For => self.for_loop(node),
            Return => self.return_statement(node),
            Yield => self.yield_statement(node),
            Try => self.try_statement(node),
            Raise => self.raise_statement(node),
            PragmaExpr => self.pragma_block(node),
            Proc | Func | Method | Converter | Iterator => self.routine(node),
            Type => self.hooks.as_mut().map_or(node, |hooks| hooks.attach(self.program, node)),
            _ => self.values(node),
        }
    }

    /// Lowers the children after the first, which is a type.
    fn operands(&mut self, node: Node<'a>, want: Want, slot: Node<'a>) -> Node<'a> {
        self.arena.map_indexed(node, |index, kid| if index == 0 { kid } else { self.lower(kid, want, slot) })
    }

    /// Lowers a member of a constructor, which may be named.
    fn member(&mut self, member: Node<'a>, whole: Want, ty: Node<'a>) -> Node<'a> {
        let value: Node<'a> = self.lower(member.unnamed(), whole.for_member(ty), ty);
        if member.is(Tag::Kv) { self.replaced(member, 1, value) } else { value }
    }

    fn object_constructor(&mut self, node: Node<'a>, want: Want) -> Node<'a> {
        self.arena.map_indexed(node, |index, member| {
            if index == 0 {
                return member;
            }
            let ty: Node<'a> = self.field_type(node.kid(0), member.kid(0));
            self.member(member, want, ty)
        })
    }

    fn tuple_constructor(&mut self, node: Node<'a>, want: Want) -> Node<'a> {
        self.arena.map_indexed(node, |index, member| match index.checked_sub(1) {
            Some(position) => self.member(member, want, tuple_member_type(node.kid(0).kid(position))),
            None => member,
        })
    }
}
