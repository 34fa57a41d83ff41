//! Nested routines. All variables that they capture live in one counted cell for each run of the outermost routine.

use aowlsem_ir::{Classify, Hook, Local, Routine, Syntax};
use aowlsem_nif::{Node, Sym, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::Cleanup;
use super::stmts::is_declarative;
use super::{Binding, Lowerer, Owner, Role, Value};
use crate::failure::{Outcome, invalid};
use crate::ids::{Table, define_id};
use crate::ir::ExprId;
use crate::machine::{Origin, with_stack};
use crate::natives::Native;
use crate::types::{Coroutine, Shape, Signature, Ty};

define_id! {
    /// An outermost routine, or a module's top-level code.
    RootId;
}

/// The words that a closure's cell starts with: its count, and a block that is freed with it.
pub const ATTACHMENT: u32 = 1;
pub const CELL_HEADER_WORDS: u32 = 2;

#[derive(Default)]
pub struct Roots<'a> {
    rows: Table<RootId, Root<'a>>,
    by_tree: FxHashMap<u64, Option<RootId>>,
    nested: FxHashMap<Sym, Nested<'a>>,
}

#[derive(Default)]
struct Root<'a> {
    captures: Vec<Capture>,
    environment_size: u32,
    /// Its constants and global variables.
    statics: FxHashMap<Sym, Node<'a>>,
}

#[derive(Clone, Copy)]
struct Capture {
    sym: Sym,
    ty: Ty,
    offset: u32,
    role: Role,
}

#[derive(Clone, Copy)]
struct Nested<'a> {
    decl: Node<'a>,
    root: RootId,
    takes_environment: bool,
}

/// What a walk over a root finds.
#[derive(Default)]
struct Survey<'a> {
    /// The routines around the node, apart from the root.
    open: Vec<Sym>,
    /// Each variable, with how many routines are around it.
    variables: FxHashMap<Sym, (Node<'a>, usize)>,
    captured: Vec<Node<'a>>,
    statics: FxHashMap<Sym, Node<'a>>,
    routines: Vec<Node<'a>>,
    users: FxHashSet<Sym>,
    /// A routine, and a name that occurs in it.
    mentions: Vec<(Sym, Sym)>,
}

impl<'a> Survey<'a> {
    fn visit_routine(&mut self, decl: Node<'a>) {
        let Routine { params, body, .. } = Routine::of(decl);
        params.kids().iter().for_each(|&param| self.visit(param));
        self.visit(body);
    }

