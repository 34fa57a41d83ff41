//! A value against a type. Conversions happen here, at the top of the type; its parts must unify.

use aowlsem_ir::{Classify, Local, Signature, Syntax, TypeDecl};
use aowlsem_nif::{Node, Sym, Tag};

use super::unify::Infer;
use super::{Matcher, Reason, Step};
use crate::checker::{Checker, Typed};
use crate::features::Features;

/// The expression that gives `node` its value, inside any parentheses and statement lists.
pub(super) fn final_expr(mut node: Node<'_>) -> Node<'_> {
    while matches!(node.tag(), Tag::Expr | Tag::Par) {
        node = node.last_kid();
    }
    node
}

/// All that matching looks at in a value besides its type: a literal, or else `.`. None if it may look at more.
#[inline]
pub fn telling_literal(value: Typed<'_>) -> Option<Node<'_>> {
    let last: Node<'_> = final_expr(value.node);
    match last.tag() {
        Tag::ObjectConstr | Tag::OpenChoice | Tag::ClosedChoice | Tag::Empty => None,
        _ if value.ty.is(Tag::Auto) => None,
        Tag::IntLit | Tag::FloatLit | Tag::StrLit => Some(last),
        _ => Some(Node::EMPTY),
    }
}

fn is_passing_mode(ty: Node<'_>) -> bool {
    matches!(ty.tag(), Tag::Mut | Tag::Out | Tag::Sink | Tag::Lent)
}

impl<'a> Matcher<'_, 'a> {
    /// Matches the argument at `index` with a parameter of type `formal`.
    #[inline]
    pub fn argument(&mut self, index: usize, formal: Node<'a>, value: Typed<'a>) -> bool {
        (self.index, self.passing, self.reason) = (index, None, Reason::Type);
        if value.ty.is(Tag::Auto) {
            return self.untyped_value(formal, value);
        }
        match formal.tag() {
            Tag::Varargs => self.vararg(formal, value),
            _ => self.parameter(formal, value),
        }
    }

    pub(super) fn parameter(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        if formal.is(Tag::Untyped) {
            self.step(Step::AsWritten);
        }
        self.value(formal, value)
    }

    fn vararg(&mut self, varargs: Node<'a>, value: Typed<'a>) -> bool {
        let Some(&element) = varargs.kids().first() else { return true };
        if matches!(element.tag(), Tag::Untyped | Tag::Typed) {
            return self.parameter(element, value);
        }
        // A call that is checked again has its arguments in one `openArray` already.
        let packed: Option<Node<'a>> = self.checker.element_behind_aliases(value.ty.unmodified(), Sym::OPEN_ARRAY);
        packed.is_some_and(|packed| self.unify(element, packed, Infer::Formal))
            || self.argument(self.index, element, value)
    }

    pub(super) fn value(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        let actual: Node<'a> = value.ty.unmodified();
        match formal.tag() {
            Tag::Sym => self.named(formal, value),
            Tag::Int | Tag::UInt | Tag::Float | Tag::Char => self.number(formal, value),
            Tag::Bool => actual.is(Tag::Bool),
            Tag::Mut | Tag::Out | Tag::Sink | Tag::Lent => self.passed(formal, value),
            Tag::At => self.application(formal, actual),
            // Whether the value is within the bounds is for the flow checks to prove.
            Tag::RangeType => self.unify(formal.kid(0), actual.peel(Tag::RangeType), Infer::Formal),
            Tag::Array => self.array(formal, actual),
            Tag::Set | Tag::UncheckedArray => self.unify(formal, actual, Infer::Formal),
            Tag::CString if actual.is_string() => final_expr(value.node).is(Tag::StrLit) && self.convert(formal),
            Tag::Pointer if matches!(actual.tag(), Tag::Ptr | Tag::CString) || actual.is_routine_type() => {
                self.convert(formal)
            }
            Tag::CString | Tag::Pointer => actual.is(Tag::NilType) || actual.is(formal.tag()),
            Tag::Ref if value.node.is(Tag::ObjectConstr) && !actual.is(Tag::Ref) => self.allocated(formal, actual),
            Tag::Ptr | Tag::Ref => actual.is(Tag::NilType) || (actual.is(formal.tag()) && self.pointee(formal, actual)),
            Tag::TypeDesc => self.unify(formal, value.ty, Infer::Formal),
            Tag::Varargs | Tag::Untyped | Tag::Typed => true,
            Tag::Void | Tag::Empty => value.ty.is_void(),
            Tag::Tuple => actual.is(Tag::Tuple) && self.tuple(formal, actual),
            Tag::Or => formal.same_as(value.ty) || self.any_alternative(formal, value),
            _ => formal.is_routine_type() && self.routine_value(formal, value),
        }
    }

    fn convert(&mut self, target: Node<'a>) -> bool {
        self.step(Step::Convert(target));
        self.fit.costs.conversions += 1;
        true
    }

    fn passed(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        if is_passing_mode(value.ty) {
            return self.value(formal.kid(0), Typed::new(value.node, value.ty.kid(0)));
        }
        self.passing = Some(formal.tag());
        let selects_overload: bool = formal.is_writable() && self.checker.has(Features::VAR_T_OVERLOADS);
        self.value(formal.kid(0), value)
            && (!selects_overload || self.checker.is_rooted_in_variable(value.node) || self.refuse(Reason::NotMutable))
    }

    fn named(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        let Some(sym) = formal.as_sym() else { return false };
        let (decl, actual): (Node<'a>, Node<'a>) = (self.checker.decl(sym), value.ty.unmodified());
        if decl.is_typevar() {
            return decl.is(Tag::TypeVar) && self.generic_parameter(sym, Local::of(decl).ty, value);
        }
        if actual.as_sym().is_some_and(|actual| self.checker.is_same_sym(sym, actual)) {
            return true;
        }
        let body: Node<'a> = TypeDecl::of(decl).body;
        match body.tag() {
            _ if !decl.is(Tag::Type) => false,
            _ if body.pointee().is(Tag::Object) => self.object(formal, actual, None),
            Tag::Concept => self.satisfies(Some(sym), body, actual),
            Tag::Enum | Tag::HoleyEnum | Tag::SumEnum => {
                value.node.is(Tag::OpenChoice)
                    && self.checker.choose_enum_member(value.node, sym).is_some()
                    && self.choose_later(formal)
            }
            _ => self.nested(|matcher| matcher.value(body, value)),
        }
    }

    fn generic_parameter(&mut self, param: Sym, constraint: Node<'a>, value: Typed<'a>) -> bool {
        let actual: Node<'a> = value.ty.unmodified();
        if let Some(earlier) = self.fit.bindings.get(param).filter(|_| !self.is_rigid) {
            return self.agrees((param, earlier), actual, |matcher| matcher.value(earlier, value));
        }
        let binds: bool = !self.is_rigid;
        if !((binds && self.ignores_constraints) || self.meets(constraint, actual)) {
            return self.refuse(Reason::Constraint { param, actual });
        }
        if binds {
            self.fit.bindings.set(param, actual);
        }
        true
    }

    /// The conversion of an overloaded name to `target` picks one of its symbols when it is checked.
    fn choose_later(&mut self, target: Node<'a>) -> bool {
        self.fit.has_open_argument = true;
        self.step(Step::Convert(target));
        true
    }

    fn application(&mut self, formal: Node<'a>, actual: Node<'a>) -> bool {
        if self.checker.names_object(formal) && self.checker.names_object(actual) {
            return self.object(formal, actual, None);
        }
        if actual.is(Tag::Varargs) && formal.kid(0).as_sym() == Some(Sym::OPEN_ARRAY) {
            return actual.kids().first().is_some_and(|&element| self.unify(formal.kid(1), element, Infer::Formal));
        }
        self.unify(formal, actual, Infer::Formal)
    }

    /// Arrays of one length fit each other whatever their first indices.
    fn array(&mut self, formal: Node<'a>, actual: Node<'a>) -> bool {
        if !actual.is(Tag::Array) {
            return false;
        }
        let mut length =
            |array: Node<'a>| self.integer(array.kid(1)).or_else(|| self.checker.value_count(array.kid(1)));
        match length(formal).zip(length(actual)) {
            Some((wanted, given)) => wanted == given && self.unify(formal.kid(0), actual.kid(0), Infer::Formal),
            None => self.unify(formal, actual, Infer::Formal),
        }
    }

    fn pointee(&mut self, formal: Node<'a>, actual: Node<'a>) -> bool {
        let (wanted, given): (Node<'a>, Node<'a>) = (formal.kid(0), actual.kid(0));
        if self.checker.names_object(wanted) && self.checker.names_object(given) {
            return self.object(wanted, given, Some(formal.tag()));
        }
        self.unify(wanted, given, Infer::Formal)
    }

    /// With no expected type, a branch of a `ref object` sum type constructs only the object behind the `ref`.
    fn allocated(&mut self, formal: Node<'a>, object: Node<'a>) -> bool {
        if !self.checker.is_unnamed_object(object) {
            return false;
        }
        let reference: Node<'a> =
            self.checker.arena.like(formal, &[object, self.checker.default_nil_mark(formal.pos())]);
        let fits: bool = self.pointee(formal, reference);
        self.step(Step::Allocate(reference));
        self.fit.costs.conversions += 1;
        fits
    }

    /// The names of the members do not count.
    fn tuple(&mut self, formal: Node<'a>, actual: Node<'a>) -> bool {
        let member = |member: &Node<'a>| member.unnamed().peel(Tag::TypeDesc);
        let mut pairs = formal.kids().iter().map(member).zip(actual.kids().iter().map(member));
        pairs.all(|(wanted, given)| self.unify(wanted, given, Infer::Formal))
            && formal.kids().len() == actual.kids().len()
    }

    fn any_alternative(&mut self, alternatives: Node<'a>, value: Typed<'a>) -> bool {
        let steps_before: usize = self.fit.steps.len();
        for &alternative in alternatives.kids() {
            if self.value(alternative, value) {
                return true;
            }
            self.fit.steps.truncate(steps_before);
        }
        self.refuse(Reason::Type)
    }

    fn routine_value(&mut self, formal: Node<'a>, value: Typed<'a>) -> bool {
        let actual: Node<'a> = value.ty.unmodified();
        if actual.is(Tag::NilType) {
            if Signature::of(formal).pragmas.has_pragma(Tag::Closure) {
                self.step(Step::NilClosure(formal));
            }
            return true;
        }
        if actual.is_routine_type() {
            return self.routine_type(formal, actual);
        }
        value.node.is_choice() && self.checker.choose_routine(value.node, formal).is_some() && self.choose_later(formal)
    }
}

impl<'a> Checker<'a> {
    /// Whether a checked expression is a variable, a part of one, or what a call lends.
    fn is_rooted_in_variable(&mut self, mut node: Node<'a>) -> bool {
        loop {
            node = match node.tag() {
                tag if tag.is_selection() || tag == Tag::Par => node.kid(0),
                Tag::DistinctConv | Tag::BaseObj => node.last_kid(),
                _ => break,
            };
        }
        if node.is_call() {
            return self
                .routine_decl(node.kid(0))
                .is_some_and(|callee| matches!(callee.result.tag(), Tag::Mut | Tag::Lent));
        }
        self.local_decl(node).is_some_and(|local| match local.kind {
            Tag::Var | Tag::GlobalVar | Tag::ThreadVar | Tag::Result | Tag::Cursor | Tag::PatternVar => true,
            Tag::Param => local.ty.is_reference(),
            _ => false,
        })
    }

    /// The one member of the enum type `ty` in a choice.
    pub fn choose_enum_member(&mut self, choice: Node<'a>, ty: Sym) -> Option<Sym> {
        let mut members = choice.kids().iter().filter(|&&sym| {
            let member: Option<Local<'a>> = self.local_decl(sym).filter(|local| local.kind == Tag::EnumField);
            member.and_then(|member| member.ty.as_sym()).is_some_and(|owner| self.is_same_sym(owner, ty))
        });
        members.next().filter(|_| members.next().is_none())?.as_sym()
    }
}
