//! `snprintf` and `strtod`, for where the C library cannot be reached.

use super::take;
use crate::failure::{Outcome, unsupported};
use crate::ir::Width;
use crate::memory::Memory;

/// The greatest width or precision.
const MAX_FIELD: usize = 10_000;

struct Directive<'f> {
    flags: &'f [u8],
    width: usize,
    precision: Option<usize>,
    is_long: bool,
    conversion: u8,
}

fn span<'f>(text: &mut &'f [u8], is_member: impl Fn(&u8) -> bool) -> &'f [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| is_member(byte)).count());
    *text = rest;
    taken
}

impl<'f> Directive<'f> {
    /// Reads what follows a `%`.
    fn parse(text: &mut &'f [u8], next_arg: &mut impl FnMut() -> u64) -> Self {
        let mut number = |text: &mut &'f [u8]| match span(text, |&byte| byte == b'*' || byte.is_ascii_digit()) {
            b"*" => usize::try_from(next_arg() as i32).ok(),
            digits => Some(
                digits.iter().fold(0usize, |n, digit| n.saturating_mul(10).saturating_add(usize::from(digit & 15))),
            ),
        };
        let flags: &[u8] = span(text, |byte| b"-+ #0".contains(byte));
        let width: usize = number(text).unwrap_or(0);
        let precision: Option<usize> = if span(text, |&byte| byte == b'.').is_empty() { None } else { number(text) };
        let is_long: bool = span(text, |byte| b"hlzjt".contains(byte)).iter().any(|&size| size != b'h');
        Directive { flags, width, precision, is_long, conversion: text.split_off_first().copied().unwrap_or(0) }
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let sign = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")].into_iter().find(|sign| sign.0);
        sign.map_or("", |sign| sign.1)
    }

    fn integer(&self, arg: u64) -> (&'static str, String) {
        let is_signed: bool = matches!(self.conversion, b'd' | b'i');
        let value: u64 = if self.is_long { arg } else { Width::of(4, is_signed).extend(arg) };
        let width: usize = self.precision.unwrap_or(1);
        match self.conversion {
            b'x' | b'X' => (if self.has(b'#') && value != 0 { "0x" } else { "" }, format!("{value:0width$x}")),
            b'o' => ("", format!("{value:0width$o}")),
            b'u' => ("", format!("{value:0width$}")),
            _ => (self.sign((value as i64) < 0), format!("{:0width$}", (value as i64).unsigned_abs())),
        }
    }

    /// The digits of a float that is not negative.
    fn float(&self, value: f64) -> String {
        if !value.is_finite() {
            return (if value.is_nan() { "nan" } else { "inf" }).to_owned();
        }
        let scientific = |decimals: usize| {
            let text: String = format!("{value:.decimals$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (digits.to_owned(), exponent.parse::<i64>().ok())
        };
        let precision: usize = self.precision.unwrap_or(6);
        let (mut digits, exponent) = match self.conversion.to_ascii_lowercase() {
            b'f' => (format!("{value:.precision$}"), None),
            b'e' => scientific(precision),
            _ => match scientific(precision.max(1) - 1) {
                (_, Some(exponent)) if (-4..precision.max(1) as i64).contains(&exponent) => {
                    (format!("{value:.*}", (precision.max(1) as i64 - 1 - exponent) as usize), None)
                }
                other => other,
            },
        };
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        } else if !self.has(b'#') && self.conversion.eq_ignore_ascii_case(&b'g') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        exponent.map_or(digits.clone(), |exponent| format!("{digits}e{exponent:+03}"))
    }

    fn render(&self, memory: &Memory, arg: u64) -> Outcome<Vec<u8>> {
        let (prefix, mut body): (&str, Vec<u8>) = match self.conversion.to_ascii_lowercase() {
            _ if self.width.max(self.precision.unwrap_or(0)) > MAX_FIELD => return unsupported("a format is too wide"),
            b'd' | b'i' | b'u' | b'x' | b'o' => (self.integer(arg).0, self.integer(arg).1.into()),
            b'f' | b'e' | b'g' => (self.sign((arg as i64) < 0), self.float(f64::from_bits(arg).abs()).into()),
            b'c' => ("", vec![arg as u8]),
            b's' => ("", memory.c_string(arg)?.into_iter().take(self.precision.unwrap_or(usize::MAX)).collect()),
            other => return unsupported(format!("the engines do not have the format `%{}`", other.escape_ascii())),
        };
        let padding: usize = self.width.saturating_sub(prefix.len() + body.len());
        body = match (self.has(b'-'), self.has(b'0')) {
            (true, _) => [prefix.as_bytes(), &body, &vec![b' '; padding]].concat(),
            (_, true) => [prefix.as_bytes(), &vec![b'0'; padding], &body].concat(),
            _ => [&vec![b' '; padding], prefix.as_bytes(), &body].concat(),
        };
        Ok(if self.conversion.is_ascii_uppercase() { body.to_ascii_uppercase() } else { body })
    }
}

