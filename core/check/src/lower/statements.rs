//! Variables, assignments and loops.

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Pos, Tag};

use super::Lowering;
use super::walk::Want;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn variable(&mut self, decl: Node<'a>) -> Node<'a> {
        self.declare(decl);
        if decl.is(Tag::Result) {
            self.frame.result = decl.declared_sym();
        }
        if decl.has_error() {
            return decl;
        }
        let local: Local<'a> = Local::of(decl);
        let want: Want = if local.ty.is_reference() { Want::Mutable } else { Want::Value };
        let value: Node<'a> = if decl.is(Tag::PatternVar) {
            let field: Node<'a> = self.value(local.value);
            self.arena.tree(Tag::HiddenAddr, local.value.pos(), &[field])
        } else if local.value.is_call() {
            self.call(local.value, want, decl.declared_sym())
        } else {
            self.lower(local.value, want, local.ty)
        };
        if value.is_identical(local.value) { decl } else { self.arena.like(decl, &Local { value, ..local }.parts()) }
    }

    pub(super) fn assignment(&mut self, statement: Node<'a>) -> Node<'a> {
        let [target, value] = statement.parts();
        let want: Want = if !self.frame.is_result(target) {
            self.check_assignable(target);
            Want::Value
        } else if self.check_returned(value) {
            self.frame.returned()
        } else {
            return statement;
        };
        let new_target: Node<'a> = self.lower(target, want, Node::EMPTY);
        if new_target.unwrapped().is_call() && self.immutable_root(target).is_none() {
            self.report_assigned_result(target.unwrapped());
        }
        let slot: Node<'a> = self.assigned_slot(target, value);
        let new_value: Node<'a> = self.lower(value, want, slot);
        if new_target.is_identical(target) && new_value.is_identical(value) {
            return statement;
        }
        self.arena.like(statement, &[new_target, new_value])
    }

    fn check_assignable(&mut self, target: Node<'a>) {
        let root =
            if target.is(Tag::Sym) { self.immutable_root_sparing_let(target) } else { self.immutable_root(target) };
        match root {
            Some(root) => self.report_immutable_target(target, root),
            None => self.check_not_read_only_view(target),
        }
    }

    pub(super) fn for_loop(&mut self, statement: Node<'a>) -> Node<'a> {
        let [iterator, variables] = statement.parts();
        if self.immutable_root_sparing_let(iterator).is_some() {
            self.mark_read_only(variables, iterator.pos());
        }
        self.values(statement)
    }

    /// Records that the `var` views among a loop's variables are of something immutable.
    fn mark_read_only(&mut self, variables: Node<'a>, binding: Pos) {
        for &variable in variables.kids() {
            if !variable.is_local() {
                self.mark_read_only(variable, binding);
            } else if Local::of(variable).ty.is_reference() {
                self.read_only_views.extend(variable.declared_sym().map(|view| (view, binding)));
            }
        }
    }
}
