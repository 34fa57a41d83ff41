//! A copy of the checker that finishes declarations for the engines.
//!
//! Checking takes symbol numbers, asks for instances and settles first spellings, all of which show in the output.
//! So whatever is checked only in order to be run is checked in a copy, which is then dropped.

use std::cell::Cell;
use std::rc::Rc;

use aowlsem_eval::Source;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Hook, HookSet, Program, Routine, Stage, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Executions;
use crate::calls::CallTables;
use crate::checker::{Checker, Phase, RoutineState};
use crate::decls::Pass;
use crate::errors::Problem;
use crate::features::Features;
use crate::limits::{MAX_NESTED_RUNS, MAX_RUN_DEPTH};
use crate::lookup::{Imports, Scopes};
use crate::lower::{Attachments, listed_methods, lower_module};

pub struct Scratch<'a> {
    /// It has the pools only inside `Checker::lend`.
    pub checker: Checker<'a>,
    lowered: FxHashMap<Sym, Node<'a>>,
    /// The types whose hooks and methods are all in the checker's attachments.
    attached: FxHashSet<Sym>,
    /// The first error of each declaration that has one, after the message that the engines were given for it.
    pub flaws: Vec<(String, Problem)>,
}

/// How many copies a copy lies within, and how many the outermost one has led to.
#[derive(Clone, Default)]
pub struct Nesting {
    depth: u32,
    copies: Rc<Cell<u32>>,
}

/// The names that a module sees, and its features.
pub(super) struct Outlook<'a>(Scopes, Imports<'a>, CallTables<'a>, Features);

impl<'a> Checker<'a> {
    /// A copy for running the code at `pos`.
    pub(super) fn scratch(&mut self, pos: Pos) -> Scratch<'a> {
        let Nesting { depth, copies } = self.executions.nesting.clone().unwrap_or_default();
        copies.set(copies.get() + 1);
        if depth == MAX_RUN_DEPTH || copies.get() > MAX_NESTED_RUNS {
            let limit: String =
                format!("one constant or macro may need {MAX_NESTED_RUNS} others to be run, {MAX_RUN_DEPTH} deep");
            self.give_up(pos, "this compile-time code keeps needing more of it", limit);
        }
        let checker = Checker {
            features: self.features,
            phase: Phase::Bodies,
            scopes: self.scopes.clone(),
            imports: self.imports.clone(),
            numbering: self.numbering.clone(),
            types: self.types.clone(),
            declarations: self.declarations.clone(),
            instances: self.instances.clone(),
            attachments: self.attachments.clone(),
            calls: self.calls.clone(),
            pragmas: self.pragmas.clone(),
            errors: self.errors.clone(),
            authors: self.authors.clone(),
            template_depth: self.template_depth,
            budget: self.budget,
            executions: Executions { nesting: Some(Nesting { depth: depth + 1, copies }), ..Executions::default() },
            ..Checker::new(self.program.without_pools(), self.host, self.options, self.module)
        };
        Scratch { checker, lowered: FxHashMap::default(), attached: FxHashSet::default(), flaws: Vec::new() }
    }

    /// Lets `other` have the pools while `work` runs.
    pub(super) fn lend<P: Source<'a>, T>(&mut self, other: &mut P, work: impl FnOnce(&mut P) -> T) -> T {
        std::mem::swap(&mut self.program.pools, &mut other.program().pools);
        let result: T = work(other);
        std::mem::swap(&mut self.program.pools, &mut other.program().pools);
        self.program.load_error = self.program.load_error.take().or(other.program().load_error.take());
        result
    }

    /// The innermost of the first errors in `node`.
    pub(super) fn first_problem(&mut self, node: Node<'a>) -> Option<Problem> {
        match node.kids().iter().find(|kid| kid.has_error()) {
            Some(&kid) => {
                self.first_problem(kid).map(|problem| Problem { place: problem.place.or(node.pos()), ..problem })
            }
            None if node.is(Tag::Err) => self.problem_of(node).cloned().or_else(|| {
                let message: String = node.last_kid().as_string().map(|text| self.show_name(text)).unwrap_or_default();
                Some(Problem::error(aowlsem_diag::Code::UserError, node.pos(), message))
            }),
            None => None,
        }
    }

    /// Forgets every name and setting of the module, and imports `std/system` anew. Gives what `resume` brings back.
    pub(super) fn start_afresh(&mut self, pos: Pos) -> Outlook<'a> {
        let own = Outlook(self.scopes.clone(), self.imports.clone(), self.calls.clone(), self.features);
        (self.scopes, self.calls, self.pragmas) = (Scopes::default(), Default::default(), Default::default());
        self.features = Features::empty();
        self.imports.admit_nothing();
        self.begin(Node::leaf(Tag::Stmts, pos));
        own
    }

    pub(super) fn resume(&mut self, own: Outlook<'a>) {
        Outlook(self.scopes, self.imports, self.calls, self.features) = own;
    }

    /// Imports a module that the driver may not have foreseen. Gives nothing, or an error.
    pub(super) fn import_path(&mut self, path: &str, pos: Pos) -> Node<'a> {
        let path: Node<'a> = Node::string(self.intern(path), pos);
        self.when_depth += 1;
        let errors: Node<'a> = self.import(self.arena.tree(Tag::Import, pos, &[path]));
        self.when_depth -= 1;
        errors
    }
}

