//! The calls that serve every form of selection.

use h5x_core::format::{Dims, Operation, Selection};

use super::types::*;
use super::{Space, bad_selection};
use crate::prelude::*;

impl Space {
    pub(super) fn selection_type(&self) -> H5S_sel_type {
        match self.selection {
            Selection::All => H5S_SEL_ALL,
            Selection::None => H5S_SEL_NONE,
            Selection::Hyperslab(_) | Selection::Blocks(_) => H5S_SEL_HYPERSLABS,
            Selection::Points(_) => H5S_SEL_POINTS,
        }
    }

    /// The least and the greatest coordinates, with the offset.
    fn corners(&self) -> Result<(Dims, Dims)> {
        let shape = self.extent.shape();
        if self.selection == Selection::All {
            return Ok(shape.iter().map(|dim| (0, dim.wrapping_sub(1))).unzip());
        }
        let Some((mut low, mut high)) = self.selection.bounds(shape) else {
            bail!(DATASPACE, CANTGET, "nothing is selected")
        };
        let unlimited = self.selection.unlimited_dimension();
        for dim in 0..low.len() {
            let offset = self.offset.get(dim).copied().unwrap_or(0);
            let moved = low[dim].checked_add_signed(offset);
            low[dim] = moved.ok_or_else(|| {
                error!(DATASPACE, BADRANGE, "offset moves selection out of bounds")
            })?;
            if unlimited != Some(dim) {
                high[dim] = (high[dim] - 1).wrapping_add_signed(offset);
            }
        }
        Ok((low, high))
    }
}

fn select(space: hid_t, selection: Selection) -> Result<()> {
    id::update_in_place(space, |space: &mut Space| {
        space.selection = selection;
        Ok(())
    })
}

/// Selects every element.
#[api]
fn H5Sselect_all(space: hid_t) -> Result<()> {
    select(space, Selection::All)
}

/// Selects no element.
#[api]
fn H5Sselect_none(space: hid_t) -> Result<()> {
    select(space, Selection::None)
}

/// Gives `target` the selection and offset of `source`.
#[api]
fn H5Sselect_copy(target: hid_t, source: hid_t) -> Result<()> {
    let source = id::get::<Space>(source)?;
    id::update_in_place(target, |target: &mut Space| {
        let rank = target.extent.rank();
        let fits = source.selection.rank().is_none_or(|selected| selected == rank);
        ensure!(fits, DATASPACE, CANTCOPY, "dataspaces not same rank");
        target.selection = source.selection.clone();
        target.set_offset(&source.offset);
        Ok(())
    })
}

/// The form of the selection.
#[api]
fn H5Sget_select_type(space: hid_t) -> Result<H5S_sel_type> {
    Ok(id::get::<Space>(space)?.selection_type())
}

/// The number of selected elements.
#[api]
fn H5Sget_select_npoints(space: hid_t) -> Result<hssize_t> {
    Ok(id::get::<Space>(space)?.count().cast_signed())
}

/// Whether the selection, with the offset, lies within the dimensions.
#[api]
fn H5Sselect_valid(space: hid_t) -> Result<bool> {
    let space = id::get::<Space>(space)?;
    Ok(space.selection().check(space.extent.shape()).is_ok())
}

/// Stores the first and last corner of the smallest block that holds the selection.
#[api]
fn H5Sget_select_bounds(space: hid_t, first: Out<hsize_t>, last: Out<hsize_t>) -> Result<()> {
    ensure!(!first.is_null() && !last.is_null(), ARGS, BADVALUE, "invalid pointer");
    let (low, high) = id::get::<Space>(space)?.corners()?;
    // SAFETY: the caller has room for one number per dimension in each.
    unsafe {
        first.offer_all(&low);
        last.offer_all(&high);
    }
    Ok(())
}

/// Sets how far the selection is moved whenever it is used. A null `offset` is none.
#[api]
fn H5Soffset_simple(space: hid_t, offset: In<hssize_t>) -> Result<()> {
    id::update_in_place(space, |space: &mut Space| {
        let rank = space.array_rank()?;
        // SAFETY: the caller passes one number per dimension.
        space.set_offset(unsafe { offset.slice(if offset.is_null() { 0 } else { rank }) }?);
        Ok(())
    })
}

/// Subtracts `distance` from the coordinates of every selected element.
#[api]
fn H5Sselect_adjust(space: hid_t, distance: In<hssize_t>) -> Result<()> {
    ensure!(!distance.is_null(), ARGS, BADVALUE, "NULL offset pointer");
    id::update_in_place(space, |space: &mut Space| {
        // SAFETY: the caller passes one number per dimension.
        let distance = unsafe { distance.slice(space.extent.rank()) }?;
        let by: Vec<i64> = distance.iter().map(|distance| distance.saturating_neg()).collect();
        let (low, _) = space.corners()?;
        let stays = low.iter().zip(&by).all(|(low, &by)| low.checked_add_signed(by).is_some());
        space.selection = space.selection.shifted(&by).filter(|_| stays).ok_or_else(|| {
            error!(ARGS, BADVALUE, "adjustment would move selection below zero offset")
        })?;
        Ok(())
    })
}

/// Whether two selections differ only in their place, and in leading dimensions of size 1.
#[api]
fn H5Sselect_shape_same(first: hid_t, second: hid_t) -> Result<bool> {
    let (a, b) = (id::get::<Space>(first)?, id::get::<Space>(second)?);
    if a.extent.rank() == 0 || b.extent.rank() == 0 {
        return Ok(a.count() == b.count());
    }
    Ok(a.selection.has_shape_of(a.extent.shape(), &b.selection, b.extent.shape()))
}

/// Whether a selected element lies in the block from `first` to `last`.
#[api]
fn H5Sselect_intersect_block(space: hid_t, first: In<hsize_t>, last: In<hsize_t>) -> Result<bool> {
    let space = id::get::<Space>(space)?;
    ensure!(!first.is_null() && !last.is_null(), ARGS, BADVALUE, "a corner's pointer is NULL");
    let shape = space.extent.shape();
    // SAFETY: the caller passes one number per dimension in each.
    let (first, last) = unsafe { (first.slice(shape.len())?, last.slice(shape.len())?) };
    let is_block = first.iter().zip(last).all(|(first, last)| first <= last);
    ensure!(is_block, ARGS, BADRANGE, "the block starts after its end");
    Ok(space.selection().touches(shape, first, last))
}

/// The part of `target` that a transfer from `source` fills from the elements selected in `part`.
#[api]
fn H5Sselect_project_intersection(source: hid_t, target: hid_t, part: hid_t) -> Result<hid_t> {
    let (source, target) = (id::get::<Space>(source)?, id::get::<Space>(target)?);
    let (part, shape) = (id::get::<Space>(part)?, source.extent.shape());
    ensure!(source.count() == target.count(), ARGS, BADVALUE, "the selections differ in size");
    ensure!(part.extent.rank() == shape.len(), ARGS, BADVALUE, "dataspaces not same rank");
    let selection = match &part.selection {
        Selection::All => Ok(target.selection.clone()),
        _ if source.count() == 0 || part.count() == 0 => Ok(Selection::None),
        part => {
            let whole = Selection::slab(&Dims::from_elem(0, shape.len()), shape);
            part.combine_unbounded(&whole, Operation::Intersection).and_then(|part| {
                source.selection.project(&part, shape, &target.selection, target.extent.shape())
            })
        }
    };
    let selection = selection.map_err(bad_selection)?;
    Ok(id::register(Space::with_selection(target.extent.clone(), selection)))
}
