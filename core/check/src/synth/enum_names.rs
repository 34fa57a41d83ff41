//! The routine that gives the members of an enum their text.

use aowlsem_ir::{Local, Routine, Syntax, TypeDecl, builtin};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, SymParts, Tag};

use crate::checker::Checker;

impl<'a> Checker<'a> {
    /// The symbol of the `$` routine of an enum type, which follows from that of the type.
    pub fn enum_to_string_sym(&mut self, ty: Sym) -> Sym {
        let parts: SymParts = self.symbols().parts(ty);
        let base: Vec<u8> = [b"dollar`.", self.names().bytes(parts.base)].concat();
        let base: Name = self.intern(base);
        self.pools.symbols.intern(SymParts { base, ..parts })
    }

    /// The unchecked `$` routine of a checked enum type.
    pub fn enum_to_string_routine(&mut self, type_decl: Node<'a>) -> Node<'a> {
        let TypeDecl { name, body, .. } = TypeDecl::of(type_decl);
        let Some(ty) = name.as_sym_def() else { return Node::NOTHING };
        let (arena, pos): (_, Pos) = (self.arena, name.pos());
        let param: Name = self.intern("e");
        let param: Sym = self.new_local(param);
        let declared = [Node::sym_def(param, pos), Node::EMPTY, Node::EMPTY, Node::sym(ty, pos), Node::EMPTY];
        let branches: NodeList<'a> =
            body.enum_members().iter().filter_map(|&member| self.naming_branch(member)).collect();
        let case: Node<'a> = arena.joined(Tag::Case, body.pos(), &[Node::sym(param, body.pos())], &branches);
        let routine = Routine {
            name: Node::sym_def(self.enum_to_string_sym(ty), pos),
            export: if self.scopes.is_top_level() { Node::ident(Name::EXPORT_MARK, pos) } else { Node::EMPTY },
            params: arena.tree(Tag::Params, pos, &[arena.tree(Tag::Param, pos, &declared)]),
            result: builtin::STRING,
            body: arena.tree(Tag::Stmts, pos, &[case]),
            ..Routine::of(Node::EMPTY)
        };
        arena.tree(Tag::Func, pos, &routine.parts())
    }

    /// `of member: return "text"`
    fn naming_branch(&self, member: Node<'a>) -> Option<Node<'a>> {
        let Local { name, value, .. } = Local::of(member);
        let (arena, pos): (_, Pos) = (self.arena, member.pos());
        let label: Node<'a> = arena.tree(Tag::Ranges, pos, &[Node::sym(name.as_sym_def()?, name.pos())]);
        let text: Node<'a> = Node::string(value.kid(1).as_string().unwrap_or(Name::EMPTY_TEXT), pos);
        let body: Node<'a> = arena.tree(Tag::Stmts, pos, &[arena.tree(Tag::Return, pos, &[text])]);
        Some(arena.tree(Tag::Of, pos, &[label, body]))
    }
}