impl<'a> Scratch<'a> {
    pub fn is_own(&self, sym: Sym) -> bool {
        self.checker.symbols().module(sym).is_none_or(|module| self.checker.own_modules.contains(&module))
    }

    fn at_top_level<T>(&mut self, work: impl FnOnce(&mut Checker<'a>) -> T) -> T {
        self.checker.routine = RoutineState::new(Tag::Module);
        self.checker.scopes.enter_module();
        let result: T = work(&mut self.checker);
        self.checker.scopes.leave();
        result
    }

    /// The declaration of a symbol of this module, checked in full if it can be yet.
    pub fn checked(&mut self, sym: Sym) -> Node<'a> {
        let decl: Node<'a> = self.checker.decl(sym);
        let routine: Routine<'a> = Routine::of(decl);
        if decl.is_routine() && routine.typevars.is(Tag::At) && routine.body.is_empty() {
            let generic: Option<Sym> = routine.typevars.kid(0).as_sym();
            let generic: Node<'a> =
                generic.filter(|&sym| self.is_own(sym)).map_or(Node::EMPTY, |sym| self.checked(sym));
            return if generic.has_error() {
                generic
            } else {
                self.at_top_level(|checker| checker.check_instance(sym))
            };
        }
        // The scope of another member of a cycle group is not at hand.
        if self.checker.stage(sym) != Stage::Declared || self.checker.symbols().module(sym) != Some(self.checker.module)
        {
            return decl;
        }
        match decl.tag() {
            Tag::GlobalLet | Tag::ThreadLet => self.at_top_level(|checker| checker.local(decl, decl.tag())),
            _ if decl.is_routine() && (!routine.body.is_empty() || routine.pragmas.has_pragma(Tag::Borrow)) => {
                self.at_top_level(|checker| checker.routine(decl, Pass::Body, AUTO).node)
            }
            _ => decl,
        }
    }

    /// Checks the instances that `tree` names, whose signatures are until then only substituted.
    fn check_instances_in(&mut self, tree: Node<'a>) {
        tree.walk(&mut |node| {
            if let Some(sym) = node.as_sym().filter(|&sym| self.checker.symbols().is_instance(sym) && self.is_own(sym))
            {
                self.checked(sym);
            }
        });
    }

    /// `stmts` with its derefs made explicit, and the first rule that it breaks.
    pub fn lower(&mut self, stmts: Node<'a>, attachments: Attachments) -> (Node<'a>, Option<Problem>) {
        self.check_instances_in(stmts);
        let (module, mut problems) = (self.checker.module, Vec::new());
        let (program, traces) = (&mut self.checker.program, &self.checker.instances.traces);
        let lowered: Node<'a> = lower_module(program, module, stmts, attachments, traces, &mut problems);
        (lowered, problems.into_iter().find(Problem::is_error))
    }

