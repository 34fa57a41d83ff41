//! The installed Nimony, if there is one, and the parsed forms that its parser makes.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aowlsem_project::Installation;

use crate::Outcome;
use crate::case::{File, SEPARATOR, sections};
use crate::sandbox::Sandbox;
use crate::snapshot::{HOW_TO_REFRESH, digest, expect_file, is_refreshing, read};

pub struct Nimony {
    pub root: PathBuf,
    pub nifler: PathBuf,
    pub nimsem: PathBuf,
}

impl Nimony {
    pub fn find() -> Option<&'static Nimony> {
        static FOUND: OnceLock<Option<Nimony>> = OnceLock::new();
        let search = || {
            let found = Installation::find(None, &crate::repository().to_string_lossy());
            let home: Installation = found.unwrap_or_else(|fault| panic!("{}", fault.message))?;
            Some(Nimony { nifler: home.tool("nifler")?, nimsem: home.tool("nimsem")?, root: home.root.into() })
        };
        FOUND.get_or_init(search).as_ref()
    }

    pub fn required() -> Outcome<&'static Nimony> {
        Ok(Nimony::find().ok_or("this needs Nimony: set NIMONY_HOME")?)
    }

    fn parse(&self, file: &File) -> Outcome<String> {
        let sandbox: Sandbox = Sandbox::new()?;
        sandbox.write(&file.path, &file.text)?;
        sandbox.run(&self.nifler, ["--portablePaths", "parse", &file.path, "out.p.nif"])?.success()?;
        let parsed: String = read(&sandbox.path("out.p.nif"))?;
        let (version, rest) = parsed.split_once('\n').ok_or("the parser wrote no header")?;
        Ok(format!("{version}\n{}\n{rest}\n", stamp(file)))
    }
}

/// A directive that ties a parsed form to its source, so that a stale one is noticed without a parser.
fn stamp(file: &File) -> String {
    format!("(.source \"{}\")", digest([file.path.as_str(), &file.text].concat().as_bytes()))
}

/// The parsed form of each of `files`, from the committed file at `path`.
pub fn parsed_forms(files: &[File], path: &Path) -> Outcome<Vec<String>> {
    let mut forms: Vec<String> = sections(&read(path).unwrap_or_default()).into_iter().map(|part| part.1).collect();
    if forms.len() == files.len() && forms.iter().zip(files).all(|(form, file)| form.contains(&stamp(file))) {
        return Ok(forms);
    }
    if !is_refreshing() {
        return Err(format!("the source of {} has changed; {HOW_TO_REFRESH}", path.display()).into());
    }
    forms = files.iter().map(|file| Nimony::required()?.parse(file)).collect::<Outcome<_>>()?;
    let later = forms.iter().zip(files).skip(1).map(|(form, file)| format!("{SEPARATOR}{}\n{form}", file.path));
    expect_file(path, &forms.iter().take(1).cloned().chain(later).collect::<String>())?;
    Ok(forms)
}
