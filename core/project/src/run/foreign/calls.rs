//! Calls across the boundary, through libffi.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use aowlsem_eval::{CSignature, CType, Callback};
use libffi::low::ffi_cif;
use libffi::middle::{Cif, Closure, Type};
use rustc_hash::FxHashMap;

use super::Attempt;

type Handler = NonNull<dyn FnMut(u64, &[u64]) -> Option<u64>>;

thread_local! {
    /// What runs interpreted routines for the innermost call to C on this thread.
    static HANDLER: Cell<Option<Handler>> = const { Cell::new(None) };
}

#[derive(Default)]
pub struct Caller {
    interfaces: RefCell<FxHashMap<CSignature, Rc<Cif>>>,
    /// The pointer that C has been given for each interpreted routine.
    callbacks: RefCell<FxHashMap<u64, u64>>,
}

/// An interpreted routine that C may call.
struct Target {
    address: u64,
    signature: CSignature,
}

fn ffi_type(ty: &CType) -> Type {
    match *ty {
        CType::Void => Type::void(),
        CType::Int { bytes, signed } => {
            let by_size = if signed {
                [Type::i8, Type::i16, Type::i32, Type::i64]
            } else {
                [Type::u8, Type::u16, Type::u32, Type::u64]
            };
            by_size[bytes.ilog2() as usize]()
        }
        CType::Float32 => Type::f32(),
        CType::Float64 => Type::f64(),
        CType::Pointer | CType::Routine(_) => Type::pointer(),
        CType::Struct { ref members, .. } => Type::structure(members.iter().map(ffi_type)),
    }
}

fn interface(signature: &CSignature) -> Cif {
    let (params, result) = (signature.params.iter().map(ffi_type), ffi_type(&signature.result));
    match signature.fixed_params {
        Some(count) => Cif::new_variadic(params, count, result),
        None => Cif::new(params, result),
    }
}

/// The size and alignment that C gives a type with just these members.
fn natural_layout(ty: &CType) -> Attempt<(u32, u32)> {
    let size: u32 = match ty {
        CType::Void => return Ok((0, 1)),
        CType::Int { bytes, .. } => *bytes,
        CType::Float32 => 4,
        CType::Float64 | CType::Pointer | CType::Routine(_) => 8,
        CType::Struct { members, size, .. } => {
            let (mut end, mut align) = (0u32, 1u32);
            for member in members {
                let (size, own_align) = natural_layout(member)?;
                (end, align) = (end.next_multiple_of(own_align) + size, align.max(own_align));
            }
            let problem: &str =
                "an object that is empty, packed, a union or declared only in part cannot cross by value";
            return if end > 0 && end.next_multiple_of(align) == *size {
                Ok((*size, align))
            } else {
                Err(problem.to_owned())
            };
        }
    };
    Ok((size, size))
}

/// Fails unless every value of a call can cross.
pub fn check(signature: &CSignature) -> Attempt<()> {
    signature.params.iter().chain([&signature.result]).try_for_each(|ty| natural_layout(ty).map(drop))
}

fn errno_location() -> *mut i32 {
    // SAFETY: it only gives the address of this thread's `errno`.
    unsafe {
        cfg_select! {
            target_os = "linux" => libc::__errno_location(),
            _ => libc::__error(),
        }
    }
}

impl Caller {
    /// Calls a routine that takes nothing, and gives a pointer or nothing.
    pub fn call_getter(&self, address: u64) -> u64 {
        let signature = CSignature { params: Vec::new(), fixed_params: None, result: CType::Pointer };
        self.call(address, &signature, &[], &mut 0, &mut |_, _| None)
    }

