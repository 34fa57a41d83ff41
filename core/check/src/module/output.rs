//! From the checked statements to the trees that are written.

use aowlsem_ir::{Classify, Interface, Program, Stage, Syntax};
use aowlsem_nif::{Name, Node, Pos, Positions, Sym, Tag};

use super::CheckedModule;
use crate::checker::Checker;
use crate::errors::Problem;
use crate::flow::check_flow;
use crate::lints::lint_module;
use crate::lower::lower_module;

/// Without `std/system`, string literals still need their type.
pub fn publish_string_type(program: &mut Program<'_>) {
    let arena = program.arena;
    let (bytes, more) = (program.pools.sym("bytes.0"), program.pools.sym("more.0"));
    let long_string: Sym = program.pools.sym("LongString.0.sysvq0asl");
    let field = |sym: Sym, tag: Tag, operand| {
        let ty = arena.tree(tag, Pos::NONE, &[operand]);
        arena.tree(Tag::Field, Pos::NONE, &[Node::sym_def(sym, Pos::NONE), Node::EMPTY, Node::EMPTY, ty, Node::EMPTY])
    };
    let fields = [
        Node::EMPTY,
        field(bytes, Tag::UInt, Node::int(-1, Pos::NONE)),
        field(more, Tag::Ptr, Node::sym(long_string, Pos::NONE)),
    ];
    let (name, export) = (Node::sym_def(Sym::STRING, Pos::NONE), Node::ident(Name::EXPORT_MARK, Pos::NONE));
    let decl = arena.tree(
        Tag::Type,
        Pos::NONE,
        &[name, export, Node::EMPTY, Node::EMPTY, arena.tree(Tag::Object, Pos::NONE, &fields)],
    );
    program.publish(Sym::STRING, decl, Stage::Complete);
}

/// How many 32-bit words nimsem stores `node` in. It writes that many dots for a declaration that it removes.
fn stored_words(positions: &Positions, node: Node<'_>) -> usize {
    let position: usize = positions.place(node.pos()).map_or(0, |place| match positions.comment(node.pos()) {
        Some(_) => 3,
        None => 1 + usize::from(place.column > 127 || place.line > 16_383),
    });
    let bits: u32 = match node.tag() {
        Tag::IntLit => 65 - (node.bits() ^ ((node.bits() as i64 >> 63) as u64)).leading_zeros(),
        Tag::UIntLit | Tag::FloatLit => 64 - node.bits().leading_zeros(),
        _ => 1,
    };
    position
        + bits.max(1).div_ceil(28) as usize
        + node.kids().iter().map(|kid| stored_words(positions, *kid)).sum::<usize>()
}

impl<'a> Checker<'a> {
    /// The module's statements, and after them the list of expansions and the instances.
    pub fn with_instances(&mut self, tree: Node<'a>) -> Node<'a> {
        let mut stmts: Vec<Node<'a>> = tree.kids().to_vec();
        stmts.extend(self.expanded.first().map(|first| self.arena.tree(Tag::Comment, first.pos(), &self.expanded)));
        self.append_instances(&mut stmts);
        self.arena.like(tree, &stmts)
    }

    pub(super) fn finish(&mut self, tree: Node<'a>) -> CheckedModule<'a> {
        let typed: Node<'a> = self.with_instances(tree);
        let mut problems: Vec<Problem> = std::mem::take(&mut self.warnings);
        let attachments = std::mem::take(&mut self.attachments);
        let (traces, first_late) = (&self.instances.traces, problems.len());
        let lowered: Node<'a> = lower_module(&mut self.program, self.module, typed, attachments, traces, &mut problems);
        check_flow(&mut self.program, self.module, self.features, lowered, traces, &mut problems);
        problems[first_late..].iter_mut().for_each(|problem| self.recover_trace(problem));
        let mut own_files: Vec<Node<'a>> = self.sources.parsed.clone();
        own_files.retain(|file| !self.host.is_library(&self.show_name(self.positions().file(file.pos()))));
        problems.extend(lint_module(&mut self.program, lowered, &own_files));
        let lowered: Node<'a> = self.with_messages(lowered, &mut problems);
        let body: Node<'a> =
            if self.declarations.fulfilled_forwards.is_empty() { lowered } else { self.without_forwards(lowered) };
        CheckedModule {
            suffix: self.module,
            tree: self.arena.joined(Tag::Stmts, tree.pos(), &[self.import_header()], body.kids()),
            dependencies: self.dependencies(),
            interface: Interface {
                converters: std::mem::take(&mut self.declarations.exported_converters),
                reexports: self.reexports(),
            },
            derivations: self.derivations(),
            diagnostics: self.diagnostics(problems, lowered.has_error()),
        }
    }

    fn without_forwards(&self, node: Node<'a>) -> Node<'a> {
        if node.is_routine()
            && node.declared_sym().is_some_and(|sym| self.declarations.fulfilled_forwards.contains(&sym))
        {
            return self.arena.splice(&vec![Node::EMPTY; stored_words(self.positions(), node)]);
        }
        // Only the second phase matches them, and it does not enter routines.
        if node.is_routine() || node.is(Tag::Type) {
            node
        } else {
            self.arena.map(node, |kid| self.without_forwards(kid))
        }
    }

    fn import_header(&mut self) -> Node<'a> {
        let mut entries: Vec<Node<'a>> = Vec::new();
        for module in self.imports.modules.iter().filter(|module| module.plugin.is_none()) {
            let path: Node<'a> = Node::string(self.program.intern(&module.file.relative_path), Pos::NONE);
            entries.push(self.arena.tree(Tag::Kv, Pos::NONE, &[Node::ident(module.suffix, Pos::NONE), path]));
        }
        if self.imports.modules.is_empty() { Node::NOTHING } else { self.arena.tree(Tag::Import, Pos::NONE, &entries) }
    }

    fn dependencies(&mut self) -> Node<'a> {
        let (arena, mut plain, mut from_plugins) = (self.arena, Vec::new(), Vec::new());
        let tree = |tag: Tag, kids: &[Node<'a>]| arena.tree(tag, Pos::NONE, kids);
        for module in &self.imports.modules {
            let path: Node<'a> = Node::string(self.program.intern(&module.file.absolute_path), Pos::NONE);
            let Some(plugin) = module.plugin else {
                plain.push(path);
                continue;
            };
            let pragma: Node<'a> =
                tree(Tag::Kv, &[Node::ident(Name::of(Tag::Plugin), Pos::NONE), Node::string(plugin, Pos::NONE)]);
            from_plugins.push(tree(Tag::Import, &[tree(Tag::PragmaExpr, &[path, tree(Tag::Pragmas, &[pragma])])]));
        }
        let imports: Node<'a> = if self.imports.modules.is_empty() { Node::NOTHING } else { tree(Tag::Import, &plain) };
        tree(
            Tag::Stmts,
            &[&[imports], &from_plugins[..], &self.build_directives(), &[self.plugin_dependencies()]].concat(),
        )
    }
}
