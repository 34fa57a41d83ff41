//! Statements.

mod assign;
mod branches;
mod case;
mod jumps;
mod loops;
mod patterns;
mod when;

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Node, NodeList, Tag};

pub use case::Labels;
pub use when::Selection;

use crate::checker::{Checker, Typed};
use crate::errors::{Problem, is_poisoned};

/// Whether a statement of type `ty` leaves a value behind.
pub fn has_value(ty: Node<'_>) -> bool {
    ty.is(Tag::Sym) || (ty.is_type() && !ty.is_void() && !matches!(ty.tag(), Tag::Auto | Tag::Untyped))
}

impl<'a> Checker<'a> {
    /// Checks a statement, whose value if any must be discardable. The result may be a splice.
    pub fn stmt(&mut self, node: Node<'a>) -> Node<'a> {
        let value: Typed<'a> = self.infer(node);
        self.without_value(value, node)
    }

    /// `value`, which was checked from `source`, where it is not used.
    pub fn without_value(&mut self, value: Typed<'a>, source: Node<'a>) -> Node<'a> {
        if !has_value(value.ty) || self.is_discardable(value.node) {
            return value.node;
        }
        let message: String = format!("this value of type `{}` is not used", self.show_type(value.ty));
        let problem =
            Problem::error(Code::UnusedValue, source.pos(), message).help("put `discard` in front of it to drop it");
        self.fail(problem.consequence_if(is_poisoned(value.ty) || value.node.is(Tag::Err)), value.node)
    }

    /// Statements, the last of which gives the value of all.
    pub fn stmt_list(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mut last: Typed<'a> = Typed::new(Node::NOTHING, expected);
        let mut remaining: usize = node.kids().len();
        let checked: Node<'a> = self.arena.map(node, |stmt| {
            remaining -= 1;
            if remaining > 0 {
                return self.stmt(stmt);
            }
            last = self.expect(stmt, expected);
            last.node
        });
        let tag: Tag = match node.tag() {
            _ if !last.ty.is_void() && !last.ty.is(Tag::Auto) => Tag::Expr,
            Tag::Scope => Tag::Scope,
            _ => Tag::Stmts,
        };
        Typed { node: checked.retagged(tag), ..last }
    }

    pub(crate) fn statement(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        use Tag::*;
        let checked: Node<'a> = match node.tag() {
            Assign => return self.assignment(node, expected),
            If => return self.if_chain(node, expected),
            Case => return self.case(node, expected),
            When => return self.when(node, expected),
            Block => return self.block(node, expected),
            Try => return self.try_block(node, expected),
            For => return self.for_loop(node, expected),
            Break | Continue | Return | Raise => {
                let jump: Node<'a> = self.jump(node);
                return self.no_return(jump, expected);
            }
            Proc | Func | Iterator | Converter | Method | Template | Macro => return self.routine_stmt(node, expected),
            Pragmas => return self.pragma_stmt(node, expected),
            Assume | Assert => return self.proposition_stmt(node, expected),
            Incl | Excl => return self.magic(node, expected),
            Emit => return self.emit(node.kid(0), expected),
            Mixin | Bind => return self.no_return(node, expected),
            Let | Var | GlobalLet | GlobalVar | ThreadLet | ThreadVar | Const | Cursor | PatternVar | Result => {
                self.local(node, node.tag())
            }
            UnpackDecl => self.unpacking(node),
            Type => self.type_declaration(node),
            While => self.while_loop(node),
            Yield => self.yield_stmt(node),
            Discard => self.discard(node),
            Defer => self.defer(node),
            Using => self.using(node),
            Include => self.include(node),
            Import | ImportExcept | FromImport => self.import(node),
            Export | ExportExcept => self.export(node),
            Comment => Node::NOTHING,
            _ => self.unsupported(node),
        };
        self.no_value(checked, expected)
    }

    fn discard(&mut self, node: Node<'a>) -> Node<'a> {
        if node.kid(0).is_empty() {
            return node;
        }
        let value: Typed<'a> = self.infer(node.kid(0));
        let checked: Node<'a> = self.arena.like(node, &[value.node]);
        if !value.ty.is_void() {
            return checked;
        }
        let problem = Problem::error(Code::NoValue, node.kid(0).pos(), "this has no value to discard");
        self.fail(problem.help("remove `discard`").consequence_if(value.node.has_error()), checked)
    }

    fn defer(&mut self, node: Node<'a>) -> Node<'a> {
        if self.scopes.is_top_level() {
            return self.error(Code::Misplaced, node, "`defer` cannot stand at the top level of a module");
        }
        self.routine.has_defer = true;
        self.arena.like(node, &[self.scoped(|checker| checker.stmt(node.kid(0)))])
    }

    /// Checks the operands of `emit`: one expression, or a bracket of them.
    pub fn emit(&mut self, operands: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let all: &[Node<'a>] =
            if operands.is(Tag::Bracket) { operands.kids() } else { std::slice::from_ref(&operands) };
        let checked: NodeList<'a> = all.iter().map(|operand| self.infer(*operand).node).collect();
        self.no_value(self.arena.tree(Tag::Emit, operands.pos(), &checked), expected)
    }

    /// Whether control never passes the end of this checked statement.
    pub fn never_returns(&mut self, node: Node<'a>) -> bool {
        self.ends_in(node, &[Tag::NoReturn])
    }

    pub fn is_discardable(&mut self, node: Node<'a>) -> bool {
        self.ends_in(node, &[Tag::NoReturn, Tag::Discardable])
    }

    /// Whether each branch ends in a jump, or in a call of a routine with one of `pragmas`.
    fn ends_in(&mut self, node: Node<'a>, pragmas: &[Tag]) -> bool {
        match node.tag() {
            Tag::Stmts | Tag::Block | Tag::Expr | Tag::Elif | Tag::Else | Tag::Of => {
                self.ends_in(node.last_kid(), pragmas)
            }
            Tag::If => node.kids().iter().all(|branch| self.ends_in(*branch, pragmas)),
            Tag::Case => node.kids_from(1).iter().all(|branch| self.ends_in(*branch, pragmas)),
            Tag::Try | Tag::Splice => self.ends_in(node.kid(0), pragmas),
            Tag::Return | Tag::Break | Tag::Continue | Tag::Raise => true,
            _ if node.is_call() && node.is_stmt() => {
                let marked = |routine: Routine<'a>| pragmas.iter().any(|&pragma| routine.pragmas.has_pragma(pragma));
                self.routine_decl(node.kid(0)).is_some_and(marked)
            }
            _ => false,
        }
    }
}
