//! Hands links to a client's function.

use std::ffi::CStr;

use h5x_core::format::Link;

use super::index::{Sorted, Sorting, Step, stop_if};
use super::query::Describe;
use super::types::{H5L_iterate1_t, H5L_iterate2_t};
use crate::object::Location;
use crate::prelude::*;

type Function<I> =
    Option<unsafe extern "C" fn(hid_t, *const c_char, *const I, *mut c_void) -> herr_t>;

/// Hands `visit` the links of `group` from number `next` on, and counts them there.
pub(crate) fn each_link(
    group: &Location,
    sorting: Sorting,
    next: &mut hsize_t,
    mut visit: impl FnMut(hid_t, &CStr, &Link) -> Result<Step>,
) -> Result<herr_t> {
    let links = Sorted::new(group, sorting)?;
    ensure!(*next == 0 || links.get(*next).is_some(), ARGS, BADVALUE, "index out of bound");
    group.with_id(|id| {
        while let Some(mut link) = links.get(*next) {
            *next += 1;
            link.name.push(0);
            if let Step::Break(result) = visit(id, h5x_ffi::c_name(&link.name), &link)? {
                return Ok(result);
            }
        }
        Ok(0)
    })?
}

fn caller<I: Describe>(
    function: Function<I>,
    data: *mut c_void,
) -> Result<impl Fn(hid_t, &CStr, &Link) -> Result<Step>> {
    let function = function.ok_or_else(|| error!(ARGS, BADVALUE, "no operator specified"))?;
    Ok(move |id, name: &CStr, link: &Link| {
        let info = I::describe(link)?;
        // SAFETY: the client gave this function for these arguments.
        stop_if(unsafe { function(id, name.as_ptr(), &info, data) })
    })
}

fn iterate<I: Describe>(
    group: &Location,
    sorting: Sorting,
    position: Out<hsize_t>,
    function: Function<I>,
    data: *mut c_void,
) -> Result<herr_t> {
    let mut next = position.as_input().read().unwrap_or(0);
    let result = each_link(group, sorting, &mut next, caller(function, data)?)?;
    position.offer(next);
    Ok(result)
}

fn visit<I: Describe>(
    group: &Location,
    sorting: Sorting,
    function: Function<I>,
    data: *mut c_void,
) -> Result<herr_t> {
    let call = caller(function, data)?;
    let walk = |id| super::visit(group, sorting, |visited| call(id, visited.path, visited.link));
    Ok(group.with_id(walk)??.break_value().unwrap_or(0))
}

/// Hands a function each link of a group from `position` on, which it advances.
#[api(wrap(LINK, BADITER, "synchronous link iteration failed"), asynchronous = H5Literate_async)]
fn H5Literate2(
    group: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5L_iterate2_t,
    data: *mut c_void,
) -> Result<herr_t> {
    iterate(&Location::of_group(group)?, Sorting::new(index, order)?, position, function, data)
}

/// Like `H5Literate2`, for the group at a path.
#[api(wrap(LINK, BADITER, "link iteration failed"))]
fn H5Literate_by_name2(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5L_iterate2_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let group = Location::by_name(location, path, link_access)?;
    iterate(&group, Sorting::new(index, order)?, position, function, data)
}

/// Hands a function each link in and below a group.
#[api(wrap(LINK, BADITER, "link visitation failed"))]
fn H5Lvisit2(
    group: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5L_iterate2_t,
    data: *mut c_void,
) -> Result<herr_t> {
    visit(&Location::of_group(group)?, Sorting::new(index, order)?, function, data)
}

/// Like `H5Lvisit2`, for the group at a path.
#[api(wrap(LINK, BADITER, "link visitation failed"))]
fn H5Lvisit_by_name2(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5L_iterate2_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let group = Location::by_name(location, path, link_access)?;
    visit(&group, Sorting::new(index, order)?, function, data)
}

/// Like `H5Literate2`, with addresses in place of tokens.
#[api(wrap(LINK, BADITER, "link iteration failed"), alias = H5Literate)]
fn H5Literate1(
    group: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5L_iterate1_t,
    data: *mut c_void,
) -> Result<herr_t> {
    iterate(&Location::of_group(group)?, Sorting::new(index, order)?, position, function, data)
}

/// Like `H5Literate1`, for the group at a path.
#[api(wrap(LINK, BADITER, "link iteration failed"), alias = H5Literate_by_name)]
fn H5Literate_by_name1(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5L_iterate1_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let group = Location::by_name(location, path, link_access)?;
    iterate(&group, Sorting::new(index, order)?, position, function, data)
}

/// Like `H5Lvisit2`, with addresses in place of tokens.
#[api(wrap(LINK, BADITER, "link visitation failed"), alias = H5Lvisit)]
fn H5Lvisit1(
    group: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5L_iterate1_t,
    data: *mut c_void,
) -> Result<herr_t> {
    visit(&Location::of_group(group)?, Sorting::new(index, order)?, function, data)
}

/// Like `H5Lvisit1`, for the group at a path.
#[api(wrap(LINK, BADITER, "link visitation failed"), alias = H5Lvisit_by_name)]
fn H5Lvisit_by_name1(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5L_iterate1_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let group = Location::by_name(location, path, link_access)?;
    visit(&group, Sorting::new(index, order)?, function, data)
}
