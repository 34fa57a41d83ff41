//! Type declarations.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};

use super::{Definition, Novelty};
use crate::checker::{Checker, Phase, TypePlace};
use crate::pragmas::Pragmas;
use crate::templates::UntypedBody;

impl<'a> Checker<'a> {
    /// The declaration, and after it those that it brings along: an enum's `$`, or the object of a `ref object`.
    pub fn type_declaration(&mut self, node: Node<'a>) -> Node<'a> {
        let source: TypeDecl<'a> = TypeDecl::of(node);
        let mut definition: Definition<'a> = self.define(source.name, Tag::Type);
        let marker: Node<'a> = self.export_marker(source.export);
        let (is_generic, generic_depth, authors) = (self.routine.is_generic, self.generic_depth, self.authors.len());
        let (is_top_level, has_scope) = (self.scopes.is_top_level(), !source.typevars.is_empty());
        let mut typevars: Node<'a> = source.typevars;
        if has_scope {
            self.scopes.enter();
            typevars = self.generic_params(typevars);
            self.scopes.set_top_level(is_top_level);
        }
        let checked: Pragmas<'a> = self.decl_pragmas(source.pragmas, Tag::Type, Some(definition.sym));
        let (export, pragmas) = self.marker_and_pragmas(marker, &checked);
        let pragmas: Node<'a> = self.pragmas_fitting_body(pragmas, source.body);
        definition.inject_if(checked.has(Tag::Inject));
        let mut decl = TypeDecl { name: definition.node, export, typevars, pragmas, body: source.body };

        let is_due: bool =
            self.phase == Phase::Signatures || (self.phase == Phase::Bodies && definition.novelty != Novelty::Known);
        let mut pointee: Option<Node<'a>> = None;
        if source.body.is_indirection() && source.body.kid(0).is(Tag::Object) {
            let (body, object) = self.split_pointee(node, definition.sym, typevars);
            (decl.body, pointee) = (body, Some(object));
        } else if is_due && !source.body.is_empty() {
            decl.body = self.type_body(definition.sym, decl, !marker.is_empty(), &checked);
        } else if !is_due && has_scope {
            decl.body = self.untyped_body(source.body, UntypedBody::GenericType, &[typevars]);
        }
        if has_scope {
            self.scopes.leave();
            (self.routine.is_generic, self.generic_depth) = (is_generic, generic_depth);
            self.authors.truncate(authors);
        }
        let mut whole: Node<'a> = self.arena.rebuilt(node, &decl.parts());
        self.declare(definition.sym, whole);
        if is_due && self.declarations.named_early.contains(&definition.sym) {
            whole = self.without_cycle(definition.sym, whole);
            self.declare(definition.sym, whole);
        }
        let bound: Node<'a> = match self.bind(definition, definition.node) {
            error if error.is(Tag::Err) => self.decl_with_error(whole, error),
            _ => whole,
        };
        let companion: Node<'a> = match pointee {
            Some(object) => self.catch_up(object),
            None if is_due && decl.body.is_enum() && self.routine.kind != Tag::Template && !whole.has_error() => {
                let to_string: Node<'a> = self.enum_to_string_routine(whole);
                self.infer(to_string).node
            }
            None => return bound,
        };
        self.arena.splice(&[bound, companion])
    }

    /// Takes a declaration that is new in this phase through all phases so far.
    fn catch_up(&mut self, mut decl: Node<'a>) -> Node<'a> {
        let current: Phase = self.phase;
        for phase in [Phase::Names, Phase::Signatures, Phase::Bodies].into_iter().filter(|&phase| phase <= current) {
            decl = self.in_phase(phase, |checker| checker.type_declaration(decl));
        }
        decl
    }

    /// For `X = ref object`: the body `ref X.Obj`, and the unchecked declaration of `X.Obj`.
    fn split_pointee(&mut self, node: Node<'a>, sym: Sym, typevars: Node<'a>) -> (Node<'a>, Node<'a>) {
        let source: TypeDecl<'a> = TypeDecl::of(node);
        let base: Name = self.base_name(sym);
        let base: Name = self.pools.names.with_suffix(base, ".Obj");
        let is_local: bool = self.symbols().module(sym).is_none();
        let object_sym: Sym = if is_local { self.new_local(base) } else { self.new_global(base) };
        let object: Node<'a> = source.body.kid(0);
        let mut named: Node<'a> = Node::sym(object_sym, object.pos());
        if typevars.is(Tag::TypeVars) {
            let as_argument =
                |param: &Node<'a>| param.declared_sym().map_or(*param, |sym| Node::sym(sym, param.kid(0).pos()));
            let args: NodeList<'a> = typevars.kids().iter().map(as_argument).collect();
            named = self.arena.joined(Tag::At, object.pos(), &[named], &args);
        }
        let parts = TypeDecl { name: Node::sym_def(object_sym, source.name.pos()), body: object, ..source }.parts();
        (self.arena.like(source.body, &[named]), self.arena.like(node, &parts))
    }

    fn type_body(&mut self, sym: Sym, decl: TypeDecl<'a>, is_exported: bool, pragmas: &Pragmas<'a>) -> Node<'a> {
        let body: Node<'a> = match decl.body.tag() {
            Tag::Enum | Tag::HoleyEnum => self.enum_body(sym, decl, pragmas.size),
            _ => self.type_expr(decl.body, TypePlace::Definition(sym, is_exported)),
        };
        let import: Option<Tag> = [Tag::ImportC, Tag::ImportCpp].into_iter().find(|&tag| pragmas.has(tag));
        let Some(import) = import.filter(|_| !body.is_nominal() && !body.has_error()) else { return body };
        // An alias leaves no trace in the types that use it, so the foreign name goes into the type itself.
        if !matches!(body.tag(), Tag::Int | Tag::UInt | Tag::Float | Tag::Char | Tag::Pointer) {
            let message: String = format!("`{}` cannot be imported under a foreign name", self.show_type(body));
            return self.error(Code::BadPragma, body, message);
        }
        let name: Node<'a> = Node::string(pragmas.external_name.unwrap_or(Name::EMPTY_TEXT), body.pos());
        let header: Node<'a> = pragmas
            .header
            .map_or(Node::NOTHING, |file| self.arena.tree(Tag::Header, body.pos(), &[file.at(aowlsem_nif::Pos::NONE)]));
        self.arena.like(body, &[body.kid(0), self.arena.tree(import, body.pos(), &[name]), header])
    }
}
