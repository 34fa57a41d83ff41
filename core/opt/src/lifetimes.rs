//! What must stay so that values are copied, moved and destroyed as before.
//!
//! The back end moves a variable at its last use, and counts the uses in branches that never run. Removing one could
//! turn a copy into a move, which a type's hooks would notice. Variables of such types are called watched here.

use aowlsem_ir::{Classify, Local, Syntax, tuple_member_type};
use aowlsem_nif::{Node, Sym, Tag};

use crate::simplify::Simplifier;

/// How deep into a type the search for hooks goes before it assumes that there are some.
const MAX_DEPTH: usize = 6;

impl<'a> Simplifier<'_, 'a> {
    /// Whether copying or destroying a value of type `ty` may run the program's own code.
    fn is_observable(&mut self, ty: Node<'a>, depth: usize) -> bool {
        use Tag::*;
        let parts: Vec<Node<'a>> = match ty.tag() {
            Empty | Void | Int | UInt | Float | Char | Bool | Ptr | Pointer | CString | Set | RangeType | NilType
            | Enum | HoleyEnum | SumEnum | Mut | Out | Lent => return false,
            _ if depth >= MAX_DEPTH => return true,
            Array | Sink | Distinct => vec![ty.kid(0)],
            Tuple => ty.kids().iter().map(|&member| tuple_member_type(member)).collect(),
            Object => ty.fields().into_iter().map(|field| Local::of(field).ty).chain([ty.kid(0)]).collect(),
            Sym => return self.is_named_type_observable(ty, depth + 1),
            _ => return true,
        };
        parts.into_iter().any(|part| self.is_observable(part, depth + 1))
    }

    fn is_named_type_observable(&mut self, ty: Node<'a>, depth: usize) -> bool {
        if ty.is_string() {
            return false;
        }
        if let Some(element) = self.program.element_of(ty, Sym::SEQ) {
            return self.is_observable(element, depth);
        }
        self.program.type_decl(ty).is_none_or(|decl| {
            decl.pragmas.kids().iter().any(|pragma| pragma.is_hook()) || self.is_observable(decl.body, depth)
        })
    }

    fn is_watched(&mut self, local: Local<'a>) -> bool {
        let can_be_moved: bool = match local.kind {
            Tag::Param => local.ty.is(Tag::Sink),
            kind => !matches!(kind, Tag::Const | Tag::EnumField) && !kind.is_field() && !kind.is_typevar(),
        };
        can_be_moved && self.is_observable(local.ty, 0)
    }

    pub fn mentions_watched(&mut self, code: Node<'a>) -> bool {
        // The second child of a field access is the field, whose name a local may share.
        let parts: &[Node<'a>] = match code.tag() {
            Tag::Sym => return self.local(code).is_some_and(|local| self.is_watched(local)),
            Tag::Dot | Tag::DerefDot => code.kids().get(..1).unwrap_or_default(),
            _ => code.kids(),
        };
        parts.iter().any(|&part| self.mentions_watched(part))
    }

    /// Whether `code` declares a watched variable, the routines inside it aside.
    pub fn declares_watched(&mut self, code: Node<'a>) -> bool {
        code.is_local() && self.is_watched(Local::of(code))
            || code.kids().iter().any(|&part| !part.is_routine() && self.declares_watched(part))
    }

    /// Whether `code`, which never runs, can go without a trace.
    pub fn can_drop(&mut self, code: Node<'a>) -> bool {
        let symbols = self.program.symbols();
        // Instances at the end of the module may name what it declares, and an iterator needs its `yield`.
        let mut is_needed = |node: Node<'a>| {
            node.as_sym_def().is_some_and(|sym| symbols.module(sym).is_some())
                || matches!(node.tag(), Tag::Yield | Tag::Emit | Tag::Asm | Tag::Result)
        };
        // A later branch may use what a condition declares, and a `defer` what follows a `return`.
        let leaks_name: bool = match code.tag() {
            Tag::Elif => code.kid(0).any(&mut |node| node.is_local()),
            tag => !matches!(tag, Tag::Stmts | Tag::Else | Tag::Of) && declares_openly(code),
        };
        !leaks_name && !code.any(&mut is_needed) && !self.mentions_watched(code)
    }

    /// Whether `code` makes no variable, and no temporary whose end could be noticed.
    pub fn leaves_nothing_to_destroy(&mut self, code: Node<'a>) -> bool {
        !code.any(&mut |node| {
            let makes_value: bool = node.is_call()
                || matches!(
                    node.tag(),
                    Tag::ObjectConstr | Tag::NewObj | Tag::NewRef | Tag::ArrayConstr | Tag::TupleConstr
                )
                || matches!(node.tag(), Tag::Dup | Tag::EnsureMove | Tag::ToClosure | Tag::Expr);
            if makes_value {
                let ty: Node<'a> = self.program.type_of(&mut self.locals, node);
                return self.is_observable(ty, 0);
            }
            node.is_local() || node.is_routine()
        }) && !self.mentions_watched(code)
    }
}

/// Whether `code` declares a variable outside any scope of its own.
fn declares_openly(code: Node<'_>) -> bool {
    !matches!(code.tag(), Tag::If | Tag::Case | Tag::Try | Tag::Block | Tag::While | Tag::For)
        && code.any(&mut |node| node.is_local())
}
