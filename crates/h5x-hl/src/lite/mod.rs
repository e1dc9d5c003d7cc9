//! H5LT: common jobs in one call each.

mod attribute;
pub(crate) mod dataset;
mod file_image;
mod path;
mod type_text;

use crate::prelude::*;
use crate::space;

/// Gives the caller those facts about a dataset or attribute that it asks for.
///
/// # Safety
/// `shape` is null, or has room for the rank of `space`.
unsafe fn describe(
    datatype: hid_t,
    space: hid_t,
    shape: Out<hsize_t>,
    class: Out<H5T_class_t>,
    size: Out<usize>,
) -> Result<()> {
    class.offer(H5Tget_class(datatype)?);
    size.offer(H5Tget_size(datatype)?);
    // SAFETY: the caller's promise.
    unsafe { shape.offer_all(&space::shape(space)?) };
    Ok(())
}

fn rank(space: hid_t) -> Result<c_int> {
    Ok(space::shape(space)?.len().try_into()?)
}
