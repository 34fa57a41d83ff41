//! Counts the checker's work, and ends the check of a module that passes a limit on time, depth or memory.
//!
//! Trees share their parts, so a few lines can describe one that no pass could finish walking. Nothing after such a
//! tree is safe to run, which is why these limits unwind out of the checker instead of leaving an error node.

use aowlsem_diag::{Code, Diagnostic};
use aowlsem_ir::with_stack_room;
use aowlsem_nif::{Arena, Node, Pos};

use crate::checker::Checker;
use crate::errors::Problem;
use crate::limits::{
    BASE_STEPS, BASE_TREE_BYTES, MAX_CONSTANT_DEPTH, MAX_NESTING, MAX_TYPE_DEPTH, MAX_TYPE_SIZE, STEPS_PER_NODE,
    TREE_BYTES_PER_NODE,
};

/// The payload that `check_group` unwinds with when it gives up on a module. No panic hook sees it.
pub struct Overrun(pub Diagnostic);

/// The steps from one look at the limits to the next.
const REVIEW_INTERVAL: u64 = 1 << 14;
/// Up to this depth, the stack that the checker is called on is large enough.
const SHALLOW: u32 = 500;
/// The stack that one level may use, with the walks over finished trees that it starts.
const STACK_MARGIN: usize = 32 << 20;

#[derive(Clone, Copy)]
pub struct Budget {
    steps: u64,
    next_review: u64,
    depth: u32,
    /// The steps before the top-level statement or the instance at hand, and its place.
    unit: (u64, Pos),
    /// The size of the arena before the check.
    bytes_before: usize,
    /// How many of the parsed files have been counted, and their nodes.
    counted: (usize, u64),
    /// The nodes of the values that compile-time code has computed. They earn steps as parsed ones do.
    computed_nodes: u64,
    /// The bytes of the strings that constants have joined or computed.
    text_bytes: u64,
}

impl Budget {
    pub fn new(arena: Arena<'_>) -> Self {
        let bytes_before: usize = arena.bump().allocated_bytes();
        Budget {
            steps: 0,
            next_review: REVIEW_INTERVAL,
            depth: 0,
            unit: (0, Pos::NONE),
            bytes_before,
            counted: (0, 0),
            computed_nodes: 0,
            text_bytes: 0,
        }
    }

    /// Starts a top-level statement or an instance, each of which has steps of its own.
    #[inline]
    pub fn start_unit(&mut self, pos: Pos) {
        self.unit = (self.steps, pos);
    }
}

/// Whether `node` nests at most `depth` deep and has at most `size` nodes, which it takes off.
fn fits(node: Node<'_>, depth: usize, size: &mut usize) -> bool {
    if depth == 0 || *size == 0 {
        return false;
    }
    *size -= 1;
    node.kids().iter().all(|&kid| fits(kid, depth - 1, size))
}

