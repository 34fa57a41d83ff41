//! The type of a checked expression, recomputed from the tree.

use aowlsem_nif::{IdTable, Node, Sym, Tag};

use crate::queries::MAX_STEPS;
use crate::{Classify, Local, Program, Signature, Syntax, TypeDecl, builtin};

/// The declarations that a walk over a tree has passed. Every module has its own `x.0`, so a walk over another
/// module's routine needs these, and one table serves one module at a time.
#[derive(Default)]
pub struct Locals<'a> {
    decls: IdTable<Sym, Node<'a>>,
}

impl<'a> Locals<'a> {
    /// Records the declaration of a variable, constant, parameter or routine.
    #[inline]
    pub fn declare(&mut self, decl: Node<'a>) {
        if let Some(sym) = decl.declared_sym() {
            self.decls[sym] = decl;
        }
    }

    /// Records every local that is declared in `tree`, at any depth.
    pub fn declare_all(&mut self, tree: Node<'a>) {
        tree.walk(&mut |node| {
            if node.is_local() && !node.is_field() {
                self.declare(node);
            }
        });
    }

    #[inline]
    pub fn get(&self, sym: Sym) -> Option<Node<'a>> {
        Some(self.decls[sym]).filter(|decl| !decl.is_empty())
    }

    /// Records the variables that these statements leave in scope.
    fn declare_among(&mut self, statements: &[Node<'a>]) {
        for &statement in statements {
            if statement.is_local() {
                self.declare(statement);
            } else if matches!(statement.tag(), Tag::Stmts | Tag::UnpackDecl) {
                self.declare_among(statement.kids());
            }
        }
    }
}

impl<'a> Program<'a> {
    /// The declaration of `sym` among `locals`, or else the published one, or else `.`.
    #[inline]
    pub fn visible_decl(&mut self, locals: &Locals<'a>, sym: Sym) -> Node<'a> {
        locals.get(sym).unwrap_or_else(|| self.decl(sym))
    }

    /// The type of `expr`, before or after hidden derefs are added. It keeps its modifier, such as `var`. That of a
    /// routine's name is its declaration, that of a statement is void, and an unknown one is `auto`.
    pub fn type_of(&mut self, locals: &mut Locals<'a>, expr: Node<'a>) -> Node<'a> {
        use Tag::*;
        let first: Node<'a> = expr.kid(0);
        match expr.tag() {
            Sym => self.type_of_name(locals, expr),
            IntLit | Sizeof | Alignof | Offsetof | Card => self.int_type(),
            UIntLit => self.uint_type(),
            FloatLit | Inf | NegInf | Nan => builtin::FLOAT64,
            CharLit => builtin::CHAR,
            StrLit | EnumToStr | InternalTypeName | AstToStr | BindSymName => builtin::STRING,
            Suffixed => self.type_of_suffix(expr.kid(1)),
            Nil if expr.kids().is_empty() => builtin::NIL,
            True | False | And | Or | Xor | Not | Eq | Neq | Le | Lt | EqSet | LeSet | LtSet | InSet | Overflow
            | InstanceOf | Is | Failed | Defined | Declared | Compiles | IsMainModule => builtin::BOOL,
            Delay | Delay0 | Suspend => builtin::CONTINUATION,
            Nil | Add | Sub | Mul | Div | Mod | Shl | Shr | Ashr | BitAnd | BitOr | BitXor | BitNot | Neg | PlusSet
            | MinusSet | MulSet | XorSet | Cast | Conv | HiddenConv | DistinctConv | BaseObj | ObjectConstr
            | NewObj | NewRef | ArrayConstr | SetConstr | TupleConstr | DefaultObj | DefaultTuple | DefaultDistinct => {
                first
            }
            Par | EnsureMove | Dup | Range | Ranges => self.type_of(locals, first),
            Kv | PragmaExpr => self.type_of(locals, expr.kid(1)),
            Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall => {
                self.signature_of(locals, first).map_or(builtin::AUTO, |signature| signature.result)
            }
            Dot | DerefDot | At | ArrayAt | PointerAt | TupleAt | Deref | HiddenDeref => {
                let operand: Node<'a> = self.type_of(locals, first);
                self.type_of_part(operand, expr)
            }
            Addr | HiddenAddr => {
                let target: Node<'a> = self.type_of(locals, first);
                self.arena.tree(Ptr, expr.pos(), &[target])
            }
            ToClosure => self.type_of_closure(locals, expr),
            Expr => self.type_of_last(locals, expr),
            Block => self.type_of_branch(locals, expr.kid(1)),
            Try => self.type_of_branch(locals, first),
            If => self.type_of_branches(locals, expr.kids()),
            Case => self.type_of_branches(locals, expr.kids_from(1)),
            Err => expr,
            Empty | Stmts | Scope | Return | Raise | Break | Continue | Yield | Discard | Assign | While | For
            | Comment | Destroy | Copy | WasMoved | SinkHook | Trace | Incl | Excl => builtin::VOID,
            _ => builtin::AUTO,
        }
    }

