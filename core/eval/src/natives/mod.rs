//! The routines that the engines provide themselves. Each takes and gives 64-bit words.

mod files;
mod foreign;
mod format;
mod math;
mod sets;

use crate::Cause;
use crate::failure::{Outcome, invalid};
use crate::ids::{Table, define_id};
use crate::ir::Width;
use crate::machine::Machine;
use crate::memory::Memory;
use crate::observe::EventId;
use crate::threads::Wait;
use files::{FileOp, Mapping};
pub use foreign::Site;
use math::MathId;
pub use math::SQRT;
pub use sets::SetOp;

define_id! {
    FailureId;
    SiteId;
}

/// How many bytes a native may handle for one step.
const BYTES_PER_STEP: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Native {
    Allocate,
    AllocateZeroed,
    Reallocate,
    Free,
    AllocatedSize,
    OccupiedMemory,
    TotalMemory,
    FreeMemory,
    CopyBytes,
    FillBytes,
    CompareBytes,
    CStringLength,
    StringsEqual,
    CStringsEqual,
    /// The first argument is the size of the sets.
    Set(SetOp),
    Math(MathId),
    Frexp,
    File(FileOp),
    Snprintf,
    Strtod,
    ErrnoLocation,
    Constant(u8),
    CreateThread,
    /// One try at joining a thread, which gives 1 while that runs.
    PollThread,
    CurrentThread,
    /// Whether to pause before a call with the same arguments.
    ShouldGiveWay(Wait),
    Exit,
    Abort,
    Fail(FailureId),
    Foreign(SiteId),
    Observe(EventId),
}

impl Native {
    /// Whether it may change memory that the program can see.
    pub fn writes_memory(self) -> bool {
        use Native::*;
        !matches!(self, Allocate | Free | AllocatedSize | CompareBytes | CStringLength | StringsEqual | Math(_))
    }
}

/// The native that replaces a routine of `std/system`: its allocator, and its way to abort.
pub fn of_system(name: &[u8], is_exported: bool) -> Option<Native> {
    Some(match name {
        b"cKill" => Native::Abort,
        _ if !is_exported => return None,
        b"alloc" => Native::Allocate,
        b"alloc0" => Native::AllocateZeroed,
        b"realloc" => Native::Reallocate,
        b"dealloc" => Native::Free,
        b"allocatedSize" => Native::AllocatedSize,
        b"getOccupiedMem" => Native::OccupiedMemory,
        b"getTotalMem" => Native::TotalMemory,
        b"getFreeMem" => Native::FreeMemory,
        _ => return None,
    })
}

/// The native for a routine of the C library. Some only stand in for it where C cannot be reached.
pub fn of_c(name: &str, reaches_c: bool) -> Option<Native> {
    Some(match name {
        "memcpy" | "memmove" => Native::CopyBytes,
        "memset" => Native::FillBytes,
        "memcmp" => Native::CompareBytes,
        "strlen" => Native::CStringLength,
        "frexp" => Native::Frexp,
        "__errno_location" | "__error" => Native::ErrnoLocation,
        "exit" | "_exit" => Native::Exit,
        "abort" => Native::Abort,
        "pthread_create" => Native::CreateThread,
        "pthread_join" => Native::PollThread,
        "pthread_self" => Native::CurrentThread,
        "pthread_detach" | "pthread_setaffinity_np" => Native::Constant(0),
        "malloc" if !reaches_c => Native::Allocate,
        "realloc" if !reaches_c => Native::Reallocate,
        "free" if !reaches_c => Native::Free,
        "snprintf" if !reaches_c => Native::Snprintf,
        "strtod" if !reaches_c => Native::Strtod,
        "getenv" if !reaches_c => Native::Constant(0),
        "getpid" if !reaches_c => Native::Constant(1),
        _ => {
            return math::named(name, reaches_c).map(Native::Math).or(FileOp::named(name, reaches_c).map(Native::File));
        }
    })
}

/// The value of a macro of the C library, as an `int64` or a `float64`.
pub fn c_constant(name: &str) -> Option<u64> {
    const ORDERINGS: [&str; 6] = ["RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST"];
    let position = |names: &[&str], name: &str| names.iter().position(|&known| known == name).map(|index| index as u64);
    match (name.strip_prefix("__ATOMIC_"), name.strip_prefix("FP_")) {
        (Some(ordering), _) => position(&ORDERINGS, ordering),
        (_, Some(class)) => position(&math::FLOAT_CLASSES, class),
        _ if name == "DBL_MIN" => Some(f64::MIN_POSITIVE.to_bits()),
        _ if name == "FLT_MIN" => Some(f64::from(f32::MIN_POSITIVE).to_bits()),
        _ => None,
    }
}

/// The variables of the C runtime, a word each.
const VARIABLES: [&str; 4] = ["errno", "cmdCount", "cmdLine", "nimEnviron"];

pub struct Natives {
    pub failures: Table<FailureId, Cause>,
    pub sites: Table<SiteId, Site>,
    variables: u64,
    mappings: Vec<Mapping>,
}

impl Natives {
    pub fn new(memory: &mut Memory) -> Outcome<Natives> {
        // One more word stays nil, as an empty list of arguments or of environment variables.
        let variables: u64 = memory.allocate_static(8 * (VARIABLES.len() + 1), 8)?;
        Ok(Natives { failures: Table::default(), sites: Table::default(), variables, mappings: Vec::new() })
    }

