//! The layout of objects and tuples, and the hooks of named types.

use aowlsem_ir::{Classify, Hook, HookSet, Layout, Local, Placer, Syntax, TypeDecl, is_root_class};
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

/// The fields of a record so far, and the struct that the next goes in.
struct Draft<'a> {
    fields: Vec<Field<'a>>,
    placer: Placer,
}

impl Draft<'_> {
    fn place(&mut self, member: Option<Layout>, pragmas: Node<'_>) -> Outcome<u32> {
        checked_size(member.and_then(|member| self.placer.place(member, pragmas)).unwrap_or(u64::MAX))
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
        let mut draft = Draft { fields: Vec::new(), placer: Placer::STRUCT };
        for &member in node.kids() {
            let name: Option<Name> = if member.is(Tag::Kv) { self.program().name_of(member.kid(0)) } else { None };
            let ty: Ty = self.resolve(member.unnamed())?;
            let offset: u32 = draft.place(Some(self.state.types[ty].layout()), Node::EMPTY)?;
            draft.fields.push(Field { sym: None, name, ty, spelling: member.unnamed(), offset, is_cursor: false });
        }
        let parts: Vec<Part<'a>> = (0..draft.fields.len()).map(Part::Field).collect();
        let parts: &'a [Part<'a>] = self.program().arena.bump().alloc_slice_copy(&parts);
        let record = Record { name: None, parent: None, fields: &[], parts, has_class: false };
        self.finish_record(&draft.fields, draft.placer.finish(), record, node)
    }

    pub(super) fn describe_object(&mut self, sym: Sym, decl: TypeDecl<'a>) -> Outcome<TypeInfo<'a>> {
        let mut draft = Draft { fields: Vec::new(), placer: Placer::for_object(decl.pragmas) };
        let parent: Node<'a> = decl.body.kid(0).pointee();
        let parent: Option<Ty> = parent.as_sym().map(|parent| self.resolve_named(parent)).transpose()?;
        let has_class: bool = parent.map_or(is_root_class(decl.pragmas), |parent| self.state.types.has_class(parent));
        match parent {
            Some(parent) => draft.place(Some(self.state.types[parent].layout()), Node::EMPTY)?,
            None if has_class => draft.place(Some(self.state.types[Ty::POINTER].layout()), Node::EMPTY)?,
            None => 0,
        };
        let parts: &'a [Part<'a>] = self.place_members(&mut draft, decl.body.kids_from(1))?;
        let mut layout: Option<Layout> = draft.placer.finish();
        if let Some(stated) = self.header_layout(sym, decl)? {
            draft.fields.iter_mut().zip(stated.offsets).for_each(|(field, offset)| field.offset = offset);
            layout = Some(Layout { size: stated.size.into(), align: stated.align.into() });
        }
        if sym == Sym::STRING {
            let [first, _] = draft.fields[..] else {
                return unsupported("the engines do not know this library's `string`");
            };
            self.state.types.has_plain_strings = self.state.types[first.ty].is_signed();
        }
        let record = Record { name: Some(sym), parent, fields: &[], parts, has_class };
        self.finish_record(&draft.fields, layout, record, decl.body)
    }

    fn finish_record(
        &mut self,
        fields: &[Field<'a>],
        layout: Option<Layout>,
        record: Record<'a>,
        spelling: Node<'a>,
    ) -> Outcome<TypeInfo<'a>> {
        let owned = fields.iter().filter(|field| !field.is_cursor).map(|field| field.ty);
        let inherited: u8 = owned.chain(record.parent).fold(0, |bits, ty| bits | self.state.types[ty].active_hooks);
        // Resetting an object gives it its class.
        let active_hooks: u8 = inherited | u8::from(record.has_class) << Hook::WasMoved as u8;
        let bump = self.program().arena.bump();
        let record: &'a Record<'a> = bump.alloc(Record { fields: bump.alloc_slice_copy(fields), ..record });
        Ok(TypeInfo { active_hooks, ..TypeInfo::laid_out(Shape::Record(record), layout, spelling)? })
    }

    fn place_members(&mut self, draft: &mut Draft<'a>, members: &[Node<'a>]) -> Outcome<&'a [Part<'a>]> {
        let mut parts: Vec<Part<'a>> = Vec::new();
        for &member in members {
            match member.tag() {
                Tag::Case => parts.push(self.place_variant(draft, member)?),
                Tag::Stmts => parts.extend(self.place_members(draft, member.kids())?),
                _ if member.is_field() => parts.push(Part::Field(self.place_field(draft, member)?)),
                _ => {}
            }
        }
        Ok(self.program().arena.bump().alloc_slice_copy(&parts))
    }

    fn place_field(&mut self, draft: &mut Draft<'a>, decl: Node<'a>) -> Outcome<usize> {
        let Local { name, pragmas, ty: spelling, .. } = Local::of(decl);
        if pragmas.has_pragma(Tag::Bits) {
            return unsupported("the engines have no bit fields");
        }
        let (ty, name) = (self.resolve(spelling)?, self.program().name_of(name));
        let offset: u32 = draft.place(Some(self.state.types[ty].layout()), pragmas)?;
        let is_cursor: bool = pragmas.has_pragma(Tag::Cursor);
        draft.fields.push(Field { sym: decl.declared_sym(), name, ty, spelling, offset, is_cursor });
        Ok(draft.fields.len() - 1)
    }

    /// The selector, and then a union of a struct for each branch.
    fn place_variant(&mut self, draft: &mut Draft<'a>, variant: Node<'a>) -> Outcome<Part<'a>> {
        let selector: usize = self.place_field(draft, variant.kid(0))?;
        let mut branches: Vec<(Node<'a>, &'a [Part<'a>])> = Vec::new();
        let mut union = Draft { fields: Vec::new(), placer: Placer::UNION };
        for &branch in variant.kids_from(1) {
            let mut inner = Draft { fields: std::mem::take(&mut draft.fields), placer: Placer::STRUCT };
            let parts: &'a [Part<'a>] = self.place_members(&mut inner, &[branch.last_kid()])?;
            branches.push((if branch.is(Tag::Of) { branch.kid(0) } else { Node::EMPTY }, parts));
            union.place(inner.placer.finish(), Node::EMPTY)?;
            draft.fields = inner.fields;
        }
        let start: u32 = draft.place(union.placer.finish(), Node::EMPTY)?;
        draft.fields[selector + 1..].iter_mut().for_each(|field| field.offset += start);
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
