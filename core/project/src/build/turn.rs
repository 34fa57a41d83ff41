//! One group's turn in a build, once its imports have had theirs: it is found current, or it is checked.

use std::time::SystemTime;

use aowlsem_check::{CheckOptions, SourceFile};
use rustc_hash::FxHashSet;

use super::Trust;
use super::graph::{Graph, Group, GroupId, Outcome};
use super::journal::{Journal, Record, StoredWarning};
use super::scan::{FileId, Form, Scan};
use crate::cache::OutputPaths;
use crate::disk::{self, Stamp};
use crate::fault::Fallible;
use crate::inquiry::Inquiry;
use crate::library::Usage;
use crate::save::{Origin, save};
use crate::search::SYSTEM_SUFFIX;
use crate::store::{Store, Unsaved, Versions};
use crate::worker::{Checked, Input, Output, Worker};
use crate::workspace::Workspace;
use crate::{driver, surface};

pub enum Verdict {
    Done(Outcome),
    /// It must have another turn after these imports.
    Needs(Vec<SourceFile>),
}

/// A record for the journal, and whether its results are in the cache.
pub type Entry = (Record, bool);

pub struct Turn<'t> {
    pub workspace: &'t Workspace,
    pub scan: &'t Scan<'t>,
    pub graph: &'t Graph,
    pub journal: &'t Journal,
    pub trust: Trust,
    /// Whether the driver's record of the cache is for another target.
    pub is_foreign_cache: bool,
    pub group: &'t Group,
}

