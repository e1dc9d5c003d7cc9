//! H5I: ids, and what they name.
//!
//! An id holds its kind and a serial number that is never used again. What it names is shared and
//! does not change: [`update`] puts a changed copy in its place. So no lock is held while a call
//! works or a client's callback runs.

mod calls;
mod client;
mod registry;

use std::any::Any;

pub(crate) use self::registry::{
    acquire, all, contains, count, define, discard, hold_across_forks, inspect, release,
    update_in_place,
};
use crate::prelude::*;

c_enum! {
    /// What an id names.
    H5I_type_t {
        H5I_UNINIT = -2, H5I_BADID = -1, H5I_FILE = 1, H5I_GROUP = 2, H5I_DATATYPE = 3,
        H5I_DATASPACE = 4, H5I_DATASET = 5, H5I_MAP = 6, H5I_ATTR = 7, H5I_VFL = 8, H5I_VOL = 9,
        H5I_GENPROP_CLS = 10, H5I_GENPROP_LST = 11, H5I_ERROR_CLASS = 12, H5I_ERROR_MSG = 13,
        H5I_ERROR_STACK = 14, H5I_SPACE_SEL_ITER = 15, H5I_EVENTSET = 16, H5I_NTYPES = 17,
    }
}

const SERIAL_BITS: u32 = 56;
/// Serial numbers below this belong to predefined ids.
const FIRST_SERIAL: usize = 1024;

/// Something that an id can name. Each kind has one such type.
pub(crate) trait Handle: Any + Send + Sync + Sized {
    const KIND: H5I_type_t;
    /// What it is called in an error, such as "a dataset".
    const NOUN: &str;

    /// Whether [`Handle::before_close`] has anything to do.
    fn closes_through_client(&self) -> bool {
        false
    }

    /// Calls the client while `id` is still valid. After a failure it stays so.
    fn before_close(&self, _id: hid_t) -> Result<()> {
        Ok(())
    }

    /// Runs once `id` has lost its last reference and is no longer valid.
    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        Ok(())
    }
}

/// The predefined id with this `index` among those of its kind. [`define`] gives it a value.
pub(crate) const fn predefined(kind: H5I_type_t, index: usize) -> hid_t {
    assert!(index < FIRST_SERIAL);
    (kind as hid_t) << SERIAL_BITS | index as hid_t
}

/// Whether `id` is one of those that can never be closed.
pub(crate) fn is_predefined(id: hid_t) -> bool {
    id > 0 && id & ((1 << SERIAL_BITS) - 1) < FIRST_SERIAL as hid_t
}

/// The kind that `id` has or had.
#[inline]
pub(crate) fn kind(id: hid_t) -> H5I_type_t {
    if id >> SERIAL_BITS > 0 { (id >> SERIAL_BITS) as H5I_type_t } else { H5I_BADID }
}

/// A new id, with one reference.
#[inline]
pub(crate) fn register<T: Handle>(value: impl Into<Arc<T>>) -> hid_t {
    registry::insert(T::KIND, value.into())
}

/// What `id` names, if that is a `T`.
#[inline]
pub(crate) fn find<T: Handle>(id: hid_t) -> Option<Arc<T>> {
    registry::lookup(id)
}

/// What `id` names now.
#[inline]
#[track_caller]
pub(crate) fn get<T: Handle>(id: hid_t) -> Result<Arc<T>> {
    match find(id) {
        Some(value) => Ok(value),
        None => Err(wrong::<T>()),
    }
}

/// Changes a copy of what `id` names. Unless that fails, the copy takes its place.
#[track_caller]
pub(crate) fn update<T: Handle + Clone, R>(
    id: hid_t,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let mut value = T::clone(&*get(id)?);
    let result = change(&mut value)?;
    registry::replace(id, Arc::new(value)).ok_or_else(wrong::<T>)?;
    Ok(result)
}

/// Drops one reference to `id`, which must name a `T`.
#[inline]
#[track_caller]
pub(crate) fn close<T: Handle>(id: hid_t) -> Result<()> {
    if kind(id) == T::KIND { release(id).map(drop) } else { Err(wrong::<T>()) }
}

#[cold]
#[track_caller]
fn wrong<T: Handle>() -> Error {
    error!(ARGS, BADTYPE, "invalid identifier: not {}", T::NOUN)
}
