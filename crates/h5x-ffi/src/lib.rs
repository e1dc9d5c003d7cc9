//! What h5x's C libraries share: HDF5's scalar types, typed wrappers for the pointers that callers
//! pass, and the attribute that exports a call.

#![allow(non_camel_case_types, reason = "these are C's names")]

mod pointer;
mod result;

use std::ffi::{CStr, c_int};

pub use h5x_ffi_macros::api;

pub use self::pointer::{BadPointer, In, Out, Str, copy_name};
pub use self::result::{Outcome, Return, Void};

/// Identifies something that the library holds for its caller.
pub type hid_t = i64;
/// Negative after a failure.
pub type herr_t = c_int;
/// Positive for true, zero for false, negative after a failure.
pub type htri_t = c_int;
/// A size or a position in a dataspace.
pub type hsize_t = u64;
/// A signed [`hsize_t`].
pub type hssize_t = i64;
/// An address in a file.
pub type haddr_t = u64;

/// Declares a C enumeration as an `int` and its constants, since C callers can pass any number.
#[macro_export]
macro_rules! c_enum {
    ($(#[$doc:meta])* $name:ident { $($constant:ident = $value:expr),* $(,)? }) => {
        $(#[$doc])*
        pub(crate) type $name = ::std::ffi::c_int;
        $(
            #[allow(dead_code, reason = "the headers list every constant")]
            pub(crate) const $constant: $name = $value;
        )*
    };
}

/// `bytes` up to their first NUL, or an empty string if they have none.
pub const fn c_name(bytes: &[u8]) -> &CStr {
    match CStr::from_bytes_until_nul(bytes) {
        Ok(name) => name,
        Err(_) => c"",
    }
}
