//! The names that nearly every call needs.

pub(crate) use std::ffi::{c_char, c_int, c_uint, c_void};
pub(crate) use std::sync::Arc;

pub(crate) use h5x_ffi::{
    In, Out, Str, api, c_enum, copy_name, haddr_t, herr_t, hid_t, hsize_t, hssize_t, htri_t,
};

pub(crate) use crate::error::{Context, Error, Major, Minor, Result, bail, ensure, error};
pub(crate) use crate::id::{self, Handle};
pub(crate) use crate::library::types::*;
pub(crate) use crate::plist::{self, H5P_DEFAULT, List};
