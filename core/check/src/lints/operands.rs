//! Questions that several lints ask about checked expressions.

use aowlsem_ir::{Classify, Local, Syntax, with_stack_room};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::FxHashSet;

use super::Linter;
use super::written::{spelling, unbracketed};

/// How many constants may stand for one another before a lint gives up.
const MAX_ALIASES: usize = 16;

/// `node` without what the checker put around it.
pub fn bare(mut node: Node<'_>) -> Node<'_> {
    loop {
        node = match node.tag() {
            Tag::HiddenDeref | Tag::HiddenAddr | Tag::Par => node.kid(0),
            Tag::Expr if node.kids().len() == 1 => node.kid(0),
            Tag::HiddenConv => node.kid(1),
            _ => return node,
        };
    }
}

/// The value of an integer or character literal, whoever made it.
pub fn number(node: Node<'_>) -> Option<i128> {
    let literal: Node<'_> = bare(node).peel(Tag::Suffixed);
    literal.as_integer().or(literal.as_char().map(i128::from))
}

/// Whether `node` is an integer or float literal with this value.
pub fn is_number(node: Node<'_>, value: u8) -> bool {
    let float: Option<f64> = bare(node).peel(Tag::Suffixed).as_float();
    number(node) == Some(value.into()) || float.is_some_and(|float| float.to_bits() == f64::from(value).to_bits())
}

pub fn truth(node: Node<'_>) -> Option<bool> {
    match bare(node).tag() {
        Tag::True => Some(true),
        Tag::False => Some(false),
        _ => None,
    }
}

/// Whether two checked expressions are the same, apart from positions and hidden conversions.
pub fn same(a: Node<'_>, b: Node<'_>) -> bool {
    let (a, b) = (bare(a), bare(b));
    if !a.is_tree() {
        return a.same_as(b);
    }
    a.tag() == b.tag() && a.kids().len() == b.kids().len() && a.kids().iter().zip(b.kids()).all(|(a, b)| same(*a, *b))
}

/// Whether two parsed expressions are the same.
pub fn written_alike(a: Node<'_>, b: Node<'_>) -> bool {
    unbracketed(a).same_as(unbracketed(b))
}

impl<'a> Linter<'_, 'a> {
    /// The name of the routine that `call` calls, if `std/system` declares it.
    pub(super) fn system_routine(&mut self, call: Node<'a>) -> Option<&[u8]> {
        let callee: Sym = call.kid(0).as_sym().filter(|_| call.is_call())?;
        let origin: Sym = match self.program.symbols().is_instance(callee) {
            true => self.program.routine_decl(call.kid(0))?.typevars.kid(0).as_sym()?,
            false => callee,
        };
        let is_system: bool = self.program.symbols().module(origin) == Some(Name::SYSTEM_MODULE);
        is_system.then(|| self.program.names().bytes(self.program.base_name(origin)))
    }

    pub(super) fn decl_of(&mut self, node: Node<'a>) -> Node<'a> {
        bare(node).as_sym().map_or(Node::EMPTY, |sym| self.program.visible_decl(&self.locals, sym))
    }

    /// The type that `node` has before any hidden conversion.
    pub(super) fn own_type(&mut self, node: Node<'a>) -> Node<'a> {
        self.program.type_of(&mut self.locals, bare(node)).unmodified()
    }

    /// Whether evaluating `node` changes nothing, so that doing it twice gives the same value.
    pub(super) fn is_pure(&mut self, node: Node<'a>) -> bool {
        use Tag::*;
        let node: Node<'a> = bare(node);
        let operands: &[Node<'a>] = match node.tag() {
            Sym | IntLit | UIntLit | FloatLit | CharLit | StrLit | Suffixed | True | False | Nil | Sizeof => &[],
            Dot | DerefDot | Deref | TupleAt | InstanceOf => &node.kids()[..node.kids().len().min(1)],
            ArrayAt | PointerAt | And | Or | Xor | Not | Range => node.kids(),
            Eq | Le | Lt | Add | Sub | Mul | Div | Mod | Neg | Shl | Shr | Ashr | BitAnd | BitOr | BitXor | BitNot
            | Conv | DistinctConv | EqSet | LeSet | LtSet | InSet | Card | SetConstr => node.kids_from(1),
            _ if matches!(self.system_routine(node), Some(b"len" | b"[]")) => node.kids_from(1),
            _ if self.compares_strings(node) => node.kids_from(1),
            _ => return false,
        };
        operands.iter().all(|&operand| with_stack_room(64 << 10, 1 << 20, || self.is_pure(operand)))
    }

    pub(super) fn compares_strings(&mut self, call: Node<'a>) -> bool {
        matches!(self.system_routine(call), Some(b"==" | b"<=" | b"<"))
            && self.own_type(call.kid(1)).same_as(aowlsem_ir::builtin::STRING)
    }

    /// Whether `node` is a literal that the user wrote, rather than the result of a template or of `high(T)`.
    pub(super) fn is_written_literal(&mut self, node: Node<'a>) -> bool {
        self.written().is_literal(bare(node).pos())
    }

    /// The ordinal of a literal or of an enum's member.
    pub(super) fn ordinal(&mut self, node: Node<'a>) -> Option<i128> {
        number(node).or_else(|| {
            let member: Node<'a> = Some(self.decl_of(node)).filter(|decl| decl.is(Tag::EnumField))?;
            Local::of(member).value.kid(0).as_integer()
        })
    }

    /// The value of an integer literal or of a constant that stands for one.
    pub(super) fn constant(&mut self, mut node: Node<'a>) -> Option<i128> {
        for _ in 0..MAX_ALIASES {
            match Some(self.decl_of(node)).filter(|decl| decl.is(Tag::Const)) {
                Some(decl) => node = Local::of(decl).value,
                None => break,
            }
        }
        number(node)
    }

    /// Whether the code is sure to run with the value that `constant` gave for `node`. A named constant that is
    /// compared anywhere may be a setting, and this place guarded by that comparison.
    pub(super) fn is_settled(&mut self, node: Node<'a>) -> bool {
        match bare(node).as_sym() {
            Some(sym) => !self.is_tested(sym),
            None => self.is_written_literal(node),
        }
    }

    /// Whether a comparison or the selector of a `case` mentions `sym`.
    pub(super) fn is_tested(&mut self, sym: Sym) -> bool {
        let module: Node<'a> = self.module;
        self.tested.get_or_insert_with(|| tested_symbols(module)).contains(&sym)
    }

    /// The parsed form of the checked binary `operation`, if the user wrote it with one of these operators.
    pub(super) fn written_operation(&mut self, operation: Node<'a>, operators: &[&str]) -> Option<Node<'a>> {
        let parsed: Node<'a> = self.written().tree(operation.pos(), Tag::Infix)?;
        self.has_operator(parsed, operators).then_some(parsed)
    }

    pub(super) fn has_operator(&self, parsed: Node<'a>, operators: &[&str]) -> bool {
        let written: &[u8] = spelling(self.program.names(), parsed.kid(0));
        operators.iter().any(|operator| operator.as_bytes() == written)
    }

    /// The operator of a parsed operation, for a message.
    pub(super) fn operator_of(&self, parsed: Node<'a>) -> String {
        String::from_utf8_lossy(spelling(self.program.names(), parsed.kid(0))).into_owned()
    }
}

fn tested_symbols(module: Node<'_>) -> FxHashSet<Sym> {
    let mut tested: FxHashSet<Sym> = FxHashSet::default();
    let mut pending: Vec<(Node<'_>, bool)> = vec![(module, false)];
    while let Some((node, is_inside)) = pending.pop() {
        tested.extend(node.as_sym().filter(|_| is_inside));
        let compares: bool = is_inside || matches!(node.tag(), Tag::Eq | Tag::Le | Tag::Lt | Tag::InSet);
        let kids = node.kids().iter().enumerate();
        pending.extend(kids.map(|(index, &kid)| (kid, compares || index == 0 && node.is(Tag::Case))));
    }
    tested
}
