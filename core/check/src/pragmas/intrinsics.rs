//! The signatures that routines marked `intrinsic` or `instruction` must have.

use std::ops::RangeInclusive;

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Pos, Tag};

use super::Pragmas;
use crate::checker::Checker;
use crate::errors::Problem;

/// The types that an operand or a result may have. Those said to be sized all have one width in a signature.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Nothing,
    Anything,
    Flag,
    Count,
    Int32,
    Vector,
    RawPointer,
    Address,
    SizedInteger,
    SizedUnsigned,
    SizedFloat,
    /// A `var` parameter of a sized integer.
    Updated,
    /// What an atomic operation works on: a sized integer, boolean or pointer, or any named type.
    Cell,
    CellPointer,
}

pub(super) struct Operation {
    operands: &'static [Slot],
    result: Slot,
    widths: RangeInclusive<i64>,
}

/// The operation that `{.intrinsic: name.}` or `{.instruction: name.}` means.
pub(super) fn operation(pragma: Tag, name: &[u8]) -> Option<Operation> {
    let name: &str = std::str::from_utf8(name).ok()?;
    let (operands, result, least) = if pragma == Tag::Intrinsic { portable(name)? } else { instruction(name)? };
    Some(Operation { operands, result, widths: least..=64 })
}

/// The operands, the result, and the least width.
type Shape = (&'static [Slot], Slot, i64);

fn portable(name: &str) -> Option<Shape> {
    use Slot::*;
    Some(match name {
        "Clz" | "Ctz" | "Popcount" => (&[SizedInteger], Int32, 32),
        "Bswap" => (&[SizedInteger], SizedInteger, 16),
        "StackPointer" | "TraceTable" => (&[], RawPointer, 8),
        "VgClientRequest" => (&[RawPointer], SizedUnsigned, 64),
        // The last operands of an atomic operation are memory orders.
        _ => match name.strip_prefix("Atomic")? {
            "Load" => (&[CellPointer, Anything], Cell, 8),
            "Store" => (&[CellPointer, Cell, Anything], Nothing, 8),
            "Exchange" | "AddFetch" | "SubFetch" | "FetchAdd" | "FetchSub" | "FetchAnd" | "FetchOr" | "FetchXor" => {
                (&[CellPointer, Cell, Anything], Cell, 8)
            }
            "CompareExchange" => (&[CellPointer, CellPointer, Cell, Flag, Anything, Anything], Flag, 8),
            "TestAndSet" => (&[RawPointer, Anything], Flag, 8),
            "Clear" => (&[RawPointer, Anything], Nothing, 8),
            "SignalFence" | "ThreadFence" => (&[Anything], Nothing, 8),
            _ => return None,
        },
    })
}

fn instruction(name: &str) -> Option<Shape> {
    use Slot::*;
    Some(match name {
        "bsf" | "bsr" | "popcnt" => (&[SizedInteger], SizedInteger, 16),
        "bswap" | "clz" | "rbit" | "rev" => (&[SizedInteger], SizedInteger, 32),
        "rol" | "ror" => (&[SizedInteger, Count], SizedInteger, 8),
        "cmp" | "test" => (&[SizedInteger, SizedInteger], Nothing, 8),
        "cf" | "nc" | "of" | "no" | "pf" | "np" | "sf" | "ns" | "zf" | "nz" => (&[], Flag, 8),
        "add" | "and" | "or" | "sub" | "xor" => (&[Updated, SizedInteger], Nothing, 8),
        "sar" | "shl" | "shr" => (&[Updated, Count], Nothing, 8),
        "dec" | "inc" | "neg" | "not" => (&[Updated], Nothing, 8),
        "fldrq" => (&[Address, Count], Vector, 32),
        "fstrq" => (&[Address, Count, Vector], Nothing, 32),
        "vfadd" | "vfmul" | "vfsub" => (&[Vector, Vector, Count], Vector, 32),
        "vfmla" => (&[Vector, Vector, Vector, Count], Vector, 32),
        "vdup" => (&[SizedFloat, Count], Vector, 32),
        "vaddv" => (&[Vector, Count], SizedFloat, 32),
        _ => return None,
    })
}

impl Slot {
    fn description(self) -> &'static str {
        match self {
            Slot::Nothing => "no value",
            Slot::Anything => "a value that is not `var`",
            Slot::Flag => "`bool`",
            Slot::Count | Slot::SizedInteger => "an integer",
            Slot::Int32 => "`int32`",
            Slot::Vector => "a 128-bit vector",
            Slot::RawPointer => "`pointer`",
            Slot::Address => "a pointer",
            Slot::SizedUnsigned => "an unsigned integer",
            Slot::SizedFloat => "a float",
            Slot::Updated => "a `var` integer",
            Slot::Cell => "an integer, a `bool` or a pointer",
            Slot::CellPointer => "a `ptr` to an integer, a `bool` or a pointer",
        }
    }

    /// Whether `ty` fits. The first sized slot narrows `widths` to its own.
    fn admits(self, ty: Node<'_>, widths: &mut RangeInclusive<i64>) -> bool {
        let bits: i64 = ty.kid(0).as_int().unwrap_or(0);
        let is_integer: bool = matches!(ty.tag(), Tag::Int | Tag::UInt | Tag::Char);
        let width: i64 = match (self, ty.tag()) {
            (Slot::Updated, Tag::Mut) => return Slot::SizedInteger.admits(ty.kid(0), widths),
            (Slot::CellPointer, Tag::Ptr) => return Slot::Cell.admits(ty.kid(0), widths),
            (Slot::Nothing, _) => return ty.is_void(),
            (Slot::Anything, tag) => return tag != Tag::Mut,
            (Slot::Count, _) => return is_integer,
            (Slot::Int32, Tag::Int) => return bits == 32,
            (Slot::Vector, Tag::Float) => return bits == 128,
            (Slot::Flag, Tag::Bool) | (Slot::Cell, Tag::Sym) | (Slot::Address, Tag::Ptr) => return true,
            (Slot::RawPointer | Slot::Address, Tag::Pointer) => return true,
            (Slot::Cell, Tag::Ptr | Tag::Pointer | Tag::ProcType) => 64,
            (Slot::Cell, Tag::Bool) => 8,
            (Slot::SizedInteger | Slot::Cell, _) if is_integer => bits,
            (Slot::SizedUnsigned, Tag::UInt) | (Slot::SizedFloat, Tag::Float) => bits,
            _ => return false,
        };
        let fits: bool = widths.contains(&width);
        if fits {
            *widths = width..=width;
        }
        fits
    }
}

