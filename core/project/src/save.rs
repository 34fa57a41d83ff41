//! Writing a checked module's files so that a build which goes by their dates is neither stale nor repeated.
//!
//! A build checks a module again if its parsed file or the index of an import is newer than both its typed file and
//! its own index. So the date of an index means "importers must look again". It moves whenever they would come out as
//! another program, even where the checksum stays the same, and not otherwise, since the back end goes by it too.

use std::fs;
use std::time::SystemTime;

use crate::cache::{CacheLayout, OutputPaths};
use crate::disk::{self, Bytes, Draft, holds};
use crate::fault::{Fallible, unwritable};
use crate::host::Consulted;
use crate::library::Usage;
use crate::surface;
use crate::worker::{Input, Output};
use crate::workspace::Workspace;

/// What a module was made from.
pub struct Origin<'o> {
    pub workspace: &'o Workspace,
    pub inputs: &'o [Input],
    pub consulted: &'o Consulted,
}

impl Origin<'_> {
    fn is_index_newer(&self, suffix: &str, date: SystemTime) -> bool {
        disk::modified(&self.workspace.store.paths(suffix).index) > Some(date)
    }

    fn has_import_newer_than(&self, date: SystemTime) -> bool {
        self.consulted.imports.iter().any(|import| self.is_index_newer(&import.suffix, date))
    }

    /// Whether a build would check the module `suffix` again, were its files to keep this date.
    fn outdates(&self, suffix: &str, date: SystemTime) -> bool {
        let layout: &CacheLayout = &self.workspace.parsed;
        let is_newer = |path: &str| disk::modified(path) > Some(date);
        // The driver rewrites its configuration for each new main module. Lowering, which never renews an unchanged
        // file, would then be repeated in every build, and that costs more than repeating the check.
        let is_reconfigured = || is_newer(&layout.configuration()) && disk::status(&layout.lowered(suffix)).is_none();
        self.inputs.iter().any(|input| is_newer(&input.path))
            || self.consulted.includes.iter().any(|include| is_newer(&layout.parsed(&include.suffix)))
            || self.has_import_newer_than(date)
            || is_reconfigured()
    }

    /// Whether importers that were checked against `old`, whose index has this date, can stay as they are.
    fn spares_importers(&self, output: &Output, old: &[u8], date: SystemTime) -> bool {
        let has_new_import: bool = self.has_import_newer_than(date);
        if !has_new_import && *old == *output.typed {
            return true;
        }
        let was_run: bool = disk::status(&self.workspace.store.layout.evaluation_mark(&output.suffix)).is_some();
        let is_changed = |suffix: &str| self.is_index_newer(suffix, date);
        !was_run
            && !output.reexports.iter().any(|path| is_changed(&self.workspace.source_file(path.clone()).suffix))
            && surface::is_equivalent(old, &output.typed, is_changed)
    }
}

/// The files of one module that must be replaced.
struct Update<'p> {
    paths: &'p OutputPaths,
    typed: Option<Draft<'p>>,
    index: Option<Draft<'p>>,
    dependencies: Option<Draft<'p>>,
    had_index: bool,
}

fn prepare<'p>(output: &Output, paths: &'p OutputPaths, origin: &Origin<'_>) -> Fallible<Update<'p>> {
    let index_date: Option<SystemTime> = disk::modified(&paths.index);
    let old: Option<Bytes> = disk::map(&paths.typed).ok();
    let keeps_index: bool = index_date
        .zip(old.as_deref())
        .is_some_and(|(date, old)| holds(&paths.index, &output.index) && origin.spares_importers(output, old, date));
    let looks_stale =
        || index_date.max(disk::modified(&paths.typed)).is_some_and(|date| origin.outdates(&output.suffix, date));
    let keeps_typed: bool = old.as_deref() == Some(&output.typed) && !(keeps_index && looks_stale());
    let draft = |needed: bool, path: &'p str, content: &[u8]| needed.then(|| Draft::write(path, content)).transpose();
    Ok(Update {
        paths,
        typed: draft(!keeps_typed, &paths.typed, &output.typed)?,
        index: draft(!keeps_index, &paths.index, &output.index)?,
        dependencies: draft(
            !holds(&paths.dependencies, &output.dependencies),
            &paths.dependencies,
            &output.dependencies,
        )?,
        had_index: index_date.is_some(),
    })
}

/// Writes the files of a module or a cycle group. If that is cut short, a build sees that it must check them again.
pub fn save(outputs: &[Output], paths: &[OutputPaths], origin: &Origin<'_>) -> Fallible<()> {
    for (suffix, _) in origin.consulted.modules.iter().filter(|(_, usage)| *usage == Usage::Run) {
        // A library that cannot be written to does not change either.
        let _ = fs::File::create_new(origin.workspace.store.layout.evaluation_mark(suffix));
    }
    let updates = outputs.iter().zip(paths).map(|(output, paths)| prepare(output, paths, origin));
    let mut updates: Vec<Update> = updates.collect::<Fallible<_>>()?;
    let dated_files: usize = updates.iter().flat_map(|update| [&update.typed, &update.index]).flatten().count();
    if dated_files > 1 {
        // One new file would make the others look current, so the indexes are taken away until all else is in place.
        for (update, output) in updates.iter_mut().zip(outputs).filter(|(update, _)| update.had_index) {
            if update.index.is_none() {
                update.index = Some(Draft::write(&update.paths.index, &output.index)?);
            }
            withdraw(update.paths)?;
        }
    }
    let mut indexes: Vec<Draft> = Vec::new();
    for update in updates {
        [update.dependencies, update.typed].into_iter().flatten().try_for_each(Draft::commit)?;
        indexes.extend(update.index);
    }
    indexes.into_iter().try_for_each(Draft::commit)
}

/// Removes a module's index, without which no build takes its other files for current.
pub fn withdraw(paths: &OutputPaths) -> Fallible<()> {
    match fs::remove_file(&paths.index) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(unwritable(&paths.index, cause)),
        _ => Ok(()),
    }
}
