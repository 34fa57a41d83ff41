//! Builds shared objects with the C compiler, and keeps them in the cache by a hash of all that goes into them.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use aowlsem_eval::Import;
use libloading::os::unix::Library;

use super::{Attempt, load};
use crate::run::Launch;
use crate::search::{project_file, setting_lines, working_dir};
use crate::toolchain::{Directives, STANDARD_LIBRARIES, c_compiler, words};
use crate::{CacheLayout, disk, paths};

const PRELUDE: &str = "#include <limits.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";
const NOWHERE: &str = "no library has it, and it names no header";
/// A name that is missing must fail the build, and not the call.
const SHIM_FLAGS: [&str; 2] = ["-Werror=implicit-function-declaration", "-Wl,--no-undefined"];

pub struct Compiler {
    layout: CacheLayout,
    /// What each module emits.
    modules: BTreeMap<String, Vec<u8>>,
    main_folder: String,
    /// The file of options for the C compiler that the driver would read, such as `gcc.args`.
    args_file: String,
    /// What the options and the program's pragmas ask for.
    directives: Directives,
    has_read_dependencies: bool,
    /// The shared object with the program's own C.
    own_object: Option<String>,
}

fn folder_of(file: &str) -> &str {
    Some(paths::folder(file)).filter(|folder| !folder.is_empty()).unwrap_or(".")
}

impl Compiler {
    pub fn new(launch: &Launch<'_>) -> Self {
        let [compile_flags, link_flags] = [&launch.options.pass_c, &launch.options.pass_l]
            .map(|texts| texts.iter().flat_map(|text| words(text)).collect());
        let family: &str = &launch.options.target.c_compiler;
        Compiler {
            layout: launch.layout.clone(),
            modules: BTreeMap::new(),
            main_folder: ".".to_owned(),
            args_file: format!("{}.args", if family.is_empty() { "gcc" } else { family }),
            directives: Directives { sources: Vec::new(), compile_flags, link_flags },
            has_read_dependencies: false,
            own_object: None,
        }
    }

    pub fn add_module(&mut self, module: &str, file: &str, emitted: &[u8]) {
        self.main_folder = folder_of(file).to_owned();
        self.modules.insert(module.to_owned(), emitted.to_vec());
    }

    fn read_dependencies(&mut self) -> Attempt<()> {
        if std::mem::replace(&mut self.has_read_dependencies, true) {
            return Ok(());
        }
        let args_file = working_dir().and_then(|folder| project_file(&self.main_folder, &folder, &self.args_file));
        let args: String = args_file.map_err(|failure| failure.message)?.unwrap_or_default().1;
        self.directives.compile_flags.extend(setting_lines(&args).flat_map(words));
        self.directives.compile_flags.push(format!("-I{}", self.main_folder));
        // The engines have their own allocator.
        let is_wanted = |_: &str, file: &str| !file.contains("vendor/mimalloc/");
        for path in self.modules.keys().map(|module| self.layout.outputs(module).dependencies) {
            self.directives.add_from(&path, is_wanted).map_err(|failure| failure.message)?;
        }
        Ok(())
    }

