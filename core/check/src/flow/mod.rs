//! The checks that follow control flow: initialisation, `let`, `nil`, ranges, assertions and borrows.
//!
//! One forward walk carries a `State` through the typed tree, copying it at branches and joining it where they meet.
//! Few routines need facts about values, so the walk at first keeps none. If it meets a question that only facts can
//! answer, the routine is walked once more for those questions alone. `docs/flow.md` has the rules.

mod borrows;
mod conditions;
mod control;
mod effects;
mod expressions;
mod facts;
mod nils;
mod places;
mod proofs;
mod routines;
mod state;
mod statements;
mod variables;
mod wording;

use aowlsem_ir::{Locals, Program};
use aowlsem_nif::{Name, Node, Pos, Sym};
use rustc_hash::FxHashMap;

use self::expressions::Duty;
use self::places::Places;
use self::routines::Frame;
use self::state::State;
use self::variables::Variables;
use crate::errors::Problem;
use crate::features::Features;
use crate::generics::InstanceTraces;

/// Checks the lowered `(stmts ...)` of `module`. Statements with errors in them are skipped, and so is whatever
/// they might have changed.
pub fn check_flow<'a>(
    program: &mut Program<'a>,
    module: Name,
    features: Features,
    tree: Node<'a>,
    traces: &InstanceTraces<'a>,
    problems: &mut Vec<Problem>,
) {
    let mut flow = Flow {
        variables: Variables::default(),
        program,
        module,
        features,
        problems,
        traces,
        locals: Locals::default(),
        frame: Frame::new(Node::EMPTY),
        state: State::default(),
        duties: Vec::new(),
        places: Places::default(),
        writers: FxHashMap::default(),
        statement_pos: tree.pos(),
    };
    flow.body(tree);
}

struct Flow<'p, 'a> {
    program: &'p mut Program<'a>,
    module: Name,
    features: Features,
    problems: &'p mut Vec<Problem>,
    traces: &'p InstanceTraces<'a>,
    locals: Locals<'a>,
    variables: Variables,
    frame: Frame<'a>,
    /// What holds at the point that the walk has reached.
    state: State,
    /// What the operands walked so far require, until their statement or call settles it.
    duties: Vec<Duty<'a>>,
    places: Places,
    /// Whether a call of the first symbol may change the second, a variable or field.
    writers: FxHashMap<(Sym, Sym), bool>,
    /// Stands in for the position of a node that has none.
    statement_pos: Pos,
}

impl Flow<'_, '_> {
    /// Reports a problem that needs no facts, which the second walk would only find again.
    #[cold]
    fn report(&mut self, problem: Problem) {
        if !self.frame.has_facts {
            self.record(problem);
        }
    }

    #[cold]
    fn record(&mut self, mut problem: Problem) {
        problem.place = problem.place.or(self.statement_pos);
        problem.trace = self.traces.of(self.frame.decl.kid(0).as_sym_def());
        // A template may repeat its argument, and a generic has many instances.
        let mut recent = self.problems.iter().rev().take(64);
        if !recent.any(|known| known.place == problem.place && known.message == problem.message) {
            self.problems.push(problem);
        }
    }
}
