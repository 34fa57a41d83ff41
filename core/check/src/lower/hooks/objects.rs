//! The hooks of objects: their base, their fields and their variants.

use aowlsem_ir::{Classify, Hook, Local, Syntax};
use aowlsem_nif::{Node, NodeList, Sym, Tag};

use super::bodies::{Builder, Operands};
use super::need::is_owner;

/// The object that a hook is applied to, as seen from the type that declares the fields at hand.
#[derive(Clone, Copy)]
struct Subject<'a> {
    operands: Operands<'a>,
    /// How many steps of inheritance lie between the object's type and that one.
    depth: i64,
}

impl<'a> Builder<'_, 'a> {
    /// Emits the hook of `ty`, whose body is `object`.
    pub fn object(&mut self, ty: Node<'a>, object: Node<'a>, operands: Operands<'a>) {
        let (members, subject) = (object.kids_from(1), Subject { operands, depth: 0 });
        match self.hook {
            Hook::Destroy => {
                for (index, &member) in members.iter().enumerate().rev() {
                    // As in nimsem, whose bytes we keep, the members after a variant are destroyed a second time.
                    self.members(
                        if member.is(Tag::Case) { &members[index..] } else { &members[index..=index] },
                        subject,
                    );
                }
                self.base(object, operands);
            }
            Hook::WasMoved => {
                if let Some(sym) = ty.as_sym() {
                    self.reset_inherited(sym, operands);
                }
                self.members(members, subject);
            }
            _ => {
                self.base(object, operands);
                self.members(members, subject);
            }
        }
    }

    /// Calls the hook of the base type itself, since dispatching would come back here. As in nimsem, a base that
    /// needs no hook is skipped, so its fields are not copied.
    fn base(&mut self, object: Node<'a>, operands: Operands<'a>) {
        let base: Node<'a> = object.kid(0).pointee();
        let part: Operands<'a> = self.part(operands, |whole| self.tree(Tag::BaseObj, &[base, self.int(1), whole]));
        self.call_hook(Tag::ProcCall, base, part);
    }

    /// Sets the dynamic type and resets the inherited fields. The base's own hook would set the wrong type.
    fn reset_inherited(&mut self, ty: Sym, operands: Operands<'a>) {
        let ancestors = self.program.ancestors(ty);
        if self.program.has_rtti(ty) {
            let slot: Node<'a> = self.hidden_field(operands.dest, "vt.00", ancestors.len() as i64);
            let table: Node<'a> = self.system_call("getRtti", operands.dest);
            self.emit(Tag::Assign, &[slot, table]);
        }
        for (index, &ancestor) in ancestors.iter().enumerate().rev() {
            let object: Node<'a> = self.program.structure(Node::sym(ancestor, self.pos)).pointee();
            self.members(object.kids_from(1), Subject { operands, depth: index as i64 + 1 });
        }
    }

    fn members(&mut self, members: &[Node<'a>], subject: Subject<'a>) {
        for (index, &member) in members.iter().enumerate() {
            if member.is_field() {
                self.field(member, subject);
            } else if member.is(Tag::Case) {
                // The old branch must be destroyed while the selector still names it.
                if matches!(self.hook, Hook::Copy | Hook::Sink) {
                    self.destroying(|this| this.members(&members[index..], subject));
                }
                self.variant(member, subject);
            }
        }
    }

    fn select(&self, field: Node<'a>, Subject { operands, depth }: Subject<'a>) -> Operands<'a> {
        let name: Node<'a> = field.declared_sym().map_or(Node::EMPTY, |sym| Node::sym(sym, self.pos));
        self.part(operands, |object| self.tree(Tag::Dot, &[object, name, self.int(depth)]))
    }

    fn field(&mut self, field: Node<'a>, subject: Subject<'a>) {
        let operands: Operands<'a> = self.select(field, subject);
        if is_owner(field) { self.apply(Local::of(field).ty, operands) } else { self.copy_bits(operands) }
    }

    fn variant(&mut self, case: Node<'a>, subject: Subject<'a>) {
        let selector: Node<'a> = case.kid(0);
        if self.hook != Hook::Destroy {
            self.field(selector, subject);
        }
        let selected: Node<'a> = self.select(selector, Subject { depth: 0, ..subject }).dest;
        // `=wasMoved` may be given memory that is not initialised, so it chooses a branch instead of reading one.
        if self.hook == Hook::WasMoved && case.kid(1).is(Tag::Of) {
            self.emit(Tag::Assign, &[selected, case.kid(1).kid(0).kid(0).peel(Tag::Range)]);
        }
        let mut parts: NodeList<'a> = NodeList::from_slice(&[selected]);
        for &branch in case.kids_from(1) {
            let fields: Node<'a> = branch.last_kid();
            let body: Node<'a> = self.block(fields.pos(), |this| this.members(fields.kids(), subject));
            parts.push(self.arena.with_kid(branch, branch.kids().len().saturating_sub(1), body));
        }
        self.statements.push(self.arena.like(case, &parts));
        if self.hook == Hook::Destroy {
            self.field(selector, subject);
        }
    }
}