    pub fn own_code(&mut self) -> Attempt<Option<&'static Library>> {
        self.read_dependencies()?;
        let mut sources: Vec<String> = self.directives.sources.clone();
        for emitted in self.modules.values().filter(|emitted| !emitted.is_empty()) {
            sources.push(self.write_source(&[PRELUDE.as_bytes(), emitted].concat())?);
        }
        if sources.is_empty() {
            return Ok(None);
        }
        load(self.own_object.insert(self.build(&sources, &[], true)?)).map(Some)
    }

    /// Builds C files together with those that the modules' pragmas name. They prefer their own definitions.
    pub fn with_own_code(&mut self, mut sources: Vec<String>) -> Attempt<String> {
        self.read_dependencies()?;
        sources.extend_from_slice(&self.directives.sources);
        self.build(&sources, &["-Wl,-Bsymbolic".to_owned()], true)
    }

    /// Builds `code` after the header of `import` and what its module emits.
    pub fn shim(&mut self, import: &Import, code: &str) -> Attempt<&'static Library> {
        self.read_dependencies()?;
        let folder: &str = folder_of(&import.file);
        let emitted: &[u8] = self.modules.get(&import.module).map_or(&[], Vec::as_slice);
        let include: String = match import.header.as_deref() {
            Some(header) if header.starts_with('#') => header.replace('`', "\""),
            Some(header) if header.starts_with(['<', '"']) => format!("#include {header}"),
            Some(header) => format!("#include \"{}\"", header.replace("${path}", folder)),
            None if emitted.is_empty() => return Err(NOWHERE.to_owned()),
            None => String::new(),
        };
        let source: String =
            self.write_source(&[PRELUDE.as_bytes(), include.as_bytes(), b"\n", emitted, code.as_bytes()].concat())?;
        let mut flags: Vec<String> = SHIM_FLAGS.iter().map(|&flag| flag.to_owned()).collect();
        flags.extend([format!("-I{folder}"), "-lm".to_owned()].into_iter().chain(self.own_object.clone()));
        let object: Attempt<String> = self.build(&[source], &flags, !include.contains('<') || !emitted.is_empty());
        load(&object.map_err(|problem| if include.is_empty() { NOWHERE.to_owned() } else { problem })?)
    }

    /// An empty object that brings in the libraries that `passL` names, if there are any.
    pub fn linked_libraries(&self) -> Attempt<Option<&'static Library>> {
        if self.directives.link_flags.iter().all(|flag| STANDARD_LIBRARIES.contains(&flag.as_str())) {
            return Ok(None);
        }
        load(&self.build(&[self.write_source(PRELUDE.as_bytes())?], &["-Wl,--no-as-needed".to_owned()], false)?)
            .map(Some)
    }

    fn path(&self, name: &str) -> Attempt<String> {
        let folder: String = self.layout.file("shims");
        disk::create_folder(&folder).map_err(|failure| failure.message)?;
        std::path::absolute(Path::new(&folder).join(name))
            .map(|path| path.display().to_string())
            .map_err(|cause| cause.to_string())
    }

    fn write_source(&self, text: &[u8]) -> Attempt<String> {
        let path: String = self.path(&format!("{:x}.c", disk::stamp(text)))?;
        if !disk::holds(&path, text) {
            disk::write_file(&path, text).map_err(|failure| failure.message)?;
        }
        Ok(path)
    }

    fn run(&self, sources: &[String], flags: &[String], last_flags: &[&str]) -> Attempt<Vec<u8>> {
        let mut command: Command = c_compiler();
        let output: Output = command
            .args(["-O1", "-fPIC", "-I."])
            .args(self.directives.compile_flags.iter().chain(sources).chain(flags).chain(&self.directives.link_flags))
            .args(last_flags)
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| format!("the C compiler `{}` cannot be run: {cause}", command.get_program().display()))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let printed = String::from_utf8_lossy(&output.stderr);
        let line: Option<&str> = printed.lines().find(|line| line.contains("error") || line.contains("undefined"));
        Err(format!(
            "the C compiler says: {}",
            line.map_or(printed.trim(), |line| line.rsplit("error: ").next().unwrap_or(line))
        ))
    }

    /// With `has_own_headers`, the sources are preprocessed each time, since what they include may have changed.
    fn build(&self, sources: &[String], flags: &[String], has_own_headers: bool) -> Attempt<String> {
        let expanded: Vec<u8> = if has_own_headers { self.run(sources, flags, &["-E"])? } else { Vec::new() };
        let key = (sources, flags, &self.directives.compile_flags, &self.directives.link_flags, expanded);
        let object: String = self.path(&format!("{:x}.so", disk::stamp(key)))?;
        if disk::status(&object).is_none() {
            let draft: String = format!("{object}.{}", std::process::id());
            self.run(sources, flags, &["-shared", "-o", &draft])?;
            std::fs::rename(&draft, &object).map_err(|cause| format!("cannot write `{object}`: {cause}"))?;
        }
        Ok(object)
    }
}
