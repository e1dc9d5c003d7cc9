//! The table of valid ids.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::fast::FixedState;

use super::{
    FIRST_SERIAL, H5I_DATATYPE, H5I_NTYPES, H5I_type_t, SERIAL_BITS, is_predefined, kind,
    predefined, wrong,
};
use crate::prelude::*;

/// A [`Handle`] of any type.
pub(super) trait Held: Any + Send + Sync {
    fn closes_through_client(&self) -> bool;
    fn before_close(&self, id: hid_t) -> Result<()>;
    fn close(self: Arc<Self>, id: hid_t) -> Result<()>;
}

impl<T: Handle> Held for T {
    fn closes_through_client(&self) -> bool {
        Handle::closes_through_client(self)
    }

    fn before_close(&self, id: hid_t) -> Result<()> {
        Handle::before_close(self, id)
    }

    fn close(self: Arc<Self>, id: hid_t) -> Result<()> {
        Handle::close(self, id)
    }
}

struct Entry {
    value: Arc<dyn Held>,
    references: u32,
}

type Entries = HashMap<hid_t, Entry, FixedState>;

/// Each has a cache line of its own, so that threads with different ids seldom meet.
#[repr(align(64))]
struct Shard(Mutex<Entries>);

const SHARDS_PER_KIND: usize = 4;
/// The kinds that clients register share the last shards.
const SHARD_COUNT: usize = (H5I_NTYPES as usize + 1) * SHARDS_PER_KIND;

static SHARDS: [Shard; SHARD_COUNT] =
    [const { Shard(Mutex::new(HashMap::with_hasher(FixedState::with_seed(0)))) }; SHARD_COUNT];
/// The predefined datatypes never change, so [`inspect`] finds them without a lock.
static FIXED_TYPES: [OnceLock<Arc<dyn Held>>; FIRST_SERIAL] =
    [const { OnceLock::new() }; FIRST_SERIAL];
static NEXT_SERIAL: AtomicI64 = AtomicI64::new(FIRST_SERIAL as i64);

impl Shard {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline]
fn shards(kind: H5I_type_t) -> &'static [Shard] {
    &SHARDS[kind.clamp(0, H5I_NTYPES) as usize * SHARDS_PER_KIND..][..SHARDS_PER_KIND]
}

#[inline]
fn entries(id: hid_t) -> MutexGuard<'static, Entries> {
    shards(kind(id))[id as usize % SHARDS_PER_KIND].lock()
}

pub(super) fn insert(kind: H5I_type_t, value: Arc<dyn Held>) -> hid_t {
    let id = hid_t::from(kind) << SERIAL_BITS | NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
    entries(id).insert(id, Entry { value, references: 1 });
    id
}

/// Gives a predefined id its value. It needs no reference to last.
pub(crate) fn define<T: Handle>(id: hid_t, value: impl Into<Arc<T>>) {
    let value: Arc<dyn Held> = value.into();
    if let Some(slot) = fixed_slot(id) {
        slot.get_or_init(|| value.clone());
    }
    entries(id).insert(id, Entry { value, references: 0 });
}

#[inline]
fn fixed_slot(id: hid_t) -> Option<&'static OnceLock<Arc<dyn Held>>> {
    FIXED_TYPES.get(usize::try_from(id.wrapping_sub(predefined(H5I_DATATYPE, 0))).ok()?)
}

/// Something about what `id` names, for half the cost of [`super::get`].
///
/// `look` runs under a lock, so it must be quick, and must not use any id.
#[inline]
#[track_caller]
pub(crate) fn inspect<T: Handle, R>(id: hid_t, look: impl FnOnce(&T) -> R) -> Result<R> {
    let shard;
    let held = if let Some(slot) = fixed_slot(id) {
        slot.get()
    } else {
        shard = entries(id);
        shard.get(&id).map(|entry| &entry.value)
    };
    match held.and_then(|held| (&**held as &dyn Any).downcast_ref()) {
        Some(value) => Ok(look(value)),
        None => Err(wrong::<T>()),
    }
}

#[inline]
pub(super) fn lookup<T: Handle>(id: hid_t) -> Option<Arc<T>> {
    let value: Arc<dyn Any + Send + Sync> = entries(id).get(&id)?.value.clone();
    value.downcast().ok()
}

