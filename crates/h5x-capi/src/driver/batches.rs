//! The calls that transfer many ranges through a driver. Each range is one read or write.
//!
//! In their arrays, a size of 0, a null buffer or `H5FD_MEM_NOLIST` repeats the entry before it
//! up to the end.

use h5x_core::format::RunMap;

use super::calls::{H5FDread, H5FDwrite, device};
use super::{H5FD_mem_t, H5FD_t};
use crate::dataspace::Space;
use crate::file::H5FD_MEM_NOLIST;
use crate::prelude::*;

/// Where the ranges go to or come from.
#[derive(Clone, Copy)]
struct Job {
    file: *mut H5FD_t,
    transfer: hid_t,
    writes: bool,
}

/// The first `count` values of `array`, in which `end` stands for repeats of the one before.
///
/// # Safety
/// `array` has `count` values, or fewer that finish with `end`.
unsafe fn entries<T: Copy + PartialEq>(
    array: *mut T,
    count: u32,
    end: Option<T>,
) -> Result<Vec<T>> {
    let mut values: Vec<T> = Vec::new();
    while values.len() < count as usize {
        // SAFETY: the caller's promise. A null array fails at its first value.
        match (unsafe { In::new(array.wrapping_add(values.len())) }.read()?, values.last()) {
            (value, _) if Some(value) != end => values.push(value),
            (_, Some(&last)) => values.resize(count as usize, last),
            (_, None) => bail!(ARGS, BADVALUE, "the first entry of an array must be set"),
        }
    }
    Ok(values)
}

impl Job {
    /// # Safety
    /// `buffer` has `size` bytes.
    unsafe fn range(
        self,
        kind: H5FD_mem_t,
        address: haddr_t,
        size: usize,
        buffer: *mut u8,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        let buffer = unsafe { Out::new(buffer) };
        if self.writes {
            H5FDwrite(self.file, kind, self.transfer, address, size, buffer.as_input())
        } else {
            H5FDread(self.file, kind, self.transfer, address, size, buffer)
        }
    }

    /// # Safety
    /// The arguments are those of `H5FDread_vector`.
    unsafe fn vector(
        self,
        count: u32,
        kinds: Out<H5FD_mem_t>,
        addresses: Out<haddr_t>,
        sizes: Out<usize>,
        buffers: *mut *mut u8,
    ) -> Result<()> {
        device(self.file)?;
        // SAFETY: the caller's promise.
        unsafe {
            let kinds = entries(kinds.as_ptr(), count, Some(H5FD_MEM_NOLIST))?;
            let addresses = entries(addresses.as_ptr(), count, None)?;
            let sizes = entries(sizes.as_ptr(), count, Some(0))?;
            let buffers = entries(buffers, count, None)?;
            (0..count as usize)
                .try_for_each(|n| self.range(kinds[n], addresses[n], sizes[n], buffers[n]))
        }
    }

    /// # Safety
    /// The arguments are those of `H5FDread_selection`, with the memory's dataspaces first.
    unsafe fn selections(
        self,
        kind: H5FD_mem_t,
        count: u32,
        spaces: [Out<hid_t>; 2],
        offsets: Out<haddr_t>,
        sizes: Out<usize>,
        buffers: *mut *mut u8,
    ) -> Result<()> {
        device(self.file)?;
        // SAFETY: the caller's promise.
        unsafe {
            let [memory, file] = spaces.map(|spaces| entries(spaces.as_ptr(), count, None));
            let (memory, file) = (memory?, file?);
            let offsets = entries(offsets.as_ptr(), count, None)?;
            let sizes = entries(sizes.as_ptr(), count, Some(0))?;
            let buffers = entries(buffers, count, Some(std::ptr::null_mut()))?;
            (0..count as usize).try_for_each(|n| {
                self.selection(kind, [memory[n], file[n]], offsets[n], sizes[n], buffers[n])
            })
        }
    }

