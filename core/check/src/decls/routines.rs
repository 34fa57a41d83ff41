//! Routines and their signatures.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Routine, Stage, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::{Definition, Novelty};
use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Phase, RoutineState, TypePlace, Typed};
use crate::pragmas::Pragmas;

/// How much of a routine is checked.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pass {
    Signature,
    Body,
    /// A generic's checked tree with the arguments put in.
    Instance,
    /// A signature that a concept asks for.
    Requirement,
}

impl<'a> Checker<'a> {
    pub fn routine_stmt(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        self.routine(node, if self.phase == Phase::Signatures { Pass::Signature } else { Pass::Body }, expected)
    }

    /// Checks a routine that a concept requires.
    pub fn concept_requirement(&mut self, node: Node<'a>) -> Node<'a> {
        self.routine(node, Pass::Requirement, AUTO).node
    }

    /// `do (params): body` is an anonymous proc.
    pub fn do_block(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let ([params, result, body], none) = (node.parts(), Node::empty(node.pos()));
        self.routine_stmt(
            self.arena.tree(Tag::Proc, node.pos(), &[none, none, none, none, params, result, none, none, body]),
            expected,
        )
    }

    pub fn routine(&mut self, node: Node<'a>, pass: Pass, expected: Node<'a>) -> Typed<'a> {
        let (name, kind) = (node.kid(0), node.tag());
        if Routine::of(node).pragmas.kids().iter().any(|pragma| self.is_macro_pragma(*pragma)) {
            return if pass == Pass::Body { self.apply_macro_pragmas(node) } else { Typed::new(node, expected) };
        }
        if !name.is_empty() {
            let definition: Definition<'a> = self.define(name, kind);
            if definition.novelty == Novelty::New {
                self.scopes.add(self.base_name(definition.sym), definition.sym, kind);
            }
            let decl: Node<'a> = self.routine_declaration(node, definition, pass);
            return self.no_value(decl, expected);
        }
        let (base, pos): (Name, Pos) = (self.intern("`anonproc"), name.pos());
        let sym: Sym = self.new_global(base);
        let decl: Node<'a> = self.routine_declaration(
            node,
            Definition { sym, node: Node::sym_def(sym, pos), kind, novelty: Novelty::New },
            pass,
        );
        let value: Node<'a> =
            self.arena.tree(Tag::Expr, pos, &[self.arena.tree(Tag::Stmts, pos, &[decl]), Node::sym(sym, pos)]);
        self.typed_as(value, decl, expected)
    }

    /// `proc f() {.a, b(x).}` is `b(x, a(proc f()))`.
    fn apply_macro_pragmas(&mut self, node: Node<'a>) -> Typed<'a> {
        let (routine, pos) = (Routine::of(node), node.pos());
        let (macros, others): (NodeList<'a>, NodeList<'a>) =
            routine.pragmas.kids().iter().copied().partition(|pragma| self.is_macro_pragma(*pragma));
        let mut applied: Node<'a> =
            self.arena.like(node, &Routine { pragmas: self.arena.like(routine.pragmas, &others), ..routine }.parts());
        for pragma in &macros {
            let front: &[Node<'a>] = if pragma.is(Tag::Call) { pragma.kids() } else { std::slice::from_ref(pragma) };
            applied = self.arena.joined(Tag::Call, pos, front, &[self.arena.tree(Tag::Stmts, pos, &[applied])]);
        }
        let first_new: usize = self.misspellings.len();
        let value: Typed<'a> = self.call(applied, AUTO, Allow::NONE, CallForm::Plain);
        if value.node.has_error() {
            let lost: Option<Name> = self.name_of(routine.name);
            self.sources.lost_routines.extend(lost);
            self.take_for_pragmas(first_new, &macros);
        }
        value
    }

    fn routine_declaration(&mut self, node: Node<'a>, definition: Definition<'a>, pass: Pass) -> Node<'a> {
        let marker: Node<'a> = self.export_marker(node.kid(1));
        let mut state: RoutineState<'a> = RoutineState::new(node.tag());
        state.is_nested_in_proc = self.routine.is_nested_in_proc
            || matches!(self.routine.kind, Tag::Proc | Tag::Func | Tag::Method | Tag::Converter);
        let (generic_depth, authors) = (self.generic_depth, self.authors.len());
        if node.is(Tag::Template) {
            // Its body may hold a `break` for the loop that it is used in.
            (state.is_generic, state.loop_depth) = (true, 1);
            self.generic_depth += 1;
        }
        let outer: RoutineState<'a> = std::mem::replace(&mut self.routine, state);
        self.scopes.enter();

        let precedent_count: usize = self.precedent_count();
        let signature: Node<'a> = self.signature(node, definition, marker);
        if self.routine.is_generic && outer.kind != Tag::Module && !outer.is_generic {
            self.instances.nested_generics.insert(definition.sym);
        }
        let body: Node<'a> = node.kid(Routine::BODY);
        if pass == Pass::Signature {
            self.match_forwards(definition.sym, signature, !body.is_empty());
        }
        self.review_precedents(definition.sym, signature, precedent_count);
        self.publish(definition.sym, signature, Stage::Declared);
        let signature: Node<'a> =
            if definition.novelty == Novelty::Known { signature } else { self.attach(definition.sym, signature) };
        let decl: Node<'a> = self.with_body(signature, body, pass);

        self.scopes.leave();
        self.routine = outer;
        self.generic_depth = generic_depth;
        self.authors.truncate(authors);
        self.declare(definition.sym, decl);
        decl
    }

    /// The routine with all but its body checked, and `.` for that.
    fn signature(&mut self, node: Node<'a>, definition: Definition<'a>, marker: Node<'a>) -> Node<'a> {
        let source: Routine<'a> = Routine::of(node);
        let pattern: Node<'a> = if source.pattern.is_empty() {
            source.pattern
        } else {
            self.error(Code::Unsupported, source.pattern, "rewriting patterns are not supported")
        };
        let typevars: Node<'a> = self.generic_params(source.typevars);
        if !typevars.is(Tag::At) {
            self.push_author(definition.sym, node.pos());
        }
        let params: Node<'a> = self.params(source.params);
        let result: Node<'a> = self.operand(node, 5);
        let result: Typed<'a> = self.annotation(result, TypePlace::Result);
        self.routine.result_type = result.ty;
        let checked: Pragmas<'a> = self.decl_pragmas(source.pragmas, node.tag(), Some(definition.sym));
        self.routine.pragmas = checked;
        let params: Node<'a> = self.with_c_varargs(params, checked.varargs);
        let (export, pragmas) = self.marker_and_pragmas(marker, &checked);
        if definition.novelty == Novelty::Expanded && checked.has(Tag::Inject) {
            self.scopes.add_to_parent(self.base_name(definition.sym), definition.sym, node.tag());
        } else if definition.novelty == Novelty::Expanded && !checked.has(Tag::Gensym) {
            self.add_last_resort(definition.sym, node.tag());
        }
        let effects: Node<'a> = match source.effects.tag() {
            Tag::Empty => self.intrinsic_error(&checked, params, result.node, node.pos()).unwrap_or(source.effects),
            Tag::Err => source.effects,
            _ => self.malformed(source.effects, "`.`"),
        };
        self.arena.like(
            node,
            &[definition.node, export, pattern, typevars, params, result.node, pragmas, effects, Node::EMPTY],
        )
    }

    /// Declares the generic parameters of a routine or a type. The caller restores `generic_depth` and `authors`.
    pub(super) fn generic_params(&mut self, node: Node<'a>) -> Node<'a> {
        match node.tag() {
            Tag::Empty => node,
            Tag::TypeVars => {
                self.routine.is_generic = true;
                self.generic_depth += 1;
                self.arena.map(node, |param| {
                    if param.is_typevar() { self.local(param, param.tag()) } else { self.malformed(param, "`typevar`") }
                })
            }
            Tag::At if node.kid(0).is(Tag::Sym) => {
                let origin: Node<'a> = self.decl_of(node.kid(0));
                origin.declared_sym().into_iter().for_each(|sym| self.push_author(sym, origin.pos()));
                node
            }
            _ => self.malformed(node, "`typevars`"),
        }
    }

    pub fn params(&mut self, node: Node<'a>) -> Node<'a> {
        match node.tag() {
            Tag::Empty => node,
            Tag::Params => self.arena.map(node, |param| {
                if param.is(Tag::Param) { self.local(param, Tag::Param) } else { self.malformed(param, "`param`") }
            }),
            _ => self.malformed(node, "`params`"),
        }
    }

    /// `params` with the one that `{.varargs.}` at `pragma` stands for. It gets its symbol when it is checked again.
    pub fn with_c_varargs(&mut self, params: Node<'a>, pragma: Option<Pos>) -> Node<'a> {
        let Some(pos) = pragma.filter(|_| self.name_of(params.last_kid().kid(0)) != Some(Name::C_VARARGS)) else {
            return params;
        };
        let none: Node<'a> = Node::empty(pos);
        let extra: Node<'a> = self.arena.tree(
            Tag::Param,
            pos,
            &[Node::ident(Name::C_VARARGS, pos), none, none, Node::leaf(Tag::Varargs, pos), none],
        );
        self.arena.joined(Tag::Params, if params.is_empty() { pos } else { params.pos() }, params.kids(), &[extra])
    }
}
