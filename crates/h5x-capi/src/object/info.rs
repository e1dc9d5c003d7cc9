//! Describes objects.

use h5x_core::format::Address;
use h5x_core::{IndexUsage, ObjectKind};

use super::Location;
use super::token::H5O_TOKEN_UNDEF_g;
use super::types::*;
use crate::link::Sorting;
use crate::prelude::*;

/// A version of the description of an object.
pub(crate) trait Describe: Sized {
    /// The `H5O_INFO_` flags that a client may pass.
    const FIELDS: c_uint;

    /// What is not among `fields` is left blank.
    fn describe(location: &Location, fields: c_uint) -> Result<Self>;

    fn check(fields: c_uint) -> Result<()> {
        ensure!(fields & !Self::FIELDS == 0, ARGS, BADVALUE, "invalid fields");
        Ok(())
    }
}

impl Describe for H5O_info2_t {
    const FIELDS: c_uint = H5O_INFO_ALL;

    fn describe(location: &Location, fields: c_uint) -> Result<Self> {
        let object = location.object();
        let mut info =
            Self { token: H5O_TOKEN_UNDEF_g, r#type: H5O_TYPE_UNKNOWN, ..Self::default() };
        if fields & H5O_INFO_BASIC != 0 {
            let (number, address) = location.identity()?;
            (info.fileno, info.token, info.rc) =
                (number, address.into(), object.settled_link_count()?);
            info.r#type = type_of(object.kind());
        }
        if fields & H5O_INFO_TIME != 0 {
            let times = object.options().times.unwrap_or_default();
            [info.atime, info.mtime, info.ctime, info.btime] =
                [times.access, times.modification, times.change, times.birth].map(Into::into);
        }
        if fields & H5O_INFO_NUM_ATTRS != 0 {
            info.num_attrs = object.attribute_count()?;
        }
        Ok(info)
    }
}

impl Describe for H5O_native_info_t {
    const FIELDS: c_uint = H5O_NATIVE_INFO_ALL;

    fn describe(location: &Location, fields: c_uint) -> Result<Self> {
        let (object, mut info) = (location.object(), Self::default());
        if fields & H5O_NATIVE_INFO_HDR != 0 {
            let usage = object.header_usage()?;
            info.hdr = H5O_hdr_info_t {
                version: usage.version.into(),
                nmesgs: usage.messages,
                nchunks: usage.blocks,
                flags: usage.flags.into(),
                space: H5O_hdr_space_t {
                    total: usage.total,
                    meta: usage.framing,
                    mesg: usage.bodies,
                    free: usage.free,
                },
                mesg: H5O_hdr_mesg_t { present: usage.present, shared: usage.shared },
            };
        }
        if fields & H5O_NATIVE_INFO_META_SIZE != 0 {
            let sizes =
                |usage: IndexUsage| H5_ih_info_t { index_size: usage.index, heap_size: usage.heap };
            info.meta_size.obj = sizes(object.index_usage()?);
            info.meta_size.attr = sizes(object.attribute_usage()?);
        }
        Ok(info)
    }
}

impl Describe for H5O_info1_t {
    const FIELDS: c_uint = H5O_INFO_ALL;

    fn describe(location: &Location, fields: c_uint) -> Result<Self> {
        let H5O_info2_t { fileno, token, r#type, rc, atime, mtime, ctime, btime, num_attrs } =
            Describe::describe(location, fields)?;
        let H5O_native_info_t { hdr, meta_size } = Describe::describe(location, fields)?;
        let addr = Address::from(token).0;
        Ok(Self { fileno, addr, r#type, rc, atime, mtime, ctime, btime, num_attrs, hdr, meta_size })
    }
}

pub(crate) fn type_of(kind: ObjectKind) -> H5O_type_t {
    match kind {
        ObjectKind::Group => H5O_TYPE_GROUP,
        ObjectKind::Dataset => H5O_TYPE_DATASET,
        ObjectKind::Datatype => H5O_TYPE_NAMED_DATATYPE,
    }
}

fn give<I: Describe>(location: &Location, info: Out<I>, fields: c_uint) -> Result<()> {
    I::check(fields)?;
    Ok(info.write(I::describe(location, fields)?)?)
}

/// Describes an object, as far as the `H5O_INFO_` flags ask.
#[api]
fn H5Oget_info3(object: hid_t, info: Out<H5O_info2_t>, fields: c_uint) -> Result<()> {
    give(&Location::of(object)?, info, fields)
}

/// Like `H5Oget_info3`, for the object at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"), asynchronous = H5Oget_info_by_name_async)]
fn H5Oget_info_by_name3(
    location: hid_t,
    path: Str,
    info: Out<H5O_info2_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    give(&Location::by_name(location, path, link_access)?, info, fields)
}

/// Like `H5Oget_info3`, for link `n` of the group at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_info_by_idx3(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5O_info2_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    let sorting = Sorting::new(index, order)?;
    give(&Location::by_index(location, path, sorting, n, link_access)?, info, fields)
}

/// Describes how an object is stored, as far as the `H5O_NATIVE_INFO_` flags ask.
#[api]
fn H5Oget_native_info(object: hid_t, info: Out<H5O_native_info_t>, fields: c_uint) -> Result<()> {
    give(&Location::of(object)?, info, fields)
}

/// Like `H5Oget_native_info`, for the object at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_native_info_by_name(
    location: hid_t,
    path: Str,
    info: Out<H5O_native_info_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    give(&Location::by_name(location, path, link_access)?, info, fields)
}

/// Like `H5Oget_native_info`, for link `n` of the group at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_native_info_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5O_native_info_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    let sorting = Sorting::new(index, order)?;
    give(&Location::by_index(location, path, sorting, n, link_access)?, info, fields)
}

/// Does the work of `H5Oget_info3` and `H5Oget_native_info` at once.
#[api]
fn H5Oget_info2(object: hid_t, info: Out<H5O_info1_t>, fields: c_uint) -> Result<()> {
    give(&Location::of(object)?, info, fields)
}

/// Like `H5Oget_info2`, for the object at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_info_by_name2(
    location: hid_t,
    path: Str,
    info: Out<H5O_info1_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    give(&Location::by_name(location, path, link_access)?, info, fields)
}

/// Like `H5Oget_info2`, for link `n` of the group at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_info_by_idx2(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5O_info1_t>,
    fields: c_uint,
    link_access: hid_t,
) -> Result<()> {
    let sorting = Sorting::new(index, order)?;
    give(&Location::by_index(location, path, sorting, n, link_access)?, info, fields)
}

/// Like `H5Oget_info2`, with every field.
#[api]
fn H5Oget_info1(object: hid_t, info: Out<H5O_info1_t>) -> Result<()> {
    give(&Location::of(object)?, info, H5O_INFO_ALL)
}

/// Like `H5Oget_info1`, for the object at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_info_by_name1(
    location: hid_t,
    path: Str,
    info: Out<H5O_info1_t>,
    link_access: hid_t,
) -> Result<()> {
    give(&Location::by_name(location, path, link_access)?, info, H5O_INFO_ALL)
}

/// Like `H5Oget_info1`, for link `n` of the group at a path.
#[api(wrap(OHDR, CANTGET, "can't get info for object"))]
fn H5Oget_info_by_idx1(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5O_info1_t>,
    link_access: hid_t,
) -> Result<()> {
    let sorting = Sorting::new(index, order)?;
    give(&Location::by_index(location, path, sorting, n, link_access)?, info, H5O_INFO_ALL)
}
