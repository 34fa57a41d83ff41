//! Lifetime hooks: names them in the declarations of types, and generates those that the user has not written.

mod bodies;
mod need;
mod objects;
mod routines;

use std::collections::VecDeque;

use aowlsem_ir::{Hook, HookSet, Mangler, Program, Routine, Stage, Syntax, TypeDecl};
use aowlsem_nif::{Arena, Name, Node, NodeList, Pos, Sym, SymParts, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use self::bodies::Builder;
use super::Attachments;
use super::methods::{Method, methods_pragma, virtual_hook_key};

/// A hook that has a name and no routine yet.
struct Request<'a> {
    routine: Sym,
    hook: Hook,
    ty: Node<'a>,
}

pub struct HookMaker<'a> {
    module: Name,
    attachments: Attachments,
    /// Whether a named type needs a hook at all.
    needs: FxHashMap<(Sym, Hook), bool>,
    /// The routine of a named type's hook, so that its key is made once.
    resolved: FxHashMap<(Sym, Hook), Sym>,
    requested: FxHashSet<Sym>,
    queue: VecDeque<Request<'a>>,
    /// The position of all generated code: that of the last type whose hooks were looked for.
    pos: Pos,
}

/// Whether the hook is a method in a class.
fn is_virtual(hook: Hook) -> bool {
    matches!(hook, Hook::Destroy | Hook::Trace)
}

fn hook_pragma(arena: Arena<'_>, hook: Hook, routine: Sym) -> Node<'_> {
    arena.tree(hook.tag(), Pos::NONE, &[Node::sym(routine, Pos::NONE)])
}

impl<'a> HookMaker<'a> {
    pub fn new(module: Name, attachments: Attachments) -> Self {
        HookMaker {
            module,
            attachments,
            needs: FxHashMap::default(),
            resolved: FxHashMap::default(),
            requested: FxHashSet::default(),
            queue: VecDeque::new(),
            pos: Pos::NONE,
        }
    }

    /// The declaration of a type with its hooks and methods among its pragmas.
    pub fn attach(&mut self, program: &mut Program<'a>, node: Node<'a>) -> Node<'a> {
        let Some(sym) = node.declared_sym() else { return node };
        let decl: TypeDecl<'a> = TypeDecl::of(node);
        let mut pragmas: NodeList<'a> = NodeList::from_slice(decl.pragmas.kids());
        if self.attachments.hooks.contains_key(&sym) || self.attachments.methods.contains_key(&sym) {
            self.list_written(program, sym, node, &mut pragmas);
        } else if !decl.is_generic() && matches!(decl.body.tag(), Tag::Object | Tag::Distinct | Tag::Ref) {
            self.list_generated(program, sym, node.pos(), &mut pragmas);
        } else {
            return node;
        }
        let pos: Pos = if decl.pragmas.is_empty() { node.pos() } else { decl.pragmas.pos() };
        let pragmas: Node<'a> = program.arena.tree(Tag::Pragmas, pos, &pragmas);
        program.arena.like(node, &TypeDecl { pragmas, ..decl }.parts())
    }

    /// Lists the hooks and methods that the user wrote. The backend generates the other hooks, except the destructor
    /// of a class, which every module must find in the same method table.
    fn list_written(&mut self, program: &mut Program<'a>, ty: Sym, decl: Node<'a>, pragmas: &mut NodeList<'a>) {
        let arena: Arena<'a> = program.arena;
        let written: HookSet = self.attachments.hooks.get(&ty).copied().unwrap_or_default();
        pragmas.extend(Hook::ALL.into_iter().filter_map(|hook| Some(hook_pragma(arena, hook, written[hook]?))));
        let Some(mut methods) = self.attachments.methods.get(&ty).cloned() else { return };
        if !TypeDecl::of(decl).is_generic() && program.has_rtti(ty) {
            self.pos = decl.pos();
            if let Some(routine) = self.routine_for(program, Hook::Destroy, Node::sym(ty, decl.pos())) {
                if written[Hook::Destroy].is_none() {
                    pragmas.push(hook_pragma(arena, Hook::Destroy, routine));
                }
                let key: Name = virtual_hook_key(program, Hook::Destroy);
                if methods.iter().all(|method| method.key != key) {
                    methods.push(Method { routine, key });
                }
            }
        }
        pragmas.push(methods_pragma(arena, &methods));
    }

    fn list_generated(&mut self, program: &mut Program<'a>, ty: Sym, pos: Pos, pragmas: &mut NodeList<'a>) {
        self.pos = pos;
        let is_class: bool = program.has_rtti(ty);
        let mut methods: Vec<Method> = Vec::new();
        for hook in Hook::ALL {
            let Some(routine) = self.routine_for(program, hook, Node::sym(ty, pos)) else { continue };
            pragmas.push(hook_pragma(program.arena, hook, routine));
            if is_class && is_virtual(hook) {
                methods.push(Method { routine, key: virtual_hook_key(program, hook) });
            }
        }
        pragmas.push(methods_pragma(program.arena, &methods));
    }

    /// The routine that performs `hook` for `ty`, which is requested if there is none yet; none if bits are enough.
    fn routine_for(&mut self, program: &mut Program<'a>, hook: Hook, ty: Node<'a>) -> Option<Sym> {
        use Tag::{Array, ClosureTuple, Distinct, Object, Ref, Tuple};
        if !self.needs_hook(program, hook, ty)
            || !matches!(program.structure(ty).tag(), Object | Distinct | Tuple | ClosureTuple | Array | Ref)
        {
            return None;
        }
        let Some(sym) = ty.as_sym() else { return Some(self.request(program, hook, ty)) };
        if let Some(&routine) = self.resolved.get(&(sym, hook)) {
            return Some(routine);
        }
        let declared = self.declared_hook(program, hook, sym);
        let concrete: Option<Sym> = declared.filter(|&routine| !Routine::of(program.decl(routine)).is_generic());
        let routine: Sym = concrete.unwrap_or_else(|| self.request(program, hook, ty));
        self.resolved.insert((sym, hook), routine);
        Some(routine)
    }

    /// Names the generated `hook` of `ty`. Types with one key share it.
    fn request(&mut self, program: &mut Program<'a>, hook: Hook, ty: Node<'a>) -> Sym {
        let mut mangler = Mangler::new(program.pools, Some(program.target.bits));
        mangler.add(ty);
        let name: Vec<u8> = [b"=", hook.tag().text().as_bytes(), b"_", &mangler.finish()].concat();
        let parts = SymParts::global(program.intern(name), 0, self.module);
        let routine: Sym = program.pools.symbols.intern(parts);
        if self.requested.insert(routine) {
            // What an earlier lowering for compile-time evaluation published must not show in this one's output.
            program.publish(routine, Node::EMPTY, Stage::Missing);
            self.queue.push_back(Request { routine, hook, ty });
        }
        routine
    }

    /// Generates and publishes the requested hooks, and those that they request in turn.
    pub fn into_routines(mut self, program: &mut Program<'a>) -> Vec<Node<'a>> {
        let mut routines: Vec<Node<'a>> = Vec::new();
        while let Some(Request { routine, hook, ty }) = self.queue.pop_front() {
            let decl: Node<'a> = Builder::new(program, &mut self, hook).routine(routine, ty);
            program.publish(routine, decl, Stage::Complete);
            routines.push(decl);
        }
        routines
    }
}
