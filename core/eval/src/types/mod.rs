//! Types as the engines need them: a shape and a C layout each.

mod record;
mod signature;

use aowlsem_ir::{Classify, HookSet, Layout, Signature as Spelled, Syntax, TypeDecl, TypeId, TypePool, builtin};
use aowlsem_nif::{Node, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use crate::failure::{Outcome, invalid, unsupported};
use crate::ids::{Table, define_id};
use crate::ir::{Piece, Width};
use crate::machine::Machine;
pub use record::{Field, Part, Record};
pub use signature::{Coroutine, Param, Passing, Signature};

define_id! {
    Ty;
}

/// A value may take this many bytes, which keeps all sums of sizes within 32 bits.
const MAX_SIZE: u64 = 1 << 30;
const MAX_NESTING: usize = 500;

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Void,
    Bool,
    Char,
    Int {
        signed: bool,
    },
    Float,
    Enum {
        signed: bool,
        body: Node<'a>,
    },
    Set(Ty),
    /// What a pointer points to is resolved only when it is followed, so types may refer to themselves.
    Pointer(Node<'a>),
    /// A `var`, `out` or `lent` type.
    Borrow(Node<'a>),
    /// The address of a count, which the value follows.
    Ref(Node<'a>),
    CString,
    Routine(Node<'a>),
    /// A routine and then its environment.
    Closure(Node<'a>),
    /// An unchecked array has no elements of its own.
    Array {
        element: Ty,
        first: i64,
        count: u32,
    },
    Record(&'a Record<'a>),
}

#[derive(Clone, Copy)]
pub struct TypeInfo<'a> {
    pub shape: Shape<'a>,
    pub size: u32,
    pub align: u32,
    /// One way to write it.
    pub spelling: Node<'a>,
    /// What a named type other than an object has its shape from.
    pub based_on: Option<Ty>,
    /// The hooks that the program defines for it.
    pub own_hooks: HookSet,
    /// A bit for each `Hook` that does more than copy or forget the bytes.
    pub active_hooks: u8,
    pointee: Option<Ty>,
    borrow: Option<Ty>,
    pointer: Option<Ty>,
}

impl<'a> TypeInfo<'a> {
    fn new(shape: Shape<'a>, size: u32, align: u32, spelling: Node<'a>) -> Self {
        let active_hooks: u8 = if matches!(shape, Shape::Ref(_) | Shape::Closure(_)) { u8::MAX } else { 0 };
        let own_hooks = HookSet::default();
        TypeInfo {
            shape,
            size,
            align,
            spelling,
            based_on: None,
            own_hooks,
            active_hooks,
            pointee: None,
            borrow: None,
            pointer: None,
        }
    }

    /// `layout` is none for a type that is too large to be measured.
    fn laid_out(shape: Shape<'a>, layout: Option<Layout>, spelling: Node<'a>) -> Outcome<Self> {
        let Layout { size, align } = layout.unwrap_or(Layout::scalar(u64::MAX));
        Ok(TypeInfo::new(shape, checked_size(size)?, checked_size(align)?, spelling))
    }

    pub fn layout(&self) -> Layout {
        Layout { size: self.size.into(), align: self.align.into() }
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.shape, Shape::Int { signed: true } | Shape::Enum { signed: true, .. })
    }

    /// How it is loaded, if it is a scalar.
    pub fn width(&self) -> Option<Width> {
        match self.shape {
            Shape::Void | Shape::Closure(_) | Shape::Array { .. } | Shape::Record(_) => None,
            _ => matches!(self.size, 1 | 2 | 4 | 8).then(|| Width::of(self.size, self.is_signed())),
        }
    }

    pub fn piece(&self) -> Piece {
        self.width().map_or(Piece::Bytes(self.size), Piece::Scalar)
    }

    pub fn record(&self) -> Option<&'a Record<'a>> {
        if let Shape::Record(record) = self.shape { Some(record) } else { None }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.shape, Shape::Pointer(_) | Shape::Borrow(_) | Shape::Ref(_) | Shape::CString)
    }
}

pub struct Types<'a> {
    rows: Table<Ty, TypeInfo<'a>>,
    named: FxHashMap<Sym, Ty>,
    pool: TypePool<'a>,
    structural: FxHashMap<TypeId, Ty>,
    signatures: FxHashMap<u64, &'a Signature<'a>>,
    nesting: usize,
    /// The size of `int` and of pointers.
    pub word: u32,
    /// The library's `string` is a length and a pointer, and not Nimony's, which keeps short text inside.
    pub has_plain_strings: bool,
}

impl Ty {
    pub const VOID: Ty = Ty(0);
    pub const BOOL: Ty = Ty(1);
    pub const CHAR: Ty = Ty(2);
    pub const FLOAT32: Ty = Ty(3);
    pub const FLOAT64: Ty = Ty(4);
    pub const POINTER: Ty = Ty(5);
    pub const CSTRING: Ty = Ty(6);
    pub const INT64: Ty = Ty::integer(8, true);
    pub const UINT64: Ty = Ty::integer(8, false);

    pub const fn integer(bytes: u32, signed: bool) -> Ty {
        Ty(7 + bytes.ilog2() * 2 + signed as u32)
    }
}

impl<'a> Types<'a> {
    pub fn new(word: u32) -> Self {
        let scalar =
            |shape: Shape<'a>, size: u32, spelling: Node<'a>| TypeInfo::new(shape, size, size.max(1), spelling);
        let fixed: [TypeInfo<'a>; 7] = [
            scalar(Shape::Void, 0, builtin::VOID),
            scalar(Shape::Bool, 1, builtin::BOOL),
            scalar(Shape::Char, 1, builtin::CHAR),
            scalar(Shape::Float, 4, builtin::FLOAT32),
            scalar(Shape::Float, 8, builtin::FLOAT64),
            scalar(Shape::Pointer(builtin::VOID), word, Node::leaf(Tag::Pointer, Pos::NONE)),
            scalar(Shape::CString, word, builtin::CSTRING),
        ];
        let integers = [1, 2, 4, 8].into_iter().flat_map(|bytes: u32| {
            let unsigned: TypeInfo<'a> = scalar(Shape::Int { signed: false }, bytes, builtin::uint(bytes * 8));
            [unsigned, scalar(Shape::Int { signed: true }, bytes, builtin::int(bytes * 8))]
        });
        Types {
            rows: fixed.into_iter().chain(integers).collect(),
            named: FxHashMap::default(),
            pool: TypePool::default(),
            structural: FxHashMap::default(),
            signatures: FxHashMap::default(),
            nesting: 0,
            has_plain_strings: false,
            word,
        }
    }

    pub fn word_width(&self) -> Width {
        Width::of(self.word, false)
    }

    pub fn int(&self) -> Ty {
        Ty::integer(self.word, true)
    }

    /// The type of a pointer through which a value of `ty` is passed.
    pub fn borrow_of(&mut self, ty: Ty) -> Ty {
        let borrow: Ty = self.rows[ty].borrow.unwrap_or_else(|| self.add_pointer(ty, Shape::Borrow));
        *self.rows[ty].borrow.insert(borrow)
    }

    pub fn pointer_to(&mut self, ty: Ty) -> Ty {
        let pointer: Ty = self.rows[ty].pointer.unwrap_or_else(|| self.add_pointer(ty, Shape::Pointer));
        *self.rows[ty].pointer.insert(pointer)
    }

    fn add_pointer(&mut self, pointee: Ty, shape: fn(Node<'a>) -> Shape<'a>) -> Ty {
        let info = TypeInfo { shape: shape(self.rows[pointee].spelling), ..self.rows[Ty::POINTER] };
        self.rows.push(TypeInfo { pointee: Some(pointee), borrow: None, pointer: None, ..info })
    }

    /// The type of a closure that is called as a routine of type `routine` is.
    pub fn closure_of(&mut self, routine: Ty) -> Ty {
        let spelling: Node<'a> = match self.rows[routine].shape {
            Shape::Closure(_) => return routine,
            Shape::Routine(spelling) => spelling,
            _ => builtin::VOID,
        };
        self.rows.push(TypeInfo::new(Shape::Closure(spelling), 2 * self.word, self.word, spelling))
    }

    /// How far the value of a `ref` is from its count.
    pub fn ref_header(&self, pointee: Ty) -> u32 {
        self.word.max(self.rows[pointee].align)
    }

    pub fn is_string(&self, ty: Ty) -> bool {
        self.rows[ty].record().is_some_and(|record| record.name == Some(Sym::STRING))
    }
}

impl<'a> std::ops::Index<Ty> for Types<'a> {
    type Output = TypeInfo<'a>;

    fn index(&self, ty: Ty) -> &TypeInfo<'a> {
        &self.rows[ty]
    }
}

