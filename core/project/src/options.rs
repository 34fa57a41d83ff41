//! The settings of a check, and their `--key:value` spelling.

use std::num::NonZeroUsize;

use aowlsem_check::CheckOptions;
use aowlsem_diag::WarningFilter;
use aowlsem_ir::{AppKind, Target};

use crate::comptime::MacroOptions;
use crate::fault::{Fallible, bad_option};
use crate::paths;

#[derive(Clone, Default, Debug)]
pub struct Options {
    pub target: Target,
    pub check: CheckOptions,
    /// Where imports are looked for, after the importer's own folder and before the standard library.
    pub paths: Vec<String>,
    /// Where the search for `nimony.paths` starts.
    pub base_dir: String,
    /// The folder of parsed and checked files; `nimcache` by default.
    pub cache_dir: Option<String>,
    /// The Nimony installation; found by `Installation::find` by default.
    pub nimony_dir: Option<String>,
    /// A checked file to use as `std/system`.
    pub system_file: Option<String>,
    /// Checked files to use for imports, in place of those in the cache.
    pub import_files: Vec<String>,
    /// How many modules are checked at once; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Checks modules even if they are up to date.
    pub force: bool,
    pub macros: MacroOptions,
    /// How many plugins this program is being checked for.
    pub plugin_depth: usize,
    pub warnings: WarningFilter,
    /// How code is run, at compile time and by `run`.
    pub engines: crate::run::EngineOptions,
    /// Flags for the C compiler and the linker. They matter only as part of the driver's record of a cache.
    pub pass_c: Vec<String>,
    pub pass_l: Vec<String>,
}

/// An argument of the form `--key`, `--key:value` or `--key=value`, with one dash or two.
pub struct Flag<'t> {
    /// As it was typed, with its dashes.
    pub spelling: &'t str,
    /// In lower case and without dashes or underscores.
    pub key: String,
    pub value: &'t str,
}

impl<'t> Flag<'t> {
    /// None for an argument that is no option, such as a file or `-`.
    pub fn parse(argument: &'t str) -> Option<Self> {
        let (spelling, value) = argument.split_once([':', '=']).unwrap_or((argument, ""));
        let key: &str = spelling.strip_prefix('-').filter(|key| !key.is_empty())?;
        Some(Flag { spelling, key: key.replace(['-', '_'], "").to_ascii_lowercase(), value })
    }

