//! Interned symbols. Their text is made only when it is written.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Name, Names, Node, Tag};

/// A symbol. Locals and fields have no module, so `x.5` is one symbol in all modules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Sym(NonZeroU32);

/// `base.number.instance.module`, of which the last two may be `Name::EMPTY_TEXT`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SymParts {
    pub base: Name,
    pub number: u32,
    /// `I` and a hash, for an instance of a generic.
    pub instance: Name,
    pub module: Name,
}

impl SymParts {
    /// The number of a symbol whose text has none. All of the text is then its base.
    pub const UNNUMBERED: u32 = u32::MAX;

    pub const fn local(base: Name, number: u32) -> Self {
        Self::global(base, number, Name::EMPTY_TEXT)
    }

    pub const fn global(base: Name, number: u32, module: Name) -> Self {
        SymParts { base, number, instance: Name::EMPTY_TEXT, module }
    }
}

macro_rules! system_symbols {
    ($($constant:ident = $base:expr, $number:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant,)* }

        /// Symbols of `std/system` that the language itself refers to.
        impl Sym {
            $(pub const $constant: Sym = Sym::from_index(Known::$constant as u32 + 1);)*
        }

        const SYSTEM_SYMBOLS: &[SymParts] = &[$(SymParts::global($base, $number, Name::SYSTEM_MODULE),)*];
    };
}

system_symbols! {
    STRING = Name::of(Tag::StringPragma), 0;
    SEQ = Name::SEQ, 0;
    OPEN_ARRAY = Name::OPEN_ARRAY, 0;
    CONTINUATION = Name::CONTINUATION, 0;
    ERROR_CODE = Name::ERROR_CODE, 0;
    EXCEPTION = Name::EXCEPTION, 0;
}

impl Sym {
    /// A dense number, for side tables. It is never zero.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize
    }

    #[inline]
    pub const fn from_index(index: u32) -> Sym {
        Sym(match NonZeroU32::new(index) {
            Some(index) => index,
            None => NonZeroU32::MIN,
        })
    }
}

pub struct Symbols {
    parts: Vec<SymParts>,
    /// For an instance, the same symbol without its module; for any other, itself.
    identities: Vec<Sym>,
    table: HashTable<Sym>,
}

fn hash(parts: SymParts) -> u64 {
    let pair = |high: usize, low: usize| (high as u64) << 32 | low as u64;
    let words = (pair(parts.base.index(), parts.number as usize), pair(parts.instance.index(), parts.module.index()));
    FxBuildHasher.hash_one(words)
}

impl Default for Symbols {
    fn default() -> Self {
        let (parts, identities) = (Vec::with_capacity(1 << 13), Vec::with_capacity(1 << 13));
        let mut symbols = Symbols { parts, identities, table: HashTable::with_capacity(7000) };
        symbols.parts.push(SymParts::local(Name::EMPTY_TEXT, SymParts::UNNUMBERED));
        symbols.identities.push(Sym::STRING);
        for &parts in SYSTEM_SYMBOLS {
            symbols.intern(parts);
        }
        symbols
    }
}

impl Symbols {
    pub(crate) fn vacant() -> Self {
        Symbols { parts: Vec::new(), identities: Vec::new(), table: HashTable::new() }
    }

    pub fn intern(&mut self, parts: SymParts) -> Sym {
        if let Some(sym) = self.find(parts) {
            return sym;
        }
        let has_both: bool = parts.instance != Name::EMPTY_TEXT && parts.module != Name::EMPTY_TEXT;
        let identity: Option<Sym> = has_both.then(|| self.intern(SymParts { module: Name::EMPTY_TEXT, ..parts }));
        let sym = Sym::from_index(self.parts.len() as u32);
        self.parts.push(parts);
        self.identities.push(identity.unwrap_or(sym));
        self.table.insert_unique(hash(parts), sym, |sym| hash(self.parts[sym.index()]));
        sym
    }

    #[inline]
    pub fn find(&self, parts: SymParts) -> Option<Sym> {
        self.table.find(hash(parts), |sym| self.parts[sym.index()] == parts).copied()
    }

