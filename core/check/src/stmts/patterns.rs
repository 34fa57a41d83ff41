//! `case` over a sum type, whose labels bind the fields of a branch.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::{Labels, has_value};
use crate::checker::{Checker, Typed};
use crate::errors::Problem;
use crate::exprs::ObjectType;
use crate::lookup::Search;

/// The value of a sum type that a `case` takes apart.
pub struct Matched<'a> {
    /// What the `case` selects on: which branch the value has.
    pub kind: Typed<'a>,
    /// The variable that holds the value.
    holder: Node<'a>,
    object: ObjectType<'a>,
}

/// The `case` among an object's members, if only plain fields precede it.
fn variant_of(body: Node<'_>) -> Option<Node<'_>> {
    body.kids_from(1).iter().copied().find(|member| !member.is_field()).filter(|member| member.is(Tag::Case))
}

impl<'a> Checker<'a> {
    pub fn sum_branch_named(&mut self, name: Name) -> Option<Sym> {
        self.lookup(name, Search::All).into_iter().find(|&sym| self.is_sum_branch(sym))
    }

    /// The branch of this name in `ty`, if that is a sum type.
    pub fn sum_branch_in(&mut self, ty: Node<'a>, name: Name) -> Option<Sym> {
        let selector: Node<'a> = variant_of(self.object_type(ty.unmodified())?.body)?.kid(0);
        let kinds: Node<'a> = self.structure(Local::of(selector).ty);
        self.enum_member_named(kinds, name).filter(|_| kinds.is(Tag::SumEnum))
    }

    fn branch_ordinal(&mut self, branch: Sym) -> Option<i128> {
        Local::of(self.decl(branch)).value.kid(0).as_integer()
    }

    /// The fields of one branch in the body of a sum type.
    pub fn branch_fields(&mut self, body: Node<'a>, branch: Sym) -> Vec<Node<'a>> {
        let name: Name = self.base_name(branch);
        let branches: &'a [Node<'a>] = variant_of(body).map_or(&[], |variant| variant.kids_from(1));
        let mut candidates = self.places_of(branches, name).iter().map(|&place| branches[place as usize]);
        let is_named = |label: &Node<'a>| label.as_sym().is_some_and(|sym| self.base_name(sym) == name);
        let found: Option<Node<'a>> = candidates.find(|of| of.kid(0).kids().iter().any(is_named));
        found.map_or(Vec::new(), |of| of.kid(1).kids().iter().copied().filter(|member| member.is_field()).collect())
    }

    pub(super) fn matched_value(&mut self, value: Typed<'a>, pos: Pos) -> Option<Matched<'a>> {
        let ty: Node<'a> = value.ty.unmodified();
        let object: ObjectType<'a> = self.object_type(ty)?;
        let selector: Local<'a> = Local::of(variant_of(object.body)?.kid(0));
        let field: Sym = selector.name.as_sym_def().filter(|_| self.structure(selector.ty).is(Tag::SumEnum))?;
        let mut matched = Matched { kind: Typed::new(Node::EMPTY, selector.ty), holder: value.node, object };
        let mut temporary: Option<Node<'a>> = None;
        if !value.node.is(Tag::Sym) || value.node.pos().is_known() {
            let name: Name = self.intern("`case");
            let sym: Sym = self.new_local(name);
            let decl: Node<'a> =
                self.arena.tree(Tag::Var, pos, &[Node::sym_def(sym, pos), Node::EMPTY, Node::EMPTY, ty, value.node]);
            self.declare(sym, decl);
            (matched.holder, temporary) = (Node::sym(sym, pos), Some(decl));
        }
        let kind: Node<'a> = self.matched_field(&matched, field, pos);
        matched.kind.node = temporary.map_or(kind, |decl| self.arena.tree(Tag::Expr, pos, &[decl, kind]));
        Some(matched)
    }

    fn matched_field(&self, matched: &Matched<'a>, field: Sym, pos: Pos) -> Node<'a> {
        let tag: Tag = if matched.object.is_indirect { Tag::DerefDot } else { Tag::Dot };
        self.arena.tree(tag, pos, &[matched.holder, Node::sym(field, pos), Node::int(0, pos)])
    }

    pub(super) fn pattern_branch(
        &mut self,
        branch: Node<'a>,
        matched: &Matched<'a>,
        labels: &mut Labels<'a>,
        shared: &mut Node<'a>,
    ) -> Node<'a> {
        let mut bound: Vec<(Node<'a>, Node<'a>)> = Vec::new();
        let values: Node<'a> = self.map_operands(branch.kid(0), |checker, label| match label.tag() {
            _ if label.is_call() => checker.pattern(label, matched, labels, &mut bound),
            Tag::Curly => checker.constant_label(label, labels),
            _ => checker.label(label, labels),
        });
        let body: Node<'a> = self.scoped(|checker| {
            if bound.is_empty() {
                checker.branch(branch.kid(1), shared)
            } else {
                checker.bound_body(branch.kid(1), matched, &bound, shared)
            }
        });
        self.arena.like(branch, &[values, body])
    }

    /// `Branch(a, b)` or `{One, Other}(a, b)` as labels. Each name goes to `bound`, with its field.
    fn pattern(
        &mut self,
        node: Node<'a>,
        matched: &Matched<'a>,
        labels: &mut Labels<'a>,
        bound: &mut Vec<(Node<'a>, Node<'a>)>,
    ) -> Node<'a> {
        let (head, kinds) = (node.kid(0), self.structure(matched.kind.ty));
        let alone = [head.at(node.pos())];
        let mut fields: Option<Vec<Node<'a>>> = None;
        let mut checked: NodeList<'a> = NodeList::new();
        for &name in if head.is(Tag::Curly) { head.kids() } else { &alone } {
            let Some(branch) = self.name_of(name).and_then(|name| self.enum_member_named(kinds, name)) else {
                let message: String =
                    format!("`{}` has no branch `{}`", self.show_sym(matched.object.sym), self.show_type(name));
                let error: Node<'a> = self.error(Code::BadPattern, name, message);
                checked.push(self.cover(error, name.pos(), None, labels));
                continue;
            };
            let ordinal: Option<i128> = self.branch_ordinal(branch);
            // nimsem names the nearest branch of this name, even another type's. That is right only at the same ordinal.
            let nearest: Option<Sym> = self.sum_branch_named(self.base_name(branch));
            let label: Sym = nearest.filter(|&nearest| self.branch_ordinal(nearest) == ordinal).unwrap_or(branch);
            checked.push(self.cover(Node::sym(label, name.pos()), name.pos(), ordinal.zip(ordinal), labels));
            let own: Vec<Node<'a>> = self.branch_fields(matched.object.body, branch);
            let first_field = |fields: &[Node<'a>]| fields.first().and_then(|field| field.declared_sym());
            if first_field(fields.get_or_insert_with(|| own.clone())) != first_field(&own) {
                checked.push(self.error(
                    Code::BadPattern,
                    name,
                    "the branches in one pattern must be declared in one `of`",
                ));
            }
        }
        for (index, &name) in node.kids_from(1).iter().enumerate().filter(|(_, name)| name.is(Tag::Ident)) {
            let field: Option<Node<'a>> = fields.as_ref().and_then(|fields| fields.get(index).copied());
            if fields.is_some() && field.is_none() {
                checked.push(self.error(Code::BadPattern, name, "the branch has no field left for this name"));
            }
            bound.push((name, field.unwrap_or(Node::EMPTY)));
        }
        self.arena.splice(&checked)
    }

    fn bound_body(
        &mut self,
        body: Node<'a>,
        matched: &Matched<'a>,
        bound: &[(Node<'a>, Node<'a>)],
        shared: &mut Node<'a>,
    ) -> Node<'a> {
        let mut stmts: NodeList<'a> =
            bound.iter().map(|&(name, field)| self.pattern_variable(name, field, matched)).collect();
        let all: &[Node<'a>] = if body.is(Tag::Stmts) { body.kids() } else { std::slice::from_ref(&body) };
        let Some((&last, rest)) = all.split_last() else { return self.arena.like(body, &stmts) };
        stmts.extend(rest.iter().map(|stmt| self.stmt(*stmt)));
        let value: Typed<'a> = self.infer(last);
        if shared.is_void() || !has_value(value.ty) || self.is_discardable(value.node) {
            stmts.push(self.without_value(value, last));
            return self.arena.tree(Tag::Stmts, body.pos(), &stmts);
        }
        let value: Typed<'a> = self.coerce(value, *shared);
        *shared = if shared.is(Tag::Auto) { value.ty.unmodified() } else { *shared };
        stmts.push(value.node);
        self.arena.tree(Tag::Expr, body.pos(), &stmts)
    }

    fn pattern_variable(&mut self, name: Node<'a>, field: Node<'a>, matched: &Matched<'a>) -> Node<'a> {
        let (definition, pos) = (self.define(name, Tag::PatternVar), name.pos());
        let (ty, value): (Node<'a>, Node<'a>) = match field.declared_sym() {
            Some(sym) => {
                let ty: Node<'a> = self.in_object(&matched.object, Local::of(field).ty);
                (self.arena.tree(Tag::Mut, pos, &[ty]), self.matched_field(matched, sym, pos))
            }
            None => (
                AUTO,
                self.fail(
                    Problem::error(Code::BadPattern, pos, "this binds no field").consequence_if(true),
                    Node::EMPTY,
                ),
            ),
        };
        let decl: Node<'a> =
            self.arena.tree(Tag::PatternVar, pos, &[definition.node, Node::EMPTY, Node::EMPTY, ty, value]);
        self.declare(definition.sym, decl);
        self.bind(definition, decl)
    }
}
