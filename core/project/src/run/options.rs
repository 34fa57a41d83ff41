//! The options that say how code is run.

use std::str::FromStr;

use aowlsem_eval::{Engine, Limits, Trace};
use aowlsem_ir::Target;

use crate::{Fallible, Flag};

/// What is not set keeps the default for the kind of code.
#[derive(Clone, Copy, Default, Debug)]
pub struct EngineOptions {
    pub engine: Engine,
    pub max_steps: Option<u64>,
    pub max_depth: Option<usize>,
    pub max_memory: Option<u64>,
    pub bound_checks: Option<bool>,
    pub trace: Trace,
    /// Whether the trace is for a program that is about to be run, and leaves out its compile-time code.
    pub traces_only_program: bool,
}

fn number<T: FromStr>(flag: &Flag<'_>) -> Fallible<Option<T>> {
    flag.value.replace('_', "").parse().map(Some).or_else(|_| flag.invalid("a whole number"))
}

impl EngineOptions {
    /// Whether `flag` is one of these options.
    pub(crate) fn set(&mut self, flag: &Flag<'_>) -> Fallible<bool> {
        match flag.key.as_str() {
            "engine" => self.engine = flag.choice(&[("vm", Engine::Vm), ("tree", Engine::Tree)])?,
            "maxsteps" => self.max_steps = number(flag)?,
            "maxdepth" => self.max_depth = number(flag)?,
            "maxmemory" => self.max_memory = number(flag)?,
            "boundchecks" => self.bound_checks = Some(flag.choice(&[("on", true), ("off", false)])?),
            "trace" => self.trace.calls = true,
            "tracefull" => (self.trace.calls, self.trace.full) = (true, true),
            "tracedepth" => (self.trace.calls, self.trace.depth) = (true, number(flag)?),
            "traceprofile" => self.trace.profile = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// For constants, macros and plugins, whose indices are always checked.
    pub fn at_compile_time(&self) -> aowlsem_eval::Options {
        let trace: Trace = if self.traces_only_program { Trace::default() } else { self.trace };
        aowlsem_eval::Options { trace, ..self.with_defaults(Limits::COMPILE_TIME) }
    }

    pub fn for_program(&self, target: &Target) -> aowlsem_eval::Options {
        let bound_checks: bool = self.bound_checks.unwrap_or(!target.is_defined("danger"));
        aowlsem_eval::Options { bound_checks, ..self.with_defaults(Limits::PROGRAM) }
    }

    fn with_defaults(&self, defaults: Limits) -> aowlsem_eval::Options {
        let limits = Limits {
            steps: self.max_steps.or(defaults.steps),
            depth: self.max_depth.unwrap_or(defaults.depth),
            memory: self.max_memory.unwrap_or(defaults.memory),
        };
        aowlsem_eval::Options { engine: self.engine, trace: self.trace, ..aowlsem_eval::Options::new(limits) }
    }
}
