//! Finding the fields of object types, and who may see them.

use aowlsem_ir::{Local, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use crate::checker::Checker;
use crate::generics::Bindings;

/// An object type, or the object behind a pointer type.
#[derive(Clone)]
pub struct ObjectType<'a> {
    pub sym: Sym,
    pub decl: TypeDecl<'a>,
    /// The `(object ...)` tree.
    pub body: Node<'a>,
    /// The arguments, for a generic that is applied to generic parameters and so has no instance.
    pub bindings: Bindings<'a>,
    pub is_indirect: bool,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub sym: Sym,
    pub decl: Node<'a>,
    pub ty: Node<'a>,
    /// How many ancestors up it is declared.
    pub depth: i64,
    /// The type that declares it.
    pub owner: Sym,
}

impl Field<'_> {
    pub fn is_exported(self) -> bool {
        !Local::of(self.decl).export.is_empty()
    }
}

impl<'a> Checker<'a> {
    pub fn object_type(&mut self, ty: Node<'a>) -> Option<ObjectType<'a>> {
        let applied: Node<'a> = ty.pointee();
        let head: Node<'a> = applied.peel(Tag::At);
        let decl: TypeDecl<'a> = self.type_decl(head)?;
        let body: Node<'a> = decl.body.pointee();
        let is_indirect: bool = !applied.is_identical(ty) || !body.is_identical(decl.body);
        let bindings: Bindings<'a> = Bindings::zip(decl.typevars, applied.kids_from(1));
        body.is(Tag::Object).then_some(ObjectType { sym: head.as_sym()?, decl, body, bindings, is_indirect })
    }

    /// The type that `object` inherits from, with the arguments that it passes on.
    pub fn parent_type(&mut self, object: &ObjectType<'a>) -> Option<ObjectType<'a>> {
        let parent: Node<'a> = object.body.kid(0).pointee();
        if !parent.is(Tag::At) {
            return self.object_type(parent);
        }
        let args: NodeList<'a> =
            parent.kids_from(1).iter().map(|arg| self.substituted(*arg, &object.bindings)).collect();
        self.object_type(self.arena.joined(Tag::At, parent.pos(), &[parent.kid(0)], &args))
    }

    /// `ty`, which is written in the declaration of `object`, for its arguments.
    pub fn in_object(&mut self, object: &ObjectType<'a>, ty: Node<'a>) -> Node<'a> {
        if object.bindings.is_empty() { ty } else { self.instantiate_type(ty, &object.bindings) }
    }

    pub fn find_field(&mut self, object: &ObjectType<'a>, name: Name) -> Option<Field<'a>> {
        let mut ancestor: Option<ObjectType<'a>> = None;
        for depth in 0..crate::limits::MAX_ANCESTORS {
            let current: &ObjectType<'a> = ancestor.as_ref().unwrap_or(object);
            if let Some(decl) = self.field_named(current.body, name, &|_| true) {
                let sym: Sym = decl.declared_sym()?;
                let ty: Node<'a> = self.in_object(current, Local::of(decl).ty);
                return Some(Field { sym, decl, ty, depth, owner: current.decl.origin().unwrap_or(current.sym) });
            }
            ancestor = Some(self.parent_type(current)?);
        }
        None
    }

    /// The module that wrote the code at `pos`: that of the generic or template that it came from, else this one.
    pub fn author_of(&self, pos: Pos) -> Name {
        let file: Name = self.positions().file(pos);
        self.authors.iter().rev().find(|author| author.0 == file).map_or(self.module, |author| author.1)
    }

    /// Makes the code in the file of `decl_pos` count as written by the module of `sym`, until `authors` is cut back.
    /// A routine that a template keeps to itself has no module, and sees what this one does.
    pub fn push_author(&mut self, sym: Sym, decl_pos: Pos) {
        self.authors.push((self.positions().file(decl_pos), self.symbols().module(sym).unwrap_or(Name::EMPTY_TEXT)));
    }

    pub fn is_visible_to(&self, field: Field<'a>, module: Name) -> bool {
        let module: Name = if module == Name::EMPTY_TEXT { self.module } else { module };
        field.is_exported() || self.symbols().module(field.owner).is_none_or(|owner| owner == module)
    }
}