impl<'a> Machine<'_, 'a> {
    /// The type that `node` spells.
    pub fn resolve(&mut self, node: Node<'a>) -> Outcome<Ty> {
        let word: u32 = self.state.types.word;
        let bytes =
            || node.kid(0).as_int().filter(|bits| matches!(bits, 8 | 16 | 32 | 64)).map_or(word, |n| n as u32 / 8);
        Ok(match node.tag() {
            Tag::Sym => return self.resolve_named(Sym::from_index(node.bits() as u32)),
            Tag::Int | Tag::UInt => Ty::integer(bytes(), node.is(Tag::Int)),
            Tag::Float if bytes() == 4 => Ty::FLOAT32,
            Tag::Float => Ty::FLOAT64,
            Tag::Char => Ty::CHAR,
            Tag::Bool => Ty::BOOL,
            Tag::Pointer | Tag::NilType => Ty::POINTER,
            Tag::CString => Ty::CSTRING,
            // The checker names the `openArray` that holds such arguments.
            Tag::Varargs if let Some(name) = node.last_kid().as_string() => {
                let name: Vec<u8> = self.program().names().bytes(name).to_vec();
                let open_array: Sym = self.program().pools.sym(name);
                return self.resolve_named(open_array);
            }
            Tag::Empty | Tag::Void | Tag::TypeDesc | Tag::Untyped | Tag::Typed | Tag::Auto | Tag::Varargs => Ty::VOID,
            Tag::Sink | Tag::Static | Tag::RangeType => return self.resolve(node.kid(0)),
            // A whole declaration is too large to be worth interning.
            _ if node.is_routine() => {
                let info: TypeInfo<'a> = self.describe(node)?;
                self.state.types.rows.push(info)
            }
            _ => {
                let id: TypeId = self.state.types.pool.intern(self.source.program().symbols(), node);
                if let Some(&ty) = self.state.types.structural.get(&id) {
                    return Ok(ty);
                }
                let info: TypeInfo<'a> = self.nested(|machine| machine.describe(node))?;
                let ty: Ty = self.state.types.rows.push(info);
                self.state.types.structural.insert(id, ty);
                ty
            }
        })
    }

    fn nested(&mut self, describe: impl FnOnce(&mut Self) -> Outcome<TypeInfo<'a>>) -> Outcome<TypeInfo<'a>> {
        if self.state.types.nesting == MAX_NESTING {
            return invalid("a type contains itself");
        }
        self.state.types.nesting += 1;
        let info: Outcome<TypeInfo<'a>> = crate::machine::with_stack(|| describe(self));
        self.state.types.nesting -= 1;
        info
    }

    pub fn resolve_named(&mut self, sym: Sym) -> Outcome<Ty> {
        let key: Sym = self.program().symbols().identity(sym);
        if let Some(&ty) = self.state.types.named.get(&key) {
            return Ok(ty);
        }
        let decl: Node<'a> = self.head(sym)?;
        if !decl.is(Tag::Type) {
            self.declaration(sym)?;
            return invalid(format!("`{}` is not a type", self.program().show_sym(sym)));
        }
        let info: TypeInfo<'a> = self.nested(|machine| machine.describe_named(sym, decl))?;
        let ty: Ty = self.state.types.rows.push(info);
        self.state.types.named.insert(key, ty);
        Ok(ty)
    }

    fn describe_named(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<TypeInfo<'a>> {
        let body: Node<'a> = decl.magic().unwrap_or(TypeDecl::of(decl).body);
        let mut info: TypeInfo<'a> = if body.is(Tag::Object) {
            self.describe_object(sym, TypeDecl::of(decl))?
        } else {
            let base: Ty = self.resolve(body.peel(Tag::Distinct))?;
            let (own_hooks, based_on) = (HookSet::default(), Some(base));
            TypeInfo { own_hooks, based_on, borrow: None, pointer: None, ..self.state.types[base] }
        };
        info.spelling = Node::sym(sym, Pos::NONE);
        self.attach_hooks(sym, &mut info);
        Ok(info)
    }

    fn describe(&mut self, node: Node<'a>) -> Outcome<TypeInfo<'a>> {
        let word: u32 = self.state.types.word;
        let pointer = |shape: Shape<'a>| Ok(TypeInfo::new(shape, word, word, node));
        match node.tag() {
            Tag::Ptr => pointer(Shape::Pointer(node.kid(0))),
            Tag::Ref => pointer(Shape::Ref(node.kid(0))),
            Tag::Mut | Tag::Out | Tag::Lent => pointer(Shape::Borrow(node.kid(0))),
            Tag::Array | Tag::UncheckedArray => self.describe_array(node),
            Tag::Set => self.describe_set(node),
            Tag::Tuple => self.describe_tuple(node),
            _ if node.is_enum() => {
                let base: Ty = self.resolve(node.kid(0))?;
                let base: TypeInfo<'a> = self.state.types[base];
                Ok(TypeInfo::new(Shape::Enum { signed: base.is_signed(), body: node }, base.size, base.align, node))
            }
            _ if node.is_routine_type() && is_closure(node) => {
                Ok(TypeInfo::new(Shape::Closure(node), 2 * word, word, node))
            }
            _ if node.is_routine_type() => pointer(Shape::Routine(node)),
            _ => unsupported(format!("the type `{}` has no values", self.program().show_type(node))),
        }
    }

    fn describe_array(&mut self, node: Node<'a>) -> Outcome<TypeInfo<'a>> {
        let element: Ty = self.resolve(node.kid(0))?;
        let bounds: Option<(i128, i128)> =
            if node.is(Tag::Array) { self.program().bounds(node.kid(1)) } else { Some((0, -1)) };
        let Some((first, last)) = bounds else { return invalid("the length of an array is not known") };
        let (count, of) = ((last - first + 1).clamp(0, u32::MAX.into()) as u32, self.state.types[element]);
        let size: u32 = checked_size(u64::from(count) * u64::from(of.size))?;
        let info = TypeInfo::new(Shape::Array { element, first: first as i64, count }, size, of.align, node);
        Ok(TypeInfo { active_hooks: if node.is(Tag::Array) { of.active_hooks } else { 0 }, ..info })
    }

    /// A member's ordinal is the number of its bit.
    fn describe_set(&mut self, node: Node<'a>) -> Outcome<TypeInfo<'a>> {
        let element: Ty = self.resolve(node.kid(0))?;
        // The element type of `{}` has no bounds.
        let layout: Layout = self.program().set_layout(node.kid(0)).unwrap_or(Layout::scalar(1));
        TypeInfo::laid_out(Shape::Set(element), Some(layout), node)
    }

    /// What a pointer of any kind points to.
    pub fn pointee(&mut self, pointer: Ty) -> Outcome<Ty> {
        let info: TypeInfo<'a> = self.state.types[pointer];
        let pointee: Ty = match (info.pointee, info.shape) {
            (Some(pointee), _) => return Ok(pointee),
            (_, Shape::Pointer(node) | Shape::Borrow(node) | Shape::Ref(node)) => self.resolve(node)?,
            (_, Shape::CString) => Ty::CHAR,
            _ => return invalid(format!("`{}` is not a pointer", self.show_type(pointer))),
        };
        Ok(*self.state.types.rows[pointer].pointee.insert(pointee))
    }

    pub fn show_type(&mut self, ty: Ty) -> String {
        let spelling: Node<'a> = self.state.types[ty].spelling;
        self.program().show_type(spelling)
    }
}

/// Whether a value of this routine type has an environment after its address.
fn is_closure(routine: Node<'_>) -> bool {
    let pragmas: Node<'_> = Spelled::of(routine).pragmas;
    if routine.is(Tag::IterType) { !pragmas.has_pragma(Tag::Passive) } else { pragmas.has_pragma(Tag::Closure) }
}

fn checked_size(size: u64) -> Outcome<u32> {
    if size > MAX_SIZE {
        return unsupported(format!("a value takes {size} bytes, and the engines allow {MAX_SIZE}"));
    }
    Ok(size as u32)
}
