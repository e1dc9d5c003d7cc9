//! Hands objects to a client's function.

use std::ffi::CStr;

use h5x_core::ObjectKind;

use super::Location;
use super::info::Describe;
use super::types::*;
use crate::link::{self, Sorting, Step, stop_if};
use crate::prelude::*;

fn visit<I: Describe>(
    start: &Location,
    sorting: Sorting,
    function: Option<unsafe extern "C" fn(hid_t, *const c_char, *const I, *mut c_void) -> herr_t>,
    data: *mut c_void,
    fields: c_uint,
) -> Result<herr_t> {
    let function =
        function.ok_or_else(|| error!(ARGS, BADVALUE, "no callback operator specified"))?;
    I::check(fields)?;
    let walk = |id| {
        let call = |path: &CStr, object: &Location| {
            let info = I::describe(object, fields)?;
            // SAFETY: the client gave this function for these arguments.
            stop_if(unsafe { function(id, path.as_ptr(), &info, data) })
        };
        let first = call(c".", start)?;
        if first.is_break() || start.object().kind() != ObjectKind::Group {
            return Ok(first);
        }
        link::visit(start, sorting, |visited| {
            visited.object.map_or(Ok(Step::Continue(())), |object| call(visited.path, object))
        })
    };
    Ok(start.with_id(walk)??.break_value().unwrap_or(0))
}

/// Hands a function an object, and once each object that hard links lead to from there.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit3(
    object: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate2_t,
    data: *mut c_void,
    fields: c_uint,
) -> Result<herr_t> {
    visit(&Location::of(object)?, Sorting::new(index, order)?, function, data, fields)
}

/// Like `H5Ovisit3`, from the object at a path.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit_by_name3(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate2_t,
    data: *mut c_void,
    fields: c_uint,
    link_access: hid_t,
) -> Result<herr_t> {
    let start = Location::by_name(location, path, link_access)?;
    visit(&start, Sorting::new(index, order)?, function, data, fields)
}

/// Like `H5Ovisit3`, with the older description.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit2(
    object: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate1_t,
    data: *mut c_void,
    fields: c_uint,
) -> Result<herr_t> {
    visit(&Location::of(object)?, Sorting::new(index, order)?, function, data, fields)
}

/// Like `H5Ovisit2`, from the object at a path.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit_by_name2(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate1_t,
    data: *mut c_void,
    fields: c_uint,
    link_access: hid_t,
) -> Result<herr_t> {
    let start = Location::by_name(location, path, link_access)?;
    visit(&start, Sorting::new(index, order)?, function, data, fields)
}

/// Like `H5Ovisit2`, with every field.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit1(
    object: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate1_t,
    data: *mut c_void,
) -> Result<herr_t> {
    visit(&Location::of(object)?, Sorting::new(index, order)?, function, data, H5O_INFO_ALL)
}

/// Like `H5Ovisit1`, from the object at a path.
#[api(wrap(OHDR, BADITER, "object iteration failed"))]
fn H5Ovisit_by_name1(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    function: H5O_iterate1_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let start = Location::by_name(location, path, link_access)?;
    visit(&start, Sorting::new(index, order)?, function, data, H5O_INFO_ALL)
}
