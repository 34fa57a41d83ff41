//! Branches, loops, jumps and `try`.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Flow;
use super::expressions::{Role, Target};
use super::facts::Facts;
use super::state::{Reach, State};
use crate::errors::Problem;

/// A loop or block that `break` can leave.
pub struct Exit {
    label: Option<Sym>,
    /// The join of the states at its `break`s.
    arrivals: State,
}

/// Whether `node` takes its value from one of several statement lists.
#[inline]
pub fn is_branching(node: Node<'_>) -> bool {
    matches!(node.tag(), Tag::If | Tag::Case | Tag::Try | Tag::Block)
}

impl<'a> Flow<'_, 'a> {
    /// A node for which `is_branching` holds. The value of each branch, if it has one, goes to `target`.
    pub(super) fn branching(&mut self, node: Node<'a>, target: Target<'a>) {
        match node.tag() {
            Tag::If => self.if_branches(node, target),
            Tag::Case => self.case_branches(node, target),
            Tag::Try => self.try_branches(node, target),
            _ => {
                self.frame.exits.push(Exit { label: node.declared_sym(), arrivals: State::unreachable() });
                self.scope(node.kid(1), target);
                let arrivals: State = self.close_exit();
                if arrivals.reach != Reach::Never {
                    self.state.join(&arrivals);
                }
            }
        }
    }

    /// A body that may not run, so that the borrows it makes end with it.
    fn branch(&mut self, body: Node<'a>, target: Target<'a>) {
        let borrow_count: usize = self.frame.borrows.len();
        self.scope(body, target);
        self.frame.borrows.truncate(borrow_count);
    }

    /// Adds the current state to `merged`, and goes on from `next`.
    #[inline]
    fn merge_into(&mut self, merged: &mut State, next: State) {
        let finished: State = std::mem::replace(&mut self.state, next);
        if merged.reach == Reach::Never {
            *merged = finished;
        } else {
            merged.join(&finished);
        }
    }

    fn if_branches(&mut self, node: Node<'a>, target: Target<'a>) {
        let mut merged: State = State::unreachable();
        for &branch in node.kids() {
            if branch.is(Tag::Elif) {
                let otherwise: State = self.condition(branch.kid(0));
                self.branch(branch.kid(1), target);
                self.merge_into(&mut merged, otherwise);
            } else {
                self.branch(branch.kid(0), target);
            }
        }
        if merged.reach == Reach::Never {
            return;
        }
        let falls_through: bool = !node.last_kid().is(Tag::Else) && self.state.reach == Reach::Normally;
        if falls_through && target.role != Role::None && !node.has_error() {
            let problem = Problem::error(Code::NoValue, node.pos(), "this `if` has no value when no condition holds");
            self.report(problem.help("add an `else` branch"));
        }
        self.state.join(&merged);
    }

    fn case_branches(&mut self, node: Node<'a>, target: Target<'a>) {
        self.value(node.kid(0), Target::NONE);
        let entry: State = self.state.clone();
        let mut merged: State = State::unreachable();
        for &branch in node.kids_from(1) {
            if self.frame.has_facts && branch.is(Tag::Of) {
                self.learn_from_labels(node.kid(0), branch.kid(0));
            }
            self.branch(branch.last_kid(), target);
            self.merge_into(&mut merged, entry.clone());
        }
        self.resume(merged);
    }

    /// Goes on from `merged`. If nothing arrived there, what follows is unreachable and keeps the current facts.
    fn resume(&mut self, merged: State) {
        if merged.reach == Reach::Never {
            self.state.reach = Reach::Never;
        } else {
            self.state = merged;
        }
    }

    fn try_branches(&mut self, node: Node<'a>, target: Target<'a>) {
        // A handler may start anywhere in the body, so it counts on nothing that the body does.
        let entry: State = self.state.clone();
        let mut merged: State = State::unreachable();
        self.branch(node.kid(0), target);
        for &handler in node.kids_from(1).iter().filter(|part| part.is(Tag::Except)) {
            self.merge_into(&mut merged, entry.clone());
            self.forget_changes_in(node.kid(0));
            if handler.kid(0).is_local() {
                self.declare_with_value(handler.kid(0));
            }
            self.branch(handler.last_kid(), target);
        }
        self.merge_into(&mut merged, entry);
        self.resume(merged);
        if node.last_kid().is(Tag::Finally) {
            self.forget_changes_in(node);
            self.scope(node.last_kid().kid(0), Target::NONE);
        }
    }

    pub(super) fn while_loop(&mut self, node: Node<'a>) {
        let facts: Facts = self.enter_loop(node);
        let is_endless: bool = node.kid(0).is(Tag::True);
        let done: State = if is_endless { State::unreachable() } else { self.condition(node.kid(0)) };
        self.branch(node.kid(1), Target::NONE);
        self.leave_loop(&done, facts);
    }

    pub(super) fn for_loop(&mut self, node: Node<'a>) {
        let [iteration, variables, body] = node.parts();
        self.value(iteration, Target::NONE);
        let facts: Facts = self.enter_loop(node);
        let mut done: State = self.state.clone();
        done.reach = done.reach.min(Reach::Excused);
        let borrow_count: usize = self.frame.borrows.len();
        self.loop_variables(variables, iteration);
        self.scope(body, Target::NONE);
        self.frame.borrows.truncate(borrow_count);
        self.leave_loop(&done, facts);
    }

    fn loop_variables(&mut self, pattern: Node<'a>, iteration: Node<'a>) {
        if pattern.is_local() {
            self.declare_loop_variable(pattern);
            self.borrow_for_loop(pattern, iteration);
        } else {
            pattern.kids().iter().for_each(|&part| self.loop_variables(part, iteration));
        }
    }

    /// Returns the facts that hold before, and so after, any number of turns.
    fn enter_loop(&mut self, node: Node<'a>) -> Facts {
        self.forget_changes_in(node);
        self.frame.exits.push(Exit { label: None, arrivals: State::unreachable() });
        self.state.facts.clone()
    }

    fn leave_loop(&mut self, done: &State, facts: Facts) {
        let mut arrivals: State = self.close_exit();
        arrivals.join(done);
        self.resume(arrivals);
        self.state.facts = facts;
    }

    fn close_exit(&mut self) -> State {
        self.frame.exits.pop().map_or_else(State::unreachable, |exit| exit.arrivals)
    }

    pub(super) fn break_out(&mut self, label: Option<Sym>) {
        if let Some(exit) = self.frame.exits.iter_mut().rfind(|exit| label.is_none() || exit.label == label) {
            exit.arrivals.join(&self.state);
        }
        self.state.reach = Reach::Never;
    }
}
