//! Finds the sources that a module leads to, and has the stale ones parsed.

use std::sync::Arc;

use aowlsem_check::SourceFile;
use aowlsem_diag::Diagnostic;
use aowlsem_nif::Pools;
use rustc_hash::FxHashMap;

use super::mentions::{self, Mention, Relation};
use super::schedule::{self, Job};
use super::{Progress, Trust};
use crate::cache::CacheLayout;
use crate::disk::{self, Bytes, Stamp, Status};
use crate::fault::{Fallible, malformed};
use crate::paths;
use crate::worker::Input;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FileId(usize);

/// What there is of a source to check.
pub enum Form {
    Parsed(String, Status),
    Supplied(Bytes),
    /// Only its checked files, which are taken as they are.
    Checked,
    Unparsed,
    Failed(Box<Diagnostic>),
}

pub struct ScannedFile {
    pub source: SourceFile,
    pub form: Form,
    /// Changes with the parsed form.
    pub stamp: Stamp,
    /// What it names, in order; none for a file that does not exist.
    pub links: Vec<(Relation, Option<FileId>)>,
}

/// The mentions of each source, by suffix, and the stamp of the parsed form that they were read from.
pub type KnownMentions = FxHashMap<String, (Stamp, Arc<[Mention]>)>;

pub struct Scan<'s> {
    workspace: &'s Workspace,
    trust: Trust,
    known: &'s mut KnownMentions,
    files: Vec<ScannedFile>,
    /// How many of `files` have their links.
    linked: usize,
    by_suffix: FxHashMap<String, FileId>,
    /// Each absolute path that was tried, and the source that is there.
    probed: FxHashMap<String, Option<FileId>>,
    pools: Option<Pools>,
}

impl std::ops::Index<FileId> for Scan<'_> {
    type Output = ScannedFile;

    fn index(&self, id: FileId) -> &ScannedFile {
        &self.files[id.0]
    }
}

impl ScannedFile {
    /// A measure of the work that it takes.
    pub fn size(&self) -> u64 {
        match &self.form {
            Form::Parsed(_, status) => status.size,
            Form::Supplied(text) => text.len() as u64,
            _ => 0,
        }
    }

    pub fn input(&self) -> Fallible<Input> {
        let (path, text): (&str, Bytes) = match &self.form {
            Form::Parsed(path, _) => (path, disk::read(path)?.into()),
            Form::Supplied(text) => (&self.source.relative_path, text.clone()),
            Form::Failed(failure) => return Err(failure.clone()),
            Form::Checked | Form::Unparsed => unreachable!("such a file is never checked"),
        };
        Ok(Input { suffix: self.source.suffix.clone(), path: path.to_owned(), text })
    }
}

impl<'s> Scan<'s> {
    pub fn new(workspace: &'s Workspace, trust: Trust, known: &'s mut KnownMentions) -> Self {
        let (files, by_suffix, probed) = Default::default();
        Scan { workspace, trust, known, files, linked: 0, by_suffix, probed, pools: None }
    }

    pub fn find(&self, suffix: &str) -> Option<FileId> {
        self.by_suffix.get(suffix).copied()
    }

    /// Adds `source` and all that it leads to.
    pub fn reach(&mut self, source: &SourceFile, progress: Progress<'_>) -> FileId {
        let id: FileId = self.add(source.clone(), disk::status(&source.absolute_path));
        while self.linked < self.files.len() {
            let wave = self.linked..self.files.len();
            self.parse_stale(progress);
            self.linked = wave.end;
            wave.for_each(|index| self.link(index));
        }
        id
    }

    fn add(&mut self, source: SourceFile, status: Option<Status>) -> FileId {
        if let Some(id) = self.find(&source.suffix) {
            return id;
        }
        let id = FileId(self.files.len());
        self.by_suffix.insert(source.suffix.clone(), id);
        let form: Form = self.form_of(&source, status);
        self.files.push(ScannedFile { source, form, stamp: 0, links: Vec::new() });
        id
    }

    fn form_of(&self, source: &SourceFile, status: Option<Status>) -> Form {
        let Workspace { store, supplied, parsed, .. } = self.workspace;
        if store.is_named(&source.suffix) {
            return Form::Checked;
        }
        if let Some(text) = supplied.get(&source.absolute_path) {
            return Form::Supplied(text);
        }
        let Some(status) = status else { return Form::Unparsed };
        if let Some((path, status)) = self.workspace.current_parse(parsed, source, status) {
            return Form::Parsed(path, status);
        }
        let is_checked = || disk::modified(&store.layout.typed(&source.suffix)) >= Some(status.modified);
        let lacks_parse = || disk::status(&parsed.parsed(&source.suffix)).is_none();
        if self.trust == Trust::Dates && lacks_parse() && is_checked() { Form::Checked } else { Form::Unparsed }
    }

