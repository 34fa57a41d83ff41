//! Generic arguments that are written out.

use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Sym, Tag};

use super::callee::members;
use super::signature::match_generic_args;
use crate::checker::{Checker, TypePlace, Typed};
use crate::matching::Matcher;

impl<'a> Checker<'a> {
    pub(super) fn check_generic_args(&mut self, written: &[Node<'a>]) -> &'a [Node<'a>] {
        let list: Node<'a> = self.arena.tree(Tag::At, Pos::NONE, written);
        self.map_operands(list, |checker, arg| checker.type_expr(arg, TypePlace::Argument)).kids()
    }

    /// `routines[args]` for a checked symbol or choice and unchecked arguments; none if no routine takes them.
    pub fn explicit_instance(
        &mut self,
        routines: Node<'a>,
        args: &[Node<'a>],
        expected: Node<'a>,
    ) -> Option<Typed<'a>> {
        let (args, pos): (&[Node<'a>], Pos) = (self.check_generic_args(args), routines.pos());
        let (mut takers, mut bound) = (NodeList::new(), NodeList::new());
        for &routine in members(&routines) {
            if let Some(values) = self.bound_generic_args(routine, args) {
                takers.push(routine);
                bound = values;
            }
        }
        let generic: Sym = takers.first()?.as_sym()?;
        let decl: Node<'a> = self.decl(generic);
        let has_instances: bool = !matches!(decl.tag(), Tag::Template | Tag::Macro) && decl.magic().is_none();
        if takers.len() > 1 || self.generic_depth > 0 || !has_instances {
            let choice: Node<'a> = self.arena.tree(Tag::ClosedChoice, pos, &takers);
            return Some(Typed::new(self.arena.joined(Tag::At, pos, &[choice], args), expected));
        }
        let instance: Sym = self.request_instance(generic, &bound, pos);
        Some(Typed { node: Node::sym(instance, pos), ty: self.decl(instance), kind: decl.tag() })
    }

    /// What the generic parameters of `routine` stand for, if it takes `args`.
    fn bound_generic_args(&mut self, routine: Node<'a>, args: &[Node<'a>]) -> Option<NodeList<'a>> {
        let decl: Node<'a> = self.decl_of(routine);
        let typevars: &[Node<'a>] =
            (decl.is_routine() && Routine::of(decl).is_generic()).then(|| decl.kid(3).kids())?;
        let mut matcher = Matcher::new(self);
        match_generic_args(&mut matcher, typevars, args).ok()?;
        typevars.iter().map(|typevar| matcher.fit.bindings.get(typevar.declared_sym()?)).collect()
    }
}
