//! A case file: its modules, its settings and the diagnostics that it marks.

use std::path::{Path, PathBuf};

/// Starts a file within a case, and within its parsed form.
pub const SEPARATOR: &str = "#### ";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// Checked before the files that follow it.
    Module,
    Include,
    /// Checked together with the main module.
    Cyclic,
    Main,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub role: Role,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// The path of the files that belong to the case, without an extension.
    pub stem: PathBuf,
    /// The main module comes last.
    pub files: Vec<File>,
    pub options: Vec<String>,
    /// Whether nimsem is known to give another result.
    pub differs: bool,
    /// Whether the output is kept in an `.expected` file, or only the marks count.
    pub has_snapshot: bool,
}

/// A diagnostic that a line is marked with, or that was reported for it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Mark {
    pub file: String,
    pub line: u64,
    pub severity: String,
    pub code: String,
}

impl Case {
    /// The case at `path`, whose main module is known by its path from `root`.
    pub fn read(path: &Path, root: &Path) -> Case {
        let text: String = std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        let main: &Path = path.strip_prefix(root).expect("the root holds the case");
        Case::new(path.with_extension(""), &main.to_string_lossy().replace('\\', "/"), &text)
    }

    pub fn new(stem: PathBuf, main: &str, text: &str) -> Case {
        let mut parts = sections(text).into_iter();
        let (_, main_text) = parts.next().expect("there is always a first section");
        let mut files: Vec<File> = parts.map(|(heading, text)| File::new(heading, text)).collect();
        files.push(File { path: main.to_owned(), role: Role::Main, text: main_text });

        let setting = |key: &str| text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(key));
        let mut words = stem.iter().rev().map(|word| word.to_string_lossy());
        let (name, folder) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        Case {
            name: format!("{folder}::{name}"),
            files,
            options: setting("options:").unwrap_or("").split_whitespace().map(str::to_owned).collect(),
            differs: setting("differs:").is_some(),
            has_snapshot: true,
            stem,
        }
    }

    pub fn main(&self) -> &File {
        self.files.last().expect("a case has a main module")
    }

    pub fn beside(&self, extension: &str) -> PathBuf {
        self.stem.with_extension(extension)
    }

    /// The comments `# error E0300` and `# warning E0205`, in order.
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks: Vec<Mark> = Vec::new();
        for file in &self.files {
            for (line, text) in (1..).zip(file.text.lines()) {
                for comment in text.split("# ").skip(1) {
                    if let [severity @ ("error" | "warning"), code] = comment.split_whitespace().collect::<Vec<_>>()[..]
                    {
                        marks.push(Mark {
                            file: file.path.clone(),
                            line,
                            severity: severity.into(),
                            code: code.into(),
                        });
                    }
                }
            }
        }
        marks.sort();
        marks
    }

    pub fn is_invalid(&self) -> bool {
        self.marks().iter().any(|mark| mark.severity == "error")
    }
}

impl File {
    fn new(heading: &str, text: String) -> File {
        let (role, path) = match heading.split_once(' ') {
            Some(("include", path)) => (Role::Include, path),
            Some(("cyclic", path)) => (Role::Cyclic, path),
            _ => (Role::Module, heading),
        };
        File { path: path.to_owned(), role, text }
    }

    /// The name of the module's files in the cache.
    pub fn suffix(&self) -> String {
        let path: &str = self.path.strip_prefix("lib/").unwrap_or(&self.path);
        let name: &str = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".nim");
        name.chars().take(3).collect::<String>() + &aowlsem_nif::short_hash(path.as_bytes())
    }
}

/// The parts of `text` with their headings. The first has none.
pub fn sections(text: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = vec![("", String::new())];
    for line in text.split_inclusive('\n') {
        match line.strip_prefix(SEPARATOR) {
            Some(heading) => sections.push((heading.trim(), String::new())),
            None => sections.last_mut().expect("there is always a first section").1.push_str(line),
        }
    }
    sections
}
