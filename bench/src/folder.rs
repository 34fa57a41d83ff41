//! A folder with a program and its cache, as the parser would have left them.

use std::fs;
use std::path::Path;

use aowlsem_project::{CacheLayout, Installation, Options, Project, Report, SYSTEM_SUFFIX};

use crate::Source;

/// The main module of every generated program.
pub const MAIN: &str = "main.nim";

const PRELUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/prelude");

/// Where `std/system` comes from.
#[derive(Clone)]
pub enum Library {
    Nimony(Installation),
    Prelude,
}

impl Library {
    /// Nimony's if that is installed.
    pub fn find() -> Library {
        let working_dir = std::env::current_dir().expect("there is a working directory");
        let found = Installation::find(None, &working_dir.to_string_lossy());
        found.unwrap_or_else(|fault| panic!("{}", fault.message)).map_or(Library::Prelude, Library::Nimony)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Library::Nimony(_) => "nimony",
            Library::Prelude => "prelude",
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Library::Nimony(installed) => format!("Using the library of the Nimony in {}.", installed.root),
            Library::Prelude => "Nimony is not installed (set NIMONY_HOME), so our small prelude is used.".to_owned(),
        }
    }
}

/// The working directory, since a module's files are named for its path from there.
pub struct Folder {
    pub library: Library,
    pub cache: CacheLayout,
}

impl Folder {
    /// One that is already prepared.
    pub fn with(library: Library) -> Folder {
        Folder { library, cache: CacheLayout::new(Options::default().cache_dir()) }
    }

    /// Makes `path` the working directory, and checks `std/system` into its cache.
    pub fn enter(path: &Path, library: Library) -> Folder {
        let folder: Folder = Folder::with(library);
        fs::create_dir_all(path.join(&folder.cache.folder)).expect("the folder can be made");
        std::env::set_current_dir(path).expect("the folder can be entered");
        if let Library::Prelude = folder.library {
            fs::create_dir_all("lib/std").expect("the folder is writable");
            for file in ["lib/std/system.nim", &folder.cache.parsed(SYSTEM_SUFFIX)] {
                write(file, fs::read(Path::new(PRELUDE).join(file)).expect("the prelude is in the repository"));
            }
        }
        folder.write(&[Source::new(MAIN, &[], "")]);
        Folder::expect_clean(folder.project().check(MAIN));
        folder
    }

    /// The option that selects the library.
    pub fn library_option(&self) -> String {
        match &self.library {
            Library::Nimony(installed) => format!("--nimony:{}", installed.root),
            Library::Prelude => "--nimony:.".to_owned(),
        }
    }

    /// A new handle, set up as `aowlsem check` is.
    pub fn project(&self) -> Project {
        let options: Options = Options::parse([self.library_option()]).expect("the option is valid");
        Project::new(options.with_driver_defines()).expect("the library exists")
    }

    /// Writes each parsed form, and a source of as many lines to go with it. Gives the modules' suffixes.
    pub fn write(&self, sources: &[Source]) -> Vec<String> {
        let project: Project = self.project();
        let write_one = |source: &Source| {
            let suffix: String = project.source_file(&source.path).suffix;
            write(&source.path, "# Only the parsed form is generated.\n".repeat(source.lines));
            write(&self.cache.parsed_dependencies(&suffix), &source.dependencies);
            write(&self.cache.parsed(&suffix), &source.parsed);
            suffix
        };
        sources.iter().map(write_one).collect()
    }

    /// Removes the checked files of these modules, and keeps the parsed ones.
    pub fn uncheck(&self, suffixes: &[String]) {
        for paths in suffixes.iter().map(|suffix| self.cache.outputs(suffix)) {
            for file in [paths.typed, paths.index, paths.dependencies] {
                let _was_not_checked = fs::remove_file(file);
            }
        }
    }

    #[track_caller]
    pub fn expect_clean(report: Report) -> Report {
        assert!(!report.has_errors(), "{:#?}", report.diagnostics.iter().find(|found| found.is_error()));
        report
    }
}

fn write(path: &str, content: impl AsRef<[u8]>) {
    fs::write(path, content).unwrap_or_else(|cause| panic!("cannot write {path}: {cause}"));
}
