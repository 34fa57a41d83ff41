//! Calls: callees, arguments, overload resolution and converters.
//!
//! `callee` and `arguments` check the parts of a call. `resolve` matches each of the `candidates` by its `signature`,
//! keeps the best by `ranking`, and tries `converters` if there is none. `chosen` builds the call of the winner, and
//! `explain` the error if there is no winner. `precedents` spares a call that repeats an earlier one most of this.

mod arguments;
mod callee;
mod candidates;
mod chosen;
mod coerce;
mod constructors;
mod converters;
mod explain;
mod explicit;
mod losers;
mod overload_sets;
mod passing;
mod precedents;
mod ranking;
mod record;
mod resolve;
mod signature;
mod varargs;

use aowlsem_ir::builtin;
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};
use rustc_hash::FxHashMap;

use self::arguments::Args;
use self::candidates::{Candidate, SymMarks};
use self::overload_sets::OverloadSet;
use self::precedents::{Facts, Precedents};
use crate::checker::{Allow, Checker, Typed};
use crate::matching::ConceptCache;

/// How the source wrote what is checked as a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CallForm {
    Plain,
    Field,
    FieldAssign,
    Subscript,
    SubscriptAssign,
    CurlySubscript,
    CurlySubscriptAssign,
}

#[derive(Clone, Default)]
pub struct CallTables<'a> {
    /// By the named type that they convert to.
    converters: FxHashMap<Option<Sym>, Vec<Sym>>,
    /// The routines of one name that another module attaches to one of its types.
    attached: FxHashMap<(Sym, Name), &'a [Sym]>,
    overload_sets: FxHashMap<Name, &'a OverloadSet<'a>>,
    precedents: Precedents<'a>,
    precedents_set: usize,
    pub(crate) concepts: ConceptCache<'a>,
    /// Storage that one call after another uses.
    spare_candidates: Vec<Candidate<'a>>,
    spare_facts: Facts,
    pub(crate) listed: SymMarks,
}

impl CallTables<'_> {
    pub(crate) fn forget_imported(&mut self) {
        self.attached.clear();
        self.overload_sets.clear();
        self.precedents.clear();
        self.concepts.forget_operations();
    }
}

/// A call whose callee and arguments have been checked.
struct Call<'a> {
    /// As it was written.
    node: Node<'a>,
    form: CallForm,
    callee: Typed<'a>,
    /// What the callee means while it is still a bare name. Most calls never need it spelled out as a choice.
    overloads: Option<&'a OverloadSet<'a>>,
    /// The name under which routines that are attached to the types of the arguments take part.
    name: Option<Name>,
    /// In `value.name(...)`, the type of a field of that name which cannot be called.
    shadowed_field: Option<Node<'a>>,
    generic_args: Option<&'a [Node<'a>]>,
    args: Args<'a>,
    has_named_args: bool,
    expected: Node<'a>,
    allow: Allow,
    /// The state of the scope before the arguments declared anything.
    scope_mark: usize,
}

impl<'a> Call<'a> {
    /// The call with its checked parts, unresolved.
    fn rebuilt(&self, checker: &Checker<'a>, callee: Node<'a>) -> Node<'a> {
        let args: NodeList<'a> = self.args.iter().map(|arg| arg.with_name(checker.arena)).collect();
        checker.arena.joined(self.node.tag(), self.node.pos(), &[callee], &args)
    }

    /// The result of a call that has failed.
    fn failed(&self, error: Node<'a>) -> Typed<'a> {
        Typed::new(error, self.expected)
    }
}

impl<'a> Checker<'a> {
    pub fn call(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow, form: CallForm) -> Typed<'a> {
        if node.kids().is_empty() {
            return Typed::new(self.malformed(node, "a callee"), expected);
        }
        let mut call = Call {
            node,
            form,
            callee: Typed::unknown(self.operand(node, 0)),
            overloads: None,
            name: None,
            shadowed_field: None,
            generic_args: None,
            args: Args::new(),
            has_named_args: false,
            expected,
            allow: allow & (Allow::EMPTY | Allow::ITERATOR),
            scope_mark: self.scopes.mark(),
        };
        if let Err(error) = self.check_callee(&mut call) {
            self.scopes.roll_back(call.scope_mark);
            return Typed::unknown(error);
        }
        if let Some(magic) = self.early_magic(&mut call) {
            return self.recheck(&call, magic);
        }
        let first_written: usize = call.args.len();
        self.check_arguments(&mut call);
        if call.args[first_written..].iter().any(|arg| arg.ty.is(Tag::Untyped)) {
            // Inside a template nothing can be resolved until the parameter has its argument.
            self.scopes.roll_back(call.scope_mark);
            self.spell_out_callee(&mut call);
            let open: Node<'a> = call.rebuilt(self, call.callee.node);
            return self.coerce(Typed::new(open, builtin::UNTYPED), expected);
        }
        self.resolve(&mut call)
    }

    /// Checks `node`, which the call stands for.
    fn recheck(&mut self, call: &Call<'a>, node: Node<'a>) -> Typed<'a> {
        let checked: Typed<'a> = self.expr(node, call.expected, call.allow);
        Typed::new(checked.node, checked.ty)
    }
}
