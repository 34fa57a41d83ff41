//! The command line: a command, its operands, and options anywhere among them.

use aowlsem_project::{Fallible, Flag, Options, bad_option};

pub struct Arguments<'t> {
    /// Empty if there is none.
    pub command: &'t str,
    pub operands: Vec<&'t str>,
    flags: Vec<Flag<'t>>,
}

/// The words after the program's name.
pub fn read() -> Fallible<Vec<String>> {
    let refusal = |word: std::ffi::OsString| bad_option(format!("the argument `{}` is not UTF-8", word.display()));
    std::env::args_os().skip(1).map(|word| word.into_string().map_err(refusal)).collect()
}

impl<'t> Arguments<'t> {
    /// Whatever follows `--` is an operand.
    pub fn parse(words: &'t [String]) -> Self {
        let (mut operands, mut flags): (Vec<&str>, Vec<Flag>) = (Vec::new(), Vec::new());
        let mut words = words.iter().map(String::as_str);
        for word in words.by_ref().take_while(|&word| word != "--") {
            match Flag::parse(word) {
                Some(flag) => flags.push(flag),
                None => operands.push(word),
            }
        }
        operands.extend(words);
        let command: &str = if operands.is_empty() { "" } else { operands.remove(0) };
        Arguments { command, operands, flags }
    }

    /// Removes a command's own option, which goes by any of `keys`. The last of several wins.
    pub fn take(&mut self, keys: &[&str]) -> Option<Flag<'t>> {
        self.flags.extract_if(.., |flag| keys.contains(&flag.key.as_str())).last()
    }

    /// Removes each occurrence of a command's own option.
    pub fn take_all(&mut self, key: &str) -> Vec<Flag<'t>> {
        self.flags.extract_if(.., |flag| flag.key == key).collect()
    }

    /// The options that have not been taken, as they can be passed to another program.
    pub fn remaining_flags(&self) -> Vec<String> {
        let spell =
            |flag: &Flag<'_>| [flag.spelling, if flag.value.is_empty() { "" } else { ":" }, flag.value].concat();
        self.flags.iter().map(spell).collect()
    }

    /// `options` changed by the flags that have not been taken, all of which it must know.
    pub fn apply_to(&self, mut options: Options) -> Fallible<Options> {
        // Nimony's driver passes on no option that it does not know.
        options.switch_off_warnings(&std::env::var("AOWLSEM_WARNINGS_OFF").unwrap_or_default())?;
        if let Some(value) = std::env::var("AOWLSEM_MACROS").ok().filter(|value| !value.is_empty()) {
            options.set(&Flag { spelling: "AOWLSEM_MACROS", key: "macros".to_owned(), value: &value })?;
        }
        self.flags.iter().try_for_each(|flag| options.set(flag)).map(|()| options)
    }

    pub fn options(&self) -> Fallible<Options> {
        self.apply_to(Options::default())
    }

    /// The error for operands that do not fit `form`.
    pub fn misuse<T>(&self, form: &str) -> Fallible<T> {
        Err(bad_option(format!("`{0}` is used as `aowlsem {0} {form}`", self.command)))
    }
}
