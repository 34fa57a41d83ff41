//! Puts a problem on the line that its reader can change, with only the part of its trace that explains it.

use aowlsem_diag::{Code, Label};
use aowlsem_ir::{Classify, Routine};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use super::WrittenPlaces;
use crate::checker::Checker;
use crate::errors::Problem;

/// Removes each use whose own arguments hold the fault, since that is in plain sight.
pub(super) fn without_enclosing_uses(problem: &mut Problem, written: &WrittenPlaces<'_>) {
    let mut index: usize = 0;
    while let Some(&used) = problem.trace.get(index) {
        let holds =
            |pos: Pos| written.nodes_at(used).any(|call| call.is_call() && call.any(&mut |part| part.pos() == pos));
        let later: Vec<Pos> = problem.trace[index + 1..].iter().copied().chain([problem.place]).collect();
        match later.into_iter().rposition(holds) {
            Some(distance) => drop(problem.trace.drain(index..=index + distance)),
            None => index += 1,
        }
    }
}

impl<'a> Checker<'a> {
    pub fn is_own_code(&self, pos: Pos) -> bool {
        // Errors that are later dropped ask too, so the usual answer comes without the host.
        let is_in_module = |tree: &Node<'a>| self.positions().file(tree.pos()) == self.positions().file(pos);
        pos.is_known() && (self.sources.parsed.iter().any(is_in_module) || !self.is_in_library(pos))
    }

    fn is_in_library(&self, pos: Pos) -> bool {
        pos.is_known() && self.host.is_library(&self.show_name(self.positions().file(pos)))
    }

    /// The template whose use is at `pos`.
    pub fn template_used_at(&mut self, pos: Pos) -> Option<Sym> {
        let uses: Vec<Sym> =
            self.expanded.iter().filter(|used| used.pos() == pos).filter_map(|used| used.as_sym()).collect();
        uses.into_iter().rfind(|&sym| self.decl(sym).is(Tag::Template))
    }

    /// Moves a problem in library code to the innermost use that the user wrote, and tells whether it did.
    pub fn move_out_of_library(&mut self, problem: &mut Problem) -> bool {
        let own_use: Option<usize> = problem.trace.iter().rposition(|&pos| !self.is_in_library(pos));
        let Some(depth) = own_use.filter(|_| self.is_in_library(problem.place)) else { return false };
        let inner: Pos = std::mem::replace(&mut problem.place, problem.trace[depth]);
        let text: String = match self.template_used_at(problem.place) {
            Some(template) => format!("`{}` leads to this, in the standard library", self.show_sym(template)),
            None => "it comes to light here, in the standard library".to_owned(),
        };
        let instance: Option<Sym> = self.instances.traces.first_after(&problem.trace, depth);
        problem.helps.extend(instance.and_then(|instance| self.missing_overloads_help(instance)));
        problem.trace.truncate(depth);
        problem.labels.retain(|label| label.place != problem.place && self.is_own_code(label.place));
        if problem.code == Code::SideEffect {
            problem.helps = vec!["the library calls it from a `func`, so declare it with `func` too".to_owned()];
        }
        problem.labels.insert(0, Label { place: inner, text });
        true
    }

    /// A generic of `std/system` may have taken a call only because the overload that was meant is not imported.
    fn missing_overloads_help(&mut self, instance: Sym) -> Option<String> {
        let generic: Sym = self.decl(instance).kid(3).kid(0).as_sym()?;
        let name: String = self.show_sym(generic);
        let is_fallback: bool = self.symbols().module(generic) == Some(Name::SYSTEM_MODULE);
        let mut modules: Vec<String> =
            if is_fallback { self.host.library_modules_exporting(&name) } else { Vec::new() };
        modules.retain(|module| !self.imports_library_module(module));
        Some(format!("this uses the `{name}` of `std/system`; `import {}` adds others", modules.first()?))
    }

    /// Gives a trace to a problem that was found in the finished tree, which no longer shows where code came from.
    pub(super) fn recover_trace(&mut self, problem: &mut Problem) {
        let mut uses: Vec<Node<'a>> = self.expanded.clone();
        uses.retain(|&used| {
            let decl: Node<'a> = if used.pos().is_known() { self.decl_of(used) } else { Node::EMPTY };
            decl.is(Tag::Template)
                && self.positions().file(decl.pos()) == self.positions().file(problem.place)
                && decl.kid(Routine::BODY).any(&mut |part| part.pos() == problem.place)
        });
        uses.dedup_by_key(|used| used.pos());
        // Of several uses, nothing tells which one is at fault.
        if let [only] = uses[..] {
            problem.trace.push(only.pos());
        }
    }
}
