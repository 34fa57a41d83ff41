//! The names that `{.magic: Name.}` accepts, and the trees that they stand for.

use aowlsem_nif::{Arena, Node, Pos, Tag};

/// In the tree of a magic, stands for the type of the operands, which its calls get as a first child.
pub const OPERAND_TYPE: i64 = -3;

/// The tree for the magic `name`, where `int` has `bits` bits.
pub(super) fn magic_tree<'a>(arena: Arena<'a>, name: &[u8], bits: u32) -> Option<Node<'a>> {
    let name: &str = std::str::from_utf8(name).ok()?;
    let numbered = typed_operation(name).map(|tag| (tag, OPERAND_TYPE)).or_else(|| sized_type(name, bits));
    match numbered {
        Some((tag, number)) => Some(arena.tree(tag, Pos::NONE, &[Node::int(number, Pos::NONE)])),
        None => operation(name).or_else(|| type_constructor(name)).map(|tag| Node::leaf(tag, Pos::NONE)),
    }
}

fn typed_operation(name: &str) -> Option<Tag> {
    Some(match name {
        "AddF64" | "AddI" | "AddU" | "Succ" => Tag::Add,
        "AshrI" => Tag::Ashr,
        "BitandI" => Tag::BitAnd,
        "BitnotI" => Tag::BitNot,
        "BitorI" => Tag::BitOr,
        "BitxorI" => Tag::BitXor,
        "Card" => Tag::Card,
        "DivF64" | "DivI" | "DivU" => Tag::Div,
        "EqB" | "EqCh" | "EqEnum" | "EqF64" | "EqI" | "EqRef" => Tag::Eq,
        "EqSet" => Tag::EqSet,
        "Excl" => Tag::Excl,
        "FieldPairs" => Tag::FieldPairs,
        "Fields" => Tag::Fields,
        "InSet" => Tag::InSet,
        "Incl" => Tag::Incl,
        "InternalFieldPairs" => Tag::InternalFieldPairs,
        "LeB" | "LeCh" | "LeEnum" | "LeF64" | "LeI" | "LePtr" | "LeU" => Tag::Le,
        "LeSet" => Tag::LeSet,
        "LtB" | "LtCh" | "LtEnum" | "LtF64" | "LtI" | "LtPtr" | "LtU" => Tag::Lt,
        "LtSet" => Tag::LtSet,
        "MinusSet" => Tag::MinusSet,
        "ModI" | "ModU" => Tag::Mod,
        "MulF64" | "MulI" | "MulU" => Tag::Mul,
        "MulSet" => Tag::MulSet,
        "NewRef" => Tag::NewRef,
        "PlusSet" => Tag::PlusSet,
        "Pred" | "SubF64" | "SubI" | "SubU" => Tag::Sub,
        "ShlI" => Tag::Shl,
        "ShrI" => Tag::Shr,
        "UnaryMinusF64" | "UnaryMinusI" => Tag::Neg,
        "XorSet" => Tag::XorSet,
        _ => return None,
    })
}

fn sized_type(name: &str, bits: u32) -> Option<(Tag, i64)> {
    let (family, width) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    let (tag, usual): (Tag, i64) = match (family, width) {
        ("Int", "" | "8" | "16" | "32" | "64") => (Tag::Int, bits.into()),
        ("UInt", "" | "8" | "16" | "32" | "64") => (Tag::UInt, bits.into()),
        ("Float", "" | "32" | "64" | "128") => (Tag::Float, 64),
        ("Char", "") => (Tag::Char, 8),
        _ => return None,
    };
    Some((tag, width.parse().unwrap_or(usual)))
}

fn operation(name: &str) -> Option<Tag> {
    Some(match name {
        "Addr" => Tag::Addr,
        "And" => Tag::And,
        "ArrAt" => Tag::ArrayAt,
        "ArrGet" => Tag::At,
        "Asgn" => Tag::Assign,
        "AstToStr" => Tag::AstToStr,
        "BindSym" => Tag::BindSym,
        "BindSymName" => Tag::BindSymName,
        "Compiles" => Tag::Compiles,
        "Copy" => Tag::Copy,
        "Declared" => Tag::Declared,
        "DefaultDistinct" => Tag::DefaultDistinct,
        "DefaultObj" => Tag::DefaultObj,
        "DefaultTup" => Tag::DefaultTuple,
        "Defined" => Tag::Defined,
        "Delay" => Tag::Delay,
        "Deref" => Tag::Deref,
        "Destroy" => Tag::Destroy,
        "Dup" => Tag::Dup,
        "EnsureMove" => Tag::EnsureMove,
        "EnumToStr" => Tag::EnumToStr,
        "High" => Tag::High,
        "Inf" => Tag::Inf,
        "InternalTypeName" => Tag::InternalTypeName,
        "Is" => Tag::Is,
        "IsMainModule" => Tag::IsMainModule,
        "Low" => Tag::Low,
        "NaN" => Tag::Nan,
        "Not" => Tag::Not,
        "Of" => Tag::InstanceOf,
        "Or" => Tag::Or,
        "OverflowFlag" => Tag::Overflow,
        "Pat" => Tag::PointerAt,
        "ProcCall" => Tag::ProcCall,
        "SinkHook" => Tag::SinkHook,
        "SizeOf" => Tag::Sizeof,
        "Suspend" => Tag::Suspend,
        "Trace" => Tag::Trace,
        "TupAt" => Tag::TupleAt,
        "Type" | "TypeOf" => Tag::Typeof,
        "Unpack" => Tag::Unpack,
        "WasMoved" => Tag::WasMoved,
        "Xor" => Tag::Xor,
        _ => return None,
    })
}

fn type_constructor(name: &str) -> Option<Tag> {
    Some(match name {
        "Array" => Tag::Array,
        "Bool" => Tag::Bool,
        "Cstring" => Tag::CString,
        "Distinct" => Tag::Distinct,
        "Expr" => Tag::Untyped,
        "HoleyEnum" => Tag::HoleyEnum,
        "IterableType" => Tag::Iterator,
        "Lent" => Tag::Lent,
        "Ordinal" => Tag::Ordinal,
        "OrdinalEnum" => Tag::Enum,
        "Pointer" => Tag::Pointer,
        "Ptr" => Tag::Ptr,
        "Range" => Tag::RangeType,
        "Ref" => Tag::Ref,
        "Set" => Tag::Set,
        "Sink" => Tag::Sink,
        "Stmt" => Tag::Typed,
        "Tuple" => Tag::Tuple,
        "TypeDesc" => Tag::TypeDesc,
        "UncheckedArray" => Tag::UncheckedArray,
        "Var" => Tag::Mut,
        "Varargs" => Tag::Varargs,
        "Void" | "VoidType" => Tag::Void,
        _ => return None,
    })
}
