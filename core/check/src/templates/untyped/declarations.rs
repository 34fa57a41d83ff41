//! Declarations in an untyped body. A template's own get a symbol now; all others keep their names.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::{Binder, UntypedBody};
use crate::errors::Problem;

fn is_injected(pragmas: Node<'_>) -> bool {
    let mut tags = pragmas.kids().iter().filter_map(|pragma| pragma.pragma_tag());
    tags.find(|tag| matches!(tag, Tag::Inject | Tag::Gensym)) == Some(Tag::Inject)
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn local(&mut self, node: Node<'a>) -> Node<'a> {
        let mut local: Local<'a> = Local::of(node);
        local.name = self.declared_name(node, local.pragmas);
        local.ty = match local.ty {
            missing if missing.is_empty() && node.is(Tag::Const) => Node::leaf(Tag::Auto, missing.pos()),
            ty => self.bind_type(ty),
        };
        local.value = self.bind(local.value);
        self.checker.arena.like(node, &local.parts())
    }

    pub(super) fn type_declaration(&mut self, node: Node<'a>) -> Node<'a> {
        let mut decl: TypeDecl<'a> = TypeDecl::of(node);
        decl.name = self.declared_name(node, decl.pragmas);
        (decl.typevars, decl.body) = self.with_typevars(decl.typevars, |binder| binder.bind_type(decl.body));
        self.checker.arena.like(node, &decl.parts())
    }

    pub(super) fn routine(&mut self, node: Node<'a>) -> Node<'a> {
        let mut head: Routine<'a> = Routine::of(node);
        head.name = self.declared_name(node, head.pragmas);
        head.pattern = self.bind(head.pattern);
        let (typevars, routine) = self.with_typevars(head.typevars, |binder| binder.scoped(|binder| binder.rest(head)));
        self.checker.arena.like(node, &Routine { typevars, ..routine }.parts())
    }

    /// Binds what follows the generic parameters of a routine.
    fn rest(&mut self, mut routine: Routine<'a>) -> Routine<'a> {
        self.routine_depth += 1;
        routine.params = self.each(routine.params, |binder, _, param| match param.tag() {
            Tag::Param => binder.local(param),
            _ => param,
        });
        routine.result = self.bind_type(routine.result);
        routine.effects = self.bind(routine.effects);
        routine.body = self.bind(routine.body);
        self.routine_depth -= 1;
        routine
    }

    fn with_typevars<T>(&mut self, typevars: Node<'a>, work: impl FnOnce(&mut Self) -> T) -> (Node<'a>, T) {
        if !typevars.is(Tag::TypeVars) {
            return (typevars, work(self));
        }
        self.scoped(|binder| (binder.kids(typevars), work(binder)))
    }

    /// A label keeps its name, since it is visible only in its own block anyway.
    pub(super) fn block(&mut self, node: Node<'a>) -> Node<'a> {
        if matches!(self.kind, UntypedBody::Template | UntypedBody::DirtyTemplate) {
            self.open.extend(node.kid(0).as_ident());
        }
        self.each(node, |binder, index, kid| if index == 0 { kid } else { binder.bind(kid) })
    }

    /// Declares the name of `decl`, before anything else in it is bound, and gives what to write for it.
    fn declared_name(&mut self, decl: Node<'a>, pragmas: Node<'a>) -> Node<'a> {
        let written: Node<'a> = decl.kid(0);
        let Some(name) = self.checker.name_of(written) else { return written };
        let stays_open: bool = match self.kind {
            UntypedBody::Generic | UntypedBody::GenericType => true,
            _ if written.any(&mut |part| part.as_sym().is_some_and(|sym| self.params.contains(&sym))) => {
                return written;
            }
            UntypedBody::DirtyTemplate if !decl.is(Tag::Param) => true,
            _ => is_injected(pragmas),
        };
        if stays_open {
            self.open.push(name);
        }
        if stays_open || written.is(Tag::Sym) || name == Name::UNDERSCORE {
            return written;
        }
        self.private_name(decl, name)
    }

    fn private_name(&mut self, decl: Node<'a>, name: Name) -> Node<'a> {
        let checker = &mut *self.checker;
        let (sym, pos): (Sym, Pos) = (checker.new_local(name), decl.kid(0).pos());
        let definition: Node<'a> = Node::sym_def(sym, pos);
        checker.declare(sym, checker.arena.like(decl, &[definition]));
        self.private.push(sym);
        if decl.is(Tag::Param) {
            self.params.push(sym);
        }
        let Err(earlier) = checker.scopes.add_unique(name, sym, decl.tag()) else { return definition };
        let message: String = format!("`{}` is already declared in this scope", checker.show_name(name));
        let first: Pos = checker.decl(earlier.sym).kid(0).pos();
        checker.fail(Problem::error(Code::Redeclared, pos, message).label(first, "first declared here"), definition)
    }
}
