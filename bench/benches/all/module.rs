//! One module: each phase, and the whole job through both interfaces.

use std::fs;
use std::hint::black_box;
use std::time::{Duration, Instant};

use aowlsem_bench::shapes::{SIZES, Shape};
use aowlsem_bench::{Folder, Library, MAIN, Phase, Phases};
use aowlsem_nif::{Arena, Name, Pools, Reader};
use aowlsem_project::{Checked, Imports, Input, Options, OutputPaths, Project, SYSTEM_SUFFIX, SourceFile};
use bumpalo::Bump;
use criterion::{BatchSize, Criterion, Throughput};

use crate::{Group, c_api};

pub fn run(criterion: &mut Criterion, folder: &Folder) {
    // So far the cache holds `std/system`, its includes and an empty main module.
    let mut files: Vec<(SourceFile, Vec<u8>)> = parsed_files(folder);
    files.retain(|(file, _)| file.relative_path != MAIN);
    let position = files.iter().position(|(file, _)| file.absolute_path.ends_with("lib/std/system.nim"));
    let (system, parsed) = files.swap_remove(position.expect("std/system was parsed"));
    let system = SourceFile { suffix: SYSTEM_SUFFIX.to_owned(), ..system };
    let project: Project = folder.project();
    let phases = Phases {
        suffix: system.suffix.clone(),
        parsed,
        includes: files,
        working_dir: std::env::current_dir().expect("there is a working directory").display().to_string(),
        system: system.clone(),
        cache: folder.cache.clone(),
        target: project.options().target.clone(),
    };
    measure(criterion, folder, "system", &system, &phases);

    if let Library::Prelude = folder.library {
        let sources = Shape::named("routines").expect("it is a shape").generate(SIZES[0]);
        let suffix: String = folder.write(&sources).remove(0);
        let phases = Phases { suffix, parsed: sources[0].parsed.clone().into(), includes: Vec::new(), ..phases };
        measure(criterion, folder, "generated", &project.source_file(MAIN), &phases);
    }
}

/// The parsed files in the cache, each with the source that it names.
fn parsed_files(folder: &Folder) -> Vec<(SourceFile, Vec<u8>)> {
    let project: Project = folder.project();
    let paths = fs::read_dir(&folder.cache.folder).expect("there is a cache").flatten().map(|entry| entry.path());
    let read = |path| {
        let parsed: Vec<u8> = fs::read(path).expect("the cache is readable");
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let tree =
            Reader::new(&parsed, Name::SELF, &mut pools, Arena::new(&trees)).module().expect("it is well formed");
        (project.source_file(&pools.names.text(pools.positions.file(tree.pos()))), parsed)
    };
    paths.filter(|path| path.to_string_lossy().ends_with(".p.nif")).map(read).collect()
}

fn measure(criterion: &mut Criterion, folder: &Folder, name: &str, source: &SourceFile, phases: &Phases) {
    let includes = || phases.includes.iter().map(|(file, parsed)| (file, parsed));
    let files: Vec<(&SourceFile, &Vec<u8>)> = includes().chain([(source, &phases.parsed)]).collect();
    let lines_of = |file: &SourceFile| fs::read_to_string(&file.absolute_path).expect("it exists").lines().count();
    let lines: usize = files.iter().map(|(file, _)| lines_of(file)).sum();
    let bytes: usize = files.iter().map(|(_, parsed)| parsed.len()).sum();
    let mut group: Group = criterion.benchmark_group(format!("module/{}/{name}", folder.library.name()));
    group.throughput(Throughput::ElementsAndBytes { elements: lines as u64, bytes: bytes as u64 });

    group.bench_function("read", |bencher| {
        bencher.iter(|| {
            let (mut pools, trees): (Pools, Bump) = Default::default();
            for (_, parsed) in &files {
                black_box(Reader::new(parsed, Name::SELF, &mut pools, Arena::new(&trees)).module().is_ok());
            }
        });
    });
    for (name, phase) in [("check", Phase::Check), ("write", Phase::Write)] {
        group.bench_function(name, |bencher| bencher.iter_custom(|runs| (0..runs).map(|_| time(phases, phase)).sum()));
    }
    measure_jobs(&mut group, folder, phases);
}

fn time(phases: &Phases, wanted: Phase) -> Duration {
    let (mut start, mut taken) = (Instant::now(), Duration::ZERO);
    phases.run(|phase| {
        if phase == wanted {
            taken = start.elapsed();
        }
        start = Instant::now();
    });
    taken
}

/// What `aowlsem m` does: from memory to memory, and from the parsed file to the three checked ones.
fn measure_jobs(group: &mut Group<'_>, folder: &Folder, phases: &Phases) {
    let mut arguments: Vec<String> = phases.target.defines.iter().map(|symbol| format!("-d:{symbol}")).collect();
    let role: &str = if phases.suffix == SYSTEM_SUFFIX { "--isSystem" } else { "--isMain" };
    arguments.extend([folder.library_option(), role.to_owned()]);
    let (path, outputs): (String, OutputPaths) =
        (folder.cache.parsed(&phases.suffix), folder.cache.outputs(&phases.suffix));
    let check = |inputs: &[Input]| -> (Project, Checked) {
        let options: Options = Options::parse(&arguments).expect("the options are valid");
        let mut project: Project = Project::for_parsed(options, &path, Imports::Provided).expect("the library exists");
        let checked: Checked = project.check_parsed(inputs, Imports::Provided);
        assert!(!checked.has_errors(), "{:#?}", checked.diagnostics);
        (project, checked)
    };
    let in_memory = || check(&[Input::new(&path, phases.parsed.clone())]).1;
    let on_files = || {
        let inputs: [Input; 1] = [Input::read(&path).expect("it was parsed")];
        let (project, checked) = check(&inputs);
        project.save(&inputs, &checked, std::slice::from_ref(&outputs)).expect("the cache is writable");
    };
    assert!(*in_memory().outputs[0].typed == *phases.run(drop).0, "the phases are not those of the whole job");

    // A file that would not change is not written, so the old ones must go.
    let uncheck = || folder.uncheck(std::slice::from_ref(&phases.suffix));
    group.bench_function("memory/rust", |bencher| bencher.iter(in_memory));
    group.bench_function("memory/c", |bencher| {
        bencher.iter(|| c_api::check_module(&arguments, &path, Some(&phases.parsed), ""));
    });
    group.bench_function("files/rust", |bencher| {
        bencher.iter_batched(uncheck, |()| on_files(), BatchSize::PerIteration)
    });
    group.bench_function("files/c", |bencher| {
        let job = |()| c_api::check_module(&arguments, &path, None, &outputs.typed);
        bencher.iter_batched(uncheck, job, BatchSize::PerIteration);
    });
}
