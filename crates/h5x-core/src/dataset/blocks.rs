//! Divides a dataset into blocks that fit in memory.

use h5x_format::{Dims, Layout};

use super::Dataset;
use crate::Result;

/// Which blocks to divide a dataset into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockOrder {
    /// Blocks whose elements, one after another, are the dataset's in row-major order.
    RowMajor,
    /// Blocks of whole chunks, so that none is decoded twice. One chunk may pass the size asked for.
    Chunks,
}

/// The start and shape of each of the blocks that tile an array.
#[derive(Clone, Debug)]
pub struct Blocks {
    shape: Dims,
    block: Dims,
    next: Option<Dims>,
}

impl Blocks {
    /// Tiles `shape` with blocks made of whole `unit`s: as many as have at most `max_elements`.
    pub fn new(shape: &[u64], unit: &[u64], max_elements: u64) -> Self {
        let mut block: Dims =
            shape.iter().zip(unit).map(|(&dim, &unit)| dim.min(unit).max(1)).collect();
        for axis in (0..block.len()).rev() {
            let size = block.iter().fold(1, |size: u64, &dim| size.saturating_mul(dim));
            block[axis] =
                block[axis].saturating_mul((max_elements / size).max(1)).min(shape[axis].max(1));
            if block[axis] < shape[axis] {
                break;
            }
        }
        let next = (!shape.contains(&0) && block.len() == shape.len())
            .then(|| Dims::from_elem(0, shape.len()));
        Self { shape: Dims::from_slice(shape), block, next }
    }
}

impl Iterator for Blocks {
    type Item = (Dims, Dims);

    fn next(&mut self) -> Option<(Dims, Dims)> {
        let start = self.next.take()?;
        let remaining = |axis: usize| self.shape[axis] - start[axis];
        let shape = (0..start.len()).map(|axis| self.block[axis].min(remaining(axis))).collect();
        if let Some(axis) = (0..start.len()).rev().find(|&axis| remaining(axis) > self.block[axis])
        {
            let mut next = start.clone();
            next[axis] += self.block[axis];
            next[axis + 1..].fill(0);
            self.next = Some(next);
        }
        Some((start, shape))
    }
}

impl Dataset {
    /// Blocks of about `max_bytes` of stored elements that together are the dataset.
    pub fn blocks(&self, max_bytes: u64, order: BlockOrder) -> Result<Blocks> {
        let space = self.space()?;
        let (shape, max_elements) = (space.shape(), max_bytes / self.datatype().size as u64);
        let mut blocks = Blocks::new(shape, &Dims::from_elem(1, shape.len()), max_elements);
        match (self.layout(), order) {
            (Layout::Chunked(layout), BlockOrder::Chunks) => {
                blocks = Blocks::new(shape, &layout.shape, max_elements)
            }
            (Layout::Chunked(layout), BlockOrder::RowMajor) => {
                for ((block, &chunk), &dim) in blocks.block.iter_mut().zip(&layout.shape).zip(shape)
                {
                    if (chunk..dim).contains(block) {
                        *block -= *block % chunk;
                    }
                }
            }
            _ => {}
        }
        blocks.next = blocks.next.filter(|_| !space.is_null());
        Ok(blocks)
    }
}
