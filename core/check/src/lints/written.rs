//! What the user wrote, found by position.

use aowlsem_nif::{Name, Names, Node, Pos, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

/// The parsed nodes outside templates and other code that is stamped out for several types.
#[derive(Default)]
pub struct Written<'a> {
    /// The top-level statements that are not in the tables below yet, and which of them have nodes on each page.
    waiting: Vec<Node<'a>>,
    on_page: FxHashMap<usize, Vec<usize>>,
    /// `!=`, `>` and `>=`.
    derived_operators: [Option<Name>; 3],
    /// The iterators whose loops have their body copied for each field.
    field_iterators: [Option<Name>; 2],
    trees: FxHashMap<(Pos, Tag), Node<'a>>,
    /// `!=`, `>`, `>=`, subscripts and assignments may be templates, which keep only their operands' positions.
    by_operand: FxHashMap<(Pos, Tag), Node<'a>>,
    /// By the position of the callee's name.
    calls: FxHashMap<Pos, Node<'a>>,
    subscripts: FxHashMap<Pos, Node<'a>>,
    /// Numbers, characters, strings, `true` and `false`.
    literals: FxHashSet<Pos>,
    /// For a statement, its tag and the first one after it that does something.
    successors: FxHashMap<Pos, (Tag, Node<'a>)>,
}

impl<'a> Written<'a> {
    pub fn index(names: &Names, files: &[Node<'a>]) -> Self {
        let mut written = Written {
            waiting: files.iter().flat_map(|file| file.kids()).copied().collect(),
            derived_operators: ["!=", ">", ">="].map(|text| names.find(text)),
            field_iterators: ["fields", "fieldPairs"].map(|text| names.find(text)),
            ..Written::default()
        };
        for (place, statement) in written.waiting.iter().enumerate() {
            let mut page: usize = usize::MAX;
            statement.walk(&mut |node| {
                if std::mem::replace(&mut page, node.pos().page()) != page {
                    written.on_page.entry(page).or_default().push(place);
                }
            });
        }
        files.iter().for_each(|file| written.add_successors(file.kids()));
        written
    }

    /// The tables, with all that may be at `pos` in them.
    fn near(&mut self, pos: Pos) -> &Self {
        let places: Vec<usize> = self.on_page.remove(&pos.page()).unwrap_or_default();
        let mut pending: Vec<Node<'a>> = places.iter().map(|&place| std::mem::take(&mut self.waiting[place])).collect();
        while let Some(node) = pending.pop() {
            let visits_fields: bool = node.is(Tag::For) && is_among(callee_name(node.kid(0)), &self.field_iterators);
            if !node.is(Tag::Template) && !visits_fields {
                self.add(node);
                pending.extend(node.kids());
            }
        }
        self
    }

    fn add(&mut self, node: Node<'a>) {
        use Tag::*;
        let is_truth: bool = matches!(node.as_ident().and_then(Name::as_tag), Some(True | False));
        if is_truth || matches!(node.tag(), IntLit | UIntLit | FloatLit | CharLit | StrLit | Suffixed) {
            self.literals.insert(node.pos());
        }
        let operands: &[Node<'a>] = match node.tag() {
            Infix if is_among(node.kid(0), &self.derived_operators) => node.kids_from(1),
            At | Assign => node.kids_from(1),
            Stmts => return self.add_successors(node.kids()),
            _ => &[],
        };
        for &operand in operands {
            self.by_operand.extend(anchors(unbracketed(operand)).map(|pos| ((pos, node.tag()), node)));
        }
        if node.is_tree() {
            self.trees.insert((node.pos(), node.tag()), node);
        }
        if node.is(At) {
            self.subscripts.insert(unbracketed(node.kid(0)).pos(), node);
        }
        if matches!(node.tag(), Call | Cmd | Infix | Dot) {
            // A call is added before the `a.f` that it calls.
            self.calls.entry(callee_name(node).pos()).or_insert(node);
        }
    }

    fn add_successors(&mut self, statements: &[Node<'a>]) {
        let mut next: Option<Node<'a>> = None;
        for &statement in statements.iter().rev() {
            self.successors.extend(next.map(|next| (callee_name(statement).pos(), (statement.tag(), next))));
            next = Some(statement).filter(|&statement| runs(statement)).or(next);
        }
    }

    /// The tree with `tag` that starts at `pos`.
    pub fn tree(&mut self, pos: Pos, tag: Tag) -> Option<Node<'a>> {
        self.near(pos).trees.get(&(pos, tag)).copied()
    }

    /// The tree with `tag` that a template may have replaced, by the position of an operand.
    pub fn around(&mut self, operand: Pos, tag: Tag) -> Option<Node<'a>> {
        self.near(operand).by_operand.get(&(operand, tag)).copied()
    }

    /// The call, in any of its spellings, that became the checked `call`.
    pub fn call(&mut self, call: Node<'a>) -> Option<Node<'a>> {
        self.near(call.kid(0).pos()).calls.get(&call.kid(0).pos()).copied()
    }

    /// The subscript whose container became the checked node at `container`.
    pub fn subscript_of(&mut self, container: Pos) -> Option<Node<'a>> {
        self.near(container).subscripts.get(&container).copied()
    }

    pub fn is_literal(&mut self, pos: Pos) -> bool {
        self.near(pos).literals.contains(&pos)
    }

    /// The statement that was meant to run after the checked `statement`.
    pub fn successor(&mut self, statement: Node<'a>) -> Option<Node<'a>> {
        let is_call = |tag: Tag| matches!(tag, Tag::Call | Tag::Cmd | Tag::Dot);
        let name: Node<'a> = if is_call(statement.tag()) { statement.kid(0) } else { statement };
        let &(tag, next) = self.near(name.pos()).successors.get(&name.pos())?;
        (tag == statement.tag() || is_call(tag) && is_call(statement.tag())).then_some(next)
    }
}

/// The text of an identifier; empty for any other node.
pub fn spelling<'n>(names: &'n Names, node: Node<'_>) -> &'n [u8] {
    names.bytes(node.as_ident().unwrap_or(Name::EMPTY_TEXT))
}

pub fn unbracketed(mut node: Node<'_>) -> Node<'_> {
    while node.is(Tag::Par) && node.kids().len() == 1 {
        node = node.kid(0);
    }
    node
}

/// The name of the routine or field in `f(x)`, `f x`, `x.f(y)`, `x.f` or `x + y`; any other node itself.
pub fn callee_name(node: Node<'_>) -> Node<'_> {
    let callee: Node<'_> = if matches!(node.tag(), Tag::Call | Tag::Cmd | Tag::Infix) { node.kid(0) } else { node };
    if callee.is(Tag::Dot) { callee.kid(1) } else { callee }
}

/// The arguments of a parsed call, in any of its spellings.
pub fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    let (callee, rest) = if call.is(Tag::Dot) { (call, &[][..]) } else { (call.kid(0), call.kids_from(1)) };
    callee.is(Tag::Dot).then(|| callee.kid(0)).into_iter().chain(rest.iter().copied()).collect()
}

/// The positions that the checked form of a parsed expression may have. A subscript takes that of its container.
fn anchors(node: Node<'_>) -> impl Iterator<Item = Pos> {
    let containers = std::iter::successors(Some(node), |part| part.is(Tag::At).then(|| unbracketed(part.kid(0))));
    containers.flat_map(|part| [part.pos(), callee_name(part).pos()])
}

/// The position of the first token of a parsed expression or statement.
pub fn start_of(node: Node<'_>) -> Pos {
    match node.tag() {
        Tag::Infix => start_of(node.kid(1)),
        Tag::Assign | Tag::Call | Tag::Cmd | Tag::Dot | Tag::At => start_of(node.kid(0)),
        _ => node.pos(),
    }
}

fn is_among(node: Node<'_>, names: &[Option<Name>]) -> bool {
    node.is(Tag::Ident) && names.contains(&node.as_ident())
}

/// Whether a parsed statement is sure to stand for something that happens at run time.
fn runs(statement: Node<'_>) -> bool {
    use Tag::*;
    match statement.tag() {
        Discard => !matches!(statement.kid(0).tag(), Empty | StrLit | Suffixed),
        Proc | Func | Iterator | Converter | Method | Macro | Template | Type | Const | Comment | Pragmas | When
        | Import | FromImport | ImportExcept | Include | Export | Bind | Mixin | Using | StaticStmt | Empty => false,
        _ => true,
    }
}
