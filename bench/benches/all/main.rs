//! All the benchmarks, in one executable because each takes long to link. `docs/performance.md` describes them.

mod c_api;
mod engines;
mod module;
mod project;
mod scale;

use std::time::Duration;

use aowlsem_bench::{Folder, Library};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

type Group<'c> = BenchmarkGroup<'c, WallTime>;

/// A group for jobs that take too long to be repeated hundreds of times.
fn slow_group(criterion: &mut Criterion, name: String) -> Group<'_> {
    let mut group: Group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10).measurement_time(Duration::from_secs(1));
    group
}

fn main() {
    let library: Library = Library::find();
    println!("{}", library.describe());
    // The working directory is about to change, so the results get an absolute place.
    let scratch_root: &std::path::Path = env!("CARGO_TARGET_TMPDIR").as_ref();
    let mut criterion: Criterion = Criterion::default()
        .output_directory(&scratch_root.with_file_name("criterion"))
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();
    for benchmarks in [module::run, project::run, scale::run, engines::run] {
        let scratch = tempfile::tempdir_in(scratch_root).expect("the target folder is writable");
        benchmarks(&mut criterion, &Folder::enter(scratch.path(), library.clone()));
        std::env::set_current_dir(scratch_root).expect("the target folder exists");
    }
    criterion.final_summary();
}
