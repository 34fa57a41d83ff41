//! Instances of generic routines.

use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Routine, Stage};
use aowlsem_nif::{Node, Pos, Sym, Tag};

use super::substitute::Substitution;
use super::{Bindings, Request};
use crate::checker::Checker;
use crate::decls::Pass;

impl<'a> Checker<'a> {
    /// The instance of a generic routine for `args`, one for each generic parameter. Its declaration is published
    /// at once, with the signature substituted but not checked; its body is queued.
    pub fn request_instance(&mut self, generic: Sym, args: &[Node<'a>], pos: Pos) -> Sym {
        let application: Node<'a> = self.arena.joined(Tag::At, pos, &[Node::sym(generic, pos)], args);
        let (sym, hash) = self.instance_for(generic, application);
        if hash.is_some() {
            let generic = Routine { export: Node::EMPTY, body: Node::EMPTY, ..Routine::of(self.decl(generic)) };
            let signature: Node<'a> = self.substituted_routine(generic, sym, application);
            self.publish(sym, signature, Stage::Complete);
            match self.runaway(application) {
                Some(error) => self.instances.failures.push(error),
                None => {
                    self.trace.push(pos);
                    let trace: &[Pos] = self.arena.bump().alloc_slice_copy(&self.trace);
                    self.trace.pop();
                    self.instances.routine_queue.push_back(Request { sym, application, trace });
                }
            }
        }
        sym
    }

    pub(super) fn substituted_routine(&mut self, generic: Routine<'a>, sym: Sym, application: Node<'a>) -> Node<'a> {
        let bindings: Bindings<'a> = Bindings::zip(generic.typevars, application.kids_from(1));
        let mut substitution = Substitution::new(&bindings, None);
        let own_parts = [generic.params, generic.result, generic.pragmas, generic.effects, generic.body];
        let [params, result, pragmas, effects, body] = own_parts.map(|part| self.substitute(part, &mut substitution));
        self.numbering.unchecked.extend(substitution.renamed.values());
        let (name, export) = (
            Node::sym_def(sym, application.pos()),
            if generic.export.is_tree() { generic.export } else { Node::EMPTY },
        );
        // A generic that could not be loaded has no kind. The fault in its file is reported.
        self.arena.tree(
            if generic.kind.is_atom() { Tag::Proc } else { generic.kind },
            application.pos(),
            &[name, export, generic.pattern, application, params, result, pragmas, effects, body],
        )
    }

    /// Checks the queued instances, and those that they ask for, in the order of asking.
    pub fn check_queued_instances(&mut self, output: &mut Vec<Node<'a>>) {
        while let Some(Request { sym, application, trace }) = self.instances.routine_queue.pop_front() {
            let Some(generic) = application.kid(0).as_sym().map(|generic| self.whole_decl(generic)) else { continue };
            // An error in the generic would only be repeated.
            if generic.has_error() || application.has_error() {
                continue;
            }
            self.instances.traces.0.push((sym, trace));
            self.budget.start_unit(application.pos());
            let outer: Vec<Pos> = std::mem::replace(&mut self.trace, trace.to_vec());
            let instance: Node<'a> = self.substituted_routine(Routine::of(generic), sym, application);
            output.push(self.routine(instance, Pass::Instance, AUTO).node);
            self.trace = outer;
        }
        output.append(&mut self.instances.failures);
    }
}
