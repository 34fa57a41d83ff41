//! Borrows: what a view, a loop or a `var` argument refers to must not change under it, nor die before it.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Pos, Sym, Tag};
use smallvec::SmallVec;

use super::Flow;
use super::control::is_branching;
use super::variables::named_variable;
use crate::errors::Problem;
use crate::features::Features;

/// What an expression is a part of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Origin {
    Variable,
    /// A variable, but through `addr`, which switches the checks off.
    Address,
    /// A value that nothing else can name.
    Temporary,
    Unknown,
}

/// A variable and the fields selected from it. Elements are not told apart.
#[derive(Clone, Debug)]
struct Path {
    origin: Origin,
    /// Empty unless it starts at a variable.
    names: SmallVec<[Sym; 4]>,
}

impl Path {
    fn overlaps(&self, other: &Path) -> bool {
        !self.names.is_empty() && !other.names.is_empty() && self.names.iter().zip(&other.names).all(|(a, b)| a == b)
    }

    fn root(&self) -> Option<Sym> {
        self.names.first().copied().filter(|_| self.origin == Origin::Variable)
    }
}

/// Which calls count as giving a part of their first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Through {
    AllCalls,
    BorrowingCalls,
}

#[derive(Clone, Debug)]
pub struct Borrow {
    holder: Sym,
    path: Path,
    pos: Pos,
}

