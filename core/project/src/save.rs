//! Writing a checked module's files so that a build which goes by their dates is neither stale nor repeated.
//!
//! A build checks a module again if its parsed file or the index of an import is newer than both its typed file and
//! its own index. So the date of an index means "importers must look again", and it moves whenever they could see a
//! difference, in this module or through it, even where the checksum stays the same.

use std::fs;
use std::time::SystemTime;

use crate::cache::{CacheLayout, OutputPaths};
use crate::disk::{self, Bytes, Draft};
use crate::fault::{Fallible, unwritable};
use crate::host::Consulted;
use crate::surface;
use crate::worker::{Input, Output};
use crate::workspace::Workspace;

/// What a module was made from.
pub struct Origin<'o> {
    pub workspace: &'o Workspace,
    pub inputs: &'o [Input],
    pub consulted: &'o Consulted,
    /// Importers are known to need another look, whatever the dates say.
    pub concerns_importers: bool,
}

impl Origin<'_> {
    fn has_import_newer_than(&self, date: SystemTime) -> bool {
        let index = |suffix: &str| self.workspace.store.paths(suffix).index;
        self.consulted.imports.iter().any(|import| disk::modified(&index(&import.suffix)) > Some(date))
    }

    fn has_source_newer_than(&self, date: SystemTime) -> bool {
        let layout: &CacheLayout = &self.workspace.parsed;
        let includes = self.consulted.includes.iter().map(|include| layout.parsed(&include.suffix));
        let mut sources =
            self.inputs.iter().map(|input| input.path.clone()).chain(includes).chain([layout.configuration()]);
        sources.any(|path| disk::modified(&path) > Some(date))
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

fn holds(path: &str, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == content)
}

fn prepare<'p>(output: &Output, paths: &'p OutputPaths, origin: &Origin<'_>) -> Fallible<Update<'p>> {
    let index_date: Option<SystemTime> = disk::modified(&paths.index);
    let old: Option<Bytes> = disk::map(&paths.typed).ok();
    let mut renews_typed: bool = old.as_deref() != Some(&output.typed);
    let keeps_index = |(date, old): (SystemTime, &[u8])| {
        let was_run = || disk::status(&origin.workspace.store.layout.evaluation_mark(&output.suffix)).is_some();
        !origin.concerns_importers
            && holds(&paths.index, &output.index)
            && !origin.has_import_newer_than(date)
            && (!renews_typed || (!was_run() && surface::is_same(old, &output.typed)))
    };
    let renews_index: bool = !index_date.zip(old.as_deref()).is_some_and(keeps_index);
    if !renews_typed && !renews_index {
        // Without a newer date, every later build would check the module again.
        renews_typed =
            index_date.max(disk::modified(&paths.typed)).is_some_and(|date| origin.has_source_newer_than(date));
    }
    let draft = |needed: bool, path: &'p str, content: &[u8]| needed.then(|| Draft::write(path, content)).transpose();
    Ok(Update {
        paths,
        typed: draft(renews_typed, &paths.typed, &output.typed)?,
        index: draft(renews_index, &paths.index, &output.index)?,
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
    for suffix in &origin.consulted.evaluated {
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
