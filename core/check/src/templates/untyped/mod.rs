//! Binds the names in a body that cannot be typed yet.

mod declarations;
mod names;

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};
use smallvec::SmallVec;

use crate::checker::Checker;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UntypedBody {
    Template,
    DirtyTemplate,
    /// The body of a generic routine, or a branch of a `when` that depends on a generic parameter.
    Generic,
    /// The body of a generic type in the first phase, when most types are not declared yet.
    GenericType,
}

impl<'a> Checker<'a> {
    /// `formals` are the checked `typevars` and `params` lists that belong to the body, or `.`.
    pub fn untyped_body(&mut self, body: Node<'a>, kind: UntypedBody, formals: &[Node<'a>]) -> Node<'a> {
        let lists = formals.iter().filter(|list| matches!(list.tag(), Tag::Params | Tag::TypeVars));
        let params = lists.flat_map(|list| list.kids()).filter_map(|param| param.declared_sym()).collect();
        let (private, open, mixins) = Default::default();
        Binder { checker: self, kind, params, private, open, mixins, routine_depth: 0, member_depth: 0 }.bind(body)
    }
}

/// The walk over one body.
struct Binder<'c, 'a> {
    checker: &'c mut Checker<'a>,
    kind: UntypedBody,
    /// The parameters of the body, and those of the routines that a template declares.
    params: SmallVec<[Sym; 8]>,
    /// What a template declares for itself alone.
    private: SmallVec<[Sym; 8]>,
    /// The names declared in the enclosing scopes that stay names until the body is used.
    open: SmallVec<[Name; 16]>,
    mixins: SmallVec<[Name; 2]>,
    /// How many routines declared in the body enclose this place.
    routine_depth: u32,
    /// How many right sides of a dot enclose this place.
    member_depth: u32,
}

impl<'a> Binder<'_, 'a> {
    fn bind(&mut self, node: Node<'a>) -> Node<'a> {
        match node.tag() {
            Tag::Ident => self.name(node),
            _ if node.kids().is_empty() => node,
            Tag::Quoted => self.quoted_name(node),
            Tag::Dot => self.each(node, |binder, index, kid| match index {
                0 => binder.bind(kid),
                1 => binder.member_name(kid),
                _ => kid,
            }),
            Tag::Bind => self.bind_stmt(node),
            Tag::Mixin if self.routine_depth == 0 => self.mixin_stmt(node),
            Tag::If => self.each(node, |binder, _, branch| binder.branch(branch)),
            Tag::Case => self.scoped(|binder| {
                binder.each(node, |binder, index, kid| if index == 0 { binder.bind(kid) } else { binder.branch(kid) })
            }),
            Tag::While => self.with_scoped_body(node),
            Tag::For => self.scoped(|binder| binder.with_scoped_body(node)),
            Tag::Block => self.scoped(|binder| binder.block(node)),
            Tag::Object | Tag::Concept | Tag::ProcType | Tag::IterType => self.scoped(|binder| binder.kids(node)),
            Tag::Var | Tag::Let | Tag::Const => self.local(node),
            Tag::Type => self.type_declaration(node),
            _ if node.is_routine() => self.routine(node),
            _ => self.kids(node),
        }
    }

    /// In the place of a type, a routine is a type and declares nothing.
    fn bind_type(&mut self, node: Node<'a>) -> Node<'a> {
        if node.is_routine() { self.scoped(|binder| binder.kids(node)) } else { self.bind(node) }
    }

    fn kids(&mut self, node: Node<'a>) -> Node<'a> {
        self.checker.arena.map(node, |kid| self.bind(kid))
    }

    /// `node` with each child, in order, passed through `change` with its index.
    fn each(&mut self, node: Node<'a>, mut change: impl FnMut(&mut Self, usize, Node<'a>) -> Node<'a>) -> Node<'a> {
        self.checker.arena.map_indexed(node, |index, kid| change(self, index, kid))
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer_names: usize = self.open.len();
        self.checker.scopes.enter();
        let result: T = work(self);
        self.checker.scopes.leave();
        self.open.truncate(outer_names);
        result
    }

    fn branch(&mut self, branch: Node<'a>) -> Node<'a> {
        if branch.is(Tag::Of) { self.with_scoped_body(branch) } else { self.scoped(|binder| binder.kids(branch)) }
    }

    /// Binds a tree whose last child has a scope of its own.
    fn with_scoped_body(&mut self, node: Node<'a>) -> Node<'a> {
        self.each(node, |binder, index, kid| {
            if index + 1 == node.kids().len() { binder.scoped(|binder| binder.bind(kid)) } else { binder.bind(kid) }
        })
    }
}
