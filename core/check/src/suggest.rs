//! Errors for names that mean nothing, and what the user may have meant.

use aowlsem_diag::Code;
use aowlsem_ir::{Classify, Syntax};
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use crate::advice::habit_help;
use crate::checker::Checker;
use crate::errors::{Problem, is_poisoned};
use crate::exprs::ObjectType;
use crate::lookup::{Found, Search};
use crate::pragmas::builtin_pragma_names;

/// A search for a similar name looks at all names, so only this many of a module's first errors get one.
const MAX_SEARCHES: usize = 100;

/// An unknown name. Valid programs have many, in the arguments of templates, so the search waits for the report.
pub struct Misspelling {
    error: usize,
    name: Name,
    /// The names in the inner scopes at that place, the nearest first.
    locals: Vec<Name>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Name,
    /// It follows a dot, so it may be a routine that is called like a field.
    Member,
    Pragma,
    /// It is the path of an import or an include.
    Module,
}

/// How many library modules an error names.
const SHOWN_MODULES: usize = 3;
/// The fields of a type are listed only if they are no more than this.
const SHOWN_FIELDS: usize = 8;

impl<'a> Checker<'a> {
    /// The error for a name that means nothing here.
    pub fn unknown_name(&mut self, name: Name, node: Node<'a>, is_callee: bool) -> Node<'a> {
        let (code, what): (Code, &str) =
            if is_callee { (Code::UnknownRoutine, "routine") } else { (Code::UnknownIdentifier, "name") };
        let locals: Vec<Name> = self.scopes.local_names().take(200).collect();
        self.misspellings.push(Misspelling { error: self.errors.len(), name, locals, role: Role::Name });
        self.fail(Problem::error(code, node.pos(), format!("unknown {what} `{}`", self.show_name(name))), node)
    }

    /// `problem`, which is that of the `err` node `error`, with help for a misspelt or unimported name.
    /// `earlier` problems have been found before it.
    pub fn with_suggestions(&mut self, problem: Problem, error: Node<'a>, earlier: usize) -> Problem {
        let id = error.kid(1).as_int().unwrap_or(-1) as usize;
        let Ok(index) = self.misspellings.binary_search_by_key(&id, |misspelling| misspelling.error) else {
            return problem;
        };
        let Misspelling { name, role, .. } = self.misspellings[index];
        if role == Role::Module {
            return self.module_help(&self.show_name(name)).into_iter().fold(problem, Problem::help);
        }
        if !problem.trace.is_empty() && !self.is_own_code(problem.place) {
            return problem;
        }
        let problem: Problem = problem.consequence_if(self.sources.lost_routines.contains(&name));
        if role == Role::Pragma {
            let message: String = format!("there is no pragma or macro `{}`", self.show_name(name));
            return self.did_you_mean(
                Problem { code: Code::BadPragma, message, ..problem },
                name,
                builtin_pragma_names(),
            );
        }
        let mut declared: Found = self.lookup_top_level(name);
        declared.retain(|sym| role == Role::Name || self.decl(*sym).is_routine());
        if let Some(&unseen) = declared.first() {
            return self.with_unseen_declaration(problem, unseen);
        }
        if earlier >= MAX_SEARCHES {
            return problem;
        }
        let mut own: Vec<Name> = self.misspellings[index].locals.clone();
        own.extend(self.scopes.visible_names());
        own.retain(|&other| {
            self.edit_distance(name, other).is_some() && (role == Role::Name || self.may_be_called(other))
        });
        let text: String = self.show_name(name);
        let helps: Vec<String> = habit_help(&text).into_iter().chain(self.import_help(&text)).collect();
        if !helps.is_empty() {
            let mut problem: Problem = self.did_you_mean(problem, name, own);
            problem.helps.extend(helps);
            return problem;
        }
        let mut imported: Vec<Name> = self.names_of_imports();
        imported.retain(|&other| {
            self.edit_distance(name, other).is_some()
                && !self.imported(other).is_empty()
                && (role == Role::Name || self.may_be_called(other))
        });
        self.did_you_mean(problem, name, own.into_iter().chain(imported))
    }

    fn may_be_called(&mut self, name: Name) -> bool {
        self.lookup(name, Search::All).into_iter().any(|sym| self.decl(sym).is_routine())
    }

    /// The error for a top-level name that was not yet visible where it is used.
    fn with_unseen_declaration(&mut self, problem: Problem, sym: Sym) -> Problem {
        let decl: Node<'a> = self.decl(sym);
        let (declared, used) = (self.positions().place(decl.kid(0).pos()), self.positions().place(problem.place));
        let is_above: bool = declared.zip(used).is_some_and(|(at, used)| at.file == used.file && at.line < used.line);
        if !is_above || !decl.is_local() || decl.is(Tag::Const) {
            return problem.label(decl.kid(0).pos(), "it is declared only here, after this use");
        }
        // Constants and `when` are settled before any variable is declared.
        let message: String = format!("`{}` has no value at compile time", self.show_sym(sym));
        Problem { code: Code::NotConstant, message, ..problem }
            .label(decl.kid(0).pos(), "declared here")
            .help("declare it with `const`, if its value is known before the program runs")
    }

    /// The import that would supply `name`.
    fn import_help(&self, name: &str) -> Option<String> {
        let mut modules: Vec<String> = self.host.library_modules_exporting(name);
        modules.truncate(SHOWN_MODULES);
        let (likeliest, others) = modules.split_first()?;
        if self.imports_library_module(likeliest) {
            return Some(format!("`{likeliest}` has `{name}`, but its import leaves that out, or comes too late"));
        }
        let others: String = if others.is_empty() { String::new() } else { format!(" (or `{}`)", others.join("`, `")) };
        Some(format!("`{name}` is in the standard library: add `import {likeliest}`{others}"))
    }

    pub fn imports_library_module(&self, path: &str) -> bool {
        let ending: String = format!("/{path}.nim");
        self.imports.modules.iter().any(|module| module.file.absolute_path.ends_with(&ending))
    }

    /// The error for a path that names no module.
    pub fn unknown_module(&mut self, path: &str, pos: Pos) -> Node<'a> {
        let name: Name = self.intern(path);
        self.misspellings.push(Misspelling { error: self.errors.len(), name, locals: Vec::new(), role: Role::Module });
        let problem = Problem::error(Code::ModuleNotFound, pos, format!("cannot find the module `{path}`"))
            .note("it is looked for beside this file, on each `--path`, and in the standard library");
        self.fail(problem, Node::EMPTY)
    }

