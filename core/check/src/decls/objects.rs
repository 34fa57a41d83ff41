//! Object types: fields, variants and sum types.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::enums::storage_up_to;
use super::{Definition, Novelty};
use crate::checker::{Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::stmts::Selection;

/// An object whose members are being checked.
struct Members<'a> {
    owner: Sym,
    is_exported: bool,
    is_sum: bool,
    /// Whether the fields at hand belong to a branch of a sum type.
    is_guarded: bool,
    names: FxHashMap<Name, Node<'a>>,
}

impl<'a> Checker<'a> {
    pub fn object_body(&mut self, node: Node<'a>, owner: Sym, is_exported: bool) -> Node<'a> {
        let outer_numbers = std::mem::take(&mut self.numbering.fields);
        let parent: Node<'a> = self.operand(node, 0);
        let mut parts: Vec<Node<'a>> = vec![self.parent(parent, owner)];
        let mut members = Members { owner, is_exported, is_sum: false, is_guarded: false, names: FxHashMap::default() };
        self.scopes.enter_alike();
        parts.extend(node.kids_from(1).iter().map(|member| self.object_part(*member, &mut members)));
        self.scopes.leave();
        self.numbering.fields = outer_numbers;
        self.arena.like(node, &parts)
    }

    /// Checks the type after `of`, and counts the names of its fields.
    fn parent(&mut self, node: Node<'a>, owner: Sym) -> Node<'a> {
        if node.is_empty() {
            return node;
        }
        let parent: Node<'a> = self.type_expr(node, TypePlace::Annotation);
        let head: Option<Sym> = parent.pointee().peel(Tag::At).as_sym();
        if self.generic_depth == 0 && !self.is_inheritable(parent) && head != Some(owner) {
            let problem = Problem::error(
                Code::BadType,
                node.pos(),
                format!("`{}` cannot be inherited from", self.show_type(parent)),
            );
            let help: &str = "a base type must be an object that is declared before this one, `of RootObj` or `{.inheritable.}`, and not `{.final.}`";
            return self.fail(problem.help(help).consequence_if(is_poisoned(parent)), parent);
        }
        for ancestor in head.into_iter().chain(head.map(|head| self.ancestors(head)).unwrap_or_default()) {
            for field in TypeDecl::of(self.decl(ancestor))
                .body
                .pointee()
                .fields()
                .into_iter()
                .filter_map(|field| field.declared_sym())
            {
                *self.numbering.fields.entry(self.program.base_name(field)).or_default() += 1;
            }
        }
        parent
    }

    fn object_part(&mut self, node: Node<'a>, members: &mut Members<'a>) -> Node<'a> {
        match node.tag() {
            Tag::Field if members.is_guarded => self.field(node, Tag::GuardedField, members),
            Tag::Field | Tag::GuardedField => self.field(node, node.tag(), members),
            Tag::Case => self.variant(node, members),
            Tag::Stmts => self.arena.map(node, |member| self.object_part(member, members)).retagged(Tag::Splice),
            Tag::When => match self.select_branch(node) {
                Selection::Branch(body) => self.object_part(body, members),
                Selection::NoBranch => Node::NOTHING,
                Selection::Open(open) => open,
            },
            Tag::Nil | Tag::Empty | Tag::Err => node,
            _ => self.error(Code::BadType, node, "only fields, `case` and `when` can stand in an object"),
        }
    }

    fn field(&mut self, node: Node<'a>, kind: Tag, members: &mut Members<'a>) -> Node<'a> {
        let decl: Node<'a> = self.local(node, kind);
        let Some(sym) = decl.declared_sym().filter(|&sym| self.base_name(sym) != Name::UNDERSCORE) else { return decl };
        match members.names.insert(self.base_name(sym), decl.kid(0)) {
            Some(earlier) => {
                self.redeclared(Definition { sym, node: decl.kid(0), kind, novelty: Novelty::New }, earlier, decl)
            }
            None => decl,
        }
    }

