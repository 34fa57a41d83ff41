//! Names as expressions.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Routine, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use crate::calls::CallForm;
use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::errors::Problem;
use crate::features::Features;
use crate::lookup::{Found, Search};

impl<'a> Checker<'a> {
    /// A shortcut through `name` for its commonest case: a variable or a parameter.
    #[inline(always)]
    pub(super) fn local_value(&mut self, node: Node<'a>, allow: Allow) -> Option<Typed<'a>> {
        let sym: Sym =
            node.as_sym().or_else(|| self.lone_meaning(node).filter(|_| !allow.contains(Allow::OVERLOADS)))?;
        let decl: Node<'a> = self.decl(sym);
        if !matches!(decl.tag(), Tag::Var | Tag::Let | Tag::Param | Tag::Result) || decl.magic().is_some() {
            return None;
        }
        self.step(node);
        Some(Typed { node: Node::sym(sym, node.pos()), ty: Local::of(decl).ty, kind: decl.tag() })
    }

    /// The symbol of an identifier that has just one in the innermost scope that has any.
    #[inline(always)]
    fn lone_meaning(&self, node: Node<'a>) -> Option<Sym> {
        let name: Name = node.as_ident().filter(|_| !self.has(Features::IGNORE_STYLE))?;
        self.scopes.lone_innermost(name).map(|binding| binding.sym)
    }

    pub(super) fn name(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let search: Search = if allow.contains(Allow::OVERLOADS) { Search::Overloads } else { Search::Innermost };
        let resolved: Node<'a> = self.resolve_name(node, search);
        self.resolved_name(resolved, expected, allow)
    }

    /// A name as a symbol, as a choice if it has several, or as an identifier if it has none.
    pub fn resolve_name(&mut self, node: Node<'a>, search: Search) -> Node<'a> {
        let Some(name) = (if node.is(Tag::Sym) { None } else { self.name_of(node) }) else { return node };
        if let Some(sym) = self.lone_meaning(node).filter(|_| search == Search::Innermost) {
            return Node::sym(sym, node.pos());
        }
        let mut found: Found = self.lookup(name, search);
        if found.is_empty() && self.declare_later_variable(name) {
            found = self.lookup(name, search);
        }
        self.found_node(name, &found, if node.is(Tag::Quoted) && !found.is_empty() { Pos::NONE } else { node.pos() })
    }

    pub(super) fn found_node(&self, name: Name, found: &[Sym], pos: Pos) -> Node<'a> {
        if let [only] = found { Node::sym(*only, pos) } else { self.choice(name, found, pos) }
    }

    /// The value of what `resolve_name` gave.
    pub fn resolved_name(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        if node.is_choice() {
            return self.one_of_several(node, expected, allow);
        }
        let kind: Tag = node.as_sym().map_or(Tag::Empty, |sym| self.kind_of(sym));
        let value: Typed<'a> = match (node.as_sym(), kind) {
            (None, _) | (_, Tag::Empty) if allow.contains(Allow::UNDECLARED) => Typed::unknown(node),
            (None, _) | (_, Tag::Empty) => {
                let name: Name = self.name_of(node).unwrap_or(Name::EMPTY_TEXT);
                Typed::unknown(self.unknown_name(name, node, false))
            }
            (_, Tag::Block) => Typed::unknown(node),
            (Some(sym), Tag::Type | Tag::TypeVar) => {
                let named: Node<'a> = self.named_type(sym, Pos::NONE, TypePlace::Annotation);
                let ty: Node<'a> = self.settled(self.arena.tree(Tag::TypeDesc, Pos::NONE, &[named]));
                self.typed_as(node, ty, expected)
            }
            (Some(sym), Tag::Template | Tag::Macro) if !allow.contains(Allow::OVERLOADS) && self.takes_nothing(sym) => {
                let call: Node<'a> = self.arena.tree(Tag::Call, Pos::NONE, &[node.at(Pos::NONE)]);
                self.trace.push(node.pos());
                let value: Typed<'a> = self.call(call, expected, allow, CallForm::Plain);
                self.trace.pop();
                return value;
            }
            (Some(sym), _) => self.symbol_value(sym, node, expected, allow),
        };
        Typed { kind, ..value }
    }

    fn takes_nothing(&mut self, routine: Sym) -> bool {
        let routine = Routine::of(self.decl(routine));
        !routine.is_generic() && routine.params.kids().is_empty()
    }

