//! Trees as identifiers, in the encoding of the NIF specification. Generated hooks and method tables are named by it.

use std::io::Write;

use aowlsem_nif::{Name, Node, Pools, Sym, Tag, float_text};

use crate::{Classify, Local, Syntax};

/// Builds the key of some types. Names of tuple members and what pointers say about `nil` are no part of it.
pub struct Mangler<'p> {
    pools: &'p Pools,
    /// What replaces the width `-1`, which stands for that of `int`.
    native_bits: Option<u32>,
    key: Vec<u8>,
    /// Each word so far, with where it was first written. A key has few, so a list is enough.
    words: Vec<(Vec<u8>, usize)>,
}

impl<'p> Mangler<'p> {
    pub fn new(pools: &'p Pools, native_bits: Option<u32>) -> Self {
        Mangler { pools, native_bits, key: Vec::with_capacity(64), words: Vec::new() }
    }

    /// The key, less the closing marks at its end.
    pub fn finish(mut self) -> Vec<u8> {
        while self.key.len() > 1 && self.key.ends_with(b"Z") {
            self.key.pop();
        }
        self.key
    }

    /// Adds a tree that has this tag and no children.
    pub fn keyword(&mut self, tag: &str) {
        self.key.push(b'A');
        self.word(tag.as_bytes());
        self.key.push(b'Z');
    }

    /// Adds a type, or a value that is part of one.
    pub fn add(&mut self, node: Node<'_>) {
        if node.is_field() {
            self.add(Local::of(node).ty);
        } else if !node.is_tree() {
            self.atom(node);
        } else if !node.is_nil_mark() {
            self.key.push(b'A');
            self.word(node.tag().text().as_bytes());
            node.kids().iter().enumerate().for_each(|(index, &kid)| self.add(self.essence(node.tag(), index, kid)));
            self.key.push(b'Z');
        }
    }

    /// What counts of the child at `index` of a type.
    fn essence<'a>(&self, parent: Tag, index: usize, kid: Node<'a>) -> Node<'a> {
        let number: Option<i64> = match (parent, index) {
            (Tag::Tuple | Tag::ClosureTuple, _) => return kid.unnamed(),
            (Tag::Array, 1) if kid.is(Tag::RangeType) => {
                kid.kid(1).as_int().zip(kid.kid(2).as_int()).map(|(low, high)| high.wrapping_sub(low).wrapping_add(1))
            }
            (Tag::Int | Tag::UInt | Tag::Float, 0) if kid.as_int().is_some_and(i64::is_negative) => {
                self.native_bits.map(i64::from)
            }
            _ => None,
        };
        number.map_or(kid, |number| Node::int(number, kid.pos()))
    }

    fn atom(&mut self, atom: Node<'_>) {
        let pools: &'p Pools = self.pools;
        self.key.push(b'S');
        if let Some(sym) = atom.as_sym() {
            self.symbol(sym);
        } else if let Some(sym) = atom.as_sym_def() {
            self.key.push(b'O');
            self.symbol(sym);
        } else if let Some(name) = atom.as_ident() {
            self.word(pools.names.bytes(name));
        } else if let Some(text) = atom.as_string() {
            self.key.push(b'U');
            self.escaped(pools.names.bytes(text));
            self.key.push(b'U');
        } else if let Some(character) = atom.as_char() {
            self.escaped(&[b'\'', character, b'\'']);
        } else if let Some(value) = atom.as_integer() {
            self.key.extend_from_slice(value.to_string().as_bytes());
        } else if let Some(value) = atom.as_float() {
            for byte in float_text(value).bytes() {
                if byte == b'E' { self.key.push(byte) } else { self.escaped(&[byte]) }
            }
        } else {
            self.key.push(b'E');
        }
    }

    /// An instance is the same type in every module that makes it, so its module is left out. The backend does not
    /// recognise a module whose name starts with a digit, and its keys must equal these.
    fn symbol(&mut self, sym: Sym) {
        let module: Name = self.pools.symbols.parts(sym).module;
        let keeps_module: bool = self.pools.names.bytes(module).first().is_some_and(u8::is_ascii_digit);
        let text: Vec<u8> = self.pools.sym_bytes(if keeps_module { sym } else { self.pools.symbols.identity(sym) });
        if !self.refer_back(&text) {
            text.split(|&byte| byte == b'.').for_each(|part| self.word(part));
        }
    }

    fn word(&mut self, word: &[u8]) {
        if !self.refer_back(word) {
            self.escaped(word);
        }
    }

    /// Writes a reference to an earlier `word` if that is shorter than the word, and says whether it did.
    fn refer_back(&mut self, word: &[u8]) -> bool {
        let Some((_, offset)) = self.words.iter().find(|(earlier, _)| earlier == word) else {
            self.words.push((word.to_vec(), self.key.len()));
            return false;
        };
        let reference: String = format!("R{}", offset - 1);
        let is_shorter: bool = reference.len() < word.len();
        if is_shorter {
            self.key.extend_from_slice(reference.as_bytes());
        }
        is_shorter
    }

    fn escaped(&mut self, text: &[u8]) {
        for &byte in text {
            match byte {
                b'a'..=b'z' | b'0'..=b'9' | b'_' => self.key.push(byte),
                _ => write!(self.key, "X{byte:02x}").expect("a vector accepts every write"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use aowlsem_nif::{Arena, Reader};

    use super::*;

    fn key(text: &str) -> String {
        let (bump, mut pools) = (Default::default(), Pools::default());
        let ty = Reader::new(text.as_bytes(), Name::EMPTY_TEXT, &mut pools, Arena::new(&bump)).module().unwrap();
        let mut mangler = Mangler::new(&pools, Some(32));
        mangler.add(ty);
        String::from_utf8(mangler.finish()).unwrap()
    }

    #[test]
    fn keys_ignore_what_does_not_change_the_layout() {
        assert_eq!(key("(array (i -1) (rangetype (i 64) 2 5))"), "AarrayAiS32ZS4");
        assert_eq!(key("(ref Node.0.Iab.first (notnil))"), key("(ref Node.0.Iab.second (nil))"));
        assert_eq!(key("(tuple (kv a (bool)) (kv b (c 8)))"), key("(tuple (bool) (c 8))"));
    }

    #[test]
    fn repeated_words_refer_back() {
        assert_eq!(key("(tuple Pair.0.geo Pair.0.geo Line.0.geo)"), "AtupleSX50air0geoSR6SX4cine0geo");
    }
}
