//! C code for a running program: finding it, in libraries or through shims, and calling it.

mod calls;
mod compiler;
mod memory;
mod native_module;
mod shims;

use std::cell::{OnceCell, RefCell};
use std::ffi::c_void;

use aowlsem_eval::{CLayout, CSignature, CType, Callback, Foreign, Import};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

use super::Launch;
use crate::Fallible;
use calls::Caller;
use compiler::Compiler;
use native_module::NativeModules;

/// The C library's mathematics, which this executable may not have loaded.
const MATH_LIBRARY: &str = "libm.so.6";

/// A failure is the text of a message.
type Attempt<T> = Result<T, String>;

pub struct CRuntime {
    compiler: RefCell<Compiler>,
    /// The program's own C: the files that it builds, and what it emits.
    own_code: OnceCell<Attempt<Option<&'static Library>>>,
    native_modules: NativeModules,
    caller: Caller,
    memory: OnceCell<Option<memory::Probe>>,
}

/// Loads a shared object for good.
fn load(path: &str) -> Attempt<&'static Library> {
    // SAFETY: the program has asked for this code, which runs with all its rights, as it would in a native build.
    let library = unsafe { Library::open(Some(path), RTLD_LAZY | RTLD_GLOBAL) };
    let reason =
        |cause: libloading::Error| std::error::Error::source(&cause).map_or(cause.to_string(), ToString::to_string);
    library.map(|library| &*Box::leak(Box::new(library))).map_err(reason)
}

fn address_in(library: &Library, name: &str) -> Option<u64> {
    // SAFETY: only the symbol's address is taken.
    let symbol = unsafe { library.get::<*mut c_void>(name) };
    symbol.ok().map(|symbol| symbol.into_raw().expose_provenance() as u64).filter(|&address| address != 0)
}

/// The names that a `dynlib` pattern such as `libz.so(|.1)` stands for.
fn library_names(pattern: &str) -> Vec<String> {
    let Some((front, (choices, back))) =
        pattern.split_once('(').and_then(|(front, rest)| Some((front, rest.split_once(')')?)))
    else {
        return vec![pattern.to_owned()];
    };
    choices.split('|').flat_map(|choice| library_names(&[front, choice, back].concat())).collect()
}

impl CRuntime {
    pub fn new(launch: &Launch<'_>) -> Fallible<Self> {
        Ok(CRuntime {
            compiler: RefCell::new(Compiler::new(launch)),
            own_code: OnceCell::new(),
            native_modules: NativeModules::build(launch)?,
            caller: Caller::default(),
            memory: OnceCell::new(),
        })
    }

    fn own_code(&self) -> Attempt<Option<&'static Library>> {
        self.own_code.get_or_init(|| self.compiler.borrow_mut().own_code()).clone()
    }

    /// The address of a symbol that some library exports.
    fn exported(&self, import: &Import) -> Attempt<Option<u64>> {
        if import.is_nimony {
            return self.native_modules.address(import).map(Some);
        }
        if let Some(pattern) = &import.library {
            let library = library_names(pattern).iter().find_map(|name| load(name).ok());
            let library: &Library = library.ok_or_else(|| format!("the library `{pattern}` cannot be loaded"))?;
            let missing = || format!("the library `{pattern}` has no `{}`", import.name);
            return address_in(library, &import.name).map(Some).ok_or_else(missing);
        }
        // A header of the program's own may give any meaning to the name.
        if import.header.as_deref().is_some_and(|header| !header.starts_with('<')) {
            return self.own_code().map(|_| None);
        }
        let in_own_code: Option<u64> = self.own_code()?.and_then(|library| address_in(library, &import.name));
        let in_process = || address_in(&Library::this(), &import.name);
        match in_own_code.or_else(in_process).or_else(|| address_in(load(MATH_LIBRARY).ok()?, &import.name)) {
            None => {
                Ok(self.compiler.borrow().linked_libraries()?.and_then(|library| address_in(library, &import.name)))
            }
            found => Ok(found),
        }
    }

    /// Builds a shim, and gives the address of what it defines.
    fn shim(&self, import: &Import, code: &str) -> Attempt<u64> {
        let library: &Library = self.compiler.borrow_mut().shim(import, code)?;
        address_in(library, shims::ENTRY).ok_or_else(|| "its shim defines nothing".to_owned())
    }

    fn flush_native_output(&self) {
        self.native_modules.flusher().map(|flush| self.caller.call_getter(flush));
    }

    fn probe(&self) -> Option<&memory::Probe> {
        self.memory.get_or_init(|| memory::Probe::new().ok()).as_ref()
    }
}

impl Foreign for CRuntime {
    fn routine(&self, import: &Import, signature: &CSignature) -> Attempt<u64> {
        let find = || {
            calls::check(signature)?;
            self.exported(import)?.map_or_else(|| self.shim(import, &shims::routine(&import.name, signature)?), Ok)
        };
        find().map_err(|problem| format!("the C routine `{}` cannot be called: {problem}", import.name))
    }

    fn variable(&self, import: &Import, ty: &CType) -> Attempt<u64> {
        let find = || {
            if let Some(address) = self.exported(import)? {
                return Ok(address);
            }
            let getter: u64 = self.shim(import, &shims::variable(&import.name)).or_else(|problem| match ty {
                CType::Void => Err(problem),
                _ => self.shim(import, &shims::constant(&import.name, ty)?),
            })?;
            Ok(self.caller.call_getter(getter))
        };
        find().map_err(|problem: String| format!("the C variable `{}` cannot be reached: {problem}", import.name))
    }

    fn layout(&self, import: &Import, fields: &[String]) -> Attempt<CLayout> {
        let unknown = |problem: String| format!("the layout of the C type `{}` is not known: {problem}", import.name);
        let table: u64 = self.shim(import, &shims::layout(&import.name, fields)).map_err(unknown)?;
        // SAFETY: the shim defines an array of the size, the alignment and an offset for each field.
        let numbers: &[u32] =
            unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(table as usize), fields.len() + 2) };
        Ok(CLayout { size: numbers[0], align: numbers[1], offsets: numbers[2..].to_vec() })
    }

    fn add_module(&self, module: &str, file: &str, emitted: &[u8]) {
        if !self.is_native(module) {
            self.compiler.borrow_mut().add_module(module, file, emitted);
        }
    }

    fn is_native(&self, module: &str) -> bool {
        self.native_modules.contains(module)
    }

    fn start_native(&self, module: &str) -> Attempt<()> {
        self.caller.call_getter(self.native_modules.initializer(module)?);
        self.flush_native_output();
        Ok(())
    }

    fn callback(&self, address: u64, signature: &CSignature) -> Attempt<u64> {
        self.caller.callback(address, signature)
    }

    fn call(&self, address: u64, signature: &CSignature, args: &[u64], errno: &mut i32, callback: Callback<'_>) -> u64 {
        let result: u64 = self.caller.call(address, signature, args, errno, callback);
        self.flush_native_output();
        result
    }

    fn read(&self, address: u64, buffer: &mut [u8]) -> bool {
        self.probe().is_some_and(|probe| probe.read(address, buffer))
    }

    fn write(&self, address: u64, bytes: &[u8]) -> bool {
        self.probe().is_some_and(|probe| probe.write(address, bytes))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_library_pattern_gives_each_choice() {
        assert_eq!(super::library_names("lib(a|b).so(|.1)"), ["liba.so", "liba.so.1", "libb.so", "libb.so.1"]);
    }
}
