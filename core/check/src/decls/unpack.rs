//! `let (a, b) = tuple`.

use aowlsem_ir::Syntax;
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};

use crate::checker::{Checker, Typed};

/// Whether an unpacking declares with `let`, `var` or `const`.
pub fn unpacked_kind(node: Node<'_>) -> Tag {
    if node.is(Tag::UnpackDecl) { unpacked_kind(node.kid(1).kid(0)) } else { node.tag() }
}

impl<'a> Checker<'a> {
    /// A temporary for the tuple, and a declaration for each name.
    pub fn unpacking(&mut self, node: Node<'a>) -> Node<'a> {
        let kind: Tag = unpacked_kind(node);
        if !matches!(kind, Tag::Let | Tag::Var | Tag::Const) || !node.kid(1).is(Tag::UnpackTuple) {
            return self.malformed(node, "a list of declarations");
        }
        let mut tuple: Typed<'a> = self.infer(node.kid(0));
        if !tuple.ty.unmodified().is(Tag::Tuple) {
            tuple = Typed::unknown(self.not_a_tuple(tuple));
        }
        let name: Name = self.intern("`tmptup");
        let sym: Sym = self.new_sym(name, kind);
        let parts = [Node::sym_def(sym, node.pos()), Node::EMPTY, Node::EMPTY, tuple.ty.unmodified(), tuple.node];
        let mut decls: NodeList<'a> = NodeList::from_slice(&[self.arena.tree(kind, node.pos(), &parts)]);
        self.declare(sym, decls[0]);
        for (index, &target) in node.kid(1).kids().iter().enumerate() {
            let pos = target.pos();
            let field: Node<'a> =
                self.arena.tree(Tag::TupleAt, pos, &[Node::sym(sym, pos), Node::int(index as i64, pos)]);
            decls.push(match target.tag() {
                Tag::UnpackDecl => self.stmt(self.arena.with_kid(target, 0, field)),
                _ if target.is_tree() => self.stmt(self.arena.with_kid(target, 4, field)),
                _ => self.malformed(target, "a declaration"),
            });
        }
        if (1..node.kid(1).kids().len()).contains(&tuple.ty.unmodified().kids().len()) {
            self.blame_extra_names(&decls, node.kid(1).kids().len(), tuple.ty.unmodified());
        }
        self.arena.splice(&decls)
    }

    /// Words the errors for the names that `tuple` has no field for as one about the unpacking.
    #[cold]
    fn blame_extra_names(&mut self, decls: &[Node<'a>], names: usize, tuple: Node<'a>) {
        let message: String = format!("`{}` cannot be unpacked into {names} variables", self.show_type(tuple));
        for (index, decl) in decls[1 + tuple.kids().len()..].iter().enumerate() {
            if let Some(problem) = self.problem_of(decl.kid(4)) {
                problem.message.clone_from(&message);
                problem.notes = vec![format!("it has only {}", tuple.kids().len())];
                (problem.place, problem.is_consequence) = (decl.kid(0).pos().or(problem.place), index > 0);
            }
        }
    }
}
