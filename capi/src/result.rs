//! The result of a check: its modules and its diagnostics.

use std::sync::OnceLock;

use aowlsem_diag::{Code, Diagnostic, Format, Location, Sources, render};
use aowlsem_project::Output;

use crate::boundary::{Outcome, free, guard, text_of, write, write_sized};
use crate::types::*;

pub struct ResultModule {
    pub suffix: String,
    pub path: String,
    pub output: Option<Output>,
    pub was_checked: bool,
}

/// What a call found. It does not depend on the project, and several threads may read it at once.
pub struct aowlsem_result {
    modules: Vec<ResultModule>,
    diagnostics: Vec<Diagnostic>,
    sources: OnceLock<Sources>,
    renderings: [OnceLock<String>; 3],
}

fn read_source(file: &str) -> Option<Vec<u8>> {
    std::fs::read(file).ok()
}

impl aowlsem_result {
    pub fn new(modules: Vec<ResultModule>, diagnostics: Vec<Diagnostic>) -> Self {
        aowlsem_result { modules, diagnostics, sources: OnceLock::new(), renderings: Default::default() }
    }

    #[expect(clippy::boxed_local, reason = "failures come boxed")]
    pub fn failure(failure: Box<Diagnostic>) -> Self {
        Self::new(Vec::new(), vec![*failure])
    }

    pub fn status(&self) -> aowlsem_status {
        let status = |error: &Diagnostic| match error.code {
            Code::Internal => AOWLSEM_INTERNAL_FAULT,
            Code::BadOption => AOWLSEM_BAD_OPTION,
            Code::UnreadableFile | Code::MalformedInput => AOWLSEM_BAD_FILE,
            _ => AOWLSEM_REJECTED,
        };
        self.diagnostics.iter().filter(|found| found.is_error()).map(status).max().unwrap_or(AOWLSEM_OK)
    }

    fn place(&self, place: &Location) -> aowlsem_place {
        let read = || Sources::read(self.diagnostics.iter().flat_map(Diagnostic::places), read_source);
        let columns = self.sources.get_or_init(read).columns(place);
        let (column, end_column) = (columns.start as u32, columns.end as u32);
        aowlsem_place { file: text_of(&place.file), line: place.line.into(), column, end_column }
    }
}

fn remarks(diagnostic: &Diagnostic) -> impl Iterator<Item = (u64, &str, Option<&Location>)> {
    let labels = diagnostic.labels.iter().map(|label| (AOWLSEM_LABEL, label.text.as_str(), Some(&label.place)));
    labels
        .chain(diagnostic.notes.iter().map(|note| (AOWLSEM_NOTE, note.as_str(), None)))
        .chain(diagnostic.helps.iter().map(|help| (AOWLSEM_HELP, help.as_str(), None)))
        .chain(diagnostic.trace.iter().map(|place| (AOWLSEM_TRACE, "", Some(place))))
}

/// Hands the result of `work` to the caller, who gets NULL if there is none.
pub unsafe fn deliver(
    target: *mut *mut aowlsem_result,
    work: impl FnOnce() -> Outcome<aowlsem_result>,
) -> Outcome<aowlsem_status> {
    // SAFETY: the caller vouches for `target`.
    unsafe {
        write(target, std::ptr::null_mut())?;
        let result: aowlsem_result = work()?;
        let status: aowlsem_status = result.status();
        write(target, Box::into_raw(Box::new(result))).and(Ok(status))
    }
}

/// Frees a result and all its texts. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_result_free(result: *mut aowlsem_result) {
    // SAFETY: the caller keeps to the header's contract.
    unsafe { free(result) }
}

/// Zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn aowlsem_result_module_count(result: Option<&aowlsem_result>) -> usize {
    result.map_or(0, |result| result.modules.len())
}

/// Fills `module`, whose `struct_size` must be set. Each module comes after those that it imports.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_result_module(
    result: Option<&aowlsem_result>,
    index: usize,
    module: *mut aowlsem_module,
) -> aowlsem_status {
    let describe = |struct_size: usize| {
        let module: &ResultModule = result.and_then(|result| result.modules.get(index)).ok_or(AOWLSEM_BAD_ARGUMENT)?;
        let file = |pick: fn(&Output) -> &[u8]| text_of(module.output.as_ref().map_or(b"".as_slice(), pick));
        Ok(aowlsem_module {
            struct_size,
            suffix: text_of(&module.suffix),
            path: text_of(&module.path),
            typed: file(|output| &output.typed),
            index: file(|output| &output.index),
            dependencies: file(|output| &output.dependencies),
            was_checked: module.was_checked.into(),
        })
    };
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe { write_sized(module, describe) })
}

/// Zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn aowlsem_result_diagnostic_count(result: Option<&aowlsem_result>) -> usize {
    result.map_or(0, |result| result.diagnostics.len())
}

/// Fills `diagnostic`, whose `struct_size` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_result_diagnostic(
    result: Option<&aowlsem_result>,
    index: usize,
    diagnostic: *mut aowlsem_diagnostic,
) -> aowlsem_status {
    let describe = |struct_size: usize| {
        let result: &aowlsem_result = result.ok_or(AOWLSEM_BAD_ARGUMENT)?;
        let found: &Diagnostic = result.diagnostics.get(index).ok_or(AOWLSEM_BAD_ARGUMENT)?;
        Ok(aowlsem_diagnostic {
            struct_size,
            severity: if found.is_error() { AOWLSEM_ERROR } else { AOWLSEM_WARNING },
            code: found.code as u32,
            message: text_of(&found.message),
            place: result.place(&found.place),
            remark_count: remarks(found).count(),
        })
    };
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe { write_sized(diagnostic, describe) })
}

/// Fills `remark`, whose `struct_size` must be set, with one of those of the diagnostic at `diagnostic_index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_result_remark(
    result: Option<&aowlsem_result>,
    diagnostic_index: usize,
    index: usize,
    remark: *mut aowlsem_remark,
) -> aowlsem_status {
    let describe = |struct_size: usize| {
        let result: &aowlsem_result = result.ok_or(AOWLSEM_BAD_ARGUMENT)?;
        let found = result.diagnostics.get(diagnostic_index).and_then(|diagnostic| remarks(diagnostic).nth(index));
        let (kind, text, place) = found.ok_or(AOWLSEM_BAD_ARGUMENT)?;
        let nowhere = aowlsem_place { file: text_of(""), line: 0, column: 0, end_column: 0 };
        Ok(aowlsem_remark {
            struct_size,
            kind,
            text: text_of(text),
            place: place.map_or(nowhere, |place| result.place(place)),
        })
    };
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe { write_sized(remark, describe) })
}

/// Sets `text` to all the diagnostics in one of the `AOWLSEM_FORMAT_` forms. It lives as long as the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_result_render(
    result: Option<&aowlsem_result>,
    format: u32,
    text: *mut aowlsem_text,
) -> aowlsem_status {
    guard(|| {
        let result: &aowlsem_result = result.ok_or(AOWLSEM_BAD_ARGUMENT)?;
        let style: Format = match format {
            AOWLSEM_FORMAT_HUMAN => Format::Human,
            AOWLSEM_FORMAT_NIM => Format::Nim,
            AOWLSEM_FORMAT_JSON => Format::Json,
            _ => return Err(AOWLSEM_BAD_ARGUMENT),
        };
        let rendering =
            result.renderings[format as usize].get_or_init(|| render(style, &result.diagnostics, read_source, false));
        // SAFETY: the caller keeps to the header's contract.
        unsafe { write(text, text_of(rendering)) }
    })
}
