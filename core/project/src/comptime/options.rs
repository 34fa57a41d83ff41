//! `--macros` and `AOWLSEM_MACROS`.

use aowlsem_check::MacroMode;

use crate::{Fallible, Flag};

const MODES: [(&str, MacroMode); 4] = [
    ("auto", MacroMode::Auto),
    ("interp", MacroMode::Interp),
    ("compiled", MacroMode::Compiled),
    ("off", MacroMode::Off),
];

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct MacroOptions {
    pub mode: MacroMode,
    pub is_verbose: bool,
}

impl MacroOptions {
    /// The options that a value such as `interp,verbose` spells.
    pub fn parse(flag: &Flag<'_>) -> Fallible<Self> {
        let mode: Option<&str> = flag.value.strip_suffix(",verbose");
        let chosen = Flag { key: String::new(), value: mode.unwrap_or(flag.value), ..*flag }.choice(&MODES);
        let chosen = chosen.or_else(|_| flag.invalid("auto, interp, compiled or off, with an optional `,verbose`"))?;
        Ok(MacroOptions { mode: chosen, is_verbose: mode.is_some() })
    }
}
