//! How a program reaches the modules that are already checked.

use aowlsem_nif::{Name, NameSieve, Node, Pools, Sym};

/// A checked module that is missing or damaged.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct LoadError {
    pub file: String,
    pub problem: String,
}

/// How much of a declaration is wanted. Most routines are only ever candidates for a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extent {
    /// A routine's body may be left out.
    Head,
    Whole,
}

/// Which of a module's names an import or an export lets through.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum NameFilter {
    #[default]
    All,
    Only(Vec<Name>),
    Except(Vec<Name>),
}

impl NameFilter {
    pub fn allows(&self, name: Name) -> bool {
        match self {
            NameFilter::All => true,
            NameFilter::Only(names) => names.contains(&name),
            NameFilter::Except(names) => !names.contains(&name),
        }
    }

    /// What both filters let through.
    #[must_use]
    pub fn and(&self, other: &NameFilter) -> NameFilter {
        match (self, other) {
            (NameFilter::All, filter) | (filter, NameFilter::All) => filter.clone(),
            (NameFilter::Only(names), filter) | (filter, NameFilter::Only(names)) => {
                NameFilter::Only(names.iter().copied().filter(|&name| filter.allows(name)).collect())
            }
            (NameFilter::Except(ours), NameFilter::Except(theirs)) => NameFilter::Except([&ours[..], theirs].concat()),
        }
    }

    /// Lets `name` through, or stops it.
    pub fn set(&mut self, name: Name, allowed: bool) {
        match self {
            _ if self.allows(name) == allowed => {}
            NameFilter::All => *self = NameFilter::Except(vec![name]),
            NameFilter::Only(names) if allowed => names.push(name),
            NameFilter::Except(names) if !allowed => names.push(name),
            NameFilter::Only(names) | NameFilter::Except(names) => names.retain(|&listed| listed != name),
        }
    }
}

/// A module whose names another passes on to its importers.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Reexport {
    /// The absolute path of its source.
    pub path: Name,
    pub filter: NameFilter,
}

/// What a module offers besides its declarations: the content of its `.s.idx.nif`, less the checksum.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Interface {
    /// Each exported converter, after the type that it converts to if that is a named one.
    pub converters: Vec<(Option<Sym>, Sym)>,
    pub reexports: Vec<Reexport>,
}

/// The checked modules, each known by its suffix. All calls on one library must pass the same pools.
pub trait Library {
    fn interface(&self, pools: &mut Pools, module: Name) -> Result<Interface, LoadError>;

    /// The symbols that `module` exports under `name`, in the order of its index.
    fn exports(&self, pools: &mut Pools, module: Name, name: Name) -> Result<&[Sym], LoadError>;

    /// What spares most calls of `exports` that would give nothing.
    fn export_sieve(&self, pools: &mut Pools, module: Name) -> Result<NameSieve<'_>, LoadError>;

    /// Every name that `module` exports, in the order of its index.
    fn exported_names(&self, pools: &mut Pools, module: Name) -> Result<Vec<Name>, LoadError>;

    /// The root of `module`. With `Extent::Head` it may lack its routines, types and constants.
    fn root(&self, pools: &mut Pools, module: Name, extent: Extent) -> Result<Node<'_>, LoadError>;

    /// The declaration of a global symbol; none if its module has no such entry.
    fn declaration(&self, pools: &mut Pools, sym: Sym, extent: Extent) -> Result<Option<Node<'_>>, LoadError>;
}
