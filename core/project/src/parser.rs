//! Running Nimony's parser, nifler.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use aowlsem_check::SourceFile;
use aowlsem_diag::{Code, Diagnostic, Location};

use crate::cache::CacheLayout;
use crate::disk::{self, Status};
use crate::fault::{Fallible, fault, unwritable, with_help};
use crate::installation::on_path;
use crate::search::SearchPath;

pub const INSTALL_HELP: &str = "name a built Nimony with `--nimony:DIR` or NIMONY_HOME, or put `nimony` on the PATH";

/// Whether a parsed file was made from the source as it now is. A source that is moved into place keeps its old date.
pub fn is_current(source: Status, parsed: Status) -> bool {
    source.modified <= parsed.modified && source.changed <= parsed.changed
}

/// Leaves the parsed form of `file` and the list of its imports in the cache.
pub fn parse(search: &SearchPath, layout: &CacheLayout, file: &SourceFile) -> Fallible<()> {
    let installed: Option<PathBuf> = search.installation.as_ref().and_then(|nimony| nimony.tool("nifler"));
    let Some(nifler) = installed.or_else(|| on_path("nifler")) else {
        let message: String = format!("`{}` must be parsed, but nifler was not found", file.relative_path);
        return Err(with_help(fault(Code::ToolFailed, &file.relative_path, message), INSTALL_HELP));
    };
    disk::create_folder(&layout.folder)?;
    // nifler writes in place, so it works in a folder of its own, and only whole files are moved out.
    let scratch = tempfile::Builder::new().prefix(".aowlsem").tempdir_in(&layout.folder);
    let scratch = scratch.map_err(|cause| unwritable(&layout.folder, cause))?;
    let drafts = CacheLayout { folder: scratch.path().display().to_string(), extension: "nif", ..layout.clone() };
    loop {
        let before: Option<Status> = disk::status(&file.absolute_path);
        let output: Output = Command::new(&nifler)
            .args(["--portablePaths", "--deps"])
            .args(layout.keeps_docs.then_some("--docs"))
            .args(["parse", &file.absolute_path, &drafts.parsed(&file.suffix)])
            .current_dir(&search.working_dir)
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| fault(Code::ToolFailed, "", format!("cannot run `{}`: {cause}", nifler.display())))?;
        if !output.status.success() {
            return Err(syntax_error(file, &output));
        }
        // A save during the parse would otherwise look older than the result.
        if disk::status(&file.absolute_path) == before {
            break;
        }
    }
    for name in [CacheLayout::parsed_dependencies, CacheLayout::parsed] {
        let path: String = name(layout, &file.suffix);
        fs::rename(name(&drafts, &file.suffix), &path).map_err(|cause| unwritable(&path, cause))?;
    }
    Ok(())
}

/// The first line of the form `file(line, column) Error: text`, or else all that the parser printed.
fn syntax_error(file: &SourceFile, output: &Output) -> Box<Diagnostic> {
    let printed: String = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    let located = printed.lines().find_map(|line| {
        let (place, message) = line.split_once(") Error: ")?;
        let (line, column) = place.rsplit_once('(')?.1.split_once(", ")?;
        let column: u32 = column.parse::<u32>().ok()?.saturating_sub(1);
        let place = Location { file: file.relative_path.clone(), line: line.parse().ok()?, column };
        Some(Box::new(Diagnostic::error(Code::ToolFailed, place, format!("syntax error: {message}"))))
    });
    let failure = || format!("nifler failed on `{}` ({}): {}", file.relative_path, output.status, printed.trim());
    located.unwrap_or_else(|| fault(Code::ToolFailed, &file.relative_path, failure()))
}
