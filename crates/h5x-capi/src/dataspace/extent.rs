//! Creating dataspaces, and their dimensions.

use h5x_core::format::{Dataspace, Selection};

use super::Space;
use super::types::*;
use crate::prelude::*;

impl Space {
    fn class(&self) -> H5S_class_t {
        match &self.extent {
            extent if extent.rank() > 0 || !self.has_extent => H5S_SIMPLE,
            extent if extent.is_null() => H5S_NULL,
            _ => H5S_SCALAR,
        }
    }

    /// Takes new dimensions. The selection and offset stay if they have the same rank.
    fn set_extent(&mut self, extent: Dataspace, has_extent: bool) {
        if self.selection.rank().is_some_and(|rank| rank != extent.rank()) {
            self.selection = Selection::None;
        }
        if !self.offset.is_empty() {
            self.offset.resize(extent.rank(), 0);
        }
        (self.extent, self.has_extent) = (extent, has_extent);
    }
}

#[inline]
fn extent(rank: c_int, shape: In<hsize_t>, max_shape: In<hsize_t>) -> Result<Dataspace> {
    ensure!(rank >= 0, ARGS, BADVALUE, "dimensionality cannot be negative");
    ensure!(rank <= H5S_MAX_RANK, ARGS, BADVALUE, "dimensionality is too large");
    let max_shape = if max_shape.is_null() { shape } else { max_shape };
    // SAFETY: the caller passes one size per dimension in each.
    let (shape, max) = unsafe { (shape.slice(rank as usize)?, max_shape.slice(rank as usize)?) };
    Dataspace::new(shape, max).map_err(|complaint| error!(ARGS, BADVALUE, "{complaint}"))
}

/// Creates a scalar or null dataspace, or a simple one that has no dimensions yet.
#[api]
fn H5Screate(class: H5S_class_t) -> Result<hid_t> {
    Ok(id::register(match class {
        H5S_SCALAR => Space::new(Dataspace::scalar()),
        H5S_NULL => Space::new(Dataspace::null()),
        H5S_SIMPLE => Space { has_extent: false, ..Space::new(Dataspace::null()) },
        _ => bail!(ARGS, BADVALUE, "invalid dataspace type"),
    }))
}

/// Creates an array's dataspace. Without `max_shape` it cannot grow.
#[api]
fn H5Screate_simple(rank: c_int, shape: In<hsize_t>, max_shape: In<hsize_t>) -> Result<hid_t> {
    Ok(id::register(Space::new(extent(rank, shape, max_shape)?)))
}

/// Copies a dataspace with its selection.
#[api]
fn H5Scopy(space: hid_t) -> Result<hid_t> {
    Ok(id::register::<Space>(id::get::<Space>(space)?))
}

/// Closes a dataspace.
#[api]
fn H5Sclose(space: hid_t) -> Result<()> {
    id::close::<Space>(space)
}

/// Gives a dataspace new dimensions, and clears its offset.
#[api]
fn H5Sset_extent_simple(
    space: hid_t,
    rank: c_int,
    shape: In<hsize_t>,
    max_shape: In<hsize_t>,
) -> Result<()> {
    ensure!(max_shape.is_null() || !shape.is_null(), ARGS, BADVALUE, "no dimensions specified");
    let extent = extent(rank, shape, max_shape)?;
    id::update_in_place(space, |space: &mut Space| {
        space.offset.clear();
        space.set_extent(extent, true);
        Ok(())
    })
}

/// Makes a dataspace the null one.
#[api]
fn H5Sset_extent_none(space: hid_t) -> Result<()> {
    id::update_in_place(space, |space: &mut Space| {
        space.set_extent(Dataspace::null(), true);
        Ok(())
    })
}

/// Gives `target` the dimensions of `source`.
#[api]
fn H5Sextent_copy(target: hid_t, source: hid_t) -> Result<()> {
    let source = id::get::<Space>(source)?;
    id::update_in_place(target, |target: &mut Space| {
        target.set_extent(source.extent.clone(), source.has_extent);
        Ok(())
    })
}

/// Whether two dataspaces have the same current and maximum dimensions.
#[api]
fn H5Sextent_equal(first: hid_t, second: hid_t) -> Result<bool> {
    let (first, second) = (id::get::<Space>(first)?, id::get::<Space>(second)?);
    Ok(first.extent == second.extent && first.has_extent == second.has_extent)
}

/// Whether a dataspace is not the null one.
#[api]
fn H5Sis_simple(space: hid_t) -> Result<bool> {
    Ok(id::get::<Space>(space)?.class() != H5S_NULL)
}

/// Whether a dataspace is scalar, simple or null.
#[api]
fn H5Sget_simple_extent_type(space: hid_t) -> Result<H5S_class_t> {
    Ok(id::get::<Space>(space)?.class())
}

/// The number of dimensions.
#[api]
fn H5Sget_simple_extent_ndims(space: hid_t) -> Result<c_int> {
    Ok(id::get::<Space>(space)?.extent.rank() as c_int)
}

/// The number of elements, selected or not.
#[api]
fn H5Sget_simple_extent_npoints(space: hid_t) -> Result<hssize_t> {
    Ok(id::get::<Space>(space)?.extent.element_count().cast_signed())
}

/// Stores the current and the maximum dimensions, and returns their number.
#[api]
fn H5Sget_simple_extent_dims(
    space: hid_t,
    shape: Out<hsize_t>,
    max_shape: Out<hsize_t>,
) -> Result<c_int> {
    let extent = &id::get::<Space>(space)?.extent;
    // SAFETY: the caller has room for one size per dimension in each.
    unsafe {
        shape.offer_all(extent.shape());
        max_shape.offer_all(extent.max_shape());
    }
    Ok(extent.rank() as c_int)
}
