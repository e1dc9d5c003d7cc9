//! The calls on ids of any kind.

use super::{H5I_BADID, H5I_type_t, client};
use crate::prelude::*;

/// Receives one id; a result other than 0 ends the iteration.
pub(crate) type H5I_iterate_func_t =
    Option<unsafe extern "C" fn(id: hid_t, data: *mut c_void) -> herr_t>;

fn reference_count(count: u32) -> c_int {
    count.try_into().unwrap_or(c_int::MAX)
}

/// The kind of a valid id, and `H5I_BADID` for any other.
#[api]
fn H5Iget_type(id: hid_t) -> Result<H5I_type_t> {
    Ok(if id::contains(id) { id::kind(id) } else { H5I_BADID })
}

/// Whether the caller holds a reference to an id.
#[api]
fn H5Iis_valid(id: hid_t) -> Result<bool> {
    Ok(id::count(id).is_ok_and(|count| count > 0))
}

/// The number of references to an id.
#[api(wrap(ID, CANTGET, "can't get ID ref count"))]
fn H5Iget_ref(id: hid_t) -> Result<c_int> {
    id::count(id).map(reference_count)
}

/// Adds a reference to an id, and returns their number.
#[api(wrap(ID, CANTINC, "can't increment ID ref count"))]
fn H5Iinc_ref(id: hid_t) -> Result<c_int> {
    id::acquire(id).map(reference_count)
}

/// Drops a reference to an id, and returns how many are left. With the last, it is closed.
#[api(wrap(ID, CANTDEC, "can't decrement ID ref count"))]
fn H5Idec_ref(id: hid_t) -> Result<c_int> {
    id::release(id).map(reference_count)
}

/// Calls a function with each valid id of a kind.
#[api]
fn H5Iiterate(kind: H5I_type_t, visit: H5I_iterate_func_t, data: *mut c_void) -> Result<()> {
    if !(id::H5I_FILE..id::H5I_NTYPES).contains(&kind) {
        client::check_kind(kind)?;
    }
    let visit = visit.ok_or(h5x_ffi::BadPointer::Null)?;
    // The function may close ids that are still to come.
    for id in id::all(kind).into_iter().filter(|&id| id::contains(id)) {
        // SAFETY: the client gave this function for this data.
        match unsafe { visit(id, data) } {
            0 => {}
            1.. => break,
            _ => bail!(ID, BADITER, "iteration failed"),
        }
    }
    Ok(())
}
