//! The properties of dataset access lists.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::sync::LazyLock;

use h5x_core::format::{Dataspace, Dims, MAX_RANK, UNLIMITED};
use h5x_core::{File, LayoutKind, SourceSearch, VirtualView};

use super::{Class, Property, file_access, properties};
use crate::dataset::OpenDataset;
use crate::dataset::types::*;
use crate::prelude::*;

/// The sizes at which `H5DOappend` flushes a dataset, and whom it tells.
#[derive(Clone, Default)]
pub(crate) struct AppendFlush {
    boundaries: Dims,
    callback: H5D_append_cb_t,
    /// The address of the client's data.
    data: usize,
}

impl PartialEq for AppendFlush {
    fn eq(&self, other: &Self) -> bool {
        let address = |flush: &Self| flush.callback.map(|callback| callback as usize);
        (&self.boundaries, address(self), self.data)
            == (&other.boundaries, address(other), other.data)
    }
}

type Prefix = Option<Vec<u8>>;

properties! {
    DatasetAccess {
        CACHE_SLOTS "rdcc_nslots": usize = H5D_CHUNK_CACHE_NSLOTS_DEFAULT;
        CACHE_BYTES "rdcc_nbytes": usize = H5D_CHUNK_CACHE_NBYTES_DEFAULT;
        CACHE_POLICY "rdcc_w0": f64 = H5D_CHUNK_CACHE_W0_DEFAULT;
        VIEW "vds_view": H5D_vds_view_t = H5D_VDS_LAST_AVAILABLE;
        GAP "vds_printf_gap": hsize_t = 0;
        VIRTUAL_PREFIX "vds_prefix": Prefix = None;
        APPEND_FLUSH "append_flush": AppendFlush = AppendFlush::default();
        EXTERNAL_PREFIX "external file prefix": Prefix = None;
        SPATIAL_TREE "tree": bool = true;
    }
}

/// The prefix from the environment or else the list, with `file`'s folder for `${ORIGIN}`.
fn prefix_in_force(variable: Option<&OsStr>, given: Prefix, file: &File) -> PathBuf {
    let variable = variable.map(OsStr::as_bytes).filter(|prefix| !prefix.is_empty());
    let prefix = variable.or(given.as_deref()).filter(|prefix| prefix != b".").unwrap_or_default();
    let prefix = match prefix.strip_prefix(b"${ORIGIN}") {
        Some(rest) => [file.folder().join("").as_os_str().as_bytes(), rest].concat(),
        None => prefix.into(),
    };
    OsString::from_vec(prefix).into()
}

/// What the relative names of external files count from; empty for the working directory.
pub(crate) fn external_prefix(list: &List, file: &File) -> PathBuf {
    static VARIABLE: LazyLock<Option<OsString>> =
        LazyLock::new(|| std::env::var_os("HDF5_EXTFILE_PREFIX"));
    prefix_in_force(VARIABLE.as_deref(), list.get(&EXTERNAL_PREFIX), file)
}

/// How a virtual dataset in `file` finds its sources.
pub(crate) fn source_search(list: &List, file: &File) -> SourceSearch {
    static VARIABLE: LazyLock<Option<OsString>> =
        LazyLock::new(|| std::env::var_os("HDF5_VDS_PREFIX"));
    let prefix = prefix_in_force(VARIABLE.as_deref(), list.get(&VIRTUAL_PREFIX), file);
    let view = match list.get(&VIEW) {
        H5D_VDS_FIRST_MISSING => VirtualView::FirstMissing,
        _ => VirtualView::LastAvailable { gap: list.get(&GAP) },
    };
    SourceSearch { view, prefix: Some(prefix).filter(|prefix| !prefix.as_os_str().is_empty()) }
}

/// Checks that a chunked dataset of this shape can grow to the list's append boundaries.
pub(crate) fn check_boundaries(list: &List, space: &Dataspace) -> Result<()> {
    let Some(AppendFlush { boundaries, .. }) = list.peek(&APPEND_FLUSH) else { return Ok(()) };
    let has_rank = boundaries.len() == space.rank();
    ensure!(has_rank, ARGS, BADVALUE, "boundary dimension rank does not match dataset rank");
    let (shape, max) = (space.shape(), space.max_shape());
    let suits =
        |axis: usize| boundaries[axis] == 0 || max[axis] == UNLIMITED || shape[axis] < max[axis];
    ensure!((0..shape.len()).all(suits), ARGS, BADVALUE, "boundary dimension is not valid");
    Ok(())
}

