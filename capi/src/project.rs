//! The project handle, and the reading of options and inputs.

use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use ::aowlsem_project::{
    Bytes, Checked, Fallible, Imports, Input, Module, Options, OutputPaths, Project, SourceCallback,
};

use crate::boundary::{Outcome, bytes, free, guard, optional_bytes, read_sized, slice, string, text_of, write};
use crate::result::{ResultModule, aowlsem_result, deliver};
use crate::types::*;

/// Checks modules under one set of options, and keeps what it has read between calls. One thread may use it at a
/// time; separate projects are independent. The working directory must not change while it is in use.
pub struct aowlsem_project {
    /// None after an internal fault, which may have left it in any state.
    project: Option<Project>,
    imports: Imports,
    /// What `aowlsem_project_typed` last gave out.
    lent: Option<Bytes>,
}

struct HostContext(*mut c_void);

// SAFETY: the header tells the host that its callback may be called from any thread, one call at a time.
unsafe impl Send for HostContext {}

/// The caller's options.
pub struct Setup<'c> {
    arguments: Vec<&'c str>,
    pub imports: Imports,
    read_source: aowlsem_source_callback,
    context: *mut c_void,
}

impl Setup<'_> {
    pub unsafe fn read(options: *const aowlsem_options) -> Outcome<Self> {
        if options.is_null() {
            return Ok(Setup {
                arguments: Vec::new(),
                imports: Imports::OnDemand,
                read_source: None,
                context: std::ptr::null_mut(),
            });
        }
        // SAFETY: the caller vouches for the options and all that they point to.
        unsafe {
            let aowlsem_options { arguments, argument_count, flags, read_source, context, .. } =
                read_sized(options, 1)?[0];
            let arguments =
                slice(arguments, argument_count)?.iter().map(|&text| string(text)).collect::<Outcome<_>>()?;
            let imports: Imports = match flags {
                0 => Imports::OnDemand,
                AOWLSEM_AS_NIMSEM => Imports::Provided,
                _ => return Err(AOWLSEM_BAD_ARGUMENT),
            };
            Ok(Setup { arguments, imports, read_source, context })
        }
    }

    pub fn open(&self, make: impl FnOnce(Options, Imports) -> Fallible<Project>) -> Fallible<Project> {
        let mut project: Project = make(Options::parse(&self.arguments)?, self.imports)?;
        project.supply_through(self.callback());
        Ok(project)
    }

    fn callback(&self) -> Option<SourceCallback> {
        let (read_source, context) = (self.read_source?, Mutex::new(HostContext(self.context)));
        Some(Box::new(move |path| {
            let context = context.lock().unwrap_or_else(PoisonError::into_inner);
            let mut parsed: aowlsem_text = text_of("");
            // SAFETY: the host vouches for its callback, and for the text until the next call, which the lock delays.
            unsafe {
                read_source(context.0, text_of(path), &mut parsed).then(|| bytes(parsed).unwrap_or_default().to_vec())
            }
        }))
    }
}

/// One `aowlsem_input`.
pub struct Request<'c> {
    pub path: &'c str,
    parsed: Option<&'c [u8]>,
    output_path: &'c str,
}

/// Reads one or more inputs, of which all or none have an output path.
pub unsafe fn read_inputs<'c>(inputs: *const aowlsem_input, count: usize) -> Outcome<Vec<Request<'c>>> {
    // SAFETY: the caller vouches for the inputs and all that they point to.
    let requests: Vec<Request> = unsafe {
        let request = |input: aowlsem_input| {
            Ok(Request {
                path: string(input.path)?,
                parsed: optional_bytes(input.parsed)?,
                output_path: string(input.output_path)?,
            })
        };
        read_sized(inputs, count)?.into_iter().map(request).collect::<Outcome<_>>()?
    };
    let saves: bool = !requests.first().ok_or(AOWLSEM_BAD_ARGUMENT)?.output_path.is_empty();
    let is_whole = |request: &Request| !request.path.is_empty() && request.output_path.is_empty() != saves;
    if requests.iter().all(is_whole) { Ok(requests) } else { Err(AOWLSEM_BAD_ARGUMENT) }
}

