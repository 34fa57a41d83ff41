//! `m`: checks one parsed module, or the members of a cycle group.

use std::mem::ManuallyDrop;

use aowlsem_project::{Checked, Fallible, Imports, Input, Options, OutputPaths, Project, SYSTEM_SUFFIX, bad_option};

use crate::arguments::Arguments;
use crate::report::{self, Reporter, Status};

pub fn run(mut arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    // The driver passes these to every step, though they are for `idetools`.
    arguments.take(&["def", "usages"]);
    let options: Options = arguments.options()?;
    if let Some(source) = arguments.operands.iter().find(|file| file.ends_with(".nim")) {
        return Err(bad_option(format!("`m` takes parsed NIF; to check a source, use `aowlsem check {source}`")));
    }
    match arguments.operands[..] {
        [input, output] if input != output && !is_parsed(output) => check_into(options, input, output, reporter),
        [_, ref others @ ..] if others.iter().all(|file| is_parsed(file)) => {
            check_in_place(options, &arguments.operands, reporter)
        }
        _ => arguments.misuse("IN.p.nif [OUT.s.nif]"),
    }
}

fn is_parsed(file: &str) -> bool {
    matches!(file.rsplit('.').nth(1), Some("p" | "pc"))
}

/// nimsem's form. The process is about to end, so neither form spends time on freeing the project.
fn check_in_place(options: Options, files: &[&str], reporter: &Reporter) -> Fallible<Status> {
    let inputs: Vec<Input> = files.iter().map(|file| Input::read(file)).collect::<Fallible<_>>()?;
    let paths: Vec<OutputPaths> = inputs.iter().map(Input::output_paths).collect();
    let mut project = ManuallyDrop::new(Project::for_parsed(options, files[0], Imports::Provided)?);
    let checked: Checked = project.check_parsed(&inputs, Imports::Provided);
    project.save(&inputs, &checked, &paths)?;
    Ok(reporter.report(&checked.diagnostics))
}

fn check_into(options: Options, file: &str, output: &str, reporter: &Reporter) -> Fallible<Status> {
    let mut inputs: [Input; 1] = [Input::read(file)?];
    if options.check.is_system {
        inputs[0].suffix = SYSTEM_SUFFIX.to_owned();
    }
    let mut project = ManuallyDrop::new(Project::for_parsed(options, file, Imports::OnDemand)?);
    let checked: Checked = project.check_parsed(&inputs, Imports::OnDemand);
    if output != "-" {
        project.save_as(&inputs, &checked, output)?;
    } else if let Some(result) = checked.outputs.first() {
        report::print(&result.typed)?;
    }
    Ok(Reporter { avoids_stdout: output == "-", ..*reporter }.report(&checked.diagnostics))
}
