//! How code is run, and within which bounds.

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Engine {
    /// Walks the lowered trees as they are. It is the oracle for the VM.
    Tree,
    #[default]
    Vm,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Limits {
    /// A step is a call, a turn of a loop or a short stretch of either. None is no bound, and costs nothing.
    pub steps: Option<u64>,
    /// Calls in progress.
    pub depth: usize,
    /// Bytes of heap.
    pub memory: u64,
}

impl Limits {
    /// Stops an endless constant, macro or plugin within seconds.
    pub const COMPILE_TIME: Limits = Limits { steps: Some(200_000_000), depth: 100_000, memory: 1 << 30 };
    pub const PROGRAM: Limits = Limits { steps: None, depth: 1_000_000, memory: 8 << 30 };
}

/// What to tell [`crate::Host::trace`] about calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Trace {
    /// Print the call tree.
    pub calls: bool,
    /// Do not shorten values.
    pub full: bool,
    /// Leave out calls nested more deeply than this.
    pub depth: Option<usize>,
    /// Print totals by routine.
    pub profile: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Options {
    pub engine: Engine,
    pub limits: Limits,
    /// Whether array indices and `requires` clauses are checked.
    pub bound_checks: bool,
    pub trace: Trace,
    /// Whether to give [`crate::Host::record`] the run as NIF.
    pub record: bool,
}

impl Options {
    pub fn new(limits: Limits) -> Self {
        Options { engine: Engine::Vm, limits, bound_checks: true, trace: Trace::default(), record: false }
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.trace.calls || self.trace.profile || self.record
    }
}
