//! Signatures of the core that is being written. Each moves to its topic's folder.

use aowlsem_nif::{Name, Node, Pos, Sym};

use crate::checker::{Allow, Checker, TypePlace, Typed};
use crate::generics::Bindings;

/// What `lhs.name` is, short of a call.
pub enum Member<'a> {
    /// A field of an object or a tuple, or the error for one that may not be used here.
    Field(Typed<'a>),
    /// A name in a module, or a member of an enum type, or the error for a name that the module lacks.
    Qualified(Typed<'a>),
    /// Neither: it may be a call of `name`.
    None,
}

impl<'a> Checker<'a> {
    /// Checks an expression or a statement against `expected`, which may be `AUTO`. Where it fails, or the phase
    /// skips it, its type stays `expected`.
    pub fn expr(&mut self, node: Node<'a>, expected: Node<'a>, allow: Allow) -> Typed<'a> {
        todo!()
    }
    /// `expr` with no expected type and nothing allowed.
    pub fn infer(&mut self, node: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// Checks a statement, whose value if any must be discardable. The result may be a splice.
    pub fn stmt(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// Checks an expression that must be a `bool`.
    pub fn condition(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// Whether control never passes the end of this checked statement.
    pub fn never_returns(&mut self, node: Node<'a>) -> bool {
        todo!()
    }
    /// Checks a type and gives it as written here, leaving the memo of first spellings alone.
    pub fn type_expr(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        todo!()
    }
    /// Checks a type: `node` is the type as written here, and `ty` its first spelling.
    pub fn annotation(&mut self, node: Node<'a>, place: TypePlace) -> Typed<'a> {
        todo!()
    }
    /// Checks a type that stands as an expression, whose type is a `typedesc`.
    pub fn type_as_value(&mut self, node: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// The first spelling of `ty` with `bindings` applied and checked.
    pub fn instantiate_type(&mut self, ty: Node<'a>, bindings: &Bindings<'a>) -> Node<'a> {
        todo!()
    }
    /// `node` with `bindings` applied and checked.
    pub fn instantiate_expr(&mut self, node: Node<'a>, bindings: &Bindings<'a>) -> Typed<'a> {
        todo!()
    }
    /// The instance of a generic routine for `args`, one for each generic parameter. Its declaration is published
    /// at once, with the signature substituted but not checked; its body is queued.
    pub fn request_instance(&mut self, generic: Sym, args: &[Node<'a>], pos: Pos) -> Sym {
        todo!()
    }
    /// Runs `work` in a new scope, and then withdraws the expansions that it listed and the instances that it asked
    /// for, unless they are asked for again.
    pub fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        todo!()
    }
    /// Expands and checks a resolved call of a template: lists it in `expanded`, keeps the limit and the trace, and
    /// coerces the result to the template's result type and then to `expected`. `args` are the matched arguments,
    /// of which those from `first_vararg` on are what `unpack` yields.
    #[allow(clippy::too_many_arguments)]
    pub fn expand_template(
        &mut self,
        template: Sym,
        call: Node<'a>,
        first_vararg: Option<usize>,
        bindings: &Bindings<'a>,
        result_type: Node<'a>,
        expected: Node<'a>,
        allow: Allow,
    ) -> Typed<'a> {
        todo!()
    }
    /// Resolves the `(dot ...)` node `dot`, whose left side has been checked as `lhs`, and coerces it to `expected`.
    pub fn member(&mut self, dot: Node<'a>, lhs: Typed<'a>, expected: Node<'a>, allow: Allow) -> Member<'a> {
        todo!()
    }
    /// Checks `lhs[indices]` for a checked `lhs`: a type, an explicit instance, or a call of `[]`.
    pub fn subscript(&mut self, lhs: Typed<'a>, indices: &[Node<'a>], expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// The explicit conversion `target(value)` at `pos`, for a checked type and value, coerced to `expected`.
    pub fn explicit_conversion(
        &mut self,
        target: Node<'a>,
        value: Typed<'a>,
        pos: Pos,
        expected: Node<'a>,
    ) -> Typed<'a> {
        todo!()
    }
    /// Checks a routine that a concept requires.
    pub fn concept_requirement(&mut self, node: Node<'a>) -> Node<'a> {
        todo!()
    }
    /// Declares `result` in the current scope if the current routine has one, and gives its declaration.
    pub fn declare_result(&mut self, pos: Pos) -> Option<Node<'a>> {
        todo!()
    }
    /// Checks the operands of `emit`: one expression, or a bracket of them.
    pub fn emit(&mut self, operands: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        todo!()
    }
    /// The error for a name that means nothing here, with suggestions.
    pub fn unknown_name(&mut self, name: Name, node: Node<'a>, is_callee: bool) -> Node<'a> {
        todo!()
    }
    /// The error for `lhs.name` where that is neither a field nor a call, with suggestions.
    pub fn unknown_field(&mut self, lhs_type: Node<'a>, name: Name, pos: Pos, original: Node<'a>) -> Node<'a> {
        todo!()
    }
}
