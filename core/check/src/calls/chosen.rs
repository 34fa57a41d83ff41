//! The call of the overload that has won.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Routine, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Sym, Tag};

use super::Call;
use super::candidates::{Candidate, Origin};
use super::signature::Match;
use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::errors::Problem;
use crate::pragmas::OPERAND_TYPE;

/// Whether a magic has rules of its own, so that the signature that declares it does not tell its type.
fn has_own_rules(magic: Tag) -> bool {
    use Tag::*;
    matches!(magic, Defined | Declared | AstToStr | Compiles | Typeof | Is | InternalTypeName | BindSym | BindSymName)
        || matches!(magic, Low | High | Sizeof | EnumToStr | DefaultObj | DefaultTuple | DefaultDistinct)
        || matches!(magic, Addr | Deref | ArrayAt | TupleAt | ProcCall | Delay)
}

impl<'a> Checker<'a> {
    pub(super) fn call_chosen(&mut self, call: &Call<'a>, found: &mut Match<'a>) -> Typed<'a> {
        let candidate: Candidate<'a> = found.candidate;
        if candidate.is_expanded() {
            // The expansion declares again whatever the arguments declare.
            self.scopes.roll_back(call.scope_mark);
        }
        let real: Option<Sym> = candidate.routine().filter(|_| candidate.origin != Origin::Concept);
        let magic: Option<Node<'a>> = real.and_then(|sym| self.decl(sym).magic());
        let mut parts = NodeList::new();
        match magic {
            Some(magic) => parts.extend(self.magic_operand(magic, found)),
            None => parts.push(self.chosen_callee(call, &candidate)),
        }
        self.pass_arguments(call, found, &mut parts);
        let tag: Tag = magic.map_or(call.node.tag(), Node::tag);
        let build = |checker: &Self, parts: &[Node<'a>]| checker.arena.tree(tag, call.node.pos(), parts);
        let generic_args: NodeList<'a> = match self.complete_inference(found, call.expected) {
            Ok(generic_args) => generic_args,
            Err(typevar) => return self.uninferred(call, &candidate, typevar, build(self, &parts)),
        };
        let (bindings, result) = (&found.fit.bindings, candidate.result());
        let ty: Node<'a> = match (candidate.kind, candidate.sym) {
            (Tag::Template, Some(template)) => {
                let (node, first_vararg) = (build(self, &parts), found.varargs.as_ref().map(|varargs| varargs.start));
                let matched =
                    crate::templates::TemplateCall { template, node, first_vararg, bindings, result_type: result };
                return self.expand_template(&matched, call.expected, call.allow);
            }
            (Tag::Macro, Some(sym)) => {
                let written: NodeList<'a> = call.args.iter().map(|arg| arg.written).collect();
                return self.expand_macro(sym, build(self, &parts), &written, call.expected);
            }
            _ if magic.is_some() && has_own_rules(tag) => return self.recheck(call, build(self, &parts)),
            (Tag::Iterator, Some(sym)) if !call.allow.contains(Allow::ITERATOR) => {
                let message: String =
                    format!("`{}` is an iterator, so only a `for` loop can call it", self.show_sym(sym));
                return call
                    .failed(self.fail(Problem::error(Code::Misplaced, call.node.pos(), message), build(self, &parts)));
            }
            _ if bindings.is_empty() => self.annotation(result, TypePlace::Result).ty,
            (_, Some(generic)) if magic.is_none() && self.generic_depth == 0 && !generic_args.is_empty() => {
                let instance: Sym = self.request_instance(generic, &generic_args, call.node.pos());
                if parts[0].is(Tag::Sym) {
                    parts[0] = Node::sym(instance, parts[0].pos());
                }
                let result: Node<'a> = Routine::of(self.decl(instance)).result;
                self.annotation(result, TypePlace::Result).ty
            }
            (_, sym) => {
                if let Some((generic, written)) = sym.zip(call.generic_args).filter(|_| magic.is_none()) {
                    let pos: Pos = call.callee.node.pos();
                    parts[0] = self.arena.joined(Tag::At, pos, &[Node::sym(generic, pos)], written);
                }
                if result.is_empty() { result } else { self.instantiate_type(result, bindings) }
            }
        };
        self.coerce(Typed::new(build(self, &parts), ty), call.expected)
    }

    fn chosen_callee(&mut self, call: &Call<'a>, candidate: &Candidate<'a>) -> Node<'a> {
        let written: Node<'a> = call.callee.node;
        match candidate.sym {
            // The overloads that are visible here must still be so in the instance.
            Some(_) if candidate.origin == Origin::Concept && written.is_choice() => written,
            Some(sym) if candidate.origin == Origin::Concept => Node::ident(self.base_name(sym), written.pos()),
            Some(sym) if candidate.kind.is_routine() || written.is_choice() => Node::sym(sym, written.pos()),
            _ => written,
        }
    }

    /// What the tree of a magic holds before its arguments.
    fn magic_operand(&mut self, magic: Node<'a>, found: &Match<'a>) -> Option<Node<'a>> {
        if magic.kid(0).as_int()? != OPERAND_TYPE {
            return Some(magic.kid(0));
        }
        let (ty, bindings) = (Local::of(*found.candidate.params().first()?).ty, &found.fit.bindings);
        Some(if bindings.is_empty() { ty } else { self.instantiate_type(ty, bindings) }.unmodified())
    }

    /// As `inferred_args`, after taking from the expected type what the arguments have left open.
    pub(super) fn complete_inference(
        &mut self,
        found: &mut Match<'a>,
        expected: Node<'a>,
    ) -> Result<NodeList<'a>, Node<'a>> {
        self.inferred_args(found).or_else(|typevar| {
            let result: Node<'a> = found.candidate.result();
            if expected.is_void() || expected.is(Tag::Auto) || result.is_empty() || self.mentions_typevar(expected) {
                return Err(typevar);
            }
            found.fit.bindings = self.infer_further(found.fit.bindings.clone(), result, expected).ok_or(typevar)?;
            self.inferred_args(found)
        })
    }

    /// A call with a generic parameter that nothing binds. Only `@[]` may stay so, until it meets its type.
    fn uninferred(
        &mut self,
        call: &Call<'a>,
        candidate: &Candidate<'a>,
        typevar: Node<'a>,
        node: Node<'a>,
    ) -> Typed<'a> {
        if candidate.sym.is_some_and(|sym| self.makes_empty_seq(sym))
            && (call.allow.contains(Allow::EMPTY)
                || [Sym::SEQ, Sym::OPEN_ARRAY]
                    .iter()
                    .any(|&kind| self.element_behind_aliases(call.expected, kind).is_some()))
        {
            return self.coerce(Typed::unknown(node), call.expected);
        }
        call.failed(self.cannot_infer(candidate, typevar, node))
    }
}
