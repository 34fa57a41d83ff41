//! Laws of the formats and the interners, tried on generated values with a fixed seed.

use aowlsem_nif::*;
use bumpalo::Bump;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A tree that belongs to no pools.
#[derive(Clone, PartialEq, Debug)]
struct Model(Shape, Place3);
/// File, line and column.
type Place3 = (String, u32, u32);

#[derive(Clone, PartialEq, Debug)]
enum Shape {
    Empty,
    Int(i64),
    UInt(u64),
    Float(u64),
    Char(u8),
    Text(Vec<u8>),
    Ident(Vec<u8>),
    Sym(Vec<u8>),
    SymDef(Vec<u8>),
    Tree(Tag, Vec<Model>),
}

fn symbol() -> impl Strategy<Value = Vec<u8>> {
    "[a-c+=\\[ é(][a-c0-1 :]{0,3}\\.(0|[1-9][0-9]{0,3})((\\.Ia[a-c])?\\.(own|other))?".prop_map(String::into_bytes)
}

fn model() -> impl Strategy<Value = Model> {
    let place = || ("(a|dir/b c|é)\\.nim", prop_oneof![1..70u32, 1..100_000u32], 0..1024u32);
    let atom = prop_oneof![
        Just(Shape::Empty),
        prop_oneof![any::<i64>(), -200..200i64].prop_map(Shape::Int),
        any::<u64>().prop_map(Shape::UInt),
        any::<f64>().prop_filter("finite", |value| value.is_finite()).prop_map(|value| Shape::Float(value.to_bits())),
        any::<u8>().prop_map(Shape::Char),
        vec(any::<u8>(), 0..40).prop_map(Shape::Text),
        vec(any::<u8>(), 1..6).prop_map(Shape::Ident),
        symbol().prop_map(Shape::Sym),
        symbol().prop_map(Shape::SymDef),
    ];
    let tree = move |kid: BoxedStrategy<Model>| {
        let tag = proptest::sample::select(&[Tag::Stmts, Tag::Call, Tag::Proc, Tag::True, Tag::Int, Tag::Err][..]);
        (tag, vec(kid, 0..6), place()).prop_map(|(tag, kids, place)| Model(Shape::Tree(tag, kids), place))
    };
    tree((atom, place()).prop_map(|(shape, place)| Model(shape, place)).prop_recursive(4, 40, 6, tree).boxed())
}

fn build<'a>(Model(shape, (file, line, column)): &Model, pools: &mut Pools, arena: Arena<'a>) -> Node<'a> {
    let place = Place { file: pools.names.intern(file), line: *line, column: *column };
    let pos = pools.positions.intern(place, None).unwrap();
    match shape {
        Shape::Empty => Node::empty(pos),
        Shape::Int(value) => Node::int(*value, pos),
        Shape::UInt(value) => Node::uint(*value, pos),
        Shape::Float(bits) => Node::float(f64::from_bits(*bits), pos),
        Shape::Char(value) => Node::char(*value, pos),
        Shape::Text(text) => Node::string(pools.names.intern(text), pos),
        Shape::Ident(text) => Node::ident(pools.names.intern(text), pos),
        Shape::Sym(text) => Node::sym(pools.sym(text), pos),
        Shape::SymDef(text) => Node::sym_def(pools.sym(text), pos),
        Shape::Tree(tag, kids) => {
            arena.tree(*tag, pos, &kids.iter().map(|kid| build(kid, pools, arena)).collect::<Vec<_>>())
        }
    }
}

