//! Records how the expressions on one line get their types, for `aowlsem explain`.
//!
//! The checker calls in at two places, each behind a test of `Checker::recorder`: `recorded_expr` wraps `expr`, and
//! `calls::record` reports each overload resolution. `steps` words what they saw.

mod steps;

use aowlsem_diag::{Derivation, Explained, Location, Rule};
use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, Pos, Tag};
use rustc_hash::FxHashSet;

use crate::checker::{Allow, Checker, Phase, Typed};
use crate::module::WrittenPlaces;

/// A derivation inside the checker.
pub type Step = Derivation<Pos>;

/// How many templates deep an expansion is followed.
const SHOWN_EXPANSIONS: u32 = 2;

#[derive(Default)]
pub struct Recorder<'a> {
    /// The positions of what is written on the line, in the first `files_seen` parsed files.
    on_line: FxHashSet<Pos>,
    files_seen: usize,
    /// The calls of `expr` that are under way, outermost first.
    open: Vec<Frame<'a>>,
    found: Vec<Finding<'a>>,
}

struct Frame<'a> {
    node: Node<'a>,
    trace_depth: usize,
    template_depth: u32,
    /// The template depth of the outermost frame that is being recorded, if this one is.
    recorded_from: Option<u32>,
    parts: Vec<Part<'a>>,
    /// What overload resolution has reported, each with how many parts came before it.
    resolutions: Vec<(usize, Step)>,
}

/// A checked part of an expression.
struct Part<'a> {
    written: Node<'a>,
    value: Typed<'a>,
    is_expansion: bool,
    step: Step,
}

struct Finding<'a> {
    node: Node<'a>,
    /// The position of its checked form.
    checked_pos: Pos,
    /// The uses of generics and templates that this copy of the expression is checked for.
    trace: Vec<Pos>,
    has_error: bool,
    depth: usize,
    step: Step,
}

/// Whether `node` only groups or declares what a question may be about.
fn is_container(node: Node<'_>) -> bool {
    node.is_routine() || matches!(node.tag(), Tag::Stmts | Tag::Scope | Tag::Type | Tag::Result)
}

impl<'a> Checker<'a> {
    /// `expr`, while a line is being explained.
    #[cold]
    #[inline(never)]
    pub fn recorded_expr(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        self.find_line();
        let (trace_depth, template_depth) = (self.trace.len(), self.template_depth);
        let is_asked: bool = self.is_on_line(node.pos()) && !is_container(node);
        let recorder: &mut Recorder<'a> = self.recorder();
        let inherited: Option<u32> = recorder.open.last().and_then(|outer| outer.recorded_from);
        let recorded_from: Option<u32> =
            inherited.filter(|from| template_depth <= from + SHOWN_EXPANSIONS).or(is_asked.then_some(template_depth));
        let (parts, resolutions) = Default::default();
        recorder.open.push(Frame { node, trace_depth, template_depth, recorded_from, parts, resolutions });
        let value: Typed<'a> = self.expr_by_tag(node, expected, allow);
        let frame: Option<Frame<'a>> = self.recorder().open.pop();
        let is_postponed: bool = self.phase < Phase::Bodies && node.is_tree() && value.node.is_identical(node);
        if let Some(frame) = frame.filter(|_| recorded_from.is_some() && !is_postponed) {
            let step: Step = self.step_of(frame, value, expected);
            if is_asked {
                self.note_finding(node, value, step.clone());
            }
            if let Some(outer) = self.recorder().open.last_mut().filter(|outer| outer.recorded_from.is_some()) {
                let is_expansion: bool = template_depth > outer.template_depth;
                outer.parts.push(Part { written: node, value, is_expansion, step });
            }
        }
        value
    }

