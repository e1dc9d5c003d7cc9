//! Selecting single elements.

use h5x_core::format::{Points, Selection};

use super::types::*;
use super::{Space, bad_selection};
use crate::prelude::*;

/// Selects `count` elements, in place of, after or before those that are selected one by one.
#[api]
fn H5Sselect_elements(
    space: hid_t,
    operator: H5S_seloper_t,
    count: usize,
    coordinates: In<hsize_t>,
) -> Result<()> {
    id::update_in_place(space, |space: &mut Space| {
        let rank = space.array_rank()?;
        ensure!(count > 0, ARGS, BADVALUE, "elements not specified");
        // SAFETY: the caller passes one coordinate per dimension for each element.
        let coordinates = unsafe { coordinates.slice(count.saturating_mul(rank)) }?;
        let new = Points::new(rank, coordinates.to_vec()).map_err(bad_selection)?;
        match (&mut space.selection, operator) {
            (Selection::Points(old), H5S_SELECT_APPEND) => old.append(&new),
            (Selection::Points(old), H5S_SELECT_PREPEND) => old.prepend(&new),
            (old, H5S_SELECT_SET | H5S_SELECT_APPEND | H5S_SELECT_PREPEND) => {
                *old = Selection::Points(new);
            }
            _ => bail!(ARGS, UNSUPPORTED, "unsupported operation attempted"),
        }
        Ok(())
    })
}

fn points(space: hid_t) -> Result<Points> {
    match &id::get::<Space>(space)?.selection {
        Selection::Points(points) => Ok(points.clone()),
        _ => bail!(ARGS, BADTYPE, "not an element selection"),
    }
}

/// The number of elements that were selected one by one.
#[api]
fn H5Sget_select_elem_npoints(space: hid_t) -> Result<hssize_t> {
    Ok(points(space)?.len() as hssize_t)
}

/// Stores the coordinates of `count` selected elements, from element `first` on.
#[api]
fn H5Sget_select_elem_pointlist(
    space: hid_t,
    first: hsize_t,
    count: hsize_t,
    coordinates: Out<hsize_t>,
) -> Result<()> {
    ensure!(!coordinates.is_null(), ARGS, BADVALUE, "invalid pointer");
    let points = points(space)?;
    let position = |index: u64| points.len().min(index as usize) * points.rank();
    let wanted = &points.coordinates()[position(first)..position(first.saturating_add(count))];
    // SAFETY: the caller has room for `count` points.
    unsafe { coordinates.offer_all(wanted) };
    Ok(())
}
