//! `bindSym`, which looks a name up where a macro or a plugin is written, and becomes a call of its library.

use aowlsem_diag::Code;
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use crate::checker::{Allow, Checker, Typed};
use crate::lookup::Search;

/// The members of the library's `BindSymRule`.
const RULES: [&str; 3] = [CLOSED, "brOpen", FORCE_OPEN];
const CLOSED: &str = "brClosed";
const FORCE_OPEN: &str = "brForceOpen";

/// What a name has been bound to.
struct Bound {
    /// The full text of each symbol.
    symbols: Vec<Vec<u8>>,
    rule: String,
    pos: Pos,
}

impl Bound {
    fn lone_symbol(&self) -> Option<&[u8]> {
        match &self.symbols[..] {
            [only] if self.rule != FORCE_OPEN => Some(only),
            _ => None,
        }
    }
}

impl<'a> Checker<'a> {
    /// `(bindSym NAME RULE)` in a macro, or `(bindSymName BUILDER NAME RULE)` in a plugin.
    pub(super) fn bind_sym(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        let first = usize::from(node.is(Tag::BindSymName));
        let call: Node<'a> = match self.bound_symbols(node.kid(first), node.kid(first + 1)) {
            Ok(bound) if node.is(Tag::BindSym) => self.macro_library_call(&bound),
            Ok(bound) => self.plugin_library_call(node.kid(0), &bound),
            Err(error) => return Typed::new(error, expected),
        };
        self.expr(call, expected, Allow::NONE)
    }

    fn bound_symbols(&mut self, literal: Node<'a>, rule: Node<'a>) -> Result<Bound, Node<'a>> {
        let Some(name) = literal.as_string() else {
            return Err(self.error(Code::BadOperand, literal, "`bindSym` takes a name in quotes"));
        };
        let found = self.lookup(name, Search::All);
        if found.is_empty() {
            return Err(self.unknown_name(name, literal, false));
        }
        let numbered: Option<&&str> = rule.as_int().and_then(|index| RULES.get(usize::try_from(index).ok()?));
        let named: Option<String> = self.name_of(rule).map(|name| self.show_name(name));
        let rule: String = named.unwrap_or_else(|| numbered.unwrap_or(&CLOSED).to_string());
        Ok(Bound { symbols: found.iter().map(|&sym| self.pools.sym_bytes(sym)).collect(), rule, pos: literal.pos() })
    }

    fn macro_library_call(&mut self, bound: &Bound) -> Node<'a> {
        let pos: Pos = bound.pos;
        let texts: NodeList<'a> = bound.symbols.iter().map(|text| Node::string(self.intern(text), pos)).collect();
        if bound.lone_symbol().is_some() {
            return self.library_call("newSymNode", pos, &texts);
        }
        let args = [Node::ident(self.intern(&bound.rule), pos), self.arena.tree(Tag::Bracket, pos, &texts)];
        self.library_call("newSymChoiceNode", pos, &args)
    }

    /// The plugin gets the symbol or the choice as NIF text.
    fn plugin_library_call(&mut self, builder: Node<'a>, bound: &Bound) -> Node<'a> {
        let choice: Tag = if bound.rule == CLOSED { Tag::ClosedChoice } else { Tag::OpenChoice };
        let text: Vec<u8> = match bound.lone_symbol() {
            Some(symbol) => symbol.to_vec(),
            None => [b"(", choice.text().as_bytes(), b" ", &bound.symbols.join(&b' '), b")"].concat(),
        };
        let text: Node<'a> = Node::string(self.intern(text), bound.pos);
        self.library_call("bindSymHelper", builder.pos(), &[builder, text])
    }

    fn library_call(&mut self, routine: &str, pos: Pos, args: &[Node<'a>]) -> Node<'a> {
        let callee: Node<'a> = Node::ident(self.intern(routine), pos);
        self.arena.joined(Tag::Call, pos, &[callee], args)
    }
}
