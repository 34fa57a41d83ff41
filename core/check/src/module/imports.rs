//! `import`, `import ... except` and `from ... import`.

use std::collections::VecDeque;

use aowlsem_diag::Code;
use aowlsem_ir::{Interface, NameFilter, Reexport, Stage};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use super::paths::ModulePath;
use crate::SourceFile;
use crate::checker::Checker;
use crate::lookup::ImportedModule;

impl<'a> Checker<'a> {
    /// Declares the module's own name and imports `std/system`, and gives the tree to check.
    pub fn begin(&mut self, tree: Node<'a>) -> Node<'a> {
        if !tree.is(Tag::Stmts) {
            return self.arena.tree(Tag::Stmts, tree.pos(), &[self.malformed(tree, "`stmts`")]);
        }
        self.sources.parsed.push(tree);
        let name: String = ModulePath::of_file(self.show_name(self.positions().file(tree.pos()))).name;
        let name: Name = self.intern(name);
        let own: Sym = self.declare_module(name, Pos::NONE);
        self.scopes.add(name, own, Tag::Module);
        self.imports.own_sym = Some(own);
        if self.options.no_system || self.options.is_system {
            return tree;
        }
        let path = ModulePath { name: "system".to_owned(), ..ModulePath::default() };
        let imported = match self.host.system() {
            Some(file) => self.import_file(file, &path, &NameFilter::All, tree.pos()),
            None => {
                Err(self.error(Code::ModuleNotFound, Node::empty(tree.pos()), "cannot find the module `std/system`"))
            }
        };
        // Without it, nothing else can be checked.
        imported.map_or_else(|error| self.arena.like(tree, &[error]), |_| tree)
    }

    fn declare_module(&mut self, name: Name, pos: Pos) -> Sym {
        let sym: Sym = self.new_sym(name, Tag::Module);
        self.publish(sym, Node::leaf(Tag::Module, pos), Stage::Complete);
        sym
    }

    /// Gives only errors: the imports are listed at the top of the output.
    pub fn import(&mut self, node: Node<'a>) -> Node<'a> {
        let (modules, listed) =
            node.kids().split_at(if node.is(Tag::Import) { node.kids().len() } else { node.kids().len().min(1) });
        let names: Option<Vec<Name>> =
            listed.iter().filter(|name| !name.is(Tag::Nil)).map(|name| self.name_of(*name)).collect();
        let Some((paths, names)) = self.module_paths(modules).zip(names) else {
            return self.error(
                Code::BadImport,
                node,
                "an import takes the paths of modules, and plain names from them",
            );
        };
        let filter: NameFilter = match node.tag() {
            Tag::FromImport => NameFilter::Only(names),
            Tag::ImportExcept => NameFilter::Except(names),
            _ => NameFilter::All,
        };
        let errors: NodeList<'a> =
            paths.iter().filter_map(|path| self.import_with_reexports(path, &filter, node.pos()).err()).collect();
        self.imports_changed();
        self.arena.splice(&errors)
    }

    fn import_with_reexports(&mut self, path: &ModulePath, filter: &NameFilter, pos: Pos) -> Result<(), Node<'a>> {
        let file: SourceFile = self.find_source(path, pos)?;
        let (source, reexports) = self.import_file(file, path, filter, pos)?;
        let mut pending: VecDeque<Reexport> = reexports.into();
        let mut done: Vec<Reexport> = Vec::new();
        while let Some(reexport) = pending.pop_front() {
            if done.contains(&reexport) {
                continue;
            }
            let path: String = self.show_name(reexport.path);
            let path = ModulePath::of_file(path);
            let file: SourceFile = self.find_source(&path, pos)?;
            let (passed_on, more) = self.import_file(file, &path, &reexport.filter, pos)?;
            self.imports.modules[source].reexports.push((passed_on, reexport.filter.clone()));
            pending.extend(more);
            done.push(reexport);
        }
        Ok(())
    }

    /// Imports one module. Gives its index, and what it passes on, narrowed by `filter`.
    fn import_file(
        &mut self,
        file: SourceFile,
        path: &ModulePath,
        filter: &NameFilter,
        pos: Pos,
    ) -> Result<(usize, Vec<Reexport>), Node<'a>> {
        let (suffix, name) = (self.intern(&file.suffix), self.intern(&path.name));
        let is_in_group: bool = self.own_modules.contains(&suffix);
        if suffix == self.module {
            return Err(self.error(Code::ImportCycle, Node::empty(pos), "a module cannot import itself"));
        }
        let index: usize = match self.imports.with_suffix(suffix) {
            Some(index) => index,
            None => {
                if !is_in_group && let Err(diagnostics) = self.host.prepare_import(&file, self.when_depth > 0) {
                    return Err(self.failed_elsewhere(diagnostics, &file, pos));
                }
                let (sym, in_progress) = (self.declare_module(name, pos), is_in_group.then(FxHashMap::default));
                self.imports.add(ImportedModule {
                    sym,
                    suffix,
                    file,
                    plugin: path.plugin,
                    reexports: Vec::new(),
                    in_progress,
                })
            }
        };
        self.imports.own_sym.inspect(|&own| self.scopes.remove(name, own));
        self.scopes.add(name, self.imports.modules[index].sym, Tag::Module);
        self.imports.admit(index, filter.clone());
        if is_in_group {
            return Ok((index, Vec::new()));
        }
        let interface = self.program.library.interface(self.program.pools, suffix);
        let Interface { converters, reexports } = self.loaded(interface);
        for (target, converter) in converters {
            if self.imports.admits(index, self.base_name(converter)) {
                self.add_converter(target, converter);
            }
        }
        Ok((
            index,
            reexports
                .into_iter()
                .map(|reexport| Reexport { filter: reexport.filter.and(filter), ..reexport })
                .collect(),
        ))
    }

    /// Makes visible what the imported members of this cycle group have declared so far.
    pub(super) fn see_cycle_members(&mut self) {
        for module in self.imports.modules.iter_mut().filter(|module| module.in_progress.is_some()) {
            let mut declared: FxHashMap<Name, Vec<Sym>> = FxHashMap::default();
            for sym in self.program.published_in(module.suffix) {
                declared.entry(self.program.base_name(sym)).or_default().push(sym);
            }
            // By number, since the order of ids depends on what else the pools have seen.
            declared.values_mut().for_each(|syms| syms.sort_by_key(|&sym| self.program.symbols().parts(sym).number));
            module.in_progress = Some(declared);
        }
        if self.own_modules.len() > 1 {
            self.imports.forget_answers();
        }
    }
}
