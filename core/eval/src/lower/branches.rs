//! Conditions, `if`, `case` and `block`, as statements and as expressions.

use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Node, Tag};

use super::scopes::{CleanupSlot, Landing, Target};
use super::{Lowerer, Note, Owner, Path, Value, VarId, Want};
use crate::failure::Outcome;
use crate::ir::{Action, Arm, ExprId, Label, Stmt, Test, Width};
use crate::machine::with_stack;
use crate::natives::Native;
use crate::types::{Shape, Ty};

/// Up to this many values are compared one by one.
const MAX_COMPARISONS: usize = 3;

/// Where the branches of a construct leave their value.
pub struct Merge {
    is_wanted: bool,
    place: Option<Value>,
    /// Where the construct starts, and so where its value is declared once a branch has shown the type.
    start: usize,
    slot: CleanupSlot,
}

impl<'a> Lowerer<'_, 'a> {
    /// An `if`, `case`, `try` or `block`. It has a value if `is_wanted` and a branch gives one.
    pub fn branching(&mut self, node: Node<'a>, is_wanted: bool) -> Outcome<Value> {
        let mut merge = Merge { is_wanted, place: None, start: self.body.stmts.len(), slot: self.next_cleanup_slot() };
        let outer = (self.enclosing.take(), std::mem::take(&mut self.late_moves));
        match node.tag() {
            Tag::If if node.kids().iter().any(|branch| branch.is(Tag::Elif) && short_circuits(branch.kid(0))) => {
                self.open_scope();
                self.if_chain(node.kids(), &mut merge)?;
                self.close_scope()?;
            }
            Tag::If => self.if_chain(node.kids(), &mut merge)?,
            Tag::Case => self.case(node, &mut merge)?,
            Tag::Try => self.try_stmt(node, &mut merge)?,
            _ => self.block(node, &mut merge)?,
        }
        (self.enclosing, self.late_moves) = outer;
        Ok(merge.place.unwrap_or_else(|| self.void()))
    }

    pub fn arm(&mut self, body: Node<'a>, merge: &mut Merge) -> Outcome<()> {
        if !merge.is_wanted {
            return self.stmt(body);
        }
        let value: Value = self.value(body, Want::Own)?;
        if value.ty == Ty::VOID {
            return self.store(value.expr, value);
        }
        let place: Value = match merge.place {
            Some(place) => place,
            None => *merge.place.insert(self.declare_merged(value.ty, merge.start, merge.slot)?),
        };
        let value: Value = self.coerce(value, place.ty)?;
        self.overwrite(place, value, false)
    }

    /// The value of a branching expression is a variable that each branch assigns to.
    fn declare_merged(&mut self, ty: Ty, start: usize, slot: CleanupSlot) -> Outcome<Value> {
        let place: Value = self.temporary(ty);
        if !self.manages(ty) {
            return Ok(place);
        }
        let mut later: Vec<Stmt> = self.body.stmts.split_off(start);
        self.clear(place)?;
        self.body.stmts.append(&mut later);
        let var: VarId = self.own_in_slot(place, slot);
        Ok(place.owned_by(Owner::Variable(Path { var, sym: None, member: None })))
    }

    fn scoped_arm(&mut self, body: Node<'a>, merge: &mut Merge) -> Outcome<()> {
        self.open_scope();
        self.arm(body, merge)?;
        self.close_scope()
    }

    fn block(&mut self, node: Node<'a>, merge: &mut Merge) -> Outcome<()> {
        let exit: Landing = self.landing();
        self.expansion().targets.push(Target { name: node.declared_sym(), exit, next_turn: None });
        self.scoped_arm(node.last_kid(), merge)?;
        self.expansion().targets.pop();
        self.label(exit.label);
        Ok(())
    }

    /// Each `elif` is an `if` within the `else` of the one before, so its temporaries die there.
    fn if_chain(&mut self, branches: &[Node<'a>], merge: &mut Merge) -> Outcome<()> {
        let Some((&branch, rest)) = branches.split_first() else { return Ok(()) };
        if !branch.is(Tag::Elif) {
            return self.arm(branch.kid(0), merge);
        }
        let (otherwise, end) = (self.body.new_label(), self.body.new_label());
        self.condition(branch.kid(0), otherwise)?;
        self.note(Note::Fork);
        self.note(Note::Arm);
        self.scoped_arm(branch.kid(1), merge)?;
        self.jump(end);
        self.label(otherwise);
        self.note(Note::Arm);
        self.open_scope();
        with_stack(|| self.if_chain(rest, merge))?;
        self.close_scope()?;
        self.note(Note::Join { is_exhaustive: true });
        self.label(end);
        Ok(())
    }

    /// Goes on if the condition holds, and otherwise jumps.
    pub fn condition(&mut self, node: Node<'a>, otherwise: Label) -> Outcome<()> {
        self.locate(node);
        self.test(node, false, otherwise, false)
    }

    /// The value of `and` or `or`.
    pub fn short_circuit(&mut self, node: Node<'a>) -> Outcome<Value> {
        let outer = (self.enclosing.take(), std::mem::take(&mut self.late_moves));
        let (result, end) = (self.temporary(Ty::BOOL), self.body.new_label());
        self.store_constant(Width::U8, result.expr, 0);
        self.condition(node, end)?;
        self.store_constant(Width::U8, result.expr, 1);
        self.label(end);
        (self.enclosing, self.late_moves) = outer;
        Ok(result)
    }

    /// Jumps if the condition equals `sense`. An operand that may be skipped has a scope for its temporaries.
    fn test(&mut self, node: Node<'a>, sense: bool, target: Label, is_skippable: bool) -> Outcome<()> {
        match (node.tag(), node.kids()) {
            (Tag::Expr | Tag::Par, &[inner]) => self.test(inner, sense, target, is_skippable),
            (Tag::Not, _) => self.test(node.kid(0), !sense, target, is_skippable),
            (Tag::And | Tag::Or, _) => with_stack(|| {
                let [left, right] = node.parts();
                if !is_skippable {
                    self.declare_early(right)?;
                }
                let (deciding, end) = (node.is(Tag::Or), self.body.new_label());
                self.test(left, deciding, if deciding == sense { target } else { end }, is_skippable)?;
                self.note(Note::Exit);
                self.test(right, sense, target, true)?;
                self.note(Note::Exit);
                self.label(end);
                Ok(())
            }),
            _ => {
                if is_skippable {
                    self.open_scope();
                }
                let mut value: ExprId = self.scalar(node)?;
                if is_skippable {
                    if self.scope_has_cleanups() {
                        value = self.snapshot(value);
                    }
                    self.close_scope()?;
                }
                self.branch_if(value, sense, target);
                Ok(())
            }
        }
    }

    /// A variable that is declared in an operand that may be skipped lives on after the condition.
    fn declare_early(&mut self, node: Node<'a>) -> Outcome<()> {
        match node.tag() {
            Tag::Let | Tag::Var => self.predeclare(node),
            Tag::Expr | Tag::Stmts | Tag::And | Tag::Or | Tag::Not | Tag::Par => {
                node.kids().iter().try_for_each(|&kid| with_stack(|| self.declare_early(kid)))
            }
            _ if node.is_call() => node.kids_from(1).iter().try_for_each(|&kid| with_stack(|| self.declare_early(kid))),
            _ => Ok(()),
        }
    }

    fn case(&mut self, node: Node<'a>, merge: &mut Merge) -> Outcome<()> {
        let selector: Value = self.plain_value(node.kid(0))?;
        let branches: &[Node<'a>] = node.kids_from(1);
        let labels: Vec<Label> = branches.iter().map(|_| self.body.new_label()).collect();
        let end: Label = self.body.new_label();
        let is_exhaustive: bool = node.last_kid().is(Tag::Else);
        let listed = branches.iter().zip(&labels).filter(|(branch, _)| branch.is(Tag::Of));
        let choices: Vec<(Node<'a>, Label)> = listed.map(|(branch, &label)| (branch.kid(0), label)).collect();
        self.select(selector, &choices, labels.last().copied().filter(|_| is_exhaustive).unwrap_or(end))?;
        self.note(Note::Fork);
        for (branch, &label) in branches.iter().zip(&labels) {
            self.label(label);
            self.note(Note::Arm);
            self.scoped_arm(branch.last_kid(), merge)?;
            self.jump(end);
        }
        self.note(Note::Join { is_exhaustive });
        self.label(end);
        Ok(())
    }

    /// Jumps to the label of the first `ranges` that holds the selector.
    pub fn select(&mut self, selector: Value, choices: &[(Node<'a>, Label)], otherwise: Label) -> Outcome<()> {
        let key: ExprId = self.piece_of(selector)?.1;
        let key = Value { expr: self.snapshot(key), is_place: self.info(selector.ty).width().is_none(), ..selector };
        let mut tests: Vec<(Value, Value, Label)> = Vec::new();
        for &(ranges, label) in choices {
            for &choice in ranges.kids() {
                let ends: [Node<'a>; 2] = choice.ends();
                tests.push((self.plain_value(ends[0])?, self.plain_value(ends[1])?, label));
            }
        }
        if let Some(arms) = self.switch_arms(key.ty, &tests) {
            self.emit(Action::Switch { value: key.expr, arms, otherwise });
            return Ok(());
        }
        for (first, last, label) in tests {
            self.branch_on_choice(key.owned_by(Owner::Other), first, last, label)?;
        }
        self.jump(otherwise);
        Ok(())
    }

    fn switch_arms(&self, ty: Ty, tests: &[(Value, Value, Label)]) -> Option<Box<[Arm]>> {
        let is_ordinal = |ty: Ty| matches!(self.info(ty).shape, Shape::Int { .. } | Shape::Char | Shape::Enum { .. });
        let ordinal = |value: Value| {
            let bits: u64 = self.body.as_constant(value.expr).filter(|_| is_ordinal(value.ty) && !value.is_place)?;
            Some(bits as i64).filter(|&bits| bits >= 0 || self.info(ty).is_signed())
        };
        let arm = |&(first, last, target): &(Value, Value, Label)| {
            Some(Arm { first: ordinal(first)?, last: ordinal(last)?, target })
        };
        let mut arms: Vec<Arm> = tests.iter().map(arm).collect::<Option<_>>()?;
        arms.retain(|arm| arm.first <= arm.last);
        arms.sort_by_key(|arm| arm.first);
        let is_disjoint: bool = arms.windows(2).all(|pair| pair[0].last < pair[1].first);
        (is_ordinal(ty) && is_disjoint && arms.len() > MAX_COMPARISONS).then(|| arms.into())
    }

    fn branch_on_choice(&mut self, key: Value, first: Value, last: Value, target: Label) -> Outcome<()> {
        let holds: ExprId = if key.is_place {
            self.native(Native::StringsEqual, &[key.expr, first.expr])
        } else if let Shape::CString = self.info(key.ty).shape {
            let text: Value = self.coerce(first, key.ty)?;
            self.native(Native::CStringsEqual, &[key.expr, text.expr])
        } else if let Shape::Set(_) = self.info(first.ty).shape {
            self.contains(first, key)?
        } else if self.body.exprs[first.expr] == self.body.exprs[last.expr] {
            self.relation(Tag::Eq, key.ty, key, first)?
        } else {
            let is_above: ExprId = self.relation(Tag::Le, key.ty, first, key)?;
            let is_below: ExprId = self.relation(Tag::Le, key.ty, key, last)?;
            return self.when(is_above, true, |this| {
                this.branch_if(is_below, true, target);
                Ok(())
            });
        };
        self.branch_if(holds, true, target);
        Ok(())
    }

    /// `not value`.
    pub fn negation(&mut self, value: ExprId) -> ExprId {
        let zero: ExprId = self.constant(0);
        self.compare(Test::Eq, value, zero)
    }
}

/// Whether a condition is an `and` or an `or`, perhaps negated. The temporaries of such a one die with its `if`.
fn short_circuits(condition: Node<'_>) -> bool {
    match (condition.tag(), condition.kids()) {
        (Tag::Not | Tag::Expr | Tag::Par, &[inner]) => short_circuits(inner),
        (tag, _) => matches!(tag, Tag::And | Tag::Or),
    }
}
