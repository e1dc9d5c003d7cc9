//! Creates, opens, renames and deletes attributes.

use h5x_core::{Attribute, AttributeSpec, ErrorKind};

use super::{OpenAttribute, Sorted, by_index, by_name, owner, owner_by_name};
use crate::dataspace::Space;
use crate::datatype::Type;
use crate::link::Sorting;
use crate::object::Location;
use crate::plist::{Class, string_create};
use crate::prelude::*;

fn create(
    owner: Location,
    name: Str,
    datatype: hid_t,
    space: hid_t,
    create: hid_t,
    access: hid_t,
) -> Result<hid_t> {
    plist::get(access, Class::AttributeAccess)?;
    let charset = string_create::charset(&plist::get(create, Class::StringCreate)?);
    let (datatype, committed) = id::get::<Type>(datatype)?.for_file(&owner)?;
    let space = id::get::<Space>(space)?;
    space.check_extent()?;
    owner.opening().check_writable()?;
    let spec = AttributeSpec {
        name: name.name()?,
        charset,
        datatype: &datatype,
        committed_type: committed.as_ref(),
        space: space.extent(),
        replace: false,
    };
    OpenAttribute::register(owner, |owner| match owner.object().create_attribute(&spec) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!(ATTR, ALREADYEXISTS, "attribute already exists")
        }
        Err(error) => Err(error.into()),
        Ok(attribute) => owner.touch().map(|()| attribute),
    })
}

/// Creates an attribute whose elements are zero.
#[api(wrap(ATTR, CANTCREATE, "unable to synchronously create attribute"), asynchronous = H5Acreate_async)]
fn H5Acreate2(
    object: hid_t,
    name: Str,
    datatype: hid_t,
    space: hid_t,
    attribute_create: hid_t,
    attribute_access: hid_t,
) -> Result<hid_t> {
    create(owner(object)?, name, datatype, space, attribute_create, attribute_access)
}

/// Like `H5Acreate2`, for the object at a path.
#[api(wrap(ATTR, CANTCREATE, "unable to synchronously create attribute"), asynchronous = H5Acreate_by_name_async)]
fn H5Acreate_by_name(
    location: hid_t,
    path: Str,
    name: Str,
    datatype: hid_t,
    space: hid_t,
    attribute_create: hid_t,
    attribute_access: hid_t,
    link_access: hid_t,
) -> Result<hid_t> {
    let owner = owner_by_name(location, path, link_access)?;
    create(owner, name, datatype, space, attribute_create, attribute_access)
}

/// Like `H5Acreate2`, with a default access list.
#[api(wrap(ATTR, CANTINIT, "unable to create attribute"))]
fn H5Acreate1(
    object: hid_t,
    name: Str,
    datatype: hid_t,
    space: hid_t,
    attribute_create: hid_t,
) -> Result<hid_t> {
    H5Acreate2(object, name, datatype, space, attribute_create, H5P_DEFAULT)
}

#[inline]
fn open(
    owner: Location,
    access: hid_t,
    find: impl Fn(&Location) -> Result<Attribute>,
) -> Result<hid_t> {
    let access = plist::get(access, Class::AttributeAccess)?;
    OpenAttribute::register(owner, |owner| {
        owner.opening().look_together(&access, || find(owner))?.map_or_else(|| find(owner), Ok)
    })
}

/// Opens an attribute.
#[api(wrap(ATTR, CANTCREATE, "unable to synchronously open attribute"), asynchronous = H5Aopen_async)]
fn H5Aopen(object: hid_t, name: Str, attribute_access: hid_t) -> Result<hid_t> {
    open(owner(object)?, attribute_access, |owner| by_name(owner, name.name()?))
}

/// Like `H5Aopen`, for the object at a path.
#[api(wrap(ATTR, CANTOPENOBJ, "unable to synchronously open attribute"), asynchronous = H5Aopen_by_name_async)]
fn H5Aopen_by_name(
    location: hid_t,
    path: Str,
    name: Str,
    attribute_access: hid_t,
    link_access: hid_t,
) -> Result<hid_t> {
    let owner = owner_by_name(location, path, link_access)?;
    open(owner, attribute_access, |owner| by_name(owner, name.name()?))
}

/// Opens attribute `n` of the object at a path.
#[api(wrap(ATTR, CANTCREATE, "unable to synchronously open attribute"), asynchronous = H5Aopen_by_idx_async)]
fn H5Aopen_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    attribute_access: hid_t,
    link_access: hid_t,
) -> Result<hid_t> {
    let owner = owner_by_name(location, path, link_access)?;
    open(owner, attribute_access, |owner| by_index(owner, Sorting::new(index, order)?, n))
}

/// Like `H5Aopen`, with a default list.
#[api(wrap(ATTR, CANTOPENOBJ, "unable to open attribute"))]
fn H5Aopen_name(object: hid_t, name: Str) -> Result<hid_t> {
    H5Aopen(object, name, H5P_DEFAULT)
}

/// Opens attribute `n` of an object, in the order of creation.
#[api(wrap(ATTR, CANTOPENOBJ, "unable to open attribute"))]
fn H5Aopen_idx(object: hid_t, n: c_uint) -> Result<hid_t> {
    open(owner(object)?, H5P_DEFAULT, |owner| by_index(owner, Sorting::BY_CREATION, n.into()))
}

/// Closes an attribute.
#[api(asynchronous = H5Aclose_async)]
fn H5Aclose(attribute: hid_t) -> Result<()> {
    id::close::<OpenAttribute>(attribute)
}

fn rename(owner: &Location, old_name: Str, name: Str) -> Result<()> {
    let (old_name, name) = (old_name.name()?, name.name()?);
    if old_name == name { Ok(()) } else { OpenAttribute::displace(owner, old_name, Some(name)) }
}

/// Renames an attribute.
#[api(wrap(ATTR, CANTRENAME, "can't synchronously rename attribute"), asynchronous = H5Arename_async)]
fn H5Arename(object: hid_t, old_name: Str, name: Str) -> Result<()> {
    rename(&owner(object)?, old_name, name)
}

/// Like `H5Arename`, for the object at a path.
#[api(wrap(ATTR, CANTRENAME, "can't synchronously rename attribute"), asynchronous = H5Arename_by_name_async)]
fn H5Arename_by_name(
    location: hid_t,
    path: Str,
    old_name: Str,
    name: Str,
    link_access: hid_t,
) -> Result<()> {
    rename(&owner_by_name(location, path, link_access)?, old_name, name)
}

/// Deletes an attribute.
#[api(wrap(ATTR, CANTDELETE, "unable to delete attribute"))]
fn H5Adelete(object: hid_t, name: Str) -> Result<()> {
    OpenAttribute::displace(&owner(object)?, name.name()?, None)
}

/// Like `H5Adelete`, for the object at a path.
#[api(wrap(ATTR, CANTDELETE, "unable to delete attribute"))]
fn H5Adelete_by_name(location: hid_t, path: Str, name: Str, link_access: hid_t) -> Result<()> {
    OpenAttribute::displace(&owner_by_name(location, path, link_access)?, name.name()?, None)
}

/// Deletes attribute `n` of the object at a path.
#[api(wrap(ATTR, CANTDELETE, "unable to delete attribute"))]
fn H5Adelete_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    link_access: hid_t,
) -> Result<()> {
    let owner = owner_by_name(location, path, link_access)?;
    let name = Sorted::new(&owner, Sorting::new(index, order)?)?.name(n)?.to_vec();
    OpenAttribute::displace(&owner, &name, None)
}
