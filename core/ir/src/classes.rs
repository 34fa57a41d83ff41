//! What the language makes of each tag.

use aowlsem_nif::Node;
use aowlsem_nif::Tag::{self, *};

/// The classes of a tag, or of a node by its tag.
pub trait Classify: std::marker::Copy {
    fn tag(self) -> Tag;

    /// A tree that is an expression. Some tags are also statements or types.
    #[inline]
    #[rustfmt::skip]
    fn is_expr(self) -> bool {
        matches!(self.tag(),
            Kv | Err | Suffixed | At | Deref | Dot | DerefDot | PointerAt | ArrayAt | TupleAt | CurlyAt | Par | Addr
            | HiddenAddr | HiddenDeref | Nil | Inf | NegInf | Nan | False | True | And | Or | Xor | Not | Neg
            | Sizeof | Alignof | Offsetof | ObjectConstr | ArrayConstr | SetConstr | TupleConstr | TableConstr
            | NewRef | NewObj | Bracket | Curly | Tup | Overflow | Add | Sub | Mul | Div | Mod | Shr | Ashr | Shl
            | BitAnd | BitOr | BitXor | BitNot | Eq | Neq | Le | Lt | Cast | Conv | HiddenConv | DistinctConv
            | BaseObj | Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall | ClosedChoice | OpenChoice
            | PragmaExpr | Quoted | Compiles | Declared | Defined | AstToStr | BindSym | BindSymName | InstanceOf | Is
            | High | Low | Typeof | Unpack | Fields | FieldPairs | InternalTypeName | InternalFieldPairs | EnumToStr
            | IsMainModule | DefaultObj | DefaultTuple | DefaultDistinct | Delay | Delay0 | Suspend | Expr | Do
            | PlusSet | MinusSet | MulSet | XorSet | EqSet | LeSet | LtSet | InSet | Card | EnsureMove | Destroy | Dup
            | Copy | WasMoved | SinkHook | Trace | Failed | Envp | ToClosure)
    }

    /// A tree that is a statement or a declaration.
    #[inline]
    #[rustfmt::skip]
    fn is_stmt(self) -> bool {
        matches!(self.tag(),
            GlobalVar | ThreadVar | Var | Const | Result | GlobalLet | ThreadLet | Let | Cursor | PatternVar | Proc
            | Func | Iterator | Converter | Method | Macro | Template | Type | Stmts | Scope | Block | Assign | If
            | When | Case | For | While | Break | Continue | Return | Yield | Discard | Try | Raise | Defer | Emit
            | Asm | Include | Import | ImportAs | FromImport | ImportExcept | Export | ExportExcept | Comment
            | UnpackDecl | StaticStmt | Bind | Mixin | Using | Assume | Assert | Incl | Excl | CoroFor | Lab | Jmp
            | Pragmas | Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | PragmaExpr)
    }

    /// A tree that is a type, or `.`, which as a type is void. A type may also be a symbol.
    #[inline]
    #[rustfmt::skip]
    fn is_type(self) -> bool {
        matches!(self.tag(),
            Empty | Proc | Func | Iterator | Converter | Method | Macro | Template | Int | UInt | Float | Char
            | Bool | Void | Ptr | Ref | Array | UncheckedArray | Set | Tuple | ClosureTuple | Object | Enum
            | HoleyEnum | SumEnum | ProcType | IterType | RangeType | Distinct | Concept | Mut | Out | Lent | Sink
            | Static | Varargs | NilType | Auto | Untyped | Typed | SymKind | TypeKind | TypeDesc | CString | Pointer
            | Ordinal | Err | At | And | Or | Not)
    }

    /// A built-in pragma other than a calling convention.
    #[inline]
    #[rustfmt::skip]
    fn is_pragma(self) -> bool {
        matches!(self.tag(),
            Cursor | Emit | Assume | Assert | Varargs | Untyped | Cast | Union | Inline | NoInline | AlwaysInline
            | Closure | Selectany | Align | Bits | NoDecl | Raises | Magic | ImportC | ImportCpp | Dynlib | ExportC
            | Header | ThreadVarPragma | Global | Discardable | NoReturn | Borrow | NoSideEffect | NoDestroy | Plugin
            | ByCopy | ByRef | NoInit | Requires | Ensures | Build | Feature | StringPragma | View
            | EstablishesBorrow | IncompleteStruct | Inject | Gensym | Dirty | ErrorPragma | Report | Tags
            | Deprecated | SideEffect | KeepOverflowFlag | Semantics | Inheritable | Base | Pure | Final | Acyclic
            | Pragma | Packed | Passive | Push | CallConv | Pop | PassL | PassC | Methods | Size | UncheckedAccess
            | UncheckedAssign | Profiler | Stacktrace | Gcsafe | Used | Compile | Bundle | Instruction | Intrinsic
            | Register | Stack | Assembler | Naked)
    }

