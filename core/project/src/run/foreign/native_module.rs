//! `--native`: builds modules into one shared object with Nimony's back end, from their checked files.
//!
//! The program's own modules that a chosen one imports go native with it, so that their variables exist once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use aowlsem_diag::Code;
use aowlsem_eval::Import;
use aowlsem_ir::{Classify, Local, Routine, Syntax};
use aowlsem_nif::{Arena, Name, Node, Pools, Pos, Reader, Tag, write_module};
use bumpalo::Bump;
use libloading::os::unix::Library;

use super::compiler::Compiler;
use super::{Attempt, address_in, load};
use crate::fault::{malformed, unwritable};
use crate::run::Launch;
use crate::search::working_dir;
use crate::toolchain::{BackEnd, EMPTY_INDEX, Modules, imported_suffixes};
use crate::{CacheLayout, Fallible, Installation, bad_option, disk, fault};

/// The module that imports all the chosen ones.
const UMBRELLA: &str = "aowlsemnative";
/// Which child of a routine's declaration, and of a variable's, holds its pragmas.
const ROUTINE_PRAGMAS: usize = 6;
const VARIABLE_PRAGMAS: usize = 2;

#[derive(Default)]
pub struct NativeModules {
    library: Option<&'static Library>,
    suffixes: BTreeSet<String>,
    /// The C name of each symbol, by its full text.
    names: BTreeMap<String, String>,
}

struct Module<'a> {
    root: Node<'a>,
    file: String,
    imports: Vec<String>,
}

struct Builder<'a> {
    pools: Pools,
    arena: Arena<'a>,
    modules: BTreeMap<String, Module<'a>>,
    names: BTreeMap<String, String>,
}

impl<'a> Builder<'a> {
    fn read(&mut self, layout: &CacheLayout, suffix: &str) -> Fallible<()> {
        if self.modules.contains_key(suffix) {
            return Ok(());
        }
        let (path, name) = (layout.typed(suffix), self.pools.names.intern(suffix));
        let text: Vec<u8> = disk::read(&path)?;
        let root: Node<'a> =
            Reader::new(&text, name, &mut self.pools, self.arena).module().map_err(|cause| malformed(&path, cause))?;
        let imports: Vec<String> = imported_suffixes(root, &self.pools);
        let file: String = self.pools.names.text(self.pools.positions.file(root.pos())).into_owned();
        self.modules.insert(suffix.to_owned(), Module { root, file, imports: imports.clone() });
        imports.iter().try_for_each(|import| self.read(layout, import))
    }

    fn find(&self, name: &str) -> Fallible<String> {
        let wanted: PathBuf = Path::new(name).with_extension("nim");
        let is_it =
            |(suffix, module): &(&String, &Module<'a>)| *suffix == name || Path::new(&module.file).ends_with(&wanted);
        match self.modules.iter().filter(is_it).collect::<Vec<_>>()[..] {
            [(suffix, _)] => Ok(suffix.clone()),
            [] => Err(bad_option(format!("`--native:{name}` names no module of the program"))),
            _ => Err(bad_option(format!("`--native:{name}` names several modules; give more of its path"))),
        }
    }

    fn add_with_imports(&self, suffix: &str, all: &mut BTreeSet<String>) {
        if all.insert(suffix.to_owned()) {
            self.modules[suffix].imports.iter().for_each(|import| self.add_with_imports(import, all));
        }
    }

    /// Gives each top-level routine and variable a C name, which also keeps the back end from dropping it.
    fn export(&mut self, node: Node<'a>) -> Node<'a> {
        let (slot, pragmas) = match node.tag() {
            Tag::Stmts => return self.arena.map(node, |kid| self.export(kid)),
            Tag::Proc | Tag::Func | Tag::Converter
                if Routine::of(node).typevars.is_empty() && node.magic().is_none() =>
            {
                (ROUTINE_PRAGMAS, Routine::of(node).pragmas)
            }
            Tag::GlobalVar | Tag::GlobalLet | Tag::ThreadVar | Tag::ThreadLet => {
                (VARIABLE_PRAGMAS, Local::of(node).pragmas)
            }
            _ => return node,
        };
        let is_bodiless: bool = node.is_routine() && Routine::of(node).body.is_empty();
        let is_left: bool = is_bodiless || [Tag::ImportC, Tag::Passive].into_iter().any(|tag| pragmas.has_pragma(tag));
        let Some(sym) = node.declared_sym().filter(|_| !is_left) else { return node };
        let given: Option<Name> = pragmas.pragma(Tag::ExportC).and_then(|pragma| pragma.kid(0).as_string());
        let name: Name =
            given.unwrap_or_else(|| self.pools.names.intern(format!("aowlsem_native_{}", self.names.len())));
        self.names.insert(self.pools.sym_text(sym), self.pools.names.text(name).into_owned());
        let is_kept = |pragma: &Node<'a>| !matches!(pragma.tag(), Tag::ExportC | Tag::Inline | Tag::AlwaysInline);
        let kept: Vec<Node<'a>> = pragmas.kids().iter().copied().filter(is_kept).collect();
        let export: Node<'a> = self.arena.tree(Tag::ExportC, Pos::NONE, &[Node::string(name, Pos::NONE)]);
        self.arena.with_kid(node, slot, self.arena.joined(Tag::Pragmas, pragmas.pos(), &kept, &[export]))
    }

    fn umbrella(&mut self, imports: &BTreeSet<String>) -> Node<'a> {
        let entry = |suffix: &String| {
            let (name, file) = (self.pools.names.intern(suffix), self.pools.names.intern(&self.modules[suffix].file));
            self.arena.tree(Tag::Kv, Pos::NONE, &[Node::ident(name, Pos::NONE), Node::string(file, Pos::NONE)])
        };
        let entries: Vec<Node<'a>> = imports.iter().map(entry).collect();
        let pos: Pos = imports.first().map_or(Pos::NONE, |first| self.modules[first].root.pos());
        self.arena.tree(Tag::Stmts, pos, &[self.arena.tree(Tag::Import, Pos::NONE, &entries)])
    }
}

impl NativeModules {
    pub fn build(launch: &Launch<'_>) -> Fallible<Self> {
        if launch.native_modules.is_empty() {
            return Ok(NativeModules::default());
        }
        let trees = Bump::new();
        let mut builder = Builder {
            pools: Pools::default(),
            arena: Arena::new(&trees),
            modules: BTreeMap::new(),
            names: BTreeMap::new(),
        };
        builder.read(&launch.layout, &launch.main)?;
        let chosen: Vec<String> =
            launch.native_modules.iter().map(|name| builder.find(name)).collect::<Fallible<_>>()?;
        let mut all: BTreeSet<String> = BTreeSet::new();
        chosen.iter().for_each(|suffix| builder.add_with_imports(suffix, &mut all));
        let is_native =
            |suffix: &&String| chosen.contains(suffix) || !builder.modules[*suffix].file.contains("lib/std/");
        let suffixes: BTreeSet<String> = all.iter().filter(is_native).cloned().collect();
        let mut files: Vec<(String, Vec<u8>)> = Vec::new();
        for suffix in all.iter().map(String::as_str).chain([UMBRELLA]) {
            let (root, index) = match builder.modules.get(suffix).map(|module| module.root) {
                Some(root) => (root, disk::read(&launch.layout.index(suffix))?),
                None => (builder.umbrella(&all), EMPTY_INDEX.to_vec()),
            };
            let root: Node<'_> = if suffixes.contains(suffix) { builder.export(root) } else { root };
            let name: Name = builder.pools.names.intern(suffix);
            files.push((format!("{suffix}.s.nif"), write_module(&builder.pools, root, name, 0)));
            files.push((format!("{suffix}.s.idx.nif"), index));
        }
        let failed =
            |problem: String| fault(Code::ToolFailed, "", format!("the native modules cannot be built: {problem}"));
        let sources: Vec<String> = translate(launch, &all, &files)?;
        let mut compiler = Compiler::new(launch);
        all.iter().for_each(|suffix| compiler.add_module(suffix, &builder.modules[&launch.main].file, b""));
        let library: &Library = compiler.with_own_code(sources).and_then(|object| load(&object)).map_err(failed)?;
        Ok(NativeModules { library: Some(library), suffixes, names: builder.names })
    }

