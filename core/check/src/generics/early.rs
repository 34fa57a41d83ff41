//! Instances that are finished out of turn, for the sake of compile-time code.

use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Hook, HookSet, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Node, Sym, Tag};

use crate::checker::Checker;
use crate::decls::Pass;

impl<'a> Checker<'a> {
    /// Checks the body of an instance that has been asked for.
    pub fn check_instance(&mut self, sym: Sym) -> Node<'a> {
        let application: Node<'a> = Routine::of(self.decl(sym)).typevars;
        let Some(generic) = application.kid(0).as_sym().map(|generic| self.whole_decl(generic)) else {
            return Node::EMPTY;
        };
        let instance: Node<'a> = self.substituted_routine(Routine::of(generic), sym, application);
        self.routine(instance, Pass::Instance, AUTO).node
    }

    /// Has the types among `written` written once more, as nimsem does each time that a plugin rewrites the module.
    pub fn list_types_again(&mut self, written: &[Node<'a>]) {
        for &decl in written.iter().filter(|decl| decl.is(Tag::Type)) {
            match TypeDecl::of(decl).origin() {
                Some(_) => self.instances.types.extend(decl.declared_sym()),
                None => self.declarations.sum_enums.push(decl),
            }
        }
    }

    /// Gives the instance of a type its hooks and methods, whose bodies stay unchecked.
    pub fn attach_instance(&mut self, sym: Sym) {
        let instance: TypeDecl<'a> = TypeDecl::of(self.decl(sym));
        let Some(generic) = instance.origin() else { return };
        self.request_attachments(sym, instance);
        let mut hooks: HookSet = self.hooks_of_generic(generic);
        for hook in Hook::ALL {
            let args: &[Node<'a>] = instance.typevars.kids_from(1);
            hooks[hook] = hooks[hook].map(|routine| self.request_instance(routine, args, instance.name.pos()));
        }
        if hooks.routines().next().is_some() {
            self.attachments.hooks.insert(sym, hooks);
        }
    }
}
