//! Routines that belong to a type: converters, methods and lifetime hooks.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Hook, Local, Routine, Syntax};
use aowlsem_nif::{Name, Node, Sym, Tag};

use super::Pass;
use crate::checker::Checker;
use crate::errors::{Problem, is_poisoned};
use crate::features::Features;
use crate::lower::{Method, method_key};

fn hook_signature(hook: Hook) -> &'static str {
    match hook {
        Hook::Destroy => "(x: T)",
        Hook::WasMoved => "(x: var T)",
        Hook::Dup => "(x: T): T",
        Hook::Copy | Hook::Sink => "(dest: var T; source: T)",
        Hook::Trace => "(x: var T; env: pointer)",
    }
}

impl<'a> Checker<'a> {
    /// Registers a new routine with its type, and gives its signature, which for a virtual hook becomes a method's.
    pub(super) fn attach(&mut self, sym: Sym, signature: Node<'a>) -> Node<'a> {
        let routine: Routine<'a> = Routine::of(signature);
        let receiver: Node<'a> = Local::of(routine.params.kid(0)).ty;
        let may_be_virtual: bool =
            matches!(self.base_name(sym), Name::HOOK_DESTROY | Name::HOOK_TRACE) && !routine.is_generic();
        let (signature, problem) = match routine.kind {
            Tag::Converter => (signature, self.attach_converter(sym, routine)),
            Tag::Method => (signature, self.attach_method(sym, signature, receiver)),
            _ if may_be_virtual && signature.magic().is_none() && self.is_inheritable(receiver) => {
                (signature.retagged(Tag::Method), self.attach_method(sym, signature, receiver))
            }
            _ => (signature, None),
        };
        let Some(problem) = problem else { return signature };
        let error: Node<'a> = self.fail(Problem { place: signature.pos(), ..problem }, Node::EMPTY);
        self.decl_with_error(signature, error)
    }

    fn attach_converter(&mut self, sym: Sym, routine: Routine<'a>) -> Option<Problem> {
        let target: Option<Sym> = self.program.nominal_root(self.routine.result_type);
        if target.is_none() && !self.has(Features::LENIENT_CONVERTERS) {
            let message: String =
                format!("a converter must convert to a named type, which `{}` is not", self.show_type(routine.result));
            let problem = Problem::error(Code::BadSignature, routine.name.pos(), message)
                .consequence_if(is_poisoned(routine.result));
            return Some(problem.help("`{.feature: \"lenientconverters\".}` allows any type"));
        }
        self.add_converter(target, sym);
        if !routine.export.is_empty() && !routine.typevars.is(Tag::At) {
            self.declarations.exported_converters.push((target, sym));
        }
        None
    }

    fn attach_method(&mut self, sym: Sym, signature: Node<'a>, receiver: Node<'a>) -> Option<Problem> {
        if !self.scopes.is_parent_top_level() {
            return Some(Problem::error(
                Code::Misplaced,
                signature.pos(),
                "a method must be declared at the top level",
            ));
        }
        let class: Option<Sym> = self.class_of(receiver);
        let Some(class) =
            class.filter(|&class| aowlsem_ir::TypeDecl::of(self.decl(class)).body.pointee().is(Tag::Object))
        else {
            let message: String =
                format!("the first parameter of a method must be an object, found `{}`", self.show_type(receiver));
            return Some(
                Problem::error(Code::BadSignature, signature.pos(), message).consequence_if(is_poisoned(receiver)),
            );
        };
        let name: Name = self.base_name(sym);
        let key: Name = method_key(&mut self.program, name, signature);
        self.attachments.methods.entry(class).or_default().push(Method { routine: sym, key });
        None
    }

    /// Attaches a routine with a hook's name to the type of its first parameter.
    pub(super) fn register_hook(&mut self, decl: Node<'a>, pass: Pass) -> Node<'a> {
        let Some((sym, hook)) = decl.declared_sym().and_then(|sym| Some((sym, Hook::named(self.base_name(sym))?)))
        else {
            return decl;
        };
        let types: Vec<Node<'a>> = Routine::of(decl).params.kids().iter().map(|param| Local::of(*param).ty).collect();
        let owner: Node<'a> = types.first().map_or(Node::EMPTY, |first| first.unmodified().peel(Tag::At));
        let result: Node<'a> = self.routine.result_type;
        let has_shape: bool = match (hook, &types[..]) {
            (Hook::Dup, [value]) => value.same_as(result),
            (Hook::Destroy, [_]) => result.is_void(),
            (Hook::WasMoved, [dest]) | (Hook::Copy | Hook::Sink, [dest, _]) => result.is_void() && dest.is(Tag::Mut),
            (Hook::Trace, [dest, env]) => result.is_void() && dest.is(Tag::Mut) && env.is(Tag::Pointer),
            _ => false,
        };
        let is_valid: bool = pass == Pass::Instance
            || (has_shape && self.type_decl(owner).is_some_and(|owner| owner.body.is(Tag::Object)));
        if let Some(owner) = owner.as_sym().filter(|_| is_valid) {
            self.attachments.hooks.entry(owner).or_default()[hook] = Some(sym);
        }
        if is_valid {
            return decl;
        }
        let message: String =
            format!("`{}` must take {}, where T is an object type", self.show_sym(sym), hook_signature(hook));
        let error: Node<'a> = self.fail(
            Problem::error(Code::BadSignature, decl.pos(), message).consequence_if(is_poisoned(owner)),
            Node::EMPTY,
        );
        self.decl_with_error(decl, error)
    }
}
