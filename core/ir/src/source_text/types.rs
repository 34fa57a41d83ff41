//! Types.

use aowlsem_nif::{Node, Tag};

use super::Printer;
use crate::{Classify, Signature, Syntax};

impl Printer<'_> {
    /// A node in the place of a type.
    pub(super) fn ty(&mut self, ty: Node<'_>) -> &mut Self {
        let print = |printer: &mut Self, ty: Node<'_>| _ = printer.ty(ty);
        match ty.tag() {
            Tag::Empty => self.word("void"),
            Tag::Or => self.each(ty.kids(), "|", print),
            Tag::At => self.ty(ty.kid(0)).word("[").each(ty.kids_from(1), ",", print).word("]"),
            _ if ty.is_routine() => self.routine_type(ty),
            _ => self.node(ty),
        }
    }

    /// A tree that can only be a type. Any other is left out.
    pub(super) fn structural_type(&mut self, ty: Node<'_>) -> &mut Self {
        let [first, second, third] = ty.parts();
        let (word, is_bare): (&str, bool) = (ty.tag().text(), ty.kids().is_empty());
        let nil_mark: &str = if ty.last_kid().is(Tag::NotNil) { " not nil" } else { "" };
        match ty.tag() {
            Tag::Int => self.word("int").node(first),
            Tag::UInt => self.word("uint").node(first),
            Tag::Float => self.word("float").node(first),
            Tag::Char => self.word("char"),
            Tag::Bool | Tag::Void | Tag::Untyped | Tag::Typed | Tag::Auto => self.word(word),
            Tag::CString | Tag::Pointer => self.word(word).word(nil_mark),
            Tag::Ref | Tag::Ptr if is_bare || first.is_nil_mark() => self.word(word).word(nil_mark),
            Tag::Ref | Tag::Ptr | Tag::Out | Tag::Lent | Tag::Sink | Tag::Distinct => {
                self.word(word).word(" ").ty(first).word(nil_mark)
            }
            Tag::Mut => self.word("var ").ty(first),
            Tag::TypeKind => self.ty(first),
            Tag::Ordinal => self.applied("Ordinal", ty),
            Tag::UncheckedArray => self.applied("UncheckedArray", ty),
            Tag::Set | Tag::TypeDesc | Tag::Varargs => self.applied(word, ty),
            Tag::RangeType if is_bare => self.word("range"),
            Tag::RangeType => self.ty(second).word("..").ty(third),
            Tag::Array => self.word("array[").ty(second).word(", ").ty(first).word("]"),
            Tag::Tuple | Tag::ClosureTuple => {
                let member = |printer: &mut Self, member: Node<'_>| {
                    if member.is(Tag::Kv) {
                        printer.node(member.kid(0)).word(": ");
                    }
                    printer.ty(member.unnamed());
                };
                self.word("tuple[").each(ty.kids(), ", ", member).word("]")
            }
            Tag::Enum if is_bare => self.word("OrdinalEnum"),
            Tag::HoleyEnum => self.word("HoleyEnum"),
            Tag::Object | Tag::Enum => self.word(word).indented(|printer| _ = printer.list_of_members(ty)),
            Tag::Concept => self.word(word).indented(|printer| _ = printer.node(ty.last_kid())),
            Tag::ProcType | Tag::IterType => self.routine_type(ty),
            _ => self,
        }
    }

    fn applied(&mut self, name: &str, ty: Node<'_>) -> &mut Self {
        self.word(name);
        if ty.kids().is_empty() { self } else { self.word("[").ty(ty.kid(0)).word("]") }
    }

    fn list_of_members(&mut self, body: Node<'_>) -> &mut Self {
        body.kids_from(1).iter().fold(self, |printer, &member| printer.node(member))
    }

    fn routine_type(&mut self, ty: Node<'_>) -> &mut Self {
        let Signature { params, result, pragmas } = Signature::of(ty);
        let keyword: Tag = match ty.tag() {
            Tag::ProcType => Tag::Proc,
            Tag::IterType => Tag::Iterator,
            tag => tag,
        };
        self.word(keyword.text()).word(" ");
        if params.is(Tag::Params) {
            self.word("(").each(params.kids(), ", ", |printer, param| _ = printer.local(param)).word(")");
        }
        self.annotation(result).node(pragmas)
    }
}
