//! The lifetime hooks of a type.

use std::ops::{Index, IndexMut};

use aowlsem_nif::{Name, Node, Sym, Tag};

use crate::Syntax;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Hook {
    Destroy,
    WasMoved,
    Dup,
    Copy,
    Sink,
    Trace,
}

impl Hook {
    pub const ALL: [Hook; 6] = [Hook::Destroy, Hook::WasMoved, Hook::Dup, Hook::Copy, Hook::Sink, Hook::Trace];

    /// The pragma that attaches it to a type, which is also the magic that calls it.
    pub fn tag(self) -> Tag {
        [Tag::Destroy, Tag::WasMoved, Tag::Dup, Tag::Copy, Tag::SinkHook, Tag::Trace][self as usize]
    }

    /// The name of a routine that defines it.
    pub fn routine_name(self) -> Name {
        [Name::HOOK_DESTROY, Name::HOOK_WAS_MOVED, Name::HOOK_DUP, Name::HOOK_COPY, Name::HOOK_SINK, Name::HOOK_TRACE]
            [self as usize]
    }

    pub fn named(name: Name) -> Option<Hook> {
        Hook::ALL.into_iter().find(|hook| hook.routine_name() == name)
    }
}

/// The routine for each hook that a type has.
#[derive(Clone, Copy, Default, Debug)]
pub struct HookSet([Option<Sym>; 6]);

impl HookSet {
    /// The hooks that the pragmas of a finished type declaration name.
    pub fn in_pragmas(pragmas: Node<'_>) -> HookSet {
        HookSet(Hook::ALL.map(|hook| pragmas.pragma(hook.tag()).and_then(|pragma| pragma.kid(0).as_sym())))
    }

    pub fn routines(self) -> impl Iterator<Item = Sym> {
        self.0.into_iter().flatten()
    }
}

impl Index<Hook> for HookSet {
    type Output = Option<Sym>;

    fn index(&self, hook: Hook) -> &Option<Sym> {
        &self.0[hook as usize]
    }
}

impl IndexMut<Hook> for HookSet {
    fn index_mut(&mut self, hook: Hook) -> &mut Option<Sym> {
        &mut self.0[hook as usize]
    }
}
