//! The files that a parsed module names, as far as that can be told without checking it.

use aowlsem_check::ModulePath;
use aowlsem_ir::Target;
use aowlsem_nif::{Arena, Name, Node, Pools, ReadError, Reader, Tag};
use bumpalo::Bump;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Relation {
    Import,
    /// An import that makes both modules members of one group.
    Cyclic,
    Include,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Mention {
    pub relation: Relation,
    /// As it is written.
    pub path: String,
    /// The line and column of the statement; zeros in the parser's list of dependencies.
    pub place: (u32, u32),
}

/// Reads a parsed module, or the parser's list of its dependencies. Only the list tells of imports under `when`.
pub fn read(text: &[u8], pools: &mut Pools, target: &Target) -> Result<Vec<Mention>, ReadError> {
    let bump = Bump::new();
    let root: Node = Reader::new(text, Name::SELF, pools, Arena::new(&bump)).module()?;
    let mut finder = Finder { pools, target, found: Vec::new() };
    finder.statement(root);
    Ok(finder.found)
}

struct Finder<'f> {
    pools: &'f mut Pools,
    target: &'f Target,
    found: Vec<Mention>,
}

impl Finder<'_> {
    fn statement(&mut self, statement: Node<'_>) {
        let (guard, operands): (&[Node], &[Node]) = match statement.kids() {
            [first, rest @ ..] if first.is(Tag::When) => (first.kids(), rest),
            all => (&[], all),
        };
        let (relation, modules): (Relation, &[Node]) = match statement.tag() {
            Tag::Stmts => return statement.kids().iter().for_each(|kid| self.statement(*kid)),
            Tag::Include => (Relation::Include, operands),
            Tag::Import => (Relation::Import, operands),
            Tag::FromImport | Tag::ImportExcept => (Relation::Import, operands.get(..1).unwrap_or(&[])),
            _ => return,
        };
        if relation == Relation::Import && !guard.iter().all(|condition| self.seems_true(*condition)) {
            return;
        }
        let place = self.pools.positions.place(statement.pos()).map_or((0, 0), |place| (place.line, place.column));
        // What is malformed or past a limit is left for the checker to report.
        let paths: Vec<ModulePath> = ModulePath::spelled_by(modules, self.pools).unwrap_or_default();
        for ModulePath { path, is_cyclic, .. } in paths.into_iter().filter(|path| path.plugin.is_none()) {
            self.found.push(Mention { relation: if is_cyclic { Relation::Cyclic } else { relation }, path, place });
        }
    }

    fn word(&mut self, node: Node<'_>) -> Option<String> {
        let name: Name = node.as_string().or_else(|| self.pools.name_of(node))?;
        Some(self.pools.names.text(name).into_owned())
    }

    /// The driver's guess at a condition, which decides what it builds: what it cannot work out counts as true.
    fn seems_true(&mut self, condition: Node<'_>) -> bool {
        let [head, first, second] = condition.parts();
        match (condition.tag(), self.word(head).as_deref()) {
            (Tag::Par, _) => self.seems_true(head),
            (_, Some("not")) => !self.seems_true(first),
            (_, Some("and")) => self.seems_true(first) && self.seems_true(second),
            (_, Some("or")) => self.seems_true(first) || self.seems_true(second),
            (_, Some("defined")) => self.word(first).is_none_or(|symbol| self.target.is_defined(&symbol)),
            _ => condition.as_ident() != Some(Name::of(Tag::False)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_spelled_out_and_false_conditions_skipped() {
        let list = br#"(stmts (import (infix / std (bracket os (infix as sets s))) (prefix \2E\2E/ up))
            (import (when (call defined nowhere)) never) (fromimport (when (prefix not false)) "a b" name)
            (include (when false) part) (import (pragmax twin (pragmas cyclic))))"#;
        let found = read(list, &mut Pools::default(), &Target::default()).unwrap();
        let paths: Vec<_> = found.iter().map(|mention| mention.path.as_str()).collect();
        assert_eq!(paths, ["std/os", "std/sets", "../up", "a b", "part", "twin"]);
        assert_eq!((found[4].relation, found[5].relation), (Relation::Include, Relation::Cyclic));
    }

    #[test]
    fn paths_that_double_are_not_spelled_out() {
        let list = format!("(stmts (import {}std{}))", "(infix / (bracket a b) ".repeat(60), ")".repeat(60));
        assert_eq!(read(list.as_bytes(), &mut Pools::default(), &Target::default()).unwrap(), []);
    }
}
