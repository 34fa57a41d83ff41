//! Watching a run: the call trace, the profile, and the record in NIF.

mod record;
mod show;

use std::rc::Rc;

use aowlsem_nif::{Name, Node, Pos, Sym};
use rustc_hash::FxHashMap;

use crate::failure::Outcome;
use crate::ids::{Table, define_id};
use crate::ir::Width;
use crate::machine::Machine;
use crate::types::Ty;

define_id! {
    EventId;
}

#[derive(Clone, Copy)]
pub enum Owner {
    Routine(Sym),
    Module(Name),
}

/// A tree in a checked file: its number, in document order, among the trees of its owner, which is itself 0.
#[derive(Clone, Copy)]
pub struct At {
    pub owner: Owner,
    pub index: u32,
}

/// The operands of an event are the addresses of its values.
#[derive(Clone)]
pub enum Event {
    CallSite {
        pos: Pos,
        is_library: bool,
    },
    Enter {
        routine: Sym,
        is_library: bool,
        at: Option<At>,
        params: Rc<[(Name, Ty, Option<At>)]>,
    },
    /// The second operand is the error code.
    Leave {
        result: Ty,
        raises: bool,
    },
    Suspend,
    Bind {
        name: Name,
        ty: Ty,
        at: At,
    },
    Turn {
        at: At,
    },
    /// The operand is the cell itself.
    Release,
}

/// How a call ends.
#[derive(Clone, Copy)]
enum Ending {
    Value(Ty, u64),
    Error(u64),
    Suspended,
}

#[derive(Default)]
pub struct Observer {
    pub events: Table<EventId, Event>,
    /// For each owner, the number of each tree in it, both by the address of their children.
    indices: FxHashMap<u64, FxHashMap<u64, u32>>,
    run: Run,
}

#[derive(Default)]
struct Run {
    site: Pos,
    site_is_library: bool,
    /// The calls in progress; none for one that is left out.
    calls: Vec<Option<(Sym, Option<At>)>>,
    depth: usize,
    max_depth: usize,
    call_count: u64,
    totals: FxHashMap<Sym, Totals>,
    record: record::Record,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    calls: u64,
    /// The calls that were made while it was running.
    calls_within: u64,
    active: u32,
    count_at_entry: u64,
}

impl Observer {
    pub fn restart(&mut self) {
        self.run = Run::default();
    }

    pub fn index_within(&mut self, owner: Node<'_>, node: Node<'_>) -> Option<u32> {
        let indices: &FxHashMap<u64, u32> = self.indices.entry(owner.bits()).or_insert_with(|| {
            let (mut indices, mut count) = (FxHashMap::default(), 0);
            owner.walk(&mut |node| {
                indices.extend((!node.kids().is_empty()).then(|| (node.bits(), count)));
                count += u32::from(node.is_tree());
            });
            indices
        });
        indices.get(&node.bits()).copied()
    }
}

impl Machine<'_, '_> {
    pub fn observe(&mut self, event: EventId, args: &[u64]) -> Outcome<()> {
        let run: &mut Run = &mut self.state.observer.run;
        match self.state.observer.events[event].clone() {
            Event::CallSite { pos, is_library } => (run.site, run.site_is_library) = (pos, is_library),
            Event::Enter { routine, is_library, at, params } => {
                let program = self.source.program();
                let is_hook: bool = aowlsem_ir::Hook::named(program.base_name(routine)).is_some();
                let is_hidden: bool = is_library && (run.site_is_library || is_hook || !run.site.is_known());
                run.calls.push((!is_hidden).then_some((routine, at)));
                if !is_hidden {
                    self.enter_call(routine, at, &params, args)?;
                }
            }
            Event::Leave { result, raises } => {
                match if raises { self.state.memory.load(Width::W64, args[1])? } else { 0 } {
                    0 => self.leave_call(Ending::Value(result, args[0]))?,
                    code => self.leave_call(Ending::Error(code))?,
                }
            }
            Event::Suspend => self.leave_call(Ending::Suspended)?,
            Event::Bind { name, ty, at } => self.record_binding(name, ty, Some(at), args[0])?,
            Event::Turn { at } => self.record_turn(at)?,
            Event::Release => run.record.forget_cell(args[0]),
        }
        Ok(())
    }