pub fn check_inputs(project: &mut Project, requests: &[Request<'_>], imports: Imports) -> aowlsem_result {
    let load = |request: &Request| match request.parsed {
        Some(text) => Ok(Input::new(request.path, text.to_vec())),
        None => Input::read(request.path),
    };
    let inputs: Vec<Input> = match requests.iter().map(load).collect() {
        Ok(inputs) => inputs,
        Err(failure) => return aowlsem_result::failure(failure),
    };
    let mut checked: Checked = project.check_parsed(&inputs, imports);
    if !requests[0].output_path.is_empty() {
        let paths: Vec<OutputPaths> = requests.iter().map(|request| OutputPaths::beside(request.output_path)).collect();
        let failure = project.save(&inputs, &checked, &paths).err();
        checked.diagnostics.extend(failure.map(|failure| *failure));
    }
    let modules = inputs.into_iter().zip(checked.outputs).map(|(Input { suffix, path, .. }, output)| ResultModule {
        suffix,
        path,
        output: Some(output),
        was_checked: true,
    });
    aowlsem_result::new(modules.collect(), checked.diagnostics)
}

/// Runs `work` on the handle's project, which is put back only if that does not panic.
fn with_project<T>(
    handle: Option<&mut aowlsem_project>,
    work: impl FnOnce(&mut Project, &mut aowlsem_project) -> Outcome<T>,
) -> Outcome<T> {
    let handle: &mut aowlsem_project = handle.ok_or(AOWLSEM_BAD_ARGUMENT)?;
    let mut project: Project = handle.project.take().ok_or(AOWLSEM_INTERNAL_FAULT)?;
    let outcome: Outcome<T> = work(&mut project, handle);
    handle.project = Some(project);
    outcome
}

/// Makes a project. `options` may be NULL, and is copied.
///
/// On failure `*project` is NULL. If `failure` is not NULL, it gets a result that says why, or else NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_new(
    options: *const aowlsem_options,
    project: *mut *mut aowlsem_project,
    failure: *mut *mut aowlsem_result,
) -> aowlsem_status {
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe {
        let wants_reason: bool = write(failure, std::ptr::null_mut()).is_ok();
        write(project, std::ptr::null_mut())?;
        let setup: Setup = Setup::read(options)?;
        let opened = setup.open(|options, imports| {
            Project::new(if imports == Imports::Provided { options } else { options.with_driver_defines() })
        });
        match opened {
            Ok(opened) => {
                let handle = aowlsem_project { project: Some(opened), imports: setup.imports, lent: None };
                write(project, Box::into_raw(Box::new(handle)))
            }
            Err(reason) if wants_reason => deliver(failure, || Ok(aowlsem_result::failure(reason))),
            Err(reason) => Ok(aowlsem_result::failure(reason).status()),
        }
    })
}

/// Frees a project. Its results stay valid. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_free(project: *mut aowlsem_project) {
    // SAFETY: the caller keeps to the header's contract.
    unsafe { free(project) }
}

/// Uses a copy of `parsed` as the parsed NIF of the `.nim` file `source`, which need not exist. If its `data` is
/// NULL, the disk is used again. What is checked from it, or against it, is never written to the cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_supply(
    project: Option<&mut aowlsem_project>,
    source: aowlsem_text,
    parsed: aowlsem_text,
) -> aowlsem_status {
    guard(|| {
        // SAFETY: the caller keeps to the header's contract.
        let (source, parsed) = unsafe { (string(source)?, optional_bytes(parsed)?) };
        with_project(project, |project, _| {
            project.supply(source, parsed.map(<[u8]>::to_vec));
            Ok(AOWLSEM_OK)
        })
    })
}

/// Brings the program in the `.nim` file `source`, and all that it imports, up to date.
///
/// The result lists every module, and has the diagnostics of all, also of those that needed no checking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_check(
    project: Option<&mut aowlsem_project>,
    source: aowlsem_text,
    result: *mut *mut aowlsem_result,
) -> aowlsem_status {
    let listed = |Module { source, was_checked, .. }| ResultModule {
        suffix: source.suffix,
        path: source.relative_path,
        output: None,
        was_checked,
    };
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe {
        deliver(result, || {
            let report = with_project(project, |project, _| Ok(project.check(string(source)?)))?;
            Ok(aowlsem_result::new(report.modules.into_iter().map(listed).collect(), report.diagnostics))
        })
    })
}

/// As `semcheck_module`, with the project's options and what it has already read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_check_parsed(
    project: Option<&mut aowlsem_project>,
    inputs: *const aowlsem_input,
    count: usize,
    result: *mut *mut aowlsem_result,
) -> aowlsem_status {
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe {
        deliver(result, || {
            with_project(project, |project, handle| {
                Ok(check_inputs(project, &read_inputs(inputs, count)?, handle.imports))
            })
        })
    })
}

/// Sets `typed` to the typed NIF of the module `suffix` as the last check left it. The text lives until the next call
/// with this project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aowlsem_project_typed(
    project: Option<&mut aowlsem_project>,
    suffix: aowlsem_text,
    typed: *mut aowlsem_text,
) -> aowlsem_status {
    // SAFETY: the caller keeps to the header's contract.
    guard(|| unsafe {
        with_project(project, |project, handle| {
            let text: Bytes = project.typed(string(suffix)?).map_err(|_| AOWLSEM_BAD_FILE)?;
            write(typed, text_of::<[u8]>(handle.lent.insert(text)))
        })
    })
}
