//! The walk that reduces a checked expression to literals and constructors of literals.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Layouts, Local, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use crate::checker::Checker;
use crate::errors::Problem;

/// How many constants may be defined through one another. Checked ones hold their value, so only damage nests them.
const MAX_CHAIN: u32 = 100;

/// Why an expression has no value. The message is made only if someone wants it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Reason {
    /// The node holds an error of its own.
    Reported,
    NotConstant,
    Overflow,
    DivisionByZero,
    UnknownSize,
}

/// A value, or the part of the expression that has none.
pub(super) type Folded<'a, T = Node<'a>> = Result<T, (Reason, Node<'a>)>;

pub(super) fn not_constant<T>(node: Node<'_>) -> Folded<'_, T> {
    Err((Reason::NotConstant, node))
}

pub(super) struct Folder<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    /// The type of the constant or the field at hand, for code that must be run and does not tell its own.
    pub expected: Option<Node<'a>>,
    pub may_run: bool,
    keeps_members: bool,
    /// Where the expression is written, before any template in it was expanded.
    site: Pos,
    chain: u32,
}

impl<'c, 'a> Folder<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>) -> Self {
        Folder { checker, expected: None, may_run: true, keeps_members: false, site: Pos::NONE, chain: 0 }
    }

    pub fn keeping_members(self) -> Self {
        Folder { keeps_members: true, ..self }
    }

    pub fn without_running(self) -> Self {
        Folder { may_run: false, ..self }
    }

    pub fn expecting(self, ty: Node<'a>) -> Self {
        Folder { expected: Some(ty), ..self }
    }

    pub fn written_at(self, site: Pos) -> Self {
        Folder { site, ..self }
    }

    /// The value of `node`, or an error node.
    pub fn finish(mut self, node: Node<'a>) -> Node<'a> {
        self.value(node).unwrap_or_else(|(reason, culprit)| self.report(node, reason, culprit))
    }

    #[cold]
    fn report(&mut self, whole: Node<'a>, reason: Reason, culprit: Node<'a>) -> Node<'a> {
        let checker: &mut Checker<'a> = self.checker;
        let problem = |code: Code, message: String| Problem::error(code, culprit.pos().or(whole.pos()), message);
        let problem: Problem = match (reason, culprit.as_sym()) {
            (Reason::Reported, _) if whole.is(Tag::Err) => return whole,
            (Reason::Reported, _) if !whole.has_error() => return culprit,
            (Reason::Overflow, _) => {
                let ty: String = checker.show_type(culprit.kid(0));
                problem(Code::ConstantOverflow, format!("the result of this constant operation does not fit `{ty}`"))
            }
            (Reason::DivisionByZero, _) => problem(Code::DivisionByZero, "this constant is divided by zero".into()),
            (Reason::UnknownSize, _) => {
                let ty: String = checker.show_type(culprit.kid(0));
                problem(Code::NotConstant, format!("the size of `{ty}` is not known at compile time"))
            }
            (_, Some(sym)) => {
                let name: String = checker.show_sym(sym);
                let problem = problem(Code::NotConstant, format!("`{name}` has no value at compile time"));
                match checker.decl(sym) {
                    decl if decl.is_local() => problem.label(decl.kid(0).pos(), "declared here"),
                    _ => problem,
                }
            }
            _ => problem(Code::NotConstant, "this expression cannot be computed at compile time".into()),
        };
        let file = |pos: Pos| checker.positions().file(pos);
        let is_in_expansion: bool = self.site.is_known() && file(self.site) != file(problem.place);
        let error: Node<'a> = checker.fail(problem.consequence_if(whole.has_error()), whole);
        if let Some(problem) = checker.problem_of(error).filter(|_| is_in_expansion) {
            problem.trace.push(self.site);
        }
        error
    }

    pub fn value(&mut self, node: Node<'a>) -> Folded<'a> {
        self.checker.step(node);
        match node.tag() {
            Tag::IntLit | Tag::UIntLit | Tag::FloatLit | Tag::StrLit | Tag::CharLit => Ok(node),
            Tag::True | Tag::False | Tag::Nil | Tag::Inf | Tag::NegInf | Tag::Nan | Tag::Addr => Ok(node),
            Tag::Err => Err((Reason::Reported, node)),
            Tag::Suffixed => Ok(node.kid(0)),
            Tag::Sym => self.named_value(node),
            Tag::And | Tag::Or => {
                let left: Node<'a> = self.truth(node.kid(0))?;
                if left.is(Tag::True) == node.is(Tag::Or) { Ok(left) } else { self.truth(node.kid(1)) }
            }
            Tag::Not => Ok(Node::bool(self.truth(node.kid(0))?.is(Tag::False), Pos::NONE)),
            Tag::IsMainModule => Ok(Node::bool(self.checker.options.is_main, Pos::NONE)),
            Tag::Eq | Tag::Le | Tag::Lt => self.comparison(node),
            Tag::Add | Tag::Sub | Tag::Mul | Tag::Div | Tag::Mod | Tag::Neg => self.arithmetic(node),
            Tag::BitAnd | Tag::BitOr | Tag::BitXor | Tag::BitNot | Tag::Shl | Tag::Shr | Tag::Ashr => self.bits(node),
            Tag::Conv | Tag::HiddenConv => self.conversion(node),
            Tag::Cast => self.cast(node),
            Tag::DistinctConv => self.value(node.kid(1)),
            Tag::PlusSet | Tag::MinusSet | Tag::MulSet | Tag::XorSet | Tag::InSet | Tag::Card => {
                self.set_operation(node)
            }
            Tag::Sizeof => {
                let layout = Layouts::default().of(self.checker, node.kid(0));
                let size: Option<i64> = layout.and_then(|layout| i64::try_from(layout.size).ok());
                size.map(|size| Node::int(size, node.pos())).ok_or((Reason::UnknownSize, node))
            }
            Tag::Expr => match node.kids().split_last() {
                Some((&last, before)) if before.iter().all(|stmts| stmts.is(Tag::Stmts) && stmts.kids().is_empty()) => {
                    self.value(last)
                }
                _ => not_constant(node),
            },
            Tag::Bracket | Tag::Curly | Tag::Tup => self.members(node, 0, Self::value),
            Tag::ArrayConstr | Tag::SetConstr => self.members(node, 1, Self::element),
            Tag::TupleConstr => self.members(node, 1, |folder, member| folder.value(member.unnamed())),
            Tag::ObjectConstr => self.members(node, 1, |folder, field| folder.field(node.kid(0), field)),
            Tag::Block | Tag::Stmts => match self.expected {
                Some(ty) => self.run(node, ty),
                None => not_constant(node),
            },
            _ if node.is_call() => self.call(node),
            _ => not_constant(node),
        }
    }

    pub fn ordinal(&mut self, node: Node<'a>) -> Folded<'a, i128> {
        let value: Node<'a> = self.value(node)?;
        self.ordinal_of(value).ok_or((Reason::NotConstant, node))
    }

    /// The ordinal of a value, which may be the member of an enum.
    pub fn ordinal_of(&mut self, value: Node<'a>) -> Option<i128> {
        self.checker.local_decl(value).map_or(value, |member| member.value.kid(0)).ordinal()
    }

    fn truth(&mut self, node: Node<'a>) -> Folded<'a> {
        let value: Node<'a> = self.value(node)?;
        if matches!(value.tag(), Tag::True | Tag::False) { Ok(value) } else { not_constant(node) }
    }

    fn named_value(&mut self, name: Node<'a>) -> Folded<'a> {
        let definition: Node<'a> = match self.checker.local_decl(name) {
            Some(Local { kind: Tag::EnumField, .. }) if self.keeps_members => return Ok(name),
            Some(Local { kind: Tag::EnumField, value, .. }) => value.kid(0),
            Some(Local { kind: Tag::Const, value, .. }) if !value.is_empty() && self.chain < MAX_CHAIN => value,
            _ => return not_constant(name),
        };
        self.chain += 1;
        let value: Folded<'a> = self.value(definition);
        self.chain -= 1;
        value
    }

    /// `tree` with its children from `first` on folded by `fold`.
    fn members(
        &mut self,
        tree: Node<'a>,
        first: usize,
        mut fold: impl FnMut(&mut Self, Node<'a>) -> Folded<'a>,
    ) -> Folded<'a> {
        let mut kids: NodeList<'a> = NodeList::from_slice(tree.kids());
        for kid in kids.iter_mut().skip(first) {
            *kid = fold(self, *kid)?;
        }
        Ok(self.checker.arena.like(tree, &kids))
    }

    fn element(&mut self, element: Node<'a>) -> Folded<'a> {
        match element.tag() {
            Tag::Range | Tag::Kv => self.members(element, 0, Self::value),
            _ => self.value(element),
        }
    }

    fn field(&mut self, object: Node<'a>, field: Node<'a>) -> Folded<'a> {
        if !field.is(Tag::Kv) {
            return not_constant(field);
        }
        let outer: Option<Node<'a>> = self.expected;
        self.expected = self.checker.constant_field_type(object, field.kid(0)).or(outer);
        let value: Folded<'a> = self.value(field.kid(1));
        self.expected = outer;
        Ok(self.checker.arena.with_kid(field, 1, value?))
    }
}
