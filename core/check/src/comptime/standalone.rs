//! The native route: a main module made of one statement and all that it needs of the module being checked.

use aowlsem_eval::Source;
use aowlsem_ir::{Classify, Local};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag, write_module};
use rustc_hash::FxHashSet;

use super::scratch::Scratch;
use super::task::{Attempt, Task};
use super::{NativeProgram, NativeRun};
use crate::checker::Checker;

/// The declarations that a statement needs, each after those that it needs in turn.
#[derive(Default)]
struct Closure<'a> {
    decls: Vec<Node<'a>>,
    seen: FxHashSet<Sym>,
    modules: Vec<Name>,
}

impl<'a> Checker<'a> {
    /// Builds and runs the checked statement `main`.
    pub(super) fn run_standalone(
        &mut self,
        task: &Task,
        scratch: &mut Scratch<'a>,
        main: Node<'a>,
        inputs: &[Vec<u8>],
    ) -> Attempt<NativeRun> {
        let module: Node<'a> = self.lend(scratch, |scratch| scratch.standalone(task, main))?;
        let (suffix, typed) = (self.show_name(self.module), write_module(self.pools, module, self.module, 0));
        self.run_natively(task, NativeProgram::Module { suffix: &suffix, typed: &typed }, inputs)
    }
}

impl<'a> Scratch<'a> {
    fn standalone(&mut self, task: &Task, main: Node<'a>) -> Attempt<Node<'a>> {
        let mut closure = Closure { modules: vec![Name::SYSTEM_MODULE], ..Closure::default() };
        let main: Node<'a> = self.gather(main, &mut closure).map_err(|reason| task.failed(reason))?;
        let (arena, attachments) = (self.checker.arena, self.checker.attachments.clone());
        let (lowered, flaw) = self.lower(arena.joined(Tag::Stmts, task.pos, &closure.decls, &[main]), attachments);
        if let Some(flaw) = flaw {
            return Err(task.flawed(flaw));
        }
        let entry = |&module: &Name| {
            arena.tree(Tag::Kv, Pos::NONE, &[Node::ident(module, Pos::NONE), Node::string(module, Pos::NONE)])
        };
        let imports: Vec<Node<'a>> = closure.modules.iter().map(entry).collect();
        Ok(arena.joined(Tag::Stmts, task.pos, &[arena.tree(Tag::Import, Pos::NONE, &imports)], lowered.kids()))
    }

    /// Adds what `tree` needs to `closure`, and gives it with the values of outer local constants put in.
    fn gather(&mut self, tree: Node<'a>, closure: &mut Closure<'a>) -> Result<Node<'a>, String> {
        let mut inner: FxHashSet<Sym> = FxHashSet::default();
        tree.walk(&mut |node| inner.extend(node.as_sym_def()));
        closure.seen.extend(&inner);
        self.gather_within(tree, &inner, closure)
    }

    fn gather_within(
        &mut self,
        node: Node<'a>,
        inner: &FxHashSet<Sym>,
        closure: &mut Closure<'a>,
    ) -> Result<Node<'a>, String> {
        if let Some(sym) = node.as_sym().filter(|sym| !inner.contains(sym)) {
            return self.gather_symbol(sym, closure).map(|value| value.unwrap_or(node));
        }
        let is_generic: bool = (node.is_routine() && node.kid(3).is(Tag::TypeVars))
            || (node.is(Tag::Type) && node.kid(2).is(Tag::TypeVars));
        if is_generic || matches!(node.tag(), Tag::Template | Tag::Macro) {
            return Ok(node);
        }
        let mut kids: Vec<Node<'a>> = node.kids().to_vec();
        for (index, kid) in kids.iter_mut().enumerate() {
            let is_field: bool = matches!((node.tag(), index), (Tag::Dot | Tag::DerefDot, 1) | (Tag::Kv, 0));
            if !is_field {
                *kid = self.gather_within(*kid, inner, closure)?;
            }
        }
        Ok(self.checker.arena.rebuilt(node, &kids))
    }

    /// Gives the value of a local constant.
    fn gather_symbol(&mut self, sym: Sym, closure: &mut Closure<'a>) -> Result<Option<Node<'a>>, String> {
        let module: Option<Name> = self.checker.symbols().module(sym);
        if let Some(module) = module.filter(|_| !self.is_own(sym)) {
            closure.modules.extend((!closure.modules.contains(&module)).then_some(module));
            return Ok(None);
        }
        let decl: Node<'a> = self.checker.decl(sym);
        match decl.tag() {
            Tag::Const if module.is_none() => return self.gather(Local::of(decl).value, closure).map(Some),
            Tag::EnumField => return self.gather(Local::of(decl).ty, closure).map(|_| None),
            Tag::Const | Tag::GlobalLet | Tag::ThreadLet | Tag::Type => {}
            _ if decl.is_routine() => {}
            _ if decl.is_local() && !decl.is_typevar() => {
                return Err(format!("the variable `{}` has no value at compile time", self.checker.show_sym(sym)));
            }
            _ => return Ok(None),
        }
        if !closure.seen.insert(sym) {
            return Ok(None);
        }
        let decl: Node<'a> = self.runnable(sym)?;
        let decl: Node<'a> = self.gather(decl, closure)?;
        closure.decls.push(decl);
        if decl.is(Tag::Type) && !decl.kid(2).is(Tag::TypeVars) {
            let methods = self.methods(sym).into_iter().map(|(_, method)| method);
            for routine in self.hooks(sym).routines().chain(methods) {
                self.gather_symbol(routine, closure)?;
            }
        }
        Ok(None)
    }
}
