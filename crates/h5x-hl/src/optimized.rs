//! H5DO: appending to a dataset, and the old names of the calls for raw chunks.

use std::ptr;

use crate::prelude::*;
use crate::space;

/// Grows a dataset along one axis and writes the new part, flushing at the boundaries set for it.
#[api]
fn H5DOappend(
    dataset: hid_t,
    transfer: hid_t,
    axis: c_uint,
    extension: usize,
    datatype: hid_t,
    buffer: In<u8>,
) -> Result<()> {
    let old_shape = space::shape(*H5Dget_space(dataset)?)?;
    let axis = axis as usize;
    let old = *old_shape.get(axis).ok_or(Error(c"the dataset has no such axis"))?;
    let new =
        old.checked_add(extension as hsize_t).ok_or(Error(c"the dataset would be too large"))?;
    let (mut shape, mut count) = (old_shape.clone(), old_shape.clone());
    let mut start = vec![0; shape.len()];
    (shape[axis], start[axis], count[axis]) = (new, old, new - old);

    // SAFETY: the shape has the dataset's rank.
    let resize = |shape: &[hsize_t]| unsafe { H5Dset_extent(dataset, shape.as_ptr()) };
    resize(&shape)?;
    let written = space::block(dataset, &start, &count).and_then(|(file, memory)| {
        // SAFETY: the caller passes the elements of the new part.
        unsafe { H5Dwrite(dataset, datatype, *memory, *file, transfer, buffer.as_ptr()) }
    });
    written.or_else(|error| resize(&old_shape).and(Err(error)))?;

    let (mut boundary, mut callback, mut data) = ([0; MAX_RANK], None, ptr::null_mut());
    let (access, rank) = (H5Dget_access_plist(dataset)?, shape.len().try_into()?);
    // SAFETY: there is room for any rank.
    unsafe { H5Pget_append_flush(*access, rank, boundary.as_mut_ptr(), &mut callback, &mut data) }?;
    if new.checked_div(boundary[axis]) == old.checked_div(boundary[axis]) {
        return Ok(());
    }
    // SAFETY: the client set this callback for this data.
    let status = callback.map(|callback| unsafe { callback(dataset, shape.as_mut_ptr(), data) });
    ensure(status.unwrap_or(0) >= 0, c"the append callback failed")?;
    H5Dflush(dataset)
}

/// An old name of `H5Dwrite_chunk`.
#[api]
fn H5DOwrite_chunk(
    dataset: hid_t,
    transfer: hid_t,
    mask: u32,
    offset: In<hsize_t>,
    size: usize,
    buffer: In<u8>,
) -> Result<()> {
    // SAFETY: the two calls have one contract.
    unsafe { H5Dwrite_chunk(dataset, transfer, mask, offset.as_ptr(), size, buffer.as_ptr()) }
}

/// An old name of `H5Dread_chunk1`.
#[api]
fn H5DOread_chunk(
    dataset: hid_t,
    transfer: hid_t,
    offset: In<hsize_t>,
    mask: Out<u32>,
    buffer: Out<u8>,
) -> Result<()> {
    // SAFETY: the two calls have one contract.
    unsafe { H5Dread_chunk1(dataset, transfer, offset.as_ptr(), mask.as_ptr(), buffer.as_ptr()) }
}
