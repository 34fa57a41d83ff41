//! Variables, constants, parameters, generic parameters and fields.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::{Definition, Novelty};
use crate::checker::{Checker, Phase, TypePlace, Typed};
use crate::errors::Problem;
use crate::pragmas::Pragmas;

fn is_variable(kind: Tag) -> bool {
    matches!(kind, Tag::Let | Tag::Var | Tag::GlobalLet | Tag::GlobalVar | Tag::ThreadLet | Tag::ThreadVar)
}

/// The types in `static[...]`, if a generic parameter's constraint is written so.
fn static_operands(constraint: Node<'_>) -> Option<&[Node<'_>]> {
    match constraint.peel(Tag::At).as_ident() {
        Some(name) if name == Name::of(Tag::Static) => Some(constraint.kids_from(1)),
        _ => constraint.is(Tag::Static).then(|| constraint.kids()),
    }
}

impl<'a> Checker<'a> {
    /// Checks a declaration with the parts of a `Local` as one of `kind`.
    pub fn local(&mut self, node: Node<'a>, mut kind: Tag) -> Node<'a> {
        let source: Local<'a> = Local::of(node);
        if kind == Tag::TypeVar && static_operands(source.ty).is_some() {
            kind = Tag::StaticTypeVar;
        }
        let mut definition: Definition<'a> = self.define(source.name, kind);
        let marker: Node<'a> = self.export_marker(source.export);
        let checked: Pragmas<'a> = self.decl_pragmas(source.pragmas, kind, Some(definition.sym));
        let (export, pragmas) = self.marker_and_pragmas(marker, &checked);
        definition.inject_if(checked.has(Tag::Inject));
        let (mut ty, value) = match kind {
            Tag::TypeVar => (self.annotation(source.ty, TypePlace::Constraint).node, self.no_default(source.value)),
            Tag::StaticTypeVar => (self.static_parameter_type(source.ty), self.no_default(source.value)),
            _ if checked.has(Tag::ThreadVarPragma) && !source.value.is_empty() => {
                let ty: Node<'a> = self.type_and_value(node, definition).0;
                (ty, self.error(Code::BadPragma, source.value, "a `threadvar` cannot have an initial value"))
            }
            _ => self.type_and_value(node, definition),
        };
        if kind == Tag::Param {
            ty = self.param_type(ty);
        }
        let is_global: bool = checked.has(Tag::Global) || self.scopes.is_top_level();
        let tag: Tag = match kind {
            Tag::Let if checked.has(Tag::ThreadVarPragma) => Tag::ThreadLet,
            Tag::Var if checked.has(Tag::ThreadVarPragma) => Tag::ThreadVar,
            Tag::Let if is_global => Tag::GlobalLet,
            Tag::Var if is_global => Tag::GlobalVar,
            _ => kind,
        };
        let decl: Node<'a> = self.arena.rebuilt(node, &[definition.node, export, pragmas, ty, value]).retagged(tag);
        if kind.is_field() {
            return decl;
        }
        self.declare(definition.sym, decl);
        self.bind(definition, decl)
    }

    fn no_default(&mut self, value: Node<'a>) -> Node<'a> {
        if value.is_empty() {
            value
        } else {
            self.error(Code::Unsupported, value, "a generic parameter cannot have a default")
        }
    }

    fn static_parameter_type(&mut self, constraint: Node<'a>) -> Node<'a> {
        match static_operands(constraint) {
            None => self.annotation(constraint, TypePlace::Annotation).node,
            Some([ty]) => self.annotation(*ty, TypePlace::Annotation).node,
            Some(_) => self.error(Code::BadType, constraint, "`static` takes one type, as in `static[int]`"),
        }
    }

    fn type_and_value(&mut self, node: Node<'a>, definition: Definition<'a>) -> (Node<'a>, Node<'a>) {
        let (kind, written, value) = (definition.kind, self.operand(node, 3), node.kid(4));
        if written.is_empty() && value.is_empty() {
            return (self.implied_type(definition), value);
        }
        let stated: Option<Typed<'a>> = (!written.is_empty()).then(|| self.annotation(written, TypePlace::Annotation));
        if let Some(stated) =
            stated.filter(|_| value.is_empty() || (self.phase == Phase::Signatures && is_variable(kind)))
        {
            return (stated.node, value);
        }
        let expected: Node<'a> = stated.map_or(AUTO, |stated| stated.ty);
        let checked: Typed<'a> = match kind {
            Tag::Const => self.scoped(|checker| checker.const_value(value, expected)),
            _ => self.stored_value(value, expected),
        };
        match stated {
            Some(stated) if kind == Tag::PatternVar || stated.node.has_error() => (stated.node, checked.node),
            None if checked.ty.unmodified().is_void() => {
                let message: String = format!("this has no value to give to `{}`", self.show_sym(definition.sym));
                let problem = Problem::error(Code::NoValue, definition.node.pos(), message)
                    .consequence_if(checked.node.has_error());
                (AUTO, self.fail(problem, checked.node))
            }
            _ => {
                self.limit_type(checked.ty);
                (checked.ty.unmodified(), checked.node)
            }
        }
    }

    /// The type of a declaration that has neither a type nor a value.
    fn implied_type(&mut self, definition: Definition<'a>) -> Node<'a> {
        let name: Name = self.base_name(definition.sym);
        match self.declarations.using.get(&name) {
            Some(ty) if definition.kind == Tag::Param => ty.unmodified(),
            _ if definition.kind == Tag::Param && matches!(self.routine.kind, Tag::Template | Tag::Macro) => {
                builtin::UNTYPED
            }
            _ => {
                let message: String = format!("`{}` needs a type or a value", self.show_name(name));
                self.fail(Problem::error(Code::CannotInfer, definition.node.pos(), message), Node::EMPTY)
            }
        }
    }

    /// `using name: Type`, which types the parameters of that name that have no type of their own.
    pub fn using(&mut self, node: Node<'a>) -> Node<'a> {
        self.arena.map(node, |entry| {
            let source: Local<'a> = Local::of(entry);
            let is_plain: bool = source.export.is_empty() && source.pragmas.is_empty() && source.value.is_empty();
            let Some(name) = source.name.as_ident().filter(|_| is_plain) else {
                return self.error(Code::BadSignature, entry, "`using` takes only names and their types");
            };
            let ty: Typed<'a> = self.annotation(source.ty, TypePlace::Annotation);
            self.declarations.using.insert(name, ty.ty);
            self.arena.with_kid(entry, 3, ty.node)
        })
    }

    pub fn note_later_variable(&mut self, node: Node<'a>) {
        if let Some(name) = node.kid(0).as_ident().filter(|_| self.phase == Phase::Signatures) {
            self.declarations.later_variables.insert(name, node);
        }
    }

    pub fn forget_later_variables(&mut self) {
        self.declarations.later_variables.clear();
    }

    /// Declares a top-level variable before its turn, because a signature or a constant names it. Its type must be
    /// written out, and declared already.
    pub fn declare_later_variable(&mut self, name: Name) -> bool {
        let Some(node) = self.declarations.later_variables.remove(&name) else { return false };
        let ty: Node<'a> = Local::of(node).ty;
        if ty.is_empty() || ty.any(&mut |part| part.as_ident().is_some_and(|name| !self.is_declared(name))) {
            return false;
        }
        let decl: Node<'a> = self.in_phase(Phase::Signatures, |checker| checker.local(node, node.tag()));
        self.declarations.early_variables.extend(decl.declared_sym().map(|sym| (name, sym)));
        true
    }

    pub(super) fn early_variable(&mut self, name: Name, kind: Tag) -> Option<Sym> {
        let applies: bool = is_variable(kind) && self.scopes.is_top_level() && self.phase == Phase::Bodies;
        if applies { self.declarations.early_variables.remove(&name) } else { None }
    }

    /// Declares `result` in the current scope if the current routine has one, and gives its declaration.
    pub fn declare_result(&mut self, pos: aowlsem_nif::Pos) -> Option<Node<'a>> {
        let has_result: bool =
            matches!(self.routine.kind, Tag::Proc | Tag::Func | Tag::Converter | Tag::Method | Tag::Macro);
        if !has_result || self.routine.result_type.is_void() {
            return None;
        }
        let sym: Sym = self.new_sym(Name::of(Tag::Result), Tag::Result);
        let pragmas: Node<'a> = match self.routine.pragmas.has(Tag::NoInit) {
            true => self.arena.tree(Tag::Pragmas, pos, &[Node::leaf(Tag::NoInit, pos)]),
            false => Node::EMPTY,
        };
        let name: Node<'a> = Node::sym_def(sym, pos);
        let decl: Node<'a> =
            self.arena.tree(Tag::Result, pos, &[name, Node::EMPTY, pragmas, self.routine.result_type, Node::EMPTY]);
        self.routine.result = Some(sym);
        self.declare(sym, decl);
        Some(self.bind(Definition { sym, node: name, kind: Tag::Result, novelty: Novelty::New }, decl))
    }
}
