//! The calls of HDF5 1.6, which newer ones of H5G, H5L and H5O replace.

use h5x_core::format::LinkTarget;
use h5x_core::{Member, Object};

use super::calls::{H5Gcreate2, H5Gopen2};
use super::types::*;
use crate::link::create::{H5Lcreate_hard, H5Lcreate_soft};
use crate::link::edit::{H5Ldelete, H5Lmove};
use crate::link::iterate::each_link;
use crate::link::query::{H5Lget_name_by_idx, H5Lget_val, value_size};
use crate::link::{Sorting, stop_if};
use crate::object::Location;
use crate::object::comment::{H5Oget_comment_by_name, H5Oset_comment_by_name};
use crate::object::info::type_of;
use crate::object::types::H5O_stat_t;
use crate::plist::Class;
use crate::prelude::*;

/// Like `H5Gcreate2`, with default lists. The hint has no effect.
#[api(wrap(SYM, CANTINIT, "unable to create group"))]
fn H5Gcreate1(location: hid_t, path: Str, size_hint: usize) -> Result<hid_t> {
    ensure!(
        u32::try_from(size_hint).is_ok(),
        ARGS,
        BADVALUE,
        "size_hint cannot be larger than UINT32_MAX"
    );
    H5Gcreate2(location, path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
}

/// Like `H5Gopen2`, with a default list.
#[api(wrap(SYM, CANTOPENOBJ, "unable to open group"))]
fn H5Gopen1(location: hid_t, path: Str) -> Result<hid_t> {
    H5Gopen2(location, path, H5P_DEFAULT)
}

/// Like `H5Glink2`, with one location.
#[api(wrap(SYM, CANTINIT, "unable to create link"))]
fn H5Glink(location: hid_t, class: H5G_link_t, target: Str, path: Str) -> Result<()> {
    H5Glink2(location, target, class, H5G_SAME_LOC, path)
}

/// Creates a hard or soft link.
#[api(wrap(SYM, CANTINIT, "unable to create link"))]
fn H5Glink2(
    target_location: hid_t,
    target: Str,
    class: H5G_link_t,
    location: hid_t,
    path: Str,
) -> Result<()> {
    let location = if location == H5G_SAME_LOC { target_location } else { location };
    match class {
        H5G_LINK_HARD => {
            H5Lcreate_hard(target_location, target, location, path, H5P_DEFAULT, H5P_DEFAULT)
        }
        H5G_LINK_SOFT => H5Lcreate_soft(target, location, path, H5P_DEFAULT, H5P_DEFAULT),
        _ => bail!(ARGS, BADVALUE, "not a valid link type"),
    }
}

/// Like `H5Gmove2`, with one location.
#[api(wrap(SYM, CANTMOVE, "couldn't move link"))]
fn H5Gmove(location: hid_t, old_path: Str, path: Str) -> Result<()> {
    H5Gmove2(location, old_path, location, path)
}

/// Like `H5Lmove`, with default lists.
#[api(wrap(SYM, CANTMOVE, "unable to move link"))]
fn H5Gmove2(old_location: hid_t, old_path: Str, location: hid_t, path: Str) -> Result<()> {
    H5Lmove(old_location, old_path, location, path, H5P_DEFAULT, H5P_DEFAULT)
}

/// Like `H5Ldelete`, with a default list.
#[api(wrap(SYM, CANTDELETE, "couldn't delete link"))]
fn H5Gunlink(location: hid_t, path: Str) -> Result<()> {
    H5Ldelete(location, path, H5P_DEFAULT)
}

/// Like `H5Lget_val`, with a default list.
#[api(wrap(SYM, CANTGET, "unable to get link value"))]
fn H5Gget_linkval(location: hid_t, path: Str, size: usize, buffer: Out<c_char>) -> Result<()> {
    // SAFETY: it is the same buffer.
    H5Lget_val(location, path, unsafe { Out::new(buffer.as_ptr().cast()) }, size, H5P_DEFAULT)
}

/// Like `H5Oset_comment_by_name`, with a default list.
#[api(wrap(SYM, CANTSET, "unable to set comment value"))]
fn H5Gset_comment(location: hid_t, path: Str, comment: Str) -> Result<()> {
    H5Oset_comment_by_name(location, path, comment, H5P_DEFAULT)
}

/// Like `H5Oget_comment_by_name`, with a default list.
#[api(wrap(SYM, CANTGET, "unable to get comment value"))]
fn H5Gget_comment(location: hid_t, path: Str, size: usize, comment: Out<c_char>) -> Result<c_int> {
    ensure!(size == 0 || !comment.is_null(), ARGS, BADVALUE, "no buffer specified");
    Ok(H5Oget_comment_by_name(location, path, comment, size, H5P_DEFAULT)? as c_int)
}

/// Hands a function each name in the group at a path from `position` on, which it advances.
#[api(wrap(SYM, BADITER, "error iterating over group's links"))]
fn H5Giterate(
    location: hid_t,
    path: Str,
    position: Out<c_int>,
    function: H5G_iterate_t,
    data: *mut c_void,
) -> Result<herr_t> {
    let function = function.ok_or_else(|| error!(ARGS, BADVALUE, "no operator specified"))?;
    let next = hsize_t::try_from(position.as_input().read().unwrap_or(0));
    let mut next = next.map_err(|_| error!(ARGS, BADVALUE, "invalid index specified"))?;
    let group = Location::by_name(location, path, H5P_DEFAULT)?;
    // SAFETY: the client gave this function for these arguments.
    let result = each_link(&group, Sorting::BY_NAME, &mut next, |id, name, _| unsafe {
        stop_if(function(id, name.as_ptr(), data))
    });
    position.offer(next as c_int);
    result
}

/// Gives the number of links in a group.
#[api]
fn H5Gget_num_objs(group: hid_t, count: Out<hsize_t>) -> Result<()> {
    Ok(count.write(Location::of_group(group)?.group()?.link_total()?)?)
}

/// Like `H5Lget_name_by_idx`, by name.
#[api(wrap(SYM, CANTGET, "can't get object name"))]
fn H5Gget_objname_by_idx(
    group: hid_t,
    n: hsize_t,
    name: Out<c_char>,
    size: usize,
) -> Result<isize> {
    H5Lget_name_by_idx(
        group,
        Str::literal(c"."),
        H5_INDEX_NAME,
        H5_ITER_INC,
        n,
        name,
        size,
        H5P_DEFAULT,
    )
}

/// Returns what link `n` of a group, by name, leads to.
#[api(wrap(SYM, BADTYPE, "can't get object info"))]
fn H5Gget_objtype_by_idx(group: hid_t, n: hsize_t) -> Result<H5G_obj_t> {
    let member = Location::by_index(group, Str::literal(c"."), Sorting::BY_NAME, n, H5P_DEFAULT)?;
    Ok(type_of(member.object().kind()))
}

/// Describes the object at a path, or without `follow` its last link, if that is not hard.
#[api(wrap(SYM, CANTGET, "can't get info for object"))]
fn H5Gget_objinfo(location: hid_t, path: Str, follow: bool, info: Out<H5G_stat_t>) -> Result<()> {
    let (location, path, access) =
        (Location::of(location)?, path.name()?, List::new(Class::LinkAccess));
    if !follow
        && let Some(slot) = location.slot(path, &access)?
        && let Some(Member::Link(target)) = slot.member()?
    {
        info.offer(H5G_stat_t {
            fileno: [slot.parent.opening().number(), 0],
            r#type: if matches!(target, LinkTarget::Soft(_)) { H5G_LINK } else { H5G_UDLINK },
            linklen: value_size(&slot.link()?)?,
            ..H5G_stat_t::default()
        });
        return Ok(());
    }
    let found = location.open(path, &access)?;
    let ((number, address), object) = (found.identity()?, found.object());
    info.offer(H5G_stat_t {
        fileno: [number, 0],
        objno: [address.0, 0],
        nlink: object.settled_link_count()?,
        r#type: type_of(object.kind()),
        mtime: object.options().times.unwrap_or_default().change.into(),
        linklen: 0,
        ohdr: header(object)?,
    });
    Ok(())
}

/// Clients compare and hash objects through this, so it stores no pending changes to measure them.
fn header(object: &Object) -> Result<H5O_stat_t> {
    let info = object.info();
    if info.is_changed {
        let (nmesgs, nchunks) = (info.header_messages, info.header_blocks);
        return Ok(H5O_stat_t { size: info.header_size, free: 0, nmesgs, nchunks });
    }
    let usage = object.header_usage()?;
    Ok(H5O_stat_t {
        size: usage.total,
        free: usage.free,
        nmesgs: usage.messages,
        nchunks: usage.blocks,
    })
}
