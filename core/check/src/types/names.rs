//! Names as types.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Stage, Syntax, TypeDecl};
use aowlsem_nif::{Node, Pos, Sym, Tag};

use crate::checker::{Allow, Checker, Phase, TypePlace};
use crate::limits::MAX_INSTANCE_DEPTH;
use crate::lookup::Search;

impl<'a> Checker<'a> {
    pub(super) fn type_name(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        let resolved: Node<'a> = self.resolve_name(node, Search::Innermost);
        if let Some(sym) = resolved.as_sym().filter(|&sym| matches!(self.kind_of(sym), Tag::Type | Tag::TypeVar)) {
            return self.named_type(sym, resolved.pos(), place);
        }
        let value = self.in_phase(Phase::Bodies, |checker| checker.resolved_name(resolved, AUTO, Allow::NONE));
        self.described_type(value, node.pos(), place)
    }

    /// The type that `sym` names: a magic as its tree, an alias as what it stands for, and any other as itself.
    pub fn named_type(&mut self, sym: Sym, pos: Pos, place: TypePlace) -> Node<'a> {
        let (named, decl) = (Node::sym(sym, pos), self.decl(sym));
        if decl.is(Tag::TypeVar) {
            self.typevar_uses += 1;
            return named;
        }
        if let Some(magic) = decl.magic() {
            self.expanded.push(named);
            let ty: Node<'a> = self.inline_magic(magic, pos);
            return match ty.tag() {
                _ if place == TypePlace::Head => ty,
                Tag::Array | Tag::Set | Tag::RangeType | Tag::Enum | Tag::HoleyEnum => {
                    self.arena.tree(Tag::TypeKind, pos, &[ty])
                }
                Tag::CString | Tag::Pointer => self.arena.like(ty, &[self.default_nil_mark(pos)]),
                _ => ty,
            };
        }
        let decl: TypeDecl<'a> = TypeDecl::of(decl);
        if self.stage(sym) == Stage::Named {
            self.declarations.named_early.insert(sym);
        }
        if decl.is_generic() || decl.body.is_nominal() {
            if let Some(plugin) = decl.pragmas.pragma(Tag::Plugin) {
                return self.use_type_plugin(named, plugin.kid(0));
            }
            return named;
        }
        if self.instances.open_aliases.len() >= MAX_INSTANCE_DEPTH && !self.instances.open_aliases.contains(&sym) {
            self.give_up(pos, "this alias nests too deeply", format!("aliases may nest {MAX_INSTANCE_DEPTH} deep"));
        }
        if self.instances.open_aliases.len() >= MAX_INSTANCE_DEPTH
            || self.instances.open_aliases.contains(&sym) && self.stage(sym) == Stage::Named
        {
            return self.error(
                Code::RecursiveType,
                named,
                format!("`{}` is defined in terms of itself", self.show_sym(sym)),
            );
        }
        self.instances.open_aliases.push(sym);
        let ty: Node<'a> = self.type_expr(
            decl.body,
            if matches!(place, TypePlace::Definition(..)) { TypePlace::Annotation } else { place },
        );
        self.instances.open_aliases.pop();
        ty
    }
}
