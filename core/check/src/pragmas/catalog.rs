//! The built-in pragmas, what each takes, and how a written pragma is taken apart.

use aowlsem_ir::{Classify, Syntax, same_word};
use aowlsem_nif::{Name, Node, Pos, Tag};

use crate::checker::Checker;
use crate::features::Features;

/// The built-in pragmas that are checked alike.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Family {
    /// Takes no argument.
    Flag,
    RoutineFlag,
    TypeFlag,
    Convention,
    /// Takes a constant string, or nothing.
    Message,
    /// Takes a constant string, which defaults to the name of the declaration.
    Linkage,
    /// Takes a constant integer.
    Amount,
    /// Takes a condition.
    Contract,
    /// Accepted for the sake of Nim 2 sources, and dropped.
    Ignored,
    /// Belongs in a pragma statement or block, not on a declaration.
    Statement,
    /// Has a rule of its own.
    Special,
}

pub(super) fn family(tag: Tag) -> Option<Family> {
    use Tag::*;
    Some(match tag {
        Inline | NoInline | AlwaysInline | Closure | Passive | NoDecl | Selectany | ThreadVarPragma | Global
        | Discardable | NoReturn | Borrow | NoSideEffect | SideEffect | NoDestroy | ByCopy | ByRef | NoInit
        | Inject | Gensym | Dirty | Untyped | Base | IncompleteStruct | Stack | KeepOverflowFlag | Varargs => {
            Family::Flag
        }
        Assembler | Naked | EstablishesBorrow => Family::RoutineFlag,
        View | Inheritable | Pure | Final | Packed | Union | Acyclic => Family::TypeFlag,
        ErrorPragma | Report | Deprecated => Family::Message,
        ImportC | ImportCpp | ExportC | Header | Dynlib => Family::Linkage,
        Align | Bits | Size => Family::Amount,
        Requires | Ensures => Family::Contract,
        Profiler | Stacktrace | Gcsafe | Used => Family::Ignored,
        Emit | Build | Bundle | Compile | Assume | Assert | Push | Pop | PassL | PassC | Feature | Cast
        | UncheckedAccess | UncheckedAssign => Family::Statement,
        Magic | Cursor | Raises | CallConv | Plugin | Register | Instruction | Intrinsic | Tags | Semantics
        | Methods | Pragma | StringPragma => Family::Special,
        _ if tag.is_calling_convention() => Family::Convention,
        _ => return None,
    })
}

/// One pragma as it is written: `name`, `(kv name args...)`, or once checked `(name args...)`.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub whole: Node<'a>,
    /// The name, or for the checked form the whole.
    pub head: Node<'a>,
    pub args: &'a [Node<'a>],
}

impl<'a> Written<'a> {
    #[inline]
    pub fn of(whole: Node<'a>) -> Self {
        match whole.tag() {
            Tag::Kv => Self::wrapped(whole),
            Tag::Quoted | Tag::OpenChoice | Tag::ClosedChoice => Written { whole, head: whole, args: &[] },
            _ => Written { whole, head: whole, args: whole.kids() },
        }
    }

    /// As `of`, where a pragma may also be written as a call.
    pub fn of_statement(whole: Node<'a>) -> Self {
        if whole.is_call() { Self::wrapped(whole) } else { Self::of(whole) }
    }

    fn wrapped(whole: Node<'a>) -> Self {
        Written { whole, head: whole.kid(0), args: whole.kids_from(1) }
    }

    pub fn pos(self) -> Pos {
        self.head.pos()
    }

    /// The built-in pragma that it spells exactly.
    #[inline]
    pub fn builtin(self) -> Option<(Tag, Family)> {
        self.head.pragma_tag().and_then(|tag| Some((tag, family(tag)?)))
    }
}

fn builtins() -> impl Iterator<Item = (Tag, Family)> {
    Tag::SPELLED.iter().filter_map(|&tag| Some((tag, family(tag)?)))
}

/// The built-in pragma that `text` is most likely a misspelling of.
pub(super) fn similar_builtin(text: &str) -> Option<&'static str> {
    let known = builtins().map(|(tag, _)| tag.text());
    let scored = known.map(|known| (strsim::osa_distance(&known.to_lowercase(), &text.to_lowercase()), known));
    scored.min().filter(|&(edits, _)| edits <= (text.len() / 3).min(2)).map(|(_, known)| known)
}

impl<'a> Checker<'a> {
    /// The built-in pragma that a declaration's pragma means in this module.
    #[inline]
    pub(super) fn builtin_pragma(&self, pragma: Written<'a>) -> Option<(Tag, Family)> {
        pragma.builtin().or_else(|| {
            let name: Name = pragma.head.as_ident().filter(|_| self.has(Features::IGNORE_STYLE))?;
            builtins().find(|(tag, _)| same_word(tag.text(), &self.names().text(name)))
        })
    }
}

pub fn builtin_pragma_names() -> impl Iterator<Item = Name> {
    builtins().map(|(tag, _)| Name::of(tag))
}
