//! One run of compile-time code: the choice of its route, the files that it sees, and the wording of its failure.

use std::path::Path;

use aowlsem_diag::{Code, Diagnostic};
use aowlsem_eval::{CallFrame, Cause, Failure, Sandbox};
use aowlsem_nif::Pos;

use super::{CompileTime, MacroMode, NativeProgram, NativeRun};
use crate::checker::Checker;
use crate::errors::Problem;

/// The files of the protocol, in the order of a program's arguments. No real file has such a name.
pub const INPUT: &[u8] = b"<input>.nif";
pub const ANSWER: &[u8] = b"<answer>.nif";
pub const SECOND_INPUT: &[u8] = b"<types>.nif";

/// How many of the last lines that failed code printed are shown.
const SHOWN_LINES: usize = 20;

pub type Attempt<T> = Result<T, Box<Problem>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Interpreted,
    Native,
}

pub struct Task {
    /// The code of its failures, other than limits.
    pub code: Code,
    /// Such as "the macro `m`".
    pub subject: String,
    pub pos: Pos,
    /// Where its relative paths start.
    pub folder: String,
}

impl Task {
    pub fn failed(&self, reason: impl std::fmt::Display) -> Box<Problem> {
        Box::new(Problem::error(self.code, self.pos, format!("{} failed: {reason}", self.subject)))
    }

    /// The failure for an error in the code that was to be run.
    pub fn flawed(&self, flaw: Problem) -> Box<Problem> {
        let message: String = format!("{} cannot be run: {}", self.subject, flaw.message);
        let code: Code = if flaw.code == Code::EvaluationLimit { flaw.code } else { self.code };
        let problem = Problem { notes: flaw.notes, helps: flaw.helps, ..Problem::error(code, self.pos, message) };
        Box::new(problem.label(flaw.place, "the error is here"))
    }

    /// The failure for errors in other files, or of a tool.
    pub fn blocked(&self, diagnostics: &[Diagnostic]) -> Box<Problem> {
        let mut problem = Problem::error(self.code, self.pos, format!("{} cannot be built", self.subject));
        for Diagnostic { place, message, helps, .. } in diagnostics {
            let at: String = if place.line == 0 { String::new() } else { format!("{}:{}: ", place.file, place.line) };
            problem.notes.push(format!("{at}{message}"));
            problem.helps.extend_from_slice(helps);
        }
        Box::new(problem)
    }
}

/// The command line of a program that gets this many inputs.
pub fn arguments(inputs: usize) -> Vec<Vec<u8>> {
    [b"aowlsem", INPUT, ANSWER, SECOND_INPUT][..2 + inputs].iter().map(|word| word.to_vec()).collect()
}

fn printed_notes(stdout: &[u8], stderr: &[u8]) -> Vec<String> {
    let printed: String = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let shorten = |line: &&str| format!("it printed: {}", &line[..line.floor_char_boundary(500)]);
    lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(shorten).collect()
}

impl<'a> Checker<'a> {
    /// Calls `run` for the route that `--macros` chooses, and for the native one if that may take over.
    pub(super) fn perform<T>(
        &mut self,
        task: &Task,
        mut run: impl FnMut(&mut Self, Route) -> Attempt<T>,
    ) -> Attempt<T> {
        let CompileTime { mode, is_verbose, .. } = self.host.compile_time();
        let mut take = |checker: &mut Self, route: Route| {
            if is_verbose {
                let how: &str = if route == Route::Native { "building" } else { "interpreting" };
                checker.host.log(&format!("{}: {how} {}\n", checker.show_place(task.pos), task.subject));
            }
            run(checker, route)
        };
        match mode {
            MacroMode::Off => {
                let message: String = format!("{} must be run, which `--macros:off` forbids", task.subject);
                Err(Box::new(Problem::error(task.code, task.pos, message)))
            }
            MacroMode::Compiled => take(self, Route::Native),
            MacroMode::Auto | MacroMode::Interp => match take(self, Route::Interpreted) {
                Err(problem) if problem.code == Code::Unsupported && mode == MacroMode::Auto => {
                    take(self, Route::Native).map_err(|failure| {
                        Box::new(failure.note(format!("it had to be built, because interpreting {}", problem.message)))
                    })
                }
                Err(problem) if problem.code == Code::Unsupported => {
                    Err(Box::new(Problem { code: task.code, ..*problem }.help("`--macros:auto` builds it natively")))
                }
                outcome => outcome,
            },
        }
    }

