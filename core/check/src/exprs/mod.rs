//! Expressions. `expr` is the one entry for every node, statements and declarations included.

mod collections;
mod conversions;
mod defaults;
mod fields;
mod members;
mod names;
mod objects;
mod operators;
mod subscripts;
mod tuples;

use aowlsem_diag::Code;
use aowlsem_ir::Classify;
use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_nif::{Node, Tag};

pub use collections::range_operands;
pub use fields::ObjectType;
pub use members::Member;

use crate::calls::CallForm;
use crate::checker::{Allow, Checker, Phase, Typed};

impl<'a> Checker<'a> {
    /// `expr` with no expected type and nothing allowed.
    #[inline]
    pub fn infer(&mut self, node: Node<'a>) -> Typed<'a> {
        self.expr(node, AUTO, Allow::NONE)
    }

    /// `expr` with nothing allowed.
    #[inline]
    pub fn expect(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        self.expr(node, expected, Allow::NONE)
    }

    /// `node`, which has the type `ty`, as a value of type `expected`.
    #[inline]
    pub fn typed_as(&mut self, node: Node<'a>, ty: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        if expected.is(Tag::Auto) { Typed::new(node, ty) } else { self.coerce(Typed::new(node, ty), expected) }
    }

    /// Checks an expression or a statement against `expected`, which may be `AUTO`. Where the phase skips it, its
    /// type stays `expected`.
    pub fn expr(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        if node.is_tree() || self.recorder.is_some() {
            return self.nested_expr(node, expected, allow);
        }
        match self.local_value(node, allow) {
            Some(value) if expected.is(Tag::Auto) => value,
            Some(value) => Typed { kind: value.kind, ..self.coerce(Typed::new(value.node, value.ty), expected) },
            None => self.nested_expr(node, expected, allow),
        }
    }

    #[inline(never)]
    fn nested_expr(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        self.descend(node, |checker| match checker.recorder {
            Some(_) => checker.recorded_expr(node, expected, allow),
            None => checker.expr_by_tag(node, expected, allow),
        })
    }

    pub fn expr_by_tag(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        match node.tag() {
            Tag::IntLit => self.typed_as(node, self.int_type(), expected),
            Tag::UIntLit => self.typed_as(node, self.uint_type(), expected),
            Tag::FloatLit => self.typed_as(node, builtin::FLOAT64, expected),
            Tag::StrLit => self.typed_as(node, builtin::STRING, expected),
            Tag::CharLit => self.typed_as(node, builtin::CHAR, expected),
            Tag::Ident | Tag::Quoted | Tag::Sym => self.name(node, expected, allow),
            _ if self.phase < Phase::Bodies && self.waits_for_later_phase(node) => Typed::new(node, expected),
            Tag::Call | Tag::Cmd | Tag::CallStrLit | Tag::Infix | Tag::Prefix | Tag::HiddenCall => {
                self.call(node, expected, allow, CallForm::Plain)
            }
            Tag::Dot | Tag::DerefDot => self.dot(node, expected, allow),
            Tag::Stmts | Tag::Scope | Tag::Expr => self.stmt_list(node, expected),
            _ if node.is_expr() => self.operation(node, expected, allow),
            _ if node.is_stmt() => self.statement(node, expected),
            Tag::Object | Tag::Enum | Tag::HoleyEnum | Tag::SumEnum | Tag::Distinct | Tag::Concept => Typed::new(
                self.error(Code::NotAValue, node, "this type can only be defined in a `type` section"),
                expected,
            ),
            _ if node.is_type() && node.is_tree() => self.type_as_value(node),
            _ => Typed::new(self.error(Code::NotAValue, node, "expected an expression"), expected),
        }
    }

    /// Whether the current phase, which is not the last, leaves `node` as it is.
    fn waits_for_later_phase(&mut self, node: Node<'a>) -> bool {
        use Tag::*;
        match node.tag() {
            Proc | Func | Iterator | Converter | Method | Template | Macro | Do | Const | When | Emit | Assume
            | Assert => self.phase == Phase::Names,
            UnpackDecl => self.phase == Phase::Names || crate::decls::unpacked_kind(node) != Const,
            Let | Var | GlobalLet | GlobalVar | ThreadLet | ThreadVar => {
                self.note_later_variable(node);
                true
            }
            Call | Cmd | CallStrLit | Infix | Prefix | HiddenCall | ProcCall | Dot | DerefDot | TupleAt
            | DistinctConv | Cursor | PatternVar | Result | Assign | Discard | If | Case | While | For | Block
            | Try | Defer | Break | Continue | Return | Yield | Raise | Incl | Excl => true,
            _ => false,
        }
    }

    fn operation(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        use Tag::*;

        use crate::checker::Typed;
        match node.tag() {
            True | False | Overflow => self.word_literal(node, builtin::BOOL, expected),
            Inf | NegInf | Nan => self.word_literal(node, builtin::FLOAT64, expected),
            Nil => self.word_literal(node, builtin::NIL, expected),
            Suffixed => self.suffixed_literal(node, expected),
            // Only a name's leave to stay ambiguous passes through parentheses.
            Par => {
                self.expr(node.kid(0), expected, if node.kid(0).is(Ident) { allow & Allow::EMPTY } else { Allow::NONE })
            }
            EnsureMove | HiddenAddr | HiddenDeref => {
                let operand: Typed<'a> = self.expect(node.kid(0), expected);
                Typed { node: self.arena.like(node, &[operand.node]), ..operand }
            }
            And | Or | Xor | Not => self.logic(node, expected),
            Eq | Neq | Le | Lt | EqSet | LeSet | LtSet => self.comparison(node, expected),
            Add | Sub | Mul | Div | Mod | BitAnd | BitOr | BitXor | BitNot | Neg | PlusSet | MinusSet | MulSet
            | XorSet => self.arithmetic(node, expected),
            Shl | Shr | Ashr => self.shift(node, expected),
            ProcCall => {
                let call: Node<'a> =
                    if node.kid(0).is_call() { node.kid(0).at(node.pos()).retagged(ProcCall) } else { node };
                self.call(call, expected, Allow::NONE, CallForm::Plain)
            }
            Delay | Delay0 | Suspend => self.continuation(node, expected),
            At => self.index(node, expected),
            CurlyAt => self.curly_index(node, expected),
            ArrayAt | PointerAt => self.checked_index(node, expected),
            TupleAt => self.tuple_index(node, expected),
            Bracket => self.array_literal(node, expected, allow),
            TableConstr => self.table_literal(node, expected, allow),
            Curly => self.set_literal(node, expected, allow),
            ArrayConstr | SetConstr => self.checked_collection(node, expected),
            Tup => self.tuple_literal(node, expected),
            TupleConstr => self.checked_tuple(node, expected),
            ObjectConstr | NewObj => self.object_literal(node, expected),
            DefaultObj | DefaultTuple | DefaultDistinct | NewRef => self.default_value(node, expected),
            Conv | HiddenConv => self.checked_conversion(node, expected),
            DistinctConv => self.distinct_conversion(node, expected),
            BaseObj => self.object_conversion(node, expected),
            Cast => self.cast(node, expected),
            ToClosure => self.closure_conversion(node, expected),
            Typeof => self.typeof_expr(node, expected),
            Do => self.do_block(node, expected),
            PragmaExpr => self.pragma_block(node, expected),
            OpenChoice => Typed::new(self.widened_choice(node), expected),
            Err | Unpack | Fields | FieldPairs | InternalFieldPairs => Typed::new(self.reuse(node), expected),
            ClosedChoice => Typed::new(node, expected),
            Kv => {
                let (key, value) = (self.infer(node.kid(0)), self.infer(node.kid(1)));
                Typed::new(self.arena.joined(Kv, node.pos(), &[key.node, value.node], node.kids_from(2)), value.ty)
            }
            Alignof | Offsetof | Envp => Typed::new(self.unsupported(node), expected),
            _ => self.magic(node, expected),
        }
    }

    pub fn unsupported(&mut self, node: Node<'a>) -> Node<'a> {
        self.error(Code::Unsupported, node, format!("Nimony does not support `{}` here", node.tag().text()))
    }

    /// The child at `index`. A name in backquotes is placed where its next sibling is, as nimsem places it.
    #[inline]
    pub fn operand(&mut self, parent: Node<'a>, index: usize) -> Node<'a> {
        let kid: Node<'a> = parent.kid(index);
        match if kid.is(Tag::Quoted) { self.name_of(kid) } else { None } {
            Some(name) => Node::ident(name, parent.kid(index + 1).pos()),
            None => kid,
        }
    }

    /// `parent` with each `operand` passed through `check`.
    pub fn map_operands(
        &mut self,
        parent: Node<'a>,
        mut check: impl FnMut(&mut Self, Node<'a>) -> Node<'a>,
    ) -> Node<'a> {
        self.arena.map_indexed(parent, |index, _| {
            let operand: Node<'a> = self.operand(parent, index);
            check(self, operand)
        })
    }
}
