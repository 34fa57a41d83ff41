//! `export`: passing on what was imported.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, NameFilter, Reexport, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};

use crate::checker::{Allow, Checker, Phase};
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// Gives only errors: the exports are listed in the index file.
    pub fn export(&mut self, node: Node<'a>) -> Node<'a> {
        let mut errors: NodeList<'a> = NodeList::new();
        if node.is(Tag::Export) {
            errors.extend(node.kids().iter().filter_map(|name| self.export_name(*name).err()));
            return self.arena.splice(&errors);
        }
        let module: Node<'a> = self.expr(node.kid(0), AUTO, Allow::MODULE).node;
        let Some(module) = self.module_named_by(module).and_then(|module| self.imports.with_sym(module)) else {
            return self.error(Code::BadExport, module, "expected the name of an imported module");
        };
        for &name in node.kids_from(1) {
            match self.exported_syms(name) {
                Ok(syms) => {
                    let suffix: Name = self.imports.modules[module].suffix;
                    let name = syms
                        .into_iter()
                        .find(|&sym| self.symbols().module(sym) == Some(suffix))
                        .map(|sym| self.base_name(sym));
                    name.inspect(|&name| self.export_filter(module, NameFilter::All).set(name, false));
                }
                Err(error) => errors.push(error),
            }
        }
        self.arena.splice(&errors)
    }

    /// All that a plain or qualified name means.
    fn exported_syms(&mut self, node: Node<'a>) -> Result<Vec<Sym>, Node<'a>> {
        let found: Node<'a> = match self.name_of(node) {
            Some(name) => self.choice_of_all(name, node.pos()),
            None if node.is(Tag::Dot) => {
                self.in_phase(Phase::Bodies, |checker| checker.expr(node, AUTO, Allow::CALLEE).node)
            }
            None => Node::EMPTY.at(node.pos()),
        };
        match (found.tag(), found.as_ident(), found.as_sym()) {
            (Tag::Err, ..) => Err(found),
            (_, Some(name), _) => Err(self.unknown_name(name, found, false)),
            (_, _, Some(sym)) => Ok(vec![sym]),
            _ if found.is_choice() => Ok(found.kids().iter().filter_map(|kid| kid.as_sym()).collect()),
            _ => {
                Err(self.error(Code::BadExport, node, "`export` takes the names of imported modules and declarations"))
            }
        }
    }

    fn export_name(&mut self, node: Node<'a>) -> Result<(), Node<'a>> {
        let mut is_exported: bool = false;
        for sym in self.exported_syms(node)? {
            if let Some(module) = self.imports.with_sym(sym) {
                *self.export_filter(module, NameFilter::All) = NameFilter::All;
                is_exported = true;
            } else if let Some(module) = self.symbols().module(sym).and_then(|suffix| self.imports.with_suffix(suffix))
            {
                // An enum takes its members along.
                let body: Node<'a> = self.type_decl(Node::sym(sym, node.pos())).map_or(Node::EMPTY, |decl| decl.body);
                let members =
                    body.enum_members().iter().filter(|_| body.is_enum()).filter_map(|member| member.declared_sym());
                for sym in std::iter::once(sym).chain(members) {
                    let name: Name = self.base_name(sym);
                    self.export_filter(module, NameFilter::Only(Vec::new())).set(name, true);
                }
                is_exported = true;
            }
        }
        if is_exported {
            return Ok(());
        }
        let problem = Problem::error(Code::BadExport, node.pos(), "`export` passes on only what was imported");
        Err(self.fail(problem.help("to export a declaration of this module, put `*` after its name"), Node::EMPTY))
    }

    fn export_filter(&mut self, module: usize, initial: NameFilter) -> &mut NameFilter {
        let exports: &mut Vec<(usize, NameFilter)> = &mut self.imports.exports;
        let index: usize = exports.iter().position(|export| export.0 == module).unwrap_or_else(|| {
            exports.push((module, initial));
            exports.len() - 1
        });
        &mut exports[index].1
    }

    pub(super) fn reexports(&mut self) -> Vec<Reexport> {
        let exports = std::mem::take(&mut self.imports.exports).into_iter();
        let reexports =
            exports.filter(|(_, filter)| *filter != NameFilter::Only(Vec::new())).map(|(module, filter)| Reexport {
                path: self.program.intern(&self.imports.modules[module].file.absolute_path),
                filter: if filter == NameFilter::Except(Vec::new()) { NameFilter::All } else { filter },
            });
        reexports.collect()
    }
}
