//! What an iteration has just told a client of. Its function nearly always opens that next, which
//! then needs no second lookup.

use std::cell::RefCell;
use std::thread::LocalKey;

/// One thread's most recent item.
pub(crate) type Recent<T> = RefCell<Option<T>>;

/// Makes `item` the recent one while `work` runs. Iterations can nest.
#[inline]
pub(crate) fn offer<T, R>(
    place: &'static LocalKey<Recent<T>>,
    item: T,
    work: impl FnOnce() -> R,
) -> R {
    // A thread that is ending has no such place.
    let outer = place.try_with(|place| place.replace(Some(item)));
    let result = work();
    drop(outer.map(|outer| place.replace(outer)));
    result
}

/// What `take` makes of the recent item, if there is one.
#[inline]
pub(crate) fn recall<T, R>(
    place: &'static LocalKey<Recent<T>>,
    take: impl FnOnce(&T) -> Option<R>,
) -> Option<R> {
    place.try_with(|place| place.borrow().as_ref().and_then(take)).ok()?
}
