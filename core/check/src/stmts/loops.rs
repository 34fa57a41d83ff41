//! `while` and `for`.

use aowlsem_diag::Code;
use aowlsem_ir::builtin::AUTO;
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, Tag};

use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Typed};
use crate::errors::{Problem, is_poisoned};

impl<'a> Checker<'a> {
    pub(super) fn while_loop(&mut self, node: Node<'a>) -> Node<'a> {
        let condition: Node<'a> = self.operand(node, 0);
        let condition: Node<'a> = self.condition(condition);
        self.arena.like(node, &[condition, self.scoped(|checker| checker.loop_body(node.kid(1)))])
    }

    fn loop_body(&mut self, body: Node<'a>) -> Node<'a> {
        self.routine.loop_depth += 1;
        let checked: Node<'a> = self.stmt(body);
        self.routine.loop_depth -= 1;
        checked
    }

    pub(super) fn for_loop(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let source: Node<'a> = self.operand(node, 0);
        let mut iterator: Typed<'a> = self.expr(source, AUTO, Allow::ITERATOR | Allow::UNRESOLVED);
        if matches!(iterator.node.tag(), Tag::Fields | Tag::FieldPairs | Tag::InternalFieldPairs) {
            return self.field_loop(node, iterator.node, expected);
        }
        let callee = self.routine_decl(iterator.node.kid(0)).filter(|_| iterator.node.is_call());
        let plugin: Option<Node<'a>> = callee.and_then(|callee| callee.pragmas.pragma(Tag::Plugin));
        if plugin.is_none() && !self.can_iterate(iterator) {
            iterator = self.implicit_iterator(node, iterator);
        }
        // A failed conversion still has a type, but it is not that of the elements.
        let is_bad_conversion: bool =
            self.problem_of(iterator.node).is_some_and(|error| error.code == Code::BadConversion);
        let element: Node<'a> = if is_bad_conversion { AUTO } else { iterator.ty };
        let [variables, body] =
            self.scoped(|checker| [checker.loop_variables(node.kid(1), element), checker.loop_body(node.kid(2))]);
        let checked: Node<'a> = self.arena.like(node, &[iterator.node, variables, body]);
        let checked: Node<'a> = plugin.map_or(checked, |plugin| self.expand_loop_plugin(plugin.kid(0), checked));
        self.no_return(checked, expected)
    }

    /// Whether `value` is a call of an iterator, or something that cannot be judged here.
    fn can_iterate(&mut self, value: Typed<'a>) -> bool {
        let callee: Node<'a> = if value.node.is_call() { value.node.kid(0) } else { Node::EMPTY };
        let decl: Node<'a> = self.decl_of(callee.peel(Tag::At));
        let is_iterator: bool = decl.is(Tag::Iterator) || (decl.is_local() && Local::of(decl).ty.is(Tag::IterType));
        is_iterator
            || value.node.is(Tag::Err)
            || value.ty.is(Tag::Untyped)
            || callee.is(Tag::Ident)
            || callee.is_choice()
    }

    /// `items(value)` for one variable, and `pairs(value)` for two.
    fn implicit_iterator(&mut self, for_loop: Node<'a>, value: Typed<'a>) -> Typed<'a> {
        let (pos, variables) = (for_loop.kid(0).pos(), for_loop.kid(1));
        let name: Name = match if variables.is(Tag::UnpackFlat) { variables.kids().len() } else { 1 } {
            1 => Name::ITEMS,
            2 => Name::PAIRS,
            _ => {
                return Typed::unknown(self.error(
                    Code::BadLoop,
                    value.node,
                    "more than two loop variables need a call of an iterator",
                ));
            }
        };
        let call: Node<'a> = self.arena.tree(Tag::Call, pos, &[self.choice_of_all(name, for_loop.pos()), value.node]);
        let iterator: Typed<'a> = self.call(call, AUTO, Allow::ITERATOR, CallForm::Plain);
        if !iterator.node.is(Tag::Err) && self.can_iterate(iterator) {
            return iterator;
        }
        let (ty, name) = (self.show_type(value.ty), self.show_name(name));
        let mut problem =
            Problem::error(Code::BadLoop, pos, format!("cannot loop over `{ty}`: it has no `{name}` iterator"));
        if matches!(value.ty.unmodified().tag(), Tag::Int | Tag::UInt) {
            problem = problem.help("to count up to it, loop over a range, as in `0 ..< n`");
        }
        Typed::unknown(self.fail(problem.consequence_if(is_poisoned(value.ty)), value.node))
    }

    fn loop_variables(&mut self, variables: Node<'a>, ty: Node<'a>) -> Node<'a> {
        match (variables.tag(), variables.kids()) {
            (Tag::UnpackFlat, [_]) => self.arena.map(variables, |only| self.loop_variable(only, ty)),
            (Tag::UnpackFlat | Tag::UnpackTuple, _) => self.unpacked_variables(variables, ty, None),
            _ => self.malformed(variables, "a list of loop variables"),
        }
    }

    /// One variable for each field of the tuple type `ty`. The tuple's modifier passes on to the fields.
    fn unpacked_variables(&mut self, variables: Node<'a>, ty: Node<'a>, modifier: Option<Tag>) -> Node<'a> {
        let (tuple, modifier) = (ty.unmodified(), ty.is_modifier().then(|| ty.tag()).or(modifier));
        let mut fields = tuple.kids().iter().filter(|_| tuple.is(Tag::Tuple)).map(|field| field.unnamed());
        let checked: Node<'a> = self.arena.map(variables, |variable| match (fields.next().unwrap_or(AUTO), modifier) {
            (field, _) if variable.is(Tag::UnpackTuple) => self.unpacked_variables(variable, field, modifier),
            (field, Some(modifier)) if !field.is_modifier() && !field.is(Tag::Auto) => {
                self.loop_variable(variable, self.arena.tree(modifier, Local::of(variable).ty.pos(), &[field]))
            }
            (field, _) => self.loop_variable(variable, field),
        });
        let may_come_right: bool =
            !tuple.is(Tag::Tuple) && variables.is(Tag::UnpackFlat) && (self.generic_depth > 0 || ty.is(Tag::Untyped));
        if may_come_right || (tuple.is(Tag::Tuple) && tuple.kids().len() == variables.kids().len()) {
            return checked;
        }
        let message: String =
            format!("`{}` cannot be unpacked into {} variables", self.show_type(tuple), variables.kids().len());
        self.fail(
            Problem::error(Code::BadLoop, variables.kid(0).pos(), message).consequence_if(is_poisoned(ty)),
            checked,
        )
    }

    fn loop_variable(&mut self, node: Node<'a>, ty: Node<'a>) -> Node<'a> {
        if !node.is(Tag::Let) {
            return self.malformed(node, "`let`");
        }
        let definition = self.define(node.kid(0), Tag::Let);
        let decl: Node<'a> = self.arena.like(node, &Local { name: definition.node, ty, ..Local::of(node) }.parts());
        self.declare(definition.sym, decl);
        self.bind(definition, decl)
    }
}
