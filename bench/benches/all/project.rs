//! A whole project: with nothing checked, with nothing changed, and after an edit in memory.

use std::cell::LazyCell;
use std::path::Path;

use aowlsem_bench::shapes::Shape;
use aowlsem_bench::{Folder, Library, MAIN, Source};
use aowlsem_project::{Project, Report};
use criterion::{BatchSize, Criterion};

use crate::c_api::Handle;
use crate::{Group, slow_group};

/// As many as Nimony's compiler has.
const GENERATED_MODULES: usize = 128;
const EDITED: &str = "edited.nim";

pub fn run(criterion: &mut Criterion, folder: &Folder) {
    let compiler: Option<String> = match &folder.library {
        Library::Nimony(installed) => Some(format!("{}/src/nimony/nimsem.nim", installed.root)),
        Library::Prelude => None,
    };
    let (name, main): (&str, String) = match compiler.filter(|path| Path::new(path).is_file()) {
        Some(path) => ("compiler", path),
        None => {
            folder.write(&Shape::named("modules").expect("it is a shape").generate(GENERATED_MODULES));
            ("generated", MAIN.to_owned())
        }
    };
    let name: String = format!("project/{}/{name}", folder.library.name());
    let arguments: [String; 1] = [folder.library_option()];
    let check = || -> Report { Folder::expect_clean(folder.project().check(&main)) };
    // The first check runs the parser. It is left out if no benchmark asks for it.
    let suffixes = LazyCell::new(|| check().modules.into_iter().map(|module| module.source.suffix).collect::<Vec<_>>());
    let jobs: [(&str, &dyn Fn()); 2] = [("rust", &|| drop(check())), ("c", &|| Handle::new(&arguments).check(&main))];

    let mut group: Group = slow_group(criterion, name);
    for (interface, job) in jobs {
        group.bench_function(format!("cold/{interface}"), |bencher| {
            bencher.iter_batched(|| folder.uncheck(&suffixes), |()| job(), BatchSize::PerIteration);
        });
        group.bench_function(format!("unchanged/{interface}"), |bencher| {
            LazyCell::force(&suffixes);
            bencher.iter(job);
        });
    }
    group.finish();
    measure_edits(criterion, folder);
}

/// Two versions of a small module, to be given in turn so that each check has work to do.
fn versions() -> impl Iterator<Item = Vec<u8>> {
    let version = |routines: usize| {
        let source: Source = Shape::named("routines").expect("it is a shape").generate(routines).remove(0);
        source.parsed.replace(MAIN, EDITED).into_bytes()
    };
    [version(5), version(6)].into_iter().cycle()
}

fn measure_edits(criterion: &mut Criterion, folder: &Folder) {
    let mut group: Group = criterion.benchmark_group(format!("project/{}/edit", folder.library.name()));
    let (mut project, mut texts): (Project, _) = (folder.project(), versions());
    group.bench_function("rust", |bencher| {
        bencher.iter(|| {
            project.supply(EDITED, texts.next());
            let report: Report = Folder::expect_clean(project.check(EDITED));
            assert!(report.modules.last().is_some_and(|module| module.was_checked));
        });
    });
    let mut handle: Handle = Handle::new(&[folder.library_option()]);
    group.bench_function("c", |bencher| {
        bencher.iter(|| {
            handle.supply(EDITED, &texts.next().expect("they never end"));
            handle.check(EDITED);
        });
    });
}
