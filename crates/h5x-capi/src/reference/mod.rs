//! H5R: references to objects, regions and attributes.

mod held;
mod memory;
mod original;
mod revised;

use h5x_core::format::{Reference, ReferenceTarget};

pub(crate) use self::memory::{destroy, load, size_in_memory, store};
use crate::dataspace::Space;
use crate::object::Location;
use crate::object::info::type_of;
use crate::object::types::H5O_type_t;
use crate::prelude::*;

c_enum! {
    /// What a reference points to, and whether it is an original (1) or a revised one.
    H5R_type_t {
        H5R_BADTYPE = -1, H5R_OBJECT1 = 0, H5R_DATASET_REGION1 = 1, H5R_OBJECT2 = 2,
        H5R_DATASET_REGION2 = 3, H5R_ATTR = 4, H5R_MAXTYPE = 5,
    }
}

/// A reference to the object called `name`, or to a part of it, and where that object is.
fn refer(
    start: hid_t,
    name: Str,
    access: hid_t,
    target: ReferenceTarget,
) -> Result<(Reference, Location)> {
    let access = plist::get(access, plist::Class::LinkAccess)?;
    let found = Location::of(start)?.open(name.name()?, &access);
    let found =
        found.context(Major::REFERENCE, Minor::CANTGET, "unable to retrieve object token")?;
    Ok((Reference { address: found.object().address()?, file: None, target }, found))
}

fn region_of(space: hid_t) -> Result<ReferenceTarget> {
    Ok(ReferenceTarget::from(id::get::<Space>(space)?.stored_selection().clone()))
}

/// A new dataspace id: that of `dataset`, with the selection that `target` holds.
fn open_region(dataset: &Location, target: ReferenceTarget) -> Result<hid_t> {
    let ReferenceTarget::Region(selection) = target else {
        bail!(ARGS, BADVALUE, "invalid reference type")
    };
    let extent = dataset.object().clone().into_dataset()?.space()?;
    let fits = selection.rank().is_none_or(|rank| rank == extent.rank());
    ensure!(fits, REFERENCE, CANTDECODE, "the region and its dataset differ in rank");
    Ok(id::register(Space::with_selection(extent, *selection)))
}

/// The kind of an object that some link still leads to.
fn kind_of(object: &Location) -> Result<H5O_type_t> {
    ensure!(object.object().link_count() > 0, REFERENCE, LINKCOUNT, "dereferencing deleted object");
    Ok(type_of(object.object().kind()))
}

/// Stores as much of an object's path as fits, and returns its whole length.
///
/// # Safety
/// `buffer` is null, or has room for `size` bytes.
unsafe fn copy_path(object: &Location, buffer: Out<c_char>, size: usize) -> Result<isize> {
    let path = object.name()?;
    // SAFETY: the caller's promise.
    Ok(unsafe { copy_name(&path, buffer, size) })
}
