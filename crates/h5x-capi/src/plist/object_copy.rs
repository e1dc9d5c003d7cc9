//! The properties of object copy lists.

use h5x_core::CopyOptions;

use super::properties;
use crate::object::types::*;
use crate::prelude::*;

/// A client's function, and the address of its data.
#[derive(Clone, Copy, Default)]
pub(crate) struct Search {
    function: H5O_mcdt_search_cb_t,
    data: usize,
}

impl PartialEq for Search {
    fn eq(&self, other: &Self) -> bool {
        let key = |of: &Self| (of.function.map(|function| function as usize), of.data);
        key(self) == key(other)
    }
}

properties! {
    ObjectCopy {
        FLAGS "copy object": c_uint = 0;
        TYPE_PATHS "merge committed dtype list": Vec<Vec<u8>> = Vec::new();
        SEARCH "committed dtype list search": Search = Search::default();
    }
}

/// What a copy includes.
pub(crate) fn options(list: &List) -> CopyOptions {
    let has = |flag| list.get(&FLAGS) & flag != 0;
    CopyOptions {
        shallow: has(H5O_COPY_SHALLOW_HIERARCHY_FLAG),
        without_attributes: has(H5O_COPY_WITHOUT_ATTR_FLAG),
        expand_soft_links: has(H5O_COPY_EXPAND_SOFT_LINK_FLAG),
        expand_external_links: has(H5O_COPY_EXPAND_EXT_LINK_FLAG),
        expand_references: has(H5O_COPY_EXPAND_REFERENCE_FLAG),
        merge_committed_types: has(H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG),
    }
}

/// Sets the `H5O_COPY_` flags of a copy.
#[api]
fn H5Pset_copy_object(list: hid_t, flags: c_uint) -> Result<()> {
    ensure!(flags & !H5O_COPY_ALL == 0, ARGS, BADVALUE, "unknown option specified");
    plist::write(list, &FLAGS, flags)
}

/// Gives what `H5Pset_copy_object` set.
#[api]
fn H5Pget_copy_object(list: hid_t, flags: Out<c_uint>) -> Result<()> {
    flags.offer(plist::read(list, &FLAGS)?);
    Ok(())
}

/// Suggests where a copy finds committed types to share. h5x always looks through the whole file.
#[api(hint)]
fn H5Padd_merge_committed_dtype_path(list: hid_t, path: Str) -> Result<()> {
    let mut paths = plist::read(list, &TYPE_PATHS)?;
    paths.insert(0, path.name()?.to_vec());
    plist::write(list, &TYPE_PATHS, paths)
}

/// Forgets what `H5Padd_merge_committed_dtype_path` suggested.
#[api]
fn H5Pfree_merge_committed_dtype_paths(list: hid_t) -> Result<()> {
    plist::write(list, &TYPE_PATHS, Vec::new())
}

/// Sets a function that may stop the search for a type after the suggested paths. h5x never asks it.
#[api(hint)]
fn H5Pset_mcdt_search_cb(
    list: hid_t,
    function: H5O_mcdt_search_cb_t,
    data: *mut c_void,
) -> Result<()> {
    let is_valid = function.is_some() || data.is_null();
    ensure!(is_valid, ARGS, BADVALUE, "callback is NULL while user data is not");
    plist::write(list, &SEARCH, Search { function, data: data.expose_provenance() })
}

/// Gives what `H5Pset_mcdt_search_cb` set.
#[api]
fn H5Pget_mcdt_search_cb(
    list: hid_t,
    function: Out<H5O_mcdt_search_cb_t>,
    data: Out<*mut c_void>,
) -> Result<()> {
    let search = plist::read(list, &SEARCH)?;
    function.offer(search.function);
    data.offer(std::ptr::with_exposed_provenance_mut(search.data));
    Ok(())
}
