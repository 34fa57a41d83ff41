//! One checked module, and what has been read from it so far.

use std::collections::hash_map::Entry as Slot;

use aowlsem_ir::{Classify, Extent, Interface, LoadError, Routine, read_top_level};
use aowlsem_nif::{
    Arena, IndexTable, Name, NameKey, NameSieve, Node, Pools, Pos, ReadError, Reader, Sym, TableEntry, Tag,
};
use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::disk::{Bytes, Mapping};

/// No writer's directives come near this length.
const HEADER_BYTES: usize = 1024;

/// Where a declaration is, and the position that its own is relative to.
#[derive(Clone, Copy)]
struct Address {
    offset: u32,
    parent_pos: Pos,
}

#[derive(Clone, Copy)]
struct Known<'a> {
    address: Address,
    head: Option<Node<'a>>,
    whole: Option<Node<'a>>,
}

impl Known<'_> {
    fn at(address: Address) -> Self {
        Known { address, head: None, whole: None }
    }
}

pub struct ModuleFile<'a> {
    module: Name,
    path: String,
    pub text: Bytes,
    index: Vec<u8>,
    table: IndexTable,
    pub sieve: NameSieve<'a>,
    root_pos: Pos,
    pub interface: Option<Interface>,
    declarations: FxHashMap<Sym, Known<'a>>,
    exports: FxHashMap<Name, &'a [Sym]>,
}

pub fn damaged(path: &str, problem: impl ToString) -> LoadError {
    LoadError { file: path.to_owned(), problem: problem.to_string() }
}

impl<'a> ModuleFile<'a> {
    pub fn open(
        path: String,
        file: Mapping,
        module: Name,
        pools: &mut Pools,
        bump: &'a Bump,
    ) -> Result<Self, LoadError> {
        let header: Vec<u8> = file.copy(0..HEADER_BYTES).map_err(|e| damaged(&path, e))?;
        let header = Reader::new(&header, module, pools, Arena::new(bump)).header().map_err(|e| damaged(&path, e))?;
        let start: usize = header.index_offset.ok_or_else(|| damaged(&path, "it has no index"))?;
        let (index, text) = (file.copy(start..u32::MAX as usize).map_err(|e| damaged(&path, e))?, file.bytes);
        let table: IndexTable =
            IndexTable::scan(&index, start).ok_or_else(|| damaged(&path, "its index is cut off or malformed"))?;
        let head: Vec<u8> = [&index[..table.head_end], b")"].concat();
        let root = Reader::new(&head, module, pools, Arena::new(bump)).tree(Pos::NONE);
        let root_pos: Pos = root.map_err(|e| damaged(&path, e))?.pos();
        let (declarations, exports) = Default::default();
        Ok(ModuleFile {
            module,
            path,
            text,
            index,
            sieve: table.sieve(bump),
            table,
            root_pos,
            interface: None,
            declarations,
            exports,
        })
    }