    /// The symbol that `text` spells. A final dot stands for `own_module`.
    pub fn parse(&mut self, names: &mut Names, text: &[u8], own_module: Name) -> Sym {
        let Some((base, number, rest)) = split_at_number(text) else {
            return self.intern(SymParts::local(names.intern(text), SymParts::UNNUMBERED));
        };
        let mut parts = SymParts::local(names.intern(base), number);
        if let Some(rest) = rest {
            let (instance, module) = match rest.iter().rposition(|&byte| byte == b'.') {
                Some(dot) => (names.intern(&rest[..dot]), &rest[dot + 1..]),
                None => (Name::EMPTY_TEXT, rest),
            };
            parts.instance = instance;
            parts.module = if module.is_empty() { own_module } else { names.intern(module) };
        }
        self.intern(parts)
    }

    #[inline]
    pub fn parts(&self, sym: Sym) -> SymParts {
        self.parts[sym.index()]
    }

    /// The name that the source gave it.
    #[inline]
    pub fn base(&self, sym: Sym) -> Name {
        self.parts[sym.index()].base
    }

    /// What `read_alike` compares of one node.
    pub fn outline(&self, node: Node<'_>) -> (Tag, u64) {
        match node.as_sym().or(node.as_sym_def()) {
            Some(sym) => (Tag::Ident, self.base(sym).index() as u64),
            None if node.is_tree() => (node.tag(), node.kids().len() as u64),
            None => (node.tag(), node.bits()),
        }
    }

    /// Whether two trees are the same if symbols count only by their names, as each signature numbers its own.
    pub fn read_alike(&self, a: Node<'_>, b: Node<'_>) -> bool {
        self.outline(a) == self.outline(b) && a.kids().iter().zip(b.kids()).all(|(a, b)| self.read_alike(*a, *b))
    }

    /// The suffix of its module; none for a local or a field.
    #[inline]
    pub fn module(&self, sym: Sym) -> Option<Name> {
        Some(self.parts[sym.index()].module).filter(|&module| module != Name::EMPTY_TEXT)
    }

    #[inline]
    pub fn is_instance(&self, sym: Sym) -> bool {
        self.parts[sym.index()].instance != Name::EMPTY_TEXT
    }

    /// What is equal for the copies of one instance that several modules make.
    #[inline]
    pub fn identity(&self, sym: Sym) -> Sym {
        self.identities[sym.index()]
    }

    /// Appends the symbol's full text, unescaped.
    pub fn spell(&self, names: &Names, sym: Sym, out: &mut Vec<u8>) {
        let parts: SymParts = self.parts(sym);
        out.extend_from_slice(names.bytes(parts.base));
        if parts.number != SymParts::UNNUMBERED {
            out.push(b'.');
            out.extend_from_slice(itoa::Buffer::new().format(parts.number).as_bytes());
        }
        for part in [parts.instance, parts.module] {
            if part != Name::EMPTY_TEXT {
                out.push(b'.');
                out.extend_from_slice(names.bytes(part));
            }
        }
    }
}

/// What precedes a number, its value, and what follows its dot.
type AroundNumber<'t> = (&'t [u8], u32, Option<&'t [u8]>);

/// Splits at the last dotted segment that is a plain number.
fn split_at_number(text: &[u8]) -> Option<AroundNumber<'_>> {
    let mut end: usize = text.len();
    loop {
        let dot: usize = text[..end].iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0)?;
        let digits: &[u8] = &text[dot + 1..end];
        if matches!(digits, [b'0'] | [b'1'..=b'9', ..]) && digits.len() <= 9 && digits.iter().all(u8::is_ascii_digit) {
            let number: u32 = digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
            return Some((&text[..dot], number, text.get(end + 1..)));
        }
        end = dot;
    }
}

#[cfg(test)]
mod tests {
    use crate::Pools;

    #[test]
    fn symbols_spell_as_they_were_read() {
        let mut pools = Pools::default();
        for text in ["x.0", "x.12.mod", "seq.0.Iabc.mod", "A.Obj.0.mod", "...3.mod", "a.b", "f.0.01_abc", "x.007"] {
            let sym = pools.sym(text);
            assert_eq!(pools.sym_text(sym), text);
        }
        let (ours, theirs) = (pools.sym("seq.0.Iabc.a"), pools.sym("seq.0.Iabc.b"));
        assert_eq!(pools.symbols.identity(ours), pools.symbols.identity(theirs));
    }
}
