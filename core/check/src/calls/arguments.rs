//! The arguments of a call, and the order that named ones take.

use aowlsem_ir::{Local, builtin};
use aowlsem_nif::{Arena, Name, Node, Tag};
use smallvec::{SmallVec, smallvec};

use super::Call;
use super::signature::Mismatch;
use crate::checker::{Allow, Checker, Typed};

#[derive(Clone, Copy, Debug)]
pub(super) struct Arg<'a> {
    /// The checked value, without its name; `.` where the parameter's default is meant.
    pub node: Node<'a>,
    pub ty: Node<'a>,
    /// Unchecked, and `(vv NAME VALUE)` if it is named.
    pub written: Node<'a>,
    /// The type that it had before any converter.
    pub own_type: Node<'a>,
}

pub(super) type Args<'a> = SmallVec<[Arg<'a>; 4]>;

impl<'a> Arg<'a> {
    pub const OMITTED: Arg<'static> =
        Arg { node: Node::EMPTY, ty: builtin::AUTO, written: Node::EMPTY, own_type: builtin::AUTO };

    pub fn new(value: Typed<'a>, written: Node<'a>) -> Self {
        Arg { node: value.node, ty: value.ty, written, own_type: value.ty }
    }

    pub fn value(&self) -> Typed<'a> {
        Typed::new(self.node, self.ty)
    }

    pub fn name(&self) -> Option<Node<'a>> {
        self.written.is(Tag::Vv).then(|| self.written.kid(0))
    }

    pub fn written_value(&self) -> Node<'a> {
        if self.written.is(Tag::Vv) { self.written.kid(1) } else { self.written }
    }

    pub fn with_name(&self, arena: Arena<'a>) -> Node<'a> {
        self.name().map_or(self.node, |name| arena.like(self.written, &[name, self.node]))
    }
}

pub(super) fn is_varargs(param: Node<'_>) -> bool {
    Local::of(param).ty.is(Tag::Varargs)
}

impl<'a> Checker<'a> {
    pub(super) fn check_arguments(&mut self, call: &mut Call<'a>) {
        for (index, &written) in call.node.kids().iter().enumerate().skip(1) {
            let is_named: bool = written.is(Tag::Vv);
            let operand: Node<'a> = if is_named { self.operand(written, 1) } else { self.operand(call.node, index) };
            let value: Typed<'a> = self.expr(operand, builtin::AUTO, Allow::EMPTY);
            call.has_named_args |= is_named;
            call.args.push(Arg::new(value, written));
        }
    }

    /// `args` in the order of `params`. An unnamed argument goes to the parameter after the one that was next in line
    /// for the argument before it.
    pub(super) fn in_parameter_order(
        &mut self,
        params: &[Node<'a>],
        args: &[Arg<'a>],
    ) -> Result<Args<'a>, Mismatch<'a>> {
        let mut places: SmallVec<[std::ops::Range<usize>; 8]> = smallvec![0..0; params.len()];
        let (mut next, mut continues_varargs): (usize, bool) = (0, false);
        for (index, arg) in args.iter().enumerate() {
            let mut param: usize = next;
            if let Some(name) = arg.name() {
                let wanted: Option<Name> = self.name_of(name);
                let found = params.iter().rposition(|param| self.name_of(param.kid(0)) == wanted);
                (param, continues_varargs) = (found.ok_or(Mismatch::UnknownName(name))?, false);
            }
            let place = places.get_mut(param).ok_or(Mismatch::TooMany(arg.written))?;
            if continues_varargs {
                place.end += 1;
            } else if std::mem::replace(place, index..index + 1) != (0..0) {
                return Err(Mismatch::GivenTwice { param: params[param], arg: arg.written });
            }
            continues_varargs = is_varargs(params[param]);
            next = if continues_varargs { param } else { next + 1 };
        }
        let mut ordered = Args::new();
        for (place, &param) in places.into_iter().zip(params) {
            if place.is_empty() && !is_varargs(param) {
                ordered.push(Arg::OMITTED);
            }
            ordered.extend_from_slice(&args[place]);
        }
        Ok(ordered)
    }
}