    fn is_traced_at(&self, depth: usize) -> bool {
        let trace = self.state.options.trace;
        trace.calls && trace.depth.is_none_or(|limit| depth < limit)
    }

    fn enter_call(
        &mut self,
        routine: Sym,
        at: Option<At>,
        params: &[(Name, Ty, Option<At>)],
        args: &[u64],
    ) -> Outcome<()> {
        let run: &mut Run = &mut self.state.observer.run;
        let (depth, site) = (run.depth, run.site);
        (run.depth, run.max_depth, run.call_count) = (depth + 1, run.max_depth.max(depth + 1), run.call_count + 1);
        let totals: &mut Totals = run.totals.entry(routine).or_default();
        if totals.active == 0 {
            totals.count_at_entry = run.call_count;
        }
        (totals.calls, totals.active) = (totals.calls + 1, totals.active + 1);
        if self.is_traced_at(depth) {
            let shown: Vec<String> =
                params.iter().zip(args).map(|(param, &arg)| self.show_value(param.1, arg)).collect();
            let program = self.source.program();
            let line: String =
                program.positions().place(site).map(|place| format!(" :{}", place.line)).unwrap_or_default();
            self.host.trace(&format!("{}→ {}({}){line}", indent(depth), program.show_sym(routine), shown.join(", ")));
        }
        self.record_entry(routine, at)?;
        params.iter().zip(args).try_for_each(|(&(name, ty, at), &arg)| self.record_binding(name, ty, at, arg))
    }

    fn leave_call(&mut self, ending: Ending) -> Outcome<()> {
        let run: &mut Run = &mut self.state.observer.run;
        let Some((routine, at)) = run.calls.pop().flatten() else { return Ok(()) };
        run.depth -= 1;
        let (depth, totals) = (run.depth, run.totals.entry(routine).or_default());
        totals.active -= 1;
        if totals.active == 0 {
            totals.calls_within += run.call_count - totals.count_at_entry;
        }
        if self.is_traced_at(depth) {
            let shown: String = match ending {
                Ending::Value(ty, address) => self.show_value(ty, address),
                Ending::Error(code) => format!("raises {}", self.error_name(code)),
                Ending::Suspended => "suspends".to_owned(),
            };
            self.host.trace(format!("{}← {shown}", indent(depth)).trim_end());
        }
        self.record_ending(at, ending)
    }

    /// Prints the totals and closes the record, however the run ended.
    pub fn finish_observing(&mut self) -> Outcome<()> {
        let (trace, run) = (self.state.options.trace, &self.state.observer.run);
        if trace.profile {
            let program = self.source.program();
            let mut rows: Vec<(u64, u64, String)> = Vec::new();
            for (&routine, totals) in &run.totals {
                let unfinished: u64 = if totals.active > 0 { run.call_count - totals.count_at_entry } else { 0 };
                let pos: Pos = aowlsem_ir::Routine::of(program.decl(routine)).params.pos();
                let place = program
                    .positions()
                    .place(pos)
                    .map(|place| format!("  {}:{}", program.show_name(place.file), place.line));
                rows.push((
                    totals.calls,
                    totals.calls_within + unfinished,
                    program.show_sym(routine) + &place.unwrap_or_default(),
                ));
            }
            rows.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.2.cmp(&b.2)).then(b.1.cmp(&a.1)));
            self.host.trace(&format!("{:>10} {:>10}  routine", "calls", "within"));
            rows.iter().for_each(|(calls, within, name)| self.host.trace(&format!("{calls:>10} {within:>10}  {name}")));
        }
        if trace.calls || trace.profile {
            self.host.trace(&format!("-- trace: {} calls, max depth {}", run.call_count, run.max_depth));
        }
        self.close_record()
    }
}

/// Past some depth the indentation stops growing, so that a deep recursion does not print its square.
fn indent(depth: usize) -> String {
    const MAX_INDENT: usize = 100;
    if depth > MAX_INDENT { format!("{}[{depth}] ", "  ".repeat(MAX_INDENT)) } else { "  ".repeat(depth) }
}
