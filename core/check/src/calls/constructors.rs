//! Calls whose callee is a type or a branch of a sum type.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::Call;
use crate::checker::{Checker, Typed};
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// The conversion or construction that `call` is, if it is one.
    pub(super) fn construct(&mut self, call: &Call<'a>) -> Option<Typed<'a>> {
        let (callee, pos): (Typed<'a>, Pos) = (call.callee, call.node.pos());
        match &call.args[..] {
            [] if callee.ty.is(Tag::TypeDesc) => {
                Some(self.recheck(call, self.arena.tree(Tag::ObjectConstr, pos, &[callee.node])))
            }
            [arg] if callee.ty.is(Tag::TypeDesc) => {
                let target: Node<'a> = callee.ty.peel(Tag::TypeDesc);
                if matches!(target.tag(), Tag::Sink | Tag::Lent) && target.kids().is_empty() && arg.ty.is(Tag::TypeDesc)
                {
                    // `sink T` and `lent T` are parsed as calls.
                    return Some(self.type_as_value(self.arena.like(target, &[arg.node])));
                }
                Some(self.explicit_conversion(target, arg.value(), pos, call.expected))
            }
            _ => {
                let branch: Sym = callee.node.as_sym().filter(|&sym| self.is_sum_branch(sym))?;
                Some(self.construct_branch(call, branch))
            }
        }
    }

    fn construct_branch(&mut self, call: &Call<'a>, branch: Sym) -> Typed<'a> {
        let pos: Pos = call.node.pos();
        let mut parts = NodeList::new();
        if call.expected.is(Tag::Auto) {
            parts.push(Node::ident(self.base_name(branch), pos));
        } else {
            let selector: [Node<'a>; 2] = [Node::ident(Name::SUM_KIND, pos), Node::sym(branch, pos)];
            parts.extend([call.expected, self.arena.tree(Tag::Kv, pos, &selector)]);
        }
        for arg in &call.args {
            if arg.name().is_none() {
                let problem =
                    Problem::error(Code::BadConstructor, arg.written.pos(), "this value does not name its field")
                        .help(format!("write `{}(field: value)`", self.show_sym(branch)));
                return call.failed(self.fail(problem, arg.node));
            }
            parts.push(arg.written.retagged(Tag::Kv));
        }
        self.recheck(call, self.arena.tree(Tag::ObjectConstr, pos, &parts))
    }
}
