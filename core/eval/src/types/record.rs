//! The layout of objects and tuples, and the hooks of named types.

use aowlsem_ir::{Classify, Hook, HookSet, Local, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::{Shape, Ty, TypeInfo, Types, checked_size};
use crate::failure::{Outcome, unsupported};
use crate::machine::Machine;

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub sym: Option<Sym>,
    pub name: Option<Name>,
    pub ty: Ty,
    pub spelling: Node<'a>,
    pub offset: u32,
    /// It does not own its value.
    pub is_cursor: bool,
}

/// Which fields a value has, each as an index into `Record::fields`.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Field(usize),
    /// Each branch comes after its `ranges`, or `.` for `else`.
    Variant {
        selector: usize,
        branches: &'a [(Node<'a>, &'a [Part<'a>])],
    },
}

pub struct Record<'a> {
    /// A tuple has none.
    pub name: Option<Sym>,
    /// It lies at the start.
    pub parent: Option<Ty>,
    pub fields: &'a [Field<'a>],
    pub parts: &'a [Part<'a>],
    /// Its first word points to its class.
    pub has_class: bool,
}

/// A C struct or union in the making.
struct Placer<'a> {
    fields: Vec<Field<'a>>,
    end: u64,
    align: u32,
    is_packed: bool,
    is_union: bool,
}

impl<'a> Placer<'a> {
    fn new(pragmas: Node<'a>) -> Self {
        let (is_packed, is_union) = (pragmas.has_pragma(Tag::Packed), pragmas.has_pragma(Tag::Union));
        Placer { fields: Vec::new(), end: 0, align: 1, is_packed, is_union }
    }

    fn reserve(&mut self, size: u64, align: u32) -> Outcome<u32> {
        let align: u32 = if self.is_packed { 1 } else { align };
        let offset: u64 = if self.is_union { 0 } else { self.end.next_multiple_of(align.into()) };
        (self.end, self.align) = (self.end.max(offset + size), self.align.max(align));
        checked_size(self.end).map(|_| offset as u32)
    }

    fn size(&self) -> u64 {
        self.end.next_multiple_of(self.align.into())
    }
}

impl<'a> Types<'a> {
    /// A field of `ty` or of one of its ancestors.
    pub fn field(&self, ty: Ty, sym: Sym) -> Option<&'a Field<'a>> {
        let record: &'a Record<'a> = self[ty].record()?;
        record.fields.iter().find(|field| field.sym == Some(sym)).or_else(|| self.field(record.parent?, sym))
    }

    /// `ty` and the types that it inherits from, nearest first.
    pub fn lineage(&self, ty: Ty) -> Vec<Ty> {
        let mut plain: Ty = ty;
        while let Some(base) = self[plain].based_on {
            plain = base;
        }
        std::iter::successors(Some(plain), |&ty| self[ty].record()?.parent).collect()
    }

    pub fn has_class(&self, ty: Ty) -> bool {
        self[ty].record().is_some_and(|record| record.has_class)
    }

    /// Whether the hook does more for `ty` than copy or forget its bytes.
    pub fn needs(&self, ty: Ty, hook: Hook) -> bool {
        self[ty].active_hooks & 1 << hook as u8 != 0
    }
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn describe_tuple(&mut self, node: Node<'a>) -> Outcome<TypeInfo<'a>> {
        let mut placer: Placer<'a> = Placer::new(Node::EMPTY);
        for &member in node.kids() {
            let name: Option<Name> = if member.is(Tag::Kv) { self.program().name_of(member.kid(0)) } else { None };
            let ty: Ty = self.resolve(member.unnamed())?;
            let offset: u32 = placer.reserve(self.state.types[ty].size.into(), self.state.types[ty].align)?;
            placer.fields.push(Field { sym: None, name, ty, spelling: member.unnamed(), offset, is_cursor: false });
        }
        let parts: Vec<Part<'a>> = (0..placer.fields.len()).map(Part::Field).collect();
        let parts: &'a [Part<'a>] = self.program().arena.bump().alloc_slice_copy(&parts);
        Ok(self.finish_record(&placer, Record { name: None, parent: None, fields: &[], parts, has_class: false }, node))
    }

    pub(super) fn describe_object(&mut self, sym: Sym, decl: TypeDecl<'a>) -> Outcome<TypeInfo<'a>> {
        let mut placer: Placer<'a> = Placer::new(decl.pragmas);
        let parent: Node<'a> = decl.body.kid(0).pointee();
        let parent: Option<Ty> = parent.as_sym().map(|parent| self.resolve_named(parent)).transpose()?;
        let is_root_class: bool = decl.pragmas.has_pragma(Tag::Inheritable) && !decl.pragmas.has_pragma(Tag::Pure);
        let has_class: bool = parent.map_or(is_root_class, |parent| self.state.types.has_class(parent));
        match parent {
            Some(parent) => placer.reserve(self.state.types[parent].size.into(), self.state.types[parent].align)?,
            None if has_class => placer.reserve(self.state.types.word.into(), self.state.types.word)?,
            None => 0,
        };
        let parts: &'a [Part<'a>] = self.place_members(&mut placer, decl.body.kids_from(1))?;
        placer.align = placer.align.max(stated_alignment(decl.pragmas));
        if let Some(layout) = self.header_layout(sym, decl)? {
            placer.fields.iter_mut().zip(layout.offsets).for_each(|(field, offset)| field.offset = offset);
            (placer.end, placer.align) = (layout.size.into(), layout.align);
        }
        if sym == Sym::STRING {
            let [first, _] = placer.fields[..] else {
                return unsupported("the engines do not know this library's `string`");
            };
            self.state.types.has_plain_strings = self.state.types[first.ty].is_signed();
        }
        let record = Record { name: Some(sym), parent, fields: &[], parts, has_class };
        Ok(self.finish_record(&placer, record, decl.body))
    }

