//! The `ignoreStyle` feature: names that differ only in underscores, and in the case of letters after the first.

use aowlsem_nif::{Name, Node};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::checker::Checker;
use crate::features::Features;

pub type Spellings = SmallVec<[Name; 2]>;

#[derive(Clone, Default)]
pub struct Styles {
    /// The first `grouped_names` interned names, by their plain spelling.
    groups: FxHashMap<Name, Spellings>,
    grouped_names: usize,
    /// The names in the first `ranked_sources` parsed trees, numbered in the order in which they first appear.
    ranks: FxHashMap<Name, usize>,
    ranked_sources: usize,
}

impl<'a> Checker<'a> {
    /// The names that count as `name` here.
    pub(super) fn spellings(&mut self, name: Name) -> Spellings {
        if !self.has(Features::IGNORE_STYLE) {
            return smallvec![name];
        }
        self.group_new_names();
        self.rank_new_sources();
        let plain: Name = self.plain_spelling(name);
        let styles: &Styles = &self.imports.styles;
        let mut spellings: Spellings = styles.groups.get(&plain).cloned().unwrap_or_else(|| smallvec![name]);
        // The order shows in the output, so it must not be that of the ids, which earlier checks sway.
        spellings.sort_by_key(|name| (styles.ranks.get(name).unwrap_or(&usize::MAX), self.names().bytes(*name)));
        spellings
    }

    fn group_new_names(&mut self) {
        if !std::mem::replace(&mut self.imports.names_are_interned, true) {
            self.names_of_imports();
        }
        let count: usize = self.names().count();
        for index in std::mem::replace(&mut self.imports.styles.grouped_names, count)..count {
            let name = Name::from_index(index as u32);
            let plain: Name = self.plain_spelling(name);
            self.imports.styles.groups.entry(plain).or_default().push(name);
        }
    }

    fn rank_new_sources(&mut self) {
        let (Styles { ranks, ranked_sources, .. }, parsed) = (&mut self.imports.styles, &self.sources.parsed);
        for tree in &parsed[std::mem::replace(ranked_sources, parsed.len())..] {
            tree.walk(&mut |node: Node<'a>| {
                if let Some(name) = node.as_ident().or(node.as_string()) {
                    let next: usize = ranks.len();
                    ranks.entry(name).or_insert(next);
                }
            });
        }
    }

    fn plain_spelling(&mut self, name: Name) -> Name {
        let Some((&first, rest)) = self.names().bytes(name).split_first() else { return name };
        let rest = rest.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase);
        let plain: SmallVec<[u8; 32]> = std::iter::once(first).chain(rest).collect();
        self.intern(plain)
    }
}
