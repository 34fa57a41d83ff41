//! The tables that give meaning to the ids in nodes.

use crate::reader::{RecentWords, Stacks};
use crate::{Name, Names, Node, Positions, Sym, Symbols, Tag, float_text};

#[derive(Default)]
pub struct Pools {
    pub names: Names,
    pub symbols: Symbols,
    pub positions: Positions,
    pub(crate) recent_words: RecentWords,
    pub(crate) recent_files: [Name; 4],
    pub(crate) reader_stacks: Stacks<'static>,
}

impl Pools {
    /// Pools that only hold a place: they know no id, and own no memory.
    pub fn vacant() -> Self {
        Pools {
            names: Names::vacant(),
            symbols: Symbols::vacant(),
            positions: Positions::vacant(),
            recent_words: RecentWords::VACANT,
            recent_files: Default::default(),
            reader_stacks: Stacks::default(),
        }
    }

    /// The symbol with this full text.
    pub fn sym(&mut self, text: impl AsRef<[u8]>) -> Sym {
        self.symbols.parse(&mut self.names, text.as_ref(), Name::EMPTY_TEXT)
    }

    pub fn sym_bytes(&self, sym: Sym) -> Vec<u8> {
        let mut bytes: Vec<u8> = Vec::new();
        self.symbols.spell(&self.names, sym, &mut bytes);
        bytes
    }

    /// The full text of a symbol. Messages use its base name instead.
    pub fn sym_text(&self, sym: Sym) -> String {
        String::from_utf8_lossy(&self.sym_bytes(sym)).into_owned()
    }

    /// The name that `node` stands for: an identifier, a symbol, a choice of symbols, or words in backquotes.
    #[inline]
    pub fn name_of(&mut self, node: Node<'_>) -> Option<Name> {
        match node.tag() {
            Tag::Ident => node.as_ident(),
            Tag::Sym | Tag::SymDef => node.as_sym().or(node.as_sym_def()).map(|sym| self.symbols.base(sym)),
            Tag::OpenChoice | Tag::ClosedChoice => node.kid(0).as_sym().map(|sym| self.symbols.base(sym)),
            Tag::Quoted => Some(self.unquote(node)),
            _ => None,
        }
    }

    fn unquote(&mut self, quoted: Node<'_>) -> Name {
        let mut text: Vec<u8> = Vec::new();
        for &part in quoted.kids() {
            if let Some(name) = part.as_string().or_else(|| self.name_of(part)) {
                text.extend_from_slice(self.names.bytes(name));
            }
            text.extend(part.as_char());
            text.extend(part.as_integer().map(|value| value.to_string()).unwrap_or_default().bytes());
            text.extend(part.as_float().map(float_text).unwrap_or_default().bytes());
        }
        self.names.intern(text)
    }

    /// A tree as NIF text on one line and without positions, for tests and debugging.
    pub fn show(&self, node: Node<'_>) -> String {
        let text: Vec<u8> = crate::writer::write_bare(self, node);
        String::from_utf8_lossy(&text).replace('\n', " ").trim().to_owned()
    }
}
