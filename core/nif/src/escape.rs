//! Which bytes are special in NIF text, and how they are escaped.

/// Ends a name.
pub const DELIMITER: u8 = 1;
/// Is escaped wherever it occurs.
pub const CONTROL: u8 = 2;
/// Is escaped at the start of a name.
pub const NO_START: u8 = 4;
pub const DOT: u8 = 8;
pub const SPACE: u8 = 16;
pub const BACKSLASH: u8 = 32;

pub const BASE_62: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

static CLASSES: [u8; 256] = {
    let mut classes = [0u8; 256];
    let mut index: usize = 0;
    while index < 256 {
        classes[index] = match index as u8 {
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'~' | b'#' | b'\'' | b'"' | b':' | b'@' => DELIMITER | CONTROL,
            b'\n' | b'\t' | b'\r' => DELIMITER | CONTROL,
            b' ' => DELIMITER | SPACE,
            b'\\' => CONTROL | BACKSLASH,
            b'.' => NO_START | DOT,
            b'0'..=b'9' | b'+' | b'-' => NO_START,
            0..32 => CONTROL,
            _ => 0,
        };
        index += 1;
    }
    classes
};

#[inline]
pub fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

/// Appends `text`, escaping the bytes of the classes `special`, and the first byte also for `special_first`.
pub fn escape(out: &mut Vec<u8>, text: &[u8], special_first: u8, special: u8) {
    let mut special_here: u8 = special | special_first;
    if text.iter().fold(0, |classes, &byte| classes | class(byte)) & special == 0
        && text.first().is_none_or(|&first| class(first) & special_first == 0)
    {
        return out.extend_from_slice(text);
    }
    for &byte in text {
        if class(byte) & special_here == 0 {
            out.push(byte);
        } else {
            let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
            out.extend_from_slice(&[b'\\', digit(byte >> 4), digit(byte & 15)]);
        }
        special_here = special;
    }
}

pub type Unescaped = smallvec::SmallVec<[u8; 64]>;

/// The bytes that `text` stands for; none if an escape is malformed.
pub fn unescape(mut text: &[u8]) -> Option<Unescaped> {
    let mut bytes = Unescaped::new();
    loop {
        let (byte, rest): (u8, &[u8]) = match text {
            [] => return Some(bytes),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b'|', rest @ ..] => (b'\\', rest),
            [b'\\', b'^', rest @ ..] => (b'"', rest),
            [b'\\', high, low, rest @ ..] => {
                ((char::from(*high).to_digit(16)? << 4 | char::from(*low).to_digit(16)?) as u8, rest)
            }
            [b'\\', ..] => return None,
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}