    pub fn contains(&self, module: &str) -> bool {
        self.suffixes.contains(module)
    }

    pub fn address(&self, import: &Import) -> Attempt<u64> {
        let address =
            self.library.zip(self.names.get(&import.name)).and_then(|(library, name)| address_in(library, name));
        address.ok_or_else(|| "the native build of its module does not export it".to_owned())
    }

    /// The routine that runs a module's top-level code, under the name that the back end gives it.
    pub fn initializer(&self, module: &str) -> Attempt<u64> {
        let spelled: String = module.replace('Q', "QQ").replace('_', "Q_").replace('-', "minusQ");
        let address: Option<u64> =
            self.library.and_then(|library| address_in(library, &format!("X60Qini_0_{spelled}")));
        address.ok_or_else(|| format!("the native build has no top-level code for `{module}`"))
    }

    /// The routine that empties the output buffer of the native code.
    pub fn flusher(&self) -> Option<u64> {
        address_in(self.library?, "nimFlushStdStreams")
    }
}

/// Has the back end turn the checked files into C, unless it has done so before. Gives the C files.
fn translate(launch: &Launch<'_>, suffixes: &BTreeSet<String>, files: &[(String, Vec<u8>)]) -> Fallible<Vec<String>> {
    let installation: Option<Installation> = Installation::find(launch.options.nimony_dir.as_deref(), &working_dir()?)?;
    let back_end = BackEnd::find(installation.as_ref())?;
    let checks_bounds: bool = launch.options.engines.for_program(&launch.options.target).bound_checks;
    let parent = CacheLayout::new(&launch.layout.file("native"));
    let kept = CacheLayout::new(&parent.file(&format!("c{:x}", disk::stamp((files, checks_bounds, back_end.stamp())))));
    let suffixes: Vec<&str> = suffixes.iter().map(String::as_str).chain([UMBRELLA]).collect();
    let mut modules = Modules { work: kept.clone(), suffixes, main: UMBRELLA, threads: 1 };
    let sources: Vec<String> = modules.files("c");
    if !Path::new(&kept.folder).is_dir() {
        disk::create_folder(&parent.folder)?;
        let scratch = tempfile::tempdir_in(&parent.folder).map_err(|cause| unwritable(&parent.folder, cause))?;
        modules.work = CacheLayout::new(&scratch.path().display().to_string());
        files.iter().try_for_each(|(name, text)| disk::write_file(&modules.work.file(name), text))?;
        back_end.translate(&modules, checks_bounds)?;
        // The folder appears whole. Another run may have been first, with the same files.
        let moved = std::fs::rename(scratch.path(), &kept.folder);
        moved.or_else(
            |cause| if Path::new(&kept.folder).is_dir() { Ok(()) } else { Err(unwritable(&kept.folder, cause)) },
        )?;
    }
    Ok(sources)
}
