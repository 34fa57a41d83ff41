//! The table of methods that the declaration of a class carries for the backend and for importers.

use aowlsem_ir::{Hook, Local, Mangler, Program, Signature, Syntax, TypeDecl};
use aowlsem_nif::{Arena, Name, Node, NodeList, Pos, Sym, Tag};

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub routine: Sym,
    /// What a method and those that override it have in common.
    pub key: Name,
}

/// The key of a method with this name and checked signature.
pub fn method_key<'a>(program: &mut Program<'a>, name: Name, routine: Node<'a>) -> Name {
    if let Some(hook @ (Hook::Destroy | Hook::Trace)) = Hook::named(name) {
        return virtual_hook_key(program, hook);
    }
    let Signature { params, result, pragmas } = Signature::of(routine);
    let mut mangler = Mangler::new(program.pools, None);
    // The first parameter is the class, which an override changes.
    params.kids_from(1).iter().for_each(|&param| mangler.add(Local::of(param).ty));
    mangler.add(result);
    mangler.keyword(pragmas.calling_convention().text());
    match pragmas.pragma(Tag::Raises) {
        Some(raises) => {
            mangler.keyword("raises");
            mangler.add(raises.kids().first().copied().unwrap_or(Node::sym(Sym::ERROR_CODE, Pos::NONE)));
        }
        None => mangler.keyword("raisesNo"),
    }
    mangler.keyword(if pragmas.has_pragma(Tag::Closure) { "true" } else { "false" });
    let signature: Vec<u8> = mangler.finish();
    joined_key(program, name, &signature)
}

/// The key of `=destroy` or `=trace`. It is the same whatever their pragmas, so that any two override each other.
pub(super) fn virtual_hook_key(program: &mut Program<'_>, hook: Hook) -> Name {
    let mut mangler = Mangler::new(program.pools, None);
    if hook == Hook::Trace {
        mangler.keyword("pointer");
    }
    mangler.add(Node::EMPTY);
    ["ccNone", "raisesNo", "closureNo"].into_iter().for_each(|keyword| mangler.keyword(keyword));
    let signature: Vec<u8> = mangler.finish();
    joined_key(program, hook.routine_name(), &signature)
}

fn joined_key(program: &mut Program<'_>, name: Name, signature: &[u8]) -> Name {
    program.pools.names.with_suffix(name, [b":", signature].concat())
}

/// The methods that the finished declaration of an imported type lists.
pub fn listed_methods(program: &mut Program<'_>, class: Sym) -> Vec<Method> {
    let pragmas: &[Node<'_>] = TypeDecl::of(program.decl(class)).pragmas.kids();
    let entries = pragmas.iter().filter(|pragma| pragma.is(Tag::Methods)).flat_map(|table| table.kids());
    entries
        .filter_map(|entry| Some(Method { key: entry.kid(0).as_string()?, routine: entry.kid(1).as_sym()? }))
        .collect()
}

/// The pragma that lists `methods`; nothing if there are none.
pub(super) fn methods_pragma<'a>(arena: Arena<'a>, methods: &[Method]) -> Node<'a> {
    let entry = |method: &Method| {
        arena.tree(Tag::Kv, Pos::NONE, &[Node::string(method.key, Pos::NONE), Node::sym(method.routine, Pos::NONE)])
    };
    let entries: NodeList<'a> = methods.iter().map(entry).collect();
    if entries.is_empty() { Node::NOTHING } else { arena.tree(Tag::Methods, Pos::NONE, &entries) }
}
