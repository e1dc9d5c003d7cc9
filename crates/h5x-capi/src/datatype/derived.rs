//! Arrays, sequences and complex numbers, which are built on one other type.

use h5x_core::format::{Class, Datatype, Dims, MAX_RANK};

use super::Type;
use super::atomic::CHARACTER;
use super::edit::{nestable, too_large};
use super::lifecycle::register;
use crate::prelude::*;

/// Creates the type of any number of `base` elements, which are an `hvl_t` in memory.
#[api]
fn H5Tvlen_create(base: hid_t) -> Result<hid_t> {
    Ok(register(Datatype { size: size_of::<hvl_t>(), ..Datatype::sequence(nestable(base)?) }))
}

/// Creates the type of complex numbers whose parts are floats of type `part`.
#[api]
fn H5Tcomplex_create(part: hid_t) -> Result<hid_t> {
    let part = nestable(part)?;
    let is_float = matches!(part.class, Class::Float(_));
    ensure!(is_float, DATATYPE, CANTINIT, "base datatype is not a H5T_FLOAT datatype");
    Ok(register(Datatype::complex(part)))
}

/// Creates the type of arrays of `base` elements.
#[api]
fn H5Tarray_create2(base: hid_t, rank: c_uint, shape: In<hsize_t>) -> Result<hid_t> {
    ensure!((1..=MAX_RANK).contains(&(rank as usize)), ARGS, BADVALUE, "invalid dimensionality");
    // SAFETY: the caller passes one size per dimension.
    let shape = unsafe { shape.slice(rank as usize) }?;
    ensure!(!shape.contains(&0), ARGS, BADVALUE, "zero-sized dimension specified");
    let array = Datatype::array(nestable(base)?, shape);
    if array.size == usize::MAX { Err(too_large()) } else { Ok(register(array)) }
}

/// Like `H5Tarray_create2`. The permutation is ignored.
#[api]
fn H5Tarray_create1(
    base: hid_t,
    rank: c_int,
    shape: In<hsize_t>,
    _permutation: In<c_int>,
) -> Result<hid_t> {
    H5Tarray_create2(base, rank.cast_unsigned(), shape)
}

fn array_shape(id: hid_t) -> Result<Dims> {
    match &id::get::<Type>(id)?.datatype.class {
        Class::Array(array) => Ok(array.shape.clone()),
        _ => bail!(ARGS, BADTYPE, "not an array datatype"),
    }
}

/// The number of dimensions of an array type.
#[api]
fn H5Tget_array_ndims(datatype: hid_t) -> Result<c_int> {
    Ok(array_shape(datatype)?.len() as c_int)
}

/// Stores the dimensions of an array type, and returns their number.
#[api]
fn H5Tget_array_dims2(datatype: hid_t, shape: Out<hsize_t>) -> Result<c_int> {
    let dims = array_shape(datatype)?;
    // SAFETY: the caller has room for one size per dimension.
    unsafe { shape.offer_all(&dims) };
    Ok(dims.len() as c_int)
}

/// Like `H5Tget_array_dims2`. The permutation is left as it is.
#[api]
fn H5Tget_array_dims1(
    datatype: hid_t,
    shape: Out<hsize_t>,
    _permutation: Out<c_int>,
) -> Result<c_int> {
    H5Tget_array_dims2(datatype, shape)
}

/// A copy of the type that an enumeration, sequence, array or complex type is built on.
#[api]
fn H5Tget_super(datatype: hid_t) -> Result<hid_t> {
    let datatype = &id::get::<Type>(datatype)?.datatype;
    match datatype.base() {
        Some(base) => Ok(register(base.clone())),
        None if matches!(datatype.class, Class::VarString(_)) => Ok(register(CHARACTER)),
        None => bail!(ARGS, BADTYPE, "not a derived data type"),
    }
}
