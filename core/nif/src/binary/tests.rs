use bumpalo::Bump;

use crate::{Arena, Name, Node, Pools, Pos, Reader, Tag, read_binary, write_binary, write_tree};

const SAMPLE: &str = r#"(stmts@1,2,a.nim (proc@2,1 :f.0.m x (mine ab "a longer text" 'c' . x.0))
    (tup@zz,zzz,b.nim#note# 0 -1 134217727 134217728 -134217729 -9223372036854775808 18446744073709551615u 2.5))"#;

fn parse<'a>(text: &str, pools: &mut Pools, bump: &'a Bump) -> Node<'a> {
    Reader::new(text.as_bytes(), Name::EMPTY_TEXT, pools, Arena::new(bump)).module().unwrap()
}

#[test]
fn trees_and_positions_survive_other_pools() {
    let (mut pools, mut others, bump) = (Pools::default(), Pools::default(), Bump::new());
    let tree = parse(SAMPLE, &mut pools, &bump);
    let file = write_binary(&pools, &[tree, Node::EMPTY]).unwrap();
    let trees = read_binary(&file, &mut others, Arena::new(&bump)).unwrap();
    assert_eq!(write_tree(&others, trees[0]), write_tree(&pools, tree));
    assert!(trees[1].is_empty() && !trees[1].pos().is_known());
}

#[test]
fn words_have_the_layout_of_the_format() {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let tree = parse("(call ab -2)", &mut pools, &bump);
    let words = [9 | 1 << 4 | 2 << 13, 8 | (1 | 2 << 1 | 0x6261 << 3) << 4, 0xffff_ffe3].map(u32::to_le_bytes).concat();
    let expected = [b"NIFBIN\0\x05\x29\0\0\0\0\0\0\0\x03\x01\0\0\0\0\0\0", &words[..], b"\x04call\0"].concat();
    assert_eq!(write_binary(&pools, &[tree]).unwrap(), expected);
}

#[test]
fn a_tree_too_long_for_its_head_takes_another_word() {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let arena = Arena::new(&bump);
    let long = arena.tree(Tag::Bracket, Pos::NONE, &vec![Node::int(7, Pos::NONE); 600_000]);
    let tree = arena.tree(Tag::Stmts, Pos::NONE, &[long, Node::EMPTY]);
    let file = write_binary(&pools, &[tree]).unwrap();
    assert!(read_binary(&file, &mut pools, arena).unwrap()[0].same_as(tree));
}

#[test]
fn damage_is_an_error_or_another_tree() {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let tree = parse(SAMPLE, &mut pools, &bump);
    let file = write_binary(&pools, &[tree]).unwrap();
    for offset in 0..file.len() {
        assert!(read_binary(&file[..offset], &mut pools, Arena::new(&bump)).is_err());
        for flipped in [1, 2, 4, 8, 16, 128, 255] {
            let mut damaged = file.clone();
            damaged[offset] ^= flipped;
            if let Err(error) = read_binary(&damaged, &mut Pools::default(), Arena::new(&bump)) {
                assert!(error.offset <= file.len());
            }
        }
    }
}