    /// A narrow value is read from the low bytes of its word, which come first on every target that runs.
    pub fn call(
        &self,
        address: u64,
        signature: &CSignature,
        args: &[u64],
        errno: &mut i32,
        callback: Callback<'_>,
    ) -> u64 {
        let known: Option<Rc<Cif>> = self.interfaces.borrow().get(signature).cloned();
        let cif: Rc<Cif> = known.unwrap_or_else(|| {
            Rc::clone(self.interfaces.borrow_mut().entry(signature.clone()).or_insert(Rc::new(interface(signature))))
        });
        let pointer_to = |(ty, word): (&CType, &u64)| match ty {
            CType::Struct { .. } => ptr::with_exposed_provenance_mut(*word as usize),
            _ => ptr::from_ref(word).cast_mut().cast::<c_void>(),
        };
        let mut pointers: Vec<*mut c_void> = signature.params.iter().zip(args).map(pointer_to).collect();
        let result_size = if let CType::Struct { size, .. } = signature.result { size as usize } else { 0 };
        let mut result: Vec<u64> = vec![0; result_size / 8 + 2];
        // SAFETY: the routine is what the program declares it to be, as its native build assumes too. The handler is
        // removed before its borrow ends, and a struct result goes to a place of its size in the program's frame.
        unsafe {
            let handler: Handler = std::mem::transmute(NonNull::from(callback));
            let outer: Option<Handler> = HANDLER.replace(Some(handler));
            let code: Option<unsafe extern "C" fn()> = std::mem::transmute(address as usize);
            errno_location().write(*errno);
            libffi::raw::ffi_call(cif.as_raw_ptr(), code, result.as_mut_ptr().cast(), pointers.as_mut_ptr());
            *errno = errno_location().read();
            HANDLER.set(outer);
            if let Some(&place) = args.get(signature.params.len()) {
                ptr::copy(result.as_ptr().cast::<u8>(), ptr::with_exposed_provenance_mut(place as usize), result_size);
            }
        }
        result[0]
    }

    pub fn callback(&self, address: u64, signature: &CSignature) -> Attempt<u64> {
        if let Some(&pointer) = self.callbacks.borrow().get(&address) {
            return Ok(pointer);
        }
        check(signature)?;
        // C may keep the pointer for as long as the process lives.
        let target: &'static Target = Box::leak(Box::new(Target { address, signature: signature.clone() }));
        let closure: &Closure<'static> = Box::leak(Box::new(Closure::new(interface(signature), enter, target)));
        let pointer = *closure.code_ptr() as usize as u64;
        self.callbacks.borrow_mut().insert(address, pointer);
        Ok(pointer)
    }
}

/// # Safety
/// libffi must call it with the arguments and the room for a result that `target.signature` describes.
unsafe extern "C" fn enter(_: &ffi_cif, result: &mut u64, args: *const *const c_void, target: &Target) {
    let Some(mut handler) = HANDLER.get() else {
        eprintln!("aowlsem: C called an interpreted routine from another thread or after its own call had returned");
        std::process::abort();
    };
    let word_of = |(index, ty): (usize, &CType)| {
        let mut bytes: [u8; 8] = [0; 8];
        // SAFETY: there is a pointer to a value of each parameter's type.
        unsafe {
            let value: *const u8 = args.add(index).read().cast();
            if let CType::Struct { .. } = ty {
                return value.expose_provenance() as u64;
            }
            ptr::copy(value, bytes.as_mut_ptr(), natural_layout(ty).map_or(0, |(size, _)| size as usize));
        }
        u64::from_le_bytes(bytes)
    };
    let words: Vec<u64> = target.signature.params.iter().enumerate().map(word_of).collect();
    // SAFETY: the handler lives until its call to C returns. A nested call installs one of its own, so this one is
    // not entered twice. A struct result is in the program's frame, at the address that the handler gives.
    unsafe {
        match (handler.as_mut()(target.address, &words), &target.signature.result) {
            (Some(place), &CType::Struct { size, .. }) => {
                ptr::copy(
                    ptr::with_exposed_provenance(place as usize),
                    ptr::from_mut(result).cast::<u8>(),
                    size as usize,
                );
            }
            (_, CType::Void | CType::Struct { .. }) => {}
            (word, _) => *result = word.unwrap_or(0),
        }
    }
}
