//! Finds the token at a column. The parser records only where a node starts, so its end comes from the text.

use std::ops::Range;

/// Parsed trees hold columns modulo this.
const COLUMN_PERIOD: usize = 1024;

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_operator(byte: u8) -> bool {
    b"=+-*/<>@$~&%|!?^.:\\".contains(&byte)
}

/// The bytes of `line` to underline for a node at `column`; empty if the line is too short.
pub fn span(line: &[u8], column: usize) -> Range<usize> {
    let start: usize = unwrap_column(line, column);
    let Some(&first) = line.get(start) else { return column..column };
    let follows_word: bool = start > 0 && is_word(line[start - 1]);
    // A call sits at its parenthesis and a field access at its dot, but the reader looks for the name.
    if first == b'(' && follows_word {
        return start - line[..start].iter().rev().take_while(|&&byte| is_word(byte)).count()..start;
    }
    if first == b'.' && line.get(start + 1).is_some_and(|&next| is_word(next)) {
        return start + 1..run_end(line, start + 1, is_word);
    }
    start..token_end(line, start)
}

/// The first of the columns that `column` may stand for at which a token starts.
fn unwrap_column(line: &[u8], column: usize) -> usize {
    if line.len() <= column + COLUMN_PERIOD {
        return column;
    }
    let mut at: usize = 0;
    while at < line.len() {
        if at % COLUMN_PERIOD == column && !b" \t,;)]}".contains(&line[at]) {
            return at;
        }
        at = if b"([{".contains(&line[at]) { at + 1 } else { token_end(line, at) };
    }
    column
}

fn run_end(line: &[u8], start: usize, belongs: fn(u8) -> bool) -> usize {
    start + line[start..].iter().take_while(|&&byte| belongs(byte)).count()
}

fn token_end(line: &[u8], start: usize) -> usize {
    match line[start..] {
        [b'0'..=b'9', ..] => number_end(line, start),
        [b'-', b'0'..=b'9', ..] if start == 0 || b" \t,;([{".contains(&line[start - 1]) => number_end(line, start + 1),
        [b'r' | b'R', b'"', ..] => raw_string_end(line, start + 1),
        [b'"', b'"', b'"', ..] => raw_string_end(line, start),
        [b'"' | b'\'' | b'`', ..] => quoted_end(line, start),
        [b'(' | b'[' | b'{', ..] => bracket_end(line, start),
        [first, ..] if is_word(first) => run_end(line, start, is_word),
        [first, ..] if is_operator(first) => run_end(line, start, is_operator),
        _ => start + 1,
    }
}

fn number_end(line: &[u8], start: usize) -> usize {
    let is_decimal: bool = !matches!(line[start..], [b'0', b'x' | b'X', ..]);
    let mut end: usize = run_end(line, start, is_word);
    loop {
        let goes_on: bool = match line[end..] {
            [b'.', next, ..] => next.is_ascii_digit(),
            [b'+' | b'-', next, ..] => is_decimal && matches!(line[end - 1], b'e' | b'E') && next.is_ascii_digit(),
            [b'\'', next, ..] => next.is_ascii_alphabetic(),
            _ => false,
        };
        if !goes_on {
            return end;
        }
        end = run_end(line, end + 1, is_word);
    }
}

fn quoted_end(line: &[u8], start: usize) -> usize {
    let quote: u8 = line[start];
    let mut at: usize = start + 1;
    while at < line.len() && line[at] != quote {
        at += if line[at] == b'\\' && quote != b'`' { 2 } else { 1 };
    }
    line.len().min(at + 1)
}

/// The end of a string in which a backslash means nothing, whose first quote is at `start`.
fn raw_string_end(line: &[u8], start: usize) -> usize {
    if line[start..].starts_with(b"\"\"\"") {
        let close: Option<usize> = memchr::memmem::find(&line[start + 3..], b"\"\"\"");
        return close.map_or(line.len(), |offset| run_end(line, start + 3 + offset, |byte| byte == b'"'));
    }
    let mut at: usize = start + 1;
    loop {
        match line[at..] {
            [] => return at,
            [b'"', b'"', ..] => at += 2,
            [b'"', ..] => return at + 1,
            _ => at += 1,
        }
    }
}

/// The end of the group that opens at `start`, or of its opening bracket if it closes on a later line.
fn bracket_end(line: &[u8], start: usize) -> usize {
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(&byte) = line.get(at) {
        match byte {
            b'(' | b'[' | b'{' => (at, depth) = (at + 1, depth + 1),
            b')' | b']' | b'}' if depth == 1 => return at + 1,
            b')' | b']' | b'}' => (at, depth) = (at + 1, depth - 1),
            b'#' => break,
            _ => at = token_end(line, at),
        }
    }
    start + 1
}

#[cfg(test)]
mod tests {
    use super::span;

    fn token(line: &str, column: usize) -> &str {
        &line[span(line.as_bytes(), column)]
    }

    #[test]
    fn whole_tokens() {
        for text in [
            "größe",
            "`a b`",
            "-5",
            "1_000'i16",
            "1.5e-3",
            "0xFE",
            "'\\''",
            r#""a\"b""#,
            r#"r"a""\""#,
            r#""""a"b""""#,
            "..<",
            "[1, (2, \")\")]",
        ] {
            assert_eq!(token(&format!("x = {text} # rest"), 4), text);
        }
    }

    #[test]
    fn numbers_stop_before_operators() {
        assert_eq!(token("1..2", 0), "1");
        assert_eq!(token("a-1", 1), "-");
        assert_eq!(token("0xE+1", 0), "0xE");
    }

    #[test]
    fn calls_and_fields_show_their_names() {
        assert_eq!(token("echo item.price(3)", 9), "price");
        assert_eq!(token("echo item.price(3)", 15), "price");
    }

    #[test]
    fn unclosed_tokens_stay_on_their_line() {
        assert_eq!(token("x = [1,", 4), "[");
        assert_eq!(token("x = \"\"\"text", 4), "\"\"\"text");
        assert_eq!(span(b"x", 7), 7..7);
    }

    #[test]
    fn wrapped_columns_are_found_again() {
        let line = format!("let s = \"{}\" & missing", "a".repeat(1500));
        assert_eq!(token(&line, line.find("missing").unwrap() % 1024), "missing");
    }
}
