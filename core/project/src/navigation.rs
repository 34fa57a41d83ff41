//! Finds the definition and the uses of the name at a place in a source file.

use aowlsem_diag::{Code, Location};
use aowlsem_ir::{Classify, Locals, Program, Stage};
use aowlsem_nif::{Arena, Name, Node, Place, Pools, Pos, Reader, Sym, Tag};
use bumpalo::Bump;

use crate::fault::{Fallible, fault, malformed};
use crate::library::FileLibrary;
use crate::worker::{load_fault, on_large_stack};
use crate::{Project, disk, paths};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Definition,
    Use,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Occurrence {
    /// The symbol's full text.
    pub symbol: String,
    pub place: Location,
}

/// A symbol as it occurs. Fields of different types share symbols, so the place of its declaration tells them apart.
#[derive(Clone, Copy)]
struct Sighting {
    sym: Sym,
    field: Option<Pos>,
    role: Role,
    pos: Pos,
}

struct Survey<'s, 'a> {
    program: &'s mut Program<'a>,
    locals: Locals<'a>,
    /// Which symbols are of interest, by themselves or by where they are.
    wanted: &'s dyn Fn(&Pools, Sym, Pos) -> bool,
    found: Vec<Sighting>,
}

impl<'a> Survey<'_, 'a> {
    fn note(&mut self, name: Node<'a>, field: impl FnOnce(&mut Self, Sym) -> Option<Pos>) {
        let role: Role = if name.is(Tag::SymDef) { Role::Definition } else { Role::Use };
        let sym: Option<Sym> = name.as_sym().or(name.as_sym_def());
        if let Some(sym) = sym.filter(|&sym| (self.wanted)(self.program.pools, sym, name.pos())) {
            let field: Option<Pos> = field(self, sym);
            self.found.push(Sighting { sym, field, role, pos: name.pos() });
        }
    }

    /// Notes a field of the type that `owner` works out. If that is unknown, the field matches no other.
    fn note_field(&mut self, name: Node<'a>, owner: impl FnOnce(&mut Self) -> Node<'a>) {
        self.note(name, |survey, sym| {
            let owner: Node<'a> = owner(survey);
            Some(survey.program.field_decl(owner, sym).map_or(name.pos(), |decl| decl.kid(0).pos()))
        });
    }

    fn visit(&mut self, node: Node<'a>) {
        let [first, second] = node.parts();
        match node.tag() {
            Tag::Sym | Tag::SymDef => self.note(node, |_, _| None),
            Tag::Field | Tag::GuardedField => {
                self.note(first, |_, _| Some(first.pos()));
                node.kids_from(1).iter().for_each(|kid| self.visit(*kid));
            }
            Tag::Dot | Tag::DerefDot => {
                self.visit(first);
                self.note_field(second, |survey| survey.program.type_of(&mut survey.locals, first));
            }
            Tag::ObjectConstr | Tag::NewObj => {
                self.visit(first);
                for &pair in node.kids_from(1) {
                    // A field that was left out gets its default value at the constructor's own position.
                    if pair.kid(0).pos() != node.pos() {
                        self.note_field(pair.kid(0), |_| first);
                    }
                    self.visit(if pair.is(Tag::Kv) { pair.kid(1) } else { pair });
                }
            }
            _ => node.kids().iter().for_each(|kid| self.visit(*kid)),
        }
    }
}

/// The wanted symbols in one typed file, in its order.
fn survey(
    project: &Project,
    pools: &mut Pools,
    library: &FileLibrary,
    path: &str,
    wanted: &dyn Fn(&Pools, Sym, Pos) -> bool,
) -> Fallible<Vec<Sighting>> {
    let (text, bump) = (disk::read(path)?, Bump::new());
    let (arena, module) = (Arena::new(&bump), pools.names.intern(paths::module_name(path)));
    let tree: Node = Reader::new(&text, module, pools, arena).module().map_err(|cause| malformed(path, cause))?;
    let mut program = Program::new(arena, pools, &project.options().target, library);
    program.own_modules.push(module);
    tree.walk(&mut |node| {
        if let Some(sym) = node.kid(0).as_sym_def().filter(|_| !node.is_field()) {
            program.publish(sym, node, Stage::Complete);
        }
    });
    let mut survey = Survey { program: &mut program, locals: Locals::default(), wanted, found: Vec::new() };
    survey.visit(tree);
    let found: Vec<Sighting> = survey.found;
    program.load_error.map_or(Ok(found), |error| Err(load_fault(&error)))
}

