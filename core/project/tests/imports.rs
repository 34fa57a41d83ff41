//! A module with enough imports for their names to be indexed.

use aowlsem_project::{Options, Project};

const MODULES: usize = 200;

/// The errors of a module that imports all the parts but the last two, and then has these statements.
fn errors(statements: &str) -> Vec<String> {
    let mut project = Project::new(Options::parse(["--noSystem", "--nimcache:unused"]).unwrap()).unwrap();
    for i in 0..MODULES {
        let part =
            format!("(stmts@,1,part{i}.nim (let own{i} x . . 1) (let pair{} x . . 1) (let hidden . . . 1))", i / 2);
        project.supply(&format!("part{i}.nim"), Some(part.into()));
    }
    let imports: String = (0..MODULES - 2).map(|i| format!("(import part{i})")).collect();
    project.supply("main.nim", Some(format!("(stmts@,1,main.nim {imports} {statements})").into()));
    project.check("main.nim").diagnostics.into_iter().map(|found| found.message).collect()
}

#[test]
fn filters_and_later_imports_count() {
    let valid = "(discard own0) (discard own197) (discard (dot part3 pair1))
        (fromimport part198 pair99) (importexcept part199 pair99) (discard pair99) (discard own199)";
    assert_eq!(errors(valid), [""; 0]);

    let found = errors("(fromimport part198 pair99) (discard@,1 own198) (discard@,2 hidden) (discard@,3 pair0)");
    assert_eq!(found.len(), 3, "{found:?}");
    for (message, word) in found.iter().zip(["own198", "hidden", "ambiguous"]) {
        assert!(message.contains(word), "{message}");
    }
}
