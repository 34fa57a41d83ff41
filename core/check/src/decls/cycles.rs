//! Types that contain or inherit from themselves.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Syntax, TypeDecl};
use aowlsem_nif::{Node, Sym, Tag};
use rustc_hash::FxHashSet;

use crate::checker::Checker;
use crate::errors::Problem;

impl<'a> Checker<'a> {
    /// The published declaration of `sym`, with an error in place of each part that leads back to it. The last
    /// member of a cycle to be checked finds it, so no finished type is infinite.
    pub(super) fn without_cycle(&mut self, sym: Sym, decl: Node<'a>) -> Node<'a> {
        let mut body: Node<'a> = TypeDecl::of(decl).body;
        if body.is(Tag::Object) && self.ancestors(sym).contains(&sym) {
            let message: String = format!("`{}` inherits from itself", self.show_sym(sym));
            let error: Node<'a> =
                self.fail(Problem::error(Code::RecursiveType, body.kid(0).pos().or(body.pos()), message), Node::EMPTY);
            return self.arena.with_kid(decl, 4, self.arena.with_kid(body, 0, error));
        }
        body = self.cut_containment(sym, body, &mut FxHashSet::default());
        self.arena.with_kid(decl, 4, body)
    }

    fn cut_containment(&mut self, sym: Sym, part: Node<'a>, seen: &mut FxHashSet<Sym>) -> Node<'a> {
        if matches!(part.tag(), Tag::Object | Tag::Case | Tag::Of | Tag::Else | Tag::Stmts) {
            return self.arena.map(part, |member| {
                if member.is(Tag::Ranges) { member } else { self.cut_containment(sym, member, seen) }
            });
        }
        if !self.holds(if part.is_field() { Local::of(part).ty } else { part }, sym, seen) {
            return part;
        }
        seen.clear();
        let name: String = self.show_sym(sym);
        let problem = Problem::error(
            Code::RecursiveType,
            part.pos(),
            format!("`{name}` contains itself, so it would have no end"),
        );
        let error: Node<'a> =
            self.fail(problem.help(format!("hold it through a `ref {name}` or a `seq[{name}]`")), Node::EMPTY);
        if part.is_field() { self.arena.with_kid(part, 3, error) } else { error }
    }

    /// Whether a value of type `ty` has one of the type `sym` within its own bytes.
    fn holds(&mut self, ty: Node<'a>, sym: Sym, seen: &mut FxHashSet<Sym>) -> bool {
        match ty.tag() {
            Tag::Sym | Tag::At => {
                let head: Node<'a> = ty.peel(Tag::At);
                let Some((named, decl)) = head.as_sym().zip(self.type_decl(head)) else { return false };
                named == sym || (seen.insert(named) && self.holds(decl.body, sym, seen))
            }
            Tag::Array | Tag::Distinct => self.holds(ty.kid(0), sym, seen),
            Tag::Tuple => ty.kids().iter().any(|member| self.holds(member.unnamed(), sym, seen)),
            Tag::Object => {
                self.holds(ty.kid(0).pointee(), sym, seen)
                    || ty.fields().into_iter().any(|field| self.holds(Local::of(field).ty, sym, seen))
            }
            _ => false,
        }
    }
}
