//! What a program's pragmas ask of the C compiler.

use aowlsem_nif::{Arena, Name, Node, Pools, Reader, Tag};
use bumpalo::Bump;

use crate::Fallible;
use crate::fault::malformed;

#[derive(Default, Hash)]
pub struct Directives {
    pub sources: Vec<String>,
    pub compile_flags: Vec<String>,
    pub link_flags: Vec<String>,
}

pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(str::to_owned)
}

impl Directives {
    /// Adds those in a module's `.s.deps.nif`, with the sources whose language and path `is_wanted`. A module without that file, as one
    /// that is only in memory, asks for nothing.
    pub fn add_from(&mut self, path: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Fallible<()> {
        let Ok(content) = std::fs::read(path) else { return Ok(()) };
        let (mut pools, trees): (Pools, Bump) = Default::default();
        let root = Reader::new(&content, Name::SELF, &mut pools, Arena::new(&trees)).module();
        let text = |node: Node<'_>| node.as_string().map(|text| pools.names.text(text)).unwrap_or_default();
        for section in root.map_err(|cause| malformed(path, cause))?.kids() {
            for &entry in section.kids() {
                let [language, file, flags] = entry.parts().map(text);
                match section.tag() {
                    Tag::PassC => self.compile_flags.extend(words(&text(entry))),
                    Tag::PassL => self.link_flags.extend(words(&text(entry))),
                    Tag::Build if is_wanted(&language, &file) && !self.sources.iter().any(|known| *known == file) => {
                        self.sources.push(file.into_owned());
                        self.compile_flags.extend(words(&flags));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
