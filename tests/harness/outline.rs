//! NIF for people to read: no positions, and short trees on one line.

use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Tag};
use bumpalo::Bump;

use crate::Outcome;

const WIDTH: usize = 100;
/// Stands for the module's own suffix, which the file leaves out too.
const OWN_MODULE: &str = "thismodule";

pub fn parsed(text: &str) -> Outcome<String> {
    statements(text, |_, _| true)
}

/// Leaves out the list of imports, the list of expansions, and what was instantiated from the prelude.
pub fn typed(text: &str) -> Outcome<String> {
    statements(text, |pools, statement| {
        let origin = [2, 3].map(|index| statement.kid(index)).into_iter().find(|typevars| typevars.is(Tag::At));
        let is_declaration: bool = statement.kid(0).is(Tag::SymDef);
        let module = origin.and_then(|origin| pools.symbols.module(origin.kid(0).as_sym()?));
        !(matches!(statement.tag(), Tag::Import | Tag::Comment | Tag::Empty)
            || is_declaration && module == Some(Name::SYSTEM_MODULE))
    })
}

fn statements(text: &str, keep: impl Fn(&Pools, Node<'_>) -> bool) -> Outcome<String> {
    let (bump, mut pools) = (Bump::new(), Pools::default());
    let module: Name = pools.names.intern(OWN_MODULE);
    let root: Node<'_> = Reader::new(text.as_bytes(), module, &mut pools, Arena::new(&bump)).module()?;
    let mut outline = String::new();
    for &statement in root.kids().iter().filter(|&&statement| keep(&pools, statement)) {
        write(&pools, statement, 0, &mut outline);
        outline.push('\n');
    }
    Ok(outline)
}

fn flat(pools: &Pools, node: Node<'_>) -> String {
    if !node.is_tree() {
        return pools.show(node).replace(OWN_MODULE, "");
    }
    let kids: String = node.kids().iter().map(|&kid| format!(" {}", flat(pools, kid))).collect();
    format!("({}{kids})", node.tag().text())
}

fn write(pools: &Pools, node: Node<'_>, indent: usize, out: &mut String) {
    let line: String = flat(pools, node);
    if indent + line.len() <= WIDTH && !(node.is(Tag::Stmts) && node.kids().len() > 1) || !node.is_tree() {
        return out.push_str(&line);
    }
    out.push_str(&format!("({}", node.tag().text()));
    let mut follows_tree: bool = false;
    for &kid in node.kids() {
        let breaks: bool = kid.is_tree() || follows_tree && !kid.is_empty();
        out.push_str(&if breaks { format!("\n{}", " ".repeat(indent + 2)) } else { " ".to_owned() });
        write(pools, kid, indent + 2, out);
        follows_tree = kid.is_tree();
    }
    out.push(')');
}
