//! A drop-in `libhdf5_hl`. It uses only the public calls of `libhdf5`, whether h5x's or not.

#![allow(unsafe_code, reason = "every call here is made by C, and calls C")]
#![allow(non_camel_case_types, non_snake_case, reason = "these are C's names")]

mod attribute;
mod datatype;
mod entry;
mod image;
mod imports;
mod lite;
mod optimized;
mod packet_table;
mod rows;
mod scale;
mod space;
mod table;

/// The names that nearly every call needs.
mod prelude {
    pub(crate) use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};

    pub(crate) use h5x_ffi::{In, Out, Str, api, c_enum, copy_name};
    pub(crate) use h5x_ffi::{herr_t, hid_t, hsize_t, hssize_t};

    pub(crate) use crate::entry::{Error, Result, ensure, required};
    pub(crate) use crate::imports::*;
}
