//! The run as NIF. It is a flat list, so that it streams and no reader needs a deep stack.

use std::hash::BuildHasher;
use std::io::Write;

use aowlsem_nif::{Name, Sym, float_text};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{At, Ending, Owner};
use crate::failure::{Outcome, invalid};
use crate::machine::{Machine, with_stack};
use crate::types::Ty;
use crate::values::View;

const HEADER: &[u8] = b"(.nif27)\n(run";
/// Values nest at most this deeply, apart from through refs.
const MAX_DEPTH: usize = 1_000;

#[derive(Default)]
pub struct Record {
    has_started: bool,
    cells: FxHashMap<u64, Cell>,
    cell_count: u64,
}

struct Cell {
    number: u64,
    /// A hash of the value that was last written for it.
    written: Option<u64>,
}

impl Record {
    pub fn forget_cell(&mut self, address: u64) {
        self.cells.remove(&address);
    }
}

/// One entry, and the cells that it mentions.
#[derive(Default)]
struct Entry {
    text: Vec<u8>,
    cells: Vec<(u64, Ty, u64)>,
}

impl Entry {
    fn put(&mut self, text: impl std::fmt::Display) {
        write!(self.text, "{text}").expect("a vector takes any text");
    }

    fn quoted(&mut self, quote: char, text: &[u8]) {
        self.put(format_args!(" {quote}"));
        for &byte in text {
            match byte {
                _ if byte < b' ' || b"()[]{}~#'\"\\:@".contains(&byte) => self.put(format_args!("\\{byte:02X}")),
                _ => self.text.push(byte),
            }
        }
        self.put(quote);
    }
}

