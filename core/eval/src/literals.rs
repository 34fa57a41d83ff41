//! A computed value as the literal that stands for it in checked code.

use aowlsem_nif::{Arena, Name, Node, Pos, Tag};

use crate::failure::{Outcome, invalid};
use crate::machine::{Machine, with_stack};
use crate::types::{Shape, Ty};
use crate::values::View;

/// A constant may have this many members in all, and nest this deeply.
const MAX_MEMBERS: u64 = 2 << 20;
const MAX_DEPTH: usize = 1_000;
/// This much of a string takes about the memory of one member.
const TEXT_BYTES_PER_MEMBER: u64 = 64;

pub struct LiteralReader<'r, 'm, 'a> {
    machine: &'r mut Machine<'m, 'a>,
    arena: Arena<'a>,
    members_left: u64,
    depth: usize,
}

impl<'r, 'm, 'a> LiteralReader<'r, 'm, 'a> {
    pub fn new(machine: &'r mut Machine<'m, 'a>) -> Self {
        LiteralReader { arena: machine.program().arena, machine, members_left: MAX_MEMBERS, depth: 0 }
    }

    /// The value at `address`, whose type is written `spelling`.
    pub fn read(&mut self, spelling: Node<'a>, address: u64) -> Outcome<Node<'a>> {
        if self.depth == MAX_DEPTH {
            return invalid(format!("a constant nests more than {MAX_DEPTH} deep"));
        }
        let ty: Ty = self.machine.resolve(spelling)?;
        let view: View<'a> = self.machine.view(ty, address)?;
        self.depth += 1;
        let literal: Outcome<Node<'a>> = with_stack(|| self.literal(spelling, view));
        self.depth -= 1;
        literal
    }

    fn tree(&self, tag: Tag, kids: &[Node<'a>]) -> Node<'a> {
        self.arena.tree(tag, Pos::NONE, kids)
    }

    fn typed(&self, tag: Tag, spelling: Node<'a>, members: &[Node<'a>]) -> Node<'a> {
        self.arena.joined(tag, Pos::NONE, &[self.arena.moved_to(spelling, Pos::NONE)], members)
    }

    fn text(&mut self, text: impl AsRef<[u8]>) -> Node<'a> {
        let name: Name = self.machine.program().intern(text);
        Node::string(name, Pos::NONE)
    }

