//! The walk that rewrites code from the leaves up.

use aowlsem_ir::{Classify, Local, Locals, Program, Routine, Syntax};
use aowlsem_nif::{Arena, Node, NodeList, Tag};

pub struct Simplifier<'p, 'a> {
    pub program: &'p mut Program<'a>,
    pub arena: Arena<'a>,
    pub locals: Locals<'a>,
    /// Whether the routine at hand has a variable for which a move can be told from a copy.
    pub has_watched_variables: bool,
}

pub fn simplify<'a>(program: &mut Program<'a>, root: Node<'a>) -> Node<'a> {
    let mut locals: Locals<'a> = Locals::default();
    locals.declare_all(root);
    let mut simplifier = Simplifier { arena: program.arena, program, locals, has_watched_variables: false };
    simplifier.has_watched_variables = simplifier.declares_watched(root);
    simplifier.list(root)
}

pub fn is_jump(node: Node<'_>) -> bool {
    matches!(node.tag(), Tag::Return | Tag::Raise | Tag::Break | Tag::Continue)
}

/// The statement that does nothing.
fn is_idle(node: Node<'_>) -> bool {
    node.is_empty() || node.is(Tag::Comment) || node.is(Tag::Discard) && node.kid(0).is_empty()
}

impl<'a> Simplifier<'_, 'a> {
    /// `node` with its children from `start` on simplified as expressions.
    fn operands_from(&mut self, node: Node<'a>, start: usize) -> Node<'a> {
        self.arena.map_indexed(node, |index, kid| if index < start { kid } else { self.expression(kid) })
    }

    pub fn expression(&mut self, node: Node<'a>) -> Node<'a> {
        use Tag::*;
        match node.tag() {
            Stmts | Scope => self.list(node),
            Proc | Func | Iterator | Converter | Method => self.routine(node),
            Var | Let | Cursor | Result | GlobalVar | GlobalLet | ThreadVar | ThreadLet | PatternVar => {
                self.operands_from(node, 4)
            }
            Expr => {
                let node: Node<'a> = self.value_list(node);
                if let [only] = node.kids() { *only } else { node }
            }
            // The back end finds the overflow flag by the shape of the code.
            PragmaExpr if node.kid(0).has_pragma(KeepOverflowFlag) => node,
            Conv | HiddenConv => {
                let node: Node<'a> = self.operands_from(node, 1);
                self.fold(node).or_else(|| self.unconverted(node)).unwrap_or(node)
            }
            Add | Sub | Mul | Div | Mod | Shl | Shr | Ashr | BitAnd | BitOr | BitXor | BitNot | Neg | Eq | Neq | Le
            | Lt => {
                let node: Node<'a> = self.operands_from(node, 1);
                self.fold(node).unwrap_or(node)
            }
            If => {
                let node: Node<'a> = self.operands_from(node, 0);
                self.chosen_value(node).unwrap_or(node)
            }
            Not | And | Or | Xor => {
                let node: Node<'a> = self.operands_from(node, 0);
                self.fold_logic(node).unwrap_or(node)
            }
            Cast | DistinctConv | BaseObj | ObjectConstr | NewObj | ArrayConstr | TupleConstr | SetConstr | Kv
            | InSet | Incl | Excl | Of | Except | Block | PragmaExpr => self.operands_from(node, 1),
            Case | Try | Elif | Else | Finally | While | For | Assign | Return | Raise | Yield | Discard | Dot
            | DerefDot | Deref | HiddenDeref | Addr | HiddenAddr | ArrayAt | PointerAt | TupleAt | Call | Cmd
            | CallStrLit | Infix | Prefix | HiddenCall | ProcCall => self.operands_from(node, 0),
            _ => node,
        }
    }

    /// Generics are checked again by whoever instantiates them, and an assembler body is taken word for word.
    fn routine(&mut self, decl: Node<'a>) -> Node<'a> {
        let routine: Routine<'a> = Routine::of(decl);
        if routine.is_generic() || routine.pragmas.has_pragma(Tag::Assembler) || !routine.body.is(Tag::Stmts) {
            return decl;
        }
        let outer: bool = self.has_watched_variables;
        self.has_watched_variables = self.mentions_watched(decl) || self.declares_watched(decl);
        let body: Node<'a> = self.list(routine.body);
        self.has_watched_variables = outer;
        self.arena.with_kid(decl, Routine::BODY, body)
    }

    /// A statement list, whose last member may be its value.
    fn list(&mut self, list: Node<'a>) -> Node<'a> {
        let mut statements: NodeList<'a> = self.statements(list.kids());
        if statements.is_empty() && !list.kids().is_empty() {
            statements.push(self.arena.tree(Tag::Discard, list.pos(), &[Node::EMPTY]));
        }
        self.arena.like(list, &statements)
    }

    /// `(expr STATEMENT... VALUE)`.
    fn value_list(&mut self, list: Node<'a>) -> Node<'a> {
        let Some((&value, leading)) = list.kids().split_last() else { return list };
        let mut kids: NodeList<'a> = NodeList::new();
        for &statement in leading {
            let is_wrapped: bool = statement.is(Tag::Stmts);
            let inner: NodeList<'a> = self.statements(if is_wrapped { statement.kids() } else { statement.spliced() });
            if is_wrapped && !inner.is_empty() {
                kids.push(self.arena.like(statement, &inner));
            } else {
                kids.extend(inner);
            }
        }
        kids.push(self.expression(value));
        self.arena.like(list, &kids)
    }

    fn statements(&mut self, nodes: &[Node<'a>]) -> NodeList<'a> {
        let mut done: NodeList<'a> = NodeList::new();
        nodes.iter().for_each(|&node| self.add_statement(node, &mut done));
        if let Some(jump) = done.iter().position(|&statement| is_jump(statement))
            && done[jump + 1..].iter().all(|&dead| self.can_drop(dead) && !dead.is(Tag::Expr))
        {
            done.truncate(jump + 1);
        }
        done
    }

    fn add_statement(&mut self, node: Node<'a>, done: &mut NodeList<'a>) {
        match node.tag() {
            _ if is_idle(node) => {}
            // A list inside a list is no scope.
            Tag::Stmts => node.kids().iter().for_each(|&inner| self.add_statement(inner, done)),
            // The wrapper tells the value of a branch from a statement.
            Tag::Expr => done.push(self.value_list(node)),
            _ => {
                let node: Node<'a> = if node.is(Tag::If) { self.operands_from(node, 0) } else { self.expression(node) };
                let chosen: Node<'a> = self.without_dead_branches(node).unwrap_or(node);
                done.extend(chosen.spliced().iter().copied().filter(|&statement| !is_idle(statement)));
            }
        }
    }

    /// The operand of a conversion to the number type that it already has.
    fn unconverted(&mut self, conversion: Node<'a>) -> Option<Node<'a>> {
        let [ty, operand] = conversion.parts();
        let is_number: bool = matches!(ty.tag(), Tag::Int | Tag::UInt | Tag::Float | Tag::Char) && ty.kids().len() == 1;
        // C computes in wider types, and what it declares need not be what Nimony was told.
        let is_exact: bool = match operand.tag() {
            Tag::Conv | Tag::HiddenConv | Tag::Cast => true,
            Tag::Sym => self.local(operand).is_some_and(|local| local.kind != Tag::Const && !is_foreign(local.pragmas)),
            _ => false,
        };
        (is_number && is_exact && self.program.type_of(&mut self.locals, operand).same_as(ty)).then_some(operand)
    }

    /// The declaration of the variable, constant or enum member that `node` names.
    pub fn local(&mut self, node: Node<'a>) -> Option<Local<'a>> {
        Some(self.program.visible_decl(&self.locals, node.as_sym()?)).filter(|decl| decl.is_local()).map(Local::of)
    }
}

pub fn is_foreign(pragmas: Node<'_>) -> bool {
    pragmas.is_imported()
}
