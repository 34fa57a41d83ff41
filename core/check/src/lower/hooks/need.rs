//! Which types need a hook, rather than a copy of their bits or nothing at all.

use aowlsem_ir::{Hook, Local, Program, Routine, Syntax, TypeDecl, is_root_class, tuple_member_type};
use aowlsem_nif::{Node, Pos, Sym, Tag};

use super::HookMaker;

/// Where the name of `routine` is, if it is marked `error`.
pub fn ban_on(program: &mut Program<'_>, routine: Sym) -> Option<Pos> {
    let decl: Routine<'_> = Routine::of(program.decl(routine));
    decl.pragmas.has_pragma(Tag::ErrorPragma).then(|| decl.name.pos())
}

/// Whether a field owns its value. Hooks treat a cursor as plain bits.
pub fn is_owner(field: Node<'_>) -> bool {
    !Local::of(field).pragmas.has_pragma(Tag::Cursor)
}

impl<'a> HookMaker<'a> {
    /// The hook that this module has written for `ty`, or that its declaration names. It may be generic.
    pub(super) fn declared_hook(&self, program: &mut Program<'a>, hook: Hook, ty: Sym) -> Option<Sym> {
        let written: Option<Sym> = self.attachments.hooks.get(&ty).and_then(|hooks| hooks[hook]);
        written.or_else(|| TypeDecl::of(program.decl(ty)).pragmas.pragma(hook.tag())?.kid(0).as_sym())
    }

    /// Marking either of `=copy` and `=dup` as an error forbids the other too. This is where the other is so marked.
    pub(super) fn implied_ban(&self, program: &mut Program<'a>, hook: Hook, ty: Node<'a>) -> Option<Pos> {
        let other: Hook = match hook {
            Hook::Copy => Hook::Dup,
            Hook::Dup => Hook::Copy,
            _ => return None,
        };
        let routine: Sym = self.declared_hook(program, other, ty.as_sym()?)?;
        ban_on(program, routine)
    }

    pub fn needs_hook(&mut self, program: &mut Program<'a>, hook: Hook, ty: Node<'a>) -> bool {
        match ty.tag() {
            Tag::Ref => true,
            Tag::Sink | Tag::Array => self.needs_hook(program, hook, ty.kid(0)),
            Tag::Tuple | Tag::ClosureTuple => {
                ty.kids().iter().any(|&member| self.needs_hook(program, hook, tuple_member_type(member)))
            }
            Tag::Object => {
                let mut test = |field| is_owner(field) && self.needs_hook(program, hook, Local::of(field).ty);
                ty.find_field(&mut |field| test(field).then_some(())).is_some()
                    || self.needs_hook(program, hook, ty.kid(0).pointee())
            }
            _ => ty.as_sym().is_some_and(|sym| self.named_needs_hook(program, hook, sym)),
        }
    }

    fn named_needs_hook(&mut self, program: &mut Program<'a>, hook: Hook, sym: Sym) -> bool {
        if let Some(&needs) = self.needs.get(&(sym, hook)) {
            return needs;
        }
        // This ends the search in a malformed type that contains itself.
        self.needs.insert((sym, hook), false);
        let ty: Node<'a> = Node::sym(sym, Pos::NONE);
        let Some(TypeDecl { pragmas, body, .. }) = program.type_decl(ty) else { return false };
        let needs: bool = self.declared_hook(program, hook, sym).is_some()
            || self.implied_ban(program, hook, ty).is_some()
            || match body.tag() {
                // It is `=wasMoved` that sets an object's dynamic type.
                Tag::Object if is_root_class(pragmas) && hook == Hook::WasMoved => true,
                Tag::Object | Tag::Ref => self.needs_hook(program, hook, body),
                Tag::Distinct => self.needs_hook(program, hook, body.kid(0)),
                _ => false,
            };
        self.needs.insert((sym, hook), needs);
        needs
    }
}