    /// The value, which must not be empty.
    pub fn required(&self) -> Fallible<&'t str> {
        if self.value.is_empty() {
            return Err(bad_option(format!("`{0}` needs a value, as in `{0}:VALUE`", self.spelling)));
        }
        Ok(self.value)
    }

    /// The error for a value that is none of `expected`.
    pub fn invalid<T>(&self, expected: &str) -> Fallible<T> {
        Err(bad_option(format!("`{}` is not a value of `{}`; expected {expected}", self.value, self.spelling)))
    }

    /// The meaning of the value among `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Fallible<T> {
        match choices.iter().find(|(word, _)| aowlsem_ir::same_word(word, self.value)) {
            Some(&(_, meaning)) => Ok(meaning),
            None => self.invalid(&choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Options {
    /// The options that these arguments spell.
    pub fn parse<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Fallible<Options> {
        let mut options = Options::default();
        for argument in arguments {
            let argument: &str = argument.as_ref();
            options.set(&Flag::parse(argument).ok_or_else(|| bad_option(format!("`{argument}` is not an option")))?)?;
        }
        Ok(options)
    }

    pub fn set(&mut self, flag: &Flag<'_>) -> Fallible<()> {
        let owned = || flag.required().map(str::to_owned);
        match flag.key.as_str() {
            "define" | "d" => self.target.define(flag.required()?),
            "path" | "p" => self.paths.push(owned()?),
            "compat" => self.check.compat = true,
            "nosystem" => self.check.no_system = true,
            "issystem" => self.check.is_system = true,
            "ismain" => self.check.is_main = true,
            "bits" => self.target.bits = flag.choice(&[("16", 16), ("32", 32), ("64", 64)])?,
            "cpu" => self.target.cpu = Target::cpu_named(flag.value).map_or_else(|| flag.invalid(Target::CPUS), Ok)?,
            "os" => {
                self.target.os = Target::system_named(flag.value).map_or_else(|| flag.invalid(Target::SYSTEMS), Ok)?;
            }
            "app" => {
                use AppKind::{Console, Gui, Lib, StaticLib};
                self.target.app =
                    flag.choice(&[("console", Console), ("gui", Gui), ("lib", Lib), ("staticlib", StaticLib)])?;
            }
            "cc" => self.target.c_compiler = compiler_family(flag.value).to_owned(),
            "base" => self.base_dir = flag.value.to_owned(),
            "nimcache" => self.cache_dir = Some(owned()?),
            "nimony" => self.nimony_dir = Some(owned()?),
            "sys" => self.system_file = Some(owned()?),
            "imp" => self.import_files.push(owned()?),
            "threads" => self.threads = Some(flag.value.parse().or_else(|_| flag.invalid("a number above zero"))?),
            "forcebuild" | "f" | "ff" => self.force = true,
            "warnings" => self.warnings.switch_all(flag.choice(&[("on", true), ("off", false)])?),
            "warning" => match flag.value.split_once(':') {
                Some((code, state @ ("on" | "off"))) => {
                    self.warnings.switch(code.parse().map_err(bad_option)?, state == "on");
                }
                _ => return flag.invalid("a code and `on` or `off`, as in `E0213:off`"),
            },
            "macros" => self.macros = MacroOptions::parse(flag)?,
            "passc" => self.pass_c.push(flag.value.to_owned()),
            "passl" => self.pass_l.push(flag.value.to_owned()),
            // Only the driver and its later stages act on the rest.
            "ischild" | "silentmake" => {}
            "opt" => flag.choice(&[("none", ()), ("size", ()), ("speed", ())])?,
            "flags" | "linker" | "novalidate" | "out" | "o" | "outdir" | "verbose" => {}
            _ if self.engines.set(flag)? => {}
            _ => return Err(bad_option(format!("unknown option `{}`", flag.spelling))),
        }
        Ok(())
    }

    /// Switches off the warnings in a list such as `E0213,E0218`, or `all`.
    pub fn switch_off_warnings(&mut self, list: &str) -> Fallible<()> {
        for word in list.split([',', ' ']).filter(|word| !word.is_empty()) {
            match word {
                "all" => self.warnings.switch_all(false),
                code => self.warnings.switch(code.parse().map_err(bad_option)?, false),
            }
        }
        Ok(())
    }

    pub fn cache_dir(&self) -> &str {
        self.cache_dir.as_deref().unwrap_or("nimcache")
    }
}

/// `gcc` for a command such as `/usr/bin/arm-linux-gcc.exe -Wall`.
fn compiler_family(command: &str) -> &str {
    let command: &str = command.trim_start();
    let program: Option<&str> = match command.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => command.split(' ').next(),
    };
    paths::module_name(program.unwrap_or("")).rsplit('-').next().unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_style_and_values_keep_their_separators() {
        let options = Options::parse(["--No_System", "-d:a=b", "--path=c:d", "--cc:/bin/arm-linux-gcc -O2"]).unwrap();
        assert!(options.check.no_system && options.target.is_defined("a=b") && options.target.is_defined("gcc"));
        assert_eq!(options.paths, ["c:d"]);
    }

    #[test]
    fn a_list_switches_warnings_off_as_the_options_do() {
        let mut listed = Options::default();
        listed.switch_off_warnings("E0213, e218").unwrap();
        assert_eq!(listed.warnings, Options::parse(["--warning:E0213:off", "--warning:E0218:off"]).unwrap().warnings);
        assert!(listed.switch_off_warnings("E9999").unwrap_err().message.contains("E9999"));
    }

    #[test]
    fn faults_name_the_option() {
        for (argument, named) in [("--nope:1", "--nope"), ("--bits:7", "16, 32, 64"), ("--path", "--path:VALUE")] {
            assert!(Options::parse([argument]).unwrap_err().message.contains(named));
        }
    }
}
