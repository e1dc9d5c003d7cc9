//! The properties of object creation lists.

use h5x_core::ObjectOptions;
use h5x_core::format::{CreationOrder, FilterPipeline, PhaseChange, Times};

use super::{Class, properties};
use crate::object::types::{
    H5O_HDR_ATTR_CRT_ORDER_INDEXED, H5O_HDR_ATTR_CRT_ORDER_TRACKED, H5O_HDR_STORE_TIMES,
};
use crate::prelude::*;

/// Links or attributes remember the order of their creation.
pub(crate) const H5P_CRT_ORDER_TRACKED: c_uint = 0x0001;
/// That order has an index.
pub(crate) const H5P_CRT_ORDER_INDEXED: c_uint = 0x0002;

const STORE_TIMES: u8 = H5O_HDR_STORE_TIMES as u8;
const ORDER_BITS: u8 = (H5O_HDR_ATTR_CRT_ORDER_TRACKED | H5O_HDR_ATTR_CRT_ORDER_INDEXED) as u8;
const ORDER_SHIFT: u32 = ORDER_BITS.trailing_zeros();

properties! {
    ObjectCreate {
        MAX_COMPACT "max compact attr": c_uint = 8;
        MIN_DENSE "min dense attr": c_uint = 6;
        HEADER_FLAGS "object header flags": u8 = STORE_TIMES;
        PIPELINE "pline": FilterPipeline = FilterPipeline::default();
    }
}

/// The time, as object headers hold it.
#[inline]
pub(crate) fn now() -> u32 {
    // SAFETY: a null pointer asks for the result alone.
    unsafe { libc::time(std::ptr::null_mut()) as u32 }
}

/// The settings of an object that is created at `time`.
pub(crate) fn options(list: &List, time: u32) -> ObjectOptions {
    let flags = list.get(&HEADER_FLAGS);
    let times = Times { access: time, modification: time, change: time, birth: time };
    ObjectOptions {
        attribute_order: order_of(((flags & ORDER_BITS) >> ORDER_SHIFT).into()),
        attribute_phase_change: PhaseChange {
            max_compact: list.get(&MAX_COMPACT) as u16,
            min_dense: list.get(&MIN_DENSE) as u16,
        },
        times: (flags & STORE_TIMES != 0).then_some(times),
    }
}

/// Makes `list` describe an object that has these settings.
pub(crate) fn describe(list: &mut List, options: &ObjectOptions) {
    let times = if options.times.is_some() { STORE_TIMES } else { 0 };
    list.set(&HEADER_FLAGS, (options.attribute_order as u8) << ORDER_SHIFT | times);
    if options.attribute_phase_change != self::options(list, 0).attribute_phase_change {
        list.set(&MAX_COMPACT, options.attribute_phase_change.max_compact.into());
        list.set(&MIN_DENSE, options.attribute_phase_change.min_dense.into());
    }
}

fn order_of(flags: c_uint) -> CreationOrder {
    match (flags & H5P_CRT_ORDER_TRACKED, flags & H5P_CRT_ORDER_INDEXED) {
        (0, _) => CreationOrder::Untracked,
        (_, 0) => CreationOrder::Tracked,
        _ => CreationOrder::Indexed,
    }
}

/// The order that a client's flags ask for.
pub(super) fn checked_order(flags: c_uint) -> Result<CreationOrder> {
    let order = order_of(flags);
    let lacks_tracking = flags & H5P_CRT_ORDER_INDEXED != 0 && !order.is_tracked();
    ensure!(!lacks_tracking, ARGS, BADVALUE, "tracking creation order is required for index");
    Ok(order)
}

/// The limits that a client asks for.
pub(super) fn checked_phase_change(max_compact: c_uint, min_dense: c_uint) -> Result<PhaseChange> {
    let is_ordered = max_compact >= min_dense;
    ensure!(is_ordered, ARGS, BADRANGE, "max compact value must be >= min dense value");
    ensure!(max_compact <= 0xffff, ARGS, BADRANGE, "max compact value must be < 65536");
    Ok(PhaseChange { max_compact: max_compact as u16, min_dense: min_dense as u16 })
}

fn set_flags(list: hid_t, mask: u8, flags: u8) -> Result<()> {
    plist::write(list, &HEADER_FLAGS, plist::read(list, &HEADER_FLAGS)? & !mask | flags)
}

/// Sets how many attributes a header holds at most, and how few return to it from dense storage.
#[api]
fn H5Pset_attr_phase_change(list: hid_t, max_compact: c_uint, min_dense: c_uint) -> Result<()> {
    checked_phase_change(max_compact, min_dense)?;
    plist::write(list, &MAX_COMPACT, max_compact)?;
    plist::write(list, &MIN_DENSE, min_dense)
}

/// Gives what `H5Pset_attr_phase_change` set.
#[api]
fn H5Pget_attr_phase_change(
    list: hid_t,
    max_compact: Out<c_uint>,
    min_dense: Out<c_uint>,
) -> Result<()> {
    let list = plist::get(list, Class::ObjectCreate)?;
    max_compact.offer(list.get(&MAX_COMPACT));
    min_dense.offer(list.get(&MIN_DENSE));
    Ok(())
}

/// Sets whether the creation order of attributes is tracked and indexed.
#[api]
fn H5Pset_attr_creation_order(list: hid_t, flags: c_uint) -> Result<()> {
    set_flags(list, ORDER_BITS, (checked_order(flags)? as u8) << ORDER_SHIFT)
}

/// Gives what `H5Pset_attr_creation_order` set.
#[api]
fn H5Pget_attr_creation_order(list: hid_t, flags: Out<c_uint>) -> Result<()> {
    flags.offer(((plist::read(list, &HEADER_FLAGS)? & ORDER_BITS) >> ORDER_SHIFT).into());
    Ok(())
}

/// Sets whether an object records when it was created and changed.
#[api]
fn H5Pset_obj_track_times(list: hid_t, track: bool) -> Result<()> {
    set_flags(list, STORE_TIMES, if track { STORE_TIMES } else { 0 })
}

/// Gives what `H5Pset_obj_track_times` set.
#[api]
fn H5Pget_obj_track_times(list: hid_t, track: Out<bool>) -> Result<()> {
    track.offer(plist::read(list, &HEADER_FLAGS)? & STORE_TIMES != 0);
    Ok(())
}
