//! One step of a build that someone else drives: a module or a cycle group whose imports are already checked.

use aowlsem_diag::Diagnostic;

use crate::cache::{CacheLayout, OutputPaths};
use crate::fault::{Fallible, bad_option};
use crate::save::{Origin, save};
use crate::worker::{Checked, Input, Worker};
use crate::workspace::Workspace;
use crate::{Options, disk, paths};

/// Checks parsed files as nimsem does, and writes the results beside them unless there is an error.
pub fn check_in_place(options: Options, files: &[String]) -> Fallible<Vec<Diagnostic>> {
    let first: &str = files.first().ok_or_else(|| bad_option("no parsed file is given"))?;
    let workspace: Workspace = Workspace::new(options, CacheLayout::around(first))?;
    let read = |file: &String| {
        Ok(Input { suffix: paths::module_name(file).to_owned(), path: file.clone(), text: disk::read(file)?.into() })
    };
    let inputs: Vec<Input> = files.iter().map(read).collect::<Fallible<_>>()?;
    let mut worker: Worker = Worker::new(&workspace);
    let checked: Checked = worker.check(&workspace, &inputs, workspace.options.check, &|_, _| true);
    std::mem::forget(worker);
    if !checked.has_errors() {
        let paths: Vec<OutputPaths> =
            inputs.iter().map(|input| CacheLayout::around(&input.path).outputs(&input.suffix)).collect();
        let origin =
            Origin { workspace: &workspace, inputs: &inputs, consulted: &checked.consulted, concerns_importers: false };
        save(&checked.outputs, &paths, &origin)?;
    }
    Ok(checked.diagnostics)
}
