//! Reading values out of memory by their types, and the layout of strings.

use std::borrow::Cow;

use aowlsem_ir::{Classify, Local, Syntax};
use aowlsem_nif::{Node, Sym, Tag};

use crate::failure::{Outcome, fault};
use crate::ir::Width;
use crate::machine::{Machine, State};
use crate::types::{Field, Part, Record, Shape, Ty, TypeInfo};

/// A string is two words. Its first byte is its length if the text follows that, and this for a long literal,
/// whose second word points to its length, two more words, and its text.
const LITERAL_MARK: u8 = 254;
const LONG_HEADER_WORDS: usize = 3;

/// One level of a value.
pub enum View<'a> {
    Void,
    Bool(bool),
    Char(u8),
    Int(i64),
    UInt(u64),
    Float(f64),
    /// The member, if it has one with this ordinal.
    Enum(Option<Sym>, i64),
    Text(Vec<u8>),
    Set {
        element: Ty,
        ordinals: Vec<u64>,
    },
    List {
        is_seq: bool,
        element: Ty,
        start: u64,
        count: u64,
    },
    /// The fields that it has, each with its address and how many generations it is inherited through.
    Record {
        name: Option<Sym>,
        fields: Vec<(&'a Field<'a>, u64, u32)>,
    },
    Nil,
    /// The value's dynamic type and its address.
    Ref {
        cell: u64,
        ty: Ty,
        address: u64,
    },
    Borrow(Ty, u64),
    Pointer,
    Routine(Option<Sym>),
}

impl State<'_> {
    pub fn static_string(&mut self, text: &[u8]) -> Outcome<u64> {
        let (word, width) = (self.types.word as usize, self.types.word_width());
        let string: u64 = self.memory.allocate_static(2 * word, word)?;
        if self.types.has_plain_strings {
            let data: u64 = self.memory.allocate_static(text.len() + 1, 1)?;
            self.memory.write(data, text)?;
            self.memory.store(width, string, text.len() as u64)?;
            return self.memory.store(width, string + word as u64, data).map(|()| string);
        }
        let is_long: bool = text.len() >= word;
        self.memory.write(string, &[if is_long { LITERAL_MARK } else { text.len() as u8 }])?;
        self.memory.write(string + 1, &text[..text.len().min(word - 1)])?;
        if is_long {
            let long: u64 = self.memory.allocate_static(LONG_HEADER_WORDS * word + text.len() + 1, word)?;
            self.memory.store(width, long, text.len() as u64)?;
            self.memory.write(long + (LONG_HEADER_WORDS * word) as u64, text)?;
            self.memory.store(width, string + word as u64, long)?;
        }
        Ok(string)
    }

    pub fn string_at(&self, string: u64) -> Outcome<Cow<'_, [u8]>> {
        let (word, width) = (u64::from(self.types.word), self.types.word_width());
        if self.types.has_plain_strings {
            return self
                .memory
                .bytes(self.memory.load(width, string + word)?, self.memory.load(width, string)? as usize);
        }
        let length: u64 = self.memory.load(Width::U8, string)?;
        if length <= 2 * word - 2 {
            return self.memory.bytes(string + 1, length as usize);
        }
        let long: u64 = self.memory.load(width, string + word)?;
        let length: u64 = self.memory.load(width, long)?;
        self.memory.bytes(long + LONG_HEADER_WORDS as u64 * word, length as usize)
    }
}

