//! Describes links.

use h5x_core::format::{Link, LinkTarget};

use super::Sorting;
use super::class::{self, class_of};
use super::path::{Walk, no_link};
use super::types::*;
use crate::object::Location;
use crate::plist::Class;
use crate::prelude::*;

/// A version of the description of a link.
pub(super) trait Describe: Sized {
    fn describe(link: &Link) -> Result<Self>;
}

impl Describe for H5L_info2_t {
    fn describe(link: &Link) -> Result<Self> {
        let mut u = H5L_info2_target_t { token: H5O_token_t::default() };
        match link.target {
            LinkTarget::Hard(address) => u.token = address.into(),
            _ => u.val_size = value_size(link)?,
        }
        Ok(Self {
            r#type: class_of(&link.target),
            corder_valid: link.creation_order.is_some(),
            corder: link.creation_order.unwrap_or(0).cast_signed(),
            cset: link.charset as H5T_cset_t,
            u,
        })
    }
}

impl Describe for H5L_info1_t {
    fn describe(link: &Link) -> Result<Self> {
        let H5L_info2_t { r#type, corder_valid, corder, cset, u } = Describe::describe(link)?;
        let u = match link.target {
            LinkTarget::Hard(address) => H5L_info1_target_t { address: address.0 },
            // SAFETY: any other link has a size.
            _ => H5L_info1_target_t { val_size: unsafe { u.val_size } },
        };
        Ok(Self { r#type, corder_valid, corder, cset, u })
    }
}

/// The size of what `H5Lget_val` gives.
pub(crate) fn value_size(link: &Link) -> Result<usize> {
    // SAFETY: there is no buffer.
    unsafe { class::query(&link.name, &link.target, Out::NULL, 0) }
}

fn by_name(location: hid_t, path: Str, link_access: hid_t) -> Result<Link> {
    let access = plist::get(link_access, Class::LinkAccess)?;
    Location::of(location)?.slot(path.name()?, &access)?.ok_or_else(no_link)?.link()
}

fn offer_info<I: Describe>(link: &Link, info: Out<I>) -> Result<()> {
    I::describe(link).map(|described| info.offer(described))
}

/// # Safety
/// `buffer` is null, or has room for `size` bytes.
unsafe fn offer_value(link: &Link, buffer: Out<u8>, size: usize) -> Result<()> {
    let is_hard = matches!(link.target, LinkTarget::Hard(_));
    ensure!(!is_hard, LINK, BADTYPE, "object is not a symbolic or user-defined link");
    // SAFETY: the caller vouches for the room.
    unsafe { class::query(&link.name, &link.target, buffer, size) }.map(drop)
}

/// Whether the last link of a path exists, wherever it leads. The others must.
#[api(wrap(LINK, CANTGET, "unable to synchronously check link existence"))]
fn H5Lexists(location: hid_t, path: Str, link_access: hid_t) -> Result<bool> {
    let (path, access) = (path.name()?, plist::get(link_access, Class::LinkAccess)?);
    let start = Location::of(location)?;
    // This leaves on every rank the blocks that the answer needs.
    start.opening().look_together(&access, || Walk::local(&access).open(&start, path))?;
    match start.slot(path, &access)? {
        Some(slot) => Ok(slot.parent.group()?.has_link(slot.name)?),
        None => Ok(path == b"/"),
    }
}

/// Like `H5Lexists`, and finished when it returns.
#[api]
fn H5Lexists_async(
    _source_file: Str,
    _function: Str,
    _line: c_uint,
    location: hid_t,
    path: Str,
    exists: Out<bool>,
    link_access: hid_t,
    events: hid_t,
) -> Result<()> {
    crate::entry::check_event_set(events)?;
    Ok(exists.write(H5Lexists(location, path, link_access)?)?)
}

/// Gives the value of a link that is not hard, as far as it fits.
#[api(wrap(LINK, CANTGET, "unable to get link value"))]
pub(crate) fn H5Lget_val(
    location: hid_t,
    path: Str,
    buffer: Out<u8>,
    size: usize,
    link_access: hid_t,
) -> Result<()> {
    // SAFETY: the caller gives the buffer's size.
    unsafe { offer_value(&by_name(location, path, link_access)?, buffer, size) }
}

/// Like `H5Lget_val`, for link `n` of the group at a path.
#[api(wrap(LINK, CANTGET, "unable to get link value"))]
fn H5Lget_val_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    buffer: Out<u8>,
    size: usize,
    link_access: hid_t,
) -> Result<()> {
    let group = Location::by_name(location, path, link_access)?;
    // SAFETY: the caller gives the buffer's size.
    unsafe { offer_value(&group.link_at(Sorting::new(index, order)?, n)?, buffer, size) }
}

/// Gives the name of link `n` of the group at a path, and returns its length.
#[api(wrap(LINK, CANTGET, "unable to get link name"))]
pub(crate) fn H5Lget_name_by_idx(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    name: Out<c_char>,
    size: usize,
    link_access: hid_t,
) -> Result<isize> {
    let group = Location::by_name(location, path, link_access)?;
    // SAFETY: the caller gives the buffer's size.
    Ok(unsafe { copy_name(&group.link_at(Sorting::new(index, order)?, n)?.name, name, size) })
}

/// Describes a link.
#[api(wrap(LINK, CANTGET, "unable to get link info"))]
fn H5Lget_info2(
    location: hid_t,
    path: Str,
    info: Out<H5L_info2_t>,
    link_access: hid_t,
) -> Result<()> {
    offer_info(&by_name(location, path, link_access)?, info)
}

/// Like `H5Lget_info2`, with an address in place of a token.
#[api(wrap(LINK, CANTGET, "unable to get link info"), alias = H5Lget_info)]
fn H5Lget_info1(
    location: hid_t,
    path: Str,
    info: Out<H5L_info1_t>,
    link_access: hid_t,
) -> Result<()> {
    offer_info(&by_name(location, path, link_access)?, info)
}

/// Like `H5Lget_info2`, for link `n` of the group at a path.
#[api(wrap(LINK, CANTGET, "unable to get link info"))]
fn H5Lget_info_by_idx2(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5L_info2_t>,
    link_access: hid_t,
) -> Result<()> {
    let group = Location::by_name(location, path, link_access)?;
    offer_info(&group.link_at(Sorting::new(index, order)?, n)?, info)
}

/// Like `H5Lget_info1`, for link `n` of the group at a path.
#[api(wrap(LINK, CANTGET, "unable to get link info"), alias = H5Lget_info_by_idx)]
fn H5Lget_info_by_idx1(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    n: hsize_t,
    info: Out<H5L_info1_t>,
    link_access: hid_t,
) -> Result<()> {
    let group = Location::by_name(location, path, link_access)?;
    offer_info(&group.link_at(Sorting::new(index, order)?, n)?, info)
}
