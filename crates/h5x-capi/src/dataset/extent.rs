//! A dataset's shape.

use h5x_core::LayoutKind;
use h5x_core::format::Dims;

use super::OpenDataset;
use crate::dataspace::Space;
use crate::prelude::*;

/// A new dataspace with a dataset's shape.
#[api(
    wrap(DATASET, CANTGET, "unable to synchronously get dataspace"),
    asynchronous = H5Dget_space_async
)]
fn H5Dget_space(dataset: hid_t) -> Result<hid_t> {
    let open = id::get::<OpenDataset>(dataset)?;
    open.dataset().remeasure_sources();
    Ok(id::register(Space::new(open.dataset().space()?)))
}

/// Changes a dataset's shape, within its maximum.
#[api(
    wrap(DATASET, CANTSET, "unable to synchronously change a dataset's dimensions"),
    asynchronous = H5Dset_extent_async
)]
fn H5Dset_extent(dataset: hid_t, shape: In<hsize_t>) -> Result<()> {
    let open = id::get::<OpenDataset>(dataset)?;
    // SAFETY: the caller passes one size for each dimension.
    resize(&open, unsafe { shape.slice(open.dataset().rank()) }?)
}

/// Grows each dimension of a dataset that is shorter than `least`.
#[api(wrap(DATASET, CANTSET, "unable to extend dataset"))]
fn H5Dextend(dataset: hid_t, least: In<hsize_t>) -> Result<()> {
    let open = id::get::<OpenDataset>(dataset)?;
    let space = open.dataset().space()?;
    // SAFETY: the caller passes one size for each dimension.
    let least = unsafe { least.slice(space.rank()) }?;
    resize(&open, &space.shape().iter().zip(least).map(|(a, b)| *a.max(b)).collect::<Dims>())
}

#[inline]
fn resize(open: &OpenDataset, shape: &[hsize_t]) -> Result<()> {
    open.location().opening().check_writable()?;
    let dataset = open.dataset();
    match dataset.layout_kind() {
        LayoutKind::Compact => bail!(DATASET, CANTINIT, "dataset has compact storage"),
        LayoutKind::Contiguous => bail!(ARGS, BADRANGE, "dataset has contiguous storage"),
        _ => Ok(dataset.resize(shape)?),
    }
}
