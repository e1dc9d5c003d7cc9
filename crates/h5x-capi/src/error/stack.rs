//! Each thread's stack of errors.

use std::ffi::CStr;

use super::Error;

/// Empties the calling thread's stack.
#[inline]
pub(crate) fn clear() {}

/// Tells the client that the call `name` failed.
#[cold]
pub(crate) fn report(name: &'static CStr, error: Error) {
    eprintln!("{name:?}: {error:?}");
}