    fn symbol_value(&mut self, sym: Sym, mut node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let decl: Node<'a> = self.decl(sym);
        self.typevar_uses += u32::from(decl.is(Tag::StaticTypeVar));
        if let Some(magic) = decl.magic().filter(|_| !allow.contains(Allow::UNRESOLVED)) {
            node = self.inline_magic(magic, node.pos());
            self.expanded.push(Node::sym(sym, Pos::NONE));
        }
        let ty: Node<'a> = if decl.is_local() {
            Local::of(decl).ty
        } else if decl.is_routine() {
            let Routine { params, result, pragmas, .. } = Routine::of(decl);
            let is_closure_iterator: bool = decl.is(Tag::Iterator) && pragmas.has_pragma(Tag::Closure);
            let tag: Tag = if is_closure_iterator { Tag::IterType } else { Tag::ProcType };
            self.arena.tree(tag, Pos::NONE, &[Node::EMPTY, params, result, pragmas])
        } else if decl.is(Tag::Module) && allow.intersects(Allow::MODULE | Allow::EMPTY) {
            decl
        } else {
            let what: &str =
                if decl.is(Tag::Module) { "is a module, not a value" } else { "is used in its own signature" };
            return Typed::unknown(self.error(Code::NotAValue, node, format!("`{}` {what}", self.show_sym(sym))));
        };
        self.typed_as(node, ty, expected)
    }

    /// The tree that a magic symbol stands for, at the place of its use.
    pub fn inline_magic(&mut self, magic: Node<'a>, pos: Pos) -> Node<'a> {
        if magic.is(Tag::IsMainModule) {
            return Node::bool(self.options.is_main, pos);
        }
        self.arena.map(magic, |kid| kid.at(Pos::NONE)).at(pos)
    }

    fn one_of_several(&mut self, choice: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        let must_resolve: bool = !allow.contains(Allow::UNRESOLVED) && self.routine.kind != Tag::Template;
        let member: Option<Sym> =
            expected.as_sym().filter(|_| must_resolve).and_then(|ty| self.choose_enum_member(choice, ty));
        let is_routine_expected: bool = must_resolve && expected.is_routine_type();
        let value: Typed<'a> = if let Some(member) = member {
            Typed::new(Node::sym(member, choice.pos()), expected)
        } else if let Some(routine) = is_routine_expected.then(|| self.choose_routine(choice, expected)).flatten() {
            return self.resolved_name(Node::sym(routine, choice.pos()), expected, allow);
        } else if must_resolve && !allow.intersects(Allow::EMPTY | Allow::MODULE) {
            Typed::unknown(self.ambiguous_name(choice))
        } else {
            Typed::unknown(choice)
        };
        Typed { kind: Tag::ClosedChoice, ..value }
    }

    /// The error for a choice that nothing narrows down to one symbol.
    pub fn ambiguous_name(&mut self, choice: Node<'a>) -> Node<'a> {
        let name: String = self.show_type(choice);
        let mut problem = Problem::error(Code::AmbiguousName, choice.pos(), format!("`{name}` is ambiguous"));
        for &candidate in choice.kids().iter().take(4) {
            problem = problem.label(self.decl_of(candidate).kid(0).pos(), "it may mean this");
        }
        self.fail(
            problem.help("put its module or enum type in front of it, or state the type that is expected"),
            choice,
        )
    }

    /// An open choice from a generic or a template, with what its name means here added.
    pub(super) fn widened_choice(&mut self, choice: Node<'a>) -> Node<'a> {
        let Some(name) = self.name_of(choice) else { return self.malformed(choice, "a symbol") };
        let visible: Found = self.lookup(name, Search::All);
        if visible.iter().map(|&sym| Some(sym)).eq(choice.kids().iter().map(|kid| kid.as_sym())) {
            return choice;
        }
        let listed = &mut self.calls.listed;
        listed.clear();
        choice.kids().iter().filter_map(|kid| kid.as_sym()).for_each(|sym| _ = listed.insert(sym));
        let added: NodeList<'a> =
            visible.into_iter().filter(|&sym| listed.insert(sym)).map(|sym| Node::sym(sym, choice.pos())).collect();
        if added.is_empty() { choice } else { self.arena.joined(choice.tag(), choice.pos(), choice.kids(), &added) }
    }

    /// `typeof(operand, mode)`.
    pub(super) fn typeof_expr(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let mode: Option<Node<'a>> = node.kids().get(1).map(|&mode| self.const_value(mode, AUTO).node);
        if let Some(error) = mode.filter(|mode| mode.has_error()) {
            return Typed::new(error, expected);
        }
        let of_proc: bool =
            mode.and_then(|mode| self.name_of(mode)).is_some_and(|name| self.names().bytes(name) == b"typeOfProc");
        let operand: Typed<'a> = self.expr(node.kid(0), expected, if of_proc { Allow::NONE } else { Allow::ITERATOR });
        let mut ty: Node<'a> = operand.ty.peel(Tag::TypeDesc);
        while ty.is_modifier() && !ty.is(Tag::Static) {
            ty = ty.kid(0);
        }
        if operand.node.has_error() && ty.is(Tag::Auto) && self.generic_depth == 0 {
            return Typed::unknown(operand.node);
        }
        let desc: Node<'a> = self.arena.tree(Tag::TypeDesc, ty.pos(), &[ty]);
        Typed::new(desc, self.settled(desc))
    }
}
