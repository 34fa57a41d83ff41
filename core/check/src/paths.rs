//! Paths as text. Outputs and module suffixes contain them, so they are worked out without asking the file system.

use std::path::Path;

use smallvec::SmallVec;

const SEPARATORS: &[char] = if cfg!(windows) { &['/', '\\'] } else { &['/'] };

type Segments<'p> = SmallVec<[&'p str; 16]>;

/// The segments of the paths in turn, without `.` and with each `..` taking back the one before it.
fn segments<'p>(paths: &[&'p str]) -> Segments<'p> {
    let mut kept: Segments = Segments::new();
    for &path in paths {
        let mut start: usize = 0;
        for bytes in path.as_bytes().split(|&byte| SEPARATORS.contains(&byte.into())) {
            match bytes {
                b"" | b"." => {}
                b".." if kept.last().is_some_and(|&last| last != "..") => drop(kept.pop()),
                b".." if is_absolute(paths[0]) => {}
                _ => kept.push(&path[start..start + bytes.len()]),
            }
            start += bytes.len() + 1;
        }
    }
    kept
}

pub fn is_absolute(path: &str) -> bool {
    Path::new(path).has_root()
}

/// `path` as seen from `folder`, in its shortest spelling.
pub fn join(folder: &str, path: &str) -> String {
    let parts: &[&str] = if is_absolute(path) || folder.is_empty() { &[path] } else { &[folder, path] };
    let root: &str = if parts[0].starts_with(SEPARATORS) { "/" } else { "" };
    [root, &segments(parts).join("/")].concat()
}

/// `path` in its shortest spelling, which is `.` for one that leads nowhere.
pub fn normalized(path: &str) -> String {
    Some(join("", path)).filter(|short| !short.is_empty() || path.is_empty()).unwrap_or_else(|| ".".to_owned())
}

/// The way from `folder` to `path`, which are both absolute.
pub fn relative(path: &str, folder: &str) -> String {
    let (to, from) = (segments(&[path]), segments(&[folder]));
    let shared: usize = to.iter().zip(&from).take_while(|(ours, theirs)| ours == theirs).count();
    let steps: Segments = std::iter::repeat_n("..", from.len() - shared).chain(to[shared..].iter().copied()).collect();
    steps.join("/")
}

/// The folder of `path`; empty if it names none.
pub fn folder(path: &str) -> &str {
    path.rfind(SEPARATORS).map_or("", |end| &path[..end.max(1)])
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// The file name up to its first dot, which for a file in the cache is the module's suffix.
pub fn module_name(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or("")
}

/// `path` with `.nim` added, unless it has an extension.
pub fn with_source_extension(path: &str) -> String {
    if Path::new(path).extension().is_some() { path.to_owned() } else { format!("{path}.nim") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_removes_detours() {
        assert_eq!(join("/a/b", "../c/./d.nim"), "/a/c/d.nim");
        assert_eq!(join("a", "../../d.nim"), "../d.nim");
        assert_eq!(join("/", "../d.nim"), "/d.nim");
        assert_eq!(join("a", "/d.nim"), "/d.nim");
        assert_eq!(["a//b/./../c/", "../a", "", "a/.."].map(normalized), ["a/c", "../a", "", "."]);
    }

    #[test]
    fn relative_paths_climb_to_the_shared_folder() {
        assert_eq!(relative("/a/lib/std/x.nim", "/a/lib"), "std/x.nim");
        assert_eq!(relative("/a/lib/x.nim", "/a/library/y"), "../../lib/x.nim");
    }
}
