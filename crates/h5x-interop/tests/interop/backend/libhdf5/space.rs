//! Dataspaces and selections in libhdf5.

use anyhow::{Error, Result, ensure};
use h5x_core::format::{Dataspace, Span};
use h5x_interop::*;

use crate::model::{Operation, Pick};

pub(super) fn build(space: &Dataspace) -> Result<Id> {
    const NULL: i32 = 2;
    Ok(match space.rank() {
        0 => H5Screate(if space.is_null() { NULL } else { SCALAR })?,
        _ => simple_space(space.shape(), Some(space.max_shape()))?,
    })
}

pub(super) fn describe(space: &Id) -> Result<Dataspace> {
    let rank = H5Sget_simple_extent_ndims(space)? as usize;
    if rank == 0 {
        let is_null = H5Sget_simple_extent_npoints(space)? == 0;
        return Ok(if is_null { Dataspace::null() } else { Dataspace::scalar() });
    }
    let (mut shape, mut max_shape) = (vec![0; rank], vec![0; rank]);
    // SAFETY: both slices have the space's rank.
    unsafe { H5Sget_simple_extent_dims(space, &mut shape, &mut max_shape)? };
    Dataspace::new(&shape, &max_shape).map_err(Error::msg)
}

fn slab(extent: &Id, spans: &[Span]) -> Result<Id> {
    ensure!(spans.len() as i32 == H5Sget_simple_extent_ndims(extent)?, "the ranks differ");
    let column = |field: fn(&Span) -> u64| spans.iter().map(field).collect::<Vec<_>>();
    let (start, stride) = (column(|span| span.start), column(|span| span.stride));
    let (count, block) = (column(|span| span.count), column(|span| span.block));
    let space = H5Scopy(extent)?;
    // SAFETY: each slice has the space's rank.
    unsafe {
        H5Sselect_hyperslab(&space, SELECT_SET, &start, Some(&stride), &count, Some(&block))?
    };
    Ok(space)
}

fn combine(left: Id, (operation, spans): &(Operation, Vec<Span>)) -> Result<Id> {
    let right = slab(&left, spans)?;
    if H5Sget_select_npoints(&left)? == 0 {
        return Ok(if operation.apply(false, true) { right } else { left });
    }
    H5Smodify_select(&left, *operation as i32, &right)?;
    // If a union adds nothing to `right`, libhdf5 later fails to map it to chunks.
    let is_right = *operation == Operation::Union
        && H5Sget_select_npoints(&left)? == H5Sget_select_npoints(&right)?;
    Ok(if is_right { right } else { left })
}

pub(super) fn select(space: Id, pick: &Pick) -> Result<Id> {
    let rank = H5Sget_simple_extent_ndims(&space)? as usize;
    match pick {
        Pick::All => {}
        Pick::None => H5Sselect_none(&space)?,
        Pick::Slabs(first, rest) => return rest.iter().try_fold(slab(&space, first)?, combine),
        Pick::Points(points) => {
            ensure!(points.iter().all(|point| point.len() == rank), "a point has another rank");
            // SAFETY: each point has the space's rank.
            unsafe { H5Sselect_elements(&space, SELECT_SET, points.len(), &points.concat())? };
        }
    }
    Ok(space)
}

/// The row-major offsets of the selected elements, in the order in which libhdf5 visits them.
pub(super) fn offsets(space: &Id) -> Result<Vec<usize>> {
    let all: Vec<u64> = (0..H5Sget_simple_extent_npoints(space)?).collect();
    let mut picked = vec![0u64; H5Sget_select_npoints(space)? as usize];
    if !picked.is_empty() {
        let (datatype, null) = (Id::predefined("H5T_NATIVE_UINT64")?, std::ptr::null());
        let (size, target) = (size_of_val(&picked[..]), picked.as_mut_ptr().cast());
        // SAFETY: the source covers the space, and the target holds all that is selected.
        unsafe { H5Dgather(space, all.as_ptr().cast(), &datatype, size, target, null, null)? };
    }
    Ok(picked.into_iter().map(|offset| offset as usize).collect())
}
