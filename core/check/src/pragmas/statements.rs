//! Pragmas that stand as statements or before a block.

use aowlsem_diag::Code;
use aowlsem_ir::{Syntax, builtin};
use aowlsem_nif::{Name, Node, NodeList, Pos, Tag};

use super::catalog::Written;
use crate::checker::{Checker, Phase, Typed};
use crate::errors::Problem;
use crate::features::Features;

impl<'a> Checker<'a> {
    /// Checks a `(pragmas ...)` statement in any phase; in the first it only switches features on.
    pub fn pragma_stmt(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        if self.phase == Phase::Names {
            self.switch_on_early(node);
            return Typed::new(node, expected);
        }
        let mut checked = NodeList::new();
        let mut rest: &'a [Node<'a>] = node.kids();
        while let Some((&first, after)) = rest.split_first() {
            let pragma: Written<'a> = Written::of_statement(first);
            let (stmt, unread) = match pragma.builtin().map(|(tag, _)| tag) {
                Some(Tag::Push) => (self.push_pragmas(pragma, rest), &[][..]),
                Some(Tag::Pragma) => (self.define_alias(pragma, after), &[][..]),
                _ if first.has_error() => (first, after),
                tag => (self.single_pragma_stmt(pragma, tag), after),
            };
            checked.push(stmt);
            rest = unread;
        }
        let stmts: Node<'a> = self.arena.splice(&checked);
        self.no_value(stmts.at(stmts.pos().or(node.pos())), expected)
    }

    pub fn pop_all_pragmas(&mut self) {
        self.pragmas.pushed.clear();
    }

    /// Types are declared in the first phase, and features such as `lenientnils` bear on them.
    fn switch_on_early(&mut self, node: Node<'a>) {
        let Some(&first) = node.kids().iter().find(|pragma| matches!(pragma.tag(), Tag::Kv | Tag::Feature)) else {
            return;
        };
        let pragma: Written<'a> = Written::of(first);
        if let (Some(Tag::Feature), [name]) = (pragma.head.pragma_tag(), pragma.args) {
            let named: Option<Features> = name.as_string().and_then(|name| Features::named(&self.names().text(name)));
            self.features |= named.unwrap_or_default();
        }
    }

    fn single_pragma_stmt(&mut self, pragma: Written<'a>, tag: Option<Tag>) -> Node<'a> {
        let Some(tag) = tag else { return self.unknown_pragma_stmt(pragma) };
        let problem: &str = match (tag, pragma.args) {
            (Tag::Pop, _) if self.pragmas.pushed.pop().is_some() => return self.kept_for_bodies(&[pragma.whole]),
            (Tag::Pop, _) => "has no `push` to match",
            (Tag::Build | Tag::Bundle | Tag::Compile, _) => return self.add_build_step(pragma, tag),
            (Tag::Emit, &[operands]) => return self.emit(operands, builtin::VOID).node,
            (Tag::Assume | Tag::Assert, &[condition]) => return self.proposition(tag, pragma.pos(), condition),
            (Tag::PassL | Tag::PassC | Tag::Feature | Tag::ErrorPragma, &[arg]) => {
                return match self.in_phase(Phase::Bodies, |checker| checker.const_string(arg, builtin::STRING)) {
                    (_, Some(text)) => self.obey_text(pragma, tag, text),
                    (error, None) => error,
                };
            }
            (Tag::Plugin, &[path]) => match path.as_string() {
                Some(_) => return self.module_plugin(pragma, path),
                None => "needs a path in quotes",
            },
            (Tag::Emit | Tag::Assume | Tag::Assert | Tag::PassL | Tag::PassC | Tag::Feature | Tag::Plugin, _) => {
                "takes one argument"
            }
            (Tag::Cast | Tag::KeepOverflowFlag, _) => "needs a block after it",
            _ => "cannot stand as a statement",
        };
        self.bad_pragma(pragma, format!("the pragma `{}` {problem}", tag.text()))
    }

    #[cold]
    fn unknown_pragma_stmt(&mut self, pragma: Written<'a>) -> Node<'a> {
        let message: String = match self.name_of(pragma.head) {
            Some(name) => format!("there is no pragma statement `{}`", self.show_name(name)),
            None => "expected the name of a pragma".to_owned(),
        };
        self.bad_pragma(pragma, message)
    }

    /// Carries out a pragma whose argument is the constant `text`.
    fn obey_text(&mut self, pragma: Written<'a>, tag: Tag, text: Name) -> Node<'a> {
        match tag {
            Tag::ErrorPragma => {
                return self.fail(Problem::error(Code::UserError, pragma.pos(), self.show_name(text)), pragma.whole);
            }
            Tag::Feature => match Features::named(&self.names().text(text)) {
                Some(features) => self.features |= features,
                None => return self.bad_pragma(pragma, format!("there is no feature `{}`", self.show_name(text))),
            },
            _ => self.pragmas.build.add(tag, Node::string(text, Pos::NONE)),
        }
        Node::NOTHING
    }

    /// `list` is the `push` and the pragmas after it.
    fn push_pragmas(&mut self, push: Written<'a>, list: &'a [Node<'a>]) -> Node<'a> {
        self.pragmas.pushed.push(if push.whole.is_tree() { push.args } else { &list[1..] });
        self.kept_for_bodies(list)
    }

    /// A `push` or `pop` must act on the signatures and again on the bodies, and then it vanishes.
    fn kept_for_bodies(&self, list: &[Node<'a>]) -> Node<'a> {
        match list.first() {
            Some(first) if self.phase != Phase::Bodies => self.arena.tree(Tag::Pragmas, first.pos(), list),
            _ => Node::NOTHING,
        }
    }

    /// `{.pragma: name, members....}`
    fn define_alias(&mut self, pragma: Written<'a>, members: &'a [Node<'a>]) -> Node<'a> {
        let Some(name) = pragma.args.first().and_then(|&name| self.name_of(name)) else {
            return self.bad_pragma(pragma, "the pragma `pragma` needs the name to define");
        };
        self.pragmas.aliases.insert(name, members);
        let head: Node<'a> = self.arena.tree(Tag::Pragma, pragma.pos(), &[Node::ident(name, Pos::NONE)]);
        self.arena.joined(Tag::Pragmas, pragma.pos(), &[head], members)
    }

    fn module_plugin(&mut self, pragma: Written<'a>, path: Node<'a>) -> Node<'a> {
        if !self.routine.is_generic {
            self.add_module_plugin(path);
        }
        self.arena.tree(Tag::Pragmas, pragma.pos(), &[self.arena.tree(Tag::Plugin, pragma.pos(), &[path])])
    }

    /// Checks `(assume ...)` or `(assert ...)`.
    pub fn proposition_stmt(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        if self.phase == Phase::Names {
            return Typed::new(node, expected);
        }
        Typed::new(self.proposition(node.tag(), node.pos(), node.kid(0)), expected)
    }

    fn proposition(&mut self, tag: Tag, pos: Pos, condition: Node<'a>) -> Node<'a> {
        let condition: Node<'a> = self.condition(condition);
        self.arena.tree(tag, pos, &[condition])
    }

    /// Checks `(pragmax ...)`.
    pub fn pragma_block(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let [pragmas, body] = node.parts();
        if !pragmas.is(Tag::Pragmas) {
            return Typed::new(self.error(Code::BadPragma, node, "an expression cannot have pragmas"), expected);
        }
        let pragmas: Node<'a> = self.arena.map(pragmas, |pragma| self.block_pragma(Written::of(pragma)));
        let opens_fields = u32::from(pragmas.any(&mut |pragma| pragma.is(Tag::UncheckedAccess)));
        self.unchecked_access_depth += opens_fields;
        let body: Node<'a> = self.stmt(body);
        self.unchecked_access_depth -= opens_fields;
        self.no_value(self.arena.like(node, &[pragmas, body]), expected)
    }

    fn block_pragma(&mut self, pragma: Written<'a>) -> Node<'a> {
        match pragma.head.pragma_tag() {
            Some(Tag::Err) => pragma.whole,
            Some(Tag::KeepOverflowFlag) => Node::leaf(Tag::KeepOverflowFlag, pragma.pos()),
            Some(Tag::Cast) => {
                let claims: &[Node<'a>] = match pragma.args {
                    [checked] if checked.is(Tag::Pragmas) => checked.kids(),
                    [no_type, claims @ ..] if no_type.is_empty() => claims,
                    claims => claims,
                };
                let claims: NodeList<'a> = claims.iter().map(|&claim| self.cast_claim(claim)).collect();
                self.arena.tree(Tag::Cast, pragma.pos(), &[self.arena.tree(Tag::Pragmas, pragma.pos(), &claims)])
            }
            _ => self.bad_pragma(pragma, "only `cast(...)` and `keepOverflowFlag` apply to a block"),
        }
    }

    fn cast_claim(&mut self, claim: Node<'a>) -> Node<'a> {
        match claim.pragma_tag() {
            Some(Tag::Err) => claim,
            Some(tag @ (Tag::NoSideEffect | Tag::UncheckedAssign | Tag::UncheckedAccess)) => {
                Node::leaf(tag, claim.pos())
            }
            _ => {
                let message: &str =
                    "a block can be cast only to `noSideEffect`, `uncheckedAssign` or `uncheckedAccess`";
                self.error(Code::BadPragma, claim, message)
            }
        }
    }
}