impl Project {
    /// Where the name at `place` occurs in this role, among the typed files of a program.
    pub fn occurrences(&self, typed_files: &[&str], place: &Location, role: Role) -> Fallible<Vec<Occurrence>> {
        on_large_stack(|| {
            let (mut pools, library) = (Pools::default(), self.library());
            let (home, subject) = self.subject(&mut pools, &library, typed_files, place)?;
            let is_local: bool = subject.field.is_none() && pools.symbols.module(subject.sym).is_none();
            let mut found: Vec<Sighting> = Vec::new();
            for path in typed_files.iter().filter(|&&path| !is_local || path == home) {
                found.extend(survey(self, &mut pools, &library, path, &|_, sym, _| sym == subject.sym)?);
            }
            found.retain(|sighting| sighting.role == role && sighting.field == subject.field);
            let mut seen = rustc_hash::FxHashSet::default();
            let places = found.iter().filter_map(|sighting| pools.positions.place(sighting.pos));
            let occurrence = |Place { file, line, column }| Occurrence {
                symbol: pools.sym_text(subject.sym),
                place: Location { file: pools.names.text(file).into_owned(), line, column },
            };
            Ok(places.filter(|&place| seen.insert(place)).map(occurrence).collect())
        })
    }

    /// The symbol at `place`, and the typed file that it is in: that of its own source, unless that is an include.
    fn subject<'f>(
        &self,
        pools: &mut Pools,
        library: &FileLibrary,
        typed_files: &[&'f str],
        place: &Location,
    ) -> Fallible<(&'f str, Sighting)> {
        let source = self.source_file(&place.file);
        let file: Name = pools.names.intern(&source.relative_path);
        let covers = |pools: &Pools, sym: Sym, pos: Pos| {
            let length = pools.names.bytes(pools.symbols.base(sym)).len() as u32;
            let is_there = |at: Place| {
                (at.file, at.line) == (file, place.line) && (at.column..=at.column + length).contains(&place.column)
            };
            pools.positions.place(pos).is_some_and(is_there)
        };
        let text: Vec<u8> = disk::read(&source.absolute_path).unwrap_or_default();
        let line: &[u8] = text.split(|&byte| byte == b'\n').nth((place.line as usize).wrapping_sub(1)).unwrap_or(&[]);
        let own: Option<&str> = typed_files.iter().copied().find(|path| paths::module_name(path) == source.suffix);
        for &path in typed_files.iter().filter(|&&path| own.is_none_or(|own| own == path)) {
            let found: Vec<Sighting> = survey(self, pools, library, path, &covers)?;
            // Symbols that the checker made, such as `result`, share places with those that were written.
            let likeliness = |sighting: &Sighting| {
                let column = pools.positions.place(sighting.pos).map_or(0, |at| at.column as usize);
                let name: &[u8] = pools.names.bytes(pools.symbols.base(sighting.sym));
                // A field is at the dot before it.
                let written: &[u8] = line.get(column..).unwrap_or(&[]);
                let is_spelled: bool = written.starts_with(name) || written.starts_with(&[b".", name].concat());
                (is_spelled, column, sighting.field.is_some())
            };
            if let Some(sighting) = found.into_iter().rev().max_by_key(likeliness) {
                return Ok((path, sighting));
            }
        }
        let mut missing = fault(Code::UnknownIdentifier, "", "there is no symbol at this place");
        missing.place = place.clone();
        Err(missing)
    }
}