/// The settings in force for `open`, which was opened with `given`.
pub(crate) fn describe(open: &OpenDataset, given: &List) -> List {
    let (file, mut list) = (open.dataset().file(), List::new(Class::DatasetAccess));
    let search = source_search(given, file);
    match open.dataset().layout_kind() {
        LayoutKind::Chunked => {
            let (slots, bytes, policy) = cache(given, open.location().opening().access());
            list.set(&CACHE_SLOTS, slots);
            list.set(&CACHE_BYTES, bytes);
            list.set(&CACHE_POLICY, policy);
            given.peek(&APPEND_FLUSH).inspect(|&flush| list.set(&APPEND_FLUSH, flush.clone()));
        }
        LayoutKind::Virtual => match search.view {
            VirtualView::FirstMissing => list.set(&VIEW, H5D_VDS_FIRST_MISSING),
            VirtualView::LastAvailable { gap } => list.set(&GAP, gap),
        },
        _ => {}
    }
    // Programs for the RADOS connector expect to find what they set.
    if file.team().is_some() && file.url().is_some() {
        list.set(&CACHE_SLOTS, given.get(&CACHE_SLOTS));
        list.set(&CACHE_BYTES, given.get(&CACHE_BYTES));
        list.set(&CACHE_POLICY, given.get(&CACHE_POLICY));
    }
    let text = |path: PathBuf| Some(path.into_os_string().into_vec()).filter(|it| !it.is_empty());
    list.set(&VIRTUAL_PREFIX, search.prefix.and_then(text));
    list.set(&EXTERNAL_PREFIX, text(external_prefix(given, file)));
    list
}

/// The chunk cache's slots, bytes and policy in `list`, and for those it leaves open in `file`.
fn cache(list: &List, file: &List) -> (usize, usize, f64) {
    let (slots, bytes, policy) =
        (list.get(&CACHE_SLOTS), list.get(&CACHE_BYTES), list.get(&CACHE_POLICY));
    (
        if slots == H5D_CHUNK_CACHE_NSLOTS_DEFAULT {
            file.get(&file_access::CACHE_SLOTS)
        } else {
            slots
        },
        if bytes == H5D_CHUNK_CACHE_NBYTES_DEFAULT {
            file.get(&file_access::CACHE_BYTES)
        } else {
            bytes
        },
        if policy < 0.0 { file.get(&file_access::CACHE_PREEMPTION) } else { policy },
    )
}

/// Describes a dataset's chunk cache. h5x has one large cache for the process instead.
#[api(hint)]
fn H5Pset_chunk_cache(list: hid_t, slots: usize, bytes: usize, policy: f64) -> Result<()> {
    let is_in_range = policy <= 1.0;
    ensure!(is_in_range, ARGS, BADVALUE, "raw data cache w0 value must be at most 1.0");
    plist::write(list, &CACHE_SLOTS, slots)?;
    plist::write(list, &CACHE_BYTES, bytes)?;
    plist::write(list, &CACHE_POLICY, policy)
}

/// Gives what `H5Pset_chunk_cache` set, or else a file's defaults.
#[api]
fn H5Pget_chunk_cache(
    list: hid_t,
    slots: Out<usize>,
    bytes: Out<usize>,
    policy: Out<f64>,
) -> Result<()> {
    let settings =
        cache(&plist::inspect(list, Class::DatasetAccess)?, &List::new(Class::FileAccess));
    slots.offer(settings.0);
    bytes.offer(settings.1);
    policy.offer(settings.2);
    Ok(())
}

/// Sets how far a virtual dataset with unlimited mappings reaches.
#[api]
fn H5Pset_virtual_view(list: hid_t, view: H5D_vds_view_t) -> Result<()> {
    let is_known = matches!(view, H5D_VDS_FIRST_MISSING | H5D_VDS_LAST_AVAILABLE);
    ensure!(is_known, ARGS, BADVALUE, "not a valid bounds option");
    plist::write(list, &VIEW, view)
}

/// Gives what `H5Pset_virtual_view` set.
#[api]
fn H5Pget_virtual_view(list: hid_t, view: Out<H5D_vds_view_t>) -> Result<()> {
    plist::read(list, &VIEW).map(|value| view.offer(value))
}

/// Sets how many numbered sources in a row may be missing before the search for more ends.
#[api]
fn H5Pset_virtual_printf_gap(list: hid_t, gap: hsize_t) -> Result<()> {
    ensure!(gap != HSIZE_UNDEF, ARGS, BADVALUE, "not a valid printf gap size");
    plist::write(list, &GAP, gap)
}

