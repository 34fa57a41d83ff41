//! The plain data of the interface. A struct that starts with `struct_size` only ever gains fields at its end.

use std::ffi::{c_char, c_void};

/// How a call went: one of the `AOWLSEM_OK` to `AOWLSEM_INTERNAL_FAULT` below.
pub type aowlsem_status = u32;

/// The call did its work. There may be warnings.
pub const AOWLSEM_OK: aowlsem_status = 0;
/// The program that was checked has errors.
pub const AOWLSEM_REJECTED: aowlsem_status = 1;
/// An option is unknown or has a wrong value.
pub const AOWLSEM_BAD_OPTION: aowlsem_status = 2;
/// A file or a buffer is missing, malformed, or cannot be written.
pub const AOWLSEM_BAD_FILE: aowlsem_status = 3;
/// A pointer is NULL, a text is not UTF-8, or a number is out of range. There is no result.
pub const AOWLSEM_BAD_ARGUMENT: aowlsem_status = 4;
/// A `struct_size` is less than that of the struct's first version. There is no result.
pub const AOWLSEM_SHORT_STRUCT: aowlsem_status = 5;
/// A bug in the library. There may be a result that describes it.
pub const AOWLSEM_INTERNAL_FAULT: aowlsem_status = 6;

/// Bytes that are not terminated. `data` may be NULL if `length` is zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_text {
    pub data: *const c_char,
    pub length: usize,
}

/// A flag that makes the library behave as nimsem does: it adds none of the driver's defines, and takes a parsed
/// module's imports for checked, except those under `when`. `semcheck_module` then reads them beside the input.
pub const AOWLSEM_AS_NIMSEM: u64 = 1;

/// Supplies the parsed NIF of the source at the absolute `path`: sets `*parsed` and returns true, or returns false
/// to leave the file to the disk. The bytes are copied before the next call. Calls may come from any thread, but
/// never two at once for one project, and they must not use that project.
pub type aowlsem_source_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, path: aowlsem_text, parsed: *mut aowlsem_text) -> bool>;

/// Zero in a field means its default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_options {
    pub struct_size: usize,
    /// Options as on the command line, one to a text, such as `--path:src`.
    pub arguments: *const aowlsem_text,
    pub argument_count: usize,
    /// `AOWLSEM_AS_NIMSEM`, or zero.
    pub flags: u64,
    pub read_source: aowlsem_source_callback,
    /// Is passed to `read_source`, and must live as long as the project.
    pub context: *mut c_void,
}

/// A parsed module.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_input {
    pub struct_size: usize,
    /// The `.p.nif` file. Its name up to the first dot is the module's suffix.
    pub path: aowlsem_text,
    /// The parsed NIF. If its `data` is NULL, the file is read instead.
    pub parsed: aowlsem_text,
    /// Where to write the `.s.nif` file, with its index and dependencies beside it, unless there are errors.
    /// If it is empty, nothing is written.
    pub output_path: aowlsem_text,
}

/// A module in a result. Its texts live as long as the result.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_module {
    pub struct_size: usize,
    pub suffix: aowlsem_text,
    /// The source file after `aowlsem_project_check`; otherwise the input's path.
    pub path: aowlsem_text,
    /// The content of `.s.nif`. It and the next two are empty after `aowlsem_project_check`.
    pub typed: aowlsem_text,
    /// The content of `.s.idx.nif`.
    pub index: aowlsem_text,
    /// The content of `.s.deps.nif`.
    pub dependencies: aowlsem_text,
    /// 1 if this call checked it; 0 if it was up to date, or an import's errors kept it from being checked.
    pub was_checked: u64,
}

/// A place in a source. The line counts from 1, and is 0 for a whole file. Columns count bytes from 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_place {
    pub file: aowlsem_text,
    pub line: u64,
    pub column: u32,
    /// Just past the token, if the source can be read.
    pub end_column: u32,
}

pub const AOWLSEM_ERROR: u32 = 0;
pub const AOWLSEM_WARNING: u32 = 1;

/// Its texts live as long as the result.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_diagnostic {
    pub struct_size: usize,
    /// `AOWLSEM_ERROR` or `AOWLSEM_WARNING`.
    pub severity: u32,
    /// 300 for E0300.
    pub code: u32,
    pub message: aowlsem_text,
    pub place: aowlsem_place,
    pub remark_count: usize,
}

/// Another place that bears on a diagnostic, such as a declaration.
pub const AOWLSEM_LABEL: u64 = 0;
pub const AOWLSEM_NOTE: u64 = 1;
/// What to do about it.
pub const AOWLSEM_HELP: u64 = 2;
/// A use of a generic or a template that led there. These come outermost first, and have no text.
pub const AOWLSEM_TRACE: u64 = 3;

/// An addition to a diagnostic. Its texts live as long as the result.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct aowlsem_remark {
    pub struct_size: usize,
    /// `AOWLSEM_LABEL`, `AOWLSEM_NOTE`, `AOWLSEM_HELP` or `AOWLSEM_TRACE`.
    pub kind: u64,
    pub text: aowlsem_text,
    /// All zero for a note or a help.
    pub place: aowlsem_place,
}

/// Source lines with carets, without colour.
pub const AOWLSEM_FORMAT_HUMAN: u32 = 0;
/// `file(line, col) Error: text`.
pub const AOWLSEM_FORMAT_NIM: u32 = 1;
pub const AOWLSEM_FORMAT_JSON: u32 = 2;
