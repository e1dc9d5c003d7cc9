//! H5DS: dimension scales, and the labels of dimensions.

mod attachment;
mod lists;

use crate::prelude::*;
use crate::{attribute, datatype, space};

/// The `CLASS` attribute of a scale.
pub(crate) const DIMENSION_SCALE_CLASS: &CStr = c"DIMENSION_SCALE";
/// The attribute that lists a dataset's scales.
pub(crate) const DIMENSION_LIST: &CStr = c"DIMENSION_LIST";
/// The attribute that lists a scale's datasets.
pub(crate) const REFERENCE_LIST: &CStr = c"REFERENCE_LIST";
/// The attribute that holds a dataset's labels.
pub(crate) const DIMENSION_LABELS: &CStr = c"DIMENSION_LABELS";

/// The rank of `dataset`, which must have this `dimension`. A scalar counts as having one.
fn rank_with(dataset: hid_t, dimension: c_uint) -> Result<usize> {
    let rank = space::shape(*H5Dget_space(dataset)?)?.len().max(1);
    ensure((dimension as usize) < rank, c"the dataset has no such dimension")?;
    Ok(rank)
}

/// Says whether scales use the new kind of reference, which in HDF5 files they do not.
#[api]
fn H5DSwith_new_ref(object: hid_t, answer: Out<bool>) -> Result<()> {
    H5Iget_type(object)?;
    Ok(answer.write(false)?)
}

/// Makes a dataset a scale, with a name unless that is null.
#[api]
fn H5DSset_scale(dataset: hid_t, name: Str) -> Result<()> {
    check_dataset(dataset)?;
    ensure(!H5Aexists(dataset, DIMENSION_LIST)?, c"a scale cannot have scales")?;
    attribute::set_text(dataset, c"CLASS", DIMENSION_SCALE_CLASS)?;
    name.c_str().map_or(Ok(()), |name| attribute::set_text(dataset, c"NAME", name))
}

/// Whether a dataset is a scale.
#[api]
fn H5DSis_scale(dataset: hid_t) -> Result<bool> {
    check_dataset(dataset)?;
    let Some(attribute) = attribute::find(dataset, c"CLASS")? else { return Ok(false) };
    let (stored, expected) = (H5Aget_type(*attribute)?, DIMENSION_SCALE_CLASS.to_bytes_with_nul());
    Ok(H5Tget_class(*stored)? == class::STRING
        && H5Tget_strpad(*stored)? == 0
        && H5Tget_size(*stored)? == expected.len()
        && attribute::read(*attribute, *stored)?.bytes() == expected)
}

/// Copies a scale's name, and returns its length.
#[api]
fn H5DSget_scale_name(scale: hid_t, name: Out<c_char>, size: usize) -> Result<isize> {
    ensure(H5DSis_scale(scale)?, c"not a dimension scale")?;
    let text = attribute::text(scale, c"NAME")?.unwrap_or_default();
    // SAFETY: the caller gives that much room.
    Ok(unsafe { copy_name(text.to_bytes(), name, size) })
}

/// A place for the label of each dimension, of which `dimension` is one.
fn labels(dataset: hid_t, dimension: c_uint) -> Result<Vec<Option<CString>>> {
    let rank = rank_with(dataset, dimension)?;
    let stored = attribute::find(dataset, DIMENSION_LABELS)?.map(|found| attribute::texts(*found));
    let mut labels = stored.transpose()?.flatten().unwrap_or_default();
    labels.resize(rank, None);
    Ok(labels)
}

/// Labels a dimension.
#[api]
fn H5DSset_label(dataset: hid_t, dimension: c_uint, label: Str) -> Result<()> {
    let mut labels = labels(dataset, dimension)?;
    labels[dimension as usize] = Some(required(&label)?.into());
    let pointer = |label: &Option<CString>| label.as_deref().map_or(std::ptr::null(), CStr::as_ptr);
    let pointers: Vec<_> = labels.iter().map(pointer).collect();
    // SAFETY: these are strings of any length.
    unsafe { lists::update(dataset, DIMENSION_LABELS, *datatype::string(VARIABLE)?, &pointers) }
}

/// Copies a dimension's label, and returns its length.
#[api]
fn H5DSget_label(
    dataset: hid_t,
    dimension: c_uint,
    label: Out<c_char>,
    size: usize,
) -> Result<isize> {
    let text = labels(dataset, dimension)?.swap_remove(dimension as usize).unwrap_or_default();
    // SAFETY: the caller gives that much room.
    Ok(unsafe { copy_name(text.to_bytes(), label, size) })
}
