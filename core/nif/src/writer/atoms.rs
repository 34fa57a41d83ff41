//! The text of atoms and of positions.

use crate::escape::{BASE_62, CONTROL, DOT, NO_START, SPACE, escape};
use crate::{Name, Node, Pools, Sym, SymParts, Tag, float_text};

/// A symbol, without its suffix if it belongs to `own_module`.
pub fn symbol(out: &mut Vec<u8>, pools: &Pools, sym: Sym, own_module: Name) {
    let (names, parts): (_, SymParts) = (&pools.names, pools.symbols.parts(sym));
    escape(out, names.bytes(parts.base), NO_START, CONTROL | SPACE);
    if parts.number != SymParts::UNNUMBERED {
        out.push(b'.');
        out.extend_from_slice(itoa::Buffer::new().format(parts.number).as_bytes());
    }
    if parts.instance != Name::EMPTY_TEXT {
        out.push(b'.');
        escape(out, names.bytes(parts.instance), 0, CONTROL | SPACE);
    }
    if parts.module != Name::EMPTY_TEXT {
        out.push(b'.');
        if parts.module != own_module {
            escape(out, names.bytes(parts.module), 0, CONTROL | SPACE);
        }
    }
}

/// An identifier or a literal.
pub fn other(out: &mut Vec<u8>, pools: &Pools, atom: Node<'_>) {
    let (names, bits) = (&pools.names, atom.bits());
    match atom.tag() {
        Tag::Ident => escape(out, names.bytes(Name::from_index(bits as u32)), NO_START, CONTROL | DOT | SPACE),
        Tag::IntLit => out.extend_from_slice(itoa::Buffer::new().format(bits as i64).as_bytes()),
        Tag::UIntLit => {
            out.extend_from_slice(itoa::Buffer::new().format(bits).as_bytes());
            out.push(b'u');
        }
        Tag::FloatLit => match float_text(f64::from_bits(bits)).as_str() {
            "inf" => out.extend_from_slice(b"(inf)"),
            "-inf" => out.extend_from_slice(b"(neginf)"),
            "nan" => out.extend_from_slice(b"(nan)"),
            digits => out.extend_from_slice(digits.to_uppercase().as_bytes()),
        },
        Tag::StrLit => quote(out, b'"', names.bytes(Name::from_index(bits as u32))),
        _ => quote(out, b'\'', &[bits as u8]),
    }
}

pub fn quote(out: &mut Vec<u8>, mark: u8, text: &[u8]) {
    out.push(mark);
    escape(out, text, 0, CONTROL);
    out.push(mark);
}

/// The text of a column and a line, or of their differences, as a little-endian word with its length.
/// Both are below 62 squared in size.
#[inline(always)]
pub fn packed_position(column: i32, line: i32, needs_line: bool) -> (u64, u32) {
    let digits = |value: i32| -> (u64, u32) {
        let (magnitude, digit) = (value.unsigned_abs() as usize, |digit: usize| u64::from(BASE_62[digit % 62]));
        if magnitude < 62 {
            (digit(magnitude), u32::from(magnitude > 0))
        } else {
            (digit(magnitude / 62) | digit(magnitude) << 8, 2)
        }
    };
    let (text, length) = digits(column);
    let (mut word, length) = (u64::from(if column < 0 { b'~' } else { b'@' }) | text << 8, length + 1);
    if line == 0 && !needs_line {
        return (word, length);
    }
    word &= (1 << (8 * length)) - 1;
    let (comma, comma_length): (u64, u32) =
        if line < 0 { (u16::from_le_bytes(*b",~").into(), 2) } else { (b','.into(), 1) };
    let (text, line_length) = digits(line);
    (word | (comma | text << (8 * comma_length)) << (8 * length), length + comma_length + line_length)
}

/// As `packed_position`, for a line of any size.
pub fn position(out: &mut Vec<u8>, column: i32, line: i64, needs_line: bool) {
    let (high, low) = (line / (62 * 62), line % (62 * 62));
    if high == 0 {
        let (word, length) = packed_position(column, low as i32, needs_line);
        return out.extend_from_slice(&word.to_le_bytes()[..length as usize]);
    }
    position(out, column, high, true);
    out.extend([low.abs() / 62, low.abs() % 62].map(|digit| BASE_62[digit as usize]));
}
