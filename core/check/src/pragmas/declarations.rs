//! The pragmas of a declaration or a routine type.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Routine, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use smallvec::SmallVec;

use super::catalog::{Family, Written, family, similar_builtin};
use super::{Pragmas, intrinsics, magic_names};
use crate::checker::{Checker, Phase, TypePlace};
use crate::errors::Problem;
use crate::features::Features;
use crate::lookup::Search;

/// The pragmas of one declaration while they are checked.
struct Gathering<'a> {
    kind: Tag,
    sym: Option<Sym>,
    checked: NodeList<'a>,
    facts: Pragmas<'a>,
    /// The pragmas met so far. Of two with one name, or two calling conventions, the first wins.
    seen: SmallVec<[Name; 8]>,
    /// The aliases being expanded.
    open_aliases: SmallVec<[Name; 2]>,
}

/// Each pragma of a list with the position of the one after it.
fn with_next_pos<'a>(list: &'a [Node<'a>]) -> impl Iterator<Item = (Node<'a>, Pos)> {
    list.iter().enumerate().map(|(index, &pragma)| (pragma, list.get(index + 1).map_or(Pos::NONE, |next| next.pos())))
}

impl<'a> Checker<'a> {
    /// Checks the pragmas of a declaration of `kind`, with any that are pushed. A routine type has no symbol.
    #[inline]
    pub fn decl_pragmas(&mut self, node: Node<'a>, kind: Tag, sym: Option<Sym>) -> Pragmas<'a> {
        let may_be_implied: bool = self.features.intersects(Features::AUTO_CLOSURES | Features::UNTYPED);
        if node.is_empty() && self.pragmas.pushed.is_empty() && !(may_be_implied && kind.is_routine()) {
            return Pragmas::default();
        }
        self.gather_pragmas(node, kind, sym)
    }

    fn gather_pragmas(&mut self, node: Node<'a>, kind: Tag, sym: Option<Sym>) -> Pragmas<'a> {
        if !matches!(node.tag(), Tag::Empty | Tag::Pragmas) {
            return Pragmas { node: self.malformed(node, "a list of pragmas"), ..Pragmas::default() };
        }
        let (checked, seen, open_aliases) = Default::default();
        let mut list = Gathering { kind, sym, checked, facts: Pragmas::default(), seen, open_aliases };
        let may_capture: bool = matches!(kind, Tag::Proc | Tag::Func | Tag::Method | Tag::Converter);
        if may_capture && self.routine.is_nested_in_proc && self.has(Features::AUTO_CLOSURES) {
            list.checked.push(Node::leaf(Tag::Closure, node.pos()));
        }
        // A list whose pragmas were all dropped is still written.
        let mut is_written: bool = node.is(Tag::Pragmas);
        self.add_new_pragmas(&mut list, node.kids());
        for index in 0..self.pragmas.pushed.len() {
            let pushed: &'a [Node<'a>] = self.pragmas.pushed.get(index).copied().unwrap_or_default();
            is_written |= self.add_new_pragmas(&mut list, pushed);
        }
        // The mark carries the feature to the modules that instantiate the routine.
        let is_untyped: bool = self.has(Features::UNTYPED) && kind.is_routine() && self.routine.is_generic;
        if is_untyped && !list.checked.iter().any(|pragma| pragma.is(Tag::Untyped)) {
            list.checked.push(Node::leaf(Tag::Untyped, node.pos()));
        }
        if is_written || !list.checked.is_empty() {
            list.facts.node = self.arena.tree(Tag::Pragmas, node.pos(), &list.checked);
        }
        list.facts
    }

    /// Adds those of `pragmas` that apply and are no repeats, and says whether there were any.
    fn add_new_pragmas(&mut self, list: &mut Gathering<'a>, pragmas: &'a [Node<'a>]) -> bool {
        let mut has_added: bool = false;
        for (pragma, next) in with_next_pos(pragmas) {
            let pragma: Written<'a> = Written::of(pragma);
            let key: Option<Name> = match pragma.builtin() {
                Some((Tag::CallConv, _) | (_, Family::Convention)) if !list.kind.is_routine() => continue,
                Some((_, Family::Convention)) => Some(Name::of(Tag::CallConv)),
                Some((tag, _)) => Some(Name::of(tag)),
                None => self.name_of(pragma.head),
            };
            if key.is_none_or(|key| !list.seen.contains(&key)) {
                list.seen.extend(key);
                self.add_pragma(list, pragma, next);
                has_added = true;
            }
        }
        has_added
    }

    fn add_pragma(&mut self, list: &mut Gathering<'a>, pragma: Written<'a>, next: Pos) {
        let whole: Node<'a> = pragma.whole;
        if whole.has_error() || whole.is_nil_mark() || (whole.is_hook() && list.kind == Tag::Type) {
            return list.checked.push(whole);
        }
        let checked: Result<Node<'a>, String> = match self.builtin_pragma(pragma) {
            Some((tag, family)) => self.builtin_decl_pragma(list, pragma, tag, family, next),
            None => return self.add_user_pragma(list, pragma),
        };
        match checked {
            Ok(checked) if checked.is(Tag::Splice) => {}
            Ok(checked) => list.checked.push(checked),
            Err(message) => list.checked.push(self.bad_pragma(pragma, message)),
        }
    }

    #[cold]
    pub(super) fn bad_pragma(&mut self, pragma: Written<'a>, message: impl Into<String>) -> Node<'a> {
        self.fail(Problem::error(Code::BadPragma, pragma.pos(), message), pragma.whole)
    }

    /// The checked form of a built-in pragma, which may be nothing, or what is wrong with it.
    fn builtin_decl_pragma(
        &mut self,
        list: &mut Gathering<'a>,
        pragma: Written<'a>,
        tag: Tag,
        family: Family,
        next: Pos,
    ) -> Result<Node<'a>, String> {
        let pos: Pos = pragma.pos();
        let wrong = |problem: &str| Err(format!("the pragma `{}` {problem}", tag.text()));
        let arg: Node<'a> = match (family, pragma.args) {
            (Family::Ignored, _) => return Ok(Node::NOTHING),
            (Family::Statement, _) => return wrong("does not apply to a declaration"),
            (Family::Convention, []) if !list.kind.is_routine() => return Ok(Node::NOTHING),
            (Family::RoutineFlag, _) if !list.kind.is_routine() => return wrong("applies only to routines"),
            (Family::TypeFlag, _) if list.kind != Tag::Type => return wrong("applies only to types"),
            (Family::Special, _) => return self.special_pragma(list, pragma, tag, next),
            (Family::Amount, []) => return wrong("needs an integer"),
            (Family::Contract, []) => return wrong("needs a condition"),
            (Family::Linkage, []) => match list.sym {
                Some(sym) => Node::string(self.base_name(sym), pos),
                None => return wrong("needs a name here"),
            },
            (_, []) => {
                if tag == Tag::Varargs {
                    list.facts.varargs = Some(pos).filter(|pos| pos.is_known());
                }
                return Ok(Node::leaf(tag, pos));
            }
            (Family::Message | Family::Linkage, &[arg]) => self.pragma_text(arg),
            (Family::Amount, &[arg]) => self.in_phase(Phase::Bodies, |checker| checker.const_int(arg)),
            (Family::Contract, &[arg]) => self.contract(tag, arg),
            (Family::Message | Family::Linkage | Family::Amount | Family::Contract, _) => {
                return wrong("takes one argument");
            }
            _ => return wrong("takes no arguments"),
        };
        let arg: Node<'a> = if tag == Tag::Header { self.resolved_header(arg, pos) } else { arg };
        match tag {
            Tag::ImportC | Tag::ImportCpp | Tag::ExportC => list.facts.external_name = arg.as_string(),
            Tag::Header => list.facts.header = Some(arg.at(Pos::NONE)),
            Tag::Size => list.facts.size = arg.as_int(),
            _ => {}
        }
        Ok(self.arena.tree(tag, pos, &[arg]))
    }

