//! What to do when no overload of a well-known routine takes the operands.

use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Tag};

use super::values::{is_integer, is_number};
use crate::checker::{Checker, Typed};

impl<'a> Checker<'a> {
    /// Help for a failed call of `name` that follows from the types of its arguments alone.
    #[cold]
    pub fn operand_help(&mut self, name: &str, args: &[Typed<'a>]) -> Option<String> {
        let types: Vec<Node<'a>> = args.iter().map(|arg| arg.ty.unmodified()).collect();
        if let Some(&open) = types.iter().find(|&&ty| self.decl_of(ty).is(Tag::TypeVar)) {
            let open: String = self.show_type(open);
            return Some(format!(
                "a generic is checked before `{open}` is known: constrain `{open}` by a concept that has `{name}`, \
                 or mark the routine `{{.untyped.}}`"
            ));
        }
        let is_operator: bool = !name.starts_with(|first: char| first.is_alphabetic() || first == '[');
        let is_arithmetic: bool = is_operator || matches!(name, "div" | "mod" | "min" | "max");
        Some(match (name, &types[..]) {
            ("$", &[ty]) => format!("declare ``proc `$`(x: {}): string``", self.show_type(ty)),
            ("write", &[file, ty]) if file.is(Tag::Ref) => {
                format!("turn it into a string first, or declare `proc write(f: File, x: {})`", self.show_type(ty))
            }
            ("+", &[left, right]) if left.is_string() && right.is_string() => "strings are joined with `&`".to_owned(),
            ("+", &[left, right]) if left.is_string() || right.is_string() => {
                "strings are joined with `&`, and `$` turns a value into one".to_owned()
            }
            ("/", &[left, right]) if is_integer(left) && is_integer(right) => {
                "divide integers with `div`, or convert both with `float(...)`".to_owned()
            }
            ("div", &[left, right]) if left.is(Tag::Float) || right.is(Tag::Float) => {
                "floats are divided with `/`".to_owned()
            }
            ("<" | "<=", _) if args.iter().any(|arg| matches!(arg.node.tag(), Tag::Lt | Tag::Le)) => {
                "comparisons do not chain: write `a < b and b < c`".to_owned()
            }
            ("&", &[left, right]) if left.is_string() != right.is_string() => {
                let (other, string) = if left.is_string() { (args[1], left) } else { (args[0], right) };
                self.conversion_help(other, string)?
            }
            (_, &[left, right]) if is_arithmetic && is_number(left) && is_number(right) && !left.same_as(right) => {
                let widens_left: bool = right.is(Tag::Float) && !left.is(Tag::Float) && !name.ends_with('=');
                let (value, target) = if widens_left { (args[0], right) } else { (args[1], left) };
                let (target, operand) = (self.show_type(target), self.operand_text(value.node));
                format!("both sides need one type: convert one, as in `{target}({operand})`")
            }
            (_, &[left, right]) if is_arithmetic && left.same_as(right) && self.distinct_base(left).1 => {
                let ty: String = self.show_type(left);
                format!("a distinct type has no operators of its own: declare `{name}` for `{ty}` with `{{.borrow.}}`")
            }
            _ => return None,
        })
    }
}