fn format(memory: &Memory, mut text: &[u8], args: &[u64]) -> Outcome<Vec<u8>> {
    let mut args = args.iter().copied();
    let mut next_arg = || args.next().unwrap_or(0);
    let mut out: Vec<u8> = Vec::new();
    loop {
        out.extend_from_slice(span(&mut text, |&byte| byte != b'%'));
        if text.split_off_first().is_none() {
            return Ok(out);
        }
        match Directive::parse(&mut text, &mut next_arg) {
            Directive { conversion: b'%', .. } => out.push(b'%'),
            directive => out.extend(directive.render(memory, next_arg())?),
        }
    }
}

pub fn snprintf(memory: &mut Memory, args: &[u64]) -> Outcome<u64> {
    let [buffer, capacity, pattern] = take(args)?;
    let mut text: Vec<u8> = format(memory, &memory.c_string(pattern)?, &args[3..])?;
    let length = text.len() as u64;
    if capacity > 0 {
        text.truncate(capacity as usize - 1);
        text.push(0);
        memory.write(buffer, &text)?;
    }
    Ok(length)
}

pub fn strtod(memory: &mut Memory, pointer: Width, args: &[u64]) -> Outcome<u64> {
    let [start, end_address] = take(args)?;
    let text: Vec<u8> = memory.c_string(start)?;
    let mut rest: &[u8] = text.trim_ascii_start();
    let skipped: usize = text.len() - rest.len();
    let token: &[u8] = span(&mut rest, |byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte));
    let parse =
        |length: usize| Some((std::str::from_utf8(&token[..length]).ok()?.parse::<f64>().ok()?, skipped + length));
    let (value, length) = (1..=token.len()).rev().find_map(parse).unwrap_or((0.0, 0));
    if end_address != 0 {
        memory.store(pointer, end_address, start + length as u64)?;
    }
    Ok(value.to_bits())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_as_c_does() {
        let memory = Memory::new(0, 8, false).unwrap();
        let check = |pattern: &str, args: &[u64], wanted: &str| {
            assert_eq!(String::from_utf8(format(&memory, pattern.as_bytes(), args).unwrap()).unwrap(), wanted);
        };
        let float = f64::to_bits;
        check("%d:%02d|%-4x|%lld%%", &[u32::MAX.into(), 5, 255, 1 << 40], "-1:05|ff  |1099511627776%");
        check("%#.*f %#.*f %f", &[0, float(2.5), 2, float(-0.125), float(1.0)], "2. -0.12 1.000000");
        check("%e %.0E", &[float(1234.5), float(0.00051)], "1.234500e+03 5E-04");
        check(
            "%g %g %g %#.3g %g",
            &[float(1e5), float(1e6), float(0.0001), float(1.0), float(0.0)],
            "100000 1e+06 0.0001 1.00 0",
        );
    }
}
