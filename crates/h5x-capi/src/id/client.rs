//! The kinds of id that clients register for their own objects.

use std::collections::BTreeMap;
use std::ptr;

use parking_lot::Mutex;

use super::{H5I_NTYPES, H5I_UNINIT, H5I_type_t, registry};
use crate::prelude::*;

/// Frees the object of an id that is closed.
pub(crate) type H5I_free_t =
    Option<unsafe extern "C" fn(object: *mut c_void, request: *mut *mut c_void) -> herr_t>;
/// Returns a positive number for the object that is sought.
pub(crate) type H5I_search_func_t =
    Option<unsafe extern "C" fn(object: *mut c_void, id: hid_t, key: *mut c_void) -> c_int>;
/// Makes the object that a future id stands for.
pub(crate) type H5I_future_realize_func_t =
    Option<unsafe extern "C" fn(future: *mut c_void, actual: *mut hid_t) -> herr_t>;
/// Frees a future.
pub(crate) type H5I_future_discard_func_t =
    Option<unsafe extern "C" fn(future: *mut c_void) -> herr_t>;

/// An id has seven bits for its kind.
const KIND_LIMIT: H5I_type_t = 128;

struct Kind {
    free: H5I_free_t,
    references: c_int,
}

static KINDS: Mutex<BTreeMap<H5I_type_t, Kind>> = Mutex::new(BTreeMap::new());

struct ClientObject {
    address: usize,
    free: H5I_free_t,
}

impl ClientObject {
    fn pointer(&self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.address)
    }
}

impl Handle for ClientObject {
    const KIND: H5I_type_t = H5I_UNINIT;
    const NOUN: &str = "a client's object";

    fn closes_through_client(&self) -> bool {
        self.free.is_some()
    }

    fn before_close(&self, _id: hid_t) -> Result<()> {
        // SAFETY: the client gave this function for the objects of this kind.
        let result = self.free.map_or(0, |free| unsafe { free(self.pointer(), ptr::null_mut()) });
        ensure!(result >= 0, ID, CANTFREE, "the client could not free its object");
        Ok(())
    }
}

fn check_range(kind: H5I_type_t) -> Result<()> {
    let is_own = (1..H5I_NTYPES).contains(&kind);
    ensure!(!is_own, ID, BADGROUP, "cannot call public function on library type");
    ensure!((1..KIND_LIMIT).contains(&kind), ARGS, BADRANGE, "invalid type number");
    Ok(())
}

fn with_kind<T>(kind: H5I_type_t, work: impl FnOnce(&mut Kind) -> T) -> Result<T> {
    check_range(kind)?;
    KINDS.lock().get_mut(&kind).map(work).ok_or_else(|| error!(ID, BADGROUP, "invalid type"))
}

pub(super) fn check_kind(kind: H5I_type_t) -> Result<()> {
    with_kind(kind, |_| ())
}

/// Creates a kind of id.
#[api]
fn H5Iregister_type2(_reserved: c_uint, free: H5I_free_t) -> Result<H5I_type_t> {
    let mut kinds = KINDS.lock();
    let kind = (H5I_NTYPES..KIND_LIMIT).find(|kind| !kinds.contains_key(kind));
    let kind = kind.ok_or_else(|| error!(ID, NOSPACE, "maximum number of ID types exceeded"))?;
    kinds.insert(kind, Kind { free, references: 1 });
    Ok(kind)
}

/// Like `H5Iregister_type2`. Deprecated.
#[api(alias = H5Iregister_type)]
fn H5Iregister_type1(_hash_size: usize, reserved: c_uint, free: H5I_free_t) -> Result<H5I_type_t> {
    H5Iregister_type2(reserved, free)
}

/// Whether a client has created this kind.
#[api]
fn H5Itype_exists(kind: H5I_type_t) -> Result<bool> {
    check_range(kind)?;
    Ok(KINDS.lock().contains_key(&kind))
}