    fn visit_top_level(&mut self, node: Node<'a>) {
        match node.tag() {
            Tag::Stmts => node.kids().iter().for_each(|&kid| with_stack(|| self.visit_top_level(kid))),
            _ if is_declarative(node) => {}
            _ => self.visit(node),
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        match node.tag() {
            Tag::Sym => self.visit_use(Sym::from_index(node.bits() as u32)),
            Tag::Stmts | Tag::Expr => node.kids().iter().for_each(|&kid| with_stack(|| self.visit_stmt(kid))),
            Tag::Dot | Tag::DerefDot => with_stack(|| self.visit(node.kid(0))),
            Tag::Kv => with_stack(|| self.visit(node.kid(1))),
            _ if node.is_local() => self.visit_local(node),
            // These are types here, whose parameters are no variables.
            _ if node.is_routine_type() || is_declarative(node) => {}
            _ => node.kids().iter().for_each(|&kid| with_stack(|| self.visit(kid))),
        }
    }

    fn visit_stmt(&mut self, node: Node<'a>) {
        let Some(sym) = node.declared_sym().filter(|_| node.is_routine()) else { return self.visit(node) };
        let routine: Routine<'a> = Routine::of(node);
        let is_forward: bool = routine.body.is_empty() && !routine.pragmas.has_pragma(Tag::ImportC);
        if !matches!(node.tag(), Tag::Template | Tag::Macro) && !routine.is_generic() && !is_forward {
            self.routines.push(node);
            self.open.push(sym);
            self.visit_routine(node);
            self.open.pop();
        }
    }

    fn visit_local(&mut self, decl: Node<'a>) {
        let (Local { kind, pragmas, value, .. }, Some(sym)) = (Local::of(decl), decl.declared_sym()) else { return };
        if kind != Tag::Param {
            self.visit(value);
        }
        let is_static: bool =
            matches!(kind, Tag::Const | Tag::GlobalVar | Tag::GlobalLet | Tag::ThreadVar | Tag::ThreadLet);
        if is_static || pragmas.has_pragma(Tag::Global) || pragmas.has_pragma(Tag::ImportC) {
            self.statics.insert(sym, decl);
        } else {
            self.variables.insert(sym, (decl, self.open.len()));
        }
    }

    fn visit_use(&mut self, sym: Sym) {
        match self.variables.get(&sym) {
            Some(&(decl, depth)) if depth < self.open.len() => {
                self.users.extend(&self.open[depth..]);
                if !self.captured.iter().any(|known| known.declared_sym() == Some(sym)) {
                    self.captured.push(decl);
                }
            }
            Some(_) => {}
            None => self.mentions.extend(self.open.iter().map(|&routine| (routine, sym))),
        }
    }

    /// A routine needs the environment also to pass it on.
    fn spread_users(&mut self) {
        let is_new =
            |users: &FxHashSet<Sym>, &(routine, used): &(Sym, Sym)| users.contains(&used) && !users.contains(&routine);
        while let Some(&(routine, _)) = self.mentions.iter().find(|mention| is_new(&self.users, mention)) {
            self.users.insert(routine);
        }
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// Starts on the code of a routine or an expression. A nested routine is given its environment.
    pub fn enter_root(&mut self, sym: Option<Sym>, tree: Node<'a>, environment: Option<ExprId>) -> Outcome<()> {
        if let Some(nested) = sym.and_then(|sym| self.machine.state.roots.nested.get(&sym).copied()) {
            (self.expansion().root, self.expansion().environment) = (Some(nested.root), environment);
            return Ok(());
        }
        self.enter_surveyed(tree, if sym.is_some() { Survey::visit_routine } else { Survey::visit })
    }

    pub fn enter_module_root(&mut self, tree: Node<'a>) -> Outcome<()> {
        self.enter_surveyed(tree, Survey::visit_top_level)
    }

    fn enter_surveyed(&mut self, tree: Node<'a>, visit: fn(&mut Survey<'a>, Node<'a>)) -> Outcome<()> {
        let root: Option<RootId> = match self.machine.state.roots.by_tree.get(&tree.bits()) {
            _ if !tree.is_tree() => None,
            Some(&root) => root,
            None => {
                let mut survey = Survey::default();
                visit(&mut survey, tree);
                let is_plain: bool = survey.routines.is_empty() && survey.statics.is_empty();
                let root: Option<RootId> = if is_plain { None } else { Some(self.add_root(survey)?) };
                self.machine.state.roots.by_tree.insert(tree.bits(), root);
                root
            }
        };
        self.expansion().root = root;
        let Some(root) = root.filter(|&root| !self.machine.state.roots.rows[root].captures.is_empty()) else {
            return Ok(());
        };
        let size: ExprId = self.constant(self.machine.state.roots.rows[root].environment_size.into());
        let (cell, release) =
            (self.native(Native::AllocateZeroed, &[size]), self.direct(Origin::ReleaseEnvironment(root)));
        self.add_cleanup(Cleanup::Call(release, cell));
        self.expansion().environment = Some(cell);
        Ok(())
    }

    fn add_root(&mut self, mut survey: Survey<'a>) -> Outcome<RootId> {
        survey.spread_users();
        let mut root = Root { environment_size: CELL_HEADER_WORDS * self.word(), ..Root::default() };
        for decl in survey.captured {
            let (ty, Some(sym)) = (self.machine.resolve(Local::of(decl).ty)?, decl.declared_sym()) else { continue };
            let offset: u32 = root.environment_size.next_multiple_of(self.info(ty).align);
            let role: Role = Role::of_local(decl);
            root.captures.push(Capture { sym, ty, offset, role });
            root.environment_size = offset.saturating_add(self.info(ty).size);
        }
        let roots: &mut Roots<'a> = &mut self.machine.state.roots;
        let root: RootId = roots.rows.push(Root { statics: survey.statics, ..root });
        for decl in survey.routines {
            let Some(sym) = decl.declared_sym() else { continue };
            roots.nested.insert(sym, Nested { decl, root, takes_environment: survey.users.contains(&sym) });
        }
        Ok(root)
    }

    /// The body of `Origin::ReleaseEnvironment`.
    pub fn environment_release(&mut self, root: RootId) -> Outcome<()> {
        let (cell, captures) = (self.declare_pointer_input(), self.machine.state.roots.rows[root].captures.clone());
        self.release(cell, |this, cell| {
            captures.iter().rev().filter(|capture| capture.role != Role::Cursor).try_for_each(|capture| {
                let place: ExprId = this.body.offset(cell, capture.offset);
                this.call_hook(Hook::Destroy, capture.ty, &[place])
            })
        })
    }

    pub fn free_attachment(&mut self, cell: ExprId) {
        let attachment: ExprId = self.load_word(cell, ATTACHMENT);
        self.native_effect(Native::Free, &[attachment]);
    }

    pub fn captured(&mut self, sym: Sym) -> Option<Binding> {
        let (root, environment) = self.expansion().root.zip(self.expansion().environment)?;
        let capture: Capture =
            *self.machine.state.roots.rows[root].captures.iter().find(|capture| capture.sym == sym)?;
        Some(Binding {
            ty: capture.ty,
            address: self.body.offset(environment, capture.offset),
            var: None,
            role: capture.role,
        })
    }

    /// The declaration of a nested routine, or of a constant or global variable within the root.
    pub fn declared_in_root(&self, sym: Sym) -> Option<Node<'a>> {
        let (root, roots) = (self.expansions[self.current].root, &self.machine.state.roots);
        let nested: Option<Node<'a>> = roots.nested.get(&sym).map(|nested| nested.decl);
        nested.or_else(|| roots.rows[root?].statics.get(&sym).copied())
    }

    /// The declaration of a routine, which may lack its body.
    pub fn routine_head(&mut self, sym: Sym) -> Outcome<Node<'a>> {
        match self.outer_declaration(sym)? {
            decl if decl.is_routine() => Ok(decl),
            _ => invalid(format!("`{}` is not a routine", self.machine.program().show_sym(sym))),
        }
    }