    /// # Safety
    /// `buffer` has an element of `size` bytes for each one of the first dataspace.
    unsafe fn selection(
        self,
        kind: H5FD_mem_t,
        spaces: [hid_t; 2],
        offset: haddr_t,
        size: usize,
        buffer: *mut u8,
    ) -> Result<()> {
        let spaces = [id::get::<Space>(spaces[0])?, id::get::<Space>(spaces[1])?];
        let selections = spaces.each_ref().map(|space| (space.selection(), space.extent().shape()));
        for (selection, shape) in &selections {
            selection.check(shape).map_err(|text| error!(DATASPACE, BADRANGE, "{text}"))?;
        }
        let [memory, file] =
            selections.each_ref().map(|(selection, shape)| RunMap::new(selection, shape));
        ensure!(memory.count() == file.count(), ARGS, BADVALUE, "the selections differ in size");
        let mut done = 0;
        for (mut element, length) in file.runs(0, file.count()) {
            for (place, length) in memory.runs(done, length) {
                let address = offset.saturating_add(element.saturating_mul(size as u64));
                // SAFETY: the run lies within the memory's dataspace.
                unsafe {
                    self.range(
                        kind,
                        address,
                        length as usize * size,
                        buffer.add(place as usize * size),
                    )
                }?;
                element += length;
            }
            done += length;
        }
        Ok(())
    }
}

/// Reads `count` ranges.
#[api]
fn H5FDread_vector(
    file: *mut H5FD_t,
    transfer: hid_t,
    count: u32,
    kinds: Out<H5FD_mem_t>,
    addresses: Out<haddr_t>,
    sizes: Out<usize>,
    buffers: Out<*mut c_void>,
) -> Result<()> {
    let job = Job { file, transfer, writes: false };
    // SAFETY: these are the call's own arguments.
    unsafe { job.vector(count, kinds, addresses, sizes, buffers.as_ptr().cast()) }
}

/// Reads the selected elements of `count` arrays that start at `offsets`.
#[api(alias = H5FDread_from_selection, alias = H5FDread_vector_from_selection)]
fn H5FDread_selection(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    count: u32,
    memory_spaces: Out<hid_t>,
    file_spaces: Out<hid_t>,
    offsets: Out<haddr_t>,
    element_sizes: Out<usize>,
    buffers: Out<*mut c_void>,
) -> Result<()> {
    let (job, spaces) = (Job { file, transfer, writes: false }, [memory_spaces, file_spaces]);
    // SAFETY: these are the call's own arguments.
    unsafe { job.selections(kind, count, spaces, offsets, element_sizes, buffers.as_ptr().cast()) }
}

/// Writes `count` ranges.
#[api]
fn H5FDwrite_vector(
    file: *mut H5FD_t,
    transfer: hid_t,
    count: u32,
    kinds: Out<H5FD_mem_t>,
    addresses: Out<haddr_t>,
    sizes: Out<usize>,
    buffers: Out<*const c_void>,
) -> Result<()> {
    let job = Job { file, transfer, writes: true };
    // SAFETY: these are the call's own arguments.
    unsafe { job.vector(count, kinds, addresses, sizes, buffers.as_ptr().cast()) }
}

/// Writes the selected elements of `count` arrays that start at `offsets`.
#[api(alias = H5FDwrite_from_selection, alias = H5FDwrite_vector_from_selection)]
fn H5FDwrite_selection(
    file: *mut H5FD_t,
    kind: H5FD_mem_t,
    transfer: hid_t,
    count: u32,
    memory_spaces: Out<hid_t>,
    file_spaces: Out<hid_t>,
    offsets: Out<haddr_t>,
    element_sizes: Out<usize>,
    buffers: Out<*const c_void>,
) -> Result<()> {
    let (job, spaces) = (Job { file, transfer, writes: true }, [memory_spaces, file_spaces]);
    // SAFETY: these are the call's own arguments.
    unsafe { job.selections(kind, count, spaces, offsets, element_sizes, buffers.as_ptr().cast()) }
}
