//! The kinds of node: the atoms, and one kind for each tag that Nimony uses.

macro_rules! tags {
    ($($variant:ident $text:literal,)*) => {
        /// What a node is. The atoms come last, after the kinds of tree.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        #[repr(u16)]
        pub enum Tag {
            $($variant,)*
            /// A tree whose tag is none of the above. Its first child is the tag's name.
            Unknown,
            /// Any number of siblings, which dissolve into the tree that they are put in.
            Splice,
            /// The placeholder `.`.
            Empty,
            Ident,
            Sym,
            SymDef,
            IntLit,
            UIntLit,
            FloatLit,
            StrLit,
            CharLit,
        }

        impl Tag {
            /// The tags that have a spelling, in the order of their discriminants.
            pub const SPELLED: &[Tag] = &[$(Tag::$variant,)*];
            pub(crate) const TEXTS: &[&str] = &[$($text,)*];
        }
    };
}

tags! {
    // Declarations
    GlobalVar "gvar", ThreadVar "tvar", Var "var", Param "param", Const "const", Result "result", GlobalLet "glet",
    ThreadLet "tlet", Let "let", Cursor "cursor", PatternVar "patternvar", TypeVar "typevar",
    StaticTypeVar "staticTypevar", EnumField "efld", Field "fld", GuardedField "gfld", Proc "proc", Func "func",
    Iterator "iterator", Converter "converter", Method "method", Macro "macro", Template "template", Type "type",
    Module "module",
    // Statements
    Stmts "stmts", Scope "scope", Block "block", Assign "asgn", If "if", When "when", Case "case", For "for",
    While "while", Break "break", Continue "continue", Return "ret", Yield "yld", Discard "discard", Try "try",
    Raise "raise", Defer "defer", Emit "emit", Asm "asm", Include "include", Import "import", ImportAs "importas",
    FromImport "fromimport", ImportExcept "importexcept", Export "export", FromExport "fromexport",
    ExportExcept "exportexcept", Comment "comment", UnpackDecl "unpackdecl", StaticStmt "staticstmt", Bind "bind",
    Mixin "mixin", Using "using", Assume "assume", Assert "assert", Incl "incl", Excl "excl", CoroFor "corofor",
    Lab "lab", Jmp "jmp",
    // Parts of declarations and statements
    TypeVars "typevars", Params "params", Pragmas "pragmas", Elif "elif", Else "else", Of "of", Range "range",
    Ranges "ranges", Except "except", Finally "fin", Kv "kv", Vv "vv", UnpackFlat "unpackflat",
    UnpackTuple "unpacktup", NotNil "notnil", Unchecked "unchecked", Either "either", Join "join",
    CallArgs "callargs", ForCall "forcall", DeferExpansion "deferexpansion", NeedTypes "needtypes",
    // Types
    Int "i", UInt "u", Float "f", Char "c", Bool "bool", Void "void", Ptr "ptr", Ref "ref", Array "array",
    UncheckedArray "uarray", Set "set", Tuple "tuple", ClosureTuple "closureTuple", Object "object", Enum "enum",
    HoleyEnum "onum", SumEnum "anum", ProcType "proctype", IterType "itertype", RangeType "rangetype",
    Distinct "distinct", Concept "concept", Mut "mut", Out "out", Lent "lent", Sink "sink", Static "static",
    Varargs "varargs", NilType "nilt", Auto "auto", Untyped "untyped", Typed "typed", SymKind "symkind",
    TypeKind "typekind", TypeDesc "typedesc", CString "cstring", Pointer "pointer", Ordinal "ordinal",
    // Expressions
    Err "err", Suffixed "suf", At "at", Deref "deref", Dot "dot", DerefDot "ddot", PointerAt "pat", ArrayAt "arrat",
    TupleAt "tupat", CurlyAt "curlyat", Par "par", Addr "addr", HiddenAddr "haddr", HiddenDeref "hderef", Nil "nil",
    Inf "inf", NegInf "neginf", Nan "nan", False "false", True "true", And "and", Or "or", Xor "xor", Not "not",
    Neg "neg", Sizeof "sizeof", Alignof "alignof", Offsetof "offsetof", ObjectConstr "oconstr", ArrayConstr "aconstr",
    SetConstr "setconstr", TupleConstr "tupconstr", TableConstr "tabconstr", NewRef "newref", NewObj "newobj",
    Bracket "bracket", Curly "curly", Tup "tup", Overflow "ovf", Add "add", Sub "sub", Mul "mul", Div "div",
    Mod "mod", Shr "shr", Ashr "ashr", Shl "shl", BitAnd "bitand", BitOr "bitor", BitXor "bitxor", BitNot "bitnot",
    Eq "eq", Neq "neq", Le "le", Lt "lt", Cast "cast", Conv "conv", HiddenConv "hconv", DistinctConv "dconv",
    BaseObj "baseobj", Call "call", Cmd "cmd", CallStrLit "callstrlit", Infix "infix", Prefix "prefix",
    HiddenCall "hcall", ProcCall "proccall", ClosedChoice "cchoice", OpenChoice "ochoice", PragmaExpr "pragmax",
    Quoted "quoted", Compiles "compiles", Declared "declared", Defined "defined", AstToStr "astToStr",
    BindSym "bindSym", BindSymName "bindSymName", InstanceOf "instanceof", Is "is", High "high", Low "low",
    Typeof "typeof", Unpack "unpack", Fields "fields", FieldPairs "fieldpairs", InternalTypeName "internalTypeName",
    InternalFieldPairs "internalFieldPairs", EnumToStr "enumtostr", IsMainModule "ismainmodule",
    DefaultObj "defaultobj", DefaultTuple "defaulttup", DefaultDistinct "defaultdistinct", Delay "delay",
    Delay0 "delay0", Suspend "suspend", Expr "expr", Do "do", PlusSet "plusset", MinusSet "minusset", MulSet "mulset",
    XorSet "xorset", EqSet "eqset", LeSet "leset", LtSet "ltset", InSet "inset", Card "card", EnsureMove "emove",
    Destroy "destroy", Dup "dup", Copy "copy", WasMoved "wasmoved", SinkHook "sinkh", Trace "trace", Failed "failed",
    Envp "envp", ToClosure "toClosure",
    // Calling conventions
    Cdecl "cdecl", Stdcall "stdcall", Safecall "safecall", Syscall "syscall", Fastcall "fastcall",
    Thiscall "thiscall", Noconv "noconv", Member "member", Nimcall "nimcall",
    // Pragmas
    Union "union", Inline "inline", NoInline "noinline", AlwaysInline "alwaysInline", Closure "closure",
    Selectany "selectany", Align "align", Bits "bits", NoDecl "nodecl", Raises "raises", Magic "magic",
    ImportC "importc", ImportCpp "importcpp", Dynlib "dynlib", ExportC "exportc", Header "header",
    ThreadVarPragma "threadvar", Global "global", Discardable "discardable", NoReturn "noreturn", Borrow "borrow",
    NoSideEffect "noSideEffect", NoDestroy "nodestroy", Plugin "plugin", ByCopy "bycopy", ByRef "byref",
    NoInit "noinit", Requires "requires", Ensures "ensures", Build "build", Feature "feature", StringPragma "string",
    View "view", EstablishesBorrow "establishesBorrow", IncompleteStruct "incompleteStruct", Inject "inject",
    Gensym "gensym", Dirty "dirty", ErrorPragma "error", Report "report", Tags "tags", Deprecated "deprecated",
    SideEffect "sideEffect", KeepOverflowFlag "keepOverflowFlag", Semantics "semantics", Inheritable "inheritable",
    Base "base", Pure "pure", Final "final", Acyclic "acyclic", Pragma "pragma", Packed "packed", Passive "passive",
    Push "push", CallConv "callConv", Pop "pop", PassL "passL", PassC "passC", Methods "methods", Size "size",
    UncheckedAccess "uncheckedAccess", UncheckedAssign "uncheckedAssign", Profiler "profiler",
    Stacktrace "stacktrace", Gcsafe "gcsafe", Used "used", Compile "compile", Bundle "bundle",
    Instruction "instruction", Intrinsic "intrinsic", Register "register", Stack "stack", Assembler "assembler",
    Naked "naked",
    // Index files
    Index "index", Checksum "checksum",
}

impl Tag {
    /// The tag as files spell it; empty for an atom.
    pub fn text(self) -> &'static str {
        Self::TEXTS.get(self as usize).copied().unwrap_or("")
    }

    pub const fn is_atom(self) -> bool {
        self as u16 >= Tag::Empty as u16
    }
}
