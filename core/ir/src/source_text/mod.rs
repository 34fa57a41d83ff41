//! Trees as Nim source, in the layout that `astToStr` gives. Programs print this text, so its oddities are kept.

mod expressions;
mod statements;
mod types;

use aowlsem_nif::{Node, Pools};

use crate::Program;

const INDENT: usize = 2;

impl Program<'_> {
    pub fn source_text(&self, node: Node<'_>) -> Vec<u8> {
        render(self.pools, node)
    }
}

/// A tree that has no source form is shown as NIF.
fn render(pools: &Pools, node: Node<'_>) -> Vec<u8> {
    let mut printer = Printer { pools, text: Vec::new(), indent: 0, next_line: None, has_gap: false };
    printer.node(node);
    if printer.text.is_empty() { pools.show(node).into_bytes() } else { printer.text }
}

/// White space is written only once something follows it.
struct Printer<'p> {
    pools: &'p Pools,
    text: Vec<u8>,
    indent: usize,
    /// The indentation of the line that the next word starts.
    next_line: Option<usize>,
    has_gap: bool,
}

impl Printer<'_> {
    fn verbatim(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        match self.next_line.take() {
            Some(indent) => self.text.extend(std::iter::once(b'\n').chain(std::iter::repeat_n(b' ', indent))),
            None if self.has_gap => self.text.push(b' '),
            None => {}
        }
        self.has_gap = false;
        self.text.extend_from_slice(text.as_ref());
        self
    }

    /// Writes a fixed text. A space at either end merges with other white space there.
    fn word(&mut self, text: &str) -> &mut Self {
        self.has_gap |= text.starts_with(' ');
        if !text.trim().is_empty() {
            self.verbatim(text.trim()).has_gap = text.ends_with(' ');
        }
        self
    }

    fn new_line(&mut self) -> &mut Self {
        self.next_line = Some(self.indent);
        self
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) -> &mut Self {
        self.indent += INDENT;
        print(self.new_line());
        self.indent -= INDENT;
        self.next_line = self.next_line.map(|indent| if indent > INDENT { indent - INDENT } else { indent });
        self
    }

    fn each<'a>(&mut self, nodes: &[Node<'a>], between: &str, print: impl Fn(&mut Self, Node<'a>)) -> &mut Self {
        for (index, &node) in nodes.iter().enumerate() {
            print(self.word(if index == 0 { "" } else { between }), node);
        }
        self
    }

    fn list(&mut self, open: &str, nodes: &[Node<'_>], close: &str) -> &mut Self {
        self.word(open).each(nodes, ", ", |printer, node| _ = printer.node(node)).word(close)
    }
}

#[cfg(test)]
mod tests {
    use aowlsem_nif::{Node, Pools, Pos, Tag};

    #[test]
    fn nested_statements_are_indented() {
        let mut pools = Pools::default();
        let [plus, x, echo] = ["+", "x", "echo"].map(|name| Node::ident(pools.names.intern(name), Pos::NONE));
        let sum = [plus, x, Node::int(1, Pos::NONE)];
        let command = [echo, Node::constant(Tag::Infix, &sum), Node::char(b'\n', Pos::NONE)];
        let stmts = [Node::constant(Tag::Cmd, &command)];
        let parts = [Node::bool(true, Pos::NONE), Node::constant(Tag::Stmts, &stmts)];
        let text = super::render(&pools, Node::constant(Tag::While, &parts));
        assert_eq!(String::from_utf8_lossy(&text), "while true:\n  echo x + 1, '\\n'");
    }
}
