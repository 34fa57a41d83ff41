//! Nested scopes, kept by name so that finding one costs the same at any depth.

use aowlsem_nif::{IdTable, Name, Sym, Tag};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Binding {
    pub sym: Sym,
    /// The tag of its declaration, which may not be published yet.
    pub kind: Tag,
    /// Zero for the module's scope.
    depth: u16,
}

#[derive(Clone, Copy)]
struct Scope {
    /// Where its names start in `Scopes::added`.
    first_added: usize,
    /// Whether what is declared in it counts as top-level, as the fields and parameters of a top-level type do.
    is_top_level: bool,
    /// The depth that declarations go to, and the deepest of the hidden ones.
    target: u16,
    hidden_up_to: u16,
}

#[derive(Clone)]
pub struct Scopes {
    /// For each name, its bindings from the outermost scope to the innermost, and in each as they were added.
    by_name: IdTable<Name, SmallVec<[Binding; 2]>>,
    /// The bindings in the order of their making, with their depth.
    added: Vec<(Name, Binding)>,
    outer: Vec<Scope>,
    current: Scope,
}

impl Default for Scopes {
    fn default() -> Self {
        let current = Scope { first_added: 0, is_top_level: true, target: 0, hidden_up_to: 0 };
        Scopes { by_name: IdTable::default(), added: Vec::new(), outer: Vec::new(), current }
    }
}

impl Scopes {
    pub fn enter(&mut self) {
        self.outer.push(self.current);
        let target = u16::try_from(self.outer.len()).unwrap_or(u16::MAX);
        self.current = Scope { first_added: self.added.len(), is_top_level: false, target, ..self.current };
    }

    /// Enters a scope that is top-level if the current one is.
    pub fn enter_alike(&mut self) {
        let is_top_level: bool = self.is_top_level();
        self.enter();
        self.current.is_top_level = is_top_level;
    }

    pub fn set_top_level(&mut self, is_top_level: bool) {
        self.current.is_top_level = is_top_level;
    }

    /// Goes back to the module's scope, and hides all others, until `leave`.
    pub fn enter_module(&mut self) {
        self.enter();
        self.current = Scope { is_top_level: true, target: 0, hidden_up_to: self.current.target, ..self.current };
    }

    pub fn leave(&mut self) {
        if self.current.target != 0 {
            self.roll_back(self.current.first_added);
        }
        self.current = self.outer.pop().unwrap_or(self.current);
    }

    pub fn is_top_level(&self) -> bool {
        self.current.is_top_level
    }

    pub fn is_parent_top_level(&self) -> bool {
        self.outer.last().is_some_and(|parent| parent.is_top_level)
    }

    /// A point that `roll_back` can return the current scope to.
    pub fn mark(&self) -> usize {
        self.added.len()
    }

    /// Removes what has been added to the current scope since `mark`.
    pub fn roll_back(&mut self, mark: usize) {
        let mut index: usize = self.added.len();
        while index > mark {
            index -= 1;
            let (name, binding) = self.added[index];
            if binding.depth == self.current.target {
                self.added.remove(index);
                let bindings = &mut self.by_name[name];
                if let Some(at) = bindings.iter().rposition(|other| *other == binding) {
                    bindings.remove(at);
                }
            }
        }
    }

    /// Adds a binding beside any others of its name.
    pub fn add(&mut self, name: Name, sym: Sym, kind: Tag) {
        self.add_at(name, Binding { sym, kind, depth: self.current.target });
    }

    pub fn add_to_parent(&mut self, name: Name, sym: Sym, kind: Tag) {
        self.add_at(name, Binding { sym, kind, depth: self.outer.last().map_or(0, |parent| parent.target) });
    }

    pub fn add_to_module(&mut self, name: Name, sym: Sym, kind: Tag) {
        self.add_at(name, Binding { sym, kind, depth: 0 });
    }

    /// Adds a binding, unless this scope has one of that name, which is then returned.
    pub fn add_unique(&mut self, name: Name, sym: Sym, kind: Tag) -> Result<(), Binding> {
        if let Some(&earlier) = self.find_here(name).first() {
            return Err(earlier);
        }
        self.add(name, sym, kind);
        Ok(())
    }

    fn add_at(&mut self, name: Name, binding: Binding) {
        if name == Name::UNDERSCORE {
            return;
        }
        let bindings = &mut self.by_name[name];
        let at: usize = bindings.iter().rposition(|other| other.depth <= binding.depth).map_or(0, |last| last + 1);
        bindings.insert(at, binding);
        self.added.push((name, binding));
    }

    pub fn remove(&mut self, name: Name, sym: Sym) {
        if let Some(at) = self.all(name).iter().position(|binding| binding.sym == sym) {
            self.by_name[name].remove(at);
        }
    }

    #[inline]
    fn all(&self, name: Name) -> &[Binding] {
        &self.by_name[name]
    }

    /// The bindings of `name` in each visible scope that has any, from the innermost outwards.
    #[inline]
    pub fn find(&self, name: Name) -> impl Iterator<Item = &[Binding]> {
        let hidden = 1..=self.current.hidden_up_to;
        let mut rest: &[Binding] = self.all(name);
        let scopes = std::iter::from_fn(move || {
            let depth: u16 = rest.last()?.depth;
            let (outer, innermost) = rest.split_at(rest.partition_point(|binding| binding.depth < depth));
            rest = outer;
            Some(innermost)
        });
        scopes.filter(move |scope| !hidden.contains(&scope[0].depth))
    }

    /// The binding of `name` in the innermost scope that has any, if that is visible and has no other.
    #[inline]
    pub fn lone_innermost(&self, name: Name) -> Option<Binding> {
        let (&last, outer) = self.all(name).split_last()?;
        let is_lone: bool = outer.last().is_none_or(|other| other.depth < last.depth);
        (is_lone && !(1..=self.current.hidden_up_to).contains(&last.depth)).then_some(last)
    }

    /// The bindings of `name` in the current scope alone.
    pub fn find_here(&self, name: Name) -> &[Binding] {
        self.find(name).next().filter(|scope| scope[0].depth == self.current.target).unwrap_or(&[])
    }

    /// The bindings of `name` in the module's scope.
    pub fn find_in_module(&self, name: Name) -> &[Binding] {
        let all: &[Binding] = self.all(name);
        &all[..all.partition_point(|binding| binding.depth == 0)]
    }

    /// The names in the scopes inside the module's, those declared last first.
    pub fn local_names(&self) -> impl Iterator<Item = Name> {
        let first: usize = self.outer.get(1).unwrap_or(&self.current).first_added;
        self.added[if self.outer.is_empty() { self.added.len() } else { first }..].iter().rev().map(|entry| entry.0)
    }

    /// The visible names, those declared last first. One may come more than once.
    pub fn visible_names(&self) -> impl Iterator<Item = Name> {
        self.added.iter().rev().map(|entry| entry.0).filter(|&name| self.find(name).next().is_some())
    }
}

impl Binding {
    /// Greater for an inner scope.
    pub fn depth(self) -> u16 {
        self.depth
    }
}