impl<'a> Machine<'_, 'a> {
    fn send(&mut self, text: &[u8]) -> Outcome<()> {
        let header: &[u8] =
            if std::mem::replace(&mut self.state.observer.run.record.has_started, true) { b"" } else { HEADER };
        self.host
            .record(header)
            .and_then(|()| self.host.record(text))
            .or_else(|error| invalid(format!("cannot record the run: {error}")))
    }

    /// Writes `(tag "name" (at …) value)`, after the cells that the value reaches.
    fn write_entry(&mut self, tag: &str, name: Option<Name>, at: Option<At>, value: Option<(Ty, u64)>) -> Outcome<()> {
        if !self.state.options.record {
            return Ok(());
        }
        let (mut entry, program) = (Entry::default(), self.source.program());
        entry.put(format_args!("\n ({tag}"));
        name.into_iter().for_each(|name| entry.quoted('"', program.names().bytes(name)));
        if let Some(At { owner, index }) = at {
            entry.put(" (at");
            match owner {
                Owner::Routine(sym) => {
                    entry.put(format_args!(" {}", program.pools.show(aowlsem_nif::Node::sym(sym, Default::default()))))
                }
                Owner::Module(module) => entry.quoted('"', program.names().bytes(module)),
            }
            entry.put(format_args!(" {index})"));
        }
        value.into_iter().for_each(|(ty, address)| self.put_value(&mut entry, ty, address, 0));
        entry.put(')');
        self.write_cells(entry.cells)?;
        self.send(&entry.text)
    }

    /// A cell is written once. When it is met again, it is written as a `change` if it has changed.
    fn write_cells(&mut self, mut pending: Vec<(u64, Ty, u64)>) -> Outcome<()> {
        while let Some((cell, ty, address)) = pending.pop() {
            let mut value = Entry::default();
            self.put_value(&mut value, ty, address, 0);
            let hash: u64 = FxBuildHasher.hash_one(&value.text);
            let Some(cell) = self.state.observer.run.record.cells.get_mut(&cell) else { continue };
            let tag: &str = match cell.written.replace(hash) {
                None => "cell",
                Some(old) if old != hash => "change",
                Some(_) => continue,
            };
            let text: Vec<u8> = [format!("\n ({tag} {}", cell.number).as_bytes(), &value.text, b")"].concat();
            self.send(&text)?;
            pending.append(&mut value.cells);
        }
        Ok(())
    }

    fn put_value(&mut self, entry: &mut Entry, ty: Ty, address: u64, depth: usize) {
        let view: Option<View<'a>> = self.view(ty, address).ok().filter(|_| depth < MAX_DEPTH);
        with_stack(|| self.put_view(entry, view, depth));
    }

    fn put_named(&mut self, entry: &mut Entry, tag: &str, name: Name) {
        entry.put(format_args!(" ({tag}"));
        entry.quoted('"', self.program().names().bytes(name));
    }

    fn put_view(&mut self, entry: &mut Entry, view: Option<View<'a>>, depth: usize) {
        let Some(view) = view else { return entry.put(" (unknown)") };
        match view {
            View::Void => return,
            View::Bool(value) => entry.put(format_args!(" ({value}")),
            View::Char(value) => return entry.quoted('\'', &[value]),
            View::Int(value) | View::Enum(None, value) => return entry.put(format_args!(" {value}")),
            View::UInt(value) => return entry.put(format_args!(" {value}u")),
            View::Float(value) if value.is_finite() => return entry.put(format_args!(" {}", float_text(value))),
            View::Float(value) => entry.put(if value.is_nan() {
                " (nan"
            } else if value > 0.0 {
                " (inf"
            } else {
                " (neginf"
            }),
            View::Text(text) => return entry.quoted('"', &text),
            View::Enum(Some(sym), _) | View::Routine(Some(sym)) => {
                let name: Name = self.program().base_name(sym);
                self.put_named(entry, if matches!(view, View::Enum(..)) { "enum" } else { "proc" }, name);
            }
            View::Nil => entry.put(" (nil"),
            View::Pointer | View::Routine(None) => entry.put(" (pointer"),
            View::Borrow(ty, address) => return self.put_value(entry, ty, address, depth + 1),
            View::Ref { cell, ty, address } => {
                let record: &mut Record = &mut self.state.observer.run.record;
                let known: &Cell = record.cells.entry(cell).or_insert_with(|| {
                    record.cell_count += 1;
                    Cell { number: record.cell_count, written: None }
                });
                entry.put(format_args!(" (ref {}", known.number));
                entry.cells.push((cell, ty, address));
            }
            View::Set { element, ordinals } => {
                entry.put(" (set");
                for ordinal in ordinals {
                    let member: Option<View<'a>> = self.view_scalar(element, ordinal).ok();
                    self.put_view(entry, member, depth + 1);
                }
            }
            View::List { is_seq, element, start, count } => {
                entry.put(if is_seq { " (seq" } else { " (array" });
                let size = u64::from(self.state.types[element].size);
                (0..count).for_each(|index| self.put_value(entry, element, start + index * size, depth + 1));
            }
            View::Record { name, fields } => {
                match name.map(|name| self.program().show_sym(name)) {
                    Some(name) => {
                        entry.put(" (object");
                        entry.quoted('"', name.as_bytes());
                    }
                    None => entry.put(" (tuple"),
                }
                for (field, address, _) in fields {
                    field.name.into_iter().for_each(|name| self.put_named(entry, "kv", name));
                    self.put_value(entry, field.ty, address, depth + 1);
                    entry.put(if field.name.is_some() { ")" } else { "" });
                }
            }
        }
        entry.put(')');
    }

    pub(super) fn record_entry(&mut self, routine: Sym, at: Option<At>) -> Outcome<()> {
        let name: Name = self.program().base_name(routine);
        self.write_entry("call", Some(name), at, None)
    }

    pub(super) fn record_ending(&mut self, at: Option<At>, ending: Ending) -> Outcome<()> {
        match ending {
            Ending::Value(ty, address) => self.write_entry("result", None, at, Some((ty, address))),
            Ending::Error(code) => {
                let name: String = self.error_name(code);
                let name: Name = self.program().intern(name);
                self.write_entry("raise", Some(name), at, None)
            }
            Ending::Suspended => self.write_entry("suspend", None, at, None),
        }
    }

    pub(super) fn record_binding(&mut self, name: Name, ty: Ty, at: Option<At>, address: u64) -> Outcome<()> {
        self.write_entry("bind", Some(name), at, Some((ty, address)))
    }

    pub(super) fn record_turn(&mut self, at: At) -> Outcome<()> {
        self.write_entry("turn", None, Some(at), None)
    }

    pub(super) fn close_record(&mut self) -> Outcome<()> {
        if self.state.options.record { self.send(b")\n") } else { Ok(()) }
    }
}
