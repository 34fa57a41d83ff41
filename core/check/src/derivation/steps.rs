//! The step for one checked expression: its rule, and its premises in the order that they were established.

use aowlsem_diag::Rule;
use aowlsem_ir::{Classify, Locals, Syntax};
use aowlsem_nif::{Node, Pos, Sym, Tag};

use super::{Frame, Part, Step};
use crate::checker::{Checker, Typed};

/// Longer source text is cut.
const MAX_TEXT_CHARS: usize = 60;

fn rule_of(node: Node<'_>) -> Rule {
    use Tag::*;
    match node.tag() {
        IntLit | UIntLit | FloatLit | StrLit | CharLit | Suffixed | True | False | Nil | Inf | NegInf | Nan => {
            Rule::Literal
        }
        Ident | Quoted | Sym | OpenChoice | ClosedChoice => Rule::Name,
        Dot | DerefDot => Rule::Field,
        At | CurlyAt | ArrayAt | PointerAt | TupleAt => Rule::Index,
        Bracket | Curly | Tup | TableConstr | ArrayConstr | SetConstr | TupleConstr | ObjectConstr | NewObj => {
            Rule::Constructor
        }
        Conv | HiddenConv | DistinctConv | BaseObj | Cast => Rule::Conversion,
        If | Case | When | Try => Rule::Branches,
        Stmts | Scope | Expr | Block | Par => Rule::Group,
        Assign => Rule::Assignment,
        _ if node.is_call() => Rule::Call,
        _ if node.is_local() || node.is_routine() => Rule::Declaration,
        _ if node.is_stmt() => Rule::Statement,
        _ => Rule::BuiltIn,
    }
}

