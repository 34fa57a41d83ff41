//! Routines: what their bodies may do, and how they return.

use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Lowering;
use super::blame::Whereabouts;
use super::walk::Want;

bitflags::bitflags! {
    /// What the code being lowered is allowed to do.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Rights: u8 {
        /// Call routines that raise.
        const RAISE = 1;
        const SIDE_EFFECTS = 1 << 1;
        /// Use the locals of enclosing routines.
        const CAPTURE = 1 << 2;
    }
}

/// The routine whose body is being lowered, or the module's top level.
pub struct Frame<'a> {
    /// The declaration, or `.` at the top level.
    pub routine: Node<'a>,
    /// How many routines enclose the body, this one included.
    pub depth: u32,
    pub rights: Rights,
    /// The declaration of the first parameter, or `.`.
    pub first_param: Node<'a>,
    pub result_type: Node<'a>,
    pub result: Option<Sym>,
    /// The variable that holds the exception of the innermost handler.
    pub caught: Option<Sym>,
}

impl Frame<'_> {
    pub fn top_level() -> Self {
        Frame {
            routine: Node::EMPTY,
            depth: 0,
            rights: Rights::SIDE_EFFECTS,
            first_param: Node::EMPTY,
            result_type: Node::EMPTY,
            result: None,
            caught: None,
        }
    }

    /// What `result` and `return` want of their value.
    pub fn returned(&self) -> Want {
        if self.result_type.is_reference() { Want::Borrowed } else { Want::Value }
    }

    pub fn is_result(&self, node: Node<'_>) -> bool {
        self.result.is_some() && node.as_sym() == self.result
    }
}

/// Whether a routine of this kind has no side effects unless it says so.
pub fn is_pure_kind(kind: Tag) -> bool {
    matches!(kind, Tag::Func | Tag::Iterator | Tag::Converter)
}

pub fn has_side_effects(kind: Tag, pragmas: Node<'_>) -> bool {
    if is_pure_kind(kind) { pragmas.has_pragma(Tag::SideEffect) } else { !pragmas.has_pragma(Tag::NoSideEffect) }
}

impl<'a> Lowering<'_, 'a> {
    /// Lowers a routine. A generic one is left to its instances.
    pub(super) fn routine(&mut self, decl: Node<'a>) -> Node<'a> {
        let routine: Routine<'a> = Routine::of(decl);
        let has_sound_head: bool = !routine.parts()[..Routine::BODY].iter().any(|part| part.has_error());
        if routine.is_generic() || !has_sound_head {
            return decl;
        }
        let frame = Frame {
            routine: decl,
            depth: self.frame.depth + 1,
            rights: if is_pure_kind(routine.kind) { Rights::empty() } else { Rights::SIDE_EFFECTS },
            first_param: routine.params.kid(0),
            result_type: routine.result,
            ..Frame::top_level()
        };
        let outer: Frame<'a> = std::mem::replace(&mut self.frame, frame);
        let outside: Whereabouts<'a> = self.whereabouts;
        self.whereabouts = outside.in_routine(decl);
        routine.params.kids().iter().for_each(|&param| self.declare(param));
        let pragmas: Node<'a> = self.arena.map(routine.pragmas, |pragma| self.routine_pragma(pragma));
        let body: Node<'a> = self.lower(routine.body, self.frame.returned(), Node::EMPTY);
        (self.frame, self.whereabouts) = (outer, outside);
        if pragmas.is_identical(routine.pragmas) && body.is_identical(routine.body) {
            return decl;
        }
        self.arena.like(decl, &Routine { pragmas, body, ..routine }.parts())
    }

    fn routine_pragma(&mut self, pragma: Node<'a>) -> Node<'a> {
        match pragma.pragma_tag() {
            Some(Tag::Requires) => return self.values(pragma),
            Some(Tag::Raises) => self.frame.rights.insert(Rights::RAISE),
            Some(Tag::Closure) => self.frame.rights.insert(Rights::CAPTURE),
            Some(Tag::SideEffect) => self.frame.rights.insert(Rights::SIDE_EFFECTS),
            Some(Tag::NoSideEffect) => self.frame.rights.remove(Rights::SIDE_EFFECTS),
            _ => {}
        }
        pragma
    }

    /// Lowers `body` with `rights` added to those that it has.
    pub(super) fn with_rights(&mut self, rights: Rights, body: Node<'a>) -> Node<'a> {
        let outer: Rights = self.frame.rights;
        self.frame.rights |= rights;
        let lowered: Node<'a> = self.value(body);
        self.frame.rights = outer;
        lowered
    }

    pub(super) fn pragma_block(&mut self, block: Node<'a>) -> Node<'a> {
        let [pragmas, body] = block.parts();
        if pragmas.has_error() {
            return block;
        }
        let is_trusted: bool = pragmas.pragma(Tag::Cast).is_some_and(|cast| cast.kid(0).has_pragma(Tag::NoSideEffect));
        let body: Node<'a> = self.with_rights(if is_trusted { Rights::SIDE_EFFECTS } else { Rights::empty() }, body);
        self.replaced(block, 1, body)
    }

    pub(super) fn declare(&mut self, decl: Node<'a>) {
        let Some(sym) = decl.declared_sym() else { return };
        self.locals.declare(decl);
        self.depths[sym] = Some(self.frame.depth);
    }

    /// Whether `local` belongs to an enclosing routine and this one is no closure. A top-level routine encloses none.
    #[inline]
    pub(super) fn is_forbidden_capture(&self, local: Sym) -> bool {
        self.frame.depth > 1
            && !self.frame.rights.contains(Rights::CAPTURE)
            && self.depths[local].is_some_and(|depth| depth < self.frame.depth)
    }

    pub(super) fn return_statement(&mut self, statement: Node<'a>) -> Node<'a> {
        let value: Node<'a> = statement.kid(0);
        if self.frame.is_result(value) || !self.check_returned(value) {
            return statement;
        }
        let value: Node<'a> = self.lower(value, self.frame.returned(), self.frame.result_type);
        self.replaced(statement, 0, value)
    }

    pub(super) fn yield_statement(&mut self, statement: Node<'a>) -> Node<'a> {
        let want: Want = if self.frame.result_type.is_reference() { Want::Borrowed } else { Want::Yielded };
        self.arena.map(statement, |value| self.lower(value, want, Node::EMPTY))
    }
}
