//! Calls: how each argument is passed, what becomes of a `var` result, and the callee's effects.

use aowlsem_ir::{Classify, Local, Signature, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Lowering;
use super::routines::{Rights, has_side_effects};
use super::walk::Want;

impl<'a> Lowering<'_, 'a> {
    /// Lowers a call. `binding` is the variable that it initialises, which may be a view of something immutable as
    /// long as nothing is changed through it.
    pub(super) fn call(&mut self, call: Node<'a>, want: Want, binding: Option<Sym>) -> Node<'a> {
        let callee: Node<'a> = call.kid(0);
        let callee_type: Node<'a> = self.program.type_of(&mut self.locals, callee);
        let Some(routine) = self.program.routine_type(callee_type) else { return self.values(call) };
        let Signature { params, result, pragmas } = Signature::of(routine);
        if !self.frame.rights.contains(Rights::SIDE_EFFECTS) && has_side_effects(callee_type.tag(), pragmas) {
            self.report_impure_call(call, routine);
        }
        if !self.frame.rights.contains(Rights::RAISE) && pragmas.has_pragma(Tag::Raises) {
            self.report_raising_call(call);
        }
        // The output gives a call the position of its callee.
        let lowered: Node<'a> = self.arguments(call, params).at(callee.pos());
        let returns_address: bool = matches!(result.tag(), Tag::Mut | Tag::Lent);
        match want {
            Want::Value | Want::Yielded if returns_address => {
                return self.arena.tree(Tag::HiddenDeref, call.pos(), &[lowered]);
            }
            Want::Value | Want::Yielded => {}
            Want::Borrowed if returns_address => {}
            _ if !returns_address && !self.is_view(result) => self.report_temporary(call, want),
            _ if self.has_mutable_subject(call) => {}
            _ => match (binding.filter(|_| returns_address), self.immutable_root(call)) {
                (Some(view), _) => drop(self.read_only_views.insert(view, call.pos())),
                (None, Some(root)) => self.report_immutable_argument(call, root, want),
                (None, None) => self.report_ownerless_result(call),
            },
        }
        lowered
    }

    fn arguments(&mut self, call: Node<'a>, params: Node<'a>) -> Node<'a> {
        let mut next_param: usize = 0;
        self.arena.map_indexed(call, |index, argument| {
            if index == 0 {
                return self.value(argument);
            }
            let ty: Node<'a> = Local::of(params.kid(next_param)).ty;
            next_param += usize::from(!ty.is(Tag::Varargs));
            if !ty.is_reference() {
                return self.lower(argument, Want::Value, ty);
            }
            self.check_not_read_only_view(argument);
            self.lower(argument, Want::Mutable, ty)
        })
    }
}
