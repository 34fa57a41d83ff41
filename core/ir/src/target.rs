//! The machine and the kind of program that a module is checked for.

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum AppKind {
    #[default]
    Console,
    Gui,
    Lib,
    StaticLib,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Target {
    /// The width of `int` and of pointers.
    pub bits: u32,
    pub cpu: String,
    pub os: String,
    pub app: AppKind,
    pub defines: Vec<String>,
}

impl Default for Target {
    fn default() -> Self {
        Target { bits: 64, cpu: "amd64".into(), os: "linux".into(), app: AppKind::Console, defines: Vec::new() }
    }
}

impl Target {
    /// The answer to `defined(symbol)`.
    pub fn is_defined(&self, symbol: &str) -> bool {
        symbol == "nimony" || self.defines.iter().any(|define| define == symbol)
    }
}