    pub fn restart(&mut self, memory: &mut Memory) -> Outcome<()> {
        self.mappings.clear();
        let empty_list: u64 = self.variables + 8 * VARIABLES.len() as u64;
        self.set_variables(memory, 0, empty_list, empty_list)
    }

    pub fn set_variables(&self, memory: &mut Memory, arg_count: u64, args: u64, environment: u64) -> Outcome<()> {
        memory.write(self.variables, [0, arg_count, args, environment].map(u64::to_le_bytes).as_flattened())
    }

    pub fn variable(&self, name: &str) -> Option<u64> {
        VARIABLES.iter().position(|&known| known == name).map(|index| self.variables + 8 * index as u64)
    }

    fn errno(&self) -> u64 {
        self.variables
    }
}

/// The first `N` arguments.
fn take<const N: usize>(args: &[u64]) -> Outcome<[u64; N]> {
    args.first_chunk()
        .copied()
        .map_or_else(|| invalid("a routine of the C library is declared with too few parameters"), Ok)
}

impl Machine<'_, '_> {
    /// `free_stack` is where frames may start if the native calls back.
    pub fn call_native(&mut self, native: Native, args: &[u64], free_stack: u64) -> Outcome<u64> {
        let memory: &mut Memory = &mut self.state.memory;
        let (result, bytes): (u64, u64) = match native {
            Native::Allocate => return memory.allocate(take::<1>(args)?[0]),
            Native::AllocateZeroed => take(args).and_then(|[size]| Ok((memory.allocate_zeroed(size)?, size)))?,
            Native::Reallocate => {
                let [block, size] = take(args)?;
                let moved: u64 = memory.reallocate(block, size)?;
                (moved, if moved == block { 0 } else { size })
            }
            Native::Free => return memory.free(take::<1>(args)?[0]).map(|()| 0),
            Native::AllocatedSize => return Ok(memory.allocated_size(take::<1>(args)?[0])),
            Native::OccupiedMemory => return Ok(memory.occupied()),
            Native::TotalMemory => return Ok(memory.heap_size()),
            Native::FreeMemory => return Ok(memory.heap_size() - memory.occupied()),
            Native::CopyBytes => {
                let [to, from, size] = take(args)?;
                memory.copy(to, from, size as usize).map(|()| (to, size))?
            }
            Native::FillBytes => {
                let [to, byte, size] = take(args)?;
                memory.fill(to, byte as u8, size as usize).map(|()| (to, size))?
            }
            Native::CompareBytes => {
                let [a, b, size] = take(args)?;
                let (a, b) = (memory.bytes(a, size as usize)?, memory.bytes(b, size as usize)?);
                let difference = a.iter().zip(b.iter()).position(|(a, b)| a != b);
                difference.map_or((0, size), |at| ((i64::from(a[at]) - i64::from(b[at])) as u64, at as u64))
            }
            Native::CStringLength => {
                memory.c_string(take::<1>(args)?[0]).map(|text| (text.len() as u64, text.len() as u64))?
            }
            Native::StringsEqual => {
                let [a, b] = take(args)?;
                return Ok((self.state.string_at(a)? == self.state.string_at(b)?).into());
            }
            Native::CStringsEqual => {
                let [a, b] = take(args)?.map(|text| if text == 0 { Ok(Vec::new()) } else { memory.c_string(text) });
                return Ok((a? == b?).into());
            }
            Native::Set(op) => (op.run(memory, args)?, take::<1>(args)?[0]),
            Native::Math(function) => return Ok(function.apply(take::<1>(args)?[0], args.get(1).copied().unwrap_or(0))),
            Native::Frexp => {
                let [x, exponent_address] = take(args)?;
                let (fraction, exponent) = libm::frexp(f64::from_bits(x));
                return memory.store(Width::I32, exponent_address, exponent as u64).map(|()| fraction.to_bits());
            }
            Native::File(op) => return self.file_operation(op, args),
            Native::Snprintf => format::snprintf(memory, args).map(|length| (length, BYTES_PER_STEP * (8 + length)))?,
            Native::Strtod => (format::strtod(memory, self.state.types.word_width(), args)?, BYTES_PER_STEP * 8),
            Native::ErrnoLocation => return Ok(self.state.natives.errno()),
            Native::Constant(value) => return Ok(value.into()),
            Native::CreateThread => return self.create_thread(take(args)?),
            Native::PollThread => return self.poll_thread(take(args)?),
            Native::CurrentThread => return Ok(self.state.threads.current()),
            Native::ShouldGiveWay(wait) => return self.should_give_way(wait, args).map(u64::from),
            Native::Exit => return Err(Cause::Exit(take::<1>(args)?[0] as i32).into()),
            Native::Abort => return Err(Cause::Abort.into()),
            Native::Fail(failure) => return Err(self.state.natives.failures[failure].clone().into()),
            Native::Foreign(site) => return self.call_foreign(site, args, free_stack),
            Native::Observe(event) => return self.observe(event, args).map(|()| 0),
        };
        self.state.spend_on_bytes(bytes).map(|()| result)
    }
}

impl crate::machine::State<'_> {
    #[inline]
    pub fn spend_on_bytes(&mut self, bytes: u64) -> Outcome<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }
}
