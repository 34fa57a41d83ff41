//! Writing a folded value so that it has the type of its constant: suffixes, enum members and typed constructors.

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, NodeList, Pos, Tag};
use smallvec::SmallVec;

use super::arithmetic::Integers;
use crate::checker::Checker;

/// How many `distinct` types may wrap one another.
const MAX_WRAPPERS: usize = 64;

/// A value, or the type that it or a part of it cannot have.
type Spelled<'a> = Result<Node<'a>, Node<'a>>;

impl<'a> Checker<'a> {
    /// The folded `value` as a value of `ty`.
    pub fn spelled_as(&mut self, value: Node<'a>, ty: Node<'a>) -> Spelled<'a> {
        let mut wrappers: SmallVec<[Node<'a>; 2]> = SmallVec::new();
        let mut named: Node<'a> = ty.unmodified();
        let structure: Node<'a> = loop {
            match self.type_decl(named) {
                Some(decl) if decl.body.is(Tag::Distinct) && wrappers.len() < MAX_WRAPPERS => {
                    wrappers.push(named.at(value.pos()));
                    named = decl.body.kid(0);
                }
                decl => break decl.map_or(named, |decl| decl.body),
            }
        };
        let inner: Node<'a> = self.spelled_in(value, named, structure)?;
        let wrap = |inner: Node<'a>, ty: &Node<'a>| self.arena.tree(Tag::DistinctConv, value.pos(), &[*ty, inner]);
        Ok(wrappers.iter().rev().fold(inner, wrap))
    }

    /// `structure` is the body of `ty` if that is a name, and otherwise `ty` itself.
    fn spelled_in(&mut self, value: Node<'a>, ty: Node<'a>, structure: Node<'a>) -> Spelled<'a> {
        let element: Node<'a> = structure.kid(0);
        match (value.tag(), structure.tag()) {
            (Tag::Suffixed, _) => self.spelled_as(value.kid(0), ty),
            (_, Tag::RangeType) => self.spelled_as(value, element),
            (Tag::Sym, _) => match self.local_decl(value).filter(|member| member.kind == Tag::EnumField) {
                Some(member) if member.ty.same_as(ty) => Ok(value),
                member => member.and_then(|member| self.spelled_ordinal(member.value.kid(0), structure)).ok_or(ty),
            },
            (Tag::IntLit | Tag::UIntLit | Tag::CharLit | Tag::True | Tag::False, _) => {
                self.spelled_ordinal(value, structure).ok_or(ty)
            }
            (Tag::FloatLit | Tag::Inf | Tag::NegInf | Tag::Nan, Tag::Float) => {
                Ok(if element.as_int() == Some(64) { value } else { self.with_suffix_of(value, structure) })
            }
            (Tag::StrLit, _) if ty.is_string() => Ok(value),
            (Tag::StrLit, Tag::CString) => Ok(self.suffixed(value, "C")),
            (Tag::Nil, Tag::Pointer | Tag::Ptr | Tag::Ref | Tag::CString | Tag::NilType) => Ok(value),
            (Tag::Nil, _) if structure.is_routine_type() => Ok(value),
            // The storage of a `seq`.
            (Tag::Addr, Tag::Ptr | Tag::Pointer)
                if value.kid(0).is(Tag::ArrayConstr) && value.kid(0).kid(0).is(Tag::UncheckedArray) =>
            {
                let storage: Node<'a> = self.spelled_elements(value.kid(0), Tag::ArrayConstr, value.kid(0).kid(0))?;
                Ok(self.arena.like(value, &[storage]))
            }
            (Tag::Addr | Tag::Cast, Tag::Ptr | Tag::Pointer) => Ok(value),
            (Tag::Bracket | Tag::ArrayConstr, Tag::Array) => self.spelled_elements(value, Tag::ArrayConstr, structure),
            (Tag::Curly | Tag::SetConstr, Tag::Set) => self.spelled_elements(value, Tag::SetConstr, structure),
            (Tag::Tup | Tag::TupleConstr, Tag::Tuple) if operands(value).len() == structure.kids().len() => {
                let mut kids: NodeList<'a> = NodeList::from_slice(&[structure]);
                for (member, ty) in operands(value).iter().zip(structure.kids()) {
                    kids.push(self.spelled_as(*member, ty.unnamed())?);
                }
                Ok(self.arena.tree(Tag::TupleConstr, value.pos(), &kids))
            }
            (Tag::ObjectConstr, Tag::Object) => {
                let mut kids: NodeList<'a> = NodeList::from_slice(&[ty]);
                for &field in operands(value) {
                    let field_type: Node<'a> = self.constant_field_type(ty, field.kid(0)).ok_or(ty)?;
                    let spelled: Node<'a> = self.spelled_as(field.kid(1), field_type)?;
                    kids.push(self.arena.with_kid(field, 1, spelled));
                }
                Ok(self.arena.like(value, &kids))
            }
            _ => Err(ty),
        }
    }

    /// The constructor `tag` of an array or a set type.
    fn spelled_elements(&mut self, value: Node<'a>, tag: Tag, container: Node<'a>) -> Spelled<'a> {
        let ty: Node<'a> = container.kid(0);
        let mut kids: NodeList<'a> = NodeList::from_slice(&[container]);
        for &element in operands(value) {
            kids.push(if element.is(Tag::Range) {
                let bounds = [self.spelled_as(element.kid(0), ty)?, self.spelled_as(element.kid(1), ty)?];
                self.arena.like(element, &bounds)
            } else {
                self.spelled_as(element, ty)?
            });
        }
        Ok(self.arena.tree(tag, value.pos(), &kids))
    }

    fn spelled_ordinal(&mut self, value: Node<'a>, structure: Node<'a>) -> Option<Node<'a>> {
        let (ordinal, pos): (i128, Pos) = (value.ordinal()?, value.pos());
        match structure.tag() {
            Tag::Int | Tag::UInt => {
                Some(self.with_suffix_of(Integers::of(structure).literal(ordinal, pos)?, structure))
            }
            Tag::Float => Some(self.with_suffix_of(Node::float(ordinal as f64, pos), structure)),
            Tag::Bool => matches!(ordinal, 0 | 1).then(|| Node::bool(ordinal == 1, pos)),
            Tag::Char => u8::try_from(ordinal).ok().map(|byte| Node::char(byte, pos)),
            _ if structure.is_enum() => {
                let members: &[Node<'a>] = structure.enum_members();
                let is_it = |member: &&Node<'a>| Local::of(**member).value.kid(0).ordinal() == Some(ordinal);
                let in_place = usize::try_from(ordinal).ok().and_then(|index| members.get(index)).filter(is_it);
                Some(Node::sym(in_place.or_else(|| members.iter().find(is_it))?.declared_sym()?, pos))
            }
            _ => None,
        }
    }

    /// `(suf LITERAL "i32")` and its like, for a number type.
    pub fn with_suffix_of(&mut self, literal: Node<'a>, ty: Node<'a>) -> Node<'a> {
        let width: &str = match ty.kid(0).as_int() {
            Some(8) => "8",
            Some(16) => "16",
            Some(32) => "32",
            Some(128) => "128",
            _ => "64",
        };
        let mut suffix: SmallVec<[u8; 8]> = SmallVec::from_slice(ty.tag().text().as_bytes());
        suffix.extend_from_slice(width.as_bytes());
        self.suffixed(literal, suffix)
    }

    fn suffixed(&mut self, literal: Node<'a>, suffix: impl AsRef<[u8]>) -> Node<'a> {
        let suffix: Node<'a> = Node::string(self.intern(suffix), literal.pos());
        self.arena.tree(Tag::Suffixed, literal.pos(), &[literal, suffix])
    }

    /// The type of the field that `name` is the symbol of.
    pub(super) fn constant_field_type(&mut self, object: Node<'a>, name: Node<'a>) -> Option<Node<'a>> {
        self.field_decl(object, name.as_sym()?).map(|decl| Local::of(decl).ty)
    }
}

/// The members of a constructor, checked or not.
fn operands(constructor: Node<'_>) -> &[Node<'_>] {
    constructor.kids_from(if matches!(constructor.tag(), Tag::Bracket | Tag::Curly | Tag::Tup) { 0 } else { 1 })
}
