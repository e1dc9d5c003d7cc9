//! Serves small reads that move forward through a dataset from a window of its elements.

use std::ops::Range;

use h5x_format::{Dims, Span};

use super::Run;
use crate::{Result, buffer};

/// Larger reads are efficient as they are.
const SMALL_READ: u64 = 16 << 10;
/// How far past the last read the next may start, and still count as moving forward.
const MAX_SKIP: u64 = 4 << 10;
const FIRST_WINDOW: u64 = 8 << 10;
const LARGEST_WINDOW: u64 = 256 << 10;

/// The stored elements just ahead of a dataset's last small read.
#[derive(Default)]
pub(crate) struct ReadAhead {
    /// Which state of the dataset the rest belongs to.
    pub generation: u64,
    shape: Dims,
    /// The bytes, counted through the whole dataset, of the window or else of the last read.
    last: Range<u64>,
    filled: bool,
    window: Vec<u8>,
}

impl ReadAhead {
    pub(crate) fn reset(&mut self, generation: u64, shape: &[u64]) {
        (self.generation, self.shape) = (generation, Dims::from_slice(shape));
        (self.last, self.filled) = (0..0, false);
    }

    /// The stored elements of the hyperslab `spans`, or `None` if the general path is to read them.
    #[inline]
    pub(crate) fn read(
        &mut self,
        spans: &[Span],
        element_size: u64,
        load: impl FnOnce(Run, &mut [u8]) -> Result<()>,
    ) -> Option<&[u8]> {
        let (offset, length) = only_run(spans, &self.shape)?;
        let wanted = offset * element_size..(offset + length) * element_size;
        if !(self.filled && wanted.start >= self.last.start && wanted.end <= self.last.end) {
            self.advance(wanted.clone(), element_size, load)?;
        }
        self.window
            .get((wanted.start - self.last.start) as usize..(wanted.end - self.last.start) as usize)
    }

    #[inline(never)]
    fn advance(
        &mut self,
        wanted: Range<u64>,
        element_size: u64,
        load: impl FnOnce(Run, &mut [u8]) -> Result<()>,
    ) -> Option<()> {
        let previous = std::mem::replace(&mut self.last, wanted.clone());
        self.filled = false;
        let size = wanted.end - wanted.start;
        let forward =
            wanted.start > previous.start && wanted.start <= previous.end.saturating_add(MAX_SKIP);
        if previous.is_empty() || !forward || size > SMALL_READ {
            return None;
        }
        let ahead = (previous.end - previous.start)
            .saturating_mul(2)
            .clamp(FIRST_WINDOW.max(2 * size), LARGEST_WINDOW);
        let offset = wanted.start / element_size;
        let length = (ahead / element_size).min(h5x_format::checked_product(&self.shape)? - offset);
        // Damage further on is not this read's failure, so any error is left to the general path.
        load(
            Run { offset, index: 0, length },
            buffer::reuse(&mut self.window, length * element_size).ok()?,
        )
        .ok()?;
        (self.last.end, self.filled) = (wanted.start + length * element_size, true);
        Some(())
    }
}

/// The offset and length of a hyperslab that is one run inside `shape`, and not empty.
#[inline]
pub(crate) fn only_run(spans: &[Span], shape: &[u64]) -> Option<(u64, u64)> {
    if spans.len() != shape.len() {
        return None;
    }
    let (mut offset, mut length) = (0u64, 1u64);
    for (span, &dim) in spans.iter().zip(shape) {
        let count = span.count.checked_mul(span.block)?;
        let gapless = span.count == 1 || span.stride == span.block;
        let inside = span.start < dim && count.wrapping_sub(1) < dim - span.start;
        if !(gapless && inside && (length == 1 || count == dim)) {
            return None;
        }
        // These wrap only if a later dimension is zero, which then fails the test above.
        (offset, length) =
            (offset.wrapping_mul(dim).wrapping_add(span.start), length.wrapping_mul(count));
    }
    Some((offset, length))
}
