//! A dataset of one dimension that grows and shrinks, as tables and packet tables are.

use std::ops::Range;

use crate::prelude::*;
use crate::space::{self, Elements};

pub(crate) struct Rows {
    pub dataset: Id,
    pub datatype: Id,
    pub length: hsize_t,
}

/// Creation properties for chunks of `chunk` rows, on top of `base`.
pub(crate) fn chunked(base: hid_t, chunk: hsize_t, deflate: Option<c_uint>) -> Result<Id> {
    let list = match base {
        DEFAULT => H5Pcreate(global!(H5P_CLS_DATASET_CREATE_ID))?,
        _ => H5Pcopy(base)?,
    };
    // SAFETY: the rank is one.
    unsafe { H5Pset_chunk(*list, 1, &raw const chunk) }?;
    deflate.map_or(Ok(()), |level| H5Pset_deflate(*list, level))?;
    Ok(list)
}

impl Rows {
    pub(crate) fn create(
        location: hid_t,
        path: &CStr,
        datatype: hid_t,
        length: hsize_t,
        list: hid_t,
    ) -> Result<Self> {
        // SAFETY: the rank is one.
        let space = unsafe { H5Screate_simple(1, &raw const length, &UNLIMITED) }?;
        Self::new(H5Dcreate2(location, path, datatype, *space, DEFAULT, list, DEFAULT)?)
    }

    pub(crate) fn open(location: hid_t, path: &Str) -> Result<Self> {
        Self::new(H5Dopen2(location, required(path)?, DEFAULT)?)
    }

    pub(crate) fn new(dataset: Id) -> Result<Self> {
        match space::shape(*H5Dget_space(*dataset)?)?[..] {
            [length] => Ok(Self { datatype: H5Dget_type(*dataset)?, dataset, length }),
            _ => Err(Error(c"a table has one dimension")),
        }
    }

    pub(crate) fn close(self) -> Result<()> {
        self.dataset.close()
    }

    /// The properties with which to make a dataset like this one, of any type.
    pub(crate) fn creation_properties(&self) -> Result<Id> {
        const CHUNKED: c_int = 2;
        let (list, mut chunk) = (H5Dget_create_plist(*self.dataset)?, 0);
        if H5Pget_layout(*list)? != CHUNKED {
            return Ok(list);
        }
        // SAFETY: there is room for one size.
        unsafe { H5Pget_chunk(*list, 1, &raw mut chunk) }?;
        // Until its chunk is set again, libhdf5's list remembers the size of an element.
        chunked(*list, chunk, None)
    }

    /// The `count` rows from `start` on, which must exist.
    pub(crate) fn range(&self, start: hsize_t, count: hsize_t) -> Result<Range<hsize_t>> {
        let end = start.checked_add(count).filter(|&end| end <= self.length);
        Ok(start..end.ok_or(Error(c"the records lie outside the table"))?)
    }

    pub(crate) fn resize(&mut self, length: hsize_t) -> Result<()> {
        // SAFETY: the rank is one.
        unsafe { H5Dset_extent(*self.dataset, &raw const length) }?;
        self.length = length;
        Ok(())
    }

    fn select(&self, start: hsize_t, count: hsize_t) -> Result<(Id, Id)> {
        self.range(start, count)?;
        space::block(*self.dataset, &[start], &[count])
    }

    /// # Safety
    /// `buffer` has room for `count` elements of `datatype`.
    pub(crate) unsafe fn read(
        &self,
        start: hsize_t,
        count: hsize_t,
        datatype: hid_t,
        buffer: *mut u8,
    ) -> Result<()> {
        let (file, memory) = self.select(start, count)?;
        // SAFETY: the caller's promise.
        unsafe { H5Dread(*self.dataset, datatype, *memory, *file, DEFAULT, buffer) }
    }

    /// # Safety
    /// `buffer` holds `count` elements of `datatype`.
    pub(crate) unsafe fn write(
        &self,
        start: hsize_t,
        count: hsize_t,
        datatype: hid_t,
        buffer: *const u8,
    ) -> Result<()> {
        let (file, memory) = self.select(start, count)?;
        // SAFETY: the caller's promise.
        unsafe { H5Dwrite(*self.dataset, datatype, *memory, *file, DEFAULT, buffer) }
    }

    /// Reads rows as `datatype`.
    pub(crate) fn load(&self, rows: Range<hsize_t>, datatype: hid_t) -> Result<Elements> {
        let count = rows.end - rows.start;
        let space = space::simple(&[count])?;
        // SAFETY: the buffer has room for that many elements, and the library makes them.
        unsafe { Elements::new(datatype, space, |to| self.read(rows.start, count, datatype, to)) }
    }

    pub(crate) fn store(&self, start: hsize_t, rows: &Elements) -> Result<()> {
        let count = H5Sget_simple_extent_npoints(*rows.space)?;
        // SAFETY: there are that many elements.
        unsafe { self.write(start, count, *rows.datatype, rows.as_ptr()) }
    }

    /// Puts `count` rows before the row `start`. If that fails, the table stays as it was.
    ///
    /// # Safety
    /// `buffer` holds `count` elements of `datatype`.
    pub(crate) unsafe fn insert(
        &mut self,
        start: hsize_t,
        count: hsize_t,
        datatype: hid_t,
        buffer: *const u8,
    ) -> Result<()> {
        let length = self.length;
        self.range(start, 0)?;
        let moved =
            (start < length).then(|| self.load(start..length, *self.datatype)).transpose()?;
        self.resize(length.checked_add(count).ok_or(Error(c"too many records"))?)?;
        let place = |start| moved.as_ref().map_or(Ok(()), |moved| self.store(start, moved));
        // SAFETY: the caller's promise.
        let written = unsafe { self.write(start, count, datatype, buffer) };
        let result = written.and_then(|()| place(start + count));
        if result.is_err() {
            place(start)?;
            self.resize(length)?;
        }
        result
    }
}
