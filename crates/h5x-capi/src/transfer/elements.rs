//! The calls that work on the selected elements of a buffer, without any file.

use h5x_core::fill_with;
use h5x_core::format::{Datatype, Dims};

use super::heap::reclaim_with;
use super::layout::Layout;
use super::settings::Settings;
use super::types::{H5D_gather_func_t, H5D_operator_t, H5D_scatter_func_t};
use crate::dataspace::Space;
use crate::datatype::Type;
use crate::prelude::*;

/// Lets `work` use the selection of `space`, in a buffer of `datatype`.
fn with_layout<T>(
    datatype: hid_t,
    space: hid_t,
    work: impl FnOnce(&Datatype, &Layout<'_>) -> Result<T>,
) -> Result<T> {
    let (datatype, space) = (&id::get::<Type>(datatype)?.datatype, id::get::<Space>(space)?);
    space.check_extent()?;
    work(datatype, &Layout::new(space.extent(), &space.selection(), datatype.size)?)
}

/// Frees the strings, sequences and references of the selected elements.
#[api]
fn H5Treclaim(datatype: hid_t, space: hid_t, transfer: hid_t, buffer: Out<u8>) -> Result<()> {
    ensure!(!buffer.is_null(), ARGS, BADVALUE, "no buffer");
    with_layout(datatype, space, |datatype, layout| {
        let free = Settings::of(transfer)?.deallocator();
        // SAFETY: the call's contract gives the buffer this layout.
        let view = unsafe { layout.view_mut(buffer) }?;
        layout.runs().try_for_each(|run| reclaim_with(free, datatype, &mut view[run]))
    })
}

/// The older name of `H5Treclaim`.
#[api]
fn H5Dvlen_reclaim(datatype: hid_t, space: hid_t, transfer: hid_t, buffer: Out<u8>) -> Result<()> {
    H5Treclaim(datatype, space, transfer, buffer)
}

/// Sets the selected elements to `value`, or to zeros if that is null.
#[api]
fn H5Dfill(
    value: In<u8>,
    value_type: hid_t,
    buffer: Out<u8>,
    datatype: hid_t,
    space: hid_t,
) -> Result<()> {
    ensure!(!buffer.is_null(), ARGS, BADVALUE, "invalid buffer");
    let from = &id::get::<Type>(value_type)?.datatype;
    with_layout(datatype, space, |to, layout| {
        // SAFETY: the call's contract gives the buffer this layout.
        let view = unsafe { layout.view_mut(buffer) }?;
        if value.is_null() {
            layout.runs().for_each(|run| view[run].fill(0));
            return Ok(());
        }
        // SAFETY: the call's contract says that this is one element.
        let value = unsafe { value.slice(from.size) }?.to_vec();
        let convert = || super::convert(from, to, &value);
        let convert = || convert().context(Major::DATASET, Minor::CANTENCODE, "filling failed");
        if !to.is_indirect() {
            let converted = convert()?;
            layout.runs().for_each(|run| fill_with(&mut view[run], Some(&converted)));
            return Ok(());
        }
        // Each element gets strings and sequences of its own.
        for run in layout.runs() {
            for element in view[run].chunks_exact_mut(to.size) {
                element.copy_from_slice(&convert()?);
            }
        }
        Ok(())
    })
}

/// Copies the selected elements to `packed`, and calls `take` whenever that is full and at the end.
#[api]
fn H5Dgather(
    space: hid_t,
    buffer: In<u8>,
    datatype: hid_t,
    size: usize,
    packed: Out<u8>,
    take: H5D_gather_func_t,
    data: *mut c_void,
) -> Result<()> {
    ensure!(!buffer.is_null() && !packed.is_null(), ARGS, BADVALUE, "no buffer provided");
    with_layout(datatype, space, |datatype, layout| {
        let room = size - size % datatype.size;
        let mut left = layout.count * datatype.size;
        ensure!(room > 0, ARGS, BADVALUE, "destination buffer is too small for one element");
        let fits = take.is_some() || left <= room;
        ensure!(fits, ARGS, BADVALUE, "no callback supplied and destination buffer too small");
        // SAFETY: the call's contract gives the buffer this layout.
        let view = unsafe { layout.view(buffer) }?;
        let mut used = 0;
        for run in layout.runs() {
            let mut run = &view[run];
            while !run.is_empty() {
                let part;
                (part, run) = run.split_at(run.len().min(room - used));
                // SAFETY: the call's contract gives `packed` at least `room` bytes.
                unsafe { Out::new(packed.as_ptr().add(used)).offer_all(part) };
                (used, left) = (used + part.len(), left - part.len());
                if let Some(take) = take.filter(|_| used == room || left == 0) {
                    // SAFETY: the client gave this function.
                    let status = unsafe { take(packed.as_ptr().cast(), used, data) };
                    ensure!(status >= 0, DATASET, CALLBACK, "callback operator returned failure");
                    used = 0;
                }
            }
        }
        Ok(())
    })
}

/// Fills the selected elements with those that `give` supplies, calling it until there are enough.
#[api]
fn H5Dscatter(
    give: H5D_scatter_func_t,
    data: *mut c_void,
    datatype: hid_t,
    space: hid_t,
    buffer: Out<u8>,
) -> Result<()> {
    let give = give.ok_or_else(|| error!(ARGS, BADVALUE, "invalid callback function pointer"))?;
    ensure!(!buffer.is_null(), ARGS, BADVALUE, "no destination buffer provided");
    with_layout(datatype, space, |datatype, layout| {
        let next = |left: usize| {
            let (mut start, mut size) = (std::ptr::null(), 0);
            // SAFETY: the client gave this function.
            let status = unsafe { give(&raw mut start, &raw mut size, data) };
            ensure!(status >= 0, DATASET, CALLBACK, "callback operator returned failure");
            ensure!(!start.is_null() && size > 0, DATASET, BADVALUE, "callback gave no elements");
            let is_whole = size.is_multiple_of(datatype.size);
            ensure!(is_whole, DATASET, BADVALUE, "buffer size is not a multiple of datatype size");
            ensure!(size <= left, DATASET, BADVALUE, "callback gave more elements than selected");
            // SAFETY: the callback's contract.
            Ok(unsafe { std::slice::from_raw_parts(start.cast::<u8>(), size) })
        };
        // SAFETY: the call's contract gives the buffer this layout.
        let view = unsafe { layout.view_mut(buffer) }?;
        let (mut given, mut left): (&[u8], _) = (&[], layout.count * datatype.size);
        for mut run in layout.runs() {
            while !run.is_empty() {
                if given.is_empty() {
                    given = next(left)?;
                }
                let part;
                (part, given) = given.split_at(given.len().min(run.len()));
                view[run.start..][..part.len()].copy_from_slice(part);
                (run.start, left) = (run.start + part.len(), left - part.len());
            }
        }
        Ok(())
    })
}

/// Calls `visit` with each selected element and its coordinates, until it returns other than 0.
#[api]
fn H5Diterate(
    buffer: Out<u8>,
    datatype: hid_t,
    space: hid_t,
    visit: H5D_operator_t,
    data: *mut c_void,
) -> Result<herr_t> {
    let visit = visit.ok_or_else(|| error!(ARGS, BADVALUE, "invalid operator"))?;
    ensure!(!buffer.is_null(), ARGS, BADVALUE, "invalid buffer");
    let (size, count) = with_layout(datatype, space, |of, layout| Ok((of.size, layout.count)))?;
    if count == 0 {
        return Ok(0);
    }
    let space = id::get::<Space>(space)?;
    let shape = space.extent().shape();
    let mut point = Dims::from_slice(shape);
    for (first, length) in space.selection().runs(shape) {
        let mut rest = first;
        for (at, &dim) in point.iter_mut().zip(shape).rev() {
            (*at, rest) = (rest % dim, rest / dim);
        }
        for offset in first..first + length {
            let element = buffer.as_ptr().wrapping_add(offset as usize * size).cast();
            // SAFETY: the client gave this function and its buffer.
            match unsafe { visit(element, datatype, shape.len() as c_uint, point.as_ptr(), data) } {
                0 => {}
                stop @ 1.. => return Ok(stop),
                _ => bail!(DATASPACE, CANTNEXT, "iteration operator failed"),
            }
            for (at, &dim) in point.iter_mut().zip(shape).rev() {
                *at += 1;
                if *at < dim {
                    break;
                }
                *at = 0;
            }
        }
    }
    Ok(0)
}
