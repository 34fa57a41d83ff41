//! The paths that an import or an include spells.

use aowlsem_nif::{Name, Node, Pools, Pos, Tag};

use crate::SourceFile;
use crate::checker::Checker;
use crate::limits::MAX_COMBINED_PATHS;

#[derive(Clone, Default)]
pub struct ModulePath {
    pub path: String,
    /// What the module is called in the importer.
    pub name: String,
    pub plugin: Option<Name>,
    pub is_cyclic: bool,
    pub pos: Pos,
}

/// Why an expression gives no paths.
#[derive(Clone, Copy, Debug)]
pub enum NoPaths {
    Malformed,
    /// The lists on the two sides of this operator combine to more than the limit.
    TooMany(Pos),
}

type Paths = Result<Vec<ModulePath>, NoPaths>;

impl ModulePath {
    /// The module in the file at `path`, called like the file.
    pub(super) fn of_file(path: String) -> Self {
        let stem = std::path::Path::new(&path).file_stem().unwrap_or_default();
        ModulePath { name: stem.to_string_lossy().into_owned(), path, ..ModulePath::default() }
    }

    /// The paths in expressions such as `a`, `"a.nim"`, `a / [b, c]`, `../a`, `a as b` and `a {.pragma.}`.
    pub fn spelled_by(nodes: &[Node<'_>], pools: &mut Pools) -> Paths {
        Ok(nodes.iter().map(|node| paths_in(*node, pools)).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

fn word(node: Node<'_>, pools: &mut Pools) -> Result<String, NoPaths> {
    let name: Name = pools.name_of(node).ok_or(NoPaths::Malformed)?;
    Ok(pools.names.text(name).into_owned())
}

fn paths_in(node: Node<'_>, pools: &mut Pools) -> Paths {
    if let Some(text) = node.as_string() {
        return Ok(vec![ModulePath { pos: node.pos(), ..ModulePath::of_file(pools.names.text(text).into_owned()) }]);
    }
    match (node.tag(), node.kids()) {
        (Tag::Call | Tag::Infix, &[operator, module, alias]) if operator.as_ident() == Some(Name::AS) => {
            let name: String = word(alias, pools)?;
            Ok(paths_in(module, pools)?.into_iter().map(|path| ModulePath { name: name.clone(), ..path }).collect())
        }
        (Tag::Call | Tag::Infix, &[operator, folders, rest]) => {
            paths_under(&paths_in(folders, pools)?, operator, rest, pools)
        }
        (Tag::Prefix, &[operator, rest]) => paths_under(&[ModulePath::default()], operator, rest, pools),
        (Tag::Par | Tag::Tup | Tag::Bracket, all @ [_, ..]) | (Tag::ArrayConstr | Tag::TupleConstr, [_, all @ ..]) => {
            ModulePath::spelled_by(all, pools)
        }
        (Tag::PragmaExpr, &[module, pragmas]) => {
            let pragma: Node = pragmas.kid(0);
            let is_plugin: bool = pragma.is(Tag::Kv) && pragma.kid(0).as_ident() == Some(Name::of(Tag::Plugin));
            let (plugin, is_cyclic) =
                (pragma.kid(1).as_string().filter(|_| is_plugin), pragma.as_ident() == Some(Name::CYCLIC));
            let marked = paths_in(module, pools)?.into_iter().map(|path| ModulePath { plugin, is_cyclic, ..path });
            (is_cyclic || plugin.is_some()).then(|| marked.collect()).ok_or(NoPaths::Malformed)
        }
        _ => {
            let name: String = word(node, pools)?;
            Ok(vec![ModulePath { path: name.clone(), name, pos: node.pos(), ..ModulePath::default() }])
        }
    }
}

fn paths_under(folders: &[ModulePath], operator: Node<'_>, rest: Node<'_>, pools: &mut Pools) -> Paths {
    let (separator, inner): (String, Vec<ModulePath>) = (word(operator, pools)?, paths_in(rest, pools)?);
    if folders.len() > 1 && folders.len() * inner.len() > MAX_COMBINED_PATHS {
        return Err(NoPaths::TooMany(operator.pos()));
    }
    let under = |folder: &ModulePath, inner: &ModulePath| ModulePath {
        path: format!("{}{separator}{}", folder.path, inner.path),
        ..inner.clone()
    };
    Ok(folders.iter().flat_map(|folder| inner.iter().map(|inner| under(folder, inner))).collect())
}

impl<'a> Checker<'a> {
    /// None if one of `nodes` is no path.
    pub(super) fn module_paths(&mut self, nodes: &[Node<'a>]) -> Option<Vec<ModulePath>> {
        let paths: Paths = ModulePath::spelled_by(nodes, self.program.pools);
        if let Err(NoPaths::TooMany(pos)) = paths {
            let limit: String = format!("lists of folders and of modules may combine to {MAX_COMBINED_PATHS} paths");
            self.give_up(pos, "this names too many modules", limit);
        }
        paths.ok()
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
