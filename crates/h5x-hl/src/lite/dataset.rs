//! Making and reading whole datasets.

use std::ffi::{c_long, c_short};

use crate::prelude::*;
use crate::{datatype, space};

fn open(location: hid_t, path: Str) -> Result<Id> {
    H5Dopen2(location, required(&path)?, DEFAULT)
}

/// # Safety
/// `values` is null, or holds the elements of `space` in `datatype`.
pub(crate) unsafe fn make(
    location: hid_t,
    path: Str,
    datatype: hid_t,
    space: hid_t,
    values: *const u8,
) -> Result<Id> {
    let path = required(&path)?;
    let dataset = H5Dcreate2(location, path, datatype, space, DEFAULT, DEFAULT, DEFAULT)?;
    if !values.is_null() {
        // SAFETY: the caller's promise.
        unsafe { H5Dwrite(*dataset, datatype, ALL, ALL, DEFAULT, values) }?;
    }
    Ok(dataset)
}

/// Creates a dataset and, unless `values` is null, writes it.
#[api]
fn H5LTmake_dataset(
    location: hid_t,
    path: Str,
    rank: c_int,
    shape: In<hsize_t>,
    datatype: hid_t,
    values: In<u8>,
) -> Result<()> {
    // SAFETY: the caller passes `rank` sizes, and as many values as they make.
    unsafe {
        let space = space::simple(shape.slice(rank.try_into()?)?)?;
        make(location, path, datatype, *space, values.as_ptr())?.close()
    }
}

/// Creates a dataset that holds one string.
#[api]
fn H5LTmake_dataset_string(location: hid_t, path: Str, text: Str) -> Result<()> {
    let text = required(&text)?.to_bytes_with_nul();
    let string = datatype::string(text.len())?;
    // SAFETY: the type is as long as the text.
    unsafe { make(location, path, *string, *space::scalar()?, text.as_ptr()) }?.close()
}

/// # Safety
/// `values` has room for all of `dataset` in `datatype`.
pub(crate) unsafe fn read<T>(dataset: hid_t, datatype: hid_t, values: Out<T>) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { H5Dread(dataset, datatype, ALL, ALL, DEFAULT, values.as_ptr().cast()) }
}

/// Reads all of a dataset as `datatype`.
#[api]
fn H5LTread_dataset(location: hid_t, path: Str, datatype: hid_t, values: Out<u8>) -> Result<()> {
    // SAFETY: the caller gives room for it.
    unsafe { read(*open(location, path)?, datatype, values) }
}

/// Reads a dataset of strings in its own type.
#[api]
fn H5LTread_dataset_string(location: hid_t, path: Str, text: Out<c_char>) -> Result<()> {
    let dataset = open(location, path)?;
    // SAFETY: the caller gives room for it.
    unsafe { read(*dataset, *H5Dget_type(*dataset)?, text) }
}

macro_rules! typed {
    ($($make:ident $read:ident $type:ty = $id:ident;)*) => {$(
        /// Creates a dataset of this C type and, unless `values` is null, writes it.
        #[api]
        fn $make(
            location: hid_t,
            path: Str,
            rank: c_int,
            shape: In<hsize_t>,
            values: In<$type>,
        ) -> Result<()> {
            // SAFETY: it is the same pointer.
            let values = unsafe { In::new(values.as_ptr().cast()) };
            H5LTmake_dataset(location, path, rank, shape, global!($id), values)
        }

        /// Reads all of a dataset as this C type.
        #[api]
        fn $read(location: hid_t, path: Str, values: Out<$type>) -> Result<()> {
            // SAFETY: the caller gives room for it.
            unsafe { read(*open(location, path)?, global!($id), values) }
        }
    )*};
}

typed! {
    H5LTmake_dataset_char H5LTread_dataset_char c_char = H5T_NATIVE_SCHAR;
    H5LTmake_dataset_short H5LTread_dataset_short c_short = H5T_NATIVE_SHORT;
    H5LTmake_dataset_int H5LTread_dataset_int c_int = H5T_NATIVE_INT;
    H5LTmake_dataset_long H5LTread_dataset_long c_long = H5T_NATIVE_LONG;
    H5LTmake_dataset_float H5LTread_dataset_float f32 = H5T_NATIVE_FLOAT;
    H5LTmake_dataset_double H5LTread_dataset_double f64 = H5T_NATIVE_DOUBLE;
}

/// Gives a dataset's rank.
#[api]
fn H5LTget_dataset_ndims(location: hid_t, path: Str, rank: Out<c_int>) -> Result<()> {
    Ok(rank.write(super::rank(*H5Dget_space(*open(location, path)?)?)?)?)
}

/// Gives a dataset's shape, and the class and size of its type.
#[api]
fn H5LTget_dataset_info(
    location: hid_t,
    path: Str,
    shape: Out<hsize_t>,
    type_class: Out<H5T_class_t>,
    type_size: Out<usize>,
) -> Result<()> {
    let dataset = open(location, path)?;
    let (datatype, space) = (H5Dget_type(*dataset)?, H5Dget_space(*dataset)?);
    // SAFETY: the caller gives room for the rank.
    unsafe { super::describe(*datatype, *space, shape, type_class, type_size) }
}
