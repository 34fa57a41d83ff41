//! Moves a problem from the body of another file's template to the use of that template.

use aowlsem_ir::Program;
use aowlsem_nif::{Name, Node, Pos, Sym, Tag};

use crate::errors::Problem;

/// Where the walk is in the source. An expansion keeps no mark of its use, so the use is found among those that the
/// module lists for editors, by the nearest position that is in the routine's own file.
#[derive(Clone, Copy)]
pub struct Whereabouts<'a> {
    uses: &'a [Node<'a>],
    /// The innermost statement.
    statement: Node<'a>,
    /// The last position seen in the file of the current routine.
    home: Pos,
    /// The innermost instance of a generic routine.
    pub instance: Option<Sym>,
}

impl<'a> Whereabouts<'a> {
    pub fn in_module(module: Node<'a>) -> Self {
        let list: Option<&Node<'a>> = module.kids().iter().rfind(|statement| statement.is(Tag::Comment));
        Whereabouts {
            uses: list.map_or(&[], |list| list.kids()),
            statement: Node::EMPTY,
            home: module.pos(),
            instance: None,
        }
    }

    pub fn in_routine(self, routine: Node<'a>) -> Self {
        if routine.kid(3).is(Tag::At) {
            // An instance stands at its first use, and only its body in the file of the generic.
            let home: Pos = routine.last_kid().pos().or(routine.pos());
            return Whereabouts { statement: Node::EMPTY, home, instance: routine.kid(0).as_sym_def(), ..self };
        }
        Whereabouts { statement: Node::EMPTY, home: routine.pos().or(self.home), ..self }
    }

    #[inline]
    pub fn pass(&mut self, program: &Program<'a>, statement: Node<'a>) {
        self.statement = statement;
        if self.is_home(program, statement.pos()) {
            self.home = statement.pos();
        }
    }

    #[inline]
    fn is_home(&self, program: &Program<'a>, pos: Pos) -> bool {
        program.positions().file(pos) == program.positions().file(self.home)
    }

    /// `problem` at the line that its author can change.
    pub fn blame(&mut self, program: &mut Program<'a>, mut problem: Problem) -> Problem {
        problem.place = problem.place.or(self.statement.pos()).or(self.home);
        let inner: Pos = problem.place;
        if self.is_home(program, inner) {
            return problem;
        }
        let Some(template) = self.template_use(program, program.positions().file(inner)) else { return problem };
        (problem.place, self.home) = (template.pos(), template.pos());
        problem.note(format!("this is part of what `{}` expands to", program.show_type(template)))
    }

    /// The use of a template from `file` that the current statement comes from.
    fn template_use(&self, program: &mut Program<'a>, file: Name) -> Option<Node<'a>> {
        let mut uses: Vec<Node<'a>> = self.uses.to_vec();
        uses.retain(|&name| {
            let decl: Node<'a> = program.decl_of(name);
            decl.is(Tag::Template) && program.positions().file(decl.pos()) == file && self.is_home(program, name.pos())
        });
        let mut argument: Pos = Pos::NONE;
        let has_argument: bool = self.statement.any(&mut |node| {
            argument = node.pos();
            self.is_home(program, argument)
        });
        let line = |pos: Pos| program.positions().place(pos).map_or(0, |place| place.line);
        if has_argument {
            uses.into_iter().filter(|name| line(name.pos()) <= line(argument)).max_by_key(|name| line(name.pos()))
        } else {
            uses.into_iter().filter(|name| line(name.pos()) >= line(self.home)).min_by_key(|name| line(name.pos()))
        }
    }
}