/// Gives a client's object an id.
#[api]
fn H5Iregister(kind: H5I_type_t, object: *const c_void) -> Result<hid_t> {
    let free = with_kind(kind, |kind| kind.free)?;
    Ok(registry::insert(kind, Arc::new(ClientObject { address: object.expose_provenance(), free })))
}

/// Only asynchronous connectors have futures.
#[api(refused)]
fn H5Iregister_future(
    _kind: H5I_type_t,
    _object: *const c_void,
    _realize: H5I_future_realize_func_t,
    _discard: H5I_future_discard_func_t,
) -> Result<hid_t> {
    bail!(ID, UNSUPPORTED, "h5x has no asynchronous connectors, and so no future ids")
}

/// The object of an id, or null unless that is of this kind.
#[api]
fn H5Iobject_verify(id: hid_t, kind: H5I_type_t) -> Result<*mut c_void> {
    check_range(kind)?;
    let object = id::find::<ClientObject>(id).filter(|_| id::kind(id) == kind);
    Ok(object.map_or(ptr::null_mut(), |object| object.pointer()))
}

/// Like `H5Iobject_verify`, and drops the id without freeing the object.
#[api]
fn H5Iremove_verify(id: hid_t, kind: H5I_type_t) -> Result<*mut c_void> {
    let object = H5Iobject_verify(id, kind)?;
    if id::kind(id) == kind {
        registry::forget(id);
    }
    Ok(object)
}

/// The first object of a kind that a function accepts, or null.
#[api]
fn H5Isearch(kind: H5I_type_t, test: H5I_search_func_t, key: *mut c_void) -> Result<*mut c_void> {
    check_kind(kind)?;
    let test = test.ok_or(h5x_ffi::BadPointer::Null)?;
    for id in id::all(kind) {
        let Some(object) = id::find::<ClientObject>(id) else { continue };
        // SAFETY: the client gave this function for this key.
        match unsafe { test(object.pointer(), id, key) } {
            0 => {}
            1.. => return Ok(object.pointer()),
            _ => break,
        }
    }
    Ok(ptr::null_mut())
}

/// Counts the ids of a kind.
#[api]
fn H5Inmembers(kind: H5I_type_t, count: Out<hsize_t>) -> Result<()> {
    check_kind(kind)?;
    count.offer(id::all(kind).len() as hsize_t);
    Ok(())
}

/// Closes the ids of a kind that have one reference, or with `force` all.
#[api]
fn H5Iclear_type(kind: H5I_type_t, force: bool) -> Result<()> {
    check_kind(kind)?;
    for id in id::all(kind) {
        let closes = force || id::count(id).is_ok_and(|count| count == 1);
        if closes && id::discard(id).is_err() && force {
            registry::forget(id);
        }
    }
    Ok(())
}

/// Closes all ids of a kind, and ends it.
#[api]
fn H5Idestroy_type(kind: H5I_type_t) -> Result<()> {
    H5Iclear_type(kind, true)?;
    KINDS.lock().remove(&kind);
    Ok(())
}

/// The number of references to a kind.
#[api]
fn H5Iget_type_ref(kind: H5I_type_t) -> Result<c_int> {
    with_kind(kind, |kind| kind.references)
}

fn add_references(kind: H5I_type_t, change: c_int) -> Result<c_int> {
    with_kind(kind, |kind| {
        kind.references = kind.references.saturating_add(change);
        kind.references
    })
}

/// Adds a reference to a kind, and returns their number.
#[api]
fn H5Iinc_type_ref(kind: H5I_type_t) -> Result<c_int> {
    add_references(kind, 1)
}

/// Drops a reference to a kind, and returns how many are left. With the last, it is ended.
#[api]
fn H5Idec_type_ref(kind: H5I_type_t) -> Result<c_int> {
    let left = add_references(kind, -1)?;
    if left == 0 {
        H5Idestroy_type(kind)?;
    }
    Ok(left)
}
