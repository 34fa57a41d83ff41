//! Shrinks a checked module without changing what it does. `docs/optimizer.md` has the rules.

mod branches;
mod fold;
mod lifetimes;
mod reach;
mod simplify;

use aowlsem_ir::{Classify, Program, Stage, Syntax};
use aowlsem_nif::Node;

/// The smaller form of `tree`, the root of a checked module without errors. `program` must list that module among
/// its own; the module's declarations are published there.
pub fn optimize<'a>(program: &mut Program<'a>, tree: Node<'a>) -> Node<'a> {
    tree.walk(&mut |node| {
        let is_decl: bool = node.is_local() || node.is_routine() || node.is(aowlsem_nif::Tag::Type);
        if let Some(sym) = node.declared_sym().filter(|&sym| is_decl && program.symbols().module(sym).is_some()) {
            program.publish(sym, node, Stage::Complete);
        }
    });
    let simplified: Node<'a> = simplify::simplify(program, tree);
    reach::drop_unreachable(program, simplified)
}

/// How many trees and atoms `tree` consists of.
pub fn count_nodes(tree: Node<'_>) -> usize {
    1 + tree.kids().iter().map(|&kid| count_nodes(kid)).sum::<usize>()
}
