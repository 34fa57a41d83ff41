//! Dropping the top-level routines that nothing can reach.

use aowlsem_ir::{Classify, Program, Routine, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Sym, Tag};
use rustc_hash::FxHashMap;

/// How code may refer to a routine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reference {
    /// By its symbol, or by one that is declared inside it.
    Symbol(Sym),
    /// By a name in a template or generic, which is looked up where that is expanded.
    Word(Name),
}

/// Whether something other than this module's code may refer to the routine `decl`.
fn is_entry(program: &Program<'_>, decl: Node<'_>, sym: Sym) -> bool {
    let routine: Routine<'_> = Routine::of(decl);
    let name: &[u8] = program.names().bytes(program.base_name(sym));
    let is_hook: bool = matches!(name, [b'=', second, ..] if second.is_ascii_alphabetic());
    // The back end calls the runtime's private routines, and those made for an enum, by name.
    let is_runtime: bool =
        program.symbols().module(sym) == Some(Name::SYSTEM_MODULE) && !program.symbols().is_instance(sym);
    !routine.export.is_empty()
        || matches!(routine.kind, Tag::Method | Tag::Converter | Tag::Macro)
        || routine.pragmas.has_pragma(Tag::ExportC)
        || is_hook
        || is_runtime
        || name.contains(&b'`')
}

pub fn drop_unreachable<'a>(program: &mut Program<'a>, root: Node<'a>) -> Node<'a> {
    let items: &[Node<'a>] = root.kids();
    let mut unreached: FxHashMap<Reference, Vec<usize>> = FxHashMap::default();
    let mut waiting: Vec<usize> = Vec::new();
    for (index, &item) in items.iter().enumerate() {
        let Some(sym) = item.declared_sym().filter(|&sym| item.is_routine() && !is_entry(program, item, sym)) else {
            waiting.push(index);
            continue;
        };
        if !program.symbols().is_instance(sym) {
            unreached.entry(Reference::Word(program.base_name(sym))).or_default().push(index);
        }
        item.walk(&mut |node| {
            // A routine that a template made may have a symbol without a module.
            let is_visible = |&inner: &Sym| inner == sym || program.symbols().module(inner).is_some();
            if let Some(inner) = node.as_sym_def().filter(is_visible) {
                unreached.entry(Reference::Symbol(inner)).or_default().push(index);
            }
        });
    }
    let mut is_reached: Vec<bool> = vec![false; items.len()];
    while let Some(index) = waiting.pop() {
        if std::mem::replace(&mut is_reached[index], true) {
            continue;
        }
        items[index].walk(&mut |node| {
            let reference: Option<Reference> = match node.tag() {
                Tag::Sym => node.as_sym().map(Reference::Symbol),
                Tag::Ident | Tag::Quoted | Tag::OpenChoice => program.name_of(node).map(Reference::Word),
                _ => None,
            };
            waiting.extend(reference.and_then(|reference| unreached.remove(&reference)).unwrap_or_default());
        });
    }
    let kept: NodeList<'a> = items.iter().zip(is_reached).filter_map(|(&item, keep)| keep.then_some(item)).collect();
    program.arena.like(root, &kept)
}
