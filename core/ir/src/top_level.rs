//! The part of a checked module that runs when a program starts.

use aowlsem_nif::{Arena, Name, Node, Pools, ReadError, Reader};

/// Declarations that run no code, and that the index finds when they are wanted.
const DORMANT_TAGS: &[&[u8]] = &[b"proc", b"func", b"iterator", b"converter", b"method", b"type", b"const"];

/// The root of a module file without its routines, types and constants, which are skipped and not parsed.
pub fn read_top_level<'a>(
    text: &[u8],
    module: Name,
    pools: &mut Pools,
    arena: Arena<'a>,
) -> Result<Node<'a>, ReadError> {
    let mut offset: usize = Reader::new(text, module, pools, arena).header()?.body_offset;
    let mut kept: Vec<u8> = Vec::new();
    let mut open_lists: usize = 0;
    while let Some(&byte) = text.get(offset) {
        let rest: &[u8] = &text[offset..];
        let length: usize = match tag_of(rest) {
            Some(b"stmts") | None => 1,
            Some(_) => tree_length(rest),
        };
        if !is_dormant(rest) {
            kept.extend_from_slice(&rest[..length]);
        }
        offset += length;
        match byte {
            b'(' if length == 1 => open_lists += 1,
            b')' if open_lists <= 1 => break,
            b')' => open_lists -= 1,
            _ => {}
        }
    }
    Reader::new(&kept, module, pools, arena).module()
}

/// A name that a template has made lacks the final dot, and the index does not have it.
fn is_dormant(tree: &[u8]) -> bool {
    let name = || tree.split(|&byte| byte == b' ').nth(1)?.split(|byte| b"@~#()\n".contains(byte)).next();
    match tag_of(tree) {
        Some(b"comment" | b"template" | b"macro") => true,
        Some(tag) => DORMANT_TAGS.contains(&tag) && name().is_some_and(|name| name.ends_with(b".")),
        None => false,
    }
}

fn tag_of(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b"(")?.split(|byte| !byte.is_ascii_alphanumeric()).next()
}

/// Parentheses in names, strings and comments are escaped, so counting them is enough.
fn tree_length(text: &[u8]) -> usize {
    let mut depth: i32 = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    text.iter().position(closes).map_or(text.len(), |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_statements_and_drops_declarations() {
        let text = b"(.nif27)\n(stmts (proc :f.0. (stmts (call g.0.))) (stmts (type :T.0.) (type :G.1) (call f.0.)) \
            (block . (stmts (const :c.0))))(.index)";
        let (mut pools, bump) = (Pools::default(), bumpalo::Bump::new());
        let module = pools.names.intern("m");
        let root = read_top_level(text, module, &mut pools, Arena::new(&bump)).unwrap();
        let shown = pools.show(root).replace(' ', "");
        assert_eq!(shown, "(stmts(stmts(type:G.1)(callf.0.m))(block.(stmts(const:c.0))))");
    }
}