/// Gives what `H5Pset_virtual_printf_gap` set.
#[api]
fn H5Pget_virtual_printf_gap(list: hid_t, gap: Out<hsize_t>) -> Result<()> {
    plist::read(list, &GAP).map(|value| gap.offer(value))
}

/// Sets whether mappings are searched through a tree, as h5x always does.
#[api(hint)]
fn H5Pset_virtual_spatial_tree(list: hid_t, use_tree: bool) -> Result<()> {
    plist::write(list, &SPATIAL_TREE, use_tree)
}

/// Gives what `H5Pset_virtual_spatial_tree` set.
#[api]
fn H5Pget_virtual_spatial_tree(list: hid_t, use_tree: Out<bool>) -> Result<()> {
    Ok(use_tree.write(plist::read(list, &SPATIAL_TREE)?)?)
}

fn get_prefix(
    list: hid_t,
    property: &Property<Prefix>,
    buffer: Out<c_char>,
    size: usize,
) -> Result<isize> {
    let prefix = plist::read(list, property)?.unwrap_or_default();
    // SAFETY: the caller has room for `size` bytes.
    Ok(unsafe { copy_name(&prefix, buffer, size) })
}

/// Sets where a virtual dataset's sources are looked for first, unless `HDF5_VDS_PREFIX` is set.
#[api]
fn H5Pset_virtual_prefix(list: hid_t, prefix: Str) -> Result<()> {
    plist::write(list, &VIRTUAL_PREFIX, prefix.optional().map(Vec::from))
}

/// Copies what `H5Pset_virtual_prefix` set, and returns its length.
#[api]
fn H5Pget_virtual_prefix(list: hid_t, buffer: Out<c_char>, size: usize) -> Result<isize> {
    get_prefix(list, &VIRTUAL_PREFIX, buffer, size)
}

/// Sets the folder of a dataset's external files, unless `HDF5_EXTFILE_PREFIX` is set.
#[api]
fn H5Pset_efile_prefix(list: hid_t, prefix: Str) -> Result<()> {
    plist::write(list, &EXTERNAL_PREFIX, prefix.optional().map(Vec::from))
}

/// Copies what `H5Pset_efile_prefix` set, and returns its length.
#[api]
fn H5Pget_efile_prefix(list: hid_t, buffer: Out<c_char>, size: usize) -> Result<isize> {
    get_prefix(list, &EXTERNAL_PREFIX, buffer, size)
}

/// Has `H5DOappend` call back and flush whenever a dimension reaches a multiple of its boundary.
#[api]
fn H5Pset_append_flush(
    list: hid_t,
    rank: c_uint,
    boundaries: In<hsize_t>,
    callback: H5D_append_cb_t,
    data: *mut c_void,
) -> Result<()> {
    let has_rank = (1..=MAX_RANK).contains(&(rank as usize));
    ensure!(has_rank, ARGS, BADVALUE, "dimensionality must be from 1 to {MAX_RANK}");
    let is_used = callback.is_some() || data.is_null();
    ensure!(is_used, ARGS, BADVALUE, "callback is NULL while user data is not");
    // SAFETY: the caller passes that many.
    let boundaries = Dims::from_slice(unsafe { boundaries.slice(rank as usize) }?);
    let fit = boundaries.iter().all(|&boundary| boundary <= u32::MAX.into());
    ensure!(fit, ARGS, BADRANGE, "all boundary dimensions must be less than 2^32");
    plist::write(
        list,
        &APPEND_FLUSH,
        AppendFlush { boundaries, callback, data: data.expose_provenance() },
    )
}

/// Gives what `H5Pset_append_flush` set, with 0 for any further dimensions.
#[api]
fn H5Pget_append_flush(
    list: hid_t,
    rank: c_uint,
    boundaries: Out<hsize_t>,
    callback: Out<H5D_append_cb_t>,
    data: Out<*mut c_void>,
) -> Result<()> {
    let mut flush = plist::read(list, &APPEND_FLUSH)?;
    flush.boundaries.resize(MAX_RANK.min(rank as usize), 0);
    // SAFETY: the caller has room for `rank` values.
    unsafe { boundaries.offer_all(&flush.boundaries) };
    callback.offer(flush.callback);
    data.offer(std::ptr::with_exposed_provenance_mut(flush.data));
    Ok(())
}