    fn finish_record(&mut self, placer: &Placer<'a>, record: Record<'a>, spelling: Node<'a>) -> TypeInfo<'a> {
        let owned = placer.fields.iter().filter(|field| !field.is_cursor).map(|field| field.ty);
        let inherited: u8 = owned.chain(record.parent).fold(0, |bits, ty| bits | self.state.types[ty].active_hooks);
        // Resetting an object gives it its class.
        let active_hooks: u8 = inherited | u8::from(record.has_class) << Hook::WasMoved as u8;
        let bump = self.program().arena.bump();
        let record: &'a Record<'a> = bump.alloc(Record { fields: bump.alloc_slice_copy(&placer.fields), ..record });
        TypeInfo { active_hooks, ..TypeInfo::new(Shape::Record(record), placer.size() as u32, placer.align, spelling) }
    }

    fn place_members(&mut self, placer: &mut Placer<'a>, members: &[Node<'a>]) -> Outcome<&'a [Part<'a>]> {
        let mut parts: Vec<Part<'a>> = Vec::new();
        for &member in members {
            match member.tag() {
                Tag::Case => parts.push(self.place_variant(placer, member)?),
                Tag::Stmts => parts.extend(self.place_members(placer, member.kids())?),
                _ if member.is_field() => parts.push(Part::Field(self.place_field(placer, member)?)),
                _ => {}
            }
        }
        Ok(self.program().arena.bump().alloc_slice_copy(&parts))
    }

    fn place_field(&mut self, placer: &mut Placer<'a>, decl: Node<'a>) -> Outcome<usize> {
        let Local { name, pragmas, ty: spelling, .. } = Local::of(decl);
        if pragmas.has_pragma(Tag::Bits) {
            return unsupported("the engines have no bit fields");
        }
        let (ty, name) = (self.resolve(spelling)?, self.program().name_of(name));
        let align: u32 = self.state.types[ty].align.max(stated_alignment(pragmas));
        let offset: u32 = placer.reserve(self.state.types[ty].size.into(), align)?;
        let is_cursor: bool = pragmas.has_pragma(Tag::Cursor);
        placer.fields.push(Field { sym: decl.declared_sym(), name, ty, spelling, offset, is_cursor });
        Ok(placer.fields.len() - 1)
    }

    /// The selector, and then a union of a struct for each branch.
    fn place_variant(&mut self, placer: &mut Placer<'a>, variant: Node<'a>) -> Outcome<Part<'a>> {
        let selector: usize = self.place_field(placer, variant.kid(0))?;
        let mut branches: Vec<(Node<'a>, &'a [Part<'a>])> = Vec::new();
        let (mut size, mut align) = (0u64, 1u32);
        for &branch in variant.kids_from(1) {
            let mut inner = Placer { fields: std::mem::take(&mut placer.fields), ..Placer::new(Node::EMPTY) };
            let parts: &'a [Part<'a>] = self.place_members(&mut inner, &[branch.last_kid()])?;
            branches.push((if branch.is(Tag::Of) { branch.kid(0) } else { Node::EMPTY }, parts));
            (size, align) = (size.max(inner.size()), align.max(inner.align));
            placer.fields = inner.fields;
        }
        let start: u32 = placer.reserve(size.next_multiple_of(align.into()), align)?;
        placer.fields[selector + 1..].iter_mut().for_each(|field| field.offset += start);
        Ok(Part::Variant { selector, branches: self.program().arena.bump().alloc_slice_copy(&branches) })
    }

    pub(super) fn attach_hooks(&mut self, sym: Sym, info: &mut TypeInfo<'a>) {
        let hooks: HookSet = self.source.hooks(sym);
        for hook in Hook::ALL {
            let Some(routine) = hooks[hook] else { continue };
            let is_generic: bool = aowlsem_ir::Routine::of(self.program().decl(routine)).is_generic();
            if self.program().base_name(routine) == hook.routine_name() && !is_generic {
                info.own_hooks[hook] = Some(routine);
                info.active_hooks |= 1 << hook as u8;
            }
        }
    }
}

pub fn stated_alignment(pragmas: Node<'_>) -> u32 {
    let stated: Option<i128> =
        pragmas.pragma(Tag::Align).and_then(|pragma| pragma.kid(0).peel(Tag::Suffixed).ordinal());
    stated.and_then(|align| u32::try_from(align).ok()).filter(|align| align.is_power_of_two()).unwrap_or(1)
}
