//! Constants that miss their range or overlap: in loops, sets and conversions.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_nif::{Node, Pos, Tag};

use super::Linter;
use super::operands::{bare, number, same};
use super::written::{arguments, start_of};
use crate::errors::Problem;

impl<'a> Linter<'_, 'a> {
    pub(super) fn lint_for(&mut self, node: Node<'a>) {
        let call: Node<'a> = bare(node.kid(0));
        let [_, from, to] = call.parts();
        let (Some(first), Some(last)) = (self.ordinal(from), self.ordinal(to)) else { return };
        let (is_empty, help): (bool, &str) = match self.system_routine(call) {
            Some(b".." | b"countup") => (first > last, "use `countdown` to count down"),
            Some(b"..<") if first == last => (true, "`..<` leaves out its end, and `..` includes it"),
            Some(b"..<") => (first > last, "use `countdown` to count down"),
            Some(b"countdown") => (first < last, "`countdown` takes the higher bound first"),
            _ => return,
        };
        if is_empty
            && let [parsed_from, parsed_to, ..] = self.written().call(call).map(arguments).unwrap_or_default()[..]
            && self.is_spelled_out(from, parsed_from)
            && self.is_spelled_out(to, parsed_to)
        {
            let warning = Problem::warning(Code::EmptyRange, call.pos(), "this range is empty, so the loop never runs");
            self.report(warning.help(help));
        }
    }

    /// Whether the user wrote `value`, in `parsed`, as a literal or as the name of an enum's member.
    fn is_spelled_out(&mut self, value: Node<'a>, parsed: Node<'a>) -> bool {
        match bare(value).as_sym() {
            Some(sym) => parsed.as_ident() == Some(self.program.base_name(sym)),
            None => self.is_written_literal(value),
        }
    }

    pub(super) fn lint_set(&mut self, node: Node<'a>) {
        let elements: &[Node<'a>] = node.kids_from(1);
        let mut spans: Vec<(i128, i128, usize)> = Vec::new();
        let mut repeats: Vec<(usize, usize)> = Vec::new();
        for (index, &element) in elements.iter().enumerate() {
            let [from, to] = element.ends();
            match self.ordinal(from).zip(self.ordinal(to)) {
                Some((first, last)) if first <= last => spans.push((first, last, index)),
                Some(_) => {}
                None => {
                    let earlier: Option<usize> = elements[..index].iter().position(|&other| same(other, element));
                    repeats.extend(earlier.filter(|_| self.is_pure(element)).map(|earlier| (earlier, index)));
                }
            }
        }
        spans.sort_unstable();
        let mut furthest: Option<(i128, usize)> = None;
        for (first, last, index) in spans {
            if let Some((_, other)) = furthest.filter(|&(end, _)| first <= end) {
                repeats.push((other.min(index), other.max(index)));
            }
            furthest = furthest.max(Some((last, index)));
        }
        for (earlier, later) in repeats {
            if let (Some(first), Some(again)) = (self.written_element(node, earlier), self.written_element(node, later))
            {
                let warning = Problem::warning(Code::RepeatedSetElement, again, "the set already has this element");
                self.report(warning.label(first, "first listed here"));
            }
        }
    }

    /// Where an element of a set stands, if the user spelled it out.
    fn written_element(&mut self, set: Node<'a>, index: usize) -> Option<Pos> {
        let list: Node<'a> = self.written().tree(set.pos(), Tag::Curly)?;
        let (element, parsed) = (set.kid(index + 1), list.kid(index));
        let [from, to] = element.ends();
        let (parsed_from, parsed_to) =
            if element.is(Tag::Range) { (parsed.kid(1), parsed.kid(2)) } else { (parsed, parsed) };
        let is_plain: bool = self.is_spelled_out(from, parsed_from) && self.is_spelled_out(to, parsed_to);
        (is_plain && list.kids().len() + 1 == set.kids().len()).then(|| start_of(parsed))
    }

    pub(super) fn lint_conversion(&mut self, node: Node<'a>) {
        let [ty, operand] = node.parts();
        // A C type's range differs between platforms.
        if let Some(value) = number(operand).filter(|_| ty.is(Tag::RangeType) || ty.kids().len() <= 1)
            && let Some((first, last)) = self.program.bounds(ty).filter(|_| !ty.is(Tag::Bool))
            && !(first..=last).contains(&value)
            && self.is_written_literal(operand)
            && [Tag::Call, Tag::Cmd, Tag::Dot].into_iter().any(|tag| self.written().tree(node.pos(), tag).is_some())
        {
            let name: String = self.program.show_type(ty);
            let message: String = format!("{value} is outside the range of `{name}`, `{first}..{last}`");
            let warning = Problem::warning(Code::LiteralOutOfRange, bare(operand).pos(), message);
            let help: String = format!("write `cast[{name}](...)` if you want its low bits");
            self.report(if matches!(ty.tag(), Tag::Int | Tag::UInt | Tag::Char) {
                warning.help(help)
            } else {
                warning
            });
        }
    }
}
