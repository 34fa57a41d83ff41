//! The four kinds of plugin: what each is given, and what becomes of its answer.

use aowlsem_ir::Classify;
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::task::{Attempt, Task};
use crate::checker::{Checker, Phase, Typed};
use crate::lookup::Scopes;

/// How often a template's plugin may ask for more declarations.
const MAX_ROUNDS: usize = 32;

/// The plugins that rewrite the whole module.
#[derive(Default)]
pub struct Rewrites<'a> {
    /// The path of each that has yet to run, and the type that asked for it, if one did.
    pending: Vec<(Node<'a>, Option<Sym>)>,
    /// Each runs in one round only, though its output still names it.
    done: Vec<Name>,
}

impl<'a> Rewrites<'a> {
    fn add(&mut self, path: Node<'a>, ty: Option<Sym>) {
        let is_listed: bool = ty.is_some() && self.pending.iter().any(|pending| pending.1 == ty);
        if !is_listed && path.as_string().is_some_and(|path| !self.done.contains(&path)) {
            self.pending.push((path, ty));
        }
    }
}

impl<'a> Checker<'a> {
    /// The unchecked expansion of a `call` of a template with a plugin, or else the finished result.
    pub fn expand_template_plugin(&mut self, path: Node<'a>, call: Node<'a>) -> Result<Node<'a>, Typed<'a>> {
        if call.has_error() {
            return Err(Typed::unknown(call));
        }
        let task: Task = self.plugin_task(path, call.pos());
        let problem = match self.negotiate(&task, path, call) {
            Ok(answer) if !answer.is(Tag::DeferExpansion) => return Ok(answer),
            Ok(_) if call.kids_from(1).iter().any(|&arg| self.mentions_typevar(arg)) => {
                let parked: Node<'a> = call.retagged(Tag::At);
                return Err(Typed::new(parked, self.settled(self.arena.tree(Tag::TypeDesc, call.pos(), &[parked]))));
            }
            Ok(_) => task.failed("it put off its expansion, but no argument is generic, so none would follow"),
            Err(problem) => problem,
        };
        Err(Typed::unknown(self.fail(*problem, Node::EMPTY)))
    }

