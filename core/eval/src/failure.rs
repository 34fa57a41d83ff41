//! Why code stopped before its end.

use std::fmt;

use aowlsem_nif::{Pos, Sym};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Limit {
    Steps(u64),
    Depth(usize),
    Stack,
    Memory(u64),
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Cause {
    /// The code ended the process, as `quit`, a failed assertion and an index error do. It has printed why.
    Exit(i32),
    Abort,
    /// An error that nothing caught, by the name of its code.
    Raised(String),
    Limit(Limit),
    /// A stray pointer, a division by zero or the like.
    Fault(String),
    /// Something that a native build could run, but the engines cannot.
    Unsupported(String),
    /// Something that cannot be run at all, such as a routine without a body.
    Invalid(String),
}

/// A routine that was running, and where. Top-level code has no routine.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CallFrame {
    pub routine: Option<Sym>,
    pub pos: Pos,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Failure {
    pub cause: Cause,
    /// The innermost calls, innermost first.
    pub trace: Vec<CallFrame>,
    /// How many outer calls the trace leaves out.
    pub omitted: usize,
}

pub type Outcome<T> = Result<T, Box<Failure>>;

impl Failure {
    const MAX_TRACE: usize = 32;

    /// A line for each call of the trace that `show` has words for.
    pub fn notes(&self, mut show: impl FnMut(CallFrame) -> Option<String>) -> Vec<String> {
        let lines = self.trace.chunk_by(|a, b| a == b).filter_map(|repeats| {
            let times: String = if repeats.len() > 1 { format!(", {} times", repeats.len()) } else { String::new() };
            Some(format!("at {}{times}", show(repeats[0])?))
        });
        lines.chain((self.omitted > 0).then(|| format!("and {} more calls", self.omitted))).collect()
    }

    /// How to raise the limit that was reached, if there is a way.
    pub fn help(&self) -> Option<String> {
        let option: &str = match self.cause {
            Cause::Limit(Limit::Steps(_)) => "--maxSteps",
            Cause::Limit(Limit::Depth(_)) => "--maxDepth",
            Cause::Limit(Limit::Memory(_)) => "--maxMemory",
            _ => return None,
        };
        Some(format!("`{option}:N` sets this limit"))
    }

    pub(crate) fn add_frame(&mut self, routine: Option<Sym>, pos: Pos) {
        if self.trace.len() < Self::MAX_TRACE {
            self.trace.push(CallFrame { routine, pos });
        } else {
            self.omitted += 1;
        }
    }
}

impl From<Cause> for Box<Failure> {
    #[cold]
    fn from(cause: Cause) -> Self {
        Box::new(Failure { cause, trace: Vec::new(), omitted: 0 })
    }
}

#[cold]
pub fn fault<T>(problem: impl Into<String>) -> Outcome<T> {
    Err(Cause::Fault(problem.into()).into())
}

#[cold]
pub fn unsupported<T>(problem: impl Into<String>) -> Outcome<T> {
    Err(Cause::Unsupported(problem.into()).into())
}

#[cold]
pub fn invalid<T>(problem: impl Into<String>) -> Outcome<T> {
    Err(Cause::Invalid(problem.into()).into())
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Exit(status) => write!(f, "the code quit with status {status}"),
            Cause::Abort => write!(f, "the code aborted"),
            Cause::Raised(name) => write!(f, "nothing caught the error `{name}`"),
            Cause::Limit(Limit::Steps(steps)) => write!(f, "the code ran for more than {steps} steps"),
            Cause::Limit(Limit::Depth(depth)) => write!(f, "calls nest more than {depth} deep"),
            Cause::Limit(Limit::Stack) => write!(f, "the stack is full"),
            Cause::Limit(Limit::Memory(bytes)) => write!(f, "the code needs more than {bytes} bytes of memory"),
            Cause::Fault(problem) | Cause::Unsupported(problem) | Cause::Invalid(problem) => f.write_str(problem),
        }
    }
}
