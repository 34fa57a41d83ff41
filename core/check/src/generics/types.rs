//! `Type[arguments]`, and the instances of generic types.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Local, Stage, TypeDecl};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};

use super::Bindings;
use super::substitute::Substitution;
use crate::checker::{Checker, Phase, TypePlace};
use crate::errors::counted;
use crate::errors::{Problem, is_poisoned};
use crate::types::takes_arguments;

impl<'a> Checker<'a> {
    pub fn applied_type(&mut self, node: Node<'a>) -> Node<'a> {
        if self.decl_of(node.kid(0)).is_routine() {
            // A plugin put off its expansion until the arguments were known.
            return self.computed_type(node.retagged(Tag::Call), TypePlace::Annotation);
        }
        let head: Node<'a> = self.operand(node, 0);
        let head: Node<'a> = self.type_expr(head, TypePlace::Head);
        if takes_arguments(head.tag()) {
            return self.applied_builtin(head.tag(), node);
        }
        let Some((generic, decl)) = head.as_sym().zip(self.type_decl(head)).filter(|(_, decl)| decl.is_generic())
        else {
            let message: String = format!("`{}` is not generic, so it takes no arguments", self.show_type(head));
            return self.fail(
                Problem::error(Code::BadGenericArguments, node.pos(), message).consequence_if(is_poisoned(head)),
                head,
            );
        };
        let (params, args) = (decl.typevars.kids(), node.kids_from(1));
        if params.len() != args.len() {
            let message: String = format!(
                "`{}` takes {}, found {}",
                self.show_sym(generic),
                counted(params.len(), "generic argument"),
                args.len()
            );
            let problem = Problem::error(Code::BadGenericArguments, node.pos(), message);
            return self.fail(problem.label(decl.name.pos(), "declared here"), head);
        }
        let (typevar_uses, mut bindings) = (self.typevar_uses, Bindings::default());
        let mut parts: NodeList<'a> = NodeList::from_slice(&[head]);
        for (index, &param) in params.iter().enumerate() {
            let arg: Node<'a> = self.operand(node, index + 1);
            parts.push(self.generic_argument(param, arg, &mut bindings));
        }
        let (application, is_concrete) = (self.arena.rebuilt(node, &parts), self.typevar_uses == typevar_uses);
        // A nominal type applied to generic parameters has no instance; an alias is expanded all the same.
        if application.has_error() || (!is_concrete && decl.body.is_nominal()) {
            return application;
        }
        let (sym, hash) = self.instance_for(generic, application);
        if let Some(hash) = hash {
            if let Some(error) = self.runaway(application) {
                let parts = TypeDecl { typevars: Node::EMPTY, body: error, ..decl }.parts();
                self.program.publish(sym, self.arena.tree(Tag::Type, node.pos(), &parts), Stage::Complete);
                return error;
            }
            self.instances.types.extend(is_concrete.then_some(sym));
            self.instantiate(decl, application, sym, hash);
        }
        self.named_type(sym, node.pos(), TypePlace::Annotation)
    }

    fn applied_builtin(&mut self, tag: Tag, node: Node<'a>) -> Node<'a> {
        let parts: &[Node<'a>] = match (tag, node.kids_from(1)) {
            (Tag::RangeType, [bounds]) => {
                let range: Option<Node<'a>> = self.range_from_operator(*bounds, node.pos());
                return range.unwrap_or_else(|| {
                    self.error(Code::BadType, node, "a range type is written `range[first .. last]`")
                });
            }
            (Tag::Array, [index, element]) => &[*element, *index],
            (Tag::Varargs, args @ ([_] | [_, _])) => args,
            (_, args @ [_]) if tag != Tag::Array => args,
            _ => {
                let name: String = self.show_type(Node::leaf(tag, Pos::NONE));
                let wanted: &str = if tag == Tag::Array { "a size and an element type" } else { "one argument" };
                return self.error(Code::BadGenericArguments, node, format!("`{name}` takes {wanted}"));
            }
        };
        self.type_expr(self.arena.tree(tag, node.pos(), parts), TypePlace::Annotation)
    }

    fn generic_argument(&mut self, param: Node<'a>, arg: Node<'a>, bindings: &mut Bindings<'a>) -> Node<'a> {
        let constraint: Node<'a> = Local::of(param).ty;
        if param.is(Tag::StaticTypeVar) {
            return self.static_type_argument(arg, constraint);
        }
        let checked: Node<'a> = self.type_expr(arg, TypePlace::Argument);
        match if constraint.is_empty() || checked.has_error() {
            Ok(())
        } else {
            self.meet_constraint(bindings, constraint, checked)
        } {
            Ok(()) => checked,
            Err(problem) => self.fail(Problem { place: arg.pos(), ..*problem }, checked),
        }
    }

    fn static_type_argument(&mut self, arg: Node<'a>, ty: Node<'a>) -> Node<'a> {
        let value: Node<'a> = self.in_phase(Phase::Bodies, |checker| checker.expect(arg, ty).node);
        if value.has_error() || self.is_plain_value(value) || self.mentions_typevar(value) {
            return value;
        }
        match self.fold_keeping_members(value) {
            folded if self.is_plain_value(folded) => folded,
            _ => self.fail(
                Problem::error(
                    Code::NotConstant,
                    arg.pos(),
                    "the argument for a `static` parameter must be a constant",
                ),
                value,
            ),
        }
    }

    /// Whether `node` is a literal, an enum's member, or a constructor of such.
    fn is_plain_value(&mut self, node: Node<'a>) -> bool {
        match node.tag() {
            Tag::IntLit
            | Tag::UIntLit
            | Tag::FloatLit
            | Tag::CharLit
            | Tag::StrLit
            | Tag::True
            | Tag::False
            | Tag::Suffixed => true,
            Tag::Sym => self.decl_of(node).is(Tag::EnumField),
            Tag::Kv | Tag::Range => self.is_plain_value(node.kid(1)),
            Tag::ArrayConstr | Tag::SetConstr | Tag::TupleConstr | Tag::ObjectConstr => {
                node.kids_from(1).iter().all(|part| self.is_plain_value(*part))
            }
            _ => false,
        }
    }

    /// Checks and publishes a new instance, as if it stood at the top level of this module.
    fn instantiate(&mut self, generic: TypeDecl<'a>, application: Node<'a>, sym: Sym, hash: Name) {
        let (pos, bindings) = (application.pos(), Bindings::zip(generic.typevars, application.kids_from(1)));
        let mut substitution = Substitution::new(&bindings, Some(hash));
        let body: Node<'a> = self.substitute(generic.body, &mut substitution);
        self.numbering.unchecked.extend(substitution.renamed.values());
        // The generic's hooks are instantiated later, and attached then.
        let pragmas: Node<'a> = match generic.pragmas.is_tree() {
            true => self.arena.map(generic.pragmas, |pragma| if pragma.is_hook() { Node::NOTHING } else { pragma }),
            false => Node::EMPTY,
        };
        let typevars: Node<'a> = self.arena.with_kid(application, 0, application.kid(0).at(pos));
        let mut decl: Node<'a> =
            self.arena.tree(Tag::Type, pos, &[Node::sym_def(sym, pos), Node::EMPTY, typevars, pragmas, body]);
        self.scopes.enter_module();
        self.trace.push(pos);
        let aliases: Vec<Sym> = std::mem::take(&mut self.instances.open_aliases);
        for phase in [Phase::Names, Phase::Signatures] {
            decl = self.in_phase(phase, |checker| checker.type_declaration(decl)).spliced()[0];
        }
        self.instances.open_aliases = aliases;
        self.trace.pop();
        self.scopes.leave();
        self.publish(sym, decl, Stage::Complete);
    }
}
