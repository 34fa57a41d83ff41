//! Putting arguments in place of parameters, and giving what a tree declares new names.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Sym, SymParts, Tag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::checker::Checker;

/// What each generic parameter stands for.
#[derive(Clone, Default, Debug)]
pub struct Bindings<'a>(SmallVec<[(Sym, Node<'a>); 3]>);

impl<'a> Bindings<'a> {
    /// Each parameter declared in `typevars` with the argument at its place.
    pub fn zip(typevars: Node<'a>, args: &[Node<'a>]) -> Self {
        Bindings(
            typevars.kids().iter().zip(args).filter_map(|(param, arg)| Some((param.declared_sym()?, *arg))).collect(),
        )
    }

    #[inline]
    pub fn get(&self, param: Sym) -> Option<Node<'a>> {
        self.0.iter().find(|entry| entry.0 == param).map(|entry| entry.1)
    }

    pub fn set(&mut self, param: Sym, arg: Node<'a>) {
        match self.0.iter_mut().find(|entry| entry.0 == param) {
            Some(entry) => entry.1 = arg,
            None => self.0.push((param, arg)),
        }
    }

    pub fn remove(&mut self, param: Sym) {
        self.0.retain(|entry| entry.0 != param);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sym, Node<'a>)> {
        self.0.iter().copied()
    }
}

/// One substitution, which may run over several trees that share their definitions.
pub struct Substitution<'s, 'a> {
    bindings: &'s Bindings<'a>,
    /// Inside an instance of a type, definitions take the instance's hash instead of a new number.
    instance: Option<Name>,
    pub renamed: FxHashMap<Sym, Sym>,
}

impl<'s, 'a> Substitution<'s, 'a> {
    pub fn new(bindings: &'s Bindings<'a>, instance: Option<Name>) -> Self {
        Substitution { bindings, instance, renamed: FxHashMap::default() }
    }
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub fn substitute(&mut self, node: Node<'a>, with: &mut Substitution<'_, 'a>) -> Node<'a> {
        if let Some(sym) = node.as_sym() {
            let renamed = || with.renamed.get(&sym).map(|&new| Node::sym(new, node.pos()));
            return with.bindings.get(sym).or_else(renamed).unwrap_or(node);
        }
        if node.kids().is_empty() && !node.is(Tag::SymDef) { node } else { self.substitute_within(node, with) }
    }

    fn substitute_within(&mut self, node: Node<'a>, with: &mut Substitution<'_, 'a>) -> Node<'a> {
        if let Some(old) = node.as_sym_def() {
            let new: Sym = match with.instance {
                Some(instance) => self.instance_sym(old, instance),
                None => self.new_sym_like(old),
            };
            with.renamed.insert(old, new);
            return Node::sym_def(new, node.pos());
        }
        let keeps_name: bool = node.is_field();
        self.arena.map(node, |kid| if keeps_name && kid.is(Tag::SymDef) { kid } else { self.substitute(kid, with) })
    }

    /// `node` with `bindings` applied, not yet checked.
    pub fn substituted(&mut self, node: Node<'a>, bindings: &Bindings<'a>) -> Node<'a> {
        self.substitute(node, &mut Substitution::new(bindings, None))
    }

    /// The symbol that `origin` has in this module's instance with the hash `instance`.
    pub fn instance_sym(&mut self, origin: Sym, mut instance: Name) -> Sym {
        let parts: SymParts = self.symbols().parts(origin);
        if parts.instance != Name::EMPTY_TEXT {
            let both: Vec<u8> = [self.names().bytes(parts.instance), b".", self.names().bytes(instance)].concat();
            instance = self.intern(both);
        }
        self.program.pools.symbols.intern(SymParts { instance, module: self.module, ..parts })
    }
}
