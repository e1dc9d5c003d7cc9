//! Hands attributes to a client's function.

use h5x_core::{Attribute, ErrorKind};
use smallvec::SmallVec;

use super::handle::changes;
use super::types::{H5A_info_t, H5A_operator1_t, H5A_operator2_t};
use super::{Sorted, owner, owner_by_name};
use crate::link::Sorting;
use crate::link::recent::{self, Recent};
use crate::object::Location;
use crate::prelude::*;

thread_local! {
    /// The attribute that an iteration is at, and the count of changes before it was read.
    static MET: Recent<(Attribute, u64)> = const { Recent::new(None) };
}

/// The attribute `name` of `owner`, if an iteration on this thread is at it.
#[inline]
pub(super) fn just_met(owner: &Location, name: &[u8]) -> Option<Attribute> {
    recent::recall(&MET, |(met, stamp)| {
        let is_it =
            met.name() == name && *stamp == changes() && met.owner().is_same(owner.object());
        is_it.then(|| met.clone())
    })
}

/// Hands `visit` the attributes of `owner` from number `next` on, and counts them there.
///
/// `visit` gets `id`, if that is the object's own, and otherwise one that is lent.
fn each_attribute(
    owner: &Location,
    id: Option<hid_t>,
    sorting: Sorting,
    next: &mut hsize_t,
    visit: impl Fn(hid_t, *const c_char, &H5A_info_t) -> herr_t,
) -> Result<herr_t> {
    let sorted = Sorted::new(owner, sorting)?;
    if *next > 0 {
        sorted.name(*next)?;
    }
    let mut walk = |id| {
        while let Some(name) = sorted.get(*next) {
            *next += 1;
            let stamp = changes();
            let attribute = match owner.object().attribute(name) {
                // The client has deleted it meanwhile.
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                found => found?,
            };
            let mut name = SmallVec::<[u8; 64]>::from_slice(name);
            name.push(0);
            let info = H5A_info_t::from(&attribute);
            match recent::offer(&MET, (attribute, stamp), || visit(id, name.as_ptr().cast(), &info))
            {
                0 => {}
                result => return Ok(result),
            }
        }
        Ok(0)
    };
    match id.filter(|&id| id::kind(id) != id::H5I_FILE) {
        Some(id) => walk(id),
        None => owner.with_id(walk)?,
    }
}

fn iterate(
    owner: &Location,
    id: Option<hid_t>,
    sorting: Sorting,
    position: Out<hsize_t>,
    function: H5A_operator2_t,
    data: *mut c_void,
) -> Result<herr_t> {
    let mut next = position.as_input().read().unwrap_or(0);
    let function = function.ok_or_else(|| error!(ARGS, BADVALUE, "no operator specified"))?;
    // SAFETY: the client gave this function for these arguments.
    let result = each_attribute(owner, id, sorting, &mut next, |id, name, info| unsafe {
        function(id, name, info, data)
    });
    position.offer(next);
    result
}

/// Hands a function each attribute of an object from `position` on, which it advances.
#[api(wrap(ATTR, BADITER, "error iterating over attributes"))]
fn H5Aiterate2(
    object: hid_t,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5A_operator2_t,
    data: *mut c_void,
) -> Result<herr_t> {
    iterate(&owner(object)?, Some(object), Sorting::new(index, order)?, position, function, data)
}

/// Like `H5Aiterate2`, for the object at a path.
#[api(wrap(ATTR, BADITER, "attribute iteration failed"))]
fn H5Aiterate_by_name(
    location: hid_t,
    path: Str,
    index: H5_index_t,
    order: H5_iter_order_t,
    position: Out<hsize_t>,
    function: H5A_operator2_t,
    data: *mut c_void,
    link_access: hid_t,
) -> Result<herr_t> {
    let owner = owner_by_name(location, path, link_access)?;
    iterate(&owner, None, Sorting::new(index, order)?, position, function, data)
}

/// Like `H5Aiterate2`, in the order of creation and without descriptions.
#[api(wrap(ATTR, BADITER, "error iterating over attributes"))]
fn H5Aiterate1(
    object: hid_t,
    position: Out<c_uint>,
    function: H5A_operator1_t,
    data: *mut c_void,
) -> Result<herr_t> {
    let mut next = position.as_input().read().unwrap_or(0).into();
    let function = function.ok_or_else(|| error!(ARGS, BADVALUE, "no operator specified"))?;
    // SAFETY: the client gave this function for these arguments.
    let call = |id, name, _: &H5A_info_t| unsafe { function(id, name, data) };
    let result =
        each_attribute(&owner(object)?, Some(object), Sorting::BY_CREATION, &mut next, call);
    position.offer(next as c_uint);
    result
}
