//! Sizes, alignments and field offsets, as the C back end lays values out.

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
    const EMPTY: Layout = Layout { size: 0, align: 1 };

    fn scalar(size: u64) -> Layout {
        Layout { size, align: size.max(1) }
    }

    /// Puts `member` after the others, and gives its offset.
    fn append(&mut self, member: Layout) -> Option<u64> {
        let offset: u64 = self.size.checked_next_multiple_of(member.align)?;
        *self = Layout { size: offset.checked_add(member.size)?, align: self.align.max(member.align) };
        Some(offset)
    }

    /// Puts `member` over the others.
    fn overlay(&mut self, member: Layout) {
        *self = Layout { size: self.size.max(member.size), align: self.align.max(member.align) };
    }

    fn padded(self) -> Option<Layout> {
        Some(Layout { size: self.size.checked_next_multiple_of(self.align)?, ..self })
    }
}

/// Where a field of an object or a member of a tuple lies.
#[derive(Clone, Copy, Debug)]
pub struct FieldPlace<'a> {
    /// None in a tuple.
    pub field: Option<Sym>,
    pub ty: Node<'a>,
    pub offset: u64,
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
            Tag::Set => program.set_size(ty.kid(0)).map(|size| match size {
                1 | 2 | 4 | 8 => Layout::scalar(size),
                _ => Layout { size, align: 1 },
            }),
            Tag::Tuple | Tag::ClosureTuple => self.tuple(program, ty, &mut Vec::new()),
            _ if ty.is_routine_type() => {
                let words: u64 = if Signature::of(ty).pragmas.has_pragma(Tag::Closure) { 2 } else { 1 };
                Some(Layout { size: words * word, align: word })
            }
            _ => None,
        }
    }

    /// The members of a tuple, or all fields of an object: the inherited ones first, and those of every variant.
    /// An object that carries its dynamic type has that pointer at offset zero.
    pub fn fields<'a>(&mut self, program: &mut Program<'a>, ty: Node<'a>) -> Option<Vec<FieldPlace<'a>>> {
        self.of(program, ty)?;
        let mut places: Vec<FieldPlace<'a>> = Vec::new();
        let (base, _) = program.distinct_base(ty);
        match program.type_decl(base) {
            Some(decl) if decl.body.is(Tag::Object) => {
                if !decl.body.kid(0).is_empty() {
                    places = self.fields(program, decl.body.kid(0).pointee())?;
                }
                self.object(program, decl, &mut places)?
            }
            None if matches!(base.tag(), Tag::Tuple | Tag::ClosureTuple) => self.tuple(program, base, &mut places)?,
            _ => return None,
        };
        Some(places)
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
            Tag::Object => self.object(program, decl, &mut Vec::new()),
            _ => self.of(program, decl.body),
        };
        self.nesting -= 1;
        self.named.insert(sym, layout);
        layout
    }

    fn tuple<'a>(
        &mut self,
        program: &mut Program<'a>,
        tuple: Node<'a>,
        places: &mut Vec<FieldPlace<'a>>,
    ) -> Option<Layout> {
        let mut whole: Layout = Layout::EMPTY;
        for ty in tuple.kids().iter().map(|member| member.unnamed()) {
            let offset: u64 = whole.append(self.of(program, ty)?)?;
            places.push(FieldPlace { field: None, ty, offset });
        }
        whole.padded()
    }

    /// Adds the places of the object's own fields.
    fn object<'a>(
        &mut self,
        program: &mut Program<'a>,
        decl: TypeDecl<'a>,
        places: &mut Vec<FieldPlace<'a>>,
    ) -> Option<Layout> {
        let marked = |pragma: Tag| decl.pragmas.has_pragma(pragma);
        if marked(Tag::IncompleteStruct) {
            return None;
        }
        let parent: Node<'a> = decl.body.kid(0);
        let start: Layout = if !parent.is_empty() {
            self.of(program, parent.pointee())?
        } else if marked(Tag::Inheritable) && !marked(Tag::Pure) {
            Layout::scalar(u64::from(program.target.bits / 8))
        } else {
            Layout::EMPTY
        };
        let mut record =
            Record { layouts: self, program, places, is_packed: marked(Tag::Packed), is_union: marked(Tag::Union) };
        record.members(start, decl.body.kids_from(1))
    }
}

/// The body of one object type while it is laid out.
struct Record<'r, 'a> {
    layouts: &'r mut Layouts,
    program: &'r mut Program<'a>,
    places: &'r mut Vec<FieldPlace<'a>>,
    is_packed: bool,
    is_union: bool,
}

impl<'a> Record<'_, 'a> {
    fn members(&mut self, mut whole: Layout, members: &[Node<'a>]) -> Option<Layout> {
        for &member in members {
            self.member(&mut whole, member)?;
        }
        whole.padded()
    }

    fn member(&mut self, whole: &mut Layout, member: Node<'a>) -> Option<()> {
        match member.tag() {
            Tag::Field | Tag::GuardedField => self.field(whole, member),
            Tag::Stmts => member.kids().iter().try_for_each(|&inner| self.member(whole, inner)),
            Tag::Case => {
                self.field(whole, member.kid(0))?;
                let first: usize = self.places.len();
                let mut variants: Layout = Layout::EMPTY;
                for branch in member.kids_from(1) {
                    variants.overlay(self.members(Layout::EMPTY, &[branch.last_kid()])?);
                }
                let offset: u64 = whole.append(variants.padded()?)?;
                self.places[first..].iter_mut().for_each(|place| place.offset += offset);
                Some(())
            }
            Tag::When | Tag::Err => None,
            _ => Some(()),
        }
    }

    fn field(&mut self, whole: &mut Layout, field: Node<'a>) -> Option<()> {
        let Local { pragmas, ty, .. } = Local::of(field);
        let natural: Layout = self.layouts.of(self.program, ty)?;
        let asked = pragmas.pragma(Tag::Align).and_then(|pragma| u64::try_from(pragma.kid(0).as_int()?).ok());
        let align: u64 = if self.is_packed { 1 } else { natural.align };
        let layout = Layout { align: align.max(asked.unwrap_or(1)), ..natural };
        let offset: u64 = if self.is_union {
            whole.overlay(layout);
            0
        } else {
            whole.append(layout)?
        };
        self.places.push(FieldPlace { field: field.declared_sym(), ty, offset });
        Some(())
    }
}

impl<'a> Program<'a> {
    /// The bytes of a set of `element`. Bit `n` stands for the ordinal `n`, whatever the first value is.
    pub fn set_size(&mut self, element: Node<'a>) -> Option<u64> {
        let (first, last) = self.bounds(element)?;
        let (base, _) = self.distinct_base(element);
        let bits: i128 = if base.is(Tag::Int) { last - first + 1 } else { last + 1 };
        let is_widened: bool = base.is_enum() && first >= 0;
        let least: i64 = if is_widened { base.kid(0).kid(0).as_int().unwrap_or(0) / 8 } else { 0 };
        u64::try_from(((bits + 7) / 8).max(least.into())).ok()
    }
}
