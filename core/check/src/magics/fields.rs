//! Loops over the fields of an object or a tuple. The body is copied for each field, since each has its own type.

use aowlsem_diag::Code;
use aowlsem_ir::{Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use crate::checker::{Checker, Typed};
use crate::templates::UntypedBody;

/// A field, as one copy of the body sees it.
#[derive(Clone, Copy)]
enum Member {
    Field(Sym),
    Slot { index: usize, name: Name },
}

/// What the variables of a loop stand for.
struct LoopVariables<'a> {
    /// The one that holds the field's name, in `fieldPairs`.
    label: Option<Name>,
    /// Whether that name is the full text of the field's symbol.
    has_internal_labels: bool,
    /// Each of the others, with the value whose field it is.
    values: Vec<(Name, Node<'a>)>,
}

impl<'a> Checker<'a> {
    /// Unrolls the `(for ...)` node `for_loop`, whose iterator has been checked to `call`: `fields` or its like.
    pub fn field_loop(&mut self, for_loop: Node<'a>, call: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let stmt: Node<'a> = self.unrolled_loop(for_loop, call).unwrap_or_else(|error| error);
        self.no_value(stmt, expected)
    }

    fn unrolled_loop(&mut self, for_loop: Node<'a>, call: Node<'a>) -> Result<Node<'a>, Node<'a>> {
        let [_, variables, body] = for_loop.parts();
        let variables: LoopVariables<'a> = self.field_variables(variables, call)?;
        if self.decl_of(call.kid(0).pointee().peel(Tag::At)).is(Tag::TypeVar) {
            return Ok(self.untyped_body(for_loop, UntypedBody::Generic, &[]));
        }
        let mut copies: NodeList<'a> = self.copies_of(body, &variables, call)?;
        // `while true` gives `break` its meaning.
        copies.push(self.arena.tree(Tag::Break, body.pos(), &[Node::empty(body.pos())]));
        Ok(self.stmt(self.always(Tag::While, body.pos(), &copies)))
    }

    fn always(&self, tag: Tag, pos: Pos, stmts: &[Node<'a>]) -> Node<'a> {
        self.arena.tree(tag, pos, &[Node::bool(true, pos), self.arena.tree(Tag::Stmts, pos, stmts)])
    }

    /// `if true` gives each copy a scope that `break` passes.
    fn copy_for(&mut self, body: Node<'a>, variables: &LoopVariables<'a>, member: Member) -> Node<'a> {
        let copy: Node<'a> = self.body_for_member(body, variables, member);
        self.arena.tree(Tag::If, body.pos(), &[self.always(Tag::Elif, body.pos(), &[copy])])
    }

    fn field_variables(&mut self, list: Node<'a>, call: Node<'a>) -> Result<LoopVariables<'a>, Node<'a>> {
        let subjects: &[Node<'a>] = call.kids_from(1);
        let labels = usize::from(!call.is(Tag::Fields));
        let names: Option<Vec<Name>> = list.kids().iter().map(|variable| self.name_of(variable.kid(0))).collect();
        let Some(names) = names.filter(|names| names.len() == labels + subjects.len()) else {
            let message: String = match labels + subjects.len() {
                1 => "this loop over fields takes one variable".to_owned(),
                count => format!("this loop over fields takes {count} variables"),
            };
            return Err(self.error(Code::BadLoop, list, message));
        };
        Ok(LoopVariables {
            label: names[..labels].first().copied(),
            has_internal_labels: call.is(Tag::InternalFieldPairs),
            values: names[labels..].iter().copied().zip(subjects.iter().copied()).collect(),
        })
    }

    /// An object's own fields come before those that it inherits.
    fn copies_of(
        &mut self,
        body: Node<'a>,
        variables: &LoopVariables<'a>,
        call: Node<'a>,
    ) -> Result<NodeList<'a>, Node<'a>> {
        let ty: Node<'a> = call.kid(0);
        if ty.is(Tag::Tuple) {
            let slots: Vec<Member> =
                ty.kids().iter().enumerate().map(|(index, &slot)| self.tuple_slot(index, slot)).collect();
            return Ok(slots.into_iter().map(|slot| self.copy_for(body, variables, slot)).collect());
        }
        let named: Node<'a> = ty.pointee().peel(Tag::At);
        let Some(object) = named.as_sym().filter(|_| self.structure(named).pointee().is(Tag::Object)) else {
            return Err(self.unfit_operand(call, ty, "an object or a tuple"));
        };
        let mut copies = NodeList::new();
        for owner in std::iter::once(object).chain(self.ancestors(object)) {
            let fields: Node<'a> = TypeDecl::of(self.decl(owner)).body.pointee();
            let variant: Option<&Node<'a>> = fields.kids().iter().find(|part| part.is(Tag::Case));
            let is_sum: bool =
                variant.is_some_and(|variant| self.name_of(variant.kid(0).kid(0)) == Some(Name::SUM_KIND));
            if is_sum || (variant.is_some() && variables.values.len() > 1) {
                let what: &str =
                    if is_sum { "the fields of the sum type" } else { "the variant fields of two values of" };
                let message: String = format!("a loop cannot visit {what} `{}`", self.show_sym(owner));
                return Err(self.error(Code::Unsupported, call, message));
            }
            copies.extend(fields.object_members().iter().map(|&part| self.copies_for_part(body, variables, part)));
        }
        Ok(copies)
    }

    /// Of a variant, the loop visits the selector and then the fields of the branch that is in force.
    fn copies_for_part(&mut self, body: Node<'a>, variables: &LoopVariables<'a>, part: Node<'a>) -> Node<'a> {
        let (arena, pos): (_, Pos) = (self.arena, body.pos());
        if let Some(field) = part.declared_sym() {
            return self.copy_for(body, variables, Member::Field(field));
        }
        let inner: NodeList<'a> =
            part.object_members().iter().map(|&inner| self.copies_for_part(body, variables, inner)).collect();
        match (part.tag(), part.kid(0).declared_sym().zip(variables.values.first())) {
            (Tag::Case, Some((selector, &(variable, _)))) => {
                let value: Node<'a> =
                    self.body_for_member(Node::ident(variable, pos), variables, Member::Field(selector));
                arena.splice(&[inner[0], arena.joined(Tag::Case, pos, &[value], &inner[1..])])
            }
            (Tag::Of, _) => arena.tree(Tag::Of, pos, &[part.kid(0), arena.tree(Tag::Stmts, pos, &inner)]),
            (Tag::Else, _) => arena.tree(Tag::Else, pos, &[arena.tree(Tag::Stmts, pos, &inner)]),
            _ => arena.splice(&inner),
        }
    }

    fn tuple_slot(&mut self, index: usize, slot: Node<'a>) -> Member {
        let written: Option<Name> = if slot.is(Tag::Kv) { self.name_of(slot.kid(0)) } else { None };
        Member::Slot { index, name: written.unwrap_or_else(|| self.intern(format!("Field{}", index + 1))) }
    }

    fn body_for_member(&mut self, node: Node<'a>, variables: &LoopVariables<'a>, member: Member) -> Node<'a> {
        let (arena, pos): (_, Pos) = (self.arena, node.pos());
        let Some(name) = node.as_ident() else {
            return arena.map(node, |kid| self.body_for_member(kid, variables, member));
        };
        if variables.label == Some(name) {
            return match member {
                Member::Field(field) if variables.has_internal_labels => {
                    let text: Vec<u8> = self.pools.sym_bytes(field);
                    Node::string(self.intern(text), Pos::NONE)
                }
                Member::Field(field) => Node::string(self.base_name(field), pos),
                Member::Slot { name, .. } => Node::string(name, pos),
            };
        }
        let Some(&(_, subject)) = variables.values.iter().find(|variable| variable.0 == name) else { return node };
        match member {
            Member::Slot { index, .. } => arena.tree(Tag::TupleAt, pos, &[subject, Node::int(index as i64, pos)]),
            Member::Field(field) => {
                // The last child grants access to a private field.
                let owner: Name = self.symbols().module(field).unwrap_or(Name::EMPTY_TEXT);
                let name: Node<'a> = Node::ident(self.base_name(field), pos);
                arena.tree(Tag::Dot, pos, &[subject, name, Node::int(0, pos), Node::string(owner, pos)])
            }
        }
    }
}
