//! What a name may mean at the current place.

use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use smallvec::SmallVec;

use super::Binding;
use super::styles::Spellings;
use crate::checker::Checker;
use crate::features::Features;

/// The symbols that a name may mean, the nearest first.
pub type Found = SmallVec<[Sym; 8]>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Search {
    /// Every visible symbol of the name.
    All,
    /// All that can be called, but a lone variable or type hides what is further out.
    Overloads,
    /// A lone symbol hides what is further out.
    Innermost,
}

fn hides_overloads(kind: Tag) -> bool {
    (kind.is_local() && kind != Tag::EnumField) || matches!(kind, Tag::Type | Tag::Block)
}

impl<'a> Checker<'a> {
    pub fn lookup(&mut self, name: Name, search: Search) -> Found {
        let mut found = Found::new();
        let mut stops_after = |scope: &[Binding]| {
            let wanted = |binding: &&Binding| search != Search::Overloads || binding.kind != Tag::Module;
            let before: usize = found.len();
            found.extend(scope.iter().filter(wanted).map(|binding| binding.sym));
            let hides = || before == 0 && scope.iter().any(|binding| hides_overloads(binding.kind));
            found.len() == 1 && (search == Search::Innermost || (search == Search::Overloads && hides()))
        };
        if !self.has(Features::IGNORE_STYLE) {
            if !self.scopes.find(name).any(stops_after) {
                found.extend_from_slice(self.imported(name));
            }
            return found;
        }
        let spellings: Spellings = self.spellings(name);
        let mut bindings: Vec<Binding> =
            spellings.iter().flat_map(|&name| self.scopes.find(name).flatten().copied()).collect();
        bindings.sort_by_key(|binding| std::cmp::Reverse(binding.depth()));
        if !bindings.chunk_by(|a, b| a.depth() == b.depth()).any(&mut stops_after) {
            spellings.into_iter().for_each(|name| found.extend_from_slice(self.imported(name)));
        }
        found
    }

    /// What `name` means in the module's own scope.
    pub fn lookup_top_level(&mut self, name: Name) -> Found {
        let spellings: Spellings = self.spellings(name);
        spellings.into_iter().flat_map(|name| self.scopes.find_in_module(name)).map(|binding| binding.sym).collect()
    }

    /// What `module.name` means.
    pub fn lookup_in_module(&mut self, module: Sym, name: Name) -> Found {
        let Some(index) = self.imports.with_sym(module) else { return self.lookup_top_level(name) };
        let passed_on = self.imports.modules[index].reexports.iter().filter(|(_, filter)| filter.allows(name));
        let modules: Vec<usize> = std::iter::once(index).chain(passed_on.map(|(module, _)| *module)).collect();
        let mut found = Found::new();
        for module in modules {
            for spelling in self.spellings(name) {
                let new: Found =
                    self.exported_by(module, spelling).into_iter().filter(|sym| !found.contains(sym)).collect();
                found.extend(new);
            }
        }
        found
    }

    pub fn is_declared(&mut self, name: Name) -> bool {
        !self.lookup(name, Search::Innermost).is_empty()
    }

    /// The tag of the declaration of `sym`, which for a name in scope is known before the declaration is whole.
    #[inline]
    pub fn kind_of(&mut self, sym: Sym) -> Tag {
        let kind: Tag = self.decl(sym).tag();
        if kind != Tag::Empty {
            return kind;
        }
        let mut bindings = self.scopes.find(self.base_name(sym)).flatten();
        bindings.find(|binding| binding.sym == sym).map_or(Tag::Empty, |binding| binding.kind)
    }

    /// An open choice among `found`, even of one; the bare name if there is none.
    pub fn choice(&self, name: Name, found: &[Sym], pos: Pos) -> Node<'a> {
        let syms: NodeList<'a> = found.iter().map(|&sym| Node::sym(sym, pos)).collect();
        if found.is_empty() { Node::ident(name, pos) } else { self.arena.tree(Tag::OpenChoice, pos, &syms) }
    }

    /// An open choice among all that `name` may mean here.
    pub fn choice_of_all(&mut self, name: Name, pos: Pos) -> Node<'a> {
        let found: Found = self.lookup(name, Search::All);
        self.choice(name, &found, pos)
    }
}
