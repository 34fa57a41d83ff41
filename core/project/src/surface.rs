//! The part of a checked module that its importers can copy from: all but the bodies of ordinary routines.
//!
//! It is wider than what the checksum covers, which leaves out private declarations, generic bodies and positions.

use aowlsem_ir::Routine;
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Sym, Symbols, Tag};
use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

/// Stands for the module's own suffix, which its file leaves out.
const OWN_MODULE: Name = Name::SELF;

/// Whether `decl` is a routine that is called rather than expanded or instantiated.
pub fn has_private_body(decl: Node<'_>) -> bool {
    matches!(decl.tag(), Tag::Proc | Tag::Func | Tag::Method | Tag::Converter) && !decl.kid(3).is(Tag::TypeVars)
}

/// The outermost trees that define a symbol. Other statements are of no use to an importer.
fn declarations(root: Node<'_>) -> Vec<Node<'_>> {
    fn collect<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
        if node.kid(0).is(Tag::SymDef) {
            return found.push(node);
        }
        node.kids().iter().for_each(|kid| collect(*kid, found));
    }
    let mut found: Vec<Node> = Vec::new();
    collect(root, &mut found);
    found
}

fn read_declarations<'a>(text: &[u8], pools: &mut Pools, bump: &'a Bump) -> Option<Vec<Node<'a>>> {
    Reader::new(text, OWN_MODULE, pools, Arena::new(bump)).module().ok().map(declarations)
}

fn visible_parts(decl: Node<'_>) -> &[Node<'_>] {
    // A type that is declared in a body can escape as the routine's result.
    let is_hidden: bool = has_private_body(decl) && !decl.kid(Routine::BODY).any(&mut |inner| inner.is(Tag::Type));
    decl.kids().get(..Routine::BODY).filter(|_| is_hidden).unwrap_or(decl.kids())
}

/// Whether both lists have the same shape, and `same` holds for each pair of nodes in them.
fn all_pairs<'a>(old: &[Node<'a>], new: &[Node<'a>], same: &mut impl FnMut(Node<'a>, Node<'a>) -> bool) -> bool {
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(&old, &new)| old.tag() == new.tag() && same(old, new) && all_pairs(old.kids(), new.kids(), same))
}

/// Whether importers of either typed file come out with the same bytes.
pub fn is_identical(old: &[u8], new: &[u8]) -> bool {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let mut read = |text: &[u8]| read_declarations(text, &mut pools, &bump);
    let (Some(old), Some(new)) = (read(old), read(new)) else { return false };
    let mut same = |old: Node, new: Node| old.pos() == new.pos() && (old.is_tree() || old.bits() == new.bits());
    old.len() == new.len()
        && old.iter().zip(&new).all(|(&old, &new)| {
            old.tag() == new.tag() && same(old, new) && all_pairs(visible_parts(old), visible_parts(new), &mut same)
        })
}

/// Each global symbol that an importer can meet, with the declaration that it is part of.
fn by_symbol<'a>(decls: &[Node<'a>], symbols: &Symbols) -> FxHashMap<Sym, Node<'a>> {
    let mut table: FxHashMap<Sym, Node<'a>> = FxHashMap::default();
    for &decl in decls {
        let mut note = |node: Node| {
            table.extend(node.as_sym_def().filter(|&sym| symbols.module(sym).is_some()).map(|sym| (sym, decl)));
        };
        visible_parts(decl).iter().for_each(|part| part.walk(&mut note));
    }
    table
}

/// Whether importers of either typed file come out as the same program. That holds if whatever the exports lead to
/// differs only in positions and the numbers of locals, and leads to no module that `has_changed`.
pub fn is_equivalent(old: &[u8], new: &[u8], has_changed: impl Fn(&str) -> bool) -> bool {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let mut read = |text: &[u8]| read_declarations(text, &mut pools, &bump);
    let (Some(old), Some(new)) = (read(old), read(new)) else { return false };
    let symbols: &Symbols = &pools.symbols;
    let exported = old.iter().filter(|decl| !decl.kid(1).is_empty());
    let mut pending: Vec<Sym> = exported.filter_map(|decl| decl.kid(0).as_sym_def()).collect();
    let (old, new) = (by_symbol(&old, symbols), by_symbol(&new, symbols));
    let mut compared: FxHashSet<u64> = FxHashSet::default();
    let mut other_modules: FxHashSet<Name> = FxHashSet::default();
    while let Some(sym) = pending.pop() {
        let Some(&ours) = old.get(&sym).filter(|decl| compared.insert(decl.bits())) else { continue };
        let Some(&theirs) = new.get(&sym).filter(|theirs| theirs.tag() == ours.tag()) else { return false };
        let mut renamed: FxHashMap<Sym, Sym> = FxHashMap::default();
        let mut same = |old: Node, new: Node| {
            let symbol = |node: Node| node.as_sym().or(node.as_sym_def());
            let Some((old, new)) = symbol(old).zip(symbol(new)) else {
                return old.is_tree() || old.bits() == new.bits();
            };
            match symbols.module(old) {
                None => return symbols.base(old) == symbols.base(new) && *renamed.entry(old).or_insert(new) == new,
                Some(OWN_MODULE) => pending.push(old),
                Some(module) => drop(other_modules.insert(module)),
            }
            old == new
        };
        if !all_pairs(visible_parts(ours), visible_parts(theirs), &mut same) {
            return false;
        }
    }
    !other_modules.iter().any(|&module| has_changed(&pools.names.text(module)))
}

/// Whether every error in `tree` is where no importer looks.
pub fn is_sound(tree: Node<'_>) -> bool {
    // An error that stands for a whole statement may have been a declaration or an export.
    fn lost_statement(list: Node<'_>) -> bool {
        list.kids().iter().any(|&kid| kid.is(Tag::Err) || (kid.is(Tag::Stmts) && lost_statement(kid)))
    }
    let is_whole = |decl: &Node| !visible_parts(*decl).iter().any(|part| part.has_error());
    !lost_statement(tree) && declarations(tree).iter().all(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = "(stmts@,1,a.nim (proc :hidden.0. . . (typevars) (params) . . . (stmts 1))
        (proc :unused.0. . . (typevars) (params) . . . (stmts 2))
        (proc :plain.0. x . . (params) . . . (stmts 3 unused.0.))
        (proc@,5 :shown.0. x . (typevars) (params) . . . (stmts (var :i.1) i.1 hidden.0. far.0.other)))";

    #[test]
    fn edits_are_told_apart_by_what_importers_see() {
        let edits = [
            ("stmts 3", "stmts 4", true, true),
            ("stmts 2", "stmts 4", false, true),
            ("@,5", "@,6", false, true),
            ("i.1", "i.2", false, true),
            (") i.1", ") i.2", false, false),
            ("stmts 1", "stmts 4", false, false),
        ];
        for (before, after, identical, equivalent) in edits {
            let edited = MODULE.replace(before, after);
            assert_eq!(is_identical(MODULE.as_bytes(), edited.as_bytes()), identical, "{after}");
            assert_eq!(is_equivalent(MODULE.as_bytes(), edited.as_bytes(), |_| false), equivalent, "{after}");
        }
    }

    #[test]
    fn a_change_in_a_module_that_the_exports_mention_is_passed_on() {
        assert!(!is_equivalent(MODULE.as_bytes(), MODULE.as_bytes(), |module| module == "other"));
        assert!(is_equivalent(MODULE.as_bytes(), MODULE.as_bytes(), |module| module == "third"));
    }
}
