//! The `aowlsem` executable. Each command has a file with a `run` function.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

mod arguments;
mod check;
mod crosscheck;
mod explain_code;
mod explain_position;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod idetools;
mod index;
mod module;
mod opt;
mod passthrough;
mod report;
mod run;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod startup;

use aowlsem_diag::Code;
use aowlsem_project::{Fallible, bad_option, fault, on_large_stack};

use arguments::Arguments;
use report::{Reporter, Status};

fn main() -> ! {
    // Ending there spares the time to free that stack.
    on_large_stack(|| {
        std::process::exit(std::panic::catch_unwind(run_command).unwrap_or(Status::INTERNAL_FAULT).0.into())
    })
}

fn run_command() -> Status {
    let mut reporter: Reporter = Reporter::for_program_name();
    let result: Fallible<Status> = arguments::read().and_then(|words| {
        let mut arguments: Arguments = Arguments::parse(&words);
        reporter.choose_format(&mut arguments)?;
        dispatch(arguments, &reporter)
    });
    result.unwrap_or_else(|failure| reporter.fail(*failure))
}

fn dispatch(mut arguments: Arguments<'_>, reporter: &Reporter) -> Fallible<Status> {
    if arguments.take(&["help", "h"]).is_some() {
        return report::print(include_bytes!("help.txt"));
    }
    if arguments.take(&["version", "v"]).is_some() {
        return report::print(concat!("aowlsem ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
    }
    match arguments.command.to_ascii_lowercase().as_str() {
        "explain" if explain_position::is_asked(&arguments) => explain_position::run(arguments, reporter),
        "explain" => explain_code::run(arguments),
        "m" => module::run(arguments, reporter),
        "opt" => opt::run(arguments),
        "check" => check::run(arguments, reporter),
        "run" => run::run(arguments, reporter),
        "crosscheck" => crosscheck::run(arguments),
        "passthrough" => passthrough::run(arguments, reporter),
        "x" => index::run(arguments, reporter),
        "idetools" => idetools::run(arguments, reporter),
        "e" => Err(fault(
            Code::Unsupported,
            "",
            "nimsem's command `e` is not supported; `nimony s FILE.p.nif` builds such a program",
        )),
        "" => Err(bad_option("no command is given; `--help` lists them")),
        _ => Err(bad_option(format!("unknown command `{}`; `--help` lists the commands", arguments.command))),
    }
}
