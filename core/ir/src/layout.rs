//! Sizes and alignments, as the C back end lays values out. The engines place fields by the same rules.

use aowlsem_nif::{Node, Sym, Tag};
use rustc_hash::FxHashMap;

use crate::{Classify, Local, Program, Signature, Syntax, TypeDecl};

/// How many named types may hold one another by value.
const MAX_NESTING: usize = 500;

/// In bytes. The size is a multiple of the alignment.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

impl Layout {
    pub fn scalar(size: u64) -> Layout {
        Layout { size, align: size.max(1) }
    }

    /// With the `align` among `pragmas`, if that asks for more.
    #[must_use]
    pub fn aligned_by(self, pragmas: Node<'_>) -> Layout {
        let stated: Option<i128> =
            pragmas.pragma(Tag::Align).and_then(|pragma| pragma.kid(0).peel(Tag::Suffixed).ordinal());
        let stated: Option<u32> = stated.and_then(|align| align.try_into().ok());
        Layout { align: self.align.max(stated.filter(|align| align.is_power_of_two()).unwrap_or(1).into()), ..self }
    }
}

/// A C struct or union in the making. Its functions give none once it is too large to be measured.
#[derive(Clone, Copy)]
pub struct Placer {
    end: u64,
    align: u64,
    is_packed: bool,
    is_union: bool,
}

impl Placer {
    pub const STRUCT: Placer = Placer { end: 0, align: 1, is_packed: false, is_union: false };
    pub const UNION: Placer = Placer { is_union: true, ..Placer::STRUCT };

    /// For an object type with these pragmas.
    pub fn for_object(pragmas: Node<'_>) -> Self {
        let (is_packed, is_union) = (pragmas.has_pragma(Tag::Packed), pragmas.has_pragma(Tag::Union));
        Placer { end: 0, align: Layout::scalar(0).aligned_by(pragmas).align, is_packed, is_union }
    }

    /// Adds a member that has these pragmas, and gives its offset.
    pub fn place(&mut self, member: Layout, pragmas: Node<'_>) -> Option<u64> {
        let member: Layout =
            Layout { align: if self.is_packed { 1 } else { member.align }, ..member }.aligned_by(pragmas);
        let offset: u64 = if self.is_union { 0 } else { self.end.checked_next_multiple_of(member.align)? };
        (self.end, self.align) = (self.end.max(offset.checked_add(member.size)?), self.align.max(member.align));
        Some(offset)
    }

    pub fn finish(self) -> Option<Layout> {
        Some(Layout { size: self.end.checked_next_multiple_of(self.align)?, align: self.align })
    }
}

/// Whether an object type that has no parent starts with a pointer to its class.
pub fn is_root_class(pragmas: Node<'_>) -> bool {
    pragmas.has_pragma(Tag::Inheritable) && !pragmas.has_pragma(Tag::Pure)
}

/// Computes layouts, and remembers those of named types. A type has none if it is generic, incomplete, too large,
/// or contains itself.
#[derive(Default)]
pub struct Layouts {
    named: FxHashMap<Sym, Option<Layout>>,
    nesting: usize,
}

