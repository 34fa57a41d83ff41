//! Committed files that the tests compare with, or rewrite when asked to.

use std::path::Path;

use sha1::{Digest, Sha1};

use crate::Outcome;

pub const HOW_TO_REFRESH: &str = "if that is right, run `AOWLSEM_REFRESH=1 cargo test --test cases`";

pub fn is_refreshing() -> bool {
    std::env::var_os("AOWLSEM_REFRESH").is_some_and(|value| !value.is_empty())
}

pub fn digest(bytes: &[u8]) -> String {
    Sha1::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn read(path: &Path) -> Outcome<String> {
    Ok(std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?)
}

pub fn expect_file(path: &Path, actual: &str) -> Outcome {
    let committed: String = read(path).unwrap_or_default();
    if committed != actual && is_refreshing() {
        std::fs::create_dir_all(path.parent().ok_or("the file has no folder")?)?;
        return Ok(std::fs::write(path, actual)?);
    }
    expect_same(&committed, actual, &format!("{} would change; {HOW_TO_REFRESH}", path.display()))
}

/// Fails with the first lines that differ.
pub fn expect_same(expected: &str, actual: &str, problem: &str) -> Outcome {
    if expected == actual {
        return Ok(());
    }
    // The offset of the index changes with any other difference, which says more.
    let agree = |(a, b): &(&str, &str)| a == b || a.starts_with("(.indexat");
    let common: usize = expected.lines().zip(actual.lines()).take_while(agree).count();
    let excerpt = |text: &str| text.lines().skip(common.saturating_sub(2)).take(8).collect::<Vec<_>>().join("\n");
    let (line, expected, actual) = (common + 1, excerpt(expected), excerpt(actual));
    Err(format!("{problem}\n--- expected, near line {line}\n{expected}\n--- actual\n{actual}").into())
}
