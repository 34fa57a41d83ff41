//! Enum types.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_ir::{Local, TypeDecl};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use super::{Definition, Novelty};
use crate::checker::{Checker, Phase};
use crate::errors::Problem;
use crate::pragmas::Pragmas;

/// An enum whose members are being checked.
struct Members<'a> {
    owner: Sym,
    /// The enum's export marker, or the magic `(bool)`.
    export: Node<'a>,
    /// The ordinal of the member at hand.
    ordinal: i128,
    has_holes: bool,
    names: FxHashMap<Name, Node<'a>>,
    /// The name of the member that has each ordinal.
    ordinals: FxHashMap<i128, Node<'a>>,
}

fn ordinal_literal<'a>(value: i128, pos: Pos) -> Node<'a> {
    i64::try_from(value).map_or(Node::uint(value as u64, pos), |value| Node::int(value, pos))
}

/// The integer type that holds the ordinals from zero to `last`.
pub(super) fn storage_up_to(last: i128) -> Node<'static> {
    match last {
        ..=0xFF => builtin::UINT8,
        0x100..=0xFFFF => builtin::UINT16,
        0x1_0000..=0xFFFF_FFFF => builtin::INT32,
        _ => builtin::INT64,
    }
}

impl<'a> Checker<'a> {
    /// `size` is the number of bytes that a pragma asks for.
    pub(super) fn enum_body(&mut self, owner: Sym, decl: TypeDecl<'a>, size: Option<i64>) -> Node<'a> {
        let mut members = Members {
            owner,
            export: decl.export,
            ordinal: -1,
            has_holes: false,
            names: FxHashMap::default(),
            ordinals: FxHashMap::default(),
        };
        let mut parts: Vec<Node<'a>> = vec![Node::EMPTY];
        let mut is_signed: bool = false;
        for &member in decl.body.kids_from(1) {
            members.ordinal += 1;
            parts.push(if member.is(Tag::EnumField) {
                self.enum_member(member, &mut members)
            } else {
                self.malformed(member, "`efld`")
            });
            is_signed |= members.ordinal < 0;
        }
        parts[0] = match (size, members.ordinal) {
            (Some(2), _) => builtin::UINT16,
            (Some(4), _) => builtin::INT32,
            (Some(8), _) => builtin::INT64,
            (Some(1..), _) => builtin::UINT8,
            _ if is_signed => builtin::INT32,
            (_, last) => storage_up_to(last),
        };
        self.arena.tree(if members.has_holes { Tag::HoleyEnum } else { decl.body.tag() }, decl.body.pos(), &parts)
    }

    fn enum_member(&mut self, node: Node<'a>, members: &mut Members<'a>) -> Node<'a> {
        let source: Local<'a> = Local::of(node);
        let definition: Definition<'a> = self.define(source.name, Tag::EnumField);
        let (name, is_bool) = (self.base_name(definition.sym), members.export.is(Tag::Bool));
        let marker: Node<'a> = match source.export.is_empty() && !members.export.is_empty() {
            true => Node::ident(Name::EXPORT_MARK, source.export.pos()),
            false => self.export_marker(source.export),
        };
        let mut checked: Pragmas<'a> = self.decl_pragmas(source.pragmas, Tag::EnumField, Some(definition.sym));
        checked.magic = checked.magic.or(is_bool.then(|| Node::bool(members.ordinal != 0, Pos::NONE)));
        let (export, pragmas) = self.marker_and_pragmas(marker, &checked);
        let ty: Node<'a> =
            if is_bool { builtin::BOOL.at(source.ty.pos()) } else { Node::sym(members.owner, source.ty.pos()) };
        let value: Node<'a> = self.member_value(node, name, members);
        let decl: Node<'a> = self.arena.like(node, &[definition.node, export, pragmas, ty, value]);
        self.declare(definition.sym, decl);
        if let Some(earlier) = members.names.insert(name, definition.node) {
            return self.redeclared(definition, earlier, decl);
        }
        if definition.novelty != Novelty::Known {
            self.scopes.add(name, definition.sym, Tag::EnumField);
        }
        let Some(earlier) = members.ordinals.insert(members.ordinal, definition.node) else { return decl };
        let message: String = format!(
            "`{}` has the same value as `{}`, {}",
            self.show_name(name),
            self.show_type(earlier),
            members.ordinal
        );
        let problem =
            Problem::error(Code::RepeatedEnumValue, definition.node.pos(), message).consequence_if(decl.has_error());
        let error: Node<'a> = self.fail(problem.label(earlier.pos(), "first used here"), Node::EMPTY);
        self.decl_with_error(decl, error)
    }

    /// `(tup ORDINAL "text")`, of which the source may give either, both or none.
    fn member_value(&mut self, member: Node<'a>, name: Name, members: &mut Members<'a>) -> Node<'a> {
        let value: Node<'a> = Local::of(member).value;
        let pos: Pos = if value.is_empty() { member.pos() } else { value.pos() };
        let next: Node<'a> = ordinal_literal(members.ordinal, pos);
        let parts: [Node<'a>; 2] = match value.tag() {
            Tag::Empty => [next, Node::string(name, pos)],
            Tag::Tup => [self.stated_ordinal(value.kid(0), members), self.member_text(value.kid(1))],
            _ if value.is(Tag::StrLit) || (value.is(Tag::Suffixed) && value.kid(0).is(Tag::StrLit)) => {
                [next, self.fold(value)]
            }
            _ => [self.stated_ordinal(value, members), Node::string(name, Pos::NONE)],
        };
        self.arena.tree(Tag::Tup, pos, &parts)
    }

    fn member_text(&mut self, node: Node<'a>) -> Node<'a> {
        let checked: Node<'a> = self.in_phase(Phase::Bodies, |checker| checker.expect(node, builtin::STRING).node);
        match self.fold(checked) {
            text if text.is(Tag::StrLit) || text.has_error() => text,
            _ => self.error(Code::NotConstant, node, "the text of an enum member must be a constant string"),
        }
    }

    fn stated_ordinal(&mut self, node: Node<'a>, members: &mut Members<'a>) -> Node<'a> {
        let (checked, ordinal) = self.in_phase(Phase::Bodies, |checker| checker.const_ordinal(node, AUTO));
        let Some(ordinal) = ordinal else { return checked };
        members.has_holes |= ordinal != members.ordinal;
        members.ordinal = ordinal;
        ordinal_literal(ordinal, node.pos())
    }
}
