//! Calls in constants. A few library routines are known by their `semantics` pragma; all others are run.

use std::path::Path;

use aowlsem_ir::{Routine, Syntax, builtin};
use aowlsem_nif::{Name, Node, Pos, Tag};

use super::folder::{Folded, Folder, Reason, not_constant};

impl<'a> Folder<'_, 'a> {
    pub fn call(&mut self, call: Node<'a>) -> Folded<'a> {
        let (callee, args, pos) = (call.kid(0), call.kids_from(1), call.pos());
        if callee.is(Tag::At) {
            return self.run(call, self.expected.unwrap_or(builtin::AUTO));
        }
        let Some(routine) = self.checker.routine_decl(callee) else { return not_constant(call) };
        let semantics: Node<'a> = routine.pragmas.pragma(Tag::Semantics).unwrap_or(Node::EMPTY).kid(0);
        let semantics: Name = semantics.as_string().or(semantics.as_ident()).unwrap_or(Name::EMPTY_TEXT);
        match (self.checker.names().bytes(semantics), args) {
            (b"string.&", &[left, right]) => {
                let (left, right) = (self.text(left)?, self.text(right)?);
                let length: usize = self.checker.names().bytes(left).len() + self.checker.names().bytes(right).len();
                self.checker.spend_text(length, pos);
                let joined: Vec<u8> = [self.checker.names().bytes(left), self.checker.names().bytes(right)].concat();
                Ok(Node::string(self.checker.intern(joined), pos))
            }
            (b"string.==", &[left, right]) => Ok(Node::bool(self.text(left)? == self.text(right)?, Pos::NONE)),
            (b"string.len", &[text]) => {
                let text: Name = self.text(text)?;
                Ok(Node::int(self.checker.names().bytes(text).len() as i64, pos))
            }
            (b"slurp", &[path]) => self.text(path).map(|path| self.file_content(path, pos)),
            (b"newSeqUninit", &[length]) => match self.ordinal(length) {
                Ok(0) => self.empty_seq(call, routine.result.unmodified()),
                _ => self.run_call(call, routine),
            },
            _ => self.run_call(call, routine),
        }
    }

    fn text(&mut self, node: Node<'a>) -> Folded<'a, Name> {
        self.value(node)?.as_string().ok_or((Reason::NotConstant, node))
    }

    /// The library's `slurp` gives an empty string for a file that it cannot read.
    fn file_content(&mut self, path: Name, pos: Pos) -> Node<'a> {
        let path = Path::new(&self.checker.folder_of(pos)).join(self.checker.show_name(path));
        let content: Vec<u8> = self.checker.host.read_file(&path.to_string_lossy()).unwrap_or_default();
        Node::string(self.checker.intern(content), pos)
    }

    fn empty_seq(&mut self, call: Node<'a>, ty: Node<'a>) -> Folded<'a> {
        let (arena, pos) = (self.checker.arena, call.pos());
        let fields: Vec<Node<'a>> = self.checker.structure(ty.peel(Tag::At)).fields();
        let mut names = fields.iter().filter_map(|field| field.declared_sym());
        let Some((length, data)) = names.next().zip(names.next()) else { return not_constant(call) };
        let length: Node<'a> = arena.tree(Tag::Kv, pos, &[Node::sym(length, pos), Node::int(0, pos)]);
        let data: Node<'a> = arena.tree(Tag::Kv, pos, &[Node::sym(data, pos), Node::leaf(Tag::Nil, pos)]);
        Ok(arena.tree(Tag::ObjectConstr, pos, &[ty, length, data]))
    }

    fn run_call(&mut self, call: Node<'a>, routine: Routine<'a>) -> Folded<'a> {
        let is_open: bool = routine.result.is(Tag::Auto) || self.checker.mentions_typevar(routine.result);
        self.run(call.retagged(Tag::Call), self.expected.filter(|_| is_open).unwrap_or(routine.result))
    }

    pub fn run(&mut self, node: Node<'a>, ty: Node<'a>) -> Folded<'a> {
        if !self.may_run || node.has_error() {
            return not_constant(node);
        }
        let value: Node<'a> = self.checker.run_expression(node, ty.unmodified());
        self.checker.add_computed(value, node.pos());
        if value.has_error() { Err((Reason::Reported, value)) } else { self.value(value) }
    }
}
