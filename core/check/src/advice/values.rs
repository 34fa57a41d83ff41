//! How to turn a value into one of the type that is wanted.

use aowlsem_ir::{Classify, Signature, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use crate::checker::{Checker, Typed};

pub(super) fn is_integer(ty: Node<'_>) -> bool {
    matches!(ty.tag(), Tag::Int | Tag::UInt)
}

pub(super) fn is_number(ty: Node<'_>) -> bool {
    is_integer(ty) || ty.is(Tag::Float)
}

impl<'a> Checker<'a> {
    /// What makes `value` fit where a `wanted` belongs.
    #[cold]
    pub fn conversion_help(&mut self, value: Typed<'a>, wanted: Node<'a>) -> Option<String> {
        let (given, wanted): (Node<'a>, Node<'a>) = (value.ty.unmodified(), wanted.unmodified());
        let (operand, target): (String, String) = (self.operand_text(value.node), self.show_type(wanted));
        let text: Option<String> = value.node.as_string().map(|text| self.show_name(text));
        let (is_from_enum, is_to_enum) = (self.structure(given).is_enum(), self.structure(wanted).is_enum());
        let has_text_form: bool = is_number(given) || is_from_enum || matches!(given.tag(), Tag::Bool | Tag::Char);
        Some(match (given.tag(), wanted.tag()) {
            _ if given.same_as(wanted) => return None,
            (Tag::Float, Tag::Int | Tag::UInt) => format!("`{target}({operand})` converts it, and drops the fraction"),
            (_, Tag::Bool) if value.node.is(Tag::IntLit) => "write `true` or `false`".to_owned(),
            (Tag::Int | Tag::UInt, Tag::Bool) => format!("compare it, as in `{operand} != 0`"),
            _ if matches!(value.node.tag(), Tag::CharLit | Tag::IntLit) && wanted.is_string() => {
                "a string is written in double quotes".to_owned()
            }
            (_, Tag::Char) if text.as_ref().is_some_and(|text| text.len() == 1) => {
                "a `char` is written in single quotes".to_owned()
            }
            _ if wanted.is_string() && has_text_form => "`$` in front of it turns it into a string".to_owned(),
            _ if is_number(wanted) && text.is_some_and(|text| text.parse::<f64>().is_ok_and(f64::is_finite)) => {
                "a number is written without quotes".to_owned()
            }
            (_, Tag::Int) if is_from_enum || given.is(Tag::Char) => format!("`ord({operand})` gives its number"),
            (Tag::Array, _)
                if self.element_behind_aliases(wanted, Sym::SEQ).is_some_and(|ty| ty.same_as(given.kid(0))) =>
            {
                "`@` in front of an array makes a seq".to_owned()
            }
            (Tag::TypeDesc, _) if given.kid(0).same_as(wanted) => self.construction_help(wanted)?,
            _ if given.is_routine_type() && Signature::of(given).result.same_as(wanted) => {
                "to use its result, call it: put its arguments after it, in parentheses".to_owned()
            }
            _ if (is_number(given) && is_number(wanted))
                || (is_integer(given) && is_to_enum)
                || self.is_explicitly_convertible(given, wanted) =>
            {
                format!("convert it: `{target}({operand})`")
            }
            _ => return None,
        })
    }

    /// Whether the types differ only by `distinct`, or `wanted` inherits from `given`.
    fn is_explicitly_convertible(&mut self, given: Node<'a>, wanted: Node<'a>) -> bool {
        let ((from, is_from_distinct), (to, is_to_distinct)) = (self.distinct_base(given), self.distinct_base(wanted));
        if is_from_distinct || is_to_distinct {
            return from.same_as(to);
        }
        let objects: Option<(Sym, Sym)> = wanted.pointee().as_sym().zip(given.pointee().as_sym());
        given.tag() == wanted.tag() && objects.is_some_and(|(heir, base)| self.inherits_from(heir, base))
    }

    /// A name or a number as it is written; `...` for anything longer.
    pub(super) fn operand_text(&mut self, value: Node<'a>) -> String {
        let is_short: bool = matches!(value.tag(), Tag::Sym | Tag::IntLit | Tag::FloatLit);
        Some(self.show_type(value)).filter(|text| is_short && !text.contains('`')).unwrap_or("...".to_owned())
    }

    /// How to write `target(...)`, which is no conversion, so that it means what it looks like.
    #[cold]
    pub fn construction_help(&mut self, target: Node<'a>) -> Option<String> {
        let name: String = self.show_type(target);
        if name == "range" {
            return Some("a loop counts with `..<`, as in `for i in 0 ..< n`".to_owned());
        }
        let first: Node<'a> = *self.object_type(target).filter(|_| !target.is_string())?.body.fields().first()?;
        let field: String = self.show_type(first.kid(0));
        Some(format!("to make an object, name each field with a colon: `{name}({field}: ...)`"))
    }
}