    /// The library module that the import path `path`, which names none, may mean.
    fn module_help(&mut self, path: &str) -> Option<String> {
        let last_part = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
        let written: Name = self.intern(last_part(path));
        let scored = self.host.library_modules().into_iter().filter_map(|module| {
            let name: Name = self.intern(last_part(&module));
            Some((if name == written { 0 } else { self.edit_distance(written, name)? }, module))
        });
        scored.min_by_key(|(edits, _)| *edits).map(|(_, module)| format!("did you mean `{module}`?"))
    }

    /// Marks those of the unknown names from the `first` on that are among `pragmas`.
    pub fn take_for_pragmas(&mut self, first: usize, pragmas: &[Node<'a>]) {
        for misspelling in &mut self.misspellings[first..] {
            let place: Pos = self.errors[misspelling.error].place;
            if pragmas.iter().any(|pragma| pragma.peel(Tag::Call).pos() == place) {
                misspelling.role = Role::Pragma;
            }
        }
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
    pub fn did_you_mean(&self, problem: Problem, name: Name, candidates: impl IntoIterator<Item = Name>) -> Problem {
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
        let message: String = match ty.tag() {
            Tag::TypeDesc => format!("the type `{}` has no member `{name_text}`", self.show_type(ty.kid(0))),
            _ => format!("`{type_text}` has no field `{name_text}`"),
        };
        let mut problem: Problem =
            self.did_you_mean(Problem::error(Code::UnknownField, pos, message), name, candidates.clone());
        let is_own_type: bool = self.head_sym(ty.peel(Tag::TypeDesc)).is_some_and(|head| {
            let pos: Pos = self.decl(head).kid(0).pos();
            !self.symbols().is_instance(head) && self.is_own_code(pos)
        });
        if problem.helps.is_empty()
            && (is_own_type || ty.is(Tag::Tuple))
            && (1..=SHOWN_FIELDS).contains(&candidates.len())
        {
            let fields: Vec<String> = candidates.iter().map(|&field| self.show_name(field)).collect();
            problem = problem.note(format!("it has `{}`", fields.join("`, `")));
        }
        if problem.helps.is_empty() && !self.is_declared(name) {
            self.misspellings.push(Misspelling {
                error: self.errors.len(),
                name,
                locals: Vec::new(),
                role: Role::Member,
            });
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