impl<'a> Checker<'a> {
    /// Runs `work` on `node` as one step, one level down.
    #[inline(always)]
    pub fn descend<T>(&mut self, node: Node<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.step(node);
        self.budget.depth += 1;
        let result: T = if self.budget.depth <= SHALLOW { work(self) } else { self.descend_far(node, work) };
        self.budget.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn descend_far<T>(&mut self, node: Node<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.budget.depth > MAX_NESTING {
            self.nests_too_deeply(node.pos());
        }
        with_stack_room(STACK_MARGIN, 4 * STACK_MARGIN, || work(self))
    }

    fn nests_too_deeply(&mut self, pos: Pos) -> ! {
        let limit: String = format!("code may nest {MAX_NESTING} deep, with its expansions, default values and defers");
        self.give_up(pos, "this nests too deeply", limit)
    }

    #[inline(always)]
    pub fn step(&mut self, node: Node<'a>) {
        self.budget.steps += 1;
        if self.budget.steps >= self.budget.next_review {
            self.review(node.pos());
        }
    }

    /// Counts a step for each node of a finished tree that is used once more without being checked.
    pub fn reuse(&mut self, tree: Node<'a>) -> Node<'a> {
        tree.walk(&mut |node| self.step(node));
        tree
    }

    /// Counts a string of this length that is about to be made.
    pub fn spend_text(&mut self, bytes: usize, pos: Pos) {
        self.budget.text_bytes += bytes as u64;
        self.review(pos);
    }

    /// Counts a value that compile-time code has computed.
    pub fn add_computed(&mut self, value: Node<'a>, pos: Pos) {
        value.walk(&mut |node| {
            self.budget.computed_nodes += 1;
            self.budget.text_bytes += node.as_string().map_or(0, |text| self.names().bytes(text).len() as u64);
        });
        self.review(pos);
    }

    /// Gives up if a rewrite has made `code` deeper than checked code may be.
    pub fn limit_nesting(&mut self, code: Node<'a>) {
        if !fits(code, MAX_NESTING as usize, &mut { usize::MAX }) {
            self.nests_too_deeply(code.pos());
        }
    }

    pub fn limit_constant(&mut self, value: Node<'a>) {
        if !fits(value, MAX_CONSTANT_DEPTH, &mut { usize::MAX }) {
            let limit: String = format!("the trees of a constant may nest {MAX_CONSTANT_DEPTH} deep");
            self.give_up(value.pos(), "this constant nests too deeply", limit);
        }
    }

    /// Gives up if `ty` is too large to be written out wherever it is used.
    pub fn limit_type(&mut self, ty: Node<'a>) {
        if !fits(ty, MAX_TYPE_DEPTH, &mut { MAX_TYPE_SIZE }) {
            let limit: String = format!("a type may have {MAX_TYPE_SIZE} nodes and nest {MAX_TYPE_DEPTH} deep");
            self.give_up(ty.pos(), "this type is too large", limit);
        }
    }

    #[cold]
    #[inline(never)]
    fn review(&mut self, pos: Pos) {
        let Budget { steps, unit: (steps_before, unit_pos), bytes_before, computed_nodes, text_bytes, .. } =
            self.budget;
        self.budget.next_review = steps + REVIEW_INTERVAL;
        let (spent, bytes) =
            (steps - steps_before, (self.arena.bump().allocated_bytes() - bytes_before) as u64 + text_bytes);
        if spent <= BASE_STEPS && bytes <= BASE_TREE_BYTES {
            return;
        }
        let nodes: u64 = self.parsed_nodes();
        let (max_steps, max_bytes) =
            (BASE_STEPS + (nodes + computed_nodes) * STEPS_PER_NODE, BASE_TREE_BYTES + nodes * TREE_BYTES_PER_NODE);
        if spent > max_steps {
            let limit: String = format!("a statement of this module may take {max_steps} steps");
            self.give_up(unit_pos.or(pos), "this grows too large to check", limit);
        }
        if bytes > max_bytes {
            let limit: String = format!("the trees and strings of this module may take {} MiB", max_bytes >> 20);
            self.give_up(unit_pos.or(pos), "the module grows too large to check", limit);
        }
    }

    /// The size of the module's files. One that is included again earns no more steps.
    fn parsed_nodes(&mut self) -> u64 {
        let (parsed, (files, nodes)) = (&self.sources.parsed, &mut self.budget.counted);
        for (index, tree) in parsed.iter().enumerate().skip(*files) {
            if parsed[..index].iter().all(|earlier| earlier.pos() != tree.pos()) {
                tree.walk(&mut |_| *nodes += 1);
            }
        }
        *files = parsed.len();
        *nodes
    }

    /// Ends the check of the whole module, with one error that states the `limit`.
    #[cold]
    pub fn give_up(&mut self, pos: Pos, message: &str, limit: String) -> ! {
        let mut problem = Problem::error(Code::LimitExceeded, pos.or(self.budget.unit.1), message).note(limit);
        // What library code has been put into is the user's statement at least.
        let unit: Option<&Pos> = Some(&self.budget.unit.1).filter(|_| !self.is_own_code(problem.place));
        problem.trace.extend(unit.into_iter().chain(&self.trace).filter(|pos| pos.is_known()));
        problem.trace.dedup();
        self.move_out_of_library(&mut problem);
        let written = self.written_places(problem.places().copied());
        std::panic::resume_unwind(Box::new(Overrun(problem.map_places(|pos| self.location(&written, pos, message)))))
    }
}
