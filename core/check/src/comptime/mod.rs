//! Code that must be run while checking: constants, macros and plugins. `docs/compile-time.md` describes it.

mod constants;
mod dump;
mod exchange;
mod macro_program;
mod macros;
mod plugins;
mod scratch;
mod settings;
mod standalone;
mod task;

use aowlsem_nif::{Name, Node, Pos, Reader, Sym};
use rustc_hash::FxHashMap;

pub use settings::{CompileTime, MacroMode, NativeProgram, NativeRun, Plugin};

use self::exchange::LoadedPlugin;
use self::macro_program::MacroProgram;
use self::plugins::Rewrites;
use self::scratch::Nesting;
use crate::checker::Checker;

/// What one run of compile-time code leaves for the next.
#[derive(Default)]
pub struct Executions<'a> {
    macros: FxHashMap<Sym, MacroProgram<'a>>,
    /// By the absolute path of the source.
    plugins: FxHashMap<Name, LoadedPlugin<'a>>,
    /// The sources of the plugins that have run, in the order of their first run.
    plugin_sources: Vec<Name>,
    rewrites: Rewrites<'a>,
    /// None outside a copy of the checker.
    nesting: Option<Nesting>,
}

impl<'a> Checker<'a> {
    /// The tree that the NIF `text` spells, at `pos`, with `parts` in place of `$0`, `$1` and so on.
    fn quote(&mut self, text: &'static str, pos: Pos, parts: &[Node<'a>]) -> Node<'a> {
        let tree = Reader::new(text.as_bytes(), self.module, self.program.pools, self.arena).tree(Pos::NONE);
        self.filled(tree.expect("the text is a constant"), pos, parts)
    }

    fn filled(&self, node: Node<'a>, pos: Pos, parts: &[Node<'a>]) -> Node<'a> {
        match node.as_ident().map(|name| self.names().bytes(name)) {
            Some(&[b'$', digit]) => parts[usize::from(digit - b'0')],
            _ => self.arena.map(node, |kid| self.filled(kid, pos, parts)).at(pos),
        }
    }
}
