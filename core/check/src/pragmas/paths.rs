//! Paths as text with forward slashes. Nothing here looks at the disk.

use std::path::Path;

fn segments(path: &str) -> Vec<&str> {
    let mut kept: Vec<&str> = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if kept.last().is_some_and(|&last| last != "..") => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept
}

/// `path` without doubled or final slashes, `.`, and each `..` that follows a name.
pub(super) fn normalized(path: &str) -> String {
    let joined: String = segments(path).join("/");
    match path {
        _ if path.starts_with('/') => format!("/{joined}"),
        _ if joined.is_empty() && !path.is_empty() => ".".to_owned(),
        _ => joined,
    }
}

pub(super) fn absolute(path: &str, folder: &str) -> String {
    if Path::new(path).has_root() { normalized(path) } else { normalized(&format!("{folder}/{path}")) }
}

/// The way from `folder` to `path`, both absolute.
pub(super) fn relative(path: &str, folder: &str) -> String {
    let (to, from) = (segments(path), segments(folder));
    let shared: usize = to.iter().zip(&from).take_while(|(a, b)| a == b).count();
    [&vec![".."; from.len() - shared], &to[shared..]].concat().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_tidied_and_related() {
        assert_eq!(["a//b/./../c/", "../a", "", "a/.."].map(normalized), ["a/c", "../a", "", "."]);
        assert_eq!(normalized("-I/src/lib/../include -O2"), "-I/src/include -O2");
        assert_eq!(absolute("../c/x.c", "/a/b"), "/a/c/x.c");
        assert_eq!(relative("/a/c/x.c", "/a/b/d"), "../../c/x.c");
    }
}
