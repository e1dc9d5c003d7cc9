//! Numbers the chunks of a dataset, for the indexes that find a chunk by its number.

use h5x_format::{Dims, UNLIMITED};

use super::ChunkIndex;
use crate::{Error, ErrorKind, Result};

/// The grid of the maximum shape in row-major order, with an unlimited dimension moved to the front.
pub(super) struct Grid {
    /// The number of chunks along each dimension.
    counts: Dims,
    /// How far the number moves with a step along each dimension.
    strides: Dims,
    /// The number of chunks, or `UNLIMITED`.
    pub total: u64,
}

impl Grid {
    pub(super) fn new(index: &ChunkIndex<'_>) -> Result<Self> {
        let dims = index.space.max_shape().iter().zip(&index.layout.shape);
        let count =
            |(&max, &dim): (&u64, _)| if max == UNLIMITED { max } else { max.div_ceil(dim) };
        let counts: Dims = dims.map(count).collect();
        let unlimited = counts.iter().position(|&count| count == UNLIMITED);
        let (mut strides, mut total) = (counts.clone(), 1u64);
        for dim in (0..counts.len()).rev().filter(|&dim| Some(dim) != unlimited) {
            strides[dim] = total;
            total = total.checked_mul(counts[dim]).ok_or_else(too_many)?;
        }
        if let Some(dim) = unlimited {
            strides[dim] = std::mem::replace(&mut total, UNLIMITED);
        }
        Ok(Self { counts, strides, total })
    }

    /// The number of the chunk at `cell`, or `u64::MAX` if it has none.
    #[inline]
    pub(super) fn slot(&self, cell: &[u64]) -> u64 {
        let mut dims = cell.iter().zip(&self.counts).zip(&self.strides);
        let slot = dims.try_fold(0u64, |slot, ((&position, &count), &stride)| {
            slot.checked_add(position.checked_mul(stride).filter(|_| position < count)?)
        });
        slot.unwrap_or(u64::MAX)
    }

    /// The cell of chunk number `slot`, if the grid has it.
    pub(super) fn cell(&self, slot: u64) -> Option<Dims> {
        let dims = self.strides.iter().zip(&self.counts);
        let cell = dims.map(|(&stride, &count)| slot.checked_div(stride)?.checked_rem(count));
        cell.collect::<Option<Dims>>().filter(|_| slot < self.total)
    }
}

#[cold]
pub(super) fn too_many() -> Error {
    Error::new(ErrorKind::LimitExceeded, "the dataset has more chunks than its index can number")
}
