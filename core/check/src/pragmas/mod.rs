//! Pragmas on declarations, as statements and on blocks.

mod build;
mod catalog;
mod declarations;
mod intrinsics;
mod magic_names;
mod statements;

use aowlsem_ir::Syntax;
use aowlsem_nif::{Name, Node, Pos, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use self::build::BuildDirectives;
pub use self::catalog::builtin_pragma_names;
pub use self::magic_names::OPERAND_TYPE;

/// The checked pragmas of a declaration, and what the rest of it depends on.
#[derive(Clone, Copy, Debug)]
pub struct Pragmas<'a> {
    /// The `(pragmas ...)` to write, or `.`.
    pub node: Node<'a>,
    /// The tree that replaces the export marker of a magic; the caller sets its positions.
    pub magic: Option<Node<'a>>,
    pub raises: Option<Node<'a>>,
    /// Where `{.varargs.}` is written.
    pub varargs: Option<Pos>,
    /// The `size` of an enum, in bytes.
    pub size: Option<i64>,
    pub external_name: Option<Name>,
    /// The string atom of `header`, without a position.
    pub header: Option<Node<'a>>,
}

impl Default for Pragmas<'_> {
    fn default() -> Self {
        Pragmas {
            node: Node::EMPTY,
            magic: None,
            raises: None,
            varargs: None,
            size: None,
            external_name: None,
            header: None,
        }
    }
}

impl Pragmas<'_> {
    #[inline]
    pub fn has(&self, pragma: Tag) -> bool {
        self.node.has_pragma(pragma)
    }
}

/// What the pragma statements of a module have set up so far.
#[derive(Clone, Default)]
pub struct PragmaTables<'a> {
    /// The lists of the open `push` statements, outermost first.
    pushed: Vec<&'a [Node<'a>]>,
    /// What each name of a `{.pragma: name, ....}` statement stands for.
    aliases: FxHashMap<Name, &'a [Node<'a>]>,
    /// The names of this module's templates that are marked `{.pragma.}`.
    annotations: FxHashSet<Name>,
    build: BuildDirectives<'a>,
}