    fn variant(&mut self, node: Node<'a>, members: &mut Members<'a>) -> Node<'a> {
        let (was_guarded, is_sum) = (members.is_guarded, node.kid(0).kid(0).is_empty());
        if is_sum && std::mem::replace(&mut members.is_sum, true) {
            return self.error(Code::BadType, node, "an object can have only one `case` without a selector");
        }
        members.is_guarded |= is_sum;
        let mut selector: Node<'a> =
            if is_sum { self.sum_selector(node, members) } else { self.field(node.kid(0), Tag::Field, members) };
        // nimsem keys this first spelling by the type together with the default value.
        let Local { ty, value, .. } = Local::of(selector);
        let ty: Node<'a> = self.settled(self.arena.tree(Tag::Vv, Pos::NONE, &[ty, value])).kid(0);
        if !self.is_ordinal(ty) {
            let message: String =
                format!("a selector must be of an ordinal type, which `{}` is not", self.show_type(ty));
            let error: Node<'a> = self
                .fail(Problem::error(Code::BadType, node.pos(), message).consequence_if(is_poisoned(ty)), Node::EMPTY);
            selector = self.decl_with_error(selector, error);
        }
        let checked: Node<'a> = self.case_branches(node, Typed::new(selector, ty), |checker, branch, labels| {
            let (values, body) = (checker.labels_of(branch, labels), branch.last_kid());
            let fields: Node<'a> = if body.is(Tag::Nil) { Node::NOTHING } else { checker.object_part(body, members) };
            checker.arena.like(branch, &[values, checker.arena.tree(Tag::Stmts, body.pos(), &[fields])])
        });
        members.is_guarded = was_guarded;
        checked
    }

    /// Declares an enum with a member for each branch of a sum type, and gives the hidden field that holds it.
    fn sum_selector(&mut self, variant: Node<'a>, members: &Members<'a>) -> Node<'a> {
        let pos: Pos = variant.pos();
        let marker = |pos: Pos| if members.is_exported { Node::ident(Name::EXPORT_MARK, pos) } else { Node::EMPTY };
        let base: Name = self.intern("`sumtype");
        let kinds: Sym = self.new_global(base);
        let mut parts: Vec<Node<'a>> = vec![Node::EMPTY, Node::sym(members.owner, pos)];
        let mut names: FxHashSet<Name> = FxHashSet::default();
        let labels =
            variant.kids_from(1).iter().filter(|branch| branch.is(Tag::Of)).flat_map(|branch| branch.kid(0).kids());
        for (name, at) in labels.filter_map(|label| Some((label.as_ident()?, label.pos()))) {
            // A repeated name is reported as a repeated label.
            if names.contains(&name) {
                continue;
            }
            let sym: Sym = self.new_global(name);
            let value: Node<'a> =
                self.arena.tree(Tag::Tup, at, &[Node::int(names.len() as i64, at), Node::string(name, at)]);
            let member: Node<'a> = self.arena.tree(
                Tag::EnumField,
                at,
                &[Node::sym_def(sym, at), marker(at), Node::EMPTY, Node::sym(kinds, at), value],
            );
            self.declare(sym, member);
            self.scopes.add_to_module(name, sym, Tag::EnumField);
            names.insert(name);
            parts.push(member);
        }
        parts[0] = storage_up_to(names.len() as i128 - 1);
        let body: Node<'a> = self.arena.tree(Tag::SumEnum, pos, &parts);
        let decl: Node<'a> =
            self.arena.tree(Tag::Type, pos, &[Node::sym_def(kinds, pos), Node::EMPTY, Node::EMPTY, Node::EMPTY, body]);
        self.declare(kinds, decl);
        self.declarations.sum_enums.push(decl);
        let pragmas: Node<'a> = match variant.last_kid() {
            last if last.is(Tag::Else) => {
                self.error(Code::BadType, Node::empty(last.pos()), "a sum type cannot have an `else` branch")
            }
            _ => Node::EMPTY,
        };
        let name: Node<'a> = Node::sym_def(self.new_sym(Name::SUM_KIND, Tag::Field), pos);
        self.arena.tree(Tag::Field, pos, &[name, marker(pos), pragmas, Node::sym(kinds, pos), Node::EMPTY])
    }
}
