//! Opens, links and closes objects.

use super::Location;
use crate::link::create::{Lists, link_object};
use crate::link::{Sorting, Walk};
use crate::plist::Class;
use crate::prelude::*;

/// Opens the group, dataset or committed type at a path.
#[api(wrap(OHDR, CANTOPENOBJ, "unable to synchronously open object"), asynchronous = H5Oopen_async)]
fn H5Oopen(location: hid_t, path: Str, link_access: hid_t) -> Result<hid_t> {
    Location::by_name(location, path, link_access)?.register_with(link_access)
}

/// Like `H5Oopen`, for link `n` of the group at a path.
#[api(wrap(OHDR, CANTOPENOBJ, "unable to synchronously open object"), asynchronous = H5Oopen_by_idx_async)]
fn H5Oopen_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    link_access: hid_t,
) -> Result<hid_t> {
    Location::by_index(location, path, Sorting::new(index, order)?, n, link_access)?
        .register_with(link_access)
}

/// Closes a group, dataset or datatype.
#[api(asynchronous = H5Oclose_async)]
fn H5Oclose(object: hid_t) -> Result<()> {
    let is_object = matches!(id::kind(object), id::H5I_GROUP | id::H5I_DATASET | id::H5I_DATATYPE);
    ensure!(is_object && id::contains(object), OHDR, CANTRELEASE, "not a valid object");
    id::release(object).map(drop)
}

/// Whether the last link of a path exists and leads to an object. The others must.
#[api(wrap(OHDR, CANTGET, "unable to determine if the object exists"))]
fn H5Oexists_by_name(location: hid_t, path: Str, link_access: hid_t) -> Result<bool> {
    let (location, access) = (Location::of(location)?, plist::get(link_access, Class::LinkAccess)?);
    Walk::new(&access).reaches(&location, path.name()?)
}

/// Makes a hard link to an open object.
#[api(wrap(OHDR, CANTCREATE, "unable to create link"))]
fn H5Olink(
    object: hid_t,
    location: hid_t,
    path: Str,
    link_create: hid_t,
    link_access: hid_t,
) -> Result<()> {
    let lists = Lists::new(link_create, link_access)?;
    link_object(&Location::of(object)?, &Location::of(location)?, path.name()?, &lists)
}

/// Counts one more link to an object, as a user-defined link may need.
#[api(wrap(OHDR, LINKCOUNT, "modifying object link count failed"))]
fn H5Oincr_refcount(object: hid_t) -> Result<()> {
    Ok(Location::writable(object)?.object().retain()?)
}

/// Undoes `H5Oincr_refcount`.
#[api(wrap(OHDR, LINKCOUNT, "modifying object link count failed"))]
fn H5Odecr_refcount(object: hid_t) -> Result<()> {
    Ok(Location::writable(object)?.object().release()?)
}