    /// The signature of the routine that `callee` names or evaluates to.
    #[inline]
    pub fn signature_of(&mut self, locals: &mut Locals<'a>, callee: Node<'a>) -> Option<Signature<'a>> {
        let ty: Node<'a> = self.type_of(locals, callee);
        self.routine_type(ty).map(Signature::of)
    }

    /// The routine type that `ty` is, under its modifier and names.
    #[inline]
    pub fn routine_type(&mut self, ty: Node<'a>) -> Option<Node<'a>> {
        if ty.is_routine_type() {
            return Some(ty);
        }
        Some(self.structure(ty.unmodified())).filter(|ty| ty.is_routine_type())
    }

    /// The declaration of `field` in `object`, its bases included. `object` may be a `ref` or `ptr` to the object.
    pub fn field_decl(&mut self, mut object: Node<'a>, field: Sym) -> Option<Node<'a>> {
        for _ in 0..MAX_STEPS {
            object = object.unmodified().pointee();
            if !object.is(Tag::Object) {
                object = self.type_decl(object.peel(Tag::At))?.body;
                continue;
            }
            let found = self.field_named(object, self.base_name(field), &|sym| sym == field);
            if found.is_some() {
                return found;
            }
            object = object.kid(0);
        }
        None
    }

    #[inline]
    fn type_of_name(&mut self, locals: &Locals<'a>, name: Node<'a>) -> Node<'a> {
        let decl: Node<'a> = name.as_sym().map_or(Node::EMPTY, |sym| self.visible_decl(locals, sym));
        match decl.tag() {
            tag if tag.is_local() => Local::of(decl).ty,
            tag if tag.is_routine() => decl,
            _ => builtin::AUTO,
        }
    }

    fn type_of_suffix(&self, suffix: Node<'a>) -> Node<'a> {
        let text = suffix.as_string().or(suffix.as_ident()).map(|name| self.names().bytes(name));
        text.and_then(|text| builtin::of_suffix(text, self.target.bits)).unwrap_or(builtin::AUTO)
    }

    /// The type of `access`, which selects from, indexes or dereferences a value of type `whole`.
    pub fn type_of_part(&mut self, whole: Node<'a>, access: Node<'a>) -> Node<'a> {
        if matches!(access.tag(), Tag::Dot | Tag::DerefDot) {
            let field = access.kid(1).as_sym().and_then(|field| self.field_decl(whole, field));
            return field.map_or(builtin::AUTO, |decl| Local::of(decl).ty);
        }
        if access.is(Tag::HiddenDeref) && whole.is_reference() {
            return whole.kid(0);
        }
        let mut shape: Node<'a> = whole.unmodified();
        if let Some(TypeDecl { body, .. }) = self.type_decl(shape) {
            shape = self.structure(body);
        }
        match (access.tag(), shape.tag()) {
            (Tag::TupleAt, Tag::Tuple | Tag::ClosureTuple) => {
                let index = access.kid(1).as_int().and_then(|index| usize::try_from(index).ok());
                let member = index.and_then(|index| shape.kids().get(index));
                member.map_or(builtin::AUTO, |&member| tuple_member_type(member))
            }
            (Tag::TupleAt, _) => builtin::AUTO,
            (_, Tag::CString) => builtin::CHAR,
            (Tag::Deref | Tag::HiddenDeref, Tag::Ref | Tag::Ptr) => shape.kid(0),
            (Tag::HiddenDeref, _) => whole.unmodified(),
            (Tag::Deref, _) => builtin::AUTO,
            (_, Tag::Array | Tag::UncheckedArray | Tag::Set) => shape.kid(0),
            (Tag::PointerAt, Tag::Ptr) => self.type_of_part(shape.kid(0), access.retagged(Tag::ArrayAt)),
            _ => builtin::AUTO,
        }
    }

    fn type_of_closure(&mut self, locals: &mut Locals<'a>, conversion: Node<'a>) -> Node<'a> {
        let Some(Signature { params, result, pragmas }) = self.signature_of(locals, conversion.kid(0)) else {
            return builtin::AUTO;
        };
        let closure: Node<'a> = Node::leaf(Tag::Closure, conversion.pos());
        let pragmas: Node<'a> = self.arena.joined(Tag::Pragmas, pragmas.pos(), pragmas.kids(), &[closure]);
        self.arena.tree(Tag::ProcType, conversion.pos(), &[Node::EMPTY, params, result, pragmas])
    }

    fn type_of_last(&mut self, locals: &mut Locals<'a>, list: Node<'a>) -> Node<'a> {
        locals.declare_among(list.kids());
        self.type_of_branch(locals, list.last_kid())
    }

    /// A branch of an expression may be a statement list that ends in the value.
    fn type_of_branch(&mut self, locals: &mut Locals<'a>, body: Node<'a>) -> Node<'a> {
        if body.is(Tag::Stmts) { self.type_of_last(locals, body) } else { self.type_of(locals, body) }
    }

    /// The type of the first branch that has a value; the others may leave by `return` or `raise`.
    fn type_of_branches(&mut self, locals: &mut Locals<'a>, branches: &[Node<'a>]) -> Node<'a> {
        let mut types = branches.iter().map(|branch| self.type_of_branch(locals, branch.last_kid()));
        types.find(|ty| !ty.is_void()).unwrap_or(builtin::VOID)
    }
}

/// The type of a member of a tuple type, which may be bare, named, or a field's declaration.
#[inline]
pub fn tuple_member_type(member: Node<'_>) -> Node<'_> {
    if member.is_field() { Local::of(member).ty } else { member.unnamed() }
}
