//! Where the engines get declarations from.

use aowlsem_ir::{Extent, HookSet, LoadError, Program, TypeDecl};
use aowlsem_nif::{Name, Node, Sym, Tag};

/// The checked code. The defaults read finished modules; a checker overrides them for the module that it is in.
/// An error is the text of a message.
pub trait Source<'a> {
    /// The declarations of types and enum members, and the signatures of routines, are read from here directly.
    fn program(&mut self) -> &mut Program<'a>;

    /// The declaration of a routine, constant or global variable as `.s.nif` would hold it, `haddr` and `hderef`
    /// included. The VM also asks for routines that may never be called, and then ignores an error.
    fn finished(&mut self, sym: Sym) -> Result<Node<'a>, String> {
        let program: &mut Program<'a> = self.program();
        let decl: Node<'a> = program.whole_decl(sym);
        match &program.load_error {
            _ if !decl.is_empty() => Ok(decl),
            Some(error) => Err(describe(error)),
            None => Err(format!("`{}` has no declaration", program.show_sym(sym))),
        }
    }

    /// The hooks that the program defines for a named type. The engines derive the rest, and ignore generated ones.
    fn hooks(&mut self, ty: Sym) -> HookSet {
        HookSet::in_pragmas(TypeDecl::of(self.program().decl(ty)).pragmas)
    }

    /// The methods that an object type adds or overrides, each after a key that it shares with those it overrides.
    fn methods(&mut self, ty: Sym) -> Vec<(Name, Sym)> {
        let pragmas: Node<'a> = TypeDecl::of(self.program().decl(ty)).pragmas;
        let entries = pragmas.kids().iter().filter(|pragma| pragma.is(Tag::Methods)).flat_map(|table| table.kids());
        entries.filter_map(|entry| entry.kid(0).as_string().zip(entry.kid(1).as_sym())).collect()
    }

    /// The root of a finished module, with its import header; none while it is still being checked.
    fn module_root(&mut self, module: Name, extent: Extent) -> Result<Option<Node<'a>>, String> {
        let program: &mut Program<'a> = self.program();
        if program.own_modules.contains(&module) {
            return Ok(None);
        }
        program.library.root(program.pools, module, extent).map(Some).map_err(|error| describe(&error))
    }

    /// Whether a source file belongs to the standard library, whose inner workings traces leave out.
    fn is_library(&mut self, file: Name) -> bool {
        memchr::memmem::find(self.program().names().bytes(file), b"lib/std/").is_some()
    }
}

impl<'a> Source<'a> for Program<'a> {
    fn program(&mut self) -> &mut Program<'a> {
        self
    }
}

fn describe(error: &LoadError) -> String {
    format!("cannot read {}: {}", error.file, error.problem)
}
