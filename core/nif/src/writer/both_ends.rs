//! Writing one module on two threads: one from its first statement on, the other from its last back, until they meet.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Definition, Frame, HEADER, Writer};
use crate::{Name, Node, Pools, Pos, Tag};

/// How many statements a thread takes at a time.
const RUN_LENGTH: usize = 16;

pub struct ModuleWriter<'p> {
    pools: &'p Pools,
    root: Node<'p>,
    module: Name,
    size_hint: usize,
    limit: usize,
    /// The runs of statements that neither end has taken.
    runs: Mutex<std::vec::IntoIter<&'p [Node<'p>]>>,
}

/// The last statements of a module.
#[derive(Default)]
pub struct Tail {
    text: Vec<u8>,
    definitions: Vec<Definition>,
    /// The text and the definitions of each run, the last run first.
    runs: Vec<(Range<usize>, Range<usize>)>,
}

impl<'p> ModuleWriter<'p> {
    /// Symbols of `module` drop their suffix.
    pub fn new(pools: &'p Pools, root: Node<'p>, module: Name, size_hint: usize) -> Self {
        let mut length: usize = 0;
        let statements: &[Node] = if root.is(Tag::Stmts) { root.kids() } else { &[] };
        // The text of a tree with a position of its own does not depend on what precedes it.
        let runs = statements.chunk_by(|_, next| {
            length = if length >= RUN_LENGTH && next.is_tree() && next.pos().is_known() { 0 } else { length + 1 };
            length != 0
        });
        ModuleWriter {
            pools,
            root,
            module,
            size_hint,
            limit: usize::MAX,
            runs: Mutex::new(runs.collect::<Vec<_>>().into_iter()),
        }
    }

    /// Makes writing stop, and `write` give none, if the file would have more than `limit` bytes.
    #[must_use]
    pub fn within(self, limit: usize) -> Self {
        ModuleWriter { limit, ..self }
    }

    fn writer(&self, size_hint: usize) -> Writer<'p, true> {
        Writer { limit: self.limit, ..Writer::new(self.pools, self.module, size_hint) }
    }

    fn take(&self, from_front: bool) -> Option<&'p [Node<'p>]> {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        // The first run may start with anything, so it is the front's.
        if from_front { runs.next() } else { (runs.len() > 1).then(|| runs.next_back())? }
    }

    fn frame(&self) -> Frame {
        Frame { pos: self.root.pos(), parent_pos: Pos::NONE, depth: 1 }
    }

    /// Writes statements from the end for as long as `write` has left any.
    pub fn write_tail(&self) -> Tail {
        let mut writer: Writer<true> = self.writer(self.size_hint / 2);
        let mut runs: Vec<(Range<usize>, Range<usize>)> = Vec::new();
        while let Some(run) = self.take(false) {
            let (text, definitions) = (writer.out.len(), writer.definitions.len());
            writer.members(run, self.frame());
            runs.push((text..writer.out.len(), definitions..writer.definitions.len()));
        }
        Tail { text: writer.out.into_bytes(), definitions: writer.definitions, runs }
    }

    /// The file: the header, the tree and the embedded index. `tail` waits for `write_tail`, if that was started.
    pub fn write(&self, tail: impl FnOnce() -> Tail) -> Option<Vec<u8>> {
        let mut writer: Writer<true> = self.writer(self.size_hint);
        writer.out.bytes().extend_from_slice(HEADER);
        let outside = Frame { pos: Pos::NONE, parent_pos: self.root.pos(), depth: 0 };
        if self.root.is(Tag::Stmts) {
            writer.open(self.root, outside);
            self.write_statements(&mut writer, tail);
            writer.out.byte(b')');
        } else {
            writer.members(&[self.root], outside);
        }
        writer.index(self.root.pos());
        (writer.out.len() <= self.limit).then(|| writer.out.into_bytes())
    }

    fn write_statements(&self, writer: &mut Writer<true>, tail: impl FnOnce() -> Tail) {
        while let Some(run) = self.take(true) {
            writer.members(run, self.frame());
        }
        let tail: Tail = tail();
        for (text, definitions) in tail.runs.into_iter().rev() {
            let start: usize = writer.out.len();
            let moved =
                |definition: &Definition| Definition { offset: start + definition.offset - text.start, ..*definition };
            writer.definitions.extend(tail.definitions[definitions].iter().map(moved));
            writer.out.bytes().extend_from_slice(&tail.text[text]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arena, Reader, write_module};

    #[test]
    fn the_bytes_do_not_depend_on_which_end_wrote_them() {
        let lines: String = (1..200).map(|n| format!("(let@1,{n} :v.{n}.m . . . (add v.0.m 1)) . (nop)")).collect();
        let text = format!("(.nif27)(stmts@,1,m.nim {lines})");
        let (mut pools, bump) = (Pools::default(), bumpalo::Bump::new());
        let module = pools.names.intern("m");
        let root = Reader::new(text.as_bytes(), module, &mut pools, Arena::new(&bump)).module().unwrap();
        let writer = ModuleWriter::new(&pools, root, module, 0);
        let tail = writer.write_tail();
        assert!(tail.runs.len() > 10);
        assert_eq!(writer.write(|| tail).unwrap(), write_module(&pools, root, module, 0));
    }
}
