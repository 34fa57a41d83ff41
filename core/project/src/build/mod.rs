//! Brings modules and all that they import up to date.

mod graph;
mod journal;
mod mentions;
mod scan;
mod schedule;
mod turn;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use aowlsem_check::SourceFile;
use aowlsem_diag::{Code, Diagnostic, Location};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::{self, Stamp};
use crate::driver;
use crate::worker::Worker;
use crate::workspace::Workspace;
use graph::{Graph, Group, GroupId, Outcome};
use journal::Journal;
use scan::{FileId, KnownMentions, Scan};
use schedule::Job;
use turn::{Entry, Turn, Verdict};

/// Is told how many modules are done, out of how many, and which file is next. Several threads call it.
pub type Progress<'p> = &'p (dyn Fn(usize, usize, &str) + Sync);

/// Which checked files are taken for current.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trust {
    /// Only those that the journal vouches for.
    Journal,
    /// Also those that it knows nothing of, if the driver would take them.
    Dates,
}

/// What one build leaves for the next.
#[derive(Default)]
pub struct Memory {
    journal: Option<Journal>,
    mentions: KnownMentions,
    workers: Vec<Option<Worker>>,
}

/// A module of a project.
#[derive(Clone, Debug)]
pub struct Module {
    pub source: SourceFile,
    /// Whether it was checked in this run, rather than found current or passed over.
    pub was_checked: bool,
    /// Whether it has a typed form. It has none if it, or a module that it imports, is too broken for that.
    pub is_typed: bool,
}

/// The result of bringing a project up to date.
#[derive(Default, Debug)]
pub struct Report {
    /// Each after those that it imports.
    pub modules: Vec<Module>,
    /// In the order of `modules`.
    pub diagnostics: Vec<Diagnostic>,
    /// The sources and the files that were read at compile time, each with its state.
    pub(crate) inputs: Vec<(String, Stamp)>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub struct Build<'b> {
    workspace: &'b Workspace,
    trust: Trust,
    is_foreign_cache: bool,
    progress: Progress<'b>,
    journal: &'b mut Journal,
    /// Only the thread that starts a round takes this lock.
    workers: Mutex<&'b mut Vec<Option<Worker>>>,
    scan: Scan<'b>,
    graph: Graph,
    roots: Vec<GroupId>,
}

impl<'b> Build<'b> {
    pub fn new(workspace: &'b Workspace, memory: &'b mut Memory, trust: Trust, progress: Progress<'b>) -> Self {
        let Memory { journal, mentions, workers } = memory;
        let journal: &mut Journal = journal.get_or_insert_with(|| Journal::load(&workspace.store.layout));
        let is_foreign_cache =
            trust == Trust::Dates && driver::has_other_target(&workspace.store.layout, &workspace.options);
        let (scan, graph, workers) = (Scan::new(workspace, trust, mentions), Graph::default(), Mutex::new(workers));
        let mut build =
            Build { workspace, trust, is_foreign_cache, progress, journal, workers, scan, graph, roots: Vec::new() };
        if !workspace.options.check.no_system && !workspace.options.check.is_system {
            build.graph.system = workspace.system().map(|system| build.add(&system));
        }
        build
    }

    fn add(&mut self, module: &SourceFile) -> GroupId {
        let file: FileId = self.scan.reach(module, self.progress);
        self.graph.add(&self.scan, file)
    }

    pub fn update_main(&mut self, module: &SourceFile) {
        let group: GroupId = self.add(module);
        self.graph[group].is_main = true;
        self.update(group);
    }

    /// Whether `module` can now be imported.
    pub fn update_import(&mut self, module: &SourceFile) -> bool {
        let group: GroupId = self.add(module);
        self.update(group);
        self.graph[group].outcome.get().is_some_and(|outcome| outcome.is_importable)
    }

    /// Each round ends with every group done, or with imports that no scan could foresee, for the next round.
    fn update(&mut self, root: GroupId) {
        self.roots.push(root);
        while self.graph[root].outcome.get().is_none() {
            let pending: Vec<GroupId> = self.graph.in_order(&[root], |group| group.outcome.get().is_none());
            for (importer, imports) in self.round(pending) {
                imports.iter().for_each(|import| self.add_import(importer, import));
            }
        }
    }

