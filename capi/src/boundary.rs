//! Raw pointers and panics, each handled in one place.
//!
//! Every `unsafe` function here needs its pointers to be NULL or valid, as the header demands of callers.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::types::*;

/// A value, or the status that a call ends with instead.
pub type Outcome<T> = Result<T, aowlsem_status>;

/// Runs the body of an exported function, so that a panic neither prints nor unwinds into the caller.
pub fn guard(body: impl FnOnce() -> Outcome<aowlsem_status>) -> aowlsem_status {
    // The hook belongs to this library's own copy of the Rust runtime.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(status) | Err(status)) => status,
        Err(_) => AOWLSEM_INTERNAL_FAULT,
    }
}

pub fn text_of<T: AsRef<[u8]> + ?Sized>(text: &T) -> aowlsem_text {
    aowlsem_text { data: text.as_ref().as_ptr().cast(), length: text.as_ref().len() }
}

pub unsafe fn slice<'c, T>(first: *const T, count: usize) -> Outcome<&'c [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() || count > isize::MAX as usize / size_of::<T>() {
        return Err(AOWLSEM_BAD_ARGUMENT);
    }
    // SAFETY: the caller vouches for `count` elements.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

pub unsafe fn bytes<'c>(text: aowlsem_text) -> Outcome<&'c [u8]> {
    // SAFETY: the caller vouches for the text.
    unsafe { slice(text.data.cast(), text.length) }
}

/// The bytes of `text`; none if its `data` is NULL.
pub unsafe fn optional_bytes<'c>(text: aowlsem_text) -> Outcome<Option<&'c [u8]>> {
    // SAFETY: the caller vouches for the text.
    unsafe { bytes(text) }.map(|bytes| (!text.data.is_null()).then_some(bytes))
}

pub unsafe fn string<'c>(text: aowlsem_text) -> Outcome<&'c str> {
    // SAFETY: the caller vouches for the text.
    str::from_utf8(unsafe { bytes(text) }?).map_err(|_| AOWLSEM_BAD_ARGUMENT)
}

/// The size that a struct's first field claims. No struct has grown yet, so it must cover all that we know.
unsafe fn claimed_size<T>(sized: *const T) -> Outcome<usize> {
    // SAFETY: each such struct starts with its size.
    let size: usize = *unsafe { sized.cast::<usize>().as_ref() }.ok_or(AOWLSEM_BAD_ARGUMENT)?;
    if size < size_of::<T>() { Err(AOWLSEM_SHORT_STRUCT) } else { Ok(size) }
}

/// Reads an array of structs that start with their size, which may be that of a later version.
pub unsafe fn read_sized<T: Copy>(first: *const T, count: usize) -> Outcome<Vec<T>> {
    // SAFETY: the caller vouches for `count` structs, each as long as the first says.
    unsafe {
        let stride: usize = claimed_size(first)?;
        let element = |index: usize| first.byte_add(index * stride);
        (0..count).map(|index| claimed_size(element(index)).map(|_| element(index).read())).collect()
    }
}

/// Fills the part of the caller's struct that both sides know. `value` is given the caller's size, to keep it.
pub unsafe fn write_sized<T>(target: *mut T, value: impl FnOnce(usize) -> Outcome<T>) -> Outcome<aowlsem_status> {
    // SAFETY: the struct is at least as long as a `T`.
    unsafe { target.write(value(claimed_size(target)?)?) };
    Ok(AOWLSEM_OK)
}

pub unsafe fn write<T>(target: *mut T, value: T) -> Outcome<aowlsem_status> {
    if target.is_null() {
        return Err(AOWLSEM_BAD_ARGUMENT);
    }
    // SAFETY: the caller vouches for the place.
    unsafe { target.write(value) };
    Ok(AOWLSEM_OK)
}

/// Drops a handle that came from `Box::into_raw`.
pub unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            // SAFETY: the caller gives up a handle of ours.
            drop(unsafe { Box::from_raw(handle) });
            Ok(AOWLSEM_OK)
        });
    }
}
