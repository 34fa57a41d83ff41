//! `case`: its labels, and whether they cover the selector's type.

use std::collections::BTreeMap;

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Pos, Tag};
use rustc_hash::FxHashMap;

use crate::checker::{Allow, Checker, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::exprs::range_operands;

/// The labels that one `case` has had so far.
pub struct Labels<'a> {
    ty: Node<'a>,
    /// Disjoint ranges of ordinals by their first, each with its last and its place.
    ranges: BTreeMap<i128, (i128, Pos)>,
    strings: FxHashMap<Name, Pos>,
    has_error: bool,
}

impl Labels<'_> {
    fn is_for_strings(&self) -> bool {
        self.ty.is(Tag::CString) || self.ty.is_string()
    }

    /// The place of a label that has one of these ordinals.
    fn covering(&self, first: i128, last: i128) -> Option<Pos> {
        self.ranges.range(..=last).next_back().filter(|(_, earlier)| earlier.0 >= first).map(|(_, earlier)| earlier.1)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn case(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let selector: Node<'a> = self.operand(node, 0);
        let selector: Typed<'a> = self.infer(selector);
        let mut shared: Node<'a> = expected;
        let matched = self.matched_value(selector, node.pos());
        let selector: Typed<'a> =
            matched.as_ref().map_or(Typed::new(selector.node, selector.ty.unmodified()), |matched| matched.kind);
        let checked: Node<'a> = self.case_branches(node, selector, |checker, branch, labels| match &matched {
            Some(matched) if branch.is(Tag::Of) => checker.pattern_branch(branch, matched, labels, &mut shared),
            _ => {
                let values: Node<'a> = checker.labels_of(branch, labels);
                checker.arena.like(branch, &[values, checker.scoped_branch(branch.last_kid(), &mut shared)])
            }
        });
        self.no_return(checked, shared)
    }

    /// The `case` with its checked selector, and each `of` and `else` as `check` gives it.
    pub fn case_branches(
        &mut self,
        node: Node<'a>,
        selector: Typed<'a>,
        mut check: impl FnMut(&mut Self, Node<'a>, &mut Labels<'a>) -> Node<'a>,
    ) -> Node<'a> {
        let (ranges, strings) = Default::default();
        let mut labels = Labels { ty: selector.ty, ranges, strings, has_error: is_poisoned(selector.ty) };
        let mut parts: Vec<Node<'a>> = Vec::with_capacity(node.kids().len());
        parts.push(selector.node);
        let mut has_elif: bool = false;
        for &branch in node.kids_from(1) {
            has_elif |= !matches!(branch.tag(), Tag::Of | Tag::Else);
            parts.push(if !has_elif {
                check(self, branch, &mut labels)
            } else {
                let problem = Problem::error(
                    Code::Unsupported,
                    branch.pos(),
                    "a `case` cannot have an `elif` branch, or any after one",
                );
                self.fail(problem.help("put an `if` inside an `else` branch"), Node::EMPTY)
            });
        }
        let checked: Node<'a> = self.arena.like(node, &parts);
        if node.last_kid().is(Tag::Else) || labels.is_for_strings() {
            return checked;
        }
        match self.uncovered(&labels, node.pos()) {
            Some(problem) => self.fail(problem.consequence_if(labels.has_error), checked),
            None => checked,
        }
    }

    /// The checked `(ranges ...)` of an `of` branch; nothing for `else`.
    pub fn labels_of(&mut self, branch: Node<'a>, labels: &mut Labels<'a>) -> Node<'a> {
        match branch.kid(0) {
            _ if branch.is(Tag::Else) => Node::NOTHING,
            values if values.is(Tag::Ranges) => {
                self.map_operands(values, |checker, value| checker.label(value, labels))
            }
            other => self.malformed(other, "`ranges`"),
        }
    }

    pub(super) fn label(&mut self, node: Node<'a>, labels: &mut Labels<'a>) -> Node<'a> {
        if labels.is_for_strings() {
            let (checked, text) = self.const_string(node, labels.ty);
            let earlier: Option<Pos> = text.and_then(|text| labels.strings.insert(text, node.pos()));
            return earlier.map_or(checked, |earlier| self.repeated_label(checked, node.pos(), earlier));
        }
        if let Some((pos, [first, last])) = range_operands(self.pools, node) {
            let (first, last) = (self.const_ordinal(first, labels.ty), self.const_ordinal(last, labels.ty));
            let range: Node<'a> = self.arena.tree(Tag::Range, pos, &[first.0, last.0]);
            return self.cover(range, node.pos(), first.1.zip(last.1), labels);
        }
        // This check leaves no node. It is nimsem's, and the types and magics in it show in the output.
        if node.is(Tag::Curly) {
            let set: Node<'a> = self.settled(self.arena.tree(Tag::Set, node.pos(), &[labels.ty]));
            self.expect(node, set);
            return self.map_operands(node, |checker, member| checker.label(member, labels)).retagged(Tag::Splice);
        }
        self.constant_label(node, labels)
    }

    /// A label that is one constant: an ordinal, or a set that stands for its members.
    pub(super) fn constant_label(&mut self, node: Node<'a>, labels: &mut Labels<'a>) -> Node<'a> {
        // An ordinal is checked twice, as nimsem does.
        let value: Typed<'a> = self.expr(node, AUTO, if node.is_tree() { Allow::NONE } else { Allow::EMPTY });
        let set: Node<'a> = if value.ty.unmodified().is(Tag::Set) { self.fold(value.node) } else { Node::EMPTY };
        if !set.is(Tag::SetConstr) {
            let (checked, ordinal) = self.const_ordinal(node, labels.ty);
            return self.cover(checked, node.pos(), ordinal.zip(ordinal), labels);
        }
        let members = set.kids_from(1).iter().map(|&member| {
            let [first, last] = member.ends();
            self.cover(member, node.pos(), first.ordinal().zip(last.ordinal()), labels)
        });
        let members: Vec<Node<'a>> = members.collect();
        self.arena.splice(&members)
    }

    /// Notes that the checked label `node` covers `range`, which is missing if the label has an error.
    pub(super) fn cover(
        &mut self,
        node: Node<'a>,
        pos: Pos,
        range: Option<(i128, i128)>,
        labels: &mut Labels<'a>,
    ) -> Node<'a> {
        let Some((first, last)) = range else {
            labels.has_error = true;
            return if node.has_error() {
                node
            } else {
                self.error(Code::NotConstant, node, "a label must be a constant ordinal value")
            };
        };
        if let Some(earlier) = labels.covering(first, last).filter(|_| first <= last) {
            return self.repeated_label(node, pos, earlier);
        }
        labels.ranges.extend((first <= last).then_some((first, (last, pos))));
        node
    }

    fn repeated_label(&mut self, node: Node<'a>, pos: Pos, earlier: Pos) -> Node<'a> {
        let problem = Problem::error(Code::RepeatedBranch, pos, "this value already has a branch");
        self.fail(problem.label(earlier, "first handled here"), node)
    }

    fn uncovered(&mut self, labels: &Labels<'a>, pos: Pos) -> Option<Problem> {
        let covered: i128 = labels.ranges.iter().map(|(first, (last, _))| last - first + 1).sum();
        let structure: Node<'a> = self.structure(labels.ty);
        if !structure.is(Tag::HoleyEnum) && self.value_count(labels.ty) == Some(covered) {
            return None;
        }
        if !structure.is_enum() {
            let message: String = format!("this `case` does not cover every value of `{}`", self.show_type(labels.ty));
            return Some(Problem::error(Code::CaseNotExhaustive, pos, message).help("add an `else` branch"));
        }
        let is_missing = |member: &&Node<'a>| {
            Local::of(**member)
                .value
                .kid(0)
                .as_integer()
                .is_some_and(|ordinal| labels.covering(ordinal, ordinal).is_none())
        };
        let missing = structure.enum_members().iter().filter(is_missing);
        let names: Vec<String> = missing.map(|member| format!("`{}`", self.show_type(member.kid(0)))).collect();
        let problem =
            Problem::error(Code::CaseNotExhaustive, pos, format!("this `case` does not cover {}", names.join(", ")));
        (!names.is_empty()).then(|| problem.help("add a branch for each, or an `else` branch"))
    }
}
