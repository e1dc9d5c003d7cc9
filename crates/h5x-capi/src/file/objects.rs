//! The ids that are open in a file.

use super::*;
use crate::datatype::Type;
use crate::prelude::*;

/// In the order in which they are listed.
const KINDS: [(c_uint, id::H5I_type_t); 5] = [
    (H5F_OBJ_FILE, id::H5I_FILE),
    (H5F_OBJ_DATASET, id::H5I_DATASET),
    (H5F_OBJ_GROUP, id::H5I_GROUP),
    (H5F_OBJ_DATATYPE, id::H5I_DATATYPE),
    (H5F_OBJ_ATTR, id::H5I_ATTR),
];
const OBJECTS: c_uint = H5F_OBJ_ALL & !H5F_OBJ_FILE | H5F_OBJ_LOCAL;

/// The ids that the `H5F_OBJ_` flags select in `file`, or anywhere.
pub(super) fn open_in(file: Option<&Arc<Opening>>, kinds: c_uint) -> impl Iterator<Item = hid_t> {
    let selected = KINDS.into_iter().filter(move |(flag, _)| kinds & flag != 0);
    selected.flat_map(|(_, kind)| id::all(kind)).filter(move |&id| {
        let Some(file) = file else { return true };
        // Most types are in no file, and finding that out should not cost an error.
        if id::kind(id) == id::H5I_DATATYPE
            && id::find::<Type>(id).is_none_or(|it| it.location().is_none())
        {
            return false;
        }
        Opening::of(id).is_ok_and(|owner| {
            if kinds & H5F_OBJ_LOCAL == 0 {
                owner.number() == file.number()
            } else {
                Arc::ptr_eq(&owner, file)
            }
        })
    })
}

/// Whether any object or attribute that was reached through `file` is open.
pub(super) fn has_any(file: &Arc<Opening>) -> bool {
    open_in(Some(file), OBJECTS).next().is_some()
}

/// Closes every object and attribute that was reached through `file`.
pub(super) fn close_all(file: &Arc<Opening>) -> Result<()> {
    let close = |id| {
        while id::contains(id) && id::release(id)? > 0 {}
        Ok(())
    };
    open_in(Some(file), OBJECTS).map(close).fold(Ok(()), Result::and)
}

fn selected(file: hid_t, kinds: c_uint) -> Result<Vec<hid_t>> {
    ensure!(kinds & H5F_OBJ_ALL != 0, ARGS, BADVALUE, "not an object type");
    let file = (file != hid_t::from(H5F_OBJ_ALL)).then(|| id::get::<Opening>(file)).transpose()?;
    Ok(open_in(file.as_ref(), kinds).collect())
}

/// The number of open ids of the given kinds in a file, or in all if that is `H5F_OBJ_ALL`.
#[api]
fn H5Fget_obj_count(file: hid_t, kinds: c_uint) -> Result<isize> {
    Ok(selected(file, kinds)?.len().cast_signed())
}

/// Lists up to `room` of the ids that `H5Fget_obj_count` counts, and returns how many.
#[api]
fn H5Fget_obj_ids(file: hid_t, kinds: c_uint, room: usize, ids: Out<hid_t>) -> Result<isize> {
    let mut found = selected(file, kinds)?;
    ensure!(!ids.is_null(), ARGS, BADVALUE, "object ID list cannot be NULL");
    found.truncate(room);
    // SAFETY: the caller has room for that many.
    unsafe { ids.offer_all(&found) };
    Ok(found.len().cast_signed())
}
