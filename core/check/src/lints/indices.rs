//! Subscripts that fail whenever they run.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Syntax};
use aowlsem_nif::{Name, Node, Tag};

use super::Linter;
use super::operands::{bare, same, written_alike};
use super::written::{arguments, callee_name};
use crate::errors::Problem;

const PAST_THE_END: &str = "this index is out of bounds: the last one is `len - 1`";

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_array_index(&mut self, node: Node<'a>) {
        let [_, index, last, first] = node.parts();
        let first: Option<i128> = if first.is_empty() { Some(0) } else { first.as_integer() };
        if let (Some(first), Some(last), Some(value)) = (first, last.as_integer(), self.constant(index))
            && !(first..=last).contains(&value)
            && self.is_written_index(index)
            && self.is_settled(index)
        {
            let message: String = format!("index {value} is outside the array's range, `{first}..{last}`");
            let warning = Problem::warning(Code::ArrayIndexOutOfRange, bare(index).pos(), message);
            self.report(warning.note("the program fails when it gets here"));
        } else if first == Some(0) && index.is(Tag::Expr) {
            self.lint_array_length_as_index(node);
        }
    }

    /// `a[a.len]`. The length of an array is a template, so only the parsed tree shows it.
    fn lint_array_length_as_index(&mut self, node: Node<'a>) {
        if let Some(parsed) = self.written().subscript_of(bare(node.kid(0)).pos())
            && let name = callee_name(parsed.kid(1))
            && name.as_ident() == Some(Name::LEN)
            && matches!(arguments(parsed.kid(1))[..], [array] if written_alike(array, parsed.kid(0)))
        {
            let warning = Problem::warning(Code::IndexOutOfBounds, name.pos(), PAST_THE_END);
            self.report(warning.note("the program fails when it gets here").help("`high` gives the last index"));
        }
    }

    /// A subscript of a string, a seq or an open array.
    pub(super) fn lint_sequence_index(&mut self, call: Node<'a>) {
        let [_, container, index] = call.parts();
        let message: String = match self.constant(index) {
            Some(value) if value < 0 && self.is_settled(index) => {
                format!("index {value} is out of bounds: the first index is 0")
            }
            Some(value) => match self.length_below(container, value) {
                Some(length) if self.is_settled(index) => {
                    format!("index {value} is out of bounds: the length is {length}")
                }
                _ => return,
            },
            None if self.is_length_of(bare(index), container) => PAST_THE_END.to_owned(),
            None => return,
        };
        if self.is_written_index(index) {
            let warning = Problem::warning(Code::IndexOutOfBounds, bare(index).pos(), message);
            let counts_back: bool = self.constant(index).is_none_or(|value| value < 0);
            let warning = warning.note("the program fails when it gets here");
            self.report(if counts_back { warning.help("`[^1]` is the last element") } else { warning });
        }
    }

    fn is_written_index(&mut self, index: Node<'a>) -> bool {
        self.written().around(bare(index).pos(), Tag::At).is_some()
    }

    fn is_length_of(&mut self, node: Node<'a>, container: Node<'a>) -> bool {
        same(node.kid(1), container) && self.system_routine(node) == Some(b"len") && self.is_pure(container)
    }

    /// The length of a literal, or of an immutable that holds one, if `index` is past its end.
    fn length_below(&mut self, container: Node<'a>, index: i128) -> Option<usize> {
        let decl: Node<'a> = self.decl_of(container);
        let is_fixed: bool = matches!(decl.tag(), Tag::Let | Tag::GlobalLet | Tag::Const);
        let value: Node<'a> = bare(if is_fixed { Local::of(decl).value } else { container });
        let text: Option<Name> = value.peel(Tag::Suffixed).as_string();
        let length: usize = match text {
            Some(text) => self.program.names().bytes(text).len(),
            None if value.kid(1).is(Tag::ArrayConstr) && self.system_routine(value) == Some(b"@") => {
                value.kid(1).kids_from(1).len()
            }
            None => return None,
        };
        let may_be_guarded = |linter: &mut Self| decl.declared_sym().is_some_and(|sym| linter.is_tested(sym));
        (index >= length as i128 && !may_be_guarded(self)).then_some(length)
    }
}
