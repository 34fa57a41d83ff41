//! What stands before the arguments: a name, `routine[types]`, `value.routine`, or any expression.

use aowlsem_ir::{Classify, Syntax, builtin};
use aowlsem_nif::{Name, Node, NodeList, Tag};

use super::Call;
use super::arguments::Arg;
use crate::checker::{Allow, Checker, Typed};
use crate::exprs::Member;
use crate::features::Features;

/// The symbols of a choice; for any other node, that node alone.
pub(super) fn members<'n, 'a>(callee: &'n Node<'a>) -> &'n [Node<'a>] {
    if callee.is_choice() { callee.kids() } else { std::slice::from_ref(callee) }
}

impl<'a> Checker<'a> {
    /// Checks the callee, and for `value.routine` the first argument. An error ends the call.
    pub(super) fn check_callee(&mut self, call: &mut Call<'a>) -> Result<(), Node<'a>> {
        let written: Node<'a> = call.callee.node;
        match written.tag() {
            Tag::At => self.subscripted_callee(call, written),
            Tag::Dot => return self.dotted_callee(call, written),
            _ => self.plain_callee(call, written),
        }
        call.name = self.name_of(call.callee.node);
        Ok(())
    }

    fn plain_callee(&mut self, call: &mut Call<'a>, written: Node<'a>) {
        call.overloads = written.as_ident().and_then(|name| self.overload_set(name));
        call.callee = match call.overloads {
            Some(_) => Typed::unknown(written),
            None => self.expr(written, builtin::AUTO, Allow::CALLEE),
        };
    }

    pub(super) fn spell_out_callee(&self, call: &mut Call<'a>) {
        if let Some((set, name)) = call.overloads.take().zip(call.name) {
            call.callee.node = self.choice(name, set.all, call.callee.node.pos());
        }
    }

    fn subscripted_callee(&mut self, call: &mut Call<'a>, at: Node<'a>) {
        let head: Node<'a> = self.operand(at, 0);
        let (head, indices) = (self.expr(head, builtin::AUTO, Allow::CALLEE), at.kids_from(1));
        let first: Node<'a> = members(&head.node).first().copied().unwrap_or(Node::EMPTY);
        let is_generic: bool = self.routine_decl(first).is_some_and(|routine| routine.is_generic());
        let starts_with_type: bool =
            self.type_decl(at.kid(1)).is_some() || (at.kid(1).is_tree() && at.kid(1).is_type());
        if is_generic || (starts_with_type && head.kind != Tag::Type && !self.is_indexed_by_value(head, at.kid(1))) {
            call.generic_args = Some(self.check_generic_args(indices));
            call.callee = head;
        } else {
            call.callee = self.subscript(head, indices, builtin::AUTO);
        }
    }

    /// Whether `head[index]` picks from a container of routines, though `index` could be read as a type.
    fn is_indexed_by_value(&mut self, head: Typed<'a>, index: Node<'a>) -> bool {
        matches!(index.tag(), Tag::At | Tag::And | Tag::Or | Tag::Not)
            && matches!(head.ty.unmodified().tag(), Tag::Array | Tag::Sym | Tag::At | Tag::Ptr)
    }

    fn dotted_callee(&mut self, call: &mut Call<'a>, dot: Node<'a>) -> Result<(), Node<'a>> {
        let (receiver, name): (Node<'a>, Node<'a>) = (self.operand(dot, 0), self.operand(dot, 1));
        let receiver: Typed<'a> = self.expr(receiver, builtin::AUTO, Allow::MODULE | Allow::EMPTY);
        match self.member(dot, receiver, builtin::AUTO, Allow::CALLEE) {
            Member::Qualified(named) if named.node.is(Tag::Err) => return Err(named.node),
            Member::Qualified(named) => call.callee = named,
            Member::Field(field) if field.ty.is_routine_type() || field.node.is(Tag::Err) => call.callee = field,
            member => {
                if let Member::Field(field) = member {
                    call.shadowed_field = Some(field.ty);
                }
                self.plain_callee(call, name);
                call.name = self.name_of(call.callee.node);
                call.args.push(Arg::new(receiver, dot.kid(0)));
            }
        }
        Ok(())
    }

    /// Under `earlyMagics`, the tree for a call of one of the magics whose arguments must not be checked first.
    #[inline]
    pub(super) fn early_magic(&mut self, call: &mut Call<'a>) -> Option<Node<'a>> {
        let tag: Tag = call.name.filter(|_| self.has(Features::EARLY_MAGICS)).and_then(Name::as_tag)?;
        if !matches!(tag, Tag::Typeof | Tag::Compiles | Tag::Defined | Tag::Declared) {
            return None;
        }
        self.spell_out_callee(call);
        let magic: Node<'a> = members(&call.callee.node).iter().find_map(|&sym| self.decl_of(sym).magic())?;
        let receiver: NodeList<'a> = call.args.iter().map(|arg| arg.node).collect();
        Some(self.arena.joined(magic.tag(), call.node.pos(), &receiver, call.node.kids_from(1)))
    }
}
