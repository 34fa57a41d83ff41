//! `a.b`: a field, a name in a module, a member of an enum, or a call.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::fields::{Field, ObjectType};
use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Typed};
use crate::errors::Problem;
use crate::lookup::Found;

/// What `lhs.name` is, short of a call.
pub enum Member<'a> {
    /// A field of an object or a tuple, or the error for one that may not be used here.
    Field(Typed<'a>),
    /// A name in a module, or a member of an enum type, or the error for a name that the module lacks.
    Qualified(Typed<'a>),
    /// Neither: it may be a call of `name`.
    None,
}

impl<'a> Checker<'a> {
    pub(super) fn dot(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let lhs: Node<'a> = self.operand(node, 0);
        let lhs: Typed<'a> = self.expr(lhs, AUTO, Allow::MODULE);
        match self.member(node, lhs, expected, allow) {
            Member::Field(value) | Member::Qualified(value) => value,
            Member::None => {
                let call: Node<'a> = self.arena.tree(Tag::Call, node.pos(), &[node.kid(1), lhs.node]);
                Typed { kind: Tag::Empty, ..self.call(call, expected, allow, CallForm::Field) }
            }
        }
    }

    /// Resolves the `(dot ...)` node `dot`, whose left side has been checked as `lhs`, and coerces it to `expected`.
    pub fn member(&mut self, dot: Node<'a>, lhs: Typed<'a>, expected: Node<'a>, allow: Allow) -> Member<'a> {
        let pos: Pos = dot.pos();
        let Some(name) = self.name_of(dot.kid(1)) else {
            return Member::Field(Typed::new(
                self.error(Code::UnknownField, dot, "a name must follow the dot"),
                expected,
            ));
        };
        if let Some(module) = self.module_named_by(lhs.node) {
            let found: Found = self.lookup_in_module(module, name);
            return Member::Qualified(match found.is_empty() {
                true => Typed::unknown(self.unknown_in_module(module, name, dot)),
                false => self.resolved_name(self.found_node(name, &found, pos), expected, allow),
            });
        }
        let ty: Node<'a> = lhs.ty.unmodified();
        if let Some(object) = self.object_type(ty) {
            return self.object_member(dot, lhs.node, &object, name, expected).map_or(Member::None, Member::Field);
        }
        if ty.is(Tag::Tuple) {
            let mut members = ty.kids().iter();
            let Some(index) = members.position(|kv| kv.is(Tag::Kv) && self.name_of(kv.kid(0)) == Some(name)) else {
                return Member::None;
            };
            let access: Node<'a> = self.arena.tree(Tag::TupleAt, pos, &[lhs.node, Node::int(index as i64, pos)]);
            return Member::Field(self.typed_as(access, ty.kid(index).unnamed(), expected));
        }
        let described: Node<'a> = if ty.is(Tag::TypeDesc) { self.structure(ty.kid(0)) } else { Node::EMPTY };
        match self.enum_member_named(described, name) {
            Some(member) => Member::Qualified(self.resolved_name(Node::sym(member, pos), expected, allow)),
            None => Member::None,
        }
    }

    /// The member of this name, if `body` is that of an enum.
    pub fn enum_member_named(&mut self, body: Node<'a>, name: Name) -> Option<Sym> {
        let members: &'a [Node<'a>] = if body.is_enum() { body.enum_members() } else { &[] };
        let places = self.places_of(members, name).iter();
        places
            .filter_map(|&place| members[place as usize].declared_sym())
            .find(|&member| self.base_name(member) == name)
    }

    /// The module that a checked name may mean.
    pub fn module_named_by(&mut self, node: Node<'a>) -> Option<Sym> {
        let candidates: &[Node<'a>] = if node.is_choice() { node.kids() } else { std::slice::from_ref(&node) };
        candidates.iter().filter_map(|candidate| candidate.as_sym()).find(|&sym| self.decl(sym).is(Tag::Module))
    }

    fn object_member(
        &mut self,
        dot: Node<'a>,
        lhs: Node<'a>,
        object: &ObjectType<'a>,
        name: Name,
        expected: Node<'a>,
    ) -> Option<Typed<'a>> {
        let field: Field<'a> = self.find_field(object, name)?;
        let (pos, author) = (dot.pos(), self.author_of(dot.pos()));
        // A checked access to a private field names the module that may make it, or `*` for any.
        let granted: Option<Name> = dot.kids_from(2).last().and_then(|last| last.as_string());
        let is_unrestricted: bool = granted.is_some_and(|module| matches!(self.names().bytes(module), b"*" | b""));
        if !is_unrestricted && !self.is_visible_to(field, granted.unwrap_or(author)) {
            return None;
        }
        if field.decl.is(Tag::GuardedField) && self.unchecked_access_depth == 0 && !dot.kid(1).is(Tag::Sym) {
            let message: String = format!("`{}` belongs to one branch of a sum type", self.show_name(name));
            let problem = Problem::error(Code::GuardedField, pos, message)
                .label(field.decl.pos(), "declared here")
                .help("match on the value with `case`, and bind the field in the branch's pattern");
            return Some(Typed::new(self.fail(problem, lhs), expected));
        }
        let parts = [lhs, Node::sym(field.sym, pos), Node::int(field.depth, pos), Node::string(author, pos)];
        let tag: Tag = if object.is_indirect { Tag::DerefDot } else { Tag::Dot };
        let access: Node<'a> = self.arena.tree(tag, pos, &parts[..if field.is_exported() { 3 } else { 4 }]);
        Some(Typed { kind: Tag::Field, ..self.typed_as(access, field.ty, expected) })
    }
}
