//! Walking a selection as runs of bytes.

use h5x_core::format::{Dims, RunMap, Selection};

use super::types::*;
use super::{Space, bad_selection};
use crate::prelude::*;

#[derive(Clone)]
struct Cursor {
    selection: Selection,
    shape: Dims,
    element_size: u64,
    is_sorted: bool,
    /// The number of elements already listed.
    position: u64,
}

impl Handle for Cursor {
    const KIND: id::H5I_type_t = id::H5I_SPACE_SEL_ITER;
    const NOUN: &str = "a dataspace selection iterator";
}

impl Cursor {
    fn new(space: hid_t, element_size: u64, is_sorted: bool) -> Result<Self> {
        let space = id::get::<Space>(space)?;
        let (selection, shape) = (space.selection().into_owned(), space.extent.shape());
        selection.check(shape).map_err(bad_selection)?;
        let fits = space.extent.element_count().checked_mul(element_size).is_some();
        ensure!(fits, ARGS, BADVALUE, "the dataspace's bytes overflow 64 bits");
        Ok(Self { selection, shape: shape.into(), element_size, is_sorted, position: 0 })
    }

    /// The next runs, as offsets and lengths in elements.
    fn take(&mut self, max_runs: usize, max_elements: u64) -> Vec<(u64, u64)> {
        let mut taken: Vec<(u64, u64)> = Vec::new();
        let runs = RunMap::new(&self.selection, &self.shape).runs(self.position, max_elements);
        for (offset, length) in runs.take(max_runs) {
            if self.is_sorted && taken.last().is_some_and(|&(previous, _)| offset < previous) {
                break;
            }
            taken.push((offset, length));
            self.position += length;
        }
        taken
    }
}

/// Creates an iterator over a snapshot of a selection, for elements of `element_size` bytes.
#[api]
fn H5Ssel_iter_create(space: hid_t, element_size: usize, flags: c_uint) -> Result<hid_t> {
    ensure!(element_size > 0, DATASPACE, BADVALUE, "element size must be greater than 0");
    let known = H5S_SEL_ITER_GET_SEQ_LIST_SORTED | H5S_SEL_ITER_SHARE_WITH_DATASPACE;
    ensure!(flags & !known == 0, DATASPACE, BADVALUE, "invalid selection iterator flag");
    let is_sorted = flags & H5S_SEL_ITER_GET_SEQ_LIST_SORTED != 0;
    Ok(id::register(Cursor::new(space, element_size as u64, is_sorted)?))
}

/// Stores the offsets and lengths, in bytes, of the next runs of selected elements.
#[api]
fn H5Ssel_iter_get_seq_list(
    iterator: hid_t,
    max_runs: usize,
    max_elements: usize,
    run_count: Out<usize>,
    element_count: Out<usize>,
    offsets: Out<hsize_t>,
    lengths: Out<usize>,
) -> Result<()> {
    let lacks_one =
        run_count.is_null() || element_count.is_null() || offsets.is_null() || lengths.is_null();
    ensure!(!lacks_one, DATASPACE, BADVALUE, "a pointer parameter cannot be NULL");
    let (runs, size) = id::update_in_place(iterator, |cursor: &mut Cursor| {
        Ok((cursor.take(max_runs, max_elements as u64), cursor.element_size))
    })?;
    run_count.offer(runs.len());
    element_count.offer(runs.iter().map(|&(_, length)| length as usize).sum());
    let (starts, sizes): (Vec<u64>, Vec<usize>) =
        runs.iter().map(|(offset, length)| (offset * size, (length * size) as usize)).unzip();
    // SAFETY: the caller has room for `max_runs` numbers in each.
    unsafe {
        offsets.offer_all(&starts);
        lengths.offer_all(&sizes);
    }
    Ok(())
}

/// Starts an iterator again, on the selection of `space`.
#[api]
fn H5Ssel_iter_reset(iterator: hid_t, space: hid_t) -> Result<()> {
    id::update(iterator, |cursor: &mut Cursor| {
        *cursor = Cursor::new(space, cursor.element_size, cursor.is_sorted)?;
        Ok(())
    })
}

/// Closes an iterator.
#[api]
fn H5Ssel_iter_close(iterator: hid_t) -> Result<()> {
    id::close::<Cursor>(iterator)
}
