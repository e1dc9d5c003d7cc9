//! Describes attributes.

use super::types::H5A_info_t;
use super::{OpenAttribute, Sorted, by_index, by_name, owner, owner_by_name};
use crate::dataspace::Space;
use crate::datatype::Type;
use crate::entry::check_event_set;
use crate::link::Sorting;
use crate::object::Location;
use crate::plist::{Class, string_create};
use crate::prelude::*;

/// Whether an object has an attribute.
#[api(wrap(ATTR, CANTGET, "can't synchronously check if attribute exists"))]
fn H5Aexists(object: hid_t, name: Str) -> Result<bool> {
    Ok(owner(object)?.object().has_attribute(name.name()?)?)
}

/// Like `H5Aexists`, for the object at a path.
#[api(wrap(ATTR, CANTGET, "can't synchronously determine if attribute exists by name"))]
fn H5Aexists_by_name(location: hid_t, path: Str, name: Str, link_access: hid_t) -> Result<bool> {
    Ok(owner_by_name(location, path, link_access)?.object().has_attribute(name.name()?)?)
}

/// Like `H5Aexists`, and finished when it returns.
#[api]
fn H5Aexists_async(
    _source_file: Str,
    _function: Str,
    _line: c_uint,
    object: hid_t,
    name: Str,
    exists: Out<bool>,
    events: hid_t,
) -> Result<()> {
    check_event_set(events)?;
    Ok(exists.write(H5Aexists(object, name)?)?)
}

/// Like `H5Aexists_by_name`, and finished when it returns.
#[api]
fn H5Aexists_by_name_async(
    _source_file: Str,
    _function: Str,
    _line: c_uint,
    location: hid_t,
    path: Str,
    name: Str,
    exists: Out<bool>,
    link_access: hid_t,
    events: hid_t,
) -> Result<()> {
    check_event_set(events)?;
    Ok(exists.write(H5Aexists_by_name(location, path, name, link_access)?)?)
}

/// Returns the number of an object's attributes.
#[api]
fn H5Aget_num_attrs(object: hid_t) -> Result<c_int> {
    Ok(Location::of(object)?.object().attribute_count()?.try_into().unwrap_or(c_int::MAX))
}

/// Returns a new dataspace with an attribute's shape.
#[api]
fn H5Aget_space(attribute: hid_t) -> Result<hid_t> {
    Ok(id::register(Space::new(id::get::<OpenAttribute>(attribute)?.space().clone())))
}

/// Returns a new id of an attribute's type.
#[api]
fn H5Aget_type(attribute: hid_t) -> Result<hid_t> {
    let open = id::get::<OpenAttribute>(attribute)?;
    let committed = open.opened().committed_type();
    Ok(id::register(Type::from_file(open.location(), open.datatype(), committed)?))
}

/// Returns a new list that would create an attribute like this one.
#[api]
fn H5Aget_create_plist(attribute: hid_t) -> Result<hid_t> {
    let charset = id::get::<OpenAttribute>(attribute)?.opened().charset();
    let mut list = List::new(Class::AttributeCreate);
    list.set(&string_create::ENCODING, charset as H5T_cset_t);
    Ok(id::register(list))
}

/// Returns the bytes that an attribute's elements take, or 0 after an error.
#[api]
fn H5Aget_storage_size(attribute: hid_t) -> Result<hsize_t> {
    Ok(id::get::<OpenAttribute>(attribute)?.opened().stored_bytes().len() as hsize_t)
}

/// Gives an attribute's name, and returns its length.
#[api]
fn H5Aget_name(attribute: hid_t, size: usize, name: Out<c_char>) -> Result<isize> {
    ensure!(
        size == 0 || !name.is_null(),
        ARGS,
        BADVALUE,
        "buf cannot be NULL if buf_size is non-zero"
    );
    // SAFETY: the caller gives the buffer's size.
    Ok(unsafe { copy_name(id::get::<OpenAttribute>(attribute)?.current()?.name(), name, size) })
}

/// Like `H5Aget_name`, for attribute `n` of the object at a path.
#[api(wrap(ATTR, CANTGET, "unable to get name"))]
fn H5Aget_name_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    name: Out<c_char>,
    size: usize,
    link_access: hid_t,
) -> Result<isize> {
    ensure!(
        size == 0 || !name.is_null(),
        ARGS,
        BADVALUE,
        "name cannot be NULL if size is non-zero"
    );
    let sorted =
        Sorted::new(&owner_by_name(location, path, link_access)?, Sorting::new(index, order)?)?;
    // SAFETY: the caller gives the buffer's size.
    Ok(unsafe { copy_name(sorted.name(n)?, name, size) })
}

/// Describes an attribute.
#[api]
fn H5Aget_info(attribute: hid_t, info: Out<H5A_info_t>) -> Result<()> {
    Ok(info.write(id::get::<OpenAttribute>(attribute)?.opened().into())?)
}

/// Like `H5Aget_info`, for an attribute of the object at a path.
#[api(wrap(ATTR, CANTGET, "unable to get attribute info"))]
fn H5Aget_info_by_name(
    location: hid_t,
    path: Str,
    name: Str,
    info: Out<H5A_info_t>,
    link_access: hid_t,
) -> Result<()> {
    let attribute = by_name(&owner_by_name(location, path, link_access)?, name.name()?)?;
    Ok(info.write((&attribute).into())?)
}

/// Like `H5Aget_info`, for attribute `n` of the object at a path.
#[api(wrap(ATTR, CANTGET, "unable to get attribute info"))]
fn H5Aget_info_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5A_info_t>,
    link_access: hid_t,
) -> Result<()> {
    let owner = owner_by_name(location, path, link_access)?;
    Ok(info.write((&by_index(&owner, Sorting::new(index, order)?, n)?).into())?)
}
