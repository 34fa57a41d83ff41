//! How the arguments and the result of a routine travel.

use aowlsem_ir::{Local, Signature as Spelled, Syntax};
use aowlsem_nif::{Node, Tag};

use super::{Ty, is_closure};
use crate::failure::Outcome;
use crate::machine::Machine;

/// Larger values are passed by address, as in the native build. Code can tell, by changing one through an alias.
const MAX_COPIED_SIZE: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Passing {
    Copy,
    Address,
    /// A copy that the callee owns.
    Sink,
    /// A type or the like, which has no value.
    Omitted,
}

#[derive(Clone, Copy)]
pub struct Param<'a> {
    pub decl: Node<'a>,
    pub ty: Ty,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Coroutine {
    PassiveProc,
    /// Each loop over it starts afresh.
    PassiveIterator,
    /// A value of it remembers where it stopped.
    ClosureIterator,
}

pub struct Signature<'a> {
    pub params: &'a [Param<'a>],
    pub result: Ty,
    /// An error code follows the result.
    pub raises: bool,
    pub never_returns: bool,
    pub has_c_varargs: bool,
    pub is_closure: bool,
    pub coroutine: Option<Coroutine>,
}

impl<'a> Machine<'_, 'a> {
    /// The signature of a routine's declaration or type.
    pub fn signature(&mut self, routine: Node<'a>) -> Outcome<&'a Signature<'a>> {
        if let Some(&signature) = self.state.types.signatures.get(&routine.bits()) {
            return Ok(signature);
        }
        let Spelled { params, result, pragmas } = Spelled::of(routine);
        let is_iterator: bool = matches!(routine.tag(), Tag::Iterator | Tag::IterType);
        let coroutine: Option<Coroutine> = match (is_iterator, pragmas.has_pragma(Tag::Passive)) {
            (true, true) => Some(Coroutine::PassiveIterator),
            (true, false) => is_closure(routine).then_some(Coroutine::ClosureIterator),
            (false, is_passive) => is_passive.then_some(Coroutine::PassiveProc),
        };
        let is_c_varargs = |ty: Node<'a>| ty.is(Tag::Varargs) && ty.last_kid().as_string().is_none();
        let declared = params.kids().iter().filter(|param| !is_c_varargs(Local::of(**param).ty));
        let resolved: Vec<Param<'a>> =
            declared.map(|&param| self.param(param, coroutine.is_some())).collect::<Outcome<_>>()?;
        let signature = Signature {
            params: self.program().arena.bump().alloc_slice_copy(&resolved),
            result: self.resolve(result)?,
            raises: pragmas.has_pragma(Tag::Raises),
            never_returns: pragmas.has_pragma(Tag::NoReturn),
            has_c_varargs: resolved.len() < params.kids().len() || pragmas.has_pragma(Tag::Varargs),
            is_closure: is_closure(routine),
            coroutine,
        };
        let signature: &'a Signature<'a> = self.program().arena.bump().alloc(signature);
        self.state.types.signatures.insert(routine.bits(), signature);
        Ok(signature)
    }

    fn param(&mut self, decl: Node<'a>, outlives_call: bool) -> Outcome<Param<'a>> {
        let Local { pragmas, ty: spelling, .. } = Local::of(decl);
        let ty: Ty = self.resolve(spelling)?;
        let is_big: bool = self.state.types[ty].size > MAX_COPIED_SIZE;
        let pragma: Tag = if is_big { Tag::ByCopy } else { Tag::ByRef };
        let is_overridden: bool = pragmas.has_pragma(pragma) || self.program().type_has_pragma(spelling, pragma);
        let passing: Passing = match spelling.tag() {
            _ if ty == Ty::VOID => Passing::Omitted,
            Tag::Sink => Passing::Sink,
            Tag::Mut | Tag::Out => Passing::Copy,
            // The value may be of a type that inherits from this one, and so be larger.
            _ if self.state.types.has_class(ty) => Passing::Address,
            _ if is_big != is_overridden && !outlives_call => Passing::Address,
            _ => Passing::Copy,
        };
        Ok(Param { decl, ty, passing })
    }
}
