//! What `{.feature: "name".}` can switch on for a module.

use aowlsem_ir::same_word;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Features: u16 {
        /// Bodies of generics and templates are checked only when they are used.
        const UNTYPED = 1;
        const CAN_RAISE = 1 << 1;
        const LENIENT_CONVERTERS = 1 << 2;
        const EARLY_MAGICS = 1 << 3;
        const AUTO_CLOSURES = 1 << 4;
        const LENIENT_NILS = 1 << 5;
        const IGNORE_STYLE = 1 << 6;
        const VAR_T_OVERLOADS = 1 << 7;
        const LENIENT_FLOATS = 1 << 8;
        const LENIENT_ALIASING = 1 << 9;
    }
}

impl Features {
    /// The features that `name` stands for, whatever its case and underscores.
    pub fn named(name: &str) -> Option<Features> {
        if same_word(name, "v2") {
            return Some(Features::all() - Features::CAN_RAISE);
        }
        Features::all().iter_names().find(|(known, _)| same_word(known, name)).map(|(_, feature)| feature)
    }
}
