//! `[]`, `{}` and `@[]`, which have no type until they meet a parameter.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, SymParts, Tag};

use super::unify::Infer;
use super::{Matcher, Step};
use crate::checker::{Checker, Typed};

/// How many aliases are followed, so that a circle of them ends.
const MAX_ALIASES: usize = 20;

/// A checked `[]` or `{}`.
pub fn is_empty_literal(node: Node<'_>) -> bool {
    matches!(node.tag(), Tag::ArrayConstr | Tag::SetConstr) && node.kids().len() == 1
}

impl<'a> Checker<'a> {
    fn is_system_overload(&self, sym: Sym, name: Name, number: u32) -> bool {
        self.symbols().parts(sym) == SymParts::global(name, number, Name::SYSTEM_MODULE)
    }

    /// Whether `sym` is the overload of `@` for empty arrays.
    pub(crate) fn makes_empty_seq(&self, sym: Sym) -> bool {
        self.is_system_overload(sym, Name::AT_SIGN, 1)
    }

    /// Whether `sym` is the generic converter from arrays, or that from seqs, to `openArray`.
    pub(crate) fn makes_open_array(&self, sym: Sym) -> bool {
        (0..2).any(|number| self.is_system_overload(sym, Name::TO_OPEN_ARRAY, number))
    }

    /// Whether `node` is a checked `[]`, `{}` or `@[]`.
    pub(crate) fn is_empty_container(&self, node: Node<'a>) -> bool {
        match node.kids() {
            [callee, array] if node.is_call() => {
                is_empty_literal(*array) && callee.as_sym().is_some_and(|callee| self.makes_empty_seq(callee))
            }
            _ => is_empty_literal(node),
        }
    }

    /// Whether `node` converts an empty container to an `openArray`.
    pub(crate) fn is_empty_open_array(&self, node: Node<'a>) -> bool {
        node.is_call()
            && node.kids().len() == 2
            && node.kid(0).as_sym().is_some_and(|callee| self.makes_open_array(callee))
            && self.is_empty_container(node.kid(1))
    }

    /// As `element_of`, for a type that may be another name for the container.
    pub(crate) fn element_behind_aliases(&mut self, mut ty: Node<'a>, container: Sym) -> Option<Node<'a>> {
        for _ in 0..MAX_ALIASES {
            let Some(alias) = self.type_decl(ty).filter(|decl| decl.body.is(Tag::Sym)) else { break };
            ty = alias.body;
        }
        self.element_of(ty, container)
    }

    /// The index type of an array of `length` elements.
    pub(crate) fn indices_below(&self, length: usize, pos: Pos) -> Node<'a> {
        self.arena.tree(Tag::RangeType, pos, &[self.int_type(), Node::int(0, pos), Node::int(length as i64 - 1, pos)])
    }
}

impl<'a> Matcher<'_, 'a> {
    /// Matches a value whose type is open: an empty container, an overloaded name or an error.
    #[cold]
    pub(super) fn untyped_value(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        if self.checker.is_empty_container(value.node) {
            return self.empty_container(formal, value);
        }
        (self.checker.is_empty_open_array(value.node)
            && self.checker.element_behind_aliases(formal, Sym::OPEN_ARRAY).is_some())
            || self.parameter(formal, value)
    }

    fn empty_container(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        if let Some(bound) = formal.unmodified().as_sym().and_then(|param| self.fit.bindings.get(param)) {
            return self.nested(|matcher| matcher.empty_container(bound, value));
        }
        let (node, arena) = (value.node, self.checker.arena);
        let typed: Node<'a> = match (node.tag(), formal.tag()) {
            (Tag::ArrayConstr, Tag::Array) if !self.admits_no_elements(formal.kid(1), node.pos()) => return false,
            (Tag::ArrayConstr, Tag::Array) | (Tag::SetConstr, Tag::Set) => {
                self.fit.has_open_argument |= self.checker.mentions_typevar(formal);
                arena.like(node, &[formal])
            }
            _ => {
                let element = self.checker.element_behind_aliases(formal, Sym::SEQ).filter(|_| node.is_call());
                let Some(element) = element else { return self.parameter(formal, value) };
                let pos: Pos = node.kid(1).kid(0).pos();
                let array: Node<'a> = arena.tree(Tag::Array, pos, &[element, self.checker.indices_below(0, pos)]);
                self.fit.has_open_argument = true;
                arena.with_kid(node, 1, arena.like(node.kid(1), &[array]))
            }
        };
        self.fit.costs.ancestors += 1;
        self.step(Step::Replace(typed));
        true
    }

    fn admits_no_elements(&mut self, index_type: Node<'a>, pos: Pos) -> bool {
        if let Some(length) = self.checker.value_count(index_type) {
            return length == 0;
        }
        let no_indices: Node<'a> = self.checker.indices_below(0, pos);
        let no_indices: Node<'a> = self.checker.settled(no_indices);
        self.unify(index_type, no_indices, Infer::Formal)
    }
}