    /// Gives `run` a sandbox that holds `inputs` and can read the machine's files. Gives its result and its answer.
    pub(super) fn interpret<T>(
        &mut self,
        task: &Task,
        inputs: &[Vec<u8>],
        run: impl FnOnce(&mut Self, &mut Sandbox<'_>) -> Result<T, Box<Failure>>,
    ) -> Attempt<(T, Option<Vec<u8>>)> {
        let host = self.host;
        let mut sandbox = Sandbox::reading_from(|path| {
            let path: &str = str::from_utf8(path).ok().filter(|_| path != ANSWER)?;
            host.read_file(Path::new(&task.folder).join(path).to_str()?)
        });
        sandbox.files.extend([INPUT, SECOND_INPUT].map(<[u8]>::to_vec).into_iter().zip(inputs.iter().cloned()));
        let outcome: Result<T, Box<Failure>> = run(self, &mut sandbox);
        host.log(&sandbox.trace);
        match outcome {
            Ok(value) => {
                self.pass_on_output(task, &sandbox.stdout, &sandbox.stderr);
                Ok((value, sandbox.files.remove(ANSWER)))
            }
            Err(failure) => Err(self.describe(task, &failure, printed_notes(&sandbox.stdout, &sandbox.stderr))),
        }
    }

    pub(super) fn run_natively(
        &mut self,
        task: &Task,
        program: NativeProgram<'_>,
        inputs: &[Vec<u8>],
    ) -> Attempt<NativeRun> {
        let run: NativeRun =
            self.host.run_natively(program, inputs, &task.folder).map_err(|diagnostics| match &diagnostics[..] {
                [limit] if limit.code == Code::EvaluationLimit => {
                    Box::new(Problem { code: limit.code, helps: limit.helps.clone(), ..*task.failed(&limit.message) })
                }
                _ => task.blocked(&diagnostics),
            })?;
        match &run.failure {
            Some(reason) => {
                Err(Box::new(Problem { notes: printed_notes(&run.stdout, &run.stderr), ..*task.failed(reason) }))
            }
            None => Ok(run),
        }
    }

    /// As with nimsem, only what a plugin prints is shown unasked.
    pub(super) fn pass_on_output(&self, task: &Task, stdout: &[u8], stderr: &[u8]) {
        if task.code == Code::PluginFailed || self.host.compile_time().is_verbose {
            self.host.log(&String::from_utf8_lossy(&[stdout, stderr].concat()));
        }
    }

    fn describe(&self, task: &Task, failure: &Failure, printed: Vec<String>) -> Box<Problem> {
        let code: Code = match failure.cause {
            Cause::Limit(_) => Code::EvaluationLimit,
            Cause::Unsupported(_) => Code::Unsupported,
            _ => task.code,
        };
        let mut problem = Problem { code, notes: printed, ..*task.failed(&failure.cause) };
        let show =
            |CallFrame { routine, pos }| Some(format!("{} in `{}`", self.show_place(pos), self.show_sym(routine?)));
        problem.notes.extend(failure.notes(show));
        problem.helps.extend(failure.help());
        Box::new(problem)
    }

    fn show_place(&self, pos: Pos) -> String {
        let place = self.positions().place(pos.or(self.trace.last().copied().unwrap_or(Pos::NONE)));
        place
            .map_or_else(|| "an unknown place".into(), |place| format!("{}:{}", self.show_name(place.file), place.line))
    }
}
