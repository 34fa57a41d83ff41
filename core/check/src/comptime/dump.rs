//! Getting a constant's value out of a native program. The program prints it as a list of integers, in an order
//! that follows from its type, and the same walk over the type reads them back.

use aowlsem_ir::builtin::{self, AUTO};
use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Name, Node, NodeList, Pos, Sym, Tag};
use rustc_hash::FxHashMap;

use super::scratch::Outlook;
use super::scratch::Scratch;
use super::task::{Attempt, Task};
use crate::checker::Checker;
use crate::decls::Pass;

/// Parts the value from whatever the code itself has printed.
const MARK: &str = "\n-- value --\n";

/// What a type is to this walk.
enum Shape<'a> {
    /// Anything that has an ordinal, by its tag.
    Ordinal(Tag),
    Float,
    /// The tag of its literal, and the type of its members. Each is printed after a 1, and a 0 ends them.
    List(Tag, Node<'a>),
    Tuple(&'a [Node<'a>]),
    /// The body of each of its ancestors and then its own.
    Object(Sym, Vec<Node<'a>>),
    Unprintable,
}

impl<'a> Checker<'a> {
    pub(super) fn value_from_native_run(
        &mut self,
        task: &Task,
        scratch: &mut Scratch<'a>,
        variable: Node<'a>,
    ) -> Attempt<Node<'a>> {
        let main: Node<'a> = self.lend(scratch, |scratch| scratch.checker.printing_statement(task, variable))?;
        let run = self.run_standalone(task, scratch, main, &[])?;
        let printed = String::from_utf8_lossy(&run.stdout);
        let (output, numbers) = printed.rsplit_once(MARK).unwrap_or((&printed, ""));
        self.pass_on_output(task, output.as_bytes(), &run.stderr);
        let mut numbers = numbers.lines().map_while(|line| line.parse::<i64>().ok());
        self.lend(scratch, |scratch| scratch.checker.read_value(Local::of(variable).ty, &mut numbers))
            .ok_or_else(|| task.failed("it ended without a value"))
    }

    /// The type below any `distinct` and range, and its shape.
    fn shape(&mut self, ty: Node<'a>) -> (Node<'a>, Shape<'a>) {
        let ty: Node<'a> = ty.unmodified();
        let structure: Node<'a> = self.structure(ty);
        let shape: Shape<'a> = match (structure.tag(), ty.as_sym()) {
            (_, Some(Sym::STRING)) | (Tag::CString, _) => Shape::List(Tag::StrLit, builtin::CHAR),
            (Tag::RangeType | Tag::Distinct, _) => return self.shape(structure.kid(0)),
            (Tag::Int | Tag::UInt | Tag::Char | Tag::Bool, _) => Shape::Ordinal(structure.tag()),
            _ if structure.is_enum() => Shape::Ordinal(Tag::Int),
            (Tag::Float, _) => Shape::Float,
            (Tag::Array, _) => Shape::List(Tag::Bracket, structure.kid(0)),
            (Tag::Set, _) => Shape::List(Tag::Curly, structure.kid(0)),
            (Tag::Tuple, _) => Shape::Tuple(structure.kids()),
            (Tag::Object, Some(_)) if let Some(element) = self.element_of(ty, Sym::SEQ) => {
                Shape::List(Tag::ObjectConstr, element)
            }
            (Tag::Object, Some(sym)) => {
                let lineage = self.ancestors(sym).into_iter().rev().chain([sym]);
                Shape::Object(sym, lineage.map(|owner| self.structure(Node::sym(owner, Pos::NONE)).pointee()).collect())
            }
            _ => Shape::Unprintable,
        };
        (ty, shape)
    }

    /// A checked statement that declares `variable` and prints it.
    fn printing_statement(&mut self, task: &Task, variable: Node<'a>) -> Attempt<Node<'a>> {
        let pos: Pos = task.pos;
        let own: Outlook<'a> = self.start_afresh(pos);
        let mut parts: NodeList<'a> = NodeList::from_slice(&[self.import_path("std/syncio", pos)]);
        let mut printer = Printer { checker: self, pos, printers: FxHashMap::default(), procedures: Vec::new() };
        let value: Node<'a> = variable.declared_sym().map_or(Node::EMPTY, |sym| Node::sym(sym, pos));
        let print: Node<'a> = printer.print(value, Local::of(variable).ty);
        let procedures: Vec<Node<'a>> = printer.procedures;
        self.unchecked_access_depth += 1;
        let declared: Vec<Node<'a>> =
            procedures.iter().map(|&decl| self.routine(decl, Pass::Signature, AUTO).node).collect();
        parts.extend(declared.into_iter().map(|decl| self.routine(decl, Pass::Body, AUTO).node));
        let mark: Node<'a> = Node::string(self.intern(MARK), pos);
        let print: Node<'a> = self.quote("(stmts (call write stdout $0) $1)", pos, &[mark, print]);
        let give_up: Node<'a> = self.quote(r#"(call quit "nothing caught an error")"#, pos, &[]);
        let [print, give_up] = [print, give_up].map(|stmt| self.scoped(|checker| checker.stmt(stmt)));
        self.resume(own);
        let main: Node<'a> = self.quote("(try (stmts $0 $1) (except . (stmts $2)))", pos, &[variable, print, give_up]);
        parts
            .into_iter()
            .chain([main])
            .find_map(|part| self.first_problem(part))
            .map_or(Ok(main), |flaw| Err(task.flawed(flaw)))
    }

    fn read_value(&mut self, ty: Node<'a>, numbers: &mut dyn Iterator<Item = i64>) -> Option<Node<'a>> {
        let ((ty, shape), arena) = (self.shape(ty), self.arena);
        let tree = |tag: Tag, kids: &[Node<'a>]| arena.tree(tag, Pos::NONE, kids);
        Some(match shape {
            Shape::Ordinal(Tag::UInt) => Node::uint(numbers.next()? as u64, Pos::NONE),
            Shape::Ordinal(Tag::Char) => Node::char(numbers.next()? as u8, Pos::NONE),
            Shape::Ordinal(Tag::Bool) => Node::bool(numbers.next()? != 0, Pos::NONE),
            Shape::Ordinal(_) => {
                let ordinal: Node<'a> = Node::int(numbers.next()?, Pos::NONE);
                if self.structure(ty).is_enum() { self.spelled_as(ordinal, ty).unwrap_or(ordinal) } else { ordinal }
            }
            Shape::Float => Node::any_float(f64::from_bits(numbers.next()? as u64), Pos::NONE),
            Shape::List(tag, element) => {
                let mut members: Vec<Node<'a>> = Vec::new();
                while numbers.next()? != 0 {
                    members.push(self.read_value(element, numbers)?);
                }
                self.list_literal(tag, ty, &members)?
            }
            Shape::Tuple(types) => {
                let members: Option<NodeList<'a>> =
                    types.iter().map(|ty| self.read_value(ty.unnamed(), numbers)).collect();
                tree(Tag::Tup, &members?)
            }
            Shape::Object(_, bodies) => {
                let mut kids: Vec<Node<'a>> = vec![ty];
                for (depth, body) in (0..bodies.len() as i64).rev().zip(bodies) {
                    self.read_fields(body.kids_from(1), depth, numbers, &mut kids)?;
                }
                tree(Tag::ObjectConstr, &kids)
            }
            Shape::Unprintable => numbers.next().map(|_| Node::leaf(Tag::Nil, Pos::NONE))?,
        })
    }

    fn list_literal(&mut self, tag: Tag, ty: Node<'a>, members: &[Node<'a>]) -> Option<Node<'a>> {
        Some(match tag {
            Tag::StrLit => {
                let text: Vec<u8> = members.iter().filter_map(|member| member.as_char()).collect();
                Node::string(self.intern(text), Pos::NONE)
            }
            Tag::ObjectConstr => {
                let [length, data] = self.structure(ty).fields()[..] else { return None };
                let [length_name, data_name] =
                    [length.declared_sym()?, data.declared_sym()?].map(|sym| Node::sym(sym, Pos::NONE));
                let array: Node<'a> = self.arena.moved_to(Local::of(data).ty.pointee(), Pos::NONE);
                let count: Node<'a> = Node::int(members.len() as i64, Pos::NONE);
                let parts = [ty, length_name, count, data_name, array, self.arena.splice(members)];
                self.quote("(oconstr $0 (kv $1 $2) (kv $3 (addr (aconstr $4 $5))))", Pos::NONE, &parts)
            }
            _ => self.arena.tree(tag, Pos::NONE, members),
        })
    }

    fn read_fields(
        &mut self,
        members: &[Node<'a>],
        depth: i64,
        numbers: &mut dyn Iterator<Item = i64>,
        fields: &mut Vec<Node<'a>>,
    ) -> Option<()> {
        for &member in members {
            if let Some(field) = member.declared_sym() {
                let depth: Node<'a> = if depth == 0 { Node::NOTHING } else { Node::int(depth, Pos::NONE) };
                let parts = [Node::sym(field, Pos::NONE), self.read_value(Local::of(member).ty, numbers)?, depth];
                fields.push(self.arena.tree(Tag::Kv, Pos::NONE, &parts));
            } else if member.is(Tag::Case) {
                self.read_fields(&[member.kid(0)], depth, numbers, fields)?;
                let branch: Node<'a> = member.kid(usize::try_from(numbers.next()?).ok()?);
                self.read_fields(branch.last_kid().kids(), depth, numbers, fields)?;
            }
        }
        Some(())
    }
}

/// Writes the unchecked statements that print a value.
struct Printer<'c, 'a> {
    checker: &'c mut Checker<'a>,
    pos: Pos,
    /// The procedure for each object type, which may hold itself through a seq.
    printers: FxHashMap<Sym, Sym>,
    procedures: Vec<Node<'a>>,
}

impl<'a> Printer<'_, 'a> {
    fn quote(&mut self, text: &'static str, parts: &[Node<'a>]) -> Node<'a> {
        self.checker.quote(text, self.pos, parts)
    }

    fn number(&mut self, value: Node<'a>) -> Node<'a> {
        self.quote(r#"(stmts (call write stdout (conv (i 64) $0)) (call write stdout "\0A"))"#, &[value])
    }

    fn print(&mut self, value: Node<'a>, written: Node<'a>) -> Node<'a> {
        let ((ty, shape), pos) = (self.checker.shape(written), self.pos);
        let value: Node<'a> = if ty.same_as(written) { value } else { self.quote("(conv $0 $1)", &[ty, value]) };
        let number: Node<'a> = match shape {
            Shape::Ordinal(Tag::UInt) => self.quote("(cast (i 64) (conv (u 64) $0))", &[value]),
            Shape::Ordinal(_) => value,
            Shape::Float => self.quote("(cast (i 64) (conv (f 64) $0))", &[value]),
            Shape::List(_, element) => return self.print_list(value, ty, element),
            Shape::Tuple(types) => {
                let print = |(index, ty): (i64, &Node<'a>)| {
                    let member: Node<'a> = self.quote("(tupat $0 $1)", &[value, Node::int(index, pos)]);
                    self.print(member, ty.unnamed())
                };
                let stmts: NodeList<'a> = (0..).zip(types).map(print).collect();
                return self.checker.arena.tree(Tag::Stmts, pos, &stmts);
            }
            Shape::Object(sym, bodies) => {
                let printer: Node<'a> = Node::sym(self.printer_of(sym, &bodies), pos);
                return self.quote("(call $0 $1)", &[printer, value]);
            }
            Shape::Unprintable => {
                let message: String =
                    format!("a constant cannot hold a `{}` other than nil", self.checker.show_type(ty));
                let parts = [value, Node::string(self.checker.intern(message), pos), self.number(Node::int(0, pos))];
                return self
                    .quote("(if (elif (call == (cast (u -1) $0) 0u) $2) (else (stmts (call quit $1))))", &parts);
            }
        };
        self.number(number)
    }

    fn print_list(&mut self, list: Node<'a>, ty: Node<'a>, element: Node<'a>) -> Node<'a> {
        let (pos, base): (Pos, Name) = (self.pos, self.checker.intern("member"));
        // Loops nest, so each has a name of its own.
        let number: String = self.checker.numbering.next_local(base).to_string();
        self.checker.new_local(base);
        let member: Node<'a> = Node::ident(self.checker.pools.names.with_suffix(base, number), pos);
        let is_c_string: bool = self.checker.structure(ty).is(Tag::CString);
        let list: Node<'a> = if is_c_string { self.quote("(call fromCString $0)", &[list]) } else { list };
        let [more, end] = [1, 0].map(|flag| self.number(Node::int(flag, pos)));
        let parts = [list, member, more, self.print(member, element), end];
        self.quote("(stmts (for (call items $0) (unpackflat (let $1 . . . .)) (stmts $2 $3)) $4)", &parts)
    }

    fn printer_of(&mut self, ty: Sym, bodies: &[Node<'a>]) -> Sym {
        if let Some(&printer) = self.printers.get(&ty) {
            return printer;
        }
        let name: Name = self.checker.intern("`print");
        let printer: Sym = self.checker.new_global(name);
        self.printers.insert(ty, printer);
        let depths = (0..bodies.len() as i64).rev();
        let stmts: NodeList<'a> =
            depths.zip(bodies).map(|(depth, body)| self.print_fields(body.kids_from(1), depth)).collect();
        let parts = [Node::sym_def(printer, self.pos), Node::sym(ty, self.pos), self.checker.arena.splice(&stmts)];
        let procedure: Node<'a> =
            self.quote("(proc $0 . . . (params (param whole . . $1 .)) . . . (stmts $2))", &parts);
        self.procedures.push(procedure);
        printer
    }

    /// The access token lets it read a private field.
    fn field(&mut self, decl: Node<'a>, depth: i64) -> Node<'a> {
        let name: Node<'a> = decl.declared_sym().map_or(Node::EMPTY, |sym| Node::sym(sym, self.pos));
        self.quote(r#"(dot whole $0 $1 "*")"#, &[name, Node::int(depth, self.pos)])
    }

    /// A variant is its selector, the number of its branch, and the fields of that.
    fn print_fields(&mut self, members: &[Node<'a>], depth: i64) -> Node<'a> {
        let (arena, mut stmts) = (self.checker.arena, NodeList::new());
        for &member in members {
            if member.declared_sym().is_some() {
                let field: Node<'a> = self.field(member, depth);
                stmts.push(self.print(field, Local::of(member).ty));
            } else if member.is(Tag::Case) {
                stmts.push(self.print_fields(&[member.kid(0)], depth));
                let mut case: NodeList<'a> = NodeList::from_slice(&[self.field(member.kid(0), depth)]);
                for (index, &branch) in member.kids().iter().enumerate().skip(1) {
                    let body = [
                        self.number(Node::int(index as i64, self.pos)),
                        self.print_fields(branch.last_kid().kids(), depth),
                    ];
                    case.push(arena.with_kid(branch, branch.kids().len() - 1, arena.tree(Tag::Stmts, self.pos, &body)));
                }
                stmts.push(arena.like(member, &case));
            }
        }
        arena.tree(Tag::Stmts, self.pos, &stmts)
    }
}
