//! The properties of group creation lists.

use h5x_core::GroupOptions;
use h5x_core::format::{CreationOrder, GroupInfo};

use super::object_create::{self, checked_order, checked_phase_change};
use super::properties;
use crate::prelude::*;

/// How many links a group is expected to have, and how long their names.
pub(super) const USUAL_ESTIMATES: (u16, u16) = (4, 8);

properties! {
    GroupCreate {
        GROUP_INFO "group info": GroupInfo = GroupInfo::default();
        LINK_ORDER "link info": CreationOrder = CreationOrder::Untracked;
        /// libhdf5 keeps this in its group info.
        HEAP_SIZE_HINT "local heap size hint": usize = 0;
    }
}

/// The settings of a group that is created at `time`.
pub(crate) fn options(list: &List, time: u32) -> GroupOptions {
    GroupOptions {
        link_order: list.get(&LINK_ORDER),
        info: list.get(&GROUP_INFO),
        filters: crate::filter::for_links(list),
        object: object_create::options(list, time),
    }
}

/// Makes `list` describe a group that has these settings.
pub(crate) fn describe(list: &mut List, options: &GroupOptions) {
    object_create::describe(list, &options.object);
    list.set(&LINK_ORDER, options.link_order);
    list.set(&GROUP_INFO, options.info);
    list.set(&object_create::PIPELINE, options.filters.clone());
}

/// Sets how many links a header holds at most, and how few return to it from dense storage.
#[api]
fn H5Pset_link_phase_change(list: hid_t, max_compact: c_uint, min_dense: c_uint) -> Result<()> {
    let phase_change = checked_phase_change(max_compact, min_dense)?;
    plist::write(list, &GROUP_INFO, GroupInfo { phase_change, ..plist::read(list, &GROUP_INFO)? })
}

/// Gives what `H5Pset_link_phase_change` set.
#[api]
fn H5Pget_link_phase_change(
    list: hid_t,
    max_compact: Out<c_uint>,
    min_dense: Out<c_uint>,
) -> Result<()> {
    let phase_change = plist::read(list, &GROUP_INFO)?.phase_change;
    max_compact.offer(phase_change.max_compact.into());
    min_dense.offer(phase_change.min_dense.into());
    Ok(())
}

/// Sets how many links a group expects, and how long their names.
#[api]
fn H5Pset_est_link_info(list: hid_t, count: c_uint, name_length: c_uint) -> Result<()> {
    ensure!(count <= 0xffff, ARGS, BADRANGE, "est. number of entries must be < 65536");
    ensure!(name_length <= 0xffff, ARGS, BADRANGE, "est. name length must be < 65536");
    let estimates = Some((count as u16, name_length as u16)).filter(|&set| set != USUAL_ESTIMATES);
    plist::write(list, &GROUP_INFO, GroupInfo { estimates, ..plist::read(list, &GROUP_INFO)? })
}

/// Gives what `H5Pset_est_link_info` set.
#[api]
fn H5Pget_est_link_info(list: hid_t, count: Out<c_uint>, name_length: Out<c_uint>) -> Result<()> {
    let estimates = plist::read(list, &GROUP_INFO)?.estimates.unwrap_or(USUAL_ESTIMATES);
    count.offer(estimates.0.into());
    name_length.offer(estimates.1.into());
    Ok(())
}

/// Sets whether the creation order of links is tracked and indexed.
#[api]
fn H5Pset_link_creation_order(list: hid_t, flags: c_uint) -> Result<()> {
    plist::write(list, &LINK_ORDER, checked_order(flags)?)
}

/// Gives what `H5Pset_link_creation_order` set.
#[api]
fn H5Pget_link_creation_order(list: hid_t, flags: Out<c_uint>) -> Result<()> {
    flags.offer(plist::read(list, &LINK_ORDER)? as c_uint);
    Ok(())
}

/// Suggests a size for the heap of names of a group in the earliest format, which h5x sizes itself.
#[api(hint)]
fn H5Pset_local_heap_size_hint(list: hid_t, size: usize) -> Result<()> {
    plist::write(list, &HEAP_SIZE_HINT, size)
}

/// Gives what `H5Pset_local_heap_size_hint` set.
#[api]
fn H5Pget_local_heap_size_hint(list: hid_t, size: Out<usize>) -> Result<()> {
    size.offer(plist::read(list, &HEAP_SIZE_HINT)?);
    Ok(())
}
