//! Which modules the standard library has and what they export, for help in diagnostics.
//!
//! It skims the sources, since most of them have never been parsed or checked. It is built on the first question.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;

/// How deep includes and exported modules are followed.
const MAX_DEPTH: u32 = 3;
const SECTIONS: [&str; 4] = ["type", "const", "let", "var"];
const ROUTINES: [&str; 7] = ["proc", "func", "iterator", "template", "macro", "method", "converter"];

#[derive(Default)]
pub struct Catalog {
    /// By import path. Those that the library itself imports most come first, as the likeliest to be meant.
    modules: Vec<(String, Outline)>,
}

#[derive(Default)]
struct Outline {
    exports: FxHashSet<String>,
    /// The last parts of the paths that it imports.
    imports: FxHashSet<String>,
}

impl Catalog {
    /// `folder` is that of `std/system`.
    pub fn of(folder: &Path) -> Self {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut modules: Vec<(String, Outline)> = Vec::new();
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "nim")) {
            let name: Option<&str> = file.file_stem().and_then(|name| name.to_str()).filter(|&name| name != "system");
            modules.extend(name.map(|name| (name.to_owned(), Outline::of(&file, 0))));
        }
        let imported: Vec<String> = modules.iter().flat_map(|(_, outline)| outline.imports.clone()).collect();
        modules.sort_by_cached_key(|(name, _)| {
            (Reverse(imported.iter().filter(|&other| other == name).count()), name.clone())
        });
        Catalog { modules: modules.into_iter().map(|(name, outline)| (format!("std/{name}"), outline)).collect() }
    }

    pub fn modules(&self) -> Vec<String> {
        self.modules.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn exporting(&self, name: &str) -> Vec<String> {
        let exporters = self.modules.iter().filter(|(_, outline)| outline.exports.contains(name));
        exporters.map(|(path, _)| path.clone()).collect()
    }
}

/// The paths in `a, b/c` or `folder/[d, e]`.
fn listed_paths(list: &str) -> Vec<String> {
    let list: String = list.replace([' ', '"', ']'], "");
    let (front, grouped): (&str, &str) = list.split_once('[').unwrap_or((&list, ""));
    let folder: &str = front.rsplit(',').next().unwrap_or("");
    let grouped = grouped.split_terminator(',').map(|name| format!("{folder}{name}"));
    front.split(',').filter(|path| !path.ends_with('/')).map(str::to_owned).chain(grouped).collect()
}

impl Outline {
    fn of(file: &Path, depth: u32) -> Outline {
        let mut outline = Outline::default();
        let Some(text) = fs::read_to_string(file).ok().filter(|_| depth <= MAX_DEPTH) else { return outline };
        let exports_of = |path: &str| Outline::of(&file.with_file_name(path).with_extension("nim"), depth + 1).exports;
        let mut imports: Vec<String> = Vec::new();
        // The indentation and first word of each line that the current one is nested in.
        let mut enclosing: Vec<(usize, &str)> = Vec::new();
        for line in text.lines().map(|line| line.split('#').next().unwrap_or("").trim_end()) {
            let code: &str = line.trim_start();
            let Some(first) = code.split([' ', ':']).next().filter(|_| !code.is_empty()) else { continue };
            let (indent, rest): (usize, &str) = (line.len() - code.len(), code[first.len()..].trim_start());
            enclosing.retain(|&(outer, _)| outer < indent);
            match first {
                "import" | "from" => imports.extend(listed_paths(rest)),
                "include" => listed_paths(rest).iter().for_each(|path| outline.exports.extend(exports_of(path))),
                "export" => {
                    // A public module is suggested under its own name.
                    let is_passed_on = |path: &&String| {
                        let folder_and_name: Option<(&str, &str)> = path.rsplit_once('/');
                        folder_and_name.is_some_and(|(folder, name)| {
                            folder != "std" && rest.split([' ', ',']).any(|word| word == name)
                        })
                    };
                    imports.iter().filter(is_passed_on).for_each(|path| outline.exports.extend(exports_of(path)));
                }
                _ if SECTIONS.contains(&first) || ROUTINES.contains(&first) => outline.add_declared(rest),
                _ if enclosing.last().is_some_and(|(_, word)| SECTIONS.contains(word)) => outline.add_declared(code),
                _ => {}
            }
            // What is nested in a one-line section is the inside of its declaration.
            enclosing.push((indent, if rest.is_empty() { first } else { "" }));
        }
        outline.imports = imports.iter().filter_map(|path| path.rsplit('/').next()).map(str::to_owned).collect();
        outline
    }

    /// Adds the names with an export mark at the start of `declaration`.
    fn add_declared(&mut self, declaration: &str) {
        let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if let Some((operator, _)) = declaration.strip_prefix('`').and_then(|rest| rest.split_once("`*")) {
            self.exports.insert(operator.to_owned());
        } else if let Some((name, rest)) = declaration.split_once('*').filter(|(name, _)| is_name(name)) {
            self.exports.insert(name.to_owned());
            rest.strip_prefix(',').into_iter().for_each(|more| self.add_declared(more.trim_start()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exports_are_found_and_fields_and_comments_are_not() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("private")).unwrap();
        let shapes = "import private/[other, inner]\nexport inner\ninclude private/part\ntype\n  Shape* = object\n    side*: int\n\
            type Flat* = object\n  edge*: int\nwhen true:\n  var\n    one*, two*: int\n## proc ghost*()\n\
            proc hidden() = a*b\nfunc `**`*(a: int) = discard\nproc area*() = discard\n";
        for (name, text) in [
            ("shapes", shapes),
            ("acres", "import std/[shapes]\nproc area*() = discard\n"),
            ("system", "proc area*() = discard\n"),
            ("private/inner", "const passed* = 1\n"),
            ("private/part", "let included* = 1\n"),
        ] {
            fs::write(folder.path().join(name).with_extension("nim"), text).unwrap();
        }
        let catalog = Catalog::of(folder.path());
        for name in ["Shape", "Flat", "one", "two", "**", "passed", "included"] {
            assert_eq!(catalog.exporting(name), ["std/shapes"], "{name}");
        }
        for name in ["side", "edge", "ghost", "hidden", "a"] {
            assert!(catalog.exporting(name).is_empty(), "{name}");
        }
        assert_eq!(catalog.exporting("area"), ["std/shapes", "std/acres"]);
    }
}
