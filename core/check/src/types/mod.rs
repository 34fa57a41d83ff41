//! Type expressions.

mod arrays;
mod names;
mod nilable;
mod routine_types;

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Stage, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Tag};

use crate::checker::{Checker, Phase, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::limits::MAX_SET_SIZE;

/// Whether a built-in type is written with arguments in brackets.
pub fn takes_arguments(tag: Tag) -> bool {
    use Tag::*;
    matches!(tag, Array | RangeType | Varargs | Ptr | Ref | UncheckedArray | Set | Static | TypeDesc | Sink | Lent)
}

impl<'a> Checker<'a> {
    /// Checks a type: `node` is the type as written here, and `ty` its first spelling.
    pub fn annotation(&mut self, node: Node<'a>, place: TypePlace) -> Typed<'a> {
        let written: Node<'a> = self.type_expr(node, place);
        Typed::new(written, if written.is(Tag::Err) { written } else { self.settled(written) })
    }

    /// Checks a type that stands as an expression, whose type is a `typedesc`.
    pub fn type_as_value(&mut self, node: Node<'a>) -> Typed<'a> {
        let described: Typed<'a> = self.annotation(node, TypePlace::Annotation);
        Typed::new(
            described.node,
            self.settled(self.arena.tree(Tag::TypeDesc, node.pos(), &[described.ty.peel(Tag::TypeDesc)])),
        )
    }

    /// Checks a type and gives it as written here, leaving the memo of first spellings alone.
    pub fn type_expr(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        let ty: Node<'a> = self.descend(node, |checker| checker.type_by_tag(node, place));
        // An error holds what was written in its place, which each use of the type repeats.
        if ty.has_error() {
            self.limit_type(ty);
        }
        ty
    }

    fn type_by_tag(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        use Tag::*;
        match node.tag() {
            Ident | Quoted | Sym => self.type_name(node, place),
            Empty if matches!(place, TypePlace::Result | TypePlace::Constraint) => node,
            Empty => self.error(Code::NotAType, node, "a type is missing here"),
            Void if place == TypePlace::Result => Node::EMPTY,
            Int | UInt | Float | Char | Bool | Void | NilType | Auto | Untyped | Typed | SymKind | TypeKind
            | Ordinal | ClosureTuple | Err => node,
            CString | Pointer if node.kids().is_empty() => self.arena.like(node, &[self.default_nil_mark(node.pos())]),
            CString | Pointer => node,
            At => self.applied_type(node),
            Or | And => self.arena.map(node, |operand| self.type_expr(operand, place)),
            Varargs => self.varargs_type(node),
            Par => self.type_expr(node.kid(0), place),
            Tup => self.tuple_type(node),
            _ if !node.is_type() => self.type_from_operators(node, place),
            // Without its parts, the word stands for every type of its kind.
            _ if node.kids().is_empty() && !node.is(Concept) => self.arena.tree(TypeKind, node.pos(), &[node]),
            Ptr | Ref => {
                let pointee: Node<'a> = self.type_expr(node.kid(0).peel(Bracket), TypePlace::Annotation);
                let mark: Node<'a> = node.kids().get(1).copied().unwrap_or(self.default_nil_mark(node.pos()));
                self.arena.rebuilt(node, &[pointee, mark])
            }
            Set => self.set_type(node),
            Tuple => self.tuple_type(node),
            Array => self.array_type(node),
            RangeType => self.range_type(node),
            Object | Concept | Distinct | Enum | HoleyEnum | SumEnum => self.nominal_body(node, place),
            _ if node.is_routine_type() => self.routine_type(node),
            _ => self.wrapper_type(node),
        }
    }

    fn wrapper_type(&mut self, node: Node<'a>) -> Node<'a> {
        self.arena.rebuilt(node, &[self.type_expr(node.kid(0), TypePlace::Annotation)])
    }

    fn nominal_body(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        match (node.tag(), place) {
            (Tag::Object, TypePlace::Definition(owner, is_exported)) => self.object_body(node, owner, is_exported),
            (Tag::Concept, TypePlace::Definition(owner, _)) => self.concept_body(node, owner),
            (Tag::Distinct, TypePlace::Definition(..)) => self.wrapper_type(node),
            _ => {
                let message: String = format!(
                    "this `{}` type needs a name of its own in a `type` section",
                    self.show_type(Node::leaf(node.tag(), Pos::NONE))
                );
                self.error(Code::BadType, node, message)
            }
        }
    }

    fn tuple_type(&mut self, node: Node<'a>) -> Node<'a> {
        let checked: Node<'a> = self.scoped(|checker| {
            checker.map_operands(node, |checker, member| {
                let name: Option<Node<'a>> = member.is(Tag::Kv).then(|| checker.tuple_field_name(member.kid(0)));
                let ty: Node<'a> = checker.type_expr(member.unnamed(), TypePlace::Annotation);
                name.map_or(ty, |name| checker.arena.rebuilt(member, &[name, ty]))
            })
        });
        checked.retagged(Tag::Tuple)
    }

    fn set_type(&mut self, node: Node<'a>) -> Node<'a> {
        let checked: Node<'a> = self.wrapper_type(node);
        let is_declared_later: bool =
            checked.kid(0).as_sym().is_some_and(|element| self.stage(element) == Stage::Named);
        match (!is_declared_later).then(|| self.set_element_problem(checked.kid(0), node.pos())).flatten() {
            Some(problem) => self.fail(problem, checked),
            None => checked,
        }
    }

    pub fn set_element_problem(&mut self, element: Node<'a>, pos: Pos) -> Option<Problem> {
        let reason: &str = match self.is_discrete(element) {
            _ if self.mentions_typevar(element) => return None,
            true if self.value_count(element).is_some_and(|count| count <= MAX_SET_SIZE) => return None,
            true => "it has more than 65,536 values",
            false => "it is not an ordinal type",
        };
        let problem =
            Problem::error(Code::BadType, pos, format!("a set cannot hold `{}`: {reason}", self.show_type(element)));
        Some(
            problem
                .help("use a smaller type such as `uint8` or an enum, or a `HashSet` from `std/sets`")
                .consequence_if(is_poisoned(element)),
        )
    }

    /// `varargs[Element]` or `varargs[Element, converter]`. A checked one may end in a string.
    fn varargs_type(&mut self, node: Node<'a>) -> Node<'a> {
        let mut is_first: bool = true;
        self.arena.map(node, |part| match std::mem::take(&mut is_first) {
            true => self.type_expr(part, TypePlace::Annotation),
            false if part.is(Tag::StrLit) => part,
            false => {
                self.expr(
                    part,
                    aowlsem_ir::builtin::AUTO,
                    crate::checker::Allow::UNRESOLVED | crate::checker::Allow::OVERLOADS,
                )
                .node
            }
        })
    }

    /// The constraints `A | B`, `A and B` and `not A`, the nil marks, and any expression that yields a type.
    fn type_from_operators(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        if let Some(marked) = self.nil_marked_type(node, place) {
            return marked;
        }
        match self.connective(node) {
            Some(tag) => {
                let mut operands: NodeList<'a> = NodeList::new();
                self.gather_operands(node, tag, place, &mut operands);
                self.arena.tree(tag, node.pos(), &operands)
            }
            None => self.computed_type(node, place),
        }
    }

    fn connective(&mut self, node: Node<'a>) -> Option<Tag> {
        let name: Name = matches!(node.tag(), Tag::Infix | Tag::Prefix).then(|| self.name_of(node.kid(0))).flatten()?;
        match (node.tag(), name.as_tag()) {
            (Tag::Infix, Some(tag @ (Tag::Or | Tag::And))) | (Tag::Prefix, Some(tag @ Tag::Not)) => Some(tag),
            (Tag::Infix, _) if name == Name::BAR => Some(Tag::Or),
            _ => None,
        }
    }

    fn gather_operands(&mut self, node: Node<'a>, connective: Tag, place: TypePlace, operands: &mut NodeList<'a>) {
        for index in 1..node.kids().len() {
            let operand: Node<'a> = self.operand(node, index);
            if connective != Tag::Not && self.connective(operand) == Some(connective) {
                self.gather_operands(operand, connective, place, operands);
            } else {
                operands.push(self.type_expr(operand, place));
            }
        }
    }

    pub fn computed_type(&mut self, node: Node<'a>, place: TypePlace) -> Node<'a> {
        let value: Typed<'a> = self.in_phase(Phase::Bodies, |checker| checker.infer(node));
        self.described_type(value, node.pos(), place)
    }

    /// The type that a checked expression stands for. Where a value may stand, that is the expression itself.
    fn described_type(&mut self, value: Typed<'a>, pos: Pos, place: TypePlace) -> Node<'a> {
        match (value.ty.tag(), value.ty.kids()) {
            (Tag::TypeDesc, [described, ..]) => *described,
            (Tag::TypeDesc, []) => {
                let problem = Problem::error(Code::NotAType, pos, "a bare `typedesc` does not say which type it is");
                self.fail(
                    problem.help("name the type with a generic parameter, as in `proc f[T](x: typedesc[T])`"),
                    value.node,
                )
            }
            (Tag::Err | Tag::Auto, _) => value.node,
            _ if place == TypePlace::Argument || self.is_type_parameter_of_template(value) => value.node,
            _ => {
                let message: String = format!("expected a type, found a value of type `{}`", self.show_type(value.ty));
                self.fail(
                    Problem::error(Code::NotAType, pos, message).consequence_if(value.node.has_error()),
                    value.node,
                )
            }
        }
    }

    /// A template's `T: typedesc` is replaced by a type before the body is used.
    fn is_type_parameter_of_template(&mut self, value: Typed<'a>) -> bool {
        self.generic_depth > 0
            && self.decl_of(value.node).is(Tag::Param)
            && value.ty.peel(Tag::TypeKind).is(Tag::TypeDesc)
    }
}
