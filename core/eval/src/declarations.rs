//! Declarations as the engines read them.
//!
//! A type, routine or top-level name that a template has made is spelled without its module, like a variable, and
//! the index does not list it. The same spelling may then mean something else in another module. So each is
//! renamed to a symbol of its module as its tree is read, and its declaration is published under that.

use aowlsem_ir::{Classify, Extent, Program, Stage, Syntax};
use aowlsem_nif::{Name, Node, Sym, SymParts, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::failure::{Outcome, invalid};
use crate::machine::{Machine, with_stack};

/// What renaming adds to a symbol's number. The reader takes no number this large.
const RENAMED: u32 = 1_000_000_000;

#[derive(Default)]
pub struct Declarations<'a> {
    /// Each tree that has been read, by the address of its children, and what it has become.
    renamed: FxHashMap<u64, Node<'a>>,
    module_roots: FxHashMap<Name, Node<'a>>,
}

struct Renamer<'r, 'a> {
    program: &'r mut Program<'a>,
    module: Name,
    /// The names in the tree that stay as they are.
    variables: FxHashSet<Sym>,
}

pub fn is_renamed(parts: SymParts) -> bool {
    parts.number >= RENAMED && parts.number != SymParts::UNNUMBERED
}

impl<'a> Renamer<'_, 'a> {
    fn find_variables(&mut self, node: Node<'a>, is_top_level: bool) {
        let is_static: bool =
            matches!(node.tag(), Tag::Const | Tag::GlobalVar | Tag::GlobalLet | Tag::ThreadVar | Tag::ThreadLet);
        let is_renamed: bool =
            node.is_routine() || matches!(node.tag(), Tag::Type | Tag::EnumField) || (is_static && is_top_level);
        self.variables.extend(node.declared_sym().filter(|_| !is_renamed));
        let is_top_level: bool = is_top_level && node.is(Tag::Stmts);
        node.kids()
            .iter()
            .filter(|kid| kid.is_tree())
            .for_each(|&kid| with_stack(|| self.find_variables(kid, is_top_level)));
    }

    fn new_name(&mut self, sym: Sym) -> Sym {
        let parts: SymParts = self.program.symbols().parts(sym);
        if parts.module != Name::EMPTY_TEXT || parts.number >= RENAMED || self.variables.contains(&sym) {
            return sym;
        }
        self.program.pools.symbols.intern(SymParts::global(parts.base, parts.number + RENAMED, self.module))
    }

    fn rename(&mut self, node: Node<'a>) -> Node<'a> {
        let field_index: usize = match node.tag() {
            Tag::Sym => return Node::sym(self.new_name(Sym::from_index(node.bits() as u32)), node.pos()),
            Tag::SymDef => return Node::sym_def(self.new_name(Sym::from_index(node.bits() as u32)), node.pos()),
            Tag::Template | Tag::Macro | Tag::Comment => return node,
            _ if node.kids().is_empty() => return node,
            Tag::Dot | Tag::DerefDot | Tag::Offsetof => 1,
            Tag::Kv => 0,
            _ => usize::MAX,
        };
        let (arena, mut indices) = (self.program.arena, 0..);
        let renamed: Node<'a> = with_stack(|| {
            arena.map(node, |kid| if indices.next() == Some(field_index) { kid } else { self.rename(kid) })
        });
        if let Some(sym) = renamed.declared_sym().filter(|&sym| Some(sym) != node.declared_sym()) {
            // A routine that serves as a type lacks its body, and so does a forward declaration.
            if self.program.stage(sym) < Stage::Complete || !renamed.last_kid().is_empty() {
                self.program.publish(sym, renamed, Stage::Complete);
            }
        }
        renamed
    }
}

impl<'a> Machine<'_, 'a> {
    fn with_own_names(&mut self, tree: Node<'a>, module: Option<Name>) -> Node<'a> {
        let program: &mut Program<'a> = self.source.program();
        let Some(module) = module.filter(|module| tree.is_tree() && !program.own_modules.contains(module)) else {
            return tree;
        };
        *self.state.declarations.renamed.entry(tree.bits()).or_insert_with(|| {
            let mut renamer = Renamer { program, module, variables: FxHashSet::default() };
            renamer.find_variables(tree, tree.is(Tag::Stmts));
            renamer.rename(tree)
        })
    }

    /// The declaration of a symbol, or `.`. A routine may lack its body, and anything may still be unfinished.
    pub fn head(&mut self, sym: Sym) -> Outcome<Node<'a>> {
        let parts: SymParts = self.program().symbols().parts(sym);
        if is_renamed(parts) {
            if self.program().stage(sym) < Stage::Complete {
                self.module_root(parts.module)?;
            }
            return Ok(self.program().decl(sym));
        }
        let (decl, module) = (self.program().decl(sym), self.program().symbols().module(sym));
        Ok(self.with_own_names(decl, module))
    }

    /// The finished declaration of a symbol.
    pub fn declaration(&mut self, sym: Sym) -> Outcome<Node<'a>> {
        if is_renamed(self.program().symbols().parts(sym)) && !self.head(sym)?.is_empty() {
            return self.head(sym);
        }
        let (decl, module) = (self.source.finished(sym).or_else(invalid)?, self.program().symbols().module(sym));
        if decl.has_error() {
            return invalid(format!("`{}` has errors", self.program().show_sym(sym)));
        }
        Ok(self.with_own_names(decl, module))
    }

    /// The root of a finished module.
    pub fn module_root(&mut self, module: Name) -> Outcome<Option<Node<'a>>> {
        if let Some(&root) = self.state.declarations.module_roots.get(&module) {
            return Ok(Some(root));
        }
        let extent: Extent = if self.state.options.record { Extent::Whole } else { Extent::Head };
        let root: Option<Node<'a>> = self.source.module_root(module, extent).or_else(invalid)?;
        let root: Option<Node<'a>> = root.map(|root| self.with_own_names(root, Some(module)));
        self.state.declarations.module_roots.extend(root.map(|root| (module, root)));
        Ok(root)
    }

    pub fn has_read_module(&self, module: Name) -> bool {
        self.state.declarations.module_roots.contains_key(&module)
    }
}
