//! Matching the arguments of a call with the signature of one candidate.

use std::ops::Range;

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, NodeList, Tag};

use super::arguments::{Arg, Args, is_varargs};
use super::candidates::Candidate;
use crate::checker::Checker;
use crate::generics::Bindings;
use crate::matching::{Fit, Matcher, Reason, Step};

/// A candidate that takes the arguments.
#[derive(Clone, Debug)]
pub(super) struct Match<'a> {
    pub candidate: Candidate<'a>,
    pub fit: Fit<'a>,
    /// The arguments, if they were reordered or converted for this candidate.
    pub args: Option<&'a [Arg<'a>]>,
    /// How many arguments there are with the defaults.
    pub count: usize,
    /// Those that a `varargs` parameter took.
    pub varargs: Option<Range<usize>>,
}

/// Why a candidate does not take the arguments.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mismatch<'a> {
    Argument {
        index: usize,
        param: Node<'a>,
        reason: Reason<'a>,
    },
    /// This parameter has neither an argument nor a default.
    Missing(Node<'a>),
    /// This argument has no parameter.
    TooMany(Node<'a>),
    UnknownName(Node<'a>),
    GivenTwice {
        param: Node<'a>,
        arg: Node<'a>,
    },
    GenericArgument {
        arg: Node<'a>,
        reason: Reason<'a>,
    },
    GenericCount {
        wanted: usize,
        given: usize,
    },
}

/// Whether the outermost tags of two types, modifiers aside, already show that the one does not fit the other.
#[inline]
pub(super) fn heads_differ(wanted: Tag, given: Tag) -> bool {
    wanted != given
        && !given.is_modifier()
        && match wanted {
            Tag::Int | Tag::UInt | Tag::Float | Tag::Char => !matches!(given, Tag::Int | Tag::RangeType),
            Tag::Ptr => given != Tag::NilType,
            Tag::Ref => !matches!(given, Tag::NilType | Tag::Sym | Tag::At),
            Tag::Bool | Tag::Set | Tag::Array | Tag::Tuple | Tag::TypeDesc => true,
            _ => false,
        }
}

/// Whether `params` cannot take `count` unnamed arguments.
#[inline]
fn counts_differ(params: &[Node<'_>], count: usize) -> bool {
    let is_required = |param: &Node<'_>| Local::of(*param).value.is_empty();
    params.len() != count && params.get(count).is_none_or(is_required) && !params.iter().any(|param| is_varargs(*param))
}

impl<'a> Checker<'a> {
    /// A cheap test that most losing overloads fail. It spares those whose matching could leave a first spelling
    /// behind, which is so for value parameters and for empty containers.
    #[inline]
    pub(super) fn is_hopeless(&mut self, candidate: &Candidate<'a>, args: &[Arg<'a>]) -> bool {
        let params: &[Node<'a>] = candidate.params();
        let first_differs: bool = params
            .first()
            .zip(args.first())
            .is_some_and(|(param, arg)| heads_differ(param.kid(3).unmodified().tag(), arg.ty.unmodified().tag()));
        (first_differs || counts_differ(params, args.len()))
            && !args.iter().any(|arg| arg.ty.is(Tag::Auto))
            && !self.typevars_of(candidate).iter().any(|typevar| typevar.is(Tag::StaticTypeVar))
    }

    /// As `match_signature`, for arguments of which some are named.
    pub(super) fn match_named(
        &mut self,
        candidate: &Candidate<'a>,
        args: &[Arg<'a>],
        generic_args: Option<&[Node<'a>]>,
    ) -> Result<Match<'a>, Mismatch<'a>> {
        let ordered: Args<'a> = self.in_parameter_order(candidate.params(), args)?;
        let found: Match<'a> = self.match_signature(candidate, &ordered, generic_args, Bindings::default())?;
        Ok(Match { args: Some(self.arena.bump().alloc_slice_copy(&ordered)), ..found })
    }

    #[inline]
    pub(super) fn match_signature(
        &mut self,
        candidate: &Candidate<'a>,
        args: &[Arg<'a>],
        generic_args: Option<&[Node<'a>]>,
        known: Bindings<'a>,
    ) -> Result<Match<'a>, Mismatch<'a>> {
        let mut matcher = Matcher::knowing(self, known);
        if let Some(generic_args) = generic_args {
            let typevars: &[Node<'a>] = matcher.checker.typevars_of(candidate);
            match_generic_args(&mut matcher, typevars, generic_args)?;
        }
        let params: &[Node<'a>] = candidate.params();
        let (mut count, mut varargs): (usize, Option<Range<usize>>) = (0, None);
        for (place, &param) in params.iter().enumerate() {
            let first: usize = count;
            if is_varargs(param) {
                // It leaves one argument for each parameter after it.
                count = count.max(args.len().saturating_sub(params.len() - place - 1));
                varargs.get_or_insert(first..count);
            } else {
                count += 1;
            }
            for index in first..count {
                match_argument(&mut matcher, candidate, param, index, args.get(index).unwrap_or(&Arg::OMITTED))?;
            }
        }
        match args.get(count) {
            Some(extra) => Err(Mismatch::TooMany(extra.written)),
            None => Ok(Match { candidate: *candidate, fit: matcher.fit, args: None, count, varargs }),
        }
    }

    /// The argument for each generic parameter of a match, or the first parameter that has none.
    pub(super) fn inferred_args(&mut self, found: &Match<'a>) -> Result<NodeList<'a>, Node<'a>> {
        let inferred =
            |typevar: &Node<'a>| typevar.declared_sym().and_then(|sym| found.fit.bindings.get(sym)).ok_or(*typevar);
        self.typevars_of(&found.candidate).iter().map(inferred).collect()
    }
}

#[inline]
fn match_argument<'a>(
    matcher: &mut Matcher<'_, 'a>,
    candidate: &Candidate<'a>,
    param: Node<'a>,
    index: usize,
    arg: &Arg<'a>,
) -> Result<(), Mismatch<'a>> {
    let Local { ty: formal, value: default, .. } = Local::of(param);
    if arg.node.is_empty() {
        if default.is_empty() {
            return Err(Mismatch::Missing(param));
        }
        matcher.fit.add_step(index, Step::Default(param));
        return Ok(());
    }
    // An expansion puts the type itself in place of the parameter, so a bare `typedesc` needs no instance.
    let takes_any_type = || candidate.is_expanded() && formal.is(Tag::TypeKind) && formal.kid(0).is(Tag::TypeDesc);
    if matcher.argument(index, formal, arg.value()) || (arg.ty.is(Tag::TypeDesc) && takes_any_type()) {
        return Ok(());
    }
    Err(Mismatch::Argument { index, param, reason: matcher.reason })
}

pub(super) fn match_generic_args<'a>(
    matcher: &mut Matcher<'_, 'a>,
    typevars: &[Node<'a>],
    args: &[Node<'a>],
) -> Result<(), Mismatch<'a>> {
    for (&typevar, &arg) in typevars.iter().zip(args) {
        if !matcher.generic_argument(typevar, arg) {
            return Err(Mismatch::GenericArgument { arg, reason: matcher.reason });
        }
    }
    if typevars.len() != args.len() {
        return Err(Mismatch::GenericCount { wanted: typevars.len(), given: args.len() });
    }
    Ok(())
}
