//! Assignment, and the calls of setters that look like it.

use aowlsem_diag::Code;
use aowlsem_ir::Syntax;
use aowlsem_ir::builtin::AUTO;
use aowlsem_nif::{Name, Node, NodeList, Tag};

use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Typed};
use crate::exprs::Member;

impl<'a> Checker<'a> {
    pub(super) fn assignment(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let (target, value) = (self.operand(node, 0), node.kid(1));
        let target: Typed<'a> = match target.tag() {
            Tag::At | Tag::CurlyAt => {
                let container: Node<'a> = self.indexed(target).node;
                let args: NodeList<'a> = target.kids_from(1).iter().copied().chain([value]).collect();
                let (name, pos, form) = match target.tag() {
                    Tag::At => (Name::SUBSCRIPT_ASSIGN, container.pos(), CallForm::SubscriptAssign),
                    _ => (Name::CURLY_SUBSCRIPT_ASSIGN, node.pos(), CallForm::CurlySubscriptAssign),
                };
                return self.operator_call(name, pos, container, &args, expected, form);
            }
            Tag::Dot | Tag::DerefDot => {
                let owner: Node<'a> = self.operand(target, 0);
                let owner: Typed<'a> = self.expr(owner, AUTO, Allow::UNRESOLVED | Allow::MODULE);
                match self.member(target, owner, AUTO, Allow::NONE) {
                    Member::Field(member) | Member::Qualified(member) => member,
                    Member::None => {
                        let field: Name = self.name_of(target.kid(1)).unwrap_or(Name::EMPTY_TEXT);
                        let setter: Name = self.pools.names.with_suffix(field, "=");
                        return self.operator_call(
                            setter,
                            owner.node.pos(),
                            owner.node,
                            &[value],
                            expected,
                            CallForm::FieldAssign,
                        );
                    }
                }
            }
            _ => self.infer(target),
        };
        let value: Typed<'a> =
            self.stored_value(value, if target.node.is(Tag::Err) { AUTO } else { target.ty.unmodified() });
        self.no_value(self.arena.like(node, &[target.node, value.node]), expected)
    }

    /// Checks the value that a declaration or an assignment stores in a place of type `ty`.
    pub fn stored_value(&mut self, node: Node<'a>, ty: Node<'a>) -> Typed<'a> {
        let value: Typed<'a> = self.expect(node, ty);
        let Some(problem) = self.problem_of(value.node) else { return value };
        if problem.code == Code::ExpressionMismatch {
            problem.code = Code::DeclarationMismatch;
        }
        Typed { ty: if ty.is(Tag::Auto) { value.ty } else { ty }, ..value }
    }
}