impl Layouts {
    pub fn of<'a>(&mut self, program: &mut Program<'a>, ty: Node<'a>) -> Option<Layout> {
        let word = u64::from(program.target.bits / 8);
        match ty.tag() {
            Tag::Sym => self.of_named(program, ty),
            Tag::Int | Tag::UInt | Tag::Float => {
                Some(Layout::scalar(u64::try_from(ty.kid(0).as_int()?).map_or(word, |bits| bits / 8)))
            }
            Tag::Char | Tag::Bool => Some(Layout::scalar(1)),
            Tag::Ref | Tag::Ptr | Tag::Mut | Tag::Out | Tag::Lent | Tag::NilType | Tag::CString | Tag::Pointer => {
                Some(Layout::scalar(word))
            }
            Tag::Sink | Tag::Distinct | Tag::RangeType | Tag::Enum | Tag::HoleyEnum | Tag::SumEnum => {
                self.of(program, ty.kid(0))
            }
            Tag::Array => {
                let element: Layout = self.of(program, ty.kid(0))?;
                let count = u64::try_from(program.value_count(ty.kid(1))?).ok()?;
                Some(Layout { size: element.size.checked_mul(count)?, ..element })
            }
            Tag::UncheckedArray => Some(Layout { size: 0, ..self.of(program, ty.kid(0))? }),
            Tag::Set => program.set_layout(ty.kid(0)),
            Tag::Tuple | Tag::ClosureTuple => {
                let mut tuple: Placer = Placer::STRUCT;
                for member in ty.kids() {
                    tuple.place(self.of(program, member.unnamed())?, Node::EMPTY)?;
                }
                tuple.finish()
            }
            _ if ty.is_routine_type() => {
                let words: u64 = if Signature::of(ty).pragmas.has_pragma(Tag::Closure) { 2 } else { 1 };
                Some(Layout { size: words * word, align: word })
            }
            _ => None,
        }
    }

    fn of_named<'a>(&mut self, program: &mut Program<'a>, ty: Node<'a>) -> Option<Layout> {
        let sym: Sym = ty.as_sym()?;
        if let Some(&known) = self.named.get(&sym) {
            return known;
        }
        let decl: TypeDecl<'a> = program.type_decl(ty).filter(|_| self.nesting < MAX_NESTING)?;
        self.named.insert(sym, None);
        self.nesting += 1;
        let layout: Option<Layout> = match decl.body.tag() {
            Tag::Object => self.object(program, decl),
            _ => self.of(program, decl.body),
        };
        self.nesting -= 1;
        self.named.insert(sym, layout);
        layout
    }

    fn object<'a>(&mut self, program: &mut Program<'a>, decl: TypeDecl<'a>) -> Option<Layout> {
        if decl.pragmas.has_pragma(Tag::IncompleteStruct) {
            return None;
        }
        let (mut object, parent) = (Placer::for_object(decl.pragmas), decl.body.kid(0));
        if !parent.is_empty() {
            object.place(self.of(program, parent.pointee())?, Node::EMPTY)?;
        } else if is_root_class(decl.pragmas) {
            object.place(Layout::scalar(u64::from(program.target.bits / 8)), Node::EMPTY)?;
        }
        decl.body.kids_from(1).iter().try_for_each(|&member| self.place(program, &mut object, member))?;
        object.finish()
    }

    fn place<'a>(&mut self, program: &mut Program<'a>, whole: &mut Placer, member: Node<'a>) -> Option<()> {
        match member.tag() {
            Tag::Field | Tag::GuardedField => {
                let Local { pragmas, ty, .. } = Local::of(member);
                whole.place(self.of(program, ty)?, pragmas).map(drop)
            }
            Tag::Stmts => member.kids().iter().try_for_each(|&inner| self.place(program, whole, inner)),
            Tag::Case => {
                self.place(program, whole, member.kid(0))?;
                let mut variants: Placer = Placer::UNION;
                for branch in member.kids_from(1) {
                    let mut variant: Placer = Placer::STRUCT;
                    self.place(program, &mut variant, branch.last_kid())?;
                    variants.place(variant.finish()?, Node::EMPTY)?;
                }
                whole.place(variants.finish()?, Node::EMPTY).map(drop)
            }
            Tag::When | Tag::Err => None,
            _ => Some(()),
        }
    }
}

impl<'a> Program<'a> {
    /// For a set of `element`. Bit `n` stands for the ordinal `n`, whatever the first value is.
    pub fn set_layout(&mut self, element: Node<'a>) -> Option<Layout> {
        let (first, last) = self.bounds(element)?;
        let (base, _) = self.distinct_base(element);
        let bits: i128 = if base.is(Tag::Int) { last - first + 1 } else { last + 1 };
        let is_widened: bool = base.is_enum() && first >= 0;
        let least: i64 = if is_widened { base.kid(0).kid(0).as_int().unwrap_or(0) / 8 } else { 0 };
        let size = u64::try_from(((bits + 7) / 8).max(least.into())).ok()?;
        Some(Layout { size, align: if matches!(size, 2 | 4 | 8) { size } else { 1 } })
    }
}
