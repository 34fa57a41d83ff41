//! Putting the instances in the module's tree.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, HookSet, Local, Routine, Syntax, TypeDecl};
use aowlsem_nif::{Node, NodeList, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use super::Bindings;
use crate::checker::Checker;
use crate::lower::{Method, listed_methods};

impl<'a> Checker<'a> {
    /// Appends to the module's statements the instances of routines, those of types, the enums of sum types, and the
    /// instances of the hooks and methods that those types need.
    pub fn append_instances(&mut self, output: &mut Vec<Node<'a>>) {
        let mut searched: usize = 0;
        loop {
            self.check_queued_instances(output);
            for sym in std::mem::take(&mut self.instances.types) {
                let decl: Node<'a> = self.decl(sym);
                output.extend(self.request_attachments(sym, TypeDecl::of(decl)));
                output.push(decl);
            }
            output.append(&mut self.declarations.sum_enums);
            self.check_queued_instances(output);
            // What is left over is written only if it is named.
            let instances = &mut self.instances;
            instances.withdrawn.extend(instances.types.drain(..).map(|sym| (sym, None)));
            self.restore_named_instances(&output[searched..]);
            searched = output.len();
            if self.instances.routine_queue.is_empty() && self.instances.types.is_empty() {
                break;
            }
        }
        self.move_nested_instances(output);
    }

    fn restore_named_instances(&mut self, written: &[Node<'a>]) {
        let instances = &mut self.instances;
        if instances.withdrawn.is_empty() {
            return;
        }
        for tree in written {
            tree.walk(&mut |node| match node.as_sym().and_then(|sym| instances.withdrawn.remove_entry(&sym)) {
                Some((_, Some(request))) => instances.routine_queue.push_back(request),
                Some((sym, None)) => instances.types.push(sym),
                None => {}
            });
        }
    }

    /// Asks for the generic's hooks and methods for one instance of a type, and gives any errors.
    pub(super) fn request_attachments(&mut self, sym: Sym, instance: TypeDecl<'a>) -> NodeList<'a> {
        let mut errors: NodeList<'a> = NodeList::new();
        let Some(generic) = instance.origin() else { return errors };
        for hook in self.hooks_of_generic(generic).routines() {
            let pos: Pos = self.decl(hook).pos();
            self.request_instance(hook, instance.typevars.kids_from(1), pos);
        }
        let methods: Vec<Method> = match self.attachments.methods.get(&generic) {
            Some(methods) => methods.clone(),
            None => listed_methods(&mut self.program, generic),
        };
        let instantiated: Vec<Method> =
            methods.into_iter().filter_map(|method| self.method_for(method, sym, &mut errors)).collect();
        if !instantiated.is_empty() {
            self.attachments.methods.insert(sym, instantiated);
        }
        errors
    }

    pub(super) fn hooks_of_generic(&mut self, generic: Sym) -> HookSet {
        match self.attachments.hooks.get(&generic) {
            Some(hooks) => *hooks,
            None => HookSet::in_pragmas(TypeDecl::of(self.decl(generic)).pragmas),
        }
    }

    fn method_for(&mut self, method: Method, class: Sym, errors: &mut NodeList<'a>) -> Option<Method> {
        let decl: Node<'a> = self.decl(method.routine);
        let routine: Routine<'a> = Routine::of(decl);
        let receiver: Node<'a> = Local::of(routine.params.kid(0)).ty.unmodified().pointee();
        let bindings: Bindings<'a> = self.infer_exactly(receiver, Node::sym(class, Pos::NONE))?;
        let args: Option<NodeList<'a>> =
            routine.typevars.kids().iter().map(|param| bindings.get(param.declared_sym()?)).collect();
        if args.is_none() {
            let message: &str = "every generic parameter of a method must follow from the type of its first parameter";
            errors.push(self.error(Code::CannotInfer, Node::empty(decl.pos()), message));
        }
        Some(Method { routine: self.request_instance(method.routine, &args?, decl.pos()), ..method })
    }

    /// Moves each instance of a nested generic to just before that generic, where its captured variables are.
    fn move_nested_instances(&mut self, output: &mut Vec<Node<'a>>) {
        let mut moved: FxHashMap<Sym, Vec<Node<'a>>> = FxHashMap::default();
        let mut generics: Vec<Sym> = Vec::new();
        output.retain(|&decl| {
            let typevars: Node<'a> = Routine::of(decl).typevars;
            let generic = typevars.kid(0).as_sym().filter(|_| decl.is_routine() && typevars.is(Tag::At));
            let nested: Option<Sym> = generic.filter(|generic| self.instances.nested_generics.contains(generic));
            generics.extend(nested);
            nested.inspect(|&generic| moved.entry(generic).or_default().push(decl)).is_none()
        });
        for decl in output.iter_mut() {
            *decl = self.with_nested_instances(*decl, &mut moved);
        }
        // A generic that only discarded work declared has no place of its own.
        output.extend(generics.iter().filter_map(|generic| moved.remove(generic)).flatten());
    }

    fn with_nested_instances(&self, node: Node<'a>, moved: &mut FxHashMap<Sym, Vec<Node<'a>>>) -> Node<'a> {
        if moved.is_empty() {
            return node;
        }
        let Some(instances) = node.declared_sym().filter(|_| node.is_routine()).and_then(|sym| moved.remove(&sym))
        else {
            return self.arena.map(node, |kid| self.with_nested_instances(kid, moved));
        };
        let placed: NodeList<'a> =
            instances.into_iter().map(|instance| self.with_nested_instances(instance, moved)).chain([node]).collect();
        self.arena.splice(&placed)
    }
}
