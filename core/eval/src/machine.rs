//! The state that both engines work on, and the table of routines.

use std::rc::Rc;

use aowlsem_ir::{Hook, Program, with_stack_room};
use aowlsem_nif::{Name, Sym};
use rustc_hash::FxHashMap;

use crate::declarations::Declarations;
use crate::failure::{Outcome, fault};
use crate::ids::{Table, define_id};
use crate::ir::Body;
use crate::lower::{self, RootId, Roots, Statics};
use crate::memory::Memory;
use crate::natives::Natives;
use crate::observe::Observer;
use crate::threads::Threads;
use crate::types::{Ty, Types};
use crate::{Cause, Foreign, Host, Limit, Options, Source, vm, walk};

define_id! {
    FunctionId;
}

/// Routines have addresses from here up to the start of the memory.
pub const FIRST_FUNCTION_ADDRESS: u64 = 0x10_0000;
pub const FUNCTION_ADDRESS_COUNT: u64 = 0x100_0000;

/// What a function is lowered from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Origin {
    Routine(Sym),
    /// The body of a passive proc or a closure iterator, which continues where it last stopped.
    Resume(Sym),
    /// It takes the address of each operand.
    Hook(Hook, Ty),
    ReleaseEnvironment(RootId),
    /// The top-level statements, once.
    Module(Name),
    /// The initialiser of a `let` in a module that is still being checked, once.
    Global(Sym),
    Expression,
}

pub struct Function {
    pub origin: Origin,
    body: Option<Rc<Body>>,
    /// For `Origin::Resume`, the size of the state that it keeps between calls.
    pub state_size: u32,
}

impl Function {
    pub fn routine(&self) -> Option<Sym> {
        match self.origin {
            Origin::Routine(sym) | Origin::Resume(sym) => Some(sym),
            _ => None,
        }
    }
}

impl FunctionId {
    pub fn address(self) -> u64 {
        FIRST_FUNCTION_ADDRESS + u64::from(self.0)
    }
}

/// All that is kept from one run to the next.
pub struct State<'a> {
    pub options: Options,
    /// Whether a module's top-level code runs at the first use of one of its variables, and not at the start.
    pub starts_modules_lazily: bool,
    pub foreign: Option<Rc<dyn Foreign>>,
    pub memory: Memory,
    pub types: Types<'a>,
    pub functions: Table<FunctionId, Function>,
    function_ids: FxHashMap<Origin, FunctionId>,
    pub declarations: Declarations<'a>,
    pub threads: Threads,
    pub statics: Statics,
    pub roots: Roots<'a>,
    pub natives: Natives,
    pub observer: Observer,
    pub walkable: walk::Cache,
    pub bytecode: vm::Cache,
    pub steps_left: i64,
    /// The calls in progress below the innermost engine, which C code has called back.
    pub outer_depth: usize,
}

impl State<'_> {
    pub fn new(options: Options, bits: u32, foreign: Option<Rc<dyn Foreign>>) -> Outcome<Self> {
        let word: u32 = match bits {
            32 | 64 => bits / 8,
            _ => return crate::failure::unsupported(format!("the engines cannot run code for a {bits}-bit target")),
        };
        let foreign: Option<Rc<dyn Foreign>> = foreign.filter(|_| bits == usize::BITS);
        let mut memory = Memory::new(options.limits.memory, word, foreign.is_some())?;
        Ok(State {
            options,
            starts_modules_lazily: false,
            foreign,
            natives: Natives::new(&mut memory)?,
            memory,
            types: Types::new(word),
            functions: Table::default(),
            function_ids: FxHashMap::default(),
            declarations: Declarations::default(),
            threads: Threads::default(),
            statics: Statics::default(),
            roots: Roots::default(),
            observer: Observer::default(),
            walkable: walk::Cache::default(),
            bytecode: vm::Cache::default(),
            steps_left: 0,
            outer_depth: 0,
        })
    }

    /// Forgets all that earlier code did, as a new process would have.
    pub fn restart(&mut self) -> Outcome<()> {
        self.memory.free_all();
        self.statics.clear_variables(&mut self.memory)?;
        self.natives.restart(&mut self.memory)?;
        self.observer.restart();
        self.threads = Threads::default();
        self.steps_left = self.options.limits.steps.map_or(i64::MAX, |steps| steps.try_into().unwrap_or(i64::MAX));
        self.outer_depth = 0;
        Ok(())
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.steps_left = self.steps_left.saturating_sub_unsigned(steps);
        if self.steps_left < 0 {
            return Err(Cause::Limit(Limit::Steps(self.options.limits.steps.unwrap_or(u64::MAX))).into());
        }
        Ok(())
    }

    /// How many more calls may be in progress.
    pub fn depth_left(&self) -> usize {
        self.options.limits.depth.saturating_sub(self.outer_depth)
    }

    pub fn too_deep<T>(&self) -> Outcome<T> {
        Err(Cause::Limit(Limit::Depth(self.options.limits.depth)).into())
    }

    #[inline]
    pub fn function_at(&self, address: u64) -> Outcome<FunctionId> {
        match address.wrapping_sub(FIRST_FUNCTION_ADDRESS) {
            index if index < self.functions.len() as u64 => Ok(FunctionId(index as u32)),
            _ if address == 0 => fault("an attempt to call nil"),
            _ => fault("an attempt to call something that is not a routine"),
        }
    }

    pub fn add_function(&mut self, origin: Origin, body: Option<Body>) -> FunctionId {
        self.functions.push(Function { origin, body: body.map(Rc::new), state_size: 0 })
    }
}

pub struct Machine<'m, 'a> {
    pub state: &'m mut State<'a>,
    pub source: &'m mut dyn Source<'a>,
    pub host: &'m mut dyn Host,
}

/// Runs `work` with room to recurse further.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_room(256 << 10, 8 << 20, work)
}

impl<'a> Machine<'_, 'a> {
    pub fn reborrow(&mut self) -> Machine<'_, 'a> {
        Machine { state: self.state, source: self.source, host: self.host }
    }

    pub fn program(&mut self) -> &mut Program<'a> {
        self.source.program()
    }

    /// The function for `origin`, which is not lowered until it is needed.
    pub fn function(&mut self, origin: Origin) -> FunctionId {
        let key: Origin = match origin {
            Origin::Routine(sym) => Origin::Routine(self.program().symbols().identity(sym)),
            _ => origin,
        };
        if let Some(&id) = self.state.function_ids.get(&key) {
            return id;
        }
        let id: FunctionId = self.state.add_function(origin, None);
        self.state.function_ids.insert(key, id);
        id
    }

    pub fn body(&mut self, function: FunctionId) -> Outcome<Rc<Body>> {
        if let Some(body) = &self.state.functions[function].body {
            return Ok(Rc::clone(body));
        }
        let body = Rc::new(lower::function(self.reborrow(), function)?);
        self.state.functions[function].body = Some(Rc::clone(&body));
        Ok(body)
    }
}
