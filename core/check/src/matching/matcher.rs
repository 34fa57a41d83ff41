//! The state of matching arguments with the parameters of one routine, or one value with one type.

use aowlsem_ir::{Classify, Local};
use aowlsem_nif::{Node, Sym, Tag};

use super::{Fit, Step};
use crate::checker::Checker;
use crate::generics::Bindings;

/// How many declarations deep a match may go, so that it ends on circular ones.
const MAX_DEPTH: u32 = 100;

/// Why a value does not fit.
#[derive(Clone, Copy, Debug)]
pub enum Reason<'a> {
    Type,
    Constraint {
        param: Sym,
        actual: Node<'a>,
    },
    /// An earlier argument gave this generic parameter another meaning.
    Rebound {
        param: Sym,
        earlier: Node<'a>,
    },
    LiteralOutOfRange,
    NotMutable,
    /// A converted value cannot be changed in place.
    ConvertedForMutation,
    /// Two routine types differ in this pragma, or for `Tag::CallConv` in their calling conventions.
    Pragma(Tag),
}

pub struct Matcher<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub fit: Fit<'a>,
    /// It means something only after a match has failed.
    pub reason: Reason<'a>,
    /// For comparing two signatures: a generic parameter takes any type.
    pub ignores_constraints: bool,
    pub(super) is_downward: bool,
    /// The formal type is what a generic parameter is bound to. Generic parameters in it are the caller's, so they
    /// are not inferred.
    pub(super) is_rigid: bool,
    /// The modifier of the parameter at hand, if the argument has none of its own.
    pub(super) passing: Option<Tag>,
    pub(super) index: usize,
    depth: u32,
}

impl<'c, 'a> Matcher<'c, 'a> {
    #[inline]
    pub fn new(checker: &'c mut Checker<'a>) -> Self {
        Self::knowing(checker, Bindings::default())
    }

    #[inline]
    pub fn knowing(checker: &'c mut Checker<'a>, bindings: Bindings<'a>) -> Self {
        Matcher {
            checker,
            fit: Fit { bindings, ..Fit::default() },
            reason: Reason::Type,
            ignores_constraints: false,
            is_downward: false,
            is_rigid: false,
            passing: None,
            index: 0,
            depth: 0,
        }
    }

    pub(super) fn step(&mut self, step: Step<'a>) {
        self.fit.add_step(self.index, step);
    }

    pub(super) fn refuse(&mut self, reason: Reason<'a>) -> bool {
        self.reason = reason;
        false
    }

    /// The generic parameter that `node` names, and its declaration.
    #[inline]
    pub(super) fn typevar(&mut self, node: Node<'a>) -> Option<(Sym, Local<'a>)> {
        let sym: Sym = node.as_sym()?;
        let decl: Node<'a> = self.checker.decl(sym);
        decl.is_typevar().then(|| (sym, Local::of(decl)))
    }

    /// Runs a match that follows a name to its declaration.
    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        self.checker.step(Node::EMPTY);
        self.depth += 1;
        let matches: bool = self.depth <= MAX_DEPTH && work(self);
        self.depth -= 1;
        matches
    }

    pub(super) fn rigidly(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        self.is_rigid = true;
        let matches: bool = self.nested(work);
        self.is_rigid = false;
        matches
    }

    /// Matches `actual` by `work` with `earlier`, which the generic parameter `param` is bound to.
    pub(super) fn agrees(
        &mut self,
        (param, earlier): (Sym, Node<'a>),
        actual: Node<'a>,
        work: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let is_open: bool = self.typevar(earlier).is_some();
        // The caller's `T` does not stand for `Box[T]`, whatever its constraint admits.
        let agrees: bool =
            !(is_open && actual.is(Tag::At)) && ((is_open && earlier.same_as(actual)) || self.rigidly(work));
        agrees || self.refuse(Reason::Rebound { param, earlier })
    }
}
