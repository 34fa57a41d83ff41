//! Errors for names that mean nothing, and what the user may have meant.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use crate::checker::Checker;
use crate::errors::{Problem, is_poisoned};
use crate::exprs::ObjectType;

/// An unknown name. Valid programs have many, in the arguments of templates, so the search waits for the report.
pub struct Misspelling {
    error: usize,
    name: Name,
    /// The names in the inner scopes at that place, the nearest first.
    locals: Vec<Name>,
}

impl<'a> Checker<'a> {
    /// The error for a name that means nothing here.
    pub fn unknown_name(&mut self, name: Name, node: Node<'a>, is_callee: bool) -> Node<'a> {
        let (code, what): (Code, &str) =
            if is_callee { (Code::UnknownRoutine, "routine") } else { (Code::UnknownIdentifier, "name") };
        let locals: Vec<Name> = self.scopes.local_names().take(200).collect();
        self.misspellings.push(Misspelling { error: self.errors.len(), name, locals });
        self.fail(Problem::error(code, node.pos(), format!("unknown {what} `{}`", self.show_name(name))), node)
    }

    /// `problem`, which is that of the `err` node `error`, with help for a misspelt or unimported name.
    pub fn with_suggestions(&mut self, problem: Problem, error: Node<'a>) -> Problem {
        let id = error.kid(1).as_int().unwrap_or(-1) as usize;
        let Ok(index) = self.misspellings.binary_search_by_key(&id, |misspelling| misspelling.error) else {
            return problem;
        };
        let name: Name = self.misspellings[index].name;
        if let Some(&later) = self.lookup_top_level(name).first() {
            return problem.label(self.decl(later).kid(0).pos(), "it is declared only here, after this use");
        }
        if let Some(module) = self.host.library_module_exporting(&self.show_name(name)) {
            return problem
                .help(format!("`{}` is in the standard library: add `import {module}`", self.show_name(name)));
        }
        let mut candidates: Vec<Name> = self.misspellings[index].locals.clone();
        candidates.extend(self.scopes.visible_names());
        let imported: Vec<Name> = self.names_of_imports();
        let near: Vec<Name> = imported.into_iter().filter(|&other| self.edit_distance(name, other).is_some()).collect();
        candidates.extend(near.into_iter().filter(|&other| !self.imported(other).is_empty()));
        self.did_you_mean(problem, name, candidates)
    }

    /// How many edits turn one name into the other, if that is about one in three characters, and three at most.
    fn edit_distance(&self, written: Name, known: Name) -> Option<usize> {
        let (written, known) = (self.names().text(written), self.names().text(known));
        let limit: usize = ((written.chars().count() + 1) / 3).min(3);
        let is_word: bool = known.starts_with(|first: char| first.is_alphabetic());
        if !is_word || written == known || written.len().abs_diff(known.len()) > 4 * limit {
            return None;
        }
        if written.eq_ignore_ascii_case(&known) {
            Some(0)
        } else {
            Some(strsim::osa_distance(&written, &known)).filter(|&edits| edits <= limit)
        }
    }

    /// Suggests the closest candidate; the earlier wins a tie.
    fn did_you_mean(&self, problem: Problem, name: Name, candidates: impl IntoIterator<Item = Name>) -> Problem {
        let scored =
            candidates.into_iter().filter_map(|candidate| Some((self.edit_distance(name, candidate)?, candidate)));
        match scored.min_by_key(|(edits, _)| *edits) {
            Some((_, closest)) => problem.help(format!("did you mean `{}`?", self.show_name(closest))),
            None => problem,
        }
    }

    pub fn unknown_in_module(&mut self, module: Sym, name: Name, dot: Node<'a>) -> Node<'a> {
        let message: String = format!("the module `{}` exports no `{}`", self.show_sym(module), self.show_name(name));
        let mut exported: Vec<Name> = self.names_of_imports();
        exported.retain(|&other| {
            self.edit_distance(name, other).is_some() && !self.lookup_in_module(module, other).is_empty()
        });
        let problem = Problem::error(Code::UnknownIdentifier, dot.kid(1).pos().or(dot.pos()), message);
        self.fail(self.did_you_mean(problem, name, exported), Node::EMPTY)
    }

    /// The error for `value.name` where that is neither a visible field nor a call.
    pub fn unknown_field(&mut self, value_type: Node<'a>, name: Name, pos: Pos, original: Node<'a>) -> Node<'a> {
        let ty: Node<'a> = value_type.unmodified();
        let (type_text, name_text) = (self.show_type(ty), self.show_name(name));
        if is_poisoned(ty) {
            return self.fail(
                Problem::error(Code::UnknownField, pos, format!("unknown field `{name_text}`")).consequence_if(true),
                original,
            );
        }
        let object: Option<ObjectType<'a>> = self.object_type(ty);
        if let Some(field) = object
            .as_ref()
            .and_then(|object| self.find_field(object, name))
            .filter(|&field| !self.is_visible_to(field, self.author_of(pos)))
        {
            let problem =
                Problem::error(Code::UnknownField, pos, format!("the field `{name_text}` of `{type_text}` is private"))
                    .label(field.decl.kid(0).pos(), "declared here, without `*`")
                    .help(format!("export it as `{name_text}*`, or use a routine of its module"));
            return self.fail(problem, original);
        }
        let members: Vec<Node<'a>> = self.visible_members(ty, object, pos);
        let candidates: Vec<Name> = members.into_iter().filter_map(|member| self.name_of(member.kid(0))).collect();
        let problem = Problem::error(Code::UnknownField, pos, format!("`{type_text}` has no field `{name_text}`"));
        let problem: Problem = self.did_you_mean(problem, name, candidates);
        // It may be a routine that is called like a field.
        if problem.helps.is_empty() && !self.is_declared(name) {
            self.misspellings.push(Misspelling { error: self.errors.len(), name, locals: Vec::new() });
        }
        self.fail(problem, original)
    }

    /// The fields of an object or a tuple, or the members of an enum type.
    fn visible_members(&mut self, ty: Node<'a>, object: Option<ObjectType<'a>>, pos: Pos) -> Vec<Node<'a>> {
        let Some(object) = object else {
            let body: Node<'a> = self.structure(ty.peel(Tag::TypeDesc));
            return if body.is_enum() {
                body.enum_members().to_vec()
            } else {
                body.kids().iter().copied().filter(|kid| kid.is(Tag::Kv)).collect()
            };
        };
        let mut members: Vec<Node<'a>> = Vec::new();
        for owner in std::iter::once(object.sym).chain(self.ancestors(object.sym)) {
            let origin: Sym = self.generic_origin(owner);
            let is_own: bool = self.symbols().module(origin) == Some(self.author_of(pos));
            members.extend(
                self.decl(owner)
                    .kid(4)
                    .pointee()
                    .fields()
                    .into_iter()
                    .filter(|field| is_own || !field.kid(1).is_empty()),
            );
        }
        members
    }
}
