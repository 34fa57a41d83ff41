//! The state of checking one module. The folders of this crate supply the functions over it.

use std::ops::{Deref, DerefMut};

use aowlsem_diag::Diagnostic;
use aowlsem_ir::{Program, Stage, TypePool, builtin};
use aowlsem_nif::{Arena, Name, Node, Pos, Sym, Tag};

use crate::Host;
use crate::budget::Budget;
use crate::calls::CallTables;
use crate::comptime::Executions;
use crate::decls::Declarations;
use crate::derivation::Recorder;
use crate::features::Features;
use crate::generics::Instances;
use crate::lookup::{Imports, Numbering, Scopes};
use crate::lower::Attachments;
use crate::module::{CheckOptions, Sources};
use crate::pragmas::{PragmaTables, Pragmas};
use crate::suggest::Misspelling;

/// A checked expression or statement.
#[derive(Clone, Copy, Debug)]
pub struct Typed<'a> {
    pub node: Node<'a>,
    pub ty: Node<'a>,
    /// For a name, the tag of its declaration: `Tag::ClosedChoice` if it has several. Otherwise `Tag::Empty`.
    pub kind: Tag,
}

impl<'a> Typed<'a> {
    pub fn new(node: Node<'a>, ty: Node<'a>) -> Self {
        Typed { node, ty, kind: Tag::Empty }
    }

    /// A node whose type is open, as an error's is.
    pub fn unknown(node: Node<'a>) -> Self {
        Typed::new(node, builtin::AUTO)
    }
}

bitflags::bitflags! {
    /// What the place of an expression allows it to be.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Allow: u8 {
        /// A magic may stay a symbol, and an ambiguous name a choice.
        const UNRESOLVED = 1;
        /// A name means all its overloads, not just the innermost.
        const OVERLOADS = 1 << 1;
        /// An iterator may be called, and is preferred.
        const ITERATOR = 1 << 2;
        const UNDECLARED = 1 << 3;
        const MODULE = 1 << 4;
        /// `[]` and `{}` may lack an element type.
        const EMPTY = 1 << 5;
    }
}

impl Allow {
    pub const NONE: Allow = Allow::empty();
    pub const CALLEE: Allow = Allow::UNRESOLVED.union(Allow::OVERLOADS).union(Allow::UNDECLARED);
}

/// The sweeps over a module. The numbers in its symbols depend on this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Phase {
    /// Imports and the names of types.
    Names,
    /// The bodies of types, constants, `when`, and the signatures of routines.
    Signatures,
    Bodies,
}

/// Where a type expression stands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TypePlace {
    Annotation,
    /// The right side of a type declaration, with the type's symbol and whether it is exported.
    Definition(Sym, bool),
    Result,
    /// A generic argument or an array's index, which may also be a value.
    Argument,
    Constraint,
    /// Before the `[` of generic arguments.
    Head,
}

/// The routine whose signature or body is being checked; `kind` is `Tag::Module` outside any.
#[derive(Clone, Debug)]
pub struct RoutineState<'a> {
    pub kind: Tag,
    pub result_type: Node<'a>,
    pub result: Option<Sym>,
    pub pragmas: Pragmas<'a>,
    /// Whether it has generic parameters or is a template. Inside a generic type this is set as well.
    pub is_generic: bool,
    /// Whether a proc, func, method or converter encloses it.
    pub is_nested_in_proc: bool,
    pub has_defer: bool,
    pub loop_depth: u32,
    pub block_depth: u32,
    pub except_depth: u32,
}

impl RoutineState<'_> {
    pub fn new(kind: Tag) -> Self {
        RoutineState {
            kind,
            result_type: builtin::VOID,
            result: None,
            pragmas: Pragmas::default(),
            is_generic: false,
            is_nested_in_proc: false,
            has_defer: false,
            loop_depth: 0,
            block_depth: 0,
            except_depth: 0,
        }
    }
}

