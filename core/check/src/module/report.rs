//! From the errors in a tree to the diagnostics that the user sees.

use aowlsem_diag::{Code, Diagnostic, Location};
use aowlsem_nif::{Name, Node, Place, Pos, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::WrittenPlaces;
use super::origins::without_enclosing_uses;
use crate::checker::Checker;
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// `node` with the message of each error in place of its id. The errors go to `problems`.
    pub(super) fn with_messages(&mut self, node: Node<'a>, problems: &mut Vec<Problem>) -> Node<'a> {
        self.budget.start_unit(node.pos());
        self.errors_within(node, Pos::NONE, problems, &mut FxHashMap::default())
    }

    /// A type or an argument with an error may stand in many places. `messages` has those met so far, by address.
    fn errors_within(
        &mut self,
        node: Node<'a>,
        enclosing: Pos,
        problems: &mut Vec<Problem>,
        messages: &mut FxHashMap<(u64, Pos), Name>,
    ) -> Node<'a> {
        if !node.has_error() {
            return node;
        }
        self.step(node);
        let pos: Pos = node.pos().or(enclosing);
        let inner: Node<'a> = self.arena.map(node, |kid| self.errors_within(kid, pos, problems, messages));
        if !node.is(Tag::Err) {
            return inner;
        }
        let message: Name = *messages.entry((node.bits(), pos)).or_insert_with(|| {
            problems.push(self.placed_problem(node, pos, problems.len()));
            self.intern(&problems[problems.len() - 1].message)
        });
        self.arena.like(node, &[inner.kid(0), Node::string(message, node.pos())])
    }

    /// The problem of the `err` node at `pos`, which `earlier` others precede.
    fn placed_problem(&mut self, node: Node<'a>, pos: Pos, earlier: usize) -> Problem {
        let mut problem: Problem = match self.problem_of(node).cloned() {
            Some(problem) => self.with_suggestions(problem, node, earlier),
            // The parser, a macro or a plugin made this one.
            None => Problem::error(
                Code::UserError,
                pos,
                node.last_kid().as_string().map_or("this is an error".into(), |text| self.show_name(text)),
            ),
        };
        // What a macro makes has no position, so its call is blamed.
        let expansion: Option<Pos> = problem.trace.iter().copied().rfind(|pos| pos.is_known());
        problem.place = problem.place.or(expansion.unwrap_or(pos));
        problem
    }

    /// The problems that are worth reading, in the order of the source.
    pub(super) fn diagnostics(&mut self, mut problems: Vec<Problem>, has_error: bool) -> Vec<Diagnostic> {
        let mut diagnostics: Vec<Diagnostic> = std::mem::take(&mut self.sources.foreign_diagnostics);
        if self.sources.lacks_module {
            let may_follow = |problem: &Problem| {
                matches!(
                    problem.code,
                    Code::UnknownIdentifier | Code::UnknownRoutine | Code::UnknownField | Code::NoMatchingOverload
                )
            };
            problems.iter_mut().for_each(|problem| problem.is_consequence |= may_follow(problem));
        }
        if !diagnostics.is_empty() || problems.iter().any(|problem| problem.is_error() && !problem.is_consequence) {
            problems.retain(|problem| !problem.is_consequence);
        }
        debug_assert!(!has_error || !diagnostics.is_empty() || problems.iter().any(Problem::is_error));
        let written: WrittenPlaces<'a> = self.written_places(problems.iter().flat_map(Problem::places).copied());
        let mut moved: FxHashSet<Pos> = FxHashSet::default();
        problems.retain_mut(|problem| {
            problem.trace.retain(|pos| pos.is_known());
            problem.trace.dedup();
            problem.labels.retain(|label| label.place.is_known());
            // One use may trip the library in several places. It is one mistake.
            let is_moved: bool = problem.is_error() && self.move_out_of_library(problem);
            without_enclosing_uses(problem, &written);
            !is_moved || moved.insert(problem.place)
        });
        problems.sort_by_cached_key(|problem| {
            let pos: Pos = problem.trace.first().copied().unwrap_or(problem.place);
            self.source_order(self.real_place(&written, pos, &problem.message))
        });
        let mut seen: FxHashSet<(Pos, Code, String)> = FxHashSet::default();
        problems.retain(|problem| seen.insert((problem.place, problem.code, problem.message.clone())));
        diagnostics.extend(problems.into_iter().map(|problem| {
            let message: String = problem.message.clone();
            problem.map_places(|pos| self.location(&written, pos, &message))
        }));
        diagnostics
    }

    /// The module's own file comes first, then those that it includes.
    fn source_order(&self, place: Option<Place>) -> (usize, Option<Place>) {
        let is_in = |tree: &Node<'a>| place.is_some_and(|place| self.positions().file(tree.pos()) == place.file);
        let rank: Option<usize> = self.sources.parsed.iter().position(is_in);
        (rank.unwrap_or(usize::MAX), place.map(|place| Place { file: Name::EMPTY_TEXT, ..place }))
    }

    /// Where `pos` is in the source. If it may be either of two names, it is the one that `message` quotes.
    fn real_place(&self, written: &WrittenPlaces<'a>, pos: Pos, message: &str) -> Option<Place> {
        let is_quoted = |name: Name| message.contains(&format!("`{}`", self.show_name(name)));
        written.place(pos, is_quoted).or_else(|| self.positions().place(pos))
    }

    pub fn location(&self, written: &WrittenPlaces<'a>, pos: Pos, message: &str) -> Location {
        let pos: Pos = pos.or(self.sources.parsed.first().map_or(Pos::NONE, |tree| tree.pos()));
        let place: Option<Place> = self.real_place(written, pos, message);
        place.map_or_else(Location::default, |place| Location {
            file: self.show_name(place.file),
            line: place.line,
            column: place.column,
        })
    }
}