fn describe(node: Node, pools: &Pools) -> Model {
    let text = |name: Option<Name>| pools.names.bytes(name.unwrap()).to_vec();
    let shape = match node.tag() {
        Tag::Empty => Shape::Empty,
        Tag::IntLit => Shape::Int(node.as_int().unwrap()),
        Tag::UIntLit => Shape::UInt(node.bits()),
        Tag::FloatLit => Shape::Float(node.bits()),
        Tag::CharLit => Shape::Char(node.as_char().unwrap()),
        Tag::StrLit => Shape::Text(text(node.as_string())),
        Tag::Ident => Shape::Ident(text(node.as_ident())),
        Tag::Sym => Shape::Sym(pools.sym_bytes(node.as_sym().unwrap())),
        Tag::SymDef => Shape::SymDef(pools.sym_bytes(node.as_sym_def().unwrap())),
        tag => Shape::Tree(tag, node.kids().iter().map(|kid| describe(*kid, pools)).collect()),
    };
    let place = pools.positions.place(node.pos()).unwrap();
    Model(shape, (pools.names.text(place.file).into_owned(), place.line, place.column))
}

fn module_text(model: &Model, size_hint: usize) -> Vec<u8> {
    let (mut pools, bump) = (Pools::default(), Bump::new());
    let (tree, own) = (build(model, &mut pools, Arena::new(&bump)), pools.names.intern("own"));
    write_module(&pools, tree, own, size_hint)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(27), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_reads_back_as_the_tree_that_was_written(model in model(), size_hint in 0..9000usize) {
        let (mut pools, bump, text) = (Pools::default(), Bump::new(), module_text(&model, size_hint));
        let own = pools.names.intern("own");
        let tree = Reader::new(&text, own, &mut pools, Arena::new(&bump)).module().unwrap();
        prop_assert_eq!(describe(tree, &pools), model);
        prop_assert_eq!(write_module(&pools, tree, own, 0), text);
    }

    #[test]
    fn binary_reads_back_as_the_tree_that_was_written(model in model()) {
        let (mut pools, mut others, bump) = (Pools::default(), Pools::default(), Bump::new());
        let tree = build(&model, &mut pools, Arena::new(&bump));
        let trees = read_binary(&write_binary(&pools, &[tree]).unwrap(), &mut others, Arena::new(&bump)).unwrap();
        prop_assert_eq!(describe(trees[0], &others), model);
    }

    #[test]
    fn text_that_is_cut_off_is_an_error(model in model(), cut: proptest::sample::Index) {
        let (mut pools, text) = (Pools::default(), module_text(&model, 0));
        prop_assert!(read_embedded_index(&text, Name::SELF, &mut pools).is_ok());
        prop_assert!(read_embedded_index(&text[..cut.index(text.len())], Name::SELF, &mut pools).is_err());
    }

    #[test]
    fn a_write_past_its_limit_gives_nothing(model in model(), limit in 0..600usize) {
        let (mut pools, bump) = (Pools::default(), Bump::new());
        let tree = build(&model, &mut pools, Arena::new(&bump));
        let whole = write_module(&pools, tree, Name::SELF, 0);
        let expected = (whole.len() <= limit).then_some(whole);
        prop_assert_eq!(write_module_within(&pools, tree, Name::SELF, 0, limit), expected);
    }

    #[test]
    fn names_are_equal_when_their_texts_are(texts in vec(prop_oneof!["[a\\x00]{0,20}", "if|proc|seq|i", ".{0,40}"], 0..40)) {
        let mut names = Names::default();
        let ids: Vec<Name> = texts.iter().map(|text| names.intern(text)).collect();
        for (text, &id) in texts.iter().zip(&ids) {
            prop_assert_eq!((names.bytes(id), names.find(text)), (text.as_bytes(), Some(id)));
            prop_assert!(texts.iter().zip(&ids).all(|(other, &other_id)| (text == other) == (id == other_id)));
        }
    }

    #[test]
    fn symbols_are_equal_when_their_texts_are(texts in vec(prop_oneof![symbol(), "[a01]{1,2}(\\.[a01]{1,2}){0,4}".prop_map(String::into_bytes)], 0..40)) {
        let mut pools = Pools::default();
        for text in &texts {
            let sym = pools.sym(text);
            prop_assert_eq!(&pools.sym_bytes(sym), text);
            prop_assert_eq!(pools.symbols.find(pools.symbols.parts(sym)), Some(sym));
        }
    }
}
