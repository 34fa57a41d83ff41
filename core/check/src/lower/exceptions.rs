//! Exceptions that are `ref` objects. The backend knows only error codes, so such an exception travels in the
//! thread's `exc` variable while the code `Failure` is raised.

use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Arena, Node, NodeList, Pos, Sym, SymParts, Tag};

use super::Lowering;
use super::routines::Rights;

/// The type that a handler catches; `.` if it catches everything.
fn caught_type(handler: Node<'_>) -> Node<'_> {
    let filter: Node<'_> = handler.kid(0);
    if filter.is(Tag::Let) { Local::of(filter).ty } else { filter }
}

fn exception_type(arena: Arena<'_>, pos: Pos) -> Node<'_> {
    arena.tree(Tag::Ref, pos, &[Node::sym(Sym::EXCEPTION, pos)])
}

impl<'a> Lowering<'_, 'a> {
    fn system_name(&mut self, name: &str, pos: Pos) -> Node<'a> {
        Node::sym(self.program.system_sym(name), pos)
    }

    fn set_current_exception(&mut self, value: Node<'a>, pos: Pos) -> Node<'a> {
        let current: Node<'a> = self.system_name("exc", pos);
        self.arena.tree(Tag::Assign, pos, &[current, value])
    }

    /// Puts `caught` back, and raises the error code that came with it.
    fn reraise(&mut self, caught: Sym, pos: Pos) -> Node<'a> {
        let restore: Node<'a> = self.set_current_exception(Node::sym(caught, pos), pos);
        self.arena.tree(Tag::Stmts, pos, &[restore, self.arena.tree(Tag::Raise, pos, &[Node::EMPTY])])
    }

    pub(super) fn raise_statement(&mut self, statement: Node<'a>) -> Node<'a> {
        let (raised, pos): (Node<'a>, Pos) = (statement.kid(0), statement.pos());
        if raised.is_empty() {
            return self.frame.caught.map_or(statement, |caught| self.reraise(caught, pos));
        }
        if !self.program.type_of(&mut self.locals, raised).is(Tag::Ref) {
            return self.values(statement);
        }
        let upcast: Node<'a> = self.arena.tree(Tag::Cast, pos, &[exception_type(self.arena, pos), self.value(raised)]);
        let (store, failure) = (self.set_current_exception(upcast, pos), self.system_name("Failure", pos));
        self.arena.tree(Tag::Stmts, pos, &[store, self.arena.tree(Tag::Raise, pos, &[failure])])
    }

    pub(super) fn try_statement(&mut self, statement: Node<'a>) -> Node<'a> {
        let clauses: &'a [Node<'a>] = statement.kids_from(1);
        let (handlers, rest) = clauses.split_at(clauses.iter().take_while(|clause| clause.is(Tag::Except)).count());
        // A `finally` alone catches nothing.
        let rights: Rights = if handlers.is_empty() { Rights::empty() } else { Rights::RAISE };
        let mut parts: NodeList<'a> = NodeList::new();
        parts.push(self.with_rights(rights, statement.kid(0)));
        if !statement.has_error() && self.catches_only_refs(handlers) {
            parts.push(self.dispatching_handler(handlers, statement.pos()));
        } else {
            parts.extend(handlers.iter().map(|&handler| self.value(handler)));
        }
        parts.extend(rest.iter().map(|&clause| self.value(clause)));
        self.arena.like(statement, &parts)
    }

    /// Whether some handlers name a type, and each of those a `ref`.
    fn catches_only_refs(&mut self, handlers: &[Node<'a>]) -> bool {
        let mut types = handlers.iter().map(|&handler| caught_type(handler)).filter(|ty| !ty.is_empty()).peekable();
        types.peek().is_some() && types.all(|ty| self.program.structure(ty).is(Tag::Ref))
    }

    /// One handler for all errors, which takes the exception out of `exc` and tests its type for each of `handlers`.
    fn dispatching_handler(&mut self, handlers: &[Node<'a>], pos: Pos) -> Node<'a> {
        let arena: Arena<'a> = self.arena;
        self.handler_count += 1;
        let parts = SymParts::local(self.program.intern("`err"), self.handler_count);
        let caught: Sym = self.program.pools.symbols.intern(parts);
        let current: Node<'a> = self.system_name("exc", pos);
        let take = [Node::sym_def(caught, pos), Node::EMPTY, Node::EMPTY, exception_type(arena, pos), current];
        let clear: Node<'a> = self.set_current_exception(Node::leaf(Tag::Nil, pos), pos);

        let outer: Option<Sym> = self.frame.caught.replace(caught);
        let typed = handlers.iter().filter(|handler| !handler.kid(0).is_empty());
        let mut branches: NodeList<'a> = typed.map(|&handler| self.typed_branch(handler, caught, pos)).collect();
        let otherwise: Node<'a> = match handlers.iter().rfind(|handler| handler.kid(0).is_empty()) {
            Some(&handler) => self.handler_body(handler, Node::NOTHING, pos),
            None => self.reraise(caught, pos),
        };
        self.frame.caught = outer;

        branches.push(arena.tree(Tag::Else, pos, &[otherwise]));
        let body = [arena.tree(Tag::Let, pos, &take), clear, arena.tree(Tag::If, pos, &branches)];
        arena.tree(Tag::Except, pos, &[Node::EMPTY, arena.tree(Tag::Stmts, pos, &body)])
    }

    fn typed_branch(&mut self, handler: Node<'a>, caught: Sym, pos: Pos) -> Node<'a> {
        let arena: Arena<'a> = self.arena;
        let (ty, exception): (Node<'a>, Node<'a>) = (caught_type(handler), Node::sym(caught, pos));
        // The handler's name for the exception is a cursor, so that `caught` still owns it at a bare `raise`.
        let binding: Node<'a> = handler.kid(0).declared_sym().map_or(Node::NOTHING, |name| {
            let narrowed: Node<'a> = arena.tree(Tag::HiddenConv, pos, &[ty, exception]);
            arena.tree(Tag::Cursor, pos, &[Node::sym_def(name, pos), Node::EMPTY, Node::EMPTY, ty, narrowed])
        });
        self.declare(binding);
        let test: Node<'a> = arena.tree(Tag::InstanceOf, pos, &[exception, ty]);
        arena.tree(Tag::Elif, pos, &[test, self.handler_body(handler, binding, pos)])
    }

    fn handler_body(&mut self, handler: Node<'a>, binding: Node<'a>, pos: Pos) -> Node<'a> {
        let body: Node<'a> = self.value(handler.kid(1));
        let is_list: bool = handler.kid(1).is(Tag::Stmts);
        self.arena.joined(Tag::Stmts, pos, &[binding], if is_list { body.kids() } else { body.spliced() })
    }
}
