//! Instances that are finished out of turn, because they are to be run at compile time.

use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Hook, HookSet, Routine, TypeDecl};
use aowlsem_nif::{Node, Sym};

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