    pub fn whole_routine(&mut self, sym: Sym) -> Outcome<Node<'a>> {
        self.declared_in_root(sym).map_or_else(|| self.machine.declaration(sym), Ok)
    }

    pub fn takes_environment(&self, sym: Sym) -> bool {
        self.machine.state.roots.nested.get(&sym).is_some_and(|nested| nested.takes_environment)
    }

    /// The environment that a call of `sym` from here passes.
    pub fn environment_for(&mut self, sym: Sym) -> Outcome<Option<ExprId>> {
        match self.expansions[self.current].environment {
            _ if !self.takes_environment(sym) => Ok(None),
            None => invalid(format!("`{}` uses variables that do not exist yet", self.machine.program().show_sym(sym))),
            environment => Ok(environment),
        }
    }

    pub fn routine_value(&mut self, sym: Sym, decl: Node<'a>) -> Outcome<Value> {
        let (ty, signature): (Ty, &Signature<'a>) = (self.machine.resolve(decl)?, self.machine.signature(decl)?);
        let routine = Value::scalar(ty, self.function_address(Origin::Routine(sym)));
        let environment: Option<ExprId> = self.environment_for(sym)?;
        if signature.coroutine == Some(Coroutine::ClosureIterator) {
            return self.defer(|this| {
                let cell: ExprId = this.new_iterator_cell(environment)?;
                Ok(this.closure(ty, routine.expr, cell))
            });
        }
        let Some(environment) = environment else {
            return if signature.is_closure {
                self.as_closure(Value { ty: Ty::POINTER, ..routine }).map(|pair| Value { ty, ..pair })
            } else {
                Ok(routine)
            };
        };
        let ty: Ty = self.machine.state.types.closure_of(ty);
        self.defer(|this| Ok(this.closure(ty, routine.expr, environment).owned_by(Owner::Other)))
    }

    fn closure(&mut self, ty: Ty, routine: ExprId, environment: ExprId) -> Value {
        let pair: Value = self.temporary(ty);
        self.store_word(pair.expr, 0, routine);
        self.store_word(pair.expr, 1, environment);
        pair
    }

    /// A routine as a closure without an environment.
    pub fn as_closure(&mut self, routine: Value) -> Outcome<Value> {
        if let Shape::Closure(_) = self.info(routine.ty).shape {
            return Ok(routine);
        }
        let (ty, address) = (self.machine.state.types.closure_of(routine.ty), self.scalar_of(routine)?);
        if let Some(address) = self.body.as_constant(address) {
            let mut bytes: Vec<u8> = address.to_le_bytes().to_vec();
            bytes.resize(2 * self.word() as usize, 0);
            return self.constant_from_bytes(ty, &bytes);
        }
        let nil: ExprId = self.constant(0);
        self.defer(|this| Ok(this.closure(ty, address, nil).owned_by(Owner::Literal)))
    }
}
