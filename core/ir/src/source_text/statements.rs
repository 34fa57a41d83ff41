//! Statements and declarations.

use aowlsem_nif::{Name, Node, Tag};

use super::Printer;
use crate::{Classify, Local, Routine, TypeDecl};

impl Printer<'_> {
    pub(super) fn stmt(&mut self, node: Node<'_>) -> &mut Self {
        let ([first, second, third], kids) = (node.parts(), node.kids());
        match node.tag() {
            Tag::Stmts => kids.iter().fold(self, |printer, &stmt| printer.new_line().node(stmt)),
            Tag::Scope => kids.iter().fold(self, |printer, &stmt| printer.node(stmt)),
            Tag::Var | Tag::GlobalVar | Tag::ThreadVar | Tag::Result | Tag::PatternVar => self.word("var ").local(node),
            Tag::Let | Tag::GlobalLet | Tag::ThreadLet | Tag::Cursor => self.word("let ").local(node),
            Tag::Const => self.word("const ").local(node),
            Tag::Field | Tag::GuardedField | Tag::EnumField => self.local(node).new_line(),
            Tag::Type => self.word("type ").indented(|printer| printer.type_declaration(TypeDecl::of(node))),
            Tag::Assign => self.node(first).word(" = ").node(second),
            Tag::Return => self.word("return ").node(first),
            Tag::Yield => self.word("yield ").node(first),
            Tag::Discard | Tag::Break | Tag::Continue | Tag::Raise => {
                self.word(node.tag().text()).word(" ").node(first)
            }
            Tag::Block if first.is_empty() => self.word("block").body(second),
            Tag::Block | Tag::While => self.word(node.tag().text()).word(" ").node(first).body(second),
            Tag::For => {
                self.word("for ").each(second.kids(), ", ", |printer, variable| _ = printer.node(variable.kid(0)));
                self.word(" in ").node(first).body(third)
            }
            Tag::If | Tag::When => {
                self.word(node.tag().text()).word(" ").node(first.kid(0)).body(first.kid(1)).branches(node)
            }
            Tag::Case => self.word("case ").node(first).branches(node),
            Tag::Try => self.word("try").body(first).branches(node),
            Tag::Pragmas => self.word(" {.").each(kids, ", ", Self::pragma).word(".}"),
            Tag::PragmaExpr => self.node(first).body(second),
            _ if node.is_routine() => self.routine(Routine::of(node)),
            _ => self.structural_type(node),
        }
    }

    /// A colon and what follows it.
    fn body(&mut self, body: Node<'_>) -> &mut Self {
        self.word(": ");
        if body.is(Tag::Stmts) { self.indented(|printer| _ = printer.node(body)) } else { self.node(body) }
    }

    /// All children of `node` but the first.
    fn branches(&mut self, node: Node<'_>) -> &mut Self {
        for branch in node.kids_from(1) {
            self.new_line().word(if branch.is(Tag::Finally) { "finally" } else { branch.tag().text() });
            match branch.kids() {
                [labels, _] if branch.is(Tag::Of) => {
                    self.word(" ").each(labels.kids(), "", |printer, label| _ = printer.node(label));
                }
                [condition, _] if !condition.is_empty() => _ = self.word(" ").node(*condition),
                _ => {}
            }
            self.body(branch.last_kid());
        }
        self
    }

    fn pragma(&mut self, pragma: Node<'_>) {
        match pragma.kids().first() {
            _ if !pragma.is_tree() || pragma.is(Tag::Kv) || pragma.is_call() => self.node(pragma),
            Some(&arg) => self.word(pragma.tag().text()).word(": ").node(arg),
            None => self.word(pragma.tag().text()),
        };
    }

    fn declared_name(&mut self, name: Node<'_>, export: Node<'_>) -> &mut Self {
        self.node(name).word(if export.as_ident() == Some(Name::EXPORT_MARK) { "*" } else { "" })
    }

    pub(super) fn annotation(&mut self, ty: Node<'_>) -> &mut Self {
        if ty.is_empty() { self } else { self.word(": ").ty(ty) }
    }

    pub(super) fn local(&mut self, decl: Node<'_>) -> &mut Self {
        let Local { name, export, ty, value, .. } = Local::of(decl);
        self.declared_name(name, export).annotation(ty);
        if value.is_empty() { self } else { self.word(" = ").node(value) }
    }

    fn typevars(&mut self, typevars: Node<'_>) -> &mut Self {
        if !typevars.is(Tag::TypeVars) {
            return self;
        }
        let typevar = |printer: &mut Self, typevar: Node<'_>| match Local::of(typevar) {
            Local { kind: Tag::StaticTypeVar, name, ty, .. } => {
                _ = printer.node(name).word(": static[").ty(ty).word("]")
            }
            Local { name, ty, .. } => _ = printer.node(name).annotation(ty),
        };
        self.word("[").each(typevars.kids(), ", ", typevar).word("]")
    }

    fn type_declaration(&mut self, decl: TypeDecl<'_>) {
        self.declared_name(decl.name, decl.export).typevars(decl.typevars).node(decl.pragmas);
        if !decl.body.is_empty() {
            self.word(" = ").ty(decl.body);
        }
    }

    fn routine(&mut self, routine: Routine<'_>) -> &mut Self {
        let param =
            |printer: &mut Self, param: Node<'_>| _ = printer.node(param.kid(0)).word(": ").ty(Local::of(param).ty);
        self.word(routine.kind.text()).word(" ").declared_name(routine.name, routine.export).typevars(routine.typevars);
        self.word("(").each(routine.params.kids(), ", ", param).word(")");
        self.annotation(routine.result).node(routine.pragmas);
        if routine.body.is_empty() {
            return self;
        }
        // A body ends its line, and a blank line follows if anything does.
        self.word(" = ").indented(|printer| _ = printer.node(routine.body));
        self.next_line.get_or_insert(0);
        self.verbatim("").new_line()
    }
}