fn last_value(mut node: Node<'_>) -> Node<'_> {
    while node.is(Tag::Expr) {
        node = node.last_kid();
    }
    node
}

impl<'a> Flow<'_, 'a> {
    fn path(&mut self, mut node: Node<'a>, through: Through) -> Path {
        use Tag::*;
        let mut path = Path { origin: Origin::Variable, names: SmallVec::new() };
        while !node.is(Sym) {
            node = match node.tag() {
                Dot | DerefDot => {
                    path.names.extend(node.kid(1).as_sym());
                    node.kid(0)
                }
                Addr => {
                    path.origin = Origin::Address;
                    node.kid(0)
                }
                Deref | HiddenDeref | HiddenAddr | TupleAt | ArrayAt | At | PointerAt => node.kid(0),
                Conv | HiddenConv | DistinctConv | Cast | BaseObj | Expr => node.last_kid(),
                tag if tag.is_call() && (through == Through::AllCalls || self.returns_part(node)) => node.kid(1),
                tag => {
                    let is_made: bool = matches!(tag, ArrayConstr | SetConstr | TupleConstr | ObjectConstr | Nil)
                        || matches!(tag, True | False | And | Or | IntLit | UIntLit | FloatLit | CharLit | StrLit)
                        || is_branching(node)
                        || path.origin == Origin::Address;
                    return Path {
                        origin: if is_made { Origin::Temporary } else { Origin::Unknown },
                        names: SmallVec::new(),
                    };
                }
            };
        }
        path.names.extend(node.as_sym());
        path.names.reverse();
        path
    }

    fn returns_part(&mut self, call: Node<'a>) -> bool {
        self.signature_of(call.kid(0)).is_some_and(|signature| {
            signature.result.is_reference() || signature.pragmas.has_pragma(Tag::EstablishesBorrow)
        })
    }

    /// The path that `value` makes a view of, by a call such as `toOpenArray`.
    fn viewed_path(&mut self, value: Node<'a>) -> Option<Path> {
        let value: Node<'a> = last_value(value);
        if matches!(value.tag(), Tag::ObjectConstr | Tag::TupleConstr) {
            let mut calls = value.kids_from(1).iter().map(|member| member.unnamed()).filter(|member| member.is_call());
            return calls.find_map(|call| self.viewed_path(call));
        }
        let is_view: bool =
            value.is_call() && self.signature_of(value.kid(0))?.pragmas.has_pragma(Tag::EstablishesBorrow);
        is_view.then(|| self.path(value, Through::AllCalls)).filter(|path| path.root().is_some())
    }

    /// The path that `value` keeps referring to when it is stored or returned.
    fn carried_path(&mut self, value: Node<'a>) -> Option<Path> {
        let value: Node<'a> = last_value(value);
        let path: Path = match named_variable(value) {
            Some(sym) => self.borrow_held_by(sym)?.path.clone(),
            None => self.viewed_path(value.peel(Tag::HiddenDeref))?,
        };
        (matches!(value.tag(), Tag::ObjectConstr | Tag::TupleConstr) || self.is_reference(value)).then_some(path)
    }

    fn is_reference(&mut self, value: Node<'a>) -> bool {
        let ty: Node<'a> = self.program.type_of(&mut self.locals, value);
        ty.is_reference() || self.program.type_has_pragma(ty, Tag::View)
    }

    fn start_borrow(&mut self, holder: Sym, path: Path, pos: Pos) {
        if let Some(owner) = path.root() {
            self.frame.borrow_parties.extend([holder, owner]);
            self.frame.borrows.push(Borrow { holder, path, pos });
        }
    }

    fn borrow_held_by(&mut self, holder: Sym) -> Option<&mut Borrow> {
        self.frame.borrow_parties.get(&holder)?;
        self.frame.borrows.iter_mut().rfind(|borrow| borrow.holder == holder && borrow.path.root().is_some())
    }

    #[inline]
    pub(super) fn borrow_for_declaration(&mut self, sym: Sym, value: Node<'a>) {
        let value: Node<'a> = last_value(value);
        let path = if value.is(Tag::HiddenAddr) { self.lent_path(value) } else { self.viewed_path(value) };
        if let Some(path) = path {
            self.start_borrow(sym, path, value.pos());
        }
    }

    /// A loop variable that is not a copy refers into the iterator's first argument.
    pub(super) fn borrow_for_loop(&mut self, variable: Node<'a>, iteration: Node<'a>) {
        if let (Some(sym), Tag::Mut | Tag::Lent) = (variable.declared_sym(), Local::of(variable).ty.tag()) {
            let path: Path = self.path(iteration, Through::AllCalls);
            self.start_borrow(sym, path, variable.pos());
        }
    }

    pub(super) fn borrow_for_assignment(&mut self, destination: Node<'a>, value: Node<'a>, pos: Pos) {
        let carried: Option<Path> = self.carried_path(value);
        if carried.is_none() && self.frame.borrows.is_empty() {
            return;
        }
        let path: Path = self.path(destination, Through::AllCalls);
        self.forbid_change(&path, destination, pos);
        if path.names.first().is_some_and(|&root| self.outlives_routine(root)) {
            self.forbid_escape(value);
        } else if let Some(holder) = named_variable(destination) {
            if self.borrow_held_by(holder).is_some()
                && self.is_reference(value)
                && let Some(replaced) = self.borrow_held_by(holder)
            {
                // It stays in the list, which open scopes have counted.
                replaced.path.names.clear();
            }
            if let Some(path) = carried {
                self.start_borrow(holder, path, value.pos());
            }
        }
    }

    /// Checks the `var` arguments of `call`, against the active borrows and against the other arguments.
    pub(super) fn borrow_for_call(&mut self, call: Node<'a>) {
        let arguments: &[Node<'a>] = call.kids_from(1);
        let is_lenient: bool = self.features.contains(Features::LENIENT_ALIASING);
        for (index, &lent) in arguments.iter().enumerate().filter(|(_, argument)| argument.is(Tag::HiddenAddr)) {
            let path = if is_lenient { Some(self.path(lent, Through::AllCalls)) } else { self.lent_path(lent) };
            let Some(path) = path else { continue };
            self.forbid_change(&path, lent, lent.kid(0).pos());
            let mut is_alias = |&(other_index, &other): &(usize, &Node<'a>)| {
                if other.is(Tag::HiddenAddr) {
                    return other_index > index && path.overlaps(&self.path(other, Through::AllCalls));
                }
                let other: Path = self.path(other, Through::BorrowingCalls);
                other.root().is_some() && path.overlaps(&other)
            };
            if let Some((_, &other)) = arguments.iter().enumerate().find(|pair| !is_lenient && is_alias(pair)) {
                self.report_alias(lent, other);
            }
        }
    }

    #[cold]
    fn report_alias(&mut self, lent: Node<'a>, other: Node<'a>) {
        let (ours, theirs): (String, String) = (self.subject(lent), self.subject(other));
        let message: String = if ours == theirs {
            format!("{ours} is passed as `var` and again in the same call")
        } else {
            format!("{ours} is passed as `var` and overlaps {theirs} in the same call")
        };
        let problem: Problem = Problem::error(Code::Aliasing, lent.kid(0).pos().or(lent.pos()), message);
        let help: String = format!("copy {theirs} into a variable first, and pass that");
        self.report(problem.label(other.pos().or(lent.pos()), "the other argument").help(help));
    }

    /// The path under a hidden `addr`, which must be one that can be followed.
    fn lent_path(&mut self, lent: Node<'a>) -> Option<Path> {
        let path: Path = self.path(lent, Through::AllCalls);
        if path.origin != Origin::Unknown {
            return Some(path);
        }
        let message: String = format!("cannot borrow {}: it is not part of any variable", self.subject(lent));
        let help: &str = "bind its owner with `let` or `var` first, or use `addr` to go unchecked";
        self.report(Problem::error(Code::Borrow, lent.pos(), message).help(help));
        None
    }

    fn forbid_change(&mut self, path: &Path, changed: Node<'a>, pos: Pos) {
        if !path.root().is_some_and(|root| self.frame.borrow_parties.contains(&root)) {
            return;
        }
        let conflict: Option<&Borrow> = self.frame.borrows.iter().find(|borrow| borrow.path.overlaps(path));
        let Some(&Borrow { holder, pos: borrow_pos, .. }) = conflict else { return };
        let (subject, holder): (String, String) = (self.subject(changed), self.program.show_sym(holder));
        let problem = Problem::error(Code::Borrow, pos, format!("cannot change {subject} while `{holder}` borrows it"));
        let help: String = format!("make the change after the scope of `{holder}` ends, or let it borrow a copy");
        self.report(problem.label(borrow_pos.or(pos), "borrowed here").help(help));
    }

    fn outlives_routine(&mut self, sym: Sym) -> bool {
        let Local { kind, ty, .. } = Local::of(self.program.visible_decl(&self.locals, sym));
        matches!(kind, Tag::Result | Tag::GlobalVar | Tag::GlobalLet | Tag::ThreadVar | Tag::ThreadLet)
            || kind == Tag::Param && ty.is_writable()
    }

    /// `value` is still there when the routine has returned.
    pub(super) fn forbid_escape(&mut self, value: Node<'a>) {
        let owner: Option<Sym> = self.carried_path(value).and_then(|path| path.root());
        if let Some(owner) = owner.filter(|&owner| self.is_local_variable(owner)) {
            self.report_dangling(owner, value.pos(), "when the routine returns");
        }
    }

    fn is_local_variable(&self, sym: Sym) -> bool {
        self.locals.get(sym).is_some_and(|decl| matches!(decl.tag(), Tag::Var | Tag::Let | Tag::Cursor))
    }

    /// Closes the scope of the variables from `first_rank` on, in which the borrows from `first_borrow` on began.
    pub(super) fn end_borrows(&mut self, first_rank: u32, first_borrow: usize) {
        if first_rank == self.variables.next_rank() {
            return;
        }
        let mut borrows: Vec<Borrow> = self.frame.borrows.split_off(first_borrow);
        borrows.retain(|borrow| {
            let is_ending = |sym: Sym| self.variables.rank(sym) >= first_rank;
            let holder_ends: bool = is_ending(borrow.holder);
            // A name that an inner list left visible, as a template's does, may well outlast this list too.
            let ended_owner = borrow.path.root().filter(|&it| is_ending(it) && self.variables.is_at_this_depth(it));
            if let Some(owner) = ended_owner.filter(|_| !holder_ends) {
                let when: String = format!("before `{}` does", self.program.show_sym(borrow.holder));
                self.report_dangling(owner, borrow.pos, &when);
            }
            !holder_ends && ended_owner.is_none()
        });
        self.frame.borrows.append(&mut borrows);
    }

    #[cold]
    fn report_dangling(&mut self, owner: Sym, pos: Pos, when: &str) {
        let name: String = self.program.show_sym(owner);
        let declared: Pos = self.locals.get(owner).map_or(pos, |decl| decl.kid(0).pos().or(pos));
        let problem = Problem::error(Code::Borrow, pos, format!("this borrows `{name}`, which ends {when}"));
        let help: String = format!("keep a copy instead of a view, or declare `{name}` where it lives long enough");
        self.report(problem.label(declared, "declared here").help(help));
    }
}
