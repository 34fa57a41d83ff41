//! The declaration around the body of a generated hook.

use aowlsem_ir::{Classify, Hook, Routine};
use aowlsem_nif::{Node, Sym, Tag};

use super::bodies::{Builder, Operands};
use super::is_virtual;

impl<'a> Builder<'_, 'a> {
    /// The routine that performs this builder's hook for `ty`. For `=dup`, `dest` is its result.
    pub fn routine(mut self, name: Sym, ty: Node<'a>) -> Node<'a> {
        let (hook, empty): (Hook, Node<'a>) = (self.hook, Node::empty(self.pos));
        let operands = Operands { dest: self.name("dest.0"), src: self.name("src.0") };
        let plain: Node<'a> = self.arena.map(ty, |part| if part.is_nil_mark() { Node::NOTHING } else { part });
        self.ban = self.maker.implied_ban(self.program, hook, ty);

        if hook == Hook::Dup {
            let pragmas: Node<'a> = self.tree(Tag::Pragmas, &[Node::leaf(Tag::NoInit, self.pos)]);
            self.emit(Tag::Result, &[self.definition(operands.dest), empty, pragmas, plain, empty]);
        }
        self.expand(ty, operands);
        if hook == Hook::Dup {
            self.emit(Tag::Return, &[operands.dest]);
        }

        // A hook that would call a forbidden one is itself forbidden, and has no body to be rejected later.
        let ban: Node<'a> = self.ban.map_or(Node::NOTHING, |pos| Node::leaf(Tag::ErrorPragma, pos));
        let is_method: bool = is_virtual(hook) && ty.as_sym().is_some_and(|class| self.program.has_rtti(class));
        let routine = Routine {
            kind: if is_method { Tag::Method } else { Tag::Proc },
            name: Node::sym_def(name, self.pos),
            export: empty,
            pattern: empty,
            typevars: empty,
            params: self.params(plain, operands),
            result: if hook == Hook::Dup { plain } else { Node::EMPTY },
            pragmas: self.tree(Tag::Pragmas, &[Node::leaf(Tag::NoDestroy, self.pos), ban]),
            effects: empty,
            body: self.tree(Tag::Stmts, if self.ban.is_some() { &[] } else { &self.statements }),
        };
        self.tree(routine.kind, &routine.parts())
    }

    fn params(&self, ty: Node<'a>, Operands { dest, src }: Operands<'a>) -> Node<'a> {
        let empty: Node<'a> = Node::empty(self.pos);
        let param =
            |name: Node<'a>, ty: Node<'a>| self.tree(Tag::Param, &[self.definition(name), empty, empty, ty, empty]);
        let mutable_dest = || param(dest, self.tree(Tag::Mut, &[ty]));
        let params: [Node<'a>; 2] = match self.hook {
            Hook::Destroy => [param(dest, ty), Node::NOTHING],
            Hook::WasMoved => [mutable_dest(), Node::NOTHING],
            Hook::Dup => [param(src, ty), Node::NOTHING],
            Hook::Copy | Hook::Sink => [mutable_dest(), param(src, ty)],
            Hook::Trace => [mutable_dest(), param(src, Node::leaf(Tag::Pointer, self.pos))],
        };
        self.tree(Tag::Params, &params)
    }
}
