//! Object constructors: their type, which may have to be inferred, and the fields that they set.

use aowlsem_diag::Code;
use aowlsem_ir::{Local, Syntax, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::defaults::Construction;
use super::fields::{Field, ObjectType};
use crate::checker::{Checker, TypePlace, Typed};
use crate::errors::{Problem, is_poisoned};
use crate::generics::Bindings;

impl<'a> Checker<'a> {
    pub(super) fn object_literal(&mut self, node: Node<'a>, expected: Node<'a>) -> Typed<'a> {
        if let Some(branch) = node.kid(0).as_ident().and_then(|name| self.sum_branch_named(name)) {
            let wanted: Option<Sym> = self.sum_branch_in(expected, self.base_name(branch));
            return self.sum_literal(node, wanted.unwrap_or(branch), expected);
        }
        let written: Node<'a> = self.operand(node, 0);
        let mut ty: Node<'a> = self.annotation(written, TypePlace::Annotation).ty;
        let Some(mut object) = self.object_type(ty) else { return Typed::new(self.not_an_object(node, ty), ty) };
        if object.decl.is_generic() && object.bindings.is_empty() {
            let inferred: Option<Node<'a>> = self.infer_object_type(object.sym, &object.body.fields(), node);
            match inferred.and_then(|inferred| self.object_type(inferred).map(|object| (inferred, object))) {
                Some(found) => (ty, object) = found,
                None => return Typed::unknown(self.uninferred_object(object.sym, node)),
            }
        }
        let mut construction = Construction::new(node.pos());
        construction.given.reserve(node.kids_from(1).len());
        for &entry in node.kids_from(1) {
            match self.field_entry(entry, &object, ty, &construction) {
                Ok((field, checked)) => _ = construction.given.insert(field, checked),
                Err(error) => construction.entries.push(error),
            }
        }
        let literal: Node<'a> = self.complete_object(ty, &object, construction);
        self.typed_as(literal, ty, expected)
    }

    pub(super) fn not_an_object(&mut self, node: Node<'a>, ty: Node<'a>) -> Node<'a> {
        let message: String = format!("`{}` is not an object type, so it has no constructor", self.show_type(ty));
        self.fail(Problem::error(Code::BadConstructor, node.pos(), message).consequence_if(is_poisoned(ty)), ty)
    }

    /// Checks one `name: value`.
    fn field_entry(
        &mut self,
        entry: Node<'a>,
        object: &ObjectType<'a>,
        ty: Node<'a>,
        so_far: &Construction<'a>,
    ) -> Result<(Sym, Node<'a>), Node<'a>> {
        let [key, value] = entry.parts();
        let Some(name) = self.name_of(key).filter(|_| entry.is(Tag::Kv)) else {
            return Err(self.error(Code::BadConstructor, entry, "write each field as `name: value`"));
        };
        let is_checked: bool = key.is(Tag::Sym);
        let found: Option<Field<'a>> = self.find_field(object, name);
        let Some(field) = found.filter(|&field| is_checked || self.is_visible_to(field, self.author_of(key.pos())))
        else {
            return Err(self.unknown_field(ty, name, key.pos(), Node::EMPTY));
        };
        if let Some(earlier) = so_far.entry_of(field.sym) {
            let problem =
                Problem::error(Code::RepeatedField, key.pos(), format!("`{}` is set twice", self.show_name(name)));
            return Err(self.fail(problem.label(earlier.kid(0).pos(), "first set here"), Node::EMPTY));
        }
        let value: Node<'a> = self.expect(value, field.ty).node;
        let depth: Node<'a> = match entry.kids().get(2) {
            Some(&depth) if is_checked => depth,
            _ if !is_checked && field.depth > 0 => Node::int(field.depth, key.pos()),
            _ => Node::NOTHING,
        };
        Ok((field.sym, self.arena.like(entry, &[Node::sym(field.sym, key.pos()), value, depth])))
    }

    /// `Branch(name: value, ...)`.
    fn sum_literal(&mut self, node: Node<'a>, branch: Sym, expected: Node<'a>) -> Typed<'a> {
        let mut ty: Node<'a> = expected.unmodified();
        if expected.is(Tag::Auto) {
            let branch_type: Node<'a> = Local::of(self.decl(branch)).ty;
            let owner: Node<'a> = self.structure(branch_type).kid(1).at(node.pos());
            let Some((sym, object)) = owner.as_sym().zip(self.object_type(owner)) else {
                return Typed::unknown(self.not_an_object(node, owner));
            };
            let inferred: Option<Node<'a>> = if object.decl.is_generic() {
                let fields: Vec<Node<'a>> = self.branch_fields(object.body, branch);
                self.infer_object_type(sym, &fields, node)
            } else {
                Some(self.annotation(owner, TypePlace::Annotation).ty)
            };
            let Some(inferred) = inferred else { return Typed::unknown(self.uninferred_object(sym, node)) };
            ty = inferred;
        }
        let pos: Pos = node.kid(0).pos();
        let kind: Node<'a> = self.arena.tree(Tag::Kv, pos, &[Node::ident(Name::SUM_KIND, pos), Node::sym(branch, pos)]);
        self.object_literal(self.arena.joined(Tag::ObjectConstr, node.pos(), &[ty, kind], node.kids_from(1)), ty)
    }

    /// The instance of `generic` whose `fields` have the types of the values in the constructor `node`.
    fn infer_object_type(&mut self, generic: Sym, fields: &[Node<'a>], node: Node<'a>) -> Option<Node<'a>> {
        let mut bindings: Bindings<'a> = Bindings::default();
        let mut instances: Vec<[Node<'a>; 2]> = Vec::new();
        for entry in node.kids_from(1).iter().filter(|entry| entry.is(Tag::Kv)) {
            let name: Option<Name> = self.name_of(entry.kid(0));
            if let Some(&field) = fields.iter().find(|field| self.name_of(field.kid(0)) == name) {
                let actual: Node<'a> = self.infer(entry.kid(1)).ty;
                self.bind_by_shape(Local::of(field).ty, actual, &mut bindings, &mut instances);
            }
        }
        // nimsem does not look inside instances, so they decide only what nothing else has.
        while let Some([formal, instance]) = instances.pop() {
            if let Some(decl) = self.type_decl(instance) {
                self.bind_by_shape(formal, decl.typevars, &mut bindings, &mut instances);
            }
        }
        let params: &[Node<'a>] = TypeDecl::of(self.decl(generic)).typevars.kids();
        let args: NodeList<'a> =
            params.iter().map(|param| bindings.get(param.declared_sym()?)).collect::<Option<_>>()?;
        let applied: Node<'a> = self.arena.joined(Tag::At, node.pos(), &[Node::sym(generic, node.pos())], &args);
        Some(self.annotation(applied, TypePlace::Annotation).ty)
    }

    /// Binds the generic parameters in `formal`. Each part that meets an instance goes to `instances` with it.
    fn bind_by_shape(
        &mut self,
        formal: Node<'a>,
        actual: Node<'a>,
        bindings: &mut Bindings<'a>,
        instances: &mut Vec<[Node<'a>; 2]>,
    ) {
        if let Some(param) = formal.as_sym().filter(|&sym| self.decl(sym).is(Tag::TypeVar)) {
            return bindings.set(param, bindings.get(param).unwrap_or(actual));
        }
        if formal.is(Tag::At) && actual.is(Tag::Sym) {
            instances.push([formal, actual]);
        }
        if formal.tag() == actual.tag() {
            formal
                .kids()
                .iter()
                .zip(actual.kids())
                .for_each(|(formal, actual)| self.bind_by_shape(*formal, *actual, bindings, instances));
        }
    }

    fn uninferred_object(&mut self, generic: Sym, node: Node<'a>) -> Node<'a> {
        let name: String = self.show_sym(generic);
        let problem = Problem::error(
            Code::CannotInfer,
            node.pos(),
            format!("the generic arguments of `{name}` do not follow from these fields"),
        );
        self.fail(problem.help(format!("state the type, as `{name}[...]`")), Node::EMPTY)
    }
}
