//! Constant expressions that folding cannot compute.

use aowlsem_diag::Code;
use aowlsem_eval::Evaluator;
use aowlsem_ir::{Classify, Local, Stage, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::scratch::Scratch;
use super::task::{Attempt, Route, Task};
use crate::checker::{Checker, TypePlace};
use crate::errors::Problem;
use crate::lower::Attachments;

impl<'a> Checker<'a> {
    /// The value of a checked expression of type `ty`, as a literal or a constructor of such, or an error.
    pub fn run_expression(&mut self, node: Node<'a>, ty: Node<'a>) -> Node<'a> {
        if self.generic_depth > 0 && self.depends_on_parameter(node) {
            return self.error(Code::NotConstant, node, "this expression depends on a generic parameter");
        }
        let pos: Pos = node.pos().or(self.trace.last().copied().unwrap_or(Pos::NONE));
        let subject: String = match self.name_of(node.kid(0).peel(Tag::At)).filter(|_| node.is_call()) {
            Some(routine) => format!("the compile-time call of `{}`", self.show_name(routine)),
            None => "the compile-time block".to_owned(),
        };
        let task = Task { code: Code::EvaluationFailed, subject, pos, folder: self.folder_of(pos) };
        let value: Attempt<Node<'a>> = self.perform(&task, |checker, route| checker.compute(&task, route, node, ty));
        value.unwrap_or_else(|problem| self.fail(*problem, node))
    }

    fn depends_on_parameter(&mut self, node: Node<'a>) -> bool {
        node.any(&mut |part| self.decl_of(part).is_typevar())
    }

    fn compute(&mut self, task: &Task, route: Route, node: Node<'a>, ty: Node<'a>) -> Attempt<Node<'a>> {
        let mut scratch: Scratch<'a> = self.scratch(task.pos);
        // Inside a generic, and with explicit generic arguments, a call does not name its instance yet.
        let is_open: bool = self.generic_depth > 0 || node.kid(0).is(Tag::At);
        let variable: Node<'a> = self.lend(&mut scratch, |scratch| scratch.variable_for(task, node, ty, is_open))?;
        let computed: Attempt<Node<'a>> = match route {
            Route::Interpreted => self.interpret_value(task, &mut scratch, variable),
            Route::Native => self.value_from_native_run(task, &mut scratch, variable),
        };
        let value: Node<'a> = computed.map_err(|problem| scratch.blamed(problem))?;
        let value: Node<'a> = self.plain(value);
        let is_scratch_work =
            |sym: Sym| self.symbols().module(sym) == Some(self.module) && self.stage(sym) <= Stage::Missing;
        if value.any(&mut |part| part.as_sym().is_some_and(is_scratch_work)) {
            return Err(task.failed("its value names something that exists only while it is computed"));
        }
        Ok(value)
    }

    fn interpret_value(&mut self, task: &Task, scratch: &mut Scratch<'a>, variable: Node<'a>) -> Attempt<Node<'a>> {
        let lowered: Local<'a> = self.lend(scratch, |scratch| scratch.lowered_variable(task, variable))?;
        let mut evaluator = Evaluator::new(self.host.compile_time().engine);
        let outcome = self.interpret(task, &[], |checker, sandbox| {
            checker.lend(scratch, |scratch| evaluator.evaluate(scratch, sandbox, lowered.value, lowered.ty))
        });
        outcome.map(|(value, _)| value)
    }

    /// A computed value in the form that folding gives: without suffixes and conversions to distinct types.
    fn plain(&self, value: Node<'a>) -> Node<'a> {
        match value.tag() {
            Tag::Suffixed => value.kid(0),
            Tag::DistinctConv | Tag::Conv => self.plain(value.kid(1)),
            // An empty seq has storage all the same.
            Tag::Nil if value.kid(0).pointee().is(Tag::UncheckedArray) => {
                let storage: Node<'a> = self.arena.tree(Tag::ArrayConstr, Pos::NONE, &[value.kid(0).pointee()]);
                self.arena.tree(Tag::Addr, Pos::NONE, &[storage])
            }
            Tag::Nil => Node::leaf(Tag::Nil, Pos::NONE),
            _ if value.is_type() => value,
            _ => self.arena.map(value, |part| self.plain(part)),
        }
    }
}

impl<'a> Scratch<'a> {
    /// A published `let` that holds the value of `node`.
    fn variable_for(&mut self, task: &Task, node: Node<'a>, ty: Node<'a>, is_open: bool) -> Attempt<Node<'a>> {
        let checker: &mut Checker<'a> = &mut self.checker;
        let (value, ty) = if is_open {
            let checked = checker.scoped(|checker| checker.infer(node));
            (checked.node, checked.ty.unmodified())
        } else {
            // The result type of an instance is only substituted.
            (node, checker.annotation(ty, TypePlace::Annotation).ty)
        };
        if let Some(flaw) = checker.first_problem(value) {
            return Err(task.flawed(flaw));
        }
        if ty.is_void() || ty.is(Tag::Auto) {
            return Err(task.failed("it has no value"));
        }
        let name: Name = checker.intern("`value");
        let sym: Sym = checker.new_local(name);
        let decl: Node<'a> = checker.quote("(let $0 . . $1 $2)", task.pos, &[Node::sym_def(sym, task.pos), ty, value]);
        checker.publish(sym, decl, Stage::Complete);
        Ok(decl)
    }

    fn lowered_variable(&mut self, task: &Task, variable: Node<'a>) -> Attempt<Local<'a>> {
        // The handler lets it call routines that raise.
        let guarded: Node<'a> =
            self.checker.quote("(stmts (try (stmts $0) (except . (stmts))))", task.pos, &[variable]);
        match self.lower(guarded, Attachments::default()) {
            (_, Some(flaw)) => Err(task.flawed(flaw)),
            (lowered, None) => Ok(Local::of(lowered.kid(0).kid(0).kid(0))),
        }
    }

    /// `problem`, pointing to the error in a declaration if that is its cause. Such an error has a report of its own.
    pub fn blamed(&self, problem: Box<Problem>) -> Box<Problem> {
        match self.flaws.iter().find(|(message, _)| problem.message.ends_with(message)) {
            Some((_, flaw)) => Box::new(problem.label(flaw.place, "the error is here").consequence_if(true)),
            None => problem,
        }
    }
}
