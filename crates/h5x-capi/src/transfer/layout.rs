//! Where the elements of a call lie in a client's buffer.

use std::ops::Range;
use std::slice;

use h5x_core::format::{Dataspace, RunMap, Selection};
use h5x_core::{Source, Target, buffer};

use crate::prelude::*;

pub(super) struct Layout<'a> {
    pub count: usize,
    pub element_size: usize,
    /// The part of the buffer that [`Layout::view`] gives.
    bytes: Range<usize>,
    /// The buffer's shape and the selected part, unless the elements just follow each other.
    scattered: Option<(&'a [u64], &'a Selection)>,
}

/// The bytes of `count` elements, if they can be in memory.
#[inline]
pub(super) fn size_of_elements(count: u64, element_size: usize) -> Result<usize> {
    let size = count.checked_mul(element_size as u64).and_then(|size| isize::try_from(size).ok());
    let size =
        size.ok_or_else(|| error!(ARGS, BADRANGE, "the buffer is larger than any memory"))?;
    Ok(size.cast_unsigned())
}

/// Checks that `selection` lies inside `extent`, and counts its elements.
#[inline]
pub(super) fn selected(extent: &Dataspace, selection: &Selection) -> Result<u64> {
    if let Selection::All = selection {
        return Ok(extent.element_count());
    }
    if let Err(complaint) = selection.check(extent.shape()) {
        bail!(DATASPACE, BADRANGE, "selection + offset not within extent: {complaint}");
    }
    Ok(selection.count(extent.shape()))
}

impl<'a> Layout<'a> {
    /// Elements that follow each other from the buffer's start on.
    #[inline]
    pub(super) fn packed(count: u64, element_size: usize) -> Result<Self> {
        let bytes = 0..size_of_elements(count, element_size)?;
        Ok(Self { count: count as usize, element_size, bytes, scattered: None })
    }

    /// The `selection` of a buffer that has the shape of `extent`.
    #[inline]
    pub(super) fn new(
        extent: &'a Dataspace,
        selection: &'a Selection,
        element_size: usize,
    ) -> Result<Self> {
        let packed = Self::packed(selected(extent, selection)?, element_size)?;
        if matches!(selection, Selection::All) || packed.count == 0 {
            return Ok(packed);
        }
        let whole = size_of_elements(extent.element_count(), element_size)?;
        Ok(match RunMap::new(selection, extent.shape()).contiguous_start() {
            Some(first) => {
                let start = first as usize * element_size;
                Self { bytes: start..start + packed.bytes.end, ..packed }
            }
            None => {
                Self { bytes: 0..whole, scattered: Some((extent.shape(), selection)), ..packed }
            }
        })
    }

    #[inline]
    pub(super) fn is_packed(&self) -> bool {
        self.scattered.is_none()
    }

    /// The bytes to which the other methods refer.
    ///
    /// # Safety
    /// `buffer` is null or has this layout, and nothing writes it while the result is used.
    #[inline]
    pub(super) unsafe fn view<'b>(&self, buffer: In<u8>) -> Result<&'b [u8]> {
        let start = self.start(buffer.as_ptr().cast_mut())?;
        // SAFETY: the caller's promise.
        Ok(unsafe { slice::from_raw_parts(start, self.bytes.len()) })
    }

    /// Like [`Layout::view`].
    ///
    /// # Safety
    /// `buffer` is null or has this layout, and nothing else uses it while the result is used.
    #[inline]
    pub(super) unsafe fn view_mut<'b>(&self, buffer: Out<u8>) -> Result<&'b mut [u8]> {
        let start = self.start(buffer.as_ptr())?;
        // SAFETY: the caller's promise.
        Ok(unsafe { slice::from_raw_parts_mut(start, self.bytes.len()) })
    }

    #[inline]
    fn start(&self, buffer: *mut u8) -> Result<*mut u8> {
        if self.bytes.is_empty() {
            return Ok(std::ptr::dangling_mut());
        }
        ensure!(!buffer.is_null(), ARGS, BADVALUE, "no buffer");
        Ok(buffer.wrapping_add(self.bytes.start))
    }

    #[inline]
    pub(super) fn target(&self, view: &'a mut [u8]) -> Target<'a> {
        match self.scattered {
            Some((shape, selection)) => Target::bytes(view).select(shape, selection),
            None => Target::bytes(view),
        }
    }

    #[inline]
    pub(super) fn source(&self, view: &'a [u8]) -> Source<'a> {
        match self.scattered {
            Some((shape, selection)) => Source::bytes(view).select(shape, selection),
            None => Source::bytes(view),
        }
    }

    /// Each stretch of elements in the view, in the order of the selection.
    pub(super) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let size = self.element_size;
        let apart = self.scattered.into_iter().flat_map(|(shape, selection)| selection.runs(shape));
        let apart = apart.map(move |(at, count)| at as usize * size..(at + count) as usize * size);
        apart.chain((self.is_packed() && self.count > 0).then_some(0..self.bytes.len()))
    }

    /// The elements one after another, at the start of `room` bytes.
    pub(super) fn gather(&self, view: &[u8], room: usize) -> Result<Vec<u8>> {
        let mut packed = buffer::with_capacity(room as u64)?;
        self.runs().for_each(|run| packed.extend_from_slice(&view[run]));
        packed.resize(room, 0);
        Ok(packed)
    }

    /// Puts the elements that start `packed` in their places.
    pub(super) fn scatter(&self, mut packed: &[u8], view: &mut [u8]) {
        for run in self.runs() {
            let elements;
            (elements, packed) = packed.split_at(run.len());
            view[run].copy_from_slice(elements);
        }
    }
}
