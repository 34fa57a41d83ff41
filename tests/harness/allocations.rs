//! How often each phase allocates, which shows a slowdown without the noise of timing.
//!
//! The checker is told the same paths wherever the repository is, and only the trial's own thread is counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use aowlsem_bench::Phases;
use aowlsem_bench::shapes::Shape;
use aowlsem_project::{CacheLayout, Options, SYSTEM_SUFFIX, SourceFile, on_large_stack};

use crate::snapshot::{expect_file, read};
use crate::{Outcome, prelude, repository};

/// Past the sizes at which the checker turns from searching to indexing.
const SHAPE_SIZE: usize = 200;

struct Counting;

thread_local! {
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

// SAFETY: it passes each call on to the system allocator. A block that grows comes through `alloc` too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn check() -> Outcome {
    let sandbox = prelude::sandbox()?;
    let cache: CacheLayout = CacheLayout::new(&sandbox.path("nimcache").to_string_lossy());
    let row = |name: &str, suffix: &str, parsed: String, is_valid: bool| -> Outcome<String> {
        let system = SourceFile {
            absolute_path: "/project/lib/std/system.nim".to_owned(),
            relative_path: "lib/std/system.nim".to_owned(),
            suffix: SYSTEM_SUFFIX.to_owned(),
        };
        let phases = Phases {
            suffix: suffix.to_owned(),
            parsed: parsed.into(),
            includes: Vec::new(),
            working_dir: "/project".to_owned(),
            system,
            cache: cache.clone(),
            target: Options::parse(["--cpu:amd64", "--os:linux", "--bits:64"]).map_err(|fault| fault.message)?.target,
        };
        let mut counts: Vec<u64> = Vec::with_capacity(3);
        let (_, diagnostics) = on_large_stack(|| {
            // The first run fills what the process keeps for good.
            phases.run(drop);
            COUNT.set(0);
            phases.run(|_| counts.push(COUNT.take()))
        });
        if diagnostics.iter().any(|found| found.is_error()) == is_valid {
            return Err(format!("{name} has the wrong verdict: {:?}", diagnostics.first()).into());
        }
        Ok(format!("{name:20}{:8}{:8}{:8}\n", counts[0], counts[1], counts[2]))
    };

    let mut table: String = format!("{:20}{:>8}{:>8}{:>8}\n", "input", "read", "check", "write");
    let system = repository().join("examples/prelude").join(CacheLayout::new("nimcache").parsed(SYSTEM_SUFFIX));
    table += &row("prelude", SYSTEM_SUFFIX, read(&system)?, true)?;
    for shape in Shape::all() {
        if let [source] = &shape.generate(SHAPE_SIZE)[..] {
            table += &row(shape.name, "main", source.parsed.clone(), shape.is_valid())?;
        }
    }
    expect_file(&repository().join("tests/allocations.txt"), &table)
}
