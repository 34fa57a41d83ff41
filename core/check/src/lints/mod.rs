//! Warnings about valid code that cannot be what its author meant.
//!
//! One walk over the typed tree finds the suspects. That tree also holds what templates, macros and folding made,
//! so a suspect is reported only if the parsed tree shows that the user wrote it that way.

mod assignments;
mod branches;
mod comparisons;
mod indices;
mod operands;
mod operators;
mod ranges;
mod written;

use aowlsem_diag::Code;
use aowlsem_ir::{Locals, Program, Routine, with_stack_room};
use aowlsem_nif::{Node, Pos, Tag};
use rustc_hash::FxHashSet;

use crate::errors::Problem;
use written::Written;

/// The warnings for `typed`, a checked module. `parsed` are the trees of the files that are to be warned about.
pub fn lint_module<'a>(program: &mut Program<'a>, typed: Node<'a>, parsed: &[Node<'a>]) -> Vec<Problem> {
    if parsed.is_empty() {
        return Vec::new();
    }
    let mut linter = Linter {
        program,
        locals: Locals::default(),
        module: typed,
        parsed,
        written: None,
        tested: None,
        reported: FxHashSet::default(),
        warnings: Vec::new(),
    };
    linter.visit(typed);
    linter.warnings
}

struct Linter<'l, 'a> {
    program: &'l mut Program<'a>,
    locals: Locals<'a>,
    module: Node<'a>,
    parsed: &'l [Node<'a>],
    /// Built for the first suspect, so that most modules never pay for it.
    written: Option<Written<'a>>,
    /// The symbols that some comparison mentions. Also built on demand.
    tested: Option<FxHashSet<aowlsem_nif::Sym>>,
    /// A template may repeat its argument.
    reported: FxHashSet<(Code, Pos)>,
    warnings: Vec<Problem>,
}

impl<'a> Linter<'_, 'a> {
    fn visit(&mut self, node: Node<'a>) {
        use Tag::*;
        match node.tag() {
            Err | Template | Type | Comment | Pragmas | Import | Sizeof | Typeof => return,
            Proc | Func | Iterator | Converter | Method | Macro if Routine::of(node).typevars.is(At) => return,
            GlobalVar | GlobalLet | ThreadVar | ThreadLet | Var | Let | Const | Cursor | PatternVar | Result
            | Param => {
                self.locals.declare(node);
                // The type may be a copy of a whole routine.
                return self.visit(node.kid(4));
            }
            _ => {}
        }
        for &kid in node.kids().iter().filter(|kid| !kid.kids().is_empty()) {
            with_stack_room(64 << 10, 1 << 20, || self.visit(kid));
        }
        match node.tag() {
            Stmts => self.lint_statements(node),
            If => self.lint_if(node),
            While => self.lint_while(node),
            For => self.lint_for(node),
            _ if node.has_error() => {}
            Assign => self.lint_assignment(node),
            Eq | Le | Lt | EqSet | LeSet | LtSet => self.lint_comparison(node),
            And | Or | Xor => self.lint_logic(node),
            Not | BitNot => self.lint_negation(node),
            Add | Sub | Mul | Div | Mod | Shl | Shr | Ashr | BitAnd | BitOr | BitXor => self.lint_arithmetic(node),
            ArrayAt => self.lint_array_index(node),
            SetConstr => self.lint_set(node),
            Conv => self.lint_conversion(node),
            Call | Cmd | Infix => self.lint_call(node),
            _ => {}
        }
    }

    /// The operators that `std/system` implements as routines.
    fn lint_call(&mut self, call: Node<'a>) {
        match self.system_routine(call) {
            Some(b"==" | b"<=" | b"<") => self.lint_string_comparison(call),
            Some(b"+=" | b"-=" | b"inc" | b"dec") => self.lint_added_zero(call),
            Some(b"*=" | b"/=") => self.lint_scaling_by_one(call),
            Some(b"&=" | b"add") => self.lint_appended_nothing(call),
            Some(b"[]") => self.lint_sequence_index(call),
            Some(b"[]=") => {
                self.lint_sequence_index(call);
                self.lint_element_assignment(call);
            }
            _ => {}
        }
    }

    fn written(&mut self) -> &mut Written<'a> {
        self.written.get_or_insert_with(|| Written::index(self.program.names(), self.parsed))
    }

    fn report(&mut self, warning: Problem) {
        if self.reported.insert((warning.code, warning.place)) {
            self.warnings.push(warning);
        }
    }
}
