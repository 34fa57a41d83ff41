//! Room for passes that recurse over trees, whatever stack the host has called them on.

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

thread_local! {
    /// The end of the stack of ours that this thread is on. The host's stack counts as full, since asking for its
    /// size takes as long as checking a small module.
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Runs `work` with `needed` bytes of stack: on the present one if it has them, or else on a new one of `size` bytes.
#[inline]
pub fn with_stack_room<T>(needed: usize, size: usize, work: impl FnOnce() -> T) -> T {
    let here: u8 = 0;
    if (&raw const here).addr().saturating_sub(LIMIT.get()) >= needed { work() } else { on_new_stack(size, work) }
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(size: usize, work: impl FnOnce() -> T) -> T {
    /// Goes back to the outer stack's limit, also when `work` unwinds.
    struct Outer(usize);

    impl Drop for Outer {
        fn drop(&mut self) {
            LIMIT.set(self.0);
        }
    }

    let stack: DefaultStack = DefaultStack::new(size).expect("there is address space for a stack");
    let _outer = Outer(LIMIT.replace(stack.limit().get()));
    corosensei::on_stack(stack, work)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(levels: u32) -> u32 {
        let frame = std::hint::black_box([0u8; 1024]);
        if levels == 0 { 0 } else { with_stack_room(64 << 10, 1 << 20, || depth(levels - 1)) + 1 + frame[0] as u32 }
    }

    #[test]
    fn recursion_outgrows_a_small_stack_before_and_after_a_panic() {
        let work = || {
            let first = depth(20_000);
            let unwound = || with_stack_room(1, 1 << 20, || std::panic::resume_unwind(Box::new(())));
            assert!(std::panic::catch_unwind::<_, ()>(unwound).is_err());
            (first, depth(20_000))
        };
        let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap();
        assert_eq!(thread.join().unwrap(), (20_000, 20_000));
    }
}
