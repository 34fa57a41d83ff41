//! Errors are nodes, `(err ORIGINAL ID)`, so that checking goes on and work that is dropped drops its errors too.

use aowlsem_diag::{Code, Diagnostic};
use aowlsem_ir::{Classify, builtin};
use aowlsem_nif::{Node, Pos, Tag};

use crate::checker::{Checker, Typed};

/// A diagnostic inside the checker.
pub type Problem = Diagnostic<Pos>;

/// Whether an error left `ty` unknown, so that a complaint about it would only repeat that error.
pub fn is_poisoned(ty: Node<'_>) -> bool {
    ty.has_error() || ty.any(&mut |part| part.is(Tag::Auto))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl<'a> Checker<'a> {
    /// The node that stands for `problem` in place of `original`, whose own errors it keeps.
    #[cold]
    pub fn fail(&mut self, mut problem: Problem, original: Node<'a>) -> Node<'a> {
        let pos: Pos = problem.place.or(original.pos());
        problem.place = pos;
        problem.trace.clone_from(&self.trace);
        self.errors.push(problem);
        let original: Node<'a> = if original.is(Tag::Splice) { original.retagged(Tag::Stmts) } else { original };
        self.arena.tree(Tag::Err, pos, &[original, Node::int(self.errors.len() as i64 - 1, Pos::NONE)])
    }

    /// An error at `original`, in its place.
    #[cold]
    pub fn error(&mut self, code: Code, original: Node<'a>, message: impl Into<String>) -> Node<'a> {
        self.fail(Problem::error(code, original.pos(), message).consequence_if(original.is(Tag::Err)), original)
    }

    /// An error for a tree that no parser makes.
    #[cold]
    pub fn malformed(&mut self, original: Node<'a>, wanted: &str) -> Node<'a> {
        self.error(Code::MalformedTree, original, format!("the parsed tree is malformed: {wanted} belongs here"))
    }

    /// The error for `value` where a value of type `expected` belongs.
    #[cold]
    pub fn mismatch(&mut self, value: Typed<'a>, expected: Node<'a>) -> Node<'a> {
        let (wanted, got) = (self.show_type(expected), self.show_type(value.ty));
        let message: String = match (expected.is_void(), value.ty.is_void()) {
            (true, _) => format!("expected no value, found `{got}`"),
            (_, true) => format!("expected `{wanted}`, found no value"),
            _ => format!("expected `{wanted}`, found `{got}`"),
        };
        let follows: bool = value.node.is(Tag::Err)
            || is_poisoned(value.ty) && value.node.has_error()
            || value.ty.is(Tag::Auto)
            || is_poisoned(expected);
        let mut problem = Problem::error(Code::ExpressionMismatch, value.node.pos(), message).consequence_if(follows);
        if wanted == got {
            problem = problem.note("these are two types of the same name, or a `ref` type and its object");
        }
        problem.helps.extend((!follows).then(|| self.conversion_help(value, expected)).flatten());
        self.fail(problem, value.node)
    }

    /// The result of a statement, which is an error where a value is expected.
    #[inline]
    pub fn no_value(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        match expected.tag() {
            Tag::Auto => Typed::new(node, builtin::VOID),
            Tag::Empty | Tag::Void => Typed::new(node, expected),
            _ => Typed::new(self.mismatch(Typed::new(node, builtin::VOID), expected), expected),
        }
    }

    /// The result of a statement that does not come back, which fits where any value is expected.
    pub fn no_return(&self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        Typed::new(node, if expected.is(Tag::Auto) { builtin::VOID } else { expected })
    }

    /// The diagnostic of an `err` node.
    pub fn problem_of(&mut self, error: Node<'a>) -> Option<&mut Problem> {
        let id = usize::try_from(error.kid(1).as_int().filter(|_| error.is(Tag::Err))?).ok()?;
        self.errors.get_mut(id)
    }
}