    fn recorder(&mut self) -> &mut Recorder<'a> {
        self.recorder.get_or_insert_default()
    }

    /// Whether the expression at hand is part of what is being explained.
    pub fn is_recording(&self) -> bool {
        self.recorder.as_ref().and_then(|recorder| recorder.open.last()).is_some_and(|top| top.recorded_from.is_some())
    }

    /// Adds premises to the expression at hand.
    pub fn add_premises(&mut self, steps: Vec<Step>) {
        if let Some(top) = self.recorder().open.last_mut() {
            let before: usize = top.parts.len();
            top.resolutions.extend(steps.into_iter().map(|step| (before, step)));
        }
    }

    fn is_on_line(&mut self, pos: Pos) -> bool {
        let Some((place, asked)) = self.positions().place(pos).zip(self.host.line_to_explain()) else { return false };
        // Of an imported file there is no parsed tree, only what instances and expansions copy from it.
        let is_imported: bool = self.sources.parsed.iter().all(|tree| self.positions().file(tree.pos()) != place.file);
        self.recorder().on_line.contains(&pos)
            || (is_imported && place.line == asked.line && self.names().text(place.file) == asked.file)
    }

    /// Looks for the line again whenever another file has been included.
    fn find_line(&mut self) {
        let files: usize = self.sources.parsed.len();
        let is_stale: bool = std::mem::replace(&mut self.recorder().files_seen, files) != files;
        let Some(asked) = self.host.line_to_explain().filter(|_| is_stale) else { return };
        let file: Name = self.intern(&asked.file);
        let mut on_line: FxHashSet<Pos> = FxHashSet::default();
        self.each_written_node(|node, place| {
            on_line.extend((place.file == file && place.line == asked.line).then_some(node.pos()));
        });
        self.recorder().on_line = on_line;
    }

    /// An argument is checked again in a template's expansion, and counts once: as it was first found sound.
    fn note_finding(&mut self, node: Node<'a>, value: Typed<'a>, step: Step) {
        let mut trace: Vec<Pos> = self.trace.clone();
        let Recorder { open, found, .. } = self.recorder();
        let home: Option<&Frame<'a>> = open.iter().find(|outer| outer.node.any(&mut |part| part.pos() == node.pos()));
        trace.truncate(home.map_or(trace.len(), |home| home.trace_depth));
        trace.retain(|pos| pos.is_known());
        let checked_pos: Pos = value.node.pos().or(node.pos());
        let finding = Finding { node, checked_pos, trace, has_error: value.node.has_error(), depth: open.len(), step };
        let is_same = |known: &&mut Finding<'a>| {
            (known.node.pos(), known.node.tag(), &known.trace) == (node.pos(), node.tag(), &finding.trace)
        };
        match found.iter_mut().find(is_same) {
            Some(known) if known.has_error && !finding.has_error || known.depth > finding.depth => *known = finding,
            Some(_) => {}
            None => found.push(finding),
        }
    }

    /// The derivations of all that is written on the line, the outer expressions first.
    #[cold]
    pub fn derivations(&mut self) -> Vec<Explained> {
        let Some(Recorder { mut found, on_line, .. }) = self.recorder.take().map(|recorder| *recorder) else {
            return Vec::new();
        };
        found.sort_by_key(|finding| (finding.trace.len(), finding.step.rule == Rule::Name, finding.depth));
        let mut wanted: Vec<Pos> = on_line.into_iter().collect();
        for finding in &found {
            wanted.extend(finding.step.places().into_iter().chain(&finding.trace));
        }
        let written: WrittenPlaces<'a> = self.written_places(wanted);
        let locate = |pos: Pos| -> Location { self.location(&written, pos, "") };
        let explained = |Finding { node, checked_pos, trace, step, .. }: Finding<'a>| {
            let callee: Pos = steps::callee_of(node).pos();
            Explained {
                anchors: [node.pos(), callee].into_iter().filter(|pos| pos.is_known()).map(locate).collect(),
                place_in_uses: locate(checked_pos),
                trace: trace.into_iter().map(locate).collect(),
                derivation: step.map_places(&locate),
            }
        };
        found.into_iter().map(explained).collect()
    }
}