    fn special_pragma(
        &mut self,
        list: &mut Gathering<'a>,
        pragma: Written<'a>,
        tag: Tag,
        next: Pos,
    ) -> Result<Node<'a>, String> {
        let pos: Pos = pragma.pos();
        let wrong = |problem: &str| Err(format!("the pragma `{}` {problem}", tag.text()));
        let word = |arg: Node<'a>| arg.as_string().or(arg.as_ident());
        let is_holder: bool = matches!(list.kind, Tag::Var | Tag::Let | Tag::Cursor) || list.kind.is_field();
        match (tag, pragma.args) {
            (Tag::Raises, []) => {
                // The implied type takes the position of the pragma that follows the bare word.
                let ty: Node<'a> = Node::sym(Sym::ERROR_CODE, if pragma.whole.is_tree() { Pos::NONE } else { next });
                list.facts.raises = Some(self.settled(ty));
                return Ok(self.arena.tree(tag, pos, &[ty]));
            }
            (Tag::Raises, &[arg]) if arg.is(Tag::Bracket) && arg.kids().is_empty() => return Ok(Node::NOTHING),
            (Tag::Raises, &[arg]) => {
                let raised = self.annotation(arg, TypePlace::Annotation);
                list.facts.raises = Some(raised.ty);
                return Ok(self.arena.tree(tag, pos, &[raised.node]));
            }
            (Tag::CallConv, &[arg]) => {
                return match arg.pragma_tag().filter(|convention| convention.is_calling_convention()) {
                    Some(convention) => Ok(Node::leaf(convention, arg.pos())),
                    None => wrong("needs a calling convention, such as `cdecl`"),
                };
            }
            (Tag::Register, &[arg]) => {
                let register: Node<'a> = self.pragma_text(arg);
                return Ok(self.arena.tree(tag, pos, &[register]));
            }
            (Tag::Magic, &[arg]) => {
                let Some(name) = word(arg) else { return wrong("needs a name") };
                let magic = magic_names::magic_tree(self.arena, self.names().bytes(name), self.target.bits);
                list.facts.magic = Some(magic.ok_or_else(|| format!("there is no magic `{}`", self.show_name(name)))?);
            }
            (Tag::Instruction | Tag::Intrinsic, _) if !list.kind.is_routine() => {
                return wrong("applies only to routines");
            }
            (Tag::Instruction | Tag::Intrinsic, &[arg]) => {
                let Some(name) = arg.as_string() else { return wrong("needs a name in quotes") };
                if intrinsics::operation(tag, self.names().bytes(name)).is_none() {
                    return Err(format!("there is no {} `{}`", tag.text(), self.show_name(name)));
                }
            }
            (Tag::Pragma, &[arg]) if arg.is(Tag::Sym) => {}
            (Tag::Pragma, []) if list.kind == Tag::Template => {
                let name: Option<Name> = list.sym.map(|sym| self.base_name(sym));
                self.pragmas.annotations.extend(name);
            }
            (Tag::Pragma, _) => return wrong("applies only to templates, and takes no arguments there"),
            (Tag::Cursor, []) if is_holder => {}
            (Tag::Cursor, []) => return wrong("applies only to local variables and fields"),
            (Tag::Cursor, _) => return wrong("takes no arguments"),
            (Tag::Plugin, &[arg]) if !arg.is(Tag::StrLit) => return wrong("needs a path in quotes"),
            (Tag::Semantics, &[arg]) if word(arg).is_none() => return wrong("needs a name"),
            (Tag::Plugin, [] | [_]) | (Tag::Tags | Tag::Semantics, [_]) | (Tag::Methods, _) => {}
            (Tag::StringPragma, _) => return wrong("is not supported"),
            _ => return wrong("takes one argument"),
        }
        Ok(self.arena.tree(tag, pos, pragma.args))
    }

    /// A constant string. In the first phase no constant is known yet, so it is left for the next.
    fn pragma_text(&mut self, arg: Node<'a>) -> Node<'a> {
        if arg.is(Tag::StrLit) || self.phase == Phase::Names { arg } else { self.const_text(arg) }
    }

    /// The condition of `requires` or `ensures`, which is checked with the body.
    fn contract(&mut self, tag: Tag, condition: Node<'a>) -> Node<'a> {
        if self.phase != Phase::Bodies {
            return condition;
        }
        self.scoped(|checker| {
            if tag == Tag::Requires {
                return checker.condition(condition);
            }
            let result: Node<'a> = checker.declare_result(condition.pos()).unwrap_or(Node::NOTHING);
            let checked: Node<'a> = checker.condition(condition);
            checker.arena.tree(Tag::Expr, condition.pos(), &[result, checked])
        })
    }

    /// Adds what an alias stands for, or an annotation. The arguments of an annotation are dropped.
    fn add_user_pragma(&mut self, list: &mut Gathering<'a>, pragma: Written<'a>) {
        let name: Option<Name> = self.name_of(pragma.head);
        let alias = name.filter(|_| !pragma.whole.is_tree()).and_then(|name| self.pragmas.aliases.get_key_value(&name));
        if let Some((&name, &members)) = alias {
            if list.open_aliases.contains(&name) {
                let message: String = format!("the pragma `{}` is defined by itself", self.show_name(name));
                return list.checked.push(self.bad_pragma(pragma, message));
            }
            list.open_aliases.push(name);
            for (member, next) in with_next_pos(members) {
                self.descend(member, |checker| checker.add_pragma(list, Written::of(member), next));
            }
            list.open_aliases.pop();
            return;
        }
        let checked: Node<'a> = match name.and_then(|name| self.annotation_template(name)) {
            Some(template) => self.arena.tree(Tag::Pragma, pragma.pos(), &[Node::sym(template, pragma.pos())]),
            // This module's aliases and templates are not declared yet.
            None if self.phase == Phase::Names => pragma.whole,
            None => self.unknown_pragma(pragma),
        };
        list.checked.push(checked);
    }

    #[cold]
    fn unknown_pragma(&mut self, pragma: Written<'a>) -> Node<'a> {
        let Some(name) = self.name_of(Written::of_statement(pragma.whole).head) else {
            return self.bad_pragma(pragma, "expected the name of a pragma");
        };
        let text: String = self.show_name(name);
        let similar: Option<&str> = similar_builtin(&text);
        let problem = |message: String| Problem::error(Code::BadPragma, pragma.pos(), message);
        let problem: Problem = match similar {
            _ if pragma.whole.is_call() && (similar == Some(&text) || self.annotation_template(name).is_some()) => {
                problem(format!("the pragma `{text}` cannot be written as a call"))
                    .help(format!("write `{text}: argument`"))
            }
            _ if self.pragmas.aliases.contains_key(&name) => problem(format!("the pragma `{text}` takes no arguments")),
            Some(known) => problem(format!("there is no pragma `{text}`")).help(format!("did you mean `{known}`?")),
            None => {
                self.did_you_mean(problem(format!("there is no pragma `{text}`")), name, super::builtin_pragma_names())
            }
        };
        self.fail(problem, pragma.whole)
    }

    /// The visible template of this name that is marked `{.pragma.}`.
    fn annotation_template(&mut self, name: Name) -> Option<Sym> {
        self.lookup(name, Search::All).into_iter().find(|&sym| {
            let decl: Node<'a> = self.decl(sym);
            decl.is(Tag::Template) && Routine::of(decl).pragmas.has_pragma(Tag::Pragma)
        })
    }

    /// Whether an unchecked pragma of a routine is a call of a macro or a template that takes the routine.
    pub fn is_macro_pragma(&mut self, pragma: Node<'a>) -> bool {
        if pragma.is(Tag::Kv) || self.builtin_pragma(Written::of(pragma)).is_some() {
            return false;
        }
        let Some(name) = self.name_of(pragma.peel(Tag::Call)) else { return false };
        let is_alias: bool = !pragma.is_tree() && self.pragmas.aliases.contains_key(&name);
        let is_annotation: bool = self.pragmas.annotations.contains(&name) || self.annotation_template(name).is_some();
        !is_alias && !is_annotation && self.is_declared(name)
    }

    /// The checked pragmas of a type, with an error for each that needs an object if the written `body` is none.
    pub fn pragmas_fitting_body(&mut self, pragmas: Node<'a>, body: Node<'a>) -> Node<'a> {
        if matches!(body.pointee().tag(), Tag::Object | Tag::Sym | Tag::Err) {
            return pragmas;
        }
        self.arena.map(pragmas, |pragma| match family(pragma.tag()) {
            Some(Family::TypeFlag) if !pragma.is(Tag::Pure) => {
                let message: String = format!("the pragma `{}` applies only to object types", pragma.tag().text());
                self.error(Code::BadPragma, pragma, message)
            }
            _ => pragma,
        })
    }
}
