//! Which file an import means, and the suffix of a module.

use std::path::{Path, PathBuf};

use aowlsem_check::SourceFile;
use aowlsem_nif::short_hash;

use crate::fault::{Fallible, unreadable};
use crate::installation::Installation;
use crate::{Options, disk, paths};

pub const SYSTEM_SUFFIX: &str = "sysvq0asl";

pub struct SearchPath {
    pub working_dir: String,
    pub installation: Option<Installation>,
    /// Absolute, in the order of the search.
    pub folders: Vec<String>,
}

impl SearchPath {
    pub fn new(options: &Options) -> Fallible<Self> {
        let working_dir: String = working_dir()?;
        let installation: Option<Installation> = Installation::find(options.nimony_dir.as_deref(), &working_dir)?;
        let mut folders: Vec<String> = options.paths.iter().map(|path| paths::join(&working_dir, path)).collect();
        folders.extend(installation.as_ref().map(Installation::library_dir));
        if let Some((folder, list)) = project_file(&options.base_dir, &working_dir, "nimony.paths")? {
            folders.extend(setting_lines(&list).map(|line| paths::join(&folder, line)));
        }
        Ok(SearchPath { working_dir, installation, folders })
    }

    pub fn absolute(&self, path: &str) -> String {
        paths::join(&self.working_dir, path)
    }

    /// The absolute paths that `path` can mean in the file `importer`, best first.
    pub fn candidates(&self, importer: &str, path: &str) -> impl Iterator<Item = String> {
        let file: String = paths::with_source_extension(path);
        let (first, folders): (String, &[String]) = if paths::is_absolute(path) {
            (file.clone(), &[])
        } else if let Some(rest) = file.strip_prefix('$') {
            let (variable, rest) = rest.split_once('/').unwrap_or((rest, ""));
            let folder: Option<String> = std::env::var(variable).ok().filter(|folder| !folder.is_empty());
            (self.absolute(&folder.map_or(file.clone(), |folder| paths::join(&folder, rest))), &[])
        } else {
            (self.absolute(&paths::join(paths::folder(importer), &file)), &self.folders)
        };
        std::iter::once(first).chain(folders.iter().map(move |folder| paths::join(folder, &file)))
    }

    /// The module whose source is at this absolute path.
    pub fn source_file(&self, absolute_path: String) -> SourceFile {
        let relative_path: String = paths::relative(&absolute_path, &self.working_dir);
        let from_folders = self.folders.iter().map(|folder| paths::relative(&absolute_path, folder));
        let shorter: Option<String> =
            from_folders.min_by_key(String::len).filter(|path| path.len() < relative_path.len());
        let shortest: &str = shorter.as_deref().unwrap_or(&relative_path);
        let name: &str = Path::new(shortest).file_stem().and_then(|name| name.to_str()).unwrap_or("");
        let suffix: String = [&name[..name.floor_char_boundary(3)], &short_hash(shortest.as_bytes())].concat();
        SourceFile { absolute_path, relative_path, suffix }
    }
}

pub fn working_dir() -> Fallible<String> {
    let folder: PathBuf = std::env::current_dir().map_err(|cause| unreadable(".", cause))?;
    folder.into_os_string().into_string().map_err(|_| unreadable(".", "its path is not UTF-8"))
}

/// The folder and text of the nearest file called `name` at or above `base_dir`; without one, in the working directory.
pub fn project_file(base_dir: &str, working_dir: &str, name: &str) -> Fallible<Option<(String, String)>> {
    let start: String = paths::join(working_dir, base_dir);
    let real = if base_dir.is_empty() { None } else { Path::new(&start).canonicalize().ok() };
    let folders = real.as_deref().unwrap_or(Path::new(&start)).ancestors().filter_map(Path::to_str);
    for folder in folders.take(if base_dir.is_empty() { 1 } else { usize::MAX }) {
        let path: String = paths::join(folder, name);
        if disk::status(&path).is_some() {
            return Ok(Some((folder.to_owned(), String::from_utf8_lossy(&disk::read(&path)?).into_owned())));
        }
    }
    Ok(None)
}

/// The lines of a settings file that are neither blank nor comments.
pub fn setting_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
