//! Constant expressions.

mod arithmetic;
mod calls;
mod conversions;
mod folder;
mod sets;
mod spelling;

use aowlsem_diag::Code;
use aowlsem_ir::{Syntax, builtin};
use aowlsem_nif::{Name, Node, Tag};

use self::folder::Folder;
use crate::checker::{Allow, Checker, Phase, Typed};
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// The value of a checked expression, or an error node. Members of enums become their ordinals.
    pub fn fold(&mut self, node: Node<'a>) -> Node<'a> {
        Folder::new(self).finish(node)
    }

    fn fold_written(&mut self, checked: Node<'a>, written: Node<'a>) -> Node<'a> {
        Folder::new(self).written_at(written.pos()).finish(checked)
    }

    /// As `fold`, but members of enums stay symbols.
    pub fn fold_keeping_members(&mut self, node: Node<'a>) -> Node<'a> {
        Folder::new(self).keeping_members().finish(node)
    }

    /// As `fold_keeping_members`, but it runs no routine and makes no error, so overload resolution can afford it.
    pub fn fold_quietly(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        Folder::new(self).keeping_members().without_running().value(node).ok()
    }

    /// Checks and folds the value of a constant, and spells it as a value of its type.
    pub fn const_value(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let checked: Typed<'a> = self.in_phase(Phase::Bodies, |checker| checker.expr(node, expected, Allow::NONE));
        let value: Node<'a> = Folder::new(self).expecting(checked.ty).written_at(node.pos()).finish(checked.node);
        if value.has_error() {
            return Typed { node: value, ..checked };
        }
        self.limit_constant(value);
        let node: Node<'a> = self.spelled_as(value, checked.ty).unwrap_or_else(|misfit| {
            let message: String = format!("this value cannot be a constant of type `{}`", self.show_type(misfit));
            let problem = Problem::error(Code::NotConstant, checked.node.pos().or(node.pos()), message);
            self.fail(problem.consequence_if(misfit.has_error()), checked.node)
        });
        Typed { node, ..checked }
    }

    /// Checks and folds a condition to `(true)`, `(false)` or an error. With `may_stay_open`, one that does not fold
    /// is returned as checked.
    pub fn const_condition(&mut self, node: Node<'a>, may_stay_open: bool) -> Node<'a> {
        let checked: Node<'a> = self.condition(node);
        match self.fold_written(checked, node) {
            value if matches!(value.tag(), Tag::True | Tag::False) => value,
            _ if may_stay_open => checked,
            value => self.wrong_constant(checked, value, "`bool`"),
        }
    }

    /// Checks an expression of a signed integer type and folds it to a literal or an error.
    pub fn const_int(&mut self, node: Node<'a>) -> Node<'a> {
        let checked: Typed<'a> = self.infer(node);
        if !checked.ty.unmodified().is(Tag::Int) {
            return self.mismatch(checked, self.int_type());
        }
        let value: Node<'a> = self.fold_written(checked.node, node);
        if value.is(Tag::IntLit) { value } else { self.wrong_constant(checked.node, value, "integer") }
    }

    /// Checks an expression of type `string` and folds it to a literal or an error.
    pub fn const_text(&mut self, node: Node<'a>) -> Node<'a> {
        let checked: Typed<'a> = self.in_phase(Phase::Bodies, |checker| checker.infer(node));
        if !checked.ty.unmodified().is_string() {
            return self.mismatch(checked, builtin::STRING);
        }
        let value: Node<'a> = self.fold_written(checked.node, node);
        if value.is(Tag::StrLit) { value } else { self.wrong_constant(checked.node, value, "string") }
    }

    /// Checks a `case` label or an enum's value: the node to write, folded unless it is a literal or a symbol, and
    /// its ordinal, which is missing if the node is an error.
    pub fn const_ordinal(&mut self, node: Node<'a>, expected: Node<'a>) -> (Node<'a>, Option<i128>) {
        self.const_label(node, expected, "ordinal", Node::ordinal)
    }

    /// As `const_ordinal`, for a string.
    pub fn const_string(&mut self, node: Node<'a>, expected: Node<'a>) -> (Node<'a>, Option<Name>) {
        self.const_label(node, expected, "string", Node::as_string)
    }

    fn const_label<T>(
        &mut self,
        node: Node<'a>,
        expected: Node<'a>,
        wanted: &str,
        read: impl FnOnce(Node<'a>) -> Option<T>,
    ) -> (Node<'a>, Option<T>) {
        let checked: Node<'a> = self.expr(node, expected, Allow::NONE).node;
        let value: Node<'a> = self.fold_written(checked, node);
        let is_plain: bool = !checked.is_tree() || matches!(checked.tag(), Tag::Suffixed | Tag::True | Tag::False);
        match read(value) {
            None => (self.wrong_constant(checked, value, wanted), None),
            read if is_plain => (checked, read),
            read => (self.spelled_as(value, expected).unwrap_or(checked), read),
        }
    }

    /// The error for `checked`, which has folded to an error or to a value of the wrong kind.
    #[cold]
    fn wrong_constant(&mut self, checked: Node<'a>, value: Node<'a>, wanted: &str) -> Node<'a> {
        if value.is(Tag::Err) {
            return value;
        }
        let problem = Problem::error(Code::NotConstant, checked.pos(), format!("expected a constant {wanted}"));
        self.fail(problem.consequence_if(checked.has_error()), checked)
    }
}