impl Turn<'_> {
    fn store(&self) -> &Store {
        &self.workspace.store
    }

    fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.group.members.iter().map(|&member| self.scan[member].source.suffix.as_str())
    }

    fn first_suffix(&self) -> &str {
        &self.scan[self.group.members[0]].source.suffix
    }

    fn group_named(&self, suffix: &str) -> Option<GroupId> {
        self.graph.find(self.scan.find(suffix)?)
    }

    fn is_importable(&self, group: GroupId) -> bool {
        self.graph[group].outcome.get().is_some_and(|outcome| outcome.is_importable)
    }

    fn is_ready(&self, suffix: &str) -> bool {
        self.store().is_named(suffix) || self.group_named(suffix).is_some_and(|group| self.is_importable(group))
    }

    fn check_options(&self) -> CheckOptions {
        let given: CheckOptions = self.workspace.options.check;
        let is_system: bool = self.first_suffix() == SYSTEM_SUFFIX || (given.is_system && self.group.is_main);
        CheckOptions { is_system, is_main: self.group.is_main && !is_system, ..given }
    }

    fn inputs_stamp(&self) -> Stamp {
        let file_stamp = |&file: &FileId| {
            let path = |target: Option<FileId>| target.map(|target| &self.scan[target].source.absolute_path);
            let links = self.scan[file].links.iter().fold(0, |stamp, link| disk::stamp((stamp, path(link.1))));
            disk::stamp((self.scan[file].stamp, links))
        };
        let files: Vec<Stamp> = self.group.files.iter().map(file_stamp).collect();
        let options: CheckOptions = self.check_options();
        disk::stamp((
            self.workspace.settings_stamp(),
            options.is_main,
            options.is_system,
            self.group.members.len(),
            files,
        ))
    }

    fn usage_stamp(&self, suffix: &str, usage: Usage) -> Stamp {
        let versions: Versions = self.store().versions(suffix);
        disk::stamp((
            if usage == Usage::Run { versions.files } else { versions.surface },
            self.store().is_cached(suffix),
        ))
    }

    /// The question that checking this group answers.
    fn inquiry(&self) -> Option<&Inquiry> {
        self.workspace.inquiry.as_ref().filter(|_| self.group.is_main)
    }

    /// The verdict, if it can be had without checking.
    pub fn shortcut(&self) -> Option<Verdict> {
        let first: &Form = &self.scan[self.group.members[0]].form;
        let is_failed = |&member: &FileId| matches!(self.scan[member].form, Form::Failed(_) | Form::Checked);
        if matches!(first, Form::Checked) {
            return Some(self.accept());
        }
        if self.group.members.iter().any(is_failed)
            || !self.group.imports.iter().all(|&group| self.is_importable(group))
        {
            let failures = self.group.members.iter().filter_map(|&member| match &self.scan[member].form {
                Form::Failed(failure) => Some((**failure).clone()),
                _ => None,
            });
            return Some(Verdict::Done(Outcome { diagnostics: failures.collect(), ..Outcome::default() }));
        }
        if (self.workspace.options.force && self.trust == Trust::Journal) || self.inquiry().is_some() {
            return None;
        }
        match self.journal.get(self.first_suffix()) {
            Some((record, is_saved)) if self.has_results_of(record, is_saved) => self.confirm(record, is_saved),
            _ => (self.trust == Trust::Dates && self.looks_current()).then(|| self.accept()),
        }
    }

    fn accept(&self) -> Verdict {
        self.suffixes().for_each(|suffix| self.store().accept(suffix));
        Verdict::Done(Outcome { is_importable: true, ..Outcome::default() })
    }

    /// Whether the driver would leave the group alone.
    fn looks_current(&self) -> bool {
        let dates = |suffix: &str| {
            let paths: OutputPaths = self.store().paths(suffix);
            Some(disk::modified(&paths.typed)?.max(disk::modified(&paths.index)?))
        };
        let Some(date): Option<SystemTime> = self.suffixes().map(dates).min().flatten() else { return false };
        let is_older =
            |&file: &FileId| matches!(self.scan[file].form, Form::Parsed(_, status) if status.modified <= date);
        let is_settled = |&import: &GroupId| {
            let suffix: &str = &self.scan[self.graph[import].members[0]].source.suffix;
            self.store().is_named(suffix)
                || (self.store().is_cached(suffix) && disk::modified(&self.store().paths(suffix).index) <= Some(date))
        };
        !self.is_foreign_cache && self.group.files.iter().all(is_older) && self.group.imports.iter().all(is_settled)
    }

    fn has_results_of(&self, record: &Record, is_saved: bool) -> bool {
        let present = |suffix: &str| {
            if is_saved { self.store().files_stamp(suffix) } else { self.store().versions(suffix).files }
        };
        self.suffixes().map(present).eq(record.results.iter().map(|versions| versions.files))
    }

    fn confirm(&self, record: &Record, is_saved: bool) -> Option<Verdict> {
        let is_changed = |(suffix, usage, stamp): &(String, Usage, Stamp)| self.usage_stamp(suffix, *usage) != *stamp;
        if record.inputs != Some(self.inputs_stamp())
            || record.data_files.iter().any(|(path, stamp)| disk::file_stamp(path) != *stamp)
            || record.modules.iter().any(|used| self.is_ready(&used.0) && is_changed(used))
        {
            return None;
        }
        if !record.modules.iter().all(|used| self.is_ready(&used.0)) {
            let further = record.further_imports.iter().filter(|path| self.workspace.source_exists(path));
            let sources = further.map(|path| self.workspace.source_file(path.clone()));
            let awaited: Vec<SourceFile> = sources.filter(|source| !self.is_ready(&source.suffix)).collect();
            return (!awaited.is_empty()).then_some(Verdict::Needs(awaited));
        }
        let diagnostics = record.warnings.iter().map(StoredWarning::restored).collect::<Option<_>>()?;
        for (suffix, &versions) in self.suffixes().zip(&record.results).filter(|_| is_saved) {
            self.store().set(suffix, versions, None);
        }
        Some(Verdict::Done(Outcome { is_importable: true, was_checked: false, diagnostics }))
    }

    pub fn check(&self, worker: &mut Option<Worker>) -> Fallible<(Verdict, Option<Entry>)> {
        let inputs: Vec<Input> =
            self.group.members.iter().map(|&member| self.scan[member].input()).collect::<Fallible<_>>()?;
        let is_ready = |import: &SourceFile, _: bool| self.is_ready(&import.suffix);
        let mut checked: Checked = Worker::check_in(worker, self.workspace, &inputs, self.check_options(), &is_ready);
        if !checked.consulted.unready.is_empty() {
            return Ok((Verdict::Needs(checked.consulted.unready), None));
        }
        // Explaining matches more overloads than checking does, which may show in the output, so none is kept.
        if let Some(inquiry) = self.inquiry().filter(|_| !checked.outputs.is_empty()) {
            inquiry.answer(std::mem::take(&mut checked.derivations));
            checked.is_importable = false;
        }
        let entry: Option<Entry> = checked.is_importable.then(|| self.publish(&inputs, &checked)).transpose()?;
        let diagnostics = std::mem::take(&mut checked.diagnostics);
        Ok((Verdict::Done(Outcome { is_importable: checked.is_importable, was_checked: true, diagnostics }), entry))
    }

    /// Whether the results are those of the saved sources, and so belong in the cache.
    fn belongs_in_cache(&self, checked: &Checked) -> bool {
        let is_supplied = |source: &SourceFile| self.workspace.supplied.get(&source.absolute_path).is_some();
        !checked.has_errors()
            && !self.group.members.iter().any(|&member| matches!(self.scan[member].form, Form::Supplied(_)))
            && !checked.consulted.includes.iter().any(is_supplied)
            && checked.consulted.modules.iter().all(|(suffix, _)| self.store().is_cached(suffix))
            && checked.consulted.imports.iter().all(|import| self.store().is_cached(&import.suffix))
    }

    /// For each member, its last version of the surface if that has not changed.
    fn kept_surfaces(&self, outputs: &[Output]) -> Vec<Option<Stamp>> {
        let last = self.journal.get(self.first_suffix());
        let last = last.filter(|&(record, is_saved)| self.has_results_of(record, is_saved));
        let kept = |(member, output): (usize, &Output)| {
            let surface: Stamp = last?.0.results.get(member)?.surface;
            let (typed, index) =
                (self.store().typed(&output.suffix).ok()?.1, self.store().index(&output.suffix).ok()?.1);
            // Comparing costs more than it can save where there are no importers.
            let is_alike = || !self.group.is_main && surface::is_identical(&typed, &output.typed);
            (*index == *output.index && (*typed == *output.typed || is_alike())).then_some(surface)
        };
        outputs.iter().enumerate().map(kept).collect()
    }

    /// Makes the results of a check available to importers.
    fn publish(&self, inputs: &[Input], checked: &Checked) -> Fallible<Entry> {
        let kept_surfaces: Vec<Option<Stamp>> = self.kept_surfaces(&checked.outputs);
        let is_saved: bool = self.belongs_in_cache(checked);
        if is_saved {
            if self.is_foreign_cache {
                driver::disown_cache(&self.store().layout)?;
            }
            let paths: Vec<OutputPaths> = self.suffixes().map(|suffix| self.store().paths(suffix)).collect();
            save(
                &checked.outputs,
                &paths,
                &Origin { workspace: self.workspace, inputs, consulted: &checked.consulted },
            )?;
        }
        let mut results: Vec<Versions> = Vec::new();
        for (output, kept_surface) in checked.outputs.iter().zip(kept_surfaces) {
            let files: Stamp = if is_saved {
                self.store().files_stamp(&output.suffix)
            } else {
                disk::stamp((&*output.typed, &*output.index))
            };
            let versions = Versions { files, surface: kept_surface.unwrap_or(files) };
            let unsaved = (!is_saved).then(|| Unsaved { typed: output.typed.clone(), index: output.index.clone() });
            self.store().set(&output.suffix, versions, unsaved);
            results.push(versions);
        }
        Ok((self.record(checked, results), is_saved))
    }

    fn record(&self, checked: &Checked, results: Vec<Versions>) -> Record {
        let consulted = &checked.consulted;
        let read: FxHashSet<&str> = consulted.modules.iter().map(|(suffix, _)| suffix.as_str()).collect();
        let direct: FxHashSet<GroupId> = self.group.imports.iter().copied().collect();
        let is_read = |import: &&SourceFile| read.contains(import.suffix.as_str());
        let unread =
            consulted.imports.iter().filter(|import| !is_read(import)).map(|import| (&import.suffix, Usage::Read));
        let used = consulted.modules.iter().map(|(suffix, usage)| (suffix, *usage)).chain(unread);
        let is_direct =
            |import: &&SourceFile| self.group_named(&import.suffix).is_some_and(|group| direct.contains(&group));
        let is_scanned =
            |include: &SourceFile| self.scan.find(&include.suffix).is_some_and(|file| self.group.files.contains(&file));
        // An include that the scan did not see cannot be watched, so such a module is checked every time.
        let is_repeatable: bool =
            !checked.has_errors() && !consulted.has_unseen_inputs && consulted.includes.iter().all(is_scanned);
        Record {
            inputs: is_repeatable.then(|| self.inputs_stamp()),
            data_files: consulted.data_files.clone(),
            modules: used.map(|(suffix, usage)| (suffix.clone(), usage, self.usage_stamp(suffix, usage))).collect(),
            further_imports: consulted
                .imports
                .iter()
                .filter(|import| !is_direct(import))
                .map(|import| import.absolute_path.clone())
                .collect(),
            results,
            warnings: checked.diagnostics.iter().map(StoredWarning::of).collect(),
        }
    }
}
