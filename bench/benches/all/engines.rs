//! The programs in `bench/programs` on both engines, from their checked files to their last output.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use aowlsem_bench::{Folder, Library};
use aowlsem_eval::{Engine, Runner, Sandbox};
use aowlsem_ir::Program;
use aowlsem_nif::{Arena, Name, Pools};
use aowlsem_project::run::EngineOptions;
use aowlsem_project::{Project, on_large_stack};
use bumpalo::Bump;
use criterion::Criterion;

use crate::{Group, slow_group};

/// The tree-walker takes seconds for each run, so it gets only this program unless `AOWLSEM_BENCH_ALL` is set.
const WALKED: &str = "recursion.nim";

pub fn run(criterion: &mut Criterion, folder: &Folder) {
    if let Library::Prelude = folder.library {
        return println!("The engines are skipped: their programs need Nimony's parser and library.");
    }
    let listing = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")).expect("there are programs");
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "nim"));
    paths.sort();

    let mut group: Group = slow_group(criterion, "engines".to_owned());
    for path in paths {
        let (file, name) = (path.to_string_lossy(), path.file_stem().unwrap_or_default().display());
        let expected: Vec<u8> = fs::read(path.with_extension("output")).expect("each program has its output");
        let project = LazyCell::new(|| {
            let mut project: Project = folder.project();
            Folder::expect_clean(project.check(&file));
            project
        });
        let is_walked: bool = path.ends_with(WALKED) || std::env::var_os("AOWLSEM_BENCH_ALL").is_some();
        for (engine_name, engine) in [("vm", Engine::Vm)].into_iter().chain(is_walked.then_some(("tree", Engine::Tree)))
        {
            group.bench_function(format!("{name}/{engine_name}"), |bencher| {
                let project: &Project = &project;
                bencher.iter(|| assert_eq!(on_large_stack(|| output_of(project, &file, engine)), expected));
            });
        }
    }
}

fn output_of(project: &Project, file: &str, engine: Engine) -> Vec<u8> {
    let (mut pools, trees): (Pools, Bump) = Default::default();
    let main: Name = pools.names.intern(&project.source_file(file).suffix);
    let (target, library) = (&project.options().target, project.library());
    let mut program = Program::new(Arena::new(&trees), &mut pools, target, &library);
    let mut runner = Runner::new(EngineOptions { engine, ..EngineOptions::default() }.for_program(target), None);
    let mut host: Sandbox = Sandbox::default();
    if let Err(failure) = runner.run(&mut program, &mut host, main, &[file.into()]) {
        panic!("{file}: {}", failure.cause);
    }
    host.stdout
}