    fn parse_stale(&mut self, progress: Progress<'_>) {
        let is_stale = |&index: &usize| matches!(self.files[index].form, Form::Unparsed);
        let stale: Vec<usize> = (self.linked..self.files.len()).filter(is_stale).collect();
        let jobs: Vec<Job> = stale.iter().map(|_| Job::default()).collect();
        let (workspace, files) = (self.workspace, &self.files);
        let forms: Vec<Option<Form>> = schedule::run(&jobs, &mut vec![(); workspace.threads(jobs.len())], |job, ()| {
            let source: &SourceFile = &files[stale[job]].source;
            progress(0, files.len(), &source.relative_path);
            let parsed = workspace.ensure_parsed(&workspace.parsed, source);
            (parsed.map_or_else(Form::Failed, |(path, status)| Form::Parsed(path, status)), true)
        });
        for (index, form) in stale.into_iter().zip(forms.into_iter().flatten()) {
            self.files[index].form = form;
        }
    }

    fn link(&mut self, index: usize) {
        let mentions: Arc<[Mention]> = match self.mentions(index) {
            Ok(mentions) => mentions,
            Err(failure) => return self.files[index].form = Form::Failed(failure),
        };
        let importer: String = self.files[index].source.absolute_path.clone();
        let links = mentions.iter().map(|mention| (mention.relation, self.resolve(&importer, &mention.path))).collect();
        self.files[index].links = links;
    }

    fn mentions(&mut self, index: usize) -> Fallible<Arc<[Mention]>> {
        let file: &mut ScannedFile = &mut self.files[index];
        file.stamp = match &file.form {
            Form::Parsed(_, status) => disk::stamp(status),
            Form::Supplied(text) => disk::stamp(&**text),
            _ => return Ok(Arc::default()),
        };
        if let Some((_, mentions)) = self.known.get(&file.source.suffix).filter(|known| known.0 == file.stamp) {
            return Ok(mentions.clone());
        }
        let (pools, target) = (self.pools.get_or_insert_default(), &self.workspace.options.target);
        // The checker finds what a missing or damaged list would have told, only later.
        let listed: Option<Vec<Mention>> = match &file.form {
            Form::Parsed(path, _) => {
                disk::read(&CacheLayout::around(path).parsed_dependencies(paths::module_name(path)))
                    .ok()
                    .and_then(|list| mentions::read(&list, pools, target).ok())
            }
            _ => None,
        };
        let mentions: Arc<[Mention]> = match listed {
            Some(listed) => listed.into(),
            None => {
                let input: Input = file.input()?;
                mentions::read(&input.text, pools, target).map_err(|cause| malformed(&input.path, cause))?.into()
            }
        };
        self.known.insert(file.source.suffix.clone(), (file.stamp, mentions.clone()));
        Ok(mentions)
    }

    fn resolve(&mut self, importer: &str, path: &str) -> Option<FileId> {
        let workspace: &Workspace = self.workspace;
        let found: Option<FileId> = workspace.search.candidates(importer, path).find_map(|path| self.probe(path));
        found.or_else(|| Some(self.add(workspace.named_like(path)?, None)))
    }

    fn probe(&mut self, path: String) -> Option<FileId> {
        if let Some(&answer) = self.probed.get(&path) {
            return answer;
        }
        let status: Option<Status> = disk::status(&path);
        let exists: bool = status.is_some() || self.workspace.has_stand_in(&path);
        let answer: Option<FileId> = exists.then(|| self.add(self.workspace.source_file(path.clone()), status));
        self.probed.insert(path, answer);
        answer
    }

    /// The line and column at which the file `importer` imports the module `suffix`; zeros if that is not plain.
    pub fn place_of_import(&self, importer: FileId, suffix: &str) -> (u32, u32) {
        let (workspace, file) = (self.workspace, &self[importer]);
        let read = |input: Input| mentions::read(&input.text, &mut Pools::default(), &workspace.options.target).ok();
        let means_it = |mention: &Mention| {
            workspace.resolve(&file.source.absolute_path, &mention.path).is_some_and(|found| found.suffix == suffix)
        };
        file.input().ok().and_then(read).into_iter().flatten().find(means_it).map_or((0, 0), |mention| mention.place)
    }
}
