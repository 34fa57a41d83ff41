//! Declarations.

mod attach;
mod bodies;
mod cycles;
mod enums;
mod forward;
mod locals;
mod objects;
mod routines;
mod types;
mod unpack;

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

pub use routines::Pass;
pub use unpack::unpacked_kind;

use crate::checker::{Checker, Phase};
use crate::errors::Problem;

/// What is remembered from one declaration for later ones.
#[derive(Clone, Default)]
pub struct Declarations<'a> {
    /// The types that `using` gives to parameters.
    using: FxHashMap<Name, Node<'a>>,
    /// Top-level variables that the second phase has passed, which a constant or a `when` may still ask about.
    later_variables: FxHashMap<Name, Node<'a>>,
    /// The symbols of those that were asked about.
    early_variables: FxHashMap<Name, Sym>,
    /// Routines without a body, by name and by a hash of their signature.
    forwards: FxHashMap<(Name, u64), Vec<Sym>>,
    pub fulfilled_forwards: FxHashSet<Sym>,
    /// Types that were named before their body was checked. Only these can close a cycle.
    pub named_early: FxHashSet<Sym>,
    /// The enums that tell the branches of sum types apart.
    pub sum_enums: Vec<Node<'a>>,
    pub exported_converters: Vec<(Option<Sym>, Sym)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Novelty {
    /// It has yet to be added to a scope.
    New,
    /// An expansion made it, so no name in the code around it can mean it, unless it is injected.
    Expanded,
    /// An earlier phase has seen it.
    Known,
}

/// The name of a declaration.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub sym: Sym,
    pub node: Node<'a>,
    pub kind: Tag,
    pub novelty: Novelty,
}

impl Definition<'_> {
    /// Makes a symbol from an expansion visible by its name.
    pub fn inject_if(&mut self, condition: bool) {
        if condition && self.novelty == Novelty::Expanded {
            self.novelty = Novelty::New;
        }
    }
}

impl<'a> Checker<'a> {
    /// The symbol that `node` defines, which is made now if `node` is still a name.
    pub fn define(&mut self, node: Node<'a>, kind: Tag) -> Definition<'a> {
        if let Some(sym) = node.as_sym_def() {
            // A routine's scope is built anew for its body.
            let novelty: Novelty = if self.phase == Phase::Bodies && (kind == Tag::Param || kind.is_typevar()) {
                Novelty::New
            } else if self.numbering.unchecked.remove(&sym) {
                Novelty::Expanded
            } else {
                Novelty::Known
            };
            return Definition { sym, node, kind, novelty };
        }
        let Some(name) = self.name_of(node) else {
            let anonymous: Name = self.intern("`anon");
            let sym: Sym = self.new_local(anonymous);
            let node: Node<'a> = if node.is_empty() {
                Node::sym_def(sym, node.pos())
            } else {
                self.error(Code::BadSignature, node, "expected a name")
            };
            return Definition { sym, node, kind, novelty: Novelty::Known };
        };
        let (sym, novelty) = match self.early_variable(name, kind) {
            Some(sym) if self.scopes.find_in_module(name).iter().any(|binding| binding.sym == sym) => {
                (sym, Novelty::Known)
            }
            Some(sym) => (sym, Novelty::New),
            None => (self.new_sym(name, kind), Novelty::New),
        };
        Definition { sym, node: Node::sym_def(sym, node.pos()), kind, novelty }
    }

    /// Adds a new name to the current scope, and gives `decl`, or an error around it if the name is taken.
    pub fn bind(&mut self, definition: Definition<'a>, decl: Node<'a>) -> Node<'a> {
        if definition.novelty != Novelty::New {
            return decl;
        }
        match self.scopes.add_unique(self.base_name(definition.sym), definition.sym, definition.kind) {
            Ok(()) => decl,
            Err(earlier) => {
                let earlier: Node<'a> = self.decl(earlier.sym).kid(0);
                self.redeclared(definition, earlier, decl)
            }
        }
    }

    fn redeclared(&mut self, definition: Definition<'a>, earlier_name: Node<'a>, decl: Node<'a>) -> Node<'a> {
        let (code, what): (Code, &str) = match definition.kind {
            Tag::Param => (Code::RepeatedParameter, "a parameter"),
            Tag::Field | Tag::GuardedField => (Code::RepeatedField, "a field"),
            _ => (Code::Redeclared, "declared in this scope"),
        };
        let problem = Problem::error(
            code,
            definition.node.pos(),
            format!("`{}` is already {what}", self.show_sym(definition.sym)),
        );
        let error: Node<'a> = self.fail(problem.label(earlier_name.pos(), "first declared here"), Node::EMPTY);
        // The declaration keeps its shape, since lists of parameters and fields are read by position.
        if decl.is_tree() { self.arena.with_kid(decl, 2, error) } else { error }
    }

    /// The checked export marker of a declaration. A magic has the tree that it stands for instead.
    fn export_marker(&mut self, marker: Node<'a>) -> Node<'a> {
        match marker.tag() {
            Tag::Ident if !self.scopes.is_top_level() => {
                let problem =
                    Problem::error(Code::BadExport, marker.pos(), "only a top-level declaration can be exported");
                self.fail(problem.help("remove the `*`"), Node::EMPTY)
            }
            _ => marker,
        }
    }

    /// The export marker and the pragmas of a declaration, once the pragmas have said whether it is a magic. An
    /// error in the marker moves to the pragmas, where it is not taken for a magic.
    fn marker_and_pragmas(&mut self, marker: Node<'a>, pragmas: &crate::pragmas::Pragmas<'a>) -> (Node<'a>, Node<'a>) {
        if marker.is(Tag::Err) {
            return (Node::EMPTY, self.with_error(pragmas.node, marker));
        }
        (pragmas.magic.map_or(marker, |magic| self.arena.moved_to(magic, marker.pos())), pragmas.node)
    }

    /// A list of pragmas that also carries `error`.
    fn with_error(&self, pragmas: Node<'a>, error: Node<'a>) -> Node<'a> {
        self.arena.joined(Tag::Pragmas, pragmas.pos(), pragmas.kids(), &[error])
    }

    /// `decl` with `error` among its pragmas.
    fn decl_with_error(&self, decl: Node<'a>, error: Node<'a>) -> Node<'a> {
        let index: usize = if decl.is_routine() { 6 } else { 2 + usize::from(decl.is(Tag::Type)) };
        debug_assert!(decl.declared_sym().is_some() || decl.has_error());
        self.arena.with_kid(decl, index, self.with_error(decl.kid(index), error))
    }
}
