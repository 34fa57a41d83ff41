//! Calls of macros. Arguments and result travel as NIF text, which `std/macros` itself reads and writes.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Routine};
use aowlsem_nif::{Node, NodeList, Pos, Reader, Sym, Tag, write_tree};

use super::macro_program::MacroProgram;
use super::task::{Attempt, Route, Task};
use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// Expands and checks a resolved call of a macro. `args` are the arguments as they were written.
    pub fn expand_macro(&mut self, sym: Sym, call: Node<'a>, args: &[Node<'a>], expected: Node<'a>) -> Typed<'a> {
        let pos: Pos = call.pos().or(self.trace.last().copied().unwrap_or(Pos::NONE));
        let subject: String = format!("the macro `{}`", self.show_sym(sym));
        let task = Task { code: Code::MacroFailed, subject, pos, folder: self.host.working_dir().to_owned() };
        let mut args: NodeList<'a> = NodeList::from_slice(args);
        args.extend(
            Routine::of(self.decl(sym)).params.kids_from(args.len()).iter().map(|param| Local::of(*param).value),
        );
        let input: Vec<u8> = write_tree(self.pools, self.arena.tree(Tag::Stmts, call.pos(), &args));
        match self.perform(&task, |checker, route| checker.run_macro(&task, route, sym, &input)) {
            Ok(expansion) => self.expanding(sym, call, expected, |checker| checker.infer(expansion)),
            Err(problem) => Typed::unknown(self.fail(*problem, Node::EMPTY)),
        }
    }

    fn run_macro(&mut self, task: &Task, route: Route, sym: Sym, input: &[u8]) -> Attempt<Node<'a>> {
        let mut program: MacroProgram<'a> = match self.executions.macros.remove(&sym) {
            Some(program) => program,
            None => self.macro_program(task, sym)?,
        };
        let answer: Attempt<Option<Vec<u8>>> = self.answer_of_macro(task, route, &mut program, &[input.to_vec()]);
        let answer: Attempt<Option<Vec<u8>>> = answer.map_err(|problem| program.scratch.blamed(problem));
        self.executions.macros.insert(sym, program);
        let answer: Vec<u8> = answer?.ok_or_else(|| task.failed("it ended without a result"))?;
        Reader::new(&answer, self.module, self.program.pools, self.arena)
            .module()
            .map_err(|cause| task.failed(format_args!("its result is not a tree: {cause}")))
    }

    fn answer_of_macro(
        &mut self,
        task: &Task,
        route: Route,
        program: &mut MacroProgram<'a>,
        inputs: &[Vec<u8>],
    ) -> Attempt<Option<Vec<u8>>> {
        let MacroProgram { scratch, evaluator, call } = program;
        if route == Route::Native {
            let run = self.run_standalone(task, scratch, *call, inputs)?;
            self.pass_on_output(task, &run.stdout, &run.stderr);
            return Ok(run.answer);
        }
        let outcome = self.interpret(task, inputs, |checker, sandbox| {
            checker.lend(scratch, |scratch| evaluator.evaluate(scratch, sandbox, *call, Node::EMPTY))
        });
        outcome.map(|(_, answer)| answer)
    }
}
