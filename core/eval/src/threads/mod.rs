//! Threads, which take turns. One gives way at an atomic operation and wherever it would wait.

mod waits;

use std::time::{Duration, Instant};

use aowlsem_ir::with_stack_room;

use crate::failure::{Outcome, fault, unsupported};
use crate::ir::Width;
use crate::machine::{FunctionId, Machine};
use crate::{Engine, vm, walk};
use waits::Awaits;
pub use waits::Wait;

const STACK_BYTES: u64 = 8 << 20;
/// How long the process sleeps when every thread waits.
const IDLE_TIME: Duration = Duration::from_micros(100);

/// The calls in progress in one thread.
pub enum Calls {
    Tree(walk::Stack),
    Vm(vm::Stack),
}

/// Why an engine stopped without a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Returned,
    Paused,
}

struct Thread {
    /// None once it has returned, and while it runs.
    calls: Option<Calls>,
    stack: u64,
    /// Its thread variables, one after another; while it runs, those of the main thread.
    variables: Vec<u8>,
    awaits: Awaits,
    result: Option<u64>,
}

#[derive(Default)]
pub struct Threads {
    /// All but the main one. A thread's handle is its index plus one.
    others: Vec<Thread>,
    running_count: usize,
    operations_in_turn: u32,
    /// The handle of the thread that runs, which is zero for the main one.
    current: u64,
    /// Why the thread that ran last has paused.
    awaits: Awaits,
}

impl Threads {
    pub fn current(&self) -> u64 {
        self.current
    }
}

fn is_asleep(awaits: Awaits) -> bool {
    matches!(awaits, Awaits::Time(end) if Instant::now() < end)
}

impl Machine<'_, '_> {
    fn begin(&mut self, function: FunctionId, frame: u64) -> Outcome<Calls> {
        match self.state.options.engine {
            Engine::Tree => walk::Stack::new(self, function, frame).map(Calls::Tree),
            Engine::Vm => vm::Stack::new(self, function, frame).map(Calls::Vm),
        }
    }

    fn resume(&mut self, calls: &mut Calls) -> Outcome<Halt> {
        match calls {
            Calls::Tree(stack) => stack.resume(self),
            Calls::Vm(stack) => stack.resume(self),
        }
    }

    /// Runs a function whose inputs are in place at `frame`, and leaves its outputs there.
    pub fn invoke(&mut self, function: FunctionId, frame: u64) -> Outcome<()> {
        // Expressions are walked recursively, and may be as deep as the reader allows.
        with_stack_room(1 << 20, 16 << 20, || {
            let mut calls: Calls = self.begin(function, frame)?;
            while self.resume(&mut calls)? == Halt::Paused {
                let awaits: Awaits = self.state.threads.awaits;
                loop {
                    if !self.give_others_a_turn()? && awaits != Awaits::Nothing {
                        std::thread::sleep(IDLE_TIME);
                    }
                    if !is_asleep(awaits) {
                        break;
                    }
                }
            }
            Ok(())
        })
    }

    /// Gives whether any of them did more than wait.
    fn give_others_a_turn(&mut self) -> Outcome<bool> {
        let mut has_worked: bool = false;
        let main_limit: u64 = self.state.memory.stack_limit;
        for index in 0..self.state.threads.others.len() {
            let thread: &mut Thread = &mut self.state.threads.others[index];
            let (Some(mut calls), stack) = (thread.calls.take_if(|_| !is_asleep(thread.awaits)), thread.stack) else {
                continue;
            };
            self.swap_variables(index)?;
            (self.state.threads.current, self.state.memory.stack_limit) = (index as u64 + 1, stack + STACK_BYTES);
            let halt: Outcome<Halt> = self.resume(&mut calls);
            (self.state.threads.current, self.state.memory.stack_limit) = (0, main_limit);
            self.swap_variables(index)?;
            let (is_paused, awaits) = (halt? == Halt::Paused, self.state.threads.awaits);
            has_worked |= !is_paused || awaits == Awaits::Nothing;
            if is_paused {
                self.state.threads.others[index].awaits = awaits;
                self.state.threads.others[index].calls = Some(calls);
                continue;
            }
            self.state.threads.others[index].result =
                Some(self.state.memory.load(self.state.types.word_width(), stack)?);
            self.state.threads.running_count -= 1;
            self.state.memory.free(stack)?;
        }
        Ok(has_worked)
    }

    /// Exchanges the thread variables in memory with those that a thread has put aside.
    fn swap_variables(&mut self, index: usize) -> Outcome<()> {
        let aside: &mut Vec<u8> = &mut self.state.threads.others[index].variables;
        let mut end: usize = 0;
        for &(address, size) in &self.state.statics.thread_variables {
            end += size as usize;
            aside.resize(aside.len().max(end), 0);
            self.state
                .memory
                .modify(address, size as usize, |bytes| bytes.swap_with_slice(&mut aside[end - size as usize..end]))?;
        }
        Ok(())
    }

    /// `pthread_create`.
    pub fn create_thread(&mut self, [handle, _attributes, routine, argument]: [u64; 4]) -> Outcome<u64> {
        if self.state.starts_modules_lazily {
            return unsupported("a constant cannot start a thread");
        }
        let (function, stack) = (self.state.function_at(routine)?, self.state.memory.allocate(STACK_BYTES)?);
        let outputs: u64 = 8 * self.body(function)?.output_count as u64;
        self.state.memory.store(Width::W64, stack + outputs, argument)?;
        let own_limit: u64 = std::mem::replace(&mut self.state.memory.stack_limit, stack + STACK_BYTES);
        let calls: Outcome<Calls> = self.begin(function, stack);
        self.state.memory.stack_limit = own_limit;
        let threads: &mut Threads = &mut self.state.threads;
        threads.others.push(Thread {
            calls: Some(calls?),
            stack,
            variables: Vec::new(),
            awaits: Awaits::Nothing,
            result: None,
        });
        threads.running_count += 1;
        self.state.memory.store(self.state.types.word_width(), handle, threads.others.len() as u64).map(|()| 0)
    }

    /// One try at `pthread_join`. Gives 1 while the thread runs.
    pub fn poll_thread(&mut self, [handle, result_address]: [u64; 2]) -> Outcome<u64> {
        let Some(thread) = self.state.threads.others.get(handle.wrapping_sub(1) as usize) else {
            return fault("a thread is joined that was never started");
        };
        match thread.result {
            None if self.state.outer_depth > 0 => unsupported("a routine that C has called cannot wait for a thread"),
            None => Ok(1),
            Some(_) if result_address == 0 => Ok(0),
            Some(result) => self.state.memory.store(self.state.types.word_width(), result_address, result).map(|()| 0),
        }
    }
}
