//! Whether plugins are loaded, and the table of folders in which they are looked for.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use h5x_core::filters::plugin::with_search;

use super::types::{H5PL_ALL_PLUGIN, H5PL_FILTER_PLUGIN};
use crate::prelude::*;

/// The kinds of plugin that may be loaded, unless the environment forbids them all.
static KINDS: LazyLock<Option<AtomicU32>> =
    LazyLock::new(|| with_search(|search| search.enabled).then(|| H5PL_ALL_PLUGIN.into()));

/// Sets the kinds of plugin that may be loaded, unless `HDF5_PLUGIN_PRELOAD` forbids them all.
#[api]
fn H5PLset_loading_state(kinds: c_uint) -> Result<()> {
    if let Some(allowed) = &*KINDS {
        with_search(|search| {
            allowed.store(kinds, Ordering::Relaxed);
            search.enabled = kinds & H5PL_FILTER_PLUGIN != 0;
        });
    }
    Ok(())
}

/// Gives the kinds of plugin that may be loaded.
#[api]
fn H5PLget_loading_state(kinds: Out<c_uint>) -> Result<()> {
    Ok(kinds.write(KINDS.as_ref().map_or(0, |allowed| allowed.load(Ordering::Relaxed)))?)
}

fn path(folder: Str) -> Result<PathBuf> {
    Ok(OsStr::from_bytes(folder.name()?).into())
}

/// Lets `work` use the table, which must have an entry at `index`.
fn at_entry<T>(index: c_uint, work: impl FnOnce(&mut Vec<PathBuf>, usize) -> T) -> Result<T> {
    with_search(|search| {
        let (index, count) = (index as usize, search.folders.len());
        ensure!(index < count, ARGS, BADRANGE, "index path out of bounds for a table of {count}");
        Ok(work(&mut search.folders, index))
    })
}

/// Adds a folder at the end of the table.
#[api]
fn H5PLappend(folder: Str) -> Result<()> {
    path(folder).map(|folder| with_search(|search| search.folders.push(folder)))
}

/// Adds a folder at the start of the table.
#[api]
fn H5PLprepend(folder: Str) -> Result<()> {
    path(folder).map(|folder| with_search(|search| search.folders.insert(0, folder)))
}

/// Adds a folder before the one at `index`.
#[api]
fn H5PLinsert(folder: Str, index: c_uint) -> Result<()> {
    if index == 0 {
        return H5PLprepend(folder);
    }
    let folder = path(folder)?;
    at_entry(index, |folders, index| folders.insert(index, folder))
}

/// Replaces the folder at `index`.
#[api]
fn H5PLreplace(folder: Str, index: c_uint) -> Result<()> {
    let folder = path(folder)?;
    at_entry(index, |folders, index| folders[index] = folder)
}

/// Removes the folder at `index`.
#[api]
fn H5PLremove(index: c_uint) -> Result<()> {
    at_entry(index, Vec::remove).map(drop)
}

/// Copies the folder at `index`, and returns its length.
#[api]
fn H5PLget(index: c_uint, buffer: Out<c_char>, size: usize) -> Result<isize> {
    let folder = at_entry(index, |folders, index| folders[index].clone())?;
    // SAFETY: the caller has room for `size` bytes.
    Ok(unsafe { copy_name(folder.as_os_str().as_bytes(), buffer, size) })
}

/// Gives the number of folders in the table.
#[api]
fn H5PLsize(count: Out<c_uint>) -> Result<()> {
    Ok(count.write(with_search(|search| search.folders.len()) as c_uint)?)
}
