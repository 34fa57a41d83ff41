//! The C routines that wait. While there are threads, the waiting is done between turns, and not in C.

use std::time::{Duration, Instant};

use crate::failure::{Outcome, unsupported};
use crate::machine::Machine;

/// Linux's system calls for waiting on a word, and for the number of a thread.
const FUTEX_CALL: u64 = if cfg!(target_arch = "x86_64") { 202 } else { 98 };
const THREAD_ID_CALL: u64 = if cfg!(target_arch = "x86_64") { 186 } else { 178 };
/// The bits of a futex operation that are zero for a wait.
const FUTEX_OPERATION: u64 = 0x7F;
const LAST_SYSTEM_THREAD_ID: u64 = 1 << 22;
/// How many atomic operations a thread gets through in one turn.
const TURN_LENGTH: u32 = 64;
const POLL_INTERVAL: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_secs(1 << 32);

/// A place where a thread may give way.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Wait {
    Atomic,
    Spin,
    Join,
    SystemCall,
    Nanosleep,
    Usleep,
    Sleep,
    /// `epoll_wait` or `poll`, whose last argument is a timeout.
    Poll,
    /// A wait inside C, which no other thread could end.
    Lock,
}

/// What a paused thread is waiting for.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Awaits {
    #[default]
    Nothing,
    AnotherThread,
    Time(Instant),
}

impl Wait {
    pub fn in_routine(name: &str) -> Option<Wait> {
        Some(match name {
            "sched_yield" => Wait::Spin,
            "syscall" => Wait::SystemCall,
            "nanosleep" => Wait::Nanosleep,
            "usleep" => Wait::Usleep,
            "sleep" => Wait::Sleep,
            "epoll_wait" | "poll" => Wait::Poll,
            "pthread_mutex_lock" | "pthread_cond_wait" | "pthread_cancel" => Wait::Lock,
            _ => return None,
        })
    }
}

fn is_futex_wait(args: &[u64]) -> bool {
    matches!(args, [FUTEX_CALL, _, operation, ..] if operation & FUTEX_OPERATION == 0)
}

impl Machine<'_, '_> {
    /// C's frames cannot be set aside, so a routine that C has called never pauses.
    fn can_pause(&self) -> bool {
        self.state.threads.running_count > 0 && self.state.outer_depth == 0
    }

    /// Whether the running thread should pause before a call with these arguments.
    pub fn should_give_way(&mut self, wait: Wait, args: &[u64]) -> Outcome<bool> {
        if !self.can_pause() {
            return Ok(false);
        }
        let (threads, word) = (&mut self.state.threads, self.state.types.word_width());
        let after = |duration: Duration| Awaits::Time(Instant::now() + duration.min(LONGEST_SLEEP));
        threads.operations_in_turn = (threads.operations_in_turn + 1) % TURN_LENGTH;
        threads.awaits = match (wait, args) {
            (Wait::Atomic, _) if threads.operations_in_turn > 0 => return Ok(false),
            (Wait::Join, _) => Awaits::AnotherThread,
            (Wait::SystemCall, _) if is_futex_wait(args) => Awaits::AnotherThread,
            (Wait::Nanosleep, &[time, ..]) => {
                let (seconds, nanoseconds) =
                    (self.state.memory.load(word, time)?, self.state.memory.load(word, time + 8)?);
                after(Duration::from_secs(seconds).saturating_add(Duration::from_nanos(nanoseconds)))
            }
            (Wait::Usleep, &[microseconds]) => after(Duration::from_micros(microseconds)),
            (Wait::Sleep, &[seconds]) => after(Duration::from_secs(seconds)),
            (Wait::Poll, &[.., timeout]) if timeout != 0 => after(POLL_INTERVAL),
            _ => Awaits::Nothing,
        };
        Ok(true)
    }

    /// The result of a call whose waiting is already done, unless C must still be asked. A wait may end early.
    pub fn finish_wait(&mut self, name: &str, args: &mut [u64]) -> Outcome<Option<u64>> {
        let current: u64 = self.state.threads.current;
        Ok(match (Wait::in_routine(name).filter(|_| self.can_pause()), args) {
            (Some(Wait::Lock), _) => {
                return unsupported(format!("`{name}` would stop all threads, since they take turns"));
            }
            (Some(Wait::SystemCall), [THREAD_ID_CALL, ..]) if current != 0 => Some(LAST_SYSTEM_THREAD_ID + current),
            (Some(Wait::SystemCall), args) => is_futex_wait(args).then_some(0),
            (Some(Wait::Nanosleep | Wait::Usleep | Wait::Sleep), _) => Some(0),
            (Some(Wait::Poll), [.., timeout]) => {
                *timeout = 0;
                None
            }
            _ => None,
        })
    }
}
