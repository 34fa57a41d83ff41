//! Explicit conversions and casts.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Pos, Sym, Tag};

use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};

fn is_scalar(ty: Node<'_>) -> bool {
    matches!(ty.tag(), Tag::Int | Tag::UInt | Tag::Float | Tag::Char | Tag::Bool) || ty.is_enum()
}

fn is_castable(ty: Node<'_>) -> bool {
    is_scalar(ty) || matches!(ty.tag(), Tag::Pointer | Tag::CString | Tag::Ref | Tag::Ptr | Tag::NilType)
}

impl<'a> Checker<'a> {
    /// The explicit conversion `target(value)` at `pos`, for a checked type and value, coerced to `expected`.
    pub fn explicit_conversion(
        &mut self,
        target: Node<'a>,
        value: Typed<'a>,
        pos: Pos,
        expected: Node<'a>,
    ) -> Typed<'a> {
        let converted: Node<'a> = self.conversion(Node::leaf(Tag::Conv, pos), Typed::new(target, target), value);
        self.typed_as(converted, target, expected)
    }

    pub(super) fn checked_conversion(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let target: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let value: Typed<'a> =
            self.expr(node.kid(1), AUTO, if node.kid(1).is_tree() { Allow::NONE } else { Allow::EMPTY });
        let converted: Node<'a> = self.conversion(node, target, value);
        self.typed_as(converted, target.ty, expected)
    }

    /// The conversion of `value` to `target`, with the tag and position of `model` unless it needs another tag.
    fn conversion(&mut self, model: Node<'a>, target: Typed<'a>, value: Typed<'a>) -> Node<'a> {
        let arena = self.arena;
        let wrap = |operand: Node<'a>| arena.like(model, &[target.node, operand]);
        if let Some(chosen) = value.node.is_choice().then(|| self.choose_for(value.node, target.ty)).flatten() {
            return wrap(Node::sym(chosen, model.pos()));
        }
        let ((to, to_is_distinct), (from, from_is_distinct)) =
            (self.distinct_base(target.ty), self.distinct_base(value.ty));
        if to.is(Tag::CString) && from.is_string() && !matches!(value.node.tag(), Tag::StrLit | Tag::Suffixed) {
            let problem =
                Problem::error(Code::BadConversion, model.pos(), "only a string literal converts to `cstring`");
            return self
                .fail(problem.help("use `toCString`, and keep the string alive while the result is used"), value.node);
        }
        let is_text = |ty: Node<'_>| ty.is(Tag::CString) || ty.is_string();
        if (is_scalar(to) && is_scalar(from))
            || (is_text(to) && is_text(from))
            || self.mentions_typevar(to)
            || self.mentions_typevar(from)
        {
            return wrap(value.node);
        }
        let converted: Option<Node<'a>> = if to_is_distinct || from_is_distinct {
            let tag: Tag = if model.is(Tag::Conv) { Tag::DistinctConv } else { model.tag() };
            self.fit(Typed::new(value.node, from), to).map(|fitted| wrap(fitted).retagged(tag))
        } else {
            let fitted: Option<Node<'a>> = self.fit(value, target.ty).or_else(|| self.fit_downward(value, target.ty));
            fitted.map(|fitted| if fitted.is(Tag::BaseObj) { fitted } else { wrap(fitted) })
        };
        converted.unwrap_or_else(|| self.inconvertible("converted", model.pos(), value, target.ty))
    }

    fn choose_for(&mut self, choice: Node<'a>, ty: Node<'a>) -> Option<Sym> {
        match ty.as_sym() {
            Some(named) => self.choose_enum_member(choice, named),
            None if ty.is_routine_type() => self.choose_routine(choice, ty),
            None => None,
        }
    }

    fn inconvertible(&mut self, verb: &str, pos: Pos, value: Typed<'a>, target: Node<'a>) -> Node<'a> {
        let message: String =
            format!("`{}` cannot be {verb} to `{}`", self.show_type(value.ty), self.show_type(target));
        let mut problem = Problem::error(Code::BadConversion, pos, message);
        if target.is_string() {
            problem = problem.help("`$` turns a value into a string");
        } else if value.ty.is_string() && matches!(target.tag(), Tag::Int | Tag::UInt | Tag::Float) {
            problem = problem.help("`std/parseutils` reads a number from a string");
        } else if verb == "converted" {
            problem.helps.extend(self.construction_help(target));
        }
        self.fail(problem.consequence_if(is_poisoned(value.ty) || is_poisoned(target)), value.node)
    }

    pub(super) fn distinct_conversion(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let target: Typed<'a> = self.annotation(node.kid(0), TypePlace::Annotation);
        let value: Typed<'a> = self.infer(node.kid(1));
        let (to, from) = (self.distinct_base(target.ty).0, self.distinct_base(value.ty).0);
        let converted: Node<'a> = match self.fit(Typed::new(value.node, from), to) {
            Some(fitted) => self.arena.like(node, &[target.node, fitted]),
            None => self.inconvertible("converted", node.pos(), value, target.ty),
        };
        self.typed_as(converted, target.ty, expected)
    }

    /// A conversion along inheritance, whose distance is worked out anew.
    pub(super) fn object_conversion(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let target: Node<'a> = self.annotation(node.kid(0), TypePlace::Annotation).ty;
        let value: Typed<'a> = self.infer(node.kid(2));
        let upward: Option<Node<'a>> = self.fit(value, target);
        let fitted =
            upward.filter(|fitted| fitted.is(Tag::BaseObj)).or_else(|| self.fit_downward(value, target)).or(upward);
        let converted: Node<'a> = fitted.unwrap_or_else(|| self.inconvertible("converted", node.pos(), value, target));
        self.own_type_wins(converted, target, expected)
    }

    pub(super) fn cast(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let target: Node<'a> = self.operand(node, 0);
        let target: Typed<'a> = self.annotation(target, TypePlace::Annotation);
        let value: Typed<'a> = self.infer(node.kid(1));
        let checked: Node<'a> = self.arena.like(node, &[target.node, value.node]);
        if value.node.is(Tag::Err) {
            return Typed::new(checked, target.ty);
        }
        let (to, from) = (self.distinct_base(target.ty).0, self.distinct_base(value.ty).0);
        if to.same_as(from)
            || (is_castable(to) && is_castable(from))
            || self.mentions_typevar(value.ty)
            || self.mentions_typevar(target.ty)
        {
            return self.own_type_wins(checked, target.ty, expected);
        }
        Typed::new(self.inconvertible("cast", node.pos(), value, target.ty), expected)
    }

    pub(super) fn closure_conversion(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let Typed { node: routine, mut ty, .. } = self.infer(node.kid(0));
        if matches!(ty.tag(), Tag::ProcType | Tag::IterType) {
            let pragmas: Node<'a> = ty.kid(3);
            let closure: Node<'a> = Node::leaf(Tag::Closure, Pos::NONE);
            let pragmas: Node<'a> = self.arena.joined(Tag::Pragmas, pragmas.pos(), pragmas.kids(), &[closure]);
            ty = self.settled(self.arena.with_kid(ty, 3, pragmas));
        }
        let is_expected: bool = expected.is_type() && !expected.is_void() && !expected.is(Tag::Err);
        self.typed_as(self.arena.like(node, &[routine]), ty, if is_expected { expected } else { AUTO })
    }
}
