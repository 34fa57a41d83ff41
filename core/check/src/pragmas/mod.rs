//! Pragmas on declarations, as statements and on blocks.

use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use crate::checker::{Checker, Typed};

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
    /// The string atom of `header`.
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
    pub fn has(&self, pragma: Tag) -> bool {
        todo!()
    }
}

#[derive(Default)]
pub struct PragmaTables<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Checker<'a> {
    /// Checks the pragmas of a declaration of `kind`, with any that are pushed. A routine type has no symbol.
    pub fn decl_pragmas(&mut self, node: Node<'a>, kind: Tag, sym: Option<Sym>) -> Pragmas<'a> {
        todo!()
    }
    /// Checks a `(pragmas ...)` statement in any phase; in the first it only switches features on.
    pub fn pragma_stmt(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Checks `(pragmax ...)`.
    pub fn pragma_block(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Checks `(assume ...)` or `(assert ...)`.
    pub fn proposition_stmt(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Whether an unchecked pragma of a routine is a call of a macro or a template that takes the routine.
    pub fn is_macro_pragma(&mut self, pragma: Node<'a>) -> bool {
        todo!()
    }
    /// The error for an intrinsic whose checked signature does not fit its operation.
    pub fn intrinsic_error(
        &mut self,
        pragmas: &Pragmas<'a>,
        params: Node<'a>,
        result: Node<'a>,
        pos: Pos,
    ) -> Option<Node<'a>> {
        todo!()
    }
    /// Called at the end of each phase.
    pub fn pop_all_pragmas(&mut self) {
        todo!()
    }
    /// The `build`, `bundle`, `passL` and `passC` trees of the dependency file, those that are not empty.
    pub fn build_directives(&mut self) -> Vec<Node<'a>> {
        todo!()
    }
}