    /// A pragma that names a calling convention.
    #[inline]
    fn is_calling_convention(self) -> bool {
        matches!(self.tag(), Cdecl | Stdcall | Safecall | Syscall | Fastcall | Thiscall | Noconv | Member | Nimcall)
    }

    /// The declaration of a routine.
    #[inline]
    fn is_routine(self) -> bool {
        matches!(self.tag(), Proc | Func | Iterator | Converter | Method | Macro | Template)
    }

    /// The type of a routine, which may be its whole declaration.
    #[inline]
    fn is_routine_type(self) -> bool {
        matches!(self.tag(), Proc | Func | Iterator | Converter | Method | Macro | Template | ProcType | IterType)
    }

    /// A declaration with the parts of a `Local`.
    #[inline]
    fn is_local(self) -> bool {
        matches!(
            self.tag(),
            Let | Var
                | GlobalLet
                | GlobalVar
                | ThreadLet
                | ThreadVar
                | Result
                | Const
                | Param
                | Cursor
                | PatternVar
                | TypeVar
                | StaticTypeVar
                | Field
                | GuardedField
                | EnumField
        )
    }

    /// The declaration of a generic parameter.
    #[inline]
    fn is_typevar(self) -> bool {
        matches!(self.tag(), TypeVar | StaticTypeVar)
    }

    /// The declaration of an object's field.
    #[inline]
    fn is_field(self) -> bool {
        matches!(self.tag(), Field | GuardedField)
    }

    /// A tree whose first child is called with the others.
    #[inline]
    fn is_call(self) -> bool {
        matches!(self.tag(), Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall | Delay)
    }

    /// A tree of a type and an operand.
    #[inline]
    fn is_conversion(self) -> bool {
        matches!(self.tag(), Conv | HiddenConv | DistinctConv | Cast)
    }

    /// Several symbols that one name may mean.
    #[inline]
    fn is_choice(self) -> bool {
        matches!(self.tag(), OpenChoice | ClosedChoice)
    }

    /// A wrapper that says how a value is passed.
    #[inline]
    fn is_modifier(self) -> bool {
        matches!(self.tag(), Mut | Out | Lent | Sink | Static)
    }

    /// A wrapper that passes a value by its address.
    #[inline]
    fn is_reference(self) -> bool {
        matches!(self.tag(), Mut | Out | Lent)
    }

    /// A wrapper that lets the receiver change the value.
    #[inline]
    fn is_writable(self) -> bool {
        matches!(self.tag(), Mut | Out)
    }

    /// A field or an element of the first child.
    #[inline]
    fn is_selection(self) -> bool {
        matches!(self.tag(), Dot | DerefDot | At | ArrayAt | TupleAt | PointerAt)
    }

    /// Void, in either spelling.
    #[inline]
    fn is_void(self) -> bool {
        matches!(self.tag(), Empty | Void)
    }

    /// The body of an enum type.
    #[inline]
    fn is_enum(self) -> bool {
        matches!(self.tag(), Enum | HoleyEnum | SumEnum)
    }

    /// The body of a type that is known by its name.
    #[inline]
    fn is_nominal(self) -> bool {
        matches!(self.tag(), Object | Enum | HoleyEnum | SumEnum | Distinct | Concept)
    }

    /// A `ref` or `ptr` type.
    #[inline]
    fn is_indirection(self) -> bool {
        matches!(self.tag(), Ref | Ptr)
    }

    /// What a pointer type says about `nil`.
    #[inline]
    fn is_nil_mark(self) -> bool {
        matches!(self.tag(), Nil | NotNil | Unchecked)
    }

    /// The pragma that attaches a lifetime hook to a type.
    #[inline]
    fn is_hook(self) -> bool {
        matches!(self.tag(), Destroy | WasMoved | Dup | Copy | SinkHook | Trace)
    }
}

impl Classify for Tag {
    #[inline]
    fn tag(self) -> Tag {
        self
    }
}

impl Classify for Node<'_> {
    #[inline]
    fn tag(self) -> Tag {
        Node::tag(self)
    }
}