/// The name that a call is made by; `.` for anything but a call.
pub(super) fn callee_of(node: Node<'_>) -> Node<'_> {
    let callee: Node<'_> = if node.is_call() { node.kid(0).peel(Tag::At) } else { Node::EMPTY };
    if callee.is(Tag::Dot) { callee.kid(1) } else { callee }
}

/// Cuts the arguments in an expansion short where they were derived before it, to the same type.
fn shorten_repeats(step: &mut Step, arguments: &[Step]) {
    let is_same = |argument: &&Step| argument.ty.is_some() && argument.ty == step.ty && argument.place == step.place;
    match arguments.iter().find(is_same).filter(|_| step.place.is_some() && !step.premises.is_empty()) {
        Some(argument) => {
            *step = Step { premises: Vec::new(), reason: Some("as above".to_owned()), ..argument.clone() }
        }
        None => step.premises.iter_mut().for_each(|premise| shorten_repeats(premise, arguments)),
    }
}

/// What an implicit conversion converts.
fn converted_operand(node: Node<'_>) -> Option<Node<'_>> {
    matches!(node.tag(), Tag::HiddenConv | Tag::BaseObj | Tag::ToClosure | Tag::HiddenCall).then(|| node.last_kid())
}

impl<'a> Checker<'a> {
    pub(super) fn step_of(&mut self, frame: Frame<'a>, value: Typed<'a>, expected: Node<'a>) -> Step {
        let Frame { node, mut parts, resolutions, .. } = frame;
        let mut rule: Rule = rule_of(node);
        if rule == Rule::Group && resolutions.is_empty() && parts.len() == 1 {
            return parts.remove(0).step;
        }
        let is_resolved: bool = !resolutions.is_empty();
        let mut core: Node<'a> = value.node;
        let is_explicit: bool = rule == Rule::Conversion || (rule == Rule::Call && !is_resolved);
        // The parts of a group have been converted themselves.
        let may_be_converted: bool = !is_explicit && rule != Rule::Group && !node.is(Tag::HiddenCall);
        while let Some(operand) = converted_operand(core).filter(|_| may_be_converted && !expected.is(Tag::Auto)) {
            core = operand;
        }
        match rule {
            Rule::Call | Rule::Field if !is_resolved && rule_of(core) == Rule::Conversion => rule = Rule::Conversion,
            Rule::Field if is_resolved => rule = Rule::Call,
            Rule::Field if core.is(Tag::Sym) => rule = Rule::Name,
            _ => {}
        }
        let mut premises: Vec<Step> = Vec::new();
        premises.extend(core.as_sym().filter(|_| rule == Rule::Name).map(|sym| self.lookup_step(sym)));
        let field: Option<Step> = parts.first().and_then(|owner| self.field_step(owner.value.ty, core));
        premises.extend(self.premises_of(node, parts, resolutions));
        premises.extend(field);
        let own_type: Node<'a> = self.type_of(&mut Locals::default(), core);
        premises.extend(self.conversion_steps(value.node, core, own_type));
        if let Some(message) = self.problem_of(value.node).map(|problem| problem.message.clone()) {
            premises.push(Step::new(Rule::Error, message));
        }
        let declared: Option<Node<'a>> = value.node.is_local().then(|| value.node.kid(3));
        let ty: Node<'a> = declared.unwrap_or(value.ty);
        let has_type: bool = !value.node.is(Tag::Err) && !ty.is(Tag::Auto) && !ty.is(Tag::Module);
        Step {
            ty: has_type.then(|| self.show_type(ty)),
            place: Some(node.pos()).filter(|pos| pos.is_known()),
            premises,
            ..Step::new(rule, self.excerpt(node))
        }
    }

    /// The parts and the resolutions in their order. A part that is checked twice is listed once.
    fn premises_of(&mut self, whole: Node<'a>, parts: Vec<Part<'a>>, resolutions: Vec<(usize, Step)>) -> Vec<Step> {
        let is_resolved: bool = !resolutions.is_empty();
        let mut resolutions = resolutions.into_iter().peekable();
        let mut checked: Vec<Node<'a>> = Vec::new();
        let mut premises: Vec<Step> = Vec::new();
        for (index, Part { written, value, is_expansion, mut step }) in parts.into_iter().enumerate() {
            while let Some((_, resolution)) = resolutions.next_if(|(before, _)| *before <= index) {
                premises.push(resolution);
            }
            let is_repeat: bool = checked.iter().any(|earlier| earlier.is_identical(written));
            let is_callee: bool = (value.kind.is_routine() || value.node.is_choice() || value.node.is(Tag::Ident))
                && written.pos() == callee_of(whole).pos().or(written.pos());
            let is_written: bool = whole.kids().iter().any(|kid| kid.any(&mut |part| part.pos() == written.pos()));
            // A call of a built-in is checked once more as its own tree.
            let is_whole_again: bool = step.rule == Rule::BuiltIn && written.pos() == whole.pos();
            let is_internal: bool = is_resolved && (is_callee || !is_written || is_whole_again);
            checked.push(value.node);
            if is_expansion {
                shorten_repeats(&mut step, &premises);
                premises.push(Step { premises: vec![step], ..Step::new(Rule::Expansion, "the call is replaced by") });
            } else if !is_repeat && !is_internal {
                premises.push(step);
            }
        }
        premises.extend(resolutions.map(|(_, resolution)| resolution));
        premises
    }

    /// The first line of `node` as source text, with names as the user writes them.
    pub fn excerpt(&mut self, node: Node<'a>) -> String {
        let plain: Node<'a> = self.with_plain_names(node);
        let text: String = String::from_utf8_lossy(&self.source_text(plain)).trim().to_owned();
        let shown: String = text.chars().take_while(|&letter| letter != '\n').take(MAX_TEXT_CHARS).collect();
        if shown.len() < text.len() { format!("{shown} ...") } else { shown }
    }

    fn with_plain_names(&mut self, node: Node<'a>) -> Node<'a> {
        if node.is_choice() || matches!(node.tag(), Tag::Sym | Tag::SymDef) {
            let text: String = self.show_type(node);
            let name: &str = if self.decl_of(node).is(Tag::Type) { &text } else { text.trim_start_matches('`') };
            return Node::ident(self.intern(name), node.pos());
        }
        match node.tag() {
            Tag::Err => self.with_plain_names(node.kid(0)),
            // `astToStr` would put the brackets of `@[a]` in parentheses.
            Tag::Prefix if node.kid(1).is(Tag::Bracket) => {
                self.with_plain_names(self.arena.joined(Tag::At, node.pos(), &[node.kid(0)], node.kid(1).kids()))
            }
            _ => self.arena.map(node, |kid| self.with_plain_names(kid)),
        }
    }

    /// Where the name that means `sym` was found.
    pub fn lookup_step(&mut self, sym: Sym) -> Step {
        let decl: Node<'a> = self.decl(sym);
        let kind: &str = match decl.tag() {
            Tag::Let | Tag::GlobalLet | Tag::ThreadLet | Tag::Cursor | Tag::PatternVar => "a `let`",
            Tag::Var | Tag::GlobalVar | Tag::ThreadVar => "a `var`",
            Tag::Const => "a constant",
            Tag::Param => "a parameter",
            Tag::Result => "the result variable",
            Tag::EnumField => "an enum member",
            Tag::Type => "a type",
            Tag::TypeVar | Tag::StaticTypeVar => "a generic parameter",
            Tag::Module => "a module",
            Tag::Block => "a label",
            _ => "a routine",
        };
        let scope: String = match self.symbols().module(sym) {
            None => "in an enclosing scope".to_owned(),
            Some(home) if home == self.module => "in this module".to_owned(),
            Some(home) => match self.imports.with_suffix(home) {
                Some(import) => format!("in the module `{}`", self.show_sym(self.imports.modules[import].sym)),
                None => "in a module that is not imported here".to_owned(),
            },
        };
        Step::new(Rule::Lookup, format!("`{}` is {kind} {scope}", self.show_sym(sym))).at(place_of(decl))
    }

    fn field_step(&mut self, owner: Node<'a>, access: Node<'a>) -> Option<Step> {
        let field: Sym = access.kid(1).as_sym().filter(|_| matches!(access.tag(), Tag::Dot | Tag::DerefDot))?;
        let object = self.object_type(owner.unmodified())?;
        let found = self.find_field(&object, self.base_name(field))?;
        let (name, home) = (self.show_sym(field), self.show_type(Node::sym(found.owner, Pos::NONE)));
        let how: &str = if found.depth > 0 { "inherited from" } else { "of" };
        Some(Step::new(Rule::Lookup, format!("`{name}` is a field {how} `{home}`")).at(place_of(found.decl)))
    }

    /// The implicit conversions by which `outer` wraps `core`, whose type is `own_type`, the innermost first.
    pub fn conversion_steps(&mut self, outer: Node<'a>, core: Node<'a>, own_type: Node<'a>) -> Vec<Step> {
        let Some(operand) = converted_operand(outer).filter(|_| !outer.is_identical(core)) else { return Vec::new() };
        let mut steps: Vec<Step> = self.conversion_steps(operand, core, own_type);
        let [inner, to] = [operand, outer].map(|node| self.type_of(&mut Locals::default(), node));
        let from: Node<'a> = if steps.is_empty() { own_type } else { inner };
        let (from, to): (String, String) = (self.show_type(from.unmodified()), self.show_type(to));
        steps.push(match outer.tag() {
            Tag::BaseObj => {
                let depth: i64 = outer.kid(1).as_int().unwrap_or(0);
                Step::new(Rule::Subtype, format!("`{from}` inherits from `{to}`, at a distance of {depth}"))
            }
            Tag::HiddenCall => {
                let (name, decl) = (self.show_type(outer.kid(0)), self.decl_of(outer.kid(0)));
                let generic: Node<'a> = self.decl_of(decl.kid(3).kid(0));
                let place: Option<Pos> = place_of(if decl.kid(3).is(Tag::At) { generic } else { decl });
                Step::new(Rule::Converter, format!("`{name}` converts the `{from}`")).at(place)
            }
            Tag::ToClosure => Step::new(Rule::Conversion, format!("`{from}` becomes a closure")),
            _ => Step::new(Rule::Conversion, format!("`{from}` converts implicitly to `{to}`")),
        });
        steps
    }
}

fn place_of(decl: Node<'_>) -> Option<Pos> {
    Some(decl.name_pos()).filter(|pos| pos.is_known())
}
