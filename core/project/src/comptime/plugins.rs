//! Checking a plugin: a project of its own, for this machine, with Nimony's plugin library on its search path.

use std::fs::File;

use aowlsem_check::{CheckOptions, SourceFile};
use aowlsem_diag::{Code, Diagnostic};

use crate::disk::{self, Stamp};
use crate::fault::{Fallible, fault, unwritable};
use crate::workspace::Workspace;
use crate::{CacheLayout, FileLibrary, Options, Project, Report, SYSTEM_SUFFIX, paths};

/// Starts the name of the folder, inside the cache, that the plugins of one source folder share.
const CACHE_PREFIX: &str = "plugins_";
/// How deeply plugins may need plugins. Only one that needs itself gets there.
const MAX_NESTING: usize = 4;
/// Where the plugin library is, in an installation.
const LIBRARY_FOLDERS: [&str; 2] = ["src/lib", "src/nimony/lib"];
/// The symbols that choose a variant of the standard library. No others reach a plugin.
const INHERITED_DEFINES: [&str; 3] = ["useLibc", "useLibcIo", "useMimalloc"];

pub struct CheckedPlugin {
    pub project: Project,
    pub library: FileLibrary,
    /// The suffix of its main module.
    pub main: String,
}

impl CheckedPlugin {
    /// Checks the plugin, and adds the files that it is made from to `watched`.
    pub fn new(
        user: &Workspace,
        source: &SourceFile,
        watched: &mut Vec<(String, Stamp)>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (project, mut report) = check(user, source).map_err(|failure| vec![*failure])?;
        watched.append(&mut report.inputs);
        if report.has_errors() {
            return Err(report.diagnostics.into_iter().filter(Diagnostic::is_error).collect());
        }
        Ok(CheckedPlugin {
            library: project.library(),
            main: project.source_file(&source.absolute_path).suffix,
            project,
        })
    }
}

fn check(user: &Workspace, source: &SourceFile) -> Fallible<(Project, Report)> {
    let options: Options = options_for(user, source)?;
    disk::create_folder(options.cache_dir())?;
    // Other modules that use a plugin may be checked at the same time, by other threads or processes.
    let lock_path: String = CacheLayout::new(options.cache_dir()).file("lock");
    let lock = File::create(&lock_path).and_then(|file| file.lock().map(|()| file));
    let _lock: File = lock.map_err(|cause| unwritable(&lock_path, cause))?;
    let mut project: Project = Project::new(options)?;
    let report: Report = project.check(&source.absolute_path);
    Ok((project, report))
}

fn options_for(user: &Workspace, source: &SourceFile) -> Fallible<Options> {
    let given: &Options = &user.options;
    if given.plugin_depth == MAX_NESTING {
        let message: String = format!("plugins need one another more than {MAX_NESTING} deep");
        return Err(fault(Code::PluginFailed, &source.relative_path, message));
    }
    let mut options = Options {
        nimony_dir: given.nimony_dir.clone(),
        threads: given.threads,
        engines: given.engines,
        macros: given.macros,
        plugin_depth: given.plugin_depth + 1,
        ..Options::for_program(&source.absolute_path)?
    };
    let installation = user.search.installation.as_ref();
    let libraries =
        installation.iter().flat_map(|nimony| LIBRARY_FOLDERS.map(|folder| paths::join(&nimony.root, folder)));
    let is_standard = |folder: &String| installation.is_some_and(|nimony| *folder == nimony.library_dir());
    for folder in libraries.chain(user.search.folders.iter().filter(|folder| !is_standard(folder)).cloned()) {
        options.paths.extend((!options.paths.contains(&folder)).then_some(folder));
    }
    for symbol in INHERITED_DEFINES.into_iter().filter(|symbol| given.target.is_defined(symbol)) {
        options.target.define(symbol);
    }
    options.warnings.switch_all(false);
    options = options.with_driver_defines();
    options.system_file = shared_system(user, &options);
    let name: String = format!("{CACHE_PREFIX}{:08x}", disk::stamp((&options.base_dir, &options.system_file)) as u32);
    options.cache_dir = Some(CacheLayout::new(given.cache_dir()).file(&name));
    Ok(options)
}

/// The user's checked `std/system`, if the plugin's would be the same. It is a third of a plugin's sources.
fn shared_system(user: &Workspace, plugin: &Options) -> Option<String> {
    let CheckOptions { is_system, no_system, compat, .. } = user.options.check;
    let is_alike: bool = user.options.target == plugin.target && compat == plugin.check.compat;
    let is_at_hand: bool =
        !is_system && !no_system && !user.store.layout.keeps_docs && user.store.unsaved(SYSTEM_SUFFIX).is_none();
    (is_alike && is_at_hand).then(|| user.store.paths(SYSTEM_SUFFIX).typed).filter(|path| disk::status(path).is_some())
}
