//! The body of a routine that is borrowed from the base of a `distinct` type.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Tag};

use crate::checker::Checker;
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// The unchecked `(stmts ...)` body of a `borrow` routine with this checked signature, or an error.
    pub fn borrowed_body(&mut self, name: Name, params: Node<'a>, result: Node<'a>) -> Node<'a> {
        let (arena, pos): (_, Pos) = (self.arena, params.pos());
        let mut call: NodeList<'a> = NodeList::from_slice(&[Node::ident(name, pos)]);
        for &param in params.kids() {
            let Some(arg) = param.declared_sym().map(|sym| Node::sym(sym, pos)) else { continue };
            let (base, is_distinct) = self.distinct_base(Local::of(param).ty);
            call.push(if is_distinct { arena.tree(Tag::DistinctConv, pos, &[base, arg]) } else { arg });
        }
        if !call.iter().any(|arg| arg.is(Tag::DistinctConv)) {
            let message: String =
                format!("`{}` needs a parameter of a `distinct` type to borrow", self.show_name(name));
            let problem = Problem::error(Code::BadSignature, pos, message).consequence_if(params.has_error());
            return self.fail(problem, Node::EMPTY);
        }
        let call: Node<'a> = arena.tree(Tag::Call, pos, &call);
        let (_, is_distinct) = self.distinct_base(result);
        let value: Node<'a> = if is_distinct { arena.tree(Tag::DistinctConv, pos, &[result, call]) } else { call };
        arena.tree(Tag::Stmts, pos, &[value])
    }
}