pub struct Checker<'a> {
    /// Shared by the members of a cycle group, which take turns to hold it.
    pub program: Program<'a>,
    pub arena: Arena<'a>,
    pub host: &'a dyn Host,
    pub options: CheckOptions,
    /// The suffix of this module.
    pub module: Name,
    pub features: Features,
    pub phase: Phase,
    pub routine: RoutineState<'a>,

    pub scopes: Scopes,
    pub imports: Imports<'a>,
    pub sources: Sources<'a>,
    pub numbering: Numbering,
    pub types: TypePool<'a>,
    pub declarations: Declarations<'a>,
    pub instances: Instances<'a>,
    pub attachments: Attachments,
    pub calls: CallTables<'a>,
    pub pragmas: PragmaTables<'a>,
    pub executions: Executions<'a>,
    pub budget: Budget,

    /// The uses of templates and magics, which the output lists for editors.
    pub expanded: Vec<Node<'a>>,
    /// What the `err` nodes refer to. One counts only if its node reaches the finished tree.
    pub errors: Vec<Diagnostic<Pos>>,
    pub warnings: Vec<Diagnostic<Pos>>,
    /// The errors that get their suggestions if they are reported.
    pub misspellings: Vec<Misspelling>,
    /// Present only while a line is being explained.
    pub recorder: Option<Box<Recorder<'a>>>,
    /// The uses of generics and templates that are being expanded, outermost first.
    pub trace: Vec<Pos>,
    /// The file and module of each enclosing routine or expansion: code from that file sees that module's privates.
    pub authors: Vec<(Name, Name)>,
    /// How many generic definitions enclose this place. Inside one, nothing is instantiated.
    pub generic_depth: u32,
    pub template_depth: u32,
    pub expansion_overruns: u32,
    pub when_depth: u32,
    /// How many `cast(uncheckedAccess)` blocks enclose this place.
    pub unchecked_access_depth: u32,
    /// Counts uses of generic parameters: a type whose checking leaves it unchanged is concrete.
    pub typevar_uses: u32,
}

impl<'a> Deref for Checker<'a> {
    type Target = Program<'a>;

    #[inline]
    fn deref(&self) -> &Program<'a> {
        &self.program
    }
}

impl DerefMut for Checker<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.program
    }
}

impl<'a> Checker<'a> {
    pub fn new(program: Program<'a>, host: &'a dyn Host, options: CheckOptions, module: Name) -> Self {
        Checker {
            arena: program.arena,
            budget: Budget::new(program.arena),
            program,
            host,
            options,
            module,
            features: Features::empty(),
            phase: Phase::Names,
            routine: RoutineState::new(Tag::Module),
            scopes: Scopes::default(),
            imports: Imports::default(),
            sources: Sources::default(),
            numbering: Numbering::default(),
            types: TypePool::default(),
            declarations: Declarations::default(),
            instances: Instances::default(),
            attachments: Attachments::default(),
            calls: CallTables::default(),
            pragmas: PragmaTables::default(),
            executions: Executions::default(),
            expanded: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            misspellings: Vec::new(),
            recorder: host.line_to_explain().filter(|_| options.is_main).map(|_| Box::default()),
            trace: Vec::new(),
            authors: Vec::new(),
            generic_depth: 0,
            template_depth: 0,
            expansion_overruns: 0,
            when_depth: 0,
            unchecked_access_depth: 0,
            typevar_uses: 0,
        }
    }

    pub fn has(&self, feature: Features) -> bool {
        self.features.contains(feature)
    }

    /// The first spelling of `ty` that this module has met; see `TypePool::first_spelling`.
    #[inline]
    pub fn settled(&mut self, ty: Node<'a>) -> Node<'a> {
        let known: usize = self.types.count();
        let first: Node<'a> = self.types.first_spelling(&self.program.pools.symbols, ty);
        if self.types.count() > known {
            self.limit_type(ty);
        }
        first
    }

    /// Publishes a declaration as far as the current phase has checked it.
    pub fn declare(&mut self, sym: Sym, decl: Node<'a>) {
        let stage: Stage = match self.phase {
            Phase::Names => Stage::Named,
            Phase::Signatures => Stage::Declared,
            Phase::Bodies => Stage::Complete,
        };
        self.program.publish(sym, decl, stage);
    }

    pub fn in_phase<T>(&mut self, phase: Phase, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Phase = std::mem::replace(&mut self.phase, phase);
        let result: T = work(self);
        self.phase = outer;
        result
    }

    /// Runs `work` in a new scope.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.enter();
        let result: T = work(self);
        self.scopes.leave();
        result
    }

    /// `(notnil)`, or `(unchecked)` where nils are lenient: the mark of a pointer type that was written without one.
    pub fn default_nil_mark(&self, pos: Pos) -> Node<'a> {
        Node::leaf(if self.has(Features::LENIENT_NILS) { Tag::Unchecked } else { Tag::NotNil }, pos)
    }
}
