//! The sorted map in which the tools keep the paths of objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::prelude::*;

type Compare = unsafe extern "C" fn(*const c_void, *const c_void) -> c_int;
type Release =
    unsafe extern "C" fn(item: *mut c_void, key: *const c_void, data: *mut c_void) -> herr_t;

struct Key(*const c_void, Compare);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        // SAFETY: the client gave this function for these keys, which last as long as their items.
        unsafe { self.1(self.0, other.0) }.cmp(&0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

struct Map {
    compare: Compare,
    items: BTreeMap<Key, *mut c_void>,
}

#[api(private, keeps_errors)]
fn H5SL_create(_key_type: c_int, compare: Option<Compare>) -> Result<*mut Map> {
    let compare = compare.ok_or_else(|| error!(SLIST, UNSUPPORTED, "keys need a comparison"))?;
    Ok(Box::into_raw(Box::new(Map { compare, items: BTreeMap::new() })))
}

#[api(private, keeps_errors)]
fn H5SL_insert(map: Option<&mut Map>, item: *mut c_void, key: *const c_void) -> Result<herr_t> {
    let map = map.ok_or(h5x_ffi::BadPointer::Null)?;
    // The tools expect a key that is taken to fail without a report.
    let Entry::Vacant(entry) = map.items.entry(Key(key, map.compare)) else { return Ok(-1) };
    entry.insert(item);
    Ok(0)
}

#[api(private, keeps_errors)]
fn H5SL_search(map: Option<&Map>, key: *const c_void) -> Result<*mut c_void> {
    let item = map.and_then(|map| map.items.get(&Key(key, map.compare)).copied());
    Ok(item.unwrap_or_default())
}

#[api(private, keeps_errors)]
fn H5SL_destroy(map: Option<Box<Map>>, release: Option<Release>, data: *mut c_void) -> Result<()> {
    if let (Some(map), Some(release)) = (map, release) {
        for (key, item) in map.items {
            // SAFETY: the client gave this function for these items.
            unsafe { release(item, key.0, data) };
        }
    }
    Ok(())
}
