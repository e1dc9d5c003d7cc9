//! Dataspaces, and elements in memory that fill one.

use std::ptr;

use crate::prelude::*;

pub(crate) fn scalar() -> Result<Id> {
    H5Screate(0)
}

pub(crate) fn simple(shape: &[hsize_t]) -> Result<Id> {
    // SAFETY: the rank is the array's length.
    unsafe { H5Screate_simple(shape.len().try_into()?, shape.as_ptr(), ptr::null()) }
}

pub(crate) fn shape(space: hid_t) -> Result<Vec<hsize_t>> {
    let mut shape = vec![0; MAX_RANK];
    // SAFETY: there is room for any rank.
    let rank = unsafe { H5Sget_simple_extent_dims(space, shape.as_mut_ptr(), ptr::null_mut()) }?;
    shape.truncate(rank as usize);
    Ok(shape)
}

/// The dataspace of `dataset` with one block selected, and a dataspace for that block in memory.
pub(crate) fn block(dataset: hid_t, start: &[hsize_t], count: &[hsize_t]) -> Result<(Id, Id)> {
    let file = H5Dget_space(dataset)?;
    let rank = shape(*file)?.len();
    ensure(start.len() == rank && count.len() == rank, c"the dataset has the wrong rank")?;
    // SAFETY: the arrays have the dataspace's rank.
    unsafe {
        H5Sselect_hyperslab(*file, 0, start.as_ptr(), ptr::null(), count.as_ptr(), ptr::null())
    }?;
    Ok((file, simple(count)?))
}

/// Elements that were read, with the variable-length data and references that they own.
pub(crate) struct Elements {
    pub datatype: Id,
    pub space: Id,
    /// Words, so that pointers in the elements are aligned.
    words: Vec<u64>,
    size: usize,
}

impl Elements {
    /// Lets `read` fill a buffer that has room for `space` in `datatype`.
    ///
    /// # Safety
    /// `read` leaves each element valid or zero.
    pub(crate) unsafe fn new(
        datatype: hid_t,
        space: Id,
        read: impl FnOnce(*mut u8) -> Result<()>,
    ) -> Result<Self> {
        let count = usize::try_from(H5Sget_simple_extent_npoints(*space)?)?;
        let size = count.saturating_mul(H5Tget_size(datatype)?);
        let mut words = Vec::new();
        // libhdf5 wants a real buffer even for no elements.
        let length = size / 8 + 1;
        words.try_reserve_exact(length).map_err(|_| Error(c"out of memory"))?;
        words.resize(length, 0);
        read(words.as_mut_ptr().cast())?;
        Ok(Self { datatype: H5Tcopy(datatype)?, space, words, size })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.size]
    }

    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.words.as_ptr().cast()
    }
}

impl Drop for Elements {
    fn drop(&mut self) {
        let buffer = self.words.as_mut_ptr().cast();
        // SAFETY: the buffer holds valid elements of this type and space.
        let _unreported = unsafe { H5Treclaim(*self.datatype, *self.space, DEFAULT, buffer) };
    }
}
