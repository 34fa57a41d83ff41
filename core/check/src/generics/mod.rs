//! Instances of generic types and routines: the generic's checked tree, substituted and checked again.

mod early;
mod emit;
mod routines;
mod substitute;
mod types;

use std::collections::VecDeque;

use aowlsem_diag::Code;
use aowlsem_ir::TypeId;
use aowlsem_nif::{Name, Node, Pos, Sym, short_hash, write_canonical};
use rustc_hash::{FxHashMap, FxHashSet};

pub use substitute::Bindings;

use crate::checker::{Checker, TypePlace, Typed};
use crate::errors::Problem;
use crate::limits::{MAX_INSTANCE_ARGUMENT_SIZE, MAX_INSTANCE_DEPTH, MAX_INSTANCES_PER_PLACE};

/// An instance of a routine whose body is still to be checked.
#[derive(Clone, Copy)]
struct Request<'a> {
    sym: Sym,
    /// `(at GENERIC ARGUMENTS...)`, at the place that asked for it.
    application: Node<'a>,
    trace: &'a [Pos],
}

/// The uses that led to each checked instance of a routine, for the checks that run on the finished tree.
#[derive(Clone, Default)]
pub struct InstanceTraces<'a>(Vec<(Sym, &'a [Pos])>);

impl InstanceTraces<'_> {
    /// Empty for a routine that is no instance.
    #[cold]
    pub fn of(&self, routine: Option<Sym>) -> Vec<Pos> {
        self.0.iter().find(|(instance, _)| Some(*instance) == routine).map_or(Vec::new(), |(_, trace)| trace.to_vec())
    }

    /// The outermost instance that `trace` passes through after its first `depth` uses.
    pub fn first_after(&self, trace: &[Pos], depth: usize) -> Option<Sym> {
        let passed = self.0.iter().filter(|(_, uses)| uses.len() > depth && trace.starts_with(uses));
        passed.min_by_key(|(_, uses)| uses.len()).map(|&(instance, _)| instance)
    }
}

#[derive(Clone, Default)]
pub struct Instances<'a> {
    /// Each instance by its generic and arguments.
    known: FxHashMap<TypeId, Sym>,
    routine_queue: VecDeque<Request<'a>>,
    /// The concrete instances of types, in the order that they were first asked for.
    types: Vec<Sym>,
    /// Instances that were asked for only tentatively. They are written only if the output names them.
    withdrawn: FxHashMap<Sym, Option<Request<'a>>>,
    /// Generic routines declared inside a concrete one, whose instances must stand there too.
    pub nested_generics: FxHashSet<Sym>,
    /// The aliases that are being expanded.
    pub open_aliases: Vec<Sym>,
    pub traces: InstanceTraces<'a>,
    /// How many instances each place in the source has led to.
    counts: FxHashMap<Pos, u32>,
    /// Set once instances have nested too deeply. No more are made, so that the failure is quick.
    ran_away: bool,
    /// The errors of instances that could not be made.
    failures: Vec<Node<'a>>,
}

impl<'a> Checker<'a> {
    /// The first spelling of `ty` with `bindings` applied and checked.
    pub fn instantiate_type(&mut self, ty: Node<'a>, bindings: &Bindings<'a>) -> Node<'a> {
        let substituted: Node<'a> = self.substituted(ty, bindings);
        self.annotation(substituted, TypePlace::Annotation).ty
    }

    /// `node` with `bindings` applied and checked.
    pub fn instantiate_expr(&mut self, node: Node<'a>, bindings: &Bindings<'a>) -> Typed<'a> {
        let substituted: Node<'a> = self.substituted(node, bindings);
        self.infer(substituted)
    }

    /// Runs `work` in a new scope, and then withdraws the expansions that it listed and the instances that it asked
    /// for, unless they are asked for again.
    pub fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (expanded, warnings) = (self.expanded.len(), self.warnings.len());
        let (routines, types) = (self.instances.routine_queue.len(), self.instances.types.len());
        let result: T = self.scoped(work);
        self.expanded.truncate(expanded);
        self.warnings.truncate(warnings);
        let Instances { routine_queue, types: listed, withdrawn, .. } = &mut self.instances;
        withdrawn.extend(
            routine_queue.drain(routines.min(routine_queue.len())..).map(|request| (request.sym, Some(request))),
        );
        withdrawn.extend(listed.drain(types..).map(|sym| (sym, None)));
        result
    }

    /// The symbol of the instance that `application` asks for, and if it is new, its hash.
    fn instance_for(&mut self, generic: Sym, application: Node<'a>) -> (Sym, Option<Name>) {
        let key: TypeId = self.types.intern(&self.program.pools.symbols, application);
        if let Some(&sym) = self.instances.known.get(&key) {
            return (sym, None);
        }
        let text: String = format!("I{}", short_hash(&write_canonical(self.pools, application)));
        let hash: Name = self.intern(text);
        let sym: Sym = self.instance_sym(generic, hash);
        self.instances.known.insert(key, sym);
        (sym, Some(hash))
    }

    /// The error for a new instance that lies past the limits.
    fn runaway(&mut self, application: Node<'a>) -> Option<Node<'a>> {
        if let Some(&origin) = self.trace.first() {
            let count: &mut u32 = self.instances.counts.entry(origin).or_default();
            *count += 1;
            if *count > MAX_INSTANCES_PER_PLACE {
                let limit: String = format!("one place may lead to {MAX_INSTANCES_PER_PLACE} instances");
                self.give_up(application.pos(), "this keeps asking for new instances", limit);
            }
        }
        let mut size: usize = 0;
        let is_too_large: bool = application.any(&mut |_| {
            size += 1;
            size > MAX_INSTANCE_ARGUMENT_SIZE
        });
        if !is_too_large && self.trace.len() < MAX_INSTANCE_DEPTH && !self.instances.ran_away {
            return None;
        }
        let message: String = format!("`{}` keeps asking for new instances", self.show_type(application.kid(0)));
        let problem = Problem::error(Code::LimitExceeded, application.pos(), message)
            .note(format!(
                "instances may nest {MAX_INSTANCE_DEPTH} deep, with arguments of {MAX_INSTANCE_ARGUMENT_SIZE} nodes"
            ))
            .consequence_if(std::mem::replace(&mut self.instances.ran_away, true));
        Some(self.fail(problem, Node::EMPTY))
    }
}
