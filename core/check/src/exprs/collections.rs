//! Array and set literals.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_ir::builtin::AUTO;
use aowlsem_nif::{Name, Node, NodeList, Pools, Pos, Tag};

use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::errors::Problem;

/// The position and the two sides of `a .. b`, checked or not.
pub fn range_operands<'a>(pools: &mut Pools, node: Node<'a>) -> Option<(Pos, [Node<'a>; 2])> {
    if node.is(Tag::Range) {
        return Some((node.pos(), node.parts()));
    }
    let is_range: bool =
        matches!(node.tag(), Tag::Call | Tag::Infix) && pools.name_of(node.kid(0)) == Some(Name::DOT_DOT);
    let [_, first, last] = node.parts();
    // As in `Checker::operand`.
    let quoted: Option<Name> = (is_range && first.is(Tag::Quoted)).then(|| pools.name_of(first)).flatten();
    is_range.then(|| (first.pos(), [quoted.map_or(first, |name| Node::ident(name, last.pos())), last]))
}

/// The type of a literal's elements: the expected one, or else that of the first.
struct Elements<'a> {
    ty: Node<'a>,
    is_settled: bool,
}

impl<'a> Elements<'a> {
    fn of(container: Node<'a>, tag: Tag) -> Self {
        Elements { ty: if container.is(tag) { container.kid(0) } else { AUTO }, is_settled: container.is(tag) }
    }

    fn check(&mut self, checker: &mut Checker<'a>, element: Node<'a>) -> Node<'a> {
        let value: Typed<'a> = checker.expect(element, self.ty);
        if !value.node.is(Tag::Err) {
            self.ty = if std::mem::replace(&mut self.is_settled, true) { value.ty } else { value.ty.unmodified() };
        }
        value.node
    }
}

fn unknown_elements(pos: Pos) -> Problem {
    Problem::error(Code::CannotInfer, pos, "the element type of this empty literal is unknown")
        .help("give the variable a type")
}

impl<'a> Checker<'a> {
    /// `[]` or `{}`, as a tree with the tag `constructor` for a type with the tag `container`.
    fn empty_literal(
        &mut self,
        constructor: Tag,
        container: Tag,
        node: Node<'a>,
        expected: Node<'a>,
        allow: Allow,
    ) -> Typed<'a> {
        if expected.is(Tag::Auto) && !allow.contains(Allow::EMPTY) {
            return Typed::unknown(self.fail(unknown_elements(node.pos()), node));
        }
        if expected.is(container) || expected.is(Tag::Auto) {
            return Typed::new(self.arena.tree(constructor, node.pos(), &[expected]), expected);
        }
        self.coerce(Typed::unknown(self.arena.tree(constructor, node.pos(), &[AUTO])), expected)
    }

    pub(super) fn array_literal(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        if node.kids().is_empty() {
            return self.empty_literal(Tag::ArrayConstr, Tag::Array, node, expected, allow);
        }
        let mut elements: Elements<'a> = Elements::of(expected, Tag::Array);
        let (mut index_type, mut first_index): (Node<'a>, i128) = (AUTO, 0);
        let mut parts: NodeList<'a> = NodeList::from_slice(&[AUTO]);
        for count in 0..node.kids().len() {
            let element: Node<'a> = self.operand(node, count);
            if element.is(Tag::Kv) {
                let key: Node<'a> = self.operand(element, 0);
                let key: Typed<'a> =
                    self.expect(key, if expected.is(Tag::Array) { expected.kid(1) } else { index_type });
                index_type = if index_type.is(Tag::Auto) { key.ty } else { index_type };
                match self.fold(key.node).ordinal() {
                    Some(index) if count == 0 => first_index = index,
                    Some(index) if index != first_index + count as i128 => {
                        parts.push(self.error(
                            Code::BadConstructor,
                            key.node,
                            "this index does not follow the one before it",
                        ));
                    }
                    _ => {}
                }
            }
            parts.push(elements.check(self, element.unnamed()));
        }
        let (pos, first, count) = (node.pos(), first_index as i64, node.kids().len() as i64);
        let index_type: Node<'a> = if index_type.is(Tag::Auto) { self.int_type() } else { index_type };
        let bounds = [index_type, Node::int(first, pos), Node::int(first.wrapping_add(count - 1), pos)];
        let indices: Node<'a> = self.arena.tree(Tag::RangeType, pos, &bounds);
        parts[0] = self.settled(self.arena.tree(Tag::Array, pos, &[elements.ty, indices]));
        if !matches!(expected.tag(), Tag::Auto | Tag::Array) {
            // nimsem tries the converters once more than it needs to, and the types that this names are numbered.
            self.has_converter(Typed::new(node, parts[0]), expected);
        }
        self.typed_as(self.arena.tree(Tag::ArrayConstr, pos, &parts), parts[0], expected)
    }

    /// `{a, b: x}` is `[(a, x), (b, x)]`.
    pub(super) fn table_literal(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let mut pairs: NodeList<'a> = NodeList::new();
        for group in node.kids().split_inclusive(|entry| entry.is(Tag::Kv)) {
            let Some((last, keys)) = group.split_last().filter(|(last, _)| last.is(Tag::Kv)) else {
                return Typed::new(self.error(Code::BadConstructor, group[0], "this key has no value"), expected);
            };
            pairs.extend(keys.iter().map(|&key| self.arena.tree(Tag::Tup, key.pos(), &[key, last.kid(1)])));
            pairs.push(last.retagged(Tag::Tup));
        }
        self.array_literal(self.arena.tree(Tag::Bracket, node.pos(), &pairs), expected, allow)
    }

    pub(super) fn set_literal(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        if node.kids().is_empty() {
            return self.empty_literal(Tag::SetConstr, Tag::Set, node, expected, allow);
        }
        let mut elements: Elements<'a> = Elements::of(expected, Tag::Set);
        let members: Node<'a> = self.map_operands(node, |checker, member| checker.set_member(member, &mut elements));
        let ty: Node<'a> = self.settled(self.arena.tree(Tag::Set, node.pos(), &[elements.ty]));
        let literal: Node<'a> = self.arena.joined(Tag::SetConstr, node.pos(), &[ty], members.kids());
        match self.set_element_problem(elements.ty, node.kid(0).pos()) {
            Some(problem) => Typed::new(self.fail(problem, literal), expected),
            None => self.typed_as(literal, ty, expected),
        }
    }

    fn set_member(&mut self, member: Node<'a>, elements: &mut Elements<'a>) -> Node<'a> {
        let Some((pos, [first, last])) = range_operands(self.pools, member) else {
            return elements.check(self, member);
        };
        self.arena.tree(Tag::Range, pos, &[elements.check(self, first), elements.check(self, last)])
    }

    pub(super) fn checked_collection(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let ty: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let container: Node<'a> = ty.ty.unmodified();
        if container.is(Tag::Auto) && node.kids().len() == 1 {
            let error: Node<'a> = self.fail(unknown_elements(node.pos()), Node::EMPTY);
            return self.typed_as(self.arena.like(node, &[ty.node, error]), ty.ty, expected);
        }
        let mut elements: Elements<'a> = Elements::of(container, container.tag());
        let mut parts: NodeList<'a> = NodeList::from_slice(&[ty.node]);
        for &member in node.kids_from(1) {
            parts.push(if member.is(Tag::Range) {
                self.set_member(member, &mut elements)
            } else {
                elements.check(self, member)
            });
        }
        self.typed_as(self.arena.like(node, &parts), ty.ty, expected)
    }
}
