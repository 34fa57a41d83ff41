//! Generated programs at two sizes. A throughput that holds from one to the other means linear growth.

use std::cell::LazyCell;

use aowlsem_bench::shapes::{BASIC, SIZES};
use aowlsem_bench::{Folder, MAIN};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};

use crate::{Group, slow_group};

pub fn run(criterion: &mut Criterion, folder: &Folder) {
    let mut group: Group = slow_group(criterion, format!("scale/{}", folder.library.name()));
    for shape in BASIC {
        for size in SIZES {
            let suffixes = LazyCell::new(|| folder.write(&shape.generate(size)));
            let check = |()| Folder::expect_clean(folder.project().check(MAIN));
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(BenchmarkId::new(shape.name, size), |bencher| {
                bencher.iter_batched(|| folder.uncheck(&suffixes), check, BatchSize::PerIteration);
            });
        }
    }
}
