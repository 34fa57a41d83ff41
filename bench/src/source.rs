//! Parsed NIF that is written without a parser.

/// A generated module.
#[derive(Clone)]
pub struct Source {
    /// Its file name.
    pub path: String,
    pub parsed: String,
    /// The parser's list of its imports.
    pub dependencies: String,
    /// How many lines it would have in Nimony.
    pub lines: usize,
}

impl Source {
    /// In `statements`, which have no positions, a line break before a tree puts that tree on a new source line.
    pub fn new(path: &str, imports: &[String], statements: &str) -> Source {
        let imports: String = imports.iter().map(|module| format!("\n(import {module})")).collect();
        let (body, lines) = with_positions(&[&imports, statements].concat());
        Source {
            path: path.to_owned(),
            parsed: format!("(.nif27)\n(stmts@,1,{path}{body})"),
            dependencies: format!("(.nif27)\n(stmts{imports})"),
            lines,
        }
    }
}

/// The text with a position on each tree that starts a line, and the number of lines.
fn with_positions(text: &str) -> (String, usize) {
    let (mut placed, mut line) = (String::new(), 1);
    let mut open_lines: Vec<usize> = vec![line];
    for piece in text.split_inclusive(['(', ')']) {
        let parent_line: usize = open_lines[open_lines.len().saturating_sub(2)];
        if placed.ends_with("\n(") {
            let (tag, rest) = piece.split_at(piece.find([' ', '\n', ')']).expect("a tag ends"));
            placed.extend([tag, "@,", &base62(line - parent_line), rest]);
        } else {
            placed.push_str(piece);
        }
        if piece.ends_with("\n(") {
            line += 1;
            open_lines.push(line);
        } else if piece.ends_with('(') {
            open_lines.push(open_lines[open_lines.len() - 1]);
        } else if piece.ends_with(')') {
            open_lines.pop();
        }
    }
    (placed, line)
}

fn base62(number: usize) -> String {
    const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let mut text: String = if number < 62 { String::new() } else { base62(number / 62) };
    text.push(DIGITS[number % 62].into());
    text
}