    fn read(
        &self,
        pools: &mut Pools,
        bump: &'a Bump,
        address: Address,
        kid_limit: impl Fn(Tag) -> usize,
    ) -> Result<Node<'a>, LoadError> {
        let mut reader: Reader = Reader::new(&self.text, self.module, pools, Arena::new(bump));
        reader.seek(address.offset as usize);
        reader.tree_up_to(address.parent_pos, kid_limit).map_err(|e: ReadError| damaged(&self.path, e))
    }

    fn locate(&self, pools: &mut Pools, bump: &'a Bump, entry: TableEntry) -> Result<(Sym, Address), LoadError> {
        let malformed = || damaged(&self.path, "its index is malformed");
        let mut reader: Reader = Reader::new(&self.index[entry.start as usize..], self.module, pools, Arena::new(bump));
        let tree: Node = reader.tree_up_to(self.root_pos, |_| 2).map_err(|_| malformed())?;
        let sym: Sym = tree.kid(1).as_sym().ok_or_else(malformed)?;
        Ok((sym, Address { offset: entry.declaration, parent_pos: tree.pos() }))
    }

    pub fn exports(&mut self, pools: &mut Pools, bump: &'a Bump, name: Name) -> Result<&'a [Sym], LoadError> {
        if let Some(syms) = self.exports.get(&name) {
            return Ok(syms);
        }
        let mut syms: SmallVec<[Sym; 16]> = SmallVec::new();
        for entry in self.table.exported_candidates(NameKey::of(pools.names.bytes(name))) {
            let (sym, address) = self.locate(pools, bump, entry)?;
            if pools.symbols.base(sym) != name {
                continue;
            }
            match self.declarations.entry(sym) {
                Slot::Vacant(slot) => drop(slot.insert(Known::at(address))),
                // A symbol that is defined twice has its later declaration.
                Slot::Occupied(mut slot) if syms.contains(&sym) => {
                    slot.get_mut().address = address;
                    continue;
                }
                Slot::Occupied(_) => {}
            }
            syms.push(sym);
        }
        let syms: &'a [Sym] = bump.alloc_slice_copy(&syms);
        self.exports.insert(name, syms);
        Ok(syms)
    }

    pub fn exported_names(&self, pools: &mut Pools) -> Result<Vec<Name>, LoadError> {
        let (scratch, mut seen) = (Bump::new(), FxHashSet::default());
        let mut names: Vec<Name> = Vec::new();
        for entry in self.table.exported() {
            let sym: Sym = ModuleFile::locate(self, pools, &scratch, entry)?.0;
            names.extend(Some(pools.symbols.base(sym)).filter(|&name| seen.insert(name)));
        }
        Ok(names)
    }

    pub fn root(&self, pools: &mut Pools, bump: &'a Bump, extent: Extent) -> Result<Node<'a>, LoadError> {
        let root = match extent {
            Extent::Head => read_top_level(&self.text, self.module, pools, Arena::new(bump)),
            Extent::Whole => Reader::new(&self.text, self.module, pools, Arena::new(bump)).module(),
        };
        root.map_err(|e| damaged(&self.path, e))
    }

    fn find(&mut self, pools: &mut Pools, bump: &'a Bump, sym: Sym) -> Result<Option<Known<'a>>, LoadError> {
        let full: Vec<u8> = pools.sym_bytes(sym);
        let short: &[u8] = &full[..full.len() - pools.names.bytes(self.module).len()];
        let mut hidden: Option<Known<'a>> = None;
        for entry in self.table.hidden_candidates(short).chain(self.table.hidden_candidates(&full)) {
            let (listed, address) = self.locate(pools, bump, entry)?;
            hidden = (listed == sym).then(|| Known::at(address)).or(hidden);
        }
        if hidden.is_none() {
            self.exports(pools, bump, pools.symbols.base(sym))?;
        }
        Ok(hidden.or_else(|| self.declarations.get(&sym).copied()))
    }

    /// A routine's head never has a body, whatever was read before, so a check does not depend on earlier ones.
    pub fn declaration(
        &mut self,
        pools: &mut Pools,
        bump: &'a Bump,
        sym: Sym,
        extent: Extent,
    ) -> Result<Option<Node<'a>>, LoadError> {
        let mut known: Known<'a> = match self.declarations.get(&sym) {
            Some(&known) => known,
            None => match self.find(pools, bump, sym)? {
                Some(known) => known,
                None => return Ok(None),
            },
        };
        if let Some(decl) = if extent == Extent::Head { known.head } else { known.whole } {
            return Ok(Some(decl));
        }
        let kid_limit = |tag: Tag| if tag.is_routine() && extent == Extent::Head { Routine::BODY } else { usize::MAX };
        let decl: Node<'a> = self.read(pools, bump, known.address, kid_limit)?;
        if !decl.kids().iter().any(|kid| kid.as_sym_def() == Some(sym)) {
            return Err(damaged(&self.path, format!("its index does not lead to `{}`", pools.sym_text(sym))));
        }
        if extent == Extent::Head || !decl.is_routine() {
            known.head = Some(decl);
        }
        if extent == Extent::Whole || !decl.is_routine() {
            known.whole = Some(decl);
        }
        self.declarations.insert(sym, known);
        Ok(Some(decl))
    }
}
