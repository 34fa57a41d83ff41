//! Checking whole modules: the phases, the statements that name other modules, and the finished output.

mod exports;
mod imports;
mod includes;
mod origins;
mod output;
mod paths;
mod report;
mod written_places;

use aowlsem_diag::{Diagnostic, Explained};
use aowlsem_ir::{Interface, Program};
use aowlsem_nif::{Name, Node, Pools};

pub use includes::Sources;
pub use paths::{ModulePath, NoPaths};
pub use written_places::WrittenPlaces;

use crate::Host;
use crate::checker::{Checker, Phase};

#[derive(Clone, Copy, Default, Debug)]
pub struct CheckOptions {
    pub is_main: bool,
    pub is_system: bool,
    /// Leaves out the implicit import of `std/system`.
    pub no_system: bool,
    /// Accepts what Nim 2 accepts, where it can.
    pub compat: bool,
}

pub struct ParsedModule<'a> {
    pub suffix: Name,
    pub tree: Node<'a>,
}

pub struct CheckedModule<'a> {
    pub suffix: Name,
    /// The content of `.s.nif`. After an error it holds `(err ORIGINAL "message")` nodes.
    pub tree: Node<'a>,
    /// The content of `.s.deps.nif`.
    pub dependencies: Node<'a>,
    pub interface: Interface,
    pub diagnostics: Vec<Diagnostic>,
    /// Those for `Host::line_to_explain`.
    pub derivations: Vec<Explained>,
}

/// Checks one module, or the members of a cycle of imports together. The program comes back, for its pools.
///
/// It unwinds with an `Overrun` if a module passes a limit on time, depth or memory.
pub fn check_group<'a>(
    mut program: Program<'a>,
    host: &'a dyn Host,
    options: CheckOptions,
    modules: &[ParsedModule<'a>],
) -> (Program<'a>, Vec<CheckedModule<'a>>) {
    program.own_modules.extend(modules.iter().map(|module| module.suffix));
    if options.no_system {
        output::publish_string_type(&mut program);
    }
    let members = modules.iter().map(|module| {
        let stand_in =
            Program::new(program.arena, program.arena.bump().alloc(Pools::vacant()), program.target, program.library);
        (Checker::new(stand_in, host, options, module.suffix), module.tree)
    });
    let mut group = Group { members: members.collect(), program };
    group.each(|checker, tree| *tree = checker.begin(*tree));
    for phase in [Phase::Names, Phase::Signatures, Phase::Bodies] {
        group.each(|checker, _| checker.see_cycle_members());
        group.each(|checker, tree| *tree = checker.sweep(*tree, phase));
    }
    group.each(|checker, tree| *tree = checker.rewritten_by_plugins(*tree));
    let mut checked: Vec<CheckedModule<'a>> = Vec::new();
    group.each(|checker, tree| checked.push(checker.finish(*tree)));
    (group.program, checked)
}

/// Modules that go through the phases together, each with its tree so far.
struct Group<'a> {
    program: Program<'a>,
    members: Vec<(Checker<'a>, Node<'a>)>,
}

impl<'a> Group<'a> {
    /// Lends the program to each member in turn.
    fn each(&mut self, mut work: impl FnMut(&mut Checker<'a>, &mut Node<'a>)) {
        for (checker, tree) in &mut self.members {
            std::mem::swap(&mut self.program, &mut checker.program);
            work(checker, tree);
            std::mem::swap(&mut self.program, &mut checker.program);
        }
    }
}

impl<'a> Checker<'a> {
    /// One phase over the module's statements.
    pub fn sweep(&mut self, tree: Node<'a>, phase: Phase) -> Node<'a> {
        self.phase = phase;
        self.forget_later_variables();
        let checked: Node<'a> = self.arena.map(tree, |stmt| {
            self.budget.start_unit(stmt.pos());
            self.stmt(stmt)
        });
        // What is still pushed after the last phase reaches the instances of generics.
        if phase != Phase::Bodies {
            self.pop_all_pragmas();
        }
        checked
    }
}
