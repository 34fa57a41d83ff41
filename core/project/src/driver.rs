//! The conventions of Nimony's driver, which a cache must keep to for the driver to carry on from it.

use std::fs;

use crate::cache::CacheLayout;
use crate::fault::{Fallible, unwritable};
use crate::options::{Flag, Options};
use crate::search::{project_file, setting_lines, working_dir};
use crate::{disk, paths};

impl Options {
    /// The options that the driver starts from for the program `file`: its folder as base, and `nimony.args`.
    pub fn for_program(file: &str) -> Fallible<Options> {
        let mut options = Options { base_dir: paths::folder(file).to_owned(), ..Options::default() };
        if options.base_dir.is_empty() {
            return Ok(options);
        }
        if let Some((folder, text)) = project_file(&options.base_dir, &working_dir()?, "nimony.args")? {
            let flags = setting_lines(&text).flat_map(words).filter_map(Flag::parse);
            // These say what the driver does after checking.
            for flag in flags.filter(|flag| !matches!(&*flag.key, "run" | "r" | "profile" | "report" | "stats")) {
                options.set(&flag).map_err(|mut failure| {
                    failure.place.file = paths::join(&folder, "nimony.args");
                    failure
                })?;
            }
        }
        Ok(options)
    }

    /// Adds the symbols that the driver defines unless it is told to use the C library.
    #[must_use]
    pub fn with_driver_defines(mut self) -> Options {
        for (symbol, opt_out) in [("nimNativeAlloc", "useMimalloc"), ("nimNativeIo", "useLibcIo")] {
            if !self.target.is_defined("useLibc") && !self.target.is_defined(opt_out) {
                self.target.define(symbol);
            }
        }
        self
    }
}

/// The words of a line. One that starts with a quote runs to the next like it.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let text: &str = line.trim_start();
        let (text, end): (&str, &[char]) = match text.chars().next()? {
            '"' => (&text[1..], &['"']),
            '\'' => (&text[1..], &['\'']),
            _ => (text, &[' ', '\t']),
        };
        let (word, rest) = text.split_once(end).unwrap_or((text, ""));
        line = rest;
        Some(word)
    })
}

fn target_text(options: &Options) -> String {
    let target = &options.target;
    let defines: String = target.defines.iter().map(|define| format!(" -d:{define}")).collect();
    format!(" -d:nimony{defines} --bits:{} --cpu:{} --os:{} ", target.bits, target.cpu, target.os)
}

/// Notes that the cache is for the program `file`. The driver checks again whatever is older than this note.
pub fn record_configuration(layout: &CacheLayout, options: &Options, file: &str) -> Fallible<()> {
    let (pass_c, pass_l) = (options.pass_c.join(" "), options.pass_l.join(" "));
    let text: String =
        format!("--base:{}{}{file} --passC:{pass_c} --passL:{pass_l}", options.base_dir, target_text(options));
    let path: String = layout.configuration();
    if disk::holds(&path, text.as_bytes()) {
        return Ok(());
    }
    disk::create_folder(&layout.folder)?;
    disk::write_file(&path, text.as_bytes())
}

/// Whether the cache is known to have been built for another target or with other defines.
pub fn has_other_target(layout: &CacheLayout, options: &Options) -> bool {
    fs::read_to_string(layout.configuration()).is_ok_and(|text| !text.contains(&target_text(options)))
}

/// Makes the driver check everything again, and leaves nothing that could be taken for current.
pub fn disown_cache(layout: &CacheLayout) -> Fallible<()> {
    let path: String = layout.configuration();
    fs::write(&path, "mixed").map_err(|cause| unwritable(&path, cause))
}
