//! Expanding a template: its checked body with the arguments put in, checked again.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Routine, Stage, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Sym, Tag};

use super::UntypedBody;
use crate::checker::{Allow, Checker, RoutineState, Typed};
use crate::errors::Problem;
use crate::generics::Bindings;
use crate::limits::{MAX_EXPANSION_DEPTH, MAX_EXPANSION_OVERRUNS};

/// A call that overload resolution has matched to a template.
pub struct TemplateCall<'s, 'a> {
    pub template: Sym,
    /// The call with its matched arguments.
    pub node: Node<'a>,
    /// The first of the arguments that `unpack` yields.
    pub first_vararg: Option<usize>,
    pub bindings: &'s Bindings<'a>,
    pub result_type: Node<'a>,
}

struct Expansion<'s, 'a> {
    /// The argument for each parameter, and for the variable of a loop over `unpack`.
    arguments: Bindings<'a>,
    generic_arguments: &'s Bindings<'a>,
    varargs: &'a [Node<'a>],
    renamed: rustc_hash::FxHashMap<Sym, Sym>,
}

impl<'a> Checker<'a> {
    /// Expands and checks a call of a template, and coerces it to the template's result type and then to `expected`.
    pub fn expand_template(&mut self, call: &TemplateCall<'_, 'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let pos: Pos = call.node.pos();
        self.expanding(call.template, call.node, expected, |checker| {
            checker.expanded.push(Node::sym(call.template, pos));
            let decl: Node<'a> = checker.template_with_body(call.template);
            let expansion: Node<'a> = match Routine::of(decl).pragmas.pragma(Tag::Plugin) {
                Some(plugin) => match checker.expand_template_plugin(plugin.kid(0), call.node) {
                    Ok(expansion) => expansion,
                    Err(finished) => return finished,
                },
                None => checker.expansion_of(Routine::of(decl), call),
            };
            let value: Typed<'a> = checker.expr(expansion, AUTO, allow);
            if call
                .result_type
                .as_sym()
                .and_then(|param| call.bindings.get(param))
                .is_some_and(|ty| checker.is_open_length(ty))
            {
                // The result is an index of an array whose index type is still spelled as a length.
                return Typed { ty: checker.int_type(), ..value };
            }
            // A template without a result type passes on the value of its argument. Its place says if that is used.
            if call.result_type.is_void() && !checker.is_discardable(value.node) {
                return value;
            }
            let is_generic: bool = !call.bindings.is_empty() && !call.result_type.is_empty();
            let result_type: Node<'a> =
                if is_generic { checker.instantiate_type(call.result_type, call.bindings) } else { call.result_type };
            checker.template_result(value, result_type)
        })
    }

    /// Runs `expand` for a `call` of the template or macro `sym`, within the limit on nesting, and coerces the result.
    pub fn expanding(
        &mut self,
        sym: Sym,
        call: Node<'a>,
        expected: Node<'a>,
        expand: impl FnOnce(&mut Self) -> Typed<'a>,
    ) -> Typed<'a> {
        if self.template_depth == 0 {
            self.expansion_overruns = 0;
        }
        if self.template_depth >= MAX_EXPANSION_DEPTH || self.expansion_overruns >= MAX_EXPANSION_OVERRUNS {
            let problem =
                Problem::error(Code::LimitExceeded, call.pos(), format!("`{}` keeps expanding", self.show_sym(sym)))
                    .note(format!("expansions may nest {MAX_EXPANSION_DEPTH} deep"))
                    .consequence_if(self.expansion_overruns > 0);
            self.expansion_overruns += 1;
            return Typed::unknown(self.fail(problem, Node::EMPTY));
        }
        let decl_pos: Pos = self.decl(sym).pos();
        self.template_depth += 1;
        self.trace.push(call.pos());
        self.push_author(sym, decl_pos);
        let value: Typed<'a> = expand(self);
        self.authors.pop();
        let fitted = Typed { kind: value.kind, ..self.typed_as(value.node, value.ty, expected) };
        self.trace.pop();
        self.template_depth -= 1;
        if fitted.node.is(Tag::Err) && !value.node.is(Tag::Err) && call.pos().is_known() {
            // The expansion is sound: it is the use that has the wrong type.
            self.problem_of(fitted.node)
                .into_iter()
                .for_each(|problem| problem.place = problem.trace.pop().unwrap_or(problem.place));
        }
        fitted
    }

    /// The template's declaration. One that is used above its own place has the names in its body bound now.
    fn template_with_body(&mut self, sym: Sym) -> Node<'a> {
        let decl: Node<'a> = self.whole_decl(sym);
        let template: Routine<'a> = Routine::of(decl);
        if self.stage(sym) != Stage::Declared || template.body.is_empty() {
            return decl;
        }
        let state = RoutineState { is_generic: true, loop_depth: 1, ..RoutineState::new(Tag::Template) };
        let outer: RoutineState<'a> = std::mem::replace(&mut self.routine, state);
        self.generic_depth += 1;
        let body: Node<'a> = self.scoped(|checker| {
            for formal in template.typevars.kids().iter().chain(template.params.kids()) {
                formal.declared_sym().inspect(|&sym| checker.scopes.add(checker.base_name(sym), sym, formal.tag()));
            }
            checker.untyped_body(template.body, UntypedBody::Template, &[template.typevars, template.params])
        });
        self.generic_depth -= 1;
        self.routine = outer;
        let decl: Node<'a> = self.arena.with_kid(decl, Routine::BODY, body);
        self.publish(sym, decl, Stage::Complete);
        decl
    }

    fn expansion_of(&mut self, template: Routine<'a>, call: &TemplateCall<'_, 'a>) -> Node<'a> {
        if template.body.is_empty() {
            let message: String = format!("`{}` has no body to expand here", self.show_sym(call.template));
            let problem = Problem::error(Code::Misplaced, call.node.pos(), message);
            return self
                .fail(problem.note("a template can call itself only if it is marked `{.untyped.}`"), Node::EMPTY);
        }
        let args: &'a [Node<'a>] = call.node.kids_from(1);
        let varargs: &'a [Node<'a>] = call.first_vararg.and_then(|first| args.get(first..)).unwrap_or(&[]);
        let arguments: Bindings<'a> = Bindings::zip(template.params, args);
        let mut expansion =
            Expansion { arguments, generic_arguments: call.bindings, varargs, renamed: Default::default() };
        let body: Node<'a> = self.expand_node(template.body, &mut expansion);
        self.numbering.unchecked.extend(expansion.renamed.values());
        body
    }

    #[inline(always)]
    fn expand_node(&mut self, node: Node<'a>, expansion: &mut Expansion<'_, 'a>) -> Node<'a> {
        if let Some(sym) = node.as_sym() {
            let renamed = || expansion.renamed.get(&sym).map(|&new| Node::sym(new, node.pos()));
            return expansion
                .arguments
                .get(sym)
                .or_else(renamed)
                .or_else(|| expansion.generic_arguments.get(sym))
                .unwrap_or(node);
        }
        if node.is_tree() || node.is(Tag::SymDef) { self.expand_within(node, expansion) } else { node }
    }

    fn expand_within(&mut self, node: Node<'a>, expansion: &mut Expansion<'_, 'a>) -> Node<'a> {
        if let Some(old) = node.as_sym_def() {
            let new: Sym = self.new_sym_like(old);
            expansion.renamed.insert(old, new);
            return Node::sym_def(new, node.pos());
        }
        let varargs: &'a [Node<'a>] = expansion.varargs;
        let each: NodeList<'a> = match (node.tag(), node.kid(0)) {
            (Tag::Unpack, wrapper) if wrapper.is_empty() => NodeList::from_slice(varargs),
            (Tag::Unpack, wrapper) => {
                varargs.iter().map(|&arg| self.arena.tree(Tag::Call, arg.pos(), &[wrapper, arg])).collect()
            }
            (Tag::For, iterator) if iterator.is(Tag::Unpack) => {
                let mut turn = |arg: &Node<'a>| {
                    node.kid(1).kid(0).declared_sym().inspect(|&variable| expansion.arguments.set(variable, *arg));
                    // Loops within loops multiply before anything is checked.
                    let body: Node<'a> = self.reuse(node.kid(2));
                    self.expand_node(body, expansion)
                };
                varargs.iter().take_while(|arg| !arg.is_empty()).map(&mut turn).collect()
            }
            // A field's name is looked up again, and may share its symbol with a parameter.
            (Tag::Dot | Tag::DerefDot, owner) if node.kids().len() > 2 => {
                return self.arena.with_kid(node, 0, self.expand_node(owner, expansion));
            }
            _ => return self.arena.map(node, |kid| self.expand_node(kid, expansion)),
        };
        each.iter().for_each(|&member| self.step(member));
        self.arena.splice(&each)
    }
}
