//! The calls that convert in memory.

use h5x_core::format::Class;

use super::converter::{Applied, SharedState};
use super::heap::Allocator;
use super::layout::{Layout, size_of_elements};
use super::route::{Direction, Route};
use super::rules::{is_native_pair, is_no_op};
use super::settings::Settings;
use super::types::*;
use crate::datatype::Type;
use crate::prelude::*;

fn route(from: hid_t, to: hid_t, settings: &Settings) -> Result<Arc<Route>> {
    let (from, to) = (id::get::<Type>(from)?, id::get::<Type>(to)?);
    Route::find(&from.datatype, &to.datatype, Direction::InMemory, settings)
}

/// Converts elements in a buffer that has room for them in either type. What the source type lacks
/// comes from `background`.
#[api]
fn H5Tconvert(
    from: hid_t,
    to: hid_t,
    count: usize,
    buffer: Out<u8>,
    background: Out<u8>,
    transfer: hid_t,
) -> Result<()> {
    let settings = Settings::of(transfer)?;
    let route = route(from, to, &settings)?;
    if route.in_memory.is_identity() {
        return Ok(());
    }
    // SAFETY: the call's contract gives each buffer room for `count` elements.
    let view = |buffer, size| unsafe { Layout::packed(count as u64, size)?.view_mut(buffer) };
    let old = (!background.is_null()).then(|| view(background, route.in_memory.to().size));
    let (buffer, old) = (view(buffer, route.room())?, old.transpose()?);
    let mut allocator = Allocator::new(None, settings.allocator());
    route.convert_in_place(count, buffer, old, &mut allocator, &settings)
}

/// Gives the function that converts between two types, and the state to call it with.
#[api]
fn H5Tfind(from: hid_t, to: hid_t, state: Out<*mut H5T_cdata_t>) -> Result<H5T_conv_t> {
    static PLAIN: SharedState = SharedState::new(H5T_CONV_CONV, H5T_BKG_NO);
    static MERGING: SharedState = SharedState::new(H5T_CONV_CONV, H5T_BKG_YES);
    id::get::<Type>(from).and(id::get::<Type>(to))?;
    let route = route(from, to, &Settings::standard());
    let route = route.context(Major::DATATYPE, Minor::NOTFOUND, "conversion function not found")?;
    if let Some(Applied { converter, .. }) = &route.converter {
        state.write(converter.state.0.get())?;
        return Ok(converter.function.address);
    }
    let (from, to) = (route.in_memory.from(), route.in_memory.to());
    let has_members = matches!((&from.class, &to.class), (Class::Compound(_), Class::Compound(_)));
    let merges = route.in_memory.keeps_background() || (has_members && !is_no_op(from, to));
    state.write(if merges { &MERGING } else { &PLAIN }.0.get())?;
    Ok(Some(built_in))
}

/// The function that `H5Tfind` gives for the library's own conversions.
unsafe extern "C" fn built_in(
    from: hid_t,
    to: hid_t,
    state: *mut H5T_cdata_t,
    count: usize,
    stride: usize,
    background_stride: usize,
    buffer: *mut c_void,
    background: *mut c_void,
    transfer: hid_t,
) -> herr_t {
    let convert = || {
        let to_size = route(from, to, &Settings::standard())?.in_memory.to().size;
        // SAFETY: a caller's state is null or good.
        if unsafe { state.as_ref() }.is_some_and(|state| state.command != H5T_CONV_CONV) {
            return Ok(());
        }
        let background_stride = if background_stride == 0 { to_size } else { background_stride };
        size_of_elements(count as u64, stride.max(background_stride))?;
        let at = |start: *mut c_void, offset| {
            let place = if start.is_null() { start } else { start.wrapping_byte_add(offset) };
            // SAFETY: the caller's buffers have `count` elements at these strides.
            unsafe { Out::new(place.cast()) }
        };
        if stride == 0 {
            return H5Tconvert(from, to, count, at(buffer, 0), at(background, 0), transfer);
        }
        (0..count).try_for_each(|n| {
            let background = at(background, n * background_stride);
            H5Tconvert(from, to, 1, at(buffer, n * stride), background, transfer)
        })
    };
    crate::entry::call(c"H5Tconvert", false, convert).map_or(-1, |()| 0)
}

/// Whether a function for just these two types converts between them, as one does for C's numbers.
#[api]
fn H5Tcompiler_conv(from: hid_t, to: hid_t) -> Result<bool> {
    id::get::<Type>(from).and(id::get::<Type>(to))?;
    let route = route(from, to, &Settings::standard());
    let route = route.context(Major::DATATYPE, Minor::NOTFOUND, "conversion function not found")?;
    let (from, to) = (route.in_memory.from(), route.in_memory.to());
    Ok(match &route.converter {
        Some(Applied { converter, .. }) => converter.function.persistence == H5T_PERS_HARD,
        None => is_native_pair(from, to) && !is_no_op(from, to),
    })
}
