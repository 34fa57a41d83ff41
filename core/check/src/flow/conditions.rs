//! Conditions, which split the state in two.

use aowlsem_ir::Classify;
use aowlsem_nif::{Node, Tag};

use super::Flow;
use super::facts::{Bound, Lifetime};
use super::places::{PlaceId, plain};
use super::state::State;

/// Where a part of a condition stands in the whole.
#[derive(Clone, Copy)]
struct Position {
    /// Whether it is under an `and` or `or` that has a call or a statement in it.
    is_beside_call: bool,
    is_right_operand: bool,
}

fn runs_code(condition: Node<'_>) -> bool {
    condition.any(&mut |node| node.is_call() || matches!(node.tag(), Tag::Cast | Tag::Stmts))
}

/// Whether a side of a comparison is a name, a literal, or a call, whose arguments are checked by themselves.
fn is_simple(operand: Node<'_>) -> bool {
    let operand: Node<'_> = plain(operand);
    !operand.is_tree() || operand.is(Tag::Nil) || operand.is_call() || super::control::is_branching(operand)
}

/// Whether this half of the equality `test` holds whatever its operands are: pointers and the like are never below 0.
pub fn is_given(test: Node<'_>, half: Bound) -> bool {
    let has_no_negatives: bool = test.kids_from(1).iter().any(|side| plain(*side).is(Tag::Nil))
        || matches!(test.kid(0).tag(), Tag::UInt | Tag::Char);
    has_no_negatives && half.lesser == PlaceId::ZERO && half.offset == 0
}

impl<'a> Flow<'_, 'a> {
    /// Leaves the state in which `condition` is true, and returns that in which it is false.
    pub(super) fn condition(&mut self, condition: Node<'a>) -> State {
        let is_beside_call: bool = Self::is_compound(condition) && runs_code(condition);
        self.split(condition, Position { is_beside_call, is_right_operand: false })
    }

    /// An `and` or `or` whose value is kept, so that nothing is known after it.
    pub(super) fn logical_value(&mut self, node: Node<'a>) {
        let otherwise: State = self.split(node, Position { is_beside_call: true, is_right_operand: false });
        self.state.join(&otherwise);
    }

    fn is_compound(mut condition: Node<'a>) -> bool {
        while matches!(condition.tag(), Tag::Not | Tag::Expr | Tag::Par) {
            condition = condition.last_kid();
        }
        matches!(condition.tag(), Tag::And | Tag::Or)
    }

    fn split(&mut self, node: Node<'a>, position: Position) -> State {
        match node.tag() {
            Tag::Not => {
                let otherwise: State = self.split(node.kid(0), position);
                std::mem::replace(&mut self.state, otherwise)
            }
            Tag::Expr | Tag::Par => {
                let last: Node<'a> = self.leading_statements(node);
                self.split(last, position)
            }
            Tag::And | Tag::Or => self.split_both(node, position),
            _ => self.split_test(node, position),
        }
    }

    fn split_both(&mut self, node: Node<'a>, position: Position) -> State {
        let mut decided: State = self.split(node.kid(0), Position { is_right_operand: false, ..position });
        if node.is(Tag::Or) {
            std::mem::swap(&mut self.state, &mut decided);
        }
        let mut otherwise: State = self.split(node.kid(1), Position { is_right_operand: true, ..position });
        if node.is(Tag::Or) { &mut self.state } else { &mut otherwise }.join(&decided);
        otherwise
    }

    fn split_test(&mut self, test: Node<'a>, position: Position) -> State {
        let first_duty: usize = self.duties.len();
        if position.is_beside_call && position.is_right_operand {
            self.expression(test);
        } else {
            self.test_operands(test);
        }
        self.settle(first_duty);
        let mut otherwise: State = self.state.clone();
        if self.frame.has_facts {
            let lifetime = if position.is_beside_call { Lifetime::WhileUntouched } else { Lifetime::UntilAssigned };
            self.learn_from_test(test, true, lifetime);
            std::mem::swap(&mut self.state, &mut otherwise);
            self.learn_from_test(test, false, lifetime);
            std::mem::swap(&mut self.state, &mut otherwise);
        }
        otherwise
    }

    /// Nimony lets a test read a variable with no proof that it has a value, if the test is one that it learns from.
    fn test_operands(&mut self, test: Node<'a>) {
        match test.tag() {
            Tag::Le | Tag::Lt | Tag::Eq if is_simple(test.kid(1)) => {
                self.unchecked(test.kid(1));
                let right: Node<'a> = plain(test.kid(2));
                if is_simple(right) {
                    self.unchecked(test.kid(2));
                } else if matches!(test.kid(2).tag(), Tag::Add | Tag::Sub) && is_simple(right.kid(1)) {
                    self.unchecked(right.kid(1));
                    self.expression(right.kid(2));
                } else {
                    self.expression(test.kid(2));
                }
            }
            Tag::InstanceOf if is_simple(test.kid(0)) => self.unchecked(test.kid(0)),
            Tag::Sym | Tag::HiddenDeref if is_simple(test) => self.unchecked(test),
            _ => self.expression(test),
        }
    }

    fn learn_from_test(&mut self, test: Node<'a>, truth: bool, lifetime: Lifetime) {
        match test.tag() {
            Tag::Le | Tag::Lt => {
                let Some(bound) = self.comparison(test) else { return };
                self.learn(if truth { bound } else { bound.negated() }, lifetime);
            }
            Tag::Eq if truth => {
                let Some(bound) = self.comparison(test) else { return };
                let is_number: bool = matches!(test.kid(0).tag(), Tag::UInt | Tag::Char);
                for half in [bound, bound.reversed()].into_iter().filter(|half| !is_given(test, *half) || is_number) {
                    self.learn(half, lifetime);
                }
            }
            Tag::Eq => self.learn_from_inequality(test, lifetime),
            Tag::InstanceOf if !truth => {}
            _ => {
                let operand: Node<'a> = if test.is(Tag::InstanceOf) { test.kid(0) } else { test };
                let Some(place) = self.places.of(operand) else { return };
                self.learn(if truth { Bound::not_nil(place) } else { Bound::at_most(place, 0) }, lifetime);
            }
        }
    }

    /// `a != b` says something only where one is already known not to exceed the other.
    fn learn_from_inequality(&mut self, test: Node<'a>, lifetime: Lifetime) {
        let Some(bound) = self.comparison(test) else { return };
        for half in [bound, bound.reversed()] {
            if is_given(test, half) || self.state.facts.imply(half) {
                self.learn(half.strict(), lifetime);
            }
        }
    }

    /// The facts inside the `case` branch with these `labels`: the selector lies between the least and the greatest.
    pub(super) fn learn_from_labels(&mut self, selector: Node<'a>, labels: Node<'a>) {
        let ends = labels.kids().iter().flat_map(|it| if it.is(Tag::Range) { it.kids() } else { it.spliced() });
        let constant = |end: &Node<'a>| Some(self.term(*end).filter(|term| term.place == PlaceId::ZERO)?.offset);
        let values: Vec<i128> = ends.map(constant).collect::<Option<_>>().unwrap_or_default();
        if let (Some(place), Some(&least), Some(&greatest)) =
            (self.places.of(selector), values.iter().min(), values.iter().max())
        {
            self.learn(Bound::at_least(place, least), Lifetime::UntilAssigned);
            self.learn(Bound::at_most(place, greatest), Lifetime::UntilAssigned);
        }
    }
}
