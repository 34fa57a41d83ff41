//! A project that lives through many edits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering};

use aowlsem_project::{CacheLayout, Options, Project, Report};

struct Counting;

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
/// Keeps one test's allocations out of another's count.
static ALONE: Mutex<()> = Mutex::new(());

// SAFETY: it passes each call on to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const MAIN: &str = "(stmts@,1,main.nim (import shapes) (let@,1 n . . . sides))";

fn shapes(statements: &str) -> Option<Vec<u8>> {
    Some(format!("(stmts@,1,shapes.nim {statements})").into_bytes())
}

fn project(cache: &str) -> Project {
    // With two workers, the peak of memory would depend on how their turns fall.
    Project::new(Options::parse(["--noSystem", "--threads:1", &format!("--nimcache:{cache}")]).unwrap()).unwrap()
}

#[track_caller]
fn checked(report: Report) -> Vec<bool> {
    assert_eq!(report.diagnostics, []);
    report.modules.iter().map(|module| module.was_checked).collect()
}

#[test]
fn unsaved_text_reaches_importers_but_never_the_cache() {
    let _alone = ALONE.lock();
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().to_str().unwrap();
    let (mut project, layout) = (project(cache), CacheLayout::new(cache));
    let (main_path, shapes_path) = (format!("{cache}/main.nim"), format!("{cache}/shapes.nim"));
    let main_text = MAIN.replace("main.nim", &main_path).into_bytes();
    for (path, parsed) in [(&main_path, main_text), (&shapes_path, shapes("(let sides x . . 4)").unwrap())] {
        std::fs::write(path, "").unwrap();
        std::fs::write(layout.parsed(&project.source_file(path).suffix), parsed).unwrap();
    }
    let main = project.source_file(&main_path).suffix;
    assert_eq!(checked(project.check(&main_path)), [true, true]);
    let saved = std::fs::read(layout.typed(&main)).unwrap();

    project.supply(&shapes_path, shapes("(let sides x . . 'c')"));
    assert_eq!(checked(project.check(&main_path)), [true, true]);
    assert_eq!(checked(project.check(&main_path)), [false, false]);
    assert_ne!(*project.typed(&main).unwrap(), *saved);
    assert_eq!(std::fs::read(layout.typed(&main)).unwrap(), saved);

    project.supply(&shapes_path, shapes("(let sides x . . 'c') (discard 1)"));
    assert_eq!(checked(project.check(&main_path)), [true, false]);

    project.supply(&shapes_path, None);
    assert_eq!(checked(project.check(&main_path)), [true, true]);
    assert_eq!(*project.typed(&main).unwrap(), *saved);
}

#[test]
fn memory_stays_level_over_thousands_of_edits() {
    let _alone = ALONE.lock();
    let mut project = project("unused");
    project.supply("main.nim", Some(MAIN.into()));
    let mut peaks = [0; 4];
    for edit in 0..4000 {
        project.supply("shapes.nim", shapes(&format!("(let sides x . . \"{edit:01000}\") (let name{edit} x . . 1)")));
        assert_eq!(checked(project.check("main.nim")), [true, true]);
        peaks[edit / 1000] = peaks[edit / 1000].max(LIVE_BYTES.load(Ordering::Relaxed));
    }
    assert!(peaks[3] < peaks[1] + peaks[1] / 10, "{peaks:?}");
}