    fn suffixed(&mut self, value: Node<'a>, suffix: &str) -> Node<'a> {
        let suffix: Node<'a> = self.text(suffix);
        self.tree(Tag::Suffixed, &[value, suffix])
    }

    fn literal(&mut self, spelling: Node<'a>, view: View<'a>) -> Outcome<Node<'a>> {
        let structure: Node<'a> = self.machine.program().structure(spelling);
        if structure.is(Tag::Distinct) {
            let inner: Node<'a> = self.literal(structure.kid(0), view)?;
            return Ok(self.typed(Tag::DistinctConv, spelling, &[inner]));
        }
        let ty: Ty = self.machine.resolve(spelling)?;
        let (shape, bits) = (self.machine.state.types[ty].shape, self.machine.state.types[ty].size.saturating_mul(8));
        Ok(match view {
            View::Bool(value) => Node::bool(value, Pos::NONE),
            View::Char(value) => Node::char(value, Pos::NONE),
            View::Int(value) => self.suffixed(Node::int(value, Pos::NONE), &format!("i{bits}")),
            View::UInt(value) => self.suffixed(Node::uint(value, Pos::NONE), &format!("u{bits}")),
            View::Float(value) if bits == 32 => self.suffixed(Node::any_float(value, Pos::NONE), "f32"),
            View::Float(value) => Node::any_float(value, Pos::NONE),
            View::Enum(Some(member), _) | View::Routine(Some(member)) if !matches!(shape, Shape::Closure(_)) => {
                Node::sym(member, Pos::NONE)
            }
            View::Enum(_, ordinal) => self.typed(Tag::Conv, spelling, &[Node::int(ordinal, Pos::NONE)]),
            View::Text(text) => {
                self.count_members(text.len() as u64 / TEXT_BYTES_PER_MEMBER)?;
                let text: Node<'a> = self.text(text);
                if let Shape::CString = shape { self.suffixed(text, "C") } else { text }
            }
            View::Nil => self.typed(Tag::Nil, spelling, &[]),
            View::Set { element, ordinals } => {
                self.count_members(ordinals.len() as u64)?;
                let member = |&ordinal: &u64| {
                    let view: View<'a> = self.machine.view_scalar(element, ordinal)?;
                    self.literal(structure.kid(0), view)
                };
                let members: Vec<Node<'a>> = ordinals.iter().map(member).collect::<Outcome<_>>()?;
                self.typed(Tag::SetConstr, spelling, &members)
            }
            View::List { element, start, count, .. } if structure.is(Tag::Array) => {
                let members: Vec<Node<'a>> = self.elements(structure.kid(0), element, start, count)?;
                self.typed(Tag::ArrayConstr, spelling, &members)
            }
            View::List { is_seq: true, element, start, count } => self.seq(spelling, element, start, count)?,
            View::Record { name, fields } => {
                self.count_members(fields.len() as u64)?;
                let mut members: Vec<Node<'a>> = Vec::new();
                for (field, address, depth) in fields {
                    let value: Node<'a> = self.read(field.spelling, address)?;
                    let depth: Node<'a> = if depth == 0 { Node::NOTHING } else { Node::int(depth.into(), Pos::NONE) };
                    members.push(
                        field.sym.map_or(value, |sym| self.tree(Tag::Kv, &[Node::sym(sym, Pos::NONE), value, depth])),
                    );
                }
                self.typed(if name.is_some() { Tag::ObjectConstr } else { Tag::TupleConstr }, spelling, &members)
            }
            View::Void => Node::EMPTY,
            _ => {
                let shown: String = self.machine.program().show_type(spelling);
                return invalid(format!(
                    "a constant cannot hold a `{shown}`, which points to memory of the evaluation"
                ));
            }
        })
    }

    fn count_members(&mut self, count: u64) -> Outcome<()> {
        let Some(left) = self.members_left.checked_sub(count) else {
            return invalid(format!("a constant has more than {MAX_MEMBERS} members"));
        };
        self.members_left = left;
        Ok(())
    }

    fn elements(&mut self, spelling: Node<'a>, element: Ty, start: u64, count: u64) -> Outcome<Vec<Node<'a>>> {
        self.count_members(count)?;
        let size = u64::from(self.machine.state.types[element].size);
        (0..count).map(|index| self.read(spelling, start + index * size)).collect()
    }

    /// A seq is its real fields, with the data as the address of an array.
    fn seq(&mut self, spelling: Node<'a>, element: Ty, start: u64, count: u64) -> Outcome<Node<'a>> {
        let ty: Ty = self.machine.resolve(spelling)?;
        let mut members: Vec<Node<'a>> = Vec::new();
        for field in self.machine.state.types[ty].record().map_or(&[][..], |record| record.fields) {
            let value: Node<'a> = match field.spelling.tag() {
                Tag::Ptr if count == 0 => self.typed(Tag::Nil, field.spelling, &[]),
                Tag::Ptr => {
                    let array: Node<'a> = field.spelling.kid(0);
                    let elements: Vec<Node<'a>> = self.elements(array.kid(0), element, start, count)?;
                    self.tree(Tag::Addr, &[self.typed(Tag::ArrayConstr, array, &elements)])
                }
                _ => self.literal(field.spelling, View::Int(count as i64))?,
            };
            members.extend(field.sym.map(|sym| self.tree(Tag::Kv, &[Node::sym(sym, Pos::NONE), value])));
        }
        Ok(self.typed(Tag::ObjectConstr, spelling, &members))
    }
}
