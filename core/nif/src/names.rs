//! Interned byte strings: identifiers, string literals, file names and comments.

use std::borrow::Cow;
use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::Tag;

/// An interned byte string. It need not be UTF-8.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Name(u32);

macro_rules! known_names {
    ($($constant:ident $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant,)* }

        impl Name {
            $(pub const $constant: Name = Name(Tag::SPELLED.len() as u32 + Known::$constant as u32);)*
        }

        const KNOWN_TEXTS: &[&str] = &[$($text,)*];
    };
}

// A word that is also a tag is `Name::of(tag)`.
known_names! {
    EMPTY_TEXT "",
    EXPORT_MARK "x",
    UNDERSCORE "_",
    SYSTEM_MODULE "sysvq0asl",
    SYSTEM "system",
    SELF "Self",
    DOT_DOT "..",
    BAR "|",
    AS "as",
    DEFAULT "default",
    ITEMS "items",
    PAIRS "pairs",
    CYCLIC "cyclic",
    SUBSCRIPT "[]",
    SUBSCRIPT_ASSIGN "[]=",
    CURLY_SUBSCRIPT "{}",
    CURLY_SUBSCRIPT_ASSIGN "{}=",
    AT_SIGN "@",
    DOLLAR "$",
    EQUALS "==",
    AMPERSAND "&",
    LEN "len",
    SEQ "seq",
    OPEN_ARRAY "openArray",
    TO_OPEN_ARRAY "toOpenArray",
    CONTINUATION "Continuation",
    ERROR_CODE "ErrorCode",
    EXCEPTION "Exception",
    HOOK_DESTROY "=destroy",
    HOOK_WAS_MOVED "=wasMoved",
    HOOK_DUP "=dup",
    HOOK_COPY "=copy",
    HOOK_SINK "=sink",
    HOOK_TRACE "=trace",
    SUM_KIND "`kind",
    C_VARARGS "vanon",
}

impl Default for Name {
    fn default() -> Self {
        Name::EMPTY_TEXT
    }
}

impl Name {
    /// The name that spells `tag`.
    pub const fn of(tag: Tag) -> Name {
        assert!((tag as usize) < Tag::SPELLED.len());
        Name(tag as u32)
    }

    /// The tag that this name spells, if any.
    #[inline]
    pub fn as_tag(self) -> Option<Tag> {
        Tag::SPELLED.get(self.index()).copied()
    }

    /// A dense number, for side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: u32) -> Name {
        Name(index)
    }
}

pub struct Names {
    bytes: Vec<u8>,
    /// Where each name starts in `bytes`, and last where the next one will.
    starts: Vec<u32>,
    table: HashTable<(u32, Name)>,
}

/// The table keeps 32 bits of each hash, which spares it the text when it grows and on most mismatches.
#[inline]
pub(crate) fn text_hash(text: &[u8]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text);
    hasher.finish() as u32
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Default for Names {
    fn default() -> Self {
        let (bytes, starts) = (Vec::with_capacity(1 << 15), Vec::with_capacity(1 << 12));
        let mut names = Names { bytes, starts, table: HashTable::with_capacity(3500) };
        names.starts.push(0);
        for text in Tag::TEXTS.iter().chain(KNOWN_TEXTS) {
            names.intern(text);
        }
        names
    }
}

impl Names {
    pub(crate) fn vacant() -> Self {
        Names { bytes: Vec::new(), starts: Vec::new(), table: HashTable::new() }
    }

    #[inline]
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        self.intern_bytes(text.as_ref())
    }

    fn intern_bytes(&mut self, text: &[u8]) -> Name {
        let hash: u32 = text_hash(text);
        if let Some(name) = self.find_hashed(text, hash) {
            return name;
        }
        let name = Name(self.count() as u32);
        self.bytes.extend_from_slice(text);
        self.starts.push(u32::try_from(self.bytes.len()).expect("the names of one project fit in 4 GiB"));
        self.table.insert_unique(spread(hash), (hash, name), |entry| spread(entry.0));
        name
    }

    /// The name with this text, if it has been interned.
    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.find_hashed(text.as_ref(), text_hash(text.as_ref()))
    }

    #[inline]
    fn find_hashed(&self, text: &[u8], hash: u32) -> Option<Name> {
        self.table.find(spread(hash), |entry| entry.0 == hash && self.bytes(entry.1) == text).map(|entry| entry.1)
    }

    /// The name made of `name` and then `suffix`.
    pub fn with_suffix(&mut self, name: Name, suffix: impl AsRef<[u8]>) -> Name {
        self.intern([self.bytes(name), suffix.as_ref()].concat())
    }

    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.bytes[self.starts[name.index()] as usize..self.starts[name.index() + 1] as usize]
    }

    /// The name as text for a message.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_have_their_ids() {
        let mut names = Names::default();
        assert_eq!(names.count(), Tag::TEXTS.len() + KNOWN_TEXTS.len());
        assert_eq!(names.intern("proc"), Name::of(Tag::Proc));
        assert_eq!(names.intern("vanon"), Name::C_VARARGS);
    }
}
