//! The procedure that a macro is run as: its body, checked with `NimNode` for its parameters and its result.

use aowlsem_eval::Evaluator;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Extent, Local, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use rustc_hash::FxHashSet;

use super::scratch::Outlook;
use super::scratch::Scratch;
use super::task::{Attempt, Task, arguments};
use crate::checker::Checker;
use crate::decls::Pass;
use crate::errors::Problem;
use crate::lookup::Search;

/// What the body of every macro sees, imported or not.
const LIBRARIES: [&str; 2] = ["std/syncio", "std/macros"];

pub struct MacroProgram<'a> {
    pub scratch: Scratch<'a>,
    pub evaluator: Evaluator<'a>,
    /// Reads the arguments, runs the body and writes the result.
    pub call: Node<'a>,
}

/// The names that a macro's body is checked among.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surroundings {
    /// Only those of the libraries, as with nimsem. A body that needs no others must not be swayed by them.
    Bare,
    /// Also those of the module that declares it.
    Home,
}

impl<'a> Checker<'a> {
    pub(super) fn macro_program(&mut self, task: &Task, sym: Sym) -> Attempt<MacroProgram<'a>> {
        let decl: Node<'a> = self.whole_decl(sym);
        if let Some(flaw) = self.first_problem(decl) {
            return Err(Box::new(task.flawed(flaw).consequence_if(true)));
        }
        if !Routine::of(decl).body.is(Tag::Stmts) {
            return Err(task.failed("its body is not known at this point"));
        }
        let mut attempt = |surroundings: Surroundings| {
            let mut scratch: Scratch<'a> = self.scratch(task.pos);
            let call = self.lend(&mut scratch, |scratch| scratch.checker.macro_call(sym, decl, surroundings));
            call.map(|call| (scratch, call))
        };
        let (scratch, call) =
            attempt(Surroundings::Bare).or_else(|_| attempt(Surroundings::Home)).map_err(|flaw| task.flawed(*flaw))?;
        let mut evaluator = Evaluator::new(self.host.compile_time().engine);
        evaluator.arguments = arguments(1);
        Ok(MacroProgram { scratch, evaluator, call })
    }

    fn macro_call(&mut self, sym: Sym, decl: Node<'a>, surroundings: Surroundings) -> Attempt<Node<'a>> {
        let (pos, home): (Pos, Option<Name>) = (decl.pos(), self.symbols().module(sym));
        let is_elsewhere: bool = surroundings == Surroundings::Bare || home != Some(self.module);
        let own: Option<Outlook<'a>> = is_elsewhere.then(|| self.start_afresh(pos));
        let mut parts: NodeList<'a> = LIBRARIES.iter().map(|library| self.import_path(library, pos)).collect();
        if let Some(home) = home.filter(|home| surroundings == Surroundings::Home && !self.own_modules.contains(home)) {
            self.see_names_of(home, pos);
        }
        self.push_author(sym, pos);
        let [body, main] = [self.base_name(sym); 2].map(|name| self.new_global(name));
        for procedure in [self.body_procedure(body, Routine::of(decl)), self.main_procedure(main, body, decl)] {
            parts.push(self.scoped(|checker| checker.routine(procedure, Pass::Body, AUTO).node));
        }
        // The routines that it calls are checked on demand, among the names that they were written for.
        if let Some(own) = own {
            self.resume(own);
        }
        let flaw: Option<Problem> = parts.into_iter().find_map(|part| self.first_problem(part));
        flaw.map_or_else(|| Ok(self.arena.tree(Tag::Call, pos, &[Node::sym(main, pos)])), |flaw| Err(Box::new(flaw)))
    }

    /// Brings into scope all that a checked module declares and imports.
    fn see_names_of(&mut self, module: Name, pos: Pos) {
        let root = self.program.library.root(self.program.pools, module, Extent::Whole).map(Some);
        let root: Node<'a> = self.loaded(root).unwrap_or(Node::EMPTY);
        for entry in root.kid(0).kids().iter().filter(|_| root.kid(0).is(Tag::Import)) {
            let path: String = entry.kid(1).as_string().map(|path| self.show_name(path)).unwrap_or_default();
            self.import_path(&std::path::Path::new(self.host.working_dir()).join(path).to_string_lossy(), pos);
        }
        self.see_declarations(root);
    }

    fn see_declarations(&mut self, node: Node<'a>) {
        match node.declared_sym() {
            Some(sym) if self.symbols().is_instance(sym) => {}
            Some(sym) => self.scopes.add_to_module(self.base_name(sym), sym, node.tag()),
            None if node.is(Tag::Stmts) => node.kids().iter().for_each(|&kid| self.see_declarations(kid)),
            None => {}
        }
        if node.is(Tag::Type) && TypeDecl::of(node).body.is_enum() {
            TypeDecl::of(node).body.enum_members().iter().for_each(|&member| self.see_declarations(member));
        }
    }

    fn body_procedure(&mut self, sym: Sym, source: Routine<'a>) -> Node<'a> {
        let pos: Pos = source.name.pos();
        let mut declared: FxHashSet<Sym> = FxHashSet::default();
        source.body.walk(&mut |node| declared.extend(node.as_sym_def()));
        let param = |param: &Node<'a>| {
            let Local { name, ty, .. } = Local::of(*param);
            let parts: [Node<'a>; 2] = [name, ty].map(|part| self.unbound(part, &declared));
            let takes_tree: bool = matches!(ty.tag(), Tag::Untyped | Tag::Typed);
            self.quote(if takes_tree { "(param $0 . . NimNode .)" } else { "(param $0 . . $1 .)" }, name.pos(), &parts)
        };
        let params: NodeList<'a> = source.params.kids().iter().map(param).collect();
        let stmts: &[Node<'a>] = source.body.kids_from(usize::from(source.body.kid(0).is(Tag::Result)));
        let body: Node<'a> = self.unbound(self.arena.like(source.body, stmts), &declared);
        let parts = [Node::sym_def(sym, pos), self.arena.splice(&params), body];
        self.quote("(proc $0 . . . (params $1) NimNode . . $2)", pos, &parts)
    }

    fn main_procedure(&mut self, sym: Sym, body: Sym, decl: Node<'a>) -> Node<'a> {
        let (pos, count) = (decl.pos(), Routine::of(decl).params.kids().len() as i64);
        let args: NodeList<'a> =
            (0..count).map(|index| self.quote("(at input $0)", pos, &[Node::int(index, pos)])).collect();
        self.quote(
            "(proc $0 . . . (params) . . . (stmts (let input . . . (call loadInput)) (call saveOutput (call $1 $2))))",
            pos,
            &[Node::sym_def(sym, pos), Node::sym(body, pos), self.arena.splice(&args)],
        )
    }

    /// A checked tree with names in place of its symbols, since it was resolved with `result` untyped. A symbol that
    /// its name would not find here stays.
    fn unbound(&mut self, node: Node<'a>, declared: &FxHashSet<Sym>) -> Node<'a> {
        let Some(name) = self.name_of(node).filter(|_| !node.is(Tag::Quoted)) else {
            return self.arena.map(node, |kid| self.unbound(kid, declared));
        };
        let visible = self.lookup(name, Search::All);
        let is_hidden: bool = node.any(&mut |part| {
            let Some(sym) = part.as_sym() else { return false };
            let origin = self.routine_decl(part).filter(|routine| routine.typevars.is(Tag::At));
            let sym: Sym = origin.and_then(|routine| routine.typevars.kid(0).as_sym()).unwrap_or(sym);
            self.symbols().module(sym).is_some() && !declared.contains(&sym) && !visible.contains(&sym)
        });
        if is_hidden { node } else { Node::ident(name, node.pos()) }
    }
}