    /// The checked declaration of `sym`, or why it cannot be run.
    pub fn runnable(&mut self, sym: Sym) -> Result<Node<'a>, String> {
        let decl: Node<'a> = self.checked(sym);
        let name: String = self.checker.show_sym(sym);
        if let Some(flaw) = self.checker.first_problem(decl) {
            let message: String = format!("`{name}` has an error: {}", flaw.message);
            self.flaws.push((message.clone(), flaw));
            return Err(message);
        }
        let routine: Routine<'a> = Routine::of(decl);
        let is_foreign: bool = [Tag::ImportC, Tag::ImportCpp, Tag::Instruction, Tag::Intrinsic]
            .into_iter()
            .any(|pragma| routine.pragmas.has_pragma(pragma));
        let is_unfinished: bool = routine.body.is_empty() || self.checker.stage(sym) < Stage::Complete;
        if decl.is_empty() || (decl.is_routine() && is_unfinished && !is_foreign) {
            return Err(format!("the body of `{name}` is not known at this point"));
        }
        Ok(decl)
    }

    /// Completes the attachments of one of this module's types.
    pub fn attach(&mut self, ty: Sym) {
        if self.attached.is_empty() {
            // A hook belongs to its type only once its body has been checked.
            let declared = |hook: Hook| self.checker.scopes.find_in_module(hook.routine_name()).to_vec();
            for binding in Hook::ALL.map(declared).concat() {
                self.checked(binding.sym);
            }
        }
        if self.attached.insert(ty) {
            self.at_top_level(|checker| checker.attach_instance(ty));
            let Attachments { hooks, methods } = &self.checker.attachments;
            let methods = methods.get(&ty).into_iter().flatten().map(|method| method.routine);
            let routines: Vec<Sym> =
                hooks.get(&ty).into_iter().flat_map(|hooks| hooks.routines()).chain(methods).collect();
            for routine in routines {
                self.check_instances_in(Node::sym(routine, Pos::NONE));
            }
        }
    }
}

impl<'a> Source<'a> for Scratch<'a> {
    fn program(&mut self) -> &mut Program<'a> {
        &mut self.checker.program
    }

    fn finished(&mut self, sym: Sym) -> Result<Node<'a>, String> {
        if !self.is_own(sym) {
            return self.checker.program.finished(sym);
        }
        if let Some(&lowered) = self.lowered.get(&sym) {
            return Ok(lowered);
        }
        let decl: Node<'a> = self.runnable(sym)?;
        // What lowering objects to is reported when the module itself is lowered.
        let (stmts, _) = self.lower(self.checker.arena.tree(Tag::Stmts, decl.pos(), &[decl]), Attachments::default());
        let lowered: Node<'a> =
            stmts.kids().iter().copied().find(|decl| decl.declared_sym() == Some(sym)).unwrap_or(decl);
        self.lowered.insert(sym, lowered);
        Ok(lowered)
    }

    fn hooks(&mut self, ty: Sym) -> HookSet {
        if !self.is_own(ty) {
            return HookSet::in_pragmas(TypeDecl::of(self.checker.decl(ty)).pragmas);
        }
        self.attach(ty);
        self.checker.attachments.hooks.get(&ty).copied().unwrap_or_default()
    }

    fn methods(&mut self, ty: Sym) -> Vec<(Name, Sym)> {
        let methods = if self.is_own(ty) {
            self.attach(ty);
            self.checker.attachments.methods.get(&ty).cloned().unwrap_or_default()
        } else {
            listed_methods(&mut self.checker.program, ty)
        };
        methods.into_iter().map(|method| (method.key, method.routine)).collect()
    }

    fn is_library(&mut self, file: Name) -> bool {
        self.checker.host.is_library(&self.checker.show_name(file))
    }
}
