//! The names of a module's files.

use crate::paths;

/// How the files in one folder are named: `SUFFIX.s.nif`, `SUFFIX.sc.nif` for documentation, or `SUFFIX.s.aif`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct CacheLayout {
    pub folder: String,
    pub keeps_docs: bool,
    /// `nif` or `aif`.
    pub extension: &'static str,
}

/// The three files that checking a module leaves.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct OutputPaths {
    pub typed: String,
    pub index: String,
    pub dependencies: String,
}

impl CacheLayout {
    pub fn new(folder: &str) -> Self {
        CacheLayout { folder: folder.to_owned(), keeps_docs: false, extension: "nif" }
    }

    /// The layout that `file` is part of.
    pub fn around(file: &str) -> Self {
        let extension: &str = if file.ends_with(".aif") { "aif" } else { "nif" };
        let keeps_docs: bool = matches!(paths::file_name(file).rsplit('.').nth(1), Some("pc" | "sc"));
        CacheLayout { folder: paths::folder(file).to_owned(), keeps_docs, extension }
    }

    /// The same layout under the format's other name.
    pub fn renamed(&self) -> Self {
        CacheLayout { extension: if self.extension == "nif" { "aif" } else { "nif" }, ..self.clone() }
    }

    pub fn file(&self, name: &str) -> String {
        if self.folder.is_empty() { name.to_owned() } else { [&self.folder, "/", name].concat() }
    }

    fn module_file(&self, suffix: &str, stage: &str) -> String {
        self.file(&[suffix, ".", stage, ".", self.extension].concat())
    }

    pub fn parsed(&self, suffix: &str) -> String {
        self.module_file(suffix, if self.keeps_docs { "pc" } else { "p" })
    }

    /// The parser's list of the module's imports and includes.
    pub fn parsed_dependencies(&self, suffix: &str) -> String {
        self.module_file(suffix, if self.keeps_docs { "pc.deps" } else { "p.deps" })
    }

    pub fn typed(&self, suffix: &str) -> String {
        self.module_file(suffix, if self.keeps_docs { "sc" } else { "s" })
    }

    pub fn index(&self, suffix: &str) -> String {
        self.module_file(suffix, if self.keeps_docs { "sc.idx" } else { "s.idx" })
    }

    pub fn outputs(&self, suffix: &str) -> OutputPaths {
        let dependencies: String = self.module_file(suffix, "s.deps");
        OutputPaths { typed: self.typed(suffix), index: self.index(suffix), dependencies }
    }

    /// An empty file that says that another module relies on the bodies of this one's routines.
    pub fn evaluation_mark(&self, suffix: &str) -> String {
        self.file(&[suffix, ".s.evaluated"].concat())
    }

    /// What Nimony's back end first makes of the typed file.
    pub fn lowered(&self, suffix: &str) -> String {
        self.module_file(suffix, "x")
    }

    pub fn journal(&self) -> String {
        self.file("aowlsem.journal")
    }

    /// The driver's record of the options that the cache was built with.
    pub fn configuration(&self) -> String {
        self.file("cachedconfigfile.txt")
    }
}

impl OutputPaths {
    /// The files that go with a typed file of any name.
    pub fn beside(typed: &str) -> Self {
        let outputs: OutputPaths = CacheLayout::around(typed).outputs(paths::module_name(typed));
        OutputPaths { typed: typed.to_owned(), ..outputs }
    }
}
