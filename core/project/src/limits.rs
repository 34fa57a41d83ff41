//! Bounds on the size of what is read and written.

use aowlsem_diag::{Code, Diagnostic};

use crate::fault::{Fallible, fault};

pub const MAX_INPUT_BYTES: u64 = 256 << 20;

pub fn admit_input(path: &str, bytes: u64) -> Fallible<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message: String = format!("`{path}` is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Err(fault(Code::LimitExceeded, path, message))
}

/// How long the typed text of a module may be. Offsets in its index have 32 bits.
pub fn max_output_bytes(parsed_bytes: usize) -> usize {
    parsed_bytes.saturating_mul(256).saturating_add(256 << 20).min(2 << 30)
}

pub fn output_too_large(path: &str, limit: usize) -> Box<Diagnostic> {
    let message: String = format!("the typed form of `{path}` is larger than its limit of {} MiB", limit >> 20);
    fault(Code::LimitExceeded, path, message)
}