/// Returns the old value, so that it is dropped outside the lock.
pub(super) fn replace(id: hid_t, value: Arc<dyn Held>) -> Option<Arc<dyn Held>> {
    entries(id).get_mut(&id).map(|entry| std::mem::replace(&mut entry.value, value))
}

/// Like [`super::update`], without a copy unless a snapshot is in use.
///
/// `change` runs under a lock, so it must not use any id, and must change nothing if it fails.
#[inline]
pub(crate) fn update_in_place<T: Handle + Clone, R>(
    id: hid_t,
    change: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let mut entries = entries(id);
    let held = &mut entries.get_mut(&id).ok_or_else(wrong::<T>)?.value;
    if Arc::strong_count(held) > 1 {
        let shared: &dyn Any = &**held;
        *held = Arc::new(shared.downcast_ref::<T>().ok_or_else(wrong::<T>)?.clone());
    }
    let value = Arc::get_mut(held).and_then(|value| (value as &mut dyn Any).downcast_mut());
    change(value.ok_or_else(wrong::<T>)?)
}

/// Whether `id` is valid.
pub(crate) fn contains(id: hid_t) -> bool {
    entries(id).contains_key(&id)
}

/// The number of references to `id`.
pub(crate) fn count(id: hid_t) -> Result<u32> {
    entries(id).get(&id).map(|entry| entry.references).ok_or_else(unknown)
}

/// Adds a reference to `id`, and returns their number.
pub(crate) fn acquire(id: hid_t) -> Result<u32> {
    let mut entries = entries(id);
    let entry = entries.get_mut(&id).ok_or_else(unknown)?;
    entry.references = entry.references.saturating_add(1);
    Ok(entry.references)
}

/// Drops a reference to `id`, and returns how many are left. With the last, it is closed.
pub(crate) fn release(id: hid_t) -> Result<u32> {
    let mut shard = entries(id);
    let entry = shard.get_mut(&id).ok_or_else(unknown)?;
    if entry.references > 1 || is_predefined(id) {
        entry.references = entry.references.saturating_sub(1);
        return Ok(entry.references);
    }
    if entry.value.closes_through_client() {
        let value = entry.value.clone();
        drop(shard);
        value.before_close(id)?;
        shard = entries(id);
    }
    let removed = shard.remove(&id);
    drop(shard);
    removed.map_or(Ok(()), |entry| entry.value.close(id)).map(|()| 0)
}

/// Closes `id`, whatever its references, if it is still valid.
pub(crate) fn discard(id: hid_t) -> Result<()> {
    let found = entries(id).get_mut(&id).map(|entry| entry.references = 1);
    found.map_or(Ok(()), |()| release(id).map(drop))
}

/// Makes `id` invalid without closing what it names.
pub(super) fn forget(id: hid_t) -> Option<Arc<dyn Held>> {
    entries(id).remove(&id).map(|entry| entry.value)
}

/// The valid ids of a kind, oldest first, without the predefined ones.
pub(crate) fn all(wanted: H5I_type_t) -> Vec<hid_t> {
    let mut ids = Vec::new();
    for shard in shards(wanted) {
        ids.extend(shard.lock().keys().filter(|&&id| kind(id) == wanted && !is_predefined(id)));
    }
    ids.sort_unstable();
    ids
}

/// Makes `fork` wait until no other thread is in the table, so that the child finds it unlocked.
pub(crate) fn hold_across_forks() {
    thread_local! {
        static LOCKS: RefCell<Vec<MutexGuard<'static, Entries>>> = const { RefCell::new(Vec::new()) };
    }
    extern "C" fn lock() {
        let _thread_is_ending =
            LOCKS.try_with(|all| all.replace(SHARDS.iter().map(Shard::lock).collect()));
    }
    extern "C" fn unlock() {
        let _thread_is_ending = LOCKS.try_with(RefCell::take);
    }
    // SAFETY: the handlers take nothing, and the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(lock), Some(unlock), Some(unlock)) };
}

#[cold]
fn unknown() -> Error {
    error!(ID, BADID, "can't locate ID")
}
