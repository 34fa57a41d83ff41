//! The C interface, called as a C program calls it. Each function panics unless the status is `AOWLSEM_OK`.

#[allow(dead_code, non_camel_case_types)]
#[path = "../../../capi/src/types.rs"]
mod types;

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use aowlsem_bench_capi as _;
use types::{AOWLSEM_AS_NIMSEM, AOWLSEM_OK, aowlsem_input, aowlsem_options, aowlsem_status, aowlsem_text};

type Opaque = *mut c_void;

unsafe extern "C" {
    fn semcheck_module(
        options: *const aowlsem_options,
        inputs: *const aowlsem_input,
        count: usize,
        result: *mut Opaque,
    ) -> aowlsem_status;
    fn aowlsem_project_new(
        options: *const aowlsem_options,
        project: *mut Opaque,
        failure: *mut Opaque,
    ) -> aowlsem_status;
    fn aowlsem_project_supply(project: Opaque, source: aowlsem_text, parsed: aowlsem_text) -> aowlsem_status;
    fn aowlsem_project_check(project: Opaque, source: aowlsem_text, result: *mut Opaque) -> aowlsem_status;
    fn aowlsem_project_free(project: Opaque);
    fn aowlsem_result_free(result: Opaque);
}

fn text(bytes: &(impl AsRef<[u8]> + ?Sized)) -> aowlsem_text {
    aowlsem_text { data: bytes.as_ref().as_ptr().cast(), length: bytes.as_ref().len() }
}

fn with_options<T>(arguments: &[String], flags: u64, call: impl FnOnce(&aowlsem_options) -> T) -> T {
    let arguments: Vec<aowlsem_text> = arguments.iter().map(text).collect();
    call(&aowlsem_options {
        struct_size: size_of::<aowlsem_options>(),
        arguments: arguments.as_ptr(),
        argument_count: arguments.len(),
        flags,
        read_source: None,
        context: null_mut(),
    })
}

fn with_result(call: impl FnOnce(*mut Opaque) -> aowlsem_status) {
    let mut result: Opaque = null_mut();
    assert_eq!(call(&raw mut result), AOWLSEM_OK);
    // SAFETY: the result is NULL or the library's, and is freed once.
    unsafe { aowlsem_result_free(result) }
}

/// Checks `parsed`, or else the file at `path`, and writes the files unless `output_path` is empty.
pub fn check_module(arguments: &[String], path: &str, parsed: Option<&[u8]>, output_path: &str) {
    let input = aowlsem_input {
        struct_size: size_of::<aowlsem_input>(),
        path: text(path),
        parsed: parsed.map_or(aowlsem_text { data: null(), length: 0 }, text),
        output_path: text(output_path),
    };
    with_options(arguments, AOWLSEM_AS_NIMSEM, |options| {
        // SAFETY: all that the options and the input point to outlives the call.
        with_result(|result| unsafe { semcheck_module(options, &raw const input, 1, result) });
    });
}

pub struct Handle(Opaque);

impl Handle {
    pub fn new(arguments: &[String]) -> Handle {
        let mut project: Opaque = null_mut();
        with_options(arguments, 0, |options| {
            // SAFETY: all that the options point to outlives the call.
            with_result(|failure| unsafe { aowlsem_project_new(options, &raw mut project, failure) });
        });
        Handle(project)
    }

    pub fn supply(&mut self, source: &str, parsed: &[u8]) {
        // SAFETY: the project is live, and the texts outlive the call.
        assert_eq!(unsafe { aowlsem_project_supply(self.0, text(source), text(parsed)) }, AOWLSEM_OK);
    }

    pub fn check(&mut self, source: &str) {
        // SAFETY: as above.
        with_result(|result| unsafe { aowlsem_project_check(self.0, text(source), result) });
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the project is live, and is freed once.
        unsafe { aowlsem_project_free(self.0) }
    }
}
