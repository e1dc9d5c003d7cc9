//! Setting and reading whole attributes of the object at a path.

use std::ffi::{c_long, c_longlong, c_short, c_uchar, c_ulong, c_ulonglong, c_ushort};

use crate::prelude::*;
use crate::{attribute, space};

fn open_object(location: hid_t, path: Str) -> Result<Id> {
    H5Oopen(location, required(&path)?, DEFAULT)
}

fn open(location: hid_t, path: Str, name: Str) -> Result<Id> {
    H5Aopen(*open_object(location, path)?, required(&name)?, DEFAULT)
}

/// Sets an attribute to one string.
#[api]
fn H5LTset_attribute_string(location: hid_t, path: Str, name: Str, text: Str) -> Result<()> {
    attribute::set_text(*open_object(location, path)?, required(&name)?, required(&text)?)
}

/// Sets an attribute to `count` values. The Fortran library imports this.
#[api(private)]
fn H5LT_set_attribute_numerical(
    location: hid_t,
    path: Str,
    name: Str,
    count: usize,
    datatype: hid_t,
    values: In<u8>,
) -> Result<()> {
    let (object, space) = (open_object(location, path)?, space::simple(&[count as hsize_t])?);
    // SAFETY: the caller passes that many values.
    unsafe { attribute::set(*object, required(&name)?, datatype, *space, values.as_ptr()) }
}

/// Reads an attribute as `datatype`.
#[api]
fn H5LTget_attribute(
    location: hid_t,
    path: Str,
    name: Str,
    datatype: hid_t,
    values: Out<u8>,
) -> Result<()> {
    // SAFETY: the caller gives room for it.
    unsafe { H5Aread(*open(location, path, name)?, datatype, values.as_ptr()) }
}

/// Reads an attribute of strings in its own type.
#[api]
fn H5LTget_attribute_string(
    location: hid_t,
    path: Str,
    name: Str,
    text: Out<c_char>,
) -> Result<()> {
    let attribute = open(location, path, name)?;
    // SAFETY: the caller gives room for it.
    unsafe { H5Aread(*attribute, *H5Aget_type(*attribute)?, text.as_ptr().cast()) }
}

macro_rules! typed {
    ($($set:ident $get:ident $type:ty = $id:ident;)*) => {$(
        /// Sets an attribute to `count` values of this C type.
        #[api]
        fn $set(
            location: hid_t,
            path: Str,
            name: Str,
            values: In<$type>,
            count: usize,
        ) -> Result<()> {
            // SAFETY: it is the same pointer.
            let values = unsafe { In::new(values.as_ptr().cast()) };
            H5LT_set_attribute_numerical(location, path, name, count, global!($id), values)
        }

        /// Reads an attribute as this C type.
        #[api]
        fn $get(location: hid_t, path: Str, name: Str, values: Out<$type>) -> Result<()> {
            // SAFETY: the caller gives room for it.
            unsafe { H5Aread(*open(location, path, name)?, global!($id), values.as_ptr().cast()) }
        }
    )*};
}

typed! {
    H5LTset_attribute_char H5LTget_attribute_char c_char = H5T_NATIVE_SCHAR;
    H5LTset_attribute_uchar H5LTget_attribute_uchar c_uchar = H5T_NATIVE_UCHAR;
    H5LTset_attribute_short H5LTget_attribute_short c_short = H5T_NATIVE_SHORT;
    H5LTset_attribute_ushort H5LTget_attribute_ushort c_ushort = H5T_NATIVE_USHORT;
    H5LTset_attribute_int H5LTget_attribute_int c_int = H5T_NATIVE_INT;
    H5LTset_attribute_uint H5LTget_attribute_uint c_uint = H5T_NATIVE_UINT;
    H5LTset_attribute_long H5LTget_attribute_long c_long = H5T_NATIVE_LONG;
    H5LTset_attribute_ulong H5LTget_attribute_ulong c_ulong = H5T_NATIVE_ULONG;
    H5LTset_attribute_long_long H5LTget_attribute_long_long c_longlong = H5T_NATIVE_LLONG;
    H5LTset_attribute_ullong H5LTget_attribute_ullong c_ulonglong = H5T_NATIVE_ULLONG;
    H5LTset_attribute_float H5LTget_attribute_float f32 = H5T_NATIVE_FLOAT;
    H5LTset_attribute_double H5LTget_attribute_double f64 = H5T_NATIVE_DOUBLE;
}

/// Gives an attribute's rank.
#[api]
fn H5LTget_attribute_ndims(location: hid_t, path: Str, name: Str, rank: Out<c_int>) -> Result<()> {
    Ok(rank.write(super::rank(*H5Aget_space(*open(location, path, name)?)?)?)?)
}

/// Gives an attribute's shape, and the class and size of its type.
#[api]
fn H5LTget_attribute_info(
    location: hid_t,
    path: Str,
    name: Str,
    shape: Out<hsize_t>,
    type_class: Out<H5T_class_t>,
    type_size: Out<usize>,
) -> Result<()> {
    let attribute = open(location, path, name)?;
    let (datatype, space) = (H5Aget_type(*attribute)?, H5Aget_space(*attribute)?);
    // SAFETY: the caller gives room for the rank.
    unsafe { super::describe(*datatype, *space, shape, type_class, type_size) }
}

/// Whether an object has an attribute of this name.
#[api]
fn H5LTfind_attribute(object: hid_t, name: Str) -> Result<bool> {
    H5Aexists(object, required(&name)?)
}
