//! What pragmas ask of the C compiler, the linker and other build tools.

use std::path::Path;

use aowlsem_diag::Code;
use aowlsem_nif::{Node, NodeList, Pos, Tag};

use super::catalog::Written;
use crate::checker::Checker;
use crate::errors::Problem;
use crate::paths;

/// The entries of the dependency file, each with the tag of the tree that lists it.
#[derive(Clone, Default)]
pub(super) struct BuildDirectives<'a>(Vec<(Tag, Node<'a>)>);

impl<'a> BuildDirectives<'a> {
    pub fn add(&mut self, list: Tag, entry: Node<'a>) {
        self.0.push((list, entry));
    }
}

/// The language of a foreign source, and the flag that tells the C compiler.
fn language_of(source: &str) -> (&'static str, &'static str) {
    let extension = Path::new(source).extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("m") => ("ObjC", "-x objective-c"),
        Some("mm") => ("ObjCpp", "-x objective-c++"),
        Some("cpp" | "cc" | "cxx" | "c++") => ("Cpp", "-x c++"),
        _ => ("C", ""),
    }
}

impl<'a> Checker<'a> {
    /// The `build`, `bundle`, `passL` and `passC` trees of the dependency file, those that are not empty.
    pub fn build_directives(&mut self) -> Vec<Node<'a>> {
        let tree = |list: Tag| {
            let listed = self.pragmas.build.0.iter().filter(|entry| entry.0 == list);
            let entries: NodeList<'a> = listed.map(|entry| entry.1).collect();
            (!entries.is_empty()).then(|| self.arena.tree(list, Pos::NONE, &entries))
        };
        [Tag::Build, Tag::Bundle, Tag::PassL, Tag::PassC].into_iter().filter_map(tree).collect()
    }

    /// Records a `compile`, `build` or `bundle` statement, and gives nothing or an error.
    pub(super) fn add_build_step(&mut self, pragma: Written<'a>, tag: Tag) -> Node<'a> {
        let texts: Option<Vec<String>> = pragma.args.iter().map(|arg| Some(self.show_name(arg.as_string()?))).collect();
        let Some(texts) = texts else {
            return self.bad_pragma(pragma, format!("the pragma `{}` takes only strings in quotes", tag.text()));
        };
        let text = |index: usize| texts.get(index).cloned().unwrap_or_default();
        let (list, tool, source, flags): (Tag, String, String, Vec<String>) = match (tag, texts.len()) {
            (Tag::Compile, 1 | 2) => {
                let (language, flag) = language_of(&texts[0]);
                let gap: &str = if flag.is_empty() || text(1).is_empty() { "" } else { " " };
                (Tag::Build, language.to_owned(), text(0), vec![format!("{flag}{gap}{}", text(1))])
            }
            (Tag::Build, 2..=4) if !texts[0].is_empty() => (tag, text(0), text(1), vec![text(2), text(3)]),
            (Tag::Bundle, 2 | 3) if !texts[0].is_empty() => (tag, text(0), text(1), vec![text(2)]),
            _ => {
                let usage: &str = match tag {
                    Tag::Compile => "a source file and, if it needs any, flags",
                    Tag::Build => "a build command, a tool's source and, if it needs any, arguments and link flags",
                    _ => "a build command, a tool's source and, if it needs any, arguments",
                };
                return self.bad_pragma(pragma, format!("the pragma `{}` takes {usage}", tag.text()));
            }
        };
        let pos: Pos = pragma.pos();
        let folder: String = self.folder_of(pos);
        let source: String = paths::join(&folder, &self.with_placeholders(&source, &folder));
        if !self.host.file_exists(&source) {
            let message: String = format!("the file `{source}` does not exist");
            return self.fail(Problem::error(Code::UnreadableFile, pos, message), pragma.whole);
        }
        let mut fields: Vec<String> = vec![tool, paths::relative(&source, self.host.working_dir())];
        fields.extend(flags.iter().map(|flags| self.with_placeholders(flags, &folder)));
        let fields: NodeList<'a> = fields.iter().map(|field| Node::string(self.intern(field), pos)).collect();
        self.pragmas.build.add(list, self.arena.tree(Tag::Tup, pos, &fields));
        Node::NOTHING
    }

    /// The argument of a `header` pragma at `pos`. One with a placeholder becomes an absolute path.
    pub(super) fn resolved_header(&mut self, header: Node<'a>, pos: Pos) -> Node<'a> {
        let Some(name) = header.as_string() else { return header };
        let text = self.names().text(name);
        if text.starts_with(['<', '#']) || !(text.contains("${path}") || text.contains("${nifcache}")) {
            return header;
        }
        let is_bare_name: bool = !self.names().text(self.positions().file(pos)).contains(['/', '\\']);
        let folder: String = match self.host.base_dir() {
            base if is_bare_name && !base.is_empty() => paths::join(self.host.working_dir(), base),
            _ => self.folder_of(pos),
        };
        let path: String = paths::join(&folder, &self.with_placeholders(&text, &folder));
        Node::string(self.intern(path), header.pos())
    }

    /// The absolute path of the folder that holds the source of `pos`.
    pub fn folder_of(&self, pos: Pos) -> String {
        let file = self.names().text(self.positions().file(pos));
        paths::join(self.host.working_dir(), paths::folder(&file))
    }

    /// `text` with `${path}` and `${nifcache}` filled in. It is then tidied as a path, even if it holds flags.
    fn with_placeholders(&self, text: &str, folder: &str) -> String {
        let parts: Vec<String> =
            text.split("${path}").map(|part| part.replace("${nifcache}", self.host.cache_dir())).collect();
        paths::normalized(&parts.join(folder))
    }
}
