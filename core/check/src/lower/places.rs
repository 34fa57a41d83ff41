//! Names and paths: a `var` location is dereferenced where its value is wanted, and any other gives its address
//! where that is wanted.

use aowlsem_ir::{Classify, Local, Syntax, builtin};
use aowlsem_nif::{Node, Sym, Tag};

use super::Lowering;
use super::routines::Rights;
use super::walk::Want;

/// A lowered location, and the type that it had before.
type Located<'a> = (Node<'a>, Node<'a>);

impl<'a> Lowering<'_, 'a> {
    pub(super) fn name(&mut self, name: Node<'a>, want: Want) -> Located<'a> {
        let Some(sym) = name.as_sym() else { return (name, builtin::AUTO) };
        let decl: Node<'a> = self.program.visible_decl(&self.locals, sym);
        match decl.tag() {
            Tag::Var | Tag::Let | Tag::Param | Tag::Result if self.is_forbidden_capture(sym) => {
                self.report_capture(name, decl);
            }
            Tag::GlobalVar | Tag::ThreadVar if !self.frame.rights.contains(Rights::SIDE_EFFECTS) => {
                self.report_global_use(name, decl);
            }
            _ => {}
        }
        let ty: Node<'a> = if decl.is_local() { Local::of(decl).ty } else { decl };
        (self.fitted(name, name, ty, want), ty)
    }

    /// Lowers the selection of a field or an element. Types are passed outwards, so a long path is typed once.
    pub(super) fn path(&mut self, path: Node<'a>, want: Want) -> Located<'a> {
        let base: Node<'a> = path.kid(0);
        let (new_base, whole): Located<'a> = match base.tag() {
            Tag::Sym => self.name(base, Want::Value),
            tag if tag.is_selection() => self.path(base, Want::Value),
            _ => (self.value(base), self.program.type_of(&mut self.locals, base)),
        };
        let (lowered, ty): Located<'a> = if matches!(path.tag(), Tag::Dot | Tag::DerefDot) {
            (self.replaced(path, 0, new_base), self.field_type(whole, path.kid(1)))
        } else {
            let lowered =
                self.arena.map_indexed(path, |index, kid| if index == 0 { new_base } else { self.value(kid) });
            (lowered, self.program.type_of_part(whole, path))
        };
        (self.fitted(path, lowered, ty, want), ty)
    }

    /// The declared type of `field` in `object`, which may be behind a modifier and a pointer.
    pub(super) fn field_type(&mut self, object: Node<'a>, field: Node<'a>) -> Node<'a> {
        let Some(field) = field.as_sym() else { return builtin::AUTO };
        let key: Option<(Sym, Sym)> = object.unmodified().pointee().as_sym().map(|object| (object, field));
        if let Some(&ty) = key.and_then(|key| self.field_types.get(&key)) {
            return ty;
        }
        let ty: Node<'a> = self.program.field_decl(object, field).map_or(builtin::AUTO, |decl| Local::of(decl).ty);
        self.field_types.extend(key.map(|key| (key, ty)));
        ty
    }

    /// `lowered`, which stands for the location `original` of type `ty`, in the form that is wanted.
    #[inline]
    fn fitted(&mut self, original: Node<'a>, lowered: Node<'a>, ty: Node<'a>, want: Want) -> Node<'a> {
        if want.is_address() {
            self.address_of(original, lowered, ty, want)
        } else if ty.is_reference() && (ty.is(Tag::Out) || !self.is_view(ty.kid(0))) {
            self.arena.tree(Tag::HiddenDeref, original.pos(), &[lowered])
        } else {
            lowered
        }
    }

    fn address_of(&mut self, original: Node<'a>, lowered: Node<'a>, ty: Node<'a>, want: Want) -> Node<'a> {
        if want == Want::Mutable || ty.is_reference() {
            self.require_mutable(original, want);
        }
        if ty.is_reference() { lowered } else { self.arena.tree(Tag::HiddenAddr, original.pos(), &[lowered]) }
    }

    fn require_mutable(&mut self, location: Node<'a>, want: Want) {
        if let Some(root) = self.immutable_root(location) {
            self.report_immutable_argument(location, root, want);
        }
    }

    /// Whether `ty` refers to memory that it does not own, as `openArray` does. A `var` view is passed as it is.
    pub(super) fn is_view(&mut self, ty: Node<'a>) -> bool {
        self.program.type_has_pragma(ty, Tag::View)
    }

    /// Lowers what a pointer points to, or the part of an object that it inherits.
    pub(super) fn unnamed_location(&mut self, node: Node<'a>, want: Want) -> Node<'a> {
        let lowered: Node<'a> = self.values(node);
        if !want.is_address() {
            return lowered;
        }
        self.require_mutable(node, want);
        self.arena.tree(Tag::HiddenAddr, node.pos(), &[lowered])
    }

    /// Lowers a hidden deref that type checking has added, whose operand needs no second one.
    pub(super) fn written_deref(&mut self, deref: Node<'a>) -> Node<'a> {
        self.arena.map(deref, |operand| {
            let lowered: Node<'a> = self.value(operand);
            if operand.is(Tag::HiddenDeref) { lowered } else { lowered.peel(Tag::HiddenDeref) }
        })
    }
}
