//! The checks that end the program when they fail: `requires` clauses and array indices.

use aowlsem_ir::{Classify, Program, Syntax};
use aowlsem_nif::{Node, Tag};

use super::{Lowerer, Value};
use crate::failure::Outcome;
use crate::ir::ExprId;
use crate::types::Ty;

impl<'a> Lowerer<'_, 'a> {
    pub fn index_error(&mut self, index: ExprId, first: i64, last: i64) -> Outcome<()> {
        let args: [Value; 3] = [
            Value::scalar(Ty::INT64, index),
            self.literal(Ty::INT64, first as u64),
            self.literal(Ty::INT64, last as u64),
        ];
        self.fail_through("nimIcheckAB", &args, "index out of bounds")
    }

    pub fn check_preconditions(&mut self, pragmas: Node<'a>) -> Outcome<()> {
        match pragmas.pragma(Tag::Requires) {
            Some(clause) if self.machine.state.options.bound_checks => self.require(clause.kid(0), pragmas),
            _ => Ok(()),
        }
    }

    fn require(&mut self, condition: Node<'a>, pragmas: Node<'a>) -> Outcome<()> {
        match (condition.tag(), condition.kids()) {
            (Tag::And, operands) => return operands.iter().try_for_each(|&operand| self.require(operand, pragmas)),
            (Tag::Expr | Tag::Par, &[inner]) => return self.require(inner, pragmas),
            _ => {}
        }
        self.locate(condition);
        let holds: ExprId = self.scalar(condition)?;
        self.when(holds, false, |this| {
            let program: &mut Program<'a> = this.machine.program();
            let place: String = program.positions().place(pragmas.pos()).map_or("???".to_owned(), |place| {
                format!("{}({}, {})", program.names().text(place.file), place.line, place.column + 1)
            });
            let message: String = format!("{place}: {} [AssertionDefect]\n", show(program, condition));
            let text: Value = this.string_literal(message.as_bytes())?;
            this.fail_through("panic", &[text], message.trim_end())
        })
    }
}

/// A condition much as it was written.
fn show<'a>(program: &mut Program<'a>, node: Node<'a>) -> String {
    let mut shown = |index: usize| show(program, node.kid(index));
    let operator: &str = match node.tag() {
        Tag::Eq => "==",
        Tag::Neq => "!=",
        Tag::Lt => "<",
        Tag::Le => "<=",
        Tag::Add => "+",
        Tag::Sub => "-",
        Tag::Mul => "*",
        Tag::Div | Tag::Mod => node.tag().text(),
        Tag::And | Tag::Or => return format!("{} {} {}", shown(0), node.tag().text(), shown(1)),
        Tag::Not => return format!("not {}", shown(0)),
        Tag::Dot | Tag::DerefDot => return format!("{}.{}", shown(0), shown(1)),
        Tag::Infix => return format!("{} {} {}", shown(1), shown(0), shown(2)),
        Tag::Suffixed | Tag::HiddenDeref | Tag::HiddenAddr => return shown(0),
        Tag::Expr | Tag::Par | Tag::HiddenConv | Tag::HiddenCall => return shown(node.kids().len().saturating_sub(1)),
        Tag::Sym => return node.as_sym().map_or_else(String::new, |sym| program.show_sym(sym)),
        Tag::Nil => return "nil".to_owned(),
        _ if node.is_conversion() => {
            return format!("{}({})", program.show_type(node.kid(0)), show(program, node.kid(1)));
        }
        _ if node.is_call() => {
            let args: Vec<String> = (1..node.kids().len()).map(&mut shown).collect();
            return format!("{}({})", shown(0), args.join(", "));
        }
        _ => return program.pools.show(node),
    };
    format!("{} {operator} {}", shown(1), shown(2))
}
