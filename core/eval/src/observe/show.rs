//! Values as a trace prints them, much as Nimony code would write them.

use aowlsem_nif::float_text;
use rustc_hash::FxHashSet;

use crate::failure::Outcome;
use crate::machine::{Machine, with_stack};
use crate::types::Ty;
use crate::values::View;

/// Unless the trace is full, a value stops after this many members of a list, bytes of a string, and levels.
const SHORT: Bounds = Bounds { members: 8, text: 40, depth: 3 };
const FULL: Bounds = Bounds { members: u64::MAX, text: usize::MAX, depth: usize::MAX };

#[derive(Clone, Copy)]
struct Bounds {
    members: u64,
    text: usize,
    depth: usize,
}

struct Printer<'p, 'm, 'a> {
    machine: &'p mut Machine<'m, 'a>,
    bounds: Bounds,
    /// The cells that have been printed, each of which is printed once.
    cells: FxHashSet<u64>,
    text: String,
}

impl Machine<'_, '_> {
    pub(super) fn show_value(&mut self, ty: Ty, address: u64) -> String {
        let bounds: Bounds = if self.state.options.trace.full { FULL } else { SHORT };
        let mut printer = Printer { machine: self, bounds, cells: FxHashSet::default(), text: String::new() };
        printer.value(ty, address, 0);
        printer.text
    }
}

impl<'a> Printer<'_, '_, 'a> {
    fn value(&mut self, ty: Ty, address: u64, depth: usize) {
        let view: Outcome<View<'a>> = self.machine.view(ty, address);
        with_stack(|| self.view(ty, view, depth));
    }

    fn list(&mut self, [open, close]: [&str; 2], count: u64, depth: usize, mut member: impl FnMut(&mut Self, u64)) {
        let shown: u64 = if depth < self.bounds.depth { count.min(self.bounds.members) } else { 0 };
        self.text.push_str(open);
        for index in 0..count.min(shown.saturating_add(1)) {
            self.text.push_str(if index > 0 { ", " } else { "" });
            if index < shown { member(self, index) } else { self.text.push('…') }
        }
        self.text.push_str(close);
    }

    fn view(&mut self, ty: Ty, view: Outcome<View<'a>>, depth: usize) {
        // An `out` parameter may hold anything.
        let Ok(view) = view else { return self.text.push('?') };
        let word: String = match view {
            View::Void => return,
            View::Bool(value) => value.to_string(),
            View::Char(value) => format!("'{}'", value.escape_ascii()),
            View::Int(value) | View::Enum(None, value) => value.to_string(),
            View::UInt(value) => value.to_string(),
            View::Float(value) if !value.is_finite() => value.to_string().to_lowercase(),
            View::Float(value) if self.machine.state.types[ty].size == 4 => format!("{:?}", value as f32),
            View::Float(value) => float_text(value).to_lowercase(),
            View::Enum(Some(sym), _) | View::Routine(Some(sym)) => self.machine.program().show_sym(sym),
            View::Text(text) => {
                let shown = String::from_utf8_lossy(&text[..text.len().min(self.bounds.text)]);
                format!("{shown:?}{}", if text.len() > self.bounds.text { "…" } else { "" })
            }
            View::Nil => "nil".to_owned(),
            View::Pointer | View::Routine(None) => "<pointer>".to_owned(),
            View::Ref { cell, .. } if !self.cells.insert(cell) => "<shared>".to_owned(),
            View::Ref { ty, address, .. } | View::Borrow(ty, address) => return self.value(ty, address, depth),
            View::Set { element, ordinals } => {
                return self.list(["{", "}"], ordinals.len() as u64, 0, |this, index| {
                    let view: Outcome<View<'a>> = this.machine.view_scalar(element, ordinals[index as usize]);
                    this.view(element, view, depth);
                });
            }
            View::List { is_seq, element, start, count } => {
                let size = u64::from(self.machine.state.types[element].size);
                let member = |this: &mut Self, index: u64| this.value(element, start + index * size, depth + 1);
                return self.list([if is_seq { "@[" } else { "[" }, "]"], count, depth, member);
            }
            View::Record { name, fields } => {
                let open: String = name.map(|name| self.machine.program().show_sym(name)).unwrap_or_default() + "(";
                return self.list([&open, ")"], fields.len() as u64, depth, |this, index| {
                    let (field, address, _) = fields[index as usize];
                    let label: Option<String> = field.name.map(|name| this.machine.program().show_name(name));
                    this.text.extend(label.map(|label| format!("{}: ", label.trim_start_matches('`'))));
                    this.value(field.ty, address, depth + 1);
                });
            }
        };
        self.text.push_str(&word);
    }
}