    fn turn(&self, group: GroupId) -> Turn<'_> {
        let Build { workspace, scan, graph, journal, trust, is_foreign_cache, .. } = self;
        Turn {
            workspace,
            scan,
            graph,
            journal,
            trust: *trust,
            is_foreign_cache: *is_foreign_cache,
            group: &graph[group],
        }
    }

    /// Settles the group, or gives the imports that it waits for.
    fn conclude(&self, group: GroupId, verdict: Verdict) -> Option<Vec<SourceFile>> {
        match verdict {
            Verdict::Done(outcome) => drop(self.graph[group].outcome.set(outcome)),
            Verdict::Needs(imports) => return Some(imports),
        }
        None
    }

    fn round(&mut self, mut pending: Vec<GroupId>) -> Vec<(GroupId, Vec<SourceFile>)> {
        let total: usize = pending.len();
        // What is current is settled first, so that a build with nothing to do starts no thread.
        pending.retain(|&group| {
            let has_turn = self.graph[group].imports.iter().all(|&import| self.graph[import].outcome.get().is_some());
            !has_turn || self.turn(group).shortcut().is_none_or(|verdict| self.conclude(group, verdict).is_some())
        });
        let numbers: FxHashMap<GroupId, usize> = pending.iter().copied().zip(0..).collect();
        let job = |group: &Group| Job {
            needs: group.imports.iter().filter_map(|import| numbers.get(import).copied()).collect(),
            cost: group.files.iter().map(|&file| self.scan[file].size()).sum(),
        };
        let jobs: Vec<Job> = pending.iter().map(|&group| job(&self.graph[group])).collect();
        let threads: usize = self.workspace.threads(jobs.len());
        let mut workers = self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let count: usize = workers.len().max(threads);
        workers.resize_with(count, || None);
        let started = AtomicUsize::new(total - pending.len());
        let results = schedule::run(&jobs, &mut workers[..threads], |job, worker| {
            let group: GroupId = pending[job];
            (self.progress)(started.fetch_add(1, Ordering::Relaxed), total, &self.source(group).relative_path);
            let (verdict, entry) = self.take_turn(group, worker);
            let awaited: Option<Vec<SourceFile>> = self.conclude(group, verdict);
            let is_done: bool = awaited.is_none();
            ((awaited, entry), is_done)
        });
        let mut waiting: Vec<(GroupId, Vec<SourceFile>)> = Vec::new();
        for (group, result) in pending.into_iter().zip(results) {
            let Some((awaited, entry)) = result else { continue };
            waiting.extend(awaited.map(|imports| (group, imports)));
            if let Some((record, is_saved)) = entry {
                self.journal.insert(&self.scan[self.graph[group].members[0]].source.suffix, record, is_saved);
            }
        }
        waiting
    }

    fn take_turn(&self, group: GroupId, worker: &mut Option<Worker>) -> (Verdict, Option<Entry>) {
        let turn: Turn = self.turn(group);
        if let Some(verdict) = turn.shortcut() {
            return (verdict, None);
        }
        let failed = |failure: Box<Diagnostic>| Outcome { diagnostics: vec![*failure], ..Outcome::default() };
        turn.check(worker).unwrap_or_else(|failure| (Verdict::Done(failed(failure)), None))
    }

    fn source(&self, group: GroupId) -> &SourceFile {
        &self.scan[self.graph[group].members[0]].source
    }

    fn add_import(&mut self, importer: GroupId, import: &SourceFile) {
        let group: GroupId = self.add(import);
        let Some(chain) = self.graph.chain(group, importer) else { return self.graph.connect(importer, group) };
        let (line, column) = self.scan.place_of_import(self.graph[importer].members[0], &import.suffix);
        let place = Location { file: self.source(importer).relative_path.clone(), line, column };
        let files: Vec<&str> = chain.iter().chain([&group]).map(|&link| &*self.source(link).relative_path).collect();
        let error =
            Diagnostic::error(Code::ImportCycle, place, format!("the imports form a cycle: {}", files.join(" -> ")))
                .help("mark the imports on both sides `{.cyclic.}`, or move what the modules share into another");
        self.conclude(importer, Verdict::Done(Outcome { diagnostics: vec![error], ..Outcome::default() }));
    }

    /// Adds the imports that were only learned by checking, so that the order of the report does not depend on timing.
    fn connect_further_imports(&mut self) {
        for group in self.graph.in_order(&self.roots, |_| true) {
            let is_typed: bool = self.graph[group].outcome.get().is_some_and(|outcome| outcome.is_importable);
            let record =
                self.journal.get(&self.source(group).suffix).filter(|_| is_typed && self.trust == Trust::Journal);
            let find =
                |path: &String| self.graph.find(self.scan.find(&self.workspace.source_file(path.clone()).suffix)?);
            let imports: Vec<GroupId> =
                record.iter().flat_map(|record| &record.0.further_imports).filter_map(find).collect();
            imports.into_iter().for_each(|import| self.graph.connect(group, import));
        }
    }

    /// What the group is made from, if it is part of a plugin, whose users must watch that.
    fn inputs_of(&self, group: GroupId) -> Vec<(String, Stamp)> {
        if self.workspace.options.plugin_depth == 0 {
            return Vec::new();
        }
        let paths = self.graph[group].files.iter().map(|&file| &self.scan[file].source.absolute_path);
        let data_files = self.journal.get(&self.source(group).suffix).map_or(&[][..], |record| &record.0.data_files);
        paths.map(|path| (path.clone(), disk::file_stamp(path))).chain(data_files.iter().cloned()).collect()
    }

    pub fn finish(mut self) -> Report {
        self.connect_further_imports();
        let mut report = Report::default();
        let mut seen: FxHashSet<(Location, String)> = FxHashSet::default();
        for group in self.graph.in_order(&self.roots, |_| true) {
            let Outcome { is_importable, was_checked, diagnostics } =
                self.graph[group].outcome.take().unwrap_or_default();
            let sources = self.graph[group].members.iter().map(|&member| self.scan[member].source.clone());
            report.modules.extend(sources.map(|source| Module { source, was_checked, is_typed: is_importable }));
            report.inputs.extend(self.inputs_of(group));
            // A file that several modules include is reported once.
            let is_new = |found: &Diagnostic| {
                !found.trace.is_empty() || seen.insert((found.place.clone(), found.message.clone()))
            };
            report.diagnostics.extend(diagnostics.into_iter().filter(is_new));
        }
        report.diagnostics.extend(self.journal.store(&self.workspace.store.layout).err().map(|failure| *failure));
        report
    }
}
