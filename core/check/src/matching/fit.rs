//! What matching found out. It holds no trees, so that an overload that loses has cost little.

use aowlsem_nif::{Arena, Node, Pos, Tag};
use smallvec::SmallVec;

use crate::generics::Bindings;

/// How many conversions of each kind were needed, the worst kind first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Costs {
    pub conversions: u32,
    /// Widenings to `int`, `uint` or `float`.
    pub widenings: u32,
    pub literals: u32,
    /// Steps from an object type to its parent. An empty container counts as one.
    pub ancestors: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Closeness {
    Converted,
    Subtype,
    Generic,
    Equal,
}

/// What is done to an argument if the match is taken.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Convert(Node<'a>),
    /// To an ancestor, or with a negative `depth` to a descendant, perhaps behind a `ref` or a `ptr`.
    ToRelative {
        object: Node<'a>,
        indirection: Option<Tag>,
        depth: i32,
    },
    /// The constructor of an object becomes that of this `ref` type.
    Allocate(Node<'a>),
    ToClosure,
    /// `nil` as a closure of this type.
    NilClosure(Node<'a>),
    /// An empty container gives way to this one, which has a type.
    Replace(Node<'a>),
    /// An `untyped` parameter takes the argument as it was written.
    AsWritten,
    /// The argument was left out, and this parameter's default stands for it.
    Default(Node<'a>),
}

#[derive(Clone, Default, Debug)]
pub struct Fit<'a> {
    pub bindings: Bindings<'a>,
    pub costs: Costs,
    /// By argument, and for each from the outermost step to the innermost.
    pub(super) steps: SmallVec<[(u32, Step<'a>); 1]>,
    /// An empty container or an overloaded name has yet to be checked against the type that it was given.
    pub has_open_argument: bool,
    /// A converter or the type of an ancestor has yet to be instantiated.
    pub has_generic_conversion: bool,
}

impl<'a> Fit<'a> {
    pub fn closeness(&self) -> Closeness {
        let Costs { conversions, widenings, literals, ancestors } = self.costs;
        if conversions + widenings + literals > 0 {
            Closeness::Converted
        } else if ancestors > 0 {
            Closeness::Subtype
        } else if self.bindings.is_empty() {
            Closeness::Equal
        } else {
            Closeness::Generic
        }
    }

    pub fn add_step(&mut self, index: usize, step: Step<'a>) {
        self.steps.push((index as u32, step));
    }

    #[inline]
    fn steps_of(&self, index: usize) -> &[(u32, Step<'a>)] {
        let rest: &[(u32, Step<'a>)] = &self.steps[self.steps.partition_point(|step| (step.0 as usize) < index)..];
        &rest[..rest.partition_point(|step| step.0 as usize == index)]
    }

    /// The parameter whose default is the argument at `index`.
    pub fn defaulted_param(&self, index: usize) -> Option<Node<'a>> {
        match self.steps_of(index) {
            [(_, Step::Default(param))] => Some(*param),
            _ => None,
        }
    }

    /// The argument at `index` with its conversions.
    #[inline]
    pub fn apply(&self, arena: Arena<'a>, index: usize, checked: Node<'a>, written: Node<'a>) -> Node<'a> {
        let pos: Pos = checked.pos();
        self.steps_of(index).iter().rev().fold(checked, |value, &(_, step)| match step {
            Step::Convert(ty) => arena.tree(Tag::HiddenConv, pos, &[ty, value]),
            Step::ToRelative { object, indirection, depth } => {
                let ty: Node<'a> = indirection.map_or(object, |tag| arena.tree(tag, object.pos(), &[object]));
                arena.tree(Tag::BaseObj, pos, &[ty, Node::int(depth.into(), pos), value])
            }
            Step::Allocate(ty) => arena.joined(Tag::NewObj, pos, &[ty], value.kids_from(1)),
            Step::ToClosure => arena.tree(Tag::ToClosure, pos, &[value]),
            Step::NilClosure(ty) => arena.tree(Tag::Nil, pos, &[ty, value]),
            Step::Replace(typed) => typed,
            Step::AsWritten => written,
            Step::Default(_) => value,
        })
    }
}
