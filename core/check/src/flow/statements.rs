//! Statements, declarations and assignments.

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use super::Flow;
use super::control::is_branching;
use super::expressions::{Role, Target};
use super::state::Reach;
use super::variables::named_variable;

impl<'a> Flow<'_, 'a> {
    /// A statement list, or one node in its place. Its last member's value, if it has one, goes to `target`.
    pub(super) fn scope(&mut self, body: Node<'a>, target: Target<'a>) {
        let is_list: bool = matches!(body.tag(), Tag::Stmts | Tag::Scope);
        let Some((&last, leading)) = if is_list { body.kids() } else { body.spliced() }.split_last() else { return };
        let (first_variable, first_borrow): (u32, usize) = (self.variables.next_rank(), self.frame.borrows.len());
        self.variables.depth += 1;
        leading.iter().for_each(|&statement| self.statement(statement));
        if target.role == Role::None {
            self.statement(last);
        } else {
            self.value(last, target);
        }
        // A broken last statement may have been meant to leave.
        if last.has_error() && !last.is_routine() && !is_branching(last) && !last.is(Tag::Stmts) {
            self.state.reach = Reach::Never;
        }
        if self.frame.borrows.len() > first_borrow {
            self.end_borrows(first_variable, first_borrow);
        }
        self.variables.depth -= 1;
    }

    /// Walks all but the last child of `list`, and returns the last.
    pub(super) fn leading_statements(&mut self, list: Node<'a>) -> Node<'a> {
        let Some((&last, leading)) = list.kids().split_last() else { return Node::EMPTY };
        leading.iter().for_each(|&statement| self.statement(statement));
        last
    }

    pub(super) fn statement(&mut self, node: Node<'a>) {
        use Tag::*;
        self.frame.statement_count += 1;
        self.statement_pos = node.pos().or(self.statement_pos);
        match node.tag() {
            Stmts | Scope => self.scope(node, Target::NONE),
            If | Case | Try | Block => self.branching(node, Target::NONE),
            While => self.while_loop(node),
            For => self.for_loop(node),
            Proc | Func | Iterator | Converter | Method => self.routine(node),
            PragmaExpr => node.kids_from(1).iter().for_each(|&inner| self.statement(inner)),
            UnpackDecl => node.kids().iter().for_each(|&inner| self.statement(inner)),
            Empty | Template | Macro | Type | Comment | Pragmas | Emit | Asm | Import | ImportAs | FromImport
            | ImportExcept | Include | Export | ExportExcept | Bind | Mixin | Using | StaticStmt | When => {}
            _ if node.has_error() => self.broken_statement(node),
            Assign => self.assignment(node),
            Return => self.return_from_routine(node),
            Break => self.break_out(node.kid(0).as_sym()),
            Continue | Raise => {
                self.value(node.kid(0), Target::NONE);
                self.state.reach = Reach::Never;
            }
            Discard | Yield => self.value(node.kid(0), Target::NONE),
            Incl | Excl => node.kids_from(1).iter().for_each(|&operand| self.unchecked(operand)),
            Assume if self.frame.has_facts => drop(self.condition(node.last_kid())),
            Assume => {}
            Assert => self.static_assertion(node),
            Const => self.locals.declare(node),
            tag if tag.is_local() => self.declaration(node),
            _ => self.value(node, Target::NONE),
        }
    }

    /// Nothing is known of what a statement with an error does, so no later problem may depend on it.
    #[cold]
    pub(super) fn broken_statement(&mut self, node: Node<'a>) {
        self.frame.has_errors = true;
        node.walk(&mut |part| {
            if part.is_local() {
                self.declare_with_value(part);
            } else if let Some(name) = part.as_ident().or(part.as_sym().map(|sym| self.program.base_name(sym))) {
                self.frame.names_in_errors.insert(name);
            }
        });
        if matches!(node.peel(Tag::Err).tag(), Tag::Return | Tag::Raise | Tag::Break | Tag::Continue) {
            self.state.reach = Reach::Never;
        }
    }

    fn declaration(&mut self, decl: Node<'a>) {
        let Local { kind, pragmas, ty, value, .. } = Local::of(decl);
        let Some(sym) = decl.declared_sym() else { return };
        if kind == Tag::Result {
            self.frame.result = Some(sym);
        }
        if !value.is_empty() {
            self.declare_with_value(decl);
            self.value(value, Target { ty, role: Role::Variable });
            self.borrow_for_declaration(sym, value);
        } else if pragmas.has_pragma(Tag::NoInit) {
            self.declare_with_value(decl);
        } else {
            self.declare_without_value(decl);
        }
        if self.frame.has_facts {
            self.learn_range(sym, ty);
        }
    }

    fn assignment(&mut self, node: Node<'a>) {
        let [destination, value] = node.parts();
        let variable: Option<Sym> = named_variable(destination);
        let first_duty: usize = self.duties.len();
        if variable.is_none() {
            self.expression(destination);
        }
        let ty: Node<'a> = self.program.type_of(&mut self.locals, destination);
        self.operand(value, Target { ty, role: if variable.is_some() { Role::Variable } else { Role::Part } });
        self.settle(first_duty);
        let pos = if destination.is(Tag::Sym) { node.pos() } else { destination.unwrapped().pos() };
        self.borrow_for_assignment(destination, value, pos);
        if let Some(sym) = variable {
            if destination.unwrapped().is(Tag::Sym) {
                self.forbid_reassignment(sym, pos);
            }
            self.mark_assigned(sym);
        }
        if self.frame.has_facts {
            self.learn_from_assignment(destination, ty, value);
        }
    }
}
