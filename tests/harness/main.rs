//! Runs the case files through the executable. `tests/README.md` says how to write one.

mod allocations;
mod case;
mod catalog;
mod check;
mod derivations;
mod engines;
mod examples;
mod lowering;
mod nimony;
mod outline;
mod prelude;
mod programs;
mod sandbox;
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use case::Case;
use nimony::Nimony;

type Outcome<T = ()> = Result<T, Failed>;

const AOWLSEM: &str = env!("CARGO_BIN_EXE_aowlsem");

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is a folder of the repository")
}

/// The entries of `folder` that pass `keep`, in the order of their names.
fn entries(folder: &Path, keep: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder).unwrap_or_else(|cause| panic!("{}: {cause}", folder.display()));
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).filter(|path| keep(path)).collect();
    paths.sort();
    paths
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    entries(folder, |path| path.extension().is_some_and(|extension| extension == "nim"))
}

/// A trial that is reported as ignored where Nimony is not installed.
fn with_nimony(name: String, run: impl FnOnce(&Nimony) -> Outcome + Send + 'static) -> Trial {
    Trial::test(name, move || run(Nimony::required()?)).with_ignored_flag(Nimony::find().is_none())
}

fn main() -> ExitCode {
    let mut cases: Vec<Case> = catalog::cases(&["nim", "nim differs"]);
    for folder in entries(&repository().join("tests/cases"), Path::is_dir) {
        cases.extend(sources(&folder).iter().map(|path| Case::read(path, &folder)));
    }
    cases.extend(sources(&repository().join("examples")).iter().map(|path| Case::read(path, repository())));

    let mut trials: Vec<Trial> = vec![
        Trial::test("prelude", prelude::check),
        with_nimony("nimsem::prelude".into(), prelude::compare),
        Trial::test("docs::examples", examples::check),
        Trial::test("docs::lowering", lowering::check),
        // The optimiser leaves some allocations out.
        Trial::test("allocations", allocations::check).with_ignored_flag(!cfg!(debug_assertions)),
    ];
    trials.extend(catalog::trials());
    for case in cases {
        let twin: Case = case.clone();
        trials.push(Trial::test(case.name.clone(), move || check::against_expectations(&case)));
        if !twin.differs {
            trials.push(with_nimony(format!("nimsem::{}", twin.name), move |nimony| {
                check::against_nimsem(&twin, nimony)
            }));
        }
    }
    let folder: PathBuf = repository().join("tests/derivations");
    for case in sources(&folder).iter().map(|path| Case::read(path, &folder)) {
        trials.push(Trial::test(case.name.clone(), move || derivations::check(&case)));
    }
    let folder: PathBuf = repository().join("tests/programs");
    for case in sources(&folder).iter().map(|path| Case::read(path, &folder)).chain(catalog::cases(&["nim installed"]))
    {
        trials.push(with_nimony(case.name.clone(), move |nimony| programs::check(&case, nimony)));
    }
    trials.extend(engines::trials());

    let arguments: Arguments = Arguments::from_args();
    if Nimony::find().is_none() && !arguments.list {
        println!("Nimony is not installed, so the tests that need it are skipped; set NIMONY_HOME to run them.");
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}
