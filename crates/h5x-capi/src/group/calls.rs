//! Creates, opens and describes groups.

use h5x_core::{LinkStorage, Object, ObjectKind};

use super::OpenGroup;
use super::types::*;
use crate::link::Sorting;
use crate::link::create::Lists;
use crate::object::{H5Oflush, H5Orefresh, Location};
use crate::plist::{Class, group_create};
use crate::prelude::*;

fn new_group(near: &Location, list: &List) -> Result<Object> {
    let options = group_create::options(list, near.opening().now());
    Ok(near.opening().file().new_group(&options)?.into_object())
}

/// Creates a group at a path.
#[api(wrap(SYM, CANTCREATE, "unable to synchronously create group"), asynchronous = H5Gcreate_async)]
pub(super) fn H5Gcreate2(
    location: hid_t,
    path: Str,
    link_create: hid_t,
    group_create: hid_t,
    group_access: hid_t,
) -> Result<hid_t> {
    let object = plist::get(group_create, Class::GroupCreate)?;
    let lists = Lists { object, ..Lists::new(link_create, group_access)? };
    let make = |parent: &Location| new_group(parent, &lists.object);
    Location::of(location)?.create(path.name()?, &lists, make)?.register()
}

/// Creates a group that is lost unless `H5Olink` gives it a path.
#[api]
fn H5Gcreate_anon(location: hid_t, group_create: hid_t, group_access: hid_t) -> Result<hid_t> {
    let location = Location::writable(location)?;
    plist::get(group_access, Class::LinkAccess)?;
    location
        .beside(new_group(&location, &plist::get(group_create, Class::GroupCreate)?)?)
        .register()
}

/// Opens the group at a path.
#[api(wrap(SYM, CANTCREATE, "unable to synchronously open group"), asynchronous = H5Gopen_async)]
pub(super) fn H5Gopen2(location: hid_t, path: Str, group_access: hid_t) -> Result<hid_t> {
    let location = Location::by_name(location, path, group_access)?;
    ensure!(location.object().kind() == ObjectKind::Group, SYM, BADTYPE, "not a group");
    location.register()
}

/// Closes a group.
#[api(asynchronous = H5Gclose_async)]
fn H5Gclose(group: hid_t) -> Result<()> {
    id::close::<OpenGroup>(group)
}

/// Returns a new list that would create a group like this one.
#[api]
fn H5Gget_create_plist(group: hid_t) -> Result<hid_t> {
    let options = id::get::<OpenGroup>(group)?.location().group()?.group_options()?;
    let mut list = List::new(Class::GroupCreate);
    group_create::describe(&mut list, &options);
    Ok(id::register(list))
}

fn describe(location: &Location) -> Result<H5G_info_t> {
    let (group, opening) = (location.group()?, location.opening());
    let summary = group.link_summary()?;
    Ok(H5G_info_t {
        storage_type: match summary.storage {
            LinkStorage::SymbolTable => H5G_STORAGE_TYPE_SYMBOL_TABLE,
            LinkStorage::Compact => H5G_STORAGE_TYPE_COMPACT,
            LinkStorage::Dense => H5G_STORAGE_TYPE_DENSE,
        },
        nlinks: group.link_total()?,
        max_corder: summary.next_order.cast_signed(),
        mounted: opening.mounted_at(&group).is_some(),
    })
}

/// Describes a group.
#[api(wrap(SYM, CANTGET, "unable to synchronously get group info"), asynchronous = H5Gget_info_async)]
fn H5Gget_info(group: hid_t, info: Out<H5G_info_t>) -> Result<()> {
    Ok(info.write(describe(&Location::of_group(group)?)?)?)
}

/// Like `H5Gget_info`, for the group at a path.
#[api(wrap(SYM, CANTGET, "can't synchronously retrieve group info"), asynchronous = H5Gget_info_by_name_async)]
fn H5Gget_info_by_name(
    location: hid_t,
    path: Str,
    info: Out<H5G_info_t>,
    link_access: hid_t,
) -> Result<()> {
    Ok(info.write(describe(&Location::by_name(location, path, link_access)?)?)?)
}

/// Like `H5Gget_info`, for link `n` of the group at a path.
#[api(wrap(SYM, CANTGET, "can't synchronously retrieve group info"), asynchronous = H5Gget_info_by_idx_async)]
fn H5Gget_info_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5G_info_t>,
    link_access: hid_t,
) -> Result<()> {
    let group = Location::by_index(location, path, Sorting::new(index, order)?, n, link_access)?;
    Ok(info.write(describe(&group)?)?)
}

/// Like `H5Oflush`, for a group.
#[api]
fn H5Gflush(group: hid_t) -> Result<()> {
    id::get::<OpenGroup>(group).and_then(|_| H5Oflush(group))
}

/// Like `H5Orefresh`, for a group.
#[api]
fn H5Grefresh(group: hid_t) -> Result<()> {
    id::get::<OpenGroup>(group).and_then(|_| H5Orefresh(group))
}
