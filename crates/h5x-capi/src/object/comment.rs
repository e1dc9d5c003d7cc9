//! The comments of objects.

use super::Location;
use crate::prelude::*;

const HERE: Str = Str::literal(c".");

/// Sets an object's comment. An empty one, or none, removes it.
#[api]
fn H5Oset_comment(object: hid_t, comment: Str) -> Result<()> {
    H5Oset_comment_by_name(object, HERE, comment, H5P_DEFAULT)
}

/// Like `H5Oset_comment`, for the object at a path.
#[api(wrap(OHDR, CANTSET, "can't set comment for object"))]
pub(crate) fn H5Oset_comment_by_name(
    location: hid_t,
    path: Str,
    comment: Str,
    link_access: hid_t,
) -> Result<()> {
    let location = Location::by_name(location, path, link_access)?;
    location.opening().check_writable()?;
    location.object().set_comment(comment.optional().unwrap_or_default())?;
    location.touch()
}

/// Gives an object's comment, with a NUL if that fits too, and returns its length.
#[api]
fn H5Oget_comment(object: hid_t, comment: Out<c_char>, size: usize) -> Result<isize> {
    H5Oget_comment_by_name(object, HERE, comment, size, H5P_DEFAULT)
}

/// Like `H5Oget_comment`, for the object at a path.
#[api(wrap(OHDR, CANTGET, "can't get comment for object"))]
pub(crate) fn H5Oget_comment_by_name(
    location: hid_t,
    path: Str,
    comment: Out<c_char>,
    size: usize,
    link_access: hid_t,
) -> Result<isize> {
    let mut text =
        Location::by_name(location, path, link_access)?.object().comment().unwrap_or_default();
    // Unlike a name, it may fill the buffer without a NUL. h5dump and h5ls rely on that.
    text.push(0);
    // SAFETY: the caller gives the buffer's size.
    unsafe { comment.offer_all(bytemuck::cast_slice(&text[..size.min(text.len())])) };
    Ok(text.len().cast_signed() - 1)
}
