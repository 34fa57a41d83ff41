//! Laws of types, tried on generated ones with a fixed seed.

use aowlsem_diag::Code;
use aowlsem_project::{Imports, Input, Options, Project};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SYSTEM: &str = concat!("--sys:", env!("CARGO_MANIFEST_DIR"), "/../../examples/prelude/nimcache/sysvq0asl.s.nif");
const DECLARATIONS: &str = "(type Point . . . (object . (fld x . . int .)))
    (type Box . (typevars (typevar T . . . .)) . (object . (fld item . . T .)))";

/// Types that differ whenever their spellings do.
fn any_type() -> impl Strategy<Value = String> {
    "int|uint8|float|bool|char|string|Point".prop_recursive(3, 8, 3, |part| {
        prop_oneof![
            part.clone().prop_map(|ty| format!("(ptr {ty})")),
            part.clone().prop_map(|ty| format!("(at Box {ty})")),
            (1..3, part.clone()).prop_map(|(length, ty)| format!("(at array {length} {ty})")),
            vec(part, 2..4).prop_map(|types| format!("(tup {})", types.join(" "))),
        ]
    })
}

/// Whether a routine that takes a `from` may pass it to one that takes a `to`.
fn passes(declarations: &str, from: &str, to: &str) -> bool {
    let routine = |name, ty, body| format!("(proc {name} . . . (params (param x . . {ty} .)) . . . (stmts {body}))");
    let (callee, caller) = (routine("take", to, "(discard .)"), routine("give", from, "(call take x)"));
    let text = format!("(stmts@,1,main.nim {DECLARATIONS} {declarations} {callee} {caller})");
    let mut project = Project::for_parsed(Options::parse([SYSTEM]).unwrap(), "main.p.nif", Imports::Provided).unwrap();
    let checked = project.check_parsed(&[Input::new("main.p.nif", text.into_bytes())], Imports::Provided);
    assert!(
        checked.diagnostics.iter().all(|found| !found.is_error() || found.code == Code::NoMatchingOverload),
        "{:?}",
        checked.diagnostics
    );
    !checked.has_errors()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(27), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_type_fits_itself_and_its_alias(ty in any_type()) {
        let alias = format!("(type Alias . . . {ty})");
        prop_assert!(passes("", &ty, &ty) && passes(&alias, "Alias", &ty) && passes(&alias, &ty, "Alias"));
    }

    #[test]
    fn a_distinct_type_fits_only_itself(ty in any_type()) {
        let own = format!("(type Own . . . (distinct {ty}))");
        prop_assert!(passes(&own, "Own", "Own") && !passes(&own, "Own", &ty) && !passes(&own, &ty, "Own"));
    }

    #[test]
    fn instances_are_equal_when_their_arguments_are(first in any_type(), second in any_type()) {
        let (from, to) = (format!("(at Box {first})"), format!("(at Box {second})"));
        prop_assert_eq!(passes("", &from, &to), first == second);
        let alias = format!("(type Alias . . . {first})");
        prop_assert!(passes(&alias, "(at Box Alias)", &from));
    }

    #[test]
    fn an_object_fits_its_ancestors_alone(choices in vec(0..100usize, 7), from in 0..8usize, to in 0..8usize) {
        let parent = |object: usize| object.checked_sub(1).map(|earlier| choices[earlier] % object);
        let declare = |object| match parent(object) {
            Some(parent) => format!("(type O{object} . . . (ref (object O{parent})))"),
            None => "(type O0 . . . (ref (object RootObj)))".to_owned(),
        };
        let is_ancestor = std::iter::successors(Some(from), |&object| parent(object)).any(|object| object == to);
        let (from, to) = (format!("O{from}"), format!("O{to}"));
        prop_assert_eq!(passes(&(0..8).map(declare).collect::<String>(), &from, &to), is_ancestor);
    }
}
