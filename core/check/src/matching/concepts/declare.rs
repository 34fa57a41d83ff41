//! Checking the declaration of a concept.

use aowlsem_diag::Code;
use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use crate::checker::{Checker, TypePlace};
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// Checks the `(concept ...)` body of the type `owner`.
    pub fn concept_body(&mut self, node: Node<'a>, owner: Sym) -> Node<'a> {
        let [first, second, parents, fourth, fifth] = node.parts();
        let (parents, mut errors) = self.concept_parents(parents, owner);
        let (self_decl, body) = match fourth.tag() {
            Tag::TypeVar => (fourth, fifth),
            _ => (self.declare_self(fourth.pos()), fourth),
        };
        let requirements: Node<'a> = match body.tag() {
            Tag::Stmts => self.concept_requirements(body),
            Tag::Empty => Node::leaf(Tag::Stmts, body.pos()),
            _ => self.malformed(body, "a list of requirements"),
        };
        if parents.is_empty() && errors.is_empty() && requirements.kids().iter().all(|kid| kid.is(Tag::Comment)) {
            let problem = Problem::error(Code::BadConcept, body.pos().or(node.pos()), "this concept requires nothing")
                .help("declare a routine in it, or inherit from another concept with `concept of`");
            errors.push(self.fail(problem, Node::EMPTY));
        }
        self.calls.concepts.forget(owner);
        self.arena.joined(node.tag(), node.pos(), &[first, second, parents, self_decl, requirements], &errors)
    }

    /// The list of parents, and an error for each that cannot be one.
    fn concept_parents(&mut self, written: Node<'a>, owner: Sym) -> (Node<'a>, NodeList<'a>) {
        let (mut parents, mut errors) = (NodeList::new(), NodeList::new());
        let names: &[Node<'a>] = match written.tag() {
            Tag::Empty => return (written, errors),
            Tag::Par | Tag::And => written.kids(),
            _ => std::slice::from_ref(&written),
        };
        for &name in names {
            match self.concept_parent(name, owner) {
                Ok(parent) if parents.iter().any(|earlier| earlier.as_sym() == Some(parent)) => {}
                Ok(parent) => parents.push(Node::sym(parent, written.pos())),
                Err(error) => errors.push(error),
            }
        }
        match parents[..] {
            [] => (Node::EMPTY, errors),
            [only] => (only, errors),
            _ => (self.arena.tree(Tag::And, written.pos(), &parents), errors),
        }
    }

    fn concept_parent(&mut self, name: Node<'a>, owner: Sym) -> Result<Sym, Node<'a>> {
        let parent: Node<'a> = self.type_expr(name, TypePlace::Annotation);
        let (code, message): (Code, &str) = match parent.as_sym() {
            _ if parent.has_error() => return Err(parent),
            Some(sym) if self.concept_extends(sym, owner) => {
                (Code::RecursiveType, "makes the concept inherit from itself")
            }
            Some(sym) if self.concept_of(sym).is_some() => return Ok(sym),
            _ if parent.is_choice() => (Code::AmbiguousName, "is declared in more than one module"),
            _ => (Code::BadConcept, "is not a concept, so a concept cannot inherit from it"),
        };
        let message: String = format!("`{}` {message}", self.show_type(parent));
        Err(self.error(code, name, message))
    }

    fn declare_self(&mut self, pos: Pos) -> Node<'a> {
        let sym: Sym = self.new_sym(Name::SELF, Tag::TypeVar);
        if self.scopes.find_here(Name::SELF).is_empty() {
            self.scopes.add(Name::SELF, sym, Tag::TypeVar);
        }
        let parts: [Node<'a>; 5] = [Node::sym_def(sym, pos), Node::EMPTY, Node::EMPTY, Node::EMPTY, Node::EMPTY];
        let decl: Node<'a> = self.arena.tree(Tag::TypeVar, pos, &parts);
        self.declare(sym, decl);
        decl
    }

    fn concept_requirements(&mut self, body: Node<'a>) -> Node<'a> {
        self.scopes.enter_alike();
        let checked: Node<'a> = self.arena.map(body, |member| match member.tag() {
            Tag::Comment | Tag::Err => member,
            _ if member.is_routine() => self.concept_requirement(member),
            _ => self.error(Code::BadConcept, member, "a concept holds only declarations of routines"),
        });
        self.scopes.leave();
        checked
    }
}