    /// Runs a template's plugin until it has all the declarations that it asks for.
    fn negotiate(&mut self, task: &Task, path: Node<'a>, call: Node<'a>) -> Attempt<Node<'a>> {
        let pos: Pos = call.kid(1).pos();
        let name: Node<'a> = self.callee_name(call, pos);
        let input: Node<'a> = self.arena.joined(Tag::Stmts, pos, &[name], call.kids_from(1));
        let mut asked: Vec<Sym> = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let decls = asked.iter().map(|&sym| self.decl(sym)).filter(|decl| decl.is(Tag::Type) || decl.is_typevar());
            let decls: NodeList<'a> = decls.collect();
            let answer: Node<'a> = self.ask_plugin(task, path, &[input, self.arena.tree(Tag::Stmts, pos, &decls)])?;
            let answer: Node<'a> = first_tree(task, answer)?;
            if !answer.is(Tag::NeedTypes) {
                return Ok(answer);
            }
            let known: usize = asked.len();
            for sym in answer.kids().iter().filter_map(|wanted| wanted.as_sym()) {
                asked.extend((!asked.contains(&sym)).then_some(sym));
            }
            if asked.len() == known {
                return Err(task.failed("it asked only for declarations that it had been given"));
            }
        }
        Err(task.failed(format_args!("it still asked for declarations after {MAX_ROUNDS} rounds")))
    }

    fn callee_name(&mut self, call: Node<'a>, pos: Pos) -> Node<'a> {
        self.name_of(call.kid(0)).map_or(Node::empty(pos), |name| Node::ident(name, pos))
    }

    /// The checked expansion of a checked `for` over an iterator with a plugin.
    pub fn expand_loop_plugin(&mut self, path: Node<'a>, for_loop: Node<'a>) -> Node<'a> {
        if for_loop.has_error() {
            return for_loop;
        }
        let ([call, variables, body], pos) = (for_loop.parts(), for_loop.pos());
        let parts =
            [self.callee_name(call, pos), self.arena.tree(Tag::CallArgs, pos, call.kids_from(1)), variables, body];
        let task: Task = self.plugin_task(path, pos);
        let answer: Attempt<Node<'a>> = self.ask_plugin(&task, path, &[self.arena.tree(Tag::ForCall, pos, &parts)]);
        match answer.and_then(|answer| first_tree(&task, answer)) {
            Ok(expansion) => self.infer(expansion).node,
            Err(problem) => self.fail(*problem, Node::EMPTY),
        }
    }

    /// Notes a use of the type `named`, whose plugin will rewrite the module, and gives that type.
    pub fn use_type_plugin(&mut self, named: Node<'a>, path: Node<'a>) -> Node<'a> {
        self.executions.rewrites.add(path, named.as_sym());
        named
    }

    /// Notes a `{.plugin: path.}` statement, which asks for the whole module to be rewritten.
    pub fn add_module_plugin(&mut self, path: Node<'a>) {
        self.executions.rewrites.add(path, None);
    }

    /// The checked module `tree`, after its module and type plugins have rewritten it and it has been checked again.
    pub fn rewritten_by_plugins(&mut self, mut tree: Node<'a>) -> Node<'a> {
        while !self.executions.rewrites.pending.is_empty() && !tree.has_error() {
            let mut pending = std::mem::take(&mut self.executions.rewrites.pending);
            self.executions.rewrites.done.extend(pending.iter().filter_map(|(path, _)| path.as_string()));
            pending.sort_by_key(|(_, ty)| ty.is_none());
            let statements: usize = tree.kids().len();
            tree = self.with_instances(tree);
            self.list_types_again(tree.kids_from(statements));
            for (path, ty) in pending {
                if tree.has_error() {
                    return tree;
                }
                let task: Task = self.plugin_task(path, path.pos());
                tree = match self.rewrite(&task, path, ty, tree) {
                    Ok(rewritten) => rewritten,
                    Err(problem) => {
                        self.arena.joined(Tag::Stmts, tree.pos(), tree.kids(), &[self.fail(*problem, Node::EMPTY)])
                    }
                };
            }
            if !tree.has_error() {
                tree = self.check_again(tree);
            }
        }
        tree
    }

    fn rewrite(&mut self, task: &Task, path: Node<'a>, ty: Option<Sym>, tree: Node<'a>) -> Attempt<Node<'a>> {
        let types: Option<Node<'a>> = ty.map(|ty| self.arena.tree(Tag::Stmts, Pos::NONE, &[Node::sym(ty, Pos::NONE)]));
        let inputs: NodeList<'a> = std::iter::once(tree).chain(types).collect();
        match first_tree(task, self.ask_plugin(task, path, &inputs)?)? {
            module if module.is(Tag::Stmts) => Ok(module.at(module.pos().or(tree.pos()))),
            error if error.is(Tag::Err) => Ok(self.arena.like(tree, &[error])),
            _ => Err(task.failed("its answer is not a list of statements")),
        }
    }

    /// The names come from the first phase over the source, as in nimsem, which takes their numbers once more.
    fn check_again(&mut self, rewritten: Node<'a>) -> Node<'a> {
        let source: Node<'a> = self.sources.parsed[0];
        self.scopes = Scopes::default();
        let source: Node<'a> = self.begin(source);
        self.sweep(source, Phase::Names);
        let declared: Node<'a> = self.sweep(rewritten, Phase::Signatures);
        self.sweep(declared, Phase::Bodies)
    }
}

fn first_tree<'a>(task: &Task, answer: Node<'a>) -> Attempt<Node<'a>> {
    answer.spliced().first().copied().ok_or_else(|| task.failed("its answer is empty"))
}
