//! The types of literals. They have no position.

use aowlsem_nif::{Node, Pos, Sym, Tag};

macro_rules! sized_types {
    ($($name:ident = $tag:ident $bits:literal;)*) => {
        $(pub const $name: Node<'static> = Node::constant(Tag::$tag, &[Node::int($bits, Pos::NONE)]);)*
    };
}

sized_types! {
    INT8 = Int 8; INT16 = Int 16; INT32 = Int 32; INT64 = Int 64;
    UINT8 = UInt 8; UINT16 = UInt 16; UINT32 = UInt 32; UINT64 = UInt 64;
    FLOAT32 = Float 32; FLOAT64 = Float 64; CHAR = Char 8;
}

/// As an expected type, any. As the type of an expression, one that is still open or that an error left unknown.
pub const AUTO: Node<'static> = Node::leaf(Tag::Auto, Pos::NONE);
pub const VOID: Node<'static> = Node::EMPTY;
pub const BOOL: Node<'static> = Node::leaf(Tag::Bool, Pos::NONE);
pub const NIL: Node<'static> = Node::leaf(Tag::NilType, Pos::NONE);
pub const UNTYPED: Node<'static> = Node::leaf(Tag::Untyped, Pos::NONE);
pub const EMPTY_TUPLE: Node<'static> = Node::leaf(Tag::Tuple, Pos::NONE);
pub const STRING: Node<'static> = Node::sym(Sym::STRING, Pos::NONE);
pub const CSTRING: Node<'static> = Node::constant(Tag::CString, &[Node::leaf(Tag::NotNil, Pos::NONE)]);
pub const CONTINUATION: Node<'static> = Node::sym(Sym::CONTINUATION, Pos::NONE);

/// The signed integer type of this width; that of 64 bits for any other.
pub const fn int(bits: u32) -> Node<'static> {
    match bits {
        8 => INT8,
        16 => INT16,
        32 => INT32,
        _ => INT64,
    }
}

/// The unsigned integer type of this width; that of 64 bits for any other.
pub const fn uint(bits: u32) -> Node<'static> {
    match bits {
        8 => UINT8,
        16 => UINT16,
        32 => UINT32,
        _ => UINT64,
    }
}

/// The type of a literal with this suffix, where `int` has `bits` bits.
pub fn of_suffix(suffix: &[u8], bits: u32) -> Option<Node<'static>> {
    Some(match suffix {
        b"i" => int(bits),
        b"i8" => INT8,
        b"i16" => INT16,
        b"i32" => INT32,
        b"i64" => INT64,
        b"u" => uint(bits),
        b"u8" => UINT8,
        b"u16" => UINT16,
        b"u32" => UINT32,
        b"u64" => UINT64,
        b"f" | b"f64" => FLOAT64,
        b"f32" => FLOAT32,
        b"R" | b"T" => STRING,
        b"C" => CSTRING,
        _ => return None,
    })
}
