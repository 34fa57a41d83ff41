//! libaowlsem: the C interface. `include/aowlsem.h` is generated from this crate, doc comments included.
//!
//! All exported functions share one safety contract, which the header's opening comment states.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod boundary;
mod project;
mod result;
mod types;

use boundary::{guard, text_of};
use project::{Setup, check_inputs, read_inputs};
use result::{aowlsem_result, deliver};
use types::{aowlsem_input, aowlsem_options, aowlsem_status, aowlsem_text};

use aowlsem_project::Project;

/// Rises whenever the interface gains something.
pub const AOWLSEM_ABI: u32 = 1;
/// The oldest `AOWLSEM_ABI` whose programs this library still serves. It is the number in the soname.
pub const AOWLSEM_OLDEST_ABI: u32 = 1;

/// The `AOWLSEM_ABI` of the library that is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn aowlsem_abi() -> u32 {
    AOWLSEM_ABI
}

/// The release, such as `0.1.0`. The text lives as long as the library.
#[unsafe(no_mangle)]
pub extern "C" fn aowlsem_version() -> aowlsem_text {
    text_of(env!("CARGO_PKG_VERSION"))
}

/// Checks one parsed module, or the `count` members of a cycle group. `options` may be NULL.
///
/// The result has the typed bytes of each module, with errors or not, and the diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn semcheck_module(
    options: *const aowlsem_options,
    inputs: *const aowlsem_input,
    count: usize,
    result: *mut *mut aowlsem_result,
) -> aowlsem_status {
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe {
        deliver(result, || {
            let (setup, requests) = (Setup::read(options)?, read_inputs(inputs, count)?);
            let project = setup.open(|options, imports| Project::for_parsed(options, requests[0].path, imports));
            Ok(project.map_or_else(aowlsem_result::failure, |mut project| {
                check_inputs(&mut project, &requests, setup.imports)
            }))
        })
    })
}
