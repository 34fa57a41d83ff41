//! Typing derivations as data, and their text and JSON forms.

use serde_json::{Value, json};

use crate::render::spell;
use crate::{Location, Sources};

/// How many rejected overloads of one call the short text form lists.
const SHOWN_REJECTIONS: usize = 3;

/// What a step establishes. Those up to `Statement` give an expression or a statement its type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rule {
    Literal,
    Name,
    Field,
    Index,
    Call,
    Constructor,
    Conversion,
    BuiltIn,
    Branches,
    Group,
    Declaration,
    Assignment,
    Statement,
    Lookup,
    Chosen,
    TypeArgument,
    Argument,
    Subtype,
    Converter,
    Outranked,
    Tied,
    Rejected,
    Expansion,
    Error,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Rule::Literal => "literal",
            Rule::Name => "name",
            Rule::Field => "field",
            Rule::Index => "index",
            Rule::Call => "call",
            Rule::Constructor => "constructor",
            Rule::Conversion => "conversion",
            Rule::BuiltIn => "built-in",
            Rule::Branches => "branches",
            Rule::Group => "group",
            Rule::Declaration => "declaration",
            Rule::Assignment => "assignment",
            Rule::Statement => "statement",
            Rule::Lookup => "lookup",
            Rule::Chosen => "chosen",
            Rule::TypeArgument => "type-argument",
            Rule::Argument => "argument",
            Rule::Subtype => "subtype",
            Rule::Converter => "converter",
            Rule::Outranked => "outranked",
            Rule::Tied => "tied",
            Rule::Rejected => "rejected",
            Rule::Expansion => "expansion",
            Rule::Error => "error",
        }
    }
}

/// A conclusion and what it rests on. Like `Diagnostic`, it is generic over how its places are held.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Derivation<P = Location> {
    pub rule: Rule,
    /// The expression, the signature of an overload, or a sentence.
    pub text: String,
    pub ty: Option<String>,
    pub reason: Option<String>,
    /// That of the expression, or of the declaration that the step is about.
    pub place: Option<P>,
    pub premises: Vec<Derivation<P>>,
}

impl<P> Derivation<P> {
    pub fn new(rule: Rule, text: impl Into<String>) -> Self {
        Derivation { rule, text: text.into(), ty: None, reason: None, place: None, premises: Vec::new() }
    }

    #[must_use]
    pub fn at(self, place: Option<P>) -> Self {
        Derivation { place, ..self }
    }

    pub fn places(&self) -> Vec<&P> {
        self.place.iter().chain(self.premises.iter().flat_map(Self::places)).collect()
    }

    pub fn map_places<Q>(self, convert: &impl Fn(P) -> Q) -> Derivation<Q> {
        let Derivation { rule, text, ty, reason, place, premises } = self;
        let premises = premises.into_iter().map(|premise| premise.map_places(convert)).collect();
        Derivation { rule, text, ty, reason, place: place.map(convert), premises }
    }
}

/// One check of an expression. One in a generic or a template is also checked for each use.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Explained {
    /// The tokens that stand for the expression: its own, and that of its callee.
    pub anchors: Vec<Location>,
    /// Where its checked form stands, which is what an instance or an expansion checks again.
    pub place_in_uses: Location,
    /// The uses that led to this check, outermost first.
    pub trace: Vec<Location>,
    pub derivation: Derivation,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DerivationFormat {
    /// A tree with only the closest of the rejected overloads.
    Text,
    FullText,
    Json,
}

pub fn render_derivations(
    format: DerivationFormat,
    checks: &[Explained],
    read_source: impl FnMut(&str) -> Option<Vec<u8>>,
) -> String {
    let places = checks.iter().flat_map(|check| check.derivation.places().into_iter().chain(&check.trace));
    let sources = Sources::read(places, read_source);
    if format == DerivationFormat::Json {
        let object = |check: &Explained| {
            let uses: Value = check.trace.iter().map(|place| place_object(place, &sources)).collect();
            json!({ "uses": uses, "derivation": step_object(&check.derivation, &sources) })
        };
        return format!("{}\n", checks.iter().map(object).collect::<Value>());
    }
    let rejections: usize = if format == DerivationFormat::Text { SHOWN_REJECTIONS } else { usize::MAX };
    let tree = |check: &Explained| {
        let uses: Vec<String> = check.trace.iter().rev().map(|place| spell(place, &sources)).collect();
        let heading = (!uses.is_empty()).then(|| format!("for the use at {}:", uses.join(", from ")));
        let lines = heading.into_iter().chain(tree_lines(&check.derivation, rejections, &sources));
        lines.map(|line| line.replace(char::is_control, "\u{fffd}") + "\n").collect::<String>()
    };
    checks.iter().map(tree).collect::<Vec<String>>().join("\n")
}

fn place_object(place: &Location, sources: &Sources) -> Value {
    let columns = sources.columns(place);
    json!({ "file": place.file, "line": place.line, "col": columns.start, "endCol": columns.end })
}

fn step_object(step: &Derivation, sources: &Sources) -> Value {
    json!({
        "rule": step.rule.name(),
        "text": step.text,
        "type": step.ty,
        "reason": step.reason,
        "place": step.place.as_ref().map(|place| place_object(place, sources)),
        "premises": step.premises.iter().map(|premise| step_object(premise, sources)).collect::<Value>(),
    })
}

fn tree_lines(step: &Derivation, rejections: usize, sources: &Sources) -> Vec<String> {
    let ty: String = step.ty.as_ref().map(|ty| format!(" : {ty}")).unwrap_or_default();
    // An expression is recognised by its text, so only a declaration needs its place.
    let is_declaration: bool = step.rule as u8 > Rule::Statement as u8;
    let place = step.place.as_ref().filter(|_| is_declaration).map(|place| format!("  ({})", spell(place, sources)));
    let mut lines: Vec<String> = vec![format!("[{}] {}{ty}{}", step.rule.name(), step.text, place.unwrap_or_default())];
    lines.extend(step.reason.iter().map(|reason| format!("  {reason}")));
    let mut branches: Vec<Vec<String>> = Vec::new();
    for run in step.premises.chunk_by(|a, b| a.rule == Rule::Rejected && b.rule == Rule::Rejected) {
        branches.extend(run.iter().take(rejections).map(|premise| tree_lines(premise, rejections, sources)));
        if run.len() > rejections {
            branches.push(vec![format!("[rejected] {} more, which `--all` lists", run.len() - rejections)]);
        }
    }
    let count: usize = branches.len();
    for (index, branch) in branches.into_iter().enumerate() {
        let (first, rest): (&str, &str) = if index + 1 == count { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        lines.extend(branch.iter().enumerate().map(|(row, line)| [if row == 0 { first } else { rest }, line].concat()));
    }
    lines
}
