//! The paths that an import or an include spells.

use aowlsem_nif::{Name, Node, Pos, Tag};

use crate::SourceFile;
use crate::checker::Checker;
use crate::limits::MAX_COMBINED_PATHS;

#[derive(Clone, Default)]
pub struct ModulePath {
    pub path: String,
    /// What the module is called in the importer.
    pub name: String,
    pub plugin: Option<Name>,
    pub pos: Pos,
}

/// The name of a file without its folder and extension.
pub fn module_name(path: &str) -> String {
    std::path::Path::new(path).file_stem().map(|stem| stem.to_string_lossy().into_owned()).unwrap_or_default()
}

impl<'a> Checker<'a> {
    /// The paths in `a`, `"a.nim"`, `a / [b, c]`, `../a`, `a as b` and `a {.pragma.}`; none for any other form.
    pub(super) fn module_paths(&mut self, node: Node<'a>) -> Option<Vec<ModulePath>> {
        let single = |path: String, name: String| {
            Some(vec![ModulePath { path, name, pos: node.pos(), ..ModulePath::default() }])
        };
        if let Some(text) = node.as_string().map(|text| self.show_name(text)) {
            let name: String = module_name(&text);
            return single(text, name);
        }
        if let Some(word) = self.name_of(node).map(|word| self.show_name(word)) {
            return single(word.clone(), word);
        }
        match (node.tag(), node.kids()) {
            (Tag::Call | Tag::Infix, &[operator, module, alias]) if operator.as_ident() == Some(Name::AS) => {
                let name: String = self.name_of(alias).map(|alias| self.show_name(alias))?;
                Some(
                    self.module_paths(module)?
                        .into_iter()
                        .map(|path| ModulePath { name: name.clone(), ..path })
                        .collect(),
                )
            }
            (Tag::Call | Tag::Infix, &[operator, folders, rest]) => {
                let folders: Vec<ModulePath> = self.module_paths(folders)?;
                self.paths_under(&folders, operator, rest)
            }
            (Tag::Prefix, &[operator, rest]) => self.paths_under(&[ModulePath::default()], operator, rest),
            (Tag::Par | Tag::Tup | Tag::Bracket, all @ [_, ..])
            | (Tag::ArrayConstr | Tag::TupleConstr, [_, all @ ..]) => self.all_module_paths(all),
            (Tag::PragmaExpr, &[module, pragmas]) => {
                let pragma: Node<'a> = pragmas.kid(0);
                let is_plugin: bool = pragma.is(Tag::Kv) && pragma.kid(0).as_ident() == Some(Name::of(Tag::Plugin));
                let (plugin, is_cyclic) =
                    (pragma.kid(1).as_string().filter(|_| is_plugin), pragma.as_ident() == Some(Name::CYCLIC));
                let marked = self.module_paths(module)?.into_iter().map(|path| ModulePath { plugin, ..path });
                (is_cyclic || plugin.is_some()).then(|| marked.collect())
            }
            _ => None,
        }
    }

    pub(super) fn all_module_paths(&mut self, nodes: &[Node<'a>]) -> Option<Vec<ModulePath>> {
        Some(nodes.iter().map(|node| self.module_paths(*node)).collect::<Option<Vec<_>>>()?.concat())
    }

    fn paths_under(&mut self, folders: &[ModulePath], operator: Node<'a>, rest: Node<'a>) -> Option<Vec<ModulePath>> {
        let (name, inner): (Name, Vec<ModulePath>) = (self.name_of(operator)?, self.module_paths(rest)?);
        if folders.len() > 1 && folders.len() * inner.len() > MAX_COMBINED_PATHS {
            let limit: String = format!("lists of folders and of modules may combine to {MAX_COMBINED_PATHS} paths");
            self.give_up(operator.pos(), "this names too many modules", limit);
        }
        let operator: String = self.show_name(name);
        let under = |folder: &ModulePath, inner: &ModulePath| ModulePath {
            path: format!("{}{operator}{}", folder.path, inner.path),
            ..inner.clone()
        };
        Some(folders.iter().flat_map(|folder| inner.iter().map(|inner| under(folder, inner))).collect())
    }

    /// The file that `path` means in the statement at `statement`, or the error that there is none.
    pub(super) fn find_source(&mut self, path: &ModulePath, statement: Pos) -> Result<SourceFile, Node<'a>> {
        let importer: String = self.show_name(self.positions().file(statement));
        self.host.resolve(&importer, &path.path).ok_or_else(|| {
            self.sources.lacks_module = true;
            self.unknown_module(&path.path, path.pos.or(statement))
        })
    }
}
