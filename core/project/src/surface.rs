//! The part of a checked module that its importers can copy from: all but the bodies of ordinary routines.
//!
//! It is wider than what the checksum covers, which leaves out private declarations, generic bodies and positions.

use aowlsem_ir::Routine;
use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Tag};
use bumpalo::Bump;

/// Whether `decl` is a routine that is called rather than expanded or instantiated.
pub fn has_private_body(decl: Node<'_>) -> bool {
    matches!(decl.tag(), Tag::Proc | Tag::Func | Tag::Method | Tag::Converter) && !decl.kid(3).is(Tag::TypeVars)
}

/// Whether two typed files are alike to an importer.
pub fn is_same(old: &[u8], new: &[u8]) -> bool {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let mut read = |text: &[u8]| Reader::new(text, Name::SELF, &mut pools, Arena::new(&bump)).module();
    let (Ok(old), Ok(new)) = (read(old), read(new)) else { return false };
    let (old, new) = (declarations(old), declarations(new));
    old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| same_visible(*old, *new))
}

/// The trees that define a symbol. Other statements are of no use to an importer.
fn declarations(root: Node<'_>) -> Vec<Node<'_>> {
    fn collect<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
        if node.is(Tag::Import) || node.kid(0).is(Tag::SymDef) {
            return found.push(node);
        }
        node.kids().iter().for_each(|kid| collect(*kid, found));
    }
    let mut found: Vec<Node> = Vec::new();
    collect(root, &mut found);
    found
}

fn visible_parts(node: Node<'_>) -> &[Node<'_>] {
    // A type that is declared in a body can escape as the routine's result.
    let is_hidden: bool = has_private_body(node) && !node.kid(Routine::BODY).any(&mut |inner| inner.is(Tag::Type));
    node.kids().get(..Routine::BODY).filter(|_| is_hidden).unwrap_or(node.kids())
}

fn same_visible(old: Node<'_>, new: Node<'_>) -> bool {
    if !old.is_tree() {
        return old.is_identical(new);
    }
    let (ours, theirs) = (visible_parts(old), visible_parts(new));
    (old.tag(), old.pos(), ours.len()) == (new.tag(), new.pos(), theirs.len())
        && ours.iter().zip(theirs).all(|(old, new)| same_visible(*old, *new))
}

/// Whether every error in `tree` is where no importer looks.
pub fn is_sound(tree: Node<'_>) -> bool {
    let is_whole = |decl: &Node| !visible_parts(*decl).iter().any(|part| part.has_error());
    // An error that stands for a whole statement may have been a declaration.
    let lost_declaration = |statement: &Node| statement.is(Tag::Err) && statement.any(&mut |inner| !inner.is_tree());
    declarations(tree).iter().all(is_whole) && !tree.kids().iter().any(lost_declaration)
}
