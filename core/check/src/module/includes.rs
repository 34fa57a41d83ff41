//! `include`.

use aowlsem_diag::{Code, Diagnostic};
use aowlsem_nif::{Name, Node, NodeList, Pos, Reader, Tag};

use crate::SourceFile;
use crate::checker::Checker;
use crate::errors::Problem;
use crate::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES};

/// The files that make up the module, and what went wrong outside them.
#[derive(Default)]
pub struct Sources<'a> {
    /// The parsed trees of the module and of what it includes.
    pub parsed: Vec<Node<'a>>,
    /// The includes that are being checked.
    open: Vec<String>,
    /// What the host has reported, about files that could not be parsed or checked.
    pub foreign_diagnostics: Vec<Diagnostic>,
    /// Whether an import or an include failed, after which any name may be unknown.
    pub lacks_module: bool,
    /// The routines that were never declared, because the macro that their pragma names failed or is unknown.
    pub lost_routines: Vec<Name>,
}

impl<'a> Checker<'a> {
    pub fn include(&mut self, node: Node<'a>) -> Node<'a> {
        let Some(paths) = self.module_paths(node.kids()) else {
            return self.error(Code::BadImport, node, "`include` takes the paths of files");
        };
        let included: NodeList<'a> = paths
            .iter()
            .map(|path| match self.find_source(path, node.pos()) {
                Ok(file) => self.included_file(file, node.pos()),
                Err(error) => error,
            })
            .collect();
        self.arena.splice(&included)
    }

    fn included_file(&mut self, file: SourceFile, pos: Pos) -> Node<'a> {
        if self.sources.open.contains(&file.absolute_path) {
            return self.error(
                Code::ImportCycle,
                Node::empty(pos),
                format!("`{}` includes itself", file.relative_path),
            );
        }
        if self.sources.open.len() >= MAX_INCLUDE_DEPTH || self.sources.parsed.len() > MAX_INCLUDES {
            let limit: String = format!("a module may have {MAX_INCLUDES} includes, nested {MAX_INCLUDE_DEPTH} deep");
            self.give_up(pos, "there are too many includes", limit);
        }
        let text: Vec<u8> = match self.host.parsed_include(&file) {
            Ok(text) => text,
            Err(diagnostic) => return self.failed_elsewhere(vec![*diagnostic], &file, pos),
        };
        let tree: Node<'a> = match Reader::new(&text, self.module, self.program.pools, self.arena).module() {
            Ok(tree) if tree.is(Tag::Stmts) => tree,
            other => {
                let problem: String =
                    other.map_or_else(|error| error.to_string(), |_| "its root is not `stmts`".to_owned());
                let message: String =
                    format!("`{}/{}.p.nif` is malformed: {problem}", self.host.cache_dir(), file.suffix);
                self.sources.lacks_module = true;
                return self.error(Code::MalformedInput, Node::empty(pos), message);
            }
        };
        self.sources.parsed.push(tree);
        self.sources.open.push(file.absolute_path);
        let checked: Node<'a> = self.stmt(tree);
        self.sources.open.pop();
        checked
    }

    /// The error for a statement whose `file` has errors of its own.
    pub(super) fn failed_elsewhere(&mut self, diagnostics: Vec<Diagnostic>, file: &SourceFile, pos: Pos) -> Node<'a> {
        self.sources.foreign_diagnostics.extend(diagnostics);
        self.sources.lacks_module = true;
        let problem = Problem::error(Code::BadImport, pos, format!("`{}` has errors", file.relative_path));
        self.fail(problem.consequence_if(true), Node::EMPTY)
    }
}