impl<'a> Machine<'_, 'a> {
    pub fn view(&mut self, ty: Ty, address: u64) -> Outcome<View<'a>> {
        let info: TypeInfo<'a> = self.state.types[ty];
        Ok(match info.shape {
            Shape::Void => View::Void,
            Shape::Array { element, count, .. } => {
                View::List { is_seq: false, element, start: address, count: count.into() }
            }
            Shape::Record(_) if self.state.types.is_string(ty) => {
                View::Text(self.state.string_at(address)?.into_owned())
            }
            Shape::Record(record) => self.view_record(ty, record, address)?,
            Shape::Set(element) => {
                let bytes = self.state.memory.bytes(address, info.size as usize)?;
                let is_member = |&bit: &u64| bytes[bit as usize / 8] >> (bit % 8) & 1 != 0;
                View::Set { element, ordinals: (0..u64::from(info.size) * 8).filter(is_member).collect() }
            }
            _ => {
                let width: Width = info.width().unwrap_or(self.state.types.word_width());
                self.view_scalar(ty, self.state.memory.load(width, address)?)?
            }
        })
    }

    pub fn view_scalar(&mut self, ty: Ty, bits: u64) -> Outcome<View<'a>> {
        let info: TypeInfo<'a> = self.state.types[ty];
        let bits: u64 = info.width().map_or(bits, |width| width.extend(bits));
        Ok(match info.shape {
            Shape::Bool => View::Bool(bits != 0),
            Shape::Char => View::Char(bits as u8),
            Shape::Int { signed: true } => View::Int(bits as i64),
            Shape::Int { signed: false } => View::UInt(bits),
            Shape::Float if info.size == 4 => View::Float(f32::from_bits(bits as u32).into()),
            Shape::Float => View::Float(f64::from_bits(bits)),
            Shape::Enum { body, .. } => {
                let is_it =
                    |member: &&Node<'a>| Local::of(**member).value.kid(0).ordinal().is_some_and(|n| n as u64 == bits);
                View::Enum(body.enum_members().iter().find(is_it).and_then(|member| member.declared_sym()), bits as i64)
            }
            _ if bits == 0 => View::Nil,
            Shape::CString => View::Text(self.state.memory.c_string(bits)?),
            Shape::Borrow(_) => View::Borrow(self.pointee(ty)?, bits),
            Shape::Ref(_) => {
                let ty: Ty = self.pointee(ty)?;
                let address: u64 = bits.wrapping_add(self.state.types.ref_header(ty).into());
                View::Ref { cell: bits, ty: self.dynamic_type(ty, address)?, address }
            }
            Shape::Routine(_) | Shape::Closure(_) => View::Routine(
                self.state.function_at(bits).ok().and_then(|function| self.state.functions[function].routine()),
            ),
            _ => View::Pointer,
        })
    }

    fn dynamic_type(&mut self, ty: Ty, object: u64) -> Outcome<Ty> {
        if !self.state.types.has_class(ty) {
            return Ok(ty);
        }
        let table: u64 = self.state.memory.load(self.state.types.word_width(), object)?;
        Ok(self.state.statics.classes.iter().find(|(_, address)| **address == table).map_or(ty, |(&class, _)| class))
    }

    fn view_record(&mut self, ty: Ty, record: &'a Record<'a>, address: u64) -> Outcome<View<'a>> {
        let generic: Option<Sym> = record.name.map(|name| self.program().generic_origin(name));
        if let (Some(Sym::SEQ | Sym::OPEN_ARRAY), [first, second]) = (generic, record.fields) {
            let (data, length) =
                if self.state.types[first.ty].is_pointer() { (first, second) } else { (second, first) };
            let load = |field: &Field<'a>| {
                self.state.memory.load(self.state.types.word_width(), address + u64::from(field.offset))
            };
            let (start, count, array) = (load(data)?, load(length)?, self.pointee(data.ty)?);
            let Shape::Array { element, .. } = self.state.types[array].shape else {
                return fault("a seq has no elements");
            };
            let size: u64 = count.saturating_mul(self.state.types[element].size.max(1).into());
            self.state.memory.bytes(start, size as usize)?;
            return Ok(View::List { is_seq: generic == Some(Sym::SEQ), element, start, count });
        }
        let mut fields: Vec<(&'a Field<'a>, u64, u32)> = Vec::new();
        for (depth, ancestor) in self.state.types.lineage(ty).into_iter().enumerate().rev() {
            let Some(record) = self.state.types[ancestor].record() else { continue };
            let mut present: Vec<&'a Field<'a>> = Vec::new();
            self.add_present_fields(record, record.parts, address, &mut present)?;
            fields.extend(present.into_iter().map(|field| (field, address + u64::from(field.offset), depth as u32)));
        }
        Ok(View::Record { name: record.name, fields })
    }

    fn add_present_fields(
        &mut self,
        record: &'a Record<'a>,
        parts: &[Part<'a>],
        address: u64,
        fields: &mut Vec<&'a Field<'a>>,
    ) -> Outcome<()> {
        for &part in parts {
            let (Part::Field(index) | Part::Variant { selector: index, .. }) = part;
            let field: &'a Field<'a> = &record.fields[index];
            fields.push(field);
            let Part::Variant { branches, .. } = part else { continue };
            let width: Width = self.state.types[field.ty].width().unwrap_or(Width::U8);
            let selector = self.state.memory.load(width, address + u64::from(field.offset))? as i64;
            let is_chosen = |(ranges, _): &&(Node<'a>, _)| {
                ranges.is_empty() || ranges.kids().iter().any(|&choice| self.admits(choice, selector.into()))
            };
            if let Some(&(_, parts)) = branches.iter().find(is_chosen) {
                self.add_present_fields(record, parts, address, fields)?;
            }
        }
        Ok(())
    }

    fn admits(&mut self, choice: Node<'a>, value: i128) -> bool {
        let [first, last] = choice.ends();
        self.ordinal_of(first).zip(self.ordinal_of(last)).is_some_and(|(first, last)| (first..=last).contains(&value))
    }

    fn ordinal_of(&mut self, node: Node<'a>) -> Option<i128> {
        match node.tag() {
            Tag::Sym => self.program().local_decl(node).and_then(|decl| self.ordinal_of(decl.value)),
            Tag::Suffixed | Tag::Tup => self.ordinal_of(node.kid(0)),
            _ if node.is_conversion() => self.ordinal_of(node.kid(1)),
            _ => node.ordinal(),
        }
    }
}