impl<'a> Checker<'a> {
    /// The error for an intrinsic whose checked signature does not fit its operation.
    pub fn intrinsic_error(
        &mut self,
        pragmas: &Pragmas<'a>,
        params: Node<'a>,
        result: Node<'a>,
        pos: Pos,
    ) -> Option<Node<'a>> {
        let pragma: Node<'a> = pragmas.node.pragma(Tag::Intrinsic).or(pragmas.node.pragma(Tag::Instruction))?;
        let name: Name = pragma.kid(0).as_string()?;
        let Operation { operands, result: yielded, mut widths } = operation(pragma.tag(), self.names().bytes(name))?;
        let name: String = self.show_name(name);
        let problem: Problem = if operands.len() != params.kids().len() {
            let (wanted, declared) = (operands.len(), params.kids().len());
            Problem::error(Code::BadSignature, pos, format!("`{name}` needs {wanted} parameters, not {declared}"))
        } else {
            let types = params.kids().iter().map(|&param| Local::of(param).ty).chain([result]);
            let mut slots = operands.iter().copied().chain([yielded]).zip(types).enumerate();
            let (index, (slot, ty)) = slots.find(|(_, (slot, ty))| !slot.admits(*ty, &mut widths))?;
            let part: String =
                if index < operands.len() { format!("parameter {}", index + 1) } else { "the result".to_owned() };
            let (least, most) = widths.into_inner();
            let bits: String = if least == most { most.to_string() } else { format!("{least} to {most}") };
            Problem::error(Code::BadSignature, pos, format!("{part} of `{name}` cannot be `{}`", self.show_type(ty)))
                .note(format!("it must be {}; the operation works on {bits} bits", slot.description()))
                .consequence_if(ty.has_error())
        };
        Some(self.fail(problem, Node::EMPTY))
    }
}
